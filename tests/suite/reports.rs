//! What the user reads. With `INTERLEAF_BLESS=1`, the files in `tests/expected` are written, not compared.

use std::{env, fs};

use serde_json::{Value, json};

use crate::corpus::programs;
use crate::support::{Run, Scratch, command, interleaf, repository};

/// Takes away what could make a trace differ from run to run.
pub const REPEATABLE: [&str; 3] = ["--jobs=1", "+search.class=dfs", "+report.shrink_time=1m"];
const COUNTER: &str = "jpf-configs/jpf-counter.jpf";
const TWO_WRITERS: &str = "java-fixtures/reports/TwoWriters.java";
const AWKWARD: &str = "java-fixtures/reports/AwkwardText.java";

/// The sections from the one whose title begins with `first` up to the one with `next`.
pub fn sections<'a>(run: &'a Run, first: &str, next: &str) -> &'a str {
    let heading = |title| run.stdout.find(&format!("{} {title}", "=".repeat(54)));
    let (Some(start), Some(end)) = (heading(first), heading(next)) else {
        panic!("no {first} or {next} in {run}")
    };
    &run.stdout[start..end]
}

#[track_caller]
fn expect(name: &str, text: &str) {
    let path = repository("tests/expected").join(name);
    if env::var_os("INTERLEAF_BLESS").is_some() {
        return fs::write(path, text).unwrap();
    }
    let expected = fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    assert!(
        text == expected,
        "{name} differs; INTERLEAF_BLESS=1 accepts this:\n{text}\ninstead of:\n{expected}"
    );
}

/// Checks with `option` naming a scratch file, and gives what was written there.
pub fn written(option: &str, name: &str, arguments: &[&str]) -> (Run, String) {
    let scratch = Scratch::with(&[]);
    let run = Run::of(command().args(REPEATABLE).arg(option).arg(scratch.path(name)).args(arguments));
    let text = fs::read_to_string(scratch.path(name)).unwrap_or_else(|_| panic!("no {name} after {run}"));
    (run, text)
}

pub fn json_of(option: &str, arguments: &[&str]) -> Value {
    serde_json::from_str(&written(option, "out.json", arguments).1).unwrap()
}

#[test]
fn the_lost_update_reads_in_under_thirty_lines() {
    let run = interleaf(&[&REPEATABLE[..], &[COUNTER]].concat());
    let text = sections(&run, "error 1", "statistics");
    expect("jpf-counter.txt", text);
    assert!(text.lines().count() < 30);
    assert_eq!((text.matches("read value = 0  ").count(), text.matches("write value = 1").count()), (2, 2));
}

#[test]
fn the_seat_is_checked_twice_and_then_committed_twice() {
    let report = json_of("--json", &["jpf-configs/seat-reservation-broken.jpf"]);
    let steps = report["errors"][0]["trace"]["steps"].as_array().unwrap();
    let customers = steps.iter().filter(|step| step["thread"] != 0);
    let methods: Vec<_> = customers.map(|step| step["stack"][0]["method"].as_str().unwrap()).collect();
    assert_eq!(methods, ["check", "check", "commit", "commit"]);
}

#[test]
fn each_kind_of_violation_is_told_as_expected() {
    let classes = [
        "ExplicitLockOrder",
        "LostNotify",
        "NestedMonitorLockout",
        "RaceOnStaticBehindLock",
        "AtomicGetThenSet",
        "LatchCountedTooEarly",
        "VerifyRangeEnds",
    ];
    for class in classes {
        let run = programs("").iter().find(|program| program.class == class).unwrap().check(&REPEATABLE);
        expect(&format!("{class}.txt"), sections(&run, "error 1", "results"));
    }
}

#[test]
fn a_stuck_thread_is_told_in_the_users_terms() {
    for (kind, sentence) in [
        ("lock", "main waits for mutex, held by holder, which has ended"),
        ("write-lock", "main waits for the write lock of index, held by holder, which has ended"),
        ("condition", "main waits for a signal on ready"),
        ("queue", "main waits in orders.take() for an element"),
        ("semaphore", "main waits for a permit of seats"),
        ("barrier", "main waits in round.await() for more threads to arrive"),
        ("latch", "main waits for gate to count down from 2"),
        ("future", "main waits in reply.get() for its result"),
        ("park", "main waits to be unparked"),
    ] {
        let run = interleaf(&["java-fixtures/reports/StuckThreads.java", kind]);
        run.has_status(1).says(sentence).says("at StuckThreads.java:").never_says("java.util.concurrent");
    }
}

