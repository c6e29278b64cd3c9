//! Verdicts as JUnit XML: a violation is a failure, and any other verdict but "verified" an error.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::report::{Console, Report, Verdict, printable, printable_lines};

pub(super) fn render(checks: &[(String, Report)]) -> Vec<u8> {
    let count = |wanted: &str| {
        checks
            .iter()
            .filter(|(_, report)| problem(report).is_some_and(|(tag, _)| tag == wanted))
            .count()
            .to_string()
    };
    let seconds: f64 = checks.iter().map(|(_, report)| report.statistics.elapsed.as_secs_f64()).sum();
    let attributes = [
        ("name", "interleaf".to_owned()),
        ("tests", checks.len().to_string()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("time", format!("{seconds:.3}")),
    ];
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
    let declared = writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)));
    let suite =
        writer.create_element("testsuite").with_attributes(attributes.iter().map(|(k, v)| (*k, &v[..])));
    let cases = |writer: &mut Writer<_>| {
        checks.iter().try_for_each(|(name, report)| write_case(writer, name, report))
    };
    declared.and_then(|()| suite.write_inner_content(cases)).expect("a Vec grows");
    writer.into_inner()
}

fn write_case(writer: &mut Writer<Vec<u8>>, name: &str, report: &Report) -> io::Result<()> {
    let case = writer
        .create_element("testcase")
        .with_attribute(("name", &xml_text(&printable(name))[..]))
        .with_attribute(("classname", &xml_text(&printable(&report.subject.class))[..]))
        .with_attribute(("time", &format!("{:.3}", report.statistics.elapsed.as_secs_f64())[..]));
    let Some((tag, kind)) = problem(report) else { return case.write_empty().map(drop) };
    let message = xml_text(&printable(&report.results().join("; ")));
    let text = xml_text(&printable_lines(&Console::default().render(report)));
    case.write_inner_content(|writer| {
        let element = writer.create_element(tag).with_attributes([("type", kind), ("message", &message)]);
        element.write_text_content(BytesText::new(&text)).map(drop)
    })
    .map(drop)
}

/// The element that reports what is wrong, and its type.
fn problem(report: &Report) -> Option<(&'static str, &str)> {
    match &report.verdict {
        verdict if verdict.exit_status() == 0 => None,
        Verdict::Mutants(score) if score.survived > 0 => Some(("failure", "survived")),
        Verdict::Violated => {
            Some(("failure", report.errors.first().map_or("violation", |error| &error.property)))
        }
        other => Some(("error", super::batch::label(other))),
    }
}

/// XML has no way to write these two, beside the control characters that are already escaped.
fn xml_text(printable: &str) -> String {
    printable.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
