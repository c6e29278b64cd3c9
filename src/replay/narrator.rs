//! Tells moments as the rows of a trace, and leaves out those that explain nothing.
//!
//! The user's own accesses and lock operations are shown. So are those behind a primitive such as `wait`. Any
//! other call into a library is a row of its own, as [`Staging`] has it.

use std::sync::atomic::{AtomicBool, Ordering};

use interleaf_jvm::{Activation, CallId, Cell, Deed, MethodId, Moment, Position, Ref, Value, What};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Invocation, Kind, Piece, Scope};
use super::holds::{Hold, Holds};
use super::names::{ATOMICS, Names, simple_name};
use super::ownership::{entry_of, is_in_own_code};
use super::script::Script;
use super::staging::{Appearance, Staging};
use super::usage::{access_in, what_of};
use super::wording;
use crate::report::{Action, Call, abridged};

const LONGEST_PRINT: usize = 60;

/// What a row is there for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The user's own action, or one that a primitive makes for it.
    Own,
    Call(CallId),
    /// An access or a lock inside a library that the error depends on.
    Inside,
    /// Something else that a library does, such as to start a thread or to print.
    Aside,
    /// The one sign of a library's thread.
    Influence,
}

/// An action, with the moment that it stands for.
pub struct Row {
    pub moment: usize,
    pub action: Action,
    pub role: Role,
    /// The thread's locks afterwards.
    pub holds: Vec<Hold>,
}

impl Row {
    pub fn call(&self) -> Option<CallId> {
        if let Role::Call(id) = self.role { Some(id) } else { None }
    }
}

struct Narrator<'a, 'm, 'p> {
    script: &'a Script<'a, 'a>,
    staging: &'a Staging,
    names: &'a mut Names<'m, 'p>,
    holds: &'a mut Holds,
    rows: Vec<Row>,
    /// The values that the running thread has seen since it last synchronised, and where.
    seen: FxHashMap<Cell, (Value, Option<(MethodId, u16)>)>,
    thrown: FxHashSet<Ref>,
    missed: FxHashSet<Cell>,
}

/// Leaves `holds` as they are at the end. Raising `stop` cuts it short.
pub fn narrate(
    script: &Script,
    staging: &Staging,
    names: &mut Names,
    holds: &mut Holds,
    stop: &AtomicBool,
) -> Vec<Row> {
    let (rows, seen, thrown, missed) = Default::default();
    let mut narrator = Narrator { script, staging, names, holds, rows, seen, thrown, missed };
    for turn in script.calls.pieces.chunk_by(|a, b| a.turn == b.turn) {
        narrator.seen.clear();
        turn.iter().take_while(|_| !stop.load(Ordering::Relaxed)).for_each(|piece| narrator.tell(piece));
    }
    narrator.rows
}

