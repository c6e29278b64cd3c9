//! Thread symmetry. *Twins* are threads that main starts in the first step with equal tasks. As long as
//! nothing tells them apart, states that differ only in which twin is where have the same future, and the
//! fingerprint lists twins in sorted order.
//!
//! - Each twin works on a private copy of the objects that only its task leads to. These are young, and so
//!   hashed by content.
//! - Anything that could tell twins apart, such as `currentThread` in one or `interrupt` on one, refutes
//!   the symmetry, and the next round does without it. A way to tell that the rules overlook hides bugs.
//! - Main may join twins, if it does nothing that others could see between those joins. It is then held
//!   back until they have all ended, or nothing else can run.
//! - A twin that holds a lock keeps its place, since the lock names it.

use interleaf_classfile::arithmetic::Word;
use rustc_hash::FxHashMap;

use crate::ids::Ref;
use crate::state::{Header, MAIN, Objects, Threads, Until};

/// The way to an object that a twin copies: an earlier one, by its place, and a slot in that. An address
/// would not do, since a recording moves no objects.
pub type Way = (usize, u32);

#[derive(Clone, Default)]
pub struct Symmetry {
    /// Each set of twins, by index.
    families: Vec<Vec<u32>>,
    /// For each twin that copies its task, the way to each further object that it copies.
    private: FxHashMap<u32, Vec<Way>>,
    /// The twins that main joins.
    joined: Vec<u32>,
    lookahead: Option<Lookahead>,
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
    pub(super) fn new(families: Vec<Vec<u32>>, private: FxHashMap<u32, Vec<Way>>, joined: Vec<u32>) -> Self {
        Symmetry { families, private, joined, lookahead: None }
    }

    pub(super) fn families(&self) -> &[Vec<u32>] {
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
            return if joiner == MAIN && self.joined.contains(&joined) {
                Passage::Alike
            } else {
                Passage::TellsApart
            };
        };
        passed.push(joined);
        let has_more = threads.alive().any(|(index, _)| index != MAIN && !passed.contains(&index));
        if has_more { Passage::Pretended } else { Passage::LookIsOver }
    }

    /// Whether main is among its joins, and some twin that it will join has yet to end.
    #[inline]
    pub fn holds_main_back(&self, threads: &Threads) -> bool {
        matches!(threads[MAIN].need.until, Until::Ended(index) if self.joined.contains(&index))
            && self.joined.iter().any(|&index| threads[index].is_alive())
    }

    pub fn copies_task(&self, thread: u32) -> bool {
        self.private.contains_key(&thread)
    }

    /// The task for a thread that starts: a twin's own copy, or else the one that it was given.
    pub fn own_task(&self, objects: &mut Objects<'_>, thread: u32, task: Ref) -> Ref {
        let Some(ways) = self.private.get(&thread) else { return task };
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
