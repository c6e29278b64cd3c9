//! Hunts: searches that look for a violation in a sample of the executions, and keep few states or none.

mod policy;
mod preemptions;

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use self::policy::Policy;
use self::preemptions::{Attempt, Deepening};
use crate::round::Round;
use crate::run::{Halt, Run, lock};
use crate::walker::{Pace, Walker};
use crate::{Bounds, Choice, Ending, Expansions, Finding, Hunt, Options, RoundResult, System, in_rounds};

/// The share of the workers' time that the portfolio gives to hunts.
const PORTFOLIO_SHARE: f64 = 0.09;
/// The portfolio starts to hunt after this many steps or this long, so a small run always goes one way.
const SMALL_RUN: (u64, Duration) = (20_000, Duration::from_millis(250));
/// Most executions are cut off after this many steps. Every second gets twice as many, and so on.
const WALK_STEPS: u64 = 2_000;
const MAX_WALK_DOUBLINGS: u32 = 10;
/// In the portfolio an execution is also cut off at this size, to leave memory to the exhaustive search.
const WALK_BYTES_BESIDE: usize = 16 << 20;
/// One execution in this many tries all siblings, if some inspector compares them.
const PROBING_PERIOD: u64 = 7;

/// Random numbers that no other stream, shard or seed shares.
pub fn random_stream(options: &Options, stream: u64) -> fastrand::Rng {
    let scramble = |seed| fastrand::Rng::with_seed(seed).u64(..);
    let place = stream.wrapping_mul(options.shard.count.into()).wrapping_add(options.shard.index.into());
    fastrand::Rng::with_seed(scramble(scramble(options.seed) ^ place))
}

pub struct Hunters<'a, S> {
    run: &'a Run<'a, S>,
    /// Findings, and the scout on which their paths are valid.
    catch: Mutex<Option<(S, Vec<Finding>)>>,
    clean_preemptions: Mutex<Option<Bounds>>,
    /// How many executions have been started, where their number is bounded.
    started: AtomicU64,
}

#[derive(Clone, Copy)]
struct Plan {
    hunt: Hunt,
    executions: Option<u64>,
    stream: u64,
    /// The system learns only from sibling checks.
    must_probe: bool,
}

impl<'a, S: System> Hunters<'a, S> {
    pub fn new(run: &'a Run<'a, S>) -> Self {
        Self { run, catch: Mutex::new(None), clean_preemptions: Mutex::new(None), started: AtomicU64::new(0) }
    }

    pub fn clean_preemptions(&self) -> Option<Bounds> {
        *lock(&self.clean_preemptions)
    }

    pub fn take_catch(&self) -> Option<(S, Vec<Finding>)> {
        lock(&self.catch).take()
    }

    /// Starts a thread that hunts for a share of the time.
    pub fn hunt_beside<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        let run = self.run;
        if run.search.scout.is_none() {
            return;
        }
        // The exhaustive search does not need this thread.
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            let started = Instant::now();
            while lock(&run.totals).steps < SMALL_RUN.0 && started.elapsed() < SMALL_RUN.1 {
                run.pause(Duration::from_millis(10))?;
            }
            // Shards differ only in their hunts, so there those get a whole core.
            let Options { jobs, shard, .. } = run.search.options;
            let share = if shard.count > 1 { 1.0 } else { (PORTFOLIO_SHARE * jobs.max(1) as f64).min(1.0) };
            let plan = Plan { hunt: Hunt::Mixed, executions: None, stream: 0, must_probe: false };
            self.hunt_on_scout(plan, Some(&mut Pace { share, working_since: Instant::now() }));
            Ok::<(), Halt>(())
        });
    }

    /// Hunts on all workers. Returns the findings on `system`; those on a scout become the catch.
    pub fn hunt_alone(&self, system: &mut S, hunt: Hunt, executions: Option<u64>) -> Vec<Finding> {
        let search = self.run.search;
        let plan = Plan { hunt, executions, stream: 0, must_probe: search.scout.is_none() };
        if plan.must_probe {
            return self.hunt(system, plan, None);
        }
        let is_sampling = !matches!(hunt, Hunt::Preemptions { .. } | Hunt::First);
        let is_parallel = is_sampling && executions.is_none() && !search.options.multiple_errors;
        thread::scope(|scope| {
            for stream in 1..if is_parallel { search.options.jobs as u64 } else { 1 } {
                let hunt = move || self.hunt_on_scout(Plan { stream, ..plan }, None);
                let _ = thread::Builder::new().spawn_scoped(scope, hunt);
            }
            self.hunt_on_scout(plan, None);
        });
        Vec::new()
    }

    fn hunt_on_scout(&self, plan: Plan, pace: Option<&mut Pace>) {
        let _guard = self.run.end_on_panic();
        let mut scout = match self.run.search.scout.expect("the caller has checked")() {
            Ok(scout) => scout,
            Err(fault) => {
                self.run.end(fault.into());
                return;
            }
        };
        let findings = self.hunt(&mut scout, plan, pace);
        if !findings.is_empty() {
            lock(&self.catch).get_or_insert((scout, findings));
        }
    }

    /// Hunts until there is a finding, the plan is done or the run ends. Returns to the initial state.
    fn hunt(&self, system: &mut S, plan: Plan, mut pace: Option<&mut Pace>) -> Vec<Finding> {
        let options = &self.run.search.options;
        let mut hunter = Hunter::new(options, plan);
        let rounds = in_rounds(system, |system| {
            // Effects that outlive a rewind make sense only in the exhaustive search's order.
            if pace.is_some() && system.needs_order() {
                return RoundResult::Final(Vec::new());
            }
            let round = Round::new(self.run);
            let root = system.mark();
            let mut walker = Walker::new(&round, system);
            walker.pace = pace.as_deref_mut();
            let is_done = hunter.hunt_round(self, &mut walker, &root).is_ok();
            drop(walker);
            system.rewind(&root);
            let findings = round.take_findings();
            if !findings.is_empty() && !options.multiple_errors {
                self.run.end(Ending::FirstViolation);
                return RoundResult::Final(findings);
            }
            if self.run.has_ended() || is_done && !system.is_stale() {
                return RoundResult::Final(findings);
            }
            hunter.deepening = Deepening::default();
            self.started.store(0, Relaxed);
            if plan.stream == 0 {
                *lock(&self.clean_preemptions) = None;
            }
            RoundResult::Tentative(findings)
        });
        rounds.unwrap_or_else(|fault| self.run.fail(fault))
    }
}

