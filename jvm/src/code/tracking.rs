//! Makes the user's methods log their calls or their instructions.

use std::fmt;

use super::bytecode::{Bytecode, Constant, FieldAccess, Insn, Member};
use crate::Tracking;
use crate::natives::Native;

fn probe(log: Native) -> Insn {
    Insn::Native(log, "()V".into())
}

pub fn insert(mut bytecode: Bytecode, tracking: Tracking) -> Bytecode {
    if tracking.instructions {
        bytecode = log_instructions(bytecode);
    }
    if tracking.calls {
        bytecode.prepend([probe(|vm, _| {
            vm.log_call();
            Ok(0)
        })]);
    }
    bytecode
}

fn log_instructions(mut code: Bytecode) -> Bytecode {
    let before = probe(|vm, _| {
        vm.log_instruction(1);
        Ok(0)
    });
    let after = probe(|vm, _| {
        vm.log_instruction(-1);
        Ok(0)
    });
    code.rewrite(|_, insn| {
        // A thread can rest before these, so the log has them when they are done.
        let may_wait = matches!(
            insn,
            Insn::Field(..)
                | Insn::ArrayLoad(_)
                | Insn::ArrayStore(_)
                | Insn::MonitorEnter
                | Insn::MonitorExit
        );
        match insn {
            Insn::Probe(_) => vec![insn],
            _ if may_wait => vec![insn, after.clone()],
            _ => vec![before.clone(), insn],
        }
    });
    code
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.class.replace('/', "."), self.name)
    }
}

impl fmt::Display for Insn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Insn::Push(Constant::String(text)) => write!(f, "push {:?}", String::from_utf16_lossy(text)),
            Insn::Push(Constant::Int(value)) => write!(f, "push {value}"),
            Insn::Push(constant) => write!(f, "push {constant:?}"),
            Insn::Load(_, local) => write!(f, "load {local}"),
            Insn::Store(_, local) => write!(f, "store {local}"),
            Insn::Field(FieldAccess::Get | FieldAccess::GetStatic, field) => write!(f, "get {field}"),
            Insn::Field(_, field) => write!(f, "put {field}"),
            Insn::Invoke(_, method) => write!(f, "invoke {method}{}", method.descriptor),
            Insn::InvokeDynamic(site) => write!(f, "invokedynamic {}{}", site.name, site.descriptor),
            Insn::New(class) | Insn::NewArray(class, _) => write!(f, "new {}", class.replace('/', ".")),
            Insn::If(..) | Insn::IfCompare(..) => f.write_str("if"),
            Insn::Arithmetic(arithmetic) => f.write_str(&format!("{arithmetic:?}").to_lowercase()),
            // The variant's name says enough.
            _ => f.write_str(format!("{self:?}").to_lowercase().split(['(', ' ']).next().unwrap_or_default()),
        }
    }
}
