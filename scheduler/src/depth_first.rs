//! The exhaustive depth-first search, on one worker or many.
//!
//! The stack holds ways to states that are claimed but not yet expanded. A busy worker gives an idle one
//! the older half of its stack, with the path that it hangs from.

use std::thread::{self, Scope};

use crate::endless::Escapes;
use crate::expansion::{Expander, Frontier, Successor};
use crate::pool::{Member, Pool};
use crate::round::Round;
use crate::run::Halt;
use crate::traps::TrapFinder;
use crate::visited::Resources;
use crate::walker::Walker;
use crate::{Choice, Fingerprint, System};

/// A round of slow steps stays on one worker for no more than this many clock ticks.
const SOLO_TICKS: u64 = 30;

/// A stretch of path with no pending choice is condensed this often.
const STEPS_PER_CONDENSING: usize = 4096;

#[derive(Clone, Copy)]
struct Pending {
    successor: Successor,
    /// The length of the path to the state that the choice leaves.
    depth: u32,
}

struct Task {
    path: Vec<Choice>,
    pending: Vec<Pending>,
}

#[derive(Default)]
struct Stack {
    pending: Vec<Pending>,
    /// Of the state being expanded.
    depth: u32,
}

impl<S> Frontier<S> for Stack {
    #[inline]
    fn add(&mut self, successor: Successor, _rank: i64) {
        self.pending.push(Pending { successor, depth: self.depth });
    }
}

struct Worker<'a, S: System> {
    walker: Walker<'a, S>,
    root: S::Mark,
    stack: Stack,
    /// One for each depth that has pending choices.
    marks: Vec<(u32, S::Mark)>,
    expander: Expander,
    traps: TrapFinder<Fingerprint, Choice, S::Mark>,
    escapes: Escapes<S::Mark>,
    /// The walker's step count when it last gave work away.
    donated_at: u64,
}

/// Searches one round on up to `jobs` workers.
pub fn search<S: System>(round: &Round<S>, system: &mut S, jobs: usize) -> Result<(), Halt> {
    let pool = Pool::new();
    let first_tick = round.run.ticks();
    thread::scope(|scope| {
        let member = pool.join();
        let mut worker = Worker::new(round, system);
        let first = worker.walker.claim_current()?.unwrap_or_default();
        worker.visit(first, false)?;
        let options = worker.walker.options;
        // A violation ends its path, and with it the choices that were put off.
        let may_narrow = options.match_states && !options.multiple_errors && options.limits.depth.is_none();
        while worker.advance()? {
            let is_small = worker.walker.steps() < worker.walker.options.solo_steps
                && round.run.ticks() - first_tick < SOLO_TICKS;
            if !is_small && !worker.walker.system.is_stale() {
                worker.walker.system.rewind(&worker.root);
                if may_narrow {
                    worker.walker.system.try_narrowing(options.always_narrows);
                }
                if worker.walker.system.is_stale() {
                    return Err(round.close());
                }
                hire(scope, round, &pool, worker.walker.system, jobs - 1);
                let path = std::mem::take(&mut worker.walker.path);
                worker.retrace(&path)?;
                break;
            }
        }
        worker.work(&member)
    })
}

/// Starts `count` workers. Each starts half of the rest, so that no thread makes all the forks.
fn hire<'scope, S: System>(
    scope: &'scope Scope<'scope, '_>,
    round: &'scope Round<S>,
    pool: &'scope Pool<Task>,
    system: &S,
    mut count: usize,
) {
    // Each worker has a copy of the system, so there may not be room for them all.
    count = (0..=count).rfind(|count| round.run.check_room(count * system.memory()).is_ok()).unwrap_or(0);
    while count > 0 {
        let delegated = count / 2;
        count -= delegated + 1;
        let mut fork = system.fork();
        // The search is as complete without a thread that the host refuses.
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            let _guard = round.run.end_on_panic();
            hire(scope, round, pool, &fork, delegated);
            let _ = Worker::new(round, &mut fork).work(&pool.join());
        });
    }
}

