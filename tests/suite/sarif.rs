//! Violations as SARIF.

use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::support::{Run, Scratch, repository};

/// A repository with the lost update below its root, where the checks run.
fn checkout() -> Scratch {
    let scratch =
        Scratch::with(&[(".git/HEAD", ""), ("my app/bad.jpf", "target = JpfCounter\nsourcepath = src")]);
    scratch.write("my app/good.jpf", "target = JpfCounter\nsourcepath = src\ntarget.args = safe");
    for file in
        ["JpfCounter.java", "reports/AwkwardText.java", "reports/StuckThreads.java", "traces/Spin.java"]
    {
        let source = repository("java-fixtures").join(file);
        scratch.write(
            &format!("my app/src/{}", source.file_name().unwrap().display()),
            fs::read(source).unwrap(),
        );
    }
    scratch
}

/// The log's one run.
fn check(scratch: &Scratch, arguments: &[&str], status: i32) -> Value {
    let mut command = scratch.command();
    Run::of(command.current_dir(scratch.path("my app")).args(["--sarif", "../out.sarif"]).args(arguments))
        .has_status(status);
    serde_json::from_str::<Value>(&scratch.read("out.sarif")).unwrap()["runs"][0].take()
}

#[test]
fn a_violation_stands_on_its_line_with_a_flow_for_each_thread() {
    let run = check(&checkout(), &["bad.jpf"], 1);
    let (result, rule) = (&run["results"][0], &run["tool"]["driver"]["rules"][0]["id"]);
    assert_eq!((&result["ruleId"], rule), (rule, &json!("gov.nasa.jpf.vm.NoUncaughtExceptionsProperty")));
    let file = json!({"uri": "my%20app/src/JpfCounter.java", "uriBaseId": "%SRCROOT%"});
    assert_eq!(
        result["locations"],
        json!([{"physicalLocation": {"artifactLocation": file, "region": {"startLine": 24}}}])
    );

    let flows = result["codeFlows"][0]["threadFlows"].as_array().unwrap();
    assert_eq!(Vec::from_iter(flows.iter().map(|flow| &flow["id"])), ["main", "first", "second"]);
    let mut steps: Vec<_> = flows.iter().flat_map(|flow| flow["locations"].as_array().unwrap()).collect();
    steps.sort_by_key(|step| step["executionOrder"].as_u64());
    assert!(
        steps.iter().zip(1..).all(|(step, number)| step["executionOrder"] == number) && steps.len() == 10
    );
    assert_eq!(steps[6]["location"]["message"]["text"], "Step 7, first: write value = 1");
    assert_eq!(steps[6]["location"]["physicalLocation"]["region"]["startLine"], 12);
}

#[test]
fn only_a_check_that_reaches_a_verdict_is_successful_and_a_batch_makes_one_run() {
    let scratch = checkout();
    for (arguments, status, results) in [
        (&["good.jpf"][..], 0, 0),
        (&["+search.depth_limit=1", "good.jpf"], 3, 0),
        (&["Missing"], 2, 0),
        (&["."], 1, 1),
    ] {
        let run = check(&scratch, arguments, status);
        let invocation = &run["invocations"][0];
        assert_eq!(
            (&invocation["executionSuccessful"], &invocation["exitCode"]),
            (&json!(status <= 1), &json!(status))
        );
        assert_eq!(invocation["toolExecutionNotifications"][0]["level"] == "error", status > 1, "{run:#}");
        assert_eq!(run["results"].as_array().unwrap().len(), results, "{run:#}");
    }
}

#[test]
fn the_programs_text_is_no_link_and_no_placeholder() {
    let scratch = checkout();
    scratch
        .write("my app/Main.java", crate::support::main_class(r#"assert false : "{0} [here](1) \u001b";"#));
    let text = check(&scratch, &["Main.java"], 1)["results"][0]["message"]["text"].take();
    assert!(text.as_str().unwrap().ends_with(r"{{0}} [here] (1) \u001b"), "{text}");
}

#[test]
#[ignore = "needs the command jsonschema, and the path of SARIF 2.1.0's schema in INTERLEAF_SARIF_SCHEMA"]
fn each_kind_of_log_fits_the_schema() {
    let scratch = checkout();
    for (arguments, status) in [
        (&["."][..], 1),
        (&["good.jpf"], 0),
        (&["Missing"], 2),
        (&["+search.depth_limit=1", "good.jpf"], 3),
        (&["+listener=.listener.PreciseRaceDetector", "+search.multiple_errors=true", "bad.jpf"], 1),
        (&["src/AwkwardText.java"], 1),
        (&["src/StuckThreads.java", "lock"], 1),
        (&["+property.ltl=<> done", "+property.fairness=none", "src/Spin.java"], 1),
        (&["+property.invariant=done", "src/Spin.java"], 1),
    ] {
        check(&scratch, arguments, status);
        let schema = env::var_os("INTERLEAF_SARIF_SCHEMA").unwrap();
        Run::of(Command::new("jsonschema").arg("--instance").arg(scratch.path("out.sarif")).arg(schema))
            .has_status(0);
    }
}
