//! What the runner has told, in any execution of one check. `interleaf.runner.Front` has the other end.

use interleaf_jvm::Activity;

use super::Test;

#[derive(Default)]
pub(super) struct Notes {
    /// Those that it has listed.
    pub tests: Vec<Test>,
    /// The ids and display names of those that JUnit made as it ran.
    made: Vec<(String, String)>,
    /// The first reason for which a test was disabled or gave up.
    pub skipped: Option<String>,
    pub has_passed: bool,
    pub has_threads: bool,
}

impl Notes {
    pub fn read(activity: &Activity) -> Self {
        let mut notes = Self { has_threads: activity.threads_started() > 0, ..Self::default() };
        for note in activity.notes() {
            match (note[0].as_str(), &note[1..]) {
                (kind @ ("test" | "group"), [id, class, name, options @ ..]) => notes.tests.push(Test {
                    id: id.clone(),
                    class: class.clone(),
                    name: name.clone(),
                    is_group: kind == "group",
                    options: options.into(),
                }),
                ("made", [id, title]) => notes.made.push((id.clone(), title.clone())),
                ("skipped", [reason]) => notes.skipped = notes.skipped.or(Some(reason.clone())),
                ("passed", []) => notes.has_passed = true,
                _ => unreachable!("the runner makes no such note: {note:?}"),
            }
        }
        notes
    }

    pub fn title_of(&self, id: &str) -> Option<&str> {
        self.made.iter().find(|(made, _)| made == id).map(|(_, title)| title.as_str())
    }
}
