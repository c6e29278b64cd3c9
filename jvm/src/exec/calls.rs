//! The running thread's call stack. A step restores the top frame, and the others only if it returns to them.

use interleaf_classfile::Insn;

use crate::code::{Code, Live, Pc};
use crate::jdk::{self, Role};
use crate::program::{CodeMap, Position, Program};
use crate::state::frames::{Frame, NO_FRAME, SavedFrames, SavedId};

/// Registers that an op can name, and so that there must be above each frame's base.
pub const WINDOW: usize = 1 << 16;

pub struct Calls {
    /// Of the current frame.
    pub pc: Pc,
    pub base: u32,
    /// Its callers, as far as they are restored, the outermost first.
    pub frames: Vec<Frame>,
    /// No thread's stack overflows with fewer frames.
    pub least_limit: u32,
    /// The callers of those, and how many they are.
    saved: SavedId,
    saved_depth: u32,
}

impl Calls {
    pub fn new(max_depth: u32) -> Self {
        Calls {
            pc: 0,
            base: 0,
            frames: Vec::new(),
            least_limit: max_depth / 8,
            saved: NO_FRAME,
            saved_depth: 0,
        }
    }

    #[inline]
    pub fn resume(&mut self, saved: &SavedFrames<'_>, top: SavedId, registers: &mut [u64]) {
        self.saved = top;
        self.frames.clear();
        let top = self.restore(saved, registers).expect("only a live thread is chosen");
        (self.pc, self.base) = (top.pc, top.base);
    }

    /// The restored frame at `index`, counting from the outermost to the current one, and its live registers.
    #[inline(always)]
    pub fn frame<'p>(&self, code: &CodeMap<'p>, index: usize) -> (Frame, &'p [Live]) {
        let Some(&frame) = self.frames.get(index) else {
            return (
                Frame { pc: self.pc, resume: self.pc, base: self.base },
                code.code_at(self.pc).live(self.pc),
            );
        };
        // The arguments of a call belong to the callee.
        let own = self.frames.get(index + 1).map_or(self.base, |callee| callee.base) - frame.base;
        let live = code.code_at(frame.pc).live(frame.pc);
        let arguments = live.iter().rev().take_while(|live| u32::from(live.register) >= own).count();
        (frame, &live[..live.len() - arguments])
    }

    /// Saves the restored frames, and gives the top one. Objects from `old_top` on are young.
    #[inline]
    pub fn save<'p>(
        &self,
        saved: &mut SavedFrames<'p>,
        code: &CodeMap<'p>,
        registers: &[u64],
        old_top: u32,
    ) -> SavedId {
        let mut top = self.saved;
        for index in 0..self.frames.len() + 1 {
            let (frame, live) = self.frame(code, index);
            top = saved.save(top, frame, live, &registers[frame.base as usize..], old_top);
        }
        top
    }

    /// Takes the current frame's caller off the stack.
    #[inline(always)]
    pub fn pop(&mut self, saved: &SavedFrames<'_>, registers: &mut [u64]) -> Option<Frame> {
        match self.frames.pop() {
            Some(frame) => Some(frame),
            None => self.restore(saved, registers),
        }
    }

    #[inline(never)]
    fn restore(&mut self, saved: &SavedFrames<'_>, registers: &mut [u64]) -> Option<Frame> {
        let top = saved.get(self.saved)?;
        let own = &mut registers[top.frame.base as usize..];
        for (live, value) in saved.values(top) {
            own[usize::from(live.register)] = value;
        }
        (self.saved, self.saved_depth) = (top.caller, top.depth - 1);
        Some(top.frame)
    }

    /// How many frames are below the current one.
    #[inline(always)]
    pub fn depth(&self) -> u32 {
        self.saved_depth + self.frames.len() as u32
    }

    /// Makes room for the current frame's registers.
    pub fn grow(&self, registers: &mut Vec<u64>) {
        let needed = self.base as usize + WINDOW;
        if registers.len() < needed {
            registers.resize(needed + self.base as usize, 0);
        }
    }

    #[inline]
    pub fn stack<'a, 'p>(&'a self, saved: &'a SavedFrames<'p>, code: &'a CodeMap<'p>) -> Stack<'a, 'p> {
        Stack { calls: self, saved, code }
    }
}

/// The whole stack, to look at.
#[derive(Clone, Copy)]
pub struct Stack<'a, 'p> {
    calls: &'a Calls,
    saved: &'a SavedFrames<'p>,
    pub code: &'a CodeMap<'p>,
}

impl<'a, 'p> Stack<'a, 'p> {
    /// Where each frame is, the current one first.
    pub fn pcs(self) -> impl Iterator<Item = Pc> {
        let restored = self.calls.frames.iter().rev().map(|frame| frame.pc);
        [self.calls.pc].into_iter().chain(restored).chain(self.saved.pcs(self.calls.saved))
    }

    /// The current frame's code, and its place in that.
    pub fn current(self) -> (&'p Code, Pc) {
        (self.code.code_at(self.calls.pc), self.calls.pc)
    }

    /// Whether the running code belongs to none of the library's actions, signals or receipts.
    #[inline(always)]
    pub fn is_apart(self) -> bool {
        let role_at = |pc| self.code.code_at(pc).role;
        match role_at(self.calls.pc) {
            Role::Part => self.nearest_callers_role() == Role::Apart,
            role => role == Role::Apart,
        }
    }

    #[inline(never)]
    fn nearest_callers_role(self) -> Role {
        let role_of = |pc| Some(self.code.code_at(pc).role).filter(|&role| role != Role::Part);
        let restored = self.calls.frames.iter().rev().find_map(|frame| role_of(frame.pc));
        restored.or_else(|| self.saved.pcs(self.calls.saved).find_map(role_of)).unwrap_or(Role::Apart)
    }

    /// Top first, as a stack trace shows it.
    pub fn shown(self) -> impl Iterator<Item = Position<'p>> {
        self.code.shown(self.pcs())
    }

    /// Top first, for asking on whose behalf a native runs.
    pub fn callers(self) -> impl Iterator<Item = Position<'p>> {
        self.code.callers(self.pcs())
    }

    /// Whether the running code belongs to an addition of the JDK's atomics, whose caller drops the result.
    pub fn drops_result_of_atomic(self, program: &Program) -> bool {
        let is_addition = |&pc: &Pc| {
            let method = program.method(self.code.code_at(pc).method);
            jdk::only_adds(&program.class(method.class).name, &method.name)
        };
        self.drops_result(self.pcs().take_while(is_addition).count())
    }

    /// Whether the frame so many below the top throws away the result of the call that it is in.
    pub fn drops_result(self, below: usize) -> bool {
        self.pcs().nth(below).is_some_and(|pc| {
            let code = self.code.code_at(pc);
            matches!(code.bytecode.insns[code.origin(pc) as usize..], [Insn::Invoke(..), Insn::Pop(_), ..])
        })
    }

    /// Whether a library method on it reads the clock.
    pub fn measures_time(self) -> bool {
        self.pcs().any(|pc| self.code.code_at(pc).reads_clock)
    }
}
