//! Tries every schedule with at most so many preemptions, for a rising bound.
//!
//! A preemption is a switch away from a thread that could go on. States are matched together with that
//! thread and the preemptions left, so matching hides no schedule within the bound.

use crate::run::Halt;
use crate::visited::{Claims, SEEN, Visited};
use crate::walker::Walker;
use crate::{Choice, Fingerprint, System};

/// Bounds the memory that this takes as part of a mix.
pub const MAX_STEPS_BESIDE_WALKS: u64 = 1 << 21;
/// Longer paths are cut off, so that one endless thread does not take all the time.
const MAX_DEPTH: usize = 100_000;

#[derive(Default)]
pub struct Deepening {
    /// The bound to try next.
    pub bound: u32,
    /// The highest bound within which every schedule was tried to its end.
    pub clean: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    Finished,
    /// It finished, and a higher bound would add no schedule.
    Last,
    OutOfSteps,
}

struct Pending {
    choice: Choice,
    depth: usize,
    preemptions_left: u32,
}

impl Deepening {
    /// Tries the current bound, and raises it if that takes at most `steps`.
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
        let (mut is_whole, mut met_bound) = (true, false);
        let mut preemptions_left = self.bound;
        walker.system.rewind(root);
        walker.path.clear();
        'states: loop {
            let depth = walker.path.len();
            if walker.enter_state(&mut choices)? {
                let last = walker.path.last().map(|choice| choice.thread);
                let running = last.filter(|&thread| choices.iter().any(|choice| choice.thread == thread));
                let key = salted(walker.system.fingerprint(), running, preemptions_left);
                if depth == MAX_DEPTH {
                    is_whole = false;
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
            self.clean = Some(self.bound);
        }
        self.bound += 1;
        Ok(if met_bound { Attempt::Finished } else { Attempt::Last })
    }
}

fn salted(state: Fingerprint, running: Option<u32>, preemptions_left: u32) -> Fingerprint {
    let context = running.map_or(0, |thread| u64::from(thread) + 1) << 32 | u64::from(preemptions_left);
    Fingerprint(state.0 ^ fastrand::Rng::with_seed(context).u128(..))
}
