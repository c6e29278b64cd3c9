//! The rules for joining, interrupting and inspecting threads, and for waits that give up.

use super::Rules;
use super::Ruling;
use crate::ids::Ref;
use crate::jdk::{self};
use crate::location::Location;
use crate::operation::{Flow, Sign, Stop, What};
use crate::reduce::symmetry::Passage;
use crate::reduce::{Assumption, Audience, Mover};
use crate::state::{Initialization, Patience, State, Timeout, Until, Wake};
use interleaf_classfile::Origin;

impl<'a, 'p> Rules<'a, 'p> {
    pub(super) fn join(&mut self, thread: Ref, patience: Patience) -> Flow<Ruling> {
        let (State { objects, threads, .. }, me, own) = (self.state, self.actor.thread, self.own());
        let mover = self.probe(Location::STARTS, false);
        let Some(index) = objects.thread_index(thread) else { return Ok(Ruling::Move(mover)) };
        self.may_outlive(index);
        match patience
            .nanos
            .map_or_else(|| self.symmetry.pass_join(threads, me, index), |_| Passage::TellsApart)
        {
            Passage::Pretended if mover == Mover::Free => return Ok(Ruling::Answer(Wake::Done as u64)),
            Passage::Pretended | Passage::LookIsOver => return Err(Stop::Rest),
            Passage::TellsApart => self.single_out(index),
            Passage::Alike => {}
        }
        // A join that can give up tells whether the thread had ended. So does one that is stuck in an atomic section.
        let is_probe = self.is_contended(Location::interrupt(Some(me)), false)
            || objects.is_interrupted(own.object)
            || own.is_exclusive
            || self.actor.timeout == Timeout::Short;
        if is_probe {
            self.expose(Location::LIVENESS);
        }
        self.show(|| What::Join(index));
        Ok(Ruling::Move(mover.visible_if(is_probe)))
    }

    /// A daemon that can see another thread end may be the last to run.
    pub(super) fn may_outlive(&mut self, other: u32) {
        if self.own().is_daemon && !self.state.threads[other].is_daemon {
            self.expose(Location::end(Sign::Outlived as u32));
        }
    }

    /// Sets or reads a thread's interrupt flag.
    pub(super) fn use_flag(&mut self, thread: Ref, is_write: bool) -> Mover {
        let index = self.tell_apart(thread);
        if index == Some(self.actor.thread) {
            return self.probe(Location::interrupt(index), is_write);
        }
        // The flag has another location until the thread starts, and before JDK 14 it is lost at both ends.
        let is_start_seen = self.is_contended(Location::STARTS, false);
        if self.program().release() < jdk::LASTING_INTERRUPT_RELEASE && !is_write {
            self.expose(Location::LIVENESS);
        }
        // An interrupt also unparks.
        self.probe(Location::interrupt(index), is_write)
            .visible_if(is_start_seen || is_write || self.levels.is_exposed(Location::LIVENESS))
    }

    /// Looks at a thread, as far as `detail` goes.
    pub(super) fn look_at(&mut self, thread: Ref, detail: Location) -> Flow<Mover> {
        self.show(|| What::Inquire(thread));
        Ok(match self.tell_apart(thread) {
            None if !self.state.objects.heap.header(thread).is_shared() => Mover::Free,
            None => self.probe(Location::STARTS, false),
            Some(index) if index == self.actor.thread => Mover::Free,
            Some(index) => {
                self.may_outlive(index);
                self.expose(Location::LIVENESS);
                if detail == Location::THREAD_STATES && !self.is_reference() {
                    self.require_from_setup(Location::WAITS).and(self.require_from_setup(detail))?;
                }
                self.require(detail)?;
                if detail == Location::THREAD_STATES {
                    self.levels.assumptions().rely_on(Assumption::RelaxedAccesses);
                }
                Mover::Visible
            }
        })
    }

    pub(super) fn give_up(&mut self, until: Until, patience: Patience, wake: Option<Wake>) -> Mover {
        let flag = Location::interrupt(Some(self.actor.thread));
        let is_contended = patience.is_interruptible && self.is_contended(flag, false);
        if wake.is_none() {
            let waits = self.state.waits();
            if matches!(until, Until::Notified(_)) && !waits.can_wake_spuriously(until) {
                self.levels.assumptions().rely_on(Assumption::NoSpuriousWakeups);
            }
        }
        if wake == Some(Wake::TimedOut) && patience.nanos.is_some() {
            self.show(|| if until == Until::Slept { What::Sleep } else { What::TimeOut });
        }
        if let Until::Unparked(blocker) = until {
            self.show(|| What::Park(blocker));
        }
        let moves_a_clock =
            self.levels.is_exposed(Location::CLOCK) || self.levels.is_exposed(Location::DEADLINES);
        Mover::Free
            .visible_if(until != Until::Slept || is_contended || moves_a_clock || self.actor.has_deadline)
    }

    pub(super) fn begin_initializing(&mut self, mirror: Ref) -> Mover {
        let class = self.state.objects.mirrored(mirror);
        if self.state.objects.initialization(mirror) != Initialization::NotBegun {
            return Mover::Free;
        }
        if class.origin == Origin::User {
            self.show(|| What::Initialize(mirror));
        } else if !class.runs_users_initializer && !self.levels.is_exposed(Location::LOADING) {
            // Once the other threads have ended there is nothing to interleave, and no reason for another round.
            let is_last = self.state.threads.count() > 1 && self.state.threads.alive().count() == 1;
            if self.actor.audience != Audience::Nobody && !is_last {
                self.levels.preload(class.id);
            }
            return Mover::Free;
        }
        // Never free, since nothing notes the threads that only find the class initialised.
        Mover::Visible
    }
}
