//! The calls and locals in a trace, against what random programs print of their own.

use std::fmt::Write;

use serde_json::Value;

use crate::support::Scratch;

const METHODS: usize = 7;
const PROGRAMS: u64 = 6;

/// Each method prints its call, a local, and how it ends. Two threads run them, in a random order.
fn program(random: &mut fastrand::Rng) -> String {
    let mut source = "public class Calls { static volatile int mark, turns; \
        static void say(Object text) { System.out.println(Thread.currentThread().getName() + \" \" + text); }\n"
        .to_owned();
    for method in 0..METHODS {
        let mut body = format!(
            "say(\"m{method}(\" + a + \", \" + b + \", \\\"\" + c + \"\\\")\"); int local = a * {};",
            random.i32(2..9)
        );
        for _ in 0..random.usize(1..4) {
            let callee = random.usize(method + 1..=METHODS);
            body += &match random.u8(..4) {
                _ if callee == METHODS => "if (turns++ < 2) gov.nasa.jpf.vm.Verify.getBoolean();".to_owned(),
                0 => format!("a += {}; c = c + local;", random.i32(..) % 100),
                1 => format!(
                    "try {{ local += m{callee}(local, b * 3, c); }} catch (IllegalStateException e) {{ local--; }}"
                ),
                _ => format!("{{ long wide = b + local; a = m{callee}(a + 1, wide, \"t\" + a); }}"),
            };
        }
        let _ = writeln!(
            source,
            "static int m{method}(int a, long b, String c) {{ {body}\n say(\"local \" + local);\n mark = -1;"
        );
        let _ = writeln!(
            source,
            "if (local % {} == 1) throw new IllegalStateException();\n say(\"returns \" + (a + local)); return a + local; }}",
            random.i32(3..7)
        );
    }
    source
        + "static void work(int seed) { try { m0(seed, 1L << 35, \"s\"); } catch (IllegalStateException e) { } }
        public static void main(String[] args) throws Exception {
            Thread other = new Thread(() -> work(3), \"other\"); other.start(); work(4); other.join(); assert false; } }"
}

/// What a thread has printed that begins with `start`.
fn printed<'a>(error: &'a Value, thread: &str, start: &str) -> Vec<&'a str> {
    let lines = error["output"]
        .as_str()
        .unwrap()
        .lines()
        .filter_map(|line| line.strip_prefix(thread)?.strip_prefix(' '));
    lines.filter(|line| line.starts_with(start)).collect()
}

#[test]
fn a_trace_has_the_arguments_results_and_locals_that_the_program_had() {
    for seed in 0..PROGRAMS {
        let scratch = Scratch::with(&[("Calls.java", &program(&mut fastrand::Rng::with_seed(seed)))]);
        let (run, report) =
            scratch.interleaf_json(&["--search=random", "+report.shrink_time=0", "Calls.java"]);
        run.has_status(1);
        let (error, trace) = (&report["errors"][0], &report["errors"][0]["trace"]);
        for (lane, thread) in trace["threads"].as_array().unwrap().iter().enumerate() {
            let (thread, of_lane) = (thread.as_str().unwrap(), |list: &str| {
                trace[list].as_array().unwrap().iter().filter(move |it| it["thread"] == lane)
            });
            let is_numbered = |call: &&Value| {
                call["call"].as_str().unwrap().as_bytes().get(1).is_some_and(u8::is_ascii_digit)
            };
            let calls: Vec<_> = of_lane("calls").filter(is_numbered).collect();
            assert!(!calls.is_empty());
            assert_eq!(
                Vec::from_iter(calls.iter().map(|call| &call["call"])),
                printed(error, thread, "m"),
                "seed {seed}"
            );

            let outcomes = calls.iter().map(|call| call["outcome"].as_str().unwrap());
            let mut results: Vec<_> =
                outcomes.filter(|&outcome| outcome != "throws IllegalStateException").collect();
            let mut expected = printed(error, thread, "returns");
            [&mut results, &mut expected].into_iter().for_each(|list| list.sort_unstable());
            assert_eq!(results, expected, "seed {seed}");

            let local = |step: &Value| {
                let locals = step["stack"][0]["locals"].as_array().unwrap();
                format!(
                    "local {}",
                    locals.iter().find(|local| local["name"] == "local").unwrap()["value"].as_str().unwrap()
                )
            };
            let marks = of_lane("steps").filter(|step| step["actions"][0]["location"] == "mark");
            assert_eq!(Vec::from_iter(marks.map(local)), printed(error, thread, "local"), "seed {seed}");
        }
    }
}
