//! From keys to what the machine is told.

use std::sync::Arc;
use std::time::Duration;

use interleaf_jvm::{ClassFilter, Probing, Reduction, Settings, UsersClass, VerifySettings};
use interleaf_scheduler::Fault;

use crate::Config;
use crate::config::kinds::PatternList;
use crate::config::{Key, Patterns, keys};

pub(super) fn read(config: &Config) -> Result<Settings, Fault> {
    let defaults = Settings::default();
    config.explores_memory()?;
    Ok(Settings {
        reduction: reduction(config)?,
        assertions: assertions(config),
        keeps_tree_output: config.get(keys::VM_TREE_OUTPUT)?,
        library_actions: config.get(keys::SEARCH_LIBRARY_ACTIONS)?,
        checks_jars: config.get(keys::CHECK_JARS)? || config.get(keys::CHECK_AS_JPF)?,
        spurious_wakeups: config.get(keys::VM_SPURIOUS_WAKEUPS)?,
        long_completion: if config.checks(keys::CHECK_PATIENCE)? {
            defaults.long_completion
        } else {
            Duration::MAX
        },
        long_timeout: config.get(keys::VM_LONG_TIMEOUT)?.unwrap_or(defaults.long_timeout),
        system_properties: config.system_properties(),
        pass_uncaught_handler: config.get(keys::VM_PASS_UNCAUGHT_HANDLER)?
            && !config.get(keys::VM_IGNORE_UNCAUGHT_HANDLER)?,
        random_seed: config.get(keys::VM_RANDOM_SEED)?.unwrap_or(defaults.random_seed),
        max_processors: config.get(keys::CG_MAX_PROCESSORS)?,
        max_stack_depth: config.get(keys::VM_MAX_STACK_DEPTH)?.unwrap_or(defaults.max_stack_depth),
        halt_on_throw: halted_exceptions(config),
        enumerates_random: config.get(keys::CG_ENUMERATE_RANDOM)?,
        verify: VerifySettings {
            configuration: config.entries().map(|(key, value)| (key.into(), value.into())).collect(),
            shapes_check: keys::is_read,
            atomic_sections: config.get(keys::CG_ENABLE_ATOMIC)?,
            ignores_paths: config.get(keys::VM_VERIFY_IGNORE_PATH)?,
            false_first: config.get(keys::CG_BOOLEAN_FALSE_FIRST)?,
            matches_states: !config.is_cleared(keys::VM_STORAGE_CLASS),
            is_replay: config.is_set(keys::SCHEDULE_REPLAY),
        },
        probing: if config.get(keys::REPORT_COVERAGE)? { Probing::Branches } else { defaults.probing },
        ..defaults
    })
}

fn reduction(config: &Config) -> Result<Reduction, Fault> {
    Ok(if config.get(keys::SEARCH_REFERENCE)? {
        Reduction::Reference
    } else if config.is_cleared(keys::SEARCH_REDUCTION) || config.get(keys::SEARCH_REDUCTION)? {
        Reduction::Full
    } else {
        Reduction::Off
    })
}

fn halted_exceptions(config: &Config) -> Option<ClassFilter> {
    match config.text(keys::VM_HALT_ON_THROW)? {
        "false" => None,
        "true" => Some(Arc::new(|_| true)),
        _ => Some(name_filter(config.get(keys::VM_HALT_ON_THROW), Patterns::default())),
    }
}

fn assertions(config: &Config) -> ClassFilter {
    // `true` is no class, and so would turn every assertion off.
    let enabled = match config.text(keys::VM_ENABLE_ASSERTIONS) {
        Some("true") => Patterns::default(),
        _ => config.get(keys::VM_ENABLE_ASSERTIONS),
    };
    name_filter(enabled, config.get(keys::VM_DISABLE_ASSERTIONS))
}

/// Accepts what `included` matches, or anything if it is empty, unless `excluded` matches it.
pub(super) fn name_filter(included: Patterns, excluded: Patterns) -> ClassFilter {
    Arc::new(move |name| (included.is_empty() || included.matches(name)) && !excluded.matches(name))
}

/// Like [`name_filter`], but leaves out the libraries on the class path unless the first key names them.
pub(super) fn class_choice(
    config: &Config,
    including_key: Key<PatternList>,
    excluding_key: Key<PatternList>,
) -> impl Fn(&UsersClass) -> bool {
    let accepts = name_filter(config.get(including_key), config.get(excluding_key));
    let is_named = config.is_set(including_key);
    move |class| (is_named || class.is_own) && accepts(&class.name)
}
