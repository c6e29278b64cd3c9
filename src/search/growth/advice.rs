//! What to change in a program, for each cause that a survey has found.

use interleaf_jvm::Variable;

use super::{Survey, Tally};

/// From these sizes on, a thing is worth naming.
const MANY_OPTIONS: usize = 8;
const MANY_DRAWS: usize = 8;
const MANY_LATE_CLASSES: usize = 20;
const MANY_LATE_OBJECTS: usize = 1000;

impl Survey {
    /// `variables` says of each whether it keeps growing.
    pub(super) fn advice(&self, variables: &[(&Tally, bool)]) -> Vec<String> {
        let Survey { most_threads: threads, most_options: options, late_classes, late_objects, .. } = *self;
        let is_cause = |&&(tally, grows): &&(&Tally, bool)| {
            grows || tally.variable == Variable::Draws && tally.values.len() > MANY_DRAWS
        };
        let mut advice =
            Vec::from_iter(variables.iter().filter(is_cause).take(3).map(|cause| self.mend(cause.0)));
        let mut add = |applies: bool, text: String| advice.extend(applies.then_some(text));
        add(
            late_classes > MANY_LATE_CLASSES,
            format!(
                "{late_classes} classes are first used after a thread has started, so threads fill cold caches side by \
                 side. Make one such call in main before any thread starts."
            ),
        );
        add(
            late_objects > MANY_LATE_OBJECTS,
            format!(
                "Up to {late_objects} objects are made after a thread has started, and each state must go through \
                 them. Build that data before any thread starts."
            ),
        );
        add(
            options > MANY_OPTIONS,
            format!("One choice has {options} options. Narrow it to the values that behave differently."),
        );
        add(
            threads > 3 && !self.has_pool,
            format!("Up to {threads} threads can run at once. Try two or three: most bugs need no more."),
        );
        add(
            self.has_pool,
            "A pool's workers can share out the tasks in many ways. Try fewer tasks or elements.".into(),
        );
        if advice.is_empty() {
            let fewer = if threads > 2 { "fewer threads, " } else { "" };
            advice
                .push(format!("Try {fewer}fewer rounds of the loops around these lines, or a higher limit."));
        }
        advice
    }

    fn mend(&self, tally: &Tally) -> String {
        let name = &tally.name;
        match tally.variable {
            Variable::Field(_) | Variable::Local { .. } if self.grows_in_a_wait => {
                format!(
                    "A loop that waits for another thread counts its passes in {name}. Leave that count out, or cap it."
                )
            }
            Variable::Field(_) => {
                format!(
                    "Bound the loop that changes {name}, or mark it @FilterField if no decision depends on it."
                )
            }
            Variable::Local { .. } => {
                format!("Bound the loop that changes {name}, or make the value wrap around.")
            }
            Variable::Instances(_) => format!("Bound {name} that the program keeps."),
            Variable::StackDepth => "Bound the recursion.".into(),
            Variable::ThreadsStarted => "Bound the loop that starts threads.".into(),
            Variable::Clock => {
                "The program reads the clock, so each read gives a new state. Bound that loop.".into()
            }
            Variable::Draws => {
                "A random generator has a new state after each draw, so states seldom repeat. Draw \
                                fewer numbers, or choose among a few values with Verify.getInt."
                    .into()
            }
        }
    }
}
