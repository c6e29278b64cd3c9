//! Follows calls and local variables through a replay. A search has no tracer, and its interpreter no hook for one.

mod moment;
mod shadow;
mod thinning;

use std::sync::Arc;

use interleaf_scheduler::Choice;
use rustc_hash::{FxHashMap, FxHashSet};

pub use moment::{Activation, CallId, Deed, Moment};

use super::calls::Stack;
use super::{RECORDED_FRAMES, Vm};
use crate::code::{Code, Op, Pc};
use crate::ids::{ClassId, MethodId, Ref};
use crate::operation::What;
use crate::program::{CodeMap, Program};
use crate::state::{Cell, State};
use shadow::{Owner, Shadow, Slot};

/// Of a run of library frames, a stack keeps this many from the top, and the outermost.
const LIBRARY_FRAMES: usize = 8;
/// Frames further down have no locals.
const FRAMES_WITH_LOCALS: usize = 24;

/// Once the stacks have this many frames together, each further one ends after so many of the user's.
const FRAMES_BEFORE_SAVING: (usize, usize) = (1 << 17, 6);

/// Writes down what the threads of one path do, and the calls in which they do it.
pub struct Tracer<'p> {
    program: &'p Program,
    own: Arc<FxHashSet<ClassId>>,
    owners: FxHashMap<MethodId, Owner<'p>>,
    thread: u32,
    /// The running thread's frames, the outermost first, and those of the others.
    frames: Vec<Shadow<'p>>,
    resting: FxHashMap<u32, Vec<Shadow<'p>>>,
    moments: Vec<Moment<'p>>,
    calls: CallId,
    frames_written: usize,
    /// What the library has read in this step since a call last began or ended. To read it again is no news.
    library_reads: FxHashSet<Cell>,
    thrown: Ref,
}

impl<'p> Tracer<'p> {
    /// The classes that are not the user's `own` are the library.
    pub fn new(program: &'p Program, own: Arc<FxHashSet<ClassId>>) -> Self {
        let (owners, frames, resting, moments, library_reads) = Default::default();
        let thrown = Ref::NULL;
        Tracer {
            program,
            own,
            owners,
            thread: 0,
            frames,
            resting,
            moments,
            calls: 0,
            frames_written: 0,
            library_reads,
            thrown,
        }
    }

