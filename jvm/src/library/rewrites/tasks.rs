//! Tells the machine where a task fails, and where its failure is read.

use interleaf_classfile::{Bytecode, Constant, FieldAccess, Insn, Kind, Label, Signature};

use super::native;
use crate::jdk::{TaskKind, TaskRole, reads_by_looking, task_role};
use crate::program::Method;

const READ: (&str, &str) = ("readFailure", "(Ljava/lang/Object;)V");
const OF_TWO: &str = "(Ljava/lang/Object;Ljava/lang/Object;)V";

pub fn watch_failures(class: &str, method: &Method, bytecode: &mut Bytecode) {
    let load = |local| Insn::Load(Kind::Ref, local);
    let reads = reads_by_looking(class, &method.name);
    let role = task_role(class, &method.name);
    for index in 0..bytecode.insns.len() {
        let insn = bytecode.insns[index].clone();
        let detour = match &insn {
            Insn::Field(FieldAccess::Get, field)
                if reads && field.name == "ex" && field.class.ends_with("$AltResult") =>
            {
                let call = match role {
                    Some(TaskRole::Shows) => vec![load(2), native("showFailure", OF_TWO)],
                    _ => vec![native(READ.0, READ.1)],
                };
                [vec![insn, Insn::Dup { slots: 1, under: 0 }], call, vec![Insn::Goto(index as Label + 1)]]
                    .concat()
            }
            // The task may fail while the method runs.
            Insn::Return(_) if role == Some(TaskRole::Reads) => {
                vec![load(0), native("queryTask", READ.1), insn]
            }
            Insn::Return(_) if role == Some(TaskRole::Cancels) => {
                vec![load(0), native("cancelTask", READ.1), insn]
            }
            Insn::Return(_) if role == Some(TaskRole::Runs) => {
                vec![load(0), native("leaveTask", READ.1), insn]
            }
            // The stage may be excused while the method runs.
            Insn::Return(_) if role == Some(TaskRole::Fails(TaskKind::Stage)) && !method.is_static() => {
                vec![load(0), native("readIfExcused", READ.1), insn]
            }
            _ => continue,
        };
        bytecode.insns[index] = Insn::Goto(bytecode.append(bytecode.points[index], detour));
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
        Some(TaskRole::Reads) => bytecode.prepend([load(0), native("queryTask", READ.1)]),
        Some(TaskRole::Runs) => bytecode.prepend([load(0), native("enterTask", READ.1)]),
        Some(TaskRole::Forks) => bytecode.prepend([load(0), native("forkTask", READ.1)]),
        Some(TaskRole::Combines) => {
            let parameters =
                Signature::parse(&method.descriptor).expect("javac made it").arguments(!method.is_static());
            bytecode.prepend(
                (0..parameters.len() as u16)
                    .flat_map(|local| [load(local), native("excuseStages", READ.1)])
                    .collect::<Vec<_>>(),
            );
        }
        Some(TaskRole::Delivers) => bytecode.prepend([load(0), load(1), native("deliverFailure", OF_TWO)]),
        Some(TaskRole::Cancels | TaskRole::Shows) | None => {}
    }
}
