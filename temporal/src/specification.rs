//! What is to be checked, and how its conditions are read off a system.

use interleaf_scheduler::{Choice, Fault};

use crate::automaton::Automaton;
use crate::fairness::Fairness;
use crate::graph::{Graph, INITIAL, StateId};
use crate::lasso::{self, Lasso};
use crate::product::{Product, Watch};
use crate::property::{APPLIES, ENDED, Property};

/// The truth of one property's conditions in one state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Observation {
    /// A run is judged from its first state in which this is true, and whole if there is none.
    /// It must stay true from then on.
    pub applies: bool,
    /// Bit `i` is the value of [`Property::conditions`]`[i]`.
    pub conditions: u64,
}

/// Looks at the current state of a system, and leaves it there.
///
/// States with equal fingerprints must look the same, and number their threads alike.
pub trait Observer<S> {
    fn observe(&self, system: &mut S, property: usize) -> Result<Observation, Fault>;

    /// Whether this step does more than look, as a step of a busy wait does not. It only words a report.
    fn changes_anything(&self, _system: &mut S, _choice: Choice) -> bool {
        true
    }

    /// The number and name of each live thread.
    fn threads(&self, system: &S) -> Vec<(u32, String)>;
}

pub struct Specification<'a, S> {
    pub properties: &'a [Property],
    pub fairness: Fairness,
    pub observer: &'a dyn Observer<S>,
}

impl<S> Specification<'_, S> {
    /// Labels `state`, which the system is in.
    pub(crate) fn label(
        &self,
        system: &mut S,
        graph: &mut Graph,
        state: StateId,
        ended: bool,
    ) -> Result<(), Fault> {
        for property in 0..self.properties.len() {
            let Observation { applies, conditions } = self.observer.observe(system, property)?;
            let label = conditions | if applies { APPLIES } else { 0 } | if ended { ENDED } else { 0 };
            graph.set_label(state, property, label);
        }
        Ok(())
    }

    /// A fair run within `graph` that violates `property`.
    pub(crate) fn refute(
        &self,
        graph: &Graph,
        property: usize,
        watch: &Watch,
    ) -> Result<Option<Lasso>, Fault> {
        let applies_at_once = graph.label(INITIAL, property) & APPLIES != 0;
        let mut automaton = Automaton::refuting(&self.properties[property].formula, applies_at_once);
        let product = Product::build(graph, property, &mut automaton, watch)?;
        Ok(lasso::find(&product, self.fairness))
    }
}
