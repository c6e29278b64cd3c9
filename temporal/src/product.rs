//! The state graph run in step with a property's automaton.

use std::collections::hash_map::Entry;

use interleaf_scheduler::{Choice, Fault};
use rustc_hash::FxHashMap;

use crate::automaton::{Automaton, Obligations};
use crate::graph::{Graph, INITIAL, Knowledge, NOWHERE, StateId, narrow};

/// Numbered breadth-first, so a smaller node is no further from the start.
pub(crate) type NodeId = u32;

/// Told how many bytes an analysis holds; an error ends the analysis.
pub(crate) type Watch<'a> = dyn Fn(usize) -> Result<(), Fault> + 'a;

const NODES_BETWEEN_WATCHES: usize = 1024;
/// The index, and the scratch space of the cycle search.
const EXTRA_BYTES_PER_NODE: usize = 80;
/// The edge by which a run that has ended repeats its last state.
const REPEAT: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub source: NodeId,
    pub target: NodeId,
    /// Which of the source state's edges this follows.
    edge: u32,
}

struct Node {
    state: StateId,
    owed: Obligations,
    /// The link by which the node was first reached, unless it is a start.
    way_in: Option<u32>,
}

pub(crate) struct Product<'a> {
    pub graph: &'a Graph,
    pub untils: Obligations,
    nodes: Vec<Node>,
    links: Vec<Link>,
    /// Node `n` has the links from `first_links[n]` to `first_links[n + 1]`.
    first_links: Vec<u32>,
}

impl<'a> Product<'a> {
    /// Builds what is reachable through expanded states.
    pub fn build(
        graph: &'a Graph,
        property: usize,
        automaton: &mut Automaton,
        watch: &Watch,
    ) -> Result<Product<'a>, Fault> {
        let starts = automaton.successors(None, graph.label(INITIAL, property))?;
        let mut nodes: Vec<_> =
            starts.iter().map(|&owed| Node { state: INITIAL, owed, way_in: None }).collect();
        let mut index: FxHashMap<_, _> = starts.iter().map(|&owed| (INITIAL, owed)).zip(0..).collect();
        let (mut links, mut first_links) = (Vec::new(), vec![0]);
        let mut source = 0;
        while let Some(&Node { state, owed, .. }) = nodes.get(source) {
            if source % NODES_BETWEEN_WATCHES == 0 {
                watch(nodes.len() * (size_of::<Node>() + EXTRA_BYTES_PER_NODE) + size_of_val(&links[..]))?;
            }
            let edges = graph.edges(state);
            let repeat = edges.is_empty().then_some((REPEAT, state));
            for (edge, state) in (0..).zip(edges.iter().map(|edge| edge.target)).chain(repeat) {
                if state == NOWHERE || graph.knowledge(state) == Knowledge::Unexpanded {
                    continue;
                }
                for &owed in automaton.successors(Some(owed), graph.label(state, property))? {
                    let target = match index.entry((state, owed)) {
                        Entry::Occupied(known) => *known.get(),
                        Entry::Vacant(new) => {
                            nodes.push(Node { state, owed, way_in: Some(narrow(links.len())?) });
                            *new.insert(narrow(nodes.len() - 1)?)
                        }
                    };
                    links.push(Link { source: source as NodeId, target, edge });
                }
            }
            first_links.push(narrow(links.len())?);
            source += 1;
        }
        Ok(Product { graph, untils: automaton.untils(), nodes, links, first_links })
    }

    pub fn nodes(&self) -> std::ops::Range<NodeId> {
        0..self.nodes.len() as NodeId
    }

    pub fn state(&self, node: NodeId) -> StateId {
        self.nodes[node as usize].state
    }

    pub fn owed(&self, node: NodeId) -> Obligations {
        self.nodes[node as usize].owed
    }

    pub fn enabled(&self, node: NodeId) -> impl Iterator<Item = u32> {
        self.graph.enabled(self.state(node))
    }

    pub fn links(&self, node: NodeId) -> &[Link] {
        &self.links[self.first_links[node as usize] as usize..self.first_links[node as usize + 1] as usize]
    }

    /// `None` where the run has ended.
    pub fn choice(&self, link: &Link) -> Option<Choice> {
        self.graph.edges(self.state(link.source)).get(link.edge as usize).map(|edge| edge.choice)
    }

    /// A shortest way from a start.
    pub fn way_to(&self, node: NodeId) -> Vec<Link> {
        let way_in = |node: NodeId| self.nodes[node as usize].way_in.map(|link| self.links[link as usize]);
        let mut way: Vec<_> = std::iter::successors(way_in(node), |link| way_in(link.source)).collect();
        way.reverse();
        way
    }
}
