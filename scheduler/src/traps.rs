//! Finds the states in which last resorts are due.
//!
//! A *trap* is a bottom strongly connected component of the graph of ordinary choices, all of whose
//! states have last resorts. Those are taken in every state of a trap, and nowhere else.
//!
//! No edges are stored. The state of a trap that is claimed last has no new successor, whatever the order
//! and the number of workers, so it is enough to look from such states. The look is Tarjan's algorithm,
//! cut short at the first way out or the first component. All that it passed can reach that point, and
//! so is settled for good: over a whole search, the looks cost about one more step for each state.

use rustc_hash::FxHashMap;

use crate::run::Halt;
use crate::visited::{SETTLED, TRAPPED};
use crate::walker::Walker;
use crate::{Choice, Fingerprint, System};

pub struct TrapFinder<S: System> {
    /// The states passed, in order.
    passed: Vec<Fingerprint>,
    numbers: FxHashMap<Fingerprint, usize>,
    frames: Vec<Frame<S::Mark>>,
    untried: Vec<Choice>,
    /// From the first frame to the last.
    way: Vec<Choice>,
}

struct Frame<M> {
    mark: M,
    number: usize,
    lowest_reached: usize,
    untried_start: usize,
}

impl<S: System> TrapFinder<S> {
    pub fn new() -> Self {
        Self {
            passed: Vec::new(),
            numbers: FxHashMap::default(),
            frames: Vec::new(),
            untried: Vec::new(),
            way: Vec::new(),
        }
    }

    /// Looks from the current state, and returns there. If that finds an unclaimed trap, this gives the way
    /// to one of its states, which the caller must expand as trapped.
    pub fn find(&mut self, walker: &mut Walker<S>) -> Result<Option<&[Choice]>, Halt> {
        if !walker.options.match_states {
            return Ok(None);
        }
        let start = walker.system.mark();
        let entrance = self.look(walker)?;
        walker.system.rewind(&start);
        let is_ours = match entrance {
            Some(state) => walker.raise(state, TRAPPED)? & TRAPPED == 0,
            None => false,
        };
        // Clearing costs the map's capacity, which one long look may have made large.
        if self.numbers.capacity() > 64 * (self.passed.len() + 16) {
            self.numbers = FxHashMap::default();
        }
        self.numbers.clear();
        for state in self.passed.drain(..) {
            walker.raise(state, SETTLED)?;
        }
        Ok(is_ours.then_some(&self.way))
    }

    fn look(&mut self, walker: &mut Walker<S>) -> Result<Option<Fingerprint>, Halt> {
        self.frames.clear();
        self.untried.clear();
        self.way.clear();
        let first = walker.fingerprint();
        if !self.enter(walker, first)? {
            return Ok(None);
        }
        loop {
            let frame = self.frames.last_mut().expect("the first frame closes a component at the latest");
            if self.untried.len() == frame.untried_start {
                let Frame { number, lowest_reached, .. } = *frame;
                if lowest_reached == number {
                    return Ok(Some(self.passed[number]));
                }
                self.frames.pop();
                self.way.pop();
                let parent = self.frames.last_mut().expect("the first frame reaches nothing lower");
                parent.lowest_reached = parent.lowest_reached.min(lowest_reached);
                continue;
            }
            let choice = self.untried.pop().expect("the frame has a choice left");
            walker.system.rewind(&frame.mark);
            if !walker.peek_step(choice)? {
                return Ok(None);
            }
            let state = walker.fingerprint();
            if let Some(&number) = self.numbers.get(&state) {
                frame.lowest_reached = frame.lowest_reached.min(number);
                continue;
            }
            self.way.push(choice);
            if walker.is_past_depth_limit(walker.path.len() + self.way.len()) || !self.enter(walker, state)? {
                return Ok(None);
            }
        }
    }

    /// Returns false if the current state ends the look.
    fn enter(&mut self, walker: &mut Walker<S>, state: Fingerprint) -> Result<bool, Halt> {
        let untried_start = self.untried.len();
        walker.system.last_resorts(&mut self.untried);
        if self.untried.len() == untried_start || walker.raise(state, 0)? & SETTLED != 0 {
            return Ok(false);
        }
        self.untried.truncate(untried_start);
        walker.system.choices(&mut self.untried);
        self.untried[untried_start..].reverse();
        let number = self.passed.len();
        self.passed.push(state);
        self.numbers.insert(state, number);
        self.frames.push(Frame { mark: walker.system.mark(), number, lowest_reached: number, untried_start });
        Ok(true)
    }
}
