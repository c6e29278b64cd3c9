//! Verdicts as JUnit XML: a violation is a failure, and any other verdict but "verified" an error.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use interleaf_scheduler::Fault;
use quick_xml::Writer;
use quick_xml::events::BytesText;
use serde::{Deserialize, Serialize};

use super::publisher::unwritable;
use super::{Console, Report, Verdict, printable, printable_lines};

#[derive(Serialize, Deserialize)]
pub(crate) struct JunitCase {
    xml: String,
    /// `failure`, `error` or `skipped`.
    problem: Option<String>,
    seconds: f64,
}

/// What a case says beside its name.
pub(crate) enum CaseResult<'a> {
    /// With a remark, unless that is empty.
    Passed(&'a str),
    Skipped(&'a str),
    /// The element that reports it, its type and its message.
    Problem(&'static str, &'a str, &'a str),
}

impl JunitCase {
    pub fn new(name: &str, report: &Report) -> Self {
        let message = report.results().join("; ");
        let result = problem(report)
            .map_or(CaseResult::Passed(""), |(tag, kind)| CaseResult::Problem(tag, kind, &message));
        Self::with(name, report, &result)
    }

    pub fn with(name: &str, report: &Report, result: &CaseResult) -> Self {
        let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
        write_case(&mut writer, name, report, result).expect("a Vec grows");
        Self {
            xml: String::from_utf8(writer.into_inner()).expect("it was written from strings"),
            problem: match result {
                CaseResult::Passed(_) => None,
                CaseResult::Skipped(_) => Some("skipped".into()),
                CaseResult::Problem(tag, ..) => Some((*tag).into()),
            },
            seconds: report.statistics.elapsed.as_secs_f64(),
        }
    }
}

/// The totals come first in the file, so the cases wait in another and not in memory.
pub(crate) struct JunitSuite {
    path: PathBuf,
    cases: File,
    problems: Vec<Option<String>>,
    seconds: f64,
}

impl JunitSuite {
    pub fn new(path: &Path) -> Result<Self, Fault> {
        let cases = tempfile::tempfile().map_err(unwritable(path))?;
        Ok(Self { path: path.into(), cases, problems: Vec::new(), seconds: 0.0 })
    }

    pub fn add(&mut self, case: JunitCase) -> Result<(), Fault> {
        self.problems.push(case.problem);
        self.seconds += case.seconds;
        writeln!(self.cases, "{}", case.xml).map_err(unwritable(&self.path))
    }

    pub fn finish(mut self) -> Result<(), Fault> {
        let count = |wanted| self.problems.iter().flatten().filter(|problem| *problem == wanted).count();
        let (tests, failures, errors, time) =
            (self.problems.len(), count("failure"), count("error"), self.seconds);
        let skipped = Some(count("skipped")).filter(|&count| count > 0);
        let skipped = skipped.map(|count| format!(r#" skipped="{count}""#)).unwrap_or_default();
        let mut write = || {
            let mut file = BufWriter::new(File::create(&self.path)?);
            writeln!(file, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
            writeln!(
                file,
                r#"<testsuite name="interleaf" tests="{tests}" failures="{failures}" errors="{errors}"{skipped} time="{time:.3}">"#
            )?;
            self.cases.rewind()?;
            io::copy(&mut self.cases, &mut file)?;
            writeln!(file, "</testsuite>")?;
            file.flush()
        };
        write().map_err(unwritable(&self.path))
    }
}

fn write_case(
    writer: &mut Writer<Vec<u8>>,
    name: &str,
    report: &Report,
    result: &CaseResult,
) -> io::Result<()> {
    let case = writer
        .create_element("testcase")
        .with_attribute(("name", &xml_text(&printable(name))[..]))
        .with_attribute(("classname", &xml_text(&printable(&report.subject.class))[..]))
        .with_attribute(("time", &format!("{:.3}", report.statistics.elapsed.as_secs_f64())[..]));
    let line = |text| xml_text(&printable(text));
    match *result {
        CaseResult::Passed("") => case.write_empty(),
        CaseResult::Passed(remark) => case.write_inner_content(|writer| {
            writer.create_element("system-out").write_text_content(BytesText::new(&line(remark))).map(drop)
        }),
        CaseResult::Skipped(reason) => case.write_inner_content(|writer| {
            writer
                .create_element("skipped")
                .with_attribute(("message", &line(reason)[..]))
                .write_empty()
                .map(drop)
        }),
        CaseResult::Problem(tag, kind, message) => case.write_inner_content(|writer| {
            let text = xml_text(&printable_lines(&Console::default().render(report)));
            let element =
                writer.create_element(tag).with_attributes([("type", kind), ("message", &line(message))]);
            element.write_text_content(BytesText::new(&text)).map(drop)
        }),
    }
    .map(drop)
}

/// The element that reports what is wrong, and its type.
fn problem(report: &Report) -> Option<(&'static str, &str)> {
    match &report.verdict {
        verdict if verdict.exit_status() == 0 => None,
        Verdict::Mutants(score) if score.survived > 0 => Some(("failure", "survived")),
        Verdict::Violated => {
            Some(("failure", report.errors.first().map_or("violation", |error| &error.property)))
        }
        other => Some(("error", Verdict::label(other.exit_status()))),
    }
}

/// XML has no way to write these two, beside the control characters that are already escaped.
fn xml_text(printable: &str) -> String {
    printable.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
