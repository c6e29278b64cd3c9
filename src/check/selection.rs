//! The listeners that `search.properties` and `listener` switch on.

use interleaf_jvm::{Listener, Listeners, Probing, Settings};
use interleaf_listeners::{
    Deadlock, ExitStatus, FailedAssertion, RaceDetector, StressOutcomes, UncaughtException, UnreadFailures,
};
use interleaf_scheduler::Fault;

use super::aliases::ALIASES;
use super::appendices::History;
use super::machine_settings::name_filter;
use crate::Config;
use crate::config::keys;
use crate::report::{PropertyResult, PropertyStatus};
use crate::spelling::nearest;

#[derive(Default)]
pub(super) struct Selection {
    pub listeners: Listeners,
    /// What the listeners check, all still undecided.
    pub properties: Vec<PropertyResult>,
    pub histories: Vec<History>,
    pub finds_hangs: bool,
    /// If the target is a jcstress test, the listener that grades it.
    pub stress: Option<StressOutcomes>,
}

type Enable = fn(&mut Selection, &Config, &mut Settings) -> Result<(), Fault>;

/// Besides the aliases, every name that the two keys accept, and what it switches on.
const KNOWN: &[(&str, Enable)] = &[
    (Deadlock::NAME, |selection, config, _| {
        selection.finds_hangs = config.checks(keys::CHECK_HANGS)?;
        selection.check("No deadlock is reachable.", Deadlock)
    }),
    (UncaughtException::NAME, |selection, config, _| {
        selection.check("No exception or failed assertion ends a thread.", UncaughtException)?;
        if config.checks(keys::CHECK_TASKS)? {
            selection.listeners.add(UnreadFailures);
        }
        if config.checks(keys::CHECK_EXIT)? {
            selection.check("The program never exits with a status other than 0.", ExitStatus)?;
        }
        Ok(())
    }),
    (RaceDetector::NAME, |selection, config, _| {
        let includes = Some(name_filter(config.get(keys::RACE_INCLUDE), config.get(keys::RACE_EXCLUDE)));
        selection.check("No two accesses form a data race.", RaceDetector { includes, only_field: None })
    }),
    (FailedAssertion::NAME, |selection, config, _| {
        if config.get(keys::AP_GO_ON)? {
            let mend =
                "a failed assertion is always an error. Set search.multiple_errors to go on after one.";
            return Err(config.invalid(keys::AP_GO_ON, mend));
        }
        selection.check("No assertion fails, caught or not.", FailedAssertion)
    }),
    ("gov.nasa.jpf.listener.DeadlockAnalyzer", |selection, config, _| {
        selection.histories.push(History::ThreadOps {
            hides_finished_locking: config.get(keys::DEADLOCK_FORMAT)?.unwrap_or(true),
            most: config.get(keys::DEADLOCK_MAX_HISTORY)?.filter(|&most| most > 0).unwrap_or(usize::MAX),
        });
        Ok(())
    }),
    ("gov.nasa.jpf.listener.ChoiceTracker", |selection, _, _| {
        selection.histories.push(History::Choices);
        Ok(())
    }),
    ("gov.nasa.jpf.listener.ExecTracker", |_, config, settings| {
        settings.tracking.instructions =
            config.get(keys::ET_PRINT_INSN)? || config.get(keys::ET_PRINT_SRC)?;
        settings.tracking.calls |= config.get(keys::ET_PRINT_MTH)? || !settings.tracking.instructions;
        Ok(())
    }),
    ("gov.nasa.jpf.listener.MethodTracker", |_, _, settings| {
        settings.tracking.calls = true;
        Ok(())
    }),
    // A step that loops always ends.
    ("gov.nasa.jpf.listener.IdleFilter", |_, config, _| config.get(keys::IDLE_ACTION).map(drop)),
    ("gov.nasa.jpf.listener.CoverageAnalyzer", |_, _, settings| {
        settings.probing = Probing::Branches;
        Ok(())
    }),
    // Budgets always apply.
    ("gov.nasa.jpf.listener.BudgetChecker", |_, _, _| Ok(())),
];

impl Selection {
    /// Also changes `settings` to what the names ask for.
    pub fn read(config: &Config, settings: &mut Settings) -> Result<Self, Fault> {
        let mut selection = Self::default();
        let mut seen = Vec::new();
        for key in [keys::SEARCH_PROPERTIES, keys::LISTENER] {
            for name in config.get(key) {
                if key.name == keys::LISTENER.name && ALIASES.iter().any(|alias| alias.0 == name) {
                    continue;
                }
                let known = KNOWN.iter().find(|(known, _)| *known == name);
                let (name, enable) = known.ok_or_else(|| config.invalid(key, unknown(&name)))?;
                if !seen.contains(name) {
                    seen.push(name);
                    enable(&mut selection, config, settings)?;
                }
            }
        }
        Ok(selection)
    }

    pub fn check(&mut self, statement: &str, listener: impl Listener) -> Result<(), Fault> {
        let (class, statement) = (listener.property().to_owned(), statement.to_owned());
        self.properties.push(PropertyResult {
            class,
            key: None,
            statement,
            status: PropertyStatus::Undecided,
        });
        self.listeners.add(listener);
        Ok(())
    }
}

fn unknown(name: &str) -> String {
    fn simple(name: &str) -> &str {
        name.rsplit('.').next().unwrap_or(name)
    }
    let names: Vec<_> = KNOWN
        .iter()
        .map(|known| known.0)
        .chain(ALIASES.iter().map(|alias| alias.0))
        .map(|name| name.strip_prefix("gov.nasa.jpf").unwrap_or(name))
        .collect();
    let near = nearest(simple(name), names.iter().map(|name| simple(name)));
    let guess =
        names.iter().find(|name| Some(simple(name)) == near).map(|near| format!(" Did you mean {near}?"));
    format!(
        "interleaf has no listener {name}.{}\nRemove it, or choose from these:\n  {}",
        guess.unwrap_or_default(),
        names.join("\n  ")
    )
}
