//! The result of a check as one value, and the formats that render it.
//!
//! Text in a report is raw: each format escapes it in its own way.

mod console;
mod counterexample;
mod digest;
mod excerpt;
mod graph;
mod html;
mod json;
mod junit_xml;
mod proof;
mod publisher;
#[cfg(test)]
mod samples;
mod sarif;
mod schedule;
mod score;
mod section;
pub(crate) mod test_result;
mod text;
mod topics;
mod trace;
mod wording;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use chrono::{DateTime, FixedOffset, Local};
use serde::{Serialize, Serializer};

pub use console::{Appearance, Console};
pub use counterexample::{Counterexample, Explanation, RacingAccess, Stall, ThreadSnapshot};
pub(crate) use digest::sha256;
pub(crate) use excerpt::output_excerpt;
pub use graph::{Graph, GraphState, Label, Transition};
pub(crate) use html::html_page;
pub(crate) use junit_xml::{CaseResult, JunitCase, JunitSuite};
pub use publisher::Publisher;
pub(crate) use publisher::{unwritable, write_file};
pub(crate) use sarif::Sarif;
pub use schedule::{Place, Schedule, Turn};
pub use score::Score;
pub use section::{Block, Section};
pub(crate) use text::{abridged, counted, listed, unmistakable};
pub use text::{printable, printable_lines};
pub use topics::{Phase, Topic, Topics};
pub use trace::{Action, Call, CallNode, Frame, Remark, Standing, Trace, TraceStep};

/// Everything that a check has to say.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub subject: Subject,
    pub started: DateTime<FixedOffset>,
    pub verdict: Verdict,
    /// Every property that was checked, each with its own verdict.
    pub properties: Vec<PropertyResult>,
    pub errors: Vec<Counterexample>,
    /// The limits that cut the search, such as `depth limit reached: 20`.
    pub constraints: Vec<String>,
    /// What the verdict rests on, one sentence each.
    pub assumptions: Vec<String>,
    /// Reasons to distrust the verdict, such as a property that holds vacuously.
    pub warnings: Vec<String>,
    /// What the first execution printed. A failing execution's output is in its counterexample.
    pub output: String,
    pub sections: Vec<Section>,
    pub statistics: Statistics,
    /// The text of each source file that a trace passes through, by [`Frame::file`].
    pub sources: BTreeMap<String, String>,
    /// Where each of those files lies, unless it is in a jar.
    #[serde(skip)]
    pub source_paths: BTreeMap<String, PathBuf>,
    /// Present if this is a proof by induction, and no search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub induction: Option<Induction>,
    /// Present if `report.graph` asked for it. It has a file of its own.
    #[serde(skip)]
    pub graph: Option<Graph>,
}

impl Report {
    /// The report of a check that begins now, and has so far established nothing.
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            started: Local::now().fixed_offset(),
            verdict: Verdict::Incomplete("the search has not run".into()),
            properties: Vec::new(),
            errors: Vec::new(),
            constraints: Vec::new(),
            assumptions: Vec::new(),
            warnings: Vec::new(),
            output: String::new(),
            sections: Vec::new(),
            statistics: Statistics::default(),
            sources: BTreeMap::new(),
            source_paths: BTreeMap::new(),
            induction: None,
            graph: None,
        }
    }

    pub fn finished(&self) -> DateTime<FixedOffset> {
        self.started + self.statistics.elapsed
    }

    /// The `results` section: one line for each error, or else the verdict.
    pub fn results(&self) -> Vec<String> {
        let errors = self.errors.iter().zip(1..).map(|(error, number)| error.result_line(number));
        let verdict = match &self.verdict {
            Verdict::Verified if self.induction.is_some() => Some("inductive".to_owned()),
            Verdict::Incomplete(reason) if self.induction.is_some() => Some(reason.clone()),
            Verdict::Verified => Some("no errors detected".to_owned()),
            Verdict::Violated => None,
            Verdict::Mutants(score) => Some(score.to_string()),
            Verdict::BadInput(cause) => Some(format!("bad input: {cause}")),
            Verdict::Incomplete(reason) => Some(format!("search incomplete: {reason}")),
            Verdict::Unsupported(lack) => Some(format!("cannot check this program: {lack}")),
        };
        errors.chain(verdict).collect()
    }
}

