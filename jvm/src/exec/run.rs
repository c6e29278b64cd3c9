//! The loop around the interpreter: calls that the machine makes, exceptions, and long steps.

use std::fmt::Write;

use interleaf_classfile::Body;
use interleaf_classfile::arithmetic::Word;
use interleaf_scheduler::Fault;

use super::{Failure, Halted, Maker, Mode, Thrown, Vm};
use crate::code::Op;
use crate::ids::{MethodId, Ref};
use crate::linkage::Misfit;
use crate::location::Site;
use crate::operation::{Flow, Stop, What};
use crate::program::layout::mirror;
use crate::reduce::Audience;
use crate::state::frames::Frame;
use crate::state::weak::Channel;
use crate::state::{Initialization, Until};

/// Jumps and calls between a step's first checks for an endless loop.
const FIRST_FUEL: u32 = 512;

/// Enough for most programs to reach their initial state without one.
const SETUP_FUEL: u32 = 1 << 20;

/// A step ends after this many jumps and calls even if it makes progress, so that other threads run.
const LONGEST_STEP: u64 = 1 << 23;

/// The limits are looked at after this many jumps and calls at the most.
const FUEL_SLICE: u32 = 1 << 16;

/// Frames of the Java stack in a fault's message.
const FRAMES_SHOWN: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Rested,
    Ended,
    Abandoned,
}

/// Brent's cycle detection over the checkpoints of one step.
#[derive(Default)]
struct Progress {
    landmark: Option<u128>,
    checkpoints: u64,
    spent: u64,
    /// The fuel that is left for later slices, before the next check for a loop.
    reserve: u32,
    /// The most fuel in one slice.
    largest_slice: u32,
}

impl Progress {
    /// Gives the first slice of `fuel`.
    #[inline]
    fn slice(&mut self, fuel: u32) -> u32 {
        self.reserve = fuel.saturating_sub(self.largest_slice);
        fuel.min(self.largest_slice)
    }
}

impl<'p> Vm<'p> {
    #[inline]
    pub(super) fn run(&mut self, registers: &mut Vec<u64>) -> Result<Ending, Fault> {
        let mut progress =
            Progress { largest_slice: if self.shows_jumps { 1 } else { FUEL_SLICE }, ..Progress::default() };
        self.budget.fuel = progress.slice(if self.state.is_in_setup() { SETUP_FUEL } else { FIRST_FUEL });
        loop {
            let (mut ops, fuel) = (std::mem::take(&mut self.linker.ops), self.budget.fuel);
            let Err(stop) = if self.tracer.is_some() {
                self.interpret::<true>(&mut ops, registers)
            } else {
                self.interpret::<false>(&mut ops, registers)
            };
            self.budget.work += u64::from(fuel - self.budget.fuel) + 1;
            self.linker.ops = ops;
            if matches!(stop, Stop::Rest) {
                return Ok(Ending::Rested);
            }
            match self.handle(stop, registers, &mut progress) {
                Ok(Some(ending)) => return Ok(ending),
                Ok(None) => {}
                Err(fault) => return Err(self.locate(fault)),
            }
        }
    }

    #[inline(never)]
    fn handle(
        &mut self,
        stop: Stop,
        registers: &mut Vec<u64>,
        progress: &mut Progress,
    ) -> Result<Option<Ending>, Fault> {
        match stop {
            Stop::Rest => return Ok(Some(Ending::Rested)),
            Stop::Pause => {
                self.calls.pc += 1;
                return Ok(Some(Ending::Rested));
            }
            Stop::End => return Ok(Some(Ending::Ended)),
            Stop::Abandon => return Ok(Some(Ending::Abandoned)),
            Stop::Fault(fault) => return Err(*fault),
            Stop::Throw(exception) if self.halt_before_throwing(exception).is_err() => {
                return Ok(Some(Ending::Rested));
            }
            Stop::Throw(exception) => self.throw(exception, registers)?,
            Stop::Raise(exception) => self.raise(exception.0, exception.1, registers)?,
            Stop::NullPointer => self.raise("java/lang/NullPointerException", None, registers)?,
            Stop::Call(call) => self.upcall(call.method, &call.arguments, call.retries, registers)?,
            Stop::Link => self.link(registers)?,
            Stop::Collect => self.keep_limits(registers, true)?,
            Stop::GrowStack => self.calls.grow(registers),
            Stop::Checkpoint => return Ok(self.must_yield(registers, progress)?.then_some(Ending::Rested)),
        }
        Ok(None)
    }

    fn link(&mut self, registers: &mut Vec<u64>) -> Result<(), Fault> {
        let pc = self.calls.pc;
        match self.linker.link(pc, &registers[self.calls.base as usize..], &mut self.state.objects) {
            Ok(None) => {}
            Ok(Some(probe)) => {
                let method = self.linker.map.position(pc).method;
                if let (Body::File(_, index), false) = (&method.body, self.is_hypothetical()) {
                    self.program.activity.note_probe(method.class, *index, probe);
                    self.linker.disarm(pc);
                }
                self.calls.pc += 1;
            }
            Err(Misfit { error: error @ Some(_), fault }) => {
                let (class, message) =
                    Misfit { error, fault: self.locate(fault) }.into_error(self.program)?;
                self.raise(class, Some(message), registers)?;
            }
            Err(misfit) => return Err(misfit.fault),
        }
        Ok(())
    }

