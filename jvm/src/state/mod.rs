//! The state of a run: everything that a step changes and a rewind takes back.
//!
//! Each part is marked, rewound, copied and hashed by taking it apart field by field, so a new field that
//! one of these forgets does not compile.

mod carriers;
mod collect;
mod deadlines;
mod early;
mod eternal;
mod failures;
mod filter;
mod fingerprint;
pub mod frames;
mod heap;
mod memories;
mod need;
mod objects;
mod packed;
mod reach;
#[cfg(test)]
pub mod samples;
mod threads;
mod value;
mod waits;
pub mod weak;

pub use collect::Collector;
pub use deadlines::SECOND;
pub use eternal::Eternal;
pub use failures::{Unread, causes, fork_status};
pub use filter::FilteredWords;
pub use fingerprint::{Lens, Walk};
pub use heap::{Header, Heap, MAX_WORDS};
pub use memories::{Memories, Memory};
pub use need::{Goal, Need, Patience, Timeout, Until, Wake};
pub use objects::{Objects, encode};
pub use packed::{Initialization, LockWord};
pub use reach::Reach;
pub use threads::{MAIN, MAX_THREADS, Thread, Threads};
pub use value::{Cell, Value};
pub use waits::{FIRE, Status, Waits, ring_from};

use crate::program::{Change, Program, Variation};
use early::EarlyCells;
use frames::{SavedFrames, SavedMark};
use weak::WeakMemory;

/// Something that steps change, and that can go back to how it was.
pub trait Rewind {
    type Mark: Copy;

    fn mark(&self) -> Self::Mark;

    /// Returns to `mark`, which stays valid. Later marks do not.
    fn rewind(&mut self, mark: &Self::Mark);

    /// Keeps only what a rewind to `mark` or earlier needs.
    fn condense(&mut self, mark: &Self::Mark);

    /// Roughly what it holds.
    fn bytes(&self) -> usize;
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// Main runs alone, up to the initial state of the search. Nothing that it does is ever undone.
    #[default]
    Setup,
    /// The initial state has one choice, and that step has not ended. Every other state descends from it.
    FirstStep,
    Search,
}

/// The way from the initial state to the current one. It is kept only in a search that runs in order.
#[derive(Clone, Copy, Default)]
pub struct Path {
    pub hash: u64,
    pub steps: u32,
}

/// The parts of the state that are small enough to copy into each mark.
#[derive(Clone, Copy, Default)]
pub struct Globals {
    /// Nanoseconds since the run began.
    pub clock: i64,
    /// How far sleeps and timeouts have moved it past a thread that could run, since none could.
    pub lag: i64,
    pub stage: Stage,
    /// How many identity hashes were given out in the setup.
    pub early_hashes: u32,
    /// Objects below this exist in the initial state.
    pub initial_top: u32,
    /// Those below this exist in every state after the first branch.
    pub first_top: u32,
    pub path: Path,
}

pub struct State<'p> {
    pub objects: Objects<'p>,
    pub threads: Threads,
    pub frames: SavedFrames<'p>,
    pub globals: Globals,
    pub memories: Memories,
    pub weak: WeakMemory,
    pub early: EarlyCells,
    /// It never changes.
    pub variation: Variation,
}

#[derive(Clone, Copy, Default)]
pub struct StateMark {
    heap: heap::HeapMark,
    threads: threads::ThreadsMark,
    frames: SavedMark,
    globals: Globals,
    memories: u32,
    weak: u32,
    early: u32,
}

impl<'p> State<'p> {
    pub fn new(program: &'p Program, variation: Variation) -> Self {
        State {
            objects: Objects::new(program, Heap::new()),
            threads: Threads::default(),
            frames: SavedFrames::default(),
            globals: Globals::default(),
            memories: Memories::default(),
            weak: WeakMemory::default(),
            early: EarlyCells::default(),
            variation,
        }
    }

    /// A copy for another worker, between steps.
    pub fn fork(&self) -> Self {
        let State { objects, threads, frames, globals, memories, weak, early, variation } = self;
        State {
            objects: Objects::new(objects.program, objects.heap.fork(objects.program.eternal_top())),
            threads: threads.clone(),
            frames: frames.clone(),
            globals: *globals,
            memories: memories.clone(),
            weak: weak.clone(),
            early: early.clone(),
            variation: *variation,
        }
    }

    #[inline]
    pub fn waits(&self) -> Waits<'_, 'p> {
        Waits(self)
    }

    /// Of the generators that have none of their own.
    pub fn random_seed(&self) -> u64 {
        let sequence =
            if let Change::Sequence(sequence) = self.variation.change { sequence.into() } else { 0 };
        (self.objects.program.settings.random_seed as u64).wrapping_add(sequence)
    }

    #[inline]
    pub fn is_in_setup(&self) -> bool {
        self.globals.stage == Stage::Setup
    }
}

impl Rewind for State<'_> {
    type Mark = StateMark;

    #[inline]
    fn mark(&self) -> StateMark {
        let State { objects, threads, frames, globals, memories, weak, early, variation: _ } = self;
        StateMark {
            heap: objects.heap.mark(),
            threads: threads.mark(),
            frames: frames.mark(),
            globals: *globals,
            memories: memories.mark(),
            weak: weak.mark(),
            early: early.mark(),
        }
    }

    #[inline]
    fn rewind(&mut self, mark: &StateMark) {
        let State { objects, threads, frames, globals, memories, weak, early, variation: _ } = self;
        objects.heap.rewind(&mark.heap);
        threads.rewind(&mark.threads);
        frames.rewind(mark.frames);
        *globals = mark.globals;
        memories.rewind(&mark.memories);
        weak.rewind(&mark.weak);
        early.rewind(&mark.early);
    }

    fn condense(&mut self, mark: &StateMark) {
        let State { objects, threads, frames, globals: _, memories, weak, early, variation: _ } = self;
        objects.heap.condense(&mark.heap);
        threads.condense(&mark.threads);
        frames.condense(mark.frames, threads.tops_mut());
        memories.condense(&mark.memories);
        weak.condense(&mark.weak);
        early.condense(&mark.early);
    }

    #[inline]
    fn bytes(&self) -> usize {
        let State { objects, threads, frames, globals: _, memories, weak, early, variation: _ } = self;
        objects.heap.bytes()
            + threads.bytes()
            + frames.bytes()
            + memories.bytes()
            + weak.bytes()
            + early.bytes()
    }
}
