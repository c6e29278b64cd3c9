//! The number of states of each program in `java-fixtures/state-counts.tsv`. A count such as `9@11,8@17` is
//! pinned only on those releases of the JDK.
//!
//! More states mean that a reduction has stopped working. Fewer mean that one does more than it did, which
//! needs an argument in `docs/internals/reduction.md`.

use std::fs;

use crate::corpus::programs;
use crate::support::{Scratch, jdk_release, repository};

#[test]
fn state_counts_are_as_pinned() {
    let table = fs::read_to_string(repository("java-fixtures/state-counts.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split_whitespace().collect()).collect();
    let corpus = programs("");
    let source = |class: &str| match corpus.iter().find(|program| program.class == class) {
        Some(program) => program.source.clone(),
        None => repository(&format!("benches/workloads/{class}.java")),
    };
    let scratch = Scratch::with(&[]);
    scratch.javac("classes", &rows.iter().map(|row| source(row[1])).collect::<Vec<_>>());
    let mut changed = Vec::new();
    for row in &rows {
        let on_this_jdk = |pin: &&str| !pin.contains('@') || pin.ends_with(&format!("@{}", jdk_release()));
        let Some(pinned) = row[0].split(',').find(on_this_jdk).and_then(|pin| pin.split('@').next()) else {
            continue;
        };
        let (run, report) =
            scratch.interleaf_json(&[&["--search=dfs", "--jobs=1", "-cp", "classes"], &row[1..]].concat());
        run.has_status(0);
        let states = report["statistics"]["new_states"].to_string();
        if states != pinned {
            changed.push(format!("{}: {states}, not {pinned}", row[1..].join(" ")));
        }
    }
    assert!(rows.len() > 30 && changed.is_empty(), "{}", changed.join("\n"));
}
