//! Hangs, unread failures, exit statuses, time and surroundings: in every search, in replays, and turned off.

use crate::corpus::{Program, programs};
use crate::support::{Run, Scratch, main_class, section};

fn samples() -> impl Iterator<Item = Program> {
    ["hangs", "quiet_failures", "surroundings"].into_iter().flat_map(programs)
}

fn sample(class: &str) -> Program {
    samples().find(|program| program.class == class).unwrap()
}

fn check(body: &str, options: &[&str]) -> Run {
    Scratch::with(&[("Main.java", &main_class(body))]).interleaf(&[options, &["Main.java"]].concat())
}

#[test]
fn every_exhaustive_search_gives_the_same_verdict() {
    let searches: [&[&str]; 4] = [
        &["--search=dfs", "--jobs=1"],
        &["--search=dfs", "--jobs=4"],
        &["--search=bfs"],
        &["--no-reduction"],
    ];
    for (program, options) in
        samples().collect::<Vec<_>>().iter().flat_map(|one| searches.map(|options| (one, options)))
    {
        let run = program.check(options);
        assert!(program.is_right(&run), "{} with {options:?}: {run}", program.class);
    }
}

#[test]
fn a_hunt_finds_a_hang_and_invents_none() {
    let hunt = |class, executions| sample(class).check(&["--search=random", executions]);
    for class in ["HeartbeatHidesLostNotify", "PollingHidesLostUpdate", "StarvedPoolIsPolled"] {
        hunt(class, "+search.executions=300").has_status(1);
    }
    hunt("MainJoinsEndlessWorkers", "+search.executions=2").has_status(3);
}

#[test]
fn a_saved_schedule_replays_with_its_hang_or_its_variation() {
    let folder = Scratch::with(&[]);
    let file = folder.path("schedule.json").display().to_string();
    for program in samples().filter(|program| program.expected != "ok") {
        program.check(&["--save-schedule", &file]).has_status(1);
        let run = program.check(&["--replay", &file]);
        assert!(program.is_right(&run), "{}: {run}", program.class);
    }
}

#[test]
fn a_report_names_the_key_that_turns_its_kind_off() {
    for (class, key) in [
        ("HeartbeatHidesLostNotify", "check.hangs"),
        ("SwallowedAssertion", "check.tasks"),
        ("ExitOneOnFailure", "check.exit"),
        ("AllCoresButOne", "check.surroundings"),
    ] {
        let program = sample(class);
        program.check(&[]).has_status(1).says(&format!("{key}=false"));
        program.check(&[&format!("+{key}=false")]).has_status(0);
        program.check(&["+check.as_jpf=true"]).has_status(0);
    }
    sample("PatientForCompletion").check(&["+check.patience=false"]).has_status(1);
}

#[test]
fn a_hang_says_who_is_stuck_and_who_only_ticks() {
    sample("HeartbeatHidesLostNotify")
        .check(&[])
        .says("Hang: main waits for a notify on lock. Thread-0 only ticks.")
        .says("Thread-1 notified lock in step");
    sample("PollingHidesLostUpdate").check(&[]).says("main waits in a loop for finished to change from 1");
}

#[test]
fn a_pass_names_what_it_depended_on_and_what_was_varied() {
    let body = "int size = Runtime.getRuntime().availableProcessors() + new Object().hashCode();
        for (int each : java.util.Set.of(1, 2, 3)) size += each;";
    let (run, report) = Scratch::with(&[("Main.java", &main_class(body))]).interleaf_json(&["Main.java"]);
    run.has_status(0).says("Identity hashes").says("processors");
    assert_eq!(section(&report, "variations")["whole"].as_array().unwrap().len(), 3);
    check("System.out.println(1);", &[]).has_status(0).never_says("variations").never_says("Identity hashes");
}

#[test]
fn a_caught_assertion_is_a_warning() {
    let run = check("try { assert a.length > 0; } catch (Throwable caught) { }", &[]);
    run.has_status(0).says("An assertion fails at Main.java:1, and the program catches the error.");
}

#[test]
fn a_poller_does_not_outrun_its_worker() {
    let body = "Thread worker = new Thread(() -> { synchronized (a) { } });
        worker.start();
        for (int tries = 0; tries < TRIES && worker.isAlive(); tries++) Thread.sleep(100);
        assert !worker.isAlive();";
    check(&body.replace("TRIES", "20"), &[]).has_status(0).says("check.patience=false");
    check(&body.replace("TRIES", "3"), &[]).has_status(1);
}

#[test]
fn mutate_catches_a_fault_that_leaves_a_thread_spinning() {
    let body = "java.util.concurrent.CountDownLatch done = new java.util.concurrent.CountDownLatch(1);
        new Thread(() -> done.countDown()).start();
        while (done.getCount() > 0) Thread.yield();";
    check(body, &["mutate"]).has_status(0).says("caught by NotDeadlockedProperty");
}
