//! A record for release gates, in Oloproof's proof-result format.

use std::collections::BTreeMap;
use std::time::Duration;

use chrono::SecondsFormat;
use interleaf_scheduler::Fault;
use interleaf_temporal::Kind;
use serde_json::json;

use super::{Appearance, Console, PropertyResult, Report, Verdict, json, sha256};
use crate::config::keys;

/// The hexadecimal digits of the digest that ends an id.
const ID_DIGITS: usize = 16;

impl Report {
    /// One record, about the conjunction of all checked properties.
    pub fn to_proof(&self, time_limit: Option<Duration>) -> Result<String, Fault> {
        let digest = self.subject.digest.clone().map_or_else(|| self.subject.digest_with(&[]), Ok)?;
        let call = self.subject.call();
        let mut record = json!({
            "property": {"id": self.property_id(), "notation": "interleaf", "statement": self.statement()},
            "model": {"digest": digest, "description": format!("the class files run by {call}")},
            "solver": {"name": "interleaf", "version": env!("CARGO_PKG_VERSION")},
            "assumptions": self.assumptions,
            "outcome": self.proof_outcome(time_limit),
            "scope": self.scope(&call),
            "produced_at": self.finished().to_rfc3339_opts(SecondsFormat::Secs, true),
        });
        if let Some(induction) =
            self.induction.as_ref().filter(|induction| !induction.solver_version.is_empty())
        {
            let version =
                format!("{}, driven by interleaf {}", induction.solver_version, env!("CARGO_PKG_VERSION"));
            record["solver"] = json!({"name": "z3", "version": version});
        }
        if !self.subject.jdk.is_empty() {
            let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
            record["environment"] = format!("class library of JDK {}, {os} {arch}", self.subject.jdk).into();
        }
        if let Some(limit) = time_limit.filter(|limit| !limit.is_zero()) {
            record["timeout_seconds"] = limit.as_secs_f64().into();
        }
        if self.verdict == Verdict::Violated {
            let console = Console { appearance: Appearance::PLAIN, ..Console::default() };
            record["counterexample"] = console.errors(self).trim().into();
        }
        Ok(json::pretty(&record))
    }

    fn proof_outcome(&self, time_limit: Option<Duration>) -> &'static str {
        let timed_out = time_limit.is_some_and(|limit| self.statistics.elapsed >= limit);
        match self.verdict {
            Verdict::Verified => "PROVED",
            Verdict::Violated => "DISPROVED",
            Verdict::Incomplete(_) if timed_out => "TIMEOUT",
            Verdict::Incomplete(_) | Verdict::Mutants(_) => "UNKNOWN",
            Verdict::BadInput(_) | Verdict::Unsupported(_) => "ERROR",
        }
    }

    /// It names every property, so that a gate is not satisfied by a check of fewer, or of other formulas.
    fn property_id(&self) -> String {
        let mut names: Vec<_> = self.properties.iter().map(short_name).collect();
        names.sort_unstable();
        let digest = self.formula_digest();
        let method = if self.induction.is_some() { "interleaf-induction" } else { "interleaf" };
        let parts = [method, &self.subject.class].into_iter().chain(names).chain(digest.as_deref());
        let parts = parts.filter(|part| !part.is_empty());
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        parts.collect::<Vec<_>>().join("-").replace(|c| !is_allowed(c), "_")
    }

    /// Over all that gives the user's properties their meaning: their texts, definitions and fairness.
    fn formula_digest(&self) -> Option<String> {
        let own = || self.properties.iter().filter_map(|property| Some((property.key.clone()?, property)));
        let mut meaning: BTreeMap<_, _> =
            own().map(|(key, property)| (key, &property.statement[..])).collect();
        let conditions = self.induction.iter().flat_map(|induction| &induction.conditions);
        meaning.extend(conditions.map(|(key, text)| (key.clone(), &text[..])));
        let mut unread: Vec<_> = meaning.values().copied().collect();
        while let Some(text) = unread.pop() {
            for word in text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$') {
                let key = format!("property.define.{word}");
                if let Some(definition) = self.subject.configuration.get(&key)
                    && meaning.insert(key, definition.trim()).is_none()
                {
                    unread.push(definition);
                }
            }
        }
        let key = keys::PROPERTY_FAIRNESS.name;
        let fairness = self.subject.configuration.get(key).map(|value| value.trim().to_lowercase());
        if let Some(fairness) = fairness.as_deref().filter(|&fairness| !matches!(fairness, "" | "weak"))
            && own().any(|(_, property)| property.class != Kind::Invariant.class_name())
        {
            meaning.insert(key.to_owned(), fairness);
        }
        (!meaning.is_empty()).then(|| sha256(json!(meaning).to_string())[..ID_DIGITS].to_owned())
    }

    fn statement(&self) -> String {
        let statements: Vec<_> =
            self.properties.iter().map(|property| property.statement.trim_end_matches('.')).collect();
        if statements.is_empty() { "no property was checked".into() } else { statements.join("; ") }
    }

    fn scope(&self, call: &str) -> String {
        let extent = match &self.verdict {
            Verdict::Verified if let Some(induction) = &self.induction => return induction.scope.clone(),
            Verdict::Violated if self.induction.is_some() => return format!("The first state of {call}."),
            Verdict::Incomplete(reason) if self.induction.is_some() => return format!("Nothing: {reason}"),
            Verdict::Verified => format!("Every thread interleaving and data choice of {call}."),
            Verdict::Violated => format!("The execution of {call} that the counterexample shows."),
            Verdict::Incomplete(reason) => format!("Only some executions of {call}: {reason}."),
            Verdict::Mutants(score) => return format!("Only seeded faults, {score}."),
            Verdict::BadInput(cause) | Verdict::Unsupported(cause) => return format!("Nothing: {cause}"),
        };
        let caveat = "It is about this program with these arguments, not about other uses of its classes.";
        let warnings = self.warnings.iter().map(|warning| format!(" Warning: {warning}"));
        format!("{extent} {caveat}{}", warnings.collect::<String>())
    }
}