#[test]
fn the_trace_fits_the_width_and_colour_can_be_refused() {
    let run = |variables: &[(&str, &str)]| {
        let mut command = command();
        Run::of(
            command
                .env_remove("NO_COLOR")
                .envs(variables.iter().copied())
                .arg("jpf-configs/philosophers-broken.jpf"),
        )
    };
    let narrow = run(&[("COLUMNS", "64")]);
    assert!(
        sections(&narrow, "error 1", "results").lines().all(|line| line.chars().count() <= 64),
        "{narrow}"
    );
    narrow.says("cycle: philosopher-0 → philosopher-1").never_says("\x1b");
    run(&[("CLICOLOR_FORCE", "1")]).says("\x1b[");
    run(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).never_says("\x1b");
}

#[test]
fn a_huge_step_is_folded_and_keeps_its_end() {
    let run = interleaf(&["java-fixtures/reports/LongStep.java"]);
    run.has_status(1).says("more steps").says("[0] = 39999");
    assert!(run.stdout.lines().count() < 80, "{run}");
}

#[test]
fn topics_choose_the_sections_and_a_file_can_take_them() {
    let scratch = Scratch::with(&[]);
    let file = format!("+report.console.file={}", scratch.path("report.txt").display());
    let run = interleaf(&[
        &file,
        "+report.console.property_violation=snapshot,nonsense",
        "jpf-configs/philosophers-broken.jpf",
    ]);
    run.has_status(1).says("error #1: ").never_says("snapshot");
    let text = scratch.read("report.txt");
    for part in
        ["= snapshot #1", "  owned locks:", "  blocked on: ", "\tat Philosophers.", "there is no topic"]
    {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
    assert!(!text.contains("= trace #1"));
}

#[test]
fn the_programs_text_stays_text_in_every_format() {
    let (run, page) = written("--html", "page.html", &[AWKWARD]);
    run.has_status(1).never_says("\x1b").says("\\u001b[2J");
    assert!(!run.stdout.contains("\nno errors detected"), "{run}");
    assert!(!page.contains("<img") && !page.contains("<!--") && page.matches("</script>").count() == 2);

    let name = json_of("--json", &[AWKWARD])["errors"][0]["trace"]["threads"][1].clone();
    assert!(name.as_str().unwrap().ends_with("\\N\x1b[2J\nno errors detected"));
    assert_eq!(json_of("--save-schedule", &[AWKWARD])["turns"][1]["name"], name);
    assert!(!json_of("--proof", &[AWKWARD])["counterexample"].as_str().unwrap().contains('\x1b'));

    let dot = written("--graph", "graph.dot", &[AWKWARD]).1;
    let quotes = |line: &str| line.replace("\\\\", "").replace("\\\"", "").matches('"').count();
    assert!(dot.lines().all(|line| quotes(line) % 2 == 0 && !line.contains('\x1b')), "{dot}");
}

#[test]
fn a_run_without_a_violation_shows_what_one_execution_prints() {
    let run = interleaf(&[TWO_WRITERS]);
    assert_eq!(run.has_status(0).stdout.matches("\nx = ").count(), 1, "{run}");
}

#[test]
fn outcomes_are_complete_and_each_schedule_gives_its_own() {
    let (run, text) = written("--json", "out.json", &["--outcomes", TWO_WRITERS]);
    run.has_status(0).says("The program has 3 outcomes.");
    let report: Value = serde_json::from_str(&text).unwrap();
    let section =
        report["sections"].as_array().unwrap().iter().find(|section| section["title"] == "outcomes");
    let outcomes = section.unwrap()["data"]["outcomes"].as_array().unwrap();
    assert_eq!(outcomes.len(), 3);
    for (outcome, x) in outcomes.iter().zip(1..) {
        assert_eq!(outcome["output"], format!("x = {x}\n"));
        let scratch = Scratch::with(&[("schedule.json", &outcome["schedule"].to_string())]);
        let replay = Run::of(command().arg("--replay").arg(scratch.path("schedule.json")).arg(TWO_WRITERS));
        replay.has_status(3).says(&format!("x = {x}"));
    }
}

#[test]
fn the_order_of_printing_makes_outcomes() {
    let source = "public class Letters { public static void main(String[] args) {
        new Thread(() -> { System.out.print(\"a\"); System.out.print(\"b\"); }).start();
        System.out.print(\"c\"); System.out.print(\"d\"); } }";
    let run = Scratch::with(&[("Letters.java", source)]).interleaf(&["--outcomes", "Letters.java"]);
    let outputs: Vec<_> = run.stdout.lines().filter_map(|line| line.strip_prefix("  | ")).collect();
    assert_eq!(outputs, ["abcd", "acbd", "acdb", "cabd", "cadb", "cdab"], "{run}");
}

#[test]
fn the_graph_of_two_threads_has_each_interleaving() {
    let graph = json_of("--graph", &["--no-reduction", TWO_WRITERS]);
    assert_eq!((&graph["format"], &graph["deterministic"]), (&json!("interleaf-graph"), &json!(false)));
    let terminal = graph["states"].as_array().unwrap().iter().filter(|state| state["terminal"] == true);
    let mut values: Vec<_> = terminal.map(|state| state["labels"][0]["value"].as_str().unwrap()).collect();
    values.sort_unstable();
    assert_eq!(values, ["1", "2", "3"]);
    let leaving = graph["transitions"].as_array().unwrap().iter().filter(|edge| edge["from"] == 1);
    let labels: Vec<_> = leaving.map(|edge| json!([edge["thread"], edge["actions"]])).collect();
    assert_eq!(labels, [json!(["main", ["read x = 0"]]), json!(["other", ["read x = 0"]])]);
}

#[test]
fn a_graph_marks_violations_and_is_refused_beyond_its_limit() {
    let dot = written("--graph", "graph.dot", &["+report.graph.fields=value", COUNTER]).1;
    assert!(
        dot.contains("violates NoUncaughtExceptionsProperty") && dot.contains("\\nvalue = 1\\n"),
        "{dot}"
    );
    assert!(!dot.contains("\\nsafe = "), "{dot}");

    let scratch = Scratch::with(&[]);
    let run = Run::of(
        command().arg("--graph").arg(scratch.path("g.dot")).args(["+report.graph.max_states=3", COUNTER]),
    );
    run.has_status(2).says("more than 3 states");
    assert!(!scratch.path("g.dot").exists());
}

#[test]
fn a_proof_record_follows_the_verdict() {
    let [safe, again] = [(); 2].map(|()| json_of("--proof", &["+target.args=safe", COUNTER]));
    let unsafe_ = json_of("--proof", &[COUNTER]);
    assert_eq!((&safe["outcome"], safe.get("counterexample")), (&json!("PROVED"), None));
    assert!(
        unsafe_["outcome"] == "DISPROVED" && unsafe_["counterexample"].to_string().contains("Lost update")
    );
    assert!(safe["model"] == again["model"] && safe["model"]["digest"] != unsafe_["model"]["digest"]);
    assert_eq!(
        json_of("--proof", &["+target.args=safe", "+search.depth_limit=1", COUNTER])["outcome"],
        "UNKNOWN"
    );
    assert_eq!(json_of("--proof", &["no-such.jpf"])["outcome"], "ERROR");
}

#[test]
fn a_report_never_replaces_an_input() {
    let scratch = Scratch::with(&[("app.jpf", "target = Main")]);
    scratch.interleaf(&["--html", "app.jpf", "Main"]).has_status(2).says("not a name for a report");
    assert_eq!(scratch.read("app.jpf"), "target = Main");
    scratch.interleaf(&["--json", "missing/out.json", "app.jpf"]).has_status(2).says("cannot write");
}

#[test]
fn a_library_call_is_one_action_unless_another_thread_gets_into_it() {
    let run = programs("traps")
        .iter()
        .find(|program| program.class == "SharedArrayListAdd")
        .unwrap()
        .check(&REPEATABLE);
    run.says("names.add(\"ash\") goes on: true")
        .says("write names.size = 1")
        .never_says("at java.util.ArrayList");
}
