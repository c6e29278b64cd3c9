//! Looks for the fewest variables that, made volatile, leave a program with no violation.

use std::collections::BTreeMap;

use interleaf_jvm::{Location, Machine, Origin, Program, What};
use interleaf_scheduler::{Fault, Finding, System};

use crate::report::listed;

/// Every set of up to this many variables is tried, the small ones first.
const MOST_CANDIDATES: usize = 6;

/// `passes` searches a machine, and says whether it has shown that there is no violation.
pub(super) fn find<'p>(
    machine: &mut Machine<'p>,
    finding: &Finding,
    mut passes: impl FnMut(Machine<'p>) -> bool,
) -> Result<Option<String>, Fault> {
    let mut candidates = candidates(machine, finding);
    candidates.truncate(MOST_CANDIDATES);
    let mut sets = Vec::from_iter(1..1_u32 << candidates.len());
    sets.sort_by_key(|set| set.count_ones());
    for set in sets {
        let chosen = candidates.iter().enumerate().filter(|(index, _)| set >> index & 1 != 0);
        let locations: Vec<_> = chosen.map(|(_, &location)| location).collect();
        if passes(machine.fork_mended(&locations)?) {
            return Ok(Some(wording(machine.program, &locations)));
        }
    }
    Ok(None)
}

/// What the failing execution reads stale, or has one thread write and another use, and the user can change.
fn candidates(machine: &mut Machine<'_>, finding: &Finding) -> Vec<Location> {
    machine.rewind_to_start();
    machine.set_recording(true);
    let _ = finding.path.iter().chain(&finding.cycle).try_for_each(|&choice| machine.step(choice).map(drop));
    let mut uses = BTreeMap::<Location, (Vec<u32>, bool)>::new();
    for happening in machine.take_recorded() {
        let (cell, writer) = match happening.what {
            What::Read(cell, _) => (cell, None),
            What::Write(cell, _) => (cell, Some(happening.thread)),
            What::Miss { cell, writer, .. } => (cell, Some(writer)),
            _ => continue,
        };
        let (threads, is_written) = uses.entry(cell.location).or_default();
        threads.extend([happening.thread].into_iter().chain(writer));
        *is_written |= writer.is_some();
    }
    machine.set_recording(false);
    machine.rewind_to_start();
    let (program, racy) = (machine.program, machine.view().racy_locations());
    let is_shared = |(threads, is_written): &(Vec<u32>, bool)| {
        *is_written && threads.iter().any(|&one| one != threads[0])
    };
    let shared = uses.iter().filter(|(_, uses)| is_shared(uses)).map(|(&location, _)| location);
    let mut candidates: Vec<_> =
        shared.chain(racy.iter().copied()).filter(|&one| step(program, one).is_some()).collect();
    candidates.sort_by_key(|location| (!racy.contains(location), *location));
    candidates.dedup();
    candidates
}

/// `None` if the user cannot make the location volatile.
fn step(program: &Program, location: Location) -> Option<String> {
    let Some(field) = program.field_of(location) else {
        return Some(
            "keep the shared array's elements in an atomic array and use its get and set".to_owned(),
        );
    };
    let class = program.class(field.class);
    let name = class.name.rsplit(['/', '$']).next().unwrap_or_default();
    match class.origin {
        Origin::User if field.is_final() => None,
        Origin::User if field.is_volatile() => {
            Some(format!("access {name}.{} in volatile mode only", field.name))
        }
        Origin::User => Some(format!("declare {name}.{} volatile", field.name)),
        _ => {
            name.starts_with("Atomic").then(|| format!("use get and set on each {name}, and no weaker mode"))
        }
    }
}

fn wording(program: &Program, locations: &[Location]) -> String {
    let mut steps: Vec<_> = locations.iter().filter_map(|&location| step(program, location)).collect();
    steps.dedup();
    format!("To mend it, {}. A search with that change finds no violation.", listed(&steps))
}
