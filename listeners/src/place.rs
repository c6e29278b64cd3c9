//! Places in the code, as findings keep them.

use std::fmt;

use interleaf_jvm::{Origin, Position};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// As in a Java stack trace.
    text: String,
    parts: [String; 4],
    pub is_users: bool,
    /// It is in the JDK, or in the API that users compile against.
    pub is_library: bool,
}

impl From<&Position<'_>> for Place {
    fn from(position: &Position<'_>) -> Self {
        Place {
            text: position.to_string(),
            parts: [
                position.class.dotted_name(),
                position.method.name.clone(),
                position.class.source_file().unwrap_or_default(),
                position.line.map_or(-1, i32::from).to_string(),
            ],
            is_users: position.is_users(),
            is_library: position.class.origin == Origin::Library,
        }
    }
}

impl Place {
    /// The class, the method, the file and the line, as a `StackTraceElement` takes them.
    pub fn parts(&self) -> &[String; 4] {
        &self.parts
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The same for the same places in any order.
pub fn identity<'a>(places: impl Iterator<Item = &'a Place>) -> String {
    let sorted: std::collections::BTreeSet<_> = places.map(|place| place.text.as_str()).collect();
    Vec::from_iter(sorted).join("\n")
}
