//! Loads a class, links it to its supertypes and lays out its fields.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use interleaf_classfile::descriptor::{PRIMITIVES, class_name, descriptor_of, is_field_descriptor};
use interleaf_classfile::{
    ASSERTIONS_FIELD, AccessFlags, ClassFile, Constant, Definition, Malformed, MethodDefinition, Origin,
    format,
};
use interleaf_scheduler::Fault;
use rustc_hash::FxHashMap;

use super::defined::Definitions;
use super::finder::{Finder, Found};
use super::layout::{HEADER_WORDS, mirror};
use super::{Bindings, Class, Field, LocationInfo, Method, Program, Shape, locked};
use crate::ids::{ClassId, MethodId};

/// The longest chain of supertypes.
const MAX_HIERARCHY_DEPTH: usize = 256;

pub(super) struct Loader {
    pub finder: Finder,
    names: FxHashMap<String, ClassId>,
    /// The classes whose supertypes are being loaded.
    pending: Vec<String>,
    pub definitions: Definitions,
}

impl Loader {
    pub fn new(finder: Finder) -> Self {
        Loader {
            finder,
            names: FxHashMap::default(),
            pending: Vec::new(),
            definitions: Definitions::default(),
        }
    }

    fn explain(&self, cause: Unloadable) -> Fault {
        let name = match cause {
            Unloadable::Missing(name) => name.replace('/', "."),
            Unloadable::Fault(fault) => return fault,
        };
        let places: Vec<_> = self.finder.class_path().map(|path| path.display().to_string()).collect();
        let places = if places.is_empty() { "which is empty".into() } else { places.join(", ") };
        Fault::BadInput(format!(
            "class {name} is neither in the JDK nor on the class path ({places}). \
             Add its folder or jar to `classpath`."
        ))
    }
}

/// Why a class cannot be loaded.
pub(crate) enum Unloadable {
    /// This class, which is the wanted one or a supertype of it, is nowhere.
    Missing(String),
    Fault(Fault),
}

impl From<Fault> for Unloadable {
    fn from(fault: Fault) -> Self {
        Unloadable::Fault(fault)
    }
}

/// Where a class that is in no file gets the meanings of its names from.
pub(super) enum Naming {
    /// From the JDK and the class path, among whose classes it counts.
    Usual,
    /// From the class that it is generated for, apart from those of these supertypes.
    Like(ClassId, Vec<ClassId>),
    Own(Bindings),
}

impl Program {
    /// `name` is as [`class_name`] gives it.
    pub fn load(&self, name: &str) -> Result<&Class, Fault> {
        self.find_from(None, name).map_err(|cause| self.explain(cause))
    }

    /// Like `load`, but a missing class is no fault.
    pub fn find_class(&self, name: &str) -> Result<Option<&Class>, Fault> {
        self.find_in_files(name).map_err(|cause| self.explain(cause))
    }

    /// It leaves out the classes that the program defines.
    pub(crate) fn find_in_files(&self, name: &str) -> Result<Option<&Class>, Unloadable> {
        self.find(&mut locked(&self.loader), name)
    }

    pub fn array_of(&self, component: &str) -> Result<&Class, Fault> {
        self.load(&format!("[{}", descriptor_of(component)))
    }

    pub(crate) fn array_class<'p>(&'p self, component: &'p Class) -> Result<&'p Class, Fault> {
        match component.array.get() {
            Some(&array) => Ok(self.class(array)),
            None => self.make_array(&mut locked(&self.loader), component),
        }
    }

    pub(super) fn make_array(&self, loader: &mut Loader, component: &Class) -> Result<&Class, Fault> {
        if let Some(&array) = component.array.get() {
            return Ok(self.class(array));
        }
        let (definition, shape) = array_definition(component);
        let array = self.link(
            loader,
            definition,
            shape,
            component.scope.map_or(Naming::Usual, |scope| Naming::Like(scope, Vec::new())),
        );
        let array = array.map_err(|cause| loader.explain(cause))?;
        component.array.get_or_init(|| array.id);
        Ok(array)
    }

    /// A file from the JDK's image or the class path.
    pub fn resource(&self, name: &str) -> Result<Option<Vec<u8>>, Fault> {
        Ok(locked(&self.loader).finder.resource(name)?.map(|found| found.bytes))
    }

