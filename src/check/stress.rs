//! What a check adds for a jcstress test: the property that its annotations state, and the table of its outcomes.

use interleaf_jvm::{Entry, Expect, Expectation, Listener, Machine, Program, StressTest, Variation};
use interleaf_listeners::StressOutcomes;
use interleaf_scheduler::{Event, Expansions, Fault, Inspector, Outcome, Violation};
use serde::Serialize;
use serde_json::json;

use super::selection::Selection;
use crate::report::{Block, Report, Section, counted};
use crate::search::{Searcher, Whole};

/// After a violation, each search for the other outcomes may take so many steps. There may be no end to them.
const STEPS_FOR_THE_REST: u64 = 500_000;

#[derive(Serialize)]
struct Row<'a> {
    /// For one that was not reached, the id of its `@Outcome`.
    outcome: &'a str,
    reached: bool,
    expect: &'static str,
    description: &'a str,
}

/// Does nothing unless `entry` is a test.
pub(super) fn select(
    program: &Program,
    entry: &Entry,
    selection: &mut Selection,
    report: &mut Report,
) -> Result<(), Fault> {
    let Some(test) = StressTest::of(program, entry)? else { return Ok(()) };
    report.subject.class = test.class.dotted_name();
    report.subject.method.clear();
    let listener = StressOutcomes::new(test.expectations);
    selection.stress = Some(listener.clone());
    selection.check("Every outcome is one that an @Outcome accepts.", listener)?;
    report.properties.extend(selection.properties.last().cloned());
    Ok(())
}

/// `outcome` is that of the search by `whole`, in which `test` has listened.
pub(super) fn section<'p>(
    test: &StressOutcomes,
    whole: &Whole<'_, 'p>,
    outcome: &Outcome<Machine<'p>>,
) -> Section {
    let objections = outcome.findings.iter().filter_map(|finding| finding.violation.details.get());
    objections.for_each(|objection| test.note(objection));
    let is_complete = outcome.is_proof()
        || !outcome.findings.is_empty() && find_the_rest(test, whole, &outcome.system).unwrap_or(false);

    let seen = test.seen();
    let is_unreached =
        |expectation: &&Expectation| seen.iter().all(|seen| seen.expectation.as_ref() != Some(expectation));
    let unreached = test.expectations().iter().filter(is_unreached);
    let rows: Vec<_> = seen
        .iter()
        .map(|seen| Row::new(&seen.text, true, seen.expectation.as_ref()))
        .chain(unreached.map(|expectation| Row::new(&expectation.id, false, Some(expectation))))
        .collect();
    let count = counted(seen.len(), "outcome");
    let opening = if is_complete {
        format!("The test has {count}.")
    } else {
        format!("The search was cut short after {count}. There may be more.")
    };
    let table = Block::Table {
        columns: ["outcome", "reached", "expect", "description"].map(String::from).into(),
        rows: rows.iter().map(|row| row.cells(is_complete)).collect(),
    };
    let data = json!({"complete": is_complete, "outcomes": rows});
    Section { data, ..Section::new("jcstress outcomes", vec![Block::Paragraph(opening), table]) }
}

/// Searches again and objects to nothing, since a violation ends a search. Gives whether it has seen all.
fn find_the_rest<'p>(
    test: &StressOutcomes,
    whole: &Whole<'_, 'p>,
    machine: &Machine<'p>,
) -> Result<bool, Fault> {
    let mut searcher = Searcher { finds_hangs: false, ..whole.searcher.clone() };
    searcher.plan.options.limits.max_states.get_or_insert(STEPS_FOR_THE_REST);
    let inspectors = [&Bystander(test) as &dyn Inspector<Machine<'p>>];
    let whole = Whole { searcher: &searcher, inspectors: &inspectors, ..*whole };
    let (verdicts, _) = whole.search(whole.vary(machine, Variation::default())?)?;
    Ok(verdicts.outcome.is_proof())
}

/// Shows the listener each state, and drops what it finds.
struct Bystander<'a>(&'a StressOutcomes);

impl Inspector<Machine<'_>> for Bystander<'_> {
    fn inspect(&self, event: Event, machine: &mut Machine<'_>, _: &mut Vec<Violation>) {
        self.0.judge(event, &(), machine.view());
    }

    fn expansions(&self) -> Expansions {
        Expansions::None
    }
}

impl<'a> Row<'a> {
    fn new(outcome: &'a str, reached: bool, expectation: Option<&'a Expectation>) -> Self {
        let expect = match expectation.map(|expectation| expectation.expect) {
            Some(Expect::Acceptable) => "acceptable",
            Some(Expect::Interesting) => "interesting",
            Some(Expect::Forbidden) => "forbidden",
            None => "unlisted",
        };
        Row {
            outcome,
            reached,
            expect,
            description: expectation.map_or("", |expectation| &expectation.description),
        }
    }

    fn cells(&self, is_complete: bool) -> Vec<String> {
        let outcome = if self.outcome.is_empty() && !self.reached { "(any other)" } else { self.outcome };
        let reached = match (self.reached, is_complete) {
            (true, _) => "yes",
            (false, true) => "no",
            (false, false) => "not yet",
        };
        [outcome, reached, self.expect, self.description].map(String::from).into()
    }
}
