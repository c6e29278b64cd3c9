//! Every search, on toy systems whose right answers are known.

mod counters;
mod graph;
mod hangs;
mod shrinking;
mod surveys;

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use counters::{Counters, Forbid};
use graph::{Graph, Node, Tracker};
use interleaf_scheduler::{
    Bounds, Cut, Ending, Heuristic, Hunt, Limits, Options, Outcome, Search, Shard, Strategy, System, search,
};

const EXHAUSTIVE: [Strategy; 9] = [
    Strategy::Portfolio,
    Strategy::DepthFirst,
    Strategy::Ordered,
    Strategy::BREADTH_FIRST,
    Strategy::best_first(Heuristic::Deepest),
    Strategy::best_first(Heuristic::Random),
    Strategy::best_first(Heuristic::FewestPreemptions),
    Strategy::best_first(Heuristic::Interleaving),
    Strategy::best_first(Heuristic::GlobalSwitch),
];

fn using(strategy: Strategy) -> Options {
    Options { strategy, ..Options::default() }
}

fn limited(limits: Limits) -> Options {
    Options { limits, ..Options::default() }
}

fn hunting(hunt: Hunt, executions: Option<u64>) -> Options {
    using(Strategy::Hunt { hunt, executions })
}

fn endless() -> Counters {
    Counters::new(3, u32::MAX)
}

fn assert_replays(mut outcome: Outcome<Counters>, forbidden: &Forbid) {
    assert_eq!(outcome.ending, Ending::FirstViolation);
    for &choice in &outcome.findings[0].path {
        outcome.system.step(choice).unwrap();
    }
    assert_eq!(outcome.system.values, forbidden.0);
}

fn assert_covers(graph: &Graph, options: &Options, expected: &BTreeSet<usize>, seed: u64) {
    let tracker = Tracker::default();
    let outcome = search(graph.clone(), &[&tracker], options);
    let mut reached = tracker.reached.into_inner().unwrap();
    reached.insert(0);
    assert!(outcome.is_proof());
    assert_eq!(&reached, expected, "seed {seed}, {:?}", options.strategy);
    assert_eq!(outcome.statistics.new_states, expected.len() as u64, "seed {seed}, {:?}", options.strategy);
}

#[test]
fn exhaustive_searches_take_last_resorts_in_traps_and_only_there() {
    let mut graphs_with_traps = 0;
    for seed in 0..300 {
        let graph = Graph::random(seed, 2 + seed as usize % 40);
        let expected = graph.reachable();
        graphs_with_traps += usize::from(expected.len() > graph.distances(0).len());
        for strategy in EXHAUSTIVE {
            assert_covers(&graph, &using(strategy), &expected, seed);
        }
    }
    assert!(graphs_with_traps > 20, "{graphs_with_traps}");
}

#[test]
fn workers_together_find_every_trap() {
    // A binary tree whose leaves are small random graphs.
    const LEAVES: usize = 2048;
    let fork = |index| Node { edges: vec![Some(2 * index + 1), Some(2 * index + 2)], last_resort: Some(0) };
    let mut nodes: Vec<_> = (0..LEAVES - 1).map(fork).collect();
    let start = |leaf| 2 * LEAVES - 1 + leaf * 8;
    nodes.extend((0..LEAVES).map(|leaf| Node { edges: vec![Some(start(leaf))], last_resort: Some(0) }));
    let mut expected: BTreeSet<_> = (0..nodes.len()).collect();
    for leaf in 0..LEAVES {
        let part = Graph::random(leaf as u64, 8);
        let shift = |state: &Option<usize>| state.map(|state| state + start(leaf));
        let shifted = |node: &Node| Node {
            edges: node.edges.iter().map(shift).collect(),
            last_resort: shift(&node.last_resort),
        };
        nodes.extend(part.nodes.iter().map(shifted));
        expected.extend(part.reachable().iter().map(|state| state + start(leaf)));
    }
    assert_covers(&Graph::new(nodes), &Options { jobs: 4, ..Options::default() }, &expected, 0);
}

#[test]
fn any_number_of_workers_visits_each_state_once() {
    for jobs in [1, 2, 7, 64] {
        let outcome = search(Counters::new(4, 15), &[], &Options { jobs, ..Options::default() });
        assert!(outcome.is_proof());
        let counts = outcome.statistics;
        assert_eq!((counts.new_states, counts.end_states, counts.max_depth), (16 * 16 * 16 * 16, 1, 60));
        assert_eq!(counts.new_states + counts.matched_states, 1 + 4 * 15 * 16 * 16 * 16);
        let forbidden = Forbid(vec![0, 1, 15, 14]);
        assert_replays(
            search(outcome.system, &[&forbidden], &Options { jobs, ..Options::default() }),
            &forbidden,
        );
    }
}

