//! Seeded random methods of nested loops, tests and handlers, whose own output says what is right.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::support::{Scratch, section};

const METHODS: u64 = 24;

/// A wait that returns at once, and needs no monitor.
const WAIT: &str = "java.util.concurrent.TimeUnit.DAYS.timedWait(this, 0)";

/// `step` logs its line. `test` is true two times in three, until it has been asked too often.
const SUPPORT: &str = "class Log {
    static String log;
    static int tests;
    static void reset() { log = \"\"; tests = 0; }
    static void step(int line) { log = log.concat(Integer.toString(line)).concat(\" \"); }
    static boolean test() { return ++tests < 14 && tests % 3 != 0; }
}
";

/// Statements, one a line. If `waits`, one of them is a `LOOP` around a wait.
fn block(rng: &mut Rng, depth: u32, waits: bool) -> String {
    let count = rng.usize(1..=2);
    let waiter = rng.usize(..count);
    (0..count).map(|index| statement(rng, depth, waits && index == waiter)).collect()
}

fn statement(rng: &mut Rng, depth: u32, waits: bool) -> String {
    let test = *rng.choice(&["test()", "!test()", "test() && test()", "test() || test()"]).unwrap();
    if depth == 0 {
        let wait = ["WAIT;", "try { WAIT; } catch (InterruptedException e) { }"][rng.usize(..2)];
        let looped = format!("LOOP ({}) {{\nSTEP\n{wait}\n}}\n", test.trim_start_matches('!'));
        return if waits { looped } else { "STEP\n".to_owned() };
    }
    let mut parts = [block(rng, depth - 1, waits), block(rng, depth - 1, false)];
    let kind = rng.u32(..6);
    rng.shuffle(if kind < 3 { &mut parts } else { &mut [] });
    let [one, other] = parts;
    match kind {
        0 => format!("if ({test}) {{\n{one}}} else {{\n{other}}}\n"),
        1 => format!("try {{\n{one}if (tests == 5) return;\n}} finally {{\n{other}}}\n"),
        2 => format!("switch (tests % 3) {{\ncase 0:\n{one}break;\ndefault:\n{other}}}\n"),
        3 => format!("while (test()) {{\n{one}}}\n"),
        4 => format!("while (true) {{\n{one}if (!test()) break;\n}}\n"),
        _ => format!("synchronized (this) {{\n{one}}}\n"),
    }
}

/// A class of such methods, with `LOOP` spelt as `keyword`. It begins on line 1.
fn class(name: &str, keyword: &str) -> String {
    let method = |seed| {
        format!("void m{seed}() throws Exception {{\n{}}}\n", block(&mut Rng::with_seed(seed), 3, true))
    };
    let text = format!("class {name} extends Log {{\n{}}}\n", (0..METHODS).map(method).collect::<String>());
    let spell = |(line, text): (u32, &str)| {
        text.replace("STEP", &format!("step({line});")).replace("LOOP", keyword).replace("WAIT", WAIT) + "\n"
    };
    (1..).zip(text.lines()).map(spell).collect()
}

/// A program whose main does `each` for every method, which it calls `METHOD`.
fn program(each: &str, classes: &[String]) -> Scratch {
    let body: String = (0..METHODS).map(|seed| each.replace("METHOD", &format!("m{seed}"))).collect();
    let main = format!(
        "public class Main extends Log {{ public static void main(String[] args) throws Exception {{ {body} }} }}"
    );
    Scratch::with(&[("Main.java", &(classes.concat() + SUPPORT + &main))])
}

#[test]
fn coverage_has_just_the_lines_that_say_they_ran() {
    let source = class("Subject", "while");
    let scratch =
        program("reset(); new Subject().METHOD(); System.out.print(log);", std::slice::from_ref(&source));
    let (_, report) = scratch.interleaf_json(&["--coverage", "+coverage.include=Subject", "Main.java"]);
    let ran: BTreeSet<u64> =
        report["output"].as_str().unwrap().split_whitespace().map(|line| line.parse().unwrap()).collect();
    let missed = section(&report, "coverage")["classes"][0]["lines_never_run"].as_array().unwrap();
    let steps: Vec<u64> =
        (1..).zip(source.lines()).filter(|(_, text)| text.starts_with("step")).map(|step| step.0).collect();
    assert!(ran.len() > 50 && steps.len() > ran.len() + 20, "{} of {} steps ran", ran.len(), steps.len());
    for line in steps {
        assert_eq!(missed.contains(&line.into()), !ran.contains(&line), "line {line} of\n{source}");
    }
}

#[test]
fn a_loop_made_an_if_behaves_as_the_if_in_the_source() {
    // The methods have no other effect than the log, so a mutant of one shows in that method alone.
    let each = "{ reset(); new Subject().METHOD(); String actual = log;
        reset(); new Looped().METHOD();
        if (!actual.equals(log)) {
            reset(); new Once().METHOD();
            throw new IllegalStateException(actual.equals(log) ? \"as the if\" : \"as neither\");
        } }";
    let scratch = program(each, &[class("Subject", "while"), class("Looped", "while"), class("Once", "if")]);
    // Without monitors there are no other mutants.
    scratch.write("Main.java", scratch.read("Main.java").replace("synchronized (this) ", ""));
    let (run, report) = scratch.interleaf_json(&["mutate", "--classes", "Subject", "Main.java"]);
    let mutants = section(&report, "mutants").as_array().unwrap();
    let details: Vec<_> = mutants.iter().filter_map(|mutant| mutant["details"].as_str()).collect();
    assert_eq!(mutants.len() as u64, METHODS, "{run}");
    assert!(details.len() >= 6 && details.iter().all(|text| text.contains("as the if")), "{details:#?}");
    run.never_says("undecided");
}
