//! `interleaf linearize`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Scratch, interleaf, jdk_tool, maven_class_path, repository, section};

const VIOLATION: &str = "error #1: interleaf.LinearizabilityProperty";

fn fixture(path: &str) -> String {
    repository(&format!("java-fixtures/{path}.java")).display().to_string()
}

fn linearize(words: &str) -> Run {
    interleaf(&[&["linearize"], &Vec::from_iter(words.split(' '))[..]].concat())
}

fn json(scratch: &Scratch, arguments: &[&str]) -> Value {
    scratch.interleaf(&[&["linearize", "--json", "report.json"], arguments].concat());
    serde_json::from_str(&scratch.read("report.json")).unwrap()
}

#[test]
fn each_small_subject_gets_its_verdict() {
    let (source, scratch) = (fs::read_to_string(fixture("linearize/Subjects")).unwrap(), Scratch::with(&[]));
    scratch.javac("classes", &[fixture("linearize/Subjects")]);
    let mut failures = Vec::new();
    for pair in Vec::from_iter(source.lines()).windows(2) {
        let Some(class) = pair[1].strip_prefix("class ").and_then(|rest| rest.split(' ').next()) else {
            continue;
        };
        let parts: Vec<_> = pair[0].trim_start_matches("// ").split(" | ").collect();
        let options = Vec::from_iter(parts.get(2).into_iter().flat_map(|options| options.split(' ')));
        let run = scratch
            .interleaf(&[&["linearize", "-cp", "classes", "--calls", "4"], &options[..], &[class]].concat());
        let says = Vec::from_iter(run.stdout.split_whitespace()).join(" ").contains(parts[1]);
        failures.extend(
            (run.status.to_string() != parts[0] || !says)
                .then(|| format!("{class} should give {parts:?}: {run}")),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn right_classes_pass_and_state_their_bound() {
    linearize("--operations put,take,offer,poll,peek,size java.util.concurrent.ArrayBlockingQueue")
        .has_status(0)
        .says("every scenario of up to 6 calls, of which up to 4 are made by up to 3 threads");
    linearize("--calls 4 java-fixtures/linearize/TreiberStack.java").has_status(0).says("up to 4 calls by");
    linearize("java-fixtures/linearize/Buffer.java").has_status(0).says("new Buffer(1), new Buffer(2)");
}

#[test]
fn the_jdks_deque_has_its_known_bug() {
    let deque = "java.util.concurrent.ConcurrentLinkedDeque";
    let report = json(&Scratch::with(&[]), &["--operations", "addFirst,addLast,pollFirst,peekLast", deque]);
    assert_eq!(report["errors"][0]["property"], "interleaf.LinearizabilityProperty");
    assert_eq!(section(&report, "scenario")["calls"].as_array().unwrap().len(), 4);
    assert!(report["errors"][0]["trace"].to_string().contains(".item"), "the trace shows its insides");
}

#[test]
fn a_violation_can_be_run_alone_replayed_and_written_as_a_program() {
    let scratch = Scratch::with(&[]);
    for (class, calls) in [("LaggingQueue", 3), ("RacyCounter", 2), ("TwoAccounts", 2)] {
        let file = scratch
            .write(&format!("{class}.java"), fs::read(fixture(&format!("linearize/{class}"))).unwrap());
        let file = file.to_str().unwrap();
        let report = json(&scratch, &["--program", "Found.java", "--save-schedule", "found.json", file]);
        let scenario = section(&report, "scenario");
        assert_eq!(scenario["calls"].as_array().unwrap().len(), calls);
        let alone = ["linearize", "--scenario", scenario["scenario"].as_str().unwrap()];
        scratch.interleaf(&[&alone[..], &[file]].concat()).has_status(1).says("Made one at a time");
        scratch
            .interleaf(&[&alone[..], &["--replay", "found.json", file]].concat())
            .has_status(1)
            .says(VIOLATION);
        scratch.interleaf(&["Found.java"]).has_status(1).says("AssertionError");
    }
}

#[test]
fn a_program_fails_only_on_results_that_no_order_explains() {
    let source = "public class Flag { private volatile boolean busy, shown; \
        public void raise() { if (!busy) { busy = true; shown = true; } } public boolean get() { return shown; } }";
    let scratch = Scratch::with(&[("Flag.java", source)]);
    scratch.interleaf(&["linearize", "--program", "Found.java", "Flag.java"]).has_status(1);
    scratch.interleaf(&["Found.java"]).has_status(1);
    scratch.write("Flag.java", source.replace("public void", "public synchronized void"));
    scratch.interleaf(&["Found.java"]).has_status(0);
}

#[test]
fn the_broken_classics_are_caught_and_so_are_the_seeded_faults_of_the_right_ones() {
    // These change no behaviour: the buffer's `notify` never runs, the others can release only one waiter, and the
    // barrier wakes nobody before the round is over.
    let survivors = [
        ("BoundedBuffer", json!([["drop_wake", "wake"]])),
        ("ReadersWriters", json!([["wake_one", "stopReading"]])),
        ("Barrier", json!([["wake_one", "await"], ["while_to_if", "await"]])),
    ];
    let scratch = Scratch::with(&[]);
    for (class, expected) in survivors {
        let file = fixture(&format!("classics/{class}"));
        scratch.interleaf(&["linearize", "--constructor", "true", &file]).has_status(1).says(VIOLATION);
        scratch.interleaf(&[
            "mutate",
            "linearize",
            "--json",
            "report.json",
            "--calls",
            "5",
            "--constructor",
            "false",
            &file,
        ]);
        let report: Value = serde_json::from_str(&scratch.read("report.json")).unwrap();
        let mutants = section(&report, "mutants").as_array().unwrap().iter();
        let open = mutants
            .filter(|mutant| mutant["result"] != "caught")
            .map(|mutant| json!([mutant["kind"], mutant["member"]]));
        assert_eq!(json!(Vec::from_iter(open)), expected, "{class}");
    }
}

#[test]
fn submissions_are_graded_against_the_teachers_class() {
    let right = fs::read_to_string(fixture("linearize/Buffer")).unwrap();
    let atomic = "gov.nasa.jpf.vm.Verify.ignoreIf(count == 0); if (count == 0)";
    let scratch = Scratch::with(&[
        ("teacher/Buffer.java", &right),
        ("answers/right/Buffer.java", &right),
        ("answers/wakes_one/Buffer.java", &right.replace("notifyAll", "notify")),
        (
            "answers/last_first/Buffer.java",
            &right.replace("items[head];", "items[(head + count - 1) % items.length];"),
        ),
        ("answers/evades/Buffer.java", &right.replace("while (count == 0)", atomic)),
    ]);
    let options = ["--specification", "teacher/Buffer.java", "--calls", "4", "--time-limit", "2m"];
    scratch
        .interleaf(&[&["grade", "--out", "results"], &options[..], &["answers"]].concat())
        .has_status(1)
        .says("right verified")
        .says("wakes_one violation")
        .says("last_first violation")
        .says("evades violation");
}

#[test]
fn a_test_on_a_plain_jvm_can_ask_for_it() {
    let main = "public class Main { public static void main(String[] a) { \
        interleaf.junit.Linearizability.check(TreiberStack.class, \"--calls\", \"3\"); System.out.println(\"passed\"); \
        interleaf.junit.Linearizability.check(RacyCounter.class); } }";
    let scratch = Scratch::with(&[("Main.java", main)]);
    scratch.javac(
        "classes",
        &["Main.java".into(), fixture("linearize/TreiberStack"), fixture("linearize/RacyCounter")],
    );
    let class_path = std::env::join_paths(["classes", "interleaf-api.jar"]).unwrap();
    let mut java = jdk_tool("java");
    java.current_dir(scratch.path(""))
        .env("INTERLEAF", crate::support::BINARY)
        .arg("-cp")
        .arg(class_path)
        .arg("Main");
    Run::of(&mut java).has_status(1).says("passed").says("found: increment() gives 1");
}

#[test]
#[ignore = "needs Maven"]
fn with_maven_a_class_for_lincheck_finds_the_bug_in_jctools() {
    let source = r#"import org.jetbrains.lincheck.datastructures.*;
        @Param(name = "key", gen = LongGen.class, conf = "3:5") @Param(name = "value", gen = IntGen.class, conf = "7:9")
        public class MapTest {
            private final org.jctools.maps.NonBlockingHashMapLong<Integer> map = new org.jctools.maps.NonBlockingHashMapLong<>();
            @Operation public Integer put(@Param(name = "key") long key, @Param(name = "value") Integer value) { return map.put(key, value); }
            @Operation(params = "key") public Integer get(long key) { return map.get(key); }
            public void test() { new ModelCheckingOptions().check(MapTest.class); }
        }"#;
    let scratch = Scratch::with(&[("MapTest.java", source)]);
    let jars = maven_class_path(&["org.jetbrains.lincheck:lincheck:3.7", "org.jctools:jctools-core:3.1.0"]);
    let class_path = scratch.javac_against(&jars, &[scratch.path("MapTest.java")]);
    scratch
        .interleaf(&["linearize", "-cp", &class_path, "MapTest"])
        .has_status(1)
        .says("put(3, 7)")
        .says("put(3, 8)");
    scratch
        .interleaf(&[
            "linearize",
            "-cp",
            &class_path,
            "--operations",
            "put,get,remove",
            "org.jctools.maps.NonBlockingHashMapLong",
        ])
        .has_status(1)
        .says(VIOLATION)
        .never_says("stale");
}

#[test]
fn a_method_from_a_hidden_superclass_is_called_too() {
    let source = "public class Heir extends Base { public int get() { return n; } } \
        class Base { volatile int n; public int add() { return ++n; } }";
    Scratch::with(&[("Heir.java", source)])
        .interleaf(&["linearize", "Heir.java"])
        .has_status(1)
        .says(VIOLATION);
}

#[test]
fn a_missing_class_is_no_result() {
    let source = "public class Logs { volatile int n; public int add() { Log.note(); return ++n; } } \
        class Log { static void note() { } }";
    let scratch = Scratch::with(&[("Logs.java", source)]);
    scratch.javac("classes", &["Logs.java"]);
    fs::remove_file(scratch.write("classes/Log.class", "")).unwrap();
    scratch.interleaf(&["linearize", "-cp", "classes", "Logs"]).has_status(2).says("Log");
}
