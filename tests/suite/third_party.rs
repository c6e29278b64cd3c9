//! Programs on released libraries, and what such libraries need of a JVM.

use std::fs;

use crate::corpus::has_verdict;
use crate::support::{Scratch, jdk_release, main_class, maven_class_path, repository};
use crate::traces::rows;

#[test]
#[ignore = "needs Maven"]
fn with_maven_programs_on_released_libraries_get_their_verdicts() {
    for entry in fs::read_dir(repository("java-fixtures/third-party")).unwrap() {
        let source = entry.unwrap().path();
        let text = fs::read_to_string(&source).unwrap();
        let header =
            |name: &str| text.lines().find_map(|line| line.strip_prefix(&format!("// {name}: "))).unwrap();
        if header("java").parse::<u32>().unwrap() <= jdk_release() {
            let (scratch, needs) = (Scratch::with(&[]), Vec::from_iter(header("needs").split(' ')));
            let class_path = scratch.javac_against(&maven_class_path(&needs), &[&source]);
            let class = source.file_stem().unwrap().to_str().unwrap();
            let (run, report) = scratch.interleaf_json(&["--time-limit", "2m", "-cp", &class_path, class]);
            assert!(has_verdict(&run, header("expect")), "{class}: {run}");
            if let Some(shown) = text.lines().find_map(|line| line.strip_prefix("// shows: ")) {
                let rows = rows(&report);
                let is_shown = |action| rows.iter().any(|row| row.contains(action));
                assert!(rows.len() <= 25 && shown.split(" | ").all(is_shown), "{class}: {run}");
            }
        }
    }
}

#[test]
fn definitions_become_system_properties() {
    let body = r#"assert System.getProperty("size").equals("a=b, ${c}") && System.getProperties().get("flag").equals("");
        assert java.time.ZoneId.systemDefault().getId().equals("Asia/Tokyo");"#;
    let scratch = Scratch::with(&[("Main.java", &main_class(body)), ("app.jpf", "target = Main")]);
    let definitions = ["-Dsize=a=b, ${c}", "-Dflag", "-Duser.timezone=Asia/Tokyo"];
    for target in ["Main.java", "app.jpf"] {
        scratch.interleaf(&[&definitions[..], &[target]].concat()).has_status(0);
    }
    scratch.interleaf(&["Main.java", "-Dflag"]).has_status(1).says("is an argument of the program");
}

#[test]
fn a_missing_class_is_thrown_under_any_catch_and_refused_if_nothing_handles_it() {
    let probe = "public class Probe { public static boolean has() {
        try { return new Child() != null; } catch (Throwable absent) { return false; } } }
        class Optional {} class Child extends Optional {}";
    let cases = r#"switch (a[0]) {
        case "library": assert !Probe.has(); break;
        case "own": try { new Optional(); assert false; } catch (Error swallowed) {} break;
        case "wrapped": try { new Child(); } catch (Throwable cause) { throw new IllegalStateException(cause); }
        case "task": new java.util.concurrent.FutureTask<>(() -> new Optional()).run(); }"#;
    let scratch = Scratch::with(&[("Probe.java", probe), ("Main.java", &main_class(cases))]);
    scratch.javac("classes", &["Probe.java", "Main.java"]);
    scratch.zip("probe.jar", &[("Probe.class", &scratch.bytes("classes/Probe.class"))]);
    for gone in ["classes/Probe.class", "classes/Optional.class"] {
        fs::remove_file(scratch.path(gone)).unwrap();
    }
    let check = |case| scratch.interleaf(&["-cp", "classes;probe.jar", "Main", case]);
    check("library").has_status(0).never_says("catches");
    check("own").has_status(0).says("catches java.lang.NoClassDefFoundError: Optional at Main.java:3");
    for case in ["wrapped", "task"] {
        check(case).has_status(2).says("class Optional is neither in the JDK nor on the class path");
    }
}

#[test]
fn a_spring_boot_jar_is_checked_with_its_libraries() {
    let main = main_class("assert Library.size() == 2 : \"found \" + Library.size();");
    let scratch = Scratch::with(&[
        ("Main.java", &main),
        ("Library.java", "class Library { static int size() { return 3; } }"),
    ]);
    scratch.javac("classes", &["Main.java", "Library.java"]);
    let library = scratch.zip("library.jar", &[("Library.class", &scratch.bytes("classes/Library.class"))]);
    let manifest = b"Main-Class: Launcher\nStart-Class: Main\nSpring-Boot-Classes: BOOT-INF/classes/\nSpring-Boot-Lib: BOOT-INF/lib/\n";
    scratch.zip(
        "app.jar",
        &[
            ("META-INF/MANIFEST.MF", manifest),
            ("BOOT-INF/classes/Main.class", &scratch.bytes("classes/Main.class")),
            ("BOOT-INF/lib/library.jar", &library),
        ],
    );
    scratch.interleaf(&["app.jar"]).has_status(1).says("found 3");
}

#[test]
fn an_agent_changes_a_class_only_in_the_executions_that_ask_it_to() {
    let scratch = Scratch::with(&[]);
    scratch.javac("classes", &[repository("java-fixtures/environment/Patching.java")]);
    scratch.zip("agent.jar", &[("META-INF/MANIFEST.MF", b"Agent-Class: Patching\n")]);
    scratch
        .interleaf(&["--outcomes", "-cp", "classes", "Patching", "agent.jar"])
        .has_status(0)
        .says("true: tails")
        .says("false: heads")
        .never_says("false: tails");
}
