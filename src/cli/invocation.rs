//! Sorts the words of a command line by JPF's rules, and leaves the options to clap.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use interleaf_scheduler::Fault;

use super::options::{self, Value};
use crate::Config;
use crate::config::{Scope, keys};
use crate::locate::build_tool::{Build, definition};
use crate::locate::has_extension;
use crate::report::{Appearance, JunitSuite, Publisher};

/// The keys of the files that hold the results of several checks.
pub(super) const SUITE_FILES: [&str; 2] = [keys::REPORT_JUNIT_XML.name, keys::REPORT_SARIF.name];

#[derive(Debug)]
pub(super) struct Invocation {
    pub matches: ArgMatches,
    pub mutates: bool,
    pub grades: bool,
    pub proves: bool,
    pub tests: bool,
    /// The system properties of the `-D` words.
    definitions: Vec<(String, String)>,
    /// What the build tool has said, if it was asked.
    pub build: Build,
    /// The `+key=value` words, without their first `+`.
    settings: Vec<String>,
    pub config_files: Vec<PathBuf>,
    pub folders: Vec<String>,
    /// The target, unless a key names it, and then the program's arguments.
    pub free: Vec<String>,
    warnings: Vec<String>,
}

impl Invocation {
    pub fn parse(words: impl IntoIterator<Item = String>) -> Result<Self, clap::Error> {
        let mut words = words.into_iter().peekable();
        let grades = words.next_if_eq(options::GRADE).is_some();
        let mut takes = |word| !grades && words.next_if_eq(word).is_some();
        // `mutate` may stand before or after the others.
        let mutates = takes(options::MUTATE);
        let proves = takes(options::PROVE);
        let linearizes = !proves && takes(options::LINEARIZE);
        let mutates = mutates || takes(options::MUTATE);
        let tests = !mutates && !proves && !linearizes && takes(options::TEST);
        let mut command = if grades { options::grade() } else { options::command() };
        let mut for_clap = vec![if grades { "interleaf grade" } else { "interleaf" }.to_owned()];
        if !mutates
            && !proves
            && !tests
            && !linearizes
            && words.peek().is_some_and(|first| command.find_subcommand(first).is_some())
        {
            for_clap.extend(&mut words);
        }
        let known = |word: &str| {
            let long = word.strip_prefix("--")?;
            command.get_arguments().find(|option| option.get_long() == Some(long))
        };

        let (mut settings, mut config_files, mut free, mut warnings) = (vec![], vec![], vec![], vec![]);
        let (mut folders, mut definitions) = (Vec::new(), Vec::new());
        while let Some(word) = words.next() {
            // A test takes no arguments.
            let before_target = free.is_empty() || tests;
            let sets_target = |text: &String| text.starts_with("target=") || text.starts_with("app=");
            let is_single = !grades
                && ((config_files.len() == 1 && folders.is_empty()) || settings.iter().any(sets_target));
            match word.as_str() {
                "--" if before_target => free.extend(&mut words),
                "-help" | "-version" | "-show" | "-log" => for_clap.push(format!("-{word}")),
                "-buildinfo" => for_clap.push("--version".to_owned()),
                "-delay-start" | "-delay-exit" => {}
                "-cp" | "-classpath" if before_target => {
                    for_clap.push("--classpath".to_owned());
                    for_clap.extend(words.next());
                }
                _ if before_target && word.starts_with('+') => settings.push(word[1..].to_owned()),
                _ if before_target && definition(&word).is_some() => definitions.extend(definition(&word)),
                _ if before_target && is_unknown_to_jpf(&word) => {
                    warnings.push(format!("the option {word} is unknown, and has no effect"));
                }
                _ if before_target && word.starts_with('-') => {
                    let takes_value = known(&word).is_some_and(|option| option.get_value_names().is_some());
                    for_clap.push(word);
                    for_clap.extend(words.next_if(|_| takes_value));
                }
                _ if has_extension(Path::new(&word), "jpf") && (before_target || config_files.is_empty()) => {
                    config_files.push(word.into());
                }
                _ if before_target && !is_single && !tests && is_folder(&word) => folders.push(word),
                _ => {
                    let is_option = known(word.split('=').next().unwrap_or_default()).is_some();
                    if !before_target && (is_option || is_setting(&word) || definition(&word).is_some()) {
                        warnings.push(format!(
                            "{word} follows {}, so it is an argument of the program. Put it first if it is meant for interleaf.",
                            free[0]
                        ));
                    }
                    free.push(word);
                }
            }
        }
        let matches = command.try_get_matches_from_mut(for_clap)?;
        let mutates = mutates || grades && matches.get_flag("mutate");
        if linearizes || grades && matches.contains_id("specification") {
            settings.push(format!("{}=true", keys::LINEARIZE.name));
        }
        let build = Build::default();
        Ok(Self {
            matches,
            mutates,
            grades,
            proves,
            tests,
            definitions,
            build,
            settings,
            config_files,
            folders,
            free,
            warnings,
        })
    }

