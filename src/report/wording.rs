//! Parts of a report that the console and the page word alike.

use super::text::listed;
use super::{Block, Explanation, Frame, Report, Subject};

impl Report {
    pub(super) fn properties_table(&self) -> Block {
        let rows = self.properties.iter().map(|property| {
            let name = property.key.as_ref().unwrap_or(&property.class);
            vec![property.status.name().to_owned(), name.clone(), property.statement.clone()]
        });
        Block::Table { columns: Vec::new(), rows: rows.collect() }
    }

    /// The statistics under JPF's labels.
    pub(super) fn statistics_rows(&self) -> Vec<(&str, String)> {
        let (s, is_search) = (&self.statistics, self.induction.is_none());
        let seconds = s.elapsed.as_secs();
        let elapsed = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        let states = format!(
            "new={},visited={},backtracked={},end={}",
            s.new_states, s.visited_states, s.backtracked, s.end_states
        );
        let code = s.loaded_classes.map(|classes| match s.loaded_methods {
            Some(methods) => format!("classes={classes},methods={methods}"),
            None => format!("classes={classes}"),
        });
        let rows = [
            ("elapsed time", Some(elapsed)),
            ("states", is_search.then_some(states)),
            (
                "search",
                is_search.then(|| format!("maxDepth={},constraints={}", s.max_depth, self.constraints.len())),
            ),
            ("instructions", s.instructions.map(|count| count.to_string())),
            ("max memory", s.max_memory_bytes.map(|bytes| format!("{}MB", bytes.div_ceil(1 << 20)))),
            ("loaded code", code),
        ];
        let other = s.other.iter().map(|(label, value)| (label.as_str(), value.clone()));
        rows.into_iter().filter_map(|(label, value)| Some((label, value?))).chain(other).collect()
    }
}

impl Subject {
    /// A line for the main class's file, and for each configuration file.
    pub(super) fn origins(&self) -> impl Iterator<Item = String> {
        let configured = self.configuration_files.iter().map(|file| format!("configured by {file}"));
        self.class_file.iter().map(|file| format!("from {file}")).chain(configured)
    }
}

impl Explanation {
    /// A sentence for each thread involved, with the place that it is about.
    pub(super) fn sentences(&self) -> Vec<(String, Option<&Frame>)> {
        let mut sentences = Vec::new();
        match self {
            Self::Deadlock { stalls, cycle } => {
                for stall in stalls {
                    let holds = match stall.holds.as_slice() {
                        [] => String::new(),
                        locks => format!("holds {} and ", listed(locks)),
                    };
                    sentences.push((
                        format!("{} {holds}waits {}", stall.thread, stall.waits),
                        stall.place.as_ref(),
                    ));
                }
                if let Some(first) = cycle.first() {
                    sentences.push((format!("cycle: {} → {first}", cycle.join(" → ")), None));
                }
            }
            Self::Race { location, accesses } => {
                for access in accesses {
                    let verb = if access.writes { "writes" } else { "reads" };
                    let inside =
                        access.inside.as_ref().map(|method| format!(" inside {method}")).unwrap_or_default();
                    let locks =
                        if access.holds.is_empty() { "no lock".to_owned() } else { listed(&access.holds) };
                    let sentence = format!("{} {verb} {location}{inside}, holding {locks}", access.thread);
                    sentences.push((sentence, access.place.as_ref()));
                }
            }
        }
        sentences
    }
}
