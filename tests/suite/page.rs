//! The page in a real browser, on a phone's screen and on a desktop's. The scripts are in `tests/page`.

use std::process::Command;
use std::{env, fs};

use crate::reports::written;
use crate::support::{Run, Scratch, repository};

const SCREENS: [(u32, u32); 2] = [(390, 800), (1300, 800)];
const TWO_ERRORS: [&str; 2] = ["+search.multiple_errors=true", "java-fixtures/traces/TwoErrors.java"];
const BUFFER: [&str; 1] = ["jpf-configs/bounded-buffer-broken.jpf"];

fn script(name: &str) -> String {
    fs::read_to_string(repository("tests/page").join(name)).unwrap()
}

fn page_of(arguments: &[&str]) -> String {
    written("--html", "page.html", arguments).1
}

/// Opens `page` at `address` on each screen, and runs `test` in it. The screens are frames, since a browser's
/// window cannot be made so narrow.
#[track_caller]
fn assert_passes(page: &str, address: &str, test: &str) {
    let script = format!(
        "<script>{{ {} (async () => {{ {test} }})()
            .then(() => 'passes', String).then((result) => parent.postMessage(`${{innerWidth}} ${{result}}`, '*')); }}</script>",
        script("helpers.js")
    );
    let frames = SCREENS.map(|(width, height)| {
        format!("<iframe src='page.html{address}' width={width} height={height}></iframe>")
    });
    let screens = format!(
        "<script>onmessage = (event) => (document.title += `[${{event.data}}]`)</script>{}",
        frames.concat()
    );
    let scratch = Scratch::with(&[("page.html", &(page.to_owned() + &script)), ("screens.html", &screens)]);

    let words = shlex::split(&env::var("INTERLEAF_BROWSER").unwrap_or("chromium".into())).unwrap();
    let mut browser = Command::new(&words[0]);
    browser.args(&words[1..]).args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--dump-dom",
    ]);
    browser.args(["--disable-background-networking", "--disable-component-update", "--disable-sync"]);
    browser
        .arg("--virtual-time-budget=10000")
        .arg(format!("--user-data-dir={}", scratch.path("profile").display()));
    let run = Run::of(browser.arg(scratch.path("screens.html")));
    assert!(
        SCREENS.iter().all(|(width, _)| run.stdout.contains(&format!("[{width} passes]"))),
        "{}",
        run.stdout
    );
}

#[test]
#[ignore = "needs Chromium, or another such browser in INTERLEAF_BROWSER"]
fn everything_can_be_read_in_a_browser() {
    let formula = ["jpf-configs/peterson-unfair.jpf"];
    for arguments in
        [&BUFFER[..], &TWO_ERRORS, &formula, &["java-fixtures/traces/ReferencesAsCallbacks.java"]]
    {
        assert_passes(&page_of(arguments), "", &script("layout.js"));
    }
    let crowd = "int[] n = {0}; for (int i = 0; i < 12; i++) { Thread t = new Thread(() -> n[0]++); t.start(); t.join(); } assert false;";
    let scratch = Scratch::with(&[("Main.java", &crate::support::main_class(crowd))]);
    assert_passes(&page_of(&[scratch.path("Main.java").to_str().unwrap()]), "", &script("layout.js"));
}

#[test]
#[ignore = "needs Chromium, or another such browser in INTERLEAF_BROWSER"]
fn keys_links_and_the_address_agree_in_a_browser() {
    assert_passes(&page_of(&["jpf-configs/jpf-counter.jpf"]), "", &script("stepping.js"));
    assert_passes(&page_of(&TWO_ERRORS), "#step-2", &script("errors.js"));
}

#[test]
#[ignore = "needs Chromium, or another such browser in INTERLEAF_BROWSER"]
fn the_panels_say_what_each_thread_does_in_a_browser() {
    assert_passes(&page_of(&BUFFER), "", &script("threads.js"));
}

#[test]
#[ignore = "needs Chromium, or another such browser in INTERLEAF_BROWSER"]
fn the_source_is_text_or_else_its_key_is_named_in_a_browser() {
    let test = "all('.step').forEach((step) => step.click());
        expect(document.images.length === 0, 'the text became markup'); expectText(find('.source'), '<img');";
    assert_passes(&page_of(&["java-fixtures/reports/AwkwardText.java"]), "", test);

    let scratch = Scratch::with(&[]);
    scratch.javac("classes", &[repository("java-fixtures/JpfCounter.java")]);
    scratch.interleaf(&["--html", "page.html", "-cp", "classes", "JpfCounter"]).has_status(1);
    assert_passes(&scratch.read("page.html"), "", "expectText(find('.source'), 'sourcepath');");
}
