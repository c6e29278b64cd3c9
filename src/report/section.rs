//! Further parts of a report, such as coverage, which every format can show without knowing them.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Section {
    /// The heading, in lower case. Tools find the section by it.
    pub title: String,
    pub blocks: Vec<Block>,
    /// The same facts for tools. Only the JSON report has them.
    pub data: serde_json::Value,
}

impl Section {
    pub fn new(title: impl Into<String>, blocks: Vec<Block>) -> Self {
        Self { title: title.into(), blocks, data: serde_json::Value::Null }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Block {
    /// Prose, which is wrapped to fit.
    Paragraph(String),
    /// Lines that are shown as they are.
    Verbatim(String),
    List(Vec<String>),
    /// A row always stays on one line.
    Table {
        columns: Vec<String>,
        rows: Vec<Vec<String>>,
    },
}

impl Block {
    pub(super) fn is_empty(&self) -> bool {
        match self {
            Self::Paragraph(text) | Self::Verbatim(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Table { rows, .. } => rows.is_empty(),
        }
    }
}
