//! The programs that a submission has of its own: those of its `.jpf` files, or else its `main` methods.

use std::path::Path;

use interleaf_scheduler::Fault;

use super::submission::Submission;
use crate::Config;
use crate::config::{Patterns, Scope, keys};
use crate::locate::has_extension;
use crate::locate::source_file::simple_name;
use crate::report::listed;

/// Each costs a time limit.
const MOST_PROGRAMS: usize = 10;

/// These say what the program is, or add to what is checked. No other key of a student's counts.
const STUDENTS_KEYS: [&str; 7] = [
    keys::TARGET_ARGS.name,
    keys::TARGET_ENTRY.name,
    keys::PROPERTY_INVARIANT.name,
    keys::PROPERTY_INVARIANT_NAMED.name,
    keys::PROPERTY_LTL.name,
    keys::PROPERTY_LTL_NAMED.name,
    keys::PROPERTY_DEFINE_NAMED.name,
];

pub struct OwnProgram {
    pub title: String,
    /// The main class's full name, and the settings.
    pub program: Result<(String, Config), Fault>,
}

pub fn list(submission: &Submission, teachers: &Config) -> Result<Vec<OwnProgram>, Fault> {
    let plain = |class: String| OwnProgram { title: class.clone(), program: Ok((class, teachers.clone())) };
    if let Some(target) = teachers.get(keys::TARGET).or(teachers.get(keys::LINEARIZE_SPECIFICATION)) {
        return Ok(vec![plain(class_named(submission, target)?)]);
    }
    let files = submission.config_files();
    let mut programs: Vec<_> = files
        .iter()
        .filter_map(|file| configured(submission, file, teachers))
        .take(MOST_PROGRAMS + 1)
        .collect();
    if programs.is_empty() {
        let has_main = |(class, sources): &(&String, &Vec<usize>)| {
            submission.sources[sources[0]].declarations.mains.iter().any(|main| main == simple_name(class))
        };
        programs.extend(submission.classes.iter().filter(has_main).map(|(class, _)| plain(class.clone())));
    }
    match programs.len() {
        0 => Err(Fault::BadInput("there is no main method, and no .jpf file with a target.".into())),
        1..=MOST_PROGRAMS => Ok(programs),
        _ => Err(Fault::BadInput(format!(
            "there are more than {MOST_PROGRAMS} programs. Hand in a .jpf file for each one to check, and no more."
        ))),
    }
}

/// `None` for a file without a target, which others may include.
fn configured(submission: &Submission, file: &Path, teachers: &Config) -> Option<OwnProgram> {
    let title = submission.name(file);
    let students = match Config::load_as(Scope::Bare, Some(file), &[""; 0]) {
        Ok(students) => students,
        Err(fault) => return Some(OwnProgram { title, program: Err(fault) }),
    };
    let class = class_named(submission, students.get(keys::TARGET)?);
    let (counting, mut config, mut ignored) =
        (Patterns(STUDENTS_KEYS.map(String::from).into()), teachers.clone(), Vec::new());
    for (key, value) in students.written().filter(|&(key, _)| keys::is_read(key) && key != keys::TARGET.name)
    {
        if counting.matches(key) && !teachers.is_set(key) {
            config.set(key, value);
        } else if ![keys::CLASSPATH.name, keys::SOURCEPATH.name].contains(&key) {
            ignored.push(key.to_owned());
        }
    }
    if !ignored.is_empty() {
        config.warn(format!(
            "Only the teacher's settings count, so these keys of {title} do not: {}.",
            listed(&ignored)
        ));
    }
    Some(OwnProgram { title, program: class.map(|class| (class, config)) })
}

/// The class of a target: by its full name, by its file's name, or in whatever package it is.
fn class_named(submission: &Submission, target: &str) -> Result<String, Fault> {
    let file = Some(Path::new(target)).filter(|file| has_extension(file, "java")).and_then(Path::file_stem);
    let name = file.map_or(target.into(), |stem| stem.to_string_lossy());
    if submission.classes.contains_key(&*name) {
        return Ok(name.into_owned());
    }
    let namesakes: Vec<_> =
        submission.classes.iter().filter(|(class, _)| simple_name(class) == simple_name(&name)).collect();
    match namesakes[..] {
        [] => Err(Fault::BadInput(format!("no source file declares the target, {name}"))),
        [(class, _)] => Ok(class.clone()),
        _ => {
            Err(submission.ambiguity(&name, &Vec::from_iter(namesakes.iter().map(|(_, sources)| sources[0]))))
        }
    }
}
