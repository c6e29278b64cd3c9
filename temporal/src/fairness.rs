//! Finds a part of the product in which a run can stay for ever, accepted and fair.
//!
//! A run that stays in a strongly connected component can tour all of it, which satisfies every demand of
//! the form "again and again" that any run in it satisfies. So one look at each component decides
//! acceptance and weak fairness. Strong fairness can also be met by avoiding the states in which a thread
//! is enabled: those are removed and the rest is split again. Each such split rules out a thread for good,
//! so the work is the size of the product, times at worst the number of threads.

use crate::components::Components;
use crate::graph::Knowledge;
use crate::product::{Link, NodeId, Product};

/// Which endless runs count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fairness {
    /// All of them.
    None,
    /// A thread that stays enabled runs in the end.
    #[default]
    Weak,
    /// A thread that is enabled again and again runs in the end.
    Strong,
}

/// What each thread gets from a tour of some states and steps.
#[derive(Default)]
pub(crate) struct Shares {
    states: usize,
    threads: Vec<Share>,
}

#[derive(Clone, Copy, Default)]
struct Share {
    enabled_in: usize,
    runs: bool,
}

/// A thread's part in a cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Runs,
    /// It runs, but changes nothing. Only a replay tells this from `Runs`.
    Spins,
    AlwaysEnabled,
    SometimesEnabled,
    NeverEnabled,
}

impl Shares {
    pub fn add_state(&mut self, enabled: impl Iterator<Item = u32>) {
        self.states += 1;
        enabled.for_each(|thread| self.of(thread).enabled_in += 1);
    }

    pub fn add_step(&mut self, thread: u32) {
        self.of(thread).runs = true;
    }

    fn of(&mut self, thread: u32) -> &mut Share {
        if self.threads.len() <= thread as usize {
            self.threads.resize(thread as usize + 1, Share::default());
        }
        &mut self.threads[thread as usize]
    }

    pub fn role(&self, thread: u32) -> Role {
        match self.threads.get(thread as usize).copied().unwrap_or_default() {
            Share { runs: true, .. } => Role::Runs,
            Share { enabled_in: 0, .. } => Role::NeverEnabled,
            Share { enabled_in, .. } if enabled_in == self.states => Role::AlwaysEnabled,
            Share { .. } => Role::SometimesEnabled,
        }
    }

    /// The threads to which the tour is unfair.
    pub fn wronged(&self, fairness: Fairness) -> Vec<u32> {
        let is_wronged = |&thread: &u32| match self.role(thread) {
            Role::AlwaysEnabled => fairness != Fairness::None,
            Role::SometimesEnabled => fairness == Fairness::Strong,
            Role::Runs | Role::Spins | Role::NeverEnabled => false,
        };
        (0..self.threads.len() as u32).filter(is_wronged).collect()
    }
}

/// The nodes of a component, in order.
pub(crate) type Component = Vec<NodeId>;

/// Of the components whose full tour is accepted and fair, the one nearest to the start.
pub(crate) fn fair_component(product: &Product, fairness: Fairness) -> Option<Component> {
    let is_complete = |&node: &NodeId| product.graph.knowledge(product.state(node)) == Knowledge::Complete;
    let successors = |node| product.links(node).into_iter().map(|link| link.target);
    let mut inside = vec![false; product.nodes().len()];
    let (mut nearest, mut nearest_entry) = (None, NodeId::MAX);
    let mut judge = |component: &[NodeId], unsplit: &mut Vec<Vec<NodeId>>| {
        let entry = component.iter().copied().min().unwrap_or(NodeId::MAX);
        let always_owed = component.iter().fold(product.untils, |owed, &node| owed & product.owed(node));
        if always_owed != 0 || entry > nearest_entry || component.len() == 1 && !product.has_loop(entry) {
            return;
        }
        let wronged = tour(product, component, &mut inside).wronged(fairness);
        if wronged.is_empty() {
            (nearest, nearest_entry) = (Some(component.to_vec()), entry);
        } else if fairness == Fairness::Strong {
            let avoids = |&node: &NodeId| product.enabled(node).all(|thread| !wronged.contains(&thread));
            unsplit.push(component.iter().copied().filter(avoids).collect());
        }
    };
    let (mut components, mut unsplit) = (Components::default(), Vec::new());
    components.split(product.nodes().filter(is_complete), successors, |found| judge(found, &mut unsplit));
    while let Some(members) = unsplit.pop() {
        components.split(members.iter().copied(), successors, |found| judge(found, &mut unsplit));
    }
    nearest.map(|mut component: Component| {
        component.sort_unstable();
        component
    })
}

/// `inside` is scratch space, all false.
fn tour(product: &Product, component: &[NodeId], inside: &mut [bool]) -> Shares {
    component.iter().for_each(|&node| inside[node as usize] = true);
    let mut shares = Shares::default();
    for &node in component {
        shares.add_state(product.enabled(node));
        let stays = |link: &&Link| inside[link.target as usize];
        for choice in product.links(node).iter().filter(stays).filter_map(|link| link.choice) {
            shares.add_step(choice.thread);
        }
    }
    component.iter().for_each(|&node| inside[node as usize] = false);
    shares
}
