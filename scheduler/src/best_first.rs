//! The searches that expand the best-ranked state first: breadth-first, random and the heuristics.
//!
//! A queued state is a node in a tree of choices. To reach one, the system rewinds to the last node that
//! it shares with the current path, and repeats the steps from there.

use std::collections::BTreeSet;

use crate::endless::Escapes;
use crate::expansion::{Expander, Frontier, Successor};
use crate::round::Round;
use crate::run::Halt;
use crate::search::Rank;
use crate::traps::TrapFinder;
use crate::walker::Walker;
use crate::{Choice, Cut, Heuristic, System};

/// How many of a path's last steps `Heuristic::Interleaving` looks at.
const HISTORY: usize = 30;

#[derive(Clone, Copy)]
pub struct Order {
    pub heuristic: Heuristic,
    pub add_depth: bool,
    pub queue_limit: Option<usize>,
    pub beam: bool,
}

#[derive(Clone, Copy)]
struct Node {
    parent: usize,
    successor: Successor,
    depth: u32,
    preemptions: u32,
}

struct Tree<'a, S> {
    order: Order,
    custom: Option<Rank<'a, S>>,
    nodes: Vec<Node>,
    /// Ranks and nodes. Among equals the oldest comes first, which keeps paths short and close together.
    queue: BTreeSet<(i64, usize)>,
    /// The node being expanded.
    current: usize,
    /// The thread that led to the current node, if it could go on.
    running: Option<u32>,
    /// For each thread, the last expanded node that it led to, counted in expansions.
    last_ran: Vec<i64>,
    expansions: i64,
    random: fastrand::Rng,
}

impl<S> Tree<'_, S> {
    fn grow(&mut self, successor: Successor) -> Node {
        let parent = self.nodes[self.current];
        let preempts = self.running.is_some_and(|thread| thread != successor.choice.thread);
        let preemptions = parent.preemptions + u32::from(preempts);
        let node = Node { parent: self.current, successor, depth: parent.depth + 1, preemptions };
        self.nodes.push(node);
        node
    }

    fn begin_expansion(&mut self, choices: &[Choice]) {
        let thread = self.nodes[self.current].successor.choice.thread;
        let goes_on = self.current != 0 && choices.iter().any(|choice| choice.thread == thread);
        self.running = goes_on.then_some(thread);
        self.expansions += 1;
        self.last_ran.resize(self.last_ran.len().max(thread as usize + 1), 0);
        self.last_ran[thread as usize] = self.expansions;
    }

    fn recent_runs(&self, thread: u32) -> i64 {
        let ancestors = std::iter::successors(Some(self.current), |&node| Some(self.nodes[node].parent));
        let recent = ancestors.take_while(|&node| node != 0).zip((1..=HISTORY as i64).rev());
        recent.filter(|&(node, _)| self.nodes[node].successor.choice.thread == thread).map(|run| run.1).sum()
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + self.queue.len() * 2 * size_of::<(i64, usize)>()
    }
}

impl<S> Frontier<S> for Tree<'_, S> {
    fn rank(&mut self, system: &mut S, choice: Choice) -> i64 {
        self.custom.map_or(0, |rank| rank(system, choice))
    }

    fn add(&mut self, successor: Successor, custom_rank: i64) {
        let node = self.grow(successor);
        let (depth, thread) = (i64::from(node.depth), successor.choice.thread);
        let rank = match self.order.heuristic {
            Heuristic::Shallowest => depth,
            Heuristic::Deepest => -depth,
            Heuristic::Random => i64::from(self.random.u32(..)),
            Heuristic::FewestPreemptions => i64::from(node.preemptions),
            Heuristic::Interleaving => self.recent_runs(thread),
            Heuristic::GlobalSwitch => {
                HISTORY as i64
                    - (self.expansions - self.last_ran.get(thread as usize).unwrap_or(&0)).min(HISTORY as i64)
            }
            Heuristic::Custom => 0,
        };
        let rank = custom_rank.saturating_add(rank + if self.order.add_depth { depth } else { 0 });
        self.queue.insert((rank, self.nodes.len() - 1));
    }
}

