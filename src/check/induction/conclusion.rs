//! What the outcome of a proof means: its verdict, its sections, and what it rests on.

use interleaf_prove::{Claims, Outcome, Proof, Shape, Witness};
use interleaf_temporal::Kind;
use serde_json::json;

use crate::check::extent::place;
use crate::report::{Block, Counterexample, Induction, PropertyStatus, Report, Section, Verdict, abridged};

const LONGEST_QUOTATION: usize = 120;

const UNREACHABLE: &str = "No run may ever reach this state. If one can, the code is wrong, and a search finds the \
    run. If none can, add to the invariant what rules the state out.";
const LINGERING: &str = "A thread is still at a line just after it has made that line's access. To speak of the \
    time before the access, write before(Class, line).";
const OVERFLOW: &str = "The step needs large numbers, so something probably overflows. Check for that in the code, or \
    state a bound with property.requires.METHOD.";
const OVERFLOW_ON_WAKING: &str = "The step needs large numbers, so something probably overflows. A precondition says \
    nothing after a wait, so check for that in the code, or state a bound with property.assume.";

/// The subject's source file. It has no lines if it was not found.
pub(super) struct Source {
    pub file: String,
    pub lines: Vec<String>,
}

impl Source {
    fn quotation(&self, line: u16) -> String {
        let text = usize::from(line).checked_sub(1).and_then(|index| self.lines.get(index));
        abridged(text.map_or("", |text| text.trim()), LONGEST_QUOTATION).replace('\t', " ")
    }

    pub fn refusal(&self, line: u16, reason: &str) -> String {
        format!("{}: {reason}\n    {}", place(&self.file, line), self.quotation(line)).trim_end().to_owned()
    }
}

pub(super) fn failure(witness: &Witness) -> String {
    match &witness.broken {
        Some(broken) => format!("{} breaks {broken}", witness.actor),
        None => format!("{} fails an assertion", witness.actor),
    }
}

pub(super) fn conclude(proof: &Proof, claims: &Claims, source: &Source, report: &mut Report) {
    let mut strengthening = None;
    report.verdict = match &proof.outcome {
        Outcome::Inductive => Verdict::Verified,
        Outcome::Strengthened { conditions, witness } => {
            report.sections.push(step("why it needs strengthening", witness, source));
            strengthening =
                Some(("strengthening", "It is inductive together with these conditions:", conditions));
            Verdict::Verified
        }
        Outcome::NotInductive { witness, advice } => {
            let mut section = step("a step that fails", witness, source);
            let hint = match witness {
                Witness { has_large_numbers: true, begins_by_waking: true, .. } if advice.is_empty() => {
                    OVERFLOW_ON_WAKING
                }
                Witness { has_large_numbers: true, .. } if advice.is_empty() => OVERFLOW,
                Witness { needs_lingering: true, .. } => LINGERING,
                _ => UNREACHABLE,
            };
            section.blocks.extend(advice.is_empty().then(|| Block::Paragraph(hint.into())));
            report.sections.push(section);
            let lead = "No run reaches that state. Add these conditions to the invariant, or state it as property.goal:";
            strengthening = (!advice.is_empty()).then_some(("advice", lead, advice));
            Verdict::Incomplete(format!("not inductive: {}", failure(witness)))
        }
        Outcome::Broken { witness, is_satisfiable } => {
            report.sections.push(step("a step that fails", witness, source));
            report
                .warnings
                .extend((!is_satisfiable).then(|| "No state at all satisfies the invariant.".to_owned()));
            let (property, details) = (Kind::Invariant.class_name().into(), failure(witness));
            report.errors.push(Counterexample { property, details, ..Counterexample::default() });
            Verdict::Violated
        }
        Outcome::Empty(reason) => Verdict::Incomplete(format!("the proof would be empty: {reason}")),
    };
    report.sections.extend(strengthening.map(|(title, lead, conditions)| {
        let blocks = vec![
            Block::Paragraph(lead.into()),
            Block::Verbatim(format!("    {}", conditions.join("\n    "))),
        ];
        Section { data: json!(conditions), ..Section::new(title, blocks) }
    }));
    for property in &mut report.properties {
        property.status = match &proof.outcome {
            Outcome::Inductive | Outcome::Strengthened { .. } => PropertyStatus::Holds,
            Outcome::Broken { witness, .. } if witness.broken_key == property.key => PropertyStatus::Violated,
            _ => PropertyStatus::Undecided,
        };
    }

    let duties = claims
        .preconditions
        .iter()
        .map(|(name, formula)| (formula, format!("Each call of {name} satisfies")));
    let assumed =
        claims.assumptions.iter().map(|formula| (formula, "Every state between two steps satisfies".into()));
    let conditions: Vec<_> = duties.chain(assumed).collect();
    let sentences = conditions
        .iter()
        .map(|(formula, lead)| format!("{lead} {} ({}).", formula.source.text, formula.source.key));
    report.assumptions.extend(sentences);
    let scope = scope(proof.shape, &report.subject.class);
    if report.verdict == Verdict::Verified {
        report.assumptions.extend(premises(proof.shape).iter().map(|&premise| premise.to_owned()));
        report.sections.push(Section::new("scope", vec![Block::Paragraph(scope.clone())]));
    }
    let conditions =
        conditions.iter().map(|(formula, _)| (formula.source.key.clone(), formula.source.text.clone()));
    report.induction = Some(Induction {
        solver_version: proof.solver_version.clone(),
        scope,
        conditions: conditions.collect(),
    });
    report.statistics.other = vec![
        ("steps".into(), proof.steps.to_string()),
        ("solver".into(), format!("z3 {}, {} questions", proof.solver_version, proof.questions)),
    ];
}

