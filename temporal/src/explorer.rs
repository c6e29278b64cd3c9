//! Builds the state graph of one round, a state at a time, and shows it to the safety inspectors.
//!
//! The order is depth first, which costs one extra step for each state, but only down to a horizon that
//! recedes once all above it is done. So an endless path cannot hide a violation near the start.

use std::collections::hash_map::Entry;

use interleaf_scheduler::{
    Choice, Cut, Event, Evidence, Fault, Finding, Fingerprint, Search, Settled, Statistics, Step, Supervisor,
    Suspicion, System, TrapFinder, side_by_side,
};
use rustc_hash::FxHashMap;

use crate::components::Components;
use crate::graph::{Edge, Graph, INITIAL, Knowledge, NOWHERE, StateId, narrow};
use crate::specification::Specification;
use crate::tree::Tree;

const FIRST_HORIZON: usize = 64;
const HORIZON_GROWTH: usize = 4;

/// What stays the same from round to round.
pub(crate) struct Setting<'a, S> {
    pub specification: &'a Specification<'a, S>,
    pub search: &'a Search<'a, S>,
    pub supervisor: &'a Supervisor<'a, S>,
}

pub(crate) struct Explorer<'a, S: System> {
    setting: &'a Setting<'a, S>,
    pub system: &'a mut S,
    pub graph: Graph,
    pub tree: Tree<S>,
    pub statistics: Statistics,
    /// What the inspectors have found, each distinct violation once.
    pub findings: Vec<Finding>,
    /// Set if the depth limit left something out.
    pub gap: Option<Cut>,
    /// Whether a run was dropped at a step that an inspector objected to.
    pub dropped_a_run: bool,
    index: FxHashMap<Fingerprint, StateId>,
    /// States to expand, the next one last.
    pending: Vec<StateId>,
    beyond_horizon: Vec<StateId>,
    horizon: usize,
    /// States whose last resorts are still to be decided.
    provisional: Vec<StateId>,
    traps: TrapFinder<StateId, StateId, ()>,
    choices: Vec<Choice>,
    edges: Vec<Edge>,
}

impl<'a, S: System> Explorer<'a, S> {
    /// `system` must be in its initial state.
    pub fn new(setting: &'a Setting<'a, S>, system: &'a mut S, statistics: Statistics) -> Self {
        let mut graph = Graph::new(setting.specification.properties.len());
        Explorer {
            setting,
            index: FxHashMap::from_iter([(system.fingerprint(), graph.add_state())]),
            graph,
            tree: Tree::new(system),
            system,
            statistics: Statistics { new_states: 1, ..statistics },
            findings: Vec::new(),
            gap: None,
            dropped_a_run: false,
            pending: vec![INITIAL],
            beyond_horizon: Vec::new(),
            horizon: FIRST_HORIZON,
            provisional: Vec::new(),
            traps: TrapFinder::default(),
            choices: Vec::new(),
            edges: Vec::new(),
        }
    }

    /// Expands one state and returns it, or `None` when the graph is whole.
    pub fn advance(&mut self) -> Result<Option<StateId>, Fault> {
        if self.pending.is_empty() && !self.beyond_horizon.is_empty() {
            self.horizon = self.horizon.saturating_mul(HORIZON_GROWTH);
            self.pending.extend(self.beyond_horizon.drain(..).rev());
        }
        if self.pending.is_empty() {
            self.decide_last_resorts();
        }
        let Some(state) = self.pending.pop() else { return Ok(None) };
        self.expand(state)?;
        self.statistics.instructions = self.system.instructions();
        self.setting.supervisor.report(&self.statistics)?;
        Ok(Some(state))
    }

    fn expand(&mut self, state: StateId) -> Result<(), Fault> {
        self.statistics.steps += self.tree.go_to(self.system, state)? as u64;
        let knowledge = self.list_choices(state);
        let depth = self.tree.depth(state);
        self.statistics.count_state(depth, &self.choices);
        let ended = self.choices.is_empty();
        self.setting.specification.label(self.system, &mut self.graph, state, ended)?;

        self.edges.clear();
        self.edges.extend(self.choices.iter().map(|&choice| Edge { choice, target: NOWHERE }));
        if ended {
            self.announce(Event::Ended);
        } else if let Some(limit) = self.setting.search.options.limits.depth.filter(|&limit| depth >= limit) {
            self.gap = Some(Cut::Depth(limit));
        } else {
            let first_new = self.graph.len() as StateId;
            let (mark, choices) = (self.system.mark(), std::mem::take(&mut self.choices));
            self.edges.clear();
            side_by_side(
                self,
                |explorer| explorer.system,
                &mark,
                &choices,
                |explorer, choice| {
                    let target = explorer.try_choice(state, choice)?;
                    explorer.edges.push(Edge { choice, target });
                    Ok::<_, Fault>(())
                },
            )?;
            self.choices = choices;
            self.announce(Event::Expanded);
            let new = first_new..self.graph.len() as StateId;
            if depth < self.horizon {
                self.pending.extend(new.rev())
            } else {
                self.beyond_horizon.extend(new)
            }
        }
        self.graph.expand(state, &self.edges, knowledge)
    }

