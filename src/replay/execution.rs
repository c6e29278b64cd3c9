//! Runs a finding again with recording on.

use std::ops::Range;

use interleaf_jvm::{
    Activation, Cell, Deed, Happening, Machine, Moment, Position, RECORDED_FRAMES, RacingAccess, Ref, Tracer,
    Until, Variation, What,
};
use interleaf_scheduler::{Choice, Fault, Finding, Step, System, try_siblings};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::thread_names;
use super::ownership::Own;
use super::usage::{access_in, what_of};
use crate::properties::Watch;

/// All that happened on the way to a violation.
pub struct Execution<'p> {
    /// A schedule counts these, since they are what its replay sees.
    pub happenings: Vec<Happening<'p>>,
    /// A trace is made of these.
    pub moments: Vec<Moment<'p>>,
    pub strides: Vec<Stride<'p>>,
    /// The first stride of the cycle.
    pub cycle_start: Option<usize>,
    pub race: Option<Race>,
    /// The `Thread` object of each thread.
    pub threads: Vec<Ref>,
    pub thread_names: Vec<String>,
    /// The objects of the initial state, and the locks among them that main holds there.
    pub first_objects: Vec<Ref>,
    pub first_locks: Vec<Ref>,
    /// For each live thread that takes no step, where it stands or would first act.
    pub first_stacks: FxHashMap<u32, Vec<Activation<'p>>>,
    /// The threads that cannot go on at the end.
    pub stuck: FxHashSet<u32>,
    pub variation: Variation,
}

/// One step of the machine.
pub struct Stride<'p> {
    pub choice: Choice,
    /// Whether the choice's option decided anything.
    pub is_decision: bool,
    /// Its parts of [`Execution::happenings`] and [`Execution::moments`].
    pub happenings: Range<usize>,
    pub moments: Range<usize>,
    /// Where the thread comes to rest, unless it ends or fails. It is only kept at the end of a turn.
    pub rest: Option<Vec<Position<'p>>>,
    /// Whether it cannot go on from there.
    pub is_blocked: bool,
    pub pause: Option<Pause>,
    /// The threads that could go on before it and cannot now, or the other way round.
    pub toggled: Vec<u32>,
}

/// A thread's rest after a step.
pub struct Pause {
    pub moment: usize,
    pub until: Until,
    /// The monitor or condition on which it waits for a notice.
    pub waits_on: Option<Ref>,
}

/// Its two accesses are the last moments, and belong to no stride.
#[derive(Clone, Copy)]
pub struct Race {
    pub cell: Cell,
    pub first_access: usize,
}

impl<'p> Execution<'p> {
    /// Leaves `machine` in the state of the violation, in which the happenings' objects can be looked at.
    pub fn record(
        machine: &mut Machine<'p>,
        finding: &Finding,
        own: &Own,
        mut watch: Option<&mut Watch>,
    ) -> Result<Self, Fault> {
        machine.rewind_to_start();
        machine.set_recording(true);
        let first_objects = machine.view().reachable();
        let mut execution = Self {
            happenings: Vec::new(),
            moments: Vec::new(),
            first_stacks: FxHashMap::default(),
            stuck: FxHashSet::default(),
            strides: Vec::new(),
            cycle_start: (!finding.cycle.is_empty()).then_some(finding.path.len()),
            race: None,
            threads: Vec::new(),
            thread_names: Vec::new(),
            first_locks: first_objects
                .iter()
                .copied()
                .filter(|&lock| machine.view().lock_owner(lock).is_some())
                .collect(),
            first_objects,
            variation: machine.view().variation(),
        };
        execution.meet_threads(machine);
        let mut tracer = own.tracer(machine.program);
        let mut run = || {
            for (taken, &choice) in finding.path.iter().chain(&finding.cycle).enumerate() {
                watch.iter_mut().try_for_each(|watch| watch.look(machine, taken))?;
                if finding.cycle.is_empty() && watch.as_ref().is_some_and(|watch| watch.is_broken()) {
                    break;
                }
                execution.step(machine, choice, &mut tracer)?;
            }
            watch.iter_mut().try_for_each(|watch| watch.look(machine, execution.strides.len()))
        };
        let ran = run();
        machine.set_recording(false);
        ran?;
        watch.into_iter().for_each(|watch| watch.conclude(machine));
        execution.thread_names = thread_names(machine.view(), &execution.threads);
        execution.add_first_stacks(machine, own, &mut tracer);
        if !finding.violation.witnesses.is_empty() {
            execution.add_race(machine, &finding.violation.witnesses, &mut tracer);
        }
        Ok(execution)
    }

