//! Finding the JDK and the program, and compiling it.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::support::{Run, Scratch, jdk_tool};

/// A class that prints `expression`.
fn printer(header: &str, name: &str, expression: &str) -> String {
    format!(
        "{header} public class {name} {{ public static void main(String[] a) {{ System.out.println({expression}); }} }}"
    )
}

#[test]
fn a_missing_or_old_jdk_says_what_to_install() {
    let scratch = Scratch::with(&[("old/jre/lib/rt.jar", "")]);
    let mend = "Install JDK 11 or later";
    scratch.interleaf(&["--jdk", "absent", "Main"]).has_status(2).says("absent does not exist").says(mend);
    Run::of(scratch.command().arg("Main").env("JAVA_HOME", "old"))
        .has_status(2)
        .says("holds Java 8 or older");
    Run::of(scratch.command().arg("Main").env_remove("JAVA_HOME").env("PATH", "")).has_status(2).says(mend);
}

#[test]
fn a_missing_class_names_the_places_searched_and_near_misses() {
    let scratch = Scratch::with(&[
        ("bin/bank/Transfer.class", ""),
        ("app.jpf", "\ntarget = Trasnfer\nclasspath = bin;gone"),
    ]);
    let run = scratch.interleaf(&["app.jpf"]);
    run.has_status(2).says("app.jpf:2: target: cannot load application class Trasnfer");
    run.says("no class file in: bin").says("do not exist: gone").says("Transfer.class");
}

#[test]
fn a_compile_error_is_bad_input_in_javac_s_words() {
    let scratch = Scratch::with(&[("Main.java", &printer("", "Main", "oops"))]);
    scratch
        .interleaf(&["Main.java"])
        .has_status(2)
        .says("Main.java:1: error: cannot find symbol")
        .never_says("[loading");
    scratch.interleaf(&["Absent.java"]).has_status(2).says("there is no file Absent.java");
}

#[test]
fn a_source_in_the_wrong_folder_for_its_package_is_explained() {
    let scratch = Scratch::with(&[("Main.java", &printer("package p;", "Main", "1"))]);
    scratch.interleaf(&["Main"]).has_status(2).says("Main.java does not declare Main");
    scratch.interleaf(&["Main.java"]).has_status(0).says("p.Main.main()");
}

#[test]
fn a_corrupt_jar_is_bad_input() {
    let scratch = Scratch::with(&[("app.jar", "PK and no more")]);
    scratch.interleaf(&["app.jar"]).has_status(2).says("cannot read app.jar as a jar");
    scratch.interleaf(&["-cp", "app.jar", "Main"]).has_status(2).says("cannot read app.jar as a jar");
    scratch.interleaf(&["api-jar", "app.jar"]).has_status(0);
    scratch.interleaf(&["app.jar"]).has_status(2).says("no Main-Class");
}

#[test]
fn a_source_file_is_compiled_again_only_when_something_it_uses_changes() {
    let helper =
        |word: &str| format!("package a.b; class Helper {{ static final String WORD = \"{word}\"; }}");
    let main = printer("package a.b;", "Main", "Helper.WORD + a[0]");
    let scratch = Scratch::with(&[("src/a/b/Main.java", &main), ("src/a/b/Helper.java", &helper("old"))]);
    scratch.write("src/a/b/Unrelated.java", "this does not compile");
    let run = || scratch.interleaf(&["src/a/b/Main.java", "-1"]);
    run().has_status(0).says("compiling").says("old-1");
    run().has_status(0).never_says("compiling").says("old-1");
    scratch.write("src/a/b/Helper.java", helper("new"));
    run().has_status(0).says("compiling").says("new-1");
}

#[test]
fn classes_need_not_be_in_files_of_their_name() {
    let main = printer("", "Demo", "Second.word()").replace("public class", "class");
    let others = "class First {} class Second { static String word() { return \"found it\"; } }";
    let scratch = Scratch::with(&[("my-demo.java", &main), ("First.java", others)]);
    scratch.interleaf(&["my-demo.java"]).has_status(0).says("Demo.main()").says("found it");
}

#[test]
fn a_jar_is_checked_by_its_manifest() {
    let library =
        "package lib; public class Words { public static String word() { return \"from the library\"; } }";
    let scratch = Scratch::with(&[
        ("Main.java", &printer("package app;", "Main", "lib.Words.word()")),
        ("Words.java", library),
    ]);
    scratch.write("manifest", "Main-Class: app.Ma\r\n in\r\nClass-Path: lib.jar\r\n");
    scratch.javac("classes", &["Main.java", "Words.java"]);
    for arguments in ["cfm out/app.jar manifest -C classes app", "cf out/lib.jar -C classes lib"] {
        scratch.write("out/.keep", "");
        Run::of(jdk_tool("jar").current_dir(scratch.path("")).args(arguments.split(' '))).has_status(0);
    }
    scratch.interleaf(&["out/app.jar"]).has_status(0).says("from the library");
}

#[test]
fn a_project_s_classes_are_found_and_a_stale_one_is_warned_of() {
    for (build_file, classes) in
        [("pom.xml", "target/classes"), ("build.gradle.kts", "build/classes/java/main")]
    {
        let source = "src/main/java/com/example/Main.java";
        let scratch =
            Scratch::with(&[(build_file, ""), (source, &printer("package com.example;", "Main", "6 * 7"))]);
        scratch.javac(classes, &[source]);
        let run = || Run::of(scratch.command().current_dir(scratch.path("src/main")).arg("com.example.Main"));
        run().has_status(0).says("\n42\n").never_says("compiling").never_says("is older than");
        let later = SystemTime::now() + Duration::from_secs(10);
        File::options().write(true).open(scratch.path(source)).unwrap().set_modified(later).unwrap();
        run().has_status(0).says("Main.class is older than");
    }
}

#[test]
fn what_init_writes_runs_as_it_is() {
    let scratch = Scratch::with(&[("Main.java", &printer("", "Main", "1"))]);
    scratch.interleaf(&["init"]).has_status(0);
    scratch.interleaf(&["Main.jpf"]).has_status(0).never_says("unknown key");
}

#[test]
fn a_truncated_class_is_bad_input_and_a_native_method_is_unsupported() {
    let source =
        "public class Main { static native void poke(); public static void main(String[] a) { poke(); } }";
    let scratch = Scratch::with(&[("Main.java", source)]);
    scratch.javac("classes", &["Main.java"]);
    let run = || scratch.interleaf(&["+classpath=classes", "Main"]);
    run().has_status(4).says("poke").says("Main.java:1").never_says("no errors detected");
    let whole = fs::read(scratch.path("classes/Main.class")).unwrap();
    scratch.write("classes/Main.class", &whole[..whole.len() / 2]);
    run().has_status(2).says("Main");
}

#[test]
fn target_entry_names_another_method() {
    let scratch = Scratch::with(&[(
        "Main.java",
        "public class Main { static void go() { assert false : \"went\"; } }",
    )]);
    scratch.interleaf(&["+target.entry=go()V", "Main.java"]).has_status(1).says("Main.go()").says("went");
    scratch.interleaf(&["+target.entry=go()V", "+vm.disable_assertions=Ma*", "Main.java"]).has_status(0);
    scratch.interleaf(&["Main.java"]).has_status(2).says("main");
}
