//! Forgets what can no longer make a difference, so that equal futures have equal states.

use std::ops::RangeBounds;

use interleaf_classfile::arithmetic::Word;
use rustc_hash::FxHashMap;

use super::history::{History, Write};
use super::knowledge::Outlook;
use super::{Ledger, Place, Tracked};
use crate::ids::Ref;
use crate::state::Threads;

/// A reader of a coherent cell can tell the order of its writes, so a loop's history has no natural bound.
const MOST_ORDERED_WRITES: usize = 9;
const MOST_PLAIN_WRITES: usize = 65;

/// In which sets a write that is kept still means something.
#[derive(Clone, Copy, Default)]
struct Relevance {
    is_news: bool,
    can_be_missed: bool,
    has_rivals: bool,
}

impl Ledger {
    /// Drops the writes to one cell that no thread will see. Gives false if it had to drop others too.
    pub fn trim(&mut self, place: Place, threads: &Threads, tracked: &Tracked) -> bool {
        let Some(history) = self.cells.get_mut(&place) else { return true };
        trim(history, &mut self.outlooks, threads, tracked)
    }

    /// To be called at the end of each step that changed anything, or ended a thread.
    pub fn settle(&mut self, threads: &Threads, tracked: &Tracked) {
        let mut kept = FxHashMap::default();
        for history in self.cells.values_mut() {
            trim(history, &mut self.outlooks, threads, tracked);
            for place in 0..=history.last() {
                let knows = |(index, _)| history.is_known(place, &self.outlooks[index as usize].now);
                history.writes[place].is_known_to_all = threads.alive().all(knows);
            }
            let last = history.last();
            if history.is_coherent {
                // Nothing can be put before the first write any more.
                let first = &mut history.writes[0];
                (first.was_read, first.is_update) = (false, false);
                history.writes[last].stale_reads = 0;
            } else {
                history.writes[..last].sort_by_key(|write| (write.value, write.author.thread));
            }
            kept.extend(history.writes.iter().enumerate().map(|(place, write)| {
                let can_be_missed = history.is_coherent && place > 0;
                (write.id, Relevance { is_news: !write.is_known_to_all, can_be_missed, has_rivals: last > 0 })
            }));
        }
        let relevance = |id| kept.get(&id).copied().unwrap_or_default();
        self.each_knowledge(|knowledge| {
            knowledge.known.retain(|id| relevance(id).is_news);
            knowledge.hidden.retain(|id| relevance(id).has_rivals);
        });
        self.each_order(|order| order.retain(|id| relevance(id).can_be_missed));
        for write in self.cells.values_mut().flat_map(|history| &mut history.writes) {
            write.freezes.retain(|id| relevance(id).is_news);
        }
        for (outlook, thread) in self.outlooks.iter_mut().zip(threads.iter()) {
            outlook.last_read.retain(|id| relevance(id).has_rivals);
            outlook.forfeited.retain(|id| relevance(id).is_news && !outlook.now.known.contains(id));
            if !thread.is_alive() {
                *outlook = Outlook { now: std::mem::take(&mut outlook.now), ..Outlook::default() };
            }
        }
        self.cells.retain(|_, history| !matches!(&history.writes[..], [only] if says_nothing(only)));
        self.channels.retain(|_, released| !released.is_empty());
    }

    /// The old values that are references.
    pub fn refs_in(&self, cells: impl RangeBounds<Place>) -> impl Iterator<Item = Ref> {
        let histories = self.cells.range(cells).map(|cell| cell.1).filter(|history| history.holds_refs);
        histories.flat_map(|history| &history.writes).map(|write| Ref::from_word(write.value))
    }

    pub fn move_values(&mut self, mut moved: impl FnMut(Ref) -> Ref) {
        let histories = self.cells.values_mut().filter(|history| history.holds_refs);
        for write in histories.flat_map(|history| &mut history.writes) {
            write.value = moved(Ref::from_word(write.value)).word();
        }
    }

    /// Follows a collection of the objects from `floor` on. `moved` gives `None` for garbage.
    pub fn move_objects(&mut self, floor: Ref, moved: impl Fn(Ref) -> Option<Ref>) {
        let cells = self.cells.split_off(&(floor, 0)).into_iter();
        self.cells.extend(
            cells.filter_map(|((object, offset), history)| Some(((moved(object)?, offset), history))),
        );
        let channels = self.channels.split_off(&(floor, super::Channel::Unlock)).into_iter();
        self.channels
            .extend(channels.filter_map(|((object, way), told)| Some(((moved(object)?, way), told))));
        let kept = |object: Ref| if object < floor { Some(object) } else { moved(object) };
        self.unfinished.retain_mut(|(object, _)| kept(*object).map(|moved| *object = moved).is_some());
    }
}

fn says_nothing(write: &Write) -> bool {
    write.is_known_to_all
        && write.released.is_empty()
        && write.chain.is_empty()
        && write.through.is_empty()
        && write.freezes.is_empty()
}

fn trim(history: &mut History, outlooks: &mut [Outlook], threads: &Threads, tracked: &Tracked) -> bool {
    let racing = tracked.racing_threads(history.location);
    // A thread that has yet to start will know what the one that starts it does.
    let anyone_may_race = racing.iter().any(|&thread| thread >= threads.count());
    let is_needed = |&place: &usize| {
        // A full fence of any thread can ask what precedes a write.
        let concerns_all = anyone_may_race || !history.writes[place].before.is_empty();
        let may_see = |(index, _)| {
            (concerns_all || racing.contains(&index))
                && !history.is_hidden(place, &outlooks[index as usize].now)
        };
        !history.is_outdated(place) || threads.alive().any(may_see)
    };
    let mut dropped: Vec<_> = if history.is_coherent {
        (0..history.last()).take_while(|place| !is_needed(place)).collect()
    } else {
        (0..history.last()).filter(|place| !is_needed(place)).collect()
    };
    let most = if history.is_coherent { MOST_ORDERED_WRITES } else { MOST_PLAIN_WRITES };
    let has_room = history.writes.len() - dropped.len() <= most;
    if !has_room {
        let mut outdated: Vec<_> = (0..history.last()).filter(|&place| history.is_outdated(place)).collect();
        if !history.is_coherent {
            // The oldest plain value is the likeliest to be seen.
            outdated.sort_by_key(|&place| history.writes[place].id);
            outdated.drain(..outdated.len().min(1));
        }
        dropped.extend(outdated.first());
        dropped.sort_unstable();
        dropped.dedup();
    }
    for place in dropped.into_iter().rev() {
        let write = history.writes.remove(place);
        // A step that writes one cell again and again would otherwise pile these up.
        let now = &mut outlooks[write.author.thread as usize].now;
        for writes in [&mut now.known, &mut now.hidden, &mut now.ordered] {
            writes.remove(write.id);
        }
    }
    has_room
}
