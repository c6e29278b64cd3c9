//! Runs one instruction on unknown values. Where the outcome depends on them, the path forks.
//! Other threads play no part here: `steps` looks at each [`Action`] before it is run.

mod action;
mod library;
mod memory;

use std::rc::Rc;

use interleaf_classfile::arithmetic::{Arithmetic, Operator};
use interleaf_classfile::{Constant, FieldDefinition, Insn, Kind, Label, Member, Test};

use crate::outline::Outline;
use crate::path::{Frame, Path, Value};
use crate::subject::{Code, Subject, dotted, is_static};
use crate::term::{Sort, Term, Terms};
use crate::{Error, Shape};
pub use action::{Action, Lock};

const NULL_POINTER: &str = "java/lang/NullPointerException";
const FLOATING_POINT: &str = "prove has no float or double arithmetic";

pub enum End {
    Returned(Option<Value>),
    Threw,
    FailedAssertion,
    /// No run comes this way.
    Impossible,
}

#[derive(Clone, Copy)]
pub struct Executor<'a> {
    pub subject: &'a Subject<'a>,
    pub terms: &'a Terms,
    /// Whether the subject's fields are an object's, so that its statics are outside the proof.
    pub has_instances: bool,
    /// Whether code that the proof does not see may interrupt a thread.
    pub is_interrupted: bool,
    pub makes_threads: bool,
    /// How many objects the initialiser has left. `None` while it runs.
    pub shared_objects: Option<usize>,
    /// The length of each array that a caller owns, by its reference.
    pub lengths: Term,
}

/// One instruction at work.
struct Turn<'a> {
    executor: Executor<'a>,
    terms: &'a Terms,
    path: &'a mut Path,
    forks: &'a mut Vec<Path>,
    /// The path has been found to lead nowhere.
    is_impossible: bool,
}

/// Where control goes after an instruction.
enum Flow {
    Next,
    /// It has been moved already.
    Moved,
    End(End),
}

impl<'a> Executor<'a> {
    /// One for the initialisers.
    pub fn new(subject: &'a Subject<'a>, terms: &'a Terms, outline: &Outline) -> Self {
        Executor {
            subject,
            terms,
            has_instances: outline.has_instances,
            is_interrupted: outline.shape != Shape::Program,
            makes_threads: false,
            shared_objects: None,
            lengths: terms.unknown(Sort::Elements(Kind::Int)),
        }
    }

    /// The fields that make up the state, each with its index.
    pub fn fields(self) -> impl Iterator<Item = (usize, &'a FieldDefinition)> {
        let fields = self.subject.class.fields.iter().enumerate();
        fields.filter(move |(_, field)| is_static(field) != self.has_instances)
    }

    /// Runs the next instruction of `path`, and adds its other outcomes to `forks`.
    pub fn advance(self, path: &mut Path, forks: &mut Vec<Path>) -> Result<Option<End>, Error> {
        let mut turn = Turn { executor: self, terms: self.terms, path, forks, is_impossible: false };
        let flow = match turn.path.throwing.take() {
            Some(class) => turn.unwind(class)?,
            None => {
                let (code, at) = (turn.path.frame().code.clone(), turn.path.frame().at);
                let insn = code.bytecode.insns.get(at as usize).ok_or_else(|| turn.path.corrupt())?;
                turn.run(insn)?
            }
        };
        match flow {
            _ if turn.is_impossible => return Ok(Some(End::Impossible)),
            Flow::End(end) => return Ok(Some(end)),
            Flow::Next => turn.path.frame().at += 1,
            Flow::Moved => {}
        }
        Ok(None)
    }

    /// Any value of the type with this descriptor.
    pub fn any(self, descriptor: &str) -> Value {
        self.typed(descriptor, self.terms.any(descriptor))
    }

    pub fn zero(self, descriptor: &str) -> Value {
        self.typed(descriptor, self.terms.constant(Sort::Number(integer_kind(descriptor)), 0))
    }

    fn typed(self, descriptor: &str, term: Term) -> Value {
        match Kind::of(descriptor) {
            Some(Kind::Int | Kind::Long) => Value::Number(term),
            Some(Kind::Ref) => Value::Reference(term),
            _ => Value::Unset,
        }
    }

    pub fn constant(self, constant: &Constant) -> Option<Value> {
        Some(match constant {
            Constant::Null => Value::Reference(self.terms.int(0)),
            Constant::Int(value) => Value::Number(self.terms.int(*value)),
            Constant::Long(value) => Value::Number(self.terms.constant(Sort::Number(Kind::Long), *value)),
            Constant::String(text) => Value::Text(String::from_utf16(text).ok().map(Rc::from)),
            Constant::Class(class) => Value::Class(class[..].into()),
            _ => return None,
        })
    }
}

/// The kind of the terms that stand for values of this type.
pub fn integer_kind(descriptor: &str) -> Kind {
    if descriptor == "J" { Kind::Long } else { Kind::Int }
}

