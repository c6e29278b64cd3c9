//! What a property may ask of a state. Whatever an answer depends on is *observed*: from then on, each
//! write to it is a visible action, so the search has a state for every value that the answer takes.

use interleaf_scheduler::{Choice, Fault, System};

use super::run::Ending;
use super::{Cell, Flow, Machine, Position, Ref, Stop, Until, Value, What};
use crate::code::arithmetic::{Arithmetic, Word};
use crate::code::{Handler, Insn};
use crate::linkage::Assembler;
use crate::natives::Args;
use crate::program::{ClassId, Field, Kind, Location, Method, MethodId, Origin, Signature, Site};

/// Why a call gave no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// With the exception's class, message and stack.
    Throws(String),
    /// It does something that a property must not. This completes a sentence that begins "it".
    Misbehaves(String),
}

/// A call that is under way on a thread of its own, and that will be undone.
pub(super) struct Query {
    method: MethodId,
    arguments: Vec<u64>,
    answer: Option<Result<u64, Refusal>>,
}

impl Value {
    fn word(self) -> u64 {
        match self {
            Value::Boolean(value) => value.word(),
            Value::Char(value) => value.into(),
            Value::Int(value) => value.word(),
            Value::Long(value) => value.word(),
            Value::Float(value) => value.word(),
            Value::Double(value) => value.word(),
            Value::Ref(value) => value.word(),
        }
    }

    /// The default value of a field with this descriptor.
    pub fn zero(descriptor: &str) -> Value {
        Value::decode(descriptor, 0)
    }

    /// A unary operation ignores `right`. `None` for an integer division by zero.
    pub fn compute(self, operation: Arithmetic, right: Value) -> Option<Value> {
        use crate::code::arithmetic::Operator::{Div, Rem};
        if matches!(operation, Arithmetic::Binary(Kind::Int | Kind::Long, Div | Rem)) && right.word() == 0 {
            return None;
        }
        Some(Value::decode(operation.kinds().2.descriptor(), operation.function()(self.word(), right.word())))
    }
}

impl Field {
    /// Whether it has its value before its class is initialised.
    pub fn is_constant(&self) -> bool {
        self.constant.is_some()
    }
}

impl<'p> Machine<'p> {
    pub fn observe(&mut self, cell: Cell) -> Value {
        self.sharing.observe(cell.location);
        self.value_at(cell)
    }

    pub fn observe_static(&mut self, field: &Field) -> Result<Value, Fault> {
        self.mirror(self.program.class(field.class))?;
        Ok(self.observe(self.static_cell(field)))
    }

    /// The index and name of each live thread.
    pub fn observe_threads(&mut self) -> Vec<(u32, String)> {
        if let Ok(name) = self.program.named_field("java/lang/Thread", "name") {
            self.sharing.observe(name.location);
        }
        self.threads.alive().map(|(index, thread)| (index, self.thread_name(thread.object))).collect()
    }

    /// Makes the start and end of each thread visible.
    pub fn observe_liveness(&mut self) {
        self.expose(Location::LIVENESS);
    }

    /// Whether `Thread.getState` would show the thread as blocked or waiting.
    pub fn observe_blocking(&mut self, thread: u32) -> bool {
        self.expose(Location::THREAD_STATES);
        self.threads[thread].is_suspended
    }

