//! Blocking. An op that cannot go on leaves a [`Need`], and runs again once that is met.

use interleaf_scheduler::Choice;

use super::access::{Action, Phase};
use super::record::What;
use super::sharing::{Assumption, Level, Usage};
use super::threads::Thread;
use super::{Flow, Machine, Ref, Stop};
use crate::program::Location;

/// The option by which a thread lets a long timeout fire.
const FIRE: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Until {
    #[default]
    Ready,
    /// A data choice with this many options.
    Choice(u32),
    /// The choice of the waiter that `notify` wakes.
    Notifying(Ref),
    Unlocked(Ref),
    /// It has left its wait set or condition, and this lock, unless null, is free.
    Notified(Ref),
    /// It is its turn in a synchroniser's queue.
    Signalled,
    /// A field of this latch, semaphore, future or phaser has the value that it waits for.
    Reached {
        object: Ref,
        slot: u32,
        goal: Goal,
    },
    /// The thread with this index has ended.
    Ended(u32),
    /// It has been unparked. The object is the blocker, or null.
    Unparked(Ref),
    /// No other thread is initialising the class with this mirror.
    Initialized(Ref),
    /// Every other thread that is no daemon has ended.
    Last,
    /// Only time can pass.
    Slept,
}

/// A test of an int or a reference, or of the upper half of a long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Zero,
    Negative,
    AtLeast(i32),
    HighHalfIsNot(i32),
}

impl Goal {
    fn holds(self, word: u64) -> bool {
        match self {
            Goal::Zero => word == 0,
            Goal::Negative => (word as i32) < 0,
            Goal::AtLeast(least) => word as i32 >= least,
            Goal::HighHalfIsNot(half) => (word >> 32) as i32 != half,
        }
    }
}

