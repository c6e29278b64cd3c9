//! One execution, told in the terms of the program's source.

use std::fmt;

use serde::{Serialize, Serializer};

use super::Label;

/// A step with more actions than this shows its first and last two, until it is opened.
pub(super) const MOST_LINES: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Trace {
    /// The names of the threads that take a step, all different.
    pub threads: Vec<String>,
    pub steps: Vec<TraceStep>,
    /// The index of the first of the steps that repeat for ever.
    pub cycle_start: Option<usize>,
    /// The call trees of the threads. A call comes after its caller.
    pub calls: Vec<CallNode>,
}

/// A call of one of the user's methods, or the user's call of a library's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CallNode {
    /// An index into [`Trace::threads`].
    pub thread: usize,
    /// An index into [`Trace::calls`].
    pub caller: Option<usize>,
    /// Such as `cache.get("k")`.
    pub call: String,
    /// Such as `returns null` or `throws IOException`. `None` if the call is still running at the end.
    pub outcome: Option<String>,
    /// The line that makes the call, such as `Bank.java:12`, if that is the user's.
    pub place: Option<String>,
    pub library: bool,
    /// How many steps come before the call begins.
    pub after_steps: usize,
}

/// What a thread is doing between its steps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Standing {
    /// An index into [`Trace::threads`].
    pub thread: usize,
    /// Such as `ready`, or `waits for left to end`.
    pub state: String,
    pub is_waiting: bool,
    /// The lock that it needs next.
    pub wants: Option<String>,
    /// Where it will go on, innermost frame first.
    pub stack: Vec<Frame>,
}

impl Trace {
    /// The name of the file that most steps are in. It heads the column of places.
    pub(super) fn main_file(&self) -> Option<&str> {
        let mut files: Vec<_> =
            self.steps.iter().filter_map(TraceStep::place).map(Frame::file_name).collect();
        files.sort_unstable();
        files.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map(|same| same[0])
    }
}

/// What one thread does at one line of the user's code, without being interrupted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct TraceStep {
    /// An index into [`Trace::threads`].
    pub thread: usize,
    pub actions: Vec<Action>,
    /// Innermost frame first.
    pub stack: Vec<Frame>,
    /// The locks that the thread holds afterwards.
    pub holds: Vec<String>,
    /// Whether the thread ends without another step.
    pub ends: bool,
    /// Whether the step is part of what went wrong.
    pub marked: bool,
    /// Whether it shows the inside of a library, at the first frame of its stack.
    pub inside: bool,
    /// The innermost call that it belongs to, as an index into [`Trace::calls`].
    pub call: Option<usize>,
    /// The threads whose standings are new after this step.
    pub standings: Vec<Standing>,
}

impl TraceStep {
    /// The actions in words, with the middle of a long list folded.
    pub(super) fn lines(&self) -> Vec<String> {
        let mut lines = self.all_lines();
        if lines.len() > MOST_LINES {
            lines.splice(2..lines.len() - 2, [format!("… {} more", lines.len() - 4)]);
        }
        lines
    }

    pub(super) fn all_lines(&self) -> Vec<String> {
        self.actions.iter().map(ToString::to_string).collect()
    }

    pub fn place(&self) -> Option<&Frame> {
        Frame::innermost_of_user(&self.stack)
    }

    /// The line to show beside it, which is the library's if the step is inside one.
    pub fn line(&self) -> Option<&Frame> {
        if self.inside { self.stack.first() } else { self.place() }
    }

    pub(crate) fn is_at_line_of(&self, other: &TraceStep) -> bool {
        let [own, others] = [self, other].map(|step| step.line().map(|at| (&at.class, &at.method, at.line)));
        own == others
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Frame {
    pub class: String,
    pub method: String,
    /// The source file's path below a source root, such as `com/example/Bank.java`.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The text of that line, without its indentation.
    pub source: Option<String>,
    /// Whether the code is the JDK's or a library's, and not the user's.
    pub library: bool,
    /// The local variables in scope, as far as their names and values are known.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub locals: Vec<Label>,
}

impl Frame {
    pub fn innermost_of_user(stack: &[Frame]) -> Option<&Frame> {
        stack.iter().find(|frame| !frame.library)
    }

    pub fn file_name(&self) -> &str {
        self.file.as_deref().and_then(|path| path.rsplit('/').next()).unwrap_or("Unknown Source")
    }

    /// Such as `transfer:12` in the main file, and else the position.
    pub(super) fn label(&self, main_file: Option<&str>) -> String {
        let method = if self.method.starts_with("lambda$") { "lambda" } else { &self.method };
        match self.line {
            _ if main_file != Some(self.file_name()) => self.position(),
            Some(line) => format!("{method}:{line}"),
            None => method.to_owned(),
        }
    }

    /// The text of its line, or else the method of a library's that it is in.
    pub(super) fn quotation(&self) -> String {
        let method =
            || format!("in {}.{}", self.class.rsplit(['.', '$']).next().unwrap_or_default(), self.method);
        self.source.clone().or_else(|| self.library.then(method)).unwrap_or_default()
    }

    /// Such as `Bank.java:12`.
    pub fn position(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}", self.file_name()),
            None => self.file_name().to_owned(),
        }
    }
}

