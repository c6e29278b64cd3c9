//! The fingerprint of a state: a 128-bit hash of everything that its future depends on.
//!
//! It covers the old heap by its incremental hash, each thread by its record and its saved frames' hash,
//! and young objects by their contents in the order in which a walk from the roots meets them. So dead
//! registers, young garbage and the addresses of young objects split no states. Two different states
//! can share a fingerprint only by a collision of XXH3.

use interleaf_classfile::arithmetic::Word;
use interleaf_scheduler::Fingerprint;
use xxhash_rust::xxh3::xxh3_128;

use super::frames::{NO_FRAME, SavedFrames, SavedId};
use super::{Globals, Heap, Objects, State, Thread};
use crate::ids::Ref;
use crate::program::layout::Layout;

/// What the reduction lets a fingerprint leave out or rearrange.
pub trait Lens {
    /// Whether the program can tell the time.
    fn has_clock(&self) -> bool;

    /// The thread to list in this place, and the record and the hash of a stack by which to know it.
    fn thread(&self, place: u32) -> (u32, &Thread, u128);
}

/// Writes out a graph of objects in a form that ignores their addresses.
#[derive(Default)]
pub struct Walk {
    pub(super) words: Vec<u64>,
    met: Vec<Ref>,
    /// How many of those have been written out.
    done: usize,
    /// For each pair of words from `floor` on, one more than the place in `met` of the object there.
    numbers: Vec<u32>,
    /// Objects below this stand for themselves.
    floor: u32,
}

impl Walk {
    pub fn bytes(&self) -> usize {
        self.words.len() * 8 + self.numbers.len() * 4
    }

    #[inline]
    fn begin(&mut self, heap: &Heap, floor: u32) {
        self.words.clear();
        self.floor = floor;
        let needed = (heap.top() - floor) as usize / 2 + 1;
        if self.numbers.len() < needed {
            self.numbers.resize(needed, 0);
        }
    }

    #[inline]
    fn name(&mut self, object: Ref) -> u32 {
        let Some(offset) = object.0.checked_sub(self.floor) else { return object.0 };
        let number = &mut self.numbers[offset as usize / 2];
        if *number == 0 {
            self.met.push(object);
            *number = self.met.len() as u32;
        }
        !*number
    }

    /// `None` for a young object that the walk has not met.
    pub(super) fn known_name(&self, object: Ref) -> Option<u32> {
        let Some(offset) = object.0.checked_sub(self.floor) else { return Some(object.0) };
        Some(self.numbers[offset as usize / 2]).filter(|&number| number != 0).map(|number| !number)
    }

    #[inline]
    pub(super) fn add_ref(&mut self, object: Ref) {
        let name = self.name(object);
        self.words.push(name.into());
    }

    #[inline]
    fn add_young_roots(&mut self, saved: &SavedFrames<'_>, top: SavedId) {
        let mut next = saved.get(top).map_or(NO_FRAME, |top| top.with_young);
        while let Some(frame) = saved.get(next) {
            for (live, value) in saved.values(frame) {
                if live.is_ref && value >= self.floor.into() {
                    self.add_ref(Ref::from_word(value));
                }
            }
            let Some(caller) = saved.get(frame.caller) else { break };
            next = caller.with_young;
        }
    }

    /// Adds all that the objects met so far lead to.
    #[inline]
    pub(super) fn add_met<const FILTERS: bool>(&mut self, objects: &Objects<'_>) {
        let (heap, mut next) = (&objects.heap, self.done);
        while let Some(&object) = self.met.get(next) {
            next += 1;
            let class = objects.class_of(object);
            let layout = Layout::of(class, || heap.length(object));
            let start = self.words.len();
            self.words.extend_from_slice(&heap.words[object.0 as usize..][..layout.words as usize]);
            if FILTERS {
                class.filtered_slots.iter().for_each(|&slot| self.words[start + slot as usize] = 0);
            }
            layout.ref_slots().for_each(|slot| {
                let field = start + slot as usize;
                self.words[field] = self.name(Ref::from_word(self.words[field])).into();
            });
        }
        self.done = next;
    }

    #[inline]
    fn finish(&mut self) -> u128 {
        self.done = 0;
        for object in self.met.drain(..) {
            self.numbers[(object.0 - self.floor) as usize / 2] = 0;
        }
        xxh3_128(bytemuck::cast_slice(&self.words))
    }

    /// With `FILTERS`, the fields of young objects that are marked `@FilterField` are left out.
    #[inline]
    pub fn hash_state<const FILTERS: bool>(&mut self, state: &State<'_>, lens: &impl Lens) -> Fingerprint {
        let State { objects, threads, frames, globals, memories, weak, early, variation } = state;
        // These change only before the first branch, which the end of the old objects tells, or name the path.
        let Globals { clock, lag, stage: _, early_hashes: _, initial_top: _, first_top: _, path: _ } =
            *globals;
        let heap = &objects.heap;
        self.begin(heap, heap.old_top);
        let clock = if lens.has_clock() { clock as u64 } else { 0 };
        if variation.paces_time {
            self.words.push(lag as u64);
        }
        let shape = u64::from(threads.count()) << 32 | u64::from(heap.old_top);
        self.words.extend([heap.old_hash as u64, (heap.old_hash >> 64) as u64, clock, shape]);
        if let Some(hash) = early.hash() {
            self.words.extend([hash as u64, (hash >> 64) as u64]);
        }
        for place in 0..threads.count() {
            let (index, thread, stack) = lens.thread(place);
            // An old `Thread` is the same in every state, and would only tell twins apart.
            let own = if thread.object.0 < heap.old_top { 0 } else { self.name(thread.object) };
            let names = u64::from(own) << 32 | u64::from(self.name(thread.queue));
            let (status, times) = thread.status_words();
            self.words.extend([stack as u64, (stack >> 64) as u64, names, status]);
            self.add_young_roots(frames, threads[index].top);
            if times != [0, 0] {
                self.words.extend(times.map(|time| time as u64));
            }
        }
        for &address in &heap.remembered {
            self.add_ref(heap.get_ref(Ref::NULL, address));
        }
        if let Some(memory) = memories.current() {
            self.words.extend([memory.hash as u64, (memory.hash >> 64) as u64]);
            memory.objects.iter().for_each(|&object| self.add_ref(object));
        }
        self.add_met::<FILTERS>(objects);
        if let Some(ledger) = weak.current() {
            ledger.add_to::<FILTERS>(self, objects);
        }
        Fingerprint(self.finish())
    }

    /// Tells apart the states that one step passes through, in which its thread's stack has this top.
    /// Also gives the number of words that it read.
    pub fn hash_progress(&mut self, state: &State<'_>, top: SavedId) -> (u128, usize) {
        let heap = &state.objects.heap;
        self.begin(heap, heap.floor);
        let stack = state.frames.hash(top);
        self.words.extend([stack as u64, (stack >> 64) as u64]);
        self.add_young_roots(&state.frames, top);
        for written in heap.written() {
            let value = heap.get(Ref::NULL, written.address);
            if written.is_ref { self.add_ref(Ref::from_word(value)) } else { self.words.push(value) }
        }
        self.add_met::<false>(&state.objects);
        (self.finish(), self.words.len())
    }
}

#[cfg(test)]
mod tests;