    pub(crate) fn resources(&self, name: &str) -> Result<Vec<Found>, Fault> {
        locked(&self.loader).finder.resources(name).collect()
    }

    pub(crate) fn jdk(&self) -> PathBuf {
        locked(&self.loader).finder.jdk.clone()
    }

    pub(crate) fn class_path(&self) -> Vec<PathBuf> {
        locked(&self.loader).finder.class_path().map(PathBuf::from).collect()
    }

    /// A class file that need not be loaded, and the class path's index of the jar that it is in, if any.
    pub(super) fn on_class_path(&self, name: &str) -> Option<(Vec<u8>, Option<usize>)> {
        is_legal_name(name).then(|| locked(&self.loader).finder.on_class_path(&format!("{name}.class")))?
    }

    pub(super) fn add_generated(
        &self,
        scope: Option<ClassId>,
        supertypes: &[&Class],
        class: Definition,
    ) -> Result<&Class, Fault> {
        let known = supertypes.iter().map(|class| class.id).chain(scope).collect();
        let naming = scope.map_or(Naming::Usual, |scope| Naming::Like(scope, known));
        let loader = &mut locked(&self.loader);
        self.link(loader, class, Shape::Instance, naming).map_err(|cause| loader.explain(cause))
    }

    pub(crate) fn explain(&self, cause: Unloadable) -> Fault {
        locked(&self.loader).explain(cause)
    }

    pub(super) fn find(&self, loader: &mut Loader, name: &str) -> Result<Option<&Class>, Unloadable> {
        if let Some(&id) = loader.names.get(name) {
            return Ok(Some(self.class(id)));
        }
        let (definition, shape) = if let Some(component) = name.strip_prefix('[') {
            if !is_field_descriptor(name) {
                return Ok(None);
            }
            let Some(component) = self.find(loader, class_name(component))? else { return Ok(None) };
            return Ok(Some(self.make_array(loader, component)?));
        } else if let Some(primitive) = PRIMITIVES.iter().find(|primitive| primitive.name == name) {
            (memberless(name), Shape::Primitive(primitive))
        } else {
            let found = if is_legal_name(name) { loader.finder.class(name)? } else { None };
            let Some(found) = found else { return Ok(None) };
            (self.read(name, found)?, Shape::Instance)
        };
        self.link(loader, definition, shape, Naming::Usual).map(Some)
    }

    fn read(&self, name: &str, Found { bytes, origin, place, .. }: Found) -> Result<Definition, Fault> {
        let malformed = |cause: Malformed| {
            Fault::BadInput(format!(
                "{name}.class in {place} is truncated or corrupt ({cause}). Compile it again."
            ))
        };
        let file = ClassFile::parse(bytes, origin).map_err(malformed)?;
        if origin == Origin::User && file.release() > self.release() {
            let (needed, present) = (file.release(), self.release());
            return Err(Fault::BadInput(format!(
                "{name}.class in {place} was compiled for Java {needed}, but the JDK is release {present}. \
                 Install JDK {needed} or later and name it with --jdk or JAVA_HOME, or compile with --release {present}."
            )));
        }
        let definition = file.definition().map_err(malformed)?;
        if definition.name != name {
            return Err(Fault::BadInput(format!(
                "{name}.class in {place} holds class {}. Use that name, and put the folder above its package \
                 on the class path.",
                definition.name.replace('/', ".")
            )));
        }
        if definition.superclass.is_none() && name != "java/lang/Object" {
            return Err(malformed("it has no superclass".into()));
        }
        if origin == Origin::User {
            format::check(&definition).map_err(|cause| malformed(cause.into()))?;
        }
        self.fit(definition)
    }

    pub(super) fn fit(&self, mut definition: Definition) -> Result<Definition, Fault> {
        (self.tailor.class)(self, &mut definition)?;
        self.settle_assertions(&mut definition);
        Ok(definition)
    }

    /// An initialiser that only asks whether assertions are on need not run, and so splits no states.
    fn settle_assertions(&self, definition: &mut Definition) {
        let Some(flag) = definition.fields.iter_mut().find(|field| field.name == ASSERTIONS_FIELD) else {
            return;
        };
        let Some(index) = definition.methods.iter().position(|method| method.name == "<clinit>") else {
            return;
        };
        if let Some(outermost) = definition.methods[index].body.only_sets_assertions() {
            flag.constant = Some(Constant::Int((!self.has_assertions(&outermost, definition.origin)).into()));
            definition.methods.remove(index);
        }
    }