/// Searches one round in strict order: a state is claimed only when it is entered, and each transition
/// runs unmuted exactly once.
pub fn search_in_order<S: System>(round: &Round<S>, system: &mut S) -> Result<(), Halt> {
    system.mute(true);
    let mut worker = Worker::new(round, system);
    worker.walker.claim_current()?;
    worker.visit_in_order(false)?;
    while let Some(Successor { choice, is_trapped, .. }) = worker.backtrack() {
        if is_trapped {
            worker.walker.follow(choice)?;
        } else {
            worker.walker.system.mute(false);
            let goes_on = worker.walker.try_step(choice);
            worker.walker.system.mute(true);
            worker.walker.path.push(choice);
            if !goes_on? {
                continue;
            }
            worker.walker.saw_way_out = false;
            let state = worker.walker.fingerprint();
            if !worker.walker.claim(state)? {
                worker.escapes.note(&mut worker.walker, state, true)?;
                continue;
            }
        }
        worker.visit_in_order(is_trapped)?;
    }
    Ok(())
}

impl<'a, S: System> Worker<'a, S> {
    fn new(round: &'a Round<'a, S>, system: &'a mut S) -> Self {
        Self {
            root: system.mark(),
            walker: Walker::new(round, system),
            stack: Stack::default(),
            marks: Vec::new(),
            expander: Expander::default(),
            traps: TrapFinder::default(),
            escapes: Escapes::default(),
            donated_at: 0,
        }
    }

    fn work(&mut self, member: &Member<Task>) -> Result<(), Halt> {
        loop {
            while self.advance()? {
                if member.is_anyone_hungry() {
                    self.donate(member);
                }
            }
            self.walker.claims.release();
            let Some(task) = member.take() else { return Ok(()) };
            self.stack.pending = task.pending;
            self.retrace(&task.path)?;
        }
    }

    /// Expands the next pending state, if there is one.
    #[inline]
    fn advance(&mut self) -> Result<bool, Halt> {
        let Some(next) = self.backtrack() else { return Ok(false) };
        self.walker.follow(next.choice)?;
        self.visit(next.state, next.is_trapped)?;
        Ok(true)
    }

    /// Pops a pending choice, and moves to the state that it leaves.
    #[inline]
    fn backtrack(&mut self) -> Option<Successor> {
        let Pending { successor, depth } = self.stack.pending.pop()?;
        if self.walker.path.len() != depth as usize {
            self.walker.path.truncate(depth as usize);
            self.escapes.forget_way();
            self.walker.counts.backtracks += 1;
            self.walker.system.rewind(&self.marks.last().expect("a pending choice has a mark").1);
        }
        if self.stack.pending.last().is_none_or(|next| next.depth != depth) {
            self.marks.pop();
        }
        Some(successor)
    }

    /// Expands the current state, and any that follow it with no other choice.
    #[inline]
    fn visit(&mut self, mut state: Fingerprint, is_trapped: bool) -> Result<(), Halt> {
        if is_trapped {
            return self.visit_trapped();
        }
        while self.walker.enter_state(&mut self.expander.choices)? {
            if self.walker.options.limits.depth.is_none() {
                self.walker.system.leave_out(&mut self.expander.choices);
            }
            let (depth, mark) =
                self.marks.last().map_or((0, &self.root), |(depth, mark)| (*depth as usize, mark));
            if (self.walker.path.len() - depth) % STEPS_PER_CONDENSING == STEPS_PER_CONDENSING - 1 {
                self.walker.system.condense(mark);
            }
            if let [choice] = self.expander.choices[..]
                && !self.walker.expands_lone_choice()
                && !self.walker.system.has_last_resorts()
            {
                let goes_on = self.walker.try_step(choice)?;
                self.walker.path.push(choice);
                let next = if goes_on { self.walker.claim_current()? } else { None };
                self.escapes.note(&mut self.walker, state, next.is_none())?;
                let Some(next) = next else { return Ok(()) };
                state = next;
                continue;
            }
            let (start, mark) = self.open_state();
            self.expander.expand(&mut self.walker, &mark, &mut self.stack)?;
            let is_leaf = !self.close_state(start, mark);
            self.escapes.note(&mut self.walker, state, is_leaf)?;
            if is_leaf && self.walker.system.has_last_resorts() && self.enter_trap()? {
                self.visit_trapped()?;
            }
            return Ok(());
        }
        self.escapes.note(&mut self.walker, state, true)
    }

