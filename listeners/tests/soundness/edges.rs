//! A program that shows no race under sequential consistency must show none under Java's memory model, and have
//! the same outcomes. That fails if a lock, pool, queue or future leaves out an edge of happens-before.

use interleaf_jvm::{Observed, Settings, Variation};

use crate::batch::Batch;
use crate::campaign::{self, Judge, Verdict};
use crate::explore::explore;
use crate::generate::features::{self, Feature};
use crate::generate::{Generated, Purpose};
use crate::reference::{budget, search_by_default};

struct Edges;

impl Judge for Edges {
    const NAME: &str = "edges";
    const PURPOSE: Purpose = Purpose::Reference;

    fn features(&self) -> Vec<&'static Feature> {
        features::all().collect()
    }

    fn prepare(&self, batch: &Batch) -> impl Fn(&Generated) -> Verdict {
        let observed = Observed { races: true, ..Observed::default() };
        let program = batch.open(Settings { observed, ..Settings::default() });
        move |generated| {
            let first = search_by_default(&program, &generated.name);
            let machine = first.machine.fork_varied(Variation { is_weak: true, ..Variation::default() });
            let weak = explore(machine.unwrap(), &generated.name, 1, budget());
            let may_do_more = first.machine.view().may_be_weak();
            if !first.is_complete || !weak.is_complete {
                Verdict::TooLarge
            } else if weak.behaviour == first.behaviour
                || may_do_more && weak.behaviour.covers(&first.behaviour)
            {
                Verdict::Agrees
            } else {
                Verdict::Disagrees(weak.behaviour.contrast("weak", &first.behaviour, "consistent"))
            }
        }
    }
}

#[test]
fn a_program_without_races_is_sequentially_consistent() {
    campaign::run(&Edges, 0..50);
}
