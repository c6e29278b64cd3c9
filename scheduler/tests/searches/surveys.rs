//! Charting a system, against the graph that it is.

use std::collections::BTreeSet;

use interleaf_scheduler::{
    Chart, Choice, Cut, Describe, Ending, Fault, Options, Search, Step, System, survey,
};

use crate::graph::{Graph, Node, Tracker};

struct Numbers;

impl Describe<Graph> for Numbers {
    type State = usize;
    type Action = u32;

    fn state(&self, graph: &mut Graph) -> Result<usize, Fault> {
        Ok(graph.state)
    }

    fn step(&self, graph: &mut Graph, choice: Choice) -> Result<Option<u32>, Fault> {
        Ok((graph.step(choice)? == Step::Taken).then_some(choice.thread))
    }
}

fn chart(graph: Graph, forbidden: &[usize], most_states: u64) -> Result<Chart<usize, u32>, Ending> {
    let tracker = Tracker { forbidden: forbidden.iter().copied().collect(), ..Tracker::default() };
    survey(&Search::new(&[&tracker], Options::default()), graph, &Numbers, most_states)
}

#[test]
fn a_chart_has_exactly_the_reachable_states_and_their_edges() {
    for seed in 0..100 {
        let graph = Graph::random(seed, 25);
        let chart = chart(Graph { is_blind: true, ..graph.clone() }, &[], 25).unwrap();
        assert_eq!(chart[0].label, 0);
        assert_eq!(chart.iter().map(|state| state.label).collect::<BTreeSet<_>>(), graph.reachable());
        for state in &chart {
            let node = &graph.nodes[state.label];
            let last_resort = node.last_resort.filter(|_| graph.is_trapped(state.label));
            let expected: Vec<_> = node.edges.iter().flatten().copied().chain(last_resort).collect();
            assert_eq!(state.edges.iter().map(|edge| chart[edge.target].label).collect::<Vec<_>>(), expected);
            assert_eq!(state.is_terminal, node.edges.is_empty());
        }
    }
}

#[test]
fn a_chart_ends_at_violations_and_at_its_limit() {
    let line =
        || Graph::new((1..=9).map(|next| Node { edges: vec![Some(next % 9)], last_resort: None }).collect());
    let marks: Vec<_> = chart(line(), &[2], 9).unwrap().iter().map(|state| state.violates.len()).collect();
    assert_eq!(marks, [0, 0, 1]);
    assert!(chart(line(), &[], 9).is_ok());
    assert_eq!(chart(line(), &[], 8).err(), Some(Ending::Cut(Cut::MaxNewStates(8))));
}
