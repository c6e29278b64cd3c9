//! Each entry method in `java-fixtures/scenarios` gets the verdict in the comment above it.

use std::fs;

use crate::corpus::has_verdict;
use crate::support::{Scratch, jdk_release, repository};

fn check_scenarios(class: &str) {
    let source = repository(&format!("java-fixtures/scenarios/{class}.java"));
    let scratch = Scratch::with(&[]);
    scratch.javac("classes", &[&source]);
    let text = fs::read_to_string(source).unwrap();
    let scenarios: Vec<_> = text.split("// expect: ").skip(1).collect();
    assert!(scenarios.len() > 10);
    let mut wrong = Vec::new();
    for scenario in scenarios {
        let (expected, method) = scenario.split_once('\n').unwrap();
        let name = method.split('(').next().unwrap().rsplit(' ').next().unwrap();
        // The race detector would report before a lost update has its effect.
        let races = if matches!(expected, "race" | "ok") {
            "+listener=.listener.PreciseRaceDetector"
        } else {
            "+listener="
        };
        let entry = format!("+target.entry={name}()V");
        let run = scratch.interleaf(&[
            "--time-limit=2m",
            "+search.class=.search.DFSearch",
            "-cp",
            "classes",
            races,
            &entry,
            class,
        ]);
        if !has_verdict(&run, expected) {
            wrong.push(format!("{name}: expected {expected}, but got {run}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn modelled_library_classes_keep_their_behaviours() {
    check_scenarios("Toolkit");
}

#[test]
fn surroundings_are_varied_however_they_are_reached() {
    check_scenarios("Variations");
}

#[test]
fn tasks_with_several_outcomes_are_not_proved_from_one() {
    check_scenarios("Strands");
}

#[test]
fn a_failure_stands_only_for_its_own_parts() {
    check_scenarios("Failures");
}

#[test]
fn what_takes_several_steps_on_a_jvm_can_be_seen_between_them() {
    check_scenarios("Moments");
}

#[test]
fn virtual_threads_need_carriers() {
    if jdk_release() >= 21 {
        check_scenarios("Carriers");
    }
}

#[test]
fn reductions_avoid_their_known_traps() {
    check_scenarios("Reductions");
}
