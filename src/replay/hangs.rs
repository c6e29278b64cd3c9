//! Makes a lasso of a hang: the shortest way into it that is found, and a round of its threads.

use interleaf_jvm::Machine;
use interleaf_listeners::{Cause, Hang, Hangs};
use interleaf_scheduler::{
    Choice, Details, Evidence, Fault, Finding, HangJudge, ShrinkBudget, Step, System, Violation,
    shrink_judged,
};
use rustc_hash::FxHashMap;

use super::execution::options_of;

/// A way is shortened only if the hang at its end is seen in this many steps.
const STEPS_WHILE_SHRINKING: u64 = 2_000;
/// A replay gives up on a hang that takes more.
const STEPS_IN_REPLAY: u64 = 1_000_000;
const LONGEST_ROUND: usize = 400;

/// The hang after `path`, which is known or taken to be one. Leaves the machine in its initial state.
fn hang_after(
    machine: &mut Machine<'_>,
    path: &[Choice],
    most_steps: Option<u64>,
) -> Result<Option<Violation>, Fault> {
    machine.rewind_to_start();
    let is_run = path.iter().all(|&choice| {
        options_of(machine, choice.thread).contains(&choice) && machine.step(choice) == Ok(Step::Taken)
    });
    let suspicion =
        if is_run { Hangs.judge(machine, Evidence { another_ends: true, most_steps }) } else { Ok(None) };
    machine.rewind_to_start();
    Ok(suspicion?.map(|suspicion| suspicion.violation))
}

/// For a saved schedule that ends in a hang.
pub fn find_again(
    machine: &mut Machine<'_>,
    path: Vec<Choice>,
    cycle: Vec<Choice>,
    cause: Cause,
) -> Result<Option<Finding>, Fault> {
    let steps = [&path[..], &cycle].concat();
    Ok(hang_after(machine, &steps, Some(STEPS_IN_REPLAY))?.map(|violation| Finding {
        violation: with_cause(violation, cause),
        path,
        cycle,
    }))
}

fn with_cause(violation: Violation, cause: Cause) -> Violation {
    match violation.details.get::<Hang>() {
        Some(hang) => Violation { details: Details::of(Hang { cause, ..hang.clone() }), ..violation },
        None => violation,
    }
}

/// `another_ends` says whether the search has seen an execution end.
pub fn illustrate(
    machine: &mut Machine<'_>,
    finding: Finding,
    another_ends: bool,
    budget: ShrinkBudget,
) -> Result<Finding, Fault> {
    let Some(cause) = finding.violation.details.get::<Hang>().map(|hang| hang.cause) else {
        return Ok(finding);
    };
    let cause = if another_ends { Cause::AnotherExecutionEnds } else { cause };
    let judge = |machine: &mut Machine<'_>, path: &[Choice], _: &[Choice]| {
        let found = hang_after(machine, path, Some(STEPS_WHILE_SHRINKING)).ok()??;
        found.is_same_as(&finding.violation).then_some(found)
    };
    let mut path = shrink_judged(machine, &judge, finding.clone(), budget).path;
    let cycle = go_round(machine, &mut path)?;
    let steps = [&path[..], &cycle].concat();
    // The threads' numbers must be those of this very run.
    let violation = hang_after(machine, &steps, Some(STEPS_IN_REPLAY))?.unwrap_or(finding.violation);
    Ok(Finding { violation: with_cause(violation, cause), path, cycle })
}

/// Lets the threads take turns until that repeats. Extends `path` up to there, and gives the steps that repeat.
fn go_round(machine: &mut Machine<'_>, path: &mut Vec<Choice>) -> Result<Vec<Choice>, Fault> {
    machine.rewind_to_start();
    path.iter().try_for_each(|&choice| machine.step(choice).map(drop))?;
    let (mut seen, mut steps, mut last) = (FxHashMap::default(), Vec::new(), u32::MAX);
    let start = loop {
        let mut choices = Vec::new();
        machine.choices(&mut choices);
        let next = choices.iter().find(|choice| choice.thread > last).or(choices.first()).copied();
        let Some(next) = next.filter(|_| steps.len() < LONGEST_ROUND) else { break 0 };
        if let Some(start) = seen.insert((machine.fingerprint(), next.thread), steps.len()) {
            break start;
        }
        machine.step(next)?;
        steps.push(next);
        last = next.thread;
    };
    machine.rewind_to_start();
    path.extend(steps.drain(..start));
    Ok(steps)
}
