//! A trace is in the terms of the user's source: calls, names, and the steps that matter.

use std::fs;

use serde_json::{Value, json};

use crate::corpus::programs;
use crate::reports::{REPEATABLE, json_of, sections};
use crate::support::{Run, Scratch, interleaf, repository};

fn fixture(class: &str) -> String {
    format!("java-fixtures/traces/{class}.java")
}

fn steps(report: &Value) -> &[Value] {
    report["errors"][0]["trace"]["steps"].as_array().unwrap()
}

/// Each action of the first error's trace, as `thread: action`, in the JSON report's own words.
pub fn rows(report: &Value) -> Vec<String> {
    let threads = &report["errors"][0]["trace"]["threads"];
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let words = |action: &Value| match action["kind"].as_str().unwrap() {
        "call" => text(&action["call"]),
        "note" => text(&action["text"]),
        kind @ ("read" | "write") => {
            format!("{kind} {} = {}", text(&action["location"]), text(&action["value"]))
        }
        kind => kind.to_owned(),
    };
    let of_step = |step: &Value| {
        let thread = text(&threads[step["thread"].as_u64().unwrap() as usize]);
        Vec::from_iter(
            step["actions"].as_array().unwrap().iter().map(|action| format!("{thread}: {}", words(action))),
        )
    };
    steps(report).iter().flat_map(of_step).collect()
}

/// A folder with `shelf.jar`, and the classes of `Shopper`, which uses it.
fn shop() -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch
        .javac("classes", &[fixture("Shopper"), fixture("library/shop/Shelf")].map(|file| repository(&file)));
    scratch.zip("shelf.jar", &[("shop/Shelf.class", &scratch.bytes("classes/shop/Shelf.class"))]);
    fs::remove_dir_all(scratch.path("classes/shop")).unwrap();
    scratch
}

fn shopping(scratch: &Scratch, options: &[&str], fault: &str) -> (Run, Value) {
    let (run, report) = scratch.interleaf_json(
        &[&REPEATABLE, options, &["+classpath=classes,shelf.jar", "Shopper", fault]].concat(),
    );
    run.has_status(1);
    (run, report)
}

