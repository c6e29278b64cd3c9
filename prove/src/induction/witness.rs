//! A failing step as a reader wants it: with names, and with numbers as small as they can be.

use interleaf_classfile::descriptor::class_name;
use interleaf_classfile::{AccessFlags, Signature};

use super::{Conditions, Induction};
use crate::Error;
use crate::path::{State, Value};
use crate::solver::Values;
use crate::steps::{Beginning, Ending, NOT_STARTED, Step};
use crate::subject::simple_name;
use crate::term::Term;

/// How many elements of an array are shown.
const SHOWN_ELEMENTS: i32 = 6;
/// The ranges into which each number is put if it can be, from the best.
const RANGES: [(i64, i64); 4] = [(0, 0), (0, 2), (-1, 4), (-100, 100)];
/// Only an overflow is likely to need a number as large as this.
const LARGE: u64 = 1 << 29;

pub struct Witness {
    /// Who takes the step, such as `put` or `Thread-0`.
    pub actor: String,
    /// The step, in a sentence.
    pub description: String,
    /// The part of the claims that is false after it. `None` if it fails an assertion.
    pub broken: Option<String>,
    /// The setting that it is a part of.
    pub broken_key: Option<String>,
    pub lines: Vec<u16>,
    pub changes: Vec<Change>,
    pub has_large_numbers: bool,
    pub begins_by_waking: bool,
    /// The claim is false only while a thread that has made the access of a line is still at that line.
    pub needs_lingering: bool,
}

/// A variable, with its values. One that does not exist at that time has none.
pub struct Change {
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// How to show a variable.
enum Shown {
    /// With its descriptor.
    Scalar(String, Term),
    Array {
        length: Term,
        elements: Vec<Shown>,
    },
    Place(usize, Term),
}

impl Shown {
    fn terms(&self) -> Vec<Term> {
        match self {
            Shown::Scalar(_, term) | Shown::Place(_, term) => vec![*term],
            Shown::Array { length, elements } => {
                [*length].into_iter().chain(elements.iter().flat_map(Shown::terms)).collect()
            }
        }
    }
}

impl Induction<'_, '_> {
    /// `None` if `failure` cannot be.
    pub(super) fn witness(
        &mut self,
        step: &Step,
        failure: Term,
        kept: Conditions,
    ) -> Result<Option<Witness>, Error> {
        if self.solver.find(failure, &[])?.is_none() {
            return Ok(None);
        }
        let locals = self.locals(step);
        let before = step.before.map(|state| self.variables(&self.steps.states[state])).unwrap_or_default();
        let after = self.variables(&self.steps.states[step.after]);
        let truths = self.all(kept, step.after)?;
        let scope = self.scope(&self.steps.states[step.after]);
        let once_left = kept.iter().map(|&condition| Ok(scope.read(&self.conditions[condition], 0)?.0));
        let once_left = self.executor.terms.and(once_left.collect::<Result<Vec<_>, Error>>()?);
        let shown = || before.iter().chain(&locals).chain(&after).map(|variable| &variable.1);
        let wanted: Vec<_> =
            shown().flat_map(Shown::terms).chain(truths.iter().copied()).chain([once_left]).collect();
        let numbers = shown().filter(|shown| !matches!(shown, Shown::Place(..))).flat_map(Shown::terms);
        let Some(values) = self.small_values(failure, &Vec::from_iter(numbers), &wanted)? else {
            return Ok(None);
        };

        let text = |variable: &(String, Shown)| self.text(&variable.1, &values);
        let mut changes: Vec<_> = locals
            .iter()
            .map(|local| Change { name: local.0.clone(), before: Some(text(local)), after: None })
            .collect();
        changes.extend(after.iter().map(|variable| Change {
            name: variable.0.clone(),
            before: before.iter().find(|earlier| earlier.0 == variable.0).map(text),
            after: Some(text(variable)),
        }));
        let broken = kept
            .iter()
            .zip(truths)
            .find(|&(_, truth)| step.ending != Ending::FailsAssertion && !values.holds(truth));
        let is_large = |shown: &Shown| matches!(shown, Shown::Scalar(descriptor, term) if descriptor.len() == 1 && values.of(*term).unsigned_abs() > LARGE);
        Ok(Some(Witness {
            actor: self.actor(step),
            description: self.description(step),
            broken: broken.map(|(&condition, _)| self.conditions[condition].text().to_owned()),
            broken_key: broken.map(|(&condition, _)| self.conditions[condition].source.key.clone()),
            lines: step.story.lines.clone(),
            has_large_numbers: shown().any(is_large),
            changes,
            needs_lingering: broken.is_some() && values.holds(once_left),
            begins_by_waking: step.story.beginning == Beginning::Wakes,
        }))
    }

    /// Narrows all numbers at once as far as they go, and then each by itself.
    fn small_values(
        &mut self,
        mut claim: Term,
        numbers: &[Term],
        wanted: &[Term],
    ) -> Result<Option<Values>, Error> {
        let terms = self.executor.terms;
        let Some(mut values) = self.solver.find(claim, wanted)? else { return Ok(None) };
        let within = |number: Term, (low, high): (i64, i64)| {
            let [low, high] = [low, high].map(|bound| terms.constant(terms.sort(number), bound));
            terms.not(terms.or([terms.less(number, low), terms.less(high, number)]))
        };
        let numbers: Vec<_> =
            numbers.iter().copied().filter(|&number| terms.value(number).is_none()).collect();
        self.briefly(|induction| {
            for group in [&numbers[..]].into_iter().chain(numbers.chunks(1)) {
                // An array of length 0, or a capacity of 0, is a poor example.
                for range in RANGES.into_iter().skip(usize::from(group.len() > 1)) {
                    let narrower =
                        terms.and(group.iter().map(|&number| within(number, range)).chain([claim]));
                    let is_met = group.iter().all(|&number| (range.0..=range.1).contains(&values.of(number)));
                    let found = if is_met { None } else { induction.solver.find(narrower, wanted)? };
                    if is_met || found.is_some() {
                        claim = narrower;
                        found.into_iter().for_each(|found| values = found);
                        break;
                    }
                }
            }
            Ok(())
        })?;
        Ok(Some(values))
    }

