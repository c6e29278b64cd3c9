//! Judges a history as it grows. It keeps every way in which the calls so far can have taken effect, each at
//! one moment between its call and its return. A call takes effect no sooner than some return needs it to.

use interleaf_jvm::SLOTS;

use super::specification::{Answer, Specification};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Progress {
    /// There is no call, or it has not taken effect.
    #[default]
    Outside,
    Waits,
    Answered(Answer),
}

/// One way in which the calls can have taken effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Reading {
    pub state: u32,
    pub progress: [Progress; SLOTS],
}

/// By slot, the call that has not returned.
pub(super) type Open = [Option<u16>; SLOTS];

impl Reading {
    pub fn starts(specification: &Specification, construction: usize) -> impl Iterator<Item = Reading> {
        let states = specification.starts.get(construction).into_iter().flatten();
        states.map(|&state| Reading { state, progress: Default::default() })
    }

    /// What follows if `call` takes effect now.
    pub fn after(
        self,
        specification: &Specification,
        slot: usize,
        call: usize,
    ) -> impl Iterator<Item = Reading> {
        specification.moves(self.state, slot, call).map(move |found| {
            let mut progress = self.progress;
            progress[slot] = Progress::Waits;
            for (progress, answer) in progress.iter_mut().zip(found.answers) {
                *progress = answer.map_or(*progress, Progress::Answered);
            }
            Reading { state: found.next, progress }
        })
    }

    /// Whether the call in `slot` is right to wait for ever. A waiter that stays in the object has missed its
    /// wake-up if the same call from any idle thread would get through and leave it behind.
    pub fn must_wait(self, specification: &Specification, slot: usize, call: usize) -> bool {
        let overtakes = |other: usize| {
            let mut moves = specification.moves(self.state, other, call);
            moves.any(|found| found.answers[other].is_some() && found.answers[slot].is_none())
        };
        let idle: Vec<_> = (0..SLOTS).filter(|&other| self.progress[other] == Progress::Outside).collect();
        match self.progress[slot] {
            Progress::Outside => {
                !specification.has_threads && self.after(specification, slot, call).next().is_none()
            }
            Progress::Waits => idle.is_empty() || !idle.into_iter().all(overtakes),
            Progress::Answered(_) => false,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Judge {
    /// Sorted, so that equal sets are equal.
    readings: Vec<Reading>,
    open: Open,
    is_refuted: bool,
}

impl Judge {
    pub fn new(specification: &Specification, construction: usize) -> Self {
        Judge { readings: Reading::starts(specification, construction).collect(), ..Judge::default() }
    }

    pub fn call(&mut self, slot: usize, call: usize) {
        self.open[slot] = Some(call as u16);
    }

    pub fn answer(&mut self, specification: &Specification, slot: usize, result: &str) {
        let mut readings =
            self.extended(specification, |reading| matches!(reading.progress[slot], Progress::Answered(_)));
        readings.retain_mut(|reading| {
            matches!(std::mem::take(&mut reading.progress[slot]), Progress::Answered(answer) if specification.result(answer) == result)
        });
        readings.sort_unstable();
        readings.dedup();
        (self.is_refuted, self.open[slot], self.readings) = (readings.is_empty(), None, readings);
    }

    /// Whether no order explains the results so far.
    pub fn is_refuted(&self) -> bool {
        self.is_refuted
    }

    /// Whether the calls that are open may all stay so for ever.
    pub fn may_stop(&self, specification: &Specification) -> bool {
        let all_wait =
            |reading: &Reading| self.calls().all(|(slot, call)| reading.must_wait(specification, slot, call));
        self.calls().next().is_none() || !self.extended(specification, all_wait).is_empty()
    }

    fn calls(&self) -> impl Iterator<Item = (usize, usize)> {
        self.open.iter().enumerate().filter_map(|(slot, &call)| Some((slot, call?.into())))
    }

    /// Lets open calls take effect, in every order, until a reading `is_far_enough`.
    fn extended(
        &self,
        specification: &Specification,
        is_far_enough: impl Fn(&Reading) -> bool,
    ) -> Vec<Reading> {
        let (mut found, mut pending) = (Vec::new(), self.readings.clone());
        while let Some(reading) = pending.pop() {
            if is_far_enough(&reading) {
                found.push(reading);
                continue;
            }
            for (slot, call) in self.calls().filter(|&(slot, _)| reading.progress[slot] == Progress::Outside)
            {
                pending.extend(reading.after(specification, slot, call));
            }
        }
        found
    }
}
