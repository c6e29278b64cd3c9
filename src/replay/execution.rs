//! Runs a finding again with recording on.

use interleaf_jvm::{Cell, Happening, Machine, Position, RacingAccess, Ref, Until, Variation, What};
use interleaf_scheduler::{Choice, Fault, Finding, Step, System, try_siblings};

use super::names::thread_names;

/// All that happened on the way to a violation.
pub struct Execution<'p> {
    pub happenings: Vec<Happening<'p>>,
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
    pub variation: Variation,
}

/// One step of the machine.
pub struct Stride<'p> {
    pub choice: Choice,
    /// Whether the choice's option decided anything.
    pub is_decision: bool,
    /// Its part of [`Execution::happenings`].
    pub happenings: std::ops::Range<usize>,
    /// Where the thread comes to rest, unless it ends or fails. It is only kept at the end of a turn.
    pub rest: Option<Vec<Position<'p>>>,
    /// Whether it cannot go on from there.
    pub is_blocked: bool,
}

/// Its two accesses are the last happenings, and belong to no stride.
#[derive(Clone, Copy)]
pub struct Race {
    pub cell: Cell,
    pub first_access: usize,
}

impl<'p> Execution<'p> {
    /// Leaves `machine` in the state of the violation, in which the happenings' objects can be looked at.
    pub fn record(machine: &mut Machine<'p>, finding: &Finding) -> Result<Self, Fault> {
        machine.rewind_to_start();
        machine.set_recording(true);
        let first_objects = machine.view().reachable();
        let mut execution = Self {
            happenings: Vec::new(),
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
        let ran =
            finding.path.iter().chain(&finding.cycle).try_for_each(|&choice| execution.step(machine, choice));
        machine.set_recording(false);
        ran?;
        execution.thread_names = thread_names(machine.view(), &execution.threads);
        if !finding.violation.witnesses.is_empty() {
            execution.add_race(machine, &finding.violation.witnesses);
        }
        Ok(execution)
    }

    fn step(&mut self, machine: &mut Machine<'p>, choice: Choice) -> Result<(), Fault> {
        let strayed = || Fault::Unsupported("the program did not take the same way a second time".into());
        if !options_of(machine, choice.thread).contains(&choice) {
            return Err(strayed());
        }
        let (is_decision, start) = (is_decision(machine, choice), self.happenings.len());
        if machine.step(choice)? == Step::Abandoned {
            return Err(strayed());
        }
        self.happenings.append(&mut machine.take_recorded());
        self.meet_threads(machine);
        let thread = machine.view().thread(choice.thread).filter(|_| machine.view().failure().is_none());
        let is_blocked = thread.as_ref().is_some_and(|thread| !thread.can_run);
        let (happenings, rest) = (start..self.happenings.len(), thread.map(|thread| thread.stack));
        let begins_cycle = self.cycle_start == Some(self.strides.len());
        if let Some(last) =
            self.strides.last_mut().filter(|last| last.choice.thread == choice.thread && !begins_cycle)
        {
            last.rest = None;
        }
        self.strides.push(Stride { choice, is_decision, happenings, rest, is_blocked });
        Ok(())
    }

    fn meet_threads(&mut self, machine: &Machine<'p>) {
        let unmet = self.threads.len() as u32..machine.view().thread_count();
        self.threads.extend(
            unmet.map(|index| machine.view().thread(index).map(|thread| thread.object).unwrap_or_default()),
        );
    }

    /// Adds each witness's way up to its access, and then the two accesses side by side.
    fn add_race(&mut self, machine: &mut Machine<'p>, witnesses: &[Choice]) {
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
            let mut way = machine.rehearse(choice);
            let is_access = |happening: &Happening| access_of(&happening.what) == Some((race.cell, is_write));
            let Some(index) = way.iter().position(is_access) else { continue };
            let rest = Some(way[index].stack.clone());
            accesses.push(way.swap_remove(index));
            let start = self.happenings.len();
            self.happenings.extend(way.into_iter().take(index));
            if index > 0 {
                let (happenings, is_decision) = (start..start + index, is_decision(machine, choice));
                self.strides.push(Stride { choice, is_decision, happenings, rest, is_blocked: false });
            }
        }
        self.race = Some(Race { cell: race.cell, first_access: self.happenings.len() });
        self.happenings.append(&mut accesses);
    }

    /// The first happening of the cycle.
    pub fn cycle_happening(&self) -> Option<usize> {
        self.cycle_start.map(|stride| self.strides[stride].happenings.start)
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

/// The cell, and whether it is written.
pub fn access_of(what: &What) -> Option<(Cell, bool)> {
    match *what {
        What::Read(cell, _) => Some((cell, false)),
        What::Write(cell, _) => Some((cell, true)),
        _ => None,
    }
}

/// The thread's choices, its last resort included.
pub fn options_of(machine: &Machine, thread: u32) -> Vec<Choice> {
    let mut choices = Vec::new();
    machine.choices(&mut choices);
    machine.last_resorts(&mut choices);
    choices.retain(|choice| choice.thread == thread);
    choices
}

/// Whether `choice` picks a value or a waiter, or lets a long timeout fire.
pub fn is_decision(machine: &Machine, choice: Choice) -> bool {
    let until = machine.view().thread(choice.thread).map(|thread| thread.need.until);
    choice.option != 0 || matches!(until, Some(Until::Choice(_) | Until::Notifying(_)))
}
