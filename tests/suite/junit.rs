//! `interleaf test`. The tests that need JUnit get it from Maven, and so run only with `--ignored`.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{Run, Scratch, jdk_release, maven_class_path, repository};

const JUNIT_5: [&str; 2] =
    ["org.junit.jupiter:junit-jupiter:5.11.4", "org.junit.platform:junit-platform-launcher:1.11.4"];
const JUNIT_6: [&str; 2] =
    ["org.junit.jupiter:junit-jupiter:6.0.0", "org.junit.platform:junit-platform-launcher:6.0.0"];

/// One package of `java-fixtures/junit`, compiled against some libraries.
struct Project {
    scratch: Scratch,
    class_path: String,
    /// As its comments give them, such as `TimeTest#hangs failed`.
    verdicts: BTreeSet<String>,
}

impl Project {
    fn new(package: &str, libraries: &[&str]) -> Self {
        let (scratch, jars) = (Scratch::with(&[]), maven_class_path(libraries));
        let folder = fs::read_dir(repository("java-fixtures/junit").join(package)).unwrap();
        let sources: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
        let class_path = scratch.javac_against(&jars, &sources);
        let text: String = sources.iter().map(|source| fs::read_to_string(source).unwrap()).collect();
        let verdicts =
            text.lines().filter_map(|line| Some(line.trim().strip_prefix("// verdict: ")?.to_owned()));
        Self { scratch, class_path, verdicts: verdicts.collect() }
    }

    fn test(&self, arguments: &[&str]) -> Run {
        self.scratch.interleaf(&[&["test", "-cp", &self.class_path], arguments].concat())
    }

    fn gets_its_verdicts(&self) -> Run {
        let run = self.test(&["-Dgiven=a b", "--junit-xml", "results.xml"]);
        let rows = run.stdout.lines().skip(1).take_while(|line| !line.is_empty()).map(|row| {
            let mut cells = row.split("  ").map(str::trim).filter(|cell| !cell.is_empty());
            format!("{} {}", cells.next().unwrap().split_once('.').unwrap().1, cells.next().unwrap())
        });
        assert_eq!(rows.collect::<BTreeSet<_>>(), self.verdicts, "{run}");
        let count = |verdict: &str| self.verdicts.iter().filter(|line| line.ends_with(verdict)).count();
        let totals = format!(
            r#"tests="{}" failures="{}" errors="{}""#,
            count(""),
            count(" failed"),
            count(" incomplete")
        );
        assert!(self.scratch.read("results.xml").contains(&totals), "{totals}");
        run.has_status(1);
        run
    }
}

#[test]
#[ignore = "needs Maven"]
fn with_maven_junit_4_runs_with_its_rules_and_runners() {
    let project = Project::new("four", &["junit:junit:4.13.2"]);
    project.gets_its_verdicts().says("2 of the verified tests start no thread");
    project.test(&["RulesTest#adds"]).has_status(1).says("2 tests checked");
}

#[test]
#[ignore = "needs Maven"]
fn with_maven_junit_5_runs_with_its_whole_life_cycle() {
    let project = Project::new("jupiter", &JUNIT_5);
    project.gets_its_verdicts().says("which is no proof");
    project.test(&["jupiter.LifeCycleTest#adds[1]", "TimeTest#leavesAPool"]).has_status(0).says("2 verified");
    project.test(&["LifeCycleTest#seesProperties"]).has_status(1);
    project.test(&["LifeCycleTest#adds[3]"]).has_status(2).says("finds no test");
    project.test(&["LifeCycleTest#leeks"]).has_status(2).says("Did you mean leaks?");
    project.test(&["--html", "page.html", "TimeTest"]).has_status(2).says("one check's result");
    project
        .test(&["--save-schedule", "lost.json", "LifeCycleTest#made[2][1]"])
        .has_status(1)
        .says("1 test checked");
    project.test(&["--replay", "lost.json", "LifeCycleTest#made[2][1]"]).has_status(1).says("but was: <11>");
}

#[test]
#[ignore = "needs Maven"]
fn with_maven_junit_6_does_too() {
    if jdk_release() >= 17 {
        Project::new("jupiter", &JUNIT_6).gets_its_verdicts();
    }
}

#[test]
#[ignore = "needs Maven"]
fn with_maven_tests_may_mock_assert_softly_and_await() {
    let libraries = [
        "org.mockito:mockito-junit-jupiter:5.14.2",
        "org.assertj:assertj-core:3.26.3",
        "org.awaitility:awaitility:4.2.2",
    ];
    Project::new("libraries", &[&JUNIT_5[..], &libraries].concat()).gets_its_verdicts();
}

#[test]
fn a_project_without_tests_or_without_junit_is_told_what_to_do() {
    let scratch = Scratch::with(&[("src/Lone.java", "class Lone {}")]);
    scratch.interleaf(&["test"]).has_status(2).says("no compiled tests").says("--build");
    scratch.interleaf(&["test", "--build"]).has_status(2).says("needs a pom.xml");
    scratch.javac("classes", &["src/Lone.java"]);
    scratch.interleaf(&["test", "-cp", "classes"]).has_status(2).says("JUnit is not on the class path");
    scratch
        .interleaf(&["--seconds", "1", "-cp", "classes", "Lone"])
        .has_status(2)
        .says("belongs to `interleaf test`");
}

#[test]
#[ignore = "needs Maven"]
fn with_maven_each_test_has_its_own_jar_checked() {
    let quiet = "public class AlphaTest { @org.junit.Test public void passes() { } }";
    let racy = "public class BetaTest { int data; boolean ready; @org.junit.Test public void races() throws Exception { \
        Thread writer = new Thread(() -> { data = 1; ready = true; }); writer.start(); \
        if (ready && data == 0) throw new IllegalStateException(); writer.join(); } }";
    let scratch = Scratch::with(&[("AlphaTest.java", quiet), ("BetaTest.java", racy)]);
    let mut class_path = maven_class_path(&["junit:junit:4.13.2"]);
    scratch.javac_against(&class_path, &["AlphaTest.java", "BetaTest.java"]);
    for class in ["AlphaTest", "BetaTest"] {
        let (file, jar) = (format!("{class}.class"), format!("{class}.jar"));
        scratch.zip(&jar, &[(&file, &scratch.bytes(&format!("classes/{file}")))]);
        class_path.push(scratch.path(&jar));
    }
    let class_path = std::env::join_paths(class_path).unwrap();
    let arguments = ["test", "-cp", class_path.to_str().unwrap(), "AlphaTest", "BetaTest"];
    scratch.interleaf(&arguments).has_status(1).says("IllegalStateException");
}
