//! The user's invariants and formulas: the step that breaks one, the values of its parts, and who starves.

use interleaf_jvm::{Deed, ThreadView, What};

use super::deadlock::is_joining;
use super::stalls;
use crate::properties::{Turn, Watch};
use crate::replay::draft::Draft;
use crate::replay::execution::Execution;
use crate::replay::script::Script;
use crate::report::{Action, listed};

pub fn explain(draft: &mut Draft, watch: &Watch) {
    match draft.execution.cycle_start {
        Some(first_stride) => {
            add_idle_threads(draft, first_stride);
            describe_cycle(draft, watch, first_stride);
        }
        None => describe_end(draft, watch),
    }
}

/// The write with which the last step changes a condition. What follows it in that step has no part in the error.
pub fn breaking_write(script: &Script, execution: &Execution, watch: &Watch) -> Option<usize> {
    let last = watch
        .turns
        .last()
        .filter(|turn| turn.steps == execution.strides.len() && script.cycle_start.is_none())?;
    write_behind(execution, last)
}

fn write_behind(execution: &Execution, turn: &Turn) -> Option<usize> {
    let writes = |&moment: &usize| matches!(&execution.moments[moment].deed, Deed::Does(What::Write(cell, _)) if turn.reads.contains(cell));
    execution.strides.get(turn.steps.checked_sub(1)?)?.moments.clone().rfind(writes)
}

/// The step of the trace in which a condition takes a new value.
fn step_of(draft: &Draft, turn: &Turn) -> Option<usize> {
    let stride = draft.execution.strides.get(turn.steps.checked_sub(1)?)?;
    let moment = write_behind(draft.execution, turn).unwrap_or(stride.moments.end.saturating_sub(1));
    draft.step_at(stride.choice.thread, moment)
}

fn describe_end(draft: &mut Draft, watch: &Watch) {
    let strides = &draft.execution.strides;
    let breaking = watch.turns.last().filter(|turn| turn.steps == strides.len()).zip(strides.last());
    let mut when = "At the end".to_owned();
    if let Some((turn, stride)) = breaking {
        let thread = stride.choice.thread;
        // A condition on where a thread is changes with no access.
        if write_behind(draft.execution, turn).is_none() && draft.script.view.is_alive(thread) {
            let text = if stride.is_blocked { "is blocked here" } else { "gets here" }.into();
            draft.add_step(thread, &draft.stack_of(thread), Action::Note { text }, true);
        }
        if let Some(step) = draft.step_at(thread, usize::MAX) {
            draft.error.trace.steps[step].marked = true;
            when = format!("After step {}", step + 1);
        }
    }
    let values: Vec<_> = watch.parts.iter().map(|part| format!("{} is {}", part.name, part.value)).collect();
    draft.error.notes.extend((!values.is_empty()).then(|| format!("{when}, {}.", listed(&values))));
}

fn describe_cycle(draft: &mut Draft, watch: &Watch, first_stride: usize) {
    for (number, text) in watch.conditions().enumerate() {
        let Some(last) = watch.turns.iter().rfind(|turn| turn.condition == number) else { continue };
        let truth = last.truth.map_or("unknown".into(), |truth| truth.to_string());
        let note = match step_of(draft, last) {
            _ if last.steps > first_stride => format!("{text} is true in part of the cycle."),
            Some(step) => {
                draft.error.trace.steps[step].marked = true;
                format!("{text} is {truth} from step {} on.", step + 1)
            }
            None => format!("{text} is {truth} all the time."),
        };
        draft.error.notes.push(note);
    }
}

/// A thread that takes no step in the cycle is shown where it stays.
fn add_idle_threads(draft: &mut Draft, first_stride: usize) {
    let runs = |thread: &ThreadView| {
        draft.execution.strides[first_stride..].iter().any(|stride| stride.choice.thread == thread.index)
    };
    let idle: Vec<_> =
        draft.script.view.live_threads().filter(|thread| !runs(thread) && !is_joining(thread)).collect();
    for thread in idle {
        let stack = draft.stack_of(thread.index);
        let strides = &draft.execution.strides[first_stride..];
        let is_ever_stuck = draft.execution.stuck.contains(&thread.index)
            || strides.iter().any(|stride| stride.toggled.contains(&thread.index));
        if !is_ever_stuck {
            draft.add_step(
                thread.index,
                &stack,
                Action::Note { text: "could run, and never does".into() },
                true,
            );
        } else if stack.iter().any(|frame| frame.is_own) {
            let on = stalls::wish(draft, &thread).goal;
            draft.add_step(thread.index, &stack, Action::Blocked { on }, true);
        }
    }
}