fn short_name(property: &PropertyResult) -> &str {
    match &property.key {
        Some(key) => key.trim_start_matches("property."),
        None => property.class.rsplit('.').next().unwrap_or_default().trim_end_matches("Property"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::report::{PropertyStatus, samples};

    fn record(report: &Report, seconds: u64) -> Value {
        serde_json::from_str(&report.to_proof(Some(Duration::from_secs(seconds))).unwrap()).unwrap()
    }

    #[test]
    fn only_a_complete_search_is_proved_and_only_a_violation_has_a_counterexample() {
        let mut report = samples::lost_update();
        report.statistics.elapsed = Duration::from_secs(5);
        for (verdict, limit, outcome) in [
            (Verdict::Verified, 5, "PROVED"),
            (Verdict::Violated, 5, "DISPROVED"),
            (Verdict::Incomplete("time".into()), 5, "TIMEOUT"),
            (Verdict::Incomplete("depth".into()), 60, "UNKNOWN"),
            (Verdict::BadInput("class".into()), 5, "ERROR"),
            (Verdict::Unsupported("socket".into()), 5, "ERROR"),
        ] {
            report.verdict = verdict;
            let record = record(&report, limit);
            assert_eq!(record["outcome"], outcome);
            assert_eq!(record.get("counterexample").is_some(), outcome == "DISPROVED");
        }
    }

    #[test]
    fn the_id_names_each_property_in_the_allowed_characters() {
        let property = |class: &str, key: Option<&str>| PropertyResult {
            class: class.into(),
            key: key.map(Into::into),
            statement: "s".into(),
            status: PropertyStatus::Holds,
        };
        let mut report = samples::lost_update();
        report.subject.class = "a.Zähler$1".into();
        report.properties = vec![
            property("interleaf.LtlProperty", Some("property.ltl.response")),
            property("gov.nasa.jpf.vm.NotDeadlockedProperty", None),
        ];
        let digest = &sha256(r#"{"property.ltl.response":"s"}"#)[..ID_DIGITS];
        assert_eq!(report.property_id(), format!("interleaf-a.Z_hler_1-NotDeadlocked-ltl.response-{digest}"));
        report.properties.remove(0);
        assert_eq!(record(&report, 1)["property"]["id"], "interleaf-a.Z_hler_1-NotDeadlocked");
    }

    #[test]
    fn the_id_follows_what_a_formula_means() {
        let id = |kind: Kind, statement: &str, settings: &[(&str, &str)]| {
            let mut report = samples::lost_update();
            report.properties = vec![PropertyResult {
                class: kind.class_name().into(),
                key: Some("property.p".into()),
                statement: statement.into(),
                status: PropertyStatus::Holds,
            }];
            let settings = settings.iter().map(|(key, value)| (format!("property.{key}"), (*value).into()));
            report.subject.configuration = settings.collect();
            report.property_id()
        };
        let ids = [
            id(Kind::Ltl, "<> a", &[]),
            id(Kind::Ltl, "[] a", &[]),
            id(Kind::Ltl, "<> a", &[("fairness", "strong")]),
            id(Kind::Ltl, "<> a", &[("fairness", "none")]),
            id(Kind::Ltl, "<> a", &[("define.a", "!b")]),
            id(Kind::Ltl, "<> a", &[("define.a", "!b"), ("define.b", "x > 0")]),
            id(Kind::Ltl, "<> a", &[("define.a", "!b"), ("define.b", "a")]),
        ];
        assert_eq!(ids.iter().collect::<std::collections::BTreeSet<_>>().len(), ids.len());
        assert_eq!(ids[0], id(Kind::Ltl, "<> a", &[("fairness", "weak"), ("define.unused", "true")]));
        assert_eq!(id(Kind::Invariant, "a", &[]), id(Kind::Invariant, "a", &[("fairness", "none")]));
    }
}
