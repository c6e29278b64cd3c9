//! Persistent sets: where some threads' next steps commute with all that the others can do before them, only those
//! threads are run. `docs/internals/reduction.md` has the argument.

use interleaf_scheduler::{Choice, Step, System};

use super::Machine;
use crate::location::Location;
use crate::reduce::{Early, Manner, Reducer, Resource, Use};
use crate::state::{Cell, Goal, Initialization, Rewind, State, Thread, Until};

/// A trial execution is given up after this many steps for each thread.
const TRIAL_STEPS: u32 = 100;

/// The gain is measured in this many states.
const SAMPLED_STATES: u32 = 48;

/// A location is accessed early if an execution does so to this many of its cells.
const LEAST_EARLY_CELLS: usize = 4;

/// Runs a few executions to find out whether the next round should narrow its choices, or else make accesses early.
pub fn try_out(machine: &mut Machine<'_>, always: bool) {
    let Reducer { levels, early, .. } = &machine.vm.reducer;
    if machine.narrows() || !machine.merges_states() || !matches!(early, Early::Never) {
        return;
    }
    let instructions = machine.instructions() * 2;
    if !levels.is_exposed(Location::NARROWING) {
        try_narrowing(machine, instructions, always);
    }
    if !machine.is_stale() {
        try_early_accesses(machine, instructions);
    }
}

fn try_early_accesses(machine: &mut Machine<'_>, instructions: u64) {
    let mut locations = Vec::new();
    machine.vm.reducer.early = Early::Anywhere;
    run(machine, instructions, |machine, choices, turn| {
        if machine.vm.state.early.mark() as usize > locations.len() {
            locations.extend(machine.vm.state.early.cells().skip(locations.len()).map(|cell| cell.location));
        }
        Some(choices[turn as usize % choices.len()])
    });
    machine.vm.reducer.early = Early::Never;
    locations.sort_unstable();
    for same in locations.chunk_by(PartialEq::eq).filter(|same| same.len() >= LEAST_EARLY_CELLS) {
        machine.vm.reducer.levels.allow_early(same[0]);
    }
}

/// Narrowing pays if it leaves out two choices in five.
fn try_narrowing(machine: &mut Machine<'_>, instructions: u64, always: bool) {
    machine.vm.reducer.levels.begin_trial();
    machine.vm.reducer.notes_uses = true;
    let ends = run(machine, instructions, |_, choices, turn| Some(choices[turn as usize % choices.len()]));
    let (mut all, mut kept, mut sampled) = (0, 0, 0);
    if ends {
        run(machine, instructions, |_, choices, _| Some(choices[0]));
        machine.vm.reducer.levels.adopt_uses();
        run(machine, instructions, |machine, choices, _| {
            if choices.len() > 1 {
                all += choices.len();
                narrow(machine, choices);
                (kept, sampled) = (kept + choices.len(), sampled + 1);
            }
            (sampled < SAMPLED_STATES).then_some(choices[0])
        });
    }
    machine.vm.reducer.notes_uses = false;
    machine.vm.reducer.levels.end_trial();
    if always || kept * 5 < all * 3 {
        machine.vm.reducer.levels.expose(Location::NARROWING);
    }
}

/// Takes the steps that `pick` gives, and returns to the initial state. Gives whether the execution ended.
fn run<'p>(
    machine: &mut Machine<'p>,
    instructions: u64,
    mut pick: impl FnMut(&mut Machine<'p>, &mut Vec<Choice>, u32) -> Option<Choice>,
) -> bool {
    let (mut choices, last) = (Vec::new(), machine.instructions() + instructions);
    for turn in 0.. {
        choices.clear();
        machine.choices(&mut choices);
        let goes_on = !choices.is_empty()
            && turn < TRIAL_STEPS * machine.vm.state.threads.count()
            && machine.instructions() < last
            && pick(machine, &mut choices, turn)
                .is_some_and(|choice| machine.step(choice) == Ok(Step::Taken));
        if !goes_on {
            break;
        }
    }
    machine.rewind_to_start();
    choices.is_empty()
}

/// Runs a thread by itself if it only gets past a wait that stays over, and does nothing but free actions. It must
/// end up blocked or have passed a class's initialiser, so no cycle consists of such steps.
pub fn hasten(machine: &mut Machine<'_>, choices: &mut Vec<Choice>) {
    let State { threads, objects, .. } = &machine.vm.state;
    let is_released = |choice: &&Choice| match threads[choice.thread].need.until {
        Until::Ended(_) | Until::Reached { goal: Goal::AtLeast(2), .. } => true,
        Until::Initialized(mirror) => objects.initialization(mirror) == Initialization::Done,
        _ => false,
    };
    let Some(&choice) = choices.iter().find(is_released).filter(|_| machine.merges_states()) else { return };
    let Thread { is_ahead, need, .. } = threads[choice.thread];
    // The others must have their turns while a thread is ahead.
    if is_ahead || machine.has_last_resorts() {
        return;
    }
    let mark = machine.mark();
    let is_free = machine.step(choice) == Ok(Step::Taken)
        && machine.vm.failure.is_none()
        && !machine.vm.reducer.has_acted;
    let (thread, waits) = (&machine.vm.state.threads[choice.thread], machine.vm.state.waits());
    let is_blocked = thread.is_alive() && !waits.can_run(choice.thread, thread);
    machine.rewind(&mark);
    if is_free && (is_blocked || matches!(need.until, Until::Initialized(_))) {
        choices.retain(|&other| other == choice);
    }
}

