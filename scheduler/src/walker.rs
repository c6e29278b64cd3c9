//! One worker's hold on a system: it steps, asks the inspectors, counts, and notices when to halt.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::round::Round;
use crate::run::{Halt, lock};
use crate::visited::{Claims, ESCAPES, SEEN};
use crate::{
    Choice, Cut, Event, Evidence, Expansions, Fingerprint, Inspectors, Options, Statistics, Step, Suspicion,
    System, Violation, side_by_side,
};

/// A walker polls after this many steps, or after each one while they are long.
const STEPS_PER_POLL: u32 = 32;
const INSTRUCTIONS_PER_POLL: u64 = 1 << 14;
const STEPS_PER_REPORT: u64 = 4096;
/// A stale round goes on for a quarter of its effort so far, within these bounds, to learn more.
const GRACE: (u64, u64) = (200, 50_000);
/// A step counts as one unit of effort, and so do this many instructions.
const INSTRUCTIONS_PER_EFFORT: u64 = 64;

pub struct Walker<'a, S: System> {
    pub round: &'a Round<'a, S>,
    pub options: &'a Options,
    pub system: &'a mut S,
    /// From the initial state to the current one.
    pub path: Vec<Choice>,
    pub claims: Claims<'a>,
    /// Not yet added to the run's totals.
    pub counts: Statistics,
    /// What the search that drives this walker holds.
    pub search_bytes: usize,
    /// Whether a step has led to no state, or to one that escapes, since this was last cleared.
    pub saw_way_out: bool,
    /// Set for a hunt that runs beside the exhaustive search.
    pub pace: Option<&'a mut Pace>,
    inspectors: &'a Inspectors<'a, S>,
    violations: Vec<Violation>,
    until_poll: u32,
    poll_period: u32,
    /// The system's instruction counts at the start, and at the last poll.
    first_instructions: u64,
    polled_instructions: u64,
    restart_at: Option<u64>,
    reported: Reported,
}

#[derive(Default)]
struct Reported {
    steps: u64,
    instructions: u64,
    bytes: usize,
    tick: u64,
}

/// Holds a thread to a share of a core.
pub struct Pace {
    pub share: f64,
    pub working_since: Instant,
}

impl<'a, S: System> Walker<'a, S> {
    /// `system` must be in its initial state.
    pub fn new(round: &'a Round<'a, S>, system: &'a mut S) -> Self {
        let (run, instructions) = (round.run, system.instructions());
        Self {
            round,
            options: &run.search.options,
            path: Vec::new(),
            claims: Claims::new(&round.visited, run),
            counts: Statistics::default(),
            search_bytes: 0,
            saw_way_out: false,
            pace: None,
            inspectors: run.search.inspectors,
            violations: Vec::new(),
            until_poll: 0,
            poll_period: 1,
            first_instructions: instructions,
            polled_instructions: instructions,
            restart_at: None,
            reported: Reported { instructions, ..Reported::default() },
            system,
        }
    }

    /// How many steps this walker has run.
    pub fn steps(&self) -> u64 {
        self.reported.steps + self.counts.steps
    }

    /// Steps, leaving `path` alone. Returns whether that led to a state.
    #[inline]
    pub fn step(&mut self, choice: Choice) -> Result<bool, Halt> {
        if self.until_poll == 0 {
            self.poll()?;
        }
        self.until_poll -= 1;
        self.counts.steps += 1;
        match self.system.step(choice) {
            Ok(step) => Ok(step == Step::Taken),
            Err(fault) => Err(self.round.run.end(fault.into())),
        }
    }

    /// Repeats a step that is known to lead to a state, and extends the path.
    #[inline]
    pub fn follow(&mut self, choice: Choice) -> Result<(), Halt> {
        self.path.push(choice);
        // Only a system that is about to restart may fail to repeat itself.
        let is_taken = self.step(choice)?;
        assert!(is_taken || self.system.is_stale(), "a step was abandoned only when it was repeated");
        if is_taken { Ok(()) } else { Err(self.round.close()) }
    }

