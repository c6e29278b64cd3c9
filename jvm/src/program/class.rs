//! Loaded classes and their members. They never change, and all workers share them.

use std::sync::{Arc, OnceLock};

use interleaf_classfile::attributes::{Attributes, Nested};
use interleaf_classfile::descriptor::Primitive;
use interleaf_classfile::{AccessFlags, Body, ClassFile, Constant, Kind, LocalVariable, Origin};
use interleaf_scheduler::Fault;

use super::Bindings;
use super::layout::HEADER_WORDS;
use crate::code::Code;
use crate::ids::{ClassId, MethodId, Ref};
use crate::location::{Location, Site};

#[derive(Clone, Copy)]
pub enum Shape {
    Instance,
    Array { component: ClassId, element_bytes: u32, holds_refs: bool },
    Primitive(&'static Primitive),
}

pub struct Class {
    pub id: ClassId,
    /// With slashes.
    pub name: String,
    pub origin: Origin,
    pub flags: AccessFlags,
    pub shape: Shape,
    pub superclass: Option<ClassId>,
    pub interfaces: Vec<ClassId>,
    /// Itself and all its supertypes, sorted; arrays' covariance aside.
    pub(crate) ancestors: Vec<ClassId>,
    /// Declared here, static ones too.
    pub fields: Vec<Field>,
    pub methods: Vec<MethodId>,
    pub(crate) file: Option<Arc<ClassFile>>,
    /// Words in an instance, header included.
    pub(crate) instance_words: u32,
    /// The slots of an instance that hold references, ascending.
    pub(crate) ref_slots: Vec<u32>,
    /// The slots of an instance that state matching disregards.
    pub(crate) filtered_slots: Vec<u32>,
    /// The fields of an instance, in order.
    pub(crate) slot_locations: Vec<Location>,
    /// The `Class` object, which also holds the statics.
    pub(crate) mirror: Ref,
    pub(crate) mirror_site: Site,
    /// The class whose initialisation stands for this one's, if there is anything to run.
    pub(crate) initialized_by: Option<ClassId>,
    /// Whether it is the user's, or initialising it initialises a class that is.
    pub(crate) runs_users_initializer: bool,
    pub(crate) initializer: Option<MethodId>,
    /// The class of arrays of this one, once it has been asked for.
    pub(super) array: OnceLock<ClassId>,
    /// Present if the program defined the class as it ran.
    pub(crate) bindings: Option<Bindings>,
    /// The class with bindings whose names this one uses: itself, or the one that it was generated for.
    pub(crate) scope: Option<ClassId>,
}

pub struct Field {
    pub class: ClassId,
    pub name: String,
    pub descriptor: String,
    pub flags: AccessFlags,
    pub(crate) constant: Option<Constant>,
    pub is_injected: bool,
    /// Words from the start of the instance or, if static, of the mirror.
    pub(crate) slot: u32,
    pub location: Location,
}

pub struct Method {
    pub id: MethodId,
    pub class: ClassId,
    pub name: String,
    pub descriptor: String,
    pub flags: AccessFlags,
    pub is_injected: bool,
    pub(crate) body: Body,
    pub(crate) code: OnceLock<Result<Box<Code>, Fault>>,
}

impl Class {
    /// Of the instance field in this slot.
    #[inline]
    pub(crate) fn location_at(&self, slot: u32) -> Option<Location> {
        self.slot_locations.get(slot.checked_sub(HEADER_WORDS)? as usize).copied()
    }

    pub fn is_interface(&self) -> bool {
        self.flags.contains(AccessFlags::INTERFACE)
    }

    /// Whether the compiler made it up, as it does for the table behind a `switch` on an enum.
    pub fn is_synthetic(&self) -> bool {
        self.flags.contains(AccessFlags::SYNTHETIC)
    }

    /// Whether initialising it runs any code, its supertypes' included.
    pub fn has_initializer(&self) -> bool {
        self.initialized_by.is_some()
    }

    /// The class whose initialisation stands for this one's, if there is anything to run.
    pub fn initializing_class(&self) -> Option<ClassId> {
        self.initialized_by
    }

