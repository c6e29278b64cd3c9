//! Saved schedules, as regression tests.

use crate::corpus::programs;
use crate::reports::sections;
use crate::support::{Run, Scratch};

const COUNTER: &str = "public class Counter {
    static int value;
    static void add() { value++; }
    public static void main(String[] args) throws Exception {
        Thread other = new Thread(Counter::add, \"other\");
        other.start();
        add();
        other.join();
        assert value == 2;
    }
}";

/// The property, and the sentence on what went wrong.
fn violation(run: &Run) -> (&str, &str) {
    let result = run.has_status(1).stdout.lines().find(|line| line.starts_with("error #1: ")).unwrap();
    (result, sections(run, "error 1", "results").split("\n\n").next().unwrap())
}

#[test]
fn every_violation_in_the_corpus_replays_to_the_same_violation() {
    let scratch = Scratch::with(&[]);
    let violating: Vec<_> = programs("").into_iter().filter(|program| program.expected != "ok").collect();
    assert!(violating.len() > 40);
    for program in violating {
        let file = scratch.path(&program.class).display().to_string();
        let found = program.check(&["--save-schedule", &file]);
        found.says("trace #1").never_says("the schedule of error");
        let replayed = program.check(&["--replay", &file]);
        assert_eq!(violation(&replayed), violation(&found), "{}", program.class);
    }
}

fn saved() -> Scratch {
    let scratch = Scratch::with(&[("Counter.java", COUNTER)]);
    scratch.interleaf(&["--save-schedule", "bug.json", "Counter.java"]).has_status(1);
    scratch
}

fn replay(scratch: &Scratch) -> Run {
    scratch.interleaf(&["--replay", "bug.json", "--save-schedule", "bug.json", "Counter.java"])
}

#[test]
fn a_schedule_outlives_other_searches_and_edits_elsewhere() {
    let scratch = saved();
    for option in ["--no-reduction", "+search.class=random"] {
        scratch.interleaf(&[option, "--save-schedule", "bug.json", "Counter.java"]).has_status(1);
        replay(&scratch).has_status(1).says("Counter.java:9");
    }
    scratch.write("Counter.java", format!("// A comment.\n{COUNTER}"));
    scratch.write("bug.json", format!("\u{feff}{}", scratch.read("bug.json").replace('\n', "\r\n")));
    replay(&scratch).has_status(1).says("Counter.java:10");
}

#[test]
fn a_schedule_that_no_longer_fits_says_where_it_parted() {
    let scratch = saved();
    let schedule = scratch.read("bug.json");
    scratch.write("Counter.java", COUNTER.replace("static void add", "static synchronized void add"));
    replay(&scratch).has_status(2).says("It parts at turn").says("has to wait for").says("Counter.java:3");
    scratch.write("Counter.java", COUNTER.replace("value == 2", "value <= 2"));
    replay(&scratch).has_status(3).says("only the saved schedule was run").never_says("no errors detected");
    assert_eq!(scratch.read("bug.json"), schedule);
}

#[test]
fn a_bad_schedule_is_refused_with_its_cause() {
    let scratch = saved();
    let schedule = scratch.read("bug.json");
    for (text, cause) in [
        (schedule[..schedule.len() / 2].to_owned(), "not a schedule"),
        ("[]".to_owned(), "not a schedule"),
        (schedule.replace("\"version\": 1", "\"version\": 2"), "it has version 2"),
        (schedule.replace("\"thread\": 1", "\"thread\": 4000000000"), "it has not been started"),
    ] {
        scratch.write("bug.json", text);
        replay(&scratch).has_status(2).says(cause);
    }
}