    /// The configuration that this command line gives to `file`, before any free argument.
    pub fn configure(&self, scope: Scope, file: Option<&Path>) -> Result<Config, Fault> {
        let mut config = Config::load_as(scope, file, &self.settings)?;
        for (option, value) in options::given(&self.matches) {
            if option.key.starts_with("mutate.") && !self.mutates {
                return Err(Fault::BadInput(format!("--{} belongs to `interleaf mutate`", option.long)));
            }
            if option.key.starts_with("junit.") && !self.tests {
                return Err(Fault::BadInput(format!("--{} belongs to `interleaf test`", option.long)));
            }
            if option.key.starts_with("linearize.") && !config.get(keys::LINEARIZE)? {
                return Err(Fault::BadInput(format!("--{} belongs to `interleaf linearize`", option.long)));
            }
            config.set(option.key, value);
        }
        if !self.build.class_path.is_empty() {
            config.extend_class_path(&self.build.class_path);
        }
        for (name, value) in self.build.properties.iter().chain(&self.definitions) {
            config.set_system_property(name, value);
        }
        self.warnings.iter().for_each(|warning| config.warn(warning.clone()));
        Ok(config)
    }

    /// What the command line says by itself, for when no file can be read or none is at issue.
    pub fn options_only(&self) -> Config {
        let mut config = Config::default();
        let settings = self.settings.iter().filter_map(|setting| setting.split_once('='));
        let options = options::given(&self.matches).map(|(option, value)| (option.key, value.as_str()));
        settings
            .filter(|(_, value)| !value.contains("${"))
            .chain(options)
            .for_each(|(key, value)| config.set(key, value));
        config
    }

    /// For several checks: empties the files of `--junit-xml` and `--sarif`, and refuses the options that write one check's result.
    pub fn start_suite(&self) -> Result<Option<JunitSuite>, Fault> {
        let suite = self.open_suite()?;
        self.refuse_single_outputs().and(Ok(suite))
    }

    pub fn open_suite(&self) -> Result<Option<JunitSuite>, Fault> {
        let (options, mut for_suite) = (self.options_only(), Config::default());
        for key in SUITE_FILES.into_iter().chain([keys::SCHEDULE_REPLAY.name]) {
            for_suite.set(key, options.text(key).unwrap_or_default());
        }
        Publisher::new(&mut for_suite, Appearance::PLAIN)?;
        options.text(keys::REPORT_JUNIT_XML).map(|file| JunitSuite::new(file.as_ref())).transpose()
    }

    pub fn refuse_single_outputs(&self) -> Result<(), Fault> {
        let mut given = options::given(&self.matches).map(|(option, _)| option);
        match given.find(|option| option.value == Value::Output && !SUITE_FILES.contains(&option.key)) {
            Some(option) => Err(Fault::BadInput(format!(
                "--{} writes one check's result. For several checks, use --junit-xml or --sarif.",
                option.long
            ))),
            None => Ok(()),
        }
    }

    /// Whether the words name several checks: a folder, or more than one `.jpf` file.
    pub fn is_batch(&self) -> bool {
        !self.folders.is_empty() || self.config_files.len() > 1
    }
}

/// Whether the word is a folder, and not just as well a class.
fn is_folder(word: &str) -> bool {
    let is_class = ["java", "class"].iter().any(|ending| Path::new(&format!("{word}.{ending}")).is_file());
    Path::new(word).is_dir() && !is_class
}

/// JPF ignores a word such as `-ea`. Short options of ours, and every `--long` one, go to clap.
fn is_unknown_to_jpf(word: &str) -> bool {
    word.strip_prefix('-')
        .is_some_and(|rest| !rest.starts_with('-') && !rest.chars().all(|c| "vhV".contains(c)))
}

fn is_setting(word: &str) -> bool {
    word.starts_with('+') && word.contains('=')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Invocation {
        Invocation::parse(line.split(' ').map(str::to_owned)).unwrap()
    }

    #[test]
    fn the_first_free_word_ends_the_options() {
        let invocation = parse("+a=1 --jobs 2 --no-reduction Main +b=2 -n --jobs 3");
        assert_eq!(invocation.settings, ["a=1"]);
        assert_eq!(invocation.free, ["Main", "+b=2", "-n", "--jobs", "3"]);
        let given: Vec<_> =
            options::given(&invocation.matches).map(|(o, value)| (o.key, &value[..])).collect();
        assert_eq!(given, [("search.jobs", "2"), ("search.reduction", "false")]);
        assert_eq!(invocation.warnings.len(), 2);
    }

    #[test]
    fn a_configuration_may_stand_anywhere() {
        let invocation = parse("-show app.jpf +a=1 ++b=2 --json out.jpf -ea x");
        assert_eq!(invocation.config_files, [Path::new("app.jpf")]);
        assert_eq!(invocation.settings, ["a=1", "+b=2"]);
        assert_eq!(invocation.free, ["x"]);
        assert!(invocation.matches.get_flag("show"));
        assert_eq!(parse("Main x app.jpf").config_files, [Path::new("app.jpf")]);
        assert_eq!(parse("-- Main app.jpf -show").free, ["Main", "app.jpf", "-show"]);
    }
}
