//! `interleaf test`: a row for each JUnit test, the reports of those that fail, and one status.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use interleaf_scheduler::Fault;

use super::invocation::{Invocation, SUITE_FILES};
use super::{interrupt, log_line, options, print, table};
use crate::budget::Budget;
use crate::config::{Scope, keys};
use crate::locate::Located;
use crate::locate::build_tool::Build;
use crate::locate::test_classes::TestClasses;
use crate::report::{
    Appearance, Console, JunitCase, JunitSuite, Publisher, Sarif, Verdict, abridged, counted, printable,
    write_file,
};
use crate::testing::{Checked, Member, Outcome, Test, Tester};
use crate::{Check, Config, Observer};

/// Of more tests that do not pass, only the rows are printed.
const MOST_REPORTS: usize = 5;
const LONGEST_REMARK: usize = 300;
/// A column is no wider than this for the sake of one long name.
const WIDEST_NAME: usize = 70;

/// `words` are those of the command line after `test`.
pub(super) fn run(invocation: &Invocation, words: &[String]) -> Result<u8, Fault> {
    let suite = invocation.open_suite()?;
    let config = configure(words, &invocation.build)?;
    Check::new(config.clone()).validate()?;
    let (located, wishes) = find_classes(&config, &invocation.free)?;
    let mut tester = Tester::new(interrupt::flag());
    let (tests, unlisted) = list(&mut tester, &config, &located, &wishes)?;
    if tests.len() > 1 || tests.iter().any(|(test, numbers)| test.is_group && numbers.is_empty()) {
        invocation.refuse_single_outputs()?;
    }
    let names = tests.iter().map(|(test, _)| test.full_name() + if test.is_group { "[10]" } else { "" });
    let width = table::width(names.chain(["test".into()])).min(WIDEST_NAME);
    let sarif = invocation.options_only().get(keys::REPORT_SARIF)?.map(|file| (file, Sarif::default()));
    let mut table = Table { width, suite, sarif, ..Table::default() };
    table.row("test", ["verdict", "states", "time", "result"])?;
    unlisted.iter().try_for_each(|(test, checked)| table.add(test, checked, None))?;
    let mut run = Run { words, build: &invocation.build, located, tester, table };
    tests.iter().try_for_each(|(test, numbers)| run.check(test, numbers))?;
    run.table.finish()
}

/// The configuration that these words of `interleaf test` give.
pub(super) fn configure(words: &[String], build: &Build) -> Result<Config, Fault> {
    let parsed = Invocation::parse([options::TEST.to_owned()].into_iter().chain(words.iter().cloned()));
    let mut invocation = parsed.map_err(|mistake| Fault::BadInput(mistake.to_string()))?;
    invocation.build = build.clone();
    let mut config =
        invocation.configure(Scope::Alone, invocation.config_files.first().map(PathBuf::as_path))?;
    config.expand_listener_aliases();
    Ok(config)
}

/// One name of the command line.
struct Wish {
    text: String,
    classes: Vec<String>,
    /// Empty for all.
    method: String,
}

impl Wish {
    /// If it asks for the test: the numbers of the one member that it asks for, as `[2][1]` gives them.
    fn wants(&self, test: &Test) -> Option<Vec<u32>> {
        let is_in = |class: &String| test.class == *class || test.id.ends_with(&format!(":{class}"));
        self.classes.iter().any(is_in).then_some(())?;
        let is_whole = |rest: &str| rest.is_empty() || rest.starts_with('[');
        if self.method.is_empty() || test.name.strip_prefix(&self.method).is_some_and(is_whole) {
            return Some(Vec::new());
        }
        let numbers = self.method.strip_prefix(&test.name).filter(|_| test.is_group)?;
        numbers.strip_prefix('[')?.strip_suffix(']')?.split("][").map(|number| number.parse().ok()).collect()
    }
}

fn find_classes(config: &Config, names: &[String]) -> Result<(Located, Vec<Wish>), Fault> {
    let (mut places, mut wishes) = (TestClasses::new(config)?, Vec::new());
    let (all, mut budget) = (places.all(), Budget::read(config, interrupt::flag())?);
    for text in names {
        let (name, method) = text.split_once('#').unwrap_or((text, ""));
        let classes = places.named(name, &all, &mut budget, &|note| log_line("INFO", note))?;
        wishes.push(Wish { text: text.clone(), classes, method: method.trim_end_matches("()").into() });
    }
    if names.is_empty() {
        if all.is_empty() {
            let roots = places.roots();
            return Err(Fault::BadInput(format!(
                "there are no compiled tests in {roots}. Add --build, compile them first, or name a source file."
            )));
        }
        wishes.push(Wish { text: places.roots(), classes: all, method: String::new() });
    }
    Ok((places.located()?, wishes))
}

