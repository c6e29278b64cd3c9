//! The reductions: what a step may take in, and which states count as one. `docs/internals/reduction.md` has the
//! arguments.

mod assumption;
mod deliberate;
mod early;
mod footprint;
mod head_starts;
mod labels;
mod lens;
mod levels;
mod lock_order;
mod movers;
mod races;
mod rules;
mod strands;
mod symmetry;
mod twins;
mod uses;

use interleaf_scheduler::Choice;

pub use assumption::Assumption;
pub use early::Early;
pub use footprint::Touch;
pub use head_starts::HeadStart;
pub use lens::Merging;
pub use levels::Levels;
pub use movers::{Mover, Phase};
pub use races::{Race, RacingAccess};
pub use rules::{Actor, Ruling};
pub use strands::{Situation, Strands};
pub use symmetry::{Lookahead, Symmetry};
pub use twins::Candidates;
pub use uses::{Manner, Resource, Use};

use crate::ids::Ref;
use crate::location::Location;
use crate::operation::{Flow, Operation, What};
use crate::program::{CodeMap, Program, Reduction};
use crate::state::{Rewind, State, Timeout};
use footprint::Footprints;
use levels::{Level, Usage};
use races::Races;
use rules::{Pending, Rules};

/// Who can tell what the running thread does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Audience {
    /// Main is setting up, or the thread is in an initialiser of the library's.
    #[default]
    Nobody,
    /// No other thread has been started.
    Trace,
    /// Other threads, or a property.
    Others,
    /// The property for which the thread makes a call.
    Query,
}

pub struct Reducer<'p> {
    pub levels: Levels,
    pub symmetry: Symmetry,
    /// By thread.
    pub head_starts: Vec<Option<HeadStart>>,
    /// Whether this round narrows its choices, and so must know what each step uses.
    pub notes_uses: bool,
    /// Whether it runs a thread by itself that has only to get past a wait.
    pub hastens: bool,
    pub early: Early,
    /// The mark of the state's early cells as the step began.
    first_early: u32,
    /// Of the last step.
    pub step_uses: Vec<Use>,
    pub phase: Phase,
    /// Whether the step has made an action that is not free.
    pub has_acted: bool,
    /// The library's action that the step is in the middle of, by the depth of its frame.
    pub action: Option<u32>,
    /// The locks whose read sides the step holds, each with the location of its queue.
    shared: Vec<(Ref, Location)>,
    footprints: Footprints,
    races: Races<'p>,
    /// What the operation last ruled on will touch and show, if it is admitted.
    pending: Pending,
    /// The lock or location of the last step's synchronising action, or 0.
    last_target: u32,
}

impl<'p> Reducer<'p> {
    pub fn new(levels: Levels) -> Self {
        Reducer {
            levels,
            symmetry: Symmetry::default(),
            head_starts: Vec::new(),
            notes_uses: false,
            hastens: false,
            early: Early::Never,
            first_early: 0,
            step_uses: Vec::new(),
            phase: Phase::Open,
            has_acted: false,
            action: None,
            shared: Vec::new(),
            footprints: Footprints::default(),
            races: Races::default(),
            pending: Pending::default(),
            last_target: 0,
        }
    }

    pub fn fork(&self) -> Self {
        // The rest lasts for one step, or for the steps of one state.
        let Reducer {
            levels,
            symmetry,
            head_starts,
            notes_uses,
            hastens,
            early,
            first_early: _,
            step_uses: _,
            phase: _,
            has_acted: _,
            action: _,
            shared: _,
            footprints: _,
            races: _,
            pending: _,
            last_target: _,
        } = self;
        Reducer {
            symmetry: symmetry.clone(),
            head_starts: head_starts.clone(),
            notes_uses: *notes_uses,
            hastens: *hastens,
            early: early.clone(),
            ..Reducer::new(levels.clone())
        }
    }

    #[inline]
    pub fn begin_step(&mut self, choice: Choice) {
        self.levels.begin_step(Some(choice.thread).filter(|&thread| !self.symmetry.is_twin(thread)));
        self.footprints.begin_step(choice);
        self.step_uses.clear();
        self.has_acted = false;
        (self.phase, self.action, self.last_target) = (Phase::Open, None, 0);
    }

