//! Violations as SARIF 2.1.0, which code hosts show on their lines in a pull request.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Counterexample, Frame, Report, TraceStep, Verdict, json, printable, sha256};
use crate::locate::real;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const ROOT: &str = "%SRCROOT%";

/// The findings of one check, or of several together.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Sarif {
    /// Each with its description.
    rules: BTreeSet<(String, String)>,
    results: Vec<Value>,
    /// Why a check has no verdict, and its warnings.
    notifications: Vec<Value>,
    statuses: Vec<u8>,
}

impl Sarif {
    pub fn of(report: &Report) -> Self {
        let places = Places { report, root: repository_root() };
        let status = report.verdict.exit_status();
        let mut sarif = Self { statuses: vec![status], ..Self::default() };
        for error in &report.errors {
            let rule = rule_of(report, error);
            sarif.results.push(places.result(error, &rule.0));
            sarif.rules.insert(rule);
        }
        let verdicts =
            if status == 0 || report.verdict == Verdict::Violated { Vec::new() } else { report.results() };
        for (level, texts) in [("error", &verdicts), ("warning", &report.warnings)] {
            let about = |text| json!({"level": level, "message": message(&format!("{}: {text}", report.subject.call()))});
            sarif.notifications.extend(texts.iter().map(about));
        }
        sarif
    }

    pub fn add(&mut self, Sarif { rules, results, notifications, statuses }: Sarif) {
        self.rules.extend(rules);
        self.results.extend(results);
        self.notifications.extend(notifications);
        self.statuses.extend(statuses);
    }

    pub fn to_json(&self) -> String {
        let mut rules = Vec::from_iter(&self.rules);
        rules.dedup_by_key(|(id, _)| id);
        let rules = rules.iter().map(|(id, text)| json!({"id": id, "shortDescription": message(text)}));
        let run = json!({
            "tool": {"driver": {"name": "interleaf", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules)}},
            "originalUriBaseIds": {ROOT: {"uri": file_uri(&repository_root()).trim_end_matches('/').to_owned() + "/"}},
            "invocations": [{
                "executionSuccessful": self.statuses.iter().all(|&status| status <= 1),
                "exitCode": Verdict::overall(self.statuses.iter().copied()),
                "toolExecutionNotifications": self.notifications,
            }],
            "results": self.results,
        });
        json::pretty(&json!({"version": "2.1.0", "runs": [run]}))
    }
}

/// A property's key, or else its class, and what it says.
fn rule_of(report: &Report, error: &Counterexample) -> (String, String) {
    let stated = report.properties.iter().find(|property| {
        let is_named = |key: &String| error.details.starts_with(&format!("{key}:"));
        property.class == error.property && property.key.as_ref().is_none_or(is_named)
    });
    let id = stated.and_then(|property| property.key.clone()).unwrap_or_else(|| error.property.clone());
    (id, stated.map_or(&error.property, |property| &property.statement).clone())
}

/// Braces would be placeholders, and `[text](target)` a link.
fn message(text: &str) -> Value {
    let lines: Vec<_> = text.lines().map(printable).collect();
    json!({"text": lines.join("\n").replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}

/// A code host knows files by their paths below the root of the repository.
fn repository_root() -> PathBuf {
    let here = real(Path::new("."));
    here.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here).to_owned()
}

fn escaped(path: &Path) -> String {
    let names = path.components().filter(|part| part.as_os_str() != std::path::MAIN_SEPARATOR_STR);
    let names = names
        .map(|name| utf8_percent_encode(&name.as_os_str().to_string_lossy(), ESCAPED_IN_PATHS).to_string());
    Vec::from_iter(names).join("/")
}

fn file_uri(path: &Path) -> String {
    format!("file:///{}", escaped(path))
}

struct Places<'a> {
    report: &'a Report,
    root: PathBuf,
}

impl Places<'_> {
    fn result(&self, error: &Counterexample, rule: &str) -> Value {
        let steps = || (1..).zip(&error.trace.steps);
        let marked = steps().filter(|(_, step)| step.marked && step.place().is_some());
        let place = marked.clone().last().and_then(|(_, step)| step.place());
        let place = place.or_else(|| error.trace.steps.iter().rev().find_map(TraceStep::place));
        let opening = if error.summary.is_empty() { error.result_line(1) } else { error.summary.clone() };
        let sentences =
            error.explanation.iter().flat_map(|explanation| explanation.sentences()).map(|found| found.0);
        let text =
            Vec::from_iter([opening].into_iter().chain(sentences).chain(error.notes.clone())).join("\n");
        // The text of the line stays when the lines above it change.
        let identity =
            json!([rule, self.report.subject.call(), place.map(|at| (&at.class, &at.source))]).to_string();
        let related = marked.map(|(number, step)| self.step(error, number, step));
        let mut result = json!({
            "ruleId": rule,
            "level": "error",
            "message": message(&text),
            "locations": [self.location(place)],
            "relatedLocations": Vec::from_iter(related),
            "partialFingerprints": {"interleafPlace/v1": sha256(identity.as_bytes())},
        });
        let flow = |(thread, name): (usize, &String)| {
            let own = steps().filter(|(_, step)| step.thread == thread).map(|(number, step)| {
                let importance = if step.marked { "essential" } else { "important" };
                json!({"executionOrder": number, "importance": importance, "location": self.step(error, number, step)})
            });
            json!({"id": name, "message": message(name), "locations": Vec::from_iter(own)})
        };
        if !error.trace.steps.is_empty() {
            result["codeFlows"] =
                json!([{"threadFlows": Vec::from_iter(error.trace.threads.iter().enumerate().map(flow))}]);
        }
        result
    }

    fn step(&self, error: &Counterexample, number: usize, step: &TraceStep) -> Value {
        let inside =
            step.line().filter(|_| step.inside).map(|at| format!(", inside {at}")).unwrap_or_default();
        let again =
            if error.trace.cycle_start.is_some_and(|start| number > start) { ", for ever" } else { "" };
        let (thread, actions) = (&error.trace.threads[step.thread], step.lines().join("; "));
        let mut location = self.location(step.place());
        location["message"] =
            message(&printable(&format!("Step {number}{again}, {thread}: {actions}{inside}")));
        location
    }

    /// What has no line of the user's belongs to the file of the main class.
    fn location(&self, place: Option<&Frame>) -> Value {
        let main = self.report.subject.class_file.as_ref().map(|file| self.artifact(file.as_ref()));
        let file = place.and_then(|frame| frame.file.as_ref()).map(|file| {
            match self.report.source_paths.get(file) {
                Some(path) => self.artifact(path),
                None => json!({"uri": escaped(file.as_ref())}),
            }
        });
        let line = place.filter(|_| file.is_some()).and_then(|frame| frame.line).unwrap_or(1);
        let Some(artifact) = file.or(main) else { return json!({}) };
        json!({"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line}}})
    }

    fn artifact(&self, path: &Path) -> Value {
        let path = real(path);
        match path.strip_prefix(&self.root) {
            Ok(below) => json!({"uri": escaped(below), "uriBaseId": ROOT}),
            Err(_) => json!({"uri": file_uri(&path)}),
        }
    }
}
