//! Random formulas on random systems. `TEMPORAL_CASES` sets how many.

use fastrand::Rng;
use interleaf_scheduler::{Ending, Finding, Options, Search, search};
use interleaf_temporal::syntax::Expr;
use interleaf_temporal::{Fairness, Verdict, parse};

use crate::toy::{State, Toy, check, check_with, ltl};
use crate::{formulas, oracle};

fn system(rng: &mut Rng) -> Toy {
    let size = rng.usize(1..=6);
    let early_states = if rng.u8(..4) == 0 { rng.usize(..=size) } else { 0 };
    let state = |number| {
        let early = number < early_states;
        let mut edges = Vec::new();
        for thread in 0..3 {
            for _ in 0..rng.choice([0, 0, 1, 1, 1, 2]).unwrap() {
                edges.push((thread, rng.usize(if early { 0 } else { early_states }..size)));
            }
        }
        State {
            letters: rng.u8(..8),
            unknown: if early { 7 } else { 0 },
            is_quiet: true,
            edges,
            last_resort: None,
        }
    };
    Toy { states: (0..size).map(state).collect(), ..Toy::default() }
}

/// A finding without a cycle must fail however it goes on, so it is continued with first choices.
fn assert_refutes(toy: &Toy, formula: &Expr, finding: &Finding, fairness: Fairness) {
    let mut states = vec![0];
    for &choice in finding.path.iter().chain(&finding.cycle) {
        states.push(toy.target(states[states.len() - 1], choice));
    }
    let mut junction = finding.path.len();
    if finding.cycle.is_empty() {
        let next = |state: usize| toy.states[state].edges.first().map_or(state, |edge| edge.1);
        junction = loop {
            let state = next(states[states.len() - 1]);
            match states.iter().rposition(|&seen| seen == state).filter(|&at| at >= junction) {
                Some(at) => break at,
                None => states.push(state),
            }
        };
    } else {
        assert_eq!(states.pop(), Some(states[junction]), "the cycle does not close");
        let runners: Vec<_> = finding.cycle.iter().map(|choice| choice.thread).collect();
        assert!(oracle::is_fair(toy, &states[junction..], &runners, fairness), "the cycle is unfair");
    }
    let word: Vec<_> = states.iter().map(|&state| toy.states[state].letters).collect();
    let start = states.iter().position(|&state| !toy.states[state].is_early()).unwrap();
    assert!(!oracle::holds_on_lasso(formula, &word, junction, start), "the run satisfies the formula");
}

fn on_some_workers<'a>(seed: u64) -> Search<'a, Toy> {
    Search::new(&[], Options { jobs: 1 + seed as usize % 3, solo_steps: 0, ..Options::default() })
}

#[test]
fn verdicts_and_counterexamples_agree_with_the_reference() {
    let cases = std::env::var("TEMPORAL_CASES").map_or(400, |cases| cases.parse().unwrap());
    // How many cases hold under none, one, two and all three of the fairness assumptions.
    let mut tally = [0; 4];
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let toy = system(rng);
        let text = formulas::random(rng, 4);
        let properties = [ltl(&text)];
        let formula = parse(&properties[0].source).unwrap();
        let mut holds_under = 0;
        for fairness in [Fairness::None, Fairness::Weak, Fairness::Strong] {
            let (outcome, verdicts) = check_with(&on_some_workers(seed), &toy, &properties, fairness);
            let case = format!("seed {seed}, {fairness:?}: {text} on {:?}", toy.states);
            assert_eq!(outcome.ending, Ending::Exhausted, "{case}");
            assert_eq!(verdicts[0] != Verdict::Violated, oracle::holds(&toy, &formula, fairness), "{case}");
            match outcome.findings.first() {
                Some(finding) => assert_refutes(&toy, &formula, finding, fairness),
                None => holds_under += 1,
            }
        }
        tally[holds_under] += 1;
    }
    assert!(tally.iter().all(|&count| count > 0), "the cases do not tell the assumptions apart: {tally:?}");
}