    /// Steps and asks the inspectors, leaving `path` alone. Returns whether the search goes on from there.
    #[inline]
    pub fn try_step(&mut self, choice: Choice) -> Result<bool, Halt> {
        let is_taken = self.step(choice)?;
        if is_taken && self.is_clean(Event::Stepped(choice)) {
            return Ok(true);
        }
        self.saw_way_out = true;
        if !is_taken {
            return Ok(false);
        }
        self.path.push(choice);
        self.round.record(&mut self.violations, &self.path)?;
        self.path.pop();
        Ok(false)
    }

    /// Like `try_step`, but leaves any violation for the search proper to find.
    pub fn peek_step(&mut self, choice: Choice) -> Result<bool, Halt> {
        let goes_on = self.step(choice)? && self.is_clean(Event::Stepped(choice));
        self.violations.clear();
        Ok(goes_on)
    }

    #[inline]
    fn is_clean(&mut self, event: Event) -> bool {
        for inspector in self.inspectors {
            inspector.inspect(event, self.system, &mut self.violations);
        }
        self.violations.is_empty()
    }

    /// Tells the inspectors something about the state at the end of the path.
    #[inline]
    pub fn announce(&mut self, event: Event) -> Result<(), Halt> {
        if self.is_clean(event) { Ok(()) } else { self.round.record(&mut self.violations, &self.path) }
    }

    /// Lists the choices of the current state. Returns false if it has none or is at the depth limit.
    #[inline]
    pub fn enter_state(&mut self, choices: &mut Vec<Choice>) -> Result<bool, Halt> {
        choices.clear();
        self.system.choices(choices);
        self.counts.count_state(self.path.len(), choices);
        if choices.is_empty() {
            self.round.has_end.store(true, Relaxed);
            self.announce(Event::Ended)?;
        }
        let goes_on = !choices.is_empty() && !self.is_past_depth_limit(self.path.len() + 1);
        self.saw_way_out = !goes_on;
        Ok(goes_on)
    }

    #[inline]
    pub fn is_past_depth_limit(&self, depth: usize) -> bool {
        let exceeded = self.options.limits.depth.filter(|&limit| depth > limit);
        exceeded.map(|limit| self.round.gap.get_or_init(|| Cut::Depth(limit))).is_some()
    }

    /// Whether the current state needs a full expansion even if it has only one choice.
    #[inline]
    pub fn expands_lone_choice(&self) -> bool {
        self.round.run.expansions == Expansions::All || self.system.checks_lone_choices()
    }

    /// Runs every choice only for the sake of the sibling checks and `Event::Expanded`.
    pub fn probe(&mut self, choices: &[Choice]) -> Result<(), Halt> {
        if choices.len() == 1 && !self.expands_lone_choice() {
            return Ok(());
        }
        let mark = self.system.mark();
        side_by_side(
            self,
            |walker| walker.system,
            &mark,
            choices,
            |walker, choice| walker.step(choice).map(drop),
        )?;
        self.announce(Event::Expanded)
    }

    /// The same, for a system that is otherwise unmuted.
    pub fn probe_muted(&mut self, choices: &[Choice]) -> Result<(), Halt> {
        self.system.mute(true);
        let probed = self.probe(choices);
        self.system.mute(false);
        probed
    }

    #[inline]
    pub fn fingerprint(&mut self) -> Fingerprint {
        if self.options.match_states { self.system.fingerprint() } else { Fingerprint(0) }
    }

    #[inline]
    pub fn raise(&mut self, state: Fingerprint, flags: u32) -> Result<u32, Halt> {
        self.claims.raise(state, flags).map_err(|cut| self.round.run.cut(cut))
    }

