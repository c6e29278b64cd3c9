//! What to search for, how, and for how long.

use std::time::Duration;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub strategy: Strategy,
    /// The most workers to use.
    pub jobs: usize,
    /// A round stays on one worker for this many steps, so that a small one pays nothing for the others.
    pub solo_steps: u64,
    /// For tests: has the system narrow its choices even where that does not pay.
    pub always_narrows: bool,
    /// Go on after a violation, and report each distinct one once.
    pub multiple_errors: bool,
    /// Without state matching, a search ends only if every path does.
    pub match_states: bool,
    pub seed: u64,
    pub shard: Shard,
    pub limits: Limits,
}

impl Default for Options {
    /// An exhaustive search on one worker, with no limits.
    fn default() -> Self {
        Self {
            strategy: Strategy::DepthFirst,
            jobs: 1,
            solo_steps: 5_000,
            always_narrows: false,
            multiple_errors: false,
            match_states: true,
            seed: 42,
            shard: Shard { index: 0, count: 1 },
            limits: Limits::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// `DepthFirst`, with a small share of the time spent on every hunt.
    Portfolio,
    /// Exhaustive, on all workers.
    DepthFirst,
    /// Exhaustive, on one worker, in strict depth-first order. Each transition runs unmuted once.
    Ordered,
    /// Exhaustive, on one worker, expanding the state of lowest rank first.
    BestFirst { heuristic: Heuristic, add_depth: bool, queue_limit: Option<usize>, beam: bool },
    /// Samples executions, and so proves nothing.
    Hunt { hunt: Hunt, executions: Option<u64> },
}

impl Strategy {
    /// Finds a shortest counterexample.
    pub const BREADTH_FIRST: Self = Self::best_first(Heuristic::Shallowest);

    pub const fn best_first(heuristic: Heuristic) -> Self {
        Self::BestFirst { heuristic, add_depth: false, queue_limit: None, beam: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heuristic {
    Shallowest,
    Deepest,
    Random,
    FewestPreemptions,
    /// Prefers the thread that ran least in the last steps of the path.
    Interleaving,
    /// Prefers the thread that the whole search ran longest ago.
    GlobalSwitch,
    /// Ranks by [`Search::rank`](crate::Search::rank) alone.
    Custom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hunt {
    /// All of the others in turn.
    Mixed,
    /// Every schedule with no preemption, then with one, and so on up to the bound.
    Preemptions {
        bound: Option<u32>,
    },
    /// Random thread priorities, lowered at `depth - 1` random steps. No depth means a varying one.
    Pct {
        depth: Option<u32>,
    },
    /// Partial-order sampling: a random priority for each thread's next step.
    PartialOrder,
    /// A random priority for each place in the code, so that many threads alike are no harder than one.
    Places,
    Random,
    /// Always the first choice.
    First,
}

/// One of `count` independent runs, numbered from 0. No two of them sample with the same seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Paths are cut off after this many steps, and the search goes on elsewhere.
    pub depth: Option<usize>,
    pub time: Option<Duration>,
    /// In bytes.
    pub memory: Option<usize>,
    /// The search ends when a path grows longer than this.
    pub max_depth: Option<u64>,
    /// The same, but noticed only some time later, so that it needs no single worker.
    pub endless_depth: Option<u64>,
    /// Counts new and matched states.
    pub max_states: Option<u64>,
    pub max_new_states: Option<u64>,
    pub max_instructions: Option<u64>,
}

impl Limits {
    pub(crate) fn has_budget(&self) -> bool {
        self.max_depth.or(self.max_states).or(self.max_new_states).or(self.max_instructions).is_some()
    }
}
