//! `interleaf prove`: hands the class and the claims to the crate `interleaf-prove`, and reports its answer.

mod claims;
mod conclusion;

use std::time::{Duration, Instant};

use interleaf_jvm::{Definition, Program, Settings, written_class};
use interleaf_prove::{Classes, Error, Limits, Outcome};
use interleaf_scheduler::Fault;

use super::{Check, Observer};
use crate::budget::Budget;
use crate::config::keys;
use crate::replay::SourceFiles;
use crate::report::{Counterexample, Induction, Report, Verdict};
use conclusion::Source;

/// The time for each of the solver's questions, unless the user has set a limit.
const SOLVER_TIME: Duration = Duration::from_secs(20);

struct WrittenClasses<'a>(&'a Program);

impl Classes for WrittenClasses<'_> {
    fn definition(&self, name: &str) -> Result<Option<Definition>, Fault> {
        written_class(self.0, name)
    }
}

impl Limits for Budget {
    fn time_left(&self) -> Result<Duration, Fault> {
        self.check()?;
        // A little more, so that the solver gives up after the limit and not before it.
        let left = |time: Duration| time.saturating_sub(self.started.elapsed()) + Duration::from_millis(10);
        Ok(self.time.map_or(SOLVER_TIME, left))
    }
}

impl Check {
    /// Makes this a proof by induction of the target class's invariant, and no search. It needs z3.
    pub fn by_induction(self) -> Self {
        Self { is_induction: true, ..self }
    }

    pub(super) fn prove(
        &self,
        report: &mut Report,
        started: Instant,
        observer: &dyn Observer,
    ) -> Result<(), Fault> {
        report.induction = Some(Induction::default());
        report.subject.method.clear();
        let mut budget = Budget::read(&self.config, self.stop.clone())?;
        budget.started = started;
        let claims = claims::read(&self.config)?;
        report.properties = claims::results(&claims).collect();

        let located = self.find_program(&mut budget, observer, report)?;
        report.warnings.extend(located.stale_warning(&located.class));
        let mut settings = Settings::default();
        self.role.prepare(&mut settings);
        let is_mutant = settings.mutation.is_some();
        let program = located.open(settings)?;
        report.subject.jdk = program.release().to_string();
        let class = program.load(&located.class.replace('.', "/"))?;
        let lines = SourceFiles::new(&located, self.config.get(keys::SOURCE_ENCODING)?).lines_of(class);
        let source = Source {
            file: class.source_file().unwrap_or_else(|| located.class.clone()),
            lines: lines.unwrap_or_default(),
        };
        observer.started(report);

        let proof = match interleaf_prove::prove(&WrittenClasses(&program), &class.name, &claims, &budget) {
            Ok(proof) => proof,
            Err(Error::Fault(fault)) => return Err(fault),
            Err(Error::Refused { line, reason, is_unguarded }) => {
                let refusal = source.refusal(line, &reason);
                if is_mutant && is_unguarded {
                    report.errors.push(caught("interleaf.GuardedFieldsProperty", refusal.clone()));
                }
                return Err(Fault::Unsupported(refusal));
            }
        };
        conclusion::conclude(&proof, &claims, &source, report);
        if let Outcome::NotInductive { witness, .. } = &proof.outcome
            && is_mutant
        {
            report.errors.push(caught("interleaf.InductionProperty", conclusion::failure(witness)));
        }
        if report.verdict == Verdict::Verified {
            self.role.proved(&program, &located, &self.config, &proof.methods);
        }
        Ok(())
    }
}

/// A proof that no longer goes through catches a seeded fault.
fn caught(property: &str, details: String) -> Counterexample {
    Counterexample { property: property.into(), details, ..Counterexample::default() }
}
