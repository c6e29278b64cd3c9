//! Thread symmetry. *Twins* are threads that main starts in the opening step with equal tasks. As long as
//! nothing tells them apart, states that differ only in which twin is where have the same future, and the
//! fingerprint lists twins in sorted order.
//!
//! - Each twin works on a private copy of the objects that only its task leads to. These are young, and so
//!   hashed by content.
//! - Anything that could tell twins apart, such as `currentThread` in one or `interrupt` on one, refutes
//!   the symmetry, and the next round does without it.
//! - Main may join twins, if it does nothing that others could see between those joins. It is then held
//!   back until they have all ended, or nothing else can run.
//! - A twin that holds a lock keeps its place, since the lock names it.

use interleaf_scheduler::System;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::heap::Header;
use super::{Machine, Ref, Until};
use crate::code::arithmetic::Word;
use crate::program::Location;

const MAIN: u32 = 0;

/// From this JDK on, a thread keeps its task in a holder.
const HOLDER_RELEASE: u16 = 19;

#[derive(Clone, Default)]
pub struct Symmetry {
    /// Each set of twins, by index.
    families: Vec<Vec<u32>>,
    /// For each twin that copies its task, the way to each further object that it copies: an earlier one,
    /// by its place, and a slot in that. Addresses would not do, since a recording moves no objects.
    private: FxHashMap<u32, Vec<(usize, u32)>>,
    /// The twins that main joins.
    joined: Vec<u32>,
    /// While looking ahead, the threads that main has been let past.
    lookahead: Option<Vec<u32>>,
}

impl Symmetry {
    pub fn is_looking_ahead(&self) -> bool {
        self.lookahead.is_some()
    }

    #[inline]
    pub fn is_used(&self) -> bool {
        !self.families.is_empty()
    }

    #[inline]
    pub fn is_twin(&self, thread: u32) -> bool {
        self.is_used() && self.families.iter().any(|family| family.contains(&thread))
    }
}

