//! What the search has learnt about each location, and so how large a step may be.
//!
//! A location begins *free*: assumed to be read only, or used by one thread only. An access that refutes
//! this makes it *guarded*: assumed never to race. A race makes it *visible*. Each promotion makes the
//! round stale and takes effect in the next, so a round that ends with none has confirmed every
//! assumption. `docs/internals/reduction.md` has the argument.
//!
//! A level that is too low hides interleavings, and with them bugs. One that is too high only costs states.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use super::assumption::Assumptions;
use super::uses::{Use, Uses};
use crate::ids::ClassId;
use crate::location::{Location, Part};
use crate::operation::{Flow, Stop};
use crate::program::{Program, Reduction, locked};
use crate::state::weak::{Fact, Tracked};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Free,
    Guarded,
    Visible,
}

/// How a location is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// An access to a cell, which footprints track.
    Access,
    /// A use of state that they do not track, such as whether a lock is held.
    Probe,
    /// Taking or releasing a lock.
    Locking,
}

/// Who has used a free location, or else its level in this round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Standing {
    #[default]
    Untouched,
    ReadByMany,
    ReadBy(u16),
    /// And by no other thread even read.
    WrittenBy(u16),
    /// Free for the rest of this round, which is stale.
    Refuted,
    Guarded,
    Visible,
}

/// Stands for a thread that has nothing to itself.
const NOBODY: u16 = u16::MAX;

impl Standing {
    /// After one more use of a free location.
    fn after(self, thread: u16, is_write: bool) -> Standing {
        use Standing::*;
        match self {
            Untouched | ReadBy(_) if thread != NOBODY && (self == Untouched || self == ReadBy(thread)) => {
                if is_write {
                    WrittenBy(thread)
                } else {
                    ReadBy(thread)
                }
            }
            WrittenBy(writer) if writer == thread => self,
            Untouched | ReadBy(_) | ReadByMany if !is_write => ReadByMany,
            _ => Refuted,
        }
    }
}

#[derive(Clone, Default)]
struct Learnt {
    /// For the free locations.
    users: FxHashMap<Location, Standing>,
    /// The others, each with the usage that promoted it. `Usage::Probe` means visible.
    promoted: FxHashMap<Location, Usage>,
    racy: BTreeSet<Location>,
    /// Those that race inside other people's jars.
    racy_in_jars: BTreeSet<Location>,
    /// Those whose values can decide what the program does.
    decisive: FxHashSet<Location>,
    tracked: Tracked,
    uses: Uses,
    /// A property reads these. They stay free only as long as nothing writes them.
    observed: FxHashSet<Location>,
    /// Whether each guarded location may be accessed early, as far as that has been tried.
    early: FxHashMap<Location, bool>,
    /// Library classes to initialise before the search begins.
    preloads: Vec<ClassId>,
    /// The visible locations that change what the setup does.
    from_setup: Vec<Location>,
}

/// Shared by the workers of one search.
#[derive(Default)]
struct Facts {
    is_stale: AtomicBool,
    assumptions: Assumptions,
    learnt: Mutex<Learnt>,
}

#[derive(Clone)]
pub struct Levels {
    reduction: Reduction,
    facts: Arc<Facts>,
    /// By location: this round's levels, and a cache of `Learnt::users`.
    standings: Vec<Standing>,
    running: u16,
    has_refuted: bool,
    /// Every cell and lock is visible, with no need to learn of it.
    sees_all: bool,
    /// No call of the library's is one action.
    pub splits_actions: bool,
    /// What this round keeps track of for the memory model.
    tracked: Arc<Tracked>,
    /// What this round assumes that each thread may use.
    uses: Arc<Uses>,
    /// The locations that a property was known to read as this round began.
    observed: Arc<FxHashSet<Location>>,
    /// The round assumes no such thing, and only finds out whether that would pay.
    is_trial: bool,
}

impl Levels {
    pub fn new(reduction: Reduction) -> Self {
        let facts = Arc::default();
        Levels {
            reduction,
            facts,
            standings: Vec::new(),
            running: NOBODY,
            has_refuted: false,
            sees_all: false,
            splits_actions: false,
            tracked: Arc::default(),
            uses: Arc::default(),
            observed: Arc::default(),
            is_trial: false,
        }
    }