    /// Says how an operation commutes, and learns from it. `waits` is whether it has something to wait for.
    #[inline(always)]
    pub fn rule(
        &mut self,
        state: &State<'_>,
        actor: &Actor,
        operation: &Operation,
        waits: bool,
    ) -> Flow<Ruling> {
        let Reducer { levels, symmetry, pending, phase, shared, .. } = self;
        pending.clear();
        Rules { levels, symmetry, pending, shared, phase: *phase, state, actor }.rule(operation, waits)
    }

    /// Notes an access, and gives whether its location is only read, or used by the running thread alone.
    pub fn is_free(&mut self, program: &Program, location: Location, is_write: bool) -> bool {
        // The reference search learns about finer locations than this one.
        self.levels.reduction() != Reduction::Reference
            && self.levels.classify(program, location, is_write, Usage::Access) == Level::Free
            && self.levels.is_known_free(location, is_write)
    }

    /// Whether the operation last ruled on accesses a visible variable that is not volatile.
    #[inline(always)]
    pub fn accesses_racy_variable(&self) -> bool {
        self.pending.contended.is_some() && !self.pending.touches.is_empty()
    }

    /// Notes a wait of a second or more, and gives whether such waits keep the time that remains.
    pub fn orders_timeouts(&mut self, program: &Program, timeout: Timeout) -> bool {
        self.levels.classify(program, Location::TIMEOUTS, timeout == Timeout::Long, Usage::Probe)
            != Level::Free
    }

    /// Rules on the end of a wait whose condition does not hold.
    #[inline(always)]
    pub fn rule_on_giving_up(
        &mut self,
        state: &State<'_>,
        actor: &Actor,
        operation: &Operation,
    ) -> Flow<Mover> {
        match self.rule(state, actor, operation, true)? {
            Ruling::Move(mover) => Ok(mover),
            Ruling::Answer(_) => unreachable!("giving up is an action"),
        }
    }

    /// Takes the operation last ruled on into the step, if it fits. It may belong to an `action` of the library's.
    #[inline(always)]
    pub fn admit(&mut self, state: &mut State<'_>, actor: &Actor, mover: Mover, action: Option<u32>) -> bool {
        if !matches!(self.early, Early::Never)
            && let Some(fits) = self.admit_early(state, actor.thread, mover, action)
        {
            return fits;
        }
        let thread = &state.threads[actor.thread];
        let is_in_section = thread.atomic_depth > 0;
        let floor = state.objects.heap.floor;
        let goes_on = action.is_some() && action == self.action;
        if thread.is_exclusive || goes_on {
            self.phase = Phase::Committed;
        } else if !self
            .phase
            .admit(mover.visible_if(is_in_section), || !self.levels.is_exposed(Location::NESTING))
        {
            return false;
        } else if is_in_section {
            state.threads.edit(actor.thread).is_exclusive = true;
        } else if let Mover::Acquire(lock) | Mover::Share(lock) = mover {
            // A newer lock is the step's own, whatever address another step's may share with it.
            if lock.0 < floor {
                self.footprints.acquire(lock, mover == Mover::Share(lock));
            }
            self.last_target = !lock.0;
        }
        self.has_acted = true;
        self.action = action.filter(|_| goes_on || mover == Mover::Visible);
        if let Some(lock) = self.pending.acquired.filter(|_| self.action.is_some()) {
            self.footprints.acquire_in_action(lock);
        }
        if let Some(location) = self.pending.contended {
            self.last_target = location.0;
        }
        if self.footprints.is_active() {
            // Only objects older than the step can be known to another thread's step.
            for touch in self.pending.touches.iter().filter(|touch| touch.cell.object.0 < floor) {
                self.footprints.add(Touch { in_section: is_in_section, ..*touch });
            }
        }
        true
    }

