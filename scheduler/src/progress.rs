//! Estimates how far a search got before it was cut short.

use rustc_hash::FxHashMap;

use crate::visited::Visited;
use crate::{Fault, Step, System};

/// Over all executions of a sample.
const STEPS: usize = 4000;

/// The states that the last round of a search had reached.
pub struct Reached(pub(crate) Visited);

impl Reached {
    /// Their share of the states that some random executions pass through. `system` is in the round's initial state,
    /// and is left there. `None` if the first execution does not end.
    pub fn share<S: System>(&self, system: &mut S) -> Result<Option<f64>, Fault> {
        let (root, mut random, mut choices) = (system.mark(), fastrand::Rng::with_seed(0), Vec::new());
        let (mut sample, mut has_ended) = (FxHashMap::default(), false);
        let walked = (0..STEPS).try_for_each(|_| {
            choices.clear();
            system.choices(&mut choices);
            system.leave_out(&mut choices);
            let step = random.choice(&choices).map(|&choice| system.step(choice)).transpose()?;
            if step == Some(Step::Taken) {
                let state = system.fingerprint();
                sample.insert(state, self.0.has(state));
            } else {
                has_ended = true;
                system.rewind(&root);
            }
            Ok(())
        });
        system.rewind(&root);
        let reached = sample.values().filter(|&&is_reached| is_reached).count();
        walked
            .map(|()| (has_ended && !system.is_stale()).then(|| reached as f64 / sample.len().max(1) as f64))
    }
}
