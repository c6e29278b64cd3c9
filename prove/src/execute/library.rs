//! Calls and new objects. The subject's own methods are followed, and so is the JDK's code for arithmetic.
//! A few calls that can neither change the state nor call back into the subject give any result that
//! they could. Every other call is refused.

use std::rc::Rc;

use interleaf_classfile::descriptor::class_name;
use interleaf_classfile::{
    AccessFlags, CallSite, Constant, Insn, Invoke, Kind, Member, MethodKind, Origin, Signature,
};

use super::{Action, End, Executor, Flow, NULL_POINTER, Turn};
use crate::Error;
use crate::path::{MOST_THREADS, Object, Path, Task, Thread, Value};
use crate::subject::{OBJECT, dotted};
use crate::term::{Sort, Term};

const INTERRUPTED: &str = "java/lang/InterruptedException";
const ILLEGAL_ARGUMENT: &str = "java/lang/IllegalArgumentException";
const THREAD: &str = "java/lang/Thread";
const VERIFY: &str = "gov/nasa/jpf/vm/Verify";

/// Classes whose static methods are followed like the subject's own. The last makes a seeded fault.
const FOLLOWED: [&str; 5] = [
    "java/lang/Math",
    "java/lang/Integer",
    "java/lang/Long",
    "java/util/Objects",
    "interleaf/vm/seeded/Calls$NoJoin",
];

/// Printing one of these runs none of the user's code.
const PRINTABLE: [&str; 5] = ["String", "Integer", "Long", "Boolean", "Character"];

fn is_printable(descriptor: &str) -> bool {
    descriptor.len() == 1
        || class_name(descriptor).strip_prefix("java/lang/").is_some_and(|name| PRINTABLE.contains(&name))
}

/// A call, with its arguments taken from the stack.
struct Call<'a> {
    callee: &'a Member,
    signature: Signature<'a>,
    receiver: Option<Value>,
    /// One for each parameter.
    arguments: Vec<Value>,
}

impl Call<'_> {
    /// Whether turning its arguments into text runs none of the user's code.
    fn is_printable(&self) -> bool {
        let mut arguments = self.signature.parameters.iter().zip(&self.arguments);
        arguments.all(|(parameter, value)| is_printable(parameter) || matches!(value, Value::Text(_)))
    }
}

impl Executor<'_> {
    /// The ways in which the call at hand can come back without having taken its lock.
    pub fn failures_to_lock(self, path: &Path) -> Result<Vec<Path>, Error> {
        let Some(insn @ Insn::Invoke(_, callee)) = path.frames.last().and_then(|frame| frame.insn()) else {
            return Ok(Vec::new());
        };
        let throwing = |class: &str| Path { throwing: Some(class.into()), ..path.clone() };
        let is_timed = callee.descriptor.starts_with("(J");
        let mut failures = Vec::new();
        if is_timed {
            let mut without_unit = throwing(NULL_POINTER);
            without_unit.assume(path.peek(0)?.term().map_or(Term::FALSE, |unit| self.terms.is_zero(unit)));
            failures.push(without_unit);
        }
        if is_timed || callee.name == "lockInterruptibly" {
            failures.push(throwing(INTERRUPTED));
        }
        if callee.name == "tryLock" {
            let mut refused = path.clone();
            refused.pop_slots(insn.stack_effect().map_or(0, |effect| effect.0).into())?;
            refused.push(self.zero("Z"), 1);
            refused.frame().at += 1;
            failures.push(refused);
        }
        Ok(failures)
    }
}

