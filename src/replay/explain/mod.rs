//! Says what went wrong, for each kind of violation, and marks the steps that show it.

mod deadlock;
mod failure;
mod hints;
mod property;
mod stale;
mod stalls;

use interleaf_jvm::{Halted, What};
use interleaf_listeners::{Accessor, DataRace, Exit, Hang, RacyVariable, Standstill, Uncaught, Unread};
use interleaf_scheduler::Details;

pub use deadlock::obstacles_in_libraries;
pub use failure::fatal_throw;
pub use property::breaking_write;

use super::draft::Draft;
use super::execution::Race;
use super::ownership::entry_of;
use super::usage::what_of;
use crate::properties::Watch;
use crate::report::{Action, Explanation, RacingAccess, abridged};

const LONGEST_MESSAGE: usize = 200;

pub fn explain(draft: &mut Draft, details: &Details, watch: Option<&Watch>) {
    add_silent_loops(draft);
    let failure = draft.script.view.failure().filter(|failure| failure.halted != Some(Halted::Assertion));
    if let Some(race) = draft.execution.race {
        explain_race(draft, race);
    } else if let Some(DataRace { variable, accessors: [first, second], .. }) = details.get() {
        let name = if let RacyVariable::Field { name, .. } = variable { name } else { "an array element" };
        let verb = |accessor: &Accessor| if accessor.is_write { "writes" } else { "reads" };
        draft.error.summary = format!(
            "Data race on {name}: {} {} it, and later {} {} it. Nothing that lies between the two orders them.",
            first.thread,
            verb(first),
            second.thread,
            verb(second),
        );
        draft.error.trace.steps.last_mut().into_iter().for_each(|step| step.marked = true);
        return;
    } else if let Some(failure) = failure.filter(|_| details.get::<Uncaught>().is_some()) {
        failure::explain(draft, failure.thread, &failure.chain, "");
    } else if details.get::<Standstill>().is_some() || details.get::<Hang>().is_some() {
        deadlock::explain(draft, details.get::<Hang>());
    } else if let Some(unread) = details.get::<Unread>() {
        failure::explain_unread(draft, unread);
    } else if let Some(exit) = details.get::<Exit>() {
        failure::explain_exit(draft, exit);
    } else if let Some(watch) = watch {
        property::explain(draft, watch);
    }
    if draft.error.summary.is_empty() {
        draft.error.summary =
            abridged(draft.error.details.lines().next().unwrap_or_default(), LONGEST_MESSAGE);
        let trace = &mut draft.error.trace;
        if trace.cycle_start.is_none() && !trace.steps.iter().any(|step| step.marked) {
            trace.steps.last_mut().into_iter().for_each(|step| step.marked = true);
        }
    }
    stale::explain(draft);
}

/// A thread that spins without touching anything shared still belongs in the cycle.
fn add_silent_loops(draft: &mut Draft) {
    let (Some(start), Some(first_stride)) = (draft.error.trace.cycle_start, draft.execution.cycle_start)
    else {
        return;
    };
    for thread in draft.execution.strides[first_stride..].iter().map(|stride| stride.choice.thread) {
        let is_silent = draft.error.trace.steps[start..].iter().all(|step| step.thread != thread as usize);
        if is_silent && draft.script.view.is_alive(thread) {
            let stack = draft.stack_of(thread);
            let text = entry_of(&stack)
                .map_or("loop".into(), |entry| format!("loop in {}()", entry.position.method.name));
            draft.add_step(thread, &stack, Action::Note { text }, false);
        }
    }
}

fn explain_race(draft: &mut Draft, race: Race) {
    let (location, mut accesses) = (draft.names.location(race.cell), Vec::new());
    for moment in &draft.script.moments[race.first_access..] {
        let inside = entry_of(&moment.stack).map(|entry| entry.position);
        accesses.push(RacingAccess {
            thread: draft.names.thread(moment.thread),
            writes: matches!(what_of(moment), Some(What::Write(..))),
            holds: draft.hold_names(moment.thread),
            place: draft.place(&moment.stack),
            inside: inside.map(|at| {
                format!("{}.{}()", at.class.name.rsplit('/').next().unwrap_or_default(), at.method.name)
            }),
        });
    }
    if let [first, second] = accesses.as_slice() {
        draft.error.summary = format!(
            "Data race on {location}: {} can {} it while {} writes it, and nothing orders the two.",
            first.thread,
            if first.writes { "write" } else { "read" },
            second.thread,
        );
        draft.error.explanation = Some(Explanation::Race { location, accesses });
    }
}
