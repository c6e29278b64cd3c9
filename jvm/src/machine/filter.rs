//! Keeps the fields marked `@FilterField` out of the fingerprint, at no cost to a program without any.
//!
//! Old objects and statics are hashed incrementally, by address, where no field is known. So their
//! filtered words are cleared for the moment of hashing. The walk clears those of young objects itself.

use interleaf_scheduler::Fingerprint;

use super::heap::ETERNAL_WORDS;
use super::{Assumption, Machine, Ref};

/// The filtered words of old objects, each with whether it holds a reference.
#[derive(Default)]
pub struct FilteredWords {
    /// The old heap that they were found in ends here.
    old_top: u32,
    words: Vec<(u32, bool)>,
}

impl Machine<'_> {
    #[cold]
    pub(super) fn hash_filtered_state(&mut self) -> Fingerprint {
        self.sharing.rely_on(Assumption::FilteredFields);
        if self.filtered.old_top != self.heap.old_top {
            self.filtered = self.find_filtered_words();
        }
        let mark = self.heap.mark();
        self.heap.begin_step();
        let statics = self.program.filtered_statics.iter().map(|(_, word)| word);
        for &(address, is_ref) in statics.chain(&self.filtered.words) {
            self.heap.set(Ref::NULL, address, 0, is_ref);
        }
        self.heap.end_step();
        let fingerprint = self.hash_state::<true>();
        self.heap.rewind(&mark);
        self.heap.begin_step();
        fingerprint
    }

    fn find_filtered_words(&self) -> FilteredWords {
        let (mut object, mut words) = (Ref(ETERNAL_WORDS), Vec::new());
        while object.0 < self.heap.old_top {
            let class = self.class_of(object);
            words.extend(
                class.filtered_slots.iter().map(|slot| (object.0 + slot, class.ref_slots.contains(slot))),
            );
            object.0 += self.layout(object).words;
        }
        FilteredWords { old_top: self.heap.old_top, words }
    }
}
