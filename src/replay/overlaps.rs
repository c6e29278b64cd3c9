//! Finds where another thread got into the middle of a library call, and the few accesses that show how.

use std::cmp::Reverse;
use std::ops::Range;

use interleaf_jvm::{Activation, Cell, Deed, Moment};
use rustc_hash::FxHashMap;

use super::calls::{Piece, Scope};
use super::names::{ATOMICS, CONCURRENT};
use super::script::Script;
use super::usage::{Access, access_of};

/// A torn call is shown by this many cells at the most.
const MOST_CELLS: usize = 2;

/// Another thread's access in the middle of a call, with those of the call that it conflicts with.
#[derive(Clone, Copy)]
pub struct Overlap {
    pub before: Option<Access>,
    pub intruder: Access,
    pub after: Option<Access>,
}

impl Overlap {
    fn loses_update(&self) -> bool {
        self.intruder.is_write
            && self.before.is_some_and(|read| !read.is_write && read.value != self.intruder.value)
            && self.after.is_some_and(|write| write.is_write)
    }

    fn is_enclosed(&self) -> bool {
        self.before.is_some() && self.after.is_some()
    }

    pub fn moments(&self) -> impl Iterator<Item = usize> + use<> {
        [self.before, Some(self.intruder), self.after].into_iter().flatten().map(|access| access.moment)
    }
}

/// The overlaps of `pieces` with what other threads do during `span`, one for each cell.
pub fn overlaps<'a>(
    script: &Script,
    pieces: impl Iterator<Item = &'a Piece>,
    span: &Range<usize>,
) -> Vec<Overlap> {
    let mut own = FxHashMap::<Cell, Vec<Access>>::default();
    for moment in pieces.flat_map(|piece| piece.moments.clone()) {
        if let Some((cell, value, is_write)) = access_of(&script.moments[moment])
            && script.usage.is_contended(cell)
            && !script.is_incidental(cell.object)
        {
            let thread = script.moments[moment].thread;
            own.entry(cell).or_default().push(Access { moment, thread, value, is_write });
        }
    }
    let overlap = |(&cell, own): (&Cell, &Vec<Access>)| {
        let all = script.usage.accesses(cell);
        let during = all[all.partition_point(|access| access.moment < span.start)..].iter();
        let others = during
            .take_while(|access| access.moment < span.end)
            .filter(|access| access.thread != own[0].thread);
        let around = |&intruder: &Access| {
            let (before, after) = own.split_at(own.partition_point(|access| access.moment < intruder.moment));
            let conflicts = |access: &&Access| access.conflicts_with(&intruder);
            // A write that follows at once says more than the read that leads up to it.
            let after = after.iter().take(2).find(|access| access.is_write).or(after.iter().find(conflicts));
            let read = before
                .iter()
                .rev()
                .take(2)
                .find(|access| !access.is_write && before[before.len() - 1].value == access.value);
            let before = read.filter(conflicts).or(before.iter().rfind(conflicts));
            before.or(after).map(|_| Overlap { before: before.copied(), intruder, after: after.copied() })
        };
        others
            .take(1000)
            .filter_map(around)
            .min_by_key(|found| Reverse((found.is_enclosed(), found.intruder.is_write)))
    };
    let mut found: Vec<_> = own.iter().filter_map(overlap).collect();
    found.sort_by_key(|overlap| overlap.intruder.moment);
    found
}

/// Those that explain a call which could not have run as a whole, before or after the other thread's work.
pub fn most_telling(script: &Script, overlaps: &[Overlap], has_ended: bool) -> Vec<Overlap> {
    let is_in_jdks_tools =
        |overlap: &Overlap| is_concurrent_utility(&script.moments[overlap.intruder.moment]);
    let mut ranked = overlaps.to_vec();
    ranked.sort_by_key(|overlap| {
        let nearness = overlap.before.map(|access| access.moment);
        (is_in_jdks_tools(overlap), !overlap.loses_update(), !overlap.is_enclosed(), Reverse(nearness))
    });
    let Some(first) = ranked.iter().find(|overlap| overlap.before.is_some()) else { return Vec::new() };
    if first.is_enclosed() {
        let is_as_good =
            |other: &&Overlap| other.is_enclosed() && other.loses_update() == first.loses_update();
        return ranked.iter().filter(is_as_good).take(MOST_CELLS).copied().collect();
    }
    match ranked.iter().find(|overlap| overlap.after.is_some()) {
        Some(second) => vec![*first, *second],
        None if has_ended => Vec::new(),
        None => vec![*first],
    }
}

/// The updates that a library's own threads lose where they are interrupted, with no code of the user's below.
/// They have many harmless ones, so these count only if no second thread runs the user's code.
pub fn lost_in_background(script: &Script) -> Vec<Overlap> {
    let mut users =
        script.calls.pieces.iter().filter(|piece| piece.scope != Scope::Background).map(|piece| piece.thread);
    if users.next().is_some_and(|first| users.any(|thread| thread != first)) {
        return Vec::new();
    }
    let (mut interrupted, mut lost) = (FxHashMap::<u32, &Piece>::default(), Vec::new());
    for piece in &script.calls.pieces {
        if let Some(earlier) = interrupted.remove(&piece.thread).filter(|_| piece.scope == Scope::Background)
        {
            let found =
                overlaps(script, [earlier, piece].into_iter(), &(earlier.moments.end..piece.moments.start));
            let is_lost = |overlap: &Overlap| {
                overlap.loses_update()
                    && script.calls.piece_at(overlap.intruder.moment).scope == Scope::Background
                    && !is_concurrent_utility(&script.moments[overlap.intruder.moment])
            };
            lost.extend(found.into_iter().filter(is_lost).take(MOST_CELLS));
        }
        let last = piece.moments.end - 1;
        if piece.scope == Scope::Background
            && script.moments[last].deed == Deed::Rests
            && !script.blocks_at(last)
        {
            interrupted.insert(piece.thread, piece);
        }
    }
    lost
}

/// The JDK's tools for threads and memory, through which other code does its work.
pub fn is_utility(frame: &Activation) -> bool {
    let class = &frame.position.class.name;
    [CONCURRENT, "java/lang/", "jdk/internal/", "sun/misc/"].iter().any(|start| class.starts_with(start))
        && !class.starts_with("java/lang/StringBu")
        && !class.ends_with("/AbstractStringBuilder")
}

/// The frames from the library's innermost that is no mere utility, if there is one.
pub fn from_accessor<'a, 'p>(stack: &'a [Activation<'p>]) -> &'a [Activation<'p>] {
    &stack[stack
        .iter()
        .take_while(|frame| !frame.is_own)
        .position(|frame| !is_utility(frame))
        .unwrap_or_default()..]
}

/// Whether an access is one of the many that a pool or a concurrent collection makes for itself.
fn is_concurrent_utility(moment: &Moment) -> bool {
    let mut callers =
        moment.stack.iter().take_while(|frame| is_utility(frame)).map(|frame| &frame.position.class.name);
    callers.any(|class| class.starts_with(CONCURRENT) && !class.starts_with(ATOMICS))
}
