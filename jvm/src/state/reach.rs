//! Walks over all that some objects lead to. That costs the size of the heap, so no step does it.

use interleaf_classfile::arithmetic::Word;

use super::{Objects, State};
use crate::ids::Ref;

/// A set of objects that grows by walks.
pub struct Reach<'a, 'p> {
    objects: &'a Objects<'p>,
    /// By address.
    is_seen: Vec<bool>,
}

impl<'a, 'p> Reach<'a, 'p> {
    pub fn new(objects: &'a Objects<'p>) -> Self {
        Reach { objects, is_seen: vec![false; objects.heap.words.len()] }
    }

    /// What the threads and the static fields refer to.
    pub fn roots(state: &State<'_>) -> Vec<Ref> {
        let State { objects, threads, frames, memories, weak, early: _, globals: _, variation: _ } = state;
        let mut roots: Vec<_> =
            memories.current().iter().flat_map(|memory| &memory.objects).copied().collect();
        roots.extend(weak.current().into_iter().flat_map(|ledger| ledger.refs_in(..)));
        for &(mut thread) in threads.iter() {
            roots.extend(thread.refs_mut().map(|object| *object));
            let values = frames.chain(thread.top).flat_map(|frame| frames.values(frame));
            roots.extend(values.filter(|(live, _)| live.is_ref).map(|(_, value)| Ref::from_word(value)));
        }
        for class in objects.program.classes().filter(|class| objects.has_statics(class)) {
            roots.push(class.mirror);
            let statics = class.fields.iter().filter(|field| field.is_static() && field.holds_ref());
            roots.extend(statics.map(|field| objects.heap.get_ref(class.mirror, field.slot)));
        }
        roots
    }

    /// Adds what `pending` leads to along the references, from a holder to an object, that it `follows`.
    /// Gives the objects that are new to the set, in the order in which the walk meets them.
    pub fn add(&mut self, mut pending: Vec<Ref>, follows: impl Fn(Ref, Ref) -> bool) -> Vec<Ref> {
        let mut met = Vec::new();
        while let Some(holder) = pending.pop() {
            if !holder.is_null() && !std::mem::replace(&mut self.is_seen[holder.0 as usize], true) {
                met.push(holder);
                let targets = self
                    .objects
                    .layout(holder)
                    .ref_slots()
                    .map(|slot| self.objects.heap.get_ref(holder, slot));
                pending.extend(targets.filter(|&target| follows(holder, target)));
            }
        }
        met
    }

    pub fn has(&self, object: Ref) -> bool {
        self.is_seen[object.0 as usize]
    }

    /// What `root` leads to outside the set, which stays as it is.
    pub fn beyond(&mut self, root: Ref) -> Vec<Ref> {
        let met = self.add(vec![root], |_, _| true);
        met.iter().for_each(|object| self.is_seen[object.0 as usize] = false);
        met
    }
}
