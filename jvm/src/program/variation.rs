//! What a search changes about the program's surroundings, to see whether a pass depends on them.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variation {
    pub change: Change,
    /// Sleeps move the clock a second past a thread that could run only if that only cycles.
    pub paces_time: bool,
    /// Memory follows Java's model, and not sequential consistency.
    pub is_weak: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Change {
    #[default]
    Nothing,
    /// With the common pool, and the carriers of virtual threads, that so many really give.
    Processors(u8),
    /// Another set of identity hashes, and another order for `Set.of`.
    Hashes(u8),
    /// Another sequence for each generator without a seed.
    Sequence(u8),
    /// A draw from a small range is a choice.
    SmallDraws,
    /// A read of the clock may give what the last one gave.
    Ties,
    LateWaking,
    /// A thread may be held up as it schedules a task.
    Lags,
    /// Short sleeps and timeouts count against a long one, while no thread has anything to do. Time is paced.
    SleepsAddUp,
    /// A weak reference is cleared as soon as nothing else leads to its object.
    Collection,
    /// A weak compare-and-set may fail, and `park` may return, for no reason.
    Spurious,
    /// So may `wait` and `await`.
    SpuriousWaits,
}

const PACED: &str = "+paced";
const WEAK: &str = "+weak";

impl Change {
    /// Its name in a saved schedule, and its number if it has one.
    fn name(self) -> (&'static str, Option<u8>) {
        match self {
            Change::Nothing => ("usual", None),
            Change::Processors(count) => ("processors", Some(count)),
            Change::Hashes(set) => ("hashes", Some(set)),
            Change::Sequence(sequence) => ("sequence", Some(sequence)),
            Change::SmallDraws => ("small-draws", None),
            Change::Ties => ("ties", None),
            Change::LateWaking => ("late-waking", None),
            Change::Lags => ("lags", None),
            Change::SleepsAddUp => ("sleeps-add-up", None),
            Change::Collection => ("collection", None),
            Change::Spurious => ("spurious", None),
            Change::SpuriousWaits => ("spurious-waits", None),
        }
    }
}

/// As in `processors=4` or `ties+paced`.
impl fmt::Display for Variation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, number) = self.change.name();
        let number = number.map(|number| format!("={number}")).unwrap_or_default();
        let (paced, weak) = (if self.paces_time { PACED } else { "" }, if self.is_weak { WEAK } else { "" });
        write!(f, "{name}{number}{paced}{weak}")
    }
}

impl FromStr for Variation {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        use Change::*;
        let change = text.split('+').next().unwrap_or_default();
        let (paces_time, is_weak) = (text.contains(PACED), text.contains(WEAK));
        let n = change.rsplit('=').next().and_then(|number| number.parse().ok()).unwrap_or(1).max(1);
        let all = [
            Nothing,
            Processors(n),
            Hashes(n),
            Sequence(n),
            SmallDraws,
            Ties,
            LateWaking,
            Lags,
            SleepsAddUp,
            Collection,
            Spurious,
            SpuriousWaits,
        ];
        all.into_iter()
            .map(|change| Variation { change, paces_time, is_weak })
            .find(|one| one.to_string() == text)
            .ok_or(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variation_is_read_as_it_is_written() {
        for text in [
            "usual",
            "usual+paced",
            "ties+paced+weak",
            "processors=4",
            "hashes=7+paced",
            "small-draws",
            "spurious-waits",
        ] {
            assert_eq!(text.parse::<Variation>().unwrap().to_string(), text);
        }
        for text in ["", "processors", "processors=0", "ties=1", "hashes=300"] {
            assert_eq!(text.parse::<Variation>(), Err(()));
        }
    }
}