    /// Returns whether this worker is the first to reach the state, and so must expand it.
    #[inline]
    pub fn claim(&mut self, state: Fingerprint) -> Result<bool, Halt> {
        let flags = if self.options.match_states { self.raise(state, SEEN)? } else { 0 };
        let is_new = flags & SEEN == 0;
        self.saw_way_out |= flags & ESCAPES != 0;
        self.counts.new_states += u64::from(is_new);
        self.counts.matched_states += u64::from(!is_new);
        Ok(is_new)
    }

    /// Gives the state's fingerprint if it is new.
    pub fn claim_current(&mut self) -> Result<Option<Fingerprint>, Halt> {
        let state = self.fingerprint();
        Ok(self.claim(state)?.then_some(state))
    }

    /// Has the states that the current one leads to judged for a hang.
    #[cold]
    pub fn judge_hang(&mut self, most_steps: Option<u64>) -> Result<(), Halt> {
        let Some(judge) = self.round.run.search.hangs else { return Ok(()) };
        // The judge does not poll, and so must not keep the visited set from growing.
        self.claims.release();
        let evidence = Evidence { another_ends: self.round.has_end.load(Relaxed), most_steps };
        match judge.judge(self.system, evidence).map_err(|fault| self.round.run.end(fault.into()))? {
            Some(Suspicion { violation, is_certain: true }) if !self.system.is_stale() => {
                return self.round.record(&mut vec![violation], &self.path);
            }
            Some(Suspicion { violation, .. }) => self.round.suspect(violation, &self.path),
            None => {}
        }
        Ok(())
    }

    #[cold]
    pub fn poll(&mut self) -> Result<(), Halt> {
        let run = self.round.run;
        let has_budget = self.options.limits.has_budget();
        let instructions = self.system.instructions();
        let was_long = instructions - std::mem::replace(&mut self.polled_instructions, instructions)
            > INSTRUCTIONS_PER_POLL;
        self.poll_period = if has_budget || was_long { 1 } else { STEPS_PER_POLL.min(self.poll_period + 1) };
        self.until_poll = self.poll_period;
        self.claims.make_way();
        if self.round.is_over() {
            return Err(Halt);
        }
        if run.search.stop.load(Relaxed) {
            return Err(run.cut(Cut::Interrupted));
        }
        if self.system.is_stale() {
            let effort = self.steps() + (instructions - self.first_instructions) / INSTRUCTIONS_PER_EFFORT;
            if effort >= *self.restart_at.get_or_insert(effort + (effort / 4).clamp(GRACE.0, GRACE.1)) {
                return Err(self.round.close());
            }
        }
        if has_budget || self.counts.steps >= STEPS_PER_REPORT || self.reported.tick != run.ticks() {
            self.report();
            if has_budget {
                run.check_budgets(&lock(&run.totals).clone())?;
            }
        }
        self.keep_pace()
    }

    fn keep_pace(&mut self) -> Result<(), Halt> {
        const SLICE: Duration = Duration::from_millis(4);
        let Some(pace) = &mut self.pace else { return Ok(()) };
        let worked = pace.working_since.elapsed();
        if worked >= SLICE {
            self.round.run.pause(worked.mul_f64(1.0 / pace.share - 1.0))?;
            pace.working_since = Instant::now();
        }
        Ok(())
    }

    fn report(&mut self) {
        let run = self.round.run;
        let now = Reported {
            steps: self.steps(),
            instructions: self.system.instructions(),
            bytes: self.search_bytes + size_of_val(&self.path[..]) + self.system.memory(),
            tick: run.ticks(),
        };
        let mut counts = std::mem::take(&mut self.counts);
        counts.instructions = now.instructions.saturating_sub(self.reported.instructions);
        run.account(self.reported.bytes, now.bytes);
        self.round.account_for_visited();
        self.reported = now;
        let mut totals = lock(&run.totals);
        totals.add_effort(&counts);
        if self.pace.is_none() {
            totals.add_coverage(&counts);
        }
    }
}

impl<S: System> Drop for Walker<'_, S> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.report();
            self.round.run.account(self.reported.bytes, 0);
        }
    }
}
