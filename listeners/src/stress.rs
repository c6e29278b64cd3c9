//! A jcstress test ends in an outcome that it forbids, or does not list.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use interleaf_jvm::{Change, Expect, Expectation, Finding, Listener, Observed, View};
use interleaf_scheduler::Event;

/// It also keeps every outcome that it has seen, for the report. No verdict depends on those.
#[derive(Clone)]
pub struct StressOutcomes {
    expectations: Arc<[Expectation]>,
    seen: Arc<Mutex<BTreeMap<String, StressOutcome>>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StressOutcome {
    pub text: String,
    /// `None` if the test does not list it.
    pub expectation: Option<Expectation>,
}

impl StressOutcomes {
    pub const NAME: &str = "interleaf.OutcomeProperty";

    pub fn new(expectations: Vec<Expectation>) -> Self {
        Self { expectations: expectations.into(), seen: Arc::default() }
    }

    pub fn expectations(&self) -> &[Expectation] {
        &self.expectations
    }

    /// In the order of their texts.
    pub fn seen(&self) -> Vec<StressOutcome> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).values().cloned().collect()
    }

    pub fn note(&self, outcome: &StressOutcome) {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.entry(outcome.text.clone()).or_insert_with(|| outcome.clone());
    }
}

impl Listener for StressOutcomes {
    type Memory = ();
    type Finding = StressOutcome;

    fn property(&self) -> &str {
        Self::NAME
    }

    fn observes(&self) -> Observed {
        Observed::default()
    }

    #[inline]
    fn judge(&self, event: Event, (): &(), view: View<'_, '_>) -> Vec<StressOutcome> {
        let Some((text, index)) = (event == Event::Ended).then(|| view.stress_outcome()).flatten() else {
            return Vec::new();
        };
        let outcome = StressOutcome {
            text,
            expectation: index.and_then(|index| self.expectations.get(index)).cloned(),
        };
        // A check may yet set such a violation aside. If it stands, the report notes it.
        let is_doubtful = view.variation().change == Change::SpuriousWaits || view.has_outrun_a_thread();
        if outcome.is_allowed() || !is_doubtful {
            self.note(&outcome);
        }
        if outcome.is_allowed() { Vec::new() } else { vec![outcome] }
    }
}

impl StressOutcome {
    pub fn is_allowed(&self) -> bool {
        self.expectation.as_ref().is_some_and(|expectation| expectation.expect != Expect::Forbidden)
    }
}

impl fmt::Display for StressOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.expectation.as_ref().map(|expectation| expectation.description.as_str()) {
            None => write!(f, "No @Outcome lists the outcome \"{}\".", self.text),
            Some("") => write!(f, "The outcome \"{}\" is forbidden.", self.text),
            Some(description) => write!(f, "The outcome \"{}\" is forbidden: {description}", self.text),
        }
    }
}

impl Finding for StressOutcome {
    fn identity(&self) -> String {
        self.text.clone()
    }
}
