//! Puts a counterexample together: the trace, the sentence on what went wrong, and the threads at the end.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use interleaf_jvm::{
    Change, Halted, Happening, Machine, Position, Status, TaskFailure, ThreadView, Thrown, Until, What,
};
use interleaf_listeners::{Cause, Exit, Hang, Standstill, Uncaught, Unread};
use interleaf_scheduler::{Fault, Finding};

use super::execution::{Execution, Race};
use super::hints::{self, Hint};
use super::names::Names;
use super::narrator::{Narrator, Told, Usage, entry_of};
use super::sources::SourceFiles;
use super::stalls::{self, Wish};
use super::turns::schedule_of;
use crate::report::{
    Action, Counterexample, Explanation, Frame, RacingAccess, Remark, Stall, ThreadSnapshot, Trace,
    TraceStep, abridged, listed,
};
use crate::search::needs;

const LONGEST_MESSAGE: usize = 200;
/// A longer execution is shown by its start and its end.
const MOST_ACTIONS: usize = 4000;
/// As in a Java stack trace.
const MOST_STACK_FRAMES: usize = 1024;
/// Threads that a summary names.
const MOST_NAMED: usize = 4;

/// A trace's stacks hold about this many frames together, and each keeps this many at the least.
const MOST_FRAMES: (usize, usize) = (16_000, 4);

/// Runs `finding` again, and leaves `machine` where it ends. Raising `stop` makes it fail.
pub fn tell(
    machine: &mut Machine,
    finding: &Finding,
    sources: &mut SourceFiles,
    stop: &AtomicBool,
) -> Result<Counterexample, Fault> {
    let (execution, violation) = (&Execution::record(machine, finding)?, &finding.violation);
    let view = machine.view();
    let usage = Usage::of(execution);
    let objects = [&view.reachable()[..], &execution.first_objects, &execution.threads].concat();
    let names = Names::new(view, objects, &|cell| !usage.written.contains(&cell));
    let mut story = Story {
        narrator: Narrator::new(names, &usage, &execution.first_locks),
        execution,
        sources,
        stop,
        error: Counterexample::from(violation),
    };
    story.add_steps();
    if stop.load(Ordering::Relaxed) {
        return Err(Fault::Stopped);
    }
    let details = &violation.details;
    match (view.failure(), execution.race) {
        (_, Some(race)) => story.explain_race(race),
        (Some(failure), _)
            if details.get::<Uncaught>().is_some() && failure.halted != Some(Halted::Assertion) =>
        {
            story.explain_failure(failure.thread, &failure.chain, "")
        }
        _ if details.get::<Standstill>().is_some() => story.explain_deadlock(None),
        _ => match (details.get::<Hang>(), details.get::<Unread>(), details.get::<Exit>()) {
            (Some(hang), ..) => story.explain_deadlock(Some(hang)),
            (_, Some(unread), _) => story.explain_unread(unread),
            (.., Some(exit)) => story.explain_exit(exit),
            _ => story.explain_other(),
        },
    }
    let change = view.variation().change;
    if change != Change::Nothing {
        story.add_to_summary(&format!(
            "This needs {} (check.surroundings=false leaves that out).",
            needs(change)
        ));
    }
    story.error.snapshot = view.live_threads().map(|thread| story.snapshot(&thread)).collect();
    story.error.output = execution.printed(machine);
    let mut schedule = schedule_of(execution);
    let is_endless = details.get::<Unread>().is_some() && view.is_running();
    schedule.hang =
        details.get::<Hang>().map(|hang| hang.cause).or(is_endless.then_some(Cause::NothingChanges));
    story.error.schedule = Some(schedule);
    Ok(story.finish())
}

/// Until it is finished, its trace has a lane for every thread, by the machine's index.
struct Story<'a, 'p> {
    narrator: Narrator<'a, 'p>,
    execution: &'a Execution<'p>,
    sources: &'a mut SourceFiles,
    stop: &'a AtomicBool,
    error: Counterexample,
}