    /// A resting thread's frames, top first.
    pub fn frames_of(&self, thread: u32) -> impl Iterator<Item = Position<'p>> {
        self.saved.chain(self.threads[thread].top).map(|saved| self.position(saved.frame.pc))
    }

    /// Whether writing `value` would change nothing. The cell may be of an object that is yet to be made.
    pub fn holds_already(&self, cell: Cell, value: Value) -> bool {
        cell.object.0 < self.heap.top() && self.value_at(cell) == value
    }

    pub fn intern(&mut self, text: &str) -> Result<Ref, Fault> {
        self.literal(&text.encode_utf16().collect::<Vec<_>>())
    }

    /// Calls `method` and undoes all that it did. A receiver comes first in `arguments` and is not null.
    ///
    /// The call passes through locks that other threads hold. It takes the `as_they_are` classes with the
    /// values that they have now, rather than initialising them.
    pub fn query(
        &mut self,
        mut method: &'p Method,
        arguments: &[Value],
        as_they_are: &[ClassId],
    ) -> Result<Result<Value, Refusal>, Fault> {
        let program = self.program;
        if let (false, Some(&Value::Ref(receiver))) = (method.is_static(), arguments.first()) {
            method = program.select(self.class_of(receiver), method);
        }
        let slots = |value: &Value| if matches!(value, Value::Long(_) | Value::Double(_)) { 2 } else { 1 };
        let words = arguments.iter().flat_map(|value| std::iter::repeat_n(value.word(), slots(value)));
        let query = Query { method: method.id, arguments: words.collect(), answer: None };
        let bottom =
            program.generated("query".into(), || Ok(bottom().into_class("interleaf/vm/Query", "()V")))?;
        self.load_code(bottom)?;

        let (mark, failure, top) = (self.mark(), self.failure.take(), self.heap.top());
        let (current, recording) = (self.current, self.recording.replace(Vec::new()));
        self.query = Some(Box::new(query));
        let answer = self.run_query(bottom.id, as_they_are);
        (self.query, self.recording) = (None, recording);
        self.rewind(&mark);
        (self.current, self.failure) = (current, failure);

        let result = Signature::parse(&method.descriptor).map_err(Fault::BadInput)?.result;
        Ok(answer?.and_then(|word| match Value::decode(result, word) {
            Value::Ref(object) if object.0 >= top => Err(misbehaves("returns a new object")),
            value => Ok(value),
        }))
    }

    fn run_query(
        &mut self,
        bottom: MethodId,
        as_they_are: &[ClassId],
    ) -> Result<Result<u64, Refusal>, Fault> {
        let object = self.threads.alive().next().map_or(Ref::NULL, |(_, thread)| thread.object);
        let thread = self.spawn(bottom, object, true)?;
        let mut stack = std::mem::take(&mut self.stack);
        self.resume(Choice { thread, option: 0 }, &mut stack);
        let answer = self.drive_query(&mut stack, as_they_are);
        self.stack = stack;
        self.heap.end_step();
        answer
    }

    fn drive_query(
        &mut self,
        stack: &mut Vec<u64>,
        as_they_are: &[ClassId],
    ) -> Result<Result<u64, Refusal>, Fault> {
        for class in as_they_are.iter().filter_map(|&class| self.program.class(class).initialized_by) {
            let mirror = self.mirror(self.program.class(class))?;
            self.assume_initialized(mirror);
        }
        loop {
            let ending = self.run(stack)?;
            if let Some(answer) = self.query.as_mut().and_then(|query| query.answer.take()) {
                return Ok(answer);
            }
            match std::mem::take(&mut self.threads.edit(self.current).need).until {
                // The call needs something that the next round will keep track of.
                _ if ending == Ending::Abandoned && self.sharing.is_stale() => return Ok(Ok(0)),
                _ if ending != Ending::Rested => return Ok(Err(misbehaves("ends the execution"))),
                Until::Unlocked(lock) => self.set_holds(lock, 0),
                Until::Initialized(mirror) => self.assume_initialized(mirror),
                Until::Ready => return Ok(Err(misbehaves("does not return, or takes too long"))),
                _ => return Ok(Err(misbehaves("waits or makes a choice"))),
            }
        }
    }

    /// Takes the place of `Sharing::classify` in a query.
    #[cold]
    pub(super) fn note_query_access(&mut self, location: Location, usage: super::Usage) {
        if usage != super::Usage::Locking
            && location != Site::LITERAL.contents()
            && self.threads[self.current].quiet_depth == 0
        {
            self.sharing.observe(location);
            if let Some(field) = self.program.field_of(location).filter(|field| self.program.ignores(field)) {
                self.answer(Err(misbehaves(&format!("reads {}, which is marked @FilterField", field.name))));
            }
        }
    }

    /// Takes the place of recording in a query. The library's own writes, such as cached hashes, pass.
    pub(super) fn note_query_effect(&mut self, what: &What) {
        let effect = match what {
            What::Write(cell, _) => {
                let stack: Vec<_> = self.running_stack().collect();
                let is_initializing = stack.iter().any(|at| at.method.name.starts_with("<clinit>"));
                let Some(at) = stack.first().filter(|at| at.class.origin == Origin::User && !is_initializing)
                else {
                    return;
                };
                let name = self.program.field_of(cell.location).map_or("an array", |field| &field.name);
                format!("has a side effect: it writes {name} at {at}")
            }
            What::Start(_) => "has a side effect: it starts a thread".to_owned(),
            _ => return,
        };
        self.answer(Err(Refusal::Misbehaves(effect)));
    }

    /// The first answer stands.
    fn answer(&mut self, answer: Result<u64, Refusal>) {
        if let Some(query) = &mut self.query {
            query.answer.get_or_insert(answer);
        }
    }
}

fn misbehaves(how: &str) -> Refusal {
    Refusal::Misbehaves(how.to_owned())
}

/// The code at the bottom of a query's stack. Any result fits in the register of a long.
fn bottom() -> Assembler {
    fn call(vm: &mut Machine<'_>, _: Args<'_>) -> Flow<u64> {
        let query = vm.query.as_ref().ok_or(Stop::End)?;
        Err(Stop::tail_call(query.method, &query.arguments))
    }
    fn returned(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
        vm.answer(Ok(args.get(0)));
        Err(Stop::End)
    }
    fn threw(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
        vm.answer(Err(Refusal::Throws(vm.describe_exception(args.get(0)))));
        Err(Stop::End)
    }
    let mut code = Assembler::default();
    code.add(Insn::Native(call, "()J".into()));
    code.add(Insn::Native(returned, "(J)V".into()));
    code.add(Insn::Return(None));
    code.bytecode.handlers.push(Handler { range: 0..1, target: code.bytecode.next_label(), class: None });
    code.add(Insn::Native(threw, "(Ljava/lang/Throwable;)V".into()));
    code
}
