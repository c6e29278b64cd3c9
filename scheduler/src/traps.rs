//! Finds the states in which last resorts are due.
//!
//! A *trap* is a bottom strongly connected component of the graph of ordinary choices, all of whose
//! states have last resorts. Those are taken in every state of a trap, and nowhere else.
//!
//! A *look* is Tarjan's algorithm, cut short at the first way out or the first component. All that it passed
//! can reach that point, and so is *settled* for good: over a whole search, the looks cost about one more
//! step for each state.
//!
//! No edges need be stored. The state of a trap that is claimed last has no new successor, whatever the order
//! and the number of workers, so it is enough to look from such states.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::run::Halt;
use crate::visited::{SETTLED, TRAPPED};
use crate::walker::Walker;
use crate::{Choice, Fingerprint, System};

/// The graph of ordinary choices, whether it is stored or made by running a system.
pub trait Terrain {
    type State: Copy + Eq + Hash;
    type Edge: Copy;
    /// What it takes to come back to a state.
    type Mark;
    type Error;

    /// Appends the edges of `state`, which the look has just reached by `depth` edges.
    /// `None` if it has no last resorts, or is settled.
    fn enter(
        &mut self,
        state: Self::State,
        depth: usize,
        edges: &mut Vec<Self::Edge>,
    ) -> Result<Option<Self::Mark>, Self::Error>;

    /// `None` if the edge leads to no state, which is a way out too.
    fn cross(&mut self, from: &Self::Mark, edge: Self::Edge) -> Result<Option<Self::State>, Self::Error>;
}

/// The states that one look has settled.
pub struct Settled<'a, State, Edge> {
    /// These are in no trap.
    pub clear: &'a [State],
    /// A whole trap, or else nothing.
    pub trap: &'a [State],
    /// From the first state to one of the trap's.
    pub way: &'a [Edge],
}

/// Scratch space for looks into a [`Terrain`] with these types.
pub struct TrapFinder<State, Edge, Mark> {
    /// The states passed, in order.
    passed: Vec<State>,
    numbers: FxHashMap<State, usize>,
    frames: Vec<Frame<Mark>>,
    untried: Vec<Edge>,
    /// From the first frame to the last.
    way: Vec<Edge>,
}

struct Frame<Mark> {
    mark: Mark,
    number: usize,
    lowest_reached: usize,
    untried_start: usize,
}

impl<State, Edge, Mark> Default for TrapFinder<State, Edge, Mark> {
    fn default() -> Self {
        Self {
            passed: Vec::new(),
            numbers: FxHashMap::default(),
            frames: Vec::new(),
            untried: Vec::new(),
            way: Vec::new(),
        }
    }
}

impl<State: Copy + Eq + Hash, Edge: Copy, Mark> TrapFinder<State, Edge, Mark> {
    /// Looks from `first`. The caller must remember which states that has settled.
    pub fn look<T>(&mut self, terrain: &mut T, first: State) -> Result<Settled<'_, State, Edge>, T::Error>
    where
        T: Terrain<State = State, Edge = Edge, Mark = Mark>,
    {
        // Clearing costs the map's capacity, which one long look may have made large.
        if self.numbers.capacity() > 64 * (self.passed.len() + 16) {
            self.numbers = FxHashMap::default();
        }
        self.numbers.clear();
        self.passed.clear();
        self.frames.clear();
        self.untried.clear();
        self.way.clear();
        let mut next = Some(first);
        while let Some(state) = next {
            if let Some(&number) = self.numbers.get(&state) {
                self.way.pop();
                self.reach(number);
            } else {
                let (number, untried_start) = (self.passed.len(), self.untried.len());
                let Some(mark) = terrain.enter(state, self.way.len(), &mut self.untried)? else { break };
                self.untried[untried_start..].reverse();
                self.passed.push(state);
                self.numbers.insert(state, number);
                self.frames.push(Frame { mark, number, lowest_reached: number, untried_start });
            }
            while let Some(done) = self.frames.pop_if(|frame| frame.untried_start == self.untried.len()) {
                if done.lowest_reached == done.number {
                    let (clear, trap) = self.passed.split_at(done.number);
                    return Ok(Settled { clear, trap, way: &self.way });
                }
                self.way.pop();
                self.reach(done.lowest_reached);
            }
            let edge = self.untried.pop().expect("the last frame has an edge left");
            self.way.push(edge);
            next = terrain.cross(&self.last_frame().mark, edge)?;
        }
        Ok(Settled { clear: &self.passed, trap: &[], way: &[] })
    }

    fn reach(&mut self, number: usize) {
        let frame = self.last_frame();
        frame.lowest_reached = frame.lowest_reached.min(number);
    }

    fn last_frame(&mut self) -> &mut Frame<Mark> {
        self.frames.last_mut().expect("the first frame closes a component at the latest")
    }
}

impl<Mark> TrapFinder<Fingerprint, Choice, Mark> {
    /// Looks from the current state, and returns there. If that finds an unclaimed trap, this gives the way
    /// to one of its states, which the caller must expand as trapped.
    pub(crate) fn find<S>(&mut self, walker: &mut Walker<S>) -> Result<Option<&[Choice]>, Halt>
    where
        S: System<Mark = Mark>,
    {
        if !walker.options.match_states {
            return Ok(None);
        }
        let (start, first) = (walker.system.mark(), walker.fingerprint());
        let Settled { clear, trap, .. } = self.look(walker, first)?;
        walker.system.rewind(&start);
        let is_ours = match trap.first() {
            Some(&entrance) => walker.raise(entrance, TRAPPED)? & TRAPPED == 0,
            None => false,
        };
        for &state in clear.iter().chain(trap) {
            walker.raise(state, SETTLED)?;
        }
        Ok(is_ours.then_some(&self.way))
    }
}

impl<S: System> Terrain for Walker<'_, S> {
    type State = Fingerprint;
    type Edge = Choice;
    type Mark = S::Mark;
    type Error = Halt;

    fn enter(
        &mut self,
        state: Fingerprint,
        depth: usize,
        choices: &mut Vec<Choice>,
    ) -> Result<Option<S::Mark>, Halt> {
        if self.is_past_depth_limit(self.path.len() + depth) {
            return Ok(None);
        }
        if !self.system.has_last_resorts() || self.raise(state, 0)? & SETTLED != 0 {
            return Ok(None);
        }
        self.system.choices(choices);
        Ok(Some(self.system.mark()))
    }

    fn cross(&mut self, from: &S::Mark, choice: Choice) -> Result<Option<Fingerprint>, Halt> {
        self.system.rewind(from);
        Ok(self.peek_step(choice)?.then(|| self.fingerprint()))
    }
}