pub fn narrow(machine: &mut Machine<'_>, choices: &mut Vec<Choice>) {
    let (Some(first), Some(last)) = (choices.first(), choices.last()) else { return };
    let (seeds, count) = ([first.thread, last.thread], choices.len());
    // A timeout is due only if no thread at all makes progress.
    if seeds[0] == seeds[1] || machine.has_last_resorts() {
        return;
    }
    for seed in seeds {
        let mut closure =
            Closure { choices, is_needed: Vec::new(), pending: Vec::new(), signals: Vec::new(), left: count };
        if closure.grow(machine, seed).is_some() {
            let is_needed = closure.is_needed;
            return choices.retain(|choice| is_needed.get(choice.thread as usize) == Some(&true));
        }
    }
}

/// The threads that must not be put off.
struct Closure<'a> {
    choices: &'a [Choice],
    /// By thread.
    is_needed: Vec<bool>,
    pending: Vec<u32>,
    /// The cells that the steps so far signal.
    signals: Vec<Resource>,
    /// How many choices it still leaves out.
    left: usize,
}

impl<'a> Closure<'a> {
    /// `None` if it takes in every choice.
    fn grow(&mut self, machine: &mut Machine<'_>, seed: u32) -> Option<()> {
        self.add_rivals(machine, Use::EVERYTHING)?;
        self.add(seed)?;
        while let Some(thread) = self.pending.pop() {
            match self.choices_of(thread) {
                [] => self.add_enablers(machine, thread)?,
                own => {
                    own.iter().try_for_each(|&choice| self.add_conflicts(machine, choice, own.len() == 1))?
                }
            }
        }
        Some(())
    }

    fn choices_of(&self, thread: u32) -> &'a [Choice] {
        let from = &self.choices[self.choices.partition_point(|choice| choice.thread < thread)..];
        &from[..from.partition_point(|choice| choice.thread == thread)]
    }

    fn add(&mut self, thread: u32) -> Option<()> {
        let index = thread as usize;
        self.is_needed.resize(self.is_needed.len().max(index + 1), false);
        if !std::mem::replace(&mut self.is_needed[index], true) {
            self.pending.push(thread);
            self.left -= self.choices_of(thread).len();
        }
        (self.left > 0).then_some(())
    }

    fn add_rivals(&mut self, machine: &Machine<'_>, used: Use) -> Option<()> {
        let reducer = &machine.vm.reducer;
        let mut rivals =
            reducer.levels.uses().rivals(used).flat_map(|rival| reducer.symmetry.family_of(rival));
        rivals.try_for_each(|rival| self.add(rival))
    }

    fn add_conflicts(&mut self, machine: &mut Machine<'_>, choice: Choice, is_certain: bool) -> Option<()> {
        let mark = machine.mark();
        let is_ordinary = machine.step(choice) == Ok(Step::Taken) && machine.vm.failure.is_none();
        machine.rewind(&mark);
        let uses = &machine.vm.reducer.step_uses;
        (is_ordinary && !uses.contains(&Use::EVERYTHING)).then_some(())?;
        let signals = uses.iter().filter(|used| is_certain && used.1 == Manner::Signal);
        self.signals.extend(signals.map(|used| used.0).filter(|cell| matches!(cell, Resource::Cell(..))));
        uses.iter().try_for_each(|&used| self.add_rivals(machine, used))
    }

    /// Adds threads of which one must run before this one can.
    fn add_enablers(&mut self, machine: &Machine<'_>, index: u32) -> Option<()> {
        let state = &machine.vm.state;
        if index >= state.threads.count() {
            return self.add_rivals(machine, Use(Resource::Starts, Manner::Change));
        }
        let (thread, waits) = (&state.threads[index], state.waits());
        match thread.need.until {
            _ if !thread.is_alive() => Some(()),
            until if waits.is_met(index, thread, until) => None,
            Until::Ended(other) => self.add(other),
            Until::Notified(lock) if thread.awaits_notice() => {
                state.objects.lock_owner(lock).map_or(Some(()), |owner| self.add(owner))?;
                self.add_rivals(machine, Use(Resource::of_lock(state, lock), Manner::Change))
            }
            Until::Reached { object, slot, goal } => {
                let location = machine.program.field_at(state.objects.class_of(object), slot)?.location;
                let cell = Resource::of_cell(state, Cell::field(object, slot, location));
                let has_spare =
                    goal == Goal::Zero && machine.vm.reducer.levels.is_exposed(Location::SPARE_COUNTS);
                // Unless a latch has counts to spare, it cannot open without each of them.
                if self.signals.contains(&cell) && !has_spare {
                    return Some(());
                }
                self.add_rivals(machine, Use(cell, Manner::Read))
            }
            _ => self.add(waits.holder(thread).filter(|_| !matches!(thread.need.until, Until::Unparked(_)))?),
        }
    }
}
