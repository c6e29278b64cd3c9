//! Decides whether an enum can be initialised in the middle of a step without any effect on it.

use interleaf_classfile::{AccessFlags, Definition, FieldAccess, Insn, Kind};
use interleaf_scheduler::Fault;

use crate::subject::methods_of;

/// Whether its initialisers run straight through, call nothing else and cannot throw.
pub fn only_makes_constants(definition: &Definition) -> Result<bool, Fault> {
    let (class, methods) = (&definition.name[..], methods_of(definition)?);
    let is_initialiser = |name: &str| ["<clinit>", "<init>", "$values"].contains(&name);
    let (mut arrays, mut stores) = (0, 0);
    for (_, code) in methods.iter().filter(|(_, code)| is_initialiser(&code.member.name)) {
        let insns = &code.bytecode.insns;
        for (index, insn) in insns.iter().enumerate() {
            arrays += usize::from(matches!(insn, Insn::NewArray(..)));
            stores += usize::from(matches!(insn, Insn::ArrayStore(_)));
            let is_harmless = match insn {
                Insn::Push(_) | Insn::Load(..) | Insn::Dup { .. } | Insn::Return(_) => true,
                Insn::NewArray(..) | Insn::ArrayStore(_) => true,
                Insn::New(other) => other == class,
                Insn::Invoke(_, callee) => {
                    [class, "java/lang/Enum"].contains(&&callee.class[..]) && is_initialiser(&callee.name)
                }
                Insn::Field(FieldAccess::GetStatic | FieldAccess::PutStatic, field) => field.class == class,
                // Any other object than `this` could be null.
                Insn::Field(FieldAccess::Put, _) => {
                    code.member.name == "<init>"
                        && matches!(
                            insns[..index],
                            [.., Insn::Load(Kind::Ref, 0), Insn::Load(..) | Insn::Push(_)]
                        )
                }
                _ => false,
            };
            if !is_harmless {
                return Ok(false);
            }
        }
    }
    // The compiler's own array of the constants accounts for all of these.
    let constants = definition.fields.iter().filter(|field| field.flags.contains(AccessFlags::ENUM)).count();
    Ok(definition.interfaces.is_empty() && (arrays, stores) == (1, constants))
}