impl Narrator<'_, '_, '_> {
    fn tell(&mut self, piece: &Piece) {
        let call =
            if let Scope::Call(id) = piece.scope { Some(&self.script.calls.invocations[&id]) } else { None };
        let kind =
            call.map_or(if piece.scope == Scope::Own { Kind::Own } else { Kind::Library }, |call| call.kind);
        let first_row = self.rows.len();
        match (call, self.staging.appearances.get(&piece.moments.start)) {
            (Some(call), Some(appearance)) => self.add_call(call, *appearance, piece),
            (Some(call), _) if kind == Kind::ReadWriteLock => return self.add_read_write_lock(call, piece),
            _ => {}
        }
        for index in piece.moments.clone() {
            let moment = &self.script.moments[index];
            self.holds.follow(moment);
            if matches!(what_of(moment), Some(What::Lock(_) | What::Join(_))) {
                self.seen.retain(|cell, _| !self.script.usage.is_written(*cell));
            }
            let row =
                self.role(index, kind, piece.scope).and_then(|role| Some((self.action(index, role)?, role)));
            if let Some((action, role)) = row {
                self.add(index, action, role);
            }
        }
        // A call has given up the library's locks by its end, and a wait its own.
        if let Some(last) = self.rows[first_row..].last_mut().filter(|_| kind != Kind::Own) {
            last.holds = self.holds.of(piece.thread);
        }
    }

    fn add(&mut self, moment: usize, action: Action, role: Role) {
        let holds = self.holds.of(self.script.moments[moment].thread);
        self.rows.push(Row { moment, action, role, holds });
    }

    fn add_call(&mut self, invocation: &Invocation, appearance: Appearance, piece: &Piece) {
        let (script, program) = (self.script, self.script.view.program);
        let mut call = Call { remark: appearance.remark, ..wording::call(script, self.names, invocation) };
        call.result =
            appearance.shows_result.then(|| wording::result(script, self.names, invocation)).flatten();
        call.is_change = wording::deeds(script, invocation)
            .filter_map(access_in)
            .any(|(cell, _, is_write)| is_write && script.usage.is_contended(cell));
        let is_atomic =
            invocation.callee.class.name.strip_prefix(ATOMICS).is_some_and(|name| name.starts_with("Atomic"));
        let is_content = |cell: Cell| {
            program
                .field_of(cell.location)
                .is_none_or(|field| program.class(field.class).name.starts_with(ATOMICS))
        };
        let in_turn =
            script.calls.pieces_of(invocation).filter(|other| is_atomic && other.turn == piece.turn);
        let accesses = in_turn.flat_map(|piece| &script.moments[piece.moments.clone()]).filter_map(what_of);
        let accesses = accesses.filter(|what| access_in(what).is_some_and(|access| is_content(access.0)));
        let accesses = accesses.filter_map(|what| self.access(what)).collect();
        self.add(piece.moments.start, Action::Call { call, accesses }, Role::Call(appearance.call));
    }

    fn add_read_write_lock(&mut self, call: &Invocation, piece: &Piece) {
        let (program, moments) = (self.script.view.program, &self.script.moments[piece.moments.clone()]);
        let lock = moments.iter().filter_map(what_of).find_map(|what| match *what {
            What::Lock(lock) | What::Unlock(lock) | What::Share(lock) | What::Unshare(lock) => Some(lock),
            What::Write(cell, _) if program.field_of(cell.location)?.name == "state" => Some(cell.object),
            _ => None,
        });
        let Some(lock) = lock else { return };
        let hold = Hold { lock, is_shared: call.callee.class.name.ends_with("$ReadLock") };
        let (is_taken, lock) = (call.callee.method.name != "unlock", hold.name(self.names));
        // Taking the write side can be two pieces: the count, and then the owner.
        if hold.is_shared || is_taken != self.holds.of(piece.thread).contains(&hold) {
            self.holds.set(piece.thread, hold, is_taken);
            self.add(
                piece.moments.start,
                if is_taken { Action::Lock { lock } } else { Action::Unlock { lock } },
                Role::Own,
            );
        }
    }

    /// `None` if the moment has no row.
    fn role(&mut self, index: usize, kind: Kind, scope: Scope) -> Option<Role> {
        let moment = &self.script.moments[index];
        let is_direct = matches!(kind, Kind::Own | Kind::Primitive | Kind::Transparent);
        if self.script.is_compilers(moment) {
            return None;
        } else if self.staging.insides.contains(&index) {
            return Some(if kind == Kind::Library { Role::Inside } else { Role::Own });
        } else if self.staging.influences.contains(&index) {
            return Some(Role::Influence);
        }
        let what = match &moment.deed {
            Deed::Does(what) => what,
            Deed::Throws(_) if kind != Kind::Own => return Some(Role::Own),
            Deed::Gap => return Some(Role::Own),
            _ => return None,
        };
        match *what {
            _ if let Some(access) = access_in(what) => {
                (is_direct && self.is_news(moment, access)).then_some(Role::Own)
            }
            What::Throw(_) => (kind == Kind::Own).then_some(Role::Own),
            What::Initialize(mirror) => {
                let is_own = self.names.own.has(self.script.view.mirrored(mirror).id);
                (is_own && scope != Scope::Background).then_some(Role::Own)
            }
            What::Choose(_) => Some(Role::Own),
            What::Miss { cell, .. } => {
                let follows_its_read = self.rows.last().is_some_and(|row| row.moment + 1 == index);
                (self.missed.insert(cell) || follows_its_read).then_some(Role::Own)
            }
            What::Print(_) | What::Start(_) | What::Interrupt(_) if kind == Kind::Library => {
                let Scope::Call(id) = scope else { return None };
                Some(if self.script.calls.invocations[&id].is_in_jar() { Role::Aside } else { Role::Own })
            }
            What::Print(_) | What::Start(_) | What::Join(_) | What::Interrupt(_) | What::Sleep => {
                is_direct.then_some(Role::Own)
            }
            _ => matches!(kind, Kind::Own | Kind::Primitive).then_some(Role::Own),
        }
    }

    /// Whether an access belongs in the trace.
    fn is_news(&mut self, moment: &Moment, (cell, value, is_write): (Cell, Value, bool)) -> bool {
        let usage = &self.script.usage;
        let is_users = is_in_own_code(&moment.stack) || self.names.is_users(cell) && usage.is_written(cell);
        let is_wiring =
            !is_write && matches!(value, Value::Ref(object) if !object.is_null()) && usage.is_steady(cell);
        // The fields that an overlay adds to a `VarHandle` are read at the caller's line.
        let is_added =
            self.script.view.program.field_of(cell.location).is_some_and(|field| field.is_injected);
        if !is_users
            || is_added
            || is_wiring
            || !self.script.is_variable(cell)
            || self.names.is_switch_table(cell.object)
        {
            return false;
        }
        // To see a value again is news only in a loop, and only if the value can change.
        let here = moment.stack.first().map(|top| (top.position.method.id, top.position.offset));
        let is_known =
            |&(known, there): &(Value, _)| known == value && (there != here || !usage.is_written(cell));
        let is_news = is_write || !self.seen.get(&cell).is_some_and(is_known);
        if is_news {
            self.seen.insert(cell, (value, here));
        }
        is_news
    }

    fn access(&mut self, what: &What) -> Option<Action> {
        let (cell, value, is_write) = access_in(what)?;
        let (location, value) = (self.names.location(cell), self.names.value_in(cell, value));
        Some(if is_write { Action::Write { location, value } } else { Action::Read { location, value } })
    }

    fn throw(&mut self, exception: Ref) -> Option<Action> {
        let view = self.script.view;
        (!exception.is_null() && view.has_object(exception) && self.thrown.insert(exception))
            .then(|| Action::Throw { exception: simple_name(view, view.class_of(exception)) })
    }

    fn action(&mut self, index: usize, role: Role) -> Option<Action> {
        let (moment, view) = (&self.script.moments[index], self.script.view);
        let (note, entry) =
            (|text: String| Action::Note { text }, entry_of(&moment.stack).map(|entry| &entry.position));
        let what = match &moment.deed {
            Deed::Does(what) => what,
            &Deed::Throws(exception) => return self.throw(exception),
            _ => return Some(note("… more actions left out …".into())),
        };
        let names = &mut *self.names;
        Some(match *what {
            What::Write(cell, _) if role == Role::Influence && self.script.is_future(cell.object) => {
                note(format!("complete {}", names.object(cell.object)))
            }
            What::Read(..) | What::Write(..) => return self.access(what),
            What::Throw(exception) => return self.throw(exception),
            What::Lock(lock) if role == Role::Inside => Action::Lock { lock: names.object(lock) },
            What::Lock(_) | What::Unlock(_) if is_incidental_locking(moment) => return None,
            What::Lock(lock) if entry.is_some_and(is_wait) => Action::Wake { lock: names.object(lock) },
            What::Lock(lock) => Action::Lock { lock: names.object(lock) },
            // Giving up the lock is part of waiting.
            What::Unlock(_) if entry.is_some_and(is_wait) => return None,
            What::Unlock(lock) => Action::Unlock { lock: names.object(lock) },
            What::Initialize(mirror) => {
                note(format!("initialise {}", simple_name(view, view.mirrored(mirror))))
            }
            What::Inquire(_) => return self.question(moment),
            What::FailToLock(_) if entry?.method.name != "tryLock" => return None,
            What::FailToLock(lock) => note(format!("fail to lock {}", names.object(lock))),
            What::Wait(queue) => Action::Wait { on: names.object(queue) },
            What::Notify(queue, ref woken) => Action::Notify {
                on: names.object(queue),
                woken: woken.iter().map(|&thread| names.thread(thread)).collect(),
            },
            What::Start(thread) => Action::Start { thread: names.thread(thread) },
            What::Join(thread) => Action::Join { thread: names.thread(thread) },
            What::Interrupt(thread) => note(format!("interrupt {}", names.object(thread))),
            What::Park(_) => note("return from park".into()),
            What::Unpark(thread) => note(format!("unpark {}", names.thread(thread))),
            What::Miss { cell, newer, writer } => {
                note(format!("STALE: {} wrote {}", names.thread(writer), names.value_in(cell, newer)))
            }
            What::Sleep => note("sleep".into()),
            What::TimeOut => note("time out".into()),
            What::Choose(ref value) => Action::Choose { value: value.clone() },
            What::Print(ref text) => Action::Print { text: abridged(text, LONGEST_PRINT) },
            _ => return None,
        })
    }

    /// A primitive such as `isAlive`, with its answer.
    fn question(&mut self, moment: &Moment) -> Option<Action> {
        let invocation = self.script.calls.invocations.get(&entry_of(&moment.stack)?.call?)?;
        let method = &invocation.callee.method.name;
        ["is", "has", "get", "interrupted"].iter().any(|start| method.starts_with(start)).then(|| {
            let call = wording::call(self.script, self.names, invocation);
            let result = wording::result(self.script, self.names, invocation);
            Action::Call { call: Call { result, ..call }, accesses: Vec::new() }
        })
    }
}

/// Whether the library locks a thread or an exception for its own ends.
fn is_incidental_locking(moment: &Moment) -> bool {
    let is_in = |frame: Option<&Activation>, class: &str| {
        frame.is_some_and(|frame| frame.position.class.name == class)
    };
    is_in(entry_of(&moment.stack), "java/lang/Thread") || is_in(moment.stack.first(), "java/lang/Throwable")
}

fn is_wait(entry: &Position) -> bool {
    entry.method.name == "wait" || entry.method.name.starts_with("await")
}
