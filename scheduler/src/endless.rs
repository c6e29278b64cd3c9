//! Finds the sets of states that no choice leaves, and has them judged.
//!
//! A state *escapes* once it is known to reach an end, or such a set that has been found. A depth-first search
//! learns that for nothing: all the states on its way escape as soon as one has a successor that does. Only a
//! state that has no new successor and none that escapes starts a [look](crate::traps), and a graph without
//! cycles has few of those.
//!
//! A program that works for ever has one vast set, which a look would go through again. So a long look asks the
//! judge whether every thread is at work from where it stands. A set that holds a state which leads there holds all
//! that the judge saw too, and so is no hang unless another execution ends. If one does, the round is repeated.
//!
//! A last resort counts as a way out even where it is not due, so no set is found that a timeout could leave.

use std::sync::atomic::Ordering::Relaxed;

use crate::run::Halt;
use crate::traps::{Settled, Terrain, TrapFinder};
use crate::visited::ESCAPES;
use crate::walker::Walker;
use crate::{Choice, Fault, Fingerprint, System, Violation};

/// Says whether a program hangs in the states that it can reach from the current one.
pub trait HangJudge<S>: Sync {
    /// `None` if those have a way out, or take more steps than allowed. The system must be left where it is.
    fn judge(&self, system: &mut S, evidence: Evidence) -> Result<Option<Suspicion>, Fault>;

    /// Whether so many steps show that no set of states which holds the current one is a hang, as long as no
    /// execution ends. The system must be left where it is.
    fn sees_work(&self, system: &mut S, most_steps: u64) -> Result<bool, Fault>;
}

#[derive(Clone, Copy, Debug)]
pub struct Evidence {
    /// Whether some other execution is known to end.
    pub another_ends: bool,
    /// `None` if the search has found that no choice leaves the set.
    pub most_steps: Option<u64>,
}

pub struct Suspicion {
    pub violation: Violation,
    /// If not, it is a violation only if another execution turns out to end.
    pub is_certain: bool,
}

pub(crate) struct Escapes<Mark> {
    /// States that lead to the one being expanded, and are not yet known to escape.
    open: Vec<Fingerprint>,
    finder: TrapFinder<Fingerprint, Edge, Mark>,
}

impl<Mark> Default for Escapes<Mark> {
    fn default() -> Self {
        Self { open: Vec::new(), finder: TrapFinder::default() }
    }
}

impl<Mark> Escapes<Mark> {
    /// The walker has jumped to a state that those before need not lead to.
    #[inline]
    pub fn forget_way(&mut self) {
        self.open.clear();
    }

    /// To be called once the successors of `state` have been claimed. The walker is in that state or, if it
    /// has only one, in its successor.
    #[inline]
    pub fn note<S>(&mut self, walker: &mut Walker<S>, state: Fingerprint, is_leaf: bool) -> Result<(), Halt>
    where
        S: System<Mark = Mark>,
    {
        if walker.round.run.search.hangs.is_none() && !walker.system.narrows() || !walker.options.match_states
        {
            return Ok(());
        }
        self.open.push(state);
        if !std::mem::take(&mut walker.saw_way_out) {
            if !is_leaf {
                return Ok(());
            }
            self.look(walker)?;
        }
        self.open.drain(..).try_for_each(|state| walker.raise(state, ESCAPES).map(drop))
    }

    #[cold]
    fn look<S: System<Mark = Mark>>(&mut self, walker: &mut Walker<S>) -> Result<(), Halt> {
        // What a stale round finds counts for nothing.
        if walker.system.is_stale() {
            return Ok(());
        }
        let (start, first, depth) = (walker.system.mark(), walker.fingerprint(), walker.path.len());
        let mut terrain = Everywhere { walker, passed: 0 };
        let Settled { clear, trap, way } = self.finder.look(&mut terrain, first)?;
        walker.system.rewind(&start);
        // The search itself may never take a last resort that is on the way.
        let trap = if way.iter().any(|edge| edge.is_last_resort) { &[] } else { trap };
        if !trap.is_empty() && walker.system.narrows() {
            walker.system.stop_narrowing();
            return Ok(());
        }
        let is_ours = match trap.iter().min() {
            Some(&least) => walker.raise(least, ESCAPES)? & ESCAPES == 0,
            None => false,
        };
        clear.iter().chain(trap).try_for_each(|&state| walker.raise(state, ESCAPES).map(drop))?;
        if is_ours {
            way.iter().try_for_each(|edge| walker.follow(edge.choice))?;
            walker.judge_hang(None)?;
            walker.path.truncate(depth);
            walker.system.rewind(&start);
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Edge {
    choice: Choice,
    is_last_resort: bool,
}

/// The graph of all choices, last resorts included.
struct Everywhere<'w, 'a, S: System> {
    walker: &'w mut Walker<'a, S>,
    passed: usize,
}

/// About what a look holds for each state that it has passed.
const BYTES_PER_STATE: usize = 160;

/// A look asks the judge when it has passed this many states, and again whenever it has passed twice as many.
const LONG_LOOK: usize = 128;

impl<S: System> Everywhere<'_, '_, S> {
    fn sees_work(&mut self) -> Result<bool, Halt> {
        let Walker { round, system, claims, .. } = &mut *self.walker;
        // Narrowing needs a way to an end, and a round with effects that last cannot be repeated.
        let may_ask = self.passed >= LONG_LOOK
            && self.passed.is_power_of_two()
            && !(round.has_end.load(Relaxed) || system.narrows() || system.needs_order());
        let Some(judge) = round.run.search.hangs.filter(|_| may_ask) else { return Ok(false) };
        // The judge does not poll, and so must not keep the visited set from growing.
        claims.release();
        let sees_work =
            judge.sees_work(system, self.passed as u64 / 4).map_err(|fault| round.run.end(fault.into()))?;
        round.assumes_no_end.fetch_or(sees_work, Relaxed);
        Ok(sees_work)
    }
}

impl<S: System> Terrain for Everywhere<'_, '_, S> {
    type State = Fingerprint;
    type Edge = Edge;
    type Mark = S::Mark;
    type Error = Halt;

    fn enter(
        &mut self,
        state: Fingerprint,
        depth: usize,
        edges: &mut Vec<Edge>,
    ) -> Result<Option<S::Mark>, Halt> {
        let Walker { options, path, .. } = self.walker;
        let is_too_deep = options.limits.depth.is_some_and(|limit| path.len() + depth >= limit);
        if is_too_deep || self.walker.raise(state, 0)? & ESCAPES != 0 || self.sees_work()? {
            return Ok(None);
        }
        let walker = &mut *self.walker;
        self.passed += 1;
        walker.search_bytes = walker.search_bytes.max(self.passed * BYTES_PER_STATE);
        let mut choices = Vec::new();
        walker.system.choices(&mut choices);
        if walker.system.narrows() {
            walker.system.narrow(&mut choices);
        }
        let ordinary = choices.len();
        walker.system.last_resorts(&mut choices);
        edges.extend(
            (0..).zip(choices).map(|(index, choice)| Edge { choice, is_last_resort: index >= ordinary }),
        );
        Ok((ordinary > 0).then(|| walker.system.mark()))
    }

    fn cross(&mut self, from: &S::Mark, edge: Edge) -> Result<Option<Fingerprint>, Halt> {
        self.walker.cross(from, edge.choice)
    }
}
