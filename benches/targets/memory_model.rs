//! What the memory model costs, and how long jcstress's tests take.

use std::env;
use std::path::Path;
use std::process::Command;

use walkdir::WalkDir;

use crate::Bench;
use crate::measure::{median, thrice};

const RACY: [&str; 10] = [
    "counter 2",
    "counter 4",
    "hash 2",
    "hash 20",
    "singleton 2",
    "singleton 20",
    "ring 3",
    "ring 30",
    "peterson 1",
    "peterson 3",
];

/// Any class with the annotation has its name among its constants.
const MARK: &[u8] = b"Lorg/openjdk/jcstress/annotations/JCStressTest;";

pub fn against_sc(bench: &Bench) {
    let mut ratios = Vec::new();
    for arguments in RACY {
        let [sc, java] = ["sc", "java"]
            .map(|model| bench.check(&format!("+vm.memory_model={model} RacyPairs {arguments}")));
        let ratio = java.cpu_seconds / sc.cpu_seconds;
        println!(
            "| RacyPairs {arguments} | {} states, {:.3} s of CPU | {} states, {:.3} s of CPU | {ratio:.1}x |",
            sc.states(),
            sc.cpu_seconds,
            java.states(),
            java.cpu_seconds
        );
        ratios.push(ratio);
    }
    println!("\nmedian {:.1}x", median(ratios));
}

/// Runs each test in the folders of the class path, and names those that are not verified.
pub fn jcstress(bench: &Bench) {
    let Some(class_path) = bench.peers.get_one::<String>("jcstress-tests") else {
        return println!("This group needs --jcstress-tests.");
    };
    let (mut wall, mut cpu) = (Vec::new(), Vec::new());
    for test in env::split_paths(class_path).flat_map(|folder| tests_in(&folder)) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_interleaf"));
        command.args(["--time-limit=20s", "-cp", class_path, &test]);
        let run = thrice(command, "= results");
        let result = run.output.split("= results").nth(1).and_then(|rest| rest.trim().lines().next());
        if let Some(result) = result.filter(|&result| result != crate::VERIFIED) {
            println!("| {test} | {run} | {result} |");
        }
        wall.push(run.seconds);
        cpu.push(run.cpu_seconds);
    }
    assert!(!wall.is_empty(), "no folder in {class_path} holds a test");
    println!("\n{} tests", wall.len());
    for (clock, seconds) in [("wall", wall), ("CPU", cpu)] {
        let (total, most) = (seconds.iter().sum::<f64>(), seconds.iter().copied().fold(0.0, f64::max));
        println!("{clock} time: median {:.3} s, most {most:.3} s, together {total:.1} s", median(seconds));
    }
}

fn tests_in(folder: &Path) -> Vec<String> {
    let files = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().flatten();
    let name = |file: &Path| {
        let is_test = std::fs::read(file).ok()?.windows(MARK.len()).any(|bytes| bytes == MARK);
        let name = file.strip_prefix(folder).ok()?.to_str()?.strip_suffix(".class")?;
        is_test.then(|| name.replace(['/', '\\'], "."))
    };
    files.filter_map(|file| name(file.path())).collect()
}
