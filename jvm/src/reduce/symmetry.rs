//! Thread symmetry. *Twins* are threads that main starts in the first step with equal tasks. As long as
//! nothing tells them apart, states that differ only in which twin is where have the same future, and the
//! fingerprint lists twins in sorted order.
//!
//! - Each twin works on a private copy of the objects that only its task leads to. These are young, and so
//!   hashed by content.
//! - A twin that differs from the others in its [labels](super::labels) runs the first one's task instead.
//! - Anything that could tell twins apart, such as `currentThread` in one or `interrupt` on one, refutes
//!   the symmetry, and the next round does without it. A way to tell that the rules overlook hides bugs.
//! - Main may join twins, if it does nothing that others could see between those joins. It rests as it arrives
//!   at the first, where a look ahead checks that. It is then held back until they have all ended, or nothing else
//!   can run.
//! - A twin that holds a lock keeps its place, since the lock names it.

use interleaf_classfile::arithmetic::Word;
use rustc_hash::FxHashMap;

use crate::ids::Ref;
use crate::state::{Header, MAIN, Objects, Threads, Until};

/// The way to an object that a twin copies: an earlier one, by its place, and a slot in that. An address
/// would not do, since a recording moves no objects.
pub type Way = (usize, u32);

/// How a twin comes to run on the same objects as the others.
#[derive(Clone)]
pub enum Start {
    /// It copies its task, and the further objects to which these ways lead.
    WithCopy(Vec<Way>),
    AsFirstTwin,
}

#[derive(Clone, Default)]
pub struct Symmetry {
    /// Each set of twins, by index.
    families: Vec<Vec<u32>>,
    /// For the twins that do not simply run their tasks.
    starts: FxHashMap<u32, Start>,
    /// The twins that main joins.
    joined: Vec<u32>,
    lookahead: Option<Lookahead>,
    /// Whether the running step has come to the first of those joins, and must end there.
    pub is_arriving: bool,
    /// Whether it began at a join.
    began_at: Option<u32>,
}

/// What main does next, as far as its actions are free.
#[derive(Clone, Default)]
pub struct Lookahead {
    /// The threads that it has been let past.
    pub joined: Vec<u32>,
    /// Whether it treats some thread in a way of its own.
    pub tells_apart: bool,
}

/// What an untimed join means for the symmetry.
pub enum Passage {
    /// Main is looking ahead, and goes on as if the thread had ended.
    Pretended,
    /// Main has looked past all other threads.
    LookIsOver,
    /// Main waits for all the twins that it joins at once.
    Alike,
    TellsApart,
}

impl Symmetry {
    pub(super) fn new(families: Vec<Vec<u32>>, starts: FxHashMap<u32, Start>, joined: Vec<u32>) -> Self {
        Symmetry { families, starts, joined, ..Symmetry::default() }
    }

    /// For a step of a thread that has been resting until this.
    #[inline]
    pub fn begin_step(&mut self, until: Until) {
        self.is_arriving = false;
        self.began_at = if let Until::Ended(index) = until { Some(index) } else { None };
    }

    /// Whether a look ahead has shown that main treats alike all the twins that it is to join.
    pub fn is_kept_by(&self, ahead: &Lookahead) -> bool {
        !ahead.tells_apart && self.joined.iter().all(|twin| ahead.joined.contains(twin))
    }

    pub fn families(&self) -> &[Vec<u32>] {
        &self.families
    }

    #[inline]
    pub fn is_twin(&self, thread: u32) -> bool {
        self.families.iter().any(|family| family.contains(&thread))
    }

    /// The thread and its twins, which all stand for each other.
    pub fn family_of(&self, thread: u32) -> impl Iterator<Item = u32> {
        let family = self.families.iter().find(|family| family.contains(&thread));
        family.into_iter().flatten().copied().chain(family.is_none().then_some(thread))
    }

    pub fn any_twin(&self) -> Option<u32> {
        self.families.first().map(|family| family[0])
    }

    pub fn begin_looking_ahead(&mut self) {
        self.lookahead = Some(Lookahead::default());
    }

    pub fn is_looking_ahead(&self) -> bool {
        self.lookahead.is_some()
    }

    /// Notes that the program singles out a thread, and gives whether that refutes the symmetry.
    #[inline]
    pub(super) fn single_out(&mut self, thread: u32) -> bool {
        self.lookahead.iter_mut().for_each(|ahead| ahead.tells_apart |= thread != MAIN);
        self.is_twin(thread)
    }

    pub fn end_looking_ahead(&mut self) -> Lookahead {
        self.lookahead.take().unwrap_or_default()
    }

    pub(super) fn pass_join(&mut self, threads: &Threads, joiner: u32, joined: u32) -> Passage {
        let Some(Lookahead { joined: passed, .. }) = &mut self.lookahead else {
            if joiner != MAIN || !self.joined.contains(&joined) {
                return Passage::TellsApart;
            }
            self.is_arriving =
                self.began_at != Some(joined) && self.joined.iter().all(|&twin| !threads[twin].is_joined);
            return Passage::Alike;
        };
        passed.push(joined);
        let mut awaited = threads.alive().map(|alive| alive.0).chain(self.joined.iter().copied());
        let has_more = awaited.any(|index| index != MAIN && !passed.contains(&index));
        if has_more { Passage::Pretended } else { Passage::LookIsOver }
    }

    /// Whether main is among its joins, and some twin that it will join has yet to end.
    #[inline]
    pub fn holds_main_back(&self, threads: &Threads) -> bool {
        matches!(threads[MAIN].need.until, Until::Ended(index) if self.joined.contains(&index))
            && self.joined.iter().any(|&index| threads[index].is_alive())
    }

    pub fn copies_task(&self, thread: u32) -> bool {
        matches!(self.starts.get(&thread), Some(Start::WithCopy(_)))
    }

    /// The thread whose `Thread` or task this one runs in the search.
    pub fn model_of(&self, thread: u32) -> u32 {
        if matches!(self.starts.get(&thread), Some(Start::AsFirstTwin)) {
            self.first_twin(thread)
        } else {
            thread
        }
    }

    /// The thread itself, if it has no twin.
    pub fn first_twin(&self, thread: u32) -> u32 {
        self.family_of(thread).next().unwrap_or(thread)
    }

    /// The task for a thread that starts: a twin's own copy, or else the one that it was given.
    pub fn own_task(&self, objects: &mut Objects<'_>, thread: u32, task: Ref) -> Ref {
        let Some(Start::WithCopy(ways)) = self.starts.get(&thread) else { return task };
        let mut private = vec![task];
        for &(holder, slot) in ways {
            private.push(objects.heap.get_ref(private[holder], slot));
        }
        let mut copies = FxHashMap::default();
        for &original in &private {
            let (copy, start) = (Ref(objects.heap.top()), original.0 as usize);
            let end = start + objects.layout(original).words as usize;
            objects.heap.words.extend_from_within(start..end);
            objects.heap.words[copy.0 as usize] &= !Header::SHARED;
            copies.insert(original, copy);
        }
        for &copy in copies.values() {
            for slot in objects.layout(copy).ref_slots() {
                if let Some(target) = copies.get(&objects.heap.get_ref(copy, slot)) {
                    objects.heap.set(copy, slot, target.word(), true);
                }
            }
        }
        copies[&task]
    }
}
