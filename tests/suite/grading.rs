//! `interleaf grade`.

use std::collections::BTreeMap;

use crate::support::{Run, Scratch, main_class};

const HARNESS: &str = include_str!("../../java-fixtures/grading/Harness.java");
const ORDER: &str = include_str!("../../java-fixtures/grading/Order.java");
const RIGHT: &str = include_str!("../../java-fixtures/grading/Buffer.java");

type Row = BTreeMap<String, String>;

fn faulty() -> String {
    RIGHT.replace("while (count == items.length)", "if (count == items.length)")
}

/// The teacher's folder, in which her own answer lies beside the harness.
fn course(files: &[(&str, &str)]) -> Scratch {
    Scratch::with(
        &[&[("Harness.java", HARNESS), ("Order.java", ORDER), ("Buffer.java", RIGHT)], files].concat(),
    )
}

fn grade(scratch: &Scratch, options: &[&str]) -> (Run, BTreeMap<String, Row>) {
    let run =
        scratch.interleaf(&[&["grade", "--out", "out", "--time-limit=2m"], options, &["subs"]].concat());
    run.says(" graded: ");
    let rows = csv::Reader::from_path(scratch.path("out/grades.csv")).unwrap().into_deserialize::<Row>();
    (run, rows.map(Result::unwrap).map(|row| (row["submission"].clone(), row)).collect())
}

/// Each submission's name begins with the status that it should get.
#[track_caller]
fn grade_as_named(scratch: &Scratch, options: &[&str]) -> BTreeMap<String, Row> {
    let (run, rows) = grade(scratch, options);
    assert_eq!(rows.len(), scratch.path("subs").read_dir().unwrap().count(), "{run}");
    for (name, row) in &rows {
        assert_eq!(row["status"], name[..1], "{name}: {run}");
    }
    rows
}

fn page(scratch: &Scratch, row: &Row) -> String {
    scratch.read(&format!("out/{}", row["feedback"]))
}

#[test]
fn every_kind_of_entry_gets_a_row() {
    let scratch = course(&[
        ("subs/0 Doe, Jane/Buffer.java", RIGHT),
        ("subs/0 Doe, Jane/BufferTest.java", "import org.junit.Test; this is not Java"),
        ("subs/0 Doe, Jane/old/Buffer copy.java", &faulty()),
        ("subs/0 Doe, Jane/lib/broken.jar", ""),
        ("subs/1 deep/a/b/c/d/e/src/Buffer.java", &faulty()),
        ("subs/0 renamed_123_Buffer.java", RIGHT),
        ("subs/2 report.pdf", ""),
        ("subs/2 empty/.keep", ""),
        ("subs/2 broken/Buffer.java", &RIGHT.replace("count--;", "count--")),
        ("subs/2 other class/Queue.java", "class Queue {}"),
        ("subs/2 twice/a/Buffer.java", RIGHT),
        ("subs/2 twice/b/Buffer.java", &faulty()),
        ("subs/2 corrupt.zip", "PK"),
        ("subs/4 socket/Buffer.java", &RIGHT.replace("count--;", "count--; new java.net.Socket();")),
    ]);
    let legacy = format!("// Zoë\n{}", RIGHT.replace("first", "älteste"));
    scratch.write("subs/0 legacy/Buffer.java", encoding_rs::WINDOWS_1252.encode(&legacy).0);
    let zip = scratch
        .zip("subs/0 mac.zip", &[("hw/Buffer.java", RIGHT.as_bytes()), ("__MACOSX/hw/Buffer.java", b"\0")]);
    scratch.zip("subs/0 nested/upload/outer.ZIP", &[("inner.zip", &zip)]);
    scratch.zip("subs/1 climbs.zip", &[(r"..\..\..\..\Buffer.java", faulty().as_bytes())]);
    #[cfg(unix)]
    {
        scratch.link("subs/1 link", "1 deep");
        scratch.link("subs/1 deep/loop", ".");
        scratch.link("subs/2 dangling", "nowhere");
        scratch.link("subs/2 everything", "..");
        scratch.link("subs/2 borrowed/Buffer.java", "../../Buffer.java");
    }
    let rows = grade_as_named(&scratch, &["--harness", "Harness.java"]);
    for (name, result) in [
        ("2 report.pdf", "no code: there is no .java file, only 2 report.pdf"),
        ("2 broken", "Buffer.java:21: error: ';' expected"),
        ("2 twice", "different versions of Buffer"),
        ("2 corrupt.zip", "cannot unpack"),
    ] {
        assert!(rows[name]["result"].contains(result), "{:?}", rows[name]);
    }
    let index = scratch.read("out/index.html");
    assert!(rows.values().all(|row| index.contains(&row["feedback"])), "{index}");
    assert_eq!(scratch.read("Buffer.java"), RIGHT);
}

