//! Library counters that grow for ever, and so would keep a program that loops from ever repeating a state:
//! a shared collection's `modCount`, and a pool's count of completed tasks. Each stands still until the
//! program first does something that depends on it, and counts from the next round on.

use super::arithmetic::{Arithmetic, Operator, Word};
use super::bytecode::{Bytecode, Constant, FieldAccess, Insn, Label};
use crate::machine::{Flow, Machine, Ref};
use crate::natives::Args;
use crate::program::{Class, Location, Origin};

const POOL: &str = "java/util/concurrent/ThreadPoolExecutor";

pub fn freeze(class: &Class, method: &str, bytecode: &mut Bytecode) {
    if class.name == POOL && matches!(method, "getTaskCount" | "getCompletedTaskCount" | "toString") {
        bytecode.prepend([Insn::Native(
            |vm, _| vm.require_exposed(Location::TASK_COUNTS).and(Ok(0)),
            "()V".into(),
        )]);
    }
    let dup = Insn::Dup { slots: 1, under: 0 };
    for index in 0..bytecode.insns.len() {
        let read @ Insn::Field(FieldAccess::Get, field) = &bytecode.insns[index] else { continue };
        let is_increment =
            class.origin == Origin::Library && is_increment(&bytecode.insns[index + 1..], &field.name);
        let (replacement, replaced) = match (field.name.as_str(), is_increment) {
            ("modCount", true) => (
                vec![
                    dup.clone(),
                    read.clone(),
                    Insn::Swap,
                    Insn::Native(modification, "(Ljava/lang/Object;)I".into()),
                ],
                2,
            ),
            ("modCount", false) => {
                (vec![dup.clone(), Insn::Native(observe, "(Ljava/lang/Object;)V".into()), read.clone()], 1)
            }
            ("completedTasks", true) if class.name == POOL => {
                let completion = Insn::Native(
                    |vm, _| Ok(vm.sharing.is_exposed(Location::TASK_COUNTS).word()),
                    "()J".into(),
                );
                (vec![read.clone(), completion], 2)
            }
            _ => continue,
        };
        let detour = replacement.into_iter().chain([Insn::Goto(index as Label + replaced)]);
        bytecode.insns[index] = Insn::Goto(bytecode.append(bytecode.points[index], detour));
    }
}

/// Whether these instructions add one to the top value and store it in this field.
fn is_increment(insns: &[Insn], name: &str) -> bool {
    matches!(insns, [
        Insn::Push(Constant::Int(1) | Constant::Long(1)),
        Insn::Arithmetic(Arithmetic::Binary(_, Operator::Add)),
        Insn::Field(FieldAccess::Put, field),
        ..
    ] if field.name == name)
}

/// `None` for a collection that always counts.
fn flag(vm: &Machine<'_>, collection: Ref) -> Option<Location> {
    let header = vm.heap.header(collection);
    (header.is_shared() && !vm.in_prologue).then(|| header.site().queue())
}

/// What a modification adds to `modCount`. One that races counts too, since a trace will show it.
fn modification(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let Some(flag) = flag(vm, args.get(0)) else { return Ok(1) };
    let field = vm.library_field(args.get(0), "modCount").location;
    Ok((vm.sharing.is_exposed(flag) || vm.sharing.is_exposed(field)).word())
}

fn observe(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    flag(vm, args.get(0)).map_or(Ok(()), |flag| vm.require_exposed(flag)).and(Ok(0))
}
