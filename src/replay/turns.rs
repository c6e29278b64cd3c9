//! Makes a schedule of an execution.

use interleaf_jvm::{Happening, Position};

use super::execution::{Execution, Stride};
use crate::report::{Place, Schedule, Turn};

pub fn schedule_of(execution: &Execution) -> Schedule {
    let (way, cycle) = execution.strides.split_at(execution.cycle_start.unwrap_or(execution.strides.len()));
    let turns = |strides: &[Stride]| {
        let runs = strides.chunk_by(|a, b| a.choice.thread == b.choice.thread);
        runs.map(|run| turn_of(run, execution)).collect()
    };
    Schedule::new(turns(way), turns(cycle), execution.variation)
}

fn turn_of(run: &[Stride], execution: &Execution) -> Turn {
    let (first, last) = (&run[0], &run[run.len() - 1]);
    let happenings = &execution.happenings[first.happenings.start..last.happenings.end];
    // A thread that runs until it ends or blocks needs no help to stop, and so nothing of the library's.
    let is_preempted = last.rest.is_some() && !last.is_blocked;
    let through = happenings.last().filter(|_| is_preempted).map(|happening| place_of(&happening.stack));
    Turn {
        thread: first.choice.thread,
        name: execution.thread_names[first.choice.thread as usize].clone(),
        choices: run.iter().filter(|stride| stride.is_decision).map(|stride| stride.choice.option).collect(),
        times: count_at(through.as_ref(), happenings),
        through,
        stops_at: last.rest.as_deref().map(|stack| place_of(stopping_frames(stack, last.is_blocked))),
        blocked: last.is_blocked,
    }
}

pub fn count_at(place: Option<&Place>, happenings: &[Happening]) -> usize {
    place.map_or(0, |place| {
        happenings.iter().filter(|happening| code_of(&happening.stack) == place.code).count()
    })
}

fn place_of(stack: &[Position]) -> Place {
    Place { code: code_of(stack), line: line_of(stack) }
}

/// A blocked thread is known by the user's call that it is blocked in, if there is one.
pub fn stopping_frames<'a, 'p>(stack: &'a [Position<'p>], is_blocked: bool) -> &'a [Position<'p>] {
    if is_blocked {
        &stack[stack.iter().position(Position::is_users).unwrap_or(stack.len())..]
    } else {
        stack
    }
}

/// The top frame, and if that is the library's, its callers as far as the user's.
pub fn code_of(stack: &[Position]) -> String {
    let code = |at: &Position| {
        format!("{}.{}{}@{}", at.class.dotted_name(), at.method.name, at.method.descriptor, at.offset)
    };
    let frames = stack.iter().position(Position::is_users).map_or(stack.len(), |index| index + 1);
    stack[..frames].iter().map(code).collect::<Vec<_>>().join(" in ")
}

pub fn line_of(stack: &[Position]) -> String {
    let at = stack.iter().find(|at| at.is_users()).or(stack.first());
    at.map_or_else(|| "the library".to_owned(), ToString::to_string)
}
