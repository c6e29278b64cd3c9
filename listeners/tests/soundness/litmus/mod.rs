//! Small programs of reads, writes, updates, fences and locks must have exactly the outcomes that the axioms of
//! `docs/memory.md` allow.

mod axioms;
mod program;

use std::collections::BTreeSet;

use interleaf_jvm::{Settings, Variation};

use crate::batch::{Batch, launch};
use crate::campaign::seeds;
use crate::explore::explore;
use program::Litmus;

#[test]
fn the_search_gives_the_outcomes_of_the_axioms() {
    let (mut failures, mut weak) = (0, 0);
    let seeds = Vec::from_iter(seeds().unwrap_or(0..200));
    for seeds in seeds.chunks(500) {
        let tests: Vec<_> = seeds.iter().map(|&seed| Litmus::generate(seed)).collect();
        let batch = Batch::of_sources(tests.iter().map(|test| (test.name.clone(), test.source())), &[]);
        let program = batch.open(Settings::default());
        for test in &tests {
            let mut search = explore(launch(&program, &test.name).unwrap(), &test.name, 1, None);
            if search.machine.view().may_be_weak() {
                let machine = search.machine.fork_varied(Variation { is_weak: true, ..Variation::default() });
                let first = search.behaviour;
                search = explore(machine.unwrap(), &test.name, 1, None);
                weak += usize::from(search.behaviour.outcomes != first.outcomes);
            }
            let (found, allowed) = (search.behaviour.outcomes, axioms::outcomes(test));
            if found != allowed {
                let only =
                    |some: &BTreeSet<_>, others| Vec::from_iter(some.difference(others).take(3).cloned());
                let (invented, missed) = (only(&found, &allowed), only(&allowed, &found));
                println!("{}\ninvented: {invented:?}\nmissed: {missed:?}\n", test.source());
                failures += 1;
            }
        }
    }
    println!(
        "{} programs, {weak} with outcomes beyond sequential consistency, {failures} wrong",
        seeds.len()
    );
    assert_eq!(failures, 0);
    assert!(weak * 10 > seeds.len(), "too few programs put the memory model to the test");
}
