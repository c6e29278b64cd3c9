//! Sends a report wherever the configuration asks for it.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use interleaf_scheduler::Fault;
use same_file::is_same_file;

use super::{
    Appearance, Console, Graph, JunitCase, JunitSuite, Phase, Report, Sarif, Schedule, Topic, Topics,
    test_result,
};
use crate::Config;
use crate::config::kinds::Output;
use crate::config::{Key, destination, keys};
use crate::locate::has_extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Text,
    Json,
    Html,
    Proof,
    Graph,
    Schedule,
    Output,
    Junit,
    Sarif,
    TestResult,
}

const FILE_KEYS: [(Key<Output>, Format); 10] = [
    // First, so that another key that names the same file is refused before it empties it.
    (keys::SCHEDULE_SAVE, Format::Schedule),
    (keys::REPORT_CONSOLE_FILE, Format::Text),
    (keys::REPORT_JSON, Format::Json),
    (keys::REPORT_HTML, Format::Html),
    (keys::REPORT_PROOF, Format::Proof),
    (keys::REPORT_GRAPH, Format::Graph),
    (keys::REPORT_OUTPUT_FILE, Format::Output),
    (keys::REPORT_JUNIT_XML, Format::Junit),
    (keys::REPORT_SARIF, Format::Sarif),
    (keys::REPORT_TEST_RESULT_FILE, Format::TestResult),
];

#[derive(Clone, Debug)]
pub struct Publisher {
    console: Console,
    files: Vec<(Format, PathBuf)>,
    time_limit: Option<Duration>,
    application: Option<PathBuf>,
}

impl Publisher {
    /// Empties the files now: a bad path then costs no search, and a run that is killed leaves no
    /// earlier verdict behind. `appearance` is that of standard output.
    pub fn new(config: &mut Config, appearance: Appearance) -> Result<Self, Fault> {
        let (mut files, mut refusal) = (Vec::new(), None);
        for (key, format) in FILE_KEYS {
            // One bad name must not leave an old verdict in the files of the others.
            match prepare(config, key, format, &files) {
                Ok(path) => files.extend(path.map(|path| (format, path))),
                Err(fault) => refusal = refusal.or(Some(fault)),
            }
        }
        let (time_limit, application) =
            (config.time_limit().ok().flatten(), config.application_file().map(Into::into));
        refusal.map_or(
            Ok(Self {
                console: Console { topics: topics(config), appearance },
                files,
                time_limit,
                application,
            }),
            Err,
        )
    }

    /// What standard output gets before the search.
    pub fn opening(&self, report: &Report) -> String {
        if self.has_text_file() { String::new() } else { self.console.opening(report) }
    }

    /// What standard output gets after the search.
    pub fn closing(&self, report: &Report) -> String {
        if self.has_text_file() { self.console.brief(report) } else { self.console.closing(report) }
    }

    pub fn write_files(&self, report: &Report) -> Result<(), Fault> {
        for (format, path) in &self.files {
            let contents = match format {
                Format::Text => {
                    Some(Console { appearance: Appearance::PLAIN, ..self.console.clone() }.render(report))
                }
                Format::Json => Some(report.to_json()),
                Format::Sarif => Some(Sarif::of(report).to_json()),
                Format::Html => Some(report.to_html()),
                Format::Proof => Some(report.to_proof(self.time_limit)?),
                Format::Graph if has_extension(path, "json") => report.graph.as_ref().map(Graph::to_json),
                Format::Graph => report.graph.as_ref().map(Graph::to_dot),
                Format::Schedule => {
                    report.errors.first().and_then(|error| error.schedule.as_ref()).map(Schedule::to_json)
                }
                Format::Output => {
                    Some(report.errors.first().map_or(&report.output, |error| &error.output).clone())
                }
                Format::TestResult => Some(test_result::render(report, &[])),
                Format::Junit => {
                    let name = self
                        .application
                        .as_ref()
                        .map_or(report.subject.call(), |file| file.display().to_string());
                    let mut suite = JunitSuite::new(path)?;
                    suite.add(JunitCase::new(&name, report)).and_then(|()| suite.finish())?;
                    continue;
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

/// The file that `key` names, emptied, unless writing it would destroy an input or another report.
fn prepare(
    config: &Config,
    key: Key<Output>,
    format: Format,
    others: &[(Format, PathBuf)],
) -> Result<Option<PathBuf>, Fault> {
    let Some(path) = config.get(key)? else { return Ok(None) };
    let refuse = |why: &str| Err(config.invalid(key, format!("{} {why}", path.display())));
    // A device such as /dev/stdout has no destination, and loses nothing.
    let file = destination(&path);
    let is_it = |other: &PathBuf| file.is_some() && is_same_file(&path, other).unwrap_or(false);
    let is_code =
        |name: &PathBuf| ["java", "class", "jar", "jpf"].iter().any(|input| has_extension(name, input));
    let replayed = config.get(keys::SCHEDULE_REPLAY).filter(|_| format != Format::Schedule);
    if is_code(&path) || file.as_ref().is_some_and(is_code) {
        return refuse("is not a name for a report. Name the file to write.");
    } else if config.files().iter().chain(&replayed).any(is_it) {
        return refuse("is read by this check, and would be lost. Name another file to write.");
    } else if others.iter().any(|(_, other)| is_it(other)) {
        return refuse("is named for two reports. Name a file for each.");
    } else if format == Format::Graph && !["dot", "gv", "json"].iter().any(|kind| has_extension(&path, kind))
    {
        return refuse("must end in .dot or .json");
    }
    // A saved schedule is a regression test, which a run without a violation must not destroy.
    if format != Format::Schedule || !path.is_file() {
        write_file(&path, "").map_err(|fault| config.invalid(key, fault))?;
    }
    Ok(Some(path))
}

fn topics(config: &mut Config) -> Topics {
    let mut topics = Topics::default();
    for phase in Phase::ALL {
        let key = phase.key();
        if !config.is_set(key) && !config.is_cleared(key) {
            continue;
        }
        let names = config.get(key);
        topics.set(phase, names.iter().filter_map(|name| Topic::named(name)).collect());
        for name in names.iter().filter(|name| Topic::named(name).is_none()) {
            let known = Topic::NAMED.map(|(known, _)| known).join(", ");
            config.warn(config.locate(key, format!("there is no topic {name:?}. The topics are {known}.")));
        }
    }
    topics
}

pub(crate) fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Fault> {
    fs::write(path, contents).map_err(unwritable(path))
}

pub(crate) fn unwritable(path: &Path) -> impl Fn(io::Error) -> Fault {
    move |error| Fault::BadInput(format!("cannot write {}: {error}", path.display()))
}
