//! Keeps the classes that one check has loaded and translated, for the next check of the same program.

use std::path::PathBuf;

use interleaf_jvm::{Activity, Program, Settings};
use interleaf_scheduler::Fault;

use crate::Config;
use crate::config::Patterns;
use crate::locate::Located;

/// The keys that have no say in how a class is loaded or a method is translated.
const INCIDENTAL_KEYS: &str = "target,target.*,junit.*,vm.property.*,schedule.*,search.class,search.bound,\
    search.executions,search.time_limit,report.html,report.json,report.junit_xml";

/// All that the classes on a shelf depend on: the JDK, the class path and the other keys.
type Label = (PathBuf, Vec<PathBuf>, Vec<(String, String)>);

#[derive(Default)]
pub(crate) struct Shelf(Option<(Label, Program)>);

impl Shelf {
    pub(super) fn program(
        &mut self,
        config: &Config,
        located: &Located,
        settings: Settings,
    ) -> Result<&mut Program, Fault> {
        let incidental = Patterns(INCIDENTAL_KEYS.split(',').map(str::to_owned).collect());
        let mut keys: Vec<_> = config
            .written()
            .filter(|(key, _)| !incidental.matches(key))
            .map(|(key, value)| (key.into(), value.into()))
            .collect();
        // A property watches regions of code, which it names from the target's class.
        if keys.iter().any(|(key, _): &(String, String)| key.starts_with("property.")) {
            keys.push(("target".into(), located.class.clone()));
        }
        let label = (located.jdk.clone(), located.class_path.clone(), keys);
        let program = match self.0.take().filter(|(old, program)| {
            *old == label && program.has_room_for_more() && program.suits_main_class(&located.class)
        }) {
            Some((_, mut program)) => {
                program.settings = settings;
                program
            }
            None => located.open(settings)?,
        };
        Ok(&mut self.0.insert((label, program)).1)
    }

    /// That of the last check, if it came as far as to open its program.
    pub fn activity(&self) -> Option<&Activity> {
        self.0.as_ref().map(|(_, program)| &program.activity)
    }

    pub(super) fn forget_activity(&mut self) {
        self.0.iter_mut().for_each(|(_, program)| program.activity = Activity::default());
    }
}
