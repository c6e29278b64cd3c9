//! Decides whether the running thread's next action still belongs to its step.
//!
//! A step is plain accesses and acquisitions, then at most one visible action,
//! then releases. Free actions go anywhere. An action that does not fit makes the thread rest before it.

use super::footprint::Touch;
use super::heap::Header;
use super::record::What;
use super::sharing::{Level, Usage};
use super::{Flow, Machine, Ref, Stop};
use crate::program::Location;

/// How an action commutes with those of other threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Free,
    /// Commutes as long as it does not race.
    Plain,
    /// Can be put off.
    Acquire(Ref),
    /// Can be done early.
    Release,
    Visible,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Open,
    Holding,
    /// Other threads may be able to tell that the step has begun.
    Committed,
    /// Only free actions fit.
    Sealed,
    /// A sealed step has come to one that is not.
    Refused,
}

/// A field or an array element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub object: Ref,
    /// In bytes, from the start of the object.
    pub(crate) offset: u64,
    pub location: Location,
}

impl Cell {
    #[inline(always)]
    pub(crate) fn field(object: Ref, slot: u32, location: Location) -> Cell {
        Cell { object, offset: u64::from(slot) * 8, location }
    }

    pub(super) fn key(self) -> u64 {
        u64::from(self.object.0) * 8 + self.offset
    }
}

impl Machine<'_> {
    /// Whether what the running thread does can matter to another, or to a property.
    #[inline(always)]
    pub(super) fn is_concurrent(&self) -> bool {
        self.concurrent
    }

    /// Whether accesses to this object need looking at.
    #[inline(always)]
    pub(crate) fn watches(&self, header: Header) -> bool {
        header.0 & self.watch_mask != 0
    }

    /// To be called when anything that these depend on changes.
    #[inline]
    pub(super) fn update_watch(&mut self) {
        let is_quiet = self.in_prologue || self.threads[self.current].quiet_depth > 0;
        self.concurrent = !is_quiet
            && self.query.is_none()
            && (self.threads.count() > 1 || self.program.settings.watch_from_start);
        self.watch_mask =
            if self.concurrent || !is_quiet && self.recording.is_some() { Header::SHARED } else { 0 };
    }

    /// Takes `action` into the step, or rests.
    #[inline]
    pub(crate) fn permit(&mut self, mut action: Action) -> Flow<()> {
        if action == Action::Free || !self.is_concurrent() {
            return Ok(());
        }
        let thread = &self.threads[self.current];
        if thread.is_exclusive {
            self.phase = Phase::Committed;
            return Ok(());
        }
        let begins_section = thread.atomic_depth > 0;
        if begins_section {
            action = Action::Visible;
        }
        self.phase = match (action, self.phase) {
            (_, Phase::Sealed | Phase::Refused) => {
                self.phase = Phase::Refused;
                return Err(Stop::Rest);
            }
            (Action::Release, _) | (Action::Visible, Phase::Open | Phase::Holding) => Phase::Committed,
            (Action::Acquire(lock), Phase::Open | Phase::Holding)
                if self.phase == Phase::Open || !self.sharing.is_exposed(Location::NESTING) =>
            {
                // A newer lock is the step's own, whatever address another step's may share with it.
                if lock.0 < self.heap.floor {
                    self.footprints.acquire(lock);
                }
                self.last_target = !lock.0;
                Phase::Holding
            }
            (Action::Plain, phase @ (Phase::Open | Phase::Holding)) => phase,
            _ => return Err(Stop::Rest),
        };
        if begins_section {
            self.threads.edit(self.current).is_exclusive = true;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn classify(&mut self, location: Location, is_write: bool, usage: Usage) -> Level {
        if self.is_concurrent() {
            self.sharing.classify(self.program, location, is_write, usage)
        } else {
            if self.query.is_some() {
                self.note_query_access(location, usage);
            }
            Level::Free
        }
    }

    /// Takes an atomic access to the machine's own state into the step, or rests.
    pub(crate) fn permit_atomic(&mut self, location: Location, is_write: bool) -> Flow<()> {
        match self.classify(location, is_write, Usage::Probe) {
            Level::Free => Ok(()),
            _ => self.permit(Action::Visible),
        }
    }

    /// Makes writes to `location` end their steps. Unless that already holds, the round goes stale.
    pub fn expose(&mut self, location: Location) {
        if self.in_prologue { self.sharing.expose_now(location) } else { self.sharing.expose(location) }
    }

    /// Gives up the path unless this round has kept track of `location`. The next round will.
    pub(crate) fn require_exposed(&mut self, location: Location) -> Flow<()> {
        self.expose(location);
        if self.sharing.is_exposed(location) { Ok(()) } else { Err(Stop::Abandon) }
    }

    /// To be called before a bytecode's access to a watched object. `written` is the new value.
    #[inline(always)]
    pub(super) fn touch(&mut self, cell: Cell, written: Option<u64>) -> Flow<()> {
        if self.sharing.is_known_free(cell.location, written.is_some()) && self.recording.is_none() {
            return Ok(());
        }
        self.access(cell, written, Usage::Plain)
    }

    /// Takes an atomic read and write of a watched object into the step, or rests.
    pub(crate) fn update(&mut self, cell: Cell, written: Option<u64>) -> Flow<()> {
        self.access(cell, written, Usage::Atomic)?;
        let write = self.recording.as_mut().and_then(Vec::pop);
        self.record(|machine| What::Read(cell, machine.value_at(cell)));
        self.recording.iter_mut().zip(write).for_each(|(happenings, write)| happenings.push(write));
        Ok(())
    }

    /// Takes an access to a watched object into the step, or rests.
    #[inline(never)]
    pub(crate) fn access(&mut self, cell: Cell, written: Option<u64>, usage: Usage) -> Flow<()> {
        let is_write = written.is_some();
        let level = self.classify(cell.location, is_write, usage);
        if level != Level::Free {
            self.permit(if level == Level::Visible { Action::Visible } else { Action::Plain })?;
            if level == Level::Visible {
                self.last_target = cell.location.0;
            }
            let may_race = || !self.program.location(cell.location).is_volatile;
            // Only objects older than the step can be known to another thread's step.
            if self.footprints.is_active()
                && cell.object.0 < self.heap.floor
                && (level == Level::Guarded || may_race())
            {
                let in_section = self.threads[self.current].is_exclusive;
                self.footprints.add(Touch {
                    cell,
                    pc: self.pc,
                    is_write,
                    is_plain: usage == Usage::Plain,
                    in_section,
                });
            }
        }
        self.record(|machine| match written {
            Some(value) => What::Write(cell, machine.typed_value(cell, value)),
            None => What::Read(cell, machine.value_at(cell)),
        });
        Ok(())
    }
}
