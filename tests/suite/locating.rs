//! Finding the JDK and the program, and compiling it.

use crate::support::{Run, Scratch};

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
fn a_corrupt_jar_is_bad_input() {
    let scratch = Scratch::with(&[("app.jar", "PK and no more")]);
    scratch.interleaf(&["app.jar"]).has_status(2).says("cannot read app.jar as a jar");
    scratch.interleaf(&["-cp", "app.jar", "Main"]).has_status(2).says("cannot read app.jar as a jar");
    scratch.interleaf(&["api-jar", "app.jar"]).has_status(0);
    scratch.interleaf(&["app.jar"]).has_status(2).says("no Main-Class");
}
