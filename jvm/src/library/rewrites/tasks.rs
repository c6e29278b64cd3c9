//! Tells the machine where a task fails, and where its failure is read.

use interleaf_classfile::{Bytecode, Constant, FieldAccess, Insn, Kind, Label, Signature};

use super::{before_each_return, native};
use crate::jdk::{TaskKind, TaskRole, reads_by_looking, task_role};
use crate::program::Method;

const OF_ONE: &str = "(Ljava/lang/Object;)V";
const OF_TWO: &str = "(Ljava/lang/Object;Ljava/lang/Object;)V";

pub fn watch_failures(class: &str, method: &Method, bytecode: &mut Bytecode) {
    let load = |local| Insn::Load(Kind::Ref, local);
    let role = task_role(class, &method.name);
    let reads = reads_by_looking(class, &method.name);
    for index in (0..bytecode.insns.len()).filter(|_| reads) {
        if let look @ Insn::Field(FieldAccess::Get, field) = &bytecode.insns[index]
            && field.name == "ex"
            && field.class.ends_with("$AltResult")
        {
            let mut detour = vec![look.clone(), Insn::Dup { slots: 1, under: 0 }];
            match role {
                Some(TaskRole::Shows) => detour.extend([load(2), native("showFailure", OF_TWO)]),
                _ => detour.push(native("readFailure", OF_ONE)),
            }
            detour.push(Insn::Goto(index as Label + 1));
            bytecode.insns[index] = Insn::Goto(bytecode.append(bytecode.points[index], detour));
        }
    }
    let at_return = match role {
        // The task may fail while the method runs.
        Some(TaskRole::Reads) => Some("queryTask"),
        Some(TaskRole::Cancels) => Some("cancelTask"),
        Some(TaskRole::Runs) => Some("leaveTask"),
        // The stage may be excused while the method runs.
        Some(TaskRole::Fails(TaskKind::Stage)) if !method.is_static() => Some("readIfExcused"),
        _ => None,
    };
    if let Some(name) = at_return {
        before_each_return(bytecode, &[load(0), native(name, OF_ONE)]);
    }
    match role {
        Some(TaskRole::Fails(kind)) => {
            let first = u16::from(!method.is_static());
            // A stage that passes a failure on is given the outcome of its source too.
            let source =
                if method.descriptor.contains(";L") { load(first + 1) } else { Insn::Push(Constant::Null) };
            let note = native("noteFailure", "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;I)V");
            bytecode.prepend([load(0), load(first), source, Insn::Push(Constant::Int(kind as i32)), note]);
        }
        Some(TaskRole::Reads) => bytecode.prepend([load(0), native("queryTask", OF_ONE)]),
        Some(TaskRole::Runs) => bytecode.prepend([load(0), native("enterTask", OF_ONE)]),
        Some(TaskRole::Forks) => bytecode.prepend([load(0), native("forkTask", OF_ONE)]),
        Some(TaskRole::Combines) => {
            let parameters =
                Signature::parse(&method.descriptor).expect("javac made it").arguments(!method.is_static());
            bytecode.prepend(
                (0..parameters.len() as u16)
                    .flat_map(|local| [load(local), native("excuseStages", OF_ONE)])
                    .collect::<Vec<_>>(),
            );
        }
        Some(TaskRole::Delivers) => bytecode.prepend([load(0), load(1), native("deliverFailure", OF_TWO)]),
        Some(TaskRole::Cancels | TaskRole::Shows) | None => {}
    }
}
