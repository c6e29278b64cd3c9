//! Every distinct output that a program can print, each with a schedule that gives it.

use std::time::Duration;

use interleaf_jvm::{Machine, Variation};
use interleaf_listeners::Standstill;
use interleaf_scheduler::{
    Details, Ending, Event, Expansions, Fault, Finding, Inspector, Inspectors, Options, Outcome, Search,
    ShrinkBudget, Strategy, Violation, shrink,
};
use serde_json::json;

use super::ownership::Own;
use super::sources::SourceFiles;
use super::story;
use crate::budget::{Allowance, Budget};
use crate::locate::Located;
use crate::report::{Action, Block, Section, Trace, TraceStep, counted, output_excerpt};

/// Further outcomes are listed without a schedule.
const MOST_EXPLAINED: usize = 1000;
/// Shared out among the outcomes.
const SHRINKING_STEPS: u64 = 20_000;
const MOST_TURNS_SHOWN: usize = 16;
const TURN_LENGTH: usize = 60;
const NORMAL_END: &str = "";

/// Raises a violation at the end of each execution: its property is how that ends, its identity the output.
struct Collector<'a, 'p>(&'a Inspectors<'a, Machine<'p>>);

impl<'p> Inspector<Machine<'p>> for Collector<'_, 'p> {
    fn inspect(&self, event: Event, machine: &mut Machine<'p>, violations: &mut Vec<Violation>) {
        if event == Event::Expanded {
            return;
        }
        let mut raised = Vec::new();
        self.0.iter().for_each(|inspector| inspector.inspect(event, machine, &mut raised));
        let end = match raised.first() {
            Some(violation) if violation.details.get::<Standstill>().is_some() => "deadlock".to_owned(),
            Some(violation) => {
                violation.details.to_string().lines().next().unwrap_or(&violation.property).to_owned()
            }
            None if event == Event::Ended => NORMAL_END.to_owned(),
            None => return,
        };
        let identity = machine.view().output_so_far();
        violations.push(Violation {
            property: end,
            details: Details::of(""),
            identity,
            witnesses: Vec::new(),
        });
    }

    fn expansions(&self) -> Expansions {
        Expansions::None
    }
}

/// Searches `machine` exhaustively within the limits of `search`. Needs `Settings::output_is_state`.
pub fn list<'p>(
    search: &Search<Machine<'p>>,
    machine: Machine<'p>,
    budget: &Budget,
    (located, sources): (&Located, &mut SourceFiles),
    explores_memory: bool,
) -> Result<(Section, Ending), Fault> {
    let collector = Collector(search.inspectors);
    let inspectors: [&dyn Inspector<Machine<'p>>; 1] = [&collector];
    let options = Options { strategy: Strategy::DepthFirst, multiple_errors: true, ..search.options.clone() };
    let search = Search { inspectors: &inspectors, options, stop: search.stop.clone(), ..*search };
    let mut outcome = search.run(machine);
    if explores_memory && outcome.ending == Ending::Exhausted && outcome.system.view().may_be_weak() {
        outcome =
            search.run(outcome.system.fork_varied(Variation { is_weak: true, ..Variation::default() })?);
    }
    let Outcome { mut system, mut findings, ending, .. } = outcome;
    let order = |finding: &Finding| (finding.violation.identity.clone(), finding.violation.property.clone());
    findings.sort_by_cached_key(order);

    let (count, is_complete) = (findings.len(), ending == Ending::Exhausted);
    let opening = match (count, is_complete) {
        (0, true) => "No execution ends.".to_owned(),
        (_, true) => format!("The program has {}.", counted(count, "outcome")),
        (_, false) => {
            format!("The search was cut short after {}. There may be more.", counted(count, "outcome"))
        }
    };
    let (mut blocks, mut listed) = (vec![Block::Paragraph(opening)], Vec::new());
    let own = Own::of(system.program, located);
    let share = count.clamp(1, MOST_EXPLAINED) as u32;
    let steps = SHRINKING_STEPS / u64::from(share);
    let shrinking =
        ShrinkBudget { editing_steps: steps, searching_steps: steps, time: Duration::from_secs(1) / share };
    for (finding, number) in findings.into_iter().zip(1..) {
        let Violation { property: end, identity: output, .. } = finding.violation.clone();
        let tell = || {
            system.rewind_to_start();
            let finding = shrink(&mut system, &inspectors, finding, shrinking);
            story::tell(&mut system, &finding, &own, None, sources, &budget.stop)
        };
        let story = (number <= MOST_EXPLAINED).then(|| budget.watch(Allowance::OUTPUT, tell).ok());
        let story = story.flatten().unwrap_or_default();
        blocks.push(Block::Verbatim(format!("\nOutcome {number}\n{}", quoted(&output, &end))));
        blocks.push(Block::Table { columns: Vec::new(), rows: in_brief(&story.trace) });
        let failure = Some(end).filter(|end| end != NORMAL_END);
        listed.push(json!({"output": output, "failure": failure, "schedule": story.schedule}));
    }
    let data = json!({"complete": is_complete, "count": count, "outcomes": listed});
    Ok((Section { data, ..Section::new("outcomes", blocks) }, ending))
}

fn quoted(output: &str, end: &str) -> String {
    let mut text: String = output_excerpt(output).lines().map(|line| format!("  | {line}\n")).collect();
    if output.is_empty() {
        text += "  prints nothing\n";
    }
    if end != NORMAL_END {
        text += &format!("  ends in {end}\n");
    }
    text
}

/// A row for each thread's turn, with its last actions.
fn in_brief(trace: &Trace) -> Vec<Vec<String>> {
    let is_telling = |action: &&Action| !matches!(action, Action::Unlock { .. });
    let row = |turn: &[TraceStep]| {
        let mut actions: Vec<_> =
            turn.iter().flat_map(|step| &step.actions).filter(is_telling).map(ToString::to_string).collect();
        let mut length = 0;
        let has_room = |action: &&String| {
            length += action.len();
            length <= TURN_LENGTH
        };
        let left_out = actions.len().saturating_sub(actions.iter().rev().take_while(has_room).count().max(1));
        actions.splice(..left_out, (left_out > 0).then(|| "…".to_owned()));
        vec![format!("  {}:", trace.threads[turn[0].thread]), actions.join(", ")]
    };
    let mut rows: Vec<_> = trace.steps.chunk_by(|a, b| a.thread == b.thread).map(row).collect();
    if rows.len() > MOST_TURNS_SHOWN {
        rows.splice(MOST_TURNS_SHOWN.., [vec!["  …".to_owned()]]);
    }
    rows
}
