//! What a write is for. Taking a mere wait for work hides a hang, and the reverse invents one.

use interleaf_jvm::Position;

pub(super) enum Purpose {
    Work,
    /// The library keeps its books as the thread locks, waits or sleeps.
    Waiting,
    /// It fills or drains a stream or a buffer.
    Buffering,
}

/// The classes, with those nested in them, that a thread only waits in.
const WAITING_CLASSES: [&str; 5] = [
    "java/lang/Thread",
    "java/lang/VirtualThread",
    "java/util/concurrent/CompletableFuture",
    "java/util/concurrent/FutureTask",
    "java/util/concurrent/SynchronousQueue",
];
const WAITING_PACKAGES: [&str; 2] = ["interleaf/vm/", "java/util/concurrent/locks/"];
const BUFFERING_PACKAGES: [&str; 3] = ["java/io/", "java/nio/", "sun/nio/"];

impl Purpose {
    /// By the class that declares the field, and the library's calls between the write and the user's code.
    pub fn of_write(holder: Option<&str>, stack: &[Position]) -> Purpose {
        let calls = || stack.iter().take_while(|frame| !frame.is_users()).map(|frame| &*frame.class.name);
        let classes = || holder.into_iter().chain(calls());
        let is_in =
            |packages: &[&str], class: &str| packages.iter().any(|package| class.starts_with(package));
        let waits = |class: &str| {
            is_in(&WAITING_PACKAGES, class)
                || class.split('$').next().is_some_and(|outer| WAITING_CLASSES.contains(&outer))
        };
        if classes().any(waits) {
            Purpose::Waiting
        } else if classes().any(|class| is_in(&BUFFERING_PACKAGES, class)) {
            Purpose::Buffering
        } else {
            Purpose::Work
        }
    }
}
