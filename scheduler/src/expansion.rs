//! Expanding one state: the step that every exhaustive search is made of.
//!
//! All choices are tried before any is followed. The system can then compare sibling steps, and the
//! visited set's cache misses overlap with the steps that follow them.

use crate::run::Halt;
use crate::visited::{SETTLED, TRAPPED};
use crate::walker::Walker;
use crate::{Choice, Event, Fingerprint, System, side_by_side};

/// Successors are claimed in batches of this size, so a huge data choice needs no huge buffer.
const BATCH: usize = 64;

/// A way to a state that this worker has claimed.
#[derive(Clone, Copy)]
pub struct Successor {
    pub choice: Choice,
    /// Zero in a search that claims a state only as it enters it.
    pub state: Fingerprint,
    /// The state is in a trap, and is to be expanded with its last resorts.
    pub is_trapped: bool,
}

/// Receives the successors of a state, lowest thread first.
pub trait Frontier<S> {
    /// Called in the state after `choice`, before that is known to be new.
    fn rank(&mut self, _system: &mut S, _choice: Choice) -> i64 {
        0
    }

    fn add(&mut self, successor: Successor, rank: i64);
}

#[derive(Default)]
pub struct Expander {
    /// The current state's, as `Walker::enter_state` lists them.
    pub choices: Vec<Choice>,
    last_resorts: Vec<Choice>,
    batch: Vec<(Fingerprint, Choice, i64)>,
}

impl Expander {
    /// Tries `choices` from the state at `mark`, and returns there.
    #[inline]
    pub fn expand<S: System>(
        &mut self,
        walker: &mut Walker<S>,
        mark: &S::Mark,
        frontier: &mut impl Frontier<S>,
    ) -> Result<(), Halt> {
        let Expander { choices, batch, .. } = self;
        side_by_side(
            walker,
            |walker| walker.system,
            mark,
            choices,
            |walker, choice| {
                if walker.try_step(choice)? {
                    let state = walker.fingerprint();
                    walker.claims.prefetch(state);
                    batch.push((state, choice, frontier.rank(walker.system, choice)));
                }
                if batch.len() == BATCH { claim_batch(batch, walker, frontier) } else { Ok(()) }
            },
        )?;
        walker.announce(Event::Expanded)?;
        claim_batch(batch, walker, frontier)
    }

    #[inline]
    pub fn list_last_resorts<S: System>(&mut self, walker: &Walker<S>) -> &[Choice] {
        self.last_resorts.clear();
        walker.system.last_resorts(&mut self.last_resorts);
        &self.last_resorts
    }

    /// Passes on the unclaimed neighbours of a trapped state, which are in the same trap.
    #[cold]
    pub fn spread_trap<S: System>(
        &mut self,
        walker: &mut Walker<S>,
        mark: &S::Mark,
        frontier: &mut impl Frontier<S>,
    ) -> Result<(), Halt> {
        self.choices.clear();
        walker.system.choices(&mut self.choices);
        for &choice in &self.choices {
            if walker.step(choice)? {
                let state = walker.fingerprint();
                if walker.raise(state, TRAPPED | SETTLED)? & TRAPPED == 0 {
                    let rank = frontier.rank(walker.system, choice);
                    frontier.add(Successor { choice, state, is_trapped: true }, rank);
                }
            }
            walker.system.rewind(mark);
        }
        // The sibling checks must see a last resort beside the steps that it may race with.
        walker.system.last_resorts(&mut self.choices);
        self.choices.sort_unstable();
        Ok(())
    }
}

#[inline]
fn claim_batch<S: System>(
    batch: &mut Vec<(Fingerprint, Choice, i64)>,
    walker: &mut Walker<S>,
    frontier: &mut impl Frontier<S>,
) -> Result<(), Halt> {
    for &(state, choice, rank) in &*batch {
        if walker.claim(state)? {
            frontier.add(Successor { choice, state, is_trapped: false }, rank);
        }
    }
    batch.clear();
    Ok(())
}
