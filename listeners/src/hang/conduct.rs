//! What one thread does in a set of states.

use std::ops::RangeInclusive;

use interleaf_jvm::{Location, Loop, MethodId, Position, Program, ThreadView};
use rustc_hash::{FxHashMap, FxHashSet};

/// A frame of the user's, and the offsets at which it has been seen.
type Span = (MethodId, RangeInclusive<u16>);

#[derive(Default)]
pub(super) struct Conduct {
    pub runs_users_code: bool,
    pub prints: bool,
    /// The locations in which its own code has changed a value.
    pub changed: FxHashSet<Location>,
    /// The same for streams and buffers, which may only be on the way to the console.
    pub buffered: FxHashSet<Location>,
    pub changes_locals: bool,
    /// The frames that it never leaves, outermost first. `None` until it has been seen.
    frames: Option<Vec<Span>>,
    /// For each place at which it rests, the hash of its frames there. Before a call and inside it are two places.
    locals: FxHashMap<(Vec<(MethodId, u16)>, bool), u128>,
}

/// A wait or a loop, with the calls that lead to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Whereabouts {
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
        let seen = users_frames(stack);
        let frames =
            self.frames.get_or_insert_with(|| seen.iter().map(|&(method, at)| (method, at..=at)).collect());
        let is_same = |((method, span), seen): &(&Span, &(MethodId, u16))| {
            (*method, span.clone()) == (seen.0, seen.1..=seen.1)
        };
        let same = frames.iter().zip(&seen).take_while(is_same).count();
        self.runs_users_code |= same < frames.len().max(seen.len());
        match (frames.get_mut(same), seen.get(same)) {
            (Some((method, span)), Some(&(other, at))) if *method == other => {
                *span = at.min(*span.start())..=at.max(*span.end());
                frames.truncate(same + 1);
            }
            _ => frames.truncate(same),
        }
    }

    pub fn note_rest(&mut self, stack: &[Position], frames_hash: u128) {
        self.note_place(stack);
        let place = (users_frames(stack), stack.first().is_some_and(Position::is_users));
        self.changes_locals |= *self.locals.entry(place).or_insert(frames_hash) != frames_hash;
    }

    /// To be called once all states have been seen.
    pub fn conclude(&mut self) {
        if !self.prints {
            self.changed.extend(&self.buffered);
        }
    }

    /// Whether it is a thread of the library's with none of the user's code to run.
    pub fn is_idle(&self) -> bool {
        !self.runs_users_code && self.frames.as_ref().is_none_or(Vec::is_empty)
    }

    /// Whether it stays in one wait, or in a loop that it could leave.
    pub fn stays(&self, program: &Program) -> bool {
        !self.runs_users_code || self.own_loop(program).is_some_and(|(_, around)| around.has_exit)
    }

    /// The innermost loop that it stays in, and the depth of its frame.
    fn own_loop(&self, program: &Program) -> Option<(usize, Loop)> {
        let mut frames = self.frames.iter().flatten().enumerate().collect::<Vec<_>>().into_iter().rev();
        frames.find_map(|(depth, (method, span))| {
            Some((depth, program.loop_around(program.method(*method), span)?))
        })
    }

    pub fn whereabouts(&self, program: &Program) -> Whereabouts {
        let mut frames = self.frames.clone().unwrap_or_default();
        if let Some((depth, around)) = self.own_loop(program).filter(|_| self.runs_users_code) {
            frames.truncate(depth + 1);
            frames[depth].1 = around.offsets;
        }
        Whereabouts { frames, is_wait: !self.runs_users_code }
    }
}

impl Whereabouts {
    /// `stack` is all of the thread's.
    pub fn has(&self, thread: &ThreadView, stack: &[Position]) -> bool {
        let seen = users_frames(stack);
        let is_inside = seen.len() >= self.frames.len()
            && self
                .frames
                .iter()
                .zip(&seen)
                .all(|((method, span), seen)| *method == seen.0 && span.contains(&seen.1));
        is_inside && !(self.is_wait && (thread.can_run || seen.len() > self.frames.len()))
    }
}