fn scope(shape: Shape, class: &str) -> String {
    let extent = match shape {
        Shape::Monitor => format!(
            "Every state of {class} in which its lock is free, for any number of threads and any arguments."
        ),
        Shape::StaticMethods => format!(
            "Every state of {class}, for any number of threads that call its methods with any arguments."
        ),
        Shape::Program => {
            format!("Every state of {class}.main and the threads that it starts, for any input.")
        }
    };
    let assertions = match shape {
        Shape::Program => "No assertion fails.",
        Shape::Monitor | Shape::StaticMethods => {
            "No assertion fails in the methods that may use its fields. Others, as in main or a nested class, are not checked."
        }
    };
    format!("{extent} {assertions} Nothing is proved about deadlocks, lost wake-ups or other exceptions.")
}

fn premises(shape: Shape) -> &'static [&'static str] {
    const PREMISES: [&str; 3] = [
        "Assertions are enabled, and the JVM does not run out of memory or stack.",
        "No other class reaches the fields by reflection, deserialisation or a replaced System.out or System.err, or overrides a method.",
        "A thread that uses an object has been given it safely, after its constructor has returned.",
    ];
    match shape {
        Shape::Program => &PREMISES[..1],
        Shape::StaticMethods => &PREMISES[..2],
        Shape::Monitor => &PREMISES,
    }
}

fn step(title: &str, witness: &Witness, source: &Source) -> Section {
    let mut sentence = witness.description.clone();
    sentence.extend(witness.broken.iter().map(|broken| format!(". Then {broken} is false")));
    let lines = witness.lines.iter().map(|&line| vec![place(&source.file, line), source.quotation(line)]);
    let values = witness.changes.iter().map(|change| {
        let texts = [Some(&change.name), change.before.as_ref(), change.after.as_ref()];
        texts.map(|text| text.cloned().unwrap_or_default()).into()
    });
    let blocks = vec![
        Block::Paragraph(sentence + "."),
        Block::Table { columns: Vec::new(), rows: lines.collect() },
        Block::Table { columns: ["", "before", "after"].map(String::from).into(), rows: values.collect() },
    ];
    let changes = witness
        .changes
        .iter()
        .map(|change| (change.name.clone(), json!({"before": change.before, "after": change.after})));
    let data = json!({
        "actor": witness.actor,
        "broken": witness.broken,
        "file": source.file,
        "lines": witness.lines,
        "variables": serde_json::Map::from_iter(changes),
    });
    Section { data, ..Section::new(title, blocks) }
}