/// What a proof by induction adds to a report. It is empty if the solver has not answered.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Induction {
    /// That of z3.
    pub solver_version: String,
    /// The states that the proof is about.
    pub scope: String,
    /// The preconditions and assumptions, by their keys.
    pub conditions: BTreeMap<String, String>,
}

/// What was checked.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Subject {
    pub class: String,
    /// The source, class file or jar that the class came from, once that is known.
    pub class_file: Option<String>,
    /// The entry method's name, without its descriptor. It is empty for a proof by induction and a jcstress test.
    pub method: String,
    pub arguments: Vec<String>,
    /// The version of the JDK whose class library ran.
    pub jdk: String,
    /// The effective settings.
    pub configuration: BTreeMap<String, String>,
    /// The files that they were read from, in order.
    pub configuration_files: Vec<String>,
    /// See [`Subject::digest_with`]. Present if `report.proof` asked for it.
    pub digest: Option<String>,
}

impl Subject {
    /// The entry as a call, such as `Main.main("a","b")`.
    pub fn call(&self) -> String {
        if self.method.is_empty() {
            return self.class.clone();
        }
        let arguments: Vec<_> = self.arguments.iter().map(|argument| format!("\"{argument}\"")).collect();
        format!("{}.{}({})", self.class, self.method, arguments.join(","))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "reason", rename_all = "snake_case")]
pub enum Verdict {
    /// The whole state space was searched, and nothing is wrong.
    Verified,
    Violated,
    BadInput(String),
    Incomplete(String),
    /// The checker cannot run this program.
    Unsupported(String),
    /// The program is verified, and faults were then seeded in it.
    Mutants(Score),
}

impl Verdict {
    /// The words for each exit status.
    const LABELS: [&str; 5] = ["verified", "violation", "bad input", "incomplete", "unsupported"];

    pub(crate) fn label(status: u8) -> &'static str {
        Self::LABELS.get(usize::from(status)).unwrap_or(&"unknown")
    }

    /// Such as `2 verified, 1 violation`.
    pub(crate) fn tally(statuses: &[u8]) -> String {
        let counts = Self::LABELS.iter().zip(0..).filter_map(|(label, status)| {
            let count = statuses.iter().filter(|&&found| found == status).count();
            (count > 0).then(|| format!("{count} {label}"))
        });
        counts.collect::<Vec<_>>().join(", ")
    }

    /// The status of several checks: 0 if all are verified, and otherwise the lowest above 0.
    pub(crate) fn overall(statuses: impl IntoIterator<Item = u8>) -> u8 {
        statuses.into_iter().filter(|&status| status != 0).min().unwrap_or(0)
    }

    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Verified => 0,
            Self::Violated => 1,
            Self::BadInput(_) => 2,
            Self::Incomplete(_) => 3,
            Self::Unsupported(_) => 4,
            Self::Mutants(score) => score.exit_status(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PropertyResult {
    /// The property's class name, as in [`Counterexample::property`].
    pub class: String,
    /// The configuration key of a property that the user wrote, such as `property.ltl.response`.
    pub key: Option<String>,
    /// The user's formula, or a built-in property in words.
    pub statement: String,
    pub status: PropertyStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PropertyStatus {
    Holds,
    /// It holds only because its trigger never happens.
    Vacuous,
    Violated,
    Undecided,
}

impl PropertyStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Vacuous => "vacuous",
            Self::Violated => "violated",
            Self::Undecided => "undecided",
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Statistics {
    #[serde(rename = "elapsed_seconds", serialize_with = "as_seconds")]
    pub elapsed: Duration,
    pub new_states: u64,
    /// Steps that led to a state already known.
    pub visited_states: u64,
    pub backtracked: u64,
    pub end_states: u64,
    pub max_depth: u64,
    pub instructions: Option<u64>,
    pub max_memory_bytes: Option<u64>,
    pub loaded_classes: Option<u64>,
    pub loaded_methods: Option<u64>,
    /// Further rows, such as `("workers", "2")`.
    pub other: Vec<(String, String)>,
}

fn as_seconds<S: Serializer>(duration: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(duration.as_secs_f64())
}
