//! Puts a counterexample together: the trace, the sentence on what went wrong, and the threads at the end.

use std::sync::atomic::{AtomicBool, Ordering};

use interleaf_jvm::{Change, Machine, Status, ThreadView, View};
use interleaf_listeners::{Cause, Hang, Uncaught, Unread};
use interleaf_scheduler::{Fault, Finding};

use super::brevity::shorten;
use super::draft::Draft;
use super::execution::Execution;
use super::holds::Holds;
use super::names::Names;
use super::narrator::narrate;
use super::ownership::Own;
use super::script::Script;
use super::sources::SourceFiles;
use super::staging::Staging;
use super::turns::schedule_of;
use super::{call_tree, explain, standings};
use crate::properties::Watch;
use crate::report::{Counterexample, ThreadSnapshot, Trace, counted};
use crate::search::needs;

/// As in a Java stack trace.
const MOST_STACK_FRAMES: usize = 1024;

/// Runs `finding` again, and leaves `machine` where it ends. There is a `watch` if the finding is a property's.
/// Raising `stop` makes it fail.
pub fn tell(
    machine: &mut Machine,
    finding: &Finding,
    own: &Own,
    mut watch: Option<Watch>,
    sources: &mut SourceFiles,
    stop: &AtomicBool,
) -> Result<Counterexample, Fault> {
    let execution = &Execution::record(machine, finding, own, watch.as_mut())?;
    let (view, details) = (machine.view(), &finding.violation.details);
    let script = &script_of(view, execution, own);
    let objects = [&view.reachable()[..], &execution.first_objects, &execution.threads].concat();
    let mut names = Names::for_trace(script, own.clone(), objects);
    let (staging, mut holds) = (Staging::of(script, &names), Holds::new(&execution.first_locks));
    let mut rows = narrate(script, &staging, &mut names, &mut holds, stop);
    if stop.load(Ordering::Relaxed) {
        return Err(Fault::Stopped);
    }
    let last = match &watch {
        Some(watch) => explain::breaking_write(script, execution, watch),
        None => details.get::<Uncaught>().and_then(|_| explain::fatal_throw(script, &rows)),
    };
    if let Some(last) = last {
        rows.retain(|row| row.moment <= last);
    }
    let ([way, cycle], calls_left_out) = shorten(script, &staging, rows);

    let error = Counterexample::from(&finding.violation);
    let mut draft = Draft { script, execution, names, holds, sources, error, origins: Vec::new() };
    draft.error.trace.threads.clone_from(&execution.thread_names);
    draft.add_rows(way);
    if script.cycle_start.is_some() {
        draft.error.trace.cycle_start = Some(draft.origins.len());
        draft.add_rows(cycle);
    }
    explain::explain(&mut draft, details, watch.as_ref());
    let change = view.variation().change;
    if change != Change::Nothing {
        draft.add_to_summary(&format!(
            "This needs {} (check.surroundings=false leaves that out).",
            needs(change)
        ));
    }
    if calls_left_out > 0 {
        let calls = counted(calls_left_out, "call");
        draft.error.notes.push(format!(
            "The trace leaves out {calls} into libraries. The page of --html lists every call."
        ));
    }
    draft.error.snapshot = view.live_threads().map(|thread| snapshot(&mut draft, &thread)).collect();
    draft.error.output = execution.printed(machine);
    let mut schedule = schedule_of(execution);
    let is_endless = details.get::<Unread>().is_some() && view.is_running();
    schedule.hang =
        details.get::<Hang>().map(|hang| hang.cause).or(is_endless.then_some(Cause::NothingChanges));
    draft.error.schedule = Some(schedule);
    standings::add(&mut draft);
    call_tree::add(&mut draft, &staging);
    drop_empty_lanes(&mut draft.error.trace, view);
    Ok(draft.error)
}

fn script_of<'a, 'p>(view: View<'a, 'p>, execution: &'a Execution<'p>, own: &Own) -> Script<'a, 'p> {
    let mut script = Script::new(view, &execution.moments, execution.cycle_moment());
    let blocked = execution.strides.iter().filter(|stride| stride.is_blocked);
    script.blocks.extend(blocked.filter_map(|stride| Some(stride.pause.as_ref()?.moment)));
    script.crucial.extend(execution.race.iter().flat_map(|race| race.first_access..execution.moments.len()));
    script.crucial.extend(explain::obstacles_in_libraries(&script, own));
    script
}

fn snapshot(draft: &mut Draft, thread: &ThreadView) -> ThreadSnapshot {
    let awaited = thread.waits_on.or(thread.blocked_on).filter(|_| thread.status != Status::Runnable);
    let stack = draft.names.own.stack(draft.script.view.whole_stack(thread.index).take(MOST_STACK_FRAMES));
    ThreadSnapshot {
        id: thread.index,
        name: draft.names.thread(thread.index),
        status: thread.status,
        daemon: thread.is_daemon,
        holds: draft.hold_names(thread.index),
        waits_on: awaited.map(|object| draft.names.object(object)),
        stack: draft.frames(&stack, usize::MAX, false),
    }
}

/// Also notes the steps after which their threads end.
fn drop_empty_lanes(Trace { threads, steps, calls, .. }: &mut Trace, view: View) {
    let mut lanes = vec![None; threads.len()];
    for step in steps.iter_mut().rev() {
        if lanes[step.thread].replace(0).is_none() {
            step.ends = !view.is_alive(step.thread as u32);
        }
    }
    lanes.iter_mut().flatten().zip(0..).for_each(|(lane, number)| *lane = number);
    let renumber =
        |thread: &mut usize| *thread = lanes[*thread].expect("only threads with steps are spoken of");
    for step in steps {
        renumber(&mut step.thread);
        step.standings.iter_mut().for_each(|standing| renumber(&mut standing.thread));
    }
    calls.iter_mut().for_each(|call| renumber(&mut call.thread));
    let mut is_used = lanes.iter().map(Option::is_some);
    threads.retain(|_| is_used.next() == Some(true));
}