type Listing = (Vec<(Test, Vec<u32>)>, Vec<(Test, Checked)>);

/// The tests that the wishes ask for, and the classes whose tests cannot be listed.
fn list(tester: &mut Tester, config: &Config, located: &Located, wishes: &[Wish]) -> Result<Listing, Fault> {
    let classes = Vec::from_iter(BTreeSet::from_iter(wishes.iter().flat_map(|wish| wish.classes.clone())));
    let (mut found, mut unlisted, mut pending) = (Vec::new(), Vec::new(), vec![&classes[..]]);
    while let Some(classes) = pending.pop() {
        match (tester.list(config, located, classes), classes) {
            _ if interrupt::flag().load(Relaxed) => return Err(Fault::Stopped),
            (Ok(tests), _) => found.extend(tests),
            (Err(checked), [class]) => unlisted.push((Test::whole(class), *checked)),
            (Err(_), _) => pending.extend([&classes[classes.len() / 2..], &classes[..classes.len() / 2]]),
        }
    }
    // A suite repeats the tests of its classes. The class's own come first.
    found.sort_by_key(|test| (test.class.clone(), test.is_repeated()));
    let own = BTreeSet::from_iter(found.iter().filter(|test| !test.is_repeated()).map(Test::full_name));
    let mut seen = BTreeSet::new();
    found.retain(|test| {
        !(test.is_repeated() && own.contains(&test.full_name())) && seen.insert(test.id.clone())
    });
    let is_met = |wish: &&Wish| {
        found.iter().any(|test| wish.wants(test).is_some())
            || unlisted.iter().any(|(test, _)| wish.classes.contains(&test.class))
    };
    if let Some(wish) = wishes.iter().find(|wish| !is_met(wish)) {
        let names =
            found.iter().filter(|test| wish.classes.contains(&test.class)).map(|test| test.name.as_str());
        let guess =
            crate::spelling::nearest(&wish.method, names).map(|near| format!(" Did you mean {near}?"));
        return Err(Fault::BadInput(format!(
            "JUnit finds no test in {}.{}",
            wish.text,
            guess.unwrap_or_default()
        )));
    }
    let wanted = |test: Test| {
        let numbers = BTreeSet::from_iter(wishes.iter().filter_map(|wish| wish.wants(&test)));
        let count = if numbers.contains(&Vec::new()) { 1 } else { numbers.len() };
        numbers.into_iter().take(count).map(move |numbers| (test.clone(), numbers))
    };
    Ok((found.into_iter().flat_map(wanted).collect(), unlisted))
}

struct Progress;

impl Observer for Progress {
    fn wants_progress(&self) -> bool {
        true
    }
}

struct Run<'a> {
    words: &'a [String],
    build: &'a Build,
    located: Located,
    tester: Tester,
    table: Table,
}

