//! Which variations each assumption calls for, and their words.

use interleaf_jvm::{Assumption, Change, Settings};

use crate::report::{Block, Section};

/// So many other sets of hashes leave about one order of two things in 250 unseen.
const OTHER_HASHES: u8 = 8;
const OTHER_SEQUENCES: u8 = 4;

pub(crate) struct Varied {
    pub change: Change,
    pub extent: Extent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    Sampled,
    /// Its setup alone takes more than is allowed.
    Skipped,
    /// With the details of a failure that is only a warning.
    Fails(String),
}

pub(crate) fn changes_for(assumptions: &[Assumption], settings: &Settings) -> Vec<Change> {
    use Assumption::*;
    let mut changes = Vec::new();
    for assumption in assumptions {
        let more: Vec<_> = match assumption {
            FixedProcessorCount => [1, 4].map(Change::Processors).into(),
            CommonPoolSize | EnoughCarriers => [1, 2, 4].map(Change::Processors).into(),
            FixedHashes => (1..=OTHER_HASHES).map(Change::Hashes).collect(),
            FixedRandomSeed => {
                [Change::SmallDraws].into_iter().chain((1..=OTHER_SEQUENCES).map(Change::Sequence)).collect()
            }
            IdleDraws => vec![Change::SmallDraws],
            SteadyClock => vec![Change::Ties, Change::LateWaking],
            PromptScheduling => vec![Change::Lags],
            UncountedSleeps if assumptions.contains(&LongTimeouts) => vec![Change::SleepsAddUp],
            NothingCollected => vec![Change::Collection],
            NothingSpurious => vec![Change::Spurious],
            UncheckedWait if !settings.spurious_wakeups => vec![Change::SpuriousWaits],
            UncheckedWait | UncountedSleeps | NoSpuriousWakeups | LongTimeouts | VirtualClock
            | EmptyInput | AtomicSections | IgnoredPaths | FilteredFields | SampledRandom | HiddenHost
            | BoundedSpins | RelaxedAccesses | ShortHistories => Vec::new(),
        };
        for change in more {
            if !changes.contains(&change) {
                changes.push(change);
            }
        }
    }
    changes
}

/// Completes "It needs ...".
pub(crate) fn needs(change: Change) -> String {
    match change {
        Change::Nothing => "nothing".into(),
        Change::Processors(1) => "one processor".into(),
        Change::Processors(count) => format!("{count} processors"),
        Change::Hashes(_) => {
            "other identity hashes, or another order where Java promises none, as in Set.of".into()
        }
        Change::Sequence(_) => "other random numbers".into(),
        Change::SmallDraws => "particular random numbers".into(),
        Change::Ties => "two reads of the clock that give the same time".into(),
        Change::LateWaking => "a sleep or a timeout that ends late".into(),
        Change::Lags => "a thread that is held up as it schedules a task".into(),
        Change::SleepsAddUp => "short sleeps that add up to a long timeout".into(),
        Change::Collection => "a garbage collection that clears a weak reference".into(),
        Change::Spurious => "a weak compare-and-set that fails, or a park that returns, for no reason".into(),
        Change::SpuriousWaits => "a wait or await that returns for no reason".into(),
    }
}

impl Varied {
    pub fn warning(&self) -> Option<String> {
        let Extent::Fails(details) = &self.extent else { return None };
        Some(format!(
            "A wait outside a loop may return for no reason, though not on HotSpot. The program then fails: {}. \
             Set vm.spurious_wakeups=true for the trace.",
            details.lines().next().unwrap_or_default().trim_end_matches([':', '.'])
        ))
    }

    pub fn section(all: &[Varied]) -> Option<Section> {
        let with = |extent: Extent| {
            let mut names: Vec<_> =
                all.iter().filter(|one| one.extent == extent).map(|one| needs(one.change)).collect();
            names.dedup();
            names
        };
        let groups = [
            ("searched whole", Extent::Whole),
            ("sampled", Extent::Sampled),
            ("not searched", Extent::Skipped),
        ]
        .map(|(title, extent)| (title, with(extent)));
        let lines =
            groups.iter().flat_map(|(title, names)| names.iter().map(move |name| format!("{title}: {name}")));
        let data =
            serde_json::json!({ "whole": groups[0].1, "sampled": groups[1].1, "skipped": groups[2].1 });
        let lines: Vec<_> = lines.collect();
        (!lines.is_empty()).then(|| Section { data, ..Section::new("variations", vec![Block::List(lines)]) })
    }
}