/// The nodes on the system's current path, each with its mark.
struct Cursor<M> {
    trail: Vec<(usize, M)>,
    way: Vec<usize>,
}

impl<M> Cursor<M> {
    fn go_to<S: System<Mark = M>>(
        &mut self,
        walker: &mut Walker<S>,
        nodes: &[Node],
        mut node: usize,
    ) -> Result<(), Halt> {
        while self.trail.get(nodes[node].depth as usize).is_none_or(|&(on_trail, _)| on_trail != node) {
            self.way.push(node);
            node = nodes[node].parent;
        }
        let shared = nodes[node].depth as usize;
        walker.counts.backtracks += u64::from(shared < walker.path.len());
        self.trail.truncate(shared + 1);
        walker.path.truncate(shared);
        walker.system.rewind(self.mark());
        while let Some(node) = self.way.pop() {
            walker.follow(nodes[node].successor.choice)?;
            self.trail.push((node, walker.system.mark()));
        }
        Ok(())
    }

    fn mark(&self) -> &M {
        &self.trail.last().expect("the trail starts at the root").1
    }
}

pub fn search<S: System>(round: &Round<S>, system: &mut S, order: Order) -> Result<(), Halt> {
    let search = round.run.search;
    let nowhere =
        Successor { choice: Choice { thread: 0, option: 0 }, state: system.fingerprint(), is_trapped: false };
    let mut tree = Tree {
        order,
        custom: search.rank,
        nodes: vec![Node { parent: 0, successor: nowhere, depth: 0, preemptions: 0 }],
        queue: BTreeSet::from([(0, 0)]),
        current: 0,
        running: None,
        last_ran: Vec::new(),
        expansions: 0,
        random: crate::hunt::random_stream(&search.options, 0),
    };
    let mut cursor = Cursor { trail: vec![(0, system.mark())], way: Vec::new() };
    let mut walker = Walker::new(round, system);
    let mut expander = Expander::default();
    let mut traps = TrapFinder::default();
    let mut escapes = Escapes::default();
    // Looking for traps comes last, as a look goes depth first and so may never end.
    let mut leaves = Vec::new();
    walker.claim_current()?;
    loop {
        while let Some((_, node)) = tree.queue.pop_first() {
            if order.beam && !tree.queue.is_empty() {
                tree.queue.clear();
                round.gap.get_or_init(|| Cut::Beam);
            }
            cursor.go_to(&mut walker, &tree.nodes, node)?;
            tree.current = node;
            let (known_nodes, is_trapped) = (tree.nodes.len(), tree.nodes[node].successor.is_trapped);
            if !walker.enter_state(&mut expander.choices)? {
                continue;
            }
            tree.begin_expansion(&expander.choices);
            if is_trapped {
                expander.spread_trap(&mut walker, cursor.mark(), &mut tree)?;
            }
            expander.expand(&mut walker, cursor.mark(), &mut tree)?;
            if tree.nodes.len() == known_nodes && !is_trapped {
                let is_open = search.hangs.is_some() && !walker.saw_way_out;
                leaves.extend((is_open || walker.system.has_last_resorts()).then_some(node));
            }
            while let Some(limit) = order.queue_limit.filter(|&limit| tree.queue.len() > limit) {
                tree.queue.pop_last();
                round.gap.get_or_init(|| Cut::Queue(limit));
            }
            walker.search_bytes = tree.bytes();
        }
        let Some(leaf) = leaves.pop() else { return Ok(()) };
        cursor.go_to(&mut walker, &tree.nodes, leaf)?;
        walker.saw_way_out = false;
        escapes.note(&mut walker, tree.nodes[leaf].successor.state, true)?;
        if let Some(way) = traps.find(&mut walker)? {
            tree.current = leaf;
            for &choice in way {
                tree.grow(Successor { choice, ..nowhere });
                tree.current = tree.nodes.len() - 1;
            }
            tree.nodes[tree.current].successor.is_trapped = true;
            tree.queue.insert((0, tree.current));
        }
    }
}
