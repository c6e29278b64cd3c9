//! All that stands between the JDK's class library and the machine: natives in Rust, overlays in Java, and
//! rewrites of single instructions.

mod natives;
mod overlays;
mod rewrites;

use interleaf_classfile::assembler::Assembler;
use interleaf_classfile::{
    AccessFlags, Body, Bytecode, Constant, Definition, Insn, Kind, Origin, Signature, add_probes,
    subroutines, synchronize,
};
use interleaf_scheduler::Fault;

pub use natives::link as link_native;
pub use overlays::has_shortcuts;

use crate::program::{Method, Program, Settings, Sources, Tailor};
use crate::{linkage, mutation};

impl Program {
    pub fn open(sources: &Sources<'_>, settings: Settings) -> Result<Program, Fault> {
        Program::new(sources, settings, Tailor { class: fit_class, method: code_of })
    }
}

fn fit_class(program: &Program, class: &mut Definition) -> Result<(), Fault> {
    if class.origin == Origin::User {
        return mutation::seed_modifiers(program, class);
    }
    overlays::lay_over(class, program.release(), !program.settings.is_reference())
}

/// The method's own code, or a call to the Rust that stands in for it.
fn code_of(program: &Program, method: &Method) -> Result<Bytecode, Fault> {
    let class = program.class(method.class);
    if let (Body::Generated(agents), Origin::Library) = (&method.body, class.origin) {
        return Ok(Bytecode::clone(agents));
    }
    if let Some((table, name)) = natives::stand_in(&program.settings, class, method) {
        let signature =
            Signature::parse(&method.descriptor).map_err(|cause| program.corrupt(method, cause))?;
        return Ok(Assembler::native_call(table, name, &signature, !method.is_static()));
    }
    if class.name == "jdk/internal/misc/Unsafe"
        && let Some(accessor) = linkage::unsafe_accessor(method)
    {
        return Ok(accessor);
    }
    let mut bytecode = own_code(program, method)?;
    if class.origin == Origin::User {
        mutation::seed_code(program, method, &mut bytecode)?;
        add_probes(&mut bytecode, program.settings.probing);
    }
    let bytecode = subroutines::inline(bytecode).map_err(|cause| program.corrupt(method, cause))?;
    let mut bytecode = rewrites::apply(program, method, bytecode);
    if method.flags.contains(AccessFlags::SYNCHRONIZED) {
        let mirror = || Insn::Push(Constant::Class(class.name.clone()));
        synchronize(&mut bytecode, if method.is_static() { mirror() } else { Insn::Load(Kind::Ref, 0) });
    }
    if class.origin != Origin::User {
        rewrites::begin_timing(&mut bytecode);
    }
    Ok(bytecode)
}

fn own_code(program: &Program, method: &Method) -> Result<Bytecode, Fault> {
    let bytecode = match &method.body {
        Body::Generated(bytecode) => Some(Bytecode::clone(bytecode)),
        Body::File(file, index) => file.decode(*index).map_err(|cause| program.corrupt(method, cause))?,
    };
    bytecode.ok_or_else(|| match method.flags.contains(AccessFlags::NATIVE) {
        true => Fault::Unsupported(format!(
            "the native method {} is not supported. Replace the code that needs it by a plain Java model.",
            program.method_name(method)
        )),
        false => program.corrupt(method, "it is called but has no body"),
    })
}