impl Until {
    pub(super) fn object_mut(&mut self) -> Option<&mut Ref> {
        use Until::*;
        match self {
            Notifying(object) | Unlocked(object) | Notified(object) | Unparked(object) => Some(object),
            Reached { object, .. } | Initialized(object) => Some(object),
            Ready | Choice(_) | Signalled | Ended(_) | Last | Slept => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timeout {
    #[default]
    Never,
    /// May fire whenever the thread would block.
    Short,
    /// Fires only as a last resort.
    Long,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Need {
    pub until: Until,
    pub is_interruptible: bool,
    pub timeout: Timeout,
}

impl Need {
    #[inline]
    pub(crate) fn is_known(&self) -> bool {
        self.until != Until::Ready
    }
}

/// The ways in which a wait may be cut short.
#[derive(Clone, Copy, Default)]
pub struct Patience {
    pub is_interruptible: bool,
    pub nanos: Option<i64>,
}

/// How a wait ended. The values are those of `interleaf.vm.Vm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wake {
    Done = 0,
    Interrupted = 1,
    TimedOut = 2,
}

impl Machine<'_> {
    #[inline]
    fn is_met(&self, index: u32, thread: &Thread, until: Until) -> bool {
        match until {
            Until::Ready | Until::Choice(_) | Until::Notifying(_) => true,
            Until::Unlocked(lock) => self.lock_owner(lock).is_none(),
            Until::Notified(lock) => {
                !thread.awaits_notice && (lock.is_null() || self.lock_owner(lock).is_none())
            }
            Until::Signalled => thread.is_signalled,
            Until::Reached { object, slot, goal } => goal.holds(self.heap.get(object, slot)),
            Until::Ended(other) => !self.threads[other].is_alive(),
            Until::Unparked(_) => thread.has_permit,
            Until::Initialized(mirror) => self.initializing_thread(mirror).is_none(),
            Until::Last => self.threads.alive().all(|(other, thread)| other == index || thread.is_daemon),
            Until::Slept => false,
        }
    }

    /// Whether an interrupt or a timeout can still end the wait.
    #[inline]
    pub(super) fn can_give_up(thread: &Thread, until: Until) -> bool {
        thread.awaits_notice || !matches!(until, Until::Notified(_))
    }

    fn can_wake_spuriously(&self, until: Until) -> bool {
        self.program.settings.spurious_wakeups && matches!(until, Until::Notified(_) | Until::Unparked(_))
    }

    pub(crate) fn is_interrupted(&self, thread: Ref) -> bool {
        !thread.is_null() && self.heap.get(thread, self.program.known.thread_interrupted) != 0
    }

    #[inline]
    pub(super) fn can_run(&self, index: u32, thread: &Thread) -> bool {
        let Need { until, is_interruptible, timeout } = thread.need;
        self.is_met(index, thread, until)
            || Self::can_give_up(thread, until)
                && (timeout == Timeout::Short
                    || is_interruptible && self.is_interrupted(thread.object)
                    || self.can_wake_spuriously(until))
    }

    /// The threads that the scheduler may pick from: none once the program has ended.
    #[inline]
    fn candidates(&self) -> std::ops::Range<u32> {
        let mut candidates = 0..0;
        for (index, thread) in self.threads.alive() {
            if thread.is_exclusive {
                return index..index + 1;
            }
            if !thread.is_daemon {
                candidates = 0..self.threads.count();
            }
        }
        candidates
    }

    #[inline]
    pub(super) fn list_choices(&self, choices: &mut Vec<Choice>) {
        for index in self.candidates() {
            let thread = &self.threads[index];
            if !thread.is_alive() || !self.can_run(index, thread) || self.is_held_back(index) {
                continue;
            }
            choices.push(Choice { thread: index, option: 0 });
            let options = match thread.need.until {
                Until::Choice(options) => options,
                Until::Notifying(monitor) => self.waiters(monitor).count() as u32,
                _ => continue,
            };
            choices.extend((1..options).map(|option| Choice { thread: index, option }));
        }
    }

    #[inline]
    pub(super) fn list_long_timeouts(&self, choices: &mut Vec<Choice>) {
        if !self.threads.iter().any(|thread| thread.need.timeout == Timeout::Long) {
            return;
        }
        for index in self.candidates() {
            let thread = &self.threads[index];
            let is_patient = thread.is_alive() && thread.need.timeout == Timeout::Long;
            if is_patient && Self::can_give_up(thread, thread.need.until) && !self.can_run(index, thread) {
                choices.push(Choice { thread: index, option: FIRE });
            }
        }
    }

    pub(crate) fn timeout(&self, nanos: Option<i64>) -> Timeout {
        match nanos {
            None => Timeout::Never,
            Some(nanos) if (nanos.max(0) as u128) < self.program.settings.long_timeout.as_nanos() => {
                Timeout::Short
            }
            Some(_) => Timeout::Long,
        }
    }

    #[inline]
    pub(crate) fn rest_for<T>(&mut self, need: Need) -> Flow<T> {
        self.threads.edit(self.current).need = need;
        Err(Stop::Rest)
    }

    /// Takes the option that the scheduler picked for `until`, or rests so that it can pick one.
    pub(crate) fn choose(&mut self, until: Until) -> Flow<u32> {
        match self.resumed.take() {
            Some((need, option)) if need.until == until && !self.in_prologue => Ok(option),
            _ => self.rest_for(Need { until, ..Need::default() }),
        }
    }

    /// A data choice: the value of each option in turn.
    pub(crate) fn choose_value<T: std::fmt::Debug>(
        &mut self,
        options: u32,
        value_of: impl FnOnce(u32) -> T,
    ) -> Flow<T> {
        let value = value_of(self.choose(Until::Choice(options))?);
        self.record(|_| What::Choose(format!("{value:?}")));
        Ok(value)
    }

    /// Goes on once `until` holds, which then counts as `action`. An interrupt is left pending.
    #[inline]
    pub(crate) fn wait_for(&mut self, until: Until, patience: Patience, action: Action) -> Flow<Wake> {
        let timeout = if until == Until::Slept { Timeout::Short } else { self.timeout(patience.nanos) };
        let need = Need { until, is_interruptible: patience.is_interruptible, timeout };
        let thread = &self.threads[self.current];
        let (wake, action) = if self.is_met(self.current, thread, until) {
            (Wake::Done, action)
        } else {
            self.give_up(need, patience)?
        };
        let is_suspended = self.threads[self.current].is_suspended;
        if self.permit(if is_suspended { Action::Visible } else { action }).is_err() {
            return self.rest_before(need);
        }
        self.resumed = None;
        if is_suspended {
            self.threads.edit(self.current).is_suspended = false;
        }
        if let (Wake::TimedOut, Some(nanos)) = (wake, patience.nanos) {
            self.let_time_pass(nanos)?;
            self.record(|_| if until == Until::Slept { What::Sleep } else { What::TimeOut });
        }
        Ok(wake)
    }

    /// Rests before a wait that has not begun.
    #[inline]
    fn rest_before<T>(&mut self, need: Need) -> Flow<T> {
        let must_be_seen =
            self.sharing.is_exposed(Location::THREAD_STATES) && !self.threads[self.current].is_suspended;
        self.rest_for(if must_be_seen { Need::default() } else { need })
    }

    /// Ends a wait whose condition does not hold, if something else can end it, or else blocks.
    fn give_up(&mut self, need: Need, patience: Patience) -> Flow<(Wake, Action)> {
        let thread = self.threads[self.current];
        if self.sharing.is_exposed(Location::THREAD_STATES) && !thread.is_suspended && self.is_concurrent() {
            // Not `permit`, since being seen to wait does not begin an atomic section.
            // `Object.wait` is seen to wait by the time that its monitor is free.
            let has_left_monitor = thread.awaits_notice && need.until == Until::Notified(thread.queue);
            if self.phase == Phase::Committed && !thread.is_exclusive && !has_left_monitor {
                return Err(Stop::Rest);
            }
            self.threads.edit(self.current).is_suspended = true;
            return self.rest_for(need);
        }
        if !Self::can_give_up(&thread, need.until) {
            return self.rest_for(need);
        }
        let flag = Location::interrupt(Some(self.current));
        let is_contended = need.is_interruptible && self.classify(flag, false, Usage::Probe) != Level::Free;
        let is_unobserved = need.until == Until::Slept
            && !is_contended
            && !self.sharing.is_exposed(Location::CLOCK)
            && !self.sharing.is_exposed(Location::DEADLINES);
        let action = if is_unobserved { Action::Free } else { Action::Visible };
        let is_fired = self.resumed.is_some_and(|resumed| resumed == (need, FIRE));
        if need.is_interruptible && self.is_interrupted(thread.object) {
            Ok((Wake::Interrupted, action))
        } else if need.timeout == Timeout::Short || is_fired {
            Ok((Wake::TimedOut, action))
        } else if self.can_wake_spuriously(need.until)
            && self.resumed.is_some_and(|resumed| resumed.0 == need)
        {
            Ok((Wake::Done, action))
        } else {
            if matches!(need.until, Until::Notified(_) | Until::Unparked(_))
                && !self.can_wake_spuriously(need.until)
            {
                self.sharing.rely_on(Assumption::NoSpuriousWakeups);
            }
            if patience.nanos.is_some() {
                self.sharing.rely_on(Assumption::LongTimeouts);
            }
            self.rest_for(need)
        }
    }

    fn let_time_pass(&mut self, nanos: i64) -> Flow<()> {
        let nanos = nanos.max(0);
        if self.sharing.is_exposed(Location::DEADLINES) {
            self.lower_deadlines(nanos)?;
        }
        if self.in_prologue || self.sharing.is_exposed(Location::CLOCK) {
            self.clock = self.clock.wrapping_add(nanos);
        }
        if self.running_pcs().any(|pc| self.code_at(pc).reads_clock) {
            let elapsed = &mut self.threads.edit(self.current).elapsed;
            *elapsed = elapsed.wrapping_add(nanos);
        }
        Ok(())
    }
}
