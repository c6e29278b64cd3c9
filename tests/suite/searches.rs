//! Choosing a search, and what the user is told about programs too large to finish.

use crate::support::{Run, Scratch, interleaf, repository, section};

const SIMULATION: &str = "java-fixtures/large/Simulation.java";
const RUNAWAY: &str = "java-fixtures/large/Runaway.java";
const COUNTER: &str = "java-fixtures/JpfCounter.java";
/// Only ends a test that would otherwise hang.
const PATIENCE: &str = "--time-limit=120s";

fn advice(run: &Run) -> &Run {
    run.has_status(3).says("why the state space is large").never_says("no errors detected")
}

#[test]
fn the_portfolio_finds_a_barrier_bug_that_a_dive_misses() {
    interleaf(&["--search=dfs", "+budget.max_new_states=20000", SIMULATION, "broken"]).has_status(3);
    interleaf(&["--jobs=1", PATIENCE, SIMULATION, "broken"]).has_status(1).says("deadlock encountered");
}

#[test]
fn the_portfolio_finds_a_bug_among_many_threads() {
    interleaf(&[PATIENCE, "java-fixtures/large/Crowd.java"]).has_status(1).says("announced too early");
}

#[test]
fn an_unbounded_counter_is_named() {
    // This fills the cache, so that javac takes none of the second.
    interleaf(&["+budget.max_state=1", SIMULATION]).has_status(3);
    let run = interleaf(&["--time-limit=1s", SIMULATION]);
    advice(&run).says("search incomplete: time limit reached: 1s").says("states searched");
    run.says("Bound the loop that changes Simulation.steps").never_says("changes Simulation.arrived");
    run.says("Simulation.awaitOthers(Simulation.java:").never_says("changes local height");
    assert!(!run.stderr.contains('\r'), "a pipe got a progress line");
}

#[test]
fn filtering_the_named_counter_gives_a_proof() {
    let source = std::fs::read_to_string(repository(SIMULATION)).unwrap();
    let filtered =
        source.replace("static long steps", "@gov.nasa.jpf.annotation.FilterField static long steps");
    let folder = Scratch::with(&[("Simulation.java", &filtered)]);
    folder.interleaf(&[PATIENCE, "Simulation.java"]).has_status(0);
    advice(&folder.interleaf(&["+budget.max_state=20", "Simulation.java"])).never_says("Simulation.steps");
}

#[test]
fn a_growing_local_is_named() {
    let run = interleaf(&["+budget.max_state=1000", RUNAWAY, "local"]);
    advice(&run).says("max states exceeded: 1000").says("changes local rounds in Runaway.count");
}

#[test]
fn the_advice_fits_the_cause() {
    for (cause, words) in [
        ("draws", "A random generator"),
        ("spins", "counts its passes in Causes.passes"),
        ("late-data", "objects are made after a thread has started"),
        ("pool", "Try fewer tasks"),
    ] {
        let run = interleaf(&["+budget.max_new_states=2000", "java-fixtures/large/Causes.java", cause]);
        advice(&run).says(words).never_says("fewer threads");
    }
}

#[test]
fn cold_caches_are_named() {
    let classes = (0..30).map(|n| format!("static class C{n} {{ static int n = turns++; }}"));
    let uses = (0..30).map(|n| format!("turns += C{n}.n;"));
    let source = format!(
        "public class Cold {{ static volatile int turns; {} static void use() {{ {} }}
        public static void main(String[] args) {{ new Thread(Cold::use).start(); use(); }} }}",
        String::from_iter(classes),
        String::from_iter(uses)
    );
    let run =
        Scratch::with(&[("Cold.java", &source)]).interleaf(&["+budget.max_new_states=2000", "Cold.java"]);
    advice(&run).says("classes are first used after a thread has started");
}

#[test]
fn the_estimate_rises_with_the_states_searched() {
    let share = |states: u32| {
        let (limit, source) =
            (format!("+budget.max_new_states={states}"), repository("benches/workloads/LockFreeStack.java"));
        let (run, report) = Scratch::with(&[]).interleaf_json(&[&limit, source.to_str().unwrap(), "2", "3"]);
        run.has_status(3);
        section(&report, "established")["share_reached"].as_f64()
    };
    let (early, late) = (share(300), share(1_200));
    assert!(early.is_some() && early < Some(0.5) && late > Some(0.5), "{early:?} {late:?}");
}

#[test]
fn runaway_programs_stop_cleanly() {
    let run = |kind| interleaf(&["--memory-limit=128m", PATIENCE, RUNAWAY, kind]);
    run("heap").has_status(3).says("MiB");
    run("shared-heap").has_status(3).says("MiB");
    run("stack").has_status(1).says("java.lang.StackOverflowError");
    interleaf(&["--time-limit=200ms", RUNAWAY, "time"]).has_status(3).says("time limit reached: 200ms");
}

#[test]
fn every_search_finds_a_lost_update_and_only_exhaustive_ones_prove() {
    let heuristics = "BFSHeuristic DFSHeuristic RandomHeuristic MinimizePreemption Interleaving \
                      GlobalSwitchThread MostBlocked PreferThreads UserHeuristic";
    let heuristics = heuristics.split(' ').map(|name| format!(".search.heuristic.{name}"));
    let exhaustive =
        heuristics.chain(["portfolio", "dfs", "ordered"].map(String::from)).map(|name| (name, 0));
    let hunts = ["hunt", "preemptions", "pct", "pos", "places", "random"].map(|name| (name.to_owned(), 3));
    for (name, clean_status) in exhaustive.chain(hunts) {
        let run = |mode| interleaf(&["--search", &name, "+search.executions=500", COUNTER, mode]);
        run("unsafe").has_status(1).says("Lost update: value=1");
        run("safe").has_status(clean_status);
    }
}

#[test]
fn a_preemption_bound_is_reported_as_established() {
    let run = |bound, mode| interleaf(&["--search=preemptions", bound, COUNTER, mode]);
    run("+search.bound=0", "unsafe").has_status(3).says("no violation without a preemption");
    run("+search.bound=1", "unsafe").has_status(1);
    run("+search.bound=2", "safe").has_status(3).says("no violation with up to 2 preemptions");
}

#[test]
fn a_depth_limit_that_cuts_nothing_leaves_a_proof() {
    interleaf(&["+search.depth_limit=2", COUNTER, "safe"]).has_status(3).says("depth limit reached: 2");
    interleaf(&["+search.depth_limit=1000", COUNTER, "safe"]).has_status(0);
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_a_full_report() {
    let run = crate::support::signalled(
        crate::support::command().args([PATIENCE, SIMULATION]),
        "search started",
        "INT",
    );
    run.has_status(3).says("search incomplete: interrupted").says("statistics");
}
