//! How time passes.
//!
//! A scheduled executor always reads its clock as zero, and time passes for it by lowering the deadlines of
//! all pending tasks. So a periodic task comes back to the same state.

use interleaf_scheduler::Fault;

use crate::ids::Ref;
use crate::jdk::{FUTURE_TASK, SCHEDULED_TASK};
use crate::program::Change;
use crate::state::{Objects, SECOND, State, Thread, Timeout, Until};

/// The field that our overlay adds to a scheduled task.
const KEEPS_DELAY: &str = "keepsDelay$";

/// The scheduled tasks that may still run or be asked for their delay, or that are still in their queue.
fn pending_tasks(objects: &Objects<'_>) -> Result<Vec<Ref>, Fault> {
    let known = &objects.program.known;
    let tasks = objects.heap.get_ref(known.vm, known.scheduled);
    if tasks.is_null() {
        return Ok(Vec::new());
    }
    let state = objects.program.named_field(FUTURE_TASK, "state")?.slot;
    let place = objects.program.named_field(SCHEDULED_TASK, "heapIndex")?.slot;
    let keeps_delay = objects.program.named_field(SCHEDULED_TASK, KEEPS_DELAY)?.slot;
    let is_pending = |&task: &Ref| {
        objects.heap.get(task, state) == 0
            || objects.heap.get(task, keeps_delay) != 0
            || objects.heap.get(task, place) as i32 >= 0
    };
    Ok(objects.refs(tasks).filter(is_pending).collect())
}

pub fn add_deadline(objects: &mut Objects<'_>, task: Ref, keeps_delay: bool) -> Result<(), Fault> {
    let program = objects.program;
    objects.heap.set(task, program.named_field(SCHEDULED_TASK, KEEPS_DELAY)?.slot, keeps_delay.into(), false);
    let tasks = [pending_tasks(objects)?, vec![task]].concat();
    let tasks = objects.new_ref_array(program.array_of("java/lang/Object")?, &tasks);
    let vm = objects.eternal().mirror(program.load(crate::program::VM)?)?;
    objects.set_ref(vm, program.known.scheduled, tasks);
    Ok(())
}

/// A wait that ends late does so by this much, which is never enough for a long timeout.
const LATENESS: i64 = SECOND / 10;

/// A short wait brings a long one's deadline nearer only if so many of it would reach that. Otherwise a ticker
/// would give a state for each tick of an hour, where it now only cycles.
const MOST_TICKS: i64 = 64;

/// Ends a thread's wait of `length` nanoseconds. If it `measures_time`, its own clock moves too.
pub fn time_out(
    state: &mut State<'_>,
    index: u32,
    (until, length): (Until, i64),
    measures_time: bool,
    is_forced: bool,
) -> Result<(), Fault> {
    let thread = state.threads.edit(index);
    let (remaining, is_sleep) = (thread.remaining.take(), until == Until::Slept);
    if measures_time {
        // No wait ends on the very nanosecond.
        thread.elapsed = thread.elapsed.wrapping_add(length).wrapping_add(1);
    }
    let nanos = remaining.unwrap_or(length);
    let has_outrun_nobody = is_forced || state.waits().is_idle(index, nanos);
    // Unless time is paced, this only tells afterwards whether a path has outrun a thread.
    if !has_outrun_nobody {
        state.globals.lag = state.globals.lag.saturating_add(if is_sleep { nanos } else { 0 });
    } else if state.variation.paces_time || state.globals.lag < SECOND {
        state.globals.lag = 0;
    }
    for other in (0..state.threads.count()).filter(|_| remaining.is_some()) {
        let Thread { remaining: Some(theirs), need, .. } = state.threads[other] else { continue };
        let brings_it_nearer = (length >= SECOND || theirs < SECOND) && theirs / MOST_TICKS <= length
            || state.variation.change == Change::SleepsAddUp;
        if is_forced || need.timeout == Timeout::Short || brings_it_nearer {
            state.threads.edit(other).remaining = Some((theirs - nanos).max(0));
        }
    }
    let lateness = if state.variation.change == Change::LateWaking { LATENESS } else { 0 };
    state.globals.clock = state.globals.clock.wrapping_add(lateness);
    advance(state, nanos)
}

/// Moves the clock on, and the scheduled tasks' deadlines nearer.
pub fn advance(state: &mut State<'_>, nanos: i64) -> Result<(), Fault> {
    state.globals.clock = state.globals.clock.wrapping_add(nanos);
    let tasks = pending_tasks(&state.objects)?;
    if tasks.is_empty() { Ok(()) } else { lower_deadlines(&mut state.objects, &tasks, nanos) }
}

/// Of the deadlines that have passed only the order matters, so they are renumbered up to zero.
fn lower_deadlines(objects: &mut Objects<'_>, tasks: &[Ref], nanos: i64) -> Result<(), Fault> {
    let slot = objects.program.named_field(SCHEDULED_TASK, "time")?.slot;
    let lowered: Vec<_> =
        tasks.iter().map(|&task| (objects.heap.get(task, slot) as i64).saturating_sub(nanos)).collect();
    // In one round, all tasks keep their delays or none does.
    let renumbers =
        objects.heap.get(tasks[0], objects.program.named_field(SCHEDULED_TASK, KEEPS_DELAY)?.slot) == 0;
    let mut passed: Vec<_> = lowered.iter().copied().filter(|&time| time <= 0 && renumbers).collect();
    passed.sort_unstable_by(|earlier, later| later.cmp(earlier));
    passed.dedup();
    for (&task, time) in tasks.iter().zip(lowered) {
        let time = passed.iter().position(|&other| other == time).map_or(time, |rank| -(rank as i64));
        objects.heap.set(task, slot, time as u64, false);
    }
    Ok(())
}
