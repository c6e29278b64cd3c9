//! The table of known keys. A test checks that `docs/reference/configuration.md` lists each of them.

use std::marker::PhantomData;

use super::kinds::*;
use super::values::matches_pattern;

/// A key's name, and the [`Kind`] of its value.
#[derive(Clone, Copy, Debug)]
pub struct Key<K> {
    pub name: &'static str,
    kind: PhantomData<K>,
}

impl<K> Key<K> {
    /// For a key that is not in the table.
    pub const fn named(name: &'static str) -> Self {
        Self { name, kind: PhantomData }
    }
}

impl<K> AsRef<str> for Key<K> {
    fn as_ref(&self) -> &str {
        self.name
    }
}

struct Known {
    name: &'static str,
    /// Empty for none.
    default: &'static str,
    holds_paths: bool,
}

macro_rules! keys {
    ($($key:ident: $kind:ty = $name:literal $(or $default:literal)?;)*) => {
        $(
            #[doc = concat!("`", $name, "`" $(, ", by default `", $default, "`")?)]
            pub const $key: Key<$kind> = Key::named($name);
        )*
        const KEYS: &[Known] =
            &[$(Known { name: $name, default: concat!($($default)?), holds_paths: <$kind>::HOLDS_PATHS }),*];
    };
}