    fn keep_limits(&mut self, registers: &mut [u64], collects: bool) -> Result<(), Fault> {
        self.budget.check_stop()?;
        self.claim(0)?;
        if collects {
            self.collect(registers);
            self.budget.check_heap(&self.state.objects.heap, 0)?;
        }
        Ok(())
    }

    pub(super) fn collect(&mut self, registers: &mut [u64]) {
        // It knows objects by their addresses.
        self.strands.iter_mut().filter(|strands| strands.has_begun()).for_each(|strands| strands.refute());
        let Vm { collector, state, calls, linker, mode, observed, unordered, reducer, tracer, .. } = self;
        collector.collect(state, |keep| {
            for (frame, live) in (0..=calls.frames.len()).map(|index| calls.frame(&linker.map, index)) {
                for live in live.iter().filter(|live| live.is_ref) {
                    let register = &mut registers[frame.base as usize + usize::from(live.register)];
                    *register = keep(Ref::from_word(*register)).word();
                }
            }
            let recorded = if let Mode::Record(happenings) = mode { &mut happenings[..] } else { &mut [] };
            let named = recorded.iter_mut().chain(observed).flat_map(|happening| happening.what.refs_mut());
            let racy = unordered.iter_mut().map(|race| &mut race.cell.object);
            named.chain(racy).chain(reducer.refs_mut()).for_each(|object| *object = keep(*object));
            tracer.iter_mut().for_each(|tracer| tracer.move_refs(keep));
        });
        self.budget.note_collection(&self.state.objects.heap);
    }

    /// Whether the step has come back to where it was, or has kept other threads waiting for too long.
    fn must_yield(&mut self, registers: &mut [u64], progress: &mut Progress) -> Result<bool, Fault> {
        self.keep_limits(registers, self.budget.make_room(&self.state.objects.heap, 0).is_err())?;
        if self.shows_jumps {
            self.show(|| What::Jump);
        }
        if progress.reserve > 0 {
            self.budget.fuel = progress.slice(progress.reserve);
            return Ok(false);
        }
        let (mark, floor) = (self.state.frames.mark(), self.state.objects.heap.floor);
        let top = self.calls.save(&mut self.state.frames, &self.linker.map, registers, floor);
        let (hash, words) = self.walk.hash_progress(&self.state, top);
        self.state.frames.rewind(mark);
        let fuel = FIRST_FUEL.max(((words + self.calls.frames.len() * 8) * 16).min(1 << 26) as u32);
        self.budget.fuel = progress.slice(fuel);
        progress.checkpoints += 1;
        progress.spent += u64::from(fuel);
        let has_looped = progress.landmark == Some(hash);
        if progress.checkpoints.is_power_of_two() {
            progress.landmark = Some(hash);
        }
        // A loop that only counts in a filtered field closes once its states are matched.
        let must_end = self.actor.audience == Audience::Others
            || matches!(self.mode, Mode::Query(_))
            || self.program.has_filters();
        Ok(has_looped || must_end && progress.spent > LONGEST_STEP)
    }

    /// Pushes a frame for `method` on the running thread. If it `retries`, the current op is run again afterwards.
    pub fn upcall(
        &mut self,
        method: MethodId,
        arguments: &[u64],
        retries: bool,
        registers: &mut Vec<u64>,
    ) -> Result<(), Fault> {
        let (entry, calls) = (self.linker.load(self.program.method(method))?, &mut self.calls);
        let (resume, offset) = match self.linker.ops[calls.pc as usize] {
            Op::Native { args, .. } if !retries => (calls.pc + 1, args.into()),
            _ => (calls.pc, self.linker.map.code_at(calls.pc).registers),
        };
        calls.frames.push(Frame { pc: calls.pc, resume, base: calls.base });
        (calls.pc, calls.base) = (entry, calls.base + offset);
        calls.grow(registers);
        registers[calls.base as usize..][..arguments.len()].copy_from_slice(arguments);
        Ok(())
    }

    /// Goes on if the class may be used, and otherwise has it initialised (JVMS 5.5) and the op run again.
    #[inline(always)]
    pub(super) fn require_initialized(&mut self, mirror: Ref) -> Flow<()> {
        let state = self.state.objects.heap.get(mirror, mirror::INIT_STATE);
        if state & self.ready_mask == self.ready_mask { Ok(()) } else { self.initialize(mirror) }
    }

