//! Marks where the library's [actions](crate::jdk::Role) begin, and where the program looks inside them.

use interleaf_classfile::{Bytecode, Constant, Insn, Invoke, Kind, Member};

use super::native;
use crate::jdk::{Family, Role, TASKS};

pub fn mark(role: Role, bytecode: &mut Bytecode) {
    let look = |name, family: Family| {
        [
            Insn::Load(Kind::Ref, 0),
            Insn::Push(Constant::Int(family as i32)),
            native(name, "(Ljava/lang/Object;I)V"),
        ]
    };
    match role {
        Role::Part | Role::Receipt(_) => {}
        Role::Action(_) => {
            set_tasks_apart(bytecode);
            bytecode.prepend([native("enterAction", "()V")]);
        }
        Role::Signal(_) => set_tasks_apart(bytecode),
        Role::Apart => bytecode.prepend([native("endAction", "()V")]),
        Role::LooksInside(family) => bytecode.prepend(look("lookInside", family)),
        Role::Traverses(family) => bytecode.prepend(look("traverse", family)),
        Role::Inspects(family) => bytecode.prepend(look("inspect", family)),
    }
}

/// A task is no part of the method that runs it, even if its class is the library's.
fn set_tasks_apart(bytecode: &mut Bytecode) {
    for insn in &mut bytecode.insns {
        if let Insn::Invoke(Invoke::Virtual, callee) = insn
            && matches!(callee.class.as_str(), "java/lang/Runnable" | "java/util/concurrent/Callable")
        {
            let descriptor = format!("(L{};{}", callee.class, &callee.descriptor[1..]);
            *insn = Insn::Invoke(Invoke::Static, Member::new(TASKS, &callee.name, &descriptor));
        }
    }
}
