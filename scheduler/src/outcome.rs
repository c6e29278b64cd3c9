//! What a search hands back.

use std::time::Duration;

use crate::{Choice, Fault, Finding, Reached};

pub struct Outcome<S> {
    /// In its initial state, and in the round in which the findings' paths are valid.
    pub system: S,
    pub findings: Vec<Finding>,
    /// If no execution ends: the ways to the sets of states that no choice leaves, one for each suspicion.
    pub endless: Vec<Finding>,
    pub ending: Ending,
    pub statistics: Statistics,
    pub clean_preemptions: Option<Bounds>,
    /// Present if a depth-first search was cut short.
    pub reached: Option<Reached>,
}

/// No schedule with at most so many preemptions has a violation, at least in its first `steps`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub preemptions: u32,
    pub steps: Option<usize>,
}

impl<S> Outcome<S> {
    /// Whether the whole space was searched and nothing is wrong in it.
    pub fn is_proof(&self) -> bool {
        self.ending == Ending::Exhausted && self.findings.is_empty()
    }
}

/// Why a search ended. There may be findings in any case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Exhausted,
    FirstViolation,
    Cut(Cut),
    /// Bad input, or something unsupported. The other faults become cuts.
    Failed(Fault),
}

/// Why a part of the space was left out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cut {
    #[error("interrupted")]
    Interrupted,
    #[error("time limit reached: {0:?}")]
    Time(Duration),
    #[error("memory limit reached: {} MiB", .0 >> 20)]
    Memory(usize),
    #[error("the host refused more memory")]
    HostMemory,
    #[error("depth limit reached: {0}")]
    Depth(usize),
    #[error("queue limit reached: {0}")]
    Queue(usize),
    #[error("a beam search drops states")]
    Beam,
    #[error("max search depth exceeded: {0}")]
    MaxDepth(u64),
    #[error("max states exceeded: {0}")]
    MaxStates(u64),
    #[error("max new state count exceeded: {0}")]
    MaxNewStates(u64),
    #[error("max instruction count exceeded: {0}")]
    MaxInstructions(u64),
    #[error("this search only samples executions")]
    Sampled,
    /// The system's own [`Fault::Limit`].
    #[error("{0}")]
    System(String),
}

impl From<Fault> for Ending {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Limit(why) => Self::Cut(Cut::System(why)),
            Fault::Stopped => Self::Cut(Cut::Interrupted),
            Fault::BadInput(_) | Fault::Unsupported(_) => Self::Failed(fault),
        }
    }
}

/// The counts of states and choices are those of the last round.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub new_states: u64,
    /// Transitions that led to a known state.
    pub matched_states: u64,
    pub end_states: u64,
    pub backtracks: u64,
    pub max_depth: u64,
    /// States with a choice between threads.
    pub thread_choices: u64,
    /// States with a choice between options of one thread.
    pub data_choices: u64,
    /// Every step that was run, in all rounds, hunts and replays.
    pub steps: u64,
    pub instructions: u64,
    /// Executions that hunts sampled.
    pub executions: u64,
    pub rounds: u64,
    pub elapsed: Duration,
    /// The peak, in bytes.
    pub memory: usize,
}

impl Statistics {
    /// Counts a state that is `depth` steps from the initial one by the kind of its choices.
    #[inline]
    pub fn count_state(&mut self, depth: usize, choices: &[Choice]) {
        self.max_depth = self.max_depth.max(depth as u64);
        match choices {
            [] => self.end_states += 1,
            [_] => {}
            [first, .., last] if first.thread == last.thread => self.data_choices += 1,
            _ => self.thread_choices += 1,
        }
    }

    /// Adds the counts that a restart keeps.
    pub(crate) fn add_effort(&mut self, other: &Self) {
        self.steps += other.steps;
        self.instructions += other.instructions;
        self.executions += other.executions;
    }

    /// Adds the counts that a restart resets.
    pub(crate) fn add_coverage(&mut self, other: &Self) {
        self.new_states += other.new_states;
        self.matched_states += other.matched_states;
        self.end_states += other.end_states;
        self.backtracks += other.backtracks;
        self.max_depth = self.max_depth.max(other.max_depth);
        self.thread_choices += other.thread_choices;
        self.data_choices += other.data_choices;
    }

    /// Resets the counts of states and choices.
    pub fn begin_round(&mut self) {
        let mut next = Self { rounds: self.rounds + 1, memory: self.memory, ..Self::default() };
        next.add_effort(self);
        *self = next;
    }
}
