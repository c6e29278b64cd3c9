//! One way through the code: a thread's frames, the state as it sees it, and what is known on the way.

use std::rc::Rc;

use interleaf_classfile::{Insn, Label, Member};

use crate::Error;
use crate::subject::Code;
use crate::term::Term;

/// A program may have this many threads, `main` included.
pub const MOST_THREADS: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Value {
    /// Nothing that can be used: a `float`, the second slot of a `long`, or a variable that is out of scope.
    #[default]
    Unset,
    Number(Term),
    /// Null, or an object of which nothing is known.
    Reference(Term),
    /// The index of an object that the code has made itself.
    Object(usize),
    Elements(Term),
    /// An exception of this class.
    Exception(Rc<str>),
    Class(Rc<str>),
    /// A string or a `StringBuilder` of the code's own, with its content if it is a literal.
    Text(Option<Rc<str>>),
    CurrentThread,
    /// `System.out` or `System.err`.
    Console,
}

impl Value {
    pub fn term(&self) -> Option<Term> {
        match *self {
            Value::Number(term) | Value::Reference(term) | Value::Elements(term) => Some(term),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Object {
    This,
    Plain,
    Array {
        element: Rc<str>,
        length: Term,
    },
    Lock,
    Condition {
        lock: usize,
    },
    Task(Rc<Task>),
    /// `None` until its constructor has run.
    Thread(Option<Thread>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Thread {
    pub name: Rc<str>,
    /// Java has named it, by counting.
    pub is_numbered: bool,
    pub task: Rc<Task>,
}

/// A lambda or method reference.
#[derive(Debug, PartialEq)]
pub struct Task {
    pub method: Member,
    /// Slot by slot.
    pub captured: Vec<Value>,
}

/// A part of the state that can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cell {
    Field(usize),
    /// Those of the array with this index among the objects.
    Elements(usize),
    /// Where the thread with this index is.
    Place(usize),
    Trail(usize),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub fields: Vec<Value>,
    /// Where each thread makes its next step.
    pub places: [Value; MOST_THREADS],
    /// Where it may still be seen, having made its last shared access there. Otherwise the same as its place.
    pub trails: [Value; MOST_THREADS],
    /// Each with its elements, if it is an array.
    pub objects: Vec<(Object, Value)>,
}

impl State {
    pub fn cell(&mut self, cell: Cell) -> &mut Value {
        match cell {
            Cell::Field(index) => &mut self.fields[index],
            Cell::Elements(index) => &mut self.objects[index].1,
            Cell::Place(index) => &mut self.places[index],
            Cell::Trail(index) => &mut self.trails[index],
        }
    }

    /// Puts a thread at a place, with no trail.
    pub fn put(&mut self, thread: usize, place: Value) {
        (self.places[thread], self.trails[thread]) = (place.clone(), place);
    }

    pub fn add(&mut self, object: Object, elements: Value) -> Value {
        self.objects.push((object, elements));
        Value::Object(self.objects.len() - 1)
    }

    pub fn object(&self, value: &Value) -> Option<&Object> {
        if let Value::Object(index) = *value { self.objects.get(index).map(|entry| &entry.0) } else { None }
    }

    /// The type of an array's elements, its length, and the elements.
    pub fn array(&self, value: &Value) -> Option<(Rc<str>, Term, Term)> {
        let Value::Object(index) = *value else { return None };
        let (Object::Array { element, length }, elements) = &self.objects[index] else { return None };
        Some((element.clone(), *length, elements.term()?))
    }

    pub fn threads(&self) -> impl Iterator<Item = &Thread> {
        self.objects
            .iter()
            .filter_map(|entry| if let Object::Thread(thread) = &entry.0 { thread.as_ref() } else { None })
    }

    pub fn terms(&self) -> Vec<Term> {
        let of_object = |(object, elements): &(Object, Value)| match object {
            Object::Array { length, .. } => elements.term().into_iter().chain([*length]).collect(),
            Object::Task(task) | Object::Thread(Some(Thread { task, .. })) => {
                task.captured.iter().filter_map(Value::term).collect()
            }
            _ => Vec::new(),
        };
        let cells = self.fields.iter().chain(&self.places).chain(&self.trails).filter_map(Value::term);
        cells.chain(self.objects.iter().flat_map(of_object)).collect()
    }
}

#[derive(Clone)]
pub struct Frame {
    pub code: Rc<Code>,
    pub at: Label,
    pub locals: Vec<Value>,
    pub stack: Vec<Value>,
    /// The instructions that have jumped backwards since the thread last rested.
    pub loops: Vec<Label>,
}

impl Frame {
    /// `locals` are the arguments, slot by slot.
    pub fn new(code: Rc<Code>, mut locals: Vec<Value>) -> Self {
        locals.resize(locals.len().max(code.bytecode.locals.into()), Value::Unset);
        Frame { at: code.bytecode.entry, code, locals, stack: Vec::new(), loops: Vec::new() }
    }

    pub fn insn(&self) -> Option<&Insn> {
        self.code.bytecode.insns.get(self.at as usize)
    }

    pub fn line(&self) -> u16 {
        self.code.bytecode.points.get(self.at as usize).map_or(0, |point| point.line)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Holds(Term),
    /// The state with this index satisfies the invariant, whichever is being tried.
    Invariant(usize),
}

impl Fact {
    pub fn condition(self) -> Option<Term> {
        if let Fact::Holds(condition) = self { Some(condition) } else { None }
    }
}

#[derive(Clone)]
pub struct Path {
    pub frames: Vec<Frame>,
    pub state: State,
    pub facts: Vec<Fact>,
    /// The class of an exception that is looking for its handler.
    pub throwing: Option<Rc<str>>,
    /// Something unknown was taken to have any value, so a real run may not be able to come this way.
    pub is_guessed: bool,
}

impl Path {
    pub fn new(frames: Vec<Frame>, state: State) -> Self {
        Path { frames, state, facts: Vec::new(), throwing: None, is_guessed: false }
    }

    pub fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a path ends with its last frame")
    }

    /// The frames of the subject's own methods.
    pub fn own_frames(&self) -> impl DoubleEndedIterator<Item = &Frame> {
        self.frames.iter().filter(|frame| frame.code.own_index.is_some())
    }

    pub fn line(&self) -> u16 {
        self.own_frames().next_back().map_or(0, Frame::line)
    }

    /// Whether it has jumped back from one instruction twice without a rest.
    pub fn has_looped(&self) -> bool {
        let loops = self.frames.last().and_then(|frame| frame.loops.split_last());
        loops.is_some_and(|(last, earlier)| earlier.contains(last))
    }

    /// A compiler gives its own jumps the line of whatever comes before them.
    pub fn is_at_jump(&self) -> bool {
        matches!(self.frames.last().and_then(Frame::insn), Some(Insn::Goto(_)))
    }

    pub fn refusal(&self, reason: impl Into<String>) -> Error {
        Error::unsupported(self.line(), reason)
    }

    pub fn corrupt(&self) -> Error {
        self.refusal("the code uses a value that prove cannot follow")
    }

    pub fn assume(&mut self, condition: Term) {
        if condition != Term::TRUE {
            self.facts.push(Fact::Holds(condition));
        }
    }

    /// The value that is `depth` slots below the top of the stack.
    pub fn peek(&self, depth: usize) -> Result<&Value, Error> {
        self.frames.last().and_then(|frame| frame.stack.iter().rev().nth(depth)).ok_or_else(|| self.corrupt())
    }

    pub fn pop_slots(&mut self, slots: usize) -> Result<Vec<Value>, Error> {
        let rest = self.frame().stack.len().checked_sub(slots).ok_or_else(|| self.corrupt())?;
        Ok(self.frame().stack.split_off(rest))
    }

    pub fn pop(&mut self, slots: u16) -> Result<Value, Error> {
        self.pop_slots(slots.into())?.into_iter().next().ok_or_else(|| self.corrupt())
    }

    pub fn pop_term(&mut self, slots: u16) -> Result<Term, Error> {
        self.pop(slots)?.term().ok_or_else(|| self.corrupt())
    }

    pub fn push(&mut self, value: Value, slots: u16) {
        self.frame().stack.extend([value, Value::Unset].into_iter().take(slots.into()));
    }
}
