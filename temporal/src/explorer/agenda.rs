//! Which state each worker expands next.
//!
//! The order is depth first, which costs one extra step for each state, but only down to a horizon that
//! recedes once all above it is done. So an endless path cannot hide a violation near the start.

use std::ops::Range;

use interleaf_scheduler::{Settled, TrapFinder};

use crate::graph::{Graph, INITIAL, Knowledge, StateId};

const FIRST_HORIZON: usize = 64;
const HORIZON_GROWTH: usize = 4;

pub(super) struct Agenda {
    /// For each worker, the states to expand, the next one last.
    stacks: Vec<Vec<StateId>>,
    /// How many are being expanded.
    busy: usize,
    beyond_horizon: Vec<StateId>,
    horizon: usize,
    /// States whose last resorts are still to be decided.
    pub provisional: Vec<StateId>,
    traps: TrapFinder<StateId, StateId, ()>,
}

impl Agenda {
    pub fn new() -> Self {
        let (beyond_horizon, provisional, traps) = Default::default();
        Agenda {
            stacks: vec![vec![INITIAL]],
            busy: 0,
            beyond_horizon,
            horizon: FIRST_HORIZON,
            provisional,
            traps,
        }
    }

    /// For a first worker that goes on alone.
    pub fn gather(&mut self) {
        self.stacks = vec![self.stacks.concat()];
    }

    /// `None` if this worker must wait for the others, or nothing is left.
    pub fn take(&mut self, worker: usize, graph: &mut Graph) -> Option<StateId> {
        if self.stacks.len() <= worker {
            self.stacks.resize(worker + 1, Vec::new());
        }
        if self.stacks[worker].is_empty() {
            self.stacks[worker] = if self.is_idle() { self.next_wave(graph) } else { self.steal() };
        }
        self.stacks[worker].pop().inspect(|_| self.busy += 1)
    }

    /// Ends an expansion at this depth, which has found the `new` states.
    pub fn finish(&mut self, worker: usize, depth: usize, new: Range<StateId>) {
        self.busy -= 1;
        if depth < self.horizon {
            self.stacks[worker].extend(new.rev());
        } else {
            self.beyond_horizon.extend(new);
        }
    }

    pub fn is_idle(&self) -> bool {
        self.busy == 0 && self.stacks.iter().all(Vec::is_empty)
    }

    fn steal(&mut self) -> Vec<StateId> {
        let fullest = self.stacks.iter_mut().max_by_key(|stack| stack.len());
        fullest.map(|stack| stack.drain(..stack.len() / 2).collect()).unwrap_or_default()
    }

    /// The states beyond the horizon or, if there are none, those of each trap for their second expansion.
    fn next_wave(&mut self, graph: &mut Graph) -> Vec<StateId> {
        if !self.beyond_horizon.is_empty() {
            self.horizon = self.horizon.saturating_mul(HORIZON_GROWTH);
            return self.beyond_horizon.drain(..).rev().collect();
        }
        let mut trapped = Vec::new();
        for first in self.provisional.drain(..) {
            let Ok(Settled { clear, trap, .. }) = self.traps.look(graph, first);
            clear.iter().for_each(|&state| graph.learn(state, Knowledge::Complete));
            trap.iter().for_each(|&state| graph.learn(state, Knowledge::Trapped));
            trapped.extend(trap);
        }
        trapped
    }
}