    fn push(&mut self, code: &'p Code, pc: Pc) -> &mut Shadow<'p> {
        let owner =
            self.owners.entry(code.method).or_insert_with(|| Owner::of(self.program, code, &self.own));
        let frame = Shadow::new(self.program, code, pc, owner.clone(), &self.frames);
        self.frames.push_mut(frame)
    }

    fn begin_step(&mut self, thread: u32, state: &State<'p>, code: &CodeMap<'p>) {
        self.thread = thread;
        self.library_reads.clear();
        self.frames = self.resting.remove(&thread).unwrap_or_default();
        if self.frames.is_empty() {
            for saved in Vec::from_iter(state.frames.chain(state.threads[thread].top)).into_iter().rev() {
                let values = state.frames.values(saved);
                self.push(code.code_at(saved.frame.pc), saved.frame.pc)
                    .resume(values.map(|(live, word)| (live.register, Slot { word, is_ref: live.is_ref })));
            }
        }
    }

    fn end_step(&mut self, state: &State<'p>) -> Vec<Moment<'p>> {
        if state.threads[self.thread].is_alive() && !self.frames.is_empty() {
            self.add(Deed::Rests);
        }
        self.resting.insert(self.thread, std::mem::take(&mut self.frames));
        std::mem::take(&mut self.moments)
    }

    /// Catches up with the calls that have begun, or that an exception has ended, since the last op.
    fn catch_up(&mut self, stack: Stack<'_, 'p>, depth: usize, registers: &[u64]) {
        while self.frames.len() > depth {
            self.leave(|_, thrown| Deed::Throws(thrown));
        }
        // The machine may stack up several calls at once.
        let missing = depth - self.frames.len();
        if missing > 1 {
            for pc in Vec::from_iter(stack.pcs().take(missing).skip(1)).into_iter().rev() {
                self.push(stack.code.code_at(pc), pc);
            }
        }
        if missing > 0 {
            let (code, pc) = stack.current();
            self.push(code, pc).begin(registers);
        }
    }

    fn leave(&mut self, outcome: impl FnOnce(&Shadow<'p>, Ref) -> Deed) {
        if let Some(top) = self.frames.last().filter(|top| top.id.is_some()) {
            self.write_down(self.frames.len(), outcome(top, self.thrown));
            self.library_reads.clear();
        }
        self.frames.pop();
    }

    pub(super) fn note(&mut self, what: &What) {
        match *what {
            What::Throw(exception) => self.thrown = exception,
            What::Read(cell, _) => {
                let is_final = self.program.field_of(cell.location).is_some_and(|field| field.is_final());
                let top = self.frames.iter().rfind(|frame| !matches!(frame.owner, Owner::Machine));
                let is_library = top.is_some_and(|top| matches!(top.owner, Owner::Library));
                if is_final || is_library && !self.library_reads.insert(cell) {
                    return;
                }
            }
            _ => {}
        }
        self.add(Deed::Does(what.clone()));
    }

    /// Writes down the calls around a deed that are not written down yet, and then the deed.
    fn add(&mut self, deed: Deed) {
        let known = self.frames.iter().rposition(|frame| frame.id.is_some()).map_or(0, |index| index + 1);
        for index in known..self.frames.len() {
            if self.frames[index].is_call {
                self.frames[index].id = Some(self.calls);
                self.calls += 1;
                self.write_down(index + 1, Deed::Enters(self.frames[index].argument_values(self.program)));
            }
        }
        self.write_down(self.frames.len(), deed);
    }

    fn write_down(&mut self, depth: usize, deed: Deed) {
        let (program, own) = (self.program, &self.own);
        thinning::thin_out(&mut self.moments, |moment| {
            let is_own_field =
                |cell: Cell| program.field_of(cell.location).is_some_and(|field| own.contains(&field.class));
            moment.stack.first().is_some_and(|top| top.is_own)
                || matches!(moment.deed, Deed::Does(What::Read(cell, _) | What::Write(cell, _)) if is_own_field(cell))
        });
        let (mut stack, mut library_run) = (Vec::new(), 0);
        let mut own_frames_left = if self.frames_written < FRAMES_BEFORE_SAVING.0 {
            RECORDED_FRAMES
        } else {
            FRAMES_BEFORE_SAVING.1
        };
        for frame in self.frames[..depth].iter().rev() {
            let is_kept = match frame.owner {
                Owner::Machine => continue,
                Owner::User(_) => true,
                Owner::Reference(_) => library_run > 0 || stack.is_empty(),
                Owner::Library => library_run < LIBRARY_FRAMES || frame.is_call,
            };
            library_run = if matches!(frame.owner, Owner::Library) { library_run + 1 } else { 0 };
            stack.extend(is_kept.then(|| frame.activation(program, stack.len() < FRAMES_WITH_LOCALS)));
            own_frames_left -= usize::from(matches!(frame.owner, Owner::User(_)));
            if stack.len() == RECORDED_FRAMES || own_frames_left == 0 {
                break;
            }
        }
        self.frames_written += stack.len();
        self.moments.push(Moment { thread: self.thread, stack, deed });
    }

    /// Passes each reference that a collection in this step may move through `keep`.
    pub(super) fn move_refs(&mut self, keep: &mut dyn FnMut(Ref) -> Ref) {
        let visit = &mut |object: &mut Ref| *object = keep(*object);
        self.moments.iter_mut().for_each(|moment| moment.for_each_ref(visit));
        self.frames.iter_mut().for_each(|frame| frame.for_each_ref(visit));
        visit(&mut self.thrown);
        self.library_reads.clear();
    }
}

impl<'p> Vm<'p> {
    /// Lends the machine a tracer for the step that `choice` begins.
    pub fn begin_tracing(&mut self, choice: Choice, tracer: &mut Tracer<'p>) {
        let mut lent = std::mem::replace(tracer, Tracer::new(self.program, tracer.own.clone()));
        lent.begin_step(choice.thread, &self.state, &self.linker.map);
        self.tracer = Some(Box::new(lent));
    }

    /// Gives the tracer back, and what it has written down.
    pub fn end_tracing(&mut self, tracer: &mut Tracer<'p>) -> Vec<Moment<'p>> {
        *tracer = *self.tracer.take().expect("tracing has begun");
        tracer.end_step(&self.state)
    }

    /// To be called before each op of a traced step, with the registers of its frame.
    pub(super) fn trace(&mut self, op: &Op, registers: &[u64]) {
        let Some(tracer) = &mut self.tracer else { return };
        let (program, depth) = (self.program, self.calls.depth() as usize + 1);
        if tracer.frames.len() != depth {
            tracer.catch_up(self.calls.stack(&self.state.frames, &self.linker.map), depth, registers);
        }
        tracer.frames[depth - 1].advance(self.calls.pc, registers);
        match *op {
            Op::Return { from } => {
                tracer.leave(|top, _| Deed::Returns(top.result(program, registers[usize::from(from)])))
            }
            Op::ReturnVoid => tracer.leave(|_, _| Deed::Returns(None)),
            _ => {}
        }
    }
}
