//! The judge against a plain enumeration of orders, on random specifications and histories.

use fastrand::Rng;
use interleaf_jvm::SLOTS;

use super::{History, Move, Operation, Specification};

const CALLS: usize = 3;
const RESULTS: [&str; 2] = ["a", "b"];

/// Each call has one result in each state, or waits.
fn specification(random: &mut Rng) -> Specification {
    let states = random.u32(1..6);
    let mut moves = |_| {
        let found = Move { answers: [Some(random.u32(0..2)), None, None, None], next: random.u32(0..states) };
        Vec::from_iter((random.u32(0..5) > 0).then_some(found))
    };
    let table = (0..states).map(|_| (0..CALLS).map(&mut moves).collect()).collect();
    Specification {
        has_threads: false,
        calls: CALLS,
        starts: vec![vec![0]],
        table,
        results: RESULTS.map(Into::into).into(),
    }
}

fn history(random: &mut Rng) -> History {
    let mut operations = Vec::<Operation>::new();
    for time in 0..random.usize(1..11) {
        let slot = random.usize(0..SLOTS);
        match operations.iter_mut().find(|operation| operation.slot == slot && operation.end.is_none()) {
            Some(open) => open.end = Some((time, RESULTS[random.usize(0..2)].into())),
            None => operations.push(Operation { slot, call: random.usize(0..CALLS), began: time, end: None }),
        }
    }
    History { construction: 0, operations, is_stuck: random.bool() }
}

/// Every sequence of distinct numbers below `count` that begins with `order`.
fn sequences(count: usize, order: Vec<usize>) -> Vec<Vec<usize>> {
    let longer = (0..count).filter(|index| !order.contains(index));
    let mut all: Vec<_> =
        longer.flat_map(|index| sequences(count, [&order[..], &[index]].concat())).collect();
    all.push(order);
    all
}

/// The definition. A call that has not returned may be in the order, unless it waits for ever.
fn explains(order: &[usize], history: &History, specification: &Specification) -> bool {
    let (operations, mut state) = (&history.operations, 0);
    for (position, operation) in order.iter().map(|&index| &operations[index]).enumerate() {
        let Some(found) = specification.table[state][operation.call].first() else { return false };
        let result = RESULTS[found.answers[0].unwrap() as usize];
        let is_early = order[position..].iter().any(|&later| operations[later].precedes(operation));
        if is_early || operation.result().map_or(history.is_stuck, |seen| seen != result) {
            return false;
        }
        state = found.next as usize;
    }
    let mut left_out =
        (0..operations.len()).filter(|index| !order.contains(index)).map(|index| &operations[index]);
    left_out.all(|operation| {
        operation.end.is_none()
            && (!history.is_stuck || specification.table[state][operation.call].is_empty())
    })
}

#[test]
fn the_judge_agrees_with_an_enumeration_of_orders() {
    const HISTORIES: usize = 5000;
    let (random, mut explained) = (&mut Rng::with_seed(20), 0);
    for _ in 0..HISTORIES {
        let (specification, history) = (specification(random), history(random));
        let orders = sequences(history.operations.len(), Vec::new());
        let expected = orders.iter().any(|order| explains(order, &history, &specification));
        let mut smallest = specification.clone();
        smallest.minimise();
        for specification in [&specification, &smallest] {
            assert_eq!(history.is_explained(specification), expected, "{history:?}\n{specification:?}");
        }
        assert!(expected || !history.dead_ends(&specification).is_empty(), "no reason for {history:?}");
        explained += usize::from(expected);
    }
    assert!((HISTORIES / 5..HISTORIES * 4 / 5).contains(&explained), "{explained} are explained");
}
