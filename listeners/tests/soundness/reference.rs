//! The default search must find the violations and outcomes of the reference search, and no others.

use interleaf_jvm::{Program, Reduction, Settings};

use crate::batch::{Batch, launch};
use crate::campaign::{self, Judge, Verdict, number};
use crate::explore::{Budget, Search, explore};
use crate::generate::features::{self, Feature};
use crate::generate::{Generated, Purpose};

pub fn budget() -> Option<Budget> {
    let states = number("STATES", 300_000);
    Some(Budget { states, instructions: states * 30 })
}

struct Reference;

impl Judge for Reference {
    const NAME: &str = "reference";
    const PURPOSE: Purpose = Purpose::Reference;

    fn features(&self) -> Vec<&'static Feature> {
        features::all().collect()
    }

    fn prepare(&self, batch: &Batch) -> impl Fn(&Generated) -> Verdict {
        let (default, reference) = (batch.open(Settings::default()), open_reference(batch));
        move |generated| {
            let found = search_by_default(&default, &generated.name);
            if !found.is_complete {
                return Verdict::TooLarge;
            }
            let (found, expected) = (found.behaviour, search(&reference, &generated.name));
            let disagreement =
                |name| Verdict::Disagrees(found.contrast("default", &expected.behaviour, name));
            match expected.is_complete {
                true if found.ends_like(&expected.behaviour) => Verdict::Agrees,
                true => disagreement("reference"),
                // What a search has found before it is cut short is still real.
                false if found.covers(&expected.behaviour) => Verdict::TooLarge,
                false => disagreement("unfinished reference"),
            }
        }
    }
}

pub fn open_reference(batch: &Batch) -> Program {
    batch.open(Settings { reduction: Reduction::Reference, ..Settings::default() })
}

pub fn search<'p>(program: &'p Program, class: &str) -> Search<'p> {
    explore(launch(program, class).unwrap(), class, 1, budget())
}

/// Repeats the last round alone. A proof rests on that one, so what only a stale round has seen must not count.
pub fn search_by_default<'p>(program: &'p Program, class: &str) -> Search<'p> {
    let learning = search(program, class);
    if learning.is_complete { explore(learning.machine, class, 1, budget()) } else { learning }
}

#[test]
fn the_default_search_agrees_with_the_reference() {
    campaign::run(&Reference, 0..50);
}
