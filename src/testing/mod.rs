//! Checks JUnit tests. JUnit itself runs in the checker, under the runner in `java/src/interleaf/runner`.

mod judgement;
mod notes;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use interleaf_scheduler::{Cut, Fault};

use self::judgement::Bound;
pub use self::judgement::Expect;
pub(crate) use self::judgement::{Judgement, Outcome};
use self::notes::Notes;
use crate::check::Shelf;
use crate::config::keys;
use crate::locate::Located;
use crate::report::{Report, Verdict};
use crate::{Check, Config, Observer};

/// One endless test must not hold up the rest.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

/// What listing the tests takes over from the user's settings.
const LISTING_KEYS: [&str; 4] = ["vm.", "classpath", "jdk", "search.memory_limit"];

/// A test, or a group whose members JUnit makes only as it runs, such as a parameterized test.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    /// As the runner knows it.
    pub id: String,
    pub class: String,
    /// With the number of each invocation after it, as in `deposits[2]`.
    pub name: String,
    pub is_group: bool,
    /// The words of a command line that its `@InterleafTest` stands for.
    pub options: Vec<String>,
}

impl Test {
    /// Stands for all the tests of a class.
    pub fn whole(class: &str) -> Self {
        Self {
            id: String::new(),
            class: class.into(),
            name: String::new(),
            is_group: true,
            options: Vec::new(),
        }
    }

    /// Whether a suite of JUnit 4 has listed it, and not its own class.
    pub fn is_repeated(&self) -> bool {
        self.id.starts_with("junit4:") && !self.id.ends_with(&format!(":{}", self.class))
    }

    pub fn full_name(&self) -> String {
        if self.name.is_empty() { self.class.clone() } else { format!("{}#{}", self.class, self.name) }
    }

    /// The member with this number, from 1, as a test. It may not exist, or may turn out to be a group.
    pub fn member(&self, number: u32) -> Test {
        let last = self.id.rsplit("]/[").next().unwrap_or_default();
        let kind = match last.split(':').next().unwrap_or_default() {
            "test-template" => "test-template-invocation",
            "class-template" | "nested-class-template" => "class-template-invocation",
            _ => "dynamic-test",
        };
        let (id, name) = (format!("{}/[{kind}:#{number}]", self.id), format!("{}[{number}]", self.name));
        Test { id, name, is_group: false, ..self.clone() }
    }

    /// The id that it has if it is a container of dynamic tests instead.
    fn id_as_group(&self) -> Option<String> {
        let (parent, number) = self.id.rsplit_once("/[dynamic-test:")?;
        Some(format!("{parent}/[dynamic-container:{number}"))
    }
}

/// What a check of a group's member has shown.
pub(crate) enum Member {
    Test(Box<Checked>),
    Group(Test),
    /// The group has ended before it. If nothing of the group ran, this check speaks for all of it.
    Absent(Box<Checked>),
}

pub(crate) struct Checked {
    pub report: Report,
    pub judgement: Judgement,
}

impl Checked {
    /// A test that could not be checked.
    pub fn refused(test: &Test, fault: Fault) -> Self {
        let mut report = Report::from(fault);
        (report.subject.class, report.subject.method) = (test.class.clone(), test.name.clone());
        Self { judgement: Judgement::of(&report, &Notes::default(), Expect::Verified, None), report }
    }
}

/// Checks one test after another, and loads their classes once.
pub(crate) struct Tester {
    shelf: Shelf,
    stop: Arc<AtomicBool>,
}

impl Tester {
    pub fn new(stop: Arc<AtomicBool>) -> Self {
        Self { shelf: Shelf::default(), stop }
    }

    /// The tests that JUnit finds in these classes. It may have to run their code, so that too is a check.
    pub fn list(
        &mut self,
        given: &Config,
        located: &Located,
        classes: &[String],
    ) -> Result<Vec<Test>, Box<Checked>> {
        let mut config = given.clone();
        config.retain(|key| LISTING_KEYS.iter().any(|kept| key.starts_with(kept)));
        config.set(keys::SEARCH_CLASS, ".search.Simulation");
        config.limit_time(given.time_limit().ok().flatten().unwrap_or_default().max(DEFAULT_TIME_LIMIT));
        let all = Test::whole(&classes[0]);
        let (report, notes) = self.run(config, located, &all, [&["list".into()], classes].concat(), &());
        if report.errors.is_empty() && report.constraints == [Cut::Sampled.to_string()]
            || report.verdict == Verdict::Verified
        {
            return Ok(notes.tests);
        }
        Err(Box::new(Checked { judgement: Judgement::of(&report, &notes, Expect::Verified, None), report }))
    }

    pub fn check(
        &mut self,
        config: Config,
        located: &Located,
        test: &Test,
        observer: &dyn Observer,
    ) -> Checked {
        self.check_ids(config, located, test, vec![test.id.clone()], observer).0
    }

    /// `member` comes from [`Test::member`].
    pub fn check_member(
        &mut self,
        config: Config,
        located: &Located,
        member: &Test,
        observer: &dyn Observer,
    ) -> Member {
        // JUnit then makes the container, but runs none of its tests, which are counted from 1.
        let as_group = member.id_as_group();
        let ids = [member.id.clone()]
            .into_iter()
            .chain(as_group.iter().map(|id| format!("{id}/[dynamic-test:#0]")));
        let (mut checked, notes) = self.check_ids(config, located, member, ids.collect(), observer);
        if let Some(title) = notes.title_of(&member.id) {
            checked.judgement.title = title.into();
            return Member::Test(Box::new(checked));
        }
        match as_group.filter(|id| notes.title_of(id).is_some()) {
            Some(id) => Member::Group(Test { id, is_group: true, ..member.clone() }),
            None => Member::Absent(Box::new(checked)),
        }
    }

    fn check_ids(
        &mut self,
        mut config: Config,
        located: &Located,
        test: &Test,
        ids: Vec<String>,
        observer: &dyn Observer,
    ) -> (Checked, Notes) {
        let asked = Bound::impose(&mut config).and_then(|bound| Ok((bound, config.get(keys::JUNIT_EXPECT)?)));
        let (bound, expect) = match asked {
            Ok(asked) => asked,
            Err(fault) => return (Checked::refused(test, fault), Notes::default()),
        };
        config.limit_time(DEFAULT_TIME_LIMIT);
        let (report, notes) = self.run(config, located, test, [vec!["run".into()], ids].concat(), observer);
        let judgement = Judgement::of(&report, &notes, expect.unwrap_or(Expect::Verified), bound);
        (Checked { report, judgement }, notes)
    }

    fn run(
        &mut self,
        mut config: Config,
        located: &Located,
        test: &Test,
        arguments: Vec<String>,
        observer: &dyn Observer,
    ) -> (Report, Notes) {
        config.set(keys::TARGET, &test.class);
        let located = Located { class: test.class.clone(), ..located.clone() };
        let check = Check::of_test(config, located, arguments).stopped_by(Arc::clone(&self.stop));
        let mut report = check.run_from(&mut self.shelf, observer);
        report.subject.method.clone_from(&test.name);
        (report, self.shelf.activity().map(Notes::read).unwrap_or_default())
    }
}
