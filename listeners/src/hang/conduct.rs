//! What one thread does in a set of states.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use interleaf_jvm::{Loop, MethodId, Position, Program, View};
use rustc_hash::FxHashMap;

/// A frame of the user's, and the offsets at which it has been seen.
type Span = (MethodId, RangeInclusive<u16>);

#[derive(Default)]
pub(super) struct Conduct {
    pub runs_users_code: bool,
    pub prints: bool,
    pub changes_locals: bool,
    /// The frames that it never leaves, outermost first. `None` until it has been seen.
    frames: Option<Vec<Span>>,
    /// The loops around those, innermost first, each with the depth of its frame.
    loops: OnceCell<Vec<(usize, Loop)>>,
    /// For each point at which it rests, the hash of its frames there.
    locals: FxHashMap<Vec<[u32; 3]>, u128>,
}

/// A thread's wait or loop, with the calls that lead to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Whereabouts {
    thread: u32,
    frames: Vec<Span>,
    is_wait: bool,
}

/// Outermost first.
fn users_frames(stack: &[Position]) -> Vec<(MethodId, u16)> {
    stack.iter().rev().filter(|frame| frame.is_users()).map(|frame| (frame.method.id, frame.offset)).collect()
}

impl Conduct {
    /// `stack` must be whole.
    pub fn note_place(&mut self, stack: &[Position]) {
        let (seen, is_first) = (users_frames(stack), self.frames.is_none());
        let frames =
            self.frames.get_or_insert_with(|| seen.iter().map(|&(method, at)| (method, at..=at)).collect());
        let is_same = |((method, span), seen): &(&Span, &(MethodId, u16))| {
            (*method, span.clone()) == (seen.0, seen.1..=seen.1)
        };
        let same = frames.iter().zip(&seen).take_while(is_same).count();
        self.runs_users_code |= same < frames.len().max(seen.len());
        let before = (frames.len(), frames.get(same).cloned());
        match (frames.get_mut(same), seen.get(same)) {
            (Some((method, span)), Some(&(other, at))) if *method == other => {
                *span = at.min(*span.start())..=at.max(*span.end());
                frames.truncate(same + 1);
            }
            _ => frames.truncate(same),
        }
        if is_first || before != (frames.len(), frames.get(same).cloned()) {
            self.loops.take();
        }
    }

    pub fn note_rest(&mut self, thread: u32, view: View<'_, '_>) {
        self.note_place(&Vec::from_iter(view.whole_stack(thread)));
        let hash = view.users_frames_hash(thread);
        self.changes_locals |= *self.locals.entry(view.users_point(thread)).or_insert(hash) != hash;
    }

    /// Whether it is a thread of the library's with none of the user's code to run.
    pub fn is_idle(&self) -> bool {
        !self.runs_users_code && self.frames.as_ref().is_some_and(Vec::is_empty)
    }

    /// Whether it stays in one wait, or in a loop that it could leave.
    pub fn stays(&self, program: &Program) -> bool {
        !self.runs_users_code || self.loops(program).first().is_some_and(|(_, around)| around.has_exit)
    }

    /// Whether that could turn out to hold. An exception can lead from a loop without an exit to one around it.
    pub fn may_stay(&self, program: &Program) -> bool {
        !self.runs_users_code || self.loops(program).iter().any(|(_, around)| around.has_exit)
    }

    fn loops(&self, program: &Program) -> &[(usize, Loop)] {
        let around = |(depth, (method, span)): (usize, &Span)| {
            program.loops_around(program.method(*method), span).into_iter().map(move |around| (depth, around))
        };
        self.loops.get_or_init(|| {
            self.frames.as_deref().unwrap_or_default().iter().enumerate().rev().flat_map(around).collect()
        })
    }

    pub fn whereabouts(&self, thread: u32, program: &Program) -> Whereabouts {
        let mut frames = self.frames.clone().unwrap_or_default();
        if let Some(&(depth, ref around)) = self.loops(program).first().filter(|_| self.runs_users_code) {
            frames.truncate(depth + 1);
            frames[depth].1 = around.offsets.clone();
        }
        Whereabouts { thread, frames, is_wait: !self.runs_users_code }
    }
}

impl Whereabouts {
    /// Whether the thread is there.
    pub fn hold_in(&self, view: View<'_, '_>) -> bool {
        let Some(thread) = view.live_threads().find(|thread| thread.index == self.thread) else {
            return false;
        };
        let seen = users_frames(&Vec::from_iter(view.whole_stack(thread.index)));
        let is_inside = seen.len() >= self.frames.len()
            && self
                .frames
                .iter()
                .zip(&seen)
                .all(|((method, span), seen)| *method == seen.0 && span.contains(&seen.1));
        is_inside && !(self.is_wait && (thread.can_run || seen.len() > self.frames.len()))
    }
}
