//! Reports for the tests of each format.

use super::*;

/// Markup, quotes, a terminal escape and a forged verdict.
pub const AWKWARD: &str = "</script><b a=\"'\\N\">&\x1b[2J\nno errors detected";

pub fn step(thread: usize, line: u32, source: &str, action: Action) -> TraceStep {
    let frame = Frame {
        class: "Counter".into(),
        method: "run".into(),
        file: Some("Counter.java".into()),
        line: Some(line),
        source: Some(source.into()),
        ..Frame::default()
    };
    TraceStep { thread, actions: vec![action], stack: vec![frame], ..TraceStep::default() }
}

pub fn report_of(trace: Trace, message: &str) -> Report {
    let subject = Subject { class: "Counter".into(), method: "main".into(), ..Subject::default() };
    let error = Counterexample {
        property: "gov.nasa.jpf.vm.NoUncaughtExceptionsProperty".into(),
        details: format!("java.lang.AssertionError: {message}"),
        summary: format!("An assertion failed: {message}"),
        trace,
        ..Counterexample::default()
    };
    Report { verdict: Verdict::Violated, errors: vec![error], ..Report::new(subject) }
}

pub fn lost_update() -> Report {
    let read = || Action::Read { location: "value".into(), value: "0".into() };
    let write = || Action::Write { location: "value".into(), value: "1".into() };
    let steps = [(0, read()), (1, read()), (1, write()), (0, write())];
    let steps = steps.map(|(thread, action)| step(thread, 7, "value++;", action)).into();
    report_of(Trace { threads: vec!["first".into(), "second".into()], steps, ..Trace::default() }, "lost")
}

/// Every text of it is [`AWKWARD`].
pub fn awkward() -> Report {
    let steps = vec![step(0, 1, AWKWARD, Action::Print { text: AWKWARD.into() })];
    let mut report = report_of(Trace { threads: vec![AWKWARD.into()], steps, ..Trace::default() }, AWKWARD);
    report.subject.arguments.push(AWKWARD.into());
    report.errors[0].output = AWKWARD.into();
    report.sources.insert("Counter.java".into(), AWKWARD.into());
    let table = Block::Table { columns: vec![AWKWARD.into()], rows: vec![vec![AWKWARD.into()]] };
    report.sections.push(Section::new(AWKWARD, vec![table, Block::Verbatim(AWKWARD.into())]));
    report
}
