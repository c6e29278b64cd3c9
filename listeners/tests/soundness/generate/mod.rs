//! Seeded random concurrent programs. Each draws on only a few features, so that they meet.
//!
//! Each thread and task folds what it sees into its `r`, and leaves that in a static field whose name begins
//! with `result`. Those fields are the program's outcome.

pub mod features;
mod frame;
mod plan;
mod statements;
mod text;

use fastrand::Rng;

pub use plan::Purpose;

use features::Feature;
use plan::Plan;
use text::Text;

#[derive(Clone)]
pub struct Generated {
    pub name: String,
    /// The feature that it was built around.
    pub subject: &'static str,
    pub may_loop: bool,
    /// Its threads tell each other things only in ways that a recording shows as happens-before.
    pub orders_visibly: bool,
    text: Text,
}

/// A program for the reductions gets a few staples beyond the `allowed` features.
pub fn generate(seed: u64, purpose: Purpose, allowed: &[&'static Feature]) -> Generated {
    let mut rng = Rng::with_seed(seed);
    let plan = Plan::draw(&mut rng, purpose, allowed);
    let (name, text) = (format!("P{seed}"), frame::write(&plan, rng));
    // A join of a thread whose monitor the program takes is a loop on `isAlive`, which hides order too.
    let orders_visibly = !plan.features.iter().any(|feature| feature.hides_order)
        && !text.source(&name).contains("synchronized (t");
    let may_loop = plan.has(&features::LOOP);
    Generated { name, subject: plan.subject().name, may_loop, orders_visibly, text }
}

impl Generated {
    pub fn source(&self) -> String {
        self.text.source(&self.name)
    }

    /// The programs with one statement fewer, shortest first. Each has a name of its own.
    pub fn smaller(&self) -> Vec<Generated> {
        let stem = self.name.split('_').next().unwrap();
        let rename = |(index, text)| Generated { name: format!("{stem}_{index}"), text, ..self.clone() };
        self.text.smaller().into_iter().enumerate().map(rename).collect()
    }
}
