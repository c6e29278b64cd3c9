//! Finds members by name, selects overriding methods and decides subtyping (JVMS 5.4).

use interleaf_classfile::{AccessFlags, Member, Origin};
use interleaf_scheduler::Fault;

use super::{CALL_SITE_MARK, Class, Field, Method, Program, Shape};
use crate::ids::ClassId;
use crate::jdk;

fn missing(what: &str, member: &Member) -> Fault {
    let Member { class, name, descriptor } = member;
    Fault::BadInput(format!(
        "class {} has no {what} {name} {descriptor}. Compile all classes again, with the JDK that the check uses.",
        class.replace('/', ".")
    ))
}

impl Program {
    pub fn is_subtype(&self, class: ClassId, of: ClassId) -> bool {
        let subtype = self.class(class);
        subtype.ancestors.binary_search(&of).is_ok()
            || match (subtype.shape, self.class(of).shape) {
                (Shape::Array { component, .. }, Shape::Array { component: wanted, .. }) => {
                    self.is_subtype(component, wanted)
                }
                _ => false,
            }
    }

    /// The user's class that this one is, or was generated for.
    pub fn users_host<'p>(&'p self, class: &'p Class) -> Option<&'p Class> {
        let host = match class.origin {
            Origin::Runtime => self.find_from(Some(class), class.name.rsplit_once(CALL_SITE_MARK)?.0).ok()?,
            _ => class,
        };
        Some(host).filter(|host| host.origin == Origin::User)
    }

    /// `class`, then its superclasses.
    pub fn lineage<'p>(&'p self, class: &'p Class) -> impl Iterator<Item = &'p Class> {
        std::iter::successors(Some(class), |class| class.superclass.map(|id| self.class(id)))
    }

    /// Whether `class` is, or extends, the class with this internal name.
    pub fn extends(&self, class: &Class, name: &str) -> bool {
        self.lineage(class).any(|class| class.name == name)
    }

    /// The same for an interface too.
    pub fn is_kind_of(&self, class: &Class, name: &str) -> bool {
        class.name == name || class.ancestors.iter().any(|&id| self.class(id).name == name)
    }

    pub fn methods_of<'p>(&'p self, class: &Class) -> impl Iterator<Item = &'p Method> {
        class.methods.iter().map(|&id| self.method(id))
    }

    pub fn declared_method(&self, class: &Class, name: &str, descriptor: &str) -> Option<&Method> {
        self.methods_of(class).find(|method| method.name == name && method.descriptor == descriptor)
    }

    /// The field that `class` declares or inherits and that `fits`.
    pub fn find_field<'p>(&'p self, class: &'p Class, fits: &dyn Fn(&Field) -> bool) -> Option<&'p Field> {
        self.lineage(class).find_map(|class| {
            class.fields.iter().find(|field| fits(field)).or_else(|| {
                let interfaces =
                    class.interfaces.iter().flat_map(|&id| self.class(id).ancestors.iter().rev());
                interfaces.flat_map(|&id| &self.class(id).fields).find(|field| fits(field))
            })
        })
    }

    /// The instance field with this name that the highest superclass declares.
    pub(crate) fn topmost_field<'p>(&'p self, class: &'p Class, name: &str) -> Option<&'p Field> {
        let declared = self.lineage(class).filter_map(|class| class.declared_field(name));
        declared.filter(|field| !field.is_static()).last()
    }

    /// The instance field in this slot.
    pub(crate) fn field_at<'p>(&'p self, class: &'p Class, slot: u32) -> Option<&'p Field> {
        self.field_of(class.location_at(slot)?)
    }

    pub(crate) fn resolve_field<'p>(&'p self, host: &'p Class, member: &Member) -> Result<&'p Field, Fault> {
        let fits = |field: &Field| field.name == member.name && field.descriptor == member.descriptor;
        self.find_field(self.load_from(host, &member.class)?, &fits).ok_or_else(|| missing("field", member))
    }

    pub fn find_method<'p>(&'p self, class: &'p Class, name: &str, descriptor: &str) -> Option<&'p Method> {
        let inherited = self.lineage(class).find_map(|class| self.declared_method(class, name, descriptor));
        inherited.or_else(|| self.interface_method(class, name, descriptor))
    }

    pub(crate) fn resolve_method<'p>(
        &'p self,
        host: &'p Class,
        member: &Member,
    ) -> Result<&'p Method, Fault> {
        let method = self.find_method(self.load_from(host, &member.class)?, &member.name, &member.descriptor);
        method.ok_or_else(|| missing("method", member))
    }

    /// A maximally specific method of the superinterfaces, with a body if one has it.
    fn interface_method(&self, class: &Class, name: &str, descriptor: &str) -> Option<&Method> {
        self.most_specific_methods(class, name, descriptor)
            .into_iter()
            .min_by_key(|method| method.is_abstract())
    }

    pub(crate) fn most_specific_methods(&self, class: &Class, name: &str, descriptor: &str) -> Vec<&Method> {
        let interfaces =
            class.ancestors.iter().map(|&id| self.class(id)).filter(|class| class.is_interface());
        let candidates: Vec<_> = interfaces
            .filter_map(|interface| self.declared_method(interface, name, descriptor))
            .filter(|method| method.is_overridable())
            .collect();
        let is_overridden = |method: &Method| {
            candidates
                .iter()
                .any(|other| other.class != method.class && self.is_subtype(other.class, method.class))
        };
        candidates.iter().copied().filter(|method| !is_overridden(method)).collect()
    }

    /// The method that runs when `resolved` is called on an instance of `receiver`.
    pub(crate) fn select<'p>(&'p self, receiver: &'p Class, resolved: &'p Method) -> &'p Method {
        let declared = |class| self.declared_method(class, &resolved.name, &resolved.descriptor);
        let mut candidates: Vec<_> = self.lineage(receiver).filter_map(declared).collect();
        candidates.retain(|method| method.is_overridable());
        // From the top down, since overriding is transitive across packages.
        let mut overriders = vec![resolved];
        for candidate in candidates.into_iter().rev() {
            let package = self.class(candidate.class).package();
            let can_override = |method: &&Method| {
                method.flags.intersects(AccessFlags::PUBLIC | AccessFlags::PROTECTED)
                    || self.class(method.class).package() == package
            };
            if overriders.iter().any(can_override) {
                overriders.push(candidate);
            }
        }
        match overriders[1..] {
            [.., last] => last,
            [] => self.interface_method(receiver, &resolved.name, &resolved.descriptor).unwrap_or(resolved),
        }
    }

    /// A field that the machine relies on the library to have.
    pub(crate) fn named_field(&self, class: &str, name: &str) -> Result<&Field, Fault> {
        self.load(class)?.declared_field(name).ok_or_else(|| self.unfamiliar(class, name))
    }

    /// A method that the machine relies on the library to have. `name` may end in a descriptor.
    pub(crate) fn named_method(&self, class: &str, name: &str) -> Result<&Method, Fault> {
        let method = self.methods_of(self.load(class)?).find(|method| method.is_named(name));
        method.ok_or_else(|| self.unfamiliar(class, name))
    }

    fn unfamiliar(&self, class: &str, name: &str) -> Fault {
        Fault::Unsupported(jdk::unfamiliar(self.release(), class, &format!("has no {name}")))
    }
}
