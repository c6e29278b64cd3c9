//! The mutants' part of the report.

use interleaf_listeners::RaceDetector;
use serde::Serialize;
use serde_json::json;

use super::mutant::{Fate, Mutant};
use crate::check::extent::place;
use crate::report::{Block, Report, Score, Section, Verdict};

const SURVIVED: &str = "A survivor passes every check with its fault in place. Either the code is not needed, or \
    the assertions or the scenario are too weak to show why it is: assert more, or add a thread or a second \
    operation. Where the code never runs, the scenario does not reach it.";
const SURVIVED_PROOF: &str = "The proof goes through with a survivor's fault in place. Either the code is not \
    needed, or the invariant and the assertions are too weak to show why it is.";
const MAY_RACE: &str = "A lock can also be needed just to make writes visible. To catch that, add \
    +listener=.listener.PreciseRaceDetector.";
const UNDECIDED: &str = "An undecided mutant was neither caught nor verified. Raise the limit that it met, such as \
    --time-limit, which holds for each mutant.";
const CAUGHT: &str = "For the trace that catches mutant N, repeat this command with --only N.";

#[derive(Serialize)]
struct Entry<'a> {
    number: usize,
    file: &'a str,
    line: u16,
    class: &'a str,
    member: &'a str,
    kind: &'a str,
    fault: &'a str,
    is_reached: bool,
    #[serde(flatten)]
    fate: &'a Fate,
}

pub fn score<'a>(fates: impl Iterator<Item = &'a Fate>) -> Score {
    let mut score = Score::default();
    for fate in fates {
        match fate {
            Fate::Caught { .. } => score.caught += 1,
            Fate::Survived => score.survived += 1,
            Fate::Undecided { .. } => score.undecided += 1,
        }
    }
    score
}

pub fn conclude(results: &[(&Mutant, Fate)], report: &mut Report) {
    let entries: Vec<_> = results.iter().map(|(mutant, fate)| Entry::new(mutant, fate)).collect();
    let columns = ["#", "place", "fault", "result"].map(String::from).into();
    let mut blocks = vec![Block::Table { columns, rows: entries.iter().map(Entry::row).collect() }];
    let score = score(results.iter().map(|(_, fate)| fate));
    let untraced = if report.errors.is_empty() { score.caught } else { 0 };
    let checks_races = report.properties.iter().any(|property| property.class == RaceDetector::NAME);
    let may_race = |(Mutant { mutation, .. }, fate): &&(&Mutant, Fate)| {
        !checks_races && mutation.kind.removes_lock() && mutation.is_reached && matches!(fate, Fate::Survived)
    };
    let unlocked = results.iter().filter(may_race).count();
    let (survived, unlocked) =
        if report.induction.is_some() { (SURVIVED_PROOF, 0) } else { (SURVIVED, unlocked) };
    let advice =
        [(score.survived, survived), (unlocked, MAY_RACE), (score.undecided, UNDECIDED), (untraced, CAUGHT)];
    blocks.push(Block::List(
        advice.iter().filter(|(count, _)| *count > 0).map(|(_, text)| (*text).into()).collect(),
    ));
    report.sections.push(Section { data: json!(entries), ..Section::new("mutants", blocks) });
    report.verdict = Verdict::Mutants(score);
}

impl<'a> Entry<'a> {
    fn new(Mutant { number, file, mutation }: &'a Mutant, fate: &'a Fate) -> Self {
        Self {
            number: *number,
            file,
            line: mutation.line,
            class: &mutation.class,
            member: &mutation.member,
            kind: mutation.kind.name(),
            fault: &mutation.description,
            is_reached: mutation.is_reached,
            fate,
        }
    }

    fn row(&self) -> Vec<String> {
        let result = match self.fate {
            Fate::Caught { property, seen, .. } => {
                let seen = seen.as_ref().map(|seen| format!(" ({seen})")).unwrap_or_default();
                format!("caught by {}{seen}", property.rsplit('.').next().unwrap_or(property))
            }
            Fate::Survived if self.is_reached => "survived".into(),
            Fate::Survived => "survived: this code never runs".into(),
            Fate::Undecided { reason } => format!("undecided: {}", reason.lines().next().unwrap_or_default()),
        };
        vec![self.number.to_string(), place(self.file, self.line), self.fault.into(), result]
    }
}
