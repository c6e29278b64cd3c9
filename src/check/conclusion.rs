//! What a finished search means: its verdict, what that rests on, and its statistics.

use std::collections::BTreeSet;

use interleaf_jvm::{Assumption, Location, Machine, Program, Reduction, Settings};
use interleaf_scheduler::{Ending, Finding, Outcome};

use crate::report::{Block, PropertyStatus, Report, Section, Statistics, Verdict, listed};

pub const HIDDEN_HOST: &str =
    "The program saw no environment variables, and no files outside its own folder.";

const PACED: &str = "Sleeps move the clock a second past a thread that could run only if that thread \
    merely cycles. Otherwise the program can fail (check.patience=false).";

/// More racing fields than this are only counted.
const NAMED_FIELDS: usize = 8;

pub(super) fn conclude(outcome: &Outcome<Machine<'_>>, report: &mut Report) {
    report.verdict = match &outcome.ending {
        _ if !outcome.findings.is_empty() => Verdict::Violated,
        Ending::Exhausted => Verdict::Verified,
        Ending::Cut(cut) => Verdict::Incomplete(cut.to_string()),
        Ending::Failed(fault) => fault.clone().into(),
        Ending::FirstViolation => unreachable!("a search that ends at a violation has found one"),
    };
    match &outcome.ending {
        Ending::Cut(cut) => report.constraints.push(cut.to_string()),
        Ending::Failed(fault) if report.verdict == Verdict::Violated => {
            report.warnings.push(format!("the search could not go on to find further errors: {fault}"));
        }
        _ => {}
    }
    // The search drops a run at a listener's violation, but goes on past that of a user's property.
    let is_users = |finding: &Finding| {
        report.properties.iter().any(|property| property.key.as_ref() == Some(&finding.violation.identity))
    };
    let saw_every_run = outcome.ending == Ending::Exhausted && outcome.findings.iter().all(is_users);
    for property in report.properties.iter_mut().filter(|property| property.key.is_none()) {
        if outcome.findings.iter().any(|finding| finding.violation.property == property.class) {
            property.status = PropertyStatus::Violated;
        } else if saw_every_run {
            property.status = PropertyStatus::Holds;
        }
    }
    let machine = &outcome.system;
    if outcome.findings.is_empty() && !matches!(outcome.ending, Ending::Failed(_)) {
        report.assumptions.extend(memory_model(machine, outcome.is_proof()));
        let settings = &machine.program.settings;
        report.assumptions.extend(
            machine.view().assumptions().into_iter().filter_map(|relied_on| wording(relied_on, settings)),
        );
        report.assumptions.extend(machine.view().variation().paces_time.then(|| PACED.to_owned()));
        let caught = Vec::from_iter(machine.program.activity.caught_assertions());
        if !caught.is_empty() {
            report.warnings.push(format!(
                "An assertion fails at {}, and the program catches the error.",
                listed(&caught)
            ));
        }
    }
    if let Some(output) = machine.tree_output() {
        report.sections.push(Section::new("output of all paths", vec![Block::Verbatim(output)]));
    }
    report.statistics = statistics(outcome);
}

fn memory_model(machine: &Machine<'_>, is_proof: bool) -> Vec<String> {
    let (view, program) = (machine.view(), machine.program);
    let (racy, foreign) =
        (variables(program, view.racy_locations()), variables(program, view.racy_in_jars()));
    let is_idle = racy.is_some();
    let races = racy.map(|racy| format!("there are data races on {racy}"));
    let cause =
        races.unwrap_or_else(|| "the program communicates in ways that order less than volatile".into());
    let model = if view.variation().is_weak {
        format!(
            "Memory follows Java's model, as {cause}. No value comes from a read's own future, and no long or double tears."
        )
    } else if view.may_be_weak() {
        format!("Memory is sequentially consistent. A real JVM may do more, as {cause}.")
    } else if is_idle {
        let finding =
            if is_proof { "so a stale one could change only the output" } else { "as far as was searched" };
        format!("Memory is sequentially consistent, though {cause}. Their values decide nothing, {finding}.")
    } else if is_proof && program.settings.reduction == Reduction::Full && foreign.is_none() {
        "Memory is sequentially consistent. The program has no data race, so Java allows no other behaviour."
            .into()
    } else {
        "Memory is sequentially consistent.".into()
    };
    let trusted = foreign.map(|foreign| {
        format!("The data races on {foreign} lie inside jars, and are taken to be sequentially consistent (check.jars).")
    });
    [model].into_iter().chain(trusted).collect()
}