    /// Knows as much, but from now on learns by itself.
    pub fn detached(&self, reduction: Reduction) -> Self {
        let (learnt, assumptions) =
            (Mutex::new(locked(&self.facts.learnt).clone()), self.assumptions().clone());
        Levels {
            facts: Arc::new(Facts { learnt, assumptions, ..Facts::default() }),
            ..Levels::new(reduction)
        }
    }

    /// Knows only what the setup depends on.
    pub fn for_replay(&self) -> Self {
        let levels = Levels { sees_all: true, ..Levels::new(self.reduction.min(Reduction::Off)) };
        let Learnt { preloads, from_setup, .. } = &*locked(&self.facts.learnt);
        locked(&levels.facts.learnt).preloads.clone_from(preloads);
        from_setup.iter().for_each(|&location| levels.expose_from_setup(location));
        levels
    }

    pub fn reduction(&self) -> Reduction {
        self.reduction
    }

    /// Puts all that has been learnt into effect, and gives the classes to initialise.
    pub fn begin_round(&mut self, program: &Program) -> Vec<ClassId> {
        let facts = self.facts.clone();
        let learnt = locked(&facts.learnt);
        facts.is_stale.store(false, Ordering::Relaxed);
        self.standings.clear();
        self.tracked = Arc::new(learnt.tracked.clone());
        self.observed = Arc::new(learnt.observed.clone());
        self.has_refuted = false;
        for (&location, &usage) in &learnt.promoted {
            let is_guarded = match usage {
                Usage::Access => self.reduction == Reduction::Full,
                Usage::Locking => self.reduction > Reduction::Off && !program.settings.observe_locks,
                Usage::Probe => false,
            };
            self.set(location, if is_guarded { Standing::Guarded } else { Standing::Visible });
        }
        if self.reduction < Reduction::Full {
            self.set(Location::NESTING, Standing::Visible);
        }
        if self.reduction <= Reduction::Off {
            self.set(Location::LIVENESS, Standing::Visible);
        }
        if self.reduction == Reduction::Reference {
            self.set(Location::LOADING, Standing::Visible);
        }
        if self.is_exposed(Location::LOADING) { Vec::new() } else { learnt.preloads.clone() }
    }

    /// `None` is a thread that stands for its twins too, and so has nothing to itself.
    #[inline]
    pub fn begin_step(&mut self, thread: Option<u32>) {
        self.running = thread.map_or(NOBODY, |thread| thread as u16);
    }

    #[inline(always)]
    fn standing(&self, location: Location) -> Standing {
        self.standings.get(location.0 as usize).copied().unwrap_or_default()
    }

    fn set(&mut self, location: Location, standing: Standing) {
        let index = location.0 as usize;
        self.standings.resize(self.standings.len().max(index + 1), Standing::Untouched);
        self.standings[index] = standing;
    }

    /// Whether the running thread may make this access, with nothing to learn from it.
    #[inline(always)]
    pub fn is_known_free(&self, location: Location, is_write: bool) -> bool {
        match self.standing(location) {
            Standing::ReadByMany => !is_write,
            Standing::ReadBy(thread) => !is_write && thread == self.running,
            Standing::WrittenBy(thread) => thread == self.running,
            _ => false,
        }
    }

    /// Whether it is free only for the rest of this round.
    #[inline(always)]
    pub fn is_refuted(&self, location: Location) -> bool {
        self.standing(location) == Standing::Refuted
    }

    /// Whether this machine has used the location as a free one in this round.
    pub fn has_been_free(&self, location: Location) -> bool {
        !matches!(self.standing(location), Standing::Untouched | Standing::Guarded | Standing::Visible)
    }

    /// Whether some action of this round went by as free or guarded and was not. Footprints may then lack
    /// what orders two accesses.
    pub fn has_refuted(&self) -> bool {
        self.has_refuted
    }

    /// The level of a location that the running thread is about to use.
    #[inline]
    pub fn classify(&mut self, program: &Program, location: Location, is_write: bool, usage: Usage) -> Level {
        match self.standing(location) {
            Standing::Visible => Level::Visible,
            Standing::Guarded if usage == Usage::Probe => {
                self.has_refuted = true;
                self.expose(location);
                Level::Visible
            }
            Standing::Guarded => Level::Guarded,
            Standing::Refuted => Level::Free,
            _ if self.is_known_free(location, is_write) => Level::Free,
            _ => self.learn(program, location, is_write, usage),
        }
    }