    fn step(
        &mut self,
        machine: &mut Machine<'p>,
        choice: Choice,
        tracer: &mut Tracer<'p>,
    ) -> Result<(), Fault> {
        let strayed = || Fault::Unsupported("the program did not take the same way a second time".into());
        if !options_of(machine, choice.thread).contains(&choice) {
            return Err(strayed());
        }
        let is_decision = is_decision(machine, choice);
        let (Step::Taken, moments) = machine.step_traced(choice, tracer)? else { return Err(strayed()) };
        let mut stride = self.stride(choice, is_decision, machine.take_recorded(), moments);
        self.meet_threads(machine);
        let (view, last) = (machine.view(), self.moments.len().saturating_sub(1));
        let thread = view.thread(choice.thread);
        stride.pause = thread.as_ref().filter(|_| !stride.moments.is_empty()).map(|thread| Pause {
            moment: last,
            until: thread.need.until,
            waits_on: thread.waits_on,
        });
        let thread = thread.filter(|_| view.failure().is_none());
        stride.is_blocked = thread.as_ref().is_some_and(|thread| !thread.can_run);
        stride.rest = thread.map(|thread| thread.stack);
        let before = std::mem::replace(&mut self.stuck, view.stuck_threads().collect());
        stride.toggled = before.symmetric_difference(&self.stuck).copied().collect();
        let begins_cycle = self.cycle_start == Some(self.strides.len());
        if let Some(last) =
            self.strides.last_mut().filter(|last| last.choice.thread == choice.thread && !begins_cycle)
        {
            last.rest = None;
        }
        self.strides.push(stride);
        Ok(())
    }

