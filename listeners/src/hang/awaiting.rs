//! A thread that waits for the end of a thread, a task or a pool is stuck only if that one is.

use interleaf_jvm::{Ref, ThreadView, Until, View};

/// The library's methods that wait for a task or a pool to end.
const AWAIT_ENDS: [&str; 7] =
    ["awaitTermination", "close", "get", "invoke", "invokeAll", "invokeAny", "join"];

/// Whether `thread` waits for an end that one of the `working` threads is busy with. A periodic task that `is_written`
/// is at work too, even between its runs.
pub(super) fn awaits_work(
    thread: &ThreadView,
    working: &[u32],
    is_written: impl Fn(Ref) -> bool,
    view: View<'_, '_>,
) -> bool {
    let is_a = |object, class| view.program.is_kind_of(view.class_of(object), class);
    let called = thread.stack.iter().take_while(|frame| !frame.is_users()).last();
    let awaits_end = called.is_some_and(|called| AWAIT_ENDS.contains(&called.method.name.as_str()));
    match (thread.need.until, thread.blocked_on) {
        (Until::Last, _) => true,
        (Until::Ended(other), _) => working.contains(&other) || !view.is_alive(other),
        _ if !awaits_end => false,
        (_, Some(task)) if is_a(task, "java/util/concurrent/FutureTask") => {
            let runner = view.field_object(task, "runner").and_then(|runner| view.thread_index(runner));
            is_written(task) || runner.is_some_and(|runner| working.contains(&runner))
        }
        // Nothing says which of the library's threads has the task. Any will do that could get at it.
        _ => {
            let held = view.held_by_library(thread.index);
            let of_class = |class| Vec::from_iter(held.iter().copied().filter(|&object| is_a(object, class)));
            let mut awaited = of_class("java/util/concurrent/Future");
            if awaited.is_empty() {
                awaited = of_class("java/util/concurrent/ExecutorService");
            }
            let has_it = |other| awaited.is_empty() || view.leads_to(other, &awaited);
            working.iter().any(|&other| is_a_pools(other, view) && has_it(other))
        }
    }
}

fn is_a_pools(thread: u32, view: View<'_, '_>) -> bool {
    view.whole_stack(thread).any(|frame| {
        frame.class.name.starts_with("java/util/concurrent/")
            && matches!(&*frame.method.name, "runWorker" | "run")
    })
}
