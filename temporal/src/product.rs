//! The state graph run in step with a property's automaton.

use std::cell::RefCell;
use std::iter::successors;

use indexmap::IndexSet;
use interleaf_scheduler::{Choice, Fault};
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use crate::automaton::{Automaton, Obligations};
use crate::graph::{Graph, INITIAL, Knowledge, NOWHERE, StateId, narrow};
use crate::property::{APPLIES, Formula, Label};

/// Numbered breadth-first, so a smaller node is no further from the start.
pub(crate) type NodeId = u32;

/// Told how many bytes an analysis holds; an error ends the analysis.
pub(crate) type Watch<'a> = dyn Fn(usize) -> Result<(), Fault> + 'a;

const NODES_BETWEEN_WATCHES: NodeId = 1024;
/// The scratch space of the cycle search.
const EXTRA_BYTES_PER_NODE: usize = 24;
const NO_NODE: NodeId = NodeId::MAX;
/// Owed by a run that is not judged yet. No automaton has this bit.
const BEGINNING: Obligations = 1 << 63;

/// Steps at the start of a run that change nothing that its unknown conditions rest on. The state before
/// such a step is only a less known copy of the next, and so need not be judged.
pub(crate) type QuietSteps = FxHashSet<(StateId, Choice)>;

/// Which runs count as violating a formula, if some conditions are unknown.
#[derive(Clone, Copy)]
pub(crate) enum Reading<'a> {
    /// Those that do whatever the values, from the start or after some quiet steps.
    Certain { quiet: &'a QuietSteps },
    /// Those that do with some values.
    Possible,
    /// The same, after all their quiet steps. If the judging `must_begin`, a run that has no others counts too.
    PossibleAfter { quiet: &'a QuietSteps, must_begin: bool },
}

impl Reading<'_> {
    /// What may be owed after a state with `label`, if none before it was judged.
    fn begin(
        self,
        automaton: &mut Automaton,
        label: Label,
        mut add: impl FnMut(Obligations),
    ) -> Result<(), Fault> {
        let is_known = label & APPLIES != 0;
        if is_known || !matches!(self, Reading::PossibleAfter { .. }) {
            automaton.successors(None, label)?.iter().copied().for_each(&mut add);
        }
        if !is_known && !matches!(self, Reading::Possible) {
            add(BEGINNING);
        }
        Ok(())
    }

    fn is_quiet(self, state: StateId, choice: Choice) -> bool {
        match self {
            Reading::Certain { quiet } | Reading::PossibleAfter { quiet, .. } => {
                quiet.contains(&(state, choice))
            }
            Reading::Possible => false,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub source: NodeId,
    pub target: NodeId,
    /// `None` where the run has ended, and repeats its last state.
    pub choice: Option<Choice>,
}

#[derive(Clone, Copy)]
struct Node {
    state: StateId,
    /// A place among the product's sets of obligations.
    owed: u32,
    /// From which it was first reached, unless it is a start.
    parent: NodeId,
    /// The one before it with the same state.
    previous: NodeId,
}

/// It keeps no links, but works them out when they are asked for.
pub(crate) struct Product<'a> {
    pub graph: &'a Graph,
    pub untils: Obligations,
    property: usize,
    reading: Reading<'a>,
    automaton: RefCell<Automaton>,
    obligations: IndexSet<Obligations, FxBuildHasher>,
    nodes: Vec<Node>,
    /// For each state.
    last_nodes: Vec<NodeId>,
}

/// A choice, and the state and the obligations that it leads to.
type Moves = SmallVec<[(Option<Choice>, StateId, Obligations); 8]>;

impl<'a> Product<'a> {
    /// Builds what is reachable through expanded states.
    pub fn build(
        graph: &'a Graph,
        property: usize,
        formula: &Formula,
        reading: Reading<'a>,
        watch: &Watch,
    ) -> Result<Product<'a>, Fault> {
        let mut automaton = Automaton::refuting(formula, !matches!(reading, Reading::Certain { .. }));
        let mut starts = Vec::new();
        reading.begin(&mut automaton, graph.label(INITIAL, property), |owed| starts.push(owed))?;
        let accepts_waiting = matches!(reading, Reading::PossibleAfter { must_begin: true, .. });
        let mut product = Product {
            graph,
            untils: automaton.untils() | if accepts_waiting { 0 } else { BEGINNING },
            property,
            reading,
            automaton: automaton.into(),
            obligations: IndexSet::default(),
            nodes: Vec::new(),
            last_nodes: vec![NO_NODE; graph.len()],
        };
        starts.into_iter().try_for_each(|owed| product.add(INITIAL, owed, NO_NODE))?;
        let mut source = 0;
        while product.nodes().contains(&source) {
            if source % NODES_BETWEEN_WATCHES == 0 {
                let nodes = product.nodes.len() * (size_of::<Node>() + EXTRA_BYTES_PER_NODE);
                watch(nodes + size_of_val(&product.last_nodes[..]))?;
            }
            product
                .moves(source)?
                .into_iter()
                .try_for_each(|(_, state, owed)| product.add(state, owed, source))?;
            source += 1;
        }
        Ok(product)
    }

    fn add(&mut self, state: StateId, owed: Obligations, parent: NodeId) -> Result<(), Fault> {
        if self.find(state, owed).is_none() {
            let previous = std::mem::replace(&mut self.last_nodes[state as usize], narrow(self.nodes.len())?);
            self.nodes.push(Node {
                state,
                owed: self.obligations.insert_full(owed).0 as u32,
                parent,
                previous,
            });
        }
        Ok(())
    }

    fn find(&self, state: StateId, owed: Obligations) -> Option<NodeId> {
        let known = |node: NodeId| Some(node).filter(|&node| node != NO_NODE);
        let last = known(self.last_nodes[state as usize]);
        successors(last, |&node| known(self.nodes[node as usize].previous))
            .find(|&node| self.owed(node) == owed)
    }

    fn moves(&self, node: NodeId) -> Result<Moves, Fault> {
        let Product { graph, property, reading, .. } = *self;
        let (from, owed, mut moves) = (self.state(node), self.owed(node), Moves::new());
        let automaton = &mut *self.automaton.borrow_mut();
        let repeat = graph.targets(from).is_empty().then_some((None, from));
        for (choice, state) in graph.edges(from).map(|edge| (Some(edge.choice), edge.target)).chain(repeat) {
            if state == NOWHERE || graph.knowledge(state) == Knowledge::Unexpanded {
                continue;
            }
            let (label, mut add) = (graph.label(state, property), |owed| moves.push((choice, state, owed)));
            if owed != BEGINNING {
                automaton.successors(Some(owed), label)?.iter().copied().for_each(add);
            } else if choice.is_none_or(|choice| reading.is_quiet(from, choice)) {
                reading.begin(automaton, label, add)?;
            } else {
                for owed in automaton.successors(None, graph.label(from, property))?.to_vec() {
                    automaton.successors(Some(owed), label)?.iter().copied().for_each(&mut add);
                }
            }
        }
        Ok(moves)
    }

    pub fn nodes(&self) -> std::ops::Range<NodeId> {
        0..self.nodes.len() as NodeId
    }

    pub fn state(&self, node: NodeId) -> StateId {
        self.nodes[node as usize].state
    }

    pub fn owed(&self, node: NodeId) -> Obligations {
        self.obligations[self.nodes[node as usize].owed as usize]
    }

    pub fn enabled(&self, node: NodeId) -> impl Iterator<Item = u32> {
        self.graph.enabled(self.state(node))
    }

    pub fn links(&self, source: NodeId) -> SmallVec<[Link; 8]> {
        const BUILT: &str = "the build has made every move";
        let link =
            |(choice, state, owed)| Link { source, target: self.find(state, owed).expect(BUILT), choice };
        self.moves(source).expect(BUILT).into_iter().map(link).collect()
    }

    /// Whether a link leads from the node to itself.
    pub fn has_loop(&self, node: NodeId) -> bool {
        let targets = self.graph.targets(self.state(node));
        (targets.is_empty() || targets.contains(&self.state(node)))
            && self.links(node).iter().any(|link| link.target == node)
    }

    /// A shortest way from a start.
    pub fn way_to(&self, node: NodeId) -> Vec<Link> {
        let way_in = |node: NodeId| {
            let parent = Some(self.nodes[node as usize].parent).filter(|&parent| parent != NO_NODE)?;
            self.links(parent).into_iter().find(|link| link.target == node)
        };
        let mut way: Vec<_> = successors(way_in(node), |link| way_in(link.source)).collect();
        way.reverse();
        way
    }
}