    /// Takes in what a step did. The stride does not yet say how it ends.
    fn stride(
        &mut self,
        choice: Choice,
        is_decision: bool,
        happenings: Vec<Happening<'p>>,
        moments: Vec<Moment<'p>>,
    ) -> Stride<'p> {
        fn append<T>(all: &mut Vec<T>, more: Vec<T>) -> Range<usize> {
            let start = all.len();
            all.extend(more);
            start..all.len()
        }
        let (happenings, moments) =
            (append(&mut self.happenings, happenings), append(&mut self.moments, moments));
        Stride {
            choice,
            is_decision,
            happenings,
            moments,
            rest: None,
            is_blocked: false,
            pause: None,
            toggled: Vec::new(),
        }
    }

    /// A thread that starves from its start has no frames yet, so its first step is tried.
    fn add_first_stacks(&mut self, machine: &mut Machine<'p>, own: &Own, tracer: &mut Tracer<'p>) {
        let mut idle: Vec<_> = machine.view().live_threads().map(|thread| thread.index).collect();
        self.strides.iter().for_each(|stride| idle.retain(|&thread| thread != stride.choice.thread));
        for thread in idle {
            let mut stack = own.stack(machine.view().whole_stack(thread).take(RECORDED_FRAMES));
            if self.cycle_start.is_some()
                && !machine.view().has_begun(thread)
                && machine.view().failure().is_none()
            {
                let moments = rehearse(machine, Choice { thread, option: 0 }, tracer).1;
                let acts = |moment: &Moment| {
                    !matches!(moment.deed, Deed::Enters(_)) && moment.stack.iter().any(|frame| frame.is_own)
                };
                let first = moments.into_iter().find(acts).map(|moment| moment.stack);
                // The objects and calls of that step are gone.
                let bare = |frame| Activation { call: None, locals: Vec::new(), ..frame };
                stack = first.map_or(stack, |first| first.into_iter().map(bare).collect());
            }
            self.first_stacks.insert(thread, stack);
        }
    }

    fn meet_threads(&mut self, machine: &Machine<'p>) {
        let unmet = self.threads.len() as u32..machine.view().thread_count();
        self.threads.extend(
            unmet.map(|index| machine.view().thread(index).map(|thread| thread.object).unwrap_or_default()),
        );
    }

    /// Adds each witness's way up to its access, and then the two accesses side by side.
    fn add_race(&mut self, machine: &mut Machine<'p>, witnesses: &[Choice], tracer: &mut Tracer<'p>) {
        try_siblings(machine, witnesses);
        let is_witnessed =
            |accesses: &[RacingAccess; 2]| accesses.iter().all(|a| witnesses.contains(&a.choice));
        let Some(mut race) = machine.view().races().iter().copied().find(|race| is_witnessed(&race.accesses))
        else {
            return;
        };
        // Both accesses see the memory as it is now, which is only true to life if a read comes first.
        race.accesses.sort_by_key(|access| access.is_write);

        let mut accesses = Vec::new();
        for RacingAccess { choice, is_write, .. } in race.accesses {
            let (mut happenings, mut moments) = rehearse(machine, choice, tracer);
            let is_access = |what: &What| {
                access_in(what).is_some_and(|access| (access.0, access.2) == (race.cell, is_write))
            };
            let happening = happenings.iter().position(|happening| is_access(&happening.what));
            let moment = moments.iter().position(|moment| what_of(moment).is_some_and(is_access));
            let Some((happening, moment)) = happening.zip(moment) else { continue };
            let rest = happenings.drain(happening..).next().map(|access| access.stack);
            accesses.extend(moments.drain(moment..).next());
            let stride = self.stride(choice, is_decision(machine, choice), happenings, moments);
            self.strides.extend((happening > 0).then_some(Stride { rest, ..stride }));
        }
        self.race = Some(Race { cell: race.cell, first_access: self.moments.len() });
        self.moments.append(&mut accesses);
    }

    /// The first moment of the cycle.
    pub fn cycle_moment(&self) -> Option<usize> {
        self.cycle_start.map(|stride| self.strides[stride].moments.start)
    }

    /// All that it printed, or as much as `machine` keeps of an execution.
    pub fn printed(&self, machine: &Machine) -> String {
        let mut output = machine.view().setup_output().to_owned();
        for happening in &self.happenings {
            if let What::Print(text) = &happening.what
                && output.len() < machine.program.settings.max_output_bytes
            {
                output += text;
            }
        }
        output
    }
}

/// What a step would do. The machine stays where it is, but `tracer` cannot follow that thread any further.
fn rehearse<'p>(
    machine: &mut Machine<'p>,
    choice: Choice,
    tracer: &mut Tracer<'p>,
) -> (Vec<Happening<'p>>, Vec<Moment<'p>>) {
    let mark = machine.mark();
    machine.set_recording(true);
    let moments = machine.step_traced(choice, tracer).map(|step| step.1).unwrap_or_default();
    let happenings = machine.take_recorded();
    machine.set_recording(false);
    machine.rewind(&mark);
    (happenings, moments)
}

/// The thread's choices, its last resort included.
pub fn options_of(machine: &Machine, thread: u32) -> Vec<Choice> {
    let mut choices = machine.all_choices();
    choices.retain(|choice| choice.thread == thread);
    choices
}

/// Whether `choice` picks a value, a waiter or a write to see, or lets a long timeout fire.
pub fn is_decision(machine: &Machine, choice: Choice) -> bool {
    let until = machine.view().thread(choice.thread).map(|thread| thread.need.until);
    match until {
        Some(Until::Choice(_) | Until::Notifying(_)) => true,
        Some(Until::Seeing { .. }) => options_of(machine, choice.thread).len() > 1,
        _ => choice.option != 0,
    }
}
