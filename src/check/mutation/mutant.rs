//! A numbered fault, and what became of it.

use encoding_rs::UTF_8;
use interleaf_jvm::{Mutation, MutationKind, Program, UsersClass, mutations};
use interleaf_listeners::{DataRace, Standstill, Uncaught};
use interleaf_scheduler::Details;
use serde::Serialize;

use crate::Config;
use crate::config::keys;
use crate::locate::Located;
use crate::replay::SourceFiles;
use crate::report::{Report, Verdict};

pub struct Mutant {
    /// From 1, in the order of the source.
    pub number: usize,
    pub file: String,
    pub mutation: Mutation,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "result", rename_all = "snake_case")]
pub enum Fate {
    Caught {
        property: String,
        details: String,
        /// In a word or two, such as the class of an exception.
        #[serde(skip)]
        seen: Option<String>,
    },
    Survived,
    Undecided {
        reason: String,
    },
}

impl Fate {
    pub fn of(report: &Report) -> Self {
        match (report.errors.first(), &report.verdict) {
            (Some(error), _) => Self::Caught {
                property: error.property.clone(),
                details: error.details.clone(),
                seen: error.finding.as_ref().and_then(seen),
            },
            (None, Verdict::Verified) => Self::Survived,
            (None, Verdict::Incomplete(reason)) => Self::Undecided { reason: reason.clone() },
            (None, _) => Self::Undecided { reason: report.results().join(" ") },
        }
    }
}

fn seen(finding: &Details) -> Option<String> {
    let exception =
        finding.get::<Uncaught>().and_then(|uncaught| uncaught.exception.class.rsplit('.').next());
    let others =
        || finding.get::<Standstill>().map(|_| "deadlock").or(finding.get::<DataRace>().map(|_| "data race"));
    exception.or_else(others).map(str::to_owned)
}

pub fn list(
    program: &Program,
    located: &Located,
    config: &Config,
    is_chosen: impl Fn(&UsersClass) -> bool,
) -> Vec<Mutant> {
    let sources = SourceFiles::new(located, config.get(keys::SOURCE_ENCODING).unwrap_or(UTF_8));
    let mut found = Vec::new();
    for class in program.users_classes(&located.class).into_iter().filter(is_chosen) {
        for mut mutation in mutations(program, &class) {
            if mutation.kind == MutationKind::DropVolatile {
                let source = program
                    .load(&class.name.replace('.', "/"))
                    .ok()
                    .and_then(|class| sources.lines_of(class));
                mutation.line = declaration(&source.unwrap_or_default(), &mutation).unwrap_or(mutation.line);
            }
            found.push((class.file_name(), mutation));
        }
    }
    found.sort_by_key(|(file, mutation)| (file.clone(), mutation.line, mutation.kind));
    (1..).zip(found).map(|(number, (file, mutation))| Mutant { number, file, mutation }).collect()
}

/// The line that declares a volatile field: of its namesakes in one file, the nearest to its first use.
fn declaration(source: &[String], field: &Mutation) -> Option<u16> {
    let declares = |line: &str| {
        let code = line.split("//").next().unwrap_or_default();
        let mut words = code.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c));
        code.contains(';') && words.any(|word| word == "volatile") && words.any(|word| word == field.member)
    };
    let lines = (1..=u16::MAX).zip(source).filter(|(_, line)| declares(line));
    lines.map(|(number, _)| number).min_by_key(|number| number.abs_diff(field.line))
}