#[test]
fn a_stale_round_neither_proves_nor_reports() {
    for seed in 0..60 {
        let graph = Graph { is_blind: true, ..Graph::random(seed, 30) };
        let target = *graph.distances(0).keys().last().unwrap();
        for strategy in EXHAUSTIVE {
            let tracker = Tracker { forbidden: [target].into(), ..Tracker::default() };
            let mut outcome = search(
                Graph { is_stale: Default::default(), ..graph.clone() },
                &[&tracker],
                &using(strategy),
            );
            assert!(!outcome.system.is_stale());
            assert!(target == 0 || outcome.system.replay(&outcome.findings[0].path) == target);
        }
    }
}

#[test]
fn breadth_first_gives_each_error_once_by_a_shortest_path() {
    for seed in 0..60 {
        let mut nodes = Graph::random(seed, 40).nodes.to_vec();
        let forbidden: BTreeSet<_> = (3..40).step_by(7).collect();
        for (index, node) in nodes.iter_mut().enumerate() {
            node.last_resort = None;
            node.edges.retain(|_| !forbidden.contains(&index));
        }
        let graph = Graph::new(nodes);
        let mut expected = graph.distances(0);
        expected.retain(|state, _| forbidden.contains(state));
        let options = Options { multiple_errors: true, ..using(Strategy::BREADTH_FIRST) };
        let mut outcome = search(graph, &[&Tracker { forbidden, ..Tracker::default() }], &options);
        let mut found: Vec<_> = outcome
            .findings
            .iter()
            .map(|finding| (outcome.system.replay(&finding.path), finding.path.len()))
            .collect();
        found.sort_unstable();
        assert_eq!(found, Vec::from_iter(expected));
    }
}

#[test]
fn a_system_that_needs_order_runs_each_transition_unmuted_once() {
    for seed in 0..60 {
        let graph = Graph { needs_order: true, ..Graph::random(seed, 30) };
        let degree = |&state: &usize| graph.nodes[state].edges.len() + usize::from(graph.is_trapped(state));
        let transitions: usize = graph.reachable().iter().map(degree).sum();
        let outcome = search(graph, &[], &Options { jobs: 4, ..using(Strategy::BREADTH_FIRST) });
        assert_eq!(outcome.system.unmuted_steps.load(Relaxed), transitions as u64);
        assert!(outcome.system.is_muted);
    }
}

#[test]
fn without_matching_every_interleaving_ends() {
    let outcome = search(Counters::new(3, 2), &[], &Options { match_states: false, ..Options::default() });
    assert_eq!((outcome.is_proof(), outcome.statistics.end_states), (true, 90));
}

#[test]
fn deep_paths_and_wide_choices_fit() {
    let options = Options { jobs: 2, ..Options::default() };
    assert_eq!(search(Counters::new(1, 1_000_000), &[], &options).statistics.max_depth, 1_000_000);
    let mut wide = Counters::new(1, 1);
    wide.options = 200_000;
    assert_eq!(search(wide, &[], &options).statistics.end_states, 200_000);
}

#[test]
fn a_search_that_is_cut_short_says_why() {
    let (none, time) = (Limits::default, Duration::from_millis(20));
    for (limits, cut) in [
        (Limits { depth: Some(9), ..none() }, Cut::Depth(9)),
        (Limits { time: Some(time), ..none() }, Cut::Time(time)),
        (Limits { memory: Some(1 << 20), ..none() }, Cut::Memory(1 << 20)),
        (Limits { max_depth: Some(9), ..none() }, Cut::MaxDepth(9)),
        (Limits { max_states: Some(99), ..none() }, Cut::MaxStates(99)),
        (Limits { max_new_states: Some(99), ..none() }, Cut::MaxNewStates(99)),
    ] {
        for strategy in [Strategy::DepthFirst, Strategy::Ordered, Strategy::BREADTH_FIRST] {
            let outcome = search(endless(), &[], &Options { strategy, jobs: 2, ..limited(limits.clone()) });
            assert_eq!(outcome.ending, Ending::Cut(cut.clone()));
            assert_eq!(outcome.system.values, [0, 0, 0]);
        }
    }
    let order = |queue_limit, beam| Strategy::BestFirst {
        heuristic: Heuristic::Random,
        add_depth: true,
        queue_limit,
        beam,
    };
    for (strategy, cut) in [(order(Some(2), false), Cut::Queue(2)), (order(None, true), Cut::Beam)] {
        assert_eq!(search(Counters::new(3, 3), &[], &using(strategy)).ending, Ending::Cut(cut));
    }
    assert!(search(Counters::new(3, 3), &[], &limited(Limits { depth: Some(9), ..none() })).is_proof());
}

