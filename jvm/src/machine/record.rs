//! What a step did, for people to read. A search records nothing; a replay turns this on.

use interleaf_scheduler::{Choice, System};

use super::{Cell, Machine, Position, Ref, Value};

/// Frames kept for each happening.
const RECORDED_FRAMES: usize = 64;

/// A lock is the object with the monitor, or the synchroniser behind an explicit lock.
#[derive(Clone, Debug, PartialEq)]
pub enum What {
    /// Of an object that other threads can reach. An atomic update is a read and then a write.
    Read(Cell, Value),
    Write(Cell, Value),
    /// The first hold is taken.
    Lock(Ref),
    /// The last hold is given up, also for a wait.
    Unlock(Ref),
    FailToLock(Ref),
    /// Begins to wait on a monitor or condition.
    Wait(Ref),
    /// With the threads that it wakes.
    Notify(Ref, Vec<u32>),
    Start(u32),
    Join(u32),
    End,
    Interrupt(Ref),
    /// Returns from `park`.
    Park(Ref),
    Unpark(u32),
    Sleep,
    TimeOut,
    /// Takes this value of a data choice.
    Choose(i32),
    Throw(Ref),
    Print(String),
}

#[derive(Clone)]
pub struct Happening<'p> {
    pub thread: u32,
    /// Top first.
    pub stack: Vec<Position<'p>>,
    pub what: What,
}

/// An exception, or one of its causes.
#[derive(Clone)]
pub struct Thrown<'p> {
    /// With dots.
    pub class: String,
    /// What its `toString` gives.
    pub text: String,
    pub stack: Vec<Position<'p>>,
}

/// An exception that ends its thread.
#[derive(Clone)]
pub struct Failure<'p> {
    pub thread: u32,
    /// The exception, then its causes.
    pub chain: Vec<Thrown<'p>>,
}

impl<'p> Machine<'p> {
    /// Records from the current state on, or stops. Rewinding takes back what was recorded since the mark.
    pub fn set_recording(&mut self, is_on: bool) {
        self.recording = is_on.then(Vec::new);
    }

    pub fn recorded(&self) -> &[Happening<'p>] {
        self.recording.as_deref().unwrap_or_default()
    }

    /// What a step would do. The machine stays where it is.
    pub fn rehearse(&mut self, choice: Choice) -> Vec<Happening<'p>> {
        let (mark, outer) = (self.mark(), self.recording.replace(Vec::new()));
        // A fault ends the list early, and the search meets it too.
        let _ = self.step(choice);
        let happenings = std::mem::replace(&mut self.recording, outer);
        self.rewind(&mark);
        happenings.unwrap_or_default()
    }

    /// What the program printed before the initial state.
    pub fn prologue_output(&self) -> &str {
        &self.prologue_output
    }

    /// The exception, if any, that the last step let end its thread.
    #[inline]
    pub fn failure(&self) -> Option<&Failure<'p>> {
        self.failure.as_deref()
    }

    #[inline(always)]
    pub(crate) fn record(&mut self, what: impl FnOnce(&Self) -> What) {
        if self.recording.is_some() {
            self.add_happening(what(self));
        }
    }

    #[cold]
    fn add_happening(&mut self, what: What) {
        if self.threads[self.current].quiet_depth == 0 {
            let stack = self.running_stack().take(RECORDED_FRAMES).collect();
            self.recording.get_or_insert_default().push(Happening { thread: self.current, stack, what });
        }
    }
}
