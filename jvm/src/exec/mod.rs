//! Runs one thread for one step.
//!
//! No Java state is on the Rust stack. An op changes nothing until it is sure to complete, so a thread can
//! rest before any op and run it again later, which is also how it blocks.

mod admission;
mod budget;
mod calls;
mod commit;
#[cfg(test)]
mod commutation;
mod env;
mod failure;
mod interpret;
mod linker;
mod maker;
pub mod native;
mod query;
mod recording;
mod run;
mod strands;
mod timeouts;
mod tracer;
mod trail;
mod waiting;
mod weak;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use interleaf_scheduler::{Choice, Fault, Step};

pub use env::Env;
pub use failure::{Failure, Halted, Thrown};
pub use maker::Maker;
pub use query::{Foresight, Refusal};
pub use recording::{Happening, RECORDED_FRAMES};
pub use tracer::{Activation, CallId, Deed, Moment, Tracer};
pub use trail::Counter;

use crate::ids::{MethodId, Ref};
use crate::location::Location;
use crate::operation::Effect;
use crate::program::{Program, Reduction, Variation};
use crate::reduce::{Actor, Audience, Early, Levels, Race, Reducer, Strands};
use crate::state::{Collector, Header, Initialization, Need, Rewind, Stage, State, StateMark, Walk};
use budget::Budget;
use calls::{Calls, WINDOW};
use linker::Linker;
use native::FindNative;
use query::Query;
use run::Ending;
use trail::Trail;

/// A step that allocates more than this is collected as it ends, which keeps deep paths small.
const TOLERATED_GARBAGE_WORDS: u32 = 24;

/// The objects that one step leaves are worth making old from this size on.
const MUCH_WORDS: u32 = 4096;

/// What the steps are taken for.
pub enum Mode<'p> {
    Search,
    /// To list what happens.
    Record(Vec<Happening<'p>>),
    /// To make a property's call, which will be undone.
    Query(Box<Query>),
}

/// The state, and the means to take a step in it.
pub struct Vm<'p> {
    pub program: &'p Program,
    pub state: State<'p>,
    pub reducer: Reducer<'p>,
    pub linker: Linker<'p>,
    pub mode: Mode<'p>,
    /// Whether a recording has each jump too.
    pub shows_jumps: bool,
    /// Whether the search begins before `main`, and sees what one thread does alone.
    pub watches_main_alone: bool,
    /// Present only in the execution that tries for a proof of one outcome. That is never rewound.
    pub strands: Option<Box<Strands>>,
    /// Present only during a traced step.
    tracer: Option<Box<Tracer<'p>>>,
    pub trail: Trail,
    /// The exception, if any, that the last step let end its thread.
    pub failure: Option<Box<Failure<'p>>>,
    /// What the last step did that listeners observe.
    pub observed: Vec<Happening<'p>>,
    /// The races of the last step with accesses that came before it, if a listener observes races.
    pub unordered: Vec<Race<'p>>,
    pub walk: Walk,
    /// Calls the user's entry method.
    entry: MethodId,
    budget: Budget<'p>,
    collector: Collector,

    // The running thread.
    actor: Actor,
    /// Nobody wants to know of its accesses to free locations.
    skips_free_accesses: bool,
    /// Nor of any others, apart from the reduction itself.
    is_routine: bool,
    /// Its operations follow Java's memory model, and not sequential consistency.
    is_weak: bool,
    /// An access needs no operation unless its object's header has one of these bits.
    access_mask: u64,
    /// A class can be used at once if its state has all of these.
    ready_mask: u64,
    calls: Calls,
    registers: Vec<u64>,
    /// What it was resting for, and the option picked, until an op takes them.
    resumed: Option<(Need, u32)>,
}

/// A point on a machine's current path.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    state: StateMark,
    recorded: u32,
}

