//! The result as a properties file, which `interleaf.host.Result` reads for TestJPF and JUnit 5.

use interleaf_listeners::{Place, Uncaught, Unread};

use super::{Counterexample, Frame, Report};
use crate::check::appendices::COUNTERS_TITLE;

const FORMAT_VERSION: &str = "1";

/// `more` are further keys and their values.
pub(crate) fn render(report: &Report, more: &[(&str, &str)]) -> String {
    let first = [("version", FORMAT_VERSION)].into_iter().chain(more.iter().copied());
    let mut entries: Vec<_> = first.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
    for (error, number) in report.errors.iter().zip(1..) {
        entries.push((format!("error.{number}.property"), error.property.clone()));
        entries.push((format!("error.{number}.details"), error.details.clone()));
        entries.push((format!("error.{number}.summary"), error.summary.clone()));
        let frames = stack(error).into_iter().enumerate();
        entries.extend(frames.map(|(depth, frame)| (format!("error.{number}.frame.{depth}"), frame)));
    }
    let counters = report.sections.iter().filter(|section| section.title == COUNTERS_TITLE);
    let counters = counters.filter_map(|section| section.data.as_object()).flatten();
    entries.extend(counters.map(|(name, value)| (name.clone(), value.to_string())));
    let line = |(key, value): &(String, String)| format!("{}={}\n", escaped(key), escaped(value));
    entries.iter().map(line).collect()
}

/// That of the exception, or else of the first thread that is in the user's code at the end. A frame is its class,
/// method, file and line, with slashes between them.
fn stack(error: &Counterexample) -> Vec<String> {
    let details = error.finding.as_ref();
    let thrown = details.and_then(|it| it.get::<Uncaught>().or_else(|| Some(&it.get::<Unread>()?.failure)));
    if let Some(exception) =
        thrown.and_then(|thrown| thrown.chain().find(|one| one.stack.iter().any(|at| at.is_users)))
    {
        return exception.stack.iter().map(Place::parts).map(|parts| parts.join("/")).collect();
    }
    let thread = error.snapshot.iter().find(|thread| Frame::innermost_of_user(&thread.stack).is_some());
    let frames = thread.map(|thread| &thread.stack[..]).unwrap_or_default();
    let outermost = frames.iter().rposition(|frame| !frame.library).map_or(0, |index| index + 1);
    let line = |frame: &Frame| frame.line.map_or(-1, i64::from);
    frames[..outermost]
        .iter()
        .map(|at| format!("{}/{}/{}/{}", at.class, at.method, at.file_name(), line(at)))
        .collect()
}

/// The `java-properties` crate writes control characters in a form that Java refuses.
fn escaped(text: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() || byte == b'.' => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    text.encode_utf16().map(unit).collect()
}
