//! The result as a properties file, which `interleaf.host.Result` reads for TestJPF and JUnit 5.

use java_properties::PropertiesWriter;

use crate::check::appendices::COUNTERS_TITLE;
use crate::report::Report;

const FORMAT_VERSION: &str = "1";

pub(super) fn render(report: &Report) -> Vec<u8> {
    let mut entries = vec![("version".to_owned(), FORMAT_VERSION.to_owned())];
    for (error, number) in report.errors.iter().zip(1..) {
        entries.push((format!("error.{number}.property"), error.property.clone()));
        entries.push((format!("error.{number}.details"), error.details.clone()));
        entries.push((format!("error.{number}.summary"), error.summary.clone()));
    }
    let counters = report.sections.iter().filter(|section| section.title == COUNTERS_TITLE);
    let counters = counters.filter_map(|section| section.data.as_object()).flatten();
    entries.extend(counters.map(|(name, value)| (name.clone(), value.to_string())));
    let mut bytes = Vec::new();
    let mut writer = PropertiesWriter::new_with_encoding(&mut bytes, encoding_rs::UTF_8);
    let written = entries.iter().try_for_each(|(key, value)| writer.write(key, value));
    written.and_then(|()| writer.finish()).expect("UTF-8 holds any text, and a Vec grows");
    bytes
}
