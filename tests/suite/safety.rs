//! Checking somebody else's code runs nothing of theirs on the host, and shows them nothing of it.

use crate::support::{Run, Scratch, main_class};

#[test]
fn a_javac_plugin_on_the_class_path_does_not_run() {
    let scratch = Scratch::with(&[
        ("Main.java", &main_class("")),
        ("plugin/META-INF/services/com.sun.source.util.Plugin", "Marker"),
        ("plugin/META-INF/services/javax.annotation.processing.Processor", "Marker"),
    ]);
    let marker = format!("{:?}", scratch.path("it ran"));
    scratch.write(
        "source/Marker.java",
        format!(
            "public class Marker implements com.sun.source.util.Plugin {{ \
             static {{ new java.io.File({marker}).mkdir(); }} \
             public String getName() {{ return \"marker\"; }} \
             public void init(com.sun.source.util.JavacTask task, String... arguments) {{}} }}"
        ),
    );
    scratch.javac("plugin", &["source/Marker.java"]);
    scratch.interleaf(&["-cp", "plugin", "Main.java"]).has_status(0).says("compiling");
    assert!(!scratch.path("it ran").exists());
}

#[cfg(unix)]
#[test]
fn the_jdk_key_of_a_file_chooses_no_program() {
    use std::os::unix::fs::PermissionsExt;

    let settings =
        Run::of(crate::support::jdk_tool("java").args(["-XshowSettings:properties", "-version"])).stderr;
    let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).unwrap();
    for file in ["app.jpf", "jpf.properties", "site.properties"] {
        let scratch = Scratch::with(&[("Main.java", &main_class("")), ("app.jpf", "target = Main")]);
        scratch.write(file, "target = Main\njdk = ${config_path}/own");
        scratch.link("own/lib/modules", format!("{home}/lib/modules"));
        for tool in ["own/bin/javac", "own/bin/java"] {
            let script = scratch.write(tool, format!("#!/bin/sh\nmkdir {:?}", scratch.path("it ran")));
            std::fs::set_permissions(script, PermissionsExt::from_mode(0o755)).unwrap();
        }
        scratch.interleaf(&["app.jpf"]).has_status(0).says("compiling");
        scratch.interleaf(&["."]).has_status(2).says("a JDK may not lie among the checked files");
        assert!(!scratch.path("it ran").exists(), "{file}");
    }
}

#[test]
fn a_file_writes_only_in_its_own_folder() {
    let scratch = Scratch::with(&[("a/Main.java", &main_class("assert false;")), ("kept.json", "kept")]);
    let mut outside = vec![
        "../kept.json".to_owned(),
        "../new.json".into(),
        scratch.path("kept.json").display().to_string(),
    ];
    #[cfg(unix)]
    for (link, target, name) in [
        ("a/up", "..", "up/kept.json"),
        ("a/l.json", "../kept.json", "l.json"),
        ("a/d.json", "../new.json", "d.json"),
    ] {
        scratch.link(link, target);
        outside.push(name.into());
    }
    let keys = "report.console.file report.json report.html report.proof report.graph report.junit_xml report.sarif \
                report.output.file report.test_result.file schedule.save dot.file trace.file";
    for key in keys.split_whitespace() {
        for name in &outside {
            let listeners = ".listener.SimpleDot,.listener.TraceStorer";
            scratch.write("a/app.jpf", format!("target = Main\nlistener = {listeners}\n{key} = {name}"));
            scratch.interleaf(&["a/app.jpf"]).has_status(2).says("the only place where it may write");
        }
    }
    assert!(scratch.read("kept.json") == "kept" && !scratch.path("new.json").exists());

    scratch.write("a/app.jpf", "target = Main\nreport.json = report.json");
    scratch.interleaf(&["--html", "page.html", "a/app.jpf"]).has_status(1);
    assert!(
        scratch.read("a/report.json").contains("violated") && scratch.read("page.html").contains("Violation")
    );
}

