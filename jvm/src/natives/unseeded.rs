//! The numbers of the generators that have no seed. Each thread draws from a sequence of its own, so the
//! order in which threads draw splits no states.

use xxhash_rust::xxh3::xxh3_64;

use super::{Args, Table, give};
use crate::code::Insn;
use crate::machine::{Assumption, Flow, Machine};

pub const NATIVES: Table = &[
    ("interleaf/vm/Host", &[("random", draw)]),
    (
        "jdk/internal/util/random/RandomSupport",
        &[("initialSeed", |vm, _| give(vm.program.settings.random_seed))],
    ),
];

/// Two fifths of the range: none of the library's loops that reject some draws rejects this one.
const STANDING_DRAW: u32 = 0x6666_6666;

/// A draw counts as the length of a sleep if the sleep follows within this many instructions.
const SLEEP_DISTANCE: usize = 24;

fn draw(vm: &mut Machine<'_>, _: Args<'_>) -> Flow<u64> {
    let program = vm.program;
    vm.sharing.rely_on(Assumption::FixedRandomSeed);
    // Any sequence is a fair one, and this one lets an endless loop of random pauses return to its state.
    if leads_to_sleep(vm) {
        return give(STANDING_DRAW);
    }
    let thread = vm.threads[vm.current].object;
    let slot = |name| program.named_field("java/lang/Thread", name).map(|field| field.slot);
    let drawn = vm.heap.get(thread, slot("numbersDrawn")?);
    vm.heap.set(thread, slot("numbersDrawn")?, drawn + 1, false);
    let key = [program.settings.random_seed as u64, vm.heap.get(thread, slot("tid")?), drawn];
    give(xxh3_64(bytemuck::cast_slice(&key)) as u32)
}

/// Whether the program's code goes straight from the current call to a sleep.
fn leads_to_sleep(vm: &Machine<'_>) -> bool {
    let Some(pc) = vm.running_pcs().find(|&pc| vm.position(pc).is_users()) else { return false };
    let code = vm.code_at(pc);
    let following = code.bytecode.insns[code.origin(pc) as usize..].iter().take(SLEEP_DISTANCE);
    let is_straight = |insn: &&Insn| {
        !matches!(
            insn,
            Insn::If(..) | Insn::IfCompare(..) | Insn::Switch(..) | Insn::Goto(_) | Insn::Return(_)
        )
    };
    following
        .take_while(is_straight)
        .any(|insn| matches!(insn, Insn::Invoke(_, callee) if callee.name == "sleep"))
}
