//! Garbage collection of the objects made in the current step. Earlier states may need all others.
//!
//! Everything before the search first branches is one step, so there this is a full collection.

use interleaf_classfile::arithmetic::Word;

use super::{Header, Objects, State};
use crate::ids::Ref;
use crate::program::layout::{HEADER_WORDS, Layout};

/// Scratch space of more words than this is not kept.
const MOST_KEPT_WORDS: usize = 1 << 18;

#[derive(Default)]
pub struct Collector {
    survivors: Vec<u64>,
}

impl Collector {
    /// `other_roots` passes each reference that lies outside the state through the function that it is given.
    pub fn collect(&mut self, state: &mut State<'_>, other_roots: impl FnOnce(&mut dyn FnMut(Ref) -> Ref)) {
        // Saved frames and the listeners' memories were made by earlier steps.
        let State { objects, threads, weak, frames: _, memories: _, early: _, globals: _, variation: _ } =
            state;
        other_roots(&mut |object| self.evacuate(objects, object));
        for index in 0..objects.heap.written().len() {
            let written = objects.heap.written()[index];
            if written.is_ref {
                let moved = self.evacuate(objects, objects.heap.get_ref(Ref::NULL, written.address));
                objects.heap.words[written.address as usize] = moved.word();
            }
        }
        for index in 0..threads.count() {
            let mut thread = threads[index];
            if thread.refs_mut().any(|object| object.0 >= objects.heap.floor) {
                thread.refs_mut().for_each(|object| *object = self.evacuate(objects, *object));
                *threads.edit(index) = thread;
            }
        }
        weak.edited()
            .into_iter()
            .for_each(|ledger| ledger.move_values(|value| self.evacuate(objects, value)));
        let mut scanned = 0;
        while scanned < self.survivors.len() {
            let class = objects.program.class(Header(self.survivors[scanned]).class());
            let layout = Layout::of(class, || self.survivors[scanned + HEADER_WORDS as usize] as u32);
            for slot in layout.ref_slots() {
                let field = scanned + slot as usize;
                self.survivors[field] = self.evacuate(objects, Ref::from_word(self.survivors[field])).word();
            }
            scanned += layout.words as usize;
        }
        if let Some(ledger) = weak.edited() {
            ledger.move_objects(Ref(objects.heap.floor), |object| objects.heap.header(object).forwarded());
        }
        objects.heap.words.truncate(objects.heap.floor as usize);
        objects.heap.words.append(&mut self.survivors);
        if self.survivors.capacity() > MOST_KEPT_WORDS {
            self.survivors = Vec::new();
        }
    }

    /// The address that `object` will have.
    #[inline]
    fn evacuate(&mut self, objects: &mut Objects<'_>, object: Ref) -> Ref {
        if object.0 < objects.heap.floor {
            return object;
        }
        if let Some(moved) = objects.heap.header(object).forwarded() {
            return moved;
        }
        let (moved, start) = (Ref(objects.heap.floor + self.survivors.len() as u32), object.0 as usize);
        self.survivors
            .extend_from_slice(&objects.heap.words[start..][..objects.layout(object).words as usize]);
        objects.heap.words[start] = moved.word() << 32 | Header::FORWARDED;
        moved
    }
}
