//! A task fails, and nobody ever asks its future for the outcome.

use std::fmt;

use interleaf_jvm::{Finding, Listener, Observed, Ref, View};
use interleaf_scheduler::Event;

use crate::{Uncaught, UncaughtException};

/// A run that goes on is searched for lost futures only once so many have failed, since that is slow.
const MANY_FAILURES: usize = 8;

/// It reports under the name of [`UncaughtException`].
#[derive(Clone, Copy, Default)]
pub struct UnreadFailures;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unread {
    pub exception: Ref,
    pub failure: Uncaught,
}

impl UnreadFailures {
    /// If `are_lost`, only those whose futures nothing leads to any more.
    pub(crate) fn of(view: View<'_, '_>, are_lost: bool) -> Vec<Unread> {
        let failures = view.unread_failures(are_lost).into_iter();
        failures
            .map(|task| Unread { exception: task.exception, failure: Uncaught::of(&task.chain) })
            .collect()
    }
}

impl Listener for UnreadFailures {
    type Memory = ();
    type Finding = Unread;

    fn property(&self) -> &str {
        UncaughtException::NAME
    }

    fn observes(&self) -> Observed {
        Observed { task_failures: true, ..Observed::default() }
    }

    #[inline]
    fn judge(&self, event: Event, (): &(), view: View<'_, '_>) -> Vec<Unread> {
        match event {
            Event::Ended => Self::of(view, false),
            Event::Stepped(_) if view.unread_failure_count() >= MANY_FAILURES => Self::of(view, true),
            Event::Stepped(_) | Event::Expanded => Vec::new(),
        }
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.failure.fmt(f)
    }
}

impl Finding for Unread {
    fn identity(&self) -> String {
        self.failure.identity()
    }
}
