//! All that the workers of a round have found, which they share under one lock.

use interleaf_scheduler::{Cut, Fault, Finding, Fingerprint, Statistics};

use super::agenda::Agenda;
use super::index::Index;
use super::tree::Tree;
use super::worker::Expansion;
use crate::graph::{Graph, Knowledge, NOWHERE, StateId};
use crate::property::APPLIES;

/// How many more states a stale round expands, to learn more before the restart.
const GRACE: usize = 200;

/// When the workers stop, so that the graph can be analysed.
#[derive(Default)]
pub(crate) struct Pause {
    /// Once so many states are expanded.
    pub at: usize,
    /// At a state in which one of these properties' condition is false.
    pub invariants: Vec<usize>,
    pub after_finding: bool,
}

pub(crate) struct Chart {
    pub graph: Graph,
    pub statistics: Statistics,
    /// What the inspectors have found, each distinct violation once.
    pub findings: Vec<Finding>,
    /// Set if the depth limit left something out.
    pub gap: Option<Cut>,
    /// Whether a run was dropped at a step that an inspector objected to.
    pub dropped_a_run: bool,
    pub expanded: usize,
    /// The invariants that have caused the pause.
    pub suspects: Vec<usize>,
    pub is_whole: bool,
    pub(super) is_paused: bool,
    pub(super) tree: Tree,
    /// Of the workers' copies.
    pub(super) system_bytes: usize,
    index: Index,
    agenda: Agenda,
    pause: Pause,
    grace: usize,
    targets: Vec<StateId>,
}

impl Chart {
    pub(super) fn new(initial: Fingerprint, statistics: Statistics) -> Self {
        let (mut graph, mut index) = (Graph::default(), Index::default());
        assert_eq!(index.number(initial), Ok(graph.add_state()));
        Chart {
            graph,
            statistics: Statistics { new_states: 1, ..statistics },
            findings: Vec::new(),
            gap: None,
            dropped_a_run: false,
            expanded: 0,
            suspects: Vec::new(),
            is_whole: false,
            is_paused: false,
            tree: Tree::default(),
            system_bytes: 0,
            index,
            agenda: Agenda::new(),
            pause: Pause::default(),
            grace: GRACE,
            targets: Vec::new(),
        }
    }

    pub(super) fn resume(&mut self, pause: Pause) {
        (self.pause, self.is_paused, self.system_bytes) = (pause, false, 0);
        self.suspects.clear();
        self.agenda.gather();
    }

    /// The state that this worker expands next. `None` during a pause, and while it must wait.
    pub(super) fn take(&mut self, worker: usize) -> Option<StateId> {
        if self.is_paused {
            return None;
        }
        let next = self.agenda.take(worker, &mut self.graph);
        if next.is_none() && self.agenda.is_idle() {
            // The analysis can use the room.
            (self.is_whole, self.is_paused, self.index) = (true, true, Index::default());
        }
        next
    }

    pub(super) fn record(&mut self, worker: usize, expansion: &Expansion) -> Result<(), Fault> {
        let Expansion { state, depth, knowledge, shape, successors, .. } = expansion;
        let first_new = self.graph.len() as StateId;
        self.statistics.count_state(*depth, &shape.choices);
        self.targets.clear();
        for (&choice, successor) in shape.choices.iter().zip(successors) {
            let target = successor.map_or(Ok(NOWHERE), |fingerprint| self.index.number(fingerprint))?;
            if target as usize == self.graph.len() {
                self.statistics.new_states += 1;
                self.tree.add(*state, choice);
                self.graph.add_state();
            } else if target != NOWHERE {
                self.statistics.matched_states += 1;
            }
            self.targets.push(target);
        }
        self.graph.expand(*state, shape, &self.targets, *knowledge)?;
        self.agenda.provisional.extend((*knowledge == Knowledge::Provisional).then_some(*state));
        self.agenda.finish(worker, *depth, first_new..self.graph.len() as StateId);
        self.is_paused |= self.calls_for_pause(expansion);
        Ok(())
    }

    fn calls_for_pause(&mut self, Expansion { shape, is_stale, .. }: &Expansion) -> bool {
        if *is_stale {
            self.grace = self.grace.saturating_sub(1);
            return self.grace == 0;
        }
        self.expanded += 1;
        let is_false = |&&property: &&usize| shape.labels[property] & (APPLIES | 1) == APPLIES;
        self.suspects.extend(self.pause.invariants.iter().filter(is_false));
        self.expanded >= self.pause.at
            || !self.suspects.is_empty()
            || self.pause.after_finding && !self.findings.is_empty()
    }

    /// The bytes that so many more states may take at once.
    pub(super) fn growth(&self, more: usize) -> usize {
        self.index.growth(more)
    }

    pub(super) fn memory(&self) -> usize {
        self.index.memory() + self.graph.memory() + self.tree.memory()
    }
}
