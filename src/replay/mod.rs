//! From findings to what people read. A search records nothing, so its choices are run again.

mod execution;
mod first_output;
mod hints;
mod names;
mod narrator;
mod sources;
mod stalls;
mod story;

use std::path::PathBuf;

use interleaf_jvm::Machine;
use interleaf_scheduler::{Finding, Listeners};

use crate::properties::Properties;
use crate::report::{Counterexample, Report};
use execution::Execution;
use sources::SourceFiles;

/// With more findings than this, the rest are not shrunk.
const MOST_SHRUNK: usize = 20;

/// Fills in the report's errors, or else its output. `machine` is in the round that made `findings`.
pub(crate) fn explain<'p>(
    machine: &mut Machine<'p>,
    listeners: &Listeners<Machine<'p>>,
    properties: &Properties,
    findings: Vec<Finding>,
    source_path: &[PathBuf],
    report: &mut Report,
) {
    if findings.is_empty() {
        report.output = first_output::first_output(machine);
    }
    let mut sources = SourceFiles::new(source_path.to_vec());
    for (index, mut finding) in findings.into_iter().enumerate() {
        if index < MOST_SHRUNK {
            finding = properties.shrink(machine, listeners, finding);
        }
        let mut error = match Execution::record(machine, &finding) {
            Ok(execution) => story::tell(machine, &execution, &finding.violation, &mut sources),
            Err(fault) => {
                report.warnings.push(format!("error {} has no trace: {fault}", index + 1));
                Counterexample::from(&finding.violation)
            }
        };
        if let Ok(Some(judgement)) = properties.judge(machine, &finding) {
            error.notes.extend(judgement.notes);
        }
        report.errors.push(error);
    }
    machine.rewind_to_start();
    report.sources.extend(sources.into_texts());
}
