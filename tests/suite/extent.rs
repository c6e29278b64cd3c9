//! How much a run checked: threads, assertions, paths that `ignoreIf` cut, and coverage.

use std::sync::LazyLock;

use serde_json::json;

use crate::support::{Run, Scratch, interleaf, section};

const PROGRAMS: &str = "import gov.nasa.jpf.vm.Verify;
class Swallows {
    public static void main(String[] args) {
        try {
            Integer.parseInt(args[0]);
            new Worker().start();
        } catch (RuntimeException ignored) { }
    }
}
class Worker extends Thread {
    public void run() { assert getName() != null; }
}
class InTurn {
    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 2; i++) {
            Worker worker = new Worker();
            worker.start();
            if (args.length == 0) worker.join();
        }
        try { if (args.length > 5) return; } finally { assert args.length < 5; }
        if (args.length > 5) { assert false; }
    }
}
class Ignores {
    static volatile int turn;
    public static void main(String[] args) {
        new Thread(() -> turn = 1).start();
        int value = Verify.getInt(0, 3);
        while (value == 3 && args[0].equals(\"endless\")) turn = 2;
        Verify.ignoreIf(value < 3 || args[0].equals(\"all\"));
    }
}
class Branches {
    static volatile int value;
    static int seen;
    public static void main(String[] args) {
        new Thread(() -> value = 1).start();
        switch (value) {
            case 0: seen = 10; break;
            case 1: seen = 11; break;
            default: seen = 12;
        }
        synchronized (Branches.class) {
            assert seen > 9 && seen < 12;
        }
        if (seen == 12) {
            seen = 0;
        }
    }
}
class Section {
    static int inside;
    public static void main(String[] args) {
        new Thread(() -> { Verify.beginAtomic(); inside = 1; Verify.getBoolean(); inside = 0; Verify.endAtomic(); }).start();
        if (inside == 1) { assert args != null; }
    }
}";

static COMPILED: LazyLock<String> = LazyLock::new(|| {
    let classes = format!("{}/extent", env!("CARGO_TARGET_TMPDIR"));
    Scratch::with(&[("Programs.java", PROGRAMS)]).javac(&classes, &["Programs.java"]);
    classes
});

fn check(arguments: &[&str]) -> Run {
    interleaf(&[&["-cp", &COMPILED], arguments].concat())
}

#[test]
fn a_run_that_starts_no_thread_names_the_assertions_that_it_missed() {
    check(&["Swallows"])
        .says("0 threads started")
        .says("never reached: Programs.java:11 in Worker.run")
        .says("No two threads were ever alive together")
        .says("No assertion was reached")
        .has_status(0);
    check(&["Swallows", "1"])
        .says("1 thread started")
        .says("1 of 1 assertion reached")
        .never_says("warnings");
}

#[test]
fn threads_that_run_in_turn_get_a_warning() {
    check(&["InTurn"]).says("No two of the 2 started threads were ever alive together").has_status(0);
    check(&["InTurn", "together"]).says("2 of 2 assertions reached").never_says("warnings").has_status(0);
}

#[test]
fn an_assertion_that_is_turned_off_is_not_reached() {
    check(&["+vm.disable_assertions=Worker", "InTurn"])
        .says("1 of 2 assertions")
        .says("turned off: Programs.java:11");
}

#[test]
fn a_step_that_is_only_tried_reaches_nothing() {
    check(&["Section"]).says("never reached: Programs.java:55").has_status(0);
}

#[test]
fn ignoring_every_path_is_no_proof() {
    check(&["Ignores", "all"]).says("search incomplete: Verify.ignoreIf cut every path").has_status(3);
    check(&["+property.termination=true", "Ignores", "all"]).says("undecided").has_status(3);
    check(&["Ignores", "some"]).has_status(0);
    check(&["+check.hangs=false", "Ignores", "endless"]).has_status(0);
}

#[test]
fn coverage_adds_up_all_interleavings() {
    for option in ["--coverage", "+listener=.listener.CoverageAnalyzer"] {
        let (run, report) = Scratch::with(&[]).interleaf_json(&[option, "-cp", &COMPILED, "Branches"]);
        run.says("Branches 9/11 (81%) 3/5 (60%) 41, 47 38, 46").has_status(0);
        assert_eq!(section(&report, "coverage")["branches"], json!({"covered": 3, "total": 5}));
    }
    check(&["--coverage", "+coverage.exclude=Swallows", "+coverage.show_methods=true", "Swallows"])
        .says("run()V 0/1 (0%)")
        .never_says("main([");
}

#[test]
fn coverage_changes_neither_verdicts_nor_states() {
    for config in ["bounded-buffer", "peterson", "readers-writers"] {
        let states = |more: &str| {
            let run = interleaf(&[more, &format!("jpf-configs/{config}.jpf")]);
            let counts = run.has_status(0).stdout.lines().find(|line| line.starts_with("states:")).unwrap();
            counts.split(',').next().unwrap().to_owned()
        };
        assert_eq!(states("--coverage"), states("+report.coverage=false"));
    }
}
