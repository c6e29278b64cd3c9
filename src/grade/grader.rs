//! Runs every check on one submission.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::{env, fs};

use interleaf_scheduler::Fault;
use tempfile::TempDir;

use super::build::Build;
use super::course::Course;
use super::own_programs::{self, OwnProgram};
use super::submission::Submission;
use crate::Config;
use crate::budget::Budget;
use crate::compiler::Compiler;
use crate::locate::real;
use crate::report::unwritable;
use crate::worker::{Job, Summary, Wanted};

pub struct Grader {
    pub harnesses: Vec<Course>,
    /// For the submissions' own programs.
    pub own: Course,
    pub mutates: bool,
    pub wants_junit: bool,
    /// The folder of all submissions.
    pub folder: PathBuf,
    pub interrupt: Arc<AtomicBool>,
}

/// One check of a submission.
pub struct Checked {
    pub title: String,
    /// The student's files that it ran.
    pub files: String,
    pub summary: Summary,
}

#[derive(Default)]
pub struct Graded {
    /// One for each harness.
    pub harnesses: Vec<Checked>,
    pub own: Vec<Checked>,
    pub notes: Vec<String>,
}

/// What the checks of one submission have in common.
struct Sitting<'a> {
    grader: &'a Grader,
    name: &'a str,
    compiler: &'a Mutex<Compiler>,
    opened: Result<(Submission, TempDir), Fault>,
}

impl Grader {
    pub fn grade(&self, entry: &Path, name: &str, compiler: &Mutex<Compiler>) -> Graded {
        let sitting = Sitting { grader: self, name, compiler, opened: self.open(entry) };
        let submission = sitting.opened.as_ref().map(|opened| &opened.0).map_err(Fault::clone);
        let mut graded = Graded {
            notes: submission.as_ref().map(|opened| opened.notes.clone()).unwrap_or_default(),
            ..Graded::default()
        };
        for course in &self.harnesses {
            let program = Ok((String::new(), course.config.clone()));
            graded.harnesses.push(sitting.check(course, OwnProgram { title: course.name.clone(), program }));
        }
        if self.harnesses.is_empty() || self.mutates && submission.is_ok() {
            let programs = submission.and_then(|submission| own_programs::list(submission, &self.own.config));
            let programs = match programs {
                Err(fault) if self.harnesses.is_empty() => {
                    vec![OwnProgram { title: "main".into(), program: Err(fault) }]
                }
                Err(fault) => {
                    graded.notes.push(format!("No faults were seeded: {fault}"));
                    Vec::new()
                }
                Ok(programs) => programs,
            };
            graded.own.extend(programs.into_iter().map(|program| sitting.check(&self.own, program)));
        }
        graded
    }

    fn open(&self, entry: &Path) -> Result<(Submission, TempDir), Fault> {
        Budget::read(&self.own.config, self.interrupt.clone())?.check()?;
        let harnesses = self.harnesses.iter().filter_map(|course| course.harness.as_ref());
        let mut secrets = harnesses.map(|harness| &harness.path).chain([&self.folder]);
        if secrets.any(|secret| real(secret).starts_with(real(entry))) {
            return Err(Fault::BadInput(
                "it holds the harness or the other submissions, so it is not opened".into(),
            ));
        }
        let scratch = tempfile::Builder::new()
            .prefix("interleaf-grade")
            .tempdir()
            .map_err(unwritable(&env::temp_dir()))?;
        let unpacked = real(scratch.path()).join("submission");
        fs::create_dir(&unpacked).map_err(unwritable(&unpacked))?;
        Ok((Submission::open(entry, &unpacked, self.own.encoding)?, scratch))
    }
}

impl Sitting<'_> {
    fn check(&self, course: &Course, OwnProgram { title, program }: OwnProgram) -> Checked {
        let counts = course.harness.is_some() || self.grader.harnesses.is_empty();
        let junit_case = (self.grader.wants_junit && counts).then(|| format!("{}: {title}", self.name));
        let wanted = Wanted { junit_case, html: true, sarif: false };
        let ran = program.and_then(|(class, config)| self.run(course, &class, config, &wanted));
        let (files, summary) =
            ran.unwrap_or_else(|fault| (String::new(), Summary::of(&fault.into(), &wanted)));
        Checked { title, files, summary }
    }

    fn run(
        &self,
        course: &Course,
        class: &str,
        config: Config,
        wanted: &Wanted,
    ) -> Result<(String, Summary), Fault> {
        let (submission, scratch) = self.opened.as_ref().map_err(Fault::clone)?;
        let scratch = tempfile::tempdir_in(scratch.path()).map_err(unwritable(scratch.path()))?;
        let build = Build::new(course, submission, class, scratch.path())?;
        let mut compiler = self.compiler.lock().unwrap_or_else(PoisonError::into_inner);
        // The wait for the compiler is no part of the time.
        let mut budget = Budget::read(&config, self.grader.interrupt.clone())?;
        let (located, confinement) = build.compile(&mut compiler, &mut budget)?;
        drop(compiler);
        let (files, spent) = (located.file.clone(), budget.started.elapsed());
        let mutates = self.grader.mutates && course.harness.is_none();
        let job = Job { config, located, spent, confinement, mutates, wanted: wanted.clone() };
        Ok((files, job.run(&budget.interrupt)?))
    }
}
