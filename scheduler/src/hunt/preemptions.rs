//! Tries every schedule with at most so many preemptions, for a rising bound.
//!
//! A preemption is a switch away from a thread that could go on. States are matched together with that
//! thread and the preemptions left, so matching hides no schedule within the bound. A program that seems
//! endless is searched up to a horizon that recedes, and then the depth is matched too.

use crate::run::Halt;
use crate::visited::{Claims, SEEN, Visited};
use crate::walker::Walker;
use crate::{Bounds, Choice, Fingerprint, System};

/// Bounds the memory that this takes as part of a mix.
pub const MAX_STEPS_BESIDE_WALKS: u64 = 1 << 21;
/// A path this long seems endless.
const ENDLESS_STEPS: usize = 5_000;
const FIRST_HORIZON: usize = 50;
/// While paths reach the horizon, the bound rises no higher than this, unless a higher one was asked for.
const BOUND_BEFORE_HORIZON: u32 = 2;

#[derive(Default)]
pub struct Deepening {
    pub max_bound: Option<u32>,
    /// The last bounds within which every schedule was tried.
    pub clean: Option<Bounds>,
    bound: u32,
    horizon: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    Finished,
    /// Nothing is left to try.
    Last,
    OutOfSteps,
}

struct Pending {
    choice: Choice,
    depth: usize,
    preemptions_left: u32,
}

impl Deepening {
    /// Tries the current bounds, and widens them if that takes at most `steps`.
    pub fn attempt<S: System>(
        &mut self,
        walker: &mut Walker<S>,
        root: &S::Mark,
        steps: u64,
        probes: bool,
    ) -> Result<Attempt, Halt> {
        let run = walker.round.run;
        let visited = Visited::default();
        let mut claims = Claims::new(&visited, run);
        let give_up_at = walker.steps().saturating_add(steps);
        let (mut pending, mut marks, mut choices) = (Vec::new(), Vec::new(), Vec::new());
        let (mut is_whole, mut met_bound, mut met_horizon) = (true, false, false);
        let mut preemptions_left = self.bound;
        walker.system.rewind(root);
        walker.path.clear();
        'states: loop {
            let depth = walker.path.len();
            if walker.enter_state(&mut choices)? {
                let last = walker.path.last().map(|choice| choice.thread);
                let running = last.filter(|&thread| choices.iter().any(|choice| choice.thread == thread));
                let context = (running, preemptions_left, self.horizon.map_or(0, |_| depth));
                let key = salted(walker.system.fingerprint(), context);
                if self.horizon.is_none() && depth == ENDLESS_STEPS {
                    self.horizon = Some(FIRST_HORIZON);
                    return Ok(Attempt::Finished);
                } else if self.horizon == Some(depth) {
                    met_horizon = true;
                } else if claims.raise(key, SEEN).map_err(|cut| run.cut(cut))? == 0 {
                    walker.counts.new_states += 1;
                    if probes {
                        walker.probe_muted(&choices)?;
                    }
                    // The running thread is tried first.
                    for preempts in [true, false] {
                        let alike =
                            |choice: &&Choice| preempts == running.is_some_and(|r| r != choice.thread);
                        for &choice in choices.iter().rev().filter(alike) {
                            match preemptions_left.checked_sub(preempts.into()) {
                                Some(preemptions_left) => {
                                    pending.push(Pending { choice, depth, preemptions_left })
                                }
                                None => met_bound = true,
                            }
                        }
                    }
                    marks.truncate(depth);
                    marks.push(walker.system.mark());
                    walker.search_bytes = visited.bytes() + size_of_val(&pending[..]);
                    // Last resorts are not taken here, so schedules with them are left out.
                    choices.clear();
                    walker.system.last_resorts(&mut choices);
                    is_whole &= choices.is_empty();
                }
            }
            while let Some(next) = pending.pop() {
                if walker.steps() >= give_up_at {
                    return Ok(Attempt::OutOfSteps);
                }
                walker.system.rewind(&marks[next.depth]);
                walker.path.truncate(next.depth);
                if walker.try_step(next.choice)? {
                    walker.path.push(next.choice);
                    preemptions_left = next.preemptions_left;
                    continue 'states;
                }
            }
            break;
        }
        if is_whole && walker.round.gap.get().is_none() && !walker.system.is_stale() {
            self.clean =
                Some(Bounds { preemptions: self.bound, steps: self.horizon.filter(|_| met_horizon) });
        }
        let highest = self.max_bound.or(met_horizon.then_some(BOUND_BEFORE_HORIZON));
        if met_bound && highest.is_none_or(|highest| self.bound < highest) {
            self.bound += 1;
        } else if met_horizon {
            self.horizon = self.horizon.map(|steps| 2 * steps);
        } else {
            return Ok(Attempt::Last);
        }
        Ok(Attempt::Finished)
    }
}

fn salted(state: Fingerprint, (running, preemptions_left, depth): (Option<u32>, u32, usize)) -> Fingerprint {
    let thread = running.map_or(0, |thread| u64::from(thread) + 1);
    let salt = |number: u64| fastrand::Rng::with_seed(number).u128(..);
    Fingerprint(
        state.0 ^ salt(thread << 32 | u64::from(preemptions_left)) ^ salt(depth as u64).rotate_left(41),
    )
}
