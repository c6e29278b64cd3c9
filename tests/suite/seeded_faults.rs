//! Each kind of mutant has the verdict of the same fault made in the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::Value;

use crate::support::{Scratch, repository, section};

const EXCEPTION: Option<&str> = Some("gov.nasa.jpf.vm.NoUncaughtExceptionsProperty");
const DEADLOCK: Option<&str> = Some("gov.nasa.jpf.vm.NotDeadlockedProperty");
const RACE: Option<&str> = Some("gov.nasa.jpf.listener.PreciseRaceDetector");
const SURVIVES: Option<&str> = None;

/// The scenario, the kind, the property that catches it, and the edits to the source.
/// The first edit is on the mutant's line.
type Case = (&'static str, &'static str, Option<&'static str>, &'static [(&'static str, &'static str)]);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("Counters", "drop_synchronized", EXCEPTION, &[("synchronized void addByMethod", "void addByMethod")]),
    ("Counters", "drop_synchronized", EXCEPTION, &[("synchronized (Counters.class)", "")]),
    ("Counters", "drop_synchronized", SURVIVES, &[("synchronized (Scenarios.class)", "")]),
    ("Counters", "drop_synchronized", SURVIVES, &[("synchronized int needless", "int needless")]),
    ("Counters", "fresh_lock", EXCEPTION, &[("(Counters.class)", "(new Object())")]),
    ("Counters", "fresh_lock", SURVIVES, &[("(Scenarios.class)", "(new Object())")]),
    ("Counters", "drop_join", EXCEPTION, &[("thread.join();", "")]),
    ("Buffer", "drop_join", SURVIVES, &[("thread.join();", "")]),
    ("Buffer", "while_to_if", EXCEPTION, &[("while (count == 1)", "if (count == 1)")]),
    ("Buffer", "while_to_if", EXCEPTION, &[("while (count == 0)", "if (count == 0)")]),
    ("Buffer", "wake_one", SURVIVES, &[("notifyAll(); // Put.", "notify();")]),
    ("Buffer", "wake_one_everywhere", DEADLOCK, &[("notifyAll(); // Put.", "notify();"), ("notifyAll(); // Taken.", "notify();")]),
    ("Buffer", "drop_wake", DEADLOCK, &[("notifyAll(); // Put.", "")]),
    ("Flag", "while_to_if", SURVIVES, &[("while (!isSet)", "if (!isSet)")]),
    ("Flag", "wake_one", SURVIVES, &[("{ notifyAll(); }", "{ notify(); }")]),
    ("Flag", "drop_synchronized", SURVIVES, &[("synchronized void set", "void set"), ("void wake", "synchronized void wake")]),
    ("Flag", "drop_synchronized", DEADLOCK, &[("{ wait(); }\n", "synchronized (this) { wait(); }\n"), ("synchronized void await", "void await")]),
    ("LockedBuffer", "while_to_if", EXCEPTION, &[("while (size() != from)", "if (size() != from)")]),
    ("LockedBuffer", "wake_one", DEADLOCK, &[("signalAll()", "signal()")]),
    ("LockedBuffer", "drop_wake", DEADLOCK, &[("changed.signalAll();", "")]),
    ("LockedBuffer", "drop_lock", SURVIVES, &[("lock.lock(); // Inner.", ""), ("finally { lock.unlock(); }", "finally { }")]),
    ("LockedFlag", "drop_lock", DEADLOCK, &[
        ("lock.lock(); // Waiter.", ""),
        ("lock.unlock(); // Waiter.", ""),
        ("opened.await();", "{ lock.lock(); opened.await(); lock.unlock(); }"),
    ]),
    ("LockedFlag", "drop_lock", SURVIVES, &[
        ("lock.lock(); // Setter.", ""),
        ("lock.unlock(); // Setter.", ""),
        ("opened.signal();", "lock.lock(); opened.signal(); lock.unlock();"),
    ]),
    ("SplitPair", "drop_lock", EXCEPTION, &[("{ lock.lock(); }", "{ }"), ("leave.run();", "")]),
    ("Publication", "drop_volatile", RACE, &[("volatile boolean isReady", "boolean isReady")]),
    ("Publication", "drop_volatile", SURVIVES, &[("volatile int unshared", "int unshared")]),
    ("HandOver", "drop_count_down", DEADLOCK, &[("done::countDown", "() -> { }")]),
    ("HandOver", "drop_release", DEADLOCK, &[("mutex.release();", "")]),
    ("Atomics", "split_atomic", EXCEPTION, &[("count::incrementAndGet", "() -> count.set(count.get() + 1)")]),
    ("Atomics", "split_atomic", EXCEPTION, &[("sums.getAndAdd(1, 5)", "sums.set(1, sums.get(1) + 5)")]),
    ("Atomics", "split_atomic", EXCEPTION, &[("text.updateAndGet(old -> old.concat(\"a\"))", "text.set(text.get().concat(\"a\"))")]),
    ("Atomics", "split_atomic", EXCEPTION, &[("isTaken.compareAndSet(false, true);", "!isTaken.get(); if (won[index]) isTaken.set(true);")]),
    ("Atomics", "split_atomic", SURVIVES, &[("assert count.getAndDecrement() == 2", "int old = count.get(); count.set(old - 1); assert old == 2")]),
];

