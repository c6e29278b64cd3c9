//! The state graph that a check was asked for.

use std::sync::Arc;

use interleaf_jvm::{Entry, Listeners, Machine, Observed};
use interleaf_scheduler::{Fault, Search};

use crate::config::keys;
use crate::properties::{Formulas, Properties};
use crate::replay::{Charter, Replayer};
use crate::report::Report;
use crate::search::Searcher;

/// `launch` is how `machine` was started.
pub fn add<'p>(
    replayer: &Replayer<'_, 'p>,
    searcher: &Searcher,
    machine: &Machine<'p>,
    (entry, listeners): (&Entry, &Listeners),
    report: &mut Report,
) -> Result<(), Fault> {
    let Replayer { config, budget, located, .. } = *replayer;
    if !config.is_set(keys::REPORT_GRAPH) {
        return Ok(());
    }
    let charter = Charter { config, budget, located };
    let search = Search { hangs: None, ..searcher.search(replayer.inspectors) };
    let mut graph = charter.chart(&search, machine, replayer.properties)?;
    // With one thread the search stops only at choices. So the program is run again, with its variables watched.
    if machine.program.activity.threads_started() == 0 {
        let variables = charter.variables(machine.program);
        let fields = Some(Arc::new(move |field: &str| variables.contains(field)) as _);
        let mut settings = machine.program.settings.clone();
        settings.observed = settings.observed.and(Observed { fields, elements: true, ..Observed::default() });
        settings.watched_regions.clear();
        let mut program = located.open(settings)?;
        let properties = Properties::bind(Formulas::read(config)?, &mut program, located)?;
        let watched = searcher.launch(&program, entry, listeners.clone())?;
        match charter.chart_alone(&Search { hangs: None, ..searcher.search(&[listeners]) }, &watched, &properties)? {
            Some(detailed) => graph = detailed,
            None => report.warnings.push(format!(
                "The graph has states only at the program's choices, since one for each change of a field would be \
                 too many. Make the program smaller, or raise {}.",
                keys::REPORT_GRAPH_MAX_STATES.name
            )),
        }
    }
    report.sections.push(graph.section());
    report.graph = Some(graph);
    Ok(())
}