impl<'p> Vm<'p> {
    /// With a main thread that has not run. Raising `stop` interrupts a long step, and fails each further one.
    pub fn new(
        program: &'p Program,
        entry: MethodId,
        find: FindNative,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Fault> {
        Vm::boot(
            Levels::new(program.settings.reduction),
            (program, entry, find, Variation::default()),
            Budget::new(program, stop),
        )
    }

    /// The same again, with all that this one has learnt.
    pub fn anew(&self, find: FindNative) -> Result<Self, Fault> {
        let mut vm = Vm::boot(
            self.reducer.levels.clone(),
            (self.program, self.entry, find, self.state.variation),
            self.budget.fork(),
        )?;
        (vm.trail.is_muted, vm.watches_main_alone) = (self.trail.is_muted, self.watches_main_alone);
        Ok(vm)
    }

    fn boot(
        levels: Levels,
        (program, entry, find, variation): (&'p Program, MethodId, FindNative, Variation),
        budget: Budget<'p>,
    ) -> Result<Self, Fault> {
        let parts = (
            State::new(program, variation),
            Reducer::new(levels),
            Linker::new(program, find),
            Trail::default(),
        );
        let mut vm = Vm::assemble(parts, entry, budget, 2 * WINDOW);
        for bottom in [program.known.run_main, program.known.run_thread] {
            vm.linker.load(program.method(bottom))?;
        }
        vm.effect().spawn(program.known.run_main, Ref::NULL, false)?;
        Ok(vm)
    }

    fn assemble(
        (state, reducer, linker, trail): (State<'p>, Reducer<'p>, Linker<'p>, Trail),
        entry: MethodId,
        budget: Budget<'p>,
        registers: usize,
    ) -> Self {
        let program = state.objects.program;
        Vm {
            program,
            state,
            reducer,
            linker,
            mode: Mode::Search,
            shows_jumps: false,
            watches_main_alone: program.settings.watches_from_start(),
            strands: None,
            tracer: None,
            trail,
            failure: None,
            observed: Vec::new(),
            unordered: Vec::new(),
            walk: Walk::default(),
            entry,
            budget,
            collector: Collector::default(),
            actor: Actor::default(),
            skips_free_accesses: true,
            is_routine: false,
            is_weak: false,
            access_mask: 0,
            ready_mask: Initialization::DONE,
            calls: Calls::new(program.settings.max_stack_depth),
            registers: vec![0; registers],
            resumed: None,
        }
    }

    /// A copy for another worker, between steps.
    pub fn fork(&self) -> Self {
        let Vm { state, reducer, linker, trail, entry, budget, registers, watches_main_alone, .. } = self;
        let parts = (state.fork(), reducer.fork(), linker.clone(), trail.fork());
        Vm {
            watches_main_alone: *watches_main_alone,
            ..Vm::assemble(parts, *entry, budget.fork(), registers.len())
        }
    }

    /// Only jumps, calls and steps are counted, as counting every op would slow them all.
    pub fn instructions(&self) -> u64 {
        self.budget.work
    }

    /// Whether steps have effects that outlive a rewind, and so must be taken in order.
    #[inline]
    pub fn is_ordered(&self) -> bool {
        self.reducer.levels.is_exposed(Location::COUNTERS)
    }

    /// Takes a step. `prepare` is called when its thread is ready to run.
    #[inline]
    pub fn step(
        &mut self,
        choice: Choice,
        prepare: impl FnOnce(&mut Self, &mut Vec<u64>) -> Result<(), Fault>,
    ) -> Result<Step, Fault> {
        self.budget.check_stop()?;
        self.claim(0)?;
        self.with_registers(|vm, registers| {
            vm.resume(choice, registers);
            prepare(vm, registers)?;
            vm.complete(registers)
        })
    }

    #[inline]
    fn with_registers<T>(&mut self, work: impl FnOnce(&mut Self, &mut Vec<u64>) -> T) -> T {
        let mut registers = std::mem::take(&mut self.registers);
        let result = work(self, &mut registers);
        self.registers = registers;
        result
    }

    /// Makes `choice.thread` the running thread.
    #[inline]
    fn resume(&mut self, choice: Choice, registers: &mut [u64]) {
        self.state.objects.heap.begin_step();
        self.state.threads.begin_step();
        self.reducer.begin_step(choice);
        self.budget.begin_step(&self.state.objects.heap);
        if self.is_ordered() {
            self.trail.begin_ordered_step(&mut self.state, choice, !matches!(self.mode, Mode::Search));
        }
        (self.actor.thread, self.failure) = (choice.thread, None);
        self.unordered.clear();
        let thread = self.state.threads.edit(choice.thread);
        thread.is_ahead = false;
        self.reducer.symmetry.begin_step(thread.need.until);
        self.resumed = Some((std::mem::take(&mut thread.need), choice.option));
        self.calls.resume(&self.state.frames, thread.top, registers);
        self.attend();
    }

    /// Runs the running thread to the end of its step, and puts it to rest.
    #[inline]
    fn complete(&mut self, registers: &mut Vec<u64>) -> Result<Step, Fault> {
        let mut ending = self.run(registers);
        if !self.reducer.end_step() {
            ending = ending.and(Ok(Ending::Abandoned));
        }
        let (has_rested, heap) = (ending == Ok(Ending::Rested), &self.state.objects.heap);
        // What a recording names must not move.
        if has_rested
            && heap.top() - heap.floor > TOLERATED_GARBAGE_WORDS
            && matches!(self.mode, Mode::Search)
            && self.strands.is_none()
        {
            self.collect(registers);
        }
        // Every state descends from this one, so its objects can be known by their addresses.
        if std::mem::replace(&mut self.state.globals.stage, Stage::Search) != Stage::Search {
            self.state.objects.heap.freeze();
            self.state.globals.first_top = self.state.objects.heap.top();
        } else if has_rested && self.has_built_much_alone() {
            self.state.objects.heap.freeze_again();
        }
        let thread = self.actor.thread;
        if has_rested {
            if self.state.threads[thread].elapsed != 0 && !self.stack().measures_time() {
                self.state.threads.edit(thread).elapsed = 0;
            }
            let old_top = self.state.objects.heap.old_top;
            self.state.threads.edit(thread).top =
                self.calls.save(&mut self.state.frames, &self.linker.map, registers, old_top);
        } else {
            let record = self.state.threads.edit(thread);
            let object = record.object;
            record.end();
            if self.reducer.symmetry.is_twin(thread) {
                // Its twins may still run on it.
                record.object = object;
            }
        }
        if self.state.variation.is_weak {
            self.settle(has_rested);
        }
        self.state.objects.heap.end_step();
        Ok(if ending? == Ending::Abandoned { Step::Abandoned } else { Step::Taken })
    }

    /// Hashing by address keeps apart the paths that have put equal objects in different places. That is cheaper
    /// than a walk only if the step leaves much, and few other states take it.
    #[inline]
    fn has_built_much_alone(&self) -> bool {
        let State { objects, threads, .. } = &self.state;
        let could_run = |(index, thread)| {
            index != self.actor.thread
                && threads.is_older_than_step(index)
                && self.state.waits().can_run(index, thread)
        };
        objects.heap.top() - objects.heap.floor > MUCH_WORDS && !threads.alive().any(could_run)
    }

    /// Works out who can tell what the running thread does. To be called when that may have changed.
    #[inline]
    fn attend(&mut self) {
        let (settings, thread) = (&self.program.settings, self.actor.thread);
        let audience = match self.mode {
            _ if self.state.is_in_setup() || self.state.threads[thread].quiet_depth > 0 => Audience::Nobody,
            Mode::Query(ref query) => query.audience(),
            _ if self.state.threads.count() > 1 || self.watches_main_alone => Audience::Others,
            _ if self.strands.as_ref().is_some_and(|strands| strands.has_begun()) => Audience::Others,
            _ => Audience::Trace,
        };
        let is_told = audience != Audience::Nobody && !matches!(self.mode, Mode::Search);
        self.actor.audience = audience;
        self.actor.shows = is_told || audience == Audience::Others && settings.observed.has_actions();
        self.actor.watch_mask = if is_told || audience == Audience::Others { Header::SHARED } else { 0 };
        self.is_weak = self.state.variation.is_weak && audience == Audience::Others;
        self.skips_free_accesses =
            !(is_told || settings.observed.has_accesses() || self.is_weak || self.strands.is_some());
        self.is_routine = self.skips_free_accesses
            && audience == Audience::Others
            && !(self.actor.shows || self.reducer.notes_uses)
            && (matches!(self.reducer.early, Early::Never)
                || self.state.threads.iter().all(|thread| !thread.is_ahead))
            && self.reducer.levels.reduction() == Reduction::Full;
        (self.access_mask, self.ready_mask) = if self.is_weak {
            (u64::MAX, Initialization::ALWAYS_DONE)
        } else {
            (self.actor.watch_mask, Initialization::DONE)
        };
        self.state.objects.heap.birth_flags = if settings.is_reference() {
            Header::born_shared(thread)
        } else if settings.observed.sees_local_objects() || self.strands.is_some() {
            Header::SHARED
        } else {
            0
        };
    }

    #[inline(always)]
    fn effect(&mut self) -> Effect<'_, 'p> {
        Effect { state: &mut self.state, thread: self.actor.thread }
    }

    #[inline]
    fn stack(&self) -> calls::Stack<'_, 'p> {
        self.calls.stack(&self.state.frames, &self.linker.map)
    }

    /// Fails unless the memory limit lets the machine grow by this many bytes.
    #[inline]
    fn claim(&mut self, bytes: usize) -> Result<(), Fault> {
        let held = self.bytes();
        self.budget.claim(held, bytes, &self.state.objects.heap, &self.walk)
    }
}

impl Rewind for Vm<'_> {
    type Mark = Mark;

    #[inline]
    fn mark(&self) -> Mark {
        let Vm {
            state,
            mode,
            // These never change, or outlive a rewind on purpose.
            program: _,
            entry: _,
            shows_jumps: _,
            watches_main_alone: _,
            strands: _,
            reducer: _,
            linker: _,
            trail: _,
            budget: _,
            // These last for one step.
            tracer: _,
            failure: _,
            observed: _,
            unordered: _,
            walk: _,
            collector: _,
            actor: _,
            skips_free_accesses: _,
            is_routine: _,
            is_weak: _,
            access_mask: _,
            ready_mask: _,
            calls: _,
            registers: _,
            resumed: _,
        } = self;
        Mark {
            state: state.mark(),
            recorded: if let Mode::Record(happenings) = mode { happenings.len() as u32 } else { 0 },
        }
    }

    #[inline]
    fn rewind(&mut self, Mark { state, recorded }: &Mark) {
        self.state.rewind(state);
        self.failure = None;
        self.unordered.clear();
        if let Mode::Record(happenings) = &mut self.mode {
            happenings.truncate(*recorded as usize);
        }
    }

    fn condense(&mut self, mark: &Mark) {
        self.state.condense(&mark.state);
    }

    #[inline]
    fn bytes(&self) -> usize {
        self.state.bytes() + self.trail.counters.bytes()
    }
}
