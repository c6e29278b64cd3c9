//! The obvious strengthenings, as the formulas that a report prints, the simplest first.

use std::collections::BTreeSet;

use interleaf_classfile::{AccessFlags, Constant, Insn};

use crate::execute::Executor;
use crate::formula::Formula;
use crate::steps::{Places, Steps};

/// More numbers than these would give too many pairs, and too many sums.
const MOST_NUMBERS: usize = 12;
const MOST_ADDENDS: usize = 6;
const MOST_CONSTANTS: usize = 8;
/// More pairs of places than this are not tried.
const MOST_PAIRS: usize = 600;

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(move |(index, a)| items[index + 1..].iter().map(move |b| (a, b)))
}

pub struct Candidate {
    pub text: String,
    /// Simpler ones, each of which implies it.
    pub causes: Vec<String>,
}

/// In three lots, of which a later one is tried only if the earlier ones do not suffice.
pub fn candidates(executor: Executor, steps: &Steps, claims: &[Formula]) -> [Vec<Candidate>; 3] {
    let (mut numbers, mut flags, mut constants) = (Vec::new(), Vec::new(), BTreeSet::from([0, 1]));
    let is_variable =
        |flags: AccessFlags, has_constant: bool| !flags.contains(AccessFlags::SYNTHETIC) && !has_constant;
    for (_, field) in
        executor.fields().filter(|(_, field)| is_variable(field.flags, field.constant.is_some()))
    {
        match field.descriptor.as_bytes()[0] {
            b'Z' => flags.extend([field.name.clone(), format!("!{}", field.name)]),
            b'I' | b'J' | b'S' | b'B' | b'C' => numbers.push(field.name.clone()),
            b'[' => numbers.push(format!("{}.length", field.name)),
            _ => {}
        }
    }
    numbers.truncate(MOST_NUMBERS);
    let code = executor
        .subject
        .methods
        .iter()
        .filter(|code| steps.methods.contains(&code.member.name) || code.member.name.starts_with('<'));
    constants.extend(code.flat_map(|code| &code.bytecode.insns).filter_map(|insn| match insn {
        Insn::Push(Constant::Int(value)) => Some(*value),
        _ => None,
    }));
    let words = claims.iter().flat_map(|claim| claim.text().split(|c: char| !c.is_alphanumeric()));
    constants.extend(
        words.filter_map(|word| word.parse::<i32>().ok()).filter(|_| steps.places.names().next().is_none()),
    );
    let mut constants = Vec::from_iter(constants);
    constants.sort_by_key(|constant| constant.unsigned_abs());
    constants.truncate(MOST_CONSTANTS);

    // Those that are also tried under a condition.
    let (mut values, mut bounds) = (flags.clone(), Vec::new());
    for number in &numbers {
        values.extend(constants.iter().take(3).map(|constant| format!("{number} == {constant}")));
        bounds.push(format!("{number} > 0"));
    }
    bounds.extend(
        pairs(&numbers)
            .flat_map(|(a, b)| [format!("{a} < {b}"), format!("{b} < {a}"), format!("{a} == {b}")]),
    );

    let mut all: Vec<_> = numbers.iter().map(|number| format!("{number} >= 0")).collect();
    all.extend(
        numbers.iter().flat_map(|number| [format!("{number} % 2 == 0"), format!("{number} % 2 != 0")]),
    );
    all.extend(pairs(&numbers).flat_map(|(a, b)| [format!("{a} <= {b}"), format!("{b} <= {a}")]));
    all.extend(values.iter().chain(&bounds).cloned());
    for constant in &constants {
        for number in &numbers {
            all.extend(["<=", "<", ">="].map(|sign| format!("{number} {sign} {constant}")));
            all.extend((*constant > 2).then(|| format!("{number} % {constant} == 0")));
        }
    }
    let addends = &numbers[..numbers.len().min(MOST_ADDENDS)];
    for (a, b) in pairs(addends) {
        let totals = addends.iter().filter(|total| ![a, b].contains(total)).cloned();
        let totals = totals.chain(constants.iter().map(i32::to_string));
        all.extend(totals.map(|total| format!("{a} + {b} == {total}")));
        all.push(format!("{a} == 0 || {b} == 0"));
    }
    let effects = || values.iter().chain(&bounds);
    all.extend(flags.iter().flat_map(|flag| effects().map(move |effect| format!("{flag} -> {effect}"))));

    let class = executor.subject.class.name.replace(['/', '$'], ".");
    let threads: Vec<_> =
        (0..steps.places.names().count()).map(|thread| whereabouts(&steps.places, thread, &class)).collect();
    all.extend(threads.iter().flatten().map(|place| never(place)));
    all.extend(
        threads
            .iter()
            .flatten()
            .flat_map(|place| effects().map(move |effect| format!("{place} -> {effect}"))),
    );

    let started = threads.get(1..).unwrap_or_default();
    let meetings = pairs(started).flat_map(|(ones, others)| {
        ones.iter().flat_map(move |one| others.iter().map(move |other| (one, other)))
    });
    // What `main` knows after a join.
    let ends = started.iter().filter_map(|places| places.last());
    let joins = ends.flat_map(|end| threads[0].iter().map(move |main| (main, end)));
    let (mut exclusions, mut pair_effects) = (Vec::new(), Vec::new());
    for (one, other) in meetings.chain(joins).take(MOST_PAIRS) {
        let (exclusion, absences) = (format!("!({one} && {other})"), vec![never(one), never(other)]);
        for value in &values {
            let simpler = [
                exclusion.clone(),
                value.clone(),
                format!("{one} -> {value}"),
                format!("{other} -> {value}"),
            ];
            pair_effects.push(Candidate {
                text: format!("{one} && {other} -> {value}"),
                causes: [&absences[..], &simpler].concat(),
            });
        }
        exclusions.push(Candidate { text: exclusion, causes: absences });
    }
    [all.into_iter().map(|text| Candidate { text, causes: Vec::new() }).collect(), exclusions, pair_effects]
}

fn never(place: &str) -> String {
    place.strip_prefix('!').map_or_else(|| format!("!{place}"), str::to_owned)
}

/// A condition for each line of a thread, and one for its not being alive.
fn whereabouts(places: &Places, thread: usize, class: &str) -> Vec<String> {
    let name = format!("thread({:?})", places.names().nth(thread).unwrap_or_default());
    let lines = BTreeSet::from_iter(places.of(thread).filter_map(|(_, place)| Some(place.last()?.1)));
    lines
        .iter()
        .map(|line| format!("{name}.before({class}, {line})"))
        .chain([format!("!{name}.alive()")])
        .collect()
}