    /// A state is expanded a second time if its last resorts turn out to be due.
    fn list_choices(&mut self, state: StateId) -> Knowledge {
        self.choices.clear();
        self.system.choices(&mut self.choices);
        let ordinary = self.choices.len();
        self.system.last_resorts(&mut self.choices);
        if self.choices.len() > ordinary && self.graph.knowledge(state) == Knowledge::Unexpanded {
            self.choices.truncate(ordinary);
            self.provisional.push(state);
            return Knowledge::Provisional;
        }
        self.choices.sort_unstable();
        Knowledge::Complete
    }

    fn try_choice(&mut self, from: StateId, choice: Choice) -> Result<StateId, Fault> {
        let is_full = self.index.len() == self.index.capacity();
        self.setting.supervisor.check(self.memory(), if is_full { 2 * self.index_memory() } else { 0 })?;
        self.statistics.steps += 1;
        self.statistics.backtracks += 1;
        if self.system.step(choice)? == Step::Abandoned {
            return Ok(NOWHERE);
        }
        if self.announce(Event::Stepped(choice)) {
            self.dropped_a_run = true;
            return Ok(NOWHERE);
        }
        match self.index.entry(self.system.fingerprint()) {
            Entry::Occupied(known) => {
                self.statistics.matched_states += 1;
                Ok(*known.get())
            }
            Entry::Vacant(new) => {
                narrow(self.graph.len())?;
                self.statistics.new_states += 1;
                self.tree.add(from, choice);
                Ok(*new.insert(self.graph.add_state()))
            }
        }
    }

    /// Returns whether an inspector objects.
    fn announce(&mut self, event: Event) -> bool {
        let mut violations = Vec::new();
        for inspector in self.setting.search.inspectors {
            inspector.inspect(event, self.system, &mut violations);
        }
        let objects = !violations.is_empty();
        for violation in violations {
            let is_known = |known: &Finding| {
                !self.setting.search.options.multiple_errors || known.violation.is_same_as(&violation)
            };
            if !self.findings.iter().any(is_known) {
                let mut path = self.tree.path();
                if let Event::Stepped(choice) = event {
                    path.push(choice);
                }
                self.findings.push(Finding { violation, path, cycle: Vec::new() });
            }
        }
        objects
    }

    /// Queues the states of each trap for their second expansion.
    fn decide_last_resorts(&mut self) {
        for first in self.provisional.drain(..) {
            let Ok(Settled { clear, trap, .. }) = self.traps.look(&mut self.graph, first);
            clear.iter().for_each(|&state| self.graph.learn(state, Knowledge::Complete));
            trap.iter().for_each(|&state| self.graph.learn(state, Knowledge::Trapped));
            self.pending.extend(trap);
        }
    }

    /// Has each set of states judged that no choice leaves. Gives the suspicions that are left. The graph must
    /// be whole.
    pub fn judge_hangs(&mut self) -> Result<Vec<Finding>, Fault> {
        let Some(judge) = self.setting.search.hangs else { return Ok(Vec::new()) };
        let (graph, mut entrances) = (&self.graph, Vec::new());
        let targets = |state| graph.edges(state).iter().map(|edge| edge.target);
        let mut component_of = vec![NOWHERE; graph.len()];
        Components::default().split(&Vec::from_iter(0..graph.len() as StateId), targets, |members| {
            members.iter().for_each(|&state| component_of[state as usize] = members[0]);
            let stays = |target: StateId| component_of.get(target as usize) == Some(&members[0]);
            let is_closed =
                members.iter().all(|&state| targets(state).len() > 0 && targets(state).all(stays));
            entrances.extend(members.iter().min().filter(|_| is_closed));
        });
        let evidence = Evidence { another_ends: self.statistics.end_states > 0, most_steps: None };
        let mut suspicions = Vec::new();
        for entrance in entrances {
            self.tree.go_to(self.system, entrance)?;
            let Some(Suspicion { violation, is_certain }) = judge.judge(self.system, evidence)? else {
                continue;
            };
            let list: &mut Vec<Finding> = if is_certain { &mut self.findings } else { &mut suspicions };
            let wants_more = !is_certain || self.setting.search.options.multiple_errors;
            if !list.iter().any(|known| !wants_more || known.violation.is_same_as(&violation)) {
                list.push(Finding { violation, path: self.tree.path(), cycle: Vec::new() });
            }
        }
        Ok(suspicions)
    }

    fn index_memory(&self) -> usize {
        self.index.capacity() * size_of::<(Fingerprint, StateId)>()
    }

    pub fn memory(&self) -> usize {
        self.index_memory() + self.graph.memory() + self.tree.memory() + self.system.memory()
    }
}
