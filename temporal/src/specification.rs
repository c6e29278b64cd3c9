//! What is to be checked, and how its conditions are read off a system.

use interleaf_scheduler::{Choice, Fault};

use crate::fairness::Fairness;
use crate::graph::{Edge, Graph, Knowledge, NOWHERE, Shape, StateId};
use crate::lasso::{self, Lasso};
use crate::product::{Product, QuietSteps, Reading, Watch};
use crate::property::{APPLIES, ENDED, Formula, Label, Property, UNKNOWN_SHIFT, refines};

/// The truth of one property's conditions in one state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Observation {
    /// Bit `i` is the value of [`Property::conditions`]`[i]`.
    pub conditions: u64,
    /// The conditions that have no value here.
    pub unknown: u64,
}

/// Looks at the current state of a system, and leaves it there.
///
/// States with equal fingerprints must look the same, and number their threads alike.
pub trait Observer<S>: Sync {
    fn observe(&self, system: &mut S, property: usize) -> Result<Observation, Fault>;

    /// Why a condition is unknown.
    fn obstacle(&self, _system: &mut S, _property: usize) -> Result<String, Fault> {
        Ok(String::new())
    }

    /// Whether this step may change what an unknown condition rests on. The state after it
    /// has been observed. The step `is_last` if no condition is unknown after it.
    fn disturbs(
        &self,
        _system: &mut S,
        _property: usize,
        _choice: Choice,
        _is_last: bool,
    ) -> Result<bool, Fault> {
        Ok(true)
    }

    /// What a reader must know to see why the conditions have their values, in sentences.
    fn remarks(&self, _system: &mut S, _property: usize) -> Result<Vec<String>, Fault> {
        Ok(Vec::new())
    }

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
    /// Adds the labels to the choices of the state that the system is in.
    pub(crate) fn label(&self, system: &mut S, shape: &mut Shape) -> Result<(), Fault> {
        shape.labels.clear();
        for property in 0..self.properties.len() {
            let Observation { conditions, unknown } = self.observer.observe(system, property)?;
            let label = Label::from(conditions & !unknown)
                | Label::from(unknown) << UNKNOWN_SHIFT
                | if unknown == 0 { APPLIES } else { 0 }
                | if shape.choices.is_empty() { ENDED } else { 0 };
            shape.labels.push(label);
        }
        Ok(())
    }

    /// Whether `edge`, from the `state` that the system is in, is one of the [`QuietSteps`].
    pub(crate) fn is_quiet(
        &self,
        system: &mut S,
        graph: &Graph,
        property: usize,
        (state, edge): (StateId, Edge),
    ) -> Result<bool, Fault> {
        if edge.target == NOWHERE || graph.knowledge(edge.target) == Knowledge::Unexpanded {
            return Ok(false);
        }
        let (before, after) = (graph.label(state, property), graph.label(edge.target, property));
        Ok(before & APPLIES == 0
            && refines(after, before)
            && !self.observer.disturbs(system, property, edge.choice, after & APPLIES != 0)?)
    }

    /// A fair run within `graph` that violates `property`.
    pub(crate) fn refute(
        &self,
        graph: &Graph,
        property: usize,
        quiet: &QuietSteps,
        watch: &Watch,
    ) -> Result<Option<Lasso>, Fault> {
        let formula = &self.properties[property].formula;
        self.refute_formula(graph, property, formula, Reading::Certain { quiet }, watch)
    }

    /// The same for any formula over that property's conditions.
    pub(crate) fn refute_formula(
        &self,
        graph: &Graph,
        property: usize,
        formula: &Formula,
        reading: Reading,
        watch: &Watch,
    ) -> Result<Option<Lasso>, Fault> {
        Ok(lasso::find(&Product::build(graph, property, formula, reading, watch)?, self.fairness))
    }
}
