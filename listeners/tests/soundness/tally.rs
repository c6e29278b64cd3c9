//! Counts a judge's verdicts, by the programs' subjects.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::campaign::Verdict;
use crate::generate::Generated;

pub struct Tally {
    started: Instant,
    total: Counts,
    by_subject: BTreeMap<&'static str, Counts>,
    disagreeing: Vec<String>,
}

#[derive(Default)]
struct Counts {
    programs: u32,
    too_large: u32,
    disagreeing: u32,
    time: Duration,
}

impl Tally {
    pub fn new() -> Self {
        let (total, by_subject, disagreeing) = Default::default();
        Tally { started: Instant::now(), total, by_subject, disagreeing }
    }

    pub fn add(&mut self, program: &Generated, verdict: &Verdict, time: Duration) {
        let disagrees = matches!(verdict, Verdict::Disagrees(_));
        for counts in [&mut self.total, self.by_subject.entry(program.subject).or_default()] {
            counts.programs += 1;
            counts.too_large += u32::from(matches!(verdict, Verdict::TooLarge));
            counts.disagreeing += u32::from(disagrees);
            counts.time += time;
        }
        self.disagreeing.extend(disagrees.then(|| program.name.clone()));
    }

    pub fn summary(&self) -> String {
        let Counts { programs, too_large, disagreeing, .. } = self.total;
        let rate = f64::from(programs) / self.started.elapsed().as_secs_f64();
        format!(
            "{programs} programs, {too_large} too large, {disagreeing} disagree, {rate:.1} programs a second"
        )
    }

    pub fn table(&self) -> String {
        let row = |(subject, &Counts { programs, too_large, disagreeing, time }): (&&str, &Counts)| {
            let each = (time / programs).as_millis();
            format!("\n{subject:18}{programs:9}{too_large:11}{disagreeing:10}{each:9}")
        };
        let rows: String = self.by_subject.iter().map(row).collect();
        format!("subject            programs  too large  disagree  ms each{rows}")
    }

    /// Only the whole mix is tuned to be small enough, and a small sample may have bad luck.
    pub fn check(&self, is_whole_mix: bool) {
        assert!(self.disagreeing.is_empty(), "these disagree: {}", self.disagreeing.join(" "));
        let Counts { programs, too_large, .. } = self.total;
        let allowed = if is_whole_mix { programs / 10 + 2 } else { programs / 2 };
        assert!(too_large <= allowed, "{too_large} of {programs} programs are too large");
    }
}
