//! Gives a [`Term`] its value in the machine's current state.
//!
//! A static field of a class that is not initialised has the value that is [foreseen](super::foresight) for it,
//! or else none. The logical operators then have three values, so `unknown || true` is still true.

use std::cmp::Ordering;

use interleaf_jvm::{Cell, ClassId, Field, Location, Machine, Mark, MethodId, Progress, Ref, Refusal, Value};
use interleaf_scheduler::{Fault, System};
use interleaf_temporal::syntax::{Comparison, Logic};
use rustc_hash::FxHashSet;

use super::foresight::{Excuse, Seer};
use super::term::{Operation, Question, Term};

/// Leaves the machine as it found it when it is dropped.
pub(super) struct Evaluator<'a, 'p> {
    pub machine: &'a mut Machine<'p>,
    pub seer: Seer<'a>,
    /// All that has been read so far.
    pub reads: FxHashSet<Cell>,
    /// The classes that the expression names.
    classes: &'a [ClassId],
    /// One of them that is not initialised.
    missing: Option<ClassId>,
    /// Whether what Java would throw on gives a default value.
    is_lenient: bool,
    start: Mark,
}

/// Why a value is unknown: this class is not initialised, and more.
#[derive(Clone)]
pub(super) struct Obstacle {
    pub class: ClassId,
    pub cause: Cause,
}

#[derive(Clone)]
pub(super) enum Cause {
    Unforeseeable(Excuse),
    /// The expression throws, which may pass before the class is initialised. This says on what.
    Throws(String),
}

enum Trouble {
    Unknown(Obstacle),
    Thrown(Fault),
    Fault(Fault),
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Trouble::Fault(fault)
    }
}

impl Drop for Evaluator<'_, '_> {
    fn drop(&mut self) {
        if !self.seer.foreseen.is_empty() && !std::thread::panicking() {
            self.machine.inquiry().undo(&self.start);
        }
    }
}

impl<'a, 'p> Evaluator<'a, 'p> {
    /// For an expression that names these `classes`.
    pub fn new(machine: &'a mut Machine<'p>, seer: Seer<'a>, classes: &'a [ClassId]) -> Self {
        let is_missing = |&class: &ClassId| !machine.view().is_initialized(machine.program.class(class));
        let (missing, start) = (classes.iter().copied().find(is_missing), machine.mark());
        Evaluator { machine, seer, reads: FxHashSet::default(), classes, missing, is_lenient: false, start }
    }

    pub fn truth(&mut self, term: &Term) -> Result<Result<bool, Obstacle>, Fault> {
        match self.holds(term) {
            Ok(truth) => Ok(Ok(truth)),
            Err(Trouble::Unknown(obstacle)) => Ok(Err(obstacle)),
            Err(Trouble::Thrown(fault) | Trouble::Fault(fault)) => Err(fault),
        }
    }

    /// For a term that is taken out from behind its guards.
    pub fn is_surely_true(&mut self, term: &Term) -> Result<bool, Fault> {
        match self.holds(term) {
            Err(Trouble::Fault(fault @ (Fault::Limit(_) | Fault::Stopped))) => Err(fault),
            truth => Ok(matches!(truth, Ok(true))),
        }
    }

    fn value(&mut self, term: &Term) -> Result<Value, Trouble> {
        match self.apply(term) {
            Err(Trouble::Thrown(_)) if self.is_lenient => Ok(term.ty.zero()),
            value => value,
        }
    }

    fn holds(&mut self, term: &Term) -> Result<bool, Trouble> {
        Ok(self.value(term)? == Value::Boolean(true))
    }

    fn thrown(&self, term: &Term, problem: &str) -> Trouble {
        let text = term.place.text();
        match self.missing.or(self.seer.foreseen.first().copied()).filter(|_| !self.is_lenient) {
            Some(class) => {
                let problem = problem.split([';', '\n']).next().unwrap_or(problem);
                Trouble::Unknown(Obstacle { class, cause: Cause::Throws(format!("{text} {problem}")) })
            }
            None => {
                Trouble::Thrown(term.place.error(format!("in a reachable state, {text} {problem}")).into())
            }
        }
    }

