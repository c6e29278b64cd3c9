//! Class files: parsing them, verifying their code, and editing or generating it. Nothing here runs code.

#![forbid(unsafe_code)]

mod annotations;
pub mod arithmetic;
pub mod assembler;
pub mod attributes;
mod bytecode;
mod decode;
mod definition;
pub mod descriptor;
mod file;
pub mod format;
mod hollow;
pub mod overlay;
mod probes;
mod rewrite;
pub mod subroutines;
mod synchronize;
pub mod verifier;

pub use annotations::{Annotation, AnnotationValue};
pub use attributes::LocalVariable;
pub use bytecode::{
    Bytecode, CallSite, Constant, Element, FieldAccess, Handler, Insn, Invoke, Label, Member, SourcePoint,
    Test,
};
pub use definition::{ASSERTIONS_FIELD, Body, Definition, FieldDefinition, MethodDefinition, Origin};
pub use descriptor::{Kind, Signature};
pub use file::{ClassFile, Malformed};
pub use noak::AccessFlags;
pub use noak::reader::cpool::MethodKind;
pub use probes::{Probe, Probing, add_probes};
pub use synchronize::synchronize;
