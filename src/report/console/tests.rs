use unicode_width::UnicodeWidthStr;

use super::*;
use crate::report::{Action, Trace, samples};

fn lanes_of(trace: &Trace, width: usize) -> String {
    let mut page = Page::new(Appearance { width, colour: false });
    lanes::draw(&mut page, trace);
    page.into_text()
}

#[test]
fn draws_a_lane_for_each_thread() {
    let expected = "    first            second           Counter.java
 1  read value = 0   │                run:7  value++;
 2  │                read value = 0   run:7  value++;
 3  │                write value = 1  run:7  value++;
 4  write value = 1  │                run:7  value++;
";
    assert_eq!(lanes_of(&samples::lost_update().errors[0].trace, 80), expected);
}

#[test]
fn any_trace_fits_any_width() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..300 {
        let threads = random.usize(1..12);
        let text = |random: &mut fastrand::Rng, longest| -> String {
            (0..random.usize(1..longest))
                .map(|_| random.choice(['a', 'b', ' ', '线', '\x1b']).unwrap())
                .collect()
        };
        let steps = (0..random.usize(1..12)).map(|_| {
            let action = Action::Note { text: text(&mut random, 40) };
            samples::step(random.usize(..threads), random.u32(1..999), &text(&mut random, 90), action)
        });
        let steps = steps.collect();
        let threads = (0..threads).map(|_| text(&mut random, 12)).collect();
        let width = random.usize(40..160);
        let drawn = lanes_of(&Trace { threads, steps, cycle_start: Some(0), ..Trace::default() }, width);
        assert!(drawn.lines().all(|line| line.width() <= width), "wider than {width}:\n{drawn}");
    }
}

#[test]
fn folds_a_long_run_but_not_its_marked_step() {
    let steps = (0..100).map(|n| samples::step(0, 1, "", Action::Note { text: format!("act{n}!") }));
    let mut trace = Trace { threads: vec!["main".into()], steps: steps.collect(), ..Trace::default() };
    trace.steps[50].marked = true;
    let drawn = lanes_of(&trace, 80);
    assert!(drawn.contains("> 51  act50!") && drawn.contains("… 42 more steps …"), "{drawn}");
    assert!(!drawn.contains("act49!") && drawn.contains("act99!"), "{drawn}");
}

#[test]
fn the_programs_text_stays_text() {
    let text = Console::default().render(&samples::awkward());
    assert!(text.contains("\\u001b[2J") && !text.contains('\x1b'), "{text}");
    assert!(!text.lines().any(|line| line.starts_with("no errors detected")), "{text}");
}

#[test]
fn a_result_line_is_cut_as_in_jpf() {
    let report = samples::report_of(Trace::default(), "one\ttwo\nthree four five six seven");
    let details = "\"java.lang.AssertionError: one two three four five ...\"";
    assert_eq!(
        report.results(),
        [format!("error #1: gov.nasa.jpf.vm.NoUncaughtExceptionsProperty {details}")]
    );
}

#[test]
fn prints_the_chosen_topics_in_order() {
    let mut console = Console::default();
    console.topics.set(Phase::PropertyViolation, vec![Topic::Output, Topic::Snapshot]);
    console.topics.set(Phase::Finished, vec![Topic::Result]);
    let text = console.closing(&samples::lost_update());
    let titles: Vec<_> =
        text.lines().filter_map(|line| line.rsplit_once("= ")).map(|(_, title)| title).collect();
    assert_eq!(titles[..3], ["output #1", "snapshot #1", "results"]);
    assert!(text.contains("\nno output\n") && text.contains("\nno live threads\n"));
}
