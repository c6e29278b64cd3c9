//! Shortens the loops in which the library spins. How long they are is tuning that no program can rely on.

use interleaf_classfile::{Bytecode, Constant, Insn};

use super::native;
use crate::jdk::{SPINS, TIMED_SPIN_NANOS, TIMED_SPINNERS};

const SHORT_SPIN: i32 = 1;

/// Makes a timed wait park however little time is left, since the library's own clock moves only then.
pub fn park_to_the_end(class: &str, bytecode: &mut Bytecode) {
    if !TIMED_SPINNERS.iter().any(|prefix| class.starts_with(prefix)) {
        return;
    }
    for insn in &mut bytecode.insns {
        if matches!(insn, Insn::Push(Constant::Long(nanos)) if TIMED_SPIN_NANOS.contains(nanos)) {
            *insn = Insn::Push(Constant::Long(0));
        }
    }
}

/// For the reference search, in which each count of turns before a `park` would be a new state.
pub fn shorten(class: &str, method: &str, bytecode: &mut Bytecode) {
    let Some(&(.., turns)) = SPINS.iter().find(|spin| (spin.0, spin.1) == (class, method)) else { return };
    bytecode.rewrite(|_, insn| match insn {
        Insn::Push(Constant::Int(count)) if count == turns => {
            vec![native("noteShortSpin", "()V"), Insn::Push(Constant::Int(SHORT_SPIN))]
        }
        _ => vec![insn],
    });
}