impl Machine<'_> {
    /// The `Runnable` that a `Thread` was given.
    fn given_task(&self, thread: Ref) -> Option<Ref> {
        if self.program.release() < HOLDER_RELEASE {
            self.field_object(thread, "target")
        } else {
            self.field_object(self.field_object(thread, "holder")?, "task")
        }
    }

    /// The machine has just taken the opening step.
    pub(super) fn find_twins(&mut self) -> Symmetry {
        if self.sharing.is_exposed(Location::IDENTITY) || self.sharing.is_exposed(Location::LIVENESS) {
            return Symmetry::default();
        }
        let mut tasks = Vec::new();
        for (index, thread) in self.threads.alive().filter(|&(index, _)| index != MAIN) {
            let is_ordinary = self.class_of(thread.object).name == "java/lang/Thread"
                && !thread.has_permit
                && !self.is_interrupted(thread.object)
                && self.field_object(thread.object, "container").is_none();
            tasks.extend(self.given_task(thread.object).filter(|_| is_ordinary).map(|task| (index, task)));
        }
        let mut classes: Vec<_> = tasks.iter().map(|&(_, task)| self.class_of(task).id).collect();
        classes.sort_unstable();
        if !classes.windows(2).any(|pair| pair[0] == pair[1]) {
            return Symmetry::default();
        }

        let private = self.private_objects(&tasks);
        let joined = if self.threads[MAIN].is_alive() { self.look_past_joins() } else { Vec::new() };
        let mut families: FxHashMap<_, Vec<u32>> = FxHashMap::default();
        for &(index, task) in &tasks {
            let shape = self.describe_task(task, private.get(&index).map_or(&[], Vec::as_slice));
            families
                .entry((shape, self.threads[index].is_daemon, joined.contains(&index)))
                .or_default()
                .push(index);
        }
        let mut families: Vec<_> = families.into_values().filter(|family| family.len() > 1).collect();
        families.sort_unstable();
        let is_twin = |index: &u32| families.iter().any(|family| family.contains(index));
        let copied = private.iter().filter(|(index, objects)| is_twin(index) && !objects.is_empty());
        let private = copied.map(|(&index, objects)| (index, self.ways_to(objects))).collect();
        Symmetry { joined: joined.into_iter().filter(is_twin).collect(), families, private, lookahead: None }
    }

    /// For each task, the objects that nothing but it leads to, in the order in which a walk meets them.
    fn private_objects(&self, tasks: &[(u32, Ref)]) -> FxHashMap<u32, Vec<Ref>> {
        let holders: Vec<_> = tasks.iter().map(|&(index, _)| self.threads[index].object).collect();
        let holder_of = |thread| self.field_object(thread, "holder").unwrap_or(thread);
        let task_edges: Vec<_> =
            holders.iter().zip(tasks).map(|(&thread, &(_, task))| (holder_of(thread), task)).collect();
        let mut is_public = vec![false; self.heap.words.len()];
        let publish = |is_public: &mut [bool], roots| {
            self.visit_reachable(
                roots,
                is_public,
                |holder, object| !task_edges.contains(&(holder, object)),
                drop,
            );
        };
        publish(&mut is_public, self.roots());

        let closure = |is_public: &mut [bool], task| {
            let mut objects = Vec::new();
            self.visit_reachable(vec![task], is_public, |_, _| true, |object| objects.push(object));
            objects.iter().for_each(|object| is_public[object.0 as usize] = false);
            objects
        };
        let mut users: FxHashMap<Ref, u32> = FxHashMap::default();
        for object in tasks.iter().flat_map(|&(_, task)| closure(&mut is_public, task)) {
            *users.entry(object).or_default() += 1;
        }
        // An eternal object can be named again at any time. And what main did to an object after starting
        // its thread must be seen to race with that thread, as a copy would not be.
        let is_common = |&(object, users): &(Ref, u32)| {
            users > 1 || object.0 < super::ETERNAL_WORDS || self.may_have_been_used(object)
        };
        publish(&mut is_public, users.into_iter().filter(is_common).map(|common| common.0).collect());
        tasks.iter().map(|&(index, task)| (index, closure(&mut is_public, task))).collect()
    }

    /// Whether a free action of this round may have touched the object.
    fn may_have_been_used(&self, object: Ref) -> bool {
        let (site, fields) = (self.heap.header(object).site(), &self.class_of(object).slot_locations);
        [site.monitor(), site.contents(), site.queue()]
            .iter()
            .chain(fields)
            .any(|&location| self.sharing.has_been_free(location))
    }

    /// For each object but the first, the place of an earlier one that refers to it, and the slot that does.
    fn ways_to(&self, objects: &[Ref]) -> Vec<(usize, u32)> {
        let mut ways = FxHashMap::default();
        for (place, &holder) in objects.iter().enumerate() {
            for slot in self.layout(holder).ref_slots() {
                ways.entry(self.heap.get_ref(holder, slot)).or_insert((place, slot));
            }
        }
        objects[1..].iter().map(|object| ways[object]).collect()
    }

    /// Words that are equal for two tasks exactly if they differ only in the addresses of their private objects.
    fn describe_task(&self, task: Ref, private: &[Ref]) -> Vec<u64> {
        let names: FxHashMap<_, _> =
            private.iter().zip(0..).map(|(&object, place): (_, u64)| (object, !place)).collect();
        let name = |object: Ref| names.get(&object).copied().unwrap_or(object.word());
        let mut words = vec![name(task)];
        for &object in private {
            let (layout, start) = (self.layout(object), words.len());
            words.extend((0..layout.words).map(|slot| self.heap.get(object, slot)));
            layout
                .ref_slots()
                .for_each(|slot| words[start + slot as usize] = name(self.heap.get_ref(object, slot)));
        }
        words
    }

    /// The threads that main joins next, with only free actions in between.
    fn look_past_joins(&mut self) -> Vec<u32> {
        let mark = self.mark();
        self.symmetry.lookahead = Some(Vec::new());
        self.step_freely(MAIN);
        self.rewind(&mark);
        self.symmetry.lookahead.take().unwrap_or_default()
    }

    /// To be called at an untimed join. While looking ahead, gives whether main goes on as if it had ended.
    pub(crate) fn passes_join(&mut self, joined: u32) -> Option<bool> {
        if let Some(passed) = &mut self.symmetry.lookahead {
            passed.push(joined);
            return Some(self.threads.alive().any(|(index, _)| index != MAIN && !passed.contains(&index)));
        }
        if self.current != MAIN || !self.symmetry.joined.contains(&joined) {
            self.single_out(joined);
        }
        None
    }

    /// To be called when the program learns which thread this is, or acts on it in particular.
    #[inline]
    pub(crate) fn single_out(&self, thread: u32) {
        if self.symmetry.is_twin(thread) && !self.is_opening {
            self.sharing.expose(Location::IDENTITY);
        }
    }

    /// To be called when the program could learn about any thread which one it is.
    pub(crate) fn single_out_all(&self) {
        self.symmetry.families.iter().for_each(|family| self.single_out(family[0]));
    }

    /// Whether main is among its joins, and some twin that it will join has yet to end.
    #[inline]
    pub(super) fn is_held_back(&self, thread: u32) -> bool {
        let joined = &self.symmetry.joined;
        thread == MAIN
            && matches!(self.threads[MAIN].need.until, Until::Ended(index) if joined.contains(&index))
            && joined.iter().any(|&index| self.threads[index].is_alive())
    }

    /// The task for `thread` to run: a twin's own copy, or else the one that it was given.
    pub(crate) fn task(&mut self, thread: Ref, is_starting: bool) -> Ref {
        let (index, task) = (self.thread_index(thread), self.given_task(thread).unwrap_or_default());
        let Some(ways) = index.and_then(|index| self.symmetry.private.get(&index)) else { return task };
        if !is_starting {
            self.single_out_all();
            return task;
        }
        let mut private = vec![task];
        for &(holder, slot) in ways {
            private.push(self.heap.get_ref(private[holder], slot));
        }
        let mut copies = FxHashMap::default();
        for &original in &private {
            let (copy, start) = (Ref(self.heap.top()), original.0 as usize);
            self.heap.words.extend_from_within(start..start + self.layout(original).words as usize);
            self.heap.words[copy.0 as usize] &= !Header::SHARED;
            copies.insert(original, copy);
        }
        for &copy in copies.values() {
            for slot in self.layout(copy).ref_slots() {
                if let Some(target) = copies.get(&self.heap.get_ref(copy, slot)) {
                    self.heap.set(copy, slot, target.word(), true);
                }
            }
        }
        copies[&task]
    }

    /// The thread to list in each place of the fingerprint.
    #[inline]
    pub(super) fn canonical_order(&self) -> SmallVec<[u32; 16]> {
        let mut order: SmallVec<[u32; 16]> = (0..self.threads.count()).collect();
        for family in self.symmetry.families.iter().filter(|_| !self.is_opening) {
            let places = family.iter().copied().filter(|&index| self.threads[index].locks_held == 0);
            let key = |index: u32| {
                let (thread, stack) = self.hashed_as(index);
                (stack as u64 ^ thread.status_word(), index)
            };
            let mut sorted: SmallVec<[_; 16]> = places.clone().map(key).collect();
            sorted.sort_unstable();
            places.zip(sorted).for_each(|(place, (_, index))| order[place as usize] = index);
        }
        order
    }
}