// Keys that interleaf reads, each with its kind and its default. `*` stands for any text.
keys! {
    // The program
    TARGET: Text = "target";
    TARGET_ARGS: Text = "target.args";
    TARGET_ENTRY: Text = "target.entry";
    CLASSPATH: Paths = "classpath";
    SOURCEPATH: Paths = "sourcepath";
    SOURCE_ENCODING: Charset = "source.encoding";
    JDK: Input = "jdk";
    APP: Text = "app";
    SITE: FileName = "site";
    EXTENSIONS: List = "extensions";
    // Properties
    LISTENER: ClassNames = "listener";
    SEARCH_PROPERTIES: ClassNames = "search.properties"
        or "gov.nasa.jpf.vm.NotDeadlockedProperty,gov.nasa.jpf.vm.NoUncaughtExceptionsProperty";
    RACE_INCLUDE: PatternList = "race.include";
    RACE_EXCLUDE: PatternList = "race.exclude";
    AP_GO_ON: Flag = "ap.go_on" or "false";
    DEADLOCK_FORMAT: HistoryFormat = "deadlock.format";
    DEADLOCK_MAX_HISTORY: Integer<usize> = "deadlock.max_history";
    ET_PRINT_INSN: Flag = "et.print_insn" or "true";
    ET_PRINT_SRC: Flag = "et.print_src" or "false";
    ET_PRINT_MTH: Flag = "et.print_mth" or "false";
    IDLE_ACTION: IdleAction = "idle.action";
    SDC_MAX_STACK_DEPTH: Text = "sdc.max_stack_depth";
    DOT_FILE: FileName = "dot.file";
    TRACE_FILE: FileName = "trace.file";
    CHOICE_USE_TRACE: FileName = "choice.use_trace";
    CHECK_HANGS: Flag = "check.hangs" or "true";
    CHECK_TASKS: Flag = "check.tasks" or "true";
    CHECK_EXIT: Flag = "check.exit" or "true";
    CHECK_SURROUNDINGS: Flag = "check.surroundings" or "true";
    CHECK_PATIENCE: Flag = "check.patience" or "true";
    SEARCH_LIBRARY_ACTIONS: Flag = "search.library_actions" or "true";
    CHECK_JARS: Flag = "check.jars" or "false";
    VM_MEMORY_MODEL: Text = "vm.memory_model";
    CHECK_AS_JPF: Flag = "check.as_jpf" or "false";
    PROPERTY_INVARIANT: Text = "property.invariant";
    PROPERTY_INVARIANT_NAMED: Text = "property.invariant.*";
    PROPERTY_LTL: Text = "property.ltl";
    PROPERTY_LTL_NAMED: Text = "property.ltl.*";
    PROPERTY_DEFINE_NAMED: Text = "property.define.*";
    PROPERTY_GOAL: Text = "property.goal";
    PROPERTY_GOAL_NAMED: Text = "property.goal.*";
    PROPERTY_REQUIRES: Text = "property.requires.*";
    PROPERTY_ASSUME: Text = "property.assume";
    PROPERTY_ASSUME_NAMED: Text = "property.assume.*";
    PROPERTY_TERMINATION: Flag = "property.termination" or "false";
    PROPERTY_FAIRNESS: FairnessName = "property.fairness" or "weak";
    // The search
    SEARCH_CLASS: Text = "search.class";
    SEARCH_MULTIPLE_ERRORS: Flag = "search.multiple_errors" or "false";
    SEARCH_DEPTH_LIMIT: Limit = "search.depth_limit";
    SEARCH_REDUCTION: Flag = "search.reduction" or "true";
    SEARCH_REFERENCE: Flag = "search.reference" or "false";
    SEARCH_JOBS: Jobs = "search.jobs";
    SEARCH_TIME_LIMIT: Time = "search.time_limit";
    SEARCH_MEMORY_LIMIT: Size = "search.memory_limit";
    SEARCH_SHARD: OneShard = "search.shard";
    SEARCH_SEED: Integer<i64> = "search.seed" or "42";
    SEARCH_BOUND: Integer<u32> = "search.bound";
    SEARCH_EXECUTIONS: Integer<u64> = "search.executions";
    SEARCH_RANDOM_SEARCH_PATH_LIMIT: Integer<u32> = "search.RandomSearch.path_limit";
    SEARCH_HEURISTIC_ASTAR: Flag = "search.heuristic.astar";
    SEARCH_HEURISTIC_BEAM_SEARCH: Flag = "search.heuristic.beam_search";
    SEARCH_HEURISTIC_QUEUE_LIMIT: Limit = "search.heuristic.queue_limit";
    SEARCH_HEURISTIC_PREFERRED_THREADS: List = "search.heuristic.preferredThreads";
    CHOICE_SEED: Integer<i64> = "choice.seed";
    CG_SEED: Integer<i64> = "cg.seed";
    CG_RANDOMIZE_CHOICES: ChoiceOrder = "cg.randomize_choices";
    VM_STORAGE_CLASS: Text = "vm.storage.class";
    BUDGET_MAX_TIME: Time = "budget.max_time";
    BUDGET_MAX_HEAP: Size = "budget.max_heap";
    BUDGET_MAX_DEPTH: Limit = "budget.max_depth";
    BUDGET_MAX_INSN: Limit = "budget.max_insn";
    BUDGET_MAX_STATE: Limit = "budget.max_state";
    BUDGET_MAX_NEW_STATES: Limit = "budget.max_new_states";
    // The machine
    VM_ENABLE_ASSERTIONS: PatternList = "vm.enable_assertions";
    VM_DISABLE_ASSERTIONS: PatternList = "vm.disable_assertions";
    VM_PASS_UNCAUGHT_HANDLER: Flag = "vm.pass_uncaught_handler" or "false";
    VM_IGNORE_UNCAUGHT_HANDLER: Flag = "vm.ignore_uncaught_handler" or "false";
    VM_SPURIOUS_WAKEUPS: Flag = "vm.spurious_wakeups" or "false";
    VM_LONG_TIMEOUT: Time = "vm.long_timeout";
    VM_MAX_STACK_DEPTH: Positive = "vm.max_stack_depth";
    VM_TREE_OUTPUT: Flag = "vm.tree_output" or "false";
    VM_RANDOM_SEED: Integer<i64> = "vm.random_seed" or "42";
    CG_ENUMERATE_RANDOM: Flag = "cg.enumerate_random" or "false";
    CG_MAX_PROCESSORS: Positive = "cg.max_processors";
    CG_ENABLE_ATOMIC: Flag = "cg.enable_atomic" or "true";
    CG_BOOLEAN_FALSE_FIRST: Flag = "cg.boolean.false_first" or "true";
    VM_VERIFY_IGNORE_PATH: Flag = "vm.verify.ignore_path" or "true";
    VM_HALT_ON_THROW: PatternList = "vm.halt_on_throw";
    VM_PROPERTY_NAMED: Text = "vm.property.*";
    // JUnit tests
    JUNIT_EXPECT: Expectation = "junit.expect";
    JUNIT_EXECUTIONS: Positive = "junit.executions";
    JUNIT_PREEMPTIONS: Integer<u32> = "junit.preemptions";
    JUNIT_SECONDS: Positive = "junit.seconds";
    // Linearizability
    LINEARIZE: Flag = "linearize" or "false";
    LINEARIZE_OPERATIONS: Text = "linearize.operations";
    LINEARIZE_CONSTRUCTOR: Text = "linearize.constructor";
    LINEARIZE_VALUES: Text = "linearize.values";
    LINEARIZE_VALUES_NAMED: Text = "linearize.values.*";
    LINEARIZE_SINGLE_THREAD: List = "linearize.single_thread";
    LINEARIZE_SPECIFICATION: FileName = "linearize.specification";
    LINEARIZE_CALLS: Positive = "linearize.calls";
    LINEARIZE_PARALLEL: Positive = "linearize.parallel";
    LINEARIZE_THREADS: Positive = "linearize.threads";
    LINEARIZE_SAMPLE: Positive = "linearize.sample";
    LINEARIZE_SCENARIO: Text = "linearize.scenario";
    LINEARIZE_PROGRAM: Output = "linearize.program";
    // Seeded faults and coverage
    MUTATE_INCLUDE: PatternList = "mutate.include";
    MUTATE_EXCLUDE: PatternList = "mutate.exclude";
    MUTATE_ONLY: Integer<usize> = "mutate.only";
    REPORT_COVERAGE: Flag = "report.coverage" or "false";
    COVERAGE_INCLUDE: PatternList = "coverage.include";
    COVERAGE_EXCLUDE: PatternList = "coverage.exclude";
    COVERAGE_SHOW_METHODS: Flag = "coverage.show_methods" or "false";
    // The report
    REPORT_CONSOLE_START: List = "report.console.start" or "jpf,sut";
    REPORT_CONSOLE_PROPERTY_VIOLATION: List = "report.console.property_violation" or "error,trace,output";
    REPORT_CONSOLE_CONSTRAINT: List = "report.console.constraint" or "constraint";
    REPORT_CONSOLE_FINISHED: List = "report.console.finished" or "result,statistics";
    REPORT_CONSOLE_FILE: Output = "report.console.file";
    REPORT_OUTPUT_FILE: Output = "report.output.file";
    REPORT_JSON: Output = "report.json";
    REPORT_JUNIT_XML: Output = "report.junit_xml";
    REPORT_SARIF: Output = "report.sarif";
    REPORT_HTML: Output = "report.html";
    REPORT_PROOF: Output = "report.proof";
    REPORT_GRAPH: Output = "report.graph";
    REPORT_GRAPH_FIELDS: PatternList = "report.graph.fields";
    REPORT_GRAPH_MAX_STATES: Integer<u64> = "report.graph.max_states" or "2000";
    REPORT_SHRINK_TIME: Time = "report.shrink_time" or "250ms";
    REPORT_OUTCOMES: Flag = "report.outcomes" or "false";
    REPORT_TEST_RESULT_FILE: Output = "report.test_result.file";
    SCHEDULE_SAVE: Output = "schedule.save";
    SCHEDULE_REPLAY: Input = "schedule.replay";
}