    fn variables(&self, state: &State) -> Vec<(String, Shown)> {
        let (executor, mut variables) = (self.executor, Vec::new());
        for (thread, (name, place)) in self.steps.places.names().zip(&state.places).enumerate() {
            variables
                .extend(place.term().map(|place| (format!("thread {name}"), Shown::Place(thread, place))));
        }
        for (index, field) in
            executor.fields().filter(|(_, field)| !field.flags.contains(AccessFlags::SYNTHETIC))
        {
            let value = &state.fields[index];
            let array = state.array(value).map(|(element, length, elements)| {
                let at = |index| executor.element(&element, elements, executor.terms.int(index)).term();
                let elements =
                    (0..SHOWN_ELEMENTS).filter_map(at).map(|term| Shown::Scalar(element.to_string(), term));
                Shown::Array { length, elements: elements.collect() }
            });
            let shown = array.or_else(|| Some(Shown::Scalar(field.descriptor.clone(), value.term()?)));
            variables.extend(shown.map(|shown| (field.name.clone(), shown)));
        }
        variables
    }

    /// The arguments and local variables at the beginning of the step.
    fn locals(&self, step: &Step) -> Vec<(String, Shown)> {
        let mut locals = Vec::new();
        for frame in
            step.story.frames.iter().filter(|frame| frame.code.own_index.is_some() && !frame.code.is_main())
        {
            let offset = frame.code.bytecode.points.get(frame.at as usize).map_or(0, |point| point.offset);
            let parameters =
                Signature::parse(&frame.code.member.descriptor).map(|signature| signature.parameters);
            let mut parameters =
                parameters.unwrap_or_default().into_iter().filter(|type_| !["F", "D"].contains(type_));
            for (slot, value) in (0..).zip(&frame.locals) {
                let Some(term) = value.term() else { continue };
                let is_number = matches!(value, Value::Number(_));
                let descriptor =
                    parameters.next().unwrap_or(if is_number { "I" } else { "Ljava/lang/Object;" });
                let is_argument = step.story.beginning == Beginning::Call;
                let name = self.executor.subject.local_name(&frame.code, offset, slot);
                let name = name.or_else(|| is_argument.then(|| format!("arg{}", locals.len())));
                let role = if is_argument { "argument" } else { "local" };
                locals.extend(
                    name.map(|name| (format!("{role} {name}"), Shown::Scalar(descriptor.into(), term))),
                );
            }
            let operands = frame.stack.iter().filter(|value| matches!(value, Value::Number(_)));
            let operands =
                operands.filter_map(Value::term).filter(|&term| self.executor.terms.value(term).is_none());
            locals.extend(operands.map(|term| ("value in hand".into(), Shown::Scalar("I".into(), term))));
        }
        locals
    }

    fn text(&self, shown: &Shown, values: &Values) -> String {
        match shown {
            Shown::Scalar(descriptor, term) => match (&descriptor[..], values.of(*term)) {
                ("Z", value) => (value != 0).to_string(),
                (_, value) if descriptor.len() == 1 => value.to_string(),
                (_, 0) => "null".into(),
                (_, reference) => {
                    let constant = self.executor.subject.enum_name(class_name(descriptor), reference);
                    constant.unwrap_or_else(|| format!("object {}", reference.unsigned_abs()))
                }
            },
            Shown::Array { length, elements } => {
                let length = values.of(*length) as usize;
                let texts: Vec<_> =
                    elements.iter().take(length).map(|element| self.text(element, values)).collect();
                let rest =
                    if length > texts.len() { format!(", ... ({length} in all)") } else { String::new() };
                format!("[{}{rest}]", texts.join(", "))
            }
            Shown::Place(thread, term) => {
                let number = values.of(*term) as i32;
                let place = self.steps.places.of(*thread).find(|place| place.0 == number);
                match place.and_then(|place| place.1.last()) {
                    Some((_, line)) => format!("before line {line}"),
                    None if number == NOT_STARTED => "not started".into(),
                    None => "ended".into(),
                }
            }
        }
    }

    fn actor(&self, step: &Step) -> String {
        match (step.before, self.steps.places.names().nth(step.thread), step.story.frames.first()) {
            (None, ..) if self.executor.has_instances => "the constructor".into(),
            (Some(_), Some(thread), _) => thread.into(),
            (Some(_), None, Some(frame)) => frame.code.member.name.clone(),
            _ => "the static initialiser".into(),
        }
    }

    fn description(&self, step: &Step) -> String {
        let beginning = match step.story.beginning {
            Beginning::Call if step.before.is_some() => "is called",
            Beginning::Wakes => "wakes from its wait",
            Beginning::Locks => "takes the lock again",
            Beginning::Call | Beginning::Moves => "runs",
        };
        let thrown = step
            .story
            .thrown
            .as_ref()
            .map(|(class, line)| format!(", throws {} at line {line}", simple_name(class)));
        let ending = match step.ending {
            Ending::Leaves => " and ends",
            Ending::Unlocks => " and releases the lock",
            Ending::Waits => " and waits",
            Ending::Moves => " one step",
            Ending::FailsAssertion => " and fails an assertion",
        };
        format!("{} {beginning}{}{ending}", self.actor(step), thrown.unwrap_or_default())
    }
}
