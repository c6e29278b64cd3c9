//! Locks, and the queues of monitors, conditions and synchronisers.
//!
//! A monitor and a `ReentrantLock` are the same thing here: an owner and a count in an object's header.

use interleaf_scheduler::Fault;

use super::access::Action;
use super::record::What;
use super::sharing::{Level, Usage};
use super::waiting::{Patience, Timeout, Until, Wake};
use super::{Flow, Machine, Ref, Stop};
use crate::program::Location;

const OWNER_SHIFT: u32 = 32;
const HOLDS_SHIFT: u32 = 48;

#[derive(Clone, Copy)]
pub struct Lock {
    /// Whose header holds the owner.
    pub object: Ref,
    pub location: Location,
}

impl Machine<'_> {
    #[inline]
    pub(crate) fn monitor(&self, object: Ref) -> Lock {
        Lock { object, location: self.heap.header(object).site().monitor() }
    }

    /// The thread that holds an object's monitor, or the `ReentrantLock` whose `sync` it is.
    #[inline]
    pub fn lock_owner(&self, object: Ref) -> Option<u32> {
        u32::from((self.heap.get(object, 1) >> OWNER_SHIFT) as u16).checked_sub(1)
    }

    /// How many times the running thread holds the lock.
    #[inline]
    pub(crate) fn holds(&self, object: Ref) -> u16 {
        let is_owner = self.lock_owner(object) == Some(self.current);
        if is_owner { (self.heap.get(object, 1) >> HOLDS_SHIFT) as u16 } else { 0 }
    }

    #[inline]
    pub(super) fn set_holds(&mut self, object: Ref, holds: u16) {
        let owner = if holds == 0 { 0 } else { u64::from(self.current) + 1 };
        let change = i32::from(holds != 0) - i32::from(self.lock_owner(object).is_some());
        self.count_locks(change);
        let hash = self.heap.get(object, 1) & u64::from(u32::MAX);
        self.heap.set(object, 1, u64::from(holds) << HOLDS_SHIFT | owner << OWNER_SHIFT | hash, false);
    }

    #[inline]
    pub(super) fn count_locks(&mut self, change: i32) {
        let held = &mut self.threads.edit(self.current).locks_held;
        *held = held.wrapping_add_signed(change);
    }

    /// How an operation on `lock` commutes, given how it would if nothing could tell that it is held.
    #[inline]
    pub(crate) fn lock_action(&mut self, lock: Lock, is_probe: bool, unobserved: Action) -> Action {
        if !self.watches(self.heap.header(lock.object)) {
            return Action::Free;
        }
        // An atomic section that finds a lock held is stuck, and so tells that it is held.
        let is_seen = is_probe
            || self.sharing.is_exposed(Location::THREAD_STATES)
            || unobserved != Action::Release && self.threads[self.current].atomic_depth > 0;
        match self.classify(lock.location, true, if is_seen { Usage::Probe } else { Usage::Locking }) {
            Level::Free => Action::Free,
            Level::Guarded => unobserved,
            Level::Visible => Action::Visible,
        }
    }

    /// Takes a lock `holds` times.
    #[inline]
    pub(crate) fn acquire(&mut self, lock: Lock, holds: u16, patience: Patience) -> Flow<Wake> {
        let held = self.holds(lock.object);
        if held == 0 {
            let action = self.lock_action(
                lock,
                self.timeout(patience.nanos) == Timeout::Short,
                Action::Acquire(lock.object),
            );
            let wake = self.wait_for(Until::Unlocked(lock.object), patience, action)?;
            if wake != Wake::Done {
                return Ok(wake);
            }
            self.record(|_| What::Lock(lock.object));
        }
        let too_many = || Fault::Limit(format!("a thread holds one lock more than {} times", u16::MAX));
        self.set_holds(lock.object, held.checked_add(holds).ok_or_else(too_many)?);
        Ok(Wake::Done)
    }

    pub(crate) fn try_acquire(&mut self, lock: Lock, holds: u16) -> Flow<bool> {
        let held = self.holds(lock.object);
        if held == 0 {
            let action = self.lock_action(lock, true, Action::Visible);
            self.permit(action)?;
            if self.lock_owner(lock.object).is_some() {
                self.record(|_| What::FailToLock(lock.object));
                return Ok(false);
            }
            self.record(|_| What::Lock(lock.object));
        }
        self.set_holds(lock.object, held.saturating_add(holds));
        Ok(true)
    }

    /// The running thread's holds, which must not be none.
    #[inline]
    pub(crate) fn require_held(&self, object: Ref) -> Flow<u16> {
        match self.holds(object) {
            0 => Err(Stop::raise("java/lang/IllegalMonitorStateException", "current thread is not owner")),
            holds => Ok(holds),
        }
    }

    /// Gives up `holds` of the running thread's holds.
    #[inline]
    pub(crate) fn release(&mut self, lock: Lock, holds: u16) -> Flow<()> {
        let left = self.require_held(lock.object)?.saturating_sub(holds);
        if left == 0 {
            let action = self.lock_action(lock, false, Action::Release);
            self.permit(action)?;
            self.record(|_| What::Unlock(lock.object));
        }
        self.set_holds(lock.object, left);
        Ok(())
    }

    /// The threads that wait for a notice from this monitor or condition.
    #[inline]
    pub(crate) fn waiters(&self, queue: Ref) -> impl Iterator<Item = u32> {
        self.threads
            .alive()
            .filter(move |(_, thread)| thread.queue == queue && thread.awaits_notice)
            .map(|waiter| waiter.0)
    }

    /// The threads in the queue of a condition or synchroniser, in no order.
    pub(crate) fn queued(&self, queue: Ref) -> impl Iterator<Item = u32> {
        self.threads.alive().filter(move |(_, thread)| thread.queue == queue).map(|queued| queued.0)
    }

    pub(crate) fn first_queued(&self, queue: Ref) -> Option<u32> {
        self.queued(queue).find(|&index| self.threads[index].rank == 0)
    }

    /// Puts a thread last in an ordered queue.
    pub(crate) fn enqueue(&mut self, index: u32, queue: Ref) {
        let rank = self.queued(queue).count() as u16;
        let thread = self.threads.edit(index);
        (thread.queue, thread.rank) = (queue, rank);
    }

    pub(crate) fn dequeue(&mut self, index: u32) {
        let thread = self.threads.edit(index);
        let (queue, rank) = (std::mem::take(&mut thread.queue), std::mem::take(&mut thread.rank));
        (thread.awaits_notice, thread.is_signalled, thread.wants_shared) = (false, false, false);
        for behind in 0..self.threads.count() {
            if self.threads[behind].queue == queue && self.threads[behind].rank > rank {
                self.threads.edit(behind).rank -= 1;
            }
        }
    }
}