    #[cold]
    fn visit_trapped(&mut self) -> Result<(), Halt> {
        self.escapes.forget_way();
        let (start, mark) = self.open_state();
        self.expander.spread_trap(&mut self.walker, &mark, &mut self.stack)?;
        if !self.walker.is_past_depth_limit(self.walker.path.len() + 1) {
            self.expander.expand(&mut self.walker, &mark, &mut self.stack)?;
        }
        self.close_state(start, mark);
        Ok(())
    }

    fn visit_in_order(&mut self, is_trapped: bool) -> Result<(), Halt> {
        let (start, mark) = self.open_state();
        if is_trapped {
            self.expander.spread_trap(&mut self.walker, &mark, &mut self.stack)?;
        } else if !self.walker.enter_state(&mut self.expander.choices)? {
            return Ok(());
        }
        self.walker.probe(&self.expander.choices)?;
        let due =
            if is_trapped { self.expander.list_last_resorts(&self.walker) } else { &self.expander.choices };
        for &choice in due {
            Frontier::<S>::add(
                &mut self.stack,
                Successor { choice, state: Fingerprint::default(), is_trapped: false },
                0,
            );
        }
        self.close_state(start, mark);
        if !is_trapped && self.walker.system.has_last_resorts() && self.enter_trap()? {
            self.visit_in_order(true)?;
        }
        Ok(())
    }

    #[inline]
    fn open_state(&mut self) -> (usize, S::Mark) {
        self.stack.depth = u32::try_from(self.walker.path.len()).expect("memory runs out on a shorter path");
        (self.stack.pending.len(), self.walker.system.mark())
    }

    /// Orders the choices pushed since `start`, and returns whether there are any.
    #[inline]
    fn close_state(&mut self, start: usize, mark: S::Mark) -> bool {
        let pending = &mut self.stack.pending;
        if pending.len() == start {
            return false;
        }
        pending[start..].reverse();
        if self.marks.last().is_none_or(|&(depth, _)| depth != self.stack.depth) {
            self.marks.push((self.stack.depth, mark));
        }
        self.walker.search_bytes = size_of_val(&pending[..]) + size_of_val(&self.marks[..]);
        true
    }

    /// Moves into a trap, if a look from here finds one that nobody has claimed.
    fn enter_trap(&mut self) -> Result<bool, Halt> {
        let Some(way) = self.traps.find(&mut self.walker)? else { return Ok(false) };
        way.iter().try_for_each(|&choice| self.walker.follow(choice))?;
        Ok(true)
    }

    #[cold]
    fn donate(&mut self, member: &Member<Task>) {
        let half = self.stack.pending.len() / 2;
        let Some(deepest) = self.stack.pending[..half].last().map(|pending| pending.depth as usize) else {
            return;
        };
        // The receiver must retrace the path, which is worth it only now and then if that is long.
        if self.walker.steps() - self.donated_at < 64 + deepest as u64 / 4 {
            return;
        }
        self.donated_at = self.walker.steps();
        let pending = self.stack.pending.drain(..half).collect();
        let shallowest_kept = self.stack.pending[0].depth;
        self.marks.drain(..self.marks.partition_point(|&(depth, _)| depth < shallowest_kept));
        member.give(Task { path: self.walker.path[..deepest].to_vec(), pending });
    }

    /// Follows `path` from the initial state, marking the states that pending choices leave.
    fn retrace(&mut self, path: &[Choice]) -> Result<(), Halt> {
        self.walker.system.rewind(&self.root);
        self.walker.path.clear();
        self.escapes.forget_way();
        self.marks.clear();
        for siblings in self.stack.pending.chunk_by(|one, other| one.depth == other.depth) {
            let depth = siblings[0].depth;
            for &choice in &path[self.walker.path.len()..depth as usize] {
                self.walker.follow(choice)?;
            }
            self.marks.push((depth, self.walker.system.mark()));
        }
        Ok(())
    }
}
