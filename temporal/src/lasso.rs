//! A short run that the automaton accepts.

use std::collections::VecDeque;

use interleaf_scheduler::Choice;
use rustc_hash::FxHashMap;

use crate::fairness::{Fairness, Shares, fair_component};
use crate::graph::StateId;
use crate::product::{Link, NodeId, Product};

/// Without a cycle, either the run ends after `path` or nothing that follows can mend it.
pub(crate) struct Lasso {
    pub path: Vec<Choice>,
    pub cycle: Vec<Choice>,
}

pub(crate) fn find(product: &Product, fairness: Fairness) -> Option<Lasso> {
    if let Some(beyond_repair) = product.nodes().find(|&node| product.owed(node) == 0) {
        return Some(tighten(steps(product, &product.way_to(beyond_repair)), Vec::new()));
    }
    let component = fair_component(product, fairness)?;
    let entry = *component.first()?;
    let cycle = fair_cycle(product, &component, entry, fairness);
    Some(tighten(steps(product, &product.way_to(entry)), steps(product, &cycle)))
}

/// Goes to the nearest thing that acceptance or fairness still asks for, until only the way home is left.
fn fair_cycle(product: &Product, component: &[NodeId], entry: NodeId, fairness: Fairness) -> Vec<Link> {
    let mut cycle = Vec::new();
    let mut shares = Shares::default();
    shares.add_state(product.enabled(entry));
    let mut always_owed = product.untils & product.owed(entry);
    let mut here = entry;
    loop {
        let wronged = shares.wronged(fairness);
        let satisfied = wronged.is_empty() && always_owed == 0;
        if satisfied && here == entry && !cycle.is_empty() {
            return cycle;
        }
        let helps = |link: &Link| {
            let runs = |&thread: &u32| link.choice.is_some_and(|choice| choice.thread == thread);
            let is_disabled = |&thread: &u32| product.enabled(link.target).all(|other| other != thread);
            (satisfied && link.target == entry)
                || always_owed & !product.owed(link.target) != 0
                || wronged.iter().any(runs)
                || (fairness == Fairness::Weak && wronged.iter().any(is_disabled))
        };
        for link in nearest(product, component, here, helps) {
            here = link.target;
            always_owed &= product.owed(here);
            shares.add_state(product.enabled(here));
            if let Some(choice) = link.choice {
                shares.add_step(choice.thread);
            }
            cycle.push(link);
        }
    }
}

/// A shortest way within `component` that ends in a `wanted` link.
fn nearest(
    product: &Product,
    component: &[NodeId],
    start: NodeId,
    wanted: impl Fn(&Link) -> bool,
) -> Vec<Link> {
    let mut ways_in: FxHashMap<NodeId, Option<Link>> = FxHashMap::from_iter([(start, None)]);
    let mut queue = VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        for link in product.links(node).iter().filter(|link| component.binary_search(&link.target).is_ok()) {
            if wanted(link) {
                let mut way: Vec<_> =
                    std::iter::successors(Some(*link), |link| ways_in[&link.source]).collect();
                way.reverse();
                return way;
            }
            ways_in.entry(link.target).or_insert_with(|| {
                queue.push_back(link.target);
                Some(*link)
            });
        }
    }
    unreachable!("a fair component holds all that its cycles need")
}

fn steps(product: &Product, links: &[Link]) -> Vec<(StateId, Choice)> {
    links.iter().filter_map(|link| Some((product.state(link.source), link.choice?))).collect()
}

/// Spells the same run in fewer steps: the automaton may need several turns where the program has one.
fn tighten(mut path: Vec<(StateId, Choice)>, mut cycle: Vec<(StateId, Choice)>) -> Lasso {
    let length = cycle.len();
    let is_period =
        |&period: &usize| length.is_multiple_of(period) && cycle[period..] == cycle[..length - period];
    if let Some(period) = (1..=length).find(is_period) {
        cycle.truncate(period);
        let shared = path.iter().rev().zip(cycle.iter().rev().cycle()).take_while(|(a, b)| a == b).count();
        path.truncate(path.len() - shared);
        cycle.rotate_right(shared % period);
    }
    let choices = |steps: Vec<(StateId, Choice)>| steps.into_iter().map(|(_, choice)| choice).collect();
    Lasso { path: choices(path), cycle: choices(cycle) }
}
