//! Makes a textbook's transition system of a program with one thread: a transition is a change of what the states
//! show, and states that have the same labels and the same future are one.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::report::{Graph, GraphState, Transition};

/// `is_action` says of each transition whether it assigns to a variable, other than in an initialiser.
pub fn contract(graph: &Graph, is_action: &[bool]) -> Graph {
    let mut ways = vec![Vec::new(); graph.states.len()];
    for (edge, &is_action) in graph.transitions.iter().zip(is_action) {
        ways[edge.from]
            .push((edge, is_action && graph.states[edge.from].labels != graph.states[edge.to].labels));
    }
    // Goes on for as long as there is no choice, with one change at the most.
    let follow = |mut edge: Transition, mut has_changed: bool| {
        let mut seen = FxHashSet::default();
        while let [(next, changes)] = ways[edge.to][..]
            && !(changes && has_changed)
            && seen.insert(edge.to)
        {
            edge.actions.extend_from_slice(&next.actions);
            (edge.to, has_changed) = (next.to, has_changed || changes);
        }
        edge
    };
    let start = follow(Transition::default(), true).to;
    let contracted = reachable(start, &graph.states, |state| {
        ways[state].iter().map(|&(edge, changes)| follow(edge.clone(), changes)).collect()
    });
    merge_alike(&contracted)
}

/// The part of a graph that `start` leads to, numbered breadth first.
fn reachable(start: usize, states: &[GraphState], edges_of: impl Fn(usize) -> Vec<Transition>) -> Graph {
    let (mut order, mut numbers, mut graph) =
        (vec![start], FxHashMap::from_iter([(start, 0)]), Graph::default());
    while let Some(&state) = order.get(graph.states.len()) {
        let first_edge = graph.transitions.len();
        for edge in edges_of(state) {
            let to = *numbers.entry(edge.to).or_insert_with(|| {
                order.push(edge.to);
                order.len() - 1
            });
            let edge = Transition { from: graph.states.len(), to, ..edge };
            if !graph.transitions[first_edge..].contains(&edge) {
                graph.transitions.push(edge);
            }
        }
        // The thread's line is no part of such a state.
        graph.states.push(GraphState { threads: Vec::new(), ..states[state].clone() });
    }
    graph
}

/// Splits the states into classes until each class agrees on its labels and on where its actions lead.
fn merge_alike(graph: &Graph) -> Graph {
    let edges_of = |state: usize| {
        let all = &graph.transitions[graph.transitions.partition_point(|edge| edge.from < state)..];
        all.iter().take_while(move |edge| edge.from == state)
    };
    // A class is known by its first state.
    let mut firsts = FxHashMap::default();
    let mut classes: Vec<_> =
        graph.states.iter().zip(0..).map(|(state, index)| *firsts.entry(state).or_insert(index)).collect();
    loop {
        let mut firsts = FxHashMap::default();
        let refine = |state: usize| {
            let future: BTreeSet<_> = edges_of(state).map(|edge| (&edge.actions, classes[edge.to])).collect();
            *firsts.entry((classes[state], future)).or_insert(state)
        };
        let refined: Vec<_> = (0..classes.len()).map(refine).collect();
        if refined == classes {
            break;
        }
        classes = refined;
    }
    reachable(0, &graph.states, |state| {
        edges_of(state).map(|edge| Transition { to: classes[edge.to], ..edge.clone() }).collect()
    })
}
