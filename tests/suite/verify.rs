//! `Verify`, `@FilterField`, enumerated random numbers and JPF's listeners.

use std::sync::LazyLock;

use crate::support::{Run, Scratch, repository};

static CLASSES: LazyLock<std::path::PathBuf> = LazyLock::new(|| {
    let classes = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("verify-cases");
    Scratch::with(&[]).javac(classes.to_str().unwrap(), &[repository("java-fixtures/VerifyCases.java")]);
    classes
});

/// Checks one method of the fixture.
fn check_in(scratch: &Scratch, method: &str, settings: &[&str]) -> Run {
    let mut command = scratch.command();
    command.args(["--time-limit", "1m", "-cp"]).arg(&*CLASSES).arg(format!("+target.entry={method}()V"));
    Run::of(command.args(settings).arg("VerifyCases"))
}

fn check(method: &str, settings: &[&str]) -> Run {
    check_in(&Scratch::with(&[]), method, settings)
}

#[test]
fn counters_count_each_path_once_on_any_number_of_workers() {
    check("countsPaths", &["+search.jobs=4"]).has_status(0).says("counter value 0 106 last 3");
}

#[test]
fn a_failure_that_depends_on_a_counter_replays() {
    check("failsOnTheThirdPath", &[]).has_status(1).says("choose 12").says("third").says("counter value 0 3");
}

#[test]
fn an_atomic_section_is_stuck_if_it_blocks() {
    check("joinsInsideASection", &[]).has_status(1).says("NotDeadlockedProperty");
    check("joinsInsideASection", &["+cg.enable_atomic=false"]).has_status(0);
}

#[test]
fn a_section_races_only_with_accesses_outside_sections() {
    let detector = "+listener=.listener.PreciseRaceDetector";
    check("incrementsInSections", &[detector]).has_status(0);
    check("readsBesideASection", &[detector]).has_status(1).says("PreciseRaceDetector");
}

#[test]
fn other_threads_see_what_precedes_an_ignored_path() {
    check("publishesThenIgnores", &[]).has_status(1).says("seen");
}

#[test]
fn terminating_the_search_is_no_proof() {
    check("terminates", &[]).has_status(3).says("terminateSearch").never_says("no errors detected");
}

#[test]
fn keyed_generators_follow_the_configuration() {
    let interval = ["+size.class=.vm.choice.IntIntervalGenerator", "+size.min=2", "+size.max=8"];
    check("sumsKeyedValues", &[&interval[..], &["+size.delta=3"]].concat()).has_status(0).says("value 0 15");
    check("sumsKeyedValues", &[&interval[..], &["+size.delta=x"]].concat()).has_status(2).says("size.*");
    check("sumsKeyedValues", &[]).has_status(2).says("no key size.class");
}

#[test]
fn what_verify_cannot_do_is_status_4() {
    check("tagsAnObject", &[]).has_status(4).says("setObjectAttribute");
    check("addsAListener", &[]).has_status(4).says("cannot change listener");
}

#[test]
fn json_fills_fields_with_each_choice() {
    check("buildsFromJson", &[]).has_status(0).says("value 0 12");
}

#[test]
fn filtered_fields_split_no_states() {
    check("countsForEver", &[]).has_status(0).says("@FilterField");
    check("countsOnCondition", &["+hide=true"]).has_status(0);
    check("countsOnCondition", &[]).has_status(1).says("counted");
}

#[test]
fn random_numbers_can_be_enumerated() {
    check("rollsADie", &["+cg.enumerate_random"]).has_status(0).says("value 0 15");
    check("drawsADouble", &["+cg.enumerate_random"]).has_status(0).says("value 0 3").says("a middle");
}

#[test]
fn a_caught_exception_can_be_an_error() {
    check("swallowsFailures", &[]).has_status(0);
    let halted = check("swallowsFailures", &["+vm.halt_on_throw=*ArithmeticException"]);
    halted.has_status(1).says("NoUncaughtExceptionsProperty \"java.lang.ArithmeticException: / by zero");
    let asserted = check("swallowsFailures", &["+listener=.listener.AssertionProperty"]);
    asserted.has_status(1).says("AssertionProperty \"java.lang.AssertionError: swallowed");
}

#[test]
fn histories_list_the_way_to_an_error() {
    let listeners = "+listener=.listener.DeadlockAnalyzer,.listener.ChoiceTracker";
    let run = check("waitsForEver", &[listeners]);
    run.has_status(1).says("choice trace #1 thread action place main choose true");
    run.says("thread ops #1 thread action place main lock").says("main wait on VerifyCases.class");
}

#[test]
fn trackers_log_every_path_once() {
    let calls = check("countsPaths", &["+listener=.listener.MethodTracker"]);
    assert_eq!(calls.has_status(0).stdout.matches("VerifyCases.note(I)V").count(), 6, "{calls}");
    let instructions = check("incrementsInSections", &["+listener=.listener.ExecTracker"]);
    instructions.has_status(0).says("put VerifyCases.plain").says("--- depth 2: thread 1");
}

#[test]
fn an_endless_loop_is_an_error_on_request() {
    check("spins", &["+check.hangs=false"]).has_status(0);
    check("spins", &["+check.hangs=false", "+listener=.listener.EndlessLoopDetector"])
        .has_status(1)
        .says("TerminationProperty");
}

#[test]
fn the_instruction_budget_ends_a_search() {
    let budget = ["+listener=.listener.BudgetChecker", "+budget.max_insn=1000"];
    check("countsWithoutBound", &budget).has_status(3).says("instruction");
}

#[test]
fn the_stack_depth_can_be_limited() {
    check("recursesFiftyDeep", &[]).has_status(0);
    check("recursesFiftyDeep", &["+listener=.listener.StackDepthChecker"]).says("StackOverflowError");
}

#[test]
fn traces_and_graphs_go_by_their_listeners_names() {
    let scratch = Scratch::with(&[]);
    check_in(&scratch, "waitsForEver", &["+listener=.listener.TraceStorer,.listener.SimpleDot"])
        .has_status(1);
    assert!(scratch.read("VerifyCases.dot").contains("digraph"));
    let replay = ["+listener=.listener.ChoiceSelector", "+choice.use_trace=trace"];
    check_in(&scratch, "waitsForEver", &replay).has_status(1).says("choose true");
}
