//! The rules for locks and their wait sets.

use super::Rules;
use crate::ids::Ref;
use crate::location::Location;
use crate::operation::What;
use crate::reduce::Mover;
use crate::reduce::levels::{Level, Usage};
use crate::state::State;

impl<'a, 'p> Rules<'a, 'p> {
    /// How an operation on `lock` commutes, given how it would if nothing could tell that the lock is held.
    #[inline(always)]
    pub(super) fn locking(&mut self, lock: Ref, is_probe: bool, unobserved: Mover) -> Mover {
        if !self.watches(lock) {
            return Mover::Free;
        }
        // An atomic section that finds a lock held is stuck, and so tells that it is held.
        let is_seen = is_probe
            || self.levels.is_exposed(Location::THREAD_STATES)
            || unobserved != Mover::Release && self.own().atomic_depth > 0;
        let usage = if is_seen { Usage::Probe } else { Usage::Locking };
        match self.level_in(lock, self.state.objects.site(lock).monitor(), true, usage) {
            Level::Free => Mover::Free,
            Level::Guarded => unobserved,
            Level::Visible => Mover::Visible,
        }
    }

    #[inline(always)]
    pub(super) fn release(&mut self, lock: Ref, holds: u16) -> Mover {
        if !(1..=holds).contains(&self.state.objects.lock(lock).holds_of(self.actor.thread)) {
            return Mover::Free;
        }
        self.show(|| What::Unlock(lock));
        self.locking(lock, false, Mover::Release)
    }

    /// The monitor's location keeps track of that: asking is a read of it, and locking a write.
    pub(super) fn is_used_by_program(&mut self, lock: Ref) -> bool {
        let State { objects, threads, .. } = self.state;
        let monitor = objects.site(lock).monitor();
        // A thread can be seen to block on the library's locks too.
        if self.levels.is_exposed(Location::THREAD_STATES) || self.is_reference() {
            self.level_in(lock, monitor, true, Usage::Locking);
            return true;
        }
        let is_in_use = objects.lock_owner(lock).is_some() || threads.waiters(lock).next().is_some();
        self.watches(lock) && self.level(monitor, is_in_use, Usage::Locking) != Level::Free || is_in_use
    }

    /// The lock guards a wait set, but a waiter can leave without it. So a notice must precede any visible action.
    pub(super) fn notice(&self, mut waiters: impl Iterator<Item = u32>) -> Mover {
        match waiters.next() {
            None => Mover::Free,
            Some(_) => Mover::Plain.visible_if(self.levels.is_exposed(Location::THREAD_STATES)),
        }
    }
}
