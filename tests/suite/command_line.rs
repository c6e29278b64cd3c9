//! Options, subcommands and exit statuses.

use std::io;

use crate::support::{Run, Scratch, command, interleaf};

#[test]
fn help_and_version_have_both_spellings() {
    for help in ["--help", "-help", "-h"] {
        interleaf(&[help]).has_status(0).says("Examples:").says("--time-limit <TIME>");
    }
    interleaf(&["-version"]).has_status(0).says(env!("CARGO_PKG_VERSION"));
}

#[test]
fn usage_errors_are_bad_input() {
    interleaf(&[]).has_status(2).says("Usage:");
    interleaf(&["--jsno", "x", "Main"]).has_status(2).says("--json");
    interleaf(&["+", "Main"]).has_status(2).says("names no key");
    interleaf(&["+listener="]).has_status(2).says("nothing to check");
    interleaf(&["absent.jpf"]).has_status(2).says("cannot read absent.jpf");
}

#[test]
fn show_lists_the_configuration() {
    interleaf(&["-show", "+target.args=b", "--jobs=3", "Absent"])
        .says("----------- Config contents\nsearch.jobs = 3\ntarget = Absent\ntarget.args = b\n");
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        interleaf(&["completions", shell]).has_status(0).says("no-reduction");
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    for (arguments, status) in [(&["completions", "bash"][..], 0), (&["-show", "Absent"], 2)] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        Run::of(command().args(arguments).stdout(writer)).has_status(status).never_says("panicked");
    }
}

#[test]
fn init_keeps_an_existing_file() {
    let scratch = Scratch::with(&[]);
    scratch.interleaf(&["init", "com.example.Bank"]).has_status(0);
    assert!(scratch.read("Bank.jpf").contains("\ntarget = com.example.Bank\n"));
    scratch.interleaf(&["init", "Bank"]).has_status(2).says("Bank.jpf exists already");
    scratch.interleaf(&["init", "../Bank"]).has_status(2).says("not a class name");
}

#[test]
fn a_listener_that_we_lack_is_never_skipped() {
    let run = interleaf(&["jpf-configs/jpf-counter-safe.jpf", "+listener=PreciseRaceDetecter"]);
    run.has_status(2).says("Did you mean .listener.PreciseRaceDetector?").says(".listener.BudgetChecker");
}

#[test]
fn tree_output_shows_each_path_once() {
    let body = "System.out.println(\"before\"); System.out.println(\"chose \" + gov.nasa.jpf.vm.Verify.getInt(1, 3));";
    let source = format!("class Main {{ public static void main(String[] a) {{ {body} }} }}");
    let scratch = Scratch::with(&[("Main.java", &source)]);
    scratch.interleaf(&["Main.java"]).has_status(0).says("chose 1").never_says("chose 2");
    scratch
        .interleaf(&["+vm.tree_output", "Main.java"])
        .says("all paths\nbefore\nchose 1\nchose 2\nchose 3\n\n===");
}
