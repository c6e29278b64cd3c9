//! Shortens a spin loop of the library's that one processor does not turn off. How long it spins before it
//! parks is tuning that no program can rely on, but each count would be a new state.

use super::bytecode::{Bytecode, Constant, Insn};

/// The spins of an `Exchanger` whose partner has arrived but not yet answered.
const EXCHANGER_SPINS: i32 = 1024;

pub fn shorten(class: &str, method: &str, bytecode: &mut Bytecode) {
    if (class, method) != ("java/util/concurrent/Exchanger", "slotExchange") {
        return;
    }
    for insn in &mut bytecode.insns {
        if matches!(insn, Insn::Push(Constant::Int(EXCHANGER_SPINS))) {
            *insn = Insn::Push(Constant::Int(0));
        }
    }
}
