//! Java's memory model: which writes each thread may still see. `docs/memory.md` states the model.
//!
//! The heap holds the latest value of each cell. Beside it, a cell has a [`History`] for as long as some thread
//! does not know of its last write, and each thread, lock and release has the [`Knowledge`] that it passes on.
//! What all threads know is forgotten, so a program that cycles comes back to its states.
//!
//! Too little knowledge invents stale reads. Too much hides them.

mod freezes;
mod history;
mod knowledge;
mod ledger;
mod tracked;
mod upkeep;
mod words;

pub use history::{Author, Request};
pub use knowledge::Knowledge;
pub use ledger::{Channel, Deed, Fence, Ledger, Place, Source};
pub use tracked::{Fact, Tracked};

use rustc_hash::FxHashSet;

use super::Rewind;
use crate::ids::Ref;

/// Each version of the ledger along the path, the current one last.
#[derive(Clone, Default)]
pub struct WeakMemory {
    /// With the bytes of all up to there.
    versions: Vec<(Ledger, usize)>,
    /// Whether the last belongs to the running step.
    is_edited: bool,
    /// The older arrays that the running step has taken out of strings. It only saves watching them.
    texts: FxHashSet<Ref>,
}

impl WeakMemory {
    /// `None` in a search under sequential consistency.
    #[inline]
    pub fn current(&self) -> Option<&Ledger> {
        self.versions.last().map(|version| &version.0)
    }

    pub fn edit(&mut self) -> &mut Ledger {
        if !std::mem::replace(&mut self.is_edited, true) {
            let (ledger, bytes) = self.versions.last().cloned().unwrap_or_default();
            let bytes = bytes + ledger.bytes();
            self.versions.push((ledger, bytes));
        }
        &mut self.versions.last_mut().expect("the step has a version").0
    }

    /// The version of the running step, if it has made one.
    pub fn edited(&mut self) -> Option<&mut Ledger> {
        self.is_edited.then(|| self.edit())
    }

    #[inline]
    pub fn end_step(&mut self) {
        self.is_edited = false;
        self.texts.clear();
    }

    /// `array` must be older than the step, since a collection moves the others.
    pub fn note_text(&mut self, array: Ref) {
        self.texts.insert(array);
    }

    pub fn is_text(&self, array: Ref) -> bool {
        self.texts.contains(&array)
    }
}

impl Rewind for WeakMemory {
    type Mark = u32;

    #[inline]
    fn mark(&self) -> u32 {
        let WeakMemory { versions, is_edited: _, texts: _ } = self;
        versions.len() as u32
    }

    #[inline]
    fn rewind(&mut self, &mark: &u32) {
        if self.versions.len() > mark as usize {
            self.versions.truncate(mark as usize);
            self.is_edited = false;
        }
    }

    fn condense(&mut self, &mark: &u32) {
        let current = self.versions.drain(mark as usize..).next_back();
        let earlier = self.bytes();
        self.versions.extend(current.map(|(ledger, _)| (ledger, earlier)));
    }

    #[inline]
    fn bytes(&self) -> usize {
        self.versions.last().map_or(0, |(ledger, earlier)| earlier + ledger.bytes())
    }
}