/// Keys that tune JPF's shortcuts or its internals. They are accepted and change nothing.
const IGNORED: &[&str] = &[
    "native_classpath",
    "peer_packages",
    "branch_start",
    "et.skip_init",
    "idle.max_backjumps",
    "jpf.*",
    "jvm.*",
    "log.*",
    "test.*",
    "listener.*",
    "search.match_depth",
    "search.min_free",
    "search.mp.threshold",
    "search.interleaving.limit",
    "search.heuristic.branch.*",
    "vm.class",
    "vm.*.class",
    "vm.boot_classpath",
    "vm.shared.*",
    "vm.por",
    "vm.por.*",
    "vm.gc",
    "vm.max_alloc_gc",
    "vm.finalize",
    "vm.process_finalizers",
    "vm.max_transition_length",
    "vm.reuse_tid",
    "vm.path_output",
    "vm.store_steps",
    "vm.untracked",
    "vm.no_orphan_methods",
    "vm.reproducible_random",
    "vm.time.per_insn",
    "vm.sysprop.*",
    "cg.break_*",
    "cg.threads.*",
    "coverage.exclude_handlers",
    "coverage.loaded_only",
    "coverage.show_bodies",
    "coverage.show_branches",
    "coverage.show_requirements",
    "report.class",
    "report.publisher",
    "report.probe_interval",
    "report.console.class",
    "report.console.probe",
    "report.console.transition",
    "report.console.show_*",
    "report.html.*",
    "report.xml.*",
];

/// Keys outside the table whose values are files or lists of them.
const OTHER_PATH_KEYS: &[&str] = &["*classpath", "*sourcepath", "@include*", "*.file", "schedule.*"];

const PROJECT_SUFFIXES: &[&str] =
    &[".classpath", ".sourcepath", ".native_classpath", ".test_classpath", ".peer_packages"];

pub(super) fn default_of(key: &str) -> Option<&'static str> {
    KEYS.iter().find(|known| known.name == key && !known.default.is_empty()).map(|known| known.default)
}

pub(super) fn is_known(key: &str) -> bool {
    project_of(key).is_some() || is_read(key) || IGNORED.iter().any(|pattern| matches_pattern(pattern, key))
}

/// Whether interleaf acts on a key.
pub(crate) fn is_read(key: &str) -> bool {
    KEYS.iter().any(|known| matches_pattern(known.name, key))
}

pub(super) fn holds_paths(key: &str) -> bool {
    let known = KEYS.iter().filter(|known| known.holds_paths).map(|known| &known.name);
    known.chain(OTHER_PATH_KEYS).any(|pattern| matches_pattern(pattern, key.trim_matches('+')))
}

/// The `p` of `p.classpath` and its kin.
pub(super) fn project_of(key: &str) -> Option<&str> {
    PROJECT_SUFFIXES.iter().find_map(|suffix| key.strip_suffix(suffix))
}

pub(super) fn nearest(key: &str) -> Option<&'static str> {
    crate::spelling::nearest(key, KEYS.iter().map(|known| known.name).filter(|name| !name.contains('*')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reference_lists_every_key() {
        let reference = include_str!("../../docs/reference/configuration.md");
        let keys = KEYS.iter().map(|known| &known.name).chain(IGNORED);
        let missing: Vec<_> = keys.filter(|key| !reference.contains(&format!("`{key}`"))).collect();
        assert!(missing.is_empty(), "docs/reference/configuration.md lacks {missing:?}");
    }
}
