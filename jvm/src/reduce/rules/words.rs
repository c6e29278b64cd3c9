//! The words in which the rules are written.

use super::Rules;
use crate::ids::Ref;
use crate::location::{Location, Site};
use crate::operation::{Flow, Stop, What};
use crate::program::{Program, Reduction};
use crate::reduce::levels::{Level, Usage};
use crate::reduce::{Audience, Mover};
use crate::state::{Stage, Thread};

impl<'a, 'p> Rules<'a, 'p> {
    #[inline(always)]
    pub(super) fn program(&self) -> &'p Program {
        self.state.objects.program
    }

    #[inline(always)]
    pub(super) fn own(&self) -> &'a Thread {
        &self.state.threads[self.actor.thread]
    }

    /// Whether the step holds the read side of a lock.
    #[inline(always)]
    pub(super) fn shares(&self, lock: Ref) -> bool {
        self.shared.iter().any(|held| held.0 == lock)
    }

    #[inline(always)]
    pub(super) fn is_reference(&self) -> bool {
        self.levels.reduction() == Reduction::Reference
    }

    #[inline(always)]
    pub(super) fn watches(&self, object: Ref) -> bool {
        self.state.objects.heap.header(object).0 & self.actor.watch_mask != 0
    }

    #[inline(always)]
    pub(super) fn show(&mut self, event: impl FnOnce() -> What) {
        if self.actor.shows {
            self.pending.events.push(event());
        }
    }

    /// Notes a use of a location, and gives its level.
    #[inline(always)]
    pub(super) fn level(&mut self, location: Location, is_write: bool, usage: Usage) -> Level {
        match self.actor.audience {
            Audience::Others => return self.levels.classify(self.program(), location, is_write, usage),
            Audience::Query if usage != Usage::Locking && location != Site::LITERAL.contents() => {
                self.levels.observe(location);
            }
            _ => {}
        }
        Level::Free
    }

    /// The same for a cell or the monitor of `object`.
    #[inline(always)]
    pub(super) fn level_in(
        &mut self,
        object: Ref,
        location: Location,
        is_write: bool,
        usage: Usage,
    ) -> Level {
        let location = if self.is_reference() { self.refined(object, location) } else { location };
        self.level(location, is_write, usage)
    }

    /// With no escape analysis, each thread's own strings and lists would count as contended. So the
    /// reference search learns about the objects of each site and of each thread that makes them.
    #[cold]
    pub(super) fn refined(&mut self, object: Ref, location: Location) -> Location {
        let (program, header) = (self.program(), self.state.objects.heap.header(object));
        let is_own = self.actor.audience == Audience::Others && !self.levels.is_exposed(location);
        if !is_own || program.location(location).is_users_variable {
            return location;
        }
        // No program counter is as high as the first of these, so no other context is the same.
        let context = || vec![u32::MAX, location.0, header.site().0, header.maker()];
        let finer = || program.site_in_context(context(), false).contents();
        *self.pending.refined.entry((location, header.site(), header.maker())).or_insert_with(finer)
    }

    /// Notes a use of state that footprints do not track, and gives whether other threads use it too.
    #[inline]
    pub(super) fn is_contended(&mut self, location: Location, is_write: bool) -> bool {
        self.level(location, is_write, Usage::Probe) != Level::Free
    }

    #[inline]
    pub(super) fn probe(&mut self, location: Location, is_write: bool) -> Mover {
        Mover::Free.visible_if(self.is_contended(location, is_write))
    }

    /// Makes writes to `location` end their steps. Unless that already holds, the round goes stale.
    pub(super) fn expose(&mut self, location: Location) {
        if self.state.is_in_setup() { self.levels.expose_now(location) } else { self.levels.expose(location) }
    }

    /// Gives up the path unless this round has kept track of `location`. The next round will.
    #[inline]
    pub(super) fn require(&mut self, location: Location) -> Flow<()> {
        if !self.levels.is_exposed(location) {
            self.expose(location);
        }
        if self.levels.is_exposed(location) { Ok(()) } else { Err(Stop::Abandon) }
    }

    /// The same for something that the setup too must have kept track of.
    pub(super) fn require_from_setup(&mut self, location: Location) -> Flow<()> {
        if self.levels.is_exposed(location) {
            return Ok(());
        }
        self.levels.expose_from_setup(location);
        Err(Stop::Abandon)
    }

    /// Ends the setup before an operation that a search must see.
    pub(super) fn leave_setup(&self) -> Flow<()> {
        if self.state.is_in_setup() { Err(Stop::Rest) } else { Ok(()) }
    }

    /// The program learns which thread this is, or acts on it in particular.
    #[inline]
    pub(super) fn single_out(&mut self, thread: u32) {
        if self.symmetry.single_out(thread) && self.state.globals.stage != Stage::FirstStep {
            self.levels.expose(Location::IDENTITY);
        }
    }

    /// The same for a `Thread` object. Gives its index, once it has been started.
    pub(super) fn tell_apart(&mut self, thread: Ref) -> Option<u32> {
        self.state.objects.thread_index(thread).inspect(|&index| self.single_out(index))
    }

    /// The program could learn about any thread which one it is.
    pub(super) fn tell_all_apart(&mut self) {
        self.symmetry.any_twin().into_iter().for_each(|twin| self.single_out(twin));
    }
}
