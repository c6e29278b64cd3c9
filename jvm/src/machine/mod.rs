//! The machine as its users see it: a transition system that can also record what its steps do.

mod inquiry;
mod narrowing;
mod one_outcome;
mod rounds;
mod system;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use interleaf_scheduler::{Choice, Event, Expansions, Fault, Inspector, Step, System, Violation};

pub use inquiry::{Inquiry, Progress};

use crate::exec::{Counter, Happening, Mark, Mode, Moment, Tracer, Vm};
use crate::listener::Listeners;
use crate::location::Location;
use crate::program::{Change, Entry, Program, Reduction, Tracking, Variation};
use crate::reduce::{Assumption, Levels};
use crate::state::FilteredWords;
use crate::state::weak::Fact;
use crate::view::View;
use crate::{library, linkage};

/// The states that a search for a program with properties goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    All,
    /// An execution ends with the step that starts a second thread.
    MainAlone,
    /// Those that have had a second thread. Threads that are alike stand for each other, unless one `is_named`.
    Threads {
        is_named: bool,
    },
}

/// A JVM that runs one thread at a time, a step at a time, and can undo its steps.
pub struct Machine<'p> {
    pub program: &'p Program,
    vm: Vm<'p>,
    listeners: Listeners,
    /// The initial state of this round.
    initial: Mark,
    /// How many library classes it has initialised ahead of the search.
    preloaded: usize,
    /// These two are as they were when its setup was run.
    setup_number: usize,
    late_literals: usize,
    merges_states: bool,
    /// Whether it keeps to [`Span::MainAlone`].
    ends_early: bool,
    /// Whether every execution is proved to end alike, once that has been tried.
    has_one_outcome: Option<bool>,
    setup_instructions: u64,
    filtered: FilteredWords,
}

impl<'p> Machine<'p> {
    /// Starts the program, and runs it up to its first thread start, data choice, failure or end.
    /// That is the initial state. Raising `stop` interrupts a long step, and fails each further one.
    ///
    /// The program's settings must have all that the `listeners` observe.
    pub fn launch(
        program: &'p Program,
        entry: &Entry,
        listeners: Listeners,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Fault> {
        program.note_main_class(&entry.class);
        let mut vm = Vm::new(program, linkage::entry_point(program, entry)?.id, library::link_native, stop)?;
        if program.settings.tracking != Tracking::default() {
            vm.reducer.levels.expose_now(Location::COUNTERS);
        }
        let mut machine = Machine {
            program,
            vm,
            listeners,
            initial: Mark::default(),
            preloaded: 0,
            setup_number: 0,
            late_literals: 0,
            setup_instructions: 0,
            merges_states: program.settings.merges_equivalent_states,
            ends_early: false,
            has_one_outcome: None,
            filtered: FilteredWords::default(),
        };
        rounds::begin(&mut machine)?;
        machine.setup_instructions = machine.instructions();
        Ok(machine)
    }

    /// A copy, in its initial state, that searches with another reduction and learns by itself. The
    /// reference search stays what it is.
    pub fn fork_with(&self, reduction: Reduction) -> Result<Self, Fault> {
        let reduction = if self.program.settings.is_reference() { Reduction::Reference } else { reduction };
        self.fork_learning(self.vm.reducer.levels.detached(reduction), |_| ())
    }

    /// A copy that merges no states, so that each thread keeps its number.
    pub fn fork_apart(&self) -> Result<Self, Fault> {
        self.fork_changed(|fork| fork.merges_states = false)
    }

    /// A copy, in its initial state, for a program with properties.
    pub fn fork_over(&self, span: Span) -> Result<Self, Fault> {
        self.fork_changed(|fork| {
            let watches =
                !matches!(span, Span::Threads { .. }) || self.program.settings.observed.sees_main_alone();
            if std::mem::replace(&mut fork.vm.watches_main_alone, watches) != watches {
                fork.vm.reducer.levels.forget_sharing();
                fork.setup_number = usize::MAX;
            }
            (fork.ends_early, fork.merges_states) =
                (span == Span::MainAlone, span == Span::Threads { is_named: false });
        })
    }

    /// Whether it is as it was launched, in that.
    pub fn spans_all(&self) -> bool {
        self.vm.watches_main_alone == self.program.settings.watches_from_start() && !self.ends_early
    }

    /// A copy, in its initial state, whose surroundings are changed.
    pub fn fork_varied(&self, variation: Variation) -> Result<Self, Fault> {
        self.fork_changed(|fork| {
            let levels = &fork.vm.reducer.levels;
            if let Change::Processors(_) = variation.change
                && levels.assumptions().has(Assumption::EnoughCarriers)
            {
                // Only then are the locks that a thread holds all monitors.
                levels.expose_from_setup(Location::WAITS);
            }
            // No other change makes a difference before there is a second thread.
            if !matches!(variation.change, Change::Nothing | Change::SpuriousWaits) {
                fork.setup_number = usize::MAX;
            }
            fork.vm.state.variation = variation;
        })
    }

    /// A copy, in its initial state, in which these locations are volatile.
    pub fn fork_mended(&self, locations: &[Location]) -> Result<Self, Fault> {
        let mend = |fork: &mut Self, location| drop(fork.vm.reducer.levels.demand(Fact::Mended(location)));
        self.fork_changed(|fork| locations.iter().for_each(|&location| mend(fork, location)))
    }

    /// An unreduced copy that rests at every access to anything shared, whatever has been learnt.
    pub fn fork_for_replay(&self) -> Result<Self, Fault> {
        self.fork_learning(self.vm.reducer.levels.for_replay(), |_| ())
    }

    /// An action begins at a visible operation, and so sooner in a replay than in the search. Only a replay without
    /// actions can stop a thread wherever the search did.
    pub fn split_actions(&mut self, splits: bool) {
        self.vm.reducer.levels.splits_actions = splits;
    }

    /// A copy that knows as much, and from now on learns by itself.
    fn fork_changed(&self, change: impl FnOnce(&mut Self)) -> Result<Self, Fault> {
        let levels = &self.vm.reducer.levels;
        self.fork_learning(levels.detached(levels.reduction()), change)
    }

    fn fork_learning(&self, levels: Levels, change: impl FnOnce(&mut Self)) -> Result<Self, Fault> {
        let mut fork = self.fork();
        (fork.vm.reducer.levels, fork.has_one_outcome) = (levels, None);
        change(&mut fork);
        fork.restart().and(Ok(fork))
    }

    /// Whether nothing looks at the states between the ends of executions, or at which thread is which.
    fn merges_states(&self) -> bool {
        let settings = &self.program.settings;
        self.merges_states
            && !self.vm.state.variation.is_weak
            && !self.vm.watches_main_alone
            && !settings.observed.has_actions()
            && !settings.observed.notes
            && self.vm.reducer.levels.reduction() == Reduction::Full
            && !self.needs_order()
    }

    #[inline]
    fn has_ended_early(&self) -> bool {
        self.ends_early && self.vm.state.threads.count() > 1
    }

    /// What it took to reach the initial state, counted as [`System::instructions`] does.
    pub fn setup_instructions(&self) -> u64 {
        self.setup_instructions
    }

    /// Returns to the initial state of this round.
    pub fn rewind_to_start(&mut self) {
        self.rewind(&self.initial.clone());
    }

    #[inline]
    pub fn view(&self) -> View<'_, 'p> {
        View::of(&self.vm)
    }

    /// Whether some listener says that the threads may stay as they are.
    pub fn lets_threads_wait(&self) -> bool {
        self.listeners.let_threads_wait(self.view())
    }

    /// For a property that looks at the current state.
    pub fn inquiry(&mut self) -> Inquiry<'_, 'p> {
        Inquiry(&mut self.vm)
    }

    /// Records from the current state on, or stops. Rewinding takes back what was recorded since the mark.
    pub fn set_recording(&mut self, is_on: bool) {
        self.vm.mode = if is_on { Mode::Record(Vec::new()) } else { Mode::Search };
        self.vm.shows_jumps = false;
    }

    /// Records with each jump, which shows the loops that a step goes through.
    pub fn record_loops(&mut self) {
        self.set_recording(true);
        self.vm.shows_jumps = true;
    }

    /// What has happened on the path since recording began.
    pub fn recorded(&self) -> &[Happening<'p>] {
        if let Mode::Record(happenings) = &self.vm.mode { happenings } else { &[] }
    }

    /// Hands over what has been recorded, and records on. Earlier marks no longer take any of it back.
    pub fn take_recorded(&mut self) -> Vec<Happening<'p>> {
        if let Mode::Record(happenings) = &mut self.vm.mode { std::mem::take(happenings) } else { Vec::new() }
    }

