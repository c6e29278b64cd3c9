//! Whether a reference in the user's code still fits the class that it names (JVMS 5.4.3, 5.4.4).
//!
//! One that does not is nearly always a stale or missing class file, so the check is refused, unless the
//! program catches the very error that a JVM would throw.

use interleaf_scheduler::Fault;
use noak::AccessFlags;
use noak::reader::AttributeContent;

use super::{Class, Method, Origin, Program};
use crate::code::{Constant, FieldAccess, Insn, Invoke, Member};
use crate::linkage;

pub struct Misfit {
    /// The class and message of the error that a JVM throws.
    pub error: Option<(&'static str, String)>,
    pub fault: Fault,
}

impl From<Fault> for Misfit {
    fn from(fault: Fault) -> Self {
        Misfit { error: None, fault }
    }
}

const CHANGED: &str = "java/lang/IncompatibleClassChangeError";
const ILLEGAL_ACCESS: &str = "java/lang/IllegalAccessError";

fn misfit<T>(error: &'static str, message: String) -> Result<T, Misfit> {
    let message = message.replace('/', ".");
    let name = error.trim_start_matches("java/lang/");
    let mend = "Compile all classes again, with the JDK that the check uses.";
    let fault = Fault::BadInput(format!("{message}, so a JVM would throw {name}. {mend}"));
    Err(Misfit { error: Some((error, message)), fault })
}

impl Class {
    fn nest_host(&self) -> String {
        let named = self.file.as_ref().and_then(|file| {
            match file.attribute(file.parsed().class.attributes(), "NestHost").ok()?? {
                AttributeContent::NestHost(nest) => file.class_name(nest.host_class()).ok(),
                _ => None,
            }
        });
        named.unwrap_or_else(|| self.name.clone())
    }
}

impl Program {
    /// The user's class that this one is, or was generated for.
    pub(crate) fn users_host<'p>(&'p self, class: &'p Class) -> Option<&'p Class> {
        let host = match class.origin {
            Origin::Runtime => self.find_class(class.name.rsplit_once(linkage::CALL_SITE_MARK)?.0).ok()??,
            _ => class,
        };
        Some(host).filter(|host| host.origin == Origin::User)
    }

    pub(crate) fn check_reference(&self, caller: &Method, insn: &Insn) -> Result<(), Misfit> {
        let Some(host) = self.users_host(self.class(caller.class)) else { return Ok(()) };
        match insn {
            Insn::Push(Constant::Class(name))
            | Insn::NewArray(name, _)
            | Insn::CheckCast(name)
            | Insn::InstanceOf(name) => self.named_class(name).map(drop),
            Insn::New(name) => {
                let flags = self.named_class(name)?.flags;
                if flags.intersects(AccessFlags::ABSTRACT | AccessFlags::INTERFACE) {
                    return misfit("java/lang/InstantiationError", format!("{name} is abstract"));
                }
                Ok(())
            }
            Insn::Field(access, member) => self.check_field(host, *access, member),
            Insn::Invoke(invoke, member) => self.check_call(host, *invoke, member),
            _ => Ok(()),
        }
    }

    fn named_class(&self, name: &str) -> Result<&Class, Misfit> {
        self.load(name).map_err(|fault| Misfit {
            error: matches!(self.find_class(name), Ok(None))
                .then(|| ("java/lang/NoClassDefFoundError", name.to_owned())),
            fault,
        })
    }

    fn check_field(&self, host: &Class, access: FieldAccess, member: &Member) -> Result<(), Misfit> {
        let Member { class, name, descriptor } = member;
        self.named_class(class)?;
        let Ok(field) = self.resolve_field(member) else {
            return misfit(
                "java/lang/NoSuchFieldError",
                format!("class {class} has no field {name} {descriptor}"),
            );
        };
        let is_static = matches!(access, FieldAccess::GetStatic | FieldAccess::PutStatic);
        self.check_member(host, member, self.class(field.class), field.flags, is_static)?;
        let is_ours = field.class == host.id || self.class(field.class).origin == Origin::Runtime;
        if access == FieldAccess::Put && field.flags.contains(AccessFlags::FINAL) && !is_ours {
            return misfit(ILLEGAL_ACCESS, format!("{} writes the final field {class}.{name}", host.name));
        }
        Ok(())
    }

    fn check_call(&self, host: &Class, invoke: Invoke, member: &Member) -> Result<(), Misfit> {
        let Member { class, name, descriptor } = member;
        let named = self.named_class(class)?;
        if linkage::polymorphic_call(self, member)?.is_some() {
            return Ok(());
        }
        let is_there = |method: &&Method| name != "<init>" || method.class == named.id;
        let Some(method) = self.find_method(named, name, descriptor).filter(is_there) else {
            return misfit(
                "java/lang/NoSuchMethodError",
                format!("class {class} has no method {name}{descriptor}"),
            );
        };
        // The machine redirects some instructions to methods of its own.
        let flags = if method.is_injected {
            method.flags & !AccessFlags::PRIVATE | AccessFlags::PUBLIC
        } else {
            method.flags
        };
        self.check_member(host, member, self.class(method.class), flags, invoke == Invoke::Static)
    }

    fn check_member(
        &self,
        host: &Class,
        Member { class, name, .. }: &Member,
        owner: &Class,
        flags: AccessFlags,
        is_static: bool,
    ) -> Result<(), Misfit> {
        if flags.contains(AccessFlags::STATIC) != is_static {
            return misfit(CHANGED, format!("{class}.{name} has changed between static and not"));
        }
        // Test launchers are synthetic, and reach what a test framework would reach by reflection.
        let is_launcher = host.flags.contains(AccessFlags::SYNTHETIC) && owner.origin == Origin::User;
        let is_neighbour =
            host.package() == owner.package() && self.users_host(owner).is_some() || is_launcher;
        let is_accessible = if flags.contains(AccessFlags::PRIVATE) {
            let is_nestmate = |owner: &Class| owner.id == host.id || owner.nest_host() == host.nest_host();
            is_launcher || self.users_host(owner).is_some_and(is_nestmate)
        } else {
            flags.contains(AccessFlags::PUBLIC)
                || is_neighbour
                || flags.contains(AccessFlags::PROTECTED) && self.is_subtype(host.id, owner.id)
        };
        if is_accessible {
            Ok(())
        } else {
            misfit(ILLEGAL_ACCESS, format!("{} may not use {class}.{name}", host.name))
        }
    }

    /// The method that a virtual call runs, if the receiver has exactly one.
    pub(crate) fn select_checked<'p>(
        &'p self,
        receiver: &'p Class,
        called: &'p Method,
    ) -> Result<&'p Method, Misfit> {
        let (class, name) = (&receiver.name, || self.method_name(called));
        if !self.is_subtype(receiver.id, called.class) {
            return misfit(
                CHANGED,
                format!("class {class} does not implement {}", self.class(called.class).name),
            );
        }
        let selected = self.select(receiver, called);
        if selected.is_abstract() {
            return misfit(
                "java/lang/AbstractMethodError",
                format!("class {class} has no body for {}", name()),
            );
        }
        if receiver.origin == Origin::User && self.has_rival_default(receiver, selected) {
            return misfit(CHANGED, format!("class {class} inherits two bodies for {}", name()));
        }
        Ok(selected)
    }

    fn has_rival_default(&self, receiver: &Class, selected: &Method) -> bool {
        let specific = self.most_specific_methods(receiver, &selected.name, &selected.descriptor);
        self.class(selected.class).is_interface()
            && specific.iter().filter(|method| !method.is_abstract()).count() > 1
    }
}
