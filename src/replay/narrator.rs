//! Tells happenings as a trace, and leaves out those that explain nothing.
//!
//! The user's own accesses and lock operations are shown. A call into the library is one action, unless it
//! is a primitive such as `wait` or an atomic's `get`, or another thread got into the middle of it.

use std::sync::atomic::{AtomicBool, Ordering};

use interleaf_jvm::{Cell, Happening, MethodId, Origin, Position, Ref, Value, What};
use rustc_hash::{FxHashMap, FxHashSet};

use super::execution::{Execution, access_of};
use super::names::{ATOMICS, CONCURRENT, LOCKS, Names, simple_name};
use crate::report::{Action, Call, Remark, abridged};

const LONGEST_PRINT: usize = 60;
/// Calls into these show as the happenings that they cause.
const PRIMITIVES: [&str; 6] = [
    "java/lang/Object",
    "java/lang/Thread",
    "java/util/concurrent/TimeUnit",
    "java/util/concurrent/locks/ReentrantLock",
    "java/util/concurrent/locks/LockSupport",
    "gov/nasa/jpf/vm/Verify",
];

/// What an execution did to its cells.
#[derive(Default)]
pub struct Usage {
    pub written: FxHashSet<Cell>,
    /// Those inside the library that a call touched before it was interrupted, or that race.
    torn: FxHashSet<Cell>,
}

impl Usage {
    pub fn of(execution: &Execution) -> Self {
        let accesses = execution.happenings.iter().filter_map(|happening| access_of(&happening.what));
        let written: FxHashSet<_> =
            accesses.filter_map(|(cell, is_write)| is_write.then_some(cell)).collect();
        let mut torn: FxHashSet<_> = execution.race.iter().map(|race| race.cell).collect();
        for run in execution.strides.chunk_by(|a, b| a.choice.thread == b.choice.thread) {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            let happenings = &execution.happenings[first.happenings.start..last.happenings.end];
            let Some(call) = happenings.chunk_by(is_same_call).next_back() else { continue };
            let is_unsafe =
                |entry: &Position| !entry.class.name.starts_with(CONCURRENT) && !is_primitive(entry);
            if last.rest.as_deref().is_some_and(|rest| entry_of(rest).is_some())
                && entry_of(&call[0].stack).is_some_and(is_unsafe)
            {
                let cells = call.iter().filter_map(|happening| access_of(&happening.what));
                torn.extend(cells.map(|(cell, _)| cell).filter(|cell| written.contains(cell)));
            }
        }
        Self { written, torn }
    }
}

/// A lock that a thread holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Hold {
    pub lock: Ref,
    pub is_shared: bool,
}

/// An action, with the happening that it stands for.
pub struct Told {
    pub happening: usize,
    pub action: Action,
    pub holds: Vec<Hold>,
}

pub struct Narrator<'a, 'p> {
    pub names: Names<'a, 'p>,
    pub usage: &'a Usage,
    /// By thread.
    pub holds: FxHashMap<u32, Vec<Hold>>,
    /// The object of each thread's latest library call.
    pub receivers: FxHashMap<u32, Ref>,
    /// The values that the running thread has seen since it last synchronised, and where.
    seen: FxHashMap<Cell, (Value, Option<(MethodId, u16)>)>,
    /// For each thread whose last action was a call, the first happening of that.
    open_calls: FxHashMap<u32, Happening<'p>>,
    thrown: FxHashSet<Ref>,
}

impl<'a, 'p> Narrator<'a, 'p> {
    pub fn new(names: Names<'a, 'p>, usage: &'a Usage, mains_locks: &[Ref]) -> Self {
        let held = mains_locks.iter().map(|&lock| Hold { lock, is_shared: false }).collect();
        let holds = FxHashMap::from_iter([(0, held)]);
        Self {
            names,
            usage,
            holds,
            receivers: FxHashMap::default(),
            seen: FxHashMap::default(),
            open_calls: FxHashMap::default(),
            thrown: FxHashSet::default(),
        }
    }

