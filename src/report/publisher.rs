//! Sends a report wherever the configuration asks for it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use interleaf_scheduler::Fault;

use super::{Appearance, Console, Graph, Phase, Report, Schedule, Topic, Topics, printable_lines};
use crate::Config;
use crate::locate::has_extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Text,
    Json,
    Html,
    Proof,
    Graph,
    Schedule,
}

const FILE_KEYS: [(&str, Format); 6] = [
    ("report.console.file", Format::Text),
    ("report.json", Format::Json),
    ("report.html", Format::Html),
    ("report.proof", Format::Proof),
    ("report.graph", Format::Graph),
    ("schedule.save", Format::Schedule),
];

#[derive(Clone, Debug)]
pub struct Publisher {
    console: Console,
    files: Vec<(Format, PathBuf)>,
    time_limit: Option<Duration>,
}

impl Publisher {
    /// Empties the files now: a bad path then costs no search, and a run that is killed leaves no
    /// earlier verdict behind. `appearance` is that of standard output.
    pub fn new(config: &mut Config, appearance: Appearance) -> Result<Self, Fault> {
        let mut files = Vec::new();
        for (key, format) in FILE_KEYS {
            let Some(path) = config.text(key).map(PathBuf::from) else { continue };
            if ["java", "class", "jar", "jpf"].iter().any(|input| has_extension(&path, input)) {
                let mistake =
                    format!("{} is not a name for a report. Name the file to write.", path.display());
                return Err(config.invalid(key, mistake));
            }
            if format == Format::Graph && !["dot", "gv", "json"].iter().any(|kind| has_extension(&path, kind))
            {
                return Err(config.invalid(key, format!("{} must end in .dot or .json", path.display())));
            }
            // A saved schedule is a regression test, which a run without a violation must not destroy.
            if format != Format::Schedule || !path.is_file() {
                write_file(&path, "").map_err(|fault| config.invalid(key, fault))?;
            }
            files.push((format, path));
        }
        let time_limit =
            ["search.time_limit", "budget.max_time"].map(|key| config.duration(key).ok().flatten());
        let time_limit = time_limit.into_iter().flatten().min();
        Ok(Self { console: Console { topics: topics(config), appearance }, files, time_limit })
    }

    /// What standard output gets before the search.
    pub fn opening(&self, report: &Report) -> String {
        if self.has_text_file() { String::new() } else { self.console.opening(report) }
    }

    /// What standard output gets after the search.
    pub fn closing(&self, report: &Report) -> String {
        if self.has_text_file() {
            printable_lines(&(report.output.clone() + &report.results().join("\n") + "\n"))
        } else {
            self.console.closing(report)
        }
    }

    pub fn write_files(&self, report: &Report) -> Result<(), Fault> {
        for (format, path) in &self.files {
            let contents = match format {
                Format::Text => {
                    Some(Console { appearance: Appearance::PLAIN, ..self.console.clone() }.render(report))
                }
                Format::Json => Some(report.to_json()),
                Format::Html => Some(report.to_html()),
                Format::Proof => Some(report.to_proof(self.time_limit)?),
                Format::Graph if has_extension(path, "json") => report.graph.as_ref().map(Graph::to_json),
                Format::Graph => report.graph.as_ref().map(Graph::to_dot),
                Format::Schedule => {
                    report.errors.first().and_then(|error| error.schedule.as_ref()).map(Schedule::to_json)
                }
            };
            match contents {
                Some(contents) => write_file(path, contents)?,
                // An empty file that cannot be removed does no harm.
                None if path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0) => {
                    drop(fs::remove_file(path))
                }
                None => {}
            }
        }
        Ok(())
    }

    fn has_text_file(&self) -> bool {
        self.files.iter().any(|(format, _)| *format == Format::Text)
    }
}

fn topics(config: &mut Config) -> Topics {
    let mut topics = Topics::default();
    for phase in Phase::ALL {
        let key = phase.key();
        if !config.is_set(key) && !config.is_cleared(key) {
            continue;
        }
        let names = config.list(key);
        topics.set(phase, names.iter().filter_map(|name| Topic::named(name)).collect());
        for name in names.iter().filter(|name| Topic::named(name).is_none()) {
            let known = Topic::NAMED.map(|(known, _)| known).join(", ");
            config.warn(config.locate(key, format!("there is no topic {name:?}. The topics are {known}.")));
        }
    }
    topics
}

pub(crate) fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Fault> {
    fs::write(path, contents)
        .map_err(|error| Fault::BadInput(format!("cannot write {}: {error}", path.display())))
}
