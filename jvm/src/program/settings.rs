//! What the front tells the machine.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use interleaf_classfile::Probing;

use super::{MemoryAccount, Mutation, Observed, Region, Sandbox};

/// Class files carried in the binary, sorted by internal name.
pub type EmbeddedClasses = &'static [(&'static str, &'static [u8])];

/// Decides on a dotted class name.
pub type ClassFilter = Arc<dyn Fn(&str) -> bool + Send + Sync>;

/// Where classes come from, in the order in which they are tried.
pub struct Sources<'a> {
    pub api: EmbeddedClasses,
    pub jdk: &'a Path,
    pub class_path: &'a [std::path::PathBuf],
}

/// Where the checked program begins.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// A dotted class name.
    pub class: String,
    /// A name and descriptor, such as `go()V`. Without one, `main` is chosen as the launcher does.
    pub method: Option<String>,
    pub arguments: Vec<String>,
}

/// Where threads may switch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reduction {
    /// As `Off`, with none of the machine's other shortcuts either: no model of a library class, no escape
    /// analysis and no class initialised ahead. It must be chosen before the program is opened.
    Reference,
    /// At every lock operation, at every access to a shared, non-final field or array of the user's,
    /// and wherever `Contended` does.
    Off,
    /// At synchronisation, and at every location that two threads touch, one of them writing.
    /// This needs no comparison of sibling steps.
    Contended,
    /// At synchronisation, and at the locations that were seen to race.
    #[default]
    Full,
}

#[derive(Clone)]
pub struct Settings {
    pub reduction: Reduction,
    /// Give one fingerprint to states that are not equal but have the same future: those that differ in
    /// which of several interchangeable threads is where, or in whether a thread has begun.
    pub merges_equivalent_states: bool,
    /// What the listeners observe, which the reduction then keeps.
    pub observed: Observed,
    /// Make every lock operation a step of its own, as fairness needs.
    pub observe_locks: bool,
    /// Races inside other people's jars count as the program's own.
    pub checks_jars: bool,
    /// Some methods of the JDK run as one action.
    pub library_actions: bool,
    /// Begin the search before `main`, so that a property sees what one thread does alone.
    pub watch_from_start: bool,
    /// Make printing a visible action, and what has been printed a part of the state.
    pub output_is_state: bool,
    /// Entering or leaving one of these is a visible action. Set them before the launch.
    pub watched_regions: Vec<Region>,
    /// Which of the user's classes have assertions on.
    pub assertions: ClassFilter,
    pub spurious_wakeups: bool,
    /// Keep what every path prints, which takes a search in order.
    pub keeps_tree_output: bool,
    /// A timeout this long fires only as a last resort.
    pub long_timeout: Duration,
    /// The same for a wait for work to complete.
    pub long_completion: Duration,
    /// The program is a JUnit test, which may not exit and whose framework's timeouts are all long.
    pub is_test: bool,
    /// System properties, beside or in place of the usual ones.
    pub system_properties: BTreeMap<String, String>,
    /// An exception that a handler of the program's accepts is no failure.
    pub pass_uncaught_handler: bool,
    /// The exceptions that are failures as soon as they are thrown.
    pub halt_on_throw: Option<ClassFilter>,
    pub random_seed: i64,
    /// Random numbers are choices.
    pub enumerates_random: bool,
    /// Makes `availableProcessors()` a choice from 1 to this.
    pub max_processors: Option<u32>,
    /// Frames on one thread's stack, beyond which a call throws `StackOverflowError`.
    pub max_stack_depth: u32,
    /// One worker's heap, beyond which the search is incomplete.
    pub max_heap_bytes: usize,
    pub memory: Option<Arc<MemoryAccount>>,
    /// Of one execution's output, this much is kept.
    pub max_output_bytes: usize,
    /// Hides the host from the program.
    pub sandbox: Option<Sandbox>,
    /// The user's classes that may narrow the search. In any other, `Verify.beginAtomic`, `Verify.ignoreIf` and
    /// `@FilterField` do nothing, and `System.exit` throws.
    pub trusted: ClassFilter,
    /// What of the user's code notes that it was reached.
    pub probing: Probing,
    /// The fault to seed in the user's code.
    pub mutation: Option<Mutation>,
    pub verify: VerifySettings,
    pub tracking: Tracking,
}

impl Settings {
    pub(crate) fn is_reference(&self) -> bool {
        self.reduction == Reduction::Reference
    }

    pub(crate) fn has_library_actions(&self) -> bool {
        self.library_actions && !self.is_reference()
    }

    /// Whether the search begins before `main`.
    pub(crate) fn watches_from_start(&self) -> bool {
        self.watch_from_start || self.observed.sees_main_alone()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            reduction: Reduction::Full,
            merges_equivalent_states: true,
            observed: Observed::default(),
            observe_locks: false,
            checks_jars: false,
            library_actions: true,
            watch_from_start: false,
            output_is_state: false,
            watched_regions: Vec::new(),
            assertions: Arc::new(|_| true),
            spurious_wakeups: false,
            keeps_tree_output: false,
            long_timeout: Duration::from_secs(60),
            long_completion: Duration::from_secs(1),
            is_test: false,
            system_properties: BTreeMap::new(),
            pass_uncaught_handler: false,
            halt_on_throw: None,
            random_seed: 42,
            enumerates_random: false,
            max_processors: None,
            max_stack_depth: 12_000,
            max_heap_bytes: 2 << 30,
            memory: None,
            max_output_bytes: 16 << 20,
            sandbox: None,
            trusted: Arc::new(|_| true),
            probing: Probing::default(),
            mutation: None,
            verify: VerifySettings::default(),
            tracking: Tracking::default(),
        }
    }
}

/// What `gov.nasa.jpf.vm.Verify` does and answers.
#[derive(Clone)]
pub struct VerifySettings {
    /// Every key, for `getProperty`, the keyed generators and the conditions of `@FilterField`.
    pub configuration: BTreeMap<String, String>,
    /// Whether the front has acted on a key, so that the program cannot change it any more.
    pub shapes_check: fn(&str) -> bool,
    pub atomic_sections: bool,
    pub ignores_paths: bool,
    pub false_first: bool,
    pub matches_states: bool,
    pub is_replay: bool,
}

impl Default for VerifySettings {
    fn default() -> Self {
        Self {
            configuration: BTreeMap::new(),
            shapes_check: |_| false,
            atomic_sections: true,
            ignores_paths: true,
            false_first: true,
            matches_states: true,
            is_replay: false,
        }
    }
}

/// What goes into [`crate::Machine::journal`], from every path.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Tracking {
    /// Of the user's methods.
    pub calls: bool,
    /// In the user's methods.
    pub instructions: bool,
}
