//! Turns the random number with which a fork/join worker begins a scan into a choice of a queue. Any number
//! would be right, so a release in which it is not found only keeps its own.
//!
//! The end of a scan that finds nothing is announced too, for those that wait until the pool is quiet.

use interleaf_classfile::arithmetic::{Arithmetic, Operator};
use interleaf_classfile::{Bytecode, Constant, Insn, Invoke, Kind, Label, Member, Signature};

use crate::jdk::{FORK_JOIN_POOL, IDLE_WAITS, POOL_CHANGES};
use crate::program::Method;

pub fn choose_queue(class: &str, method: &Method, bytecode: &mut Bytecode) {
    if class == FORK_JOIN_POOL {
        announce_changes(&method.name, bytecode);
    }
    let set = |seed, source| {
        let call = Insn::Invoke(Invoke::Virtual, Member::new(FORK_JOIN_POOL, source, "()I"));
        [Insn::Load(Kind::Ref, 0), call, Insn::Store(Kind::Int, seed)]
    };
    match (class, method.name.as_str()) {
        (FORK_JOIN_POOL, "scan") if method.descriptor.contains("I)") => {
            let arguments = Signature::parse(&method.descriptor).expect("javac made it").arguments(true);
            bytecode.prepend(set(arguments.iter().map(|kind| kind.slots()).sum::<u16>() - 1, "firstQueue$"));
        }
        (FORK_JOIN_POOL, "runWorker") => {
            let Some((index, seed)) = end_of_xorshift(&bytecode.insns) else { return };
            let detour =
                [&[Insn::Pop(1)], &set(seed, "nextSeed$")[..], &[Insn::Goto(index as Label + 1)]].concat();
            bytecode.insns[index] = Insn::Goto(bytecode.append(bytecode.points[index], detour));
        }
        _ => {}
    }
}

fn announce_changes(method: &str, bytecode: &mut Bytecode) {
    let is_due = |insn: &Insn| match insn {
        Insn::Invoke(_, callee) => IDLE_WAITS.contains(&method) && callee.name.starts_with("park"),
        insn => POOL_CHANGES.contains(&method) && matches!(insn, Insn::Return(_)),
    };
    let announce = Insn::Invoke(Invoke::Static, Member::new("interleaf/vm/PoolWatch", "announce", "()V"));
    if bytecode.insns.iter().any(is_due) {
        bytecode.rewrite(|_, insn| if is_due(&insn) { vec![announce.clone(), insn] } else { vec![insn] });
    }
}

/// The store of `r ^= r << 5`, and the local `r`.
fn end_of_xorshift(insns: &[Insn]) -> Option<(usize, u16)> {
    insns.windows(4).zip(3..).find_map(|(window, index)| match window {
        [
            Insn::Push(Constant::Int(5)),
            Insn::Arithmetic(Arithmetic::Binary(_, Operator::Shl)),
            Insn::Arithmetic(Arithmetic::Binary(_, Operator::Xor)),
            Insn::Store(_, seed),
        ] => Some((index, *seed)),
        _ => None,
    })
}