struct Hunter {
    plan: Plan,
    policy: Policy,
    deepening: Deepening,
    choices: Vec<Choice>,
    walks: u64,
}

impl Hunter {
    fn new(options: &Options, plan: Plan) -> Self {
        let policy = Policy::new(random_stream(options, plan.stream));
        Self { plan, policy, deepening: Deepening::default(), choices: Vec::new(), walks: 0 }
    }

    fn hunt_round<S: System>(
        &mut self,
        hunters: &Hunters<S>,
        walker: &mut Walker<S>,
        root: &S::Mark,
    ) -> Result<(), Halt> {
        let compares_siblings = hunters.run.expansions != Expansions::None;
        let probes = self.plan.must_probe || compares_siblings;
        let deepen = |deepening: &mut Deepening, walker: &mut Walker<S>, steps| {
            let attempt = deepening.attempt(walker, root, steps, probes)?;
            *lock(&hunters.clean_preemptions) = deepening.clean;
            Ok(attempt)
        };
        if let Hunt::Preemptions { bound } = self.plan.hunt {
            self.deepening.max_bound = bound;
            while deepen(&mut self.deepening, walker, u64::MAX)? != Attempt::Last {}
            return Ok(());
        }
        // The systematic part would be the same in every stream and shard.
        let is_first = self.plan.stream == 0 && walker.options.shard.index == 0;
        let mut may_deepen = self.plan.hunt == Hunt::Mixed && is_first;
        let (mut allowance, mut deepening_steps) = (WALK_STEPS, 0);
        while self.plan.executions.is_none_or(|limit| hunters.started.fetch_add(1, Relaxed) < limit) {
            // It gets about a quarter of the steps, once cheap walks have taught the system what is shared.
            // An attempt that runs out starts again with twice as many.
            if may_deepen && 4 * deepening_steps + 2 * allowance <= walker.steps() {
                let before = walker.steps();
                match deepen(&mut self.deepening, walker, allowance)? {
                    Attempt::Finished => {}
                    Attempt::OutOfSteps => allowance *= 2,
                    Attempt::Last => may_deepen = false,
                }
                may_deepen &= allowance <= preemptions::MAX_STEPS_BESIDE_WALKS;
                deepening_steps += walker.steps() - before;
            }
            self.walks += 1;
            let is_bounded = self.plan.executions.is_some();
            let probes =
                self.plan.must_probe || probes && (is_bounded || self.walks.is_multiple_of(PROBING_PERIOD));
            self.walk(walker, root, probes)?;
        }
        Ok(())
    }

    /// Samples one execution.
    fn walk<S: System>(&mut self, walker: &mut Walker<S>, root: &S::Mark, probes: bool) -> Result<(), Halt> {
        walker.system.rewind(root);
        walker.path.clear();
        walker.counts.executions += 1;
        self.policy.begin(self.plan.hunt);
        let doublings = match self.plan.executions {
            Some(_) => MAX_WALK_DOUBLINGS,
            None => self.walks.trailing_zeros().min(MAX_WALK_DOUBLINGS),
        };
        let share =
            walker.options.limits.memory.map_or(usize::MAX, |bytes| bytes / 4 / walker.options.jobs.max(1));
        let room = if walker.pace.is_some() { share.min(WALK_BYTES_BESIDE) } else { share };
        let max_bytes = walker.system.memory().saturating_add(room);
        while walker.system.memory() <= max_bytes && walker.enter_state(&mut self.choices)? {
            let steps = walker.path.len() as u64;
            let is_last = steps >= WALK_STEPS << doublings;
            // A walk that goes on for so long may be in a hang.
            if steps >= WALK_STEPS
                && steps.is_multiple_of(WALK_STEPS)
                && (steps / WALK_STEPS).is_power_of_two()
            {
                walker.system.mute(true);
                let judged = walker.judge_hang(Some(steps / 4));
                walker.system.mute(false);
                judged?;
            }
            if is_last {
                break;
            }
            if probes {
                walker.probe_muted(&self.choices)?;
            }
            let choice = self.policy.pick(walker.system, &self.choices);
            if !walker.try_step(choice)? {
                break;
            }
            walker.path.push(choice);
            self.policy.stepped(choice.thread, walker.system.last_target());
        }
        // A program that never offers a step would otherwise never be polled.
        if walker.path.is_empty() { walker.poll() } else { Ok(()) }
    }
}