    /// Takes a step with recording on, and gives its moments too. `tracer` must have seen each earlier step of
    /// this thread on the path, or none.
    pub fn step_traced(
        &mut self,
        choice: Choice,
        tracer: &mut Tracer<'p>,
    ) -> Result<(Step, Vec<Moment<'p>>), Fault> {
        self.vm.begin_tracing(choice, tracer);
        let step = self.step(choice);
        let moments = self.vm.end_tracing(tracer);
        Ok((step?, moments))
    }

    /// What a step would do. The machine stays where it is.
    pub fn rehearse(&mut self, choice: Choice) -> Vec<Happening<'p>> {
        let (mark, outer) = (self.mark(), std::mem::replace(&mut self.vm.mode, Mode::Record(Vec::new())));
        // A fault ends the list early, and the search meets it too.
        let _ = self.step(choice);
        let happenings = self.take_recorded();
        self.vm.mode = outer;
        self.rewind(&mark);
        happenings
    }

    /// Takes a step, and appends what it prints to `output`.
    pub fn step_printing(&mut self, choice: Choice, output: &mut String) -> Result<Step, Fault> {
        self.vm.trail.output.captured = Some(std::mem::take(output));
        let step = self.step(choice);
        *output = self.vm.trail.output.captured.take().unwrap_or_default();
        step
    }

    /// What every step of this round has printed, in the order of the search, if the settings keep that.
    pub fn tree_output(&self) -> Option<String> {
        self.program.settings.keeps_tree_output.then(|| self.vm.trail.output.of_all_paths())
    }

    /// What `Settings::tracking` asked for, from the last round of the search.
    pub fn journal(&self) -> &str {
        self.vm.trail.journal.text()
    }

    /// What the steps searched so far have left in `Verify`'s counters.
    pub fn counters(&self) -> &BTreeMap<Counter, i32> {
        self.vm.trail.counters.values()
    }

    /// How the program ranks the state after the last step. Lower is better.
    pub fn take_user_rank(&mut self) -> i64 {
        self.vm.trail.counters.take_rank()
    }
}

/// These must be the listeners with which the machine was launched.
impl Inspector<Machine<'_>> for Listeners {
    #[inline]
    fn inspect(&self, event: Event, machine: &mut Machine<'_>, violations: &mut Vec<Violation>) {
        self.judge(event, machine.view(), violations);
    }

    fn expansions(&self) -> Expansions {
        if self.observed().races { Expansions::Branching } else { Expansions::None }
    }
}