#[test]
fn a_fault_between_calls_is_told_by_the_calls_alone_however_the_search_found_it() {
    let scratch = shop();
    for options in
        [&[][..], &["--search=random", "--seed=1"], &["--search=random", "--seed=2"], &["--search=pct"]]
    {
        let (run, report) = shopping(&scratch, options, "between");
        let calls =
            rows(&report).into_iter().filter_map(|row| Some(row.split_once(": shelf.")?.1.to_owned()));
        let mut calls: Vec<_> = calls.collect();
        calls[2..].sort();
        assert_eq!(
            calls,
            [r#"find("tea"): null"#, r#"find("tea"): null"#, r#"store("tea", 1)"#, r#"store("tea", 2)"#],
            "{run}"
        );
        run.never_says("visits").never_says("Shelf.java");
    }
}

#[test]
fn a_call_opens_where_the_switch_lies_in_it_and_quotes_a_jar_of_sources() {
    let scratch = shop();
    let (run, report) = shopping(&scratch, &[], "inside");
    let expected = [
        "main: shelf.reserve() begins",
        "main: read shelf.reservations = 0",
        "other: shelf.reserve(): 1",
        "other: write shelf.reservations = 1",
        "other: count.addAndGet(1): 1",
        "main: shelf.reserve() goes on: 1",
        "main: write shelf.reservations = 1",
    ];
    assert_eq!(rows(&report)[1..8], expected, "{run}");
    let stack = steps(&report)[2]["stack"].as_array().unwrap();
    let caller = stack.iter().find(|frame| frame["library"] == false).unwrap();
    assert_eq!(
        (&stack[0]["line"], &caller["file"], &caller["line"]),
        (&json!(23), &json!("Shopper.java"), &json!(21))
    );
    run.says("in Shelf.reserve");

    let source = fs::read(repository(&fixture("library/shop/Shelf"))).unwrap();
    scratch.zip("elsewhere.jar", &[("shop/Shelf.java", &source)]);
    shopping(&scratch, &["+sourcepath=elsewhere.jar"], "inside").0.says("int next = reservations + 1;");
    fs::rename(scratch.path("elsewhere.jar"), scratch.path("shelf-sources.jar")).unwrap();
    shopping(&scratch, &[], "inside").0.says("int next = reservations + 1;");
}

#[test]
fn the_users_field_shows_where_a_library_reads_it_in_the_middle_of_much_work() {
    let (run, report) = shopping(&shop(), &[], "reflection");
    let expected = [
        "other: write price = 2",
        r#"main: shelf.describe(item): "price 2""#,
        "main: read price = 2",
        "main: throw",
    ];
    assert_eq!(rows(&report)[1..], expected, "{run}");
}

#[test]
fn a_long_trace_keeps_the_calls_around_its_switches_and_the_tree_has_them_all() {
    let (run, report) = shopping(&shop(), &["--search=random"], "many");
    let rows = rows(&report);
    let count = |call: &str| rows.iter().filter(|row| row.contains(call) && !row.contains("goes on")).count();
    assert!(rows.len() <= 25 && count("count.get(): 0") == 2 && count("count.set(1)") == 2, "{run}");
    run.says(&format!("leaves out {} calls into libraries", 40 - count("shelf.store(")));
    let calls = report["errors"][0]["trace"]["calls"].as_array().unwrap();
    assert_eq!(
        calls.iter().filter(|call| call["call"].as_str().unwrap().starts_with("shelf.store(")).count(),
        40
    );
}

#[test]
fn no_thread_that_matters_is_dropped() {
    let report = json_of("--json", &[&fixture("ReferencesAsCallbacks")]);
    for call in ["out.add(1)", "out.add(2)"] {
        assert!(
            rows(&report).iter().any(|row| row.contains("worker-") && row.contains(call)),
            "{:#?}",
            rows(&report)
        );
    }
    let by_worker = steps(&report).iter().find(|step| step["thread"] != 0).unwrap();
    assert!(by_worker["stack"][1]["source"].as_str().unwrap().contains("thenAccept(out::add)"));

    let (run, report) = shopping(&shop(), &[], "expiry");
    assert!(rows(&report).iter().any(|row| row.starts_with("sweeper: write")), "{run}");
}

#[test]
fn a_starving_thread_has_a_lane_and_a_place() {
    let report = json_of("--json", &["+property.ltl=<> done", "+property.fairness=none", &fixture("Spin")]);
    assert_eq!(rows(&report).last().unwrap(), "raiser: could run, and never does");
    assert_eq!(steps(&report).last().unwrap()["stack"][0]["line"], 8);
    assert_eq!(report["errors"][0]["notes"][0], "done is false all the time.");
}

#[test]
fn a_spin_is_folded() {
    let report =
        json_of("--json", &["+property.termination=true", "+check.hangs=false", &fixture("Spin"), "never"]);
    let cycle = report["errors"][0]["trace"]["cycle_start"].as_u64().unwrap() as usize;
    let read = json!([{"kind": "read", "location": "ready", "value": "false"}]);
    assert!(
        steps(&report).len() == cycle + 1 && steps(&report)[cycle]["actions"] == read,
        "{:#?}",
        rows(&report)
    );
    assert!(rows(&report).len() <= 5, "{:#?}", rows(&report));
}

#[test]
fn the_step_that_breaks_an_invariant_ends_the_trace_with_the_values_of_its_parts() {
    let invariant = "+property.invariant=confirmed <= 1 || owner == null";
    for shrinking in ["+report.shrink_time=1m", "+report.shrink_time=0"] {
        let report = json_of("--json", &[invariant, shrinking, &fixture("Seat")]);
        let (steps, last) = (steps(&report), rows(&report).pop().unwrap());
        assert!(last.ends_with("write confirmed = 2") && steps[steps.len() - 1]["marked"] == true, "{last}");
        let note = report["errors"][0]["notes"][0].as_str().unwrap();
        assert!(
            note.starts_with(&format!("After step {}, confirmed is 2 and owner is c", steps.len())),
            "{note}"
        );
    }
}

#[test]
fn a_path_to_a_broken_invariant_has_no_loop() {
    let run = programs("temporal")
        .iter()
        .find(|program| program.class == "PetersonTurnFirst")
        .unwrap()
        .check(&REPEATABLE);
    run.says("write inside0 = true").never_says("write inside0 = false").never_says("write inside1 = false");
}

#[test]
fn things_have_the_names_that_the_source_gives_them() {
    let run = interleaf(&["+property.invariant=flag == null || !(flag[0] && flag[1])", &fixture("Names")]);
    run.has_status(1)
        .says("write flag = new boolean[2]")
        .says("write flag[0] = true")
        .says("lock System.out");
    let trace = sections(&run, "trace #1", "properties").split_once('\n').unwrap().1;
    assert!(!trace.contains(['#', '$']), "{run}");
}

#[test]
fn a_frame_has_its_locals_and_a_call_its_arguments() {
    let report = json_of("--json", &["--memory-limit=200m", &fixture("Scopes")]);
    let last_write = steps(&report).iter().rfind(|step| step["stack"][0]["method"] == "deposit").unwrap();
    let locals = last_write["stack"][0]["locals"].as_array().unwrap().iter();
    let mut locals: Vec<_> = locals
        .map(|local| format!("{} = {}", local["name"].as_str().unwrap(), local["value"].as_str().unwrap()))
        .collect();
    locals.sort();
    assert_eq!(
        locals,
        [
            "amount = 1099511627776",
            "grade = 'A'",
            "note = \"kept 9\"",
            "rate = 0.5",
            "seen = 10",
            "unused = true"
        ]
    );
    let call = &report["errors"][0]["trace"]["calls"][last_write["call"].as_u64().unwrap() as usize];
    let expected = json!(["deposit(1099511627776, 'A', \"first\")", "returns 10", "Scopes.java:21"]);
    assert_eq!(json!([call["call"], call["outcome"], call["place"]]), expected);
}

#[test]
fn the_graph_of_a_vending_machine_is_the_textbooks() {
    for options in [&[][..], &["--no-reduction"], &["+property.define.paid=state != S.pay"]] {
        let graph = json_of("--graph", &[options, &[&fixture("Vending")]].concat());
        let state = |index: &Value| {
            graph["states"][index.as_u64().unwrap() as usize]["labels"][0]["value"].as_str().unwrap()
        };
        let edge = |edge: &Value| {
            format!(
                "{} {} {}",
                state(&edge["from"]),
                edge["actions"][0].as_str().unwrap(),
                state(&edge["to"])
            )
        };
        let edges: Vec<_> = graph["transitions"].as_array().unwrap().iter().map(edge).collect();
        let textbook = [
            "pay insertCoin() select",
            "select tau() beer",
            "select tau() soda",
            "beer getBeer() pay",
            "soda getSoda() pay",
        ];
        assert_eq!(edges, textbook);
        assert_eq!((graph["states"].as_array().unwrap().len(), &graph["deterministic"]), (4, &json!(false)));
    }
}

#[test]
fn the_graph_of_one_thread_follows_an_objects_fields_until_there_are_too_many() {
    let source = "public class Light { int phase; void next() { phase = (phase + 1) % 3; }
        public static void main(String[] args) { Light light = new Light(); 
            if (args.length == 0) while (true) light.next();
            for (int i = 0; i < 50; i++) light.next(); } }";
    let scratch = Scratch::with(&[("Light.java", source)]);
    let check = |arguments: &[&str]| {
        scratch.interleaf(
            &[
                &["--graph", "g.json", "+report.graph.max_states=9", "+check.hangs=false", "Light.java"],
                arguments,
            ]
            .concat(),
        )
    };
    check(&[]).says("3 states (0 terminal, 0 violating) and 3 transitions").says("is deterministic");
    check(&["counted"]).has_status(0).says("has states only at the program's choices");
}

#[test]
fn a_student_sees_no_variable_of_the_harness() {
    let harness = "public class Harness { static void expect(String answer, Box box) { box.fill(); assert box.full; }
        public static void main(String[] args) { new Thread(() -> { String key = \"swordfish\"; expect(key, Holder.box); }).start(); } }
        class Holder { static Box box = new Box(); }";
    let student =
        "public class Box { volatile boolean full; void fill() { int mine = 41; full = mine > 41; } }";
    let scratch = Scratch::with(&[("Harness.java", harness), ("class/ada/Box.java", student)]);
    scratch
        .interleaf(&["grade", "--harness", "Harness.java", "--time-limit=2m", "--out", "out", "class"])
        .has_status(1);
    let page = scratch.read("out/feedback/ada.html");
    assert!(page.contains(r#"{"name":"mine","value":"41"}"#) && !page.contains("swordfish"), "{page}");
}
