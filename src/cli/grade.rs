//! `interleaf grade`: a row for each submission, and a folder of results.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use interleaf_scheduler::Fault;

use super::invocation::Invocation;
use super::{interrupt, log_line, print, table};
use crate::config::{Scope, keys};
use crate::grade::{self, Course, Grader, Roster, Row};
use crate::locate::{has_extension, real};
use crate::report::{Verdict, printable};

pub(super) fn run(invocation: &Invocation) -> Result<u8, Fault> {
    let (suite, matches) = (invocation.start_suite()?, &invocation.matches);
    if invocation.options_only().is_set(keys::REPORT_SARIF) {
        return Err(Fault::BadInput(
            "--sarif is for checks of one's own code. For grades, use --junit-xml.".into(),
        ));
    }
    let out = matches.get_one::<PathBuf>("out").expect("clap requires it");
    let folder = folder_of_submissions(invocation)?;
    if real(folder) == real(out) {
        return Err(Fault::BadInput(
            "--out names the folder of submissions. Name another for the results.".into(),
        ));
    }
    let harnesses: Vec<_> =
        matches.get_many::<PathBuf>("harness").unwrap_or_default().map(PathBuf::as_path).collect();
    let mut warnings = BTreeSet::new();
    let mut course = |harness: Option<&Path>| {
        let mut config =
            invocation.configure(Scope::Bare, harness.filter(|file| has_extension(file, "jpf")))?;
        warnings.extend(config.take_warnings());
        let key = keys::LINEARIZE_SPECIFICATION;
        if let Some(name) = config.get(key) {
            // A check looks for nothing outside its submission, unless it has the whole path.
            let file = Some(Path::new(name))
                .filter(|file| has_extension(file, "java") && file.is_file() && harness.is_none());
            let file = file.ok_or_else(|| {
                config.invalid(key, "name the .java file of the model answer, and no harness")
            })?;
            config.set(key, real(file).to_string_lossy());
        }
        Course::new(config, harness)
    };
    let grader = Grader {
        harnesses: harnesses.iter().map(|&file| course(Some(file))).collect::<Result<_, _>>()?,
        own: course(None)?,
        mutates: invocation.mutates,
        wants_junit: suite.is_some(),
        folder: folder.to_owned(),
        interrupt: interrupt::flag(),
    };
    warnings.iter().for_each(|warning| log_line("WARNING", warning));

    let junit = matches.get_one::<String>("junit-xml").map(Path::new);
    let roster =
        Roster::of(folder, &Vec::from_iter(harnesses.into_iter().chain(junit).chain([out.as_path()])))?;
    if roster.entries.is_empty() {
        return Err(Fault::BadInput(format!("{} holds no submissions", folder.display())));
    }
    let rows = grade::run(grader, &roster, out, suite)?;
    print_rows(&rows, invocation.mutates)?;
    let statuses: Vec<_> = rows.iter().map(|row| row.status).collect();
    table::totals(&statuses, "graded")?;
    table::passed_over(&roster.passed_over)?;
    let [grades, index] =
        ["grades.csv", "index.html"].map(|name| printable(&out.join(name).display().to_string()));
    print(&format!("wrote {grades}, and a page for each submission: see {index}\n"))?;
    Ok(Verdict::overall(statuses))
}

fn folder_of_submissions(invocation: &Invocation) -> Result<&Path, Fault> {
    let other = invocation
        .config_files
        .iter()
        .map(|file| file.display().to_string())
        .chain(invocation.free.clone())
        .next();
    match (&invocation.folders[..], other) {
        ([folder], None) => Ok(Path::new(folder)),
        (_, Some(word)) => Err(Fault::BadInput(format!(
            "{word} is not a folder. Name the folder that holds the submissions, and each harness with --harness."
        ))),
        _ => Err(Fault::BadInput("name one folder, which holds the submissions".into())),
    }
}

fn print_rows(rows: &[Row], has_mutants: bool) -> Result<(), Fault> {
    let width = table::width(rows.iter().map(|row| &row.submission[..]).chain(["submission"]));
    let row = |name: &str, verdict: &str, caught: &str, result: &str| {
        let caught = if has_mutants { format!("{caught:>10}  ") } else { String::new() };
        table::row(name, width, &format!("{verdict:<11}  {caught}{result}"))
    };
    row("submission", "verdict", "caught", "result")?;
    rows.iter().try_for_each(|Row { submission, status, score, result, .. }| {
        let caught = score.map(|score| format!("{} of {}", score.caught, score.total()));
        row(submission, Verdict::label(*status), &caught.unwrap_or_default(), result)
    })
}