    /// Tells a stretch in which each read is worth showing once. It begins at happening number `first`.
    /// Raising `stop` cuts it short.
    pub fn tell(&mut self, happenings: &[Happening<'p>], mut first: usize, stop: &AtomicBool) -> Vec<Told> {
        let mut told = Vec::new();
        for run in happenings.chunk_by(|a, b| a.thread == b.thread) {
            self.seen.clear();
            for call in run.chunk_by(is_same_call).take_while(|_| !stop.load(Ordering::Relaxed)) {
                let open =
                    self.open_calls.remove(&call[0].thread).filter(|open| is_same_call(open, &call[0]));
                let is_folded = !call[0].stack.first().is_some_and(Position::is_users)
                    && !entry_of(&call[0].stack).is_some_and(is_primitive);
                let actions = if is_folded { self.folded(call, open.is_some()) } else { self.unfolded(call) };
                told.extend(
                    actions.into_iter().map(|action| Told { happening: first + action.happening, ..action }),
                );
                first += call.len();
            }
        }
        told
    }

    fn unfolded(&mut self, happenings: &[Happening<'p>]) -> Vec<Told> {
        let mut told: Vec<Told> = Vec::new();
        for (index, happening) in happenings.iter().enumerate() {
            self.track(happening);
            // A condition's waiter joins the queue before it gives up the lock.
            if let Some(last) = told.last_mut().filter(|last| matches!(last.action, Action::Wait { .. }))
                && matches!(happening.what, What::Unlock(_))
            {
                last.holds = self.holds_of(happening.thread);
            }
            let Some(action) = self.action(happening, index + 1 == happenings.len()) else { continue };
            told.push(self.told(happening, index, action));
        }
        told
    }

    /// One call into the library, as far as it runs without a switch.
    fn folded(&mut self, call: &[Happening<'p>], goes_on: bool) -> Vec<Told> {
        call.iter().for_each(|happening| self.track(happening));
        let mut told = Vec::new();
        if let Some(action) = self.call(call, goes_on) {
            self.open_calls.insert(call[0].thread, call[0].clone());
            told.push(self.told(&call[0], 0, action));
        }
        for (index, happening) in call.iter().enumerate() {
            use What::*;
            let is_shown = matches!(
                happening.what,
                Read(..) | Write(..) | Throw(_) | Print(_) | Choose(_) | Start(_) | Interrupt(_) | TimeOut
            );
            let action = is_shown.then(|| self.action(happening, index + 1 == call.len())).flatten();
            told.extend(action.map(|action| self.told(happening, index, action)));
        }
        told
    }

    fn told(&self, happening: &Happening, index: usize, action: Action) -> Told {
        Told { happening: index, action, holds: self.holds_of(happening.thread) }
    }

    pub fn holds_of(&self, thread: u32) -> Vec<Hold> {
        self.holds.get(&thread).cloned().unwrap_or_default()
    }

    fn track(&mut self, happening: &Happening) {
        if matches!(happening.what, What::Lock(_) | What::Join(_)) {
            self.seen.retain(|cell, _| !self.usage.written.contains(cell));
        }
        match happening.what {
            // A pool's worker locks itself while it runs a task, which is no concern of the user's.
            _ if !happening.stack.iter().any(Position::is_users) => {}
            What::Lock(lock) => self.set_hold(happening.thread, Hold { lock, is_shared: false }, true),
            What::Unlock(lock) => self.set_hold(happening.thread, Hold { lock, is_shared: false }, false),
            _ => {}
        }
    }

    fn set_hold(&mut self, thread: u32, hold: Hold, is_held: bool) {
        let holds = self.holds.entry(thread).or_default();
        if is_held {
            holds.push(hold);
        } else if let Some(index) = holds.iter().rposition(|&held| held == hold) {
            holds.remove(index);
        }
    }

    pub fn hold_name(&mut self, hold: Hold) -> String {
        self.names.object(hold.lock) + if hold.is_shared { " (read)" } else { "" }
    }

    pub fn hold_names(&mut self, holds: &[Hold]) -> Vec<String> {
        let mut names: Vec<_> = holds.iter().map(|&hold| self.hold_name(hold)).collect();
        names.dedup();
        names
    }

    /// The one action that stands for a library call, if it used a shared object of the class called.
    fn call(&mut self, call: &[Happening<'p>], goes_on: bool) -> Option<Action> {
        let (view, thread) = (self.names.view, call[0].thread);
        let entry = entry_of(&call[0].stack).filter(|entry| !entry.method.name.starts_with('<'))?;
        let objects = call.iter().filter_map(|happening| match happening.what {
            What::Read(cell, _) | What::Write(cell, _) => self.is_variable(cell).then_some(cell.object),
            What::Lock(object) | What::Unlock(object) | What::Wait(object) | What::Park(object) => {
                Some(object)
            }
            _ => None,
        });
        let objects: Vec<_> =
            objects.filter(|&object| !object.is_null() && view.has_object(object)).collect();
        let outer = entry.class.name.split('$').next()?;
        let is_receiver = |&object: &Ref| {
            let class = view.class_of(object);
            view.program.is_subtype(class.id, entry.class.id)
                || class.name.ends_with("Sync") && class.name.split('$').next() == Some(outer)
        };
        let receiver =
            objects.iter().flat_map(|&object| [self.names.whole(object), object]).find(is_receiver);
        let earlier = self.receivers.get(&thread).copied().filter(|object| goes_on && !object.is_null());
        let receiver = earlier.or(receiver);
        // What a call does to an object that is not yet shared goes unrecorded.
        let receiver =
            receiver.or_else(|| self.names.only_instance(entry.class).filter(|_| call.iter().any(is_effect)));
        let receiver = receiver.filter(|&object| !is_incidental(self, object));
        self.receivers.insert(thread, receiver.unwrap_or_default());

        let state = call.iter().rev().find_map(|happening| match happening.what {
            What::Write(cell, state) if view.program.field_of(cell.location)?.name == "state" => {
                Some((cell, state))
            }
            _ => None,
        });
        let method = &entry.method.name;
        if outer.ends_with("/ReentrantReadWriteLock") {
            let plain = call.iter().find_map(|happening| match happening.what {
                What::Lock(lock) | What::Unlock(lock) | What::Share(lock) | What::Unshare(lock) => Some(lock),
                _ => None,
            });
            let hold = Hold {
                lock: plain.or(state.map(|state| state.0.object))?,
                is_shared: entry.class.name.ends_with("$ReadLock"),
            };
            self.set_hold(thread, hold, method != "unlock");
            let lock = self.hold_name(hold);
            return Some(if method == "unlock" { Action::Unlock { lock } } else { Action::Lock { lock } });
        }
        let receiver = match receiver {
            _ if outer.starts_with(ATOMICS) && call.iter().any(|h| self.is_atomic_access(h)) => return None,
            Some(receiver) => self.names.object(receiver),
            None if outer.starts_with(CONCURRENT) && call.iter().any(is_effect) => {
                simple_name(view, entry.class)
            }
            None => return None,
        };
        let is_counter = outer.ends_with("/Semaphore") || outer.ends_with("/CountDownLatch");
        let remark = match state.filter(|_| is_counter) {
            Some((_, count)) => Some(Remark::Left(self.names.value(count))),
            None if ends_waiting(call) => Some(Remark::Waits),
            None => goes_on.then_some(Remark::GoesOn),
        };
        Some(Action::Call { call: Call { receiver, method: method.clone(), remark } })
    }

    pub fn is_variable(&self, cell: Cell) -> bool {
        let field = self.names.view.program.field_of(cell.location);
        field.is_none_or(|field| !field.is_final() && !field.is_synthetic())
    }

    fn is_atomic_access(&self, happening: &Happening) -> bool {
        let is_plain_atomic = |entry: &Position| {
            entry.class.name.strip_prefix(ATOMICS).is_some_and(|name| name.starts_with("Atomic"))
        };
        let program = self.names.view.program;
        let is_content = |(cell, _): (Cell, bool)| {
            program
                .field_of(cell.location)
                .is_none_or(|field| !field.is_final() && program.class(field.class).name.starts_with(ATOMICS))
        };
        entry_of(&happening.stack).is_some_and(is_plain_atomic)
            && access_of(&happening.what).is_some_and(is_content)
    }

    /// Whether an access belongs in the trace.
    fn is_eventful(&mut self, happening: &Happening, cell: Cell, value: Value, is_write: bool) -> bool {
        let program = self.names.view.program;
        let is_users = happening.stack.first().is_some_and(Position::is_users)
            || program
                .field_of(cell.location)
                .is_some_and(|field| program.class(field.class).origin == Origin::User);
        let is_wiring =
            matches!(value, Value::Ref(object) if !object.is_null()) && !self.usage.written.contains(&cell);
        let is_in_sight = self.usage.torn.contains(&cell)
            || (is_users || self.is_atomic_access(happening)) && self.is_variable(cell) && !is_wiring;
        if !is_in_sight {
            return false;
        }
        // To see a value again is news only in a loop, and only if the value can change.
        let here = happening.stack.first().map(|at| (at.method.id, at.offset));
        let is_known = self.seen.get(&cell).is_some_and(|(known, there)| {
            *known == value && (*there != here || !self.usage.written.contains(&cell))
        });
        if is_write || !is_known {
            self.seen.insert(cell, (value, here));
        }
        is_write || !is_known
    }

    /// `is_last` says that the happening ends its call.
    pub fn action(&mut self, happening: &Happening<'p>, is_last: bool) -> Option<Action> {
        let note = |text: String| Action::Note { text };
        Some(match happening.what {
            What::Read(cell, value) | What::Write(cell, value) => {
                let is_write = matches!(happening.what, What::Write(..));
                self.is_eventful(happening, cell, value, is_write).then_some(())?;
                let (location, value) = (self.names.location(cell), self.names.value_in(cell, value));
                if is_write { Action::Write { location, value } } else { Action::Read { location, value } }
            }
            What::Lock(_) | What::Unlock(_) if is_incidental_locking(happening) => return None,
            What::Lock(lock) if entry_of(&happening.stack).is_some_and(is_wait) => {
                Action::Wake { lock: self.names.object(lock) }
            }
            What::Lock(lock) => Action::Lock { lock: self.names.object(lock) },
            // Giving up the lock is part of waiting.
            What::Unlock(_) if entry_of(&happening.stack).is_some_and(is_wait) => return None,
            What::Unlock(lock) => Action::Unlock { lock: self.names.object(lock) },
            What::Initialize(mirror) => {
                note(format!("initialise {}", simple_name(self.names.view, self.names.view.mirrored(mirror))))
            }
            What::Inquire(object) => {
                let method = &entry_of(&happening.stack)?.method.name;
                let is_question =
                    ["is", "has", "get", "interrupted"].iter().any(|start| method.starts_with(start));
                let receiver = is_question.then(|| self.names.object(object))?;
                Action::Call { call: Call { receiver, method: method.clone(), remark: None } }
            }
            What::FailToLock(_) if entry_of(&happening.stack)?.method.name != "tryLock" => return None,
            What::FailToLock(lock) => note(format!("fail to lock {}", self.names.object(lock))),
            What::Wait(queue) => Action::Wait { on: self.names.object(queue) },
            What::Notify(queue, ref woken) => Action::Notify {
                on: self.names.object(queue),
                woken: woken.iter().map(|&thread| self.names.thread(thread)).collect(),
            },
            What::Start(thread) => Action::Start { thread: self.names.thread(thread) },
            What::Join(thread) => Action::Join { thread: self.names.thread(thread) },
            What::Interrupt(thread) => note(format!("interrupt {}", self.names.object(thread))),
            What::Park(_) => note("return from park".into()),
            What::Unpark(thread) => note(format!("unpark {}", self.names.thread(thread))),
            What::Sleep => note("sleep".into()),
            What::TimeOut => note("time out".into()),
            What::Choose(ref value) => Action::Choose { value: value.clone() },
            What::Print(ref text) => Action::Print { text: abridged(text, LONGEST_PRINT) },
            What::Throw(exception) => {
                let reaches_user = is_last || happening.stack.first()?.is_users();
                let view = self.names.view;
                (reaches_user && view.has_object(exception) && self.thrown.insert(exception)).then_some(())?;
                Action::Throw { exception: simple_name(view, view.class_of(exception)) }
            }
            _ => return None,
        })
    }
}

/// The library method that the user's innermost frame has called.
pub fn entry_of<'a, 'p>(stack: &'a [Position<'p>]) -> Option<&'a Position<'p>> {
    stack[..stack.iter().position(Position::is_users)?].last()
}

pub fn is_primitive(entry: &Position) -> bool {
    let class = entry.class.name.as_str();
    PRIMITIVES.contains(&class) || class.starts_with(LOCKS) && class.ends_with("$ConditionObject")
}

/// Whether both come from one instruction of the user's, or both from none.
fn is_same_call(a: &Happening, b: &Happening) -> bool {
    fn callers(stack: &[Position]) -> impl Iterator<Item = (MethodId, u16)> {
        stack.iter().skip_while(|at| !at.is_users()).map(|at| (at.method.id, at.offset))
    }
    let entry = |happening: &Happening| entry_of(&happening.stack).map(|entry| entry.method.id);
    entry(a) == entry(b) && callers(&a.stack).eq(callers(&b.stack))
}

fn is_wait(entry: &Position) -> bool {
    entry.method.name == "wait" || entry.method.name.starts_with("await")
}

fn ends_waiting(call: &[Happening]) -> bool {
    let last = call.iter().rfind(|happening| matches!(happening.what, What::Wait(_) | What::Lock(_)));
    last.is_some_and(|happening| matches!(happening.what, What::Wait(_)))
}

fn is_effect(happening: &Happening) -> bool {
    matches!(happening.what, What::Write(..) | What::Lock(_) | What::Start(_) | What::Park(_))
}

/// Whether the library locks a thread or an exception for its own ends.
fn is_incidental_locking(happening: &Happening) -> bool {
    let is_in = |at: Option<&Position>, class: &str| at.is_some_and(|at| at.class.name == class);
    is_in(entry_of(&happening.stack), "java/lang/Thread")
        || is_in(happening.stack.first(), "java/lang/Throwable")
}

/// Objects whose changes are caches or bookkeeping.
fn is_incidental(narrator: &Narrator, object: Ref) -> bool {
    let name = narrator.names.view.class_of(object).name.as_str();
    name.starts_with("java/lang/") && !name.starts_with("java/lang/StringBu")
        || name.starts_with("interleaf/")
}
