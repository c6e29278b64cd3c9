//! From keys to what the machine is told.

use std::sync::Arc;

use interleaf_jvm::{ClassFilter, Reduction, Settings};
use interleaf_scheduler::Fault;

use crate::Config;

pub(super) fn read(config: &Config) -> Result<Settings, Fault> {
    let defaults = Settings::default();
    let positive =
        |key| config.parsed(key, "a number above 0", |text| text.parse::<u32>().ok().filter(|&n| n > 0));
    let is_reduced = config.is_cleared("search.reduction") || config.flag("search.reduction")?;
    Ok(Settings {
        reduction: if is_reduced { Reduction::Full } else { Reduction::Off },
        assertions: assertions(config),
        spurious_wakeups: config.flag("vm.spurious_wakeups")?,
        long_timeout: config.duration("vm.long_timeout")?.unwrap_or(defaults.long_timeout),
        pass_uncaught_handler: config.flag("vm.pass_uncaught_handler")?
            && !config.flag("vm.ignore_uncaught_handler")?,
        random_seed: config.integer("vm.random_seed")?.unwrap_or(defaults.random_seed),
        max_processors: positive("cg.max_processors")?,
        max_stack_depth: positive("vm.max_stack_depth")?.unwrap_or(defaults.max_stack_depth),
        ..defaults
    })
}

fn assertions(config: &Config) -> ClassFilter {
    // `true` is no class, and so would turn every assertion off.
    match config.text("vm.enable_assertions") {
        Some("true") => name_filter(config, "", "vm.disable_assertions"),
        _ => name_filter(config, "vm.enable_assertions", "vm.disable_assertions"),
    }
}

/// Accepts what the first key's patterns match, or anything if it has none, unless the second key's do.
pub(super) fn name_filter(config: &Config, including_key: &str, excluding_key: &str) -> ClassFilter {
    let (included, excluded) = (config.patterns(including_key), config.patterns(excluding_key));
    Arc::new(move |name| (included.is_empty() || included.matches(name)) && !excluded.matches(name))
}
