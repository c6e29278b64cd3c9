//! `interleaf prove`. The tests that need z3 are ignored; `.ci/run` installs it and runs them.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Scratch, command, interleaf, jdk_tool, repository, section};

fn example(name: &str) -> String {
    repository(&format!("jpf-configs/proofs/{name}.jpf")).display().to_string()
}

/// Proves an example's claims of its class, with the first `right` in the source replaced by `wrong`.
fn twin(name: &str, class: &str, right: &str, wrong: &str) -> Run {
    let source = fs::read_to_string(repository(&format!("java-fixtures/proofs/{class}.java"))).unwrap();
    assert!(source.contains(right), "{class} has no {right}");
    let scratch = Scratch::with(&[(&format!("{class}.java"), &source.replacen(right, wrong, 1))]);
    scratch.interleaf(&["prove", &format!("+target={class}.java"), "+sourcepath=.", &example(name)])
}

/// Runs each class of `Traps.java` whose status is `wanted`.
fn spring_traps(wanted: impl Fn(i32) -> bool) {
    let source = fs::read_to_string(repository("java-fixtures/proofs/Traps.java")).unwrap();
    let scratch = Scratch::with(&[("Traps.java", &source)]);
    scratch.javac("classes", &["Traps.java"]);
    let lines: Vec<_> = source.lines().collect();
    let mut failures = Vec::new();
    for pair in lines.windows(2) {
        let Some(class) = pair[1].strip_prefix("class ").and_then(|rest| rest.split(' ').next()) else {
            continue;
        };
        let parts: Vec<_> = pair[0].trim_start_matches("// ").split(" | ").collect();
        let status = parts[0].parse().unwrap();
        if wanted(status) {
            let claim = format!("+property.{}", parts.get(2).unwrap_or(&"define.unused=0"));
            let run = scratch.interleaf(&["prove", "-cp", "classes", "+property.goal=n >= 0", &claim, class]);
            let says = run.stdout.split_whitespace().collect::<Vec<_>>().join(" ").contains(parts[1]);
            failures.extend(
                (run.status != status || !says).then(|| format!("{class} should give {parts:?}: {run}")),
            );
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn what_cannot_be_followed_is_refused() {
    spring_traps(|status| status == 4);
}

#[test]
#[ignore = "needs z3"]
fn no_trap_is_proved_and_no_right_class_is_blamed() {
    spring_traps(|status| status != 4);
}

#[test]
fn without_z3_it_says_how_to_get_it() {
    let settings = Run::of(jdk_tool("java").args(["-XshowSettings:properties", "-version"])).stderr;
    let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).unwrap();
    Run::of(command().env("PATH", "").env("JAVA_HOME", home).args(["prove", &example("buffer")]))
        .has_status(4)
        .says("apt install z3");
}

#[test]
fn keys_that_do_not_fit_are_bad_input() {
    let buffer = "java-fixtures/proofs/Buffer.java";
    interleaf(&["prove", buffer]).has_status(2).says("nothing to prove");
    interleaf(&["prove", "+property.ltl=<> true", buffer]).has_status(2).says("a proof has no such property");
    interleaf(&["prove", buffer, "+property.goal=true"]).has_status(2).says("Put options and keys first");
    interleaf(&["+property.goal=true", buffer]).has_status(2).says("belongs to `interleaf prove`");
}

#[test]
#[ignore = "needs z3"]
fn the_examples_are_proved() {
    for name in [
        "buffer",
        "ring-buffer",
        "readers-writers",
        "permits",
        "barrier",
        "climb",
        "peterson",
        "peterson-by-hand",
    ] {
        interleaf(&["prove", &example(name)]).has_status(0).says("results inductive");
    }
}

#[test]
#[ignore = "needs z3"]
fn their_broken_twins_are_not() {
    for (name, class, right, wrong) in [
        ("buffer", "Buffer", "while (count == 0)", "if (count == 0)"),
        ("buffer", "Buffer", "while (count == items", "if (count == items"),
        ("ring-buffer", "RingBuffer", "while (count == capacity)", "if (count == capacity)"),
        ("ring-buffer", "RingBuffer", "tail = after(tail)", "tail = after(head)"),
        ("readers-writers", "ReadersWriters", "while (writers > 0)", "if (writers > 0)"),
        ("readers-writers", "ReadersWriters", "readers > 0 || writers > 0", "readers > 0"),
        ("permits", "Permits", "while (permits", "if (permits"),
        ("permits", "Permits", "wanted < 0", "wanted < -1"),
        ("barrier", "Barrier", "while (round", "if (round"),
        ("barrier", "Barrier", "while (leaving", "if (leaving"),
        ("climb", "Climb", "x += 2", "x += 3"),
        ("climb", "Climb", "n = 2 *", "n = 1 *"),
        ("peterson", "Peterson", "turn = 1;", "turn = 0;"),
        (
            "peterson",
            "Peterson",
            "flag0 = true;\n            turn = 1;",
            "turn = 1;\n            flag0 = true;",
        ),
    ] {
        twin(name, class, right, wrong).has_status(3).says("not inductive").says(&format!("{class}.java:"));
    }
}

#[test]
#[ignore = "needs z3"]
fn never_n_plus_one_needs_strengthening() {
    let scratch = Scratch::with(&[]);
    let report = |name, status| {
        scratch.interleaf(&["prove", "--json", "report.json", &example(name)]).has_status(status);
        serde_json::from_str::<Value>(&scratch.read("report.json")).unwrap()
    };
    let plain = report("climb-not-inductive", 3);
    let variables = &section(&plain, "a step that fails")["variables"];
    assert_eq!(
        (&variables["n"]["before"], &variables["x"]),
        (&json!("2"), &json!({"before": "1", "after": "3"}))
    );
    assert_eq!(*section(&report("climb", 0), "strengthening"), json!(["x % 2 == 0"]));
}

#[test]
#[ignore = "needs z3"]
fn the_printed_strengthening_is_an_inductive_invariant() {
    let scratch = Scratch::with(&[]);
    scratch.interleaf(&["prove", "--json", "report.json", &example("peterson")]).has_status(0);
    let report: Value = serde_json::from_str(&scratch.read("report.json")).unwrap();
    let conditions = section(&report, "strengthening").as_array().unwrap().iter().enumerate();
    let keys =
        conditions.map(|(index, text)| format!("+property.invariant.n{index}={}", text.as_str().unwrap()));
    Run::of(command().arg("prove").args(keys).arg(example("peterson")))
        .has_status(0)
        .never_says("strengthening");
}

#[test]
#[ignore = "needs z3"]
fn the_record_names_the_solver_the_scope_and_the_preconditions() {
    let scratch = Scratch::with(&[]);
    let record = |key| {
        scratch.interleaf(&["prove", "--proof", "proof.json", key, &example("permits")]);
        serde_json::from_str::<Value>(&scratch.read("proof.json")).unwrap()
    };
    let proved = record("+property.requires.release=permits < 9");
    assert_eq!((&proved["outcome"], &proved["solver"]["name"]), (&json!("PROVED"), &json!("z3")));
    assert!(proved["scope"].as_str().unwrap().contains("any number of threads"));
    assert!(proved["assumptions"].to_string().contains("Each call of release satisfies permits < 9"));
    let unproved = record("+property.requires.release=");
    assert_eq!(unproved["outcome"], "UNKNOWN");
    assert_ne!(proved["property"]["id"], unproved["property"]["id"]);
}

#[test]
#[ignore = "needs z3"]
fn seeded_faults_break_the_proof() {
    for name in ["buffer", "ring-buffer"] {
        interleaf(&["mutate", "prove", &example(name)]).has_status(0).says("4 mutants: 4 caught");
    }
    interleaf(&["mutate", "prove", "+property.invariant=true", &example("buffer")])
        .has_status(1)
        .says("2 caught, 2 survived");
    interleaf(&["prove", "mutate", "--only", "2", &example("buffer")])
        .has_status(0)
        .says("put wakes from its wait");
    interleaf(&["mutate", "prove", &example("peterson")]).has_status(0).says("3 mutants: 3 caught");
}

#[test]
#[ignore = "needs z3"]
fn a_question_that_is_too_hard_is_undecided() {
    let source = "class Factors { private int n; synchronized void f(int a, int b) { \
        if (a > 1 && b > 1 && (long) a * b == 2305843009213693951L) n = -1; } }";
    Scratch::with(&[("Factors.java", source)])
        .interleaf(&["prove", "--time-limit", "3s", "+property.invariant=n >= 0", "Factors.java"])
        .has_status(3)
        .says("time limit");
}
