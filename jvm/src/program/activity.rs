//! What the program has done on any path so far. All machines that run it share this.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use interleaf_classfile::Probe;
use interleaf_scheduler::Fault;
use rustc_hash::FxHashSet;

use super::locked;
use crate::ids::ClassId;

/// Each counter is read before it is written, which keeps its cache line shared between workers.
#[derive(Default)]
pub struct Activity {
    /// With the method's index in its class file.
    reached: Mutex<FxHashSet<(ClassId, usize, Probe)>>,
    /// The places of the `assert`s whose failures the program has caught.
    caught_assertions: Mutex<BTreeSet<String>>,
    /// By the text of the error.
    linkage_errors: Mutex<BTreeMap<String, LinkageError>>,
    /// What the runner of JUnit tests has told the front, in order and each once.
    notes: Mutex<Vec<Vec<String>>>,
    started: AtomicU32,
    together: AtomicU32,
    has_printed: AtomicBool,
}

/// An error that the machine threw because a class is missing or stale.
#[derive(Clone)]
pub struct LinkageError {
    /// The cause and its mend, for when the error ends a thread.
    pub fault: Fault,
    /// The classes on the class path that have caught it, named with dots, each with the place.
    pub catchers: BTreeSet<(String, String)>,
}

impl Activity {
    /// By their texts, as in `java.lang.NoClassDefFoundError: a/B`.
    pub fn linkage_errors(&self) -> BTreeMap<String, LinkageError> {
        locked(&self.linkage_errors).clone()
    }

    pub(crate) fn note_linkage_error(&self, text: String, fault: Fault) {
        locked(&self.linkage_errors).entry(text).or_insert(LinkageError { fault, catchers: BTreeSet::new() });
    }

    pub(crate) fn note_caught_linkage_error(&self, text: &str, class: String, place: String) {
        if let Some(error) = locked(&self.linkage_errors).get_mut(text) {
            error.catchers.insert((class, place));
        }
    }

    /// Each is a list of words, of which the first says what it is about.
    pub fn notes(&self) -> Vec<Vec<String>> {
        locked(&self.notes).clone()
    }

    pub(crate) fn note(&self, words: Vec<String>) {
        let notes = &mut locked(&self.notes);
        if !notes.contains(&words) {
            notes.push(words);
        }
    }

    pub(crate) fn has_reached(&self, class: ClassId, method: usize, probe: Probe) -> bool {
        locked(&self.reached).contains(&(class, method, probe))
    }

    /// The most threads that one execution started.
    pub fn threads_started(&self) -> u32 {
        self.started.load(Relaxed)
    }

    /// The most started threads that were alive at once. The main thread is not among them.
    pub fn threads_together(&self) -> u32 {
        self.together.load(Relaxed)
    }

    /// Whether any step of a search has printed.
    pub fn has_printed(&self) -> bool {
        self.has_printed.load(Relaxed)
    }

    /// Each as `Main.java:12`.
    pub fn caught_assertions(&self) -> BTreeSet<String> {
        locked(&self.caught_assertions).clone()
    }

    pub(crate) fn note_caught_assertion(&self, place: String) {
        locked(&self.caught_assertions).insert(place);
    }

    pub(crate) fn note_probe(&self, class: ClassId, method: usize, probe: Probe) {
        locked(&self.reached).insert((class, method, probe));
    }

    pub(crate) fn note_threads(&self, started: u32, together: u32) {
        for (record, value) in [(&self.started, started), (&self.together, together)] {
            if record.load(Relaxed) < value {
                record.fetch_max(value, Relaxed);
            }
        }
    }

    pub(crate) fn note_print(&self) {
        if !self.has_printed() {
            self.has_printed.store(true, Relaxed);
        }
    }
}
