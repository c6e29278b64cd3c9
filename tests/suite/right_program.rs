//! "Verified" is about the program that was meant, and no earlier verdict passes for this run's.

use crate::support::{Run, Scratch, main_class};

const FAULTY: &str = "assert false : \"hers\";";

/// A teacher's folder, with her own right answer in it in every form.
fn teachers_folder() -> Scratch {
    let scratch = Scratch::with(&[
        ("Main.java", &main_class("")),
        ("pom.xml", ""),
        ("src/main/java/Main.java", &main_class("")),
    ]);
    for classes in [".", "build", "target/classes"] {
        scratch.javac(classes, &["Main.java"]);
    }
    scratch.write("jpf.properties", "course = ${config_path}\ncourse.classpath = build");
    scratch
}

const CONFIGURATIONS: [&str; 5] = [
    "target = Main",
    "target = Main.java",
    "target = Main\nsourcepath = .",
    "target = Main\nclasspath = .",
    "target = Main\nclasspath = build\nsourcepath = src/main/java",
];

#[test]
fn what_lies_beside_a_configuration_wins_alone_and_in_a_batch() {
    let scratch = teachers_folder();
    scratch.write("subs/alice/Main.java", main_class(FAULTY));
    for configuration in CONFIGURATIONS {
        scratch.write("subs/alice/Main.jpf", configuration);
        scratch.interleaf(&["subs/alice/Main.jpf"]).has_status(1).says("hers");
        scratch.interleaf(&["subs"]).has_status(1).says("hers");
    }
}

#[test]
fn a_batch_never_falls_back_and_a_single_check_says_that_it_did() {
    let scratch = teachers_folder();
    for configuration in CONFIGURATIONS {
        scratch.write("subs/nobody/Main.jpf", configuration);
        scratch.interleaf(&["subs"]).has_status(2).says("1 checked: 1 bad input");
        scratch.interleaf(&["-cp", "build", "subs"]).has_status(2).says("1 checked: 1 bad input");
    }
    scratch.interleaf(&["subs/nobody/Main.jpf"]).has_status(0).says("Main was not found beside");
}

#[test]
fn the_report_names_the_main_class_s_file_and_each_configuration_file() {
    let scratch = Scratch::with(&[
        ("jpf.properties", ""),
        ("a/Main.jpf", "@include = common.properties"),
        ("a/common.properties", "target = Main"),
        ("a/Main.java", &main_class("")),
    ]);
    let native = |name: &str| name.replace('/', std::path::MAIN_SEPARATOR_STR);
    let (run, report) = scratch.interleaf_json(&["a/Main.jpf"]);
    let files = ["jpf.properties", "a/Main.jpf", "a/common.properties"].map(native);
    run.says(&native("from a/Main.java"))
        .says(&files.each_ref().map(|file| format!("configured by {file}")).concat());
    assert_eq!(report["subject"]["class_file"], native("a/Main.java"));
    assert_eq!(report["subject"]["configuration_files"], serde_json::json!(files));
    scratch.interleaf(&["a"]).has_status(0).says(&native("a/Main.java"));
}

#[test]
fn a_trace_quotes_the_working_directory_only_for_classes_from_outside_the_file_s_folder() {
    let scratch = Scratch::with(&[("src/Main.java", &main_class("new Thread().start(); assert false;"))]);
    for (classes, entry, is_quoted) in [("bin", "../bin", true), ("a/bin", "bin", false)] {
        scratch.javac(classes, &["src/Main.java"]);
        scratch.write("a/Main.jpf", format!("target = Main\nclasspath = {entry}"));
        assert_eq!(scratch.interleaf_json(&["a/Main.jpf"]).1["sources"]["Main.java"].is_string(), is_quoted);
    }
}

#[test]
fn a_check_with_no_property_proves_nothing() {
    let scratch = Scratch::with(&[("Main.java", &main_class(FAULTY))]);
    let run = scratch.interleaf(&["+search.properties=", "Main.java"]);
    run.has_status(3).says("no property was checked").never_says("no errors detected");
    scratch.interleaf(&["+search.properties=", "+property.termination", "Main.java"]).has_status(0);
}

