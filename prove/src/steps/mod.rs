//! Cuts the subject's code into steps.
//!
//! Each thread is followed by itself, along every path. Where other threads may run it *rests*: whatever
//! they write is replaced by unknown values, of which only the invariant is known. Its local variables,
//! and what is known of them, stay as they are.

mod alone;
mod places;
mod rests;
mod sharing;
mod walk;

use std::collections::BTreeSet;
use std::rc::Rc;

use interleaf_classfile::{AccessFlags, Kind, Signature};

use crate::execute::{End, Executor};
use crate::formula::{Parameter, Scope};
use crate::outline::Outline;
use crate::path::{Fact, Frame, Object, Path, State, Value};
use crate::subject::Code;
use crate::{Claims, Error, Limits, Shape};
pub use alone::run_alone;
pub use places::{NOT_STARTED, Place, Places};

/// The instructions that may be run, over all paths.
const MOST_INSTRUCTIONS: usize = 1_000_000;
const MOST_STEPS: usize = 20_000;

fn too_many_paths(path: &Path) -> Error {
    path.refusal("the code has more paths than prove can follow. Split the method, or remove some branches")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Beginning {
    Call,
    Wakes,
    Locks,
    Moves,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Leaves,
    Unlocks,
    Waits,
    Moves,
    FailsAssertion,
}

/// What a report tells of a step.
#[derive(Clone)]
pub struct Story {
    pub beginning: Beginning,
    /// At the beginning.
    pub frames: Rc<[Frame]>,
    pub lines: Vec<u16>,
    /// The class of the last exception, and the line that threw it.
    pub thrown: Option<(Rc<str>, u16)>,
}

impl Story {
    fn new(beginning: Beginning, path: &Path) -> Self {
        Story { beginning, frames: path.frames[..].into(), lines: Vec::new(), thrown: None }
    }

    /// Takes note of the instruction that `path` is about to run.
    fn follow(&mut self, path: &Path) {
        let line = path.line();
        match &path.throwing {
            Some(class) if self.thrown.as_ref().is_none_or(|thrown| thrown.0 != *class) => {
                self.thrown = Some((class.clone(), line));
            }
            // What runs while an exception leaves is mostly the compiler's own code.
            None if self.thrown.is_none() && self.lines.last() != Some(&line) && !path.is_at_jump() => {
                self.lines.push(line);
            }
            _ => {}
        }
    }
}

pub struct Step {
    /// What is known if this step is taken.
    pub facts: Vec<Fact>,
    /// The index of a state. An initialiser has none before it.
    pub before: Option<usize>,
    pub after: usize,
    pub thread: usize,
    pub story: Story,
    pub ending: Ending,
    pub is_guessed: bool,
}

#[derive(Default)]
pub struct Steps {
    pub all: Vec<Step>,
    pub states: Vec<State>,
    pub places: Places,
    /// The key of a precondition, and what is known on one of the calls that satisfy it.
    pub guarded_calls: Vec<(String, Vec<Fact>)>,
    pub methods: BTreeSet<String>,
}

impl Steps {
    pub fn of(
        executor: Executor,
        outline: &Outline,
        claims: &Claims,
        limits: &dyn Limits,
    ) -> Result<Self, Error> {
        let mut steps = Steps::default();
        let starts = steps.initialise(executor, outline, claims)?;
        let first_unfixed = executor.terms.next();
        for start in &starts {
            let executor = Executor { shared_objects: Some(start.state.objects.len()), ..executor };
            let setting = walk::Setting { executor, outline, claims, limits, start, first_unfixed };
            setting.walk(&mut steps)?;
        }
        for (name, precondition) in &claims.preconditions {
            let callable = BTreeSet::from_iter(outline.callable(executor.subject));
            if !callable.contains(&name[..]) {
                let callable = Vec::from_iter(callable).join(", ");
                return Err(precondition
                    .error(&format!("{name} is none of the methods that callers use: {callable}")));
            } else if !starts.is_empty()
                && steps.guarded_calls.iter().all(|call| call.0 != precondition.source.key)
            {
                return Err(precondition.error(&format!("this fits the parameters of no overload of {name}")));
            }
        }
        Ok(steps)
    }

    /// Adds the initialisers' steps, and gives the paths on which one returns.
    fn initialise(
        &mut self,
        executor: Executor,
        outline: &Outline,
        claims: &Claims,
    ) -> Result<Vec<Path>, Error> {
        let fields = executor.subject.class.fields.iter().map(|field| {
            let constant = field.constant.as_ref().filter(|_| !outline.has_instances);
            constant
                .and_then(|value| executor.constant(value))
                .unwrap_or_else(|| executor.zero(&field.descriptor))
        });
        let places: [_; _] = std::array::from_fn(|_| Value::Number(executor.terms.int(NOT_STARTED)));
        let mut state =
            State { fields: fields.collect(), trails: places.clone(), places, objects: Vec::new() };
        if outline.has_instances {
            state.add(Object::This, Value::Unset);
        }
        if outline.shape == Shape::Program {
            let main = self.places.thread("main");
            let place = self.places.number(main, &[Frame::new(outline.entries[0].clone(), Vec::new())]);
            state.put(main, Value::Number(executor.terms.int(place)));
        }
        let blank = Path::new(Vec::new(), state);
        let mut ends = Vec::new();
        if outline.initialisers.is_empty() && !outline.has_instances {
            ends.push((blank.clone(), Story::new(Beginning::Call, &blank), End::Returned(None)));
        }
        for code in &outline.initialisers {
            // The callers of a private constructor may well check its arguments.
            let mut path = Path { is_guessed: code.flags.contains(AccessFlags::PRIVATE), ..blank.clone() };
            self.call(executor, claims, code, &mut path, None)?;
            ends.extend(run_alone(executor, path, false)?);
        }
        let mut starts = Vec::new();
        for (path, story, end) in ends {
            match end {
                End::FailedAssertion => self.add(&path, None, 0, story, Ending::FailsAssertion)?,
                End::Returned(_) => {
                    self.add(&path, None, 0, story, Ending::Leaves)?;
                    starts.push(path);
                }
                End::Threw | End::Impossible => {}
            }
        }
        Ok(starts)
    }

    /// Puts `path` at the start of `code`, with any arguments that satisfy the precondition in `state`.
    fn call(
        &mut self,
        executor: Executor,
        claims: &Claims,
        code: &Rc<Code>,
        path: &mut Path,
        state: Option<usize>,
    ) -> Result<(), Error> {
        let signature = Signature::parse(&code.member.descriptor).map_err(|_| path.corrupt())?;
        let mut slots = Vec::from_iter((!code.is_static()).then_some(Value::Object(0)));
        let mut parameters = Vec::new();
        for (index, descriptor) in signature.parameters.into_iter().enumerate() {
            let name = executor.subject.local_name(code, 0, slots.len() as u16);
            let value = executor.any(descriptor);
            let width = Kind::of(descriptor).map_or(1, Kind::slots);
            slots.extend([value.clone(), Value::Unset].into_iter().take(width.into()));
            parameters.push(Parameter {
                name: name.unwrap_or_else(|| format!("arg{index}")),
                descriptor,
                value,
            });
        }
        path.frames = vec![Frame::new(code.clone(), slots)];
        if let Some(precondition) = claims.preconditions.get(executor.subject.name_for_callers(code)) {
            let state = state.map(|state| &self.states[state]);
            let scope = Scope {
                executor,
                definitions: &claims.definitions,
                places: None,
                state,
                parameters: &parameters,
            };
            let is_overloaded = executor.subject.methods.iter().any(|other| {
                other.member.name == code.member.name && other.member.descriptor != code.member.descriptor
            });
            match scope.truth(precondition) {
                Ok(truth) => path.assume(truth),
                // It may be about the parameters of another overload.
                Err(_) if is_overloaded => return Ok(()),
                Err(error) => return Err(error),
            }
            self.guarded_calls.push((precondition.source.key.clone(), path.facts.clone()));
        }
        Ok(())
    }

    fn state(&mut self, state: &State) -> usize {
        self.states.push(state.clone());
        self.states.len() - 1
    }

    fn add(
        &mut self,
        path: &Path,
        before: Option<usize>,
        thread: usize,
        story: Story,
        ending: Ending,
    ) -> Result<(), Error> {
        if self.all.len() == MOST_STEPS {
            return Err(too_many_paths(path));
        }
        let (facts, after) = (path.facts.clone(), self.state(&path.state));
        self.all.push(Step { facts, before, after, thread, story, ending, is_guessed: path.is_guessed });
        Ok(())
    }
}
