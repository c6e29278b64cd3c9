//! Places in the code.

use std::fmt;

use interleaf_classfile::{Body, Origin};

use super::{Class, Method, Program};
use crate::code::{Code, Pc};
use crate::ids::MethodId;

#[derive(Clone, Copy)]
pub struct Position<'p> {
    pub class: &'p Class,
    pub method: &'p Method,
    /// Bytes into the method's code.
    pub offset: u16,
    pub line: Option<u16>,
    is_outside: bool,
}

impl<'p> Position<'p> {
    pub(crate) fn in_code(program: &'p Program, code: &Code, pc: Pc) -> Self {
        let (method, point) = (program.method(code.method), code.point(pc));
        let is_real = matches!(&method.body, Body::File(file, _) if !file.is_overlay());
        Position {
            class: program.class(method.class),
            method,
            offset: point.offset,
            line: Some(point.line).filter(|&line| line != 0 && is_real),
            is_outside: point.is_outside,
        }
    }

    /// As `Main.java:12`.
    pub(crate) fn file_and_line(&self) -> String {
        let file = self.class.source_file().unwrap_or_else(|| self.class.dotted_name());
        self.line.map_or(file.clone(), |line| format!("{file}:{line}"))
    }

    /// Whether a stack trace has it.
    pub(crate) fn is_shown(&self) -> bool {
        self.class.origin != Origin::Runtime && !self.method.is_injected
    }

    /// A test framework is on the class path too, but a failure belongs to the line that called it.
    pub fn is_users(&self) -> bool {
        self.class.origin == Origin::User && !self.is_frameworks()
    }

    /// Whether it is in a library for running tests, asserting or mocking.
    pub(crate) fn is_frameworks(&self) -> bool {
        const FRAMEWORKS: [&str; 12] = [
            "junit/",
            "net/bytebuddy/",
            "org/assertj/",
            "org/awaitility/",
            "org/easymock/",
            "org/hamcrest/",
            "org/junit/",
            "org/mockito/",
            "org/objenesis/",
            "org/openjdk/jcstress/infra/",
            "org/opentest4j/",
            "org/testng/",
        ];
        FRAMEWORKS.iter().any(|name| self.class.name.starts_with(name))
    }
}

/// As in a Java stack trace.
impl fmt::Display for Position<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.class.source_file().unwrap_or_else(|| "Unknown Source".into());
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}.{}({file}{line})", self.class.dotted_name(), self.method.name)
    }
}

/// A method, or its code on one line. A `synchronized` method's locking lies outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub method: MethodId,
    pub line: Option<u16>,
}

impl Region {
    pub fn contains(&self, position: &Position<'_>) -> bool {
        position.method.id == self.method
            && !position.is_outside
            && self.line.is_none_or(|line| position.line == Some(line))
    }
}

/// Finds the method of each program counter that one machine has reached.
#[derive(Clone)]
pub struct CodeMap<'p> {
    program: &'p Program,
    owners: Vec<Option<&'p Code>>,
}

impl<'p> CodeMap<'p> {
    pub fn new(program: &'p Program) -> Self {
        CodeMap { program, owners: Vec::new() }
    }

    /// Whether the code is new to this map.
    pub fn add(&mut self, code: &'p Code) -> bool {
        let range = code.range();
        self.owners.resize(self.owners.len().max(range.end), None);
        let is_new = self.owners[range.start].is_none();
        if is_new {
            self.owners[range].fill(Some(code));
        }
        is_new
    }

    #[inline]
    pub fn code_at(&self, pc: Pc) -> &'p Code {
        self.owners[pc as usize].expect("a thread is only ever in code that this machine has loaded")
    }

    pub fn position(&self, pc: Pc) -> Position<'p> {
        Position::in_code(self.program, self.code_at(pc), pc)
    }

    /// The frames at `pcs` that a stack trace shows.
    pub fn shown(&self, pcs: impl Iterator<Item = Pc>) -> impl Iterator<Item = Position<'p>> {
        pcs.map(|pc| self.position(pc)).filter(Position::is_shown)
    }

    /// The same, but a call through a method reference counts as one by the user's class that has the reference.
    pub fn callers(&self, pcs: impl Iterator<Item = Pc>) -> impl Iterator<Item = Position<'p>> {
        pcs.map(|pc| self.position(pc)).filter_map(|at| match at.class.origin {
            Origin::Runtime => self.program.users_host(at.class).map(|class| Position { class, ..at }),
            _ => Some(at).filter(Position::is_shown),
        })
    }
}