    /// As `Class.getName` gives it.
    pub fn dotted_name(&self) -> String {
        self.name.replace('/', ".")
    }

    /// With slashes; empty for the unnamed package.
    pub fn package(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(package, _)| package)
    }

    pub fn source_file(&self) -> Option<String> {
        self.file.as_ref()?.source_file()
    }

    /// The class file, as it was read.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.file.as_ref().map(|file| file.bytes())
    }

    pub fn declared_field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub(crate) fn attributes(&self) -> Attributes<'_> {
        self.file.as_deref().map(ClassFile::attributes).unwrap_or_default()
    }

    /// For each field in the class file, in the order of `fields`.
    pub(crate) fn field_attributes(&self) -> impl Iterator<Item = Attributes<'_>> {
        self.file.as_deref().into_iter().flat_map(ClassFile::field_attributes)
    }

    /// Those in the class's own file, even if an overlay has replaced the method.
    pub(crate) fn method_attributes(&self, method: &Method) -> Attributes<'_> {
        let Some(file) = self.file.as_deref() else { return Attributes::default() };
        let index = match &method.body {
            Body::File(source, index) if std::ptr::eq(&**source, file) => Some(*index),
            _ => file.method_index(&method.name, &method.descriptor),
        };
        index.map(|index| file.method_attributes(index)).unwrap_or_default()
    }

    /// Its own row of `InnerClasses`, unless it is a top-level class.
    pub(crate) fn nesting(&self) -> Option<Nested> {
        self.attributes().nested_classes().into_iter().find(|nested| nested.name == self.name)
    }

    /// As the source declared them, which for a nested class is more than `flags` says.
    pub(crate) fn modifiers(&self) -> u16 {
        self.nesting().map_or(self.flags.bits(), |nested| nested.flags) & !AccessFlags::SUPER.bits()
    }
}

impl Field {
    /// Whether it has its value before its class is initialised.
    pub fn is_constant(&self) -> bool {
        self.constant.is_some()
    }

    pub fn is_final(&self) -> bool {
        self.flags.contains(AccessFlags::FINAL)
    }

    pub fn is_synthetic(&self) -> bool {
        self.flags.contains(AccessFlags::SYNTHETIC)
    }

    pub fn is_static(&self) -> bool {
        self.flags.contains(AccessFlags::STATIC)
    }

    pub fn is_public(&self) -> bool {
        self.flags.contains(AccessFlags::PUBLIC)
    }

    pub fn is_volatile(&self) -> bool {
        self.flags.contains(AccessFlags::VOLATILE)
    }

    pub(crate) fn holds_ref(&self) -> bool {
        Kind::of(&self.descriptor) == Some(Kind::Ref)
    }
}

impl Method {
    pub fn is_static(&self) -> bool {
        self.flags.contains(AccessFlags::STATIC)
    }

    /// `name` may end in a descriptor.
    pub fn is_named(&self, name: &str) -> bool {
        name.strip_prefix(&self.name).is_some_and(|rest| rest.is_empty() || rest == self.descriptor)
    }

    pub fn is_varargs(&self) -> bool {
        self.flags.contains(AccessFlags::VARARGS)
    }

    pub fn is_abstract(&self) -> bool {
        self.flags.contains(AccessFlags::ABSTRACT)
    }

    /// Only a class compiled with `-g` has them.
    pub(crate) fn local_variables(&self) -> Vec<LocalVariable> {
        let Body::File(file, index) = &self.body else { return Vec::new() };
        file.local_variables(*index).unwrap_or_default()
    }

    /// The name of the local variable in `slot` at an offset.
    pub(crate) fn local_name(&self, offset: u16, slot: u16) -> Option<String> {
        let is_it = |variable: &LocalVariable| variable.slot == slot && variable.is_in_scope(offset);
        self.local_variables().into_iter().find(is_it).map(|variable| variable.name.to_string())
    }

    pub(crate) fn is_overridable(&self) -> bool {
        !self.flags.intersects(AccessFlags::PRIVATE | AccessFlags::STATIC) && self.name != "<init>"
    }
}
