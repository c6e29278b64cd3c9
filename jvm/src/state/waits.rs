//! Which threads can run, and what the others wait for.

use interleaf_scheduler::Choice;

use super::{Need, State, Thread, Timeout, Until};
use crate::ids::Ref;
use crate::jdk;
use crate::program::Change;

/// The option by which a thread lets a long timeout fire.
pub const FIRE: u32 = 1;

/// What a thread is doing, with the ordinals of `Thread.State`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    New,
    Runnable,
    /// It needs a monitor.
    Blocked,
    Waiting,
    TimedWaiting,
    Terminated,
}

/// The ring that `start` is in, if following `next` leads back to it within `most` links.
#[inline]
pub fn ring_from(start: u32, most: usize, next: impl Fn(u32) -> Option<u32>) -> Option<Vec<u32>> {
    let chain = || std::iter::successors(Some(start), |&link| next(link)).take(most + 1);
    let length = chain().skip(1).position(|link| link == start)? + 1;
    Some(chain().take(length).collect())
}

#[derive(Clone, Copy)]
pub struct Waits<'a, 'p>(pub(super) &'a State<'p>);

impl Waits<'_, '_> {
    #[inline]
    pub fn is_met(self, index: u32, thread: &Thread, until: Until) -> bool {
        let State { objects, threads, .. } = self.0;
        match until {
            Until::Ready | Until::Choice(_) | Until::Notifying(_) | Until::Seeing { .. } => true,
            Until::Unlocked(lock) => objects.lock_owner(lock).is_none(),
            Until::Notified(lock) => !thread.awaits_notice() && objects.lock_owner(lock).is_none(),
            Until::Reached { object, slot, goal } => goal.holds(objects.heap.get(object, slot)),
            Until::Ended(other) => !threads[other].is_alive(),
            Until::Unparked(_) => thread.has_permit,
            Until::Initialized(mirror) => objects.initialization(mirror).thread().is_none(),
            Until::Last => threads.alive().all(|(other, thread)| other == index || thread.is_daemon),
            Until::Slept => false,
        }
    }

    /// Whether an interrupt or a timeout can still end the wait.
    #[inline]
    pub fn can_give_up(self, thread: &Thread, until: Until) -> bool {
        thread.awaits_notice() || !matches!(until, Until::Notified(_))
    }

    pub fn can_wake_spuriously(self, until: Until) -> bool {
        let is_set = self.0.objects.program.settings.spurious_wakeups;
        match until {
            Until::Notified(_) => is_set || self.0.variation.change == Change::SpuriousWaits,
            Until::Unparked(_) => is_set,
            _ => false,
        }
    }

    /// Whether it can run, a timeout aside.
    #[inline]
    pub(super) fn can_go_on(self, index: u32, thread: &Thread) -> bool {
        let Need { until, is_interruptible, .. } = thread.need;
        self.is_met(index, thread, until)
            || self.can_give_up(thread, until)
                && (is_interruptible && self.0.objects.is_interrupted(thread.object)
                    || self.can_wake_spuriously(until))
    }

    #[inline]
    pub fn can_run(self, index: u32, thread: &Thread) -> bool {
        let can_run = self.can_go_on(index, thread)
            || self.can_give_up(thread, thread.need.until) && self.may_time_out(index, thread);
        can_run
            && !matches!(self.0.variation.change, Change::Processors(carriers) if self.lacks_carrier(index, thread, carriers))
    }

    /// The threads that the scheduler may pick from: none once the program has ended.
    #[inline]
    fn candidates(self) -> std::ops::Range<u32> {
        let mut candidates = 0..0;
        for (index, thread) in self.0.threads.alive() {
            if thread.is_exclusive {
                return index..index + 1;
            }
            if !thread.is_daemon {
                candidates = 0..self.0.threads.count();
            }
        }
        candidates
    }

    /// Appends each option of each thread that can run.
    #[inline]
    pub fn list_choices(self, choices: &mut Vec<Choice>) {
        let threads = &self.0.threads;
        for index in self.candidates() {
            let thread = &threads[index];
            if !thread.is_alive() || !self.can_run(index, thread) {
                continue;
            }
            choices.push(Choice { thread: index, option: 0 });
            let options = match thread.need.until {
                Until::Choice(options) => options,
                Until::Notifying(monitor) => threads.waiters(monitor).count() as u32,
                until @ Until::Seeing { .. } => self.sights(index, until),
                _ => continue,
            };
            choices.extend((1..options).map(|option| Choice { thread: index, option }));
        }
    }