#[test]
fn an_interrupt_ends_only_the_search_that_it_is_meant_for() {
    let mut search = Search { interrupt: Some(&true.into()), ..Search::new(&[], Options::default()) };
    assert_eq!(search.run(endless()).ending, Ending::Cut(Cut::Interrupted));
    search.interrupt = None;
    assert!(search.run(Counters::new(2, 2)).is_proof());
}

#[test]
fn a_custom_rank_steers_through_an_endless_space() {
    let forbidden = Forbid(vec![0, 300, 200]);
    let rank = |counters: &mut Counters, _| {
        counters.values.iter().zip(&forbidden.0).map(|(&value, &goal)| i64::from(value.abs_diff(goal))).sum()
    };
    let options = using(Strategy::best_first(Heuristic::Custom));
    assert_replays(
        Search { rank: Some(&rank), ..Search::new(&[&forbidden], options) }.run(endless()),
        &forbidden,
    );
}

#[test]
fn the_portfolio_finds_what_a_dive_never_reaches() {
    let forbidden = Forbid(vec![1, 2, 1]);
    let scout = || Ok(endless());
    let outcome = Search { scout: Some(&scout), ..Search::new(&[&forbidden], using(Strategy::Portfolio)) }
        .run(endless());
    assert_replays(outcome, &forbidden);
}

#[test]
fn hunts_find_violations_but_prove_nothing() {
    let forbidden = Forbid(vec![1, 2, 0]);
    let preemptions = Hunt::Preemptions { bound: None };
    for hunt in
        [Hunt::Mixed, preemptions, Hunt::Pct { depth: None }, Hunt::PartialOrder, Hunt::Places, Hunt::Random]
    {
        assert_replays(search(Counters::new(3, 4), &[&forbidden], &hunting(hunt, None)), &forbidden);
        let outcome = search(Counters::new(3, 4), &[], &hunting(hunt, Some(20)));
        assert_eq!(outcome.ending, Ending::Cut(Cut::Sampled));
        assert_eq!(outcome.statistics.executions, if hunt == preemptions { 0 } else { 20 });
    }
}

#[test]
fn the_mix_starves_a_thread_while_the_others_take_turns() {
    let forbidden = Forbid(vec![0, 30, 30]);
    // Only the first shard bounds preemptions, which would find this too.
    let options = Options { shard: Shard { index: 1, count: 2 }, ..hunting(Hunt::Mixed, Some(2_000)) };
    assert_replays(search(Counters::new(3, 60), &[&forbidden], &options), &forbidden);
}

#[test]
fn a_preemption_bound_is_exact() {
    // Two threads must be left half way before the third runs.
    let forbidden = Forbid(vec![1, 1, 1]);
    let within = |bound| {
        search(Counters::new(3, 3), &[&forbidden], &hunting(Hunt::Preemptions { bound: Some(bound) }, None))
    };
    assert_eq!(
        (within(1).findings.len(), within(1).clean_preemptions),
        (0, Some(Bounds { preemptions: 1, steps: None }))
    );
    assert_replays(within(2), &forbidden);
}

#[test]
fn preemptions_are_tried_in_an_endless_space_too() {
    let forbidden = Forbid(vec![70, 1, 1]);
    assert_replays(
        search(endless(), &[&forbidden], &hunting(Hunt::Preemptions { bound: None }, None)),
        &forbidden,
    );
    let mut options = hunting(Hunt::Preemptions { bound: Some(1) }, None);
    options.limits.max_new_states = Some(30_000);
    let clean = search(endless(), &[&forbidden], &options).clean_preemptions.unwrap();
    assert!(clean.preemptions == 1 && clean.steps.is_some(), "{clean:?}");
}

#[test]
fn a_hunt_repeats_with_its_seed_and_differs_by_shard() {
    let path = |seed, index| {
        let options = Options { seed, shard: Shard { index, count: 4 }, ..hunting(Hunt::Random, None) };
        search(Counters::new(3, 9), &[&Forbid(vec![9, 9, 9])], &options).findings.remove(0).path
    };
    assert_eq!(path(1, 2), path(1, 2));
    assert_eq!(BTreeSet::from([path(1, 0), path(1, 1), path(2, 0), path(2, 1)]).len(), 4);
}