    pub(crate) fn has_assertions(&self, class: &str, origin: Origin) -> bool {
        origin == Origin::User && (self.settings.assertions)(&class.replace('/', "."))
    }

    fn supertypes(
        &self,
        loader: &mut Loader,
        definition: &Definition,
        naming: &Naming,
    ) -> Result<Vec<&Class>, Unloadable> {
        let refuse = |cause: String| Err(Fault::BadInput(cause).into());
        let name = definition.name.replace('/', ".");
        if loader.pending.contains(&definition.name) {
            return refuse(format!("class {name} inherits from itself. Compile all classes again."));
        }
        if loader.pending.len() >= MAX_HIERARCHY_DEPTH {
            return refuse(format!("{name} is more than {MAX_HIERARCHY_DEPTH} supertypes deep"));
        }
        loader.pending.push(definition.name.clone());
        let names = definition.superclass.iter().chain(&definition.interfaces);
        let (bindings, known) = match naming {
            Naming::Usual => (None, &[][..]),
            Naming::Like(scope, known) => (self.class(*scope).bindings.as_ref(), &known[..]),
            Naming::Own(bindings) => (Some(bindings), &[][..]),
        };
        let find = |name: &String| {
            let known = known.iter().map(|&id| self.class(id)).find(|class| class.name == *name);
            known.map_or_else(|| self.look_up(loader, bindings, name), Ok)
        };
        let supertypes: Result<Vec<_>, _> = names.map(find).collect();
        loader.pending.pop();
        let supertypes = supertypes?;
        let misfits = |(index, class): &(usize, &&Class)| {
            !matches!(class.shape, Shape::Instance)
                || class.is_interface() != (*index > 0)
                || definition.origin == Origin::User && class.flags.contains(AccessFlags::FINAL)
        };
        if let Some((_, misfit)) = supertypes.iter().enumerate().find(misfits) {
            let misfit = misfit.dotted_name();
            return refuse(format!("{name} cannot inherit from {misfit}. Compile all classes again."));
        }
        Ok(supertypes)
    }

    pub(super) fn link(
        &self,
        loader: &mut Loader,
        definition: Definition,
        shape: Shape,
        naming: Naming,
    ) -> Result<&Class, Unloadable> {
        let supertypes = self.supertypes(loader, &definition, &naming)?;
        let superclass = supertypes.first().copied();
        let id = ClassId(self.classes.count() as u32);
        let is_users = definition.origin == Origin::User;

        let filtered = self.filtered_fields(&definition);

        let mut ancestors: Vec<_> = supertypes.iter().flat_map(|class| &class.ancestors).copied().collect();
        ancestors.push(id);
        ancestors.sort_unstable();
        ancestors.dedup();

        let mut instance_words = superclass.map_or(HEADER_WORDS, |class| class.instance_words);
        let mut mirror_words = mirror::STATICS;
        let mut ref_slots = superclass.map_or_else(Vec::new, |class| class.ref_slots.clone());
        let mut slot_locations = superclass.map_or_else(Vec::new, |class| class.slot_locations.clone());
        let mut fields = Vec::with_capacity(definition.fields.len());
        for (index, field) in definition.fields.into_iter().enumerate() {
            let is_static = field.flags.contains(AccessFlags::STATIC);
            let words = if is_static { &mut mirror_words } else { &mut instance_words };
            let site = self.new_site(LocationInfo {
                field: Some((id, index as u32)),
                is_volatile: field.flags.contains(AccessFlags::VOLATILE),
                is_users_variable: is_users && !field.flags.contains(AccessFlags::FINAL),
                has_deliberate_races: false,
            });
            let field = Field {
                class: id,
                name: field.name,
                descriptor: field.descriptor,
                flags: field.flags,
                constant: field.constant.filter(|_| is_static),
                is_injected: field.is_injected,
                slot: *words,
                location: site.contents(),
            };
            *words += 1;
            if !is_static {
                slot_locations.push(field.location);
                ref_slots.extend(field.holds_ref().then_some(field.slot));
            }
            fields.push(field);
        }
        let mirror = self.reserve_eternal(mirror_words)?;

        let mut filtered_slots = superclass.map_or_else(Vec::new, |class| class.filtered_slots.clone());
        for field in filtered.iter().map(|&index| &fields[index]).filter(|field| field.constant.is_none()) {
            if field.is_static() {
                self.filtered_statics.push((mirror.address() + field.slot, field.holds_ref()));
            } else {
                filtered_slots.push(field.slot);
            }
            self.has_filters.store(true, Ordering::Release);
        }

        let methods: Vec<_> =
            definition.methods.into_iter().map(|method| self.add_method(loader, id, method)).collect();
        let (scope, bindings) = match naming {
            Naming::Usual => (None, None),
            Naming::Like(scope, _) => (Some(scope), None),
            Naming::Own(bindings) => (Some(id), Some(bindings)),
        };

        let mut class = Class {
            id,
            name: definition.name,
            origin: definition.origin,
            flags: definition.flags,
            shape,
            superclass: superclass.map(|class| class.id),
            interfaces: supertypes.iter().skip(1).map(|class| class.id).collect(),
            ancestors,
            fields,
            // Object's only registers native methods.
            initializer: superclass
                .and(methods.iter().copied().find(|&id| self.method(id).name == "<clinit>")),
            methods,
            file: definition.file,
            instance_words,
            ref_slots,
            filtered_slots,
            slot_locations,
            mirror,
            mirror_site: self.new_site(LocationInfo::default()),
            initialized_by: None,
            runs_users_initializer: false,
            array: OnceLock::new(),
            bindings,
            scope,
        };
        let before = self.initialized_before(&class);
        class.runs_users_initializer =
            class.origin == Origin::User || before.iter().any(|&id| self.class(id).runs_users_initializer);
        class.initialized_by = match before[..] {
            [] if class.initializer.is_none() => None,
            [only] if class.initializer.is_none() => Some(only),
            _ => Some(id),
        };
        if scope.is_none() {
            loader.names.insert(class.name.clone(), id);
        }
        Ok(&self.classes[self.classes.push(class)])
    }