impl Turn<'_> {
    pub(super) fn new_object(&mut self, class: &str) -> Result<Flow, Error> {
        let mut add = |object| self.path.state.add(object, Value::Unset);
        let value = match class {
            "java/lang/AssertionError" => return Ok(Flow::End(End::FailedAssertion)),
            OBJECT => add(Object::Plain),
            THREAD if self.executor.makes_threads => add(Object::Thread(None)),
            THREAD => {
                return Err(self.path.refusal("only the main of a class without locks may make threads"));
            }
            "java/util/concurrent/locks/ReentrantLock" => add(Object::Lock),
            "java/lang/StringBuilder" => Value::Text(None),
            _ if self.is_plain_exception(class)? => Value::Exception(class.into()),
            _ => {
                return Err(self.path.refusal(format!("prove cannot follow an object of {}", dotted(class))));
            }
        };
        self.path.push(value, 1);
        Ok(Flow::Next)
    }

    /// Whether it is an exception that runs none of the user's code but its constructors, which are followed.
    fn is_plain_exception(&self, class: &str) -> Result<bool, Error> {
        let subject = self.executor.subject;
        if !subject.extends(class, "java/lang/Throwable")?
            || subject.extends(class, "java/lang/AssertionError")?
        {
            return Ok(false);
        }
        let mut next = subject.find(class)?;
        while let Some(class) = next.filter(|class| class.origin == Origin::User) {
            if !class.interfaces.is_empty() || class.methods.iter().any(|method| method.name != "<init>") {
                return Ok(false);
            }
            next = subject.find(class.superclass.as_deref().unwrap_or(OBJECT))?;
        }
        Ok(true)
    }

    /// Takes the arguments from the stack, both slot by slot and as a call.
    fn pop_call<'c>(
        &mut self,
        callee: &'c Member,
        has_receiver: bool,
    ) -> Result<(Vec<Value>, Call<'c>), Error> {
        let signature = Signature::parse(&callee.descriptor).map_err(|_| self.path.corrupt())?;
        let kinds = signature.arguments(has_receiver);
        let slots = self.path.pop_slots(kinds.iter().map(|kind| usize::from(kind.slots())).sum())?;
        let mut next = 0;
        let mut values = kinds.iter().map(|kind| {
            next += usize::from(kind.slots());
            slots[next - usize::from(kind.slots())].clone()
        });
        let receiver = if has_receiver { values.next() } else { None };
        let call = Call { callee, receiver, arguments: values.collect(), signature };
        Ok((slots, call))
    }

    pub(super) fn invoke(&mut self, invoke: Invoke, callee: &Member) -> Result<Flow, Error> {
        let (subject, action) = (self.executor.subject, self.executor.action(self.path)?);
        let (slots, call) = self.pop_call(callee, invoke != Invoke::Static)?;
        let is_on_this =
            call.receiver.as_ref().and_then(|value| self.path.state.object(value)) == Some(&Object::This);
        let own = match invoke {
            // A call through an interface or through `Object` reaches the subject's public method.
            Invoke::Virtual if is_on_this && callee.class != subject.class.name => subject
                .own_method(&Member { class: subject.class.name.clone(), ..callee.clone() })
                .filter(|code| code.flags.contains(AccessFlags::PUBLIC) && !self.is_private(callee)),
            _ => subject.own_method(callee).filter(|_| is_on_this || invoke == Invoke::Static),
        };
        if let Some(code) = own {
            return self.call(code.clone(), slots);
        }
        let result = match action {
            Some(action) => Some(self.synchronise(&action, &call)?),
            None => self.harmless(&call)?,
        };
        if let Some(result) = result {
            self.path.push(result, Kind::of(call.signature.result).map_or(0, Kind::slots));
            return Ok(Flow::Next);
        }
        if callee.class == "interleaf/vm/seeded/Locks$Dropped" {
            return Err(Error::unguarded(self.path.line(), "the lock is not taken"));
        }
        let is_followed = match call.receiver {
            None => FOLLOWED.contains(&&callee.class[..]),
            Some(Value::Exception(_)) => callee.name == "<init>" && self.is_users(&callee.class)?,
            Some(_) => false,
        };
        match if is_followed { subject.other_method(callee)? } else { None } {
            Some(code) => self.call(Rc::new(code), slots),
            None => Err(self.unknown_call(callee)),
        }
    }

    fn is_private(&self, callee: &Member) -> bool {
        let code = self.executor.subject.other_method(callee);
        code.is_ok_and(|code| code.is_some_and(|code| code.flags.contains(AccessFlags::PRIVATE)))
    }

    fn is_users(&self, class: &str) -> Result<bool, Error> {
        Ok(self.executor.subject.find(class)?.is_none_or(|class| class.origin == Origin::User))
    }

    /// What the thread itself sees of a call that concerns other threads.
    fn synchronise(&mut self, action: &Action, call: &Call) -> Result<Value, Error> {
        match action {
            Action::Lock(_) => return Ok(Value::Number(self.terms.int(1))),
            Action::Wait(_) if call.callee.name == "awaitUninterruptibly" => {}
            Action::Wait(_) | Action::Join(_) => self.block(call)?,
            _ => {}
        }
        Ok(self.executor.any(call.signature.result))
    }

    /// The exceptions of a call that waits or sleeps.
    fn block(&mut self, call: &Call) -> Result<(), Error> {
        let terms = self.terms;
        for argument in &call.arguments {
            match *argument {
                Value::Number(time) if ["wait", "sleep"].contains(&&call.callee.name[..]) => {
                    let is_wrong = match terms.kind(time) {
                        Kind::Long => terms.less(time, terms.constant(terms.sort(time), 0)),
                        _ => terms.not(terms.is_index(time, terms.int(1_000_000))),
                    };
                    self.throw_if(is_wrong, ILLEGAL_ARGUMENT);
                }
                Value::Number(_) => {}
                _ => self.throw_if(self.is_null(argument)?, NULL_POINTER),
            }
        }
        if self.executor.is_interrupted {
            self.throw_if(terms.unknown(Sort::Truth), INTERRUPTED);
        }
        Ok(())
    }

    /// The result of a call that leaves the state alone, or `None` if it is not known to.
    fn harmless(&mut self, call: &Call) -> Result<Option<Value>, Error> {
        let (class, name) = (&call.callee.class[..], &call.callee.name[..]);
        let receiver = call.receiver.as_ref().unwrap_or(&Value::Unset);
        let object = self.path.state.object(receiver).cloned();
        let (is_open, terms) = (self.executor.is_interrupted, self.terms);
        match (class, name, receiver, object) {
            (OBJECT, "<init>", ..) | (_, "<init>", _, Some(Object::Lock)) => {}
            (_, "newCondition", &Value::Object(lock), Some(Object::Lock)) => {
                return Ok(Some(self.path.state.add(Object::Condition { lock }, Value::Unset)));
            }
            (_, "<init>", Value::Exception(_), _) if !self.is_users(class)? && self.takes_message(call) => {}
            (_, "printStackTrace", Value::Exception(_), _) if call.arguments.is_empty() => {}
            (_, "print" | "println", Value::Console, _) if call.is_printable() => {}
            ("java/lang/StringBuilder", "<init>", Value::Text(_), _) if call.arguments.is_empty() => {}
            ("java/lang/StringBuilder", "append" | "toString", Value::Text(_), _)
                if call.is_printable() && call.arguments.len() < 2 =>
            {
                return Ok(Some(Value::Text(None)));
            }
            ("java/lang/Class", "desiredAssertionStatus", Value::Class(_), _) => {
                return Ok(Some(Value::Number(terms.int(1))));
            }
            (THREAD, "sleep", ..) if call.is_printable() => self.block(call)?,
            (THREAD, "yield" | "onSpinWait", Value::Unset, _) => {}
            (THREAD, "setDaemon", _, Some(_)) => {
                let is_alive = self.guess();
                self.throw_if(is_alive, "java/lang/IllegalThreadStateException");
            }
            ("java/lang/System", "nanoTime" | "currentTimeMillis", ..) => self.path.is_guessed = true,
            (THREAD, "interrupted", ..) if is_open => self.path.is_guessed = true,
            (THREAD, "currentThread", ..) => return Ok(Some(Value::CurrentThread)),
            (THREAD, "getName", Value::CurrentThread, _) => return Ok(Some(Value::Text(None))),
            (THREAD, "interrupt", Value::CurrentThread, _) if is_open => {}
            (THREAD, "<init>", &Value::Object(thread), Some(Object::Thread(None))) => {
                self.make_thread(thread, call)?
            }
            _ => return self.input(call),
        }
        Ok(Some(self.executor.any(call.signature.result)))
    }

    fn make_thread(&mut self, index: usize, call: &Call) -> Result<(), Error> {
        let state = &self.path.state;
        let task = call.arguments.first().and_then(|task| state.object(task));
        let (task, name) = match (task, call.arguments.get(1..)) {
            (Some(Object::Task(task)), Some([])) => (task.clone(), None),
            (Some(Object::Task(task)), Some([Value::Text(Some(name))])) => (task.clone(), Some(name.clone())),
            _ => {
                return Err(self
                    .path
                    .refusal("make the thread from a lambda, with no name or a literal one"));
            }
        };
        let number = state.threads().filter(|thread| thread.is_numbered).count();
        let is_numbered = name.is_none();
        let name = name.unwrap_or_else(|| format!("Thread-{number}").into());
        if &*name == "main" || state.threads().any(|thread| thread.name == name) {
            return Err(self.path.refusal(format!("two threads are named {name}")));
        } else if state.threads().count() + 1 == MOST_THREADS {
            return Err(self
                .path
                .refusal(format!("a program may have {MOST_THREADS} threads, main included")));
        }
        self.path.state.objects[index].0 = Object::Thread(Some(Thread { name, is_numbered, task }));
        Ok(())
    }

    /// Whether this constructor of one of the JDK's exceptions only keeps a message and a cause.
    fn takes_message(&self, call: &Call) -> bool {
        let mut arguments = call.signature.parameters.iter().zip(&call.arguments);
        let is_known =
            ["java/lang/", "java/util/concurrent/", "java/util/NoSuch", "java/util/Empty", "java/nio/Buffer"]
                .iter()
                .any(|prefix| call.callee.class.starts_with(prefix));
        is_known
            && arguments
                .all(|(parameter, value)| is_printable(parameter) || matches!(value, Value::Exception(_)))
    }

    /// Boxes, and numbers from outside the program. Each may be any that the call could give.
    fn input(&mut self, call: &Call) -> Result<Option<Value>, Error> {
        let terms = self.terms;
        let result = self.executor.any(call.signature.result);
        let numbers: Vec<_> = call.arguments.iter().filter_map(Value::term).collect();
        let class = match &call.callee.class[..] {
            VERIFY => VERIFY,
            other => other.strip_prefix("java/lang/").unwrap_or_default(),
        };
        match (class, &call.callee.name[..], &numbers[..], result.term()) {
            (VERIFY, "getBoolean", ..) => {}
            (VERIFY, "getInt", &[one, other], Some(choice)) if call.callee.descriptor == "(II)I" => {
                let is_between =
                    |low, high| terms.not(terms.or([terms.less(choice, low), terms.less(high, choice)]));
                self.require(terms.or([is_between(one, other), is_between(other, one)]));
            }
            ("Integer", "parseInt", ..) | ("Long", "parseLong", ..)
                if call.is_printable() && call.arguments.len() < 3 =>
            {
                let is_wrong = self.guess();
                self.throw_if(is_wrong, "java/lang/NumberFormatException");
            }
            ("Integer" | "Long" | "Boolean", "valueOf", ..)
                if call.signature.parameters.iter().all(|type_| type_.len() == 1) =>
            {
                return Ok(Some(Value::Reference(self.some_object())));
            }
            ("Integer", "getInteger", ..) if call.signature.parameters.last() == Some(&"I") => {
                return Ok(Some(Value::Reference(self.some_object())));
            }
            ("Integer" | "Long" | "Boolean", "intValue" | "longValue" | "booleanValue", ..) => {
                let is_null = self.is_null(call.receiver.as_ref().ok_or_else(|| self.path.corrupt())?)?;
                self.throw_if(is_null, NULL_POINTER);
                self.path.is_guessed = true;
            }
            _ => return Ok(None),
        }
        Ok(Some(result))
    }

    /// Joins strings, or makes a lambda.
    pub(super) fn link(&mut self, site: &CallSite) -> Result<(), Error> {
        let member = Member::new(&site.bootstrap.class, &site.name, &site.descriptor);
        let (captured, call) = self.pop_call(&member, false)?;
        captured.iter().try_for_each(|value| match (value, self.executor.shared_objects) {
            // Every thread of a program is followed, and can reach these anyway.
            (&Value::Object(index), Some(shared)) if index < shared && !self.executor.is_interrupted => {
                Ok(())
            }
            _ => self.executor.let_out(self.path, value),
        })?;
        let value = match (&site.bootstrap.class[..], site.arguments.get(1)) {
            ("java/lang/invoke/StringConcatFactory", _) if call.is_printable() => Value::Text(None),
            ("java/lang/invoke/StringConcatFactory", _) => {
                return Err(self.path.refusal("this calls an object's toString, which prove cannot follow"));
            }
            (
                "java/lang/invoke/LambdaMetafactory",
                Some(Constant::MethodHandle(MethodKind::InvokeStatic, method)),
            ) => {
                let task = Task { method: (**method).clone(), captured };
                self.path.state.add(Object::Task(Rc::new(task)), Value::Unset)
            }
            _ => {
                return Err(self
                    .path
                    .refusal("prove cannot follow this lambda, switch or method of a record"));
            }
        };
        self.path.push(value, 1);
        Ok(())
    }
}
