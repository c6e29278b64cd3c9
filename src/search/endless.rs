//! Decides whether a stuck thread is a deadlock when no execution ends: it is if another fair one does not stay there.

use interleaf_jvm::Machine;
use interleaf_listeners::{Hang, Whereabouts};
use interleaf_scheduler::{Ending, Fault, Finding, Outcome, Search};
use interleaf_temporal::syntax::Source;
use interleaf_temporal::{Fairness, Observation, Observer, Property, Specification, Verdict};

/// Moves the suspicions that turn out to be deadlocks to the findings.
pub(super) fn settle<'p>(search: &Search<Machine<'p>>, outcome: &mut Outcome<Machine<'p>>) {
    for suspicion in std::mem::take(&mut outcome.endless) {
        if !outcome.findings.is_empty() && !search.options.multiple_errors {
            return;
        }
        match another_goes_on(search, &outcome.system, &suspicion) {
            Ok(true) => outcome.findings.push(suspicion),
            Ok(false) => {}
            Err(ending) => return outcome.ending = ending,
        }
    }
}

fn another_goes_on<'p>(
    search: &Search<Machine<'p>>,
    machine: &Machine<'p>,
    suspicion: &Finding,
) -> Result<bool, Ending> {
    let hang = suspicion.violation.details.get::<Hang>();
    let Some(places) = hang.map(|hang| &hang.whereabouts).filter(|places| !places.is_empty()) else {
        return Ok(false);
    };
    let stays = Property::ltl(Source::new("check.hangs", "<> [] stuck")).expect("it is a formula");
    let specification =
        Specification { properties: &[stays], fairness: Fairness::Weak, observer: &AllStuck(places) };
    let (outcome, verdicts) = specification
        .check(&Search { inspectors: &[], hangs: None, ..search.clone() }, machine.fork_apart()?);
    match outcome.ending {
        _ if verdicts == [Verdict::Violated] => Ok(true),
        Ending::Exhausted => Ok(false),
        ending => Err(ending),
    }
}

/// Holds where each of these threads is in its place.
struct AllStuck<'a>(&'a [Whereabouts]);

impl Observer<Machine<'_>> for AllStuck<'_> {
    fn observe(&self, machine: &mut Machine<'_>, _: usize) -> Result<Observation, Fault> {
        let is_taken = |place: &Whereabouts| place.hold_in(machine.view());
        Ok(Observation { conditions: self.0.iter().all(is_taken).into(), unknown: 0 })
    }

    fn threads(&self, machine: &Machine<'_>) -> Vec<(u32, String)> {
        machine.view().live_threads().map(|thread| (thread.index, thread.name)).collect()
    }
}