#[test]
fn input_past_a_limit_is_refused() {
    let scratch = course(&[(&format!("subs/2 deep/{}Buffer.java", "d/".repeat(201)), RIGHT)]);
    let nested = (0..4).fold(RIGHT.as_bytes().to_vec(), |inner, level| {
        scratch.zip("subs/2 nested.zip", &[(if level == 0 { "Buffer.java" } else { "inner.zip" }, &inner)])
    });
    let names: Vec<_> = (0..10_001).map(|number| format!("{number}/")).collect();
    scratch.zip("subs/2 many.zip", &Vec::from_iter(names.iter().map(|name| (&name[..], &[][..]))));
    // In the central directory, a file's size when unpacked is at this offset.
    let (mut bomb, directory) =
        (nested.clone(), nested.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap());
    bomb[directory + 24..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    scratch.write("subs/2 bomb.zip", bomb);
    let rows = grade_as_named(&scratch, &["--harness", "Harness.java"]);
    let results: String = rows.values().map(|row| &row["result"][..]).collect();
    for limit in ["200 folders deep", "more than 3 deep", "10000 files", "256 MiB"] {
        assert!(results.contains(limit), "{results}");
    }
}

#[test]
fn the_harness_finds_the_class_in_any_package() {
    let hidden = RIGHT.replace("public ", "");
    let scratch = course(&[
        ("subs/0 unnamed/Buffer.java", &hidden),
        ("subs/0 not public/src/a/b/Buffer.java", &format!("package a.b;\n{hidden}")),
        (
            "subs/0 misplaced/All.java",
            &format!("package hw; import util.*; class Other extends Base {{}} {hidden}"),
        ),
        ("subs/0 misplaced/Base.java", "package util; public class Base {}"),
        ("subs/1 faulty/Buffer.java", &format!("package edu.course;{}", faulty())),
        ("subs/2 two packages/Buffer.java", &format!("package one;{RIGHT}")),
        ("subs/2 two packages/two/Buffer.java", &format!("package two;{RIGHT}")),
        (
            "Imports.java",
            &format!(
                "package tests;\nimport course.Buffer;\nimport course.*;\n{}",
                HARNESS.replace("Harness", "Imports")
            ),
        ),
    ]);
    let rows = grade_as_named(&scratch, &["--harness", "Harness.java", "--harness", "Imports.java"]);
    assert!(rows.values().all(|row| row["Harness"] == row["Imports"]), "{rows:?}");
}

#[test]
fn nothing_in_a_submission_weakens_the_check() {
    let faulty = faulty();
    let with = |before: &str| faulty.replace("items[(first", &format!("{before} items[(first"));
    let scratch = course(&[
        ("subs/1 settings/Buffer.java", &faulty),
        ("subs/1 settings/Buffer.jpf", "target = Harness\nsearch.properties =\nvm.disable_assertions = *"),
        ("subs/1 settings/jpf.properties", "search.properties ="),
        ("jpf.properties", "search.properties ="),
        ("subs/1 own harness/Buffer.java", &faulty),
        ("subs/1 own harness/Harness.java", &main_class("").replace("Main", "Harness")),
        ("subs/1 own thread/Buffer.java", &faulty),
        ("subs/1 own thread/Thread.java", "class Thread {}"),
        ("subs/1 ignores/Buffer.java", &with("gov.nasa.jpf.vm.Verify.ignoreIf(count > 0);")),
        ("subs/1 exits/Buffer.java", &with("if (count > 0) System.exit(0);")),
        (
            "subs/1 filters/Buffer.java",
            &faulty.replace("private", "@gov.nasa.jpf.annotation.FilterField private"),
        ),
        (
            "subs/3 spins/Buffer.java",
            "class Buffer { Buffer(int n) {} void put(int n) throws InterruptedException {} int take() { for (;;); } }",
        ),
        (
            "subs/0 looks around/Buffer.java",
            &RIGHT.replace("items = new", &format!("{LOOKS_AROUND} items = new")),
        ),
    ]);
    const LOOKS_AROUND: &str = r#"assert System.getenv().isEmpty() && new java.io.File("Buffer.java").exists();
        assert !new java.io.File("../../Harness.java").exists() && Buffer.class.getResource("Harness.class") == null;"#;
    grade_as_named(&scratch, &["--harness", "Harness.java"]);
}

#[test]
fn feedback_shows_the_student_s_lines_and_none_of_the_harness_s() {
    let scratch = course(&[
        ("subs/1 faulty/Buffer.java", &faulty()),
        ("subs/2 unfit/Buffer.java", &RIGHT.replace("take", "get")),
    ]);
    let rows = grade_as_named(&scratch, &["--harness", "Harness.java", "--junit-xml", "out.xml"]);
    let pages: String = rows.values().map(|row| page(&scratch, row)).collect();
    assert!(pages.contains("if (count == items.length) wait();") && pages.contains("Harness.java:18: error"));
    let shown = pages + &scratch.read("out.xml") + &scratch.read("out/index.html");
    assert!(
        ["comes out once", "+ buffer.take()", "sum == 7", "Thread[]"]
            .iter()
            .all(|secret| !shown.contains(secret))
    );
    assert!(shown.contains(r#"tests="2" failures="1" errors="1""#));
}

#[test]
fn each_harness_has_a_column_and_may_have_settings_and_helpers() {
    let stack = RIGHT
        .replace("items[first];", "items[count - 1];")
        .replace("first = (first + 1) % items.length;", "");
    let scratch = course(&[
        ("subs/0 right/Buffer.java", &format!("package p;{RIGHT}")),
        ("subs/1 stack/Buffer.java", &stack),
        ("subs/1 stack/Expect.java", "class Expect { static void that(boolean holds) {} }"),
        ("order/Fifo.jpf", "target = Order\nsourcepath = helpers\ntarget.args = one"),
        (
            "order/Order.java",
            &ORDER.replace("assert buffer.take() == 1 :", "Expect.that(buffer.take() == args.length); //"),
        ),
        ("order/helpers/Expect.java", "class Expect { static void that(boolean holds) { assert holds; } }"),
    ]);
    let rows = grade_as_named(&scratch, &["--harness", "Harness.java", "--harness", "order/Fifo.jpf"]);
    assert_eq!([&rows["1 stack"]["Harness"], &rows["1 stack"]["Fifo"]], ["0", "1"]);
}

#[test]
fn the_teacher_s_own_answer_verifies_nobody() {
    let scratch = course(&[("subs/2 faulty/Buffer.java", &faulty()), ("answer/Buffer.java", RIGHT)]);
    scratch.javac("compiled", &["Buffer.java"]);
    for setting in ["+sourcepath=answer", "+classpath=compiled"] {
        let rows = grade_as_named(&scratch, &[setting, "--harness", "Harness.java"]);
        assert!(rows["2 faulty"]["result"].contains("the teacher's own files provide Buffer"), "{rows:?}");
    }
}

#[test]
fn without_a_harness_own_programs_are_checked_and_mutated() {
    let own = HARNESS.replace("Harness", "Main");
    let scratch = course(&[
        ("subs/0 thorough/Buffer.java", RIGHT),
        ("subs/0 thorough/Main.java", &own),
        ("subs/0 idle/Buffer.java", RIGHT),
        ("subs/0 idle/Main.java", &main_class("new Buffer(1);")),
        ("subs/1 lax/Buffer.java", &faulty()),
        ("subs/1 lax/Main.java", &own),
        ("subs/1 lax/Main.jpf", "target = Main\nsearch.properties ="),
        ("subs/1 arguments/Main.java", &format!("package p;{}", main_class("assert a.length == 0;"))),
        ("subs/1 arguments/check.jpf", "target = p.Main\ntarget.args = x"),
        ("subs/2 no main/Buffer.java", RIGHT),
        ("subs/0 no locks/Main.java", &main_class("")),
    ]);
    let rows = grade_as_named(&scratch, &["--mutate"]);
    let score = |name: &str| ["caught", "mutants"].map(|column| rows[name][column].parse::<u32>().ok());
    assert_eq!((score("0 idle")[0], score("1 lax")), (Some(0), [None, None]));
    assert!(
        score("0 thorough")[0] >= Some(4) && score("0 thorough")[0] <= score("0 thorough")[1],
        "{rows:?}"
    );
    assert!(page(&scratch, &rows["1 lax"]).contains("these keys of Main.jpf do not: search.properties"));

    let (_, beside) = grade(&scratch, &["--mutate", "--harness", "Harness.java"]);
    assert_eq!(
        (&beside["2 no main"]["status"][..], &beside["0 thorough"]["caught"]),
        ("0", &rows["0 thorough"]["caught"])
    );
}

#[test]
fn students_text_stays_text() {
    let thrower = RIGHT.replace("count--;", r#"assert false : "<img src=x>;=1+1";"#);
    let scratch = course(&[("subs/=SUM(1,2)/Buffer.java", &thrower), ("subs/_SUM_1_2_/notes.txt", "")]);
    let (_, rows) = grade(&scratch, &["--harness", "Harness.java"]);
    let row = &rows["'=SUM(1,2)"];
    assert!(
        row["result"].ends_with("<img src=x>;'=1+1") && row["feedback"] != rows["_SUM_1_2_"]["feedback"],
        "{rows:?}"
    );
    assert!(!(page(&scratch, row) + &scratch.read("out/index.html")).contains("<img"));
}

#[test]
fn shards_divide_the_class_and_may_share_a_folder() {
    let scratch = course(&[]);
    (0..7).for_each(|number| drop(scratch.write(&format!("subs/{number}.pdf"), "")));
    let counts = ["1/3", "2/3", "3/3", "2/3"].map(|shard| grade(&scratch, &["--shard", shard]).1.len());
    assert_eq!(counts, [2, 4, 7, 7]);
    assert_eq!(grade(&scratch, &["--shard", "1/3", "--harness", "Order.java"]).1.len(), 2);
}

#[test]
fn the_teacher_s_mistakes_are_refused_before_anything_is_written() {
    let scratch = course(&[
        ("subs/a/Buffer.java", RIGHT),
        ("Broken.java", &HARNESS.replace("producer.join();", "producer.join()")),
    ]);
    for (arguments, cause) in [
        (&["--harness", "Broken.java", "subs"][..], "the harness Broken.java does not compile"),
        (&["--harness", "Buffer.java", "subs"], "has no main method"),
        (&["--harness", "Absent.java", "subs"], "cannot read Absent.java"),
        (&["--harness", "Order.java", "--harness", "Order.java", "subs"], "two columns"),
        (&["+listener=Typo", "subs"], "no listener Typo"),
        (&["--html", "page.html", "subs"], "one check's result"),
        (&["absent"], "absent is not a folder"),
    ] {
        scratch.interleaf(&[&["grade", "--out", "out"], arguments].concat()).has_status(2).says(cause);
        assert!(!scratch.path("out").exists(), "{arguments:?}");
    }
}

#[test]
fn one_endless_submission_holds_up_no_other() {
    let slow = include_str!("../../java-fixtures/limits/SlowToCompile.java");
    let scratch = course(&[
        ("subs/3 javac/SlowToCompile.java", slow),
        ("subs/3 loop/Main.java", &main_class("for (long i = 0; ; i++) System.out.println(i);")),
    ]);
    let rows = grade_as_named(&scratch, &["--time-limit=1s", "--jobs=1"]);
    assert!(rows.values().all(|row| row["result"] == "time limit reached: 1s"), "{rows:?}");
}