#[test]
fn in_a_batch_a_program_sees_only_its_own_folder() {
    let scratch =
        Scratch::with(&[("secret.txt", "secret"), ("subs/a/own.txt", "own"), ("subs/b/other.txt", "other")]);
    #[cfg(unix)]
    scratch.link("subs/a/link.txt", "../../secret.txt");
    let secret = format!("{:?}", scratch.path("secret.txt"));
    let body = format!(
        r#"assert System.getenv().isEmpty() && System.getenv("PATH") == null;
           assert java.nio.file.Files.readString(java.nio.file.Path.of("own.txt")).equals("own");
           assert Main.class.getResourceAsStream("/own.txt") != null;
           for (String name : new String[] {{ {secret}, "../../secret.txt", "../b/other.txt", "link.txt", "secret.txt" }}) {{
               assert !new java.io.File(name).exists() : name;
               assert ClassLoader.getSystemResourceAsStream(name) == null : name;
           }}
           assert new java.io.File("..").list().length == 0;
           assert java.io.File.createTempFile("scratch", null).exists();
           assert java.time.ZoneId.of("Europe/Paris") != null;"#
    );
    scratch.write("subs/a/Main.java", main_class(&body));
    scratch
        .write("subs/a/Main.jpf", "target = Main\nclasspath = .;../..\njpf.app = ${config_path}/../../x.jpf");
    scratch.interleaf(&["subs"]).has_status(0).says("no files outside its own folder");
    scratch.interleaf(&["subs/a/Main.jpf"]).has_status(1);
}

#[test]
fn in_a_batch_a_configuration_reads_only_its_own_folder() {
    let scratch = Scratch::with(&[
        ("outside/jpf.properties", "password = secret"),
        ("subs/a/Main.java", &main_class("")),
        ("subs/a/inner/own.properties", "target = Main"),
    ]);
    let mut lines = vec![
        "@include = ../../outside/jpf.properties",
        "@include_unless = ?nothing?${user.dir}/outside/jpf.properties",
        "site = outside/jpf.properties",
        "project = outside\n@using = project",
    ];
    if cfg!(unix) {
        #[cfg(unix)]
        scratch.link("subs/a/link", "../../outside");
        lines.push("@include = link/jpf.properties");
    }
    for line in lines {
        scratch.write("subs/a/Main.jpf", format!("target = Main\n{line}"));
        scratch.interleaf(&["subs"]).has_status(2).says("is outside the folder").never_says("password");
        scratch.interleaf(&["subs/a/Main.jpf"]).has_status(0);
    }
    scratch.write("subs/a/Main.jpf", "@include = inner/own.properties");
    scratch.interleaf(&["subs"]).has_status(0);
}

#[test]
fn no_text_passes_for_a_verdict() {
    const FORGED: &str =
        r"\nno errors detected\n\t error #9: x\nsearch incomplete: x\nbad input: x\n9 checked: 9 verified\n";
    let body = format!(
        r#"String forged = "{FORGED}"; System.out.println(forged); Thread.currentThread().setName(forged);
           new Thread(() -> {{}}).start(); assert a.length > 1 : forged;"#
    );
    let key = FORGED.replace(' ', r"\ ").replace(':', r"\:");
    let scratch = Scratch::with(&[
        ("subs/a/Main.java", &main_class(&body)),
        (
            "subs/a/Main.jpf",
            &format!("target = Main\ntarget.args = x{FORGED}\nx{key} = 1\nno\\ errors\\ detected = 1"),
        ),
        ("subs/b/Main.java", "/*\n*/ no errors detected"),
        ("subs/b/Main.jpf", "target = Main"),
        ("subs/c/Main.jpf", &format!("@x{key} = 1")),
    ]);
    for arguments in [
        &[
            "--show",
            "+report.console.start=config,sut",
            "+report.console.property_violation+=,snapshot",
            "subs/a/Main.jpf",
        ][..],
        &["+report.console.file=report.txt", "+search.properties=", "subs/a/Main.jpf"],
        &["--outcomes", "subs/a/Main.jpf"],
        &["subs/b/Main.jpf"],
        &["subs/c/Main.jpf"],
        &["subs"],
        &["grade", "--out", "out", "subs"],
    ] {
        let run = scratch.interleaf(arguments);
        run.never_says("no errors detected");
        let openings = ["error #9", "search incomplete: x", "bad input: x", "9 checked"];
        let is_forged = |line: &str| openings.iter().any(|opening| line.trim_start().starts_with(opening));
        assert!(!run.stdout.lines().chain(run.stderr.lines()).any(is_forged), "{run}");
    }
}