impl Run<'_> {
    /// The command line wins over the test's annotation.
    fn prepare(&self, test: &Test) -> Result<(Config, Publisher), Fault> {
        let mut config = configure(&[&test.options, self.words].concat(), self.build)?;
        SUITE_FILES.iter().for_each(|key| config.set(key, ""));
        Publisher::new(&mut config, Appearance::of_stdout()).map(|publisher| (config, publisher))
    }

    /// Of a group, `numbers` pick one member.
    fn check(&mut self, test: &Test, numbers: &[u32]) -> Result<(), Fault> {
        if interrupt::flag().load(Relaxed) {
            return self.table.add(test, &Checked::refused(test, Fault::Stopped), None);
        }
        let (config, publisher) = match self.prepare(test) {
            Ok(prepared) => prepared,
            Err(fault) => return self.table.add(test, &Checked::refused(test, fault), None),
        };
        if !test.is_group {
            let checked = self.tester.check(config, &self.located, test, &Progress);
            return self.table.add(test, &checked, Some(&publisher));
        }
        let (first, last) = numbers.first().map_or((1, u32::MAX), |&only| (only, only));
        for number in first..=last {
            let member = test.member(number);
            match self.tester.check_member(config.clone(), &self.located, &member, &Progress) {
                Member::Test(checked) => self.table.add(&member, &checked, Some(&publisher))?,
                Member::Group(group) => self.check(&group, numbers.get(1..).unwrap_or_default())?,
                Member::Absent(checked) if checked.judgement.is_empty && first == last => {
                    let fault = Fault::BadInput(format!("JUnit finds no test {}", member.full_name()));
                    return self.table.add(&member, &Checked::refused(&member, fault), None);
                }
                // What fails without a member, such as `@AfterAll`, has failed with each of them or needs them.
                Member::Absent(checked)
                    if checked.judgement.is_empty
                        || number > first && checked.judgement.outcome <= Outcome::Failed =>
                {
                    break;
                }
                Member::Absent(checked) => return self.table.add(test, &checked, Some(&publisher)),
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Table {
    width: usize,
    suite: Option<JunitSuite>,
    sarif: Option<(PathBuf, Sarif)>,
    counts: BTreeMap<Outcome, usize>,
    without_threads: usize,
    /// Those of the first tests that do not pass.
    reports: Vec<String>,
    /// Each with the first test that it is about.
    warnings: BTreeMap<String, String>,
}

impl Table {
    fn row(&self, name: &str, [verdict, states, time, result]: [&str; 4]) -> Result<(), Fault> {
        table::row(name, self.width, &format!("{verdict:<11}  {states:>10}  {time:>8}  {result}"))
    }

    fn add(
        &mut self,
        test: &Test,
        Checked { report, judgement }: &Checked,
        publisher: Option<&Publisher>,
    ) -> Result<(), Fault> {
        let (name, outcome) = (test.full_name(), judgement.outcome);
        let remarks: Vec<_> =
            [&judgement.title[..], &judgement.remark].into_iter().filter(|text| !text.is_empty()).collect();
        let (states, seconds) =
            (report.statistics.new_states.to_string(), report.statistics.elapsed.as_secs_f64());
        self.row(
            &name,
            [
                outcome.label(),
                &states,
                &format!("{seconds:.2}s"),
                &abridged(&remarks.join(": "), LONGEST_REMARK),
            ],
        )?;
        *self.counts.entry(outcome).or_default() += 1;
        self.without_threads += usize::from(outcome == Outcome::Verified && !judgement.has_threads);
        for warning in &report.warnings {
            self.warnings.entry(warning.clone()).or_insert_with(|| name.clone());
        }
        if outcome.status() != 0 && self.reports.len() < MOST_REPORTS && !interrupt::flag().load(Relaxed) {
            let text = publisher
                .map_or_else(|| Console::default().closing(report), |publisher| publisher.closing(report));
            self.reports.push(format!("\n{}\n{text}", printable(&format!("The report of {name}:"))));
        }
        let case = |suite: &mut JunitSuite| {
            suite.add(JunitCase::with(
                if test.name.is_empty() { &test.class } else { &test.name },
                report,
                &judgement.case_result(),
            ))
        };
        if let Some((_, sarif)) = self.sarif.as_mut().filter(|_| outcome.status() != 0) {
            sarif.add(Sarif::of(report));
        }
        self.suite.as_mut().map_or(Ok(()), case)?;
        publisher.map_or(Ok(()), |publisher| publisher.write_files(report))
    }

    fn finish(self) -> Result<u8, Fault> {
        self.reports.iter().try_for_each(|report| print(report))?;
        self.warnings
            .iter()
            .for_each(|(warning, test)| log_line("WARNING", &printable(&format!("{test}: {warning}"))));
        let tally: Vec<_> =
            self.counts.iter().map(|(outcome, count)| format!("{count} {}", outcome.label())).collect();
        let mut totals =
            format!("\n{} checked: {}\n", counted(self.counts.values().sum(), "test"), tally.join(", "));
        match self.without_threads {
            0 => {}
            1 => totals += "1 of the verified tests starts no thread.\n",
            count => totals += &format!("{count} of the verified tests start no thread.\n"),
        }
        let failing: usize =
            self.counts.iter().filter(|(outcome, _)| outcome.status() != 0).map(|(_, count)| count).sum();
        if failing > self.reports.len() {
            totals += "For the report of one test, name it: interleaf test Class#method\n";
        }
        self.sarif.map_or(Ok(()), |(file, sarif)| write_file(&file, sarif.to_json()))?;
        self.suite.map_or(Ok(()), JunitSuite::finish).and(print(&totals))?;
        Ok(Verdict::overall(self.counts.keys().map(|outcome| outcome.status())))
    }
}
