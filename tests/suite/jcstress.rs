//! Classes with jcstress's annotations are targets. Those here are in a jar, without the annotations' own classes.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use walkdir::WalkDir;

use crate::support::{Run, Scratch, repository, section};

static JAR: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let scratch = Scratch::with(&[]);
    let files = WalkDir::new(repository("java-fixtures/jcstress"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    scratch.javac("classes", &files.filter(|path| path.is_file()).collect::<Vec<_>>());
    let files = fs::read_dir(scratch.path("classes")).unwrap().map(|entry| entry.unwrap().path());
    let read =
        |path: PathBuf| (path.file_name().unwrap().to_str().unwrap().to_owned(), fs::read(path).unwrap());
    let classes: Vec<_> = files.filter(|path| path.is_file()).map(read).collect();
    scratch.zip("tests.jar", &classes.iter().map(|(name, bytes)| (&name[..], &bytes[..])).collect::<Vec<_>>())
});

fn with_jar() -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch.write("tests.jar", &*JAR);
    scratch
}

/// Also gives the outcomes that were reached, each with its grade.
fn check(options: &[&str], test: &str) -> (Run, Vec<String>) {
    let target = format!("Stressed${test}");
    let (run, report) = with_jar().interleaf_json(&[options, &["-cp", "tests.jar", &target]].concat());
    let data = section(&report, "jcstress outcomes");
    assert_eq!(data["complete"], true, "{run}");
    let reached = data["outcomes"].as_array().unwrap().iter().filter(|row| row["reached"] == true);
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let outcomes = reached.map(|row| format!("{} {}", text(&row["outcome"]), text(&row["expect"]))).collect();
    (run, outcomes)
}

const IN_TURNS: [&str; 3] = ["0, 1 acceptable", "1, 0 acceptable", "1, 1 acceptable"];

#[test]
fn a_forbidden_outcome_is_a_violation_with_a_trace() {
    let (run, outcomes) = check(&[], "CrossedPlain");
    run.has_status(1)
        .says("interleaf.OutcomeProperty")
        .says("The outcome \"0, 0\" is forbidden: Both miss the other.");
    run.says("write x = 1").says("STALE").says("volatile");
    assert_eq!(outcomes, [&["0, 0 forbidden"], &IN_TURNS[..]].concat());
}

#[test]
fn an_outcome_that_cannot_happen_is_listed_as_not_reached() {
    for (options, test) in [(&[][..], "CrossedVolatile"), (&["+vm.memory_model=sc"], "CrossedPlain")] {
        let (run, outcomes) = check(options, test);
        run.has_status(0).says("0, 0  no  forbidden  Both miss the other.");
        assert_eq!(outcomes, IN_TURNS);
    }
}

#[test]
fn an_exact_id_comes_before_a_pattern_and_that_before_the_default() {
    let (run, outcomes) = check(&[], "Graded");
    run.has_status(0);
    assert_eq!(outcomes, ["0, 0 acceptable", "11, 0 interesting", "12, 0 acceptable"]);
}

#[test]
fn all_outcomes_are_listed_after_a_violation() {
    let (run, outcomes) = check(&[], "Unlisted");
    run.has_status(1).says("No @Outcome lists the outcome \"1, 0\".");
    assert_eq!(outcomes, ["0, 0 acceptable", "0, 1 unlisted", "1, 0 unlisted", "1, 1 acceptable"]);
}

#[test]
fn an_actor_that_throws_fails_the_test_and_gives_no_outcome() {
    let (run, outcomes) = check(&[], "Throws");
    run.has_status(1).says("Thread reader died of an uncaught NullPointerException");
    assert_eq!(outcomes, ["7, 0 acceptable"]);
}

#[test]
fn a_thread_that_is_left_behind_is_no_deadlock() {
    let (run, outcomes) = check(&[], "LeavesAPool");
    run.has_status(0);
    assert_eq!(outcomes, ["3, 0 acceptable"]);
}

#[test]
fn an_actor_is_stale_only_if_it_can_never_end() {
    for options in [&[][..], &["+check.patience=false"]] {
        for (test, status, expected) in [
            ("SpinsVolatile", 0, &["TERMINATED acceptable"][..]),
            ("SpinsPlain", 1, &["STALE forbidden", "TERMINATED acceptable"]),
            ("MissesNotify", 1, &["STALE forbidden", "TERMINATED acceptable"]),
            ("Interrupted", 1, &["ERROR unlisted"]),
        ] {
            let (run, outcomes) = check(options, test);
            assert_eq!(outcomes, expected, "{}", run.has_status(status));
        }
    }
}

#[test]
fn a_saved_schedule_reaches_its_outcome_again() {
    let scratch = with_jar();
    for (test, outcome) in
        [("CrossedPlain", "\"0, 0\""), ("SpinsPlain", "\"STALE\""), ("MissesNotify", "\"STALE\"")]
    {
        for option in ["+schedule.save=saved.json", "+schedule.replay=saved.json"] {
            let run = scratch.interleaf(&[option, "-cp", "tests.jar", "Stressed", test]);
            run.has_status(1).says(&format!("The outcome {outcome} is forbidden")).never_says("did not lead");
        }
    }
}

#[test]
fn the_argument_selects_a_nested_test_of_a_source_file() {
    let (scratch, source) = (Scratch::with(&[]), repository("java-fixtures/jcstress/Stressed.java"));
    let source = source.to_str().unwrap();
    scratch
        .interleaf(&[source, "CrossedVolatile"])
        .has_status(0)
        .says("Stressed$CrossedVolatile")
        .says("3 outcomes");
    for arguments in [&[source][..], &[source, "Crossed"]] {
        scratch
            .interleaf(arguments)
            .has_status(2)
            .says("Give the name of one as the argument: CrossedPlain,");
    }
}

#[test]
fn a_malformed_test_is_refused_with_its_cause() {
    let scratch = with_jar();
    for (test, cause) in [
        ("NoActor", "has no @Actor method"),
        ("NoResult", "has no method that takes a @Result"),
        ("NoSignal", "needs one @Actor method and one @Signal method"),
        ("OddParameter", "cannot give act() its int"),
        ("Inner", "A nested class must be static"),
    ] {
        scratch.interleaf(&["-cp", "tests.jar", "Stressed", test]).has_status(2).says(cause);
    }
}