    #[cold]
    fn sights(self, index: u32, until: Until) -> u32 {
        let ledger = self.0.weak.current().zip(until.access());
        ledger.map_or(1, |(ledger, (place, request))| ledger.options(index, place, request).0.len() as u32)
    }

    /// Appends the choices by which threads that cannot run otherwise let their long timeouts fire.
    #[inline]
    pub fn list_long_timeouts(self, choices: &mut Vec<Choice>) {
        let threads = &self.0.threads;
        if !threads.iter().any(|thread| thread.need.timeout == Timeout::Long || thread.remaining.is_some()) {
            return;
        }
        for index in self.candidates() {
            let thread = &threads[index];
            let is_patient = thread.is_alive() && self.may_time_out_at_last(thread);
            if is_patient && self.can_give_up(thread, thread.need.until) && !self.can_run(index, thread) {
                choices.push(Choice { thread: index, option: FIRE });
            }
        }
    }

    /// What a thread that has come to its wait and cannot go on is doing.
    pub fn stuck_status(self, thread: &Thread) -> Status {
        let is_monitor = |lock: Ref| !self.is_explicit_lock(lock);
        match thread.need.until {
            Until::Initialized(_) => Status::Runnable,
            Until::Unlocked(lock) if is_monitor(lock) => Status::Blocked,
            Until::Notified(lock) if is_monitor(lock) && !thread.awaits_notice() => Status::Blocked,
            _ if thread.need.timeout == Timeout::Never => Status::Waiting,
            _ => Status::TimedWaiting,
        }
    }

    fn is_explicit_lock(self, object: Ref) -> bool {
        self.0.objects.program.extends(self.0.objects.class_of(object), jdk::LOCK_OWNER.0)
    }

    /// The monitor, synchroniser, class or park blocker that a thread waits for, unless it waits for a notice.
    pub fn blocker(self, thread: &Thread) -> Option<Ref> {
        let mut until = thread.need.until;
        match until {
            Until::Notified(_) if thread.awaits_notice() => None,
            Until::Notifying(_) | Until::Seeing { .. } => None,
            _ => until.object_mut().copied(),
        }
        .filter(|object| !object.is_null())
    }

    /// The thread that holds a monitor, or the write side of the explicit lock with this synchroniser.
    pub fn exclusive_owner(self, lock: Ref) -> Option<u32> {
        let objects = &self.0.objects;
        objects
            .lock_owner(lock)
            .or_else(|| objects.thread_index(objects.field_object(lock, jdk::LOCK_OWNER.1)?))
    }

    /// The thread that holds what `thread` waits for, if only the holder can release it.
    #[inline]
    pub fn holder(self, thread: &Thread) -> Option<u32> {
        let objects = &self.0.objects;
        match thread.need.until {
            Until::Unlocked(lock) => objects.lock_owner(lock),
            Until::Notified(lock) if !thread.awaits_notice() => objects.lock_owner(lock),
            Until::Initialized(mirror) => objects.initialization(mirror).thread(),
            Until::Unparked(lock) if !lock.is_null() && self.is_explicit_lock(lock) => {
                self.exclusive_owner(lock)
            }
            _ => None,
        }
    }

    /// The cycle that `start` is in, of threads that each wait, beyond interrupt or timeout, for a lock
    /// that the next one holds.
    #[inline]
    pub fn lock_cycle(self, start: u32) -> Option<Vec<u32>> {
        let threads = &self.0.threads;
        // Most steps end with no wait for a holder, and this is asked after each.
        self.holder(&threads[start])?;
        ring_from(start, threads.count() as usize, |index| {
            let thread = &threads[index];
            let Need { until, is_interruptible, timeout } = thread.need;
            let may_leave =
                (is_interruptible || timeout != Timeout::Never) && self.can_give_up(thread, until);
            self.holder(thread).filter(|_| !may_leave)
        })
    }
}
