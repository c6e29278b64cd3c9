//! Times whole processes on `benches/workloads`, beside the peers that are given, and prints a table for
//! each group of cases. `docs/internals/performance.md` has the figures and the method.

mod grading;
mod limits;
mod linearizing;
mod measure;
mod memory_model;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use clap::{Arg, ArgAction, ArgMatches};
use measure::{Measurement, measure};
use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const VERIFIED: &str = "no errors detected";

/// Concurrent workloads that take over a second on one worker.
const LONG: [&str; 3] = ["LockFreeStack 3 3", "BarrierSimulation 8 2 10", "CachedSquares 4 3"];

type Group = (&'static str, fn(&Bench));

const GROUPS: [Group; 16] = [
    ("small", |bench| bench.against_jpf("small")),
    ("medium", |bench| bench.against_jpf("medium")),
    ("large", |bench| bench.alone("large")),
    ("other", |bench| bench.alone("other")),
    ("reach", |bench| bench.alone("reach")),
    ("start-up", Bench::start_up),
    ("spin", Bench::against_spin),
    ("interpreter", Bench::against_hotspot),
    ("overheads", Bench::overheads),
    ("memory", Bench::visited_set),
    ("racy", memory_model::against_sc),
    ("jcstress", memory_model::jcstress),
    ("limits", limits::run),
    ("grading", grading::run),
    ("proofs", Bench::proofs),
    ("linearize", linearizing::run),
];

struct Bench {
    peers: ArgMatches,
    scratch: TempDir,
}

fn main() {
    let peer = |name: &'static str, help| Arg::new(name).long(name).value_name("COMMAND").help(help);
    let peers = clap::Command::new("cargo bench --")
        .arg(Arg::new("groups").num_args(0..).value_parser(GROUPS.map(|group| group.0)))
        .arg(peer("jpf", "JPF, such as 'java -jar RunJPF.jar'"))
        .arg(peer("spin", "SPIN, whose verifiers are then built with cc"))
        .arg(peer("lincheck", "Lincheck, which gets a class's name and prints `violation` or `passed`"))
        .arg(
            peer("jcstress-tests", "Folders of compiled jcstress tests, and the jars that they need")
                .value_name("CLASSPATH"),
        )
        .arg(Arg::new("bench").long("bench").action(ArgAction::SetTrue).hide(true))
        .get_matches();
    let wanted: Vec<String> = peers.get_many("groups").unwrap_or_default().cloned().collect();
    let bench = Bench { peers, scratch: TempDir::new().expect("a temporary folder") };
    bench.compile();
    for (name, run) in
        GROUPS.iter().filter(|group| wanted.is_empty() || wanted.iter().any(|name| name == group.0))
    {
        println!("\n## {name}\n");
        run(&bench);
    }
}

fn repository(path: &str) -> PathBuf {
    Path::new(ROOT).join(path)
}

fn jdk_tool(name: &str) -> Command {
    Command::new(env::var_os("JAVA_HOME").map_or(name.into(), |home| Path::new(&home).join("bin").join(name)))
}

fn workloads(size: &str) -> Vec<String> {
    let table = fs::read_to_string(repository("benches/workloads/workloads.tsv")).expect("the workloads");
    table.lines().filter_map(|row| Some(row.strip_prefix(size)?.trim().replace('\t', " "))).collect()
}

fn with_words(mut command: Command, words: &str) -> Command {
    command.args(shlex::split(words).expect("balanced quotes"));
    command
}

impl Bench {
    fn compile(&self) {
        let folders = ["benches/workloads", "java-fixtures/limits"].map(repository);
        let files = folders.iter().flat_map(|folder| fs::read_dir(folder).expect("the workloads")).flatten();
        let is_wanted = |path: &PathBuf| {
            path.extension().is_some_and(|kind| kind == "java") && !path.ends_with(limits::SLOW_TO_COMPILE)
        };
        let sources = files.map(|file| file.path()).filter(is_wanted);
        let status = with_words(jdk_tool("javac"), "-g --release 11 -d")
            .arg(self.scratch.path())
            .args(sources)
            .status();
        assert!(status.expect("javac").success());
    }

    fn peer(&self, name: &str) -> Option<Command> {
        let words = shlex::split(self.peers.get_one::<String>(name)?)?;
        let mut command = Command::new(words.first()?);
        command.args(&words[1..]).current_dir(self.scratch.path());
        Some(command)
    }

    fn check_with(&self, mut checker: Command, arguments: &str) -> Measurement {
        checker.arg(format!("+classpath={}", self.scratch.path().display())).arg("+vm.tree_output=false");
        measure(with_words(checker, arguments), VERIFIED)
    }

    fn check(&self, arguments: &str) -> Measurement {
        self.check_with(Command::new(env!("CARGO_BIN_EXE_interleaf")), arguments)
    }

    fn alone(&self, size: &str) {
        for workload in workloads(size) {
            let ours = self.check(&workload);
            println!("| {workload} | {} states | {ours} |", ours.states());
        }
    }

    /// Small workloads are compared with JPF's smallest run, which is the first.
    fn against_jpf(&self, size: &str) {
        let jpf = |workload: &str| self.peer("jpf").map(|jpf| self.check_with(jpf, workload).seconds);
        if self.peer("jpf").is_none() {
            return self.alone(size);
        }
        let smallest = (size == "small").then(|| jpf(&workloads(size)[0])).flatten();
        let mut logarithms = Vec::new();
        for workload in workloads(size) {
            let (ours, theirs) =
                (self.check(&workload), smallest.or_else(|| jpf(&workload)).unwrap_or_default());
            println!(
                "| {workload} | {} states | {ours} | JPF {theirs:.2} s | {:.0}x |",
                ours.states(),
                theirs / ours.seconds
            );
            logarithms.push((theirs / ours.seconds).ln());
        }
        println!("\ngeometric mean {:.0}x", (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp());
    }

    fn start_up(&self) {
        for (arguments, expected) in [
            ("jpf-configs/jpf-counter.jpf +target.args=safe", VERIFIED),
            ("jpf-configs/jpf-counter.jpf", "Lost update"),
            ("benches/workloads/FormattedPool.java", VERIFIED),
            ("mutate java-fixtures/mutation/Workshop.java", "20 mutants"),
        ] {
            let mut command = with_words(Command::new(env!("CARGO_BIN_EXE_interleaf")), arguments);
            command.current_dir(ROOT);
            println!("| {arguments} | {} |", measure(command, expected));
        }
    }

    fn proofs(&self) {
        for name in ["buffer", "ring-buffer", "readers-writers", "permits", "barrier", "climb", "peterson"] {
            let mut command = Command::new(env!("CARGO_BIN_EXE_interleaf"));
            command.arg("prove").arg(repository(&format!("jpf-configs/proofs/{name}.jpf")));
            println!("| {name} | {} |", measure(command, "No assertion"));
        }
    }

    fn against_spin(&self) {
        let response = "'+property.ltl=[] (inside > 0 -> <> inside == 0)'";
        for (ours, model, spin_flags, cc_flags, pan_flags) in [
            (
                "FilterLock 4".into(),
                "benches/workloads/filter_lock.pml",
                "-DN=4",
                "-DSAFETY",
                "-m3000000 -w22",
            ),
            (
                format!("{response} FilterLock 3"),
                "java-fixtures/promela/FilterResponse.pml",
                "",
                "",
                "-a -f -m1000000",
            ),
        ] {
            print!("| {ours} | {} |", self.check(&ours));
            if let Some(spin) = self.peer("spin") {
                let mut generate = with_words(spin, spin_flags);
                generate.arg("-a").arg(repository(model));
                let mut compile = with_words(Command::new("cc"), &format!("-O2 {cc_flags} -o pan pan.c"));
                compile.current_dir(self.scratch.path());
                let build = measure(generate, "").seconds + measure(compile, "").seconds;
                let verifier = measure(
                    with_words(Command::new(self.scratch.path().join("pan")), pan_flags),
                    "errors: 0",
                );
                print!(" SPIN {verifier}, after {build:.2} s to build |");
            }
            println!();
        }
        let larger = self.check(&format!("{response} FilterLock 4"));
        println!("| {response} FilterLock 4 | {larger} |");
    }

    fn against_hotspot(&self) {
        let workload = "SequentialWork 10000000";
        let mut java = with_words(jdk_tool("java"), &format!("-Xint -ea {workload}"));
        java.env("CLASSPATH", self.scratch.path());
        println!("| {workload} | {} | java -Xint {} |", self.check(workload), measure(java, ""));
    }

    fn overheads(&self) {
        for workload in LONG {
            let seconds = |options: &str| self.check(&format!("{options} {workload}")).seconds;
            let exhaustive = "+search.class=.search.DFSearch";
            let (default, one) = (seconds(""), seconds("--jobs 1"));
            println!(
                "| {workload} | {default:.2} s | two workers {:.2}x | race listener {:.2}x | portfolio {:.2}x, on one worker {:.2}x |",
                one / seconds("--jobs 2"),
                seconds("+listener=.listener.PreciseRaceDetector") / default,
                default / seconds(exhaustive),
                one / seconds(&format!("--jobs 1 {exhaustive}")),
            );
        }
        for workload in ["medium", "large"].into_iter().flat_map(workloads) {
            let as_jpf = self.check(&format!("+check.as_jpf=true {workload}")).seconds;
            println!(
                "| {workload} | the checks that JPF lacks {:.2}x |",
                self.check(&workload).seconds / as_jpf
            );
        }
        // One producer and one consumer take no time to search, which leaves the time to set up.
        let searching = |idle| {
            self.check(&format!("MonitorBuffer 3 3 2 {idle}")).seconds
                - self.check(&format!("MonitorBuffer 1 1 2 {idle}")).seconds
        };
        println!("| MonitorBuffer 3 3 2 | 100,000 idle objects {:.2}x |", searching(100_000) / searching(0));
    }

    fn visited_set(&self) {
        let search_for = |limit: &str| {
            let mut command = with_words(Command::new(env!("CARGO_BIN_EXE_interleaf")), limit);
            command.arg("-cp").arg(self.scratch.path());
            measure(with_words(command, "LockFreeStack 4 4"), "new=")
        };
        let (small, large) = (search_for("--time-limit=1s"), search_for("--time-limit=20s"));
        let per_state =
            (large.peak_bytes - small.peak_bytes) as f64 / (large.states() - small.states()) as f64;
        println!(
            "| LockFreeStack 4 4, cut short | {} states | {large} | {per_state:.1} bytes for each further state |",
            large.states()
        );
    }
}
