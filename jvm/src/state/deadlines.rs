//! Which timeouts may fire. `docs/reference/concurrency.md` has the rules.
//!
//! A thread keeps the time that remains of its wait only where that can matter: when a long wait and another of a
//! second or more have been seen in two threads, or when time is paced. Any other short timeout may always fire.

use super::{Need, Thread, Timeout, Until, Waits};
use crate::program::Change;

pub const SECOND: i64 = 1_000_000_000;

impl Waits<'_, '_> {
    /// Whether the thread's timeout is an ordinary choice.
    #[inline]
    pub fn may_time_out(self, index: u32, thread: &Thread) -> bool {
        match thread.remaining {
            None => thread.need.timeout == Timeout::Short,
            Some(remaining) => self.is_due(index, thread.need, remaining),
        }
    }

    #[cold]
    fn is_due(self, index: u32, need: Need, remaining: i64) -> bool {
        let mut others = self.deadlines().filter(|&(other, ..)| other != index);
        if need.timeout == Timeout::Long {
            // Either of two equal deadlines can come first, and the other then needs no further time.
            return remaining == 0
                || others.any(|(_, timeout, theirs)| timeout == Timeout::Short && theirs == remaining)
                    && self.is_idle(index, remaining);
        }
        let is_paced = self.0.variation.paces_time && need.until == Until::Slept;
        // Where each wait counts against a long one, none may pass while a thread has something to do.
        let may_run_ahead = self.0.variation.change != Change::SleepsAddUp
            && (!is_paced || self.0.globals.lag + remaining < SECOND);
        let keeps_pace = may_run_ahead || remaining == 0;
        !others.any(|(_, timeout, theirs)| timeout == Timeout::Long && theirs < remaining)
            && (keeps_pace || self.is_idle(index, remaining))
    }

    /// Whether the thread's timeout is a last resort. Of those that are kept track of, only the earliest are.
    pub(super) fn may_time_out_at_last(self, thread: &Thread) -> bool {
        match thread.remaining {
            None => thread.need.timeout == Timeout::Long,
            Some(remaining) => !self.deadlines().any(|(_, timeout, theirs)| {
                theirs < remaining && (timeout == Timeout::Long || self.0.variation.paces_time)
            }),
        }
    }

    /// Whether no thread but this one has anything to do in so many nanoseconds.
    pub fn is_idle(self, index: u32, nanos: i64) -> bool {
        self.0.threads.alive().filter(|&(other, _)| other != index).all(|(other, thread)| {
            let wakes =
                thread.remaining.map_or(thread.need.timeout == Timeout::Short, |theirs| theirs < nanos);
            !(self.can_go_on(other, thread) || wakes && self.can_give_up(thread, thread.need.until))
        })
    }

    /// The threads that have only their timeouts to wait for, with the time that remains.
    fn deadlines(self) -> impl Iterator<Item = (u32, Timeout, i64)> {
        let waits = move |&(index, thread): &(u32, &Thread)| {
            !self.can_go_on(index, thread) && self.can_give_up(thread, thread.need.until)
        };
        let timed = self.0.threads.alive().filter(|(_, thread)| thread.remaining.is_some()).filter(waits);
        timed.map(|(index, thread)| (index, thread.need.timeout, thread.remaining.unwrap_or_default()))
    }
}