    /// `None` if the operation is not early, and the step has made none that is.
    #[inline(never)]
    fn admit_early(
        &mut self,
        state: &mut State<'_>,
        thread: u32,
        mover: Mover,
        action: Option<u32>,
    ) -> Option<bool> {
        let Reducer { levels, early, first_early, pending, phase, .. } = self;
        let own = state.threads[thread];
        if !own.is_ahead {
            *first_early = state.early.mark();
        }
        Early::check(levels, state, thread, &pending.touches, *first_early);
        let is_late = *phase == Phase::Committed && mover == Mover::Plain;
        let is_alone = action.is_none() && own.atomic_depth == 0 && !own.is_exclusive;
        if is_late && is_alone && early.admit(levels, state, thread, &pending.touches, *first_early) {
            return Some(true);
        }
        own.is_ahead.then_some(false)
    }

    /// What `rule` and `admit` come to for the commonest accesses, when nothing else attends to them: whether the
    /// access fits the step. `None` if it needs the rules, as one does that may be early, or is visible and not volatile.
    #[inline(always)]
    pub fn admit_routine(&mut self, touch: Touch, floor: u32) -> Option<bool> {
        let location = touch.cell.location;
        if self.levels.is_refuted(location) {
            return Some(true);
        } else if self.phase == Phase::Committed && !matches!(self.early, Early::Never) {
            return None;
        }
        let mover = match self.levels.contended_level(location)? {
            Level::Guarded => Mover::Plain,
            _ if touch.is_plain => return None,
            _ => Mover::Visible,
        };
        if !self.phase.admit(mover, || false) {
            return Some(false);
        }
        (self.has_acted, self.action) = (true, None);
        if mover == Mover::Visible {
            self.last_target = location.0;
        } else if self.footprints.is_active() && touch.cell.object.0 < floor {
            self.footprints.add(touch);
        }
        Some(true)
    }

    pub fn note_use(&mut self, thread: u32, used: Use) {
        if self.step_uses.last() != Some(&used) {
            self.step_uses.push(used);
            self.levels.note_use(self.symmetry.first_twin(thread), used);
        }
    }

    /// Notes that the running thread has taken or given up the read side of a lock.
    pub fn note_sharing(&mut self, lock: Ref, queue: Location, is_held: bool) {
        if is_held {
            self.shared.push((lock, queue));
        } else if let Some(place) = self.shared.iter().position(|held| held.0 == lock) {
            self.shared.swap_remove(place);
        }
    }

    /// Whether the step may end. One that holds the read side of a plain lock refutes that it is plain.
    #[inline]
    pub fn end_step(&mut self) -> bool {
        let may_end = self.shared.is_empty();
        self.shared.drain(..).for_each(|(_, queue)| self.levels.expose_from_setup(queue));
        may_end
    }

    /// The objects that the step refers to, which a collection may move.
    pub fn refs_mut(&mut self) -> impl Iterator<Item = &mut Ref> {
        self.shared.iter_mut().map(|held| &mut held.0)
    }

    /// What the operation last ruled on shows.
    #[inline(always)]
    pub fn events(&mut self) -> &mut Vec<What> {
        &mut self.pending.events
    }

    pub fn last_target(&self) -> Option<u64> {
        (self.last_target != 0).then_some(self.last_target.into())
    }

    /// Every choice of the current state is about to be tried.
    #[inline]
    pub fn begin_siblings(&mut self) {
        self.footprints.begin();
        self.races.current.clear();
    }

    /// Compares the steps tried since `begin_siblings`.
    #[inline]
    pub fn end_siblings(&mut self, state: &State<'p>, code: &CodeMap<'p>) {
        if self.footprints.has_lock_cycle() {
            self.levels.expose(Location::NESTING);
        }
        self.races.compare(&mut self.footprints, &self.levels, state, code);
    }

    /// Those of the state whose choices were last compared, if a listener observes races.
    pub fn races(&self) -> &[Race<'p>] {
        &self.races.current
    }

    pub fn races_mut(&mut self) -> &mut Vec<Race<'p>> {
        &mut self.races.current
    }
}

#[cfg(test)]
mod tests;
