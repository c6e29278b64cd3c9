//! A schedule that can be saved: which thread runs how far, in the terms of the program's code.
//!
//! A search's steps depend on what it has learnt, so they are not saved. A turn instead names the last
//! thing that its thread did, how often it did that, and where it then stood. A machine that rests at every
//! access can stop there, whatever the reduction was.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use interleaf_jvm::Variation;
use interleaf_listeners::Cause;
use interleaf_scheduler::Fault;
use serde::{Deserialize, Serialize};

use super::json;

const FORMAT: &str = "interleaf-schedule";
const VERSION: u32 = 1;
const MOST_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    format: String,
    version: u32,
    pub turns: Vec<Turn>,
    /// The turns that repeat for ever.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cycle: Vec<Turn>,
    /// If it ends in states that no schedule leaves, what the search knew of the other executions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hang: Option<Cause>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    variation: Option<String>,
}

/// One thread runs, and no other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// In order of starting; main is 0.
    pub thread: u32,
    pub name: String,
    /// The options that it takes at its data choices.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<u32>,
    /// The place of its last recorded action, if it could go on afterwards.
    pub through: Option<Place>,
    /// How many recorded actions of this turn are at that place.
    pub times: usize,
    /// `None` if it ends.
    pub stops_at: Option<Place>,
    /// Whether it stops because it cannot go on.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub blocked: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// A method and a bytecode offset, which edits elsewhere do not change.
    pub code: String,
    /// The user's line, for people only.
    pub line: String,
}

impl Schedule {
    pub fn new(turns: Vec<Turn>, cycle: Vec<Turn>, variation: Variation) -> Self {
        let variation = (variation != Variation::default()).then(|| variation.to_string());
        Self { format: FORMAT.into(), version: VERSION, turns, cycle, hang: None, variation }
    }

    /// `None` if it is one of a later release.
    pub fn variation(&self) -> Option<Variation> {
        self.variation.as_ref().map_or(Some(Variation::default()), |text| text.parse().ok())
    }

    pub fn to_json(&self) -> String {
        json::pretty(self)
    }

    /// Reads a saved schedule, or that of the first error in a JSON report.
    pub fn read(path: &Path) -> Result<Self, Fault> {
        let refusal = |cause: String| Fault::BadInput(format!("cannot replay {}: {cause}", path.display()));
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
            .map_err(|error| refusal(error.to_string()))?;
        let malformed = |cause: &dyn std::fmt::Display| {
            refusal(format!("it is not a schedule that --save-schedule wrote ({cause})"))
        };
        let mut json: serde_json::Value =
            serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| malformed(&error))?;
        if json["format"] == json::REPORT_FORMAT {
            let first = json.pointer_mut("/errors/0/schedule").filter(|schedule| !schedule.is_null());
            json = first.ok_or_else(|| refusal("this report has no error with a schedule".into()))?.take();
        }
        if json["format"] != FORMAT {
            return Err(malformed(&format!("its format is not {FORMAT}")));
        }
        if json["version"] != VERSION {
            let version = &json["version"];
            return Err(refusal(format!(
                "it has version {version}, and this interleaf reads {VERSION}. Save it again."
            )));
        }
        serde_json::from_value(json).map_err(|error| malformed(&error))
    }
}
