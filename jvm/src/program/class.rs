//! Loaded classes and their members. They never change, and all workers share them.

use std::sync::{Arc, OnceLock};

use interleaf_scheduler::Fault;
use noak::AccessFlags;

use super::class_file::ClassFile;
use super::descriptor::{Kind, Primitive};
use super::location::{Location, Site};
use crate::code::{Bytecode, Code, Constant};
use crate::machine::Ref;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassId(pub(crate) u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodId(pub(crate) u32);

/// Who wrote a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It is on the class path.
    User,
    /// The JDK, or the API that users compile against.
    Library,
    /// The machine's own Java code. Stack traces leave it out.
    Runtime,
}

/// A class before it is linked to its supertypes.
pub struct Definition {
    pub name: String,
    pub origin: Origin,
    pub flags: AccessFlags,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    pub fields: Vec<FieldDefinition>,
    pub methods: Vec<MethodDefinition>,
    /// `None` for a generated class.
    pub file: Option<Arc<ClassFile>>,
}

pub struct FieldDefinition {
    pub name: String,
    pub descriptor: String,
    pub flags: AccessFlags,
    pub constant: Option<Constant>,
    /// Added by an overlay, and so hidden from reflection.
    pub is_injected: bool,
}

pub struct MethodDefinition {
    pub name: String,
    pub descriptor: String,
    pub flags: AccessFlags,
    pub body: Body,
    /// Added by an overlay, and so hidden from reflection.
    pub is_injected: bool,
}

#[derive(Clone)]
pub enum Body {
    /// The method at this index of the file, which may be native or abstract.
    File(Arc<ClassFile>, usize),
    Generated(Box<Bytecode>),
}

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
    pub(crate) initializer: Option<MethodId>,
    /// The class of arrays of this one, once it has been asked for.
    pub(super) array: OnceLock<ClassId>,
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
    pub fn is_interface(&self) -> bool {
        self.flags.contains(AccessFlags::INTERFACE)
    }

    /// Whether initialising it runs any code, its supertypes' included.
    pub fn has_initializer(&self) -> bool {
        self.initialized_by.is_some()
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
}

impl Field {
    pub fn is_final(&self) -> bool {
        self.flags.contains(AccessFlags::FINAL)
    }

    pub fn is_synthetic(&self) -> bool {
        self.flags.contains(AccessFlags::SYNTHETIC)
    }

    pub fn is_static(&self) -> bool {
        self.flags.contains(AccessFlags::STATIC)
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

    pub fn is_abstract(&self) -> bool {
        self.flags.contains(AccessFlags::ABSTRACT)
    }

    pub(crate) fn is_overridable(&self) -> bool {
        !self.flags.intersects(AccessFlags::PRIVATE | AccessFlags::STATIC) && self.name != "<init>"
    }
}
