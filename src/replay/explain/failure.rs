//! Exceptions and exits.

use interleaf_jvm::{TaskFailure, Thrown, What};
use interleaf_listeners::{Exit, Unread};

use super::{LONGEST_MESSAGE, hints};
use crate::replay::calls::Scope;
use crate::replay::draft::Draft;
use crate::replay::narrator::Row;
use crate::replay::script::Script;
use crate::replay::usage::what_of;
use crate::report::{Action, TraceStep, abridged};

fn kind_of<'a>(thrown: &'a Thrown) -> &'a str {
    thrown.class.rsplit(['.', '$']).next().unwrap_or_default()
}

/// The throw that ends a thread, unless another thread runs the user's code afterwards. What happens while the
/// thread unwinds explains nothing.
pub fn fatal_throw(script: &Script, rows: &[Row]) -> Option<usize> {
    let failure = script.view.failure()?;
    let (kind, is_its) =
        (kind_of(failure.chain.first()?), |row: &Row| script.moments[row.moment].thread == failure.thread);
    let is_the_throw =
        |row: &Row| is_its(row) && matches!(&row.action, Action::Throw { exception } if exception == kind);
    let index = rows.iter().rposition(is_the_throw)?;
    let is_librarys = |row: &Row| script.calls.piece_at(row.moment).scope == Scope::Background;
    rows[index..].iter().all(|row| is_its(row) || is_librarys(row)).then_some(rows[index].moment)
}

/// There is a `remark` if the exception ends a task, and not its thread.
pub fn explain(draft: &mut Draft, failed: u32, chain: &[Thrown], remark: &str) {
    let Some(thrown) = chain.first() else { return };
    let kind = kind_of(thrown);
    let is_the_throw = |step: &TraceStep| {
        let is_it = |action: &Action| matches!(action, Action::Throw { exception } if exception == kind);
        step.thread == failed as usize && step.actions.iter().any(is_it)
    };
    let stack = draft.names.own.stack(thrown.stack.iter().copied());
    match draft.error.trace.steps.iter().rposition(is_the_throw) {
        Some(index) => draft.error.trace.steps[index].marked = true,
        None => draft.add_step(failed, &stack, Action::Throw { exception: kind.into() }, true),
    }
    let (thread, at) = (draft.names.thread(failed), draft.at(&stack));
    let what = match kind {
        "AssertionError" | "AssertionFailedError" => format!("An assertion failed in thread {thread}{at}"),
        _ if !remark.is_empty() => format!("A task in thread {thread} died of {kind}{at}"),
        _ => format!("Thread {thread} died of an uncaught {kind}{at}"),
    };
    let message =
        thrown.text.strip_prefix(&thrown.class).map_or(&*thrown.text, |rest| rest.trim_start_matches(": "));
    draft.error.summary = match message.lines().find(|line| !line.trim().is_empty()) {
        Some(line) => format!("{what}: {}", abridged(line, LONGEST_MESSAGE)),
        None => format!("{what}."),
    };
    if !remark.is_empty() {
        draft.add_to_summary(remark);
    }
    hints::add(hints::interference(&draft.error.trace), &mut draft.error);
}

pub fn explain_unread(draft: &mut Draft, unread: &Unread) {
    let is_it = |task: &TaskFailure| task.chain[0].text == unread.failure.exception.text;
    let Some(task) = draft.script.view.unread_failures(false).into_iter().find(is_it) else { return };
    let throw =
        draft.script.moments.iter().find(|moment| what_of(moment) == Some(&What::Throw(task.exception)));
    let remark = "Nobody asks its future for the outcome (check.tasks=false allows that).";
    explain(draft, throw.map_or(0, |throw| throw.thread), &task.chain, remark);
}

pub fn explain_exit(draft: &mut Draft, &Exit { thread, status, .. }: &Exit) {
    let stack = draft.stack_of(thread);
    draft.add_step(thread, &stack, Action::Note { text: format!("exit with status {status}") }, true);
    let (at, thread) = (draft.at(&stack), draft.names.thread(thread));
    draft.error.summary =
        format!("Thread {thread} exits with status {status}{at} (check.exit=false allows that).");
    hints::add(hints::interference(&draft.error.trace), &mut draft.error);
}