fn is_floating(kind: Kind) -> bool {
    matches!(kind, Kind::Float | Kind::Double)
}

fn jump(path: &mut Path, target: Label) {
    let frame = path.frame();
    if target <= frame.at {
        frame.loops.push(frame.at);
    }
    frame.at = target;
}

impl Turn<'_> {
    /// Splits off the case in which `condition` holds, and goes on with the other.
    fn fork(&mut self, condition: Term, change: impl FnOnce(&mut Path)) {
        if condition != Term::FALSE && !self.is_impossible {
            let mut fork = self.path.clone();
            fork.assume(condition);
            change(&mut fork);
            self.forks.push(fork);
            self.require(self.terms.not(condition));
        }
    }

    fn require(&mut self, condition: Term) {
        self.is_impossible |= condition == Term::FALSE;
        self.path.assume(condition);
    }

    fn throw_if(&mut self, condition: Term, class: &str) {
        self.fork(condition, |path| path.throwing = Some(class.into()));
    }

    /// A condition that the proof does not know, such as an object's class.
    fn guess(&mut self) -> Term {
        self.path.is_guessed = true;
        self.terms.unknown(Sort::Truth)
    }

    fn is_null(&self, value: &Value) -> Result<Term, Error> {
        match value {
            Value::Reference(reference) => Ok(self.terms.is_zero(*reference)),
            Value::Unset | Value::Number(_) | Value::Elements(_) => Err(self.path.corrupt()),
            _ => Ok(Term::FALSE),
        }
    }

    fn are_same(&mut self, a: &Value, b: &Value) -> Result<Term, Error> {
        let nulls = [self.is_null(a)?, self.is_null(b)?];
        Ok(match (a, b) {
            (Value::Reference(a), Value::Reference(b)) => self.terms.equal(*a, *b),
            (Value::Object(a), Value::Object(b)) => self.terms.constant(Sort::Truth, (a == b).into()),
            _ => self.terms.and([self.guess(), self.terms.not(self.terms.or(nulls))]),
        })
    }

    fn run(&mut self, insn: &Insn) -> Result<Flow, Error> {
        let terms = self.terms;
        match *insn {
            Insn::Nop | Insn::Probe(_) => {}
            Insn::Push(ref constant) => {
                let reason =
                    if is_floating(constant.kind()) { FLOATING_POINT } else { "this constant is computed" };
                let value = self.executor.constant(constant).ok_or_else(|| self.path.refusal(reason))?;
                self.path.push(value, constant.kind().slots());
            }
            Insn::Load(kind, slot) => {
                let value = self.local(slot)?.clone();
                if value == Value::Unset {
                    return Err(if is_floating(kind) {
                        self.path.refusal(FLOATING_POINT)
                    } else {
                        self.path.corrupt()
                    });
                }
                self.path.push(value, kind.slots());
            }
            Insn::Store(kind, slot) => *self.local(slot)? = self.path.pop(kind.slots())?,
            Insn::Increment(slot, by) => {
                let old = self.local(slot)?.term().ok_or_else(|| self.path.corrupt())?;
                *self.local(slot)? = Value::Number(terms.binary(Operator::Add, old, terms.int(by)));
            }
            Insn::Pop(slots) => drop(self.path.pop_slots(slots.into())?),
            Insn::MonitorEnter | Insn::MonitorExit => drop(self.path.pop(1)?),
            Insn::Dup { slots, under } => {
                let (top, below) = (self.path.pop_slots(slots.into())?, self.path.pop_slots(under.into())?);
                self.path.frame().stack.extend([&top[..], &below, &top].concat());
            }
            Insn::Swap => {
                let pair = self.path.pop_slots(2)?;
                self.path.frame().stack.extend(pair.into_iter().rev());
            }
            Insn::Arithmetic(arithmetic) => self.compute(arithmetic)?,
            Insn::If(kind, test, target) => {
                let (a, zero) = (self.path.pop(1)?, self.executor.zero(kind.descriptor()));
                self.branch(test, &a, &zero, target)?;
            }
            Insn::IfCompare(_, test, target) => {
                let (b, a) = (self.path.pop(1)?, self.path.pop(1)?);
                self.branch(test, &a, &b, target)?;
            }
            Insn::Goto(target) => return Ok(self.go_to(target)),
            Insn::Switch(ref cases, default) => {
                let key = self.path.pop_term(1)?;
                for &(case, target) in cases {
                    self.fork(terms.equal(key, terms.int(case)), |path| jump(path, target));
                }
                return Ok(self.go_to(default));
            }
            Insn::Return(kind) => return self.leave(kind),
            Insn::Throw => match self.path.pop(1)? {
                Value::Exception(class) => {
                    self.path.throwing = Some(class);
                    return Ok(Flow::Moved);
                }
                _ => return Err(self.path.refusal("the class of this exception is not known")),
            },
            Insn::Field(access, ref field) => self.access_field(access, field)?,
            Insn::NewArray(ref class, _) => self.new_array(class)?,
            Insn::ArrayLength => self.array_length()?,
            Insn::ArrayLoad(element) => self.load_element(element)?,
            Insn::ArrayStore(element) => self.store_element(element)?,
            Insn::CheckCast(ref class) => {
                let value = self.path.peek(0)?.clone();
                let passes = terms.or([self.is_null(&value)?, self.is_instance(&value, class)?]);
                self.throw_if(terms.not(passes), "java/lang/ClassCastException");
            }
            Insn::InstanceOf(ref class) => {
                let value = self.path.pop(1)?;
                let passes = terms.and([terms.not(self.is_null(&value)?), self.is_instance(&value, class)?]);
                self.path.push(Value::Number(terms.bit(passes)), 1);
            }
            Insn::New(ref class) => return self.new_object(class),
            Insn::Invoke(invoke, ref callee) => return self.invoke(invoke, callee),
            Insn::InvokeDynamic(ref site) => self.link(site)?,
            Insn::Jsr(_) | Insn::Ret | Insn::Native(_) => {
                return Err(self.path.refusal("the code has subroutines. Compile it for Java 7 or later"));
            }
        }
        Ok(Flow::Next)
    }

    fn local(&mut self, slot: u16) -> Result<&mut Value, Error> {
        if usize::from(slot) >= self.path.frame().locals.len() {
            return Err(self.path.corrupt());
        }
        Ok(&mut self.path.frame().locals[usize::from(slot)])
    }

    fn go_to(&mut self, target: Label) -> Flow {
        jump(self.path, target);
        Flow::Moved
    }

    fn compute(&mut self, arithmetic: Arithmetic) -> Result<(), Error> {
        let (first, second, result) = arithmetic.kinds();
        if is_floating(first) || is_floating(result) {
            return Err(self.path.refusal(FLOATING_POINT));
        }
        let b = second.map(|kind| self.path.pop_term(kind.slots())).transpose()?;
        let a = self.path.pop_term(first.slots())?;
        let value = match (arithmetic, b) {
            (Arithmetic::Binary(_, operator), Some(b)) => {
                if matches!(operator, Operator::Div | Operator::Rem) {
                    self.throw_if(self.terms.is_zero(b), "java/lang/ArithmeticException");
                }
                self.terms.binary(operator, a, b)
            }
            _ => self.terms.convert(arithmetic, a),
        };
        self.path.push(Value::Number(value), result.slots());
        Ok(())
    }

    fn branch(&mut self, test: Test, a: &Value, b: &Value, target: Label) -> Result<(), Error> {
        let condition = match (a, b) {
            (Value::Number(a), Value::Number(b)) => self.terms.test(test, *a, *b),
            _ if test == Test::EQ => self.are_same(a, b)?,
            _ => self.terms.not(self.are_same(a, b)?),
        };
        self.fork(condition, |path| jump(path, target));
        Ok(())
    }

    fn call(&mut self, code: Rc<Code>, arguments: Vec<Value>) -> Result<Flow, Error> {
        if self.path.frames.iter().any(|frame| frame.code.member == code.member) {
            return Err(self.path.refusal(format!("{} calls itself", code.member.name)));
        }
        self.path.frames.push(Frame::new(code, arguments));
        Ok(Flow::Moved)
    }

    fn leave(&mut self, kind: Option<Kind>) -> Result<Flow, Error> {
        let result = kind.map(|kind| self.path.pop(kind.slots())).transpose()?;
        if self.path.frames.len() == 1 {
            return Ok(Flow::End(End::Returned(result)));
        }
        self.path.frames.pop();
        if let Some((result, kind)) = result.zip(kind) {
            self.path.push(result, kind.slots());
        }
        Ok(Flow::Next)
    }

    /// Moves to the handler in the top frame, or else out of that frame.
    fn unwind(&mut self, class: Rc<str>) -> Result<Flow, Error> {
        let (code, at) = (self.path.frame().code.clone(), self.path.frame().at);
        for handler in code.bytecode.handlers.iter().filter(|handler| handler.range.contains(&at)) {
            if handler
                .class
                .as_ref()
                .map_or(Ok(true), |caught| self.executor.subject.extends(&class, caught))?
            {
                self.path.frame().stack = vec![Value::Exception(class)];
                return Ok(self.go_to(handler.target));
            }
        }
        if self.path.frames.len() == 1 {
            return Ok(Flow::End(End::Threw));
        }
        self.path.frames.pop();
        self.path.throwing = Some(class);
        Ok(Flow::Moved)
    }

    fn unknown_call(&self, callee: &Member) -> Error {
        let what = match &callee.name[..] {
            "<init>" => format!("the constructor of {}", dotted(&callee.class)),
            _ => format!("this call to {callee}"),
        };
        self.path.refusal(format!("prove cannot follow {what}"))
    }
}