    fn apply(&mut self, term: &Term) -> Result<Value, Trouble> {
        Ok(match &term.operation {
            Operation::Constant(value) => *value,
            Operation::Text(text) => Value::Ref(self.machine.inquiry().intern(text)?),
            Operation::Static(location) => self.static_value(self.field(*location))?,
            Operation::Field(object, location) => {
                let object = self.object(object)?;
                self.read(self.machine.view().field_cell(object, self.field(*location)))
            }
            Operation::Length(array) => {
                let array = self.object(array)?;
                Value::Int(self.machine.view().array_length(array).unwrap_or_default() as i32)
            }
            Operation::Element(array, index) => self.element(array, index)?,
            Operation::Call(method, arguments) => self.call(term, *method, arguments)?,
            Operation::Not(a) => Value::Boolean(!self.holds(a)?),
            Operation::Logic(operator, a, b) => Value::Boolean(match operator {
                Logic::And => !self.either((a, false), (b, false))?,
                Logic::Or => self.either((a, true), (b, true))?,
                Logic::Implies => self.either((a, false), (b, true))?,
                Logic::Iff => self.both(a, b).map(|(a, b)| a == b)?,
            }),
            Operation::Compare(operator, a, b) => {
                let (a, b) = self.both(a, b)?;
                Value::Boolean(satisfies(*operator, self.order(a, b)))
            }
            Operation::Compute(arithmetic, a, b) => {
                let (left, right) = match b {
                    Some(b) => self.both(a, b)?,
                    None => self.value(a).map(|a| (a, a))?,
                };
                left.compute(*arithmetic, right).ok_or_else(|| self.thrown(term, "divides by zero"))?
            }
            Operation::Conditional(test, a, b) => match self.holds(test) {
                Ok(truth) => self.value(if truth { a } else { b })?,
                Err(unknown @ Trouble::Unknown(_)) => match self.both(a, b) {
                    Ok((a, b)) if a == b => a,
                    Err(fault @ Trouble::Fault(_)) => return Err(fault),
                    _ => return Err(unknown),
                },
                Err(trouble) => return Err(trouble),
            },
            Operation::Thread(name, question) => Value::Boolean(self.ask(name, question)),
            Operation::IsInitialized(class) => Value::Boolean(
                self.machine.view().is_initialized(self.machine.program.class(*class))
                    && !self.seer.foreseen.contains(class),
            ),
        })
    }

    /// Whether one of two conditions has the value beside it.
    fn either(&mut self, a: (&Term, bool), b: (&Term, bool)) -> Result<bool, Trouble> {
        match self.holds(a.0) {
            Ok(truth) => Ok(truth == a.1 || self.holds(b.0)? == b.1),
            Err(unknown @ Trouble::Unknown(_)) => match self.holds(b.0) {
                Ok(truth) if truth == b.1 => Ok(true),
                other => Err(graver(unknown, other.err())),
            },
            Err(trouble) => Err(trouble),
        }
    }

    /// Reads the second even if the first is unknown, so that a change to it is noticed.
    fn both(&mut self, a: &Term, b: &Term) -> Result<(Value, Value), Trouble> {
        match self.value(a) {
            Err(unknown @ Trouble::Unknown(_)) => Err(graver(unknown, self.value(b).err())),
            a => Ok((a?, self.value(b)?)),
        }
    }