#[test]
fn the_cache_notices_each_change_whatever_language_javac_speaks() {
    let helper =
        |value| format!("package p; public class Helper {{ public static boolean IS_RIGHT = {value}; }}");
    let main = format!("import p.*; {}", main_class("assert Helper.IS_RIGHT;"));
    let scratch = Scratch::with(&[("Main.java", &main), ("p/Helper.java", &helper(true))]);
    let japanese = ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"].map(|variable| (variable, "-Duser.language=ja"));
    let run = || Run::of(scratch.command().envs(japanese).env("LANG", "ja_JP.UTF-8").arg("Main.java"));
    run().has_status(0);
    scratch.write("p/Helper.java", helper(false));
    run().has_status(1);
    scratch.write("p/Helper.java", helper(true));
    run().has_status(0).never_says("compiling");
    scratch.write("Helper.java", helper(false).replace("package p;", ""));
    run().has_status(1);
}

#[cfg(unix)]
#[test]
fn a_run_that_is_killed_leaves_no_earlier_verdict() {
    let endless = main_class("for (long i = 0; ; i++) a = i < 0 ? null : a;");
    let scratch = Scratch::with(&[("subs/a/Main.jpf", "target = Main"), ("subs/a/Main.java", &endless)]);
    for (target, cue) in [("subs/a/Main.jpf", "search started"), ("subs", "configuration")] {
        scratch.write("out.xml", "an earlier pass");
        crate::support::signalled(scratch.command().args(["--junit-xml", "out.xml", target]), cue, "KILL");
        assert_eq!(scratch.read("out.xml"), "");
    }
}

#[test]
fn a_run_that_cannot_begin_leaves_no_earlier_verdict() {
    let scratch = Scratch::with(&[("broken.jpf", "@broken"), ("empty/notes.txt", "")]);
    for arguments in [&["broken.jpf"][..], &["empty"], &["--json", "absent/report.json", "Main"]] {
        scratch.write("out.xml", "an earlier pass");
        scratch.interleaf(&[&["--junit-xml", "out.xml"], arguments].concat()).has_status(2);
        assert!(!scratch.read("out.xml").contains("earlier"), "{arguments:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_no_pass() {
    let scratch =
        Scratch::with(&[("subs/a/Main.jpf", "target = Main"), ("subs/a/Main.java", &main_class(""))]);
    for arguments in [&["subs/a/Main.jpf"][..], &["subs"], &["grade", "--out", "out", "subs"], &["--help"]] {
        let full = std::fs::File::create("/dev/full").unwrap();
        Run::of(scratch.command().args(arguments).stdout(full))
            .has_status(2)
            .says("cannot write to standard output");
    }
}

#[test]
fn no_report_replaces_an_input_or_another_report() {
    let scratch = Scratch::with(&[("Main.java", &main_class(FAULTY)), ("jpf.properties", "# kept")]);
    scratch.interleaf(&["--save-schedule", "s.json", "Main.java"]).has_status(1);
    let schedule = scratch.read("s.json");
    for option in ["--json", "--html", "--proof", "--graph", "--junit-xml", "--sarif", "--output"] {
        scratch
            .interleaf(&["--replay", "s.json", option, "./s.json", "Main.java"])
            .has_status(2)
            .says("would be lost");
        scratch
            .interleaf(&["--save-schedule", "s.json", option, "s.json", "Main.java"])
            .has_status(2)
            .says("two reports");
        scratch.interleaf(&[option, "jpf.properties", "Main.java"]).has_status(2).says("would be lost");
        scratch.interleaf(&[option, "Main.java", "Main.java"]).has_status(2).says("not a name for a report");
    }
    assert_eq!((scratch.read("s.json"), scratch.read("jpf.properties")), (schedule, "# kept".into()));
}
