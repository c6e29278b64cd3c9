//! The calls of an execution, and the pieces into which switches and callbacks cut those of a library.

use std::collections::BTreeMap;
use std::ops::Range;

use interleaf_jvm::{CallId, Deed, Moment, Origin, Position, Ref, Value};

use super::names::{ATOMICS, CONCURRENT, LOCKS};
use super::ownership::{entry_of, is_in_own_code};

/// Calls into these show as the actions that they cause.
const PRIMITIVES: [&str; 6] = [
    "java/lang/Object",
    "java/lang/Thread",
    "java/util/concurrent/TimeUnit",
    "java/util/concurrent/locks/ReentrantLock",
    "java/util/concurrent/locks/LockSupport",
    "gov/nasa/jpf/vm/Verify",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Own,
    /// Such as `wait` or `lock`.
    Primitive,
    ReadWriteLock,
    /// Part of the language, such as boxing, a constructor of the JDK's or a `VarHandle`. Only its effects show.
    Transparent,
    /// Any other call into the JDK or a jar.
    Library,
}

impl Kind {
    pub fn of(entry: &Position) -> Self {
        let (class, method) = (entry.class.name.as_str(), entry.method.name.as_str());
        let is_language =
            ["java/lang/", "sun/misc/Unsafe", "jdk/internal/"].iter().any(|start| class.starts_with(start))
                && !class.starts_with("java/lang/StringBu")
                || class.starts_with(ATOMICS) && class.contains("FieldUpdater");
        if PRIMITIVES.contains(&class) || class.starts_with(LOCKS) && class.ends_with("$ConditionObject") {
            Kind::Primitive
        } else if class.contains("/ReentrantReadWriteLock") {
            Kind::ReadWriteLock
        } else if is_language
            || method.starts_with("<clinit>")
            || method == "<init>" && entry.class.origin != Origin::User
        {
            Kind::Transparent
        } else {
            Kind::Library
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Returns(Option<Value>),
    Throws(Ref),
}

pub struct Invocation<'p> {
    pub thread: u32,
    pub kind: Kind,
    pub callee: Position<'p>,
    pub caller: Option<CallId>,
    pub arguments: Vec<Option<Value>>,
    /// From the moment at which it begins to that at which it ends, or to the execution's end.
    pub span: Range<usize>,
    pub outcome: Option<Outcome>,
    /// Of a call into a library, as indices into [`Calls::pieces`].
    pub pieces: Vec<usize>,
}

impl Invocation<'_> {
    pub fn receiver(&self) -> Option<Ref> {
        match self.arguments.first() {
            Some(&Some(Value::Ref(object))) if !self.callee.method.is_static() => Some(object),
            _ => None,
        }
    }

    pub fn is_in_jar(&self) -> bool {
        self.kind == Kind::Library && self.callee.class.origin == Origin::User
    }

    /// Whether it is a call of `java.util.concurrent`, whose insides are nobody's fault.
    pub fn is_thread_safe(&self) -> bool {
        self.callee.class.name.starts_with(CONCURRENT)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Own,
    Call(CallId),
    /// Library code with none of the user's below it, as in a pool's worker between tasks.
    Background,
}

/// Moments of one thread in one scope.
pub struct Piece {
    pub thread: u32,
    pub scope: Scope,
    pub moments: Range<usize>,
    /// Turns are numbered. A new one begins at each switch of threads, and where a cycle does.
    pub turn: usize,
}

pub struct Calls<'p> {
    pub invocations: BTreeMap<CallId, Invocation<'p>>,
    pub pieces: Vec<Piece>,
}

impl<'p> Calls<'p> {
    pub fn of(moments: &[Moment<'p>], cycle_start: Option<usize>) -> Self {
        let mut calls = Self { invocations: BTreeMap::new(), pieces: Vec::new() };
        for (index, moment) in moments.iter().enumerate() {
            calls.follow(moment, index, moments.len());
            calls.extend_pieces(moment, index, cycle_start == Some(index));
        }
        calls
    }

    fn follow(&mut self, moment: &Moment<'p>, index: usize, end: usize) {
        let Some((top, id)) = moment.stack.first().and_then(|top| Some((top, top.call?))) else { return };
        let outcome = match moment.deed {
            Deed::Enters(ref arguments) => {
                let invocation = Invocation {
                    thread: moment.thread,
                    kind: if top.is_own { Kind::Own } else { Kind::of(&top.position) },
                    callee: top.position,
                    caller: moment.stack[1..].iter().find_map(|frame| frame.call),
                    arguments: arguments.clone(),
                    span: index..end,
                    outcome: None,
                    pieces: Vec::new(),
                };
                self.invocations.insert(id, invocation);
                return;
            }
            Deed::Returns(result) => Outcome::Returns(result),
            Deed::Throws(exception) => Outcome::Throws(exception),
            _ => return,
        };
        if let Some(invocation) = self.invocations.get_mut(&id) {
            (invocation.outcome, invocation.span.end) = (Some(outcome), index + 1);
        }
    }

    fn extend_pieces(&mut self, moment: &Moment, index: usize, begins_cycle: bool) {
        let call = entry_of(&moment.stack)
            .and_then(|entry| entry.call)
            .filter(|id| self.invocations.contains_key(id));
        let scope = match call {
            _ if is_in_own_code(&moment.stack) => Scope::Own,
            Some(id) => Scope::Call(id),
            None => Scope::Background,
        };
        let turn = match self.pieces.last_mut() {
            Some(last) if last.thread != moment.thread || begins_cycle => last.turn + 1,
            Some(last) if last.scope == scope => return last.moments.end = index + 1,
            Some(last) => last.turn,
            None => 0,
        };
        call.and_then(|id| self.invocations.get_mut(&id))
            .into_iter()
            .for_each(|call| call.pieces.push(self.pieces.len()));
        self.pieces.push(Piece { thread: moment.thread, scope, moments: index..index + 1, turn });
    }

    pub fn pieces_of<'a>(
        &'a self,
        call: &'a Invocation,
    ) -> impl DoubleEndedIterator<Item = &'a Piece> + Clone {
        call.pieces.iter().map(|&piece| &self.pieces[piece])
    }

    pub fn piece_at(&self, moment: usize) -> &Piece {
        &self.pieces[self.pieces.partition_point(|piece| piece.moments.end <= moment)]
    }
}