#[test]
fn a_verdict_over_unknown_conditions_is_right_whatever_their_values() {
    let (mut holding, mut violated, mut unjudged) = (0, 0, 0);
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let mut truth = system(rng);
        truth.states.iter_mut().for_each(|state| (state.unknown, state.is_quiet) = (0, false));
        let mut toy = truth.clone();
        toy.states.iter_mut().skip(1).for_each(|state| state.unknown = rng.u8(..8) & rng.u8(..8));
        let text = formulas::random(rng, 3);
        let properties = [ltl(&text)];
        let (outcome, verdicts) = check(&toy, &properties, Fairness::Weak);
        let formula = parse(&properties[0].source).unwrap();
        let case = format!("seed {seed}: {text} on {:?}", toy.states);
        match &verdicts[0] {
            Verdict::Violated => {
                violated += 1;
                assert!(!oracle::holds(&truth, &formula, Fairness::Weak), "{case}");
                assert_refutes(&truth, &formula, &outcome.findings[0], Fairness::Weak);
            }
            Verdict::Unjudged(counts) => {
                unjudged += 1;
                assert!(!counts.is_empty() && !counts.contains_key("000"), "{case}");
            }
            _ => {
                holding += 1;
                assert!(oracle::holds(&truth, &formula, Fairness::Weak), "{case}");
            }
        }
    }
    assert!(holding.min(violated).min(unjudged) > 20, "{holding} {violated} {unjudged}");
}

#[test]
fn an_implication_is_vacuous_exactly_if_no_fair_run_has_its_left_side() {
    let mut vacuous = 0;
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let mut toy = system(rng);
        toy.states.iter_mut().for_each(|state| state.unknown = 0);
        let left = rng.choice(["p", "(p && q)", "(<> p)", "([] p)", "([] <> !q)", "(p U q)"]).unwrap();
        let (text, never) = match rng.u8(..5) {
            0 => (format!("[] ({left} -> <> r)"), format!("[] !{left}")),
            1 => (format!("[] (!{left} || <> r)"), format!("[] !{left}")),
            2 => (format!("[] (<> r || !{left})"), format!("[] !{left}")),
            3 => (format!("[] (q -> ({left} -> <> r))"), format!("[] !(q && {left})")),
            _ => (format!("{left} -> <> r"), format!("!{left}")),
        };
        let verdict = check(&toy, &[ltl(&text)], Fairness::Weak).1.remove(0);
        let is_idle = oracle::holds(&toy, &parse(&ltl(&never).source).unwrap(), Fairness::Weak);
        assert_eq!(
            matches!(verdict, Verdict::Vacuous(_)),
            is_idle,
            "seed {seed}: {text} on {:?}",
            toy.states
        );
        vacuous += usize::from(is_idle);
    }
    assert!((100..500).contains(&vacuous), "{vacuous}");
}

#[test]
fn last_resorts_lead_to_the_same_states_as_in_a_search() {
    let mut cases_that_take_one = 0;
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let size = rng.usize(2..=12);
        let state = |_| {
            let edges = (0..rng.u32(1..=2)).map(|thread| (thread, rng.usize(..size))).collect();
            State {
                edges,
                last_resort: (rng.u8(..8) > 0).then(|| (2, rng.usize(..size))),
                ..State::default()
            }
        };
        let mut toy = Toy { states: (0..size).map(state).collect(), ..Toy::default() };
        let searched = |toy: &Toy| search(toy.clone(), &[], &Options::default()).statistics.new_states;
        let explored =
            check_with(&on_some_workers(seed), &toy, &[ltl("[] !p")], Fairness::Weak).0.statistics.new_states;
        assert_eq!(explored, searched(&toy), "seed {seed}: {:?}", toy.states);
        toy.states.iter_mut().for_each(|state| state.last_resort = None);
        cases_that_take_one += usize::from(explored > searched(&toy));
    }
    assert!(cases_that_take_one > 20, "{cases_that_take_one}");
}