impl<'p> Story<'_, 'p> {
    fn add_steps(&mut self) {
        let execution = self.execution;
        self.error.trace.threads.clone_from(&execution.thread_names);
        let end = execution.race.map_or(execution.happenings.len(), |race| race.first_access);
        let cycle = execution.cycle_happening();
        self.add_stretch(0..cycle.unwrap_or(end), false);
        if let Some(cycle) = cycle {
            self.error.trace.cycle_start = Some(self.error.trace.steps.len());
            self.add_stretch(cycle..end, false);
            self.add_silent_loops();
        }
    }

    fn add_stretch(&mut self, stretch: Range<usize>, marked: bool) {
        let mut told =
            self.narrator.tell(&self.execution.happenings[stretch.clone()], stretch.start, self.stop);
        if told.len() > MOST_ACTIONS {
            let kept = MOST_ACTIONS / 4;
            let left_out = told.drain(kept..told.len() - (MOST_ACTIONS - kept)).count();
            told[kept - 1].action =
                Action::Note { text: format!("… {} actions left out …", left_out + 1) };
        }
        let first_step = self.error.trace.steps.len();
        let depth = (MOST_FRAMES.0 / told.len().max(1)).max(MOST_FRAMES.1);
        for Told { happening, action, holds } in told {
            let Happening { thread, stack, .. } = &self.execution.happenings[happening];
            let in_library = stack.iter().position(Position::is_users).unwrap_or_default();
            let stack = stack.iter().skip(in_library.saturating_sub(depth / 2)).take(depth);
            let (stack, holds) = (self.sources.frames(stack), self.narrator.hold_names(&holds));
            let step = TraceStep {
                thread: *thread as usize,
                actions: vec![action],
                stack,
                holds,
                marked,
                ends: false,
            };
            match self.error.trace.steps[first_step..].last_mut() {
                Some(last) if goes_with(last, &step) => {
                    last.actions.extend(step.actions);
                    last.holds = step.holds;
                }
                _ => self.error.trace.steps.push(step),
            }
        }
    }

    /// A thread that spins without touching anything shared still belongs in the cycle.
    fn add_silent_loops(&mut self) {
        let start = self.error.trace.cycle_start.unwrap_or_default();
        for stride in &self.execution.strides[self.execution.cycle_start.unwrap_or_default()..] {
            let thread = stride.choice.thread;
            let is_silent = self.error.trace.steps[start..].iter().all(|step| step.thread != thread as usize);
            if let Some(view) = self.narrator.names.view.thread(thread).filter(|_| is_silent) {
                self.add_step(thread, &view.stack, Action::Note { text: "loop".into() }, false);
            }
        }
    }

    fn add_step(&mut self, thread: u32, stack: &[Position], action: Action, marked: bool) {
        let (stack, holds) = (self.sources.frames(stack), self.holds(thread));
        let step =
            TraceStep { thread: thread as usize, actions: vec![action], stack, holds, marked, ends: false };
        self.error.trace.steps.push(step);
    }

    fn holds(&mut self, thread: u32) -> Vec<String> {
        let holds = self.narrator.holds_of(thread);
        self.narrator.hold_names(&holds)
    }

    fn place(&mut self, stack: &[Position]) -> Option<Frame> {
        Frame::innermost_of_user(&self.sources.frames(stack)).cloned()
    }

    fn add_hint(&mut self, hint: Option<Hint>) {
        let Some(Hint { text, steps }) = hint else { return };
        steps.into_iter().for_each(|step| self.error.trace.steps[step].marked = true);
        self.error.notes.push(text);
    }

    fn add_to_summary(&mut self, sentence: &str) {
        self.error.summary = format!("{}. {sentence}", self.error.summary.trim_end_matches('.'));
    }

    fn explain_unread(&mut self, unread: &Unread) {
        let view = self.narrator.names.view;
        let is_it = |task: &TaskFailure| task.chain[0].text == unread.failure.exception.text;
        let Some(task) = view.unread_failures(false).into_iter().find(is_it) else {
            return self.explain_other();
        };
        let throw =
            self.execution.happenings.iter().find(|happening| happening.what == What::Throw(task.exception));
        let remark = "Nobody asks its future for the outcome (check.tasks=false allows that).";
        self.explain_failure(throw.map_or(0, |throw| throw.thread), &task.chain, remark);
    }

    fn explain_exit(&mut self, &Exit { thread, status, .. }: &Exit) {
        let stack = self.narrator.names.view.thread(thread).map(|thread| thread.stack).unwrap_or_default();
        self.add_step(thread, &stack, Action::Note { text: format!("exit with status {status}") }, true);
        let at = self.place(&stack).map(|frame| format!(" at {}", frame.position())).unwrap_or_default();
        let thread = self.narrator.names.thread(thread);
        self.error.summary =
            format!("Thread {thread} exits with status {status}{at} (check.exit=false allows that).");
        self.add_hint(hints::interference(&self.error.trace));
    }

    /// There is a `remark` if the exception ends a task, and not its thread.
    fn explain_failure(&mut self, failed: u32, chain: &[Thrown<'p>], remark: &str) {
        let Some(thrown) = chain.first() else { return };
        let kind = thrown.class.rsplit(['.', '$']).next().unwrap_or_default();
        let is_the_throw = |step: &TraceStep| {
            let is_it = |action: &Action| matches!(action, Action::Throw { exception } if exception == kind);
            step.thread == failed as usize && step.actions.iter().any(is_it)
        };
        let steps = &mut self.error.trace.steps;
        let is_unwinding =
            |step: &mut TraceStep| step.actions.iter().all(|action| matches!(action, Action::Unlock { .. }));
        while steps.pop_if(is_unwinding).is_some() {}
        match steps.iter().rposition(is_the_throw) {
            Some(index) => steps[index].marked = true,
            None => self.add_step(failed, &thrown.stack, Action::Throw { exception: kind.into() }, true),
        }
        let thread = self.narrator.names.thread(failed);
        let at =
            self.place(&thrown.stack).map(|frame| format!(" at {}", frame.position())).unwrap_or_default();
        let what = match kind {
            "AssertionError" | "AssertionFailedError" => {
                format!("An assertion failed in thread {thread}{at}")
            }
            _ if !remark.is_empty() => format!("A task in thread {thread} died of {kind}{at}"),
            _ => format!("Thread {thread} died of an uncaught {kind}{at}"),
        };
        let message = thrown
            .text
            .strip_prefix(&thrown.class)
            .map_or(&*thrown.text, |rest| rest.trim_start_matches(": "));
        self.error.summary = match message.lines().find(|line| !line.trim().is_empty()) {
            Some(line) => format!("{what}: {}", abridged(line, LONGEST_MESSAGE)),
            None => format!("{what}."),
        };
        if !remark.is_empty() {
            self.add_to_summary(remark);
        }
        self.add_hint(hints::interference(&self.error.trace));
    }

    fn explain_race(&mut self, race: Race) {
        let location = self.narrator.names.location(race.cell);
        let mut accesses = Vec::new();
        for (happening, index) in
            self.execution.happenings[race.first_access..].iter().zip(race.first_access..)
        {
            self.add_stretch(index..index + 1, true);
            let inside = entry_of(&happening.stack).map(|entry| {
                format!("{}.{}()", entry.class.name.rsplit('/').next().unwrap_or_default(), entry.method.name)
            });
            accesses.push(RacingAccess {
                thread: self.narrator.names.thread(happening.thread),
                writes: matches!(happening.what, What::Write(..)),
                holds: self.holds(happening.thread),
                place: self.place(&happening.stack),
                inside,
            });
        }
        self.error.summary = match accesses.as_slice() {
            [first, second] => format!(
                "Data race on {location}: {} can {} it while {} writes it, and nothing orders the two.",
                first.thread,
                if first.writes { "write" } else { "read" },
                second.thread,
            ),
            _ => return self.explain_other(),
        };
        self.error.explanation = Some(Explanation::Race { location, accesses });
    }

    fn explain_deadlock(&mut self, hang: Option<&Hang>) {
        let view = self.narrator.names.view;
        let is_idle_daemon =
            |thread: &ThreadView| thread.is_daemon && !thread.stack.iter().any(Position::is_users);
        let is_stuck = |thread: &ThreadView| match hang {
            Some(hang) => hang.standstill.threads.iter().any(|stuck| stuck.index == thread.index),
            None => !thread.can_run && !is_idle_daemon(thread),
        };
        let stuck: Vec<_> = view.live_threads().filter(is_stuck).collect();
        let polls = |thread: &ThreadView| hang.is_some_and(|hang| hang.pollers.contains(&thread.index));
        let wish = |thread: &ThreadView| {
            let wish = if polls(thread) {
                self.narrator.pollers_wish(thread, self.execution)
            } else {
                self.narrator.wish(thread)
            };
            (thread.index, wish)
        };
        let wishes: Vec<_> = stuck.iter().map(wish).collect();
        let cycle = stalls::cycle(&wishes);
        let is_ring_of_locks = wishes.iter().all(|(thread, wish)| wish.is_lock || !cycle.contains(thread));

        let mut order: Vec<_> = stuck.iter().zip(wishes).map(|(thread, (_, wish))| (thread, wish)).collect();
        order.sort_by_key(|(thread, wish)| {
            let place_in_cycle = cycle.iter().position(|&index| index == thread.index);
            (
                !thread.in_atomic_section,
                place_in_cycle.unwrap_or(usize::MAX),
                is_joining(thread),
                !wish.threads.is_empty(),
            )
        });
        let mut stalls = Vec::new();
        for (thread, wish) in order {
            let is_bystander = !cycle.contains(&thread.index) && (is_joining(thread) || !cycle.is_empty());
            if !is_bystander && !polls(thread) {
                self.show_stall(thread, &wish);
            }
            let (holds, place) = (self.holds(thread.index), self.place(&thread.stack));
            stalls.push(Stall {
                thread: self.narrator.names.thread(thread.index),
                holds,
                waits: wish.phrase(),
                place,
            });
        }

        let cycle: Vec<_> = cycle.iter().map(|&thread| self.narrator.names.thread(thread)).collect();
        let Some(Stall { thread, waits, holds, .. }) = stalls.first() else { return self.explain_other() };
        let members =
            if cycle.len() > MOST_NAMED { format!("{} threads", cycle.len()) } else { listed(&cycle) };
        self.error.summary = match cycle.len() {
            _ if let Some(hang) = hang => {
                format!("Hang: {thread} waits {waits}. {}", self.narrator.why_it_hangs(hang))
            }
            _ if stuck.iter().any(|thread| thread.in_atomic_section) => {
                format!(
                    "Deadlock: {thread} waits {waits}, inside an atomic section in which no other thread may run."
                )
            }
            0 if !holds.is_empty() => {
                format!(
                    "Deadlock: {thread} waits {waits} while it holds {}, and no thread can go on.",
                    listed(holds)
                )
            }
            0 => format!("Deadlock: {thread} waits {waits}, and no thread can go on."),
            1 => format!("Deadlock: {thread} waits {waits}."),
            2 if is_ring_of_locks => format!("Deadlock: {members} each hold a lock that the other needs."),
            _ if is_ring_of_locks => {
                format!("Deadlock: {members} each wait for a lock that the next one holds.")
            }
            _ => format!("Deadlock: {members} wait for each other."),
        };
        let cycle = if cycle.len() > 1 { cycle } else { Vec::new() };
        self.error.explanation = Some(Explanation::Deadlock { stalls, cycle });
    }

    /// Marks the wait that a thread never leaves, or adds a step for what it is stuck at.
    fn show_stall(&mut self, thread: &ThreadView, wish: &Wish) {
        let last = self.error.trace.steps.iter_mut().rfind(|step| step.thread == thread.index as usize);
        let waiting =
            last.filter(|_| thread.waits_on.is_some()).and_then(|step| match step.actions.last()? {
                Action::Wait { on } => Some((Some(on.clone()), step)),
                Action::Call { call } if call.remark == Some(Remark::Waits) => Some((None, step)),
                _ => None,
            });
        let Some((queue, step)) = waiting else {
            let on = wish.goal.clone();
            return self.add_step(thread.index, &thread.stack, Action::Blocked { on }, true);
        };
        step.marked = true;
        if let Some(queue) = queue.filter(|_| self.error.notes.is_empty()) {
            self.add_hint(hints::missed_notice(&self.error.trace, thread.index as usize, &queue));
        }
    }

    fn explain_other(&mut self) {
        let first_line = self.error.details.lines().next().unwrap_or_default();
        self.error.summary = abridged(first_line, LONGEST_MESSAGE);
        if self.error.trace.cycle_start.is_none() {
            self.error.trace.steps.last_mut().into_iter().for_each(|step| step.marked = true);
        }
    }

    fn snapshot(&mut self, thread: &ThreadView) -> ThreadSnapshot {
        let awaited = thread.waits_on.or(thread.blocked_on).filter(|_| thread.status != Status::Runnable);
        ThreadSnapshot {
            id: thread.index,
            name: self.narrator.names.thread(thread.index),
            status: thread.status,
            daemon: thread.is_daemon,
            holds: self.holds(thread.index),
            waits_on: awaited.map(|object| self.narrator.names.object(object)),
            stack: self.sources.frames(&Vec::from_iter(
                self.narrator.names.view.whole_stack(thread.index).take(MOST_STACK_FRAMES),
            )),
        }
    }

    /// Drops the lanes of threads that take no step.
    fn finish(mut self) -> Counterexample {
        let Trace { threads, steps, .. } = &mut self.error.trace;
        let mut lanes = vec![None; threads.len()];
        for step in steps.iter_mut().rev() {
            if lanes[step.thread].replace(0).is_none() {
                step.ends = self.narrator.names.view.thread(step.thread as u32).is_none();
            }
        }
        lanes.iter_mut().flatten().zip(0..).for_each(|(lane, number)| *lane = number);
        steps.iter_mut().for_each(|step| step.thread = lanes[step.thread].unwrap_or_default());
        let mut is_used = lanes.iter().map(Option::is_some);
        threads.retain(|_| is_used.next() == Some(true));
        self.error
    }
}

/// Whether `next` is part of the step before it: the same line, or the unlock at a closing brace.
fn goes_with(step: &TraceStep, next: &TraceStep) -> bool {
    const MOST_ACTIONS_IN_STEP: usize = 6;
    let is_closing = matches!(next.actions[..], [Action::Unlock { .. }])
        && next.place().is_some_and(|frame| frame.source.as_deref() == Some("}"));
    let is_about_threads = matches!(next.actions[..], [Action::Start { .. } | Action::Join { .. }]);
    let is_same_line =
        step.place() == next.place() && (step.actions.len() < MOST_ACTIONS_IN_STEP || is_about_threads);
    step.thread == next.thread && (is_same_line || is_closing)
}

fn is_joining(thread: &ThreadView) -> bool {
    matches!(thread.need.until, Until::Ended(_) | Until::Last)
}
