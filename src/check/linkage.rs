//! What becomes of the errors that the machine throws for a missing or stale class.

use interleaf_jvm::Program;
use interleaf_listeners::{Uncaught, Unread};
use interleaf_scheduler::{Fault, Finding};

use crate::report::Report;

/// Such an error that nothing handles says more about the class path than about the program.
pub(super) fn refuse_uncaught_error(program: &Program, findings: &[Finding]) -> Result<(), Fault> {
    let errors = program.activity.linkage_errors();
    let failures = findings.iter().map(|finding| &finding.violation.details).filter_map(|details| {
        details.get::<Uncaught>().or_else(|| details.get::<Unread>().map(|unread| &unread.failure))
    });
    let mut chains = failures.flat_map(Uncaught::chain);
    chains.find_map(|exception| errors.get(&exception.text)).map_or(Ok(()), |error| Err(error.fault.clone()))
}

/// Libraries probe for optional classes as a matter of course. The program's own code may have skipped its work.
pub(super) fn warn_of_caught_errors(program: &Program, report: &mut Report) {
    for (text, error) in program.activity.linkage_errors() {
        let own = error.catchers.iter().find(|(class, _)| program.is_own(class));
        report.warnings.extend(own.map(|(_, place)| {
            format!("The program catches {text} at {place}. If it does not expect that, mend the class path.")
        }));
    }
}
