//! The natives that keep track of the failures of tasks.

use super::Table;
use crate::exec::Env;
use crate::ids::Ref;
use crate::jdk::{FORK, IS_EXCUSED, TaskKind};
use crate::operation::{Flow, OnFailures, Operation};
use crate::program::{Position, VM};
use crate::state::{Unread, Value, fork_status};

pub const NATIVES: Table = &[(
    VM,
    &[
        ("noteFailure", native!(note)),
        ("readFailure", native!(read)),
        ("queryTask", native!(query)),
        ("enterTask", native!(|env, task: Ref| env.commit(Operation::Failures(OnFailures::Enter(task))))),
        ("leaveTask", native!(|env, task: Ref| env.commit(Operation::Failures(OnFailures::Leave(task))))),
        ("forkTask", native!(|env, task: Ref| env.commit(Operation::Failures(OnFailures::Fork(task))))),
        (
            "readIfExcused",
            native!(|env, stage: Ref| if is_excused(env, stage) { read(env, stage) } else { Ok(0) }),
        ),
        ("showFailure", native!(show)),
        ("deliverFailure", native!(deliver)),
        ("cancelTask", native!(cancel)),
        ("excuseStages", native!(excuse)),
    ],
)];

/// `source` is the outcome of the stage before, if there is one.
fn note(env: &mut Env<'_, '_>, task: Ref, exception: Ref, source: Ref, kind: u32) -> Flow<u64> {
    let (objects, kind) = (env.objects(), TaskKind::from_repr(kind as usize).expect("a rewrite gave it"));
    if kind == TaskKind::Stage && is_excused(env, task) {
        return read(env, exception);
    }
    let is_passed_on = !source.is_null() && objects.field_object(source, "ex").is_some();
    // A task that is done keeps its outcome, which may have been read by now. Its own code can still fail an assertion.
    let is_running = objects.field_object(env.own().object, "task$") == Some(task);
    if kind == TaskKind::Fork && !is_running && fork_status(objects, task).is_some_and(|status| status < 0) {
        return Ok(0);
    }
    // That of a task without a future goes to its thread's handler.
    if exception.is_null() || is_passed_on || objects.class_of(task).name.ends_with("$RunnableExecuteAction")
    {
        return Ok(0);
    }
    env.commit(Operation::Failures(OnFailures::Note { kind, task, exception }))
}

fn is_excused(env: &Env<'_, '_>, stage: Ref) -> bool {
    env.objects().field_value(stage, IS_EXCUSED) == Some(Value::Boolean(true))
}

fn read(env: &mut Env<'_, '_>, object: Ref) -> Flow<u64> {
    if object.is_null() || Unread::is_all_clear(env.objects()) {
        return Ok(0);
    }
    env.commit(Operation::Failures(OnFailures::Read(object)))
}

/// Whoever has called into the task's own methods.
fn asker<'p>(env: &Env<'_, 'p>) -> Option<Position<'p>> {
    env.stack().callers().find(|frame| {
        !matches!(&*frame.method.name, "cancel" | "cancelAll" | "get" | "report") || frame.is_users()
    })
}

/// An executor's `invokeAll` goes on to give the futures to the program.
fn query(env: &mut Env<'_, '_>, task: Ref) -> Flow<u64> {
    let gives_it_out = |asker: Position<'_>| {
        asker.method.name == "invokeAll" && asker.class.name != FORK && !asker.is_users()
    };
    if Unread::is_all_clear(env.objects()) || asker(env).is_some_and(gives_it_out) {
        Ok(0)
    } else {
        read(env, task)
    }
}

fn cancel(env: &mut Env<'_, '_>, task: Ref) -> Flow<u64> {
    if asker(env).is_some_and(|asker| asker.is_users()) { Ok(0) } else { query(env, task) }
}

/// `whenComplete` shows a failure to its `action`. One of the library's, as in `orTimeout`, only cleans up.
fn show(env: &mut Env<'_, '_>, exception: Ref, action: Ref) -> Flow<u64> {
    let is_programs = env.program().users_host(env.objects().class_of(action.non_null()?)).is_some();
    if is_programs { read(env, exception) } else { Ok(0) }
}

/// Only the library's own use of `completeExceptionally` for a consumer's exception is a task's failure.
fn deliver(env: &mut Env<'_, '_>, stage: Ref, exception: Ref) -> Flow<u64> {
    let is_consumers = env.stack().callers().nth(1).is_some_and(|caller| {
        caller.class.name.ends_with("SubmissionPublisher$ConsumerSubscriber")
            && caller.method.name == "onNext"
    });
    if is_consumers { note(env, stage, exception, Ref::NULL, TaskKind::Stage as u32) } else { Ok(0) }
}

/// Takes a stage or an array of them, and passes over anything else.
fn excuse(env: &mut Env<'_, '_>, argument: Ref) -> Flow<()> {
    let objects = env.objects();
    let is_array = !argument.is_null() && objects.array_length(argument).is_some();
    let stages = if is_array { objects.refs(argument).collect() } else { vec![argument] };
    stages
        .into_iter()
        .try_for_each(|stage| env.commit(Operation::Failures(OnFailures::Excuse(stage))).map(drop))
}
