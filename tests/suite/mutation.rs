//! `interleaf mutate` as a command: its table, statuses, options and reports.

use std::sync::LazyLock;

use crate::support::{Run, Scratch, interleaf, repository, section};

const WORKSHOP: &str = "java-fixtures/mutation/Workshop.java";

const PROGRAMS: &str = "import java.util.concurrent.Semaphore;
public class Programs {
    static void idle() { }
    public static void main(String[] args) { }
}
class Guarded {
    static int count;
    static synchronized void add() { count++; }
    public static void main(String[] args) throws Exception {
        Thread other = new Thread(Guarded::add);
        other.start();
        add();
        other.join();
        assert count == 2;
    }
}
class Endless {
    public static void main(String[] args) {
        Semaphore permits = new Semaphore(0);
        permits.release();
        for (long tries = 0; !permits.tryAcquire() && tries >= 0; tries++) { }
    }
}
class Racy {
    static volatile int alone;
    static int shared;
    public static void main(String[] args) {
        new Thread(() -> shared++).start();
        shared += alone;
    }
}";

fn mutate(arguments: &[&str]) -> Run {
    static COMPILED: LazyLock<String> = LazyLock::new(|| {
        let classes = format!("{}/mutation", env!("CARGO_TARGET_TMPDIR"));
        Scratch::with(&[("Programs.java", PROGRAMS)]).javac(&classes, &["Programs.java"]);
        classes
    });
    interleaf(&[&["mutate", "-cp", &COMPILED], arguments].concat())
}

#[test]
fn the_counters_dropped_monitor_is_caught_by_the_assertion() {
    interleaf(&["mutate", "jpf-configs/jpf-counter-safe.jpf"])
        .says("JpfCounter.java:8 drop the synchronized block caught by NoUncaughtExceptionsProperty (AssertionError)")
        .says("JpfCounter.java:3 drop volatile from value survived")
        .says("Either the code is not needed")
        .never_says("no errors detected")
        .has_status(1);
}

#[test]
fn the_bounded_buffers_loop_and_notify_all_are_needed() {
    interleaf(&["mutate", "jpf-configs/bounded-buffer.jpf"])
        .says("BoundedBuffer.java:20 while to if around wait caught")
        .says("BoundedBuffer.java:31 notifyAll to notify caught by NotDeadlockedProperty")
        .says("BoundedBuffer.java:29 drop notify survived: this code never runs");
}

#[test]
fn the_status_tells_caught_from_undecided_and_from_nothing_to_seed() {
    mutate(&["Guarded"]).says("2 mutants: 2 caught").has_status(0);
    mutate(&["--time-limit", "1500ms", "Endless"])
        .says("drop release undecided: time limit reached: 1.5s")
        .has_status(3);
    mutate(&["Programs"]).says("no kind of fault applies").has_status(3);
}

#[test]
fn a_program_that_fails_as_it_is_gets_no_mutants() {
    interleaf(&["mutate", "jpf-configs/jpf-counter.jpf"])
        .says("error #1")
        .says("No fault was seeded")
        .has_status(1);
}

#[test]
fn a_race_that_the_original_has_too_catches_no_dropped_volatile() {
    mutate(&["Racy"]).says("drop volatile from alone survived").has_status(1);
}

#[test]
fn one_mutant_shows_its_trace() {
    mutate(&["--only", "1", "Guarded"])
        .says("trace #1")
        .says("write count = 1")
        .says("1 mutant: 1 caught")
        .has_status(0);
    mutate(&["--only", "3", "Guarded"]).says("there is no mutant 3").has_status(2);
}

#[test]
fn options_that_do_not_fit_are_refused() {
    interleaf(&["--only", "1", WORKSHOP]).says("belongs to `interleaf mutate`").has_status(2);
    interleaf(&["mutate", "jpf-configs"]).says("mutate takes one program").has_status(2);
    let scratch = Scratch::with(&[]);
    mutate(&["--proof", scratch.path("proof.json").to_str().unwrap(), "Guarded"])
        .has_status(2)
        .never_says("PROVED");
    mutate(&["--save-schedule", scratch.path("saved").to_str().unwrap(), "Guarded"])
        .says("--only")
        .has_status(2);
}

#[test]
fn classes_can_be_chosen() {
    interleaf(&["mutate", "--classes", "*Ledger", WORKSHOP]).says("4 mutants: 2 caught, 2 survived");
    interleaf(&["mutate", "+mutate.exclude=Workshop$*", WORKSHOP])
        .says("2 mutants")
        .never_says("synchronized");
}

#[test]
fn the_reports_have_every_mutant_whatever_the_cores() {
    let (scratch, source) = (Scratch::with(&[]), repository(WORKSHOP));
    let results = |jobs| {
        let arguments = ["mutate", "--jobs", jobs, "--html", "page.html", source.to_str().unwrap()];
        let (_, report) = scratch.interleaf_json(&arguments);
        assert_eq!((&report["verdict"]["kind"], &report["exit_status"]), (&"mutants".into(), &1.into()));
        let mutants = section(&report, "mutants").as_array().unwrap().iter();
        mutants
            .map(|mutant| ["number", "line", "kind", "result"].map(|key| mutant[key].clone()))
            .collect::<Vec<_>>()
    };
    let alone = results("1");
    assert_eq!((alone.len(), &alone), (20, &results("4")));
    assert!(scratch.read("page.html").contains("notifyAll to notify"));
}