    #[cold]
    fn learn(&mut self, program: &Program, location: Location, is_write: bool, usage: Usage) -> Level {
        let is_seen = if self.sees_all {
            // A visible queue, or monitor that is only asked about, would make the library take another way.
            location.part() != Some(Part::Queue) && (is_write || usage != Usage::Locking)
        } else {
            self.reduction <= Reduction::Off
                && location.part() == Some(Part::Contents)
                && program.location(location).is_users_variable
        };
        if is_seen {
            self.set(location, Standing::Visible);
            return Level::Visible;
        }
        let mut learnt = locked(&self.facts.learnt);
        let is_observed = learnt.observed.contains(&location);
        let users = learnt.users.entry(location).or_default();
        *users =
            if is_write && is_observed { Standing::Refuted } else { users.after(self.running, is_write) };
        let standing = *users;
        if standing == Standing::Refuted {
            self.has_refuted = true;
            learnt.promoted.entry(location).or_insert(if is_observed { Usage::Probe } else { usage });
            self.facts.is_stale.store(true, Ordering::Relaxed);
        }
        drop(learnt);
        self.set(location, standing);
        Level::Free
    }

    /// Whether the location is visible in this round.
    #[inline]
    pub fn is_exposed(&self, location: Location) -> bool {
        self.standing(location) == Standing::Visible
    }

    /// Whether this round knows that one thread writes the location and another uses it.
    #[inline]
    pub fn is_contended(&self, location: Location) -> bool {
        self.contended_level(location).is_some()
    }

    /// Its level, if so.
    #[inline(always)]
    pub fn contended_level(&self, location: Location) -> Option<Level> {
        match self.standing(location) {
            Standing::Guarded => Some(Level::Guarded),
            Standing::Visible => Some(Level::Visible),
            _ => None,
        }
    }

    /// Makes a location visible from the next round on.
    #[inline]
    pub fn expose(&self, location: Location) {
        if !self.is_exposed(location) {
            locked(&self.facts.learnt).promoted.insert(location, Usage::Probe);
            self.facts.is_stale.store(true, Ordering::Relaxed);
        }
    }

    /// The same, and has the setup run again.
    pub fn expose_from_setup(&self, location: Location) {
        self.expose(location);
        let known = &mut locked(&self.facts.learnt).from_setup;
        if !known.contains(&location) {
            known.push(location);
        }
    }

    /// Rises whenever the setup must be run again.
    pub fn setup_number(&self) -> usize {
        locked(&self.facts.learnt).from_setup.len()
    }

    /// Before the search begins, nothing has relied on a location's level yet.
    pub fn expose_now(&mut self, location: Location) {
        locked(&self.facts.learnt).promoted.insert(location, Usage::Probe);
        self.set(location, Standing::Visible);
    }

    /// For a property that reads a location: exposes it if it has been written, or else as soon as it is.
    pub fn observe(&self, location: Location) {
        if self.is_observed(location) {
            return;
        }
        let mut learnt = locked(&self.facts.learnt);
        // The reference search learns about finer locations than this one.
        let is_written = self.reduction == Reduction::Reference
            || learnt.promoted.contains_key(&location)
            || matches!(learnt.users.get(&location), Some(Standing::WrittenBy(_)));
        if learnt.observed.insert(location) && is_written {
            drop(learnt);
            self.expose(location);
            // The uses that were learnt do not say who writes it.
            self.facts.is_stale.fetch_or(self.is_exposed(Location::NARROWING), Ordering::Relaxed);
        }
    }

    pub fn is_observed(&self, location: Location) -> bool {
        self.observed.contains(&location)
    }

    /// Forgets which locations threads share, since that depends on whether main is watched while it runs alone.
    pub fn forget_sharing(&self) {
        let Learnt { users, promoted, racy, observed, from_setup, .. } = &mut *locked(&self.facts.learnt);
        promoted.retain(|location, _| {
            location.part().is_none() && *location >= Location::CLOCK
                || racy.contains(location)
                || from_setup.contains(location)
        });
        users.clear();
        observed.clear();
    }

    /// The locations that may be accessed early, if any.
    pub fn early(&self) -> Option<FxHashSet<Location>> {
        let learnt = locked(&self.facts.learnt);
        let allowed = learnt.early.iter().filter(|entry| *entry.1).map(|entry| *entry.0);
        Some(FxHashSet::from_iter(allowed)).filter(|locations| !locations.is_empty())
    }

