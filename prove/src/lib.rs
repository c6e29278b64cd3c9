//! Proves by induction that an invariant of a class holds for every number of threads and every argument.
//!
//! The code is cut into *steps*, between which other threads may run. In a monitor a step goes from taking
//! the lock or waking to releasing it or waiting; in an algorithm on static fields it has one shared access.
//! The solver is asked for a state that satisfies the invariant, and a step from it that breaks the invariant
//! or fails an assertion. If there is none, and each constructor establishes the invariant, it always holds.
//!
//! The proof errs one way only. What it does not know, such as an object's class, may be anything, so it
//! can fail on a right program. What it cannot follow, it refuses. It leaves out errors of the JVM itself,
//! such as running out of memory, and code that reaches private fields from outside by reflection.

#![forbid(unsafe_code)]

mod enums;
mod execute;
mod formula;
mod induction;
mod outline;
mod path;
mod solver;
mod steps;
mod subject;
mod term;

use std::collections::BTreeMap;
use std::time::Duration;

use interleaf_classfile::Definition;
use interleaf_scheduler::Fault;

pub use formula::{Formula, operator_of};
pub use induction::{Change, Witness};

/// Finds classes by their names, with slashes.
pub trait Classes {
    fn definition(&self, name: &str) -> Result<Option<Definition>, Fault>;
}

pub trait Limits {
    /// How long the solver may take over its next question. It fails once the proof must end.
    fn time_left(&self) -> Result<Duration, Fault>;
}

/// What the user claims, and what the proof may rely on.
#[derive(Clone, Default)]
pub struct Claims {
    pub invariants: Vec<Formula>,
    /// With one of these, the proof may strengthen the invariants.
    pub goals: Vec<Formula>,
    /// By the name of the method, or that of the class for its constructors.
    pub preconditions: BTreeMap<String, Formula>,
    /// The proof ends where a state does not satisfy one of these.
    pub assumptions: Vec<Formula>,
    pub definitions: BTreeMap<String, Formula>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One lock guards the fields, and any threads call the methods.
    Monitor,
    /// The fields are static and volatile, and any threads call the methods.
    StaticMethods,
    /// The same, but the threads are `main` and those that it starts.
    Program,
}

pub struct Proof {
    pub shape: Shape,
    pub outcome: Outcome,
    /// The names of the methods that the proof followed.
    pub methods: Vec<String>,
    pub steps: usize,
    pub questions: u64,
    pub solver_version: String,
}

pub enum Outcome {
    Inductive,
    /// The claims are inductive together with `conditions`. `witness` shows why they are not by themselves.
    Strengthened {
        conditions: Vec<String>,
        witness: Witness,
    },
    /// The witness's state may be unreachable. With `advice`, if there is any, the claims are inductive.
    NotInductive {
        witness: Witness,
        advice: Vec<String>,
    },
    /// A constructor really breaks a claim.
    Broken {
        witness: Witness,
        is_satisfiable: bool,
    },
    /// A proof would say nothing, for this reason.
    Empty(String),
}

#[derive(Debug)]
pub enum Error {
    /// The class is not of a kind that can be proved.
    Refused {
        /// 0 if it is about no line.
        line: u16,
        reason: String,
        /// Its threads can touch a field with no lock and no `volatile` to order them.
        is_unguarded: bool,
    },
    Fault(Fault),
}

impl Error {
    fn unsupported(line: u16, reason: impl Into<String>) -> Self {
        Error::Refused { line, reason: reason.into(), is_unguarded: false }
    }

    fn unguarded(line: u16, reason: impl Into<String>) -> Self {
        Error::Refused { line, reason: reason.into(), is_unguarded: true }
    }
}

impl<T: Into<Fault>> From<T> for Error {
    fn from(fault: T) -> Self {
        Error::Fault(fault.into())
    }
}

/// Tries to prove `claims` of `class`, which is named with slashes.
pub fn prove(
    classes: &dyn Classes,
    class: &str,
    claims: &Claims,
    limits: &dyn Limits,
) -> Result<Proof, Error> {
    let (subject, terms) = (subject::Subject::load(classes, class)?, term::Terms::new());
    let outline = outline::Outline::of(&subject)?;
    let executor = execute::Executor::new(&subject, &terms, &outline);
    let steps = steps::Steps::of(executor, &outline, claims, limits)?;
    let mut solver = solver::Solver::start(&terms, limits)?;
    let solver_version = solver.version()?;
    let outcome = induction::decide(executor, &steps, claims, &mut solver)?;
    Ok(Proof {
        shape: outline.shape,
        outcome,
        methods: steps.methods.into_iter().collect(),
        steps: steps.all.len(),
        questions: solver.questions,
        solver_version,
    })
}
