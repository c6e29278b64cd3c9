//! The report for a terminal, inside JPF's section headings.

mod error;
mod lanes;
mod page;
#[cfg(test)]
mod tests;

use anstyle::{AnsiColor, Style};

pub use page::Appearance;
use page::Page;

use super::{Counterexample, Phase, Report, Topic, Topics, Verdict, output_excerpt};

const DATE_AND_TIME: &str = "%Y-%m-%d %H:%M:%S";

#[derive(Clone, Debug)]
pub struct Console {
    pub topics: Topics,
    pub appearance: Appearance,
}

impl Default for Console {
    fn default() -> Self {
        Self { topics: Topics::default(), appearance: Appearance::PLAIN }
    }
}

impl Console {
    /// The whole report.
    pub fn render(&self, report: &Report) -> String {
        self.opening(report) + &self.closing(report)
    }

    /// What is printed before the search. It needs only the subject and the starting time.
    pub fn opening(&self, report: &Report) -> String {
        let mut page = Page::new(self.appearance);
        self.phase(&mut page, Phase::Start, report);
        page.heading(&format!("{} started: {}", activity(report), report.started.format(DATE_AND_TIME)));
        page.into_text()
    }

    /// What is printed after the search.
    pub fn closing(&self, report: &Report) -> String {
        let mut page = Page::new(self.appearance);
        if report.errors.is_empty() {
            page.verbatim(&output_excerpt(&report.output));
        }
        self.violations(&mut page, report);
        if !report.constraints.is_empty() {
            self.phase(&mut page, Phase::Constraint, report);
        }
        for section in &report.sections {
            page.heading(&section.title);
            section.blocks.iter().for_each(|block| page.block(block));
        }
        if self.topics.of(Phase::Finished).contains(&Topic::Result) {
            qualifications(&mut page, report);
        }
        self.phase(&mut page, Phase::Finished, report);
        page.heading(&format!("{} finished: {}", activity(report), report.finished().format(DATE_AND_TIME)));
        page.into_text()
    }

    /// Only the program's output and the results.
    pub(super) fn brief(&self, report: &Report) -> String {
        let mut page = Page::new(self.appearance);
        page.verbatim(&output_excerpt(&report.output));
        results(&mut page, report);
        page.into_text()
    }

    /// Only the sections about violations.
    pub fn errors(&self, report: &Report) -> String {
        let mut page = Page::new(self.appearance);
        self.violations(&mut page, report);
        page.into_text()
    }

    fn violations(&self, page: &mut Page, report: &Report) {
        for (error, number) in report.errors.iter().zip(1..) {
            for &topic in self.topics.of(Phase::PropertyViolation) {
                self.error_topic(page, topic, error, number);
                report_topic(page, topic, report);
            }
        }
    }

    fn phase(&self, page: &mut Page, phase: Phase, report: &Report) {
        for &topic in self.topics.of(phase) {
            report_topic(page, topic, report);
            if phase == Phase::Finished {
                for (error, number) in report.errors.iter().zip(1..) {
                    self.error_topic(page, topic, error, number);
                }
            }
        }
    }

    fn error_topic(&self, page: &mut Page, topic: Topic, error: &Counterexample, number: usize) {
        match topic {
            Topic::Error => {
                page.heading(&format!("error {number}"));
                error::explain(page, error);
            }
            Topic::Trace if !error.trace.steps.is_empty() => {
                page.heading(&format!("trace #{number}"));
                lanes::draw(page, &error.trace);
                if !error.notes.is_empty() {
                    page.end_line();
                }
                for note in &error.notes {
                    page.wrapped(Style::new(), "", note);
                }
            }
            Topic::Trace => error.notes.iter().for_each(|note| page.wrapped(Style::new(), "", note)),
            Topic::Snapshot => {
                page.heading(&format!("snapshot #{number}"));
                error::snapshot(page, &error.snapshot);
            }
            Topic::Output if !error.output.is_empty() || self.topics.is_chosen(Phase::PropertyViolation) => {
                page.heading(&format!("output #{number}"));
                page.verbatim(&output_excerpt(if error.output.is_empty() {
                    "no output"
                } else {
                    &error.output
                }));
            }
            _ => {}
        }
    }
}

fn activity(report: &Report) -> &str {
    if report.induction.is_some() { "proof" } else { "search" }
}

fn report_topic(page: &mut Page, topic: Topic, report: &Report) {
    match topic {
        Topic::Banner => page.line(concat!("interleaf ", env!("CARGO_PKG_VERSION"))),
        Topic::Subject => {
            page.heading("system under test");
            page.line(&report.subject.call());
            report.subject.origins().for_each(|origin| page.line(&origin));
        }
        Topic::Platform => {
            page.heading("platform");
            page.line(&format!("arch: {}", std::env::consts::ARCH));
            page.line(&format!("os: {}", std::env::consts::OS));
            page.line(&format!("java: {}", report.subject.jdk));
        }
        Topic::User => {
            let user = std::env::var("USER").or_else(|_| std::env::var("USERNAME"));
            page.line(&format!("user: {}", user.unwrap_or_default()));
        }
        Topic::Date => page.line(&format!("started: {}", report.started.format(DATE_AND_TIME))),
        Topic::Configuration => {
            page.heading("configuration");
            for (key, value) in &report.subject.configuration {
                page.line(&format!("{key} = {value}"));
            }
        }
        Topic::Constraint => {
            for constraint in &report.constraints {
                page.heading("search constraint");
                page.line(constraint);
            }
        }
        Topic::Result => {
            page.heading("results");
            results(page, report);
        }
        Topic::Statistics => {
            page.heading("statistics");
            for (label, value) in report.statistics_rows() {
                page.line(&format!("{:<19} {value}", format!("{label}:")));
            }
        }
        Topic::Error | Topic::Trace | Topic::Snapshot | Topic::Output => {}
    }
}

/// What a reader should know before believing the verdict.
fn qualifications(page: &mut Page, report: &Report) {
    if report.properties.iter().any(|property| property.key.is_some()) {
        page.heading("properties");
        page.block(&report.properties_table());
    }
    for (title, items) in [("assumptions", &report.assumptions), ("warnings", &report.warnings)] {
        if !items.is_empty() {
            page.heading(title);
            page.list(items);
        }
    }
}

fn results(page: &mut Page, report: &Report) {
    let colour = match report.verdict.exit_status() {
        0 => AnsiColor::Green,
        3 => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    for result in report.results() {
        let (verdict, elaboration) = result.split_once('\n').unwrap_or((&result, ""));
        page.verdict(colour.on_default().bold(), verdict, report.verdict == Verdict::Verified);
        page.verbatim(elaboration);
    }
}