    #[cold]
    fn initialize(&mut self, mirror: Ref) -> Flow<()> {
        let (program, objects, own) =
            (self.program, &mut self.state.objects, Initialization::Running(self.actor.thread));
        let Some(responsible) = objects.mirrored(mirror).initialized_by.map(|id| program.class(id)) else {
            return Ok(());
        };
        let theirs = objects.eternal().mirror(responsible)?;
        match objects.initialization(theirs) {
            Initialization::AlwaysDone => objects.eternal().mark_always_initialized(mirror),
            Initialization::Done if self.is_weak => self.acquire(theirs, Channel::Initialization),
            Initialization::Done => {}
            _ if objects.initialization(mirror) == own => {
                self.tell_strands(|strands, at| strands.reenter(at, mirror))?
            }
            // The user's initialiser may need this very class, which can deadlock.
            _ if responsible.runs_users_initializer => {
                return Err(Stop::call_and_retry(program.known.initialize, &[mirror.word()]));
            }
            state if state == own => {}
            _ => return Err(Stop::call_and_retry(program.known.initialize, &[theirs.word()])),
        }
        Ok(())
    }

    /// Stacks up the calls that initialise the class, construct the exception and throw it.
    fn raise(&mut self, class: &str, message: Option<String>, registers: &mut Vec<u64>) -> Result<(), Fault> {
        let program = self.program;
        let constructor = program.named_method(class, "<init>(Ljava/lang/String;)V")?;
        let class = program.class(constructor.class);
        let message = message.map(|text| Maker(self).string(&text)).transpose()?.unwrap_or_default();
        let objects = &mut self.state.objects;
        let (exception, mirror) =
            (objects.new_object(class, Site::MACHINE), objects.eternal().mirror(class)?);
        self.upcall(program.known.toss, &[exception.word()], true, registers)?;
        self.upcall(constructor.id, &[exception.word(), message.word()], true, registers)?;
        if let Err(Stop::Call(initialize)) = self.require_initialized(mirror) {
            self.upcall(initialize.method, &initialize.arguments, true, registers)?;
        }
        Ok(())
    }

    /// Rests before the throw, with a failure, if the settings object to it. The next step throws.
    #[cold]
    fn halt_before_throwing(&mut self, exception: Ref) -> Flow<()> {
        let (program, class, thread) =
            (self.program, self.state.objects.class_of(exception), self.actor.thread);
        let halted = if self.state.threads[thread].quiet_depth > 0 {
            return Ok(());
        } else if program.settings.observed.assertions && program.extends(class, "java/lang/AssertionError") {
            Halted::Assertion
        } else if program.settings.halt_on_throw.as_ref().is_some_and(|names| names(&class.dotted_name())) {
            Halted::Named
        } else {
            return Ok(());
        };
        if self.state.is_in_setup() {
            return Err(Stop::Rest);
        }
        self.choose(Until::Choice(1)).map(drop).inspect_err(|_| {
            self.failure =
                Some(Box::new(Failure { thread, chain: vec![self.thrown(exception)], halted: Some(halted) }));
        })
    }

    pub(super) fn thrown(&self, exception: Ref) -> Thrown<'p> {
        Thrown::new(&self.state.objects, &self.linker.map, exception, None)
    }

    fn throw(&mut self, exception: Ref, registers: &mut [u64]) -> Result<(), Fault> {
        self.show(|| What::Throw(exception));
        let (program, class) = (self.program, self.state.objects.class_of(exception));
        loop {
            let code = self.linker.map.code_at(self.calls.pc);
            let catches = |caught: &String| program.extends(class, caught);
            let handler = code
                .handlers_at(self.calls.pc)
                .find(|(handler, _)| handler.class.as_ref().is_none_or(catches));
            if let Some((handler, landing)) = handler {
                if handler.class.is_some() && class.name.ends_with("Error") {
                    self.note_caught_error(exception);
                }
                registers[self.calls.base as usize + usize::from(code.exception_register())] =
                    exception.word();
                self.calls.pc = landing;
                return Ok(());
            }
            let Some(caller) = self.calls.pop(&self.state.frames, registers) else {
                return Err(Fault::Unsupported(format!(
                    "the machine's own code failed: {}",
                    self.thrown(exception)
                )));
            };
            (self.calls.pc, self.calls.base) = (caller.pc, caller.base);
        }
    }

    /// The running frame is about to catch it.
    #[cold]
    fn note_caught_error(&self, error: Ref) {
        let (catcher, activity) = (self.linker.map.position(self.calls.pc), &self.program.activity);
        let Thrown { class, text, stack } = self.thrown(error);
        if !(catcher.is_users() || crate::jdk::drops_errors(&catcher.class.name, &catcher.method.name)) {
            return;
        }
        if class != "java.lang.AssertionError" {
            activity.note_caught_linkage_error(&text, catcher.class.dotted_name(), catcher.file_and_line());
        } else if let Some(origin) = stack.first().filter(|origin| origin.is_users()) {
            activity.note_caught_assertion(origin.file_and_line());
        }
    }

    /// Adds to a fault the Java stack that ran into it.
    #[cold]
    fn locate(&self, mut fault: Fault) -> Fault {
        if let Fault::Unsupported(message) | Fault::BadInput(message) = &mut fault {
            for position in self.stack().shown().take(FRAMES_SHOWN) {
                let _ = write!(message, "\n\tat {position}");
            }
        }
        fault
    }
}