/// As in a Java stack trace.
impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}({})", self.class, self.method, self.position())
    }
}

/// Objects have short names such as `Account#2`, numbered by class in order of appearance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Action {
    Read {
        location: String,
        value: String,
    },
    Write {
        location: String,
        value: String,
    },
    Lock {
        lock: String,
    },
    Unlock {
        lock: String,
    },
    Wait {
        on: String,
    },
    /// Takes the lock again after a wait.
    Wake {
        lock: String,
    },
    Notify {
        on: String,
        woken: Vec<String>,
    },
    Start {
        thread: String,
    },
    Join {
        thread: String,
    },
    /// A call into the library, which stands for all that happens inside it.
    Call {
        call: Call,
        /// What it reads and writes, if it is a call of an atomic variable.
        accesses: Vec<Action>,
    },
    Choose {
        value: String,
    },
    Print {
        text: String,
    },
    Throw {
        exception: String,
    },
    /// The thread cannot go on. `on` completes the phrase "waits ...".
    Blocked {
        on: String,
    },
    /// Anything else, in words.
    Note {
        text: String,
    },
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read { location, value } => write!(f, "read {location} = {value}"),
            Self::Write { location, value } => write!(f, "write {location} = {value}"),
            Self::Lock { lock } => write!(f, "lock {lock}"),
            Self::Unlock { lock } => write!(f, "unlock {lock}"),
            Self::Wait { on } => write!(f, "wait on {on}"),
            Self::Wake { lock } => write!(f, "wake, lock {lock}"),
            Self::Notify { on, woken } if woken.is_empty() => write!(f, "notify {on}: no one waits"),
            Self::Notify { on, woken } => write!(f, "notify {on}: wakes {}", woken.join(", ")),
            Self::Start { thread } => write!(f, "start {thread}"),
            Self::Join { thread } => write!(f, "join {thread}"),
            Self::Call { call, .. } => call.fmt(f),
            Self::Choose { value } => write!(f, "choose {value}"),
            Self::Print { text } => write!(f, "print \"{}\"", text.trim_end_matches(['\r', '\n'])),
            Self::Throw { exception } => write!(f, "throw {exception}"),
            Self::Blocked { on } => write!(f, "waits {on}"),
            Self::Note { text } => f.write_str(text),
        }
    }
}

/// It displays, and is serialised, as `queue.take() waits`, `map.get("k"): null` or the like.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Call {
    /// The object's name, or else its class's. `None` for a constructor, and for the user's static methods.
    pub receiver: Option<String>,
    /// `new` and the class, for a constructor.
    pub method: String,
    pub arguments: Vec<String>,
    pub remark: Option<Remark>,
    /// What it returns, or what is left of a semaphore or latch afterwards.
    pub result: Option<String>,
    /// Whether it writes something that another thread uses.
    pub is_change: bool,
}

/// Says that a call does not simply run from its start to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    Begins,
    Waits,
    /// The call began before a switch of threads.
    GoesOn,
    TimesOut,
}

impl Call {
    /// The call as the source would have it, with values for its arguments.
    pub fn expression(&self) -> String {
        let receiver = self.receiver.as_ref().map(|name| format!("{name}.")).unwrap_or_default();
        format!("{receiver}{}({})", self.method, self.arguments.join(", "))
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.expression())?;
        f.write_str(match self.remark {
            Some(Remark::Begins) => " begins",
            Some(Remark::Waits) => " waits",
            Some(Remark::GoesOn) => " goes on",
            Some(Remark::TimesOut) => " times out",
            None => "",
        })?;
        self.result.iter().try_for_each(|result| write!(f, ": {result}"))
    }
}

impl Serialize for Call {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
