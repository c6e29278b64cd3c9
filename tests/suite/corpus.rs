//! Every program in `java-fixtures/corpus` gets the verdict in its header, on the JDK in use.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use walkdir::WalkDir;

use crate::support::{Run, Scratch, command, jdk_release, repository};

const VIOLATIONS: [(&str, &str); 7] = [
    ("deadlock", "gov.nasa.jpf.vm.NotDeadlockedProperty"),
    ("exception", "gov.nasa.jpf.vm.NoUncaughtExceptionsProperty"),
    ("exit", "interleaf.ExitStatusProperty"),
    ("race", "gov.nasa.jpf.listener.PreciseRaceDetector"),
    ("invariant", "interleaf.InvariantProperty"),
    ("ltl", "interleaf.LtlProperty"),
    ("termination", "interleaf.TerminationProperty"),
];

pub struct Program {
    pub source: PathBuf,
    pub class: String,
    /// `ok`, or a short name from [`VIOLATIONS`].
    pub expected: String,
    options: Vec<String>,
}

impl Program {
    /// Checks it with its own options and `more`.
    pub fn check(&self, more: &[&str]) -> Run {
        let mut command = command();
        command.args(["--time-limit", "2m", "-cp"]).arg(&*CLASSES);
        command.arg(format!("+sourcepath={}", self.source.parent().unwrap().display()));
        Run::of(command.args(&self.options).args(more).arg(&self.class))
    }

    pub fn is_right(&self, run: &Run) -> bool {
        has_verdict(run, &self.expected)
    }
}

/// `expected` is `ok`, or a short name from [`VIOLATIONS`].
pub fn has_verdict(run: &Run, expected: &str) -> bool {
    let (status, result) = match VIOLATIONS.iter().find(|(name, _)| *name == expected) {
        Some((_, property)) => (1, format!("\nerror #1: {property} ")),
        None => (0, "\nno errors detected\n".to_owned()),
    };
    run.status == status && run.stdout.contains(&result)
}

/// The programs under `group` that this JDK can compile, and whose verdict holds on it. "" gives all.
pub fn programs(group: &str) -> Vec<Program> {
    let files = WalkDir::new(repository("java-fixtures/corpus").join(group)).sort_by_file_name();
    let sources = files.into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let read = |source: PathBuf| {
        let text = fs::read_to_string(&source).unwrap();
        let header = |name: &str| text.lines().find_map(|line| line.strip_prefix(&format!("// {name}: ")));
        let is_for_this_jdk = header("jdk")
            .is_none_or(|releases| releases.split(' ').any(|one| one.parse() == Ok(jdk_release())));
        (header("java").unwrap().parse::<u32>().unwrap() <= jdk_release() && is_for_this_jdk).then(|| {
            Program {
                class: source.file_stem().unwrap().to_str().unwrap().to_owned(),
                expected: header("expect").unwrap().to_owned(),
                options: shlex::split(header("options").unwrap_or_default()).unwrap(),
                source,
            }
        })
    };
    sources.filter_map(read).collect()
}

/// One run of javac serves all groups.
static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let classes = format!("{}/corpus-{}", env!("CARGO_TARGET_TMPDIR"), jdk_release());
    let sources: Vec<_> = programs("").into_iter().map(|program| program.source).collect();
    Scratch::with(&[]).javac(&classes, &sources);
    classes.into()
});

fn check_group(group: &str) {
    let programs = programs(group);
    assert!(!programs.is_empty());
    let runs = programs.iter().map(|program| (program, program.check(&[])));
    let wrong: Vec<_> = runs
        .filter(|(program, run)| !program.is_right(run))
        .map(|(program, run)| format!("{}: expected {}, but got {run}", program.class, program.expected))
        .collect();
    assert!(wrong.is_empty(), "{} of {} are wrong\n{}", wrong.len(), programs.len(), wrong.join("\n"));
}

macro_rules! groups {
    ($($group:ident)*) => {$(
        #[test]
        fn $group() {
            check_group(stringify!($group));
        }
    )*};
}

groups!(concurrent first hangs language library library_steps memory models monitors quiet_failures races reductions regressions surroundings temporal traps verify);