    fn field(&self, location: Location) -> &'p Field {
        self.machine.program.field_of(location).expect("the location was taken from a field")
    }

    fn read(&mut self, cell: Cell) -> Value {
        self.reads.insert(cell);
        self.machine.inquiry().value_at(cell)
    }

    fn static_value(&mut self, field: &Field) -> Result<Value, Trouble> {
        let (program, cell) = (self.machine.program, self.machine.view().static_cell(field));
        self.reads.insert(cell);
        let owner = program.class(field.class).initializing_class().map(|class| program.class(class));
        if let Some(owner) =
            owner.filter(|owner| !field.is_constant() && !self.machine.view().is_initialized(owner))
        {
            if let Some(value) = self.seer.recall(owner.id, field) {
                return Ok(value);
            }
            if let Some(excuse) = self.seer.foresee(self.machine, owner)? {
                return Err(Trouble::Unknown(Obstacle {
                    class: owner.id,
                    cause: Cause::Unforeseeable(excuse),
                }));
            }
        }
        Ok(self.machine.inquiry().static_value(field)?)
    }

    fn object(&mut self, term: &Term) -> Result<Ref, Trouble> {
        let value = self.value(term)?;
        self.non_null(term, value)
    }

    fn non_null(&self, term: &Term, value: Value) -> Result<Ref, Trouble> {
        match value {
            Value::Ref(object) if !object.is_null() => Ok(object),
            _ => {
                Err(self
                    .thrown(term, &format!("is null; guard it, as in {} != null && ...", term.place.text())))
            }
        }
    }

    fn element(&mut self, array: &Term, index: &Term) -> Result<Value, Trouble> {
        let (object, at) = self.both(array, index)?;
        let (array, at) = (self.non_null(array, object)?, integer(at).unwrap_or_default());
        let cell = u32::try_from(at).ok().and_then(|at| self.machine.view().element_cell(array, at));
        let length = self.machine.view().array_length(array).unwrap_or_default();
        let cell =
            cell.ok_or_else(|| self.thrown(index, &format!("is {at}, out of bounds for length {length}")))?;
        Ok(self.read(cell))
    }

    fn call(&mut self, call: &Term, method: MethodId, arguments: &[Term]) -> Result<Value, Trouble> {
        let program = self.machine.program;
        let (method, mut values) = (program.method(method), Vec::new());
        for argument in arguments {
            let is_receiver = values.is_empty() && !method.is_static();
            values.push(if is_receiver { Value::Ref(self.object(argument)?) } else { self.value(argument)? });
        }
        let (mut as_they_are, mut opaque, mut excuses) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            let mut reads = FxHashSet::default();
            let answer = self.machine.inquiry().call(method, &values, &as_they_are, &opaque, &mut reads)?;
            self.reads.extend(&reads);
            match answer {
                Ok(value) => return Ok(value),
                Err(Refusal::Needs(class)) => {
                    if let Some(excuse) = self.seer.foresee(self.machine, program.class(class))? {
                        as_they_are.push(class);
                        opaque.push(class);
                        excuses.push(excuse);
                    }
                }
                Err(Refusal::Reads(class)) => {
                    let place = opaque.iter().take_while(|&&other| other != class).count();
                    let (_, excuse) = (opaque.remove(place), excuses.remove(place));
                    // A method that follows what an initialiser does to others is about the middle of it.
                    let looks_inside = reads.iter().any(|cell| Some(cell.location) == excuse.trespass)
                        && self.machine.inquiry().progress(program.class(class)) == Progress::Begun
                        && !self.classes.contains(&class);
                    if !looks_inside {
                        return Err(Trouble::Unknown(Obstacle {
                            class,
                            cause: Cause::Unforeseeable(excuse),
                        }));
                    }
                }
                Err(Refusal::Throws(exception)) => {
                    return Err(self.thrown(call, &format!("throws {exception}")));
                }
                Err(Refusal::Misbehaves(how)) => {
                    let message = format!("a property cannot call {}: it {how}", method.name);
                    return Err(Trouble::Fault(call.place.error(message).into()));
                }
            }
        }
    }

    /// `None` for a NaN, and for references that differ. Strings are equal if their contents are.
    fn order(&self, a: Value, b: Value) -> Option<Ordering> {
        match (a, b) {
            (Value::Float(a), Value::Float(b)) => a.partial_cmp(&b),
            (Value::Double(a), Value::Double(b)) => a.partial_cmp(&b),
            (Value::Ref(a), Value::Ref(b)) => {
                let same_text = || self.text(a).is_some_and(|text| Some(text) == self.text(b));
                (a == b || same_text()).then_some(Ordering::Equal)
            }
            _ => Some(integer(a).cmp(&integer(b))),
        }
    }

    fn text(&self, object: Ref) -> Option<String> {
        let is_string = !object.is_null() && self.machine.view().class_of(object).name == "java/lang/String";
        is_string.then(|| self.machine.view().string(object))
    }

    fn ask(&mut self, name: &str, question: &Question) -> bool {
        self.reads.insert(Cell::THREADS);
        let mut threads = self.machine.inquiry().threads();
        threads.retain(|(_, other)| other == name);
        match question {
            Question::Alive => {
                self.machine.inquiry().observe_liveness();
                !threads.is_empty()
            }
            Question::Blocked => {
                threads.into_iter().any(|(thread, _)| self.machine.inquiry().is_suspended(thread))
            }
            Question::Within(regions) => {
                let mut frames =
                    threads.into_iter().flat_map(|(thread, _)| self.machine.view().frames_of(thread));
                frames.any(|frame| regions.iter().any(|region| region.contains(&frame)))
            }
        }
    }

    /// A value as a label on a state shows it. A label is no claim, so a null on its way is no error.
    pub fn show(&mut self, term: &Term) -> Result<String, Fault> {
        self.is_lenient = true;
        match self.value(term) {
            Ok(value) => Ok(self.describe(value)),
            Err(Trouble::Unknown(_)) => Ok("unknown".into()),
            Err(Trouble::Thrown(fault) | Trouble::Fault(fault)) => Err(fault),
        }
    }

    /// For a term that is taken out from behind its guards.
    pub fn show_if_defined(&mut self, term: &Term) -> Option<String> {
        self.value(term).ok().map(|value| self.describe(value))
    }

    fn describe(&self, value: Value) -> String {
        match value {
            Value::Ref(object) if !object.is_null() => {
                let class = self.machine.view().class_of(object);
                let is_enum = self.machine.program.extends(class, "java/lang/Enum");
                let named =
                    self.machine.view().field_object(object, "name").filter(|_| is_enum).unwrap_or(object);
                self.text(named).unwrap_or_else(|| class.dotted_name())
            }
            other => other.to_string(),
        }
    }
}

