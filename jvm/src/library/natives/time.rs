//! The virtual clock.
//!
//! Once the program reads it, the clock is part of the state. The library's own timed waits see another
//! clock, which belongs to the thread, moves only while it waits, and returns to zero when no method
//! that measures time is left on its stack. So their deadlines are matched as time remaining.

use interleaf_classfile::Origin;
use interleaf_classfile::arithmetic::Word;
use interleaf_classfile::overlay::real_name;

use super::Table;
use super::threads::own;
use crate::code::BEGIN_TIMING;
use crate::exec::Env;
use crate::ids::Ref;
use crate::jdk::{DELAY_SCHEDULER, LOGGING, PRIVATE_READERS, SCHEDULED_POOL, reads_clock_for_caller};
use crate::operation::{Detail, Flow, OnClock, OnSelf, Operation};
use crate::program::{Change, VM};
use crate::reduce::Assumption;
use crate::state::SECOND;
use crate::state::Until;

/// The wall clock at the start of a run: 2020-01-01T00:00:00Z.
const EPOCH_SECONDS: i64 = 1_577_836_800;

/// The wall clock is finer than milliseconds, so a time that is rounded to them is another one.
const EPOCH_NANOS: i64 = 1_000;

/// What `nanoTime` gives the program at the start of a run. A JVM counts from when its machine was started.
const UPTIME_NANOS: i64 = 1_000_000 * SECOND;

/// It stamps files with the time, which matters only to a program that looks at the clock or at a stamp.
const FILE_DETAILS: &str = "interleaf/vm/files/Details";

/// A kernel stamps files with a coarser clock than programs read. So it is in the search in which reads tie.
const STAMP_TICK: i64 = 4_000_000;

/// It gives the time since the start as a thread's processor time.
const THREAD_BEAN: &str = "sun/management/ThreadImpl";

/// Each read by the program moves the clock on by this much, so that a busy wait for a deadline ends.
const NANOS_PER_READ: i64 = 1_000_000;

pub const NATIVES: Table = &[
    (
        VM,
        &[
            (BEGIN_TIMING, native!(begin_timing)),
            ("forgetTime", native!(begin_timing)),
            ("lags", native!(lags)),
            ("addDeadline", native!(add_deadline)),
            ("askForDelay", native!(ask_for_delay)),
        ],
    ),
    (
        "java/lang/System",
        &[
            ("nanoTime", native!(|env| now(env, UPTIME_NANOS))),
            (
                "currentTimeMillis",
                native!(|env| Ok(EPOCH_SECONDS * 1000 + (EPOCH_NANOS + now(env, 0)?) / 1_000_000)),
            ),
        ],
    ),
    ("jdk/internal/misc/VM", &[("getNanoTimeAdjustment", native!(nanos_since))]),
];

fn nanos_since(env: &mut Env<'_, '_>, epoch_second: i64) -> Flow<i64> {
    let seconds = EPOCH_SECONDS - epoch_second;
    Ok(if seconds.abs() < 1 << 32 { seconds * SECOND + EPOCH_NANOS + now(env, 0)? } else { -1 })
}

/// The program's clock counts from `origin`.
fn now(env: &mut Env<'_, '_>, origin: i64) -> Flow<i64> {
    let stack = env.stack();
    let is_among = |classes: &[&str], name: &str| classes.iter().any(|prefix| name.starts_with(prefix));
    let reader = stack
        .pcs()
        .skip(1)
        .map(|pc| stack.code.position(pc))
        .find(|at| !reads_clock_for_caller(&at.class.name, real_name(&at.method.name)))
        .map(|at| at.class);
    // The class behind a reference to `nanoTime` is not the JDK's, whoever calls it.
    let name = reader.filter(|class| class.origin == Origin::Library).map_or("", |class| &class.name);
    let step = if name.starts_with(SCHEDULED_POOL) && !env.program().settings.is_reference() {
        env.rely_on(Assumption::VirtualClock);
        return Ok(0);
    } else if is_among(&[SCHEDULED_POOL, DELAY_SCHEDULER], name) {
        // These keep their deadlines in the heap, where several threads compare them.
        0
    } else if reader.is_some_and(|class| class.name == FILE_DETAILS) {
        if !bool::from_word(env.commit(Operation::IsTracked(Detail::Clock))?) {
            return Ok(0);
        }
        let time = i64::from_word(env.commit(Operation::Clock(OnClock::Read(0)))?);
        return Ok(if env.change_ahead() == Change::Ties { time - time % STAMP_TICK } else { time });
    } else if name.starts_with(LOGGING) && bool::from_word(env.commit(Operation::IsTracked(Detail::Clock))?) {
        0
    } else if name == "java/util/ImmutableCollections" {
        return Ok(super::surroundings::salt(env) as i64);
    } else if is_among(&PRIVATE_READERS, name) {
        return Ok(env.own().elapsed);
    } else if super::surroundings::rely_unless_framework(env, Assumption::SteadyClock) == Change::Ties
        && env.own().quiet_depth == 0
        && env.choose(Until::Choice(2))? == 0
    {
        0
    } else {
        NANOS_PER_READ
    };
    let origin = if name == THREAD_BEAN { 0 } else { origin };
    Ok(i64::from_word(env.commit(Operation::Clock(OnClock::Read(step)))?).wrapping_add(origin))
}

fn add_deadline(env: &mut Env<'_, '_>, task: Ref) -> Flow<u64> {
    let keeps_delay = bool::from_word(env.commit(Operation::IsTracked(Detail::Delays))?);
    env.commit(Operation::Clock(OnClock::AddDeadline { task, keeps_delay }))
}

fn ask_for_delay(env: &mut Env<'_, '_>) -> Flow<u64> {
    let caller = env.stack().callers().find(|frame| !frame.class.name.starts_with(SCHEDULED_POOL));
    let is_programs = caller.is_some_and(|caller| caller.class.origin == Origin::User);
    if is_programs { env.commit(Operation::Track(Detail::Delays)) } else { Ok(0) }
}

/// A test has none of these delays, since its own limits can be as short.
fn lags(env: &mut Env<'_, '_>) -> Flow<bool> {
    let may_lag = !env.program().settings.is_test
        && env.rely_on(Assumption::PromptScheduling) == Change::Lags
        && env.own().quiet_depth == 0;
    Ok(may_lag && env.choose(Until::Choice(2))? == 1)
}

fn begin_timing(env: &mut Env<'_, '_>) -> Flow<u64> {
    let stack = env.stack();
    let is_stale =
        env.own().elapsed != 0 && !stack.pcs().skip(1).any(|pc| stack.code.code_at(pc).reads_clock);
    if is_stale { own(env, OnSelf::ResetTimer) } else { Ok(0) }
}
