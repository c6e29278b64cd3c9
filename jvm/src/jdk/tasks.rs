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
    /// It makes a stage from several, and drops the failures of all but one.
    Combines,
    /// It completes its receiver with its argument, an exception.
    Delivers,
    /// It shows a failure to its second argument.
    Shows,
    /// It runs its receiver, a `ForkJoinTask`.
    Runs,
    /// It makes its receiver a part of the task that is running.
    Forks,
}

pub const STAGE: &str = "java/util/concurrent/CompletableFuture";

/// The field that our overlay adds to it.
pub const IS_EXCUSED: &str = "isExcused$";

pub const COUNTED_COMPLETER: &str = "java/util/concurrent/CountedCompleter";
pub const FORK: &str = "java/util/concurrent/ForkJoinTask";

/// The bit of a `ForkJoinTask`'s status that says that it has failed or been cancelled.
pub fn abnormal_status(release: u16) -> i32 {
    if release < 17 { 1 << 18 } else { 1 << 16 }
}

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
        ("CompletableFuture", "anyOf" | "orAcceptStage" | "orApplyStage" | "orRunStage") => Combines,
        ("CompletableFuture", "allOf" | "biAcceptStage" | "biApplyStage" | "biRunStage") => Combines,
        ("CompletableFuture", "completeExceptionally") => Delivers,
        ("CompletableFuture", "uniWhenComplete") => Shows,
        ("ForkJoinTask", "doExec") => Runs,
        ("ForkJoinTask", "fork") => Forks,
        _ => return None,
    })
}

/// Whether a method's look at a stage's exception reads it, and does not only pass it on to the next stage.
pub fn reads_by_looking(class: &str, method: &str) -> bool {
    match class.strip_prefix(STAGE) {
        None => false,
        Some("") => !matches!(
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
        Some(nested) => !matches!(nested, "$UniApply" | "$UniAccept" | "$UniRun" | "$UniCompose"),
    }
}

/// Whether this method of the library's may drop an error that it catches from the program's code.
pub fn drops_errors(class: &str, method: &str) -> bool {
    (class, method) == (STAGE, "uniWhenComplete")
        || class.ends_with("SubmissionPublisher$BufferedSubscription")
}

pub const ASSERTION: &str = "java/lang/AssertionError";

/// Whether an exception only says that its task was interrupted or cancelled, given its class and those of its causes.
pub fn is_no_failure<'a>(mut classes: impl Iterator<Item = &'a str>) -> bool {
    let mut is_asserted = false;
    classes.any(|class| {
        is_asserted |= class == ASSERTION;
        match class {
            "java/lang/InterruptedException"
            | "java/io/InterruptedIOException"
            | "java/nio/channels/ClosedByInterruptException" => true,
            _ => class == "java/util/concurrent/CancellationException" && !is_asserted,
        }
    })
}
