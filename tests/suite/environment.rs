//! What a checked program finds around it, and what the library's own machinery costs a search.

use std::sync::LazyLock;

use crate::support::{Run, Scratch, jdk_release, jdk_tool, repository};

static PROGRAMS: LazyLock<Scratch> = LazyLock::new(|| {
    let scratch = Scratch::with(&[("kept.txt", "-")]);
    let sources =
        ["Helpers", "Outside"].map(|name| repository(&format!("java-fixtures/environment/{name}.java")));
    scratch.javac("classes", &sources);
    scratch
});

fn check(arguments: &[&str]) -> Run {
    PROGRAMS.interleaf(&[&["--time-limit", "2m", "-cp", "classes"], arguments].concat())
}

fn line<'a>(run: &'a Run, start: &str) -> &'a str {
    run.has_status(0).stdout.lines().find(|line| line.starts_with(start)).unwrap()
}

#[test]
fn the_library_s_helpers_add_no_states() {
    let states = |helper| {
        let run = check(&["Helpers", helper]);
        line(&run, "states:").split(',').next().unwrap().to_owned()
    };
    let alone = states("nothing");
    let helpers = "format numbers dates text random reflection annotations proxies";
    for helper in helpers.split(' ') {
        assert_eq!(states(helper), alone, "{helper}");
    }
    // These share something that the program can see: a map's views, the properties and a handler's lock.
    for helper in ["collections", "properties", "logging"] {
        assert_ne!(states(helper), alone, "{helper}");
    }
}

#[test]
fn the_outside_world_ends_the_check_with_advice() {
    for (door, advice) in [
        ("window", "may use invokeLater"),
        ("socket", "BlockingQueues"),
        ("channel", "BlockingQueues"),
        ("process", "Model the process as a thread"),
        ("library", "native library nosuch"),
        ("combinator", "java.lang.invoke is not supported"),
    ] {
        check(&["Outside", door]).has_status(4).says(advice).says("at Outside.main").never_says("caught");
    }
}

#[test]
fn writes_are_undone_with_the_state_and_never_reach_the_disk() {
    check(&["--outcomes", "Outside", "files"]).has_status(0).says("-ab").says("-ba").never_says("-aba");
    assert_eq!(PROGRAMS.read("kept.txt"), "-");
    assert!(!PROGRAMS.path("made").exists());
}

#[test]
fn generators_without_a_seed_follow_the_run_s() {
    let drawn =
        |seed| line(check(&[seed, "Outside", "random"]).says("follow the one seed"), "drawn").to_owned();
    assert_eq!(drawn("+vm.random_seed=1"), drawn("+vm.random_seed=1"));
    assert_ne!(drawn("+vm.random_seed=1"), drawn("+vm.random_seed=2"));
}

#[test]
fn an_endless_loop_of_random_pauses_has_finitely_many_states() {
    check(&["Outside", "pauses"]).has_status(0);
}

#[test]
fn a_hook_runs_after_the_last_thread() {
    check(&["--outcomes", "Outside", "hook"]).has_status(0).says("count 7").never_says("count 0");
}

#[test]
fn exit_ends_the_threads_that_wait() {
    check(&["+check.exit=false", "Outside", "exit"]).has_status(0);
}

#[test]
fn accesses_by_reflection_are_interleaved() {
    check(&["Outside", "reflective-race"]).has_status(1).says("lost update");
}

#[test]
fn a_jar_gives_its_services_and_the_classes_for_this_release() {
    let provider =
        |text| format!("public class Task implements Runnable {{ public void run() {{ {text} }} }}");
    let scratch = Scratch::with(&[
        ("old/Task.java", &provider("assert false;")),
        ("new/Task.java", &provider("System.out.println(\"newer\");")),
        (
            "Main.java",
            "class Main { public static void main(String[] a) { \
             java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run); } }",
        ),
        ("jar/META-INF/services/java.lang.Runnable", "# providers\r\nTask # the only one\r\n"),
        ("manifest", "Multi-Release: true\n"),
    ]);
    scratch.javac("jar", &["old/Task.java", "Main.java"]);
    scratch.javac(&format!("jar/META-INF/versions/{}", jdk_release()), &["new/Task.java"]);
    Run::of(
        jdk_tool("jar").current_dir(scratch.path("")).args(["cfm", "app.jar", "manifest", "-C", "jar", "."]),
    )
    .has_status(0);
    scratch.interleaf(&["-cp", "app.jar", "Main"]).has_status(0).says("newer");
}
