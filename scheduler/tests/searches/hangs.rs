//! The search for sets of states with no way out, on rings that are too long for one short look.

use std::collections::BTreeSet;

use interleaf_scheduler::{Evidence, Fault, HangJudge, Options, Search, Strategy, Suspicion};

use crate::graph::{Graph, Node, violation};

const RING: usize = 700;

/// A set is at work if it holds one of these states.
struct Work(BTreeSet<usize>);

impl HangJudge<Graph> for Work {
    fn judge(&self, graph: &mut Graph, _: Evidence) -> Result<Option<Suspicion>, Fault> {
        let states = graph.distances(graph.state);
        let is_certain = !states.keys().any(|state| self.0.contains(state));
        Ok(Some(Suspicion { violation: violation(graph.state / RING), is_certain }))
    }

    fn sees_work(&self, graph: &mut Graph, most_steps: u64) -> Result<bool, Fault> {
        let is_near = |(state, &distance)| distance as u64 <= most_steps && self.0.contains(state);
        Ok(graph.distances(graph.state).iter().any(is_near))
    }
}

/// Rings of which some lead on to later ones, or to the end that follows the last.
fn rings(random: &mut fastrand::Rng, count: usize) -> Graph {
    let next = |state: usize| state / RING * RING + (state + 1) % RING;
    let mut nodes: Vec<_> =
        (0..count * RING).map(|state| Node { edges: vec![Some(next(state))], last_resort: None }).collect();
    nodes.push(Node::default());
    for ring in 0..count {
        for _ in 0..if ring == 0 { 3 } else { random.usize(..3).saturating_sub(1) } {
            let target = random.usize(ring + 1..=count) * RING;
            nodes[ring * RING + random.usize(..RING)].edges.push(Some(target));
        }
    }
    Graph::new(nodes)
}

#[test]
fn a_closed_ring_is_a_hang_if_it_does_no_work_or_another_execution_ends() {
    let mut kinds = BTreeSet::new();
    for seed in 0..40 {
        let (mut random, count) = (fastrand::Rng::with_seed(seed), 5);
        let graph = rings(&mut random, count);
        let busy: Vec<_> = (0..count).filter(|_| random.u8(..4) > 0).collect();
        let work = Work(busy.iter().flat_map(|ring| (ring * RING..(ring + 1) * RING).step_by(10)).collect());
        let reached = graph.distances(0);
        let ends = reached.contains_key(&(count * RING));
        let is_closed = |ring: &usize| graph.distances(ring * RING).len() == RING;
        let closed = (0..count).filter(|ring| reached.contains_key(&(ring * RING))).filter(is_closed);
        let expected: BTreeSet<_> =
            closed.filter(|ring| ends || !busy.contains(ring)).map(|ring| ring.to_string()).collect();
        kinds.insert((ends, expected.is_empty()));
        for strategy in [Strategy::DepthFirst, Strategy::Ordered, Strategy::BREADTH_FIRST] {
            let options = Options { strategy, jobs: 2, multiple_errors: true, ..Options::default() };
            let outcome = Search { hangs: Some(&work), ..Search::new(&[], options) }.run(graph.clone());
            let found = outcome.findings.into_iter().map(|finding| finding.violation.identity);
            assert_eq!(BTreeSet::from_iter(found), expected, "seed {seed}, {strategy:?}");
        }
    }
    assert_eq!(kinds.len(), 4);
}
