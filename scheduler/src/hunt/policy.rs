//! How a sampled execution picks its next step.
//!
//! PCT is Burckhardt, Kothari, Musuvathi and Nagarakatte's probabilistic concurrency testing. Partial-order
//! sampling is after Yuan, Yang and Gu, except that a thread's next step is guessed to have the target that
//! it had at the same point of an earlier execution. A wrong guess only changes the odds.

use crate::{Choice, Hunt, System};

/// Under priorities, a thread that has run this long without a break is taken to spin, and must give way.
const LONGEST_RUN: u32 = 500;
/// How many of each thread's first steps have their targets remembered.
const REMEMBERED_STEPS: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    First,
    Uniform,
    /// Keeps the running thread, but for one step in this many.
    Bursts(u32),
    /// Uniform, but this thread runs only when no other can. That fills and drains buffers.
    /// Each time that it must run, the rule may be lifted, to try what follows from such an extreme.
    Starving(u32),
    Pct,
    PartialOrder,
    /// Threads rank by where they rest, hashed with this. It is drawn again at each change point.
    Places(u64),
}

#[derive(Default)]
struct Thread {
    /// Zero until it is drawn.
    priority: u64,
    steps: usize,
    targets: Vec<Option<u64>>,
}

pub struct Policy {
    random: fastrand::Rng,
    rule: Rule,
    threads: Vec<Thread>,
    /// The remaining change points, the earliest last.
    changes: Vec<u64>,
    /// Falls with each thread that PCT lowers. Drawn priorities are above it.
    lowest_priority: u64,
    /// Steps of this execution that had a choice of threads.
    decisions: u64,
    expected_decisions: u64,
    running: u32,
    run_length: u32,
}

impl Policy {
    pub fn new(random: fastrand::Rng) -> Self {
        Self {
            random,
            rule: Rule::Uniform,
            threads: Vec::new(),
            changes: Vec::new(),
            lowest_priority: 0,
            decisions: 0,
            expected_decisions: 1,
            running: 0,
            run_length: 0,
        }
    }

    /// Prepares for a new execution.
    pub fn begin(&mut self, hunt: Hunt) {
        self.rule = match hunt {
            Hunt::First => Rule::First,
            Hunt::Random => Rule::Uniform,
            Hunt::Pct { .. } => Rule::Pct,
            Hunt::PartialOrder => Rule::PartialOrder,
            Hunt::Places => Rule::Places(self.random.u64(..)),
            Hunt::Mixed | Hunt::Preemptions { .. } => match self.random.u8(..12) {
                0 => Rule::Uniform,
                1 => Rule::Bursts(2 << self.random.u32(..6)),
                2..5 => Rule::Pct,
                5..8 => Rule::Places(self.random.u64(..)),
                8..10 => Rule::Starving(self.random.u32(..self.threads.len().max(1) as u32)),
                _ => Rule::PartialOrder,
            },
        };
        self.expected_decisions = self.decisions.max(self.expected_decisions * 7 / 8).max(1);
        (self.decisions, self.run_length, self.lowest_priority) = (0, 0, 1 << 32);
        for thread in &mut self.threads {
            (thread.priority, thread.steps) = (0, 0);
        }
        self.changes.clear();
        if matches!(self.rule, Rule::Pct | Rule::Places(_)) {
            let depth = match hunt {
                Hunt::Pct { depth: Some(depth) } => u64::from(depth).min(self.expected_decisions + 1),
                _ if self.rule == Rule::Pct => self.random.u64(2..=5),
                _ => self.random.u64(1..=3),
            };
            self.changes.extend((1..depth).map(|_| self.random.u64(1..=self.expected_decisions)));
            self.changes.sort_unstable_by(|early, late| late.cmp(early));
        }
    }

    /// `choices` must not be empty.
    pub fn pick(&mut self, system: &impl System, choices: &[Choice]) -> Choice {
        let (first, last) = (choices[0], choices[choices.len() - 1]);
        if self.threads.len() <= last.thread as usize {
            self.threads.resize_with(last.thread as usize + 1, Thread::default);
        }
        if self.rule == Rule::First || choices.len() == 1 {
            return first;
        }
        let thread =
            if first.thread == last.thread { first.thread } else { self.pick_thread(system, choices) };
        let options = &choices[choices.partition_point(|choice| choice.thread < thread)..];
        options[self.random.usize(..options.partition_point(|choice| choice.thread == thread))]
    }

    fn pick_thread(&mut self, system: &impl System, choices: &[Choice]) -> u32 {
        self.decisions += 1;
        self.run_length += 1;
        let threads =
            choices.chunk_by(|one, other| one.thread == other.thread).map(|options| options[0].thread);
        match self.rule {
            Rule::Bursts(period)
                if self.random.u32(..period) != 0 && threads.clone().any(|thread| thread == self.running) =>
            {
                self.running
            }
            Rule::Pct | Rule::PartialOrder => {
                if self.is_change_due() {
                    self.lowest_priority -= 1;
                    self.threads[self.running as usize].priority = self.lowest_priority;
                }
                threads.max_by_key(|&thread| self.priority(thread)).expect("there is a choice")
            }
            Rule::Places(salt) => {
                let salt = if self.is_change_due() { self.random.u64(..) } else { salt };
                self.rule = Rule::Places(salt);
                let rank = |thread| fastrand::Rng::with_seed(system.place(thread) ^ salt).u64(..);
                threads
                    .max_by_key(|&thread| (rank(thread), self.priority(thread)))
                    .expect("there is a choice")
            }
            _ => {
                let rule = self.rule;
                let mut fed = threads.filter(|&thread| rule != Rule::Starving(thread));
                let index = self.random.usize(..fed.clone().count());
                fed.nth(index).expect("the index is below the count")
            }
        }
    }

    fn is_change_due(&mut self) -> bool {
        let mut is_due = self.run_length >= LONGEST_RUN;
        while self.changes.pop_if(|&mut change| change <= self.decisions).is_some() {
            is_due = true;
        }
        is_due
    }

    fn priority(&mut self, thread: u32) -> u64 {
        let priority = &mut self.threads[thread as usize].priority;
        if *priority == 0 {
            *priority = self.random.u64(1 << 32..);
        }
        *priority
    }

    pub fn stepped(&mut self, thread: u32, target: Option<u64>) {
        if std::mem::replace(&mut self.running, thread) != thread {
            self.run_length = 0;
        }
        if self.rule == Rule::Starving(thread) && self.random.u8(..8) == 0 {
            self.rule = Rule::Uniform;
        }
        if self.rule != Rule::PartialOrder {
            return;
        }
        let stepped = &mut self.threads[thread as usize];
        match stepped.targets.get_mut(stepped.steps) {
            Some(remembered) => *remembered = target,
            None if stepped.steps < REMEMBERED_STEPS => stepped.targets.push(target),
            None => {}
        }
        stepped.steps += 1;
        stepped.priority = 0;
        if target.is_some() {
            for rival in
                self.threads.iter_mut().filter(|rival| rival.targets.get(rival.steps) == Some(&target))
            {
                rival.priority = 0;
            }
        }
    }
}