/// `None` if there are none.
fn variables(program: &Program, locations: Vec<Location>) -> Option<String> {
    let name = |location| match program.field_of(location) {
        Some(field) => program.field_name(field),
        None => "array elements".to_owned(),
    };
    let names: BTreeSet<_> = locations.into_iter().map(name).collect();
    let named = names.iter().take(NAMED_FIELDS).cloned().collect::<Vec<_>>().join(", ");
    let others = names.len().saturating_sub(NAMED_FIELDS);
    let more = if others > 0 { format!(" and {others} more") } else { String::new() };
    (!names.is_empty()).then(|| named + &more)
}

fn wording(assumption: Assumption, settings: &Settings) -> Option<String> {
    Some(match assumption {
        // Others that come with these say it.
        Assumption::UncheckedWait
        | Assumption::UncountedSleeps
        | Assumption::SteadyClock
        | Assumption::PromptScheduling
        | Assumption::RelaxedAccesses => return None,
        Assumption::ShortHistories => {
            "No plain read misses more than 64 writes to its variable, and no other access more than 8."
                .into()
        }
        Assumption::NoSpuriousWakeups => "No wait wakes spuriously (vm.spurious_wakeups).".to_owned(),
        Assumption::LongTimeouts => {
            let completion = match settings.long_completion {
                long if long < settings.long_timeout => {
                    format!(", or of {long:?} in a wait for work to complete,")
                }
                _ => String::new(),
            };
            let long = settings.long_timeout;
            format!(
                "A timeout of {long:?} or more{completion} fires only when nothing else makes progress (vm.long_timeout)."
            )
        }
        Assumption::VirtualClock => {
            "The clock is virtual: it starts in 2020, and reads, sleeps and timeouts advance it.".to_owned()
        }
        Assumption::FixedRandomSeed => {
            format!(
                "Random numbers follow the one seed {} (vm.random_seed, cg.enumerate_random).",
                settings.random_seed
            )
        }
        Assumption::FixedProcessorCount => "The machine has 2 processors (cg.max_processors).".to_owned(),
        Assumption::FilteredFields => {
            "Fields marked @FilterField do not affect what the program does.".to_owned()
        }
        Assumption::SampledRandom => {
            "A random float, long or unbounded int is its least, a middle or its greatest value.".to_owned()
        }
        Assumption::NothingCollected => {
            "No collection clears a weak or soft reference, or runs a cleaner or finalizer.".into()
        }
        Assumption::HiddenHost => HIDDEN_HOST.to_owned(),
        Assumption::BoundedSpins => "The library spins once, and no longer, before it parks.".to_owned(),
        Assumption::EmptyInput => "Standard input is empty.".to_owned(),
        Assumption::IgnoredPaths => "Paths that Verify.ignoreIf abandons are not checked.".to_owned(),
        Assumption::AtomicSections => "No thread switch happens inside a Verify atomic section.".to_owned(),
        Assumption::NothingSpurious => {
            "No park returns, and no weak compare-and-set fails, for no reason.".into()
        }
        Assumption::IdleDraws => "A random number that is only slept on or printed is a constant.".into(),
        Assumption::CommonPoolSize => "The common pool has 2 workers, as on 3 processors.".into(),
        Assumption::EnoughCarriers => "A virtual thread always finds a carrier.".into(),
        Assumption::FixedHashes => {
            "Identity hashes are fixed, and so are orders that Java leaves open, as in Set.of.".into()
        }
    })
}

fn statistics(outcome: &Outcome<Machine<'_>>) -> Statistics {
    let (counts, program) = (&outcome.statistics, outcome.system.program);
    Statistics {
        new_states: counts.new_states,
        visited_states: counts.matched_states,
        backtracked: counts.backtracks,
        end_states: counts.end_states,
        max_depth: counts.max_depth,
        instructions: (counts.instructions > 0).then_some(counts.instructions),
        max_memory_bytes: (counts.memory > 0).then_some(counts.memory as u64),
        loaded_classes: Some(program.classes().count() as u64),
        loaded_methods: Some(program.method_count() as u64),
        other: vec![(
            "choice generators".into(),
            format!("thread={}, data={}", counts.thread_choices, counts.data_choices),
        )],
        ..Statistics::default()
    }
}