#[test]
fn each_mutant_has_the_verdict_of_the_same_fault_in_the_source() {
    let original = fs::read_to_string(repository("java-fixtures/mutation/Scenarios.java")).unwrap();
    let original = original.replace("\r\n", "\n");
    let scratch = Scratch::with(&[]);
    let mut sources = vec![scratch.write("Scenarios.java", &original)];
    for (index, (.., edits)) in CASES.iter().enumerate() {
        let edited = edits.iter().fold(original.clone(), |text, (old, new)| {
            assert_eq!(text.matches(old).count(), 1, "{old}");
            text.replace(old, new)
        });
        sources
            .push(scratch.write(&format!("v{index}/Scenarios.java"), format!("package v{index}; {edited}")));
    }
    scratch.javac("classes", &sources);

    let mut tables = BTreeMap::new();
    for (index, &(scenario, kind, expected, edits)) in CASES.iter().enumerate() {
        let table = tables.entry(scenario).or_insert_with(|| {
            scratch.interleaf_json(&["mutate", "-cp", "classes", "Scenarios", scenario]).1
        });
        let line = original[..original.find(edits[0].0).unwrap()].matches('\n').count() + 1;
        let is_this = |mutant: &&Value| mutant["kind"] == kind && mutant["line"] == line;
        let mutants: Vec<_> = section(table, "mutants").as_array().unwrap().iter().filter(is_this).collect();
        let [mutant] = mutants[..] else { panic!("{kind} at line {line} of {scenario} gives {mutants:?}") };
        assert_eq!(mutant["result"], if expected.is_some() { "caught" } else { "survived" }, "{mutant}");
        assert_eq!(mutant["property"].as_str(), expected, "{mutant}");
        assert_eq!(mutant["is_reached"], true, "{mutant}");

        let listener =
            if kind == "drop_volatile" { "+listener=.listener.PreciseRaceDetector" } else { "+listener=" };
        let (run, edited) =
            scratch.interleaf_json(&[listener, "-cp", "classes", &format!("v{index}.Scenarios"), scenario]);
        run.has_status(expected.is_some().into());
        assert_eq!(edited["errors"][0]["property"].as_str(), expected, "{mutant}: {run}");
        if expected == EXCEPTION {
            let class = |error: &Value| error["details"].as_str().unwrap().lines().next().map(str::to_owned);
            assert_eq!(class(mutant), class(&edited["errors"][0]));
        }
    }
    assert_eq!(CASES.iter().map(|case| case.1).collect::<BTreeSet<_>>().len(), 12, "a kind has no case");
}

#[test]
fn a_split_update_gives_the_same_values_on_one_thread() {
    let source = repository("java-fixtures/mutation/AtomicUpdates.java");
    let (_, report) =
        Scratch::with(&[]).interleaf_json(&["mutate", "+check.surroundings=false", source.to_str().unwrap()]);
    let splits = section(&report, "mutants")
        .as_array()
        .unwrap()
        .iter()
        .filter(|mutant| mutant["kind"] == "split_atomic");
    assert_eq!(splits.map(|mutant| mutant["result"].as_str().unwrap()).collect::<Vec<_>>(), ["survived"; 28]);
}

/// `LOOP` marks the lines that have a `while` around a wait.
const LOOPS: &str = "public class Loops {
    boolean a, b;
    void either() throws Exception { while (a || b) wait(); } // LOOP
    void both() throws Exception { while (a && b) { a = false; wait(5); } } // LOOP
    void twice() throws Exception { while (a) { wait(); wait(); } } // LOOP
    void guarded() throws Exception { while (a) { if (b) throw new Exception(); wait(); } } // LOOP
    void broken() throws Exception { while (true) { if (a) break; wait(); } } // LOOP
    void first() throws Exception { while (true) { while (a) wait(); b = true; } } // LOOP
    void last() throws Exception { while (b) { b = a; while (a) wait(); } } // LOOP
    void chosen() throws Exception { if (b) { while (a) wait(); } else { a = true; } } // LOOP
    void locked() throws Exception { for (;;) synchronized (this) { while (a) wait(); } } // LOOP
    void once() throws Exception { if (a) wait(); }
    void onceEachTurn() throws Exception { for (int i = 0; i < 2; i++) { if (a) wait(); b = true; } }
    void onceLocked() throws Exception { for (;;) synchronized (this) { if (a) wait(); b = true; } }
    void after() throws Exception { while (a) b = true; wait(); }
    public static void main(String[] args) { }
}";

#[test]
fn only_a_loop_that_waits_on_each_turn_becomes_an_if() {
    let (_, report) = Scratch::with(&[("Loops.java", LOOPS)]).interleaf_json(&["mutate", "Loops.java"]);
    let loops = section(&report, "mutants")
        .as_array()
        .unwrap()
        .iter()
        .filter(|mutant| mutant["kind"] == "while_to_if");
    let marked = (1..).zip(LOOPS.lines()).filter(|(_, text)| text.ends_with("LOOP")).map(|(line, _)| line);
    assert_eq!(
        loops.map(|mutant| mutant["line"].as_u64().unwrap()).collect::<Vec<_>>(),
        marked.collect::<Vec<_>>()
    );
}
