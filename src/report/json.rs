//! JSON files, each of which names its format and version. `docs/reference/reports.md` has the schemas.

use serde::Serialize;

use super::Report;

pub(super) const REPORT_FORMAT: &str = "interleaf-report";
/// Raised when a field is removed or changes its meaning, not when one is added.
const REPORT_VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a, T> {
    format: &'a str,
    version: u32,
    tool_version: &'a str,
    #[serde(flatten)]
    body: T,
}

pub(super) fn document(format: &str, version: u32, body: impl Serialize) -> String {
    pretty(&Document { format, version, tool_version: env!("CARGO_PKG_VERSION"), body })
}

pub(super) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key in a report is a string") + "\n"
}

impl Report {
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Body<'a> {
            exit_status: u8,
            #[serde(flatten)]
            report: &'a Report,
        }
        document(
            REPORT_FORMAT,
            REPORT_VERSION,
            Body { exit_status: self.verdict.exit_status(), report: self },
        )
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::report::samples;

    #[test]
    fn names_its_format_and_keeps_text_exact() {
        let report: Value = serde_json::from_str(&samples::awkward().to_json()).unwrap();
        assert_eq!((&report["format"], &report["version"]), (&json!("interleaf-report"), &json!(1)));
        assert_eq!((&report["verdict"], &report["exit_status"]), (&json!({"kind": "violated"}), &json!(1)));
        let action = &report["errors"][0]["trace"]["steps"][0]["actions"][0];
        assert_eq!(action, &json!({"kind": "print", "text": samples::AWKWARD}));
    }
}
