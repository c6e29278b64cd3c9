//! The options and subcommands, as `--help` and the shell completions show them.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};
use clap_complete::Shell;

use crate::config::{Key, keys};

/// An option that sets a key, so that files, JUnit tests and the library can ask for the same.
pub(super) struct KeyOption {
    pub long: &'static str,
    pub key: &'static str,
    pub value: Value,
    help: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    /// The option takes no value, and gives the key this one.
    Fixed(&'static str),
    /// The option takes a value, which the help calls by this name.
    Named(&'static str),
    /// The option names a file to write.
    Output,
}

const fn option<K>(long: &'static str, value: Value, key: Key<K>, help: &'static str) -> KeyOption {
    KeyOption { long, key: key.name, value, help }
}

use Value::{Fixed, Named, Output};

#[rustfmt::skip]
pub(super) const KEY_OPTIONS: &[KeyOption] = &[
    option("jdk", Named("DIR"), keys::JDK, "The JDK whose class library runs [default: JAVA_HOME, else java on the path]"),
    option("classpath", Named("PATH"), keys::CLASSPATH, "Folders and jars that hold the program's classes; also -cp"),
    option("encoding", Named("NAME"), keys::SOURCE_ENCODING, "That of source files that are not Unicode [default: windows-1252]"),
    option("search", Named("NAME"), keys::SEARCH_CLASS, "portfolio, dfs, bfs, hunt, preemptions, pct, pos, places or random [default: portfolio]"),
    option("seed", Named("N"), keys::SEARCH_SEED, "The seed of the hunts [default: 42]"),
    option("jobs", Named("N"), keys::SEARCH_JOBS, "Search with N threads [default: all cores]"),
    option("time-limit", Named("TIME"), keys::SEARCH_TIME_LIMIT, "Give up after this long, such as 10s or 5m"),
    option("memory-limit", Named("SIZE"), keys::SEARCH_MEMORY_LIMIT, "Give up at this much memory, such as 512m or 4g"),
    option("shard", Named("I/N"), keys::SEARCH_SHARD, "Be hunt I of N independent bug hunts"),
    option("no-reduction", Fixed("false"), keys::SEARCH_REDUCTION, "Switch threads at every shared access"),
    option("reference", Fixed("true"), keys::SEARCH_REFERENCE, "Check slowly, with no shortcuts and no models of the library"),
    option("outcomes", Fixed("true"), keys::REPORT_OUTCOMES, "List every distinct output that the program can print"),
    option("coverage", Fixed("true"), keys::REPORT_COVERAGE, "Report line and branch coverage over all interleavings"),
    option("classes", Named("PATTERNS"), keys::MUTATE_INCLUDE, "With mutate: seed faults only in these classes, such as Buffer*"),
    option("only", Named("N"), keys::MUTATE_ONLY, "With mutate: check mutant N alone, and show its trace"),
    option("executions", Named("N"), keys::JUNIT_EXECUTIONS, "With test: pass, as no proof, after N sampled executions"),
    option("preemptions", Named("N"), keys::JUNIT_PREEMPTIONS, "With test: pass, as no proof, after all schedules with up to N preemptions"),
    option("seconds", Named("N"), keys::JUNIT_SECONDS, "With test: pass, as no proof, if the search has not ended in N seconds"),
    option("operations", Named("NAMES"), keys::LINEARIZE_OPERATIONS, "With linearize: the methods to call, such as put,take [default: the public ones]"),
    option("constructor", Named("VALUES"), keys::LINEARIZE_CONSTRUCTOR, "With linearize: the constructor's arguments [default: small ones]"),
    option("values", Named("VALUES"), keys::LINEARIZE_VALUES, "With linearize: the arguments to try [default: 1,2]"),
    option("single-thread", Named("NAMES"), keys::LINEARIZE_SINGLE_THREAD, "With linearize: methods that only one thread calls, such as offer,poll+peek"),
    option("specification", Named("CLASS"), keys::LINEARIZE_SPECIFICATION, "With linearize or grade: the class that gives the right results"),
    option("calls", Named("N"), keys::LINEARIZE_CALLS, "With linearize: search all scenarios of up to N calls [default: 4 to 6]"),
    option("sample", Named("N"), keys::LINEARIZE_SAMPLE, "With linearize: then try N executions of larger scenarios"),
    option("scenario", Named("CALLS"), keys::LINEARIZE_SCENARIO, "With linearize: search only this one, such as 'put(1) ; take() | take() ;'"),
    option("program", Output, keys::LINEARIZE_PROGRAM, "With linearize: write the failing scenario as a Java program"),
    option("save-schedule", Output, keys::SCHEDULE_SAVE, "Save the failing schedule"),
    option("replay", Named("FILE"), keys::SCHEDULE_REPLAY, "Run a saved schedule instead of searching"),
    option("html", Output, keys::REPORT_HTML, "Write the report as a page that steps through the trace"),
    option("json", Output, keys::REPORT_JSON, "Write the report as JSON"),
    option("junit-xml", Output, keys::REPORT_JUNIT_XML, "Write the verdicts as JUnit XML, for CI"),
    option("sarif", Output, keys::REPORT_SARIF, "Write the violations as SARIF, to show them in a pull request"),
    option("output", Output, keys::REPORT_OUTPUT_FILE, "Write all that the program printed; the report shows 40 lines"),
    option("graph", Output, keys::REPORT_GRAPH, "Write the state graph, as .dot or .json"),
    option("proof", Output, keys::REPORT_PROOF, "Write a proof record for a release gate"),
];

pub(super) const MUTATE: &str = "mutate";
pub(super) const PROVE: &str = "prove";
pub(super) const TEST: &str = "test";
pub(super) const LINEARIZE: &str = "linearize";
pub(super) const GRADE: &str = "grade";

/// The options of a check that `grade` lists in its help.
const FOR_GRADING: [&str; 12] = [
    "specification",
    "operations",
    "constructor",
    "jdk",
    "classpath",
    "encoding",
    "jobs",
    "time-limit",
    "memory-limit",
    "shard",
    "classes",
    "junit-xml",
];

const USAGE: &str = "\
interleaf [options] [+key=value ...] (app.jpf | MainClass | Main.java | app.jar) [arguments]
       interleaf [options] [+key=value ...] (folder | a.jpf b.jpf ...)
       interleaf test [options] [-Dkey=value ...] [Class | Class#method | package ...]
       interleaf mutate [options] [+key=value ...] (app.jpf | MainClass | Main.java | app.jar) [arguments]
       interleaf [mutate] prove [options] +property.invariant=... (app.jpf | Class | File.java)
       interleaf [mutate] linearize [options] [--operations a,b,c] (app.jpf | Class | File.java)
       interleaf grade [--harness Harness.java ...] --out DIR [options] [+key=value ...] folder
       interleaf <command>";

const EXAMPLES: &str = "\
Examples:
  interleaf Main.java                     Compile a source file and check it
  interleaf app.jpf +target.args=safe     Check a JPF configuration, with one key changed
  interleaf com.example.Main 2 3          Check a class of this Maven or Gradle project
  interleaf +listener=.listener.PreciseRaceDetector app.jar
                                          Look for data races too
  interleaf test --build                  Check the JUnit tests of this Maven or Gradle project
  interleaf mutate Main.java              See whether the check catches seeded faults
  interleaf linearize Stack.java          Check that a class is thread-safe, with no harness
  interleaf prove '+property.invariant=count >= 0' Buffer.java
                                          Prove an invariant for any number of threads
  interleaf --junit-xml out.xml handins   Check every .jpf file under a folder
  interleaf grade --harness Harness.java --out results handins
                                          Grade every submission in a folder

Exit status:
  0 verified   1 violation   2 bad input   3 search incomplete   4 cannot check this program";

pub(super) fn command() -> Command {
    Command::new("interleaf")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Tries every thread interleaving of a Java program, and shows one that goes wrong")
        .override_usage(USAGE)
        .after_help(EXAMPLES)
        .args_override_self(true)
        .args_conflicts_with_subcommands(true)
        .disable_help_subcommand(true)
        // Only for the completions: `Invocation` takes these words out before clap sees them.
        .arg(Arg::new("target").num_args(0..).value_hint(ValueHint::AnyPath).hide(true))
        .args(KEY_OPTIONS.iter().map(KeyOption::argument))
        .arg(build())
        .arg(flag("show").help("Print the configuration before checking"))
        .arg(flag("log").help("Name the configuration files that were read"))
        .arg(verbose())
        .subcommands(subcommands())
}

pub(super) fn grade() -> Command {
    let path = |long: &'static str, name| {
        Arg::new(long).long(long).value_name(name).value_parser(value_parser!(PathBuf))
    };
    let harness = "A program that tests the students' classes, as a .java or .jpf file; repeat it for more columns \
                   [default: each submission's own main or .jpf]";
    Command::new(GRADE)
        .about("Check each entry of a folder under your settings, and write grades.csv and feedback pages")
        .override_usage(
            "interleaf grade [--harness Harness.java ...] --out DIR [options] [+key=value ...] folder",
        )
        .args_override_self(true)
        .arg(Arg::new("target").num_args(0..).value_hint(ValueHint::DirPath).hide(true))
        .arg(path("harness", "FILE").action(ArgAction::Append).help(harness))
        .arg(path("out", "DIR").required(true).help("The folder for the results"))
        .arg(flag("mutate").help("Also count the seeded faults that each submission's own checks catch"))
        .args(KEY_OPTIONS.iter().map(|option| option.argument().hide(!FOR_GRADING.contains(&option.long))))
        .mut_arg("jobs", |option| option.help("Check N submissions at once [default: all cores]"))
        .mut_arg("time-limit", |option| option.help("For each check, with its compilation [default: 10s]"))
        .mut_arg("memory-limit", |option| option.help("For each check [default: a share of the machine]"))
        .mut_arg("shard", |option| {
            option.help("Grade only part I of N; shards may share the folder of results")
        })
        .mut_arg("classpath", |option| {
            option.help("Folders and jars that every submission may use; also -cp")
        })
        .arg(verbose())
}

fn flag(long: &'static str) -> Arg {
    Arg::new(long).long(long).action(ArgAction::SetTrue)
}

fn build() -> Arg {
    flag("build").help("Have Maven or Gradle compile this project, and give its class path")
}

fn verbose() -> Arg {
    flag("verbose").short('v').action(ArgAction::Count).help("Log what interleaf does; -vv logs more")
}

fn subcommands() -> [Command; 8] {
    // Only for the help and the completions: `Invocation` takes these words out before clap sees them.
    let check = |name: &'static str, about: &'static str| {
        Command::new(name)
            .about(about)
            .arg(Arg::new("target").num_args(0..).value_hint(ValueHint::AnyPath))
            .args(KEY_OPTIONS.iter().map(KeyOption::argument))
    };
    [
        grade(),
        check(
            MUTATE,
            "Verify a program, then seed one fault at a time: 0 all caught, 1 some survive, else 3",
        ),
        check(LINEARIZE, "Check that a class's methods behave as if threads called them one at a time"),
        check(PROVE, "Prove a class's invariant by induction, with z3: 0 inductive, 3 not inductive"),
        check(TEST, "Check JUnit tests, each by itself").arg(build()),
        Command::new("init")
            .about("Write a commented .jpf file")
            .arg(Arg::new("class").value_name("MainClass").default_value("Main").help("The class to check")),
        Command::new("api-jar").about("Write the jar with Verify, TestJPF and the JUnit 5 extension").arg(
            Arg::new("file")
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf))
                .default_value("interleaf-api.jar"),
        ),
        Command::new("completions")
            .about("Print a completion script for a shell")
            .arg(Arg::new("shell").value_name("SHELL").value_parser(value_parser!(Shell)).required(true)),
    ]
}

impl KeyOption {
    fn argument(&self) -> Arg {
        let argument = Arg::new(self.long).long(self.long).help(self.help);
        match self.value {
            Fixed(value) => argument.action(ArgAction::Set).num_args(0).default_missing_value(value),
            Named(name @ ("DIR" | "FILE" | "PATH")) => {
                argument.value_name(name).value_hint(ValueHint::AnyPath)
            }
            Named(name) => argument.value_name(name),
            Output => argument.value_name("FILE").value_hint(ValueHint::FilePath),
        }
    }
}

/// The options that were given, with their values.
pub(super) fn given(matches: &ArgMatches) -> impl Iterator<Item = (&'static KeyOption, &String)> {
    KEY_OPTIONS.iter().filter_map(|option| Some((option, matches.get_one(option.long)?)))
}