    /// Methods are numbered under the loader's lock.
    pub(super) fn add_method(&self, _: &mut Loader, class: ClassId, method: MethodDefinition) -> MethodId {
        let MethodDefinition { name, descriptor, flags, body, is_injected } = method;
        let (id, code) = (MethodId(self.methods.count() as u32), OnceLock::new());
        self.methods.push(Method { id, class, name, descriptor, flags, is_injected, body, code });
        id
    }

    /// The supertypes whose initialisers run before this class's, in order (JVMS 5.5).
    pub(crate) fn initialized_before(&self, class: &Class) -> Vec<ClassId> {
        let mut before = Vec::new();
        if !class.is_interface() {
            before.extend(class.superclass.and_then(|superclass| self.class(superclass).initialized_by));
            self.add_interfaces_with_defaults(class, &mut Vec::new(), &mut before);
        }
        before
    }

    fn add_interfaces_with_defaults(&self, class: &Class, seen: &mut Vec<ClassId>, found: &mut Vec<ClassId>) {
        for &id in &class.interfaces {
            if seen.contains(&id) {
                continue;
            }
            seen.push(id);
            let interface = self.class(id);
            self.add_interfaces_with_defaults(interface, seen, found);
            let is_default = |method: &Method| !method.is_static() && !method.is_abstract();
            if interface.initializer.is_some() && self.methods_of(interface).any(is_default) {
                found.push(id);
            }
        }
    }
}

fn is_legal_name(name: &str) -> bool {
    !name.contains(['.', ';', '\\']) && !name.split('/').any(str::is_empty)
}

fn memberless(name: &str) -> Definition {
    Definition {
        name: name.into(),
        origin: Origin::Library,
        flags: AccessFlags::PUBLIC | AccessFlags::FINAL | AccessFlags::ABSTRACT,
        superclass: None,
        interfaces: Vec::new(),
        fields: Vec::new(),
        methods: Vec::new(),
        file: None,
    }
}

fn array_definition(component: &Class) -> (Definition, Shape) {
    let definition = Definition {
        superclass: Some("java/lang/Object".into()),
        interfaces: vec!["java/lang/Cloneable".into(), "java/io/Serializable".into()],
        ..memberless(&format!("[{}", descriptor_of(&component.name)))
    };
    let (element_bytes, holds_refs) = match component.shape {
        Shape::Primitive(primitive) => (primitive.bytes, false),
        _ => (8, true),
    };
    (definition, Shape::Array { component: component.id, element_bytes, holds_refs })
}