    /// From the next round on, unless it has been refuted.
    pub fn allow_early(&self, location: Location) {
        if let Entry::Vacant(new) = locked(&self.facts.learnt).early.entry(location) {
            new.insert(true);
            self.facts.is_stale.store(true, Ordering::Relaxed);
        }
    }

    pub fn refute_early(&self, location: Location) {
        if locked(&self.facts.learnt).early.insert(location, false) == Some(true) {
            self.facts.is_stale.store(true, Ordering::Relaxed);
        }
    }

    pub fn note_race(&self, location: Location) {
        locked(&self.facts.learnt).racy.insert(location);
    }

    pub fn note_decisive(&self, location: Location) {
        locked(&self.facts.learnt).decisive.insert(location);
    }

    pub fn has_decisive_race(&self) -> bool {
        let learnt = locked(&self.facts.learnt);
        // The program may have replaced the console, and read back what it printed.
        let may_read_output = self.is_exposed(Location::LOADING);
        learnt.racy.iter().any(|location| may_read_output || learnt.decisive.contains(location))
    }

    pub fn note_foreign_race(&self, location: Location) {
        locked(&self.facts.learnt).racy_in_jars.insert(location);
    }

    pub fn racy_in_jars(&self) -> Vec<Location> {
        locked(&self.facts.learnt).racy_in_jars.iter().copied().collect()
    }

    pub fn uses(&self) -> &Uses {
        &self.uses
    }

    pub fn note_use(&self, thread: u32, used: Use) {
        if !self.uses.has(thread, used) {
            locked(&self.facts.learnt).uses.add(thread, used);
            self.facts.is_stale.fetch_or(!self.is_trial, Ordering::Relaxed);
        }
    }

    /// Assumes the uses that have been learnt.
    pub fn adopt_uses(&mut self) {
        self.uses = Arc::new(locked(&self.facts.learnt).uses.clone());
    }

    /// Forgets the uses if the objects that they name lie elsewhere in this round.
    pub fn place_uses(&mut self, first_top: u32) {
        let uses = &mut locked(&self.facts.learnt).uses;
        if uses.first_top != first_top {
            *uses = Uses::default();
            uses.first_top = first_top;
        }
    }

    pub fn begin_trial(&mut self) {
        self.is_trial = true;
    }

    pub fn end_trial(&mut self) {
        self.is_trial = false;
    }

    pub fn tracked(&self) -> &Tracked {
        &self.tracked
    }

    /// Gives up the path unless this round has kept track of `fact`. The next round will.
    pub fn demand(&self, fact: Fact) -> Flow<()> {
        if self.tracked.has(fact) {
            return Ok(());
        }
        locked(&self.facts.learnt).tracked.add(fact);
        self.facts.is_stale.store(true, Ordering::Relaxed);
        Err(Stop::Abandon)
    }

    pub fn racy(&self) -> Vec<Location> {
        locked(&self.facts.learnt).racy.iter().copied().collect()
    }

    /// Asks for a library class to be initialised before the next round, so that it splits no states.
    pub fn preload(&self, class: ClassId) {
        let preloads = &mut locked(&self.facts.learnt).preloads;
        if !preloads.contains(&class) {
            preloads.push(class);
            self.facts.is_stale.store(true, Ordering::Relaxed);
        }
    }

    #[inline]
    pub fn is_stale(&self) -> bool {
        self.facts.is_stale.load(Ordering::Relaxed)
    }

    #[inline]
    pub fn assumptions(&self) -> &Assumptions {
        &self.facts.assumptions
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_is_refuted_exactly_when_two_users_meet_and_one_writes() {
        let uses = [(0, false), (0, true), (1, false), (1, true), (NOBODY, false), (NOBODY, true)];
        for number in 0..uses.len().pow(4) {
            let history = [0, 1, 2, 3].map(|place| uses[number / uses.len().pow(place) % uses.len()]);
            let standing =
                history.iter().fold(Standing::Untouched, |now, &(thread, writes)| now.after(thread, writes));
            let meets_another = |thread| history.iter().any(|other| other.0 != thread || thread == NOBODY);
            let is_contended = history.iter().any(|&(thread, writes)| writes && meets_another(thread));
            assert_eq!(standing == Standing::Refuted, is_contended, "{history:?}");
        }
    }
}
