//! The virtual clock.
//!
//! Once the program reads it, the clock is part of the state. The library's own timed waits see another
//! clock, which belongs to the thread, moves only when it times out, and returns to zero when no method
//! that measures time is left on its stack. So their deadlines are matched as time remaining.

use super::{Args, Table, VOID, give};
use crate::code::{Bytecode, Insn};
use crate::machine::{Action, Assumption, Flow, Machine, SCHEDULED_TASK};
use crate::program::{Kind, Location};

/// The wall clock at the start of a run: 2020-01-01T00:00:00Z.
const EPOCH_SECONDS: i64 = 1_577_836_800;

/// Each read by the program moves the clock on by this much, so that a busy wait for a deadline ends.
const NANOS_PER_READ: i64 = 1_000_000;

/// Library classes, by prefix, that use the time without passing it on to the program.
const PRIVATE_READERS: [&str; 8] = [
    "java/text/SimpleDateFormat",
    "java/util/concurrent/",
    "java/util/logging/",
    "java/util/ImmutableCollections",
    "java/util/ResourceBundle",
    "java/lang/Thread",
    "java/lang/ref/",
    "sun/util/",
];

pub const NATIVES: Table = &[
    (
        "java/lang/System",
        &[
            ("nanoTime", |vm, _| give(now(vm)?)),
            ("currentTimeMillis", |vm, _| give(EPOCH_SECONDS * 1000 + now(vm)? / 1_000_000)),
        ],
    ),
    (
        "jdk/internal/misc/VM",
        &[("getNanoTimeAdjustment", |vm, args| {
            let seconds = EPOCH_SECONDS - args.get::<i64>(0);
            give(if seconds.abs() < 1 << 32 { seconds * 1_000_000_000 + now(vm)? } else { -1 })
        })],
    ),
];

fn now(vm: &mut Machine<'_>) -> Flow<i64> {
    let passes_it_on = |class: &str| {
        class.starts_with("java/time/") || class.starts_with("java/util/") && class.ends_with("Calendar")
    };
    let reader = vm.running_stack().skip(1).find(|caller| !passes_it_on(&caller.class.name));
    let name = reader.filter(|reader| !reader.is_users()).map_or("", |reader| &reader.class.name);
    if name.starts_with("java/util/concurrent/ScheduledThreadPoolExecutor") {
        vm.sharing.rely_on(Assumption::VirtualClock);
        return Ok(0);
    }
    // JDK 25's common pool keeps its deadlines in the heap, where several threads compare them.
    let is_scheduler = name.starts_with("java/util/concurrent/DelayScheduler");
    if !is_scheduler && PRIVATE_READERS.iter().any(|prefix| name.starts_with(prefix)) {
        return Ok(vm.threads[vm.current].elapsed);
    }
    vm.sharing.rely_on(Assumption::VirtualClock);
    vm.require_exposed(Location::CLOCK)?;
    vm.permit(Action::Visible)?;
    if !is_scheduler {
        vm.clock = vm.clock.wrapping_add(NANOS_PER_READ);
    }
    Ok(vm.clock)
}

/// Makes the constructors of a scheduled task end by registering its deadline.
pub fn instrument_scheduled_task(class: &str, method: &str, bytecode: &mut Bytecode) {
    if (class, method) == (SCHEDULED_TASK, "<init>") {
        let register =
            Insn::Native(|vm, args| vm.add_deadline(args.get(0)).and(VOID), "(Ljava/lang/Object;)V".into());
        let end = bytecode.insns.len() - 1;
        let ending = [Insn::Load(Kind::Ref, 0), register, bytecode.insns[end].clone()];
        bytecode.insns[end] = Insn::Goto(bytecode.append(bytecode.points[end], ending));
    }
}

/// If a library method reads the clock, makes it begin by resetting the thread's own, and says so.
pub fn instrument_deadlines(bytecode: &mut Bytecode) -> bool {
    let reads_clock = bytecode.insns.iter().any(|insn| {
        matches!(insn, Insn::Invoke(_, callee)
            if callee.class == "java/lang/System" && matches!(&*callee.name, "nanoTime" | "currentTimeMillis"))
    });
    if reads_clock {
        bytecode.prepend([Insn::Native(begin_timing, "()V".into())]);
    }
    reads_clock
}

fn begin_timing(vm: &mut Machine<'_>, _: Args<'_>) -> Flow<u64> {
    if vm.threads[vm.current].elapsed != 0 && !vm.running_pcs().skip(1).any(|pc| vm.code_at(pc).reads_clock) {
        vm.threads.edit(vm.current).elapsed = 0;
    }
    VOID
}
