//! The reduced search, on one worker and on several, must find the same violations, races and outcomes as one
//! that switches threads everywhere and, where the program ends, as one that matches no states.

use std::cell::Cell;

use interleaf_jvm::{Observed, Program, Reduction, Settings};

use crate::batch::{Batch, launch};
use crate::campaign::{self, Judge, Verdict};
use crate::explore::{Behaviour, Budget, explore};
use crate::generate::features::{self, Feature};
use crate::generate::{Generated, Purpose};
use crate::stateless;

const BUDGET: Budget = Budget { states: 400_000, instructions: u64::MAX };

#[derive(Default)]
struct Reductions {
    compared: Cell<u32>,
    also_without_matching: Cell<u32>,
}

impl Judge for Reductions {
    const NAME: &str = "reductions";
    const PURPOSE: Purpose = Purpose::Reductions;

    fn features(&self) -> Vec<&'static Feature> {
        features::BASIC.into()
    }

    fn prepare(&self, batch: &Batch) -> impl Fn(&Generated) -> Verdict {
        let observed = Observed { races: true, ..Observed::default() };
        let program = batch.open(Settings { observed, ..Settings::default() });
        move |generated| self.compare(&program, generated).unwrap_or(Verdict::TooLarge)
    }
}

impl Reductions {
    fn compare(&self, program: &Program, generated: &Generated) -> Option<Verdict> {
        let class = &generated.name;
        let search = |reduction, jobs| {
            let machine = launch(program, class).unwrap().fork_with(reduction).unwrap();
            // A budget would select one worker.
            Some(explore(machine, class, jobs, (jobs == 1).then_some(BUDGET)))
                .filter(|search| search.is_complete)
        };
        let unreduced = search(Reduction::Off, 1)?;
        let expected = &unreduced.behaviour;
        let disagreement = |what: &str, found: &Behaviour| {
            Some(Verdict::Disagrees(found.contrast(what, expected, "unreduced")))
        };
        for (reduction, jobs) in [(Reduction::Full, 1), (Reduction::Full, 3), (Reduction::Contended, 1)] {
            let found = search(reduction, jobs)?.behaviour;
            if found != *expected {
                return disagreement(&format!("{reduction:?} on {jobs}"), &found);
            }
        }
        if let Some(found) =
            (!generated.may_loop).then(|| stateless::explore(unreduced.machine, class)).flatten()
        {
            // Behind a first race, happens-before may leave accesses unordered that are never adjacent.
            let has_same_races = found.races.is_superset(&expected.races)
                && (!generated.orders_visibly || found.races.is_empty() == expected.races.is_empty());
            if !has_same_races || !found.ends_like(expected) {
                return disagreement("without matching", &found);
            }
            self.also_without_matching.update(|count| count + 1);
        }
        self.compared.update(|count| count + 1);
        Some(Verdict::Agrees)
    }
}

#[test]
fn reductions_keep_violations_races_and_outcomes() {
    let judge = Reductions::default();
    campaign::run(&judge, 0..150);
    let (compared, also_without_matching) = (judge.compared.get(), judge.also_without_matching.get());
    println!("{also_without_matching} of {compared} were also searched without matching");
    assert!(also_without_matching * 10 >= compared);
}
