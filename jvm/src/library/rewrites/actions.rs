//! Marks where the library's [actions](crate::jdk::Role) begin, and where the program looks inside them.

use interleaf_classfile::overlay::real_name;
use interleaf_classfile::{Bytecode, Constant, Insn, Invoke, Kind, Member};

use super::native;
use crate::jdk::{Family, Role, TASKS};
use crate::program::Method;

pub fn mark(role: Role, method: &Method, bytecode: &mut Bytecode) {
    let look = |name, family: Family| {
        [
            Insn::Load(Kind::Ref, 0),
            Insn::Push(Constant::Int(family as i32)),
            native(name, "(Ljava/lang/Object;I)V"),
        ]
    };
    match role {
        Role::Part | Role::Receipt(_) => {}
        Role::Action(family) => {
            set_tasks_apart(bytecode);
            bytecode.prepend([native("enterAction", "()V")]);
            if let Some(timeout) = timeout_of_open_wait(method) {
                bytecode.prepend([
                    timeout,
                    Insn::Push(Constant::Int(family as i32)),
                    native("allowTime", "(JI)V"),
                ]);
            }
        }
        Role::Signal(_) => set_tasks_apart(bytecode),
        Role::Apart => bytecode.prepend([native("endAction", "()V")]),
        Role::LooksInside(family) => bytecode.prepend(look("lookInside", family)),
        Role::Traverses(family) => bytecode.prepend(look("traverse", family)),
        Role::Inspects(family) => bytecode.prepend(look("inspect", family)),
    }
}

/// Loads the timeout of one of the JDK's waits that others can meet even if that is zero.
fn timeout_of_open_wait(method: &Method) -> Option<Insn> {
    match real_name(&method.name) {
        "await" | "awaitNanos" if method.descriptor.starts_with("(J") => Some(Insn::Load(Kind::Long, 1)),
        "exchange" if method.descriptor.contains(";J") => Some(Insn::Load(Kind::Long, 2)),
        // Its deadline may have passed.
        "awaitUntil" => Some(Insn::Push(Constant::Long(0))),
        _ => None,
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
