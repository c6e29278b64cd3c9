//! Where the JDK keeps a task's failure, and where it hands one to the program.

use strum::FromRepr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
pub enum TaskKind {
    /// A `FutureTask`.
    Future,
    /// A stage of a `CompletableFuture`, whose failure is known by its exception as it passes to later stages.
    Stage,
    /// A `ForkJoinTask`.
    Fork,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskRole {
    /// It is given the exception of its receiver, or, if it is static, of a stage that is just being made.
    Fails(TaskKind),
    /// It looks at its receiver's outcome, or cancels it.
    Reads,
    /// The library's own cancelling takes a failure over, as in `invokeAny`. The program's does not.
    Cancels,
    /// It makes a stage that follows the first of those that it is given, and drops the others' failures.
    Races,
    /// It combines stages, and drops the failures of all but one.
    Combines,
}

pub const STAGE: &str = "java/util/concurrent/CompletableFuture";

/// The field that our overlay adds to it.
pub const IS_EXCUSED: &str = "isExcused$";

pub fn task_role(class: &str, method: &str) -> Option<TaskRole> {
    use TaskKind::*;
    use TaskRole::*;
    Some(match (class.strip_prefix("java/util/concurrent/")?, method) {
        ("FutureTask", "setException") => Fails(Future),
        ("ForkJoinTask", "trySetThrown" | "recordExceptionalCompletion") => Fails(Fork),
        ("CompletableFuture", "completeThrowable" | "encodeThrowable") => Fails(Stage),
        ("FutureTask" | "ForkJoinTask", "exceptionNow" | "resultNow" | "state") => Reads,
        ("FutureTask" | "ForkJoinTask", "cancel") => Cancels,
        ("FutureTask", "report") => Reads,
        (
            "ForkJoinTask",
            "getException" | "getThrowableException" | "isCompletedAbnormally" | "isCompletedNormally",
        ) => Reads,
        ("CompletableFuture", "isCompletedExceptionally") => Reads,
        ("CompletableFuture", "anyOf" | "orAcceptStage" | "orApplyStage" | "orRunStage") => Races,
        _ => return None,
    })
}

/// The role of a method's look at a stage's exception. One that only passes it on to the next stage has none.
pub fn role_of_look(class: &str, method: &str) -> Option<TaskRole> {
    let is_relay = match class.strip_prefix(STAGE)? {
        "" => matches!(
            method,
            "uniApplyNow"
                | "uniAcceptNow"
                | "uniRunNow"
                | "uniComposeStage"
                | "encodeRelay"
                | "encodeThrowable"
                | "isCancelled"
                | "toString"
        ),
        nested => matches!(nested, "$UniApply" | "$UniAccept" | "$UniRun" | "$UniCompose"),
    };
    let combines = method.starts_with("bi") || method == "andTree" || class.contains("$Bi");
    (!is_relay).then_some(if combines { TaskRole::Combines } else { TaskRole::Reads })
}

/// Whether an exception of this class only says that its task was cancelled or interrupted.
pub fn is_no_failure(class: &str) -> bool {
    matches!(
        class,
        "java/lang/InterruptedException"
            | "java/io/InterruptedIOException"
            | "java/nio/channels/ClosedByInterruptException"
            | "java/util/concurrent/CancellationException"
    )
}