/// Of an `unknown` operand and the next. What that one throws may be what the first would have guarded.
fn graver(unknown: Trouble, next: Option<Trouble>) -> Trouble {
    let is_throw = matches!(unknown, Trouble::Unknown(Obstacle { cause: Cause::Throws(_), .. }));
    match next {
        Some(fault @ Trouble::Fault(_)) => fault,
        Some(next @ Trouble::Unknown(_)) if is_throw => next,
        _ => unknown,
    }
}

fn integer(value: Value) -> Option<i64> {
    match value {
        Value::Boolean(value) => Some(value.into()),
        Value::Char(value) => Some(value.into()),
        Value::Int(value) => Some(value.into()),
        Value::Long(value) => Some(value),
        Value::Float(_) | Value::Double(_) | Value::Ref(_) => None,
    }
}

fn satisfies(comparison: Comparison, order: Option<Ordering>) -> bool {
    match comparison {
        Comparison::Equal => order.is_some_and(Ordering::is_eq),
        Comparison::NotEqual => order.is_none_or(Ordering::is_ne),
        Comparison::Less => order.is_some_and(Ordering::is_lt),
        Comparison::AtMost => order.is_some_and(Ordering::is_le),
        Comparison::Greater => order.is_some_and(Ordering::is_gt),
        Comparison::AtLeast => order.is_some_and(Ordering::is_ge),
    }
}
