//! Decides which calls into a library a trace shows, where, and with which of their insides.
//!
//! A call is one row, in the turn in which it takes effect. It has more only if it waits, or if other threads'
//! work really falls into the middle of it.

use std::collections::{BTreeMap, BTreeSet};

use interleaf_jvm::{CallId, What};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Invocation, Kind, Outcome, Piece, Scope};
use super::names::Names;
use super::overlaps::{Overlap, is_utility, lost_in_background, most_telling, overlaps};
use super::script::Script;
use super::usage::{access_of, what_of};
use crate::report::Remark;

/// One row of a call.
#[derive(Clone, Copy)]
pub struct Appearance {
    pub call: CallId,
    pub remark: Option<Remark>,
    pub shows_result: bool,
}

#[derive(Default)]
pub struct Staging {
    /// By the moment at which the row stands.
    pub appearances: FxHashMap<usize, Appearance>,
    /// The moments inside libraries that have rows.
    pub insides: BTreeSet<usize>,
    /// Those among them that only show how two threads met in a library's own variables.
    pub collisions: FxHashSet<usize>,
    /// The calls that the insides belong to.
    pub opened: FxHashSet<CallId>,
    /// For each library thread that would else have no row, a write that the user's calls depend on.
    pub influences: FxHashSet<usize>,
}

impl Staging {
    pub fn of(script: &Script, names: &Names) -> Self {
        let mut staging = Self { insides: script.crucial.iter().copied().collect(), ..Self::default() };
        let calls = || script.calls.invocations.iter().filter(|(_, call)| call.kind == Kind::Library);
        let mut conflicts = BTreeMap::new();
        for (&id, call) in calls().filter(|(_, call)| is_interrupted(script, call)) {
            let found = overlaps(script, script.calls.pieces_of(call), &call.span);
            if !call.is_thread_safe() && is_preempted(script, call) {
                staging.insides.extend(
                    most_telling(script, &found, call.outcome.is_some()).iter().flat_map(Overlap::moments),
                );
            }
            conflicts.insert(id, found);
        }
        staging.insides.extend(lost_in_background(script).iter().flat_map(Overlap::moments));
        let is_users = |moment: &usize| {
            access_of(&script.moments[*moment])
                .is_some_and(|(cell, ..)| names.is_users(cell) && script.usage.is_contended(cell))
        };
        staging.collisions = staging
            .insides
            .iter()
            .copied()
            .filter(|moment| !is_users(moment) && !script.crucial.contains(moment))
            .collect();
        let is_inside = |piece: &&Piece| match piece.scope {
            Scope::Call(id) => script.calls.invocations[&id].kind == Kind::Library,
            scope => scope == Scope::Background,
        };
        let inner_moments =
            script.calls.pieces.iter().filter(is_inside).flat_map(|piece| piece.moments.clone());
        staging.insides.extend(inner_moments.filter(is_users));
        for (&id, call) in calls() {
            staging.place(script, names, (id, call), conflicts.get(&id).map_or(&[], Vec::as_slice));
        }
        staging.influences = staging.influences(script);
        staging
    }

    fn place(
        &mut self,
        script: &Script,
        names: &Names,
        (id, call): (CallId, &Invocation),
        conflicts: &[Overlap],
    ) {
        let pieces = script.calls.pieces_of(call);
        let turn_at = |moment: usize| script.calls.piece_at(moment).turn;
        let opens = |piece: &&Piece| self.insides.range(piece.moments.clone()).next().is_some();
        let opened: BTreeSet<_> = pieces.clone().filter(opens).map(|piece| piece.turn).collect();
        let mut turns = opened.clone();
        let waits = |piece: &Piece| ends_turn(script, piece) && script.blocks_at(piece.moments.end - 1);
        turns.extend(
            pieces
                .clone()
                .filter(|piece| waits(piece) || calls_back(script, call, piece))
                .map(|piece| piece.turn),
        );
        let mut effects = pieces.clone().filter(|piece| has_effect(script, names, call, piece));
        let throws = matches!(call.outcome, Some(Outcome::Throws(_)));
        if turns.is_empty() && !throws && effects.clone().next().is_none() {
            return;
        }
        if call.outcome.is_some() && (throws || pieces.clone().any(waits)) {
            turns.insert(turn_at(call.span.end - 1));
        }
        let conflicting =
            conflicts.iter().flat_map(|overlap| overlap.before.into_iter().chain(overlap.after));
        turns.extend(conflicting.map(|access| turn_at(access.moment)));
        if turns.is_empty() {
            turns.extend(effects.next_back().map(|piece| piece.turn));
        }
        // A wait that gives up is a reason for the call's result only if the call then ends.
        let times_out = |piece: &Piece| {
            let mut deeds = script.moments[piece.moments.clone()].iter().filter_map(what_of);
            piece.moments.end == call.span.end && deeds.any(|what| *what == What::TimeOut)
        };
        let (first, last) = (turns.first().copied(), turns.last().copied());
        turns.retain(|&turn| [first, last].contains(&Some(turn)) || opened.contains(&turn));
        for in_turn in Vec::from_iter(pieces).chunk_by(|a, b| a.turn == b.turn) {
            let turn = Some(in_turn[0].turn).filter(|turn| turns.contains(turn));
            let shows_result = turn == last && call.outcome.is_some();
            let remark = match turn {
                None => continue,
                _ if waits(in_turn[in_turn.len() - 1]) && !shows_result => Some(Remark::Waits),
                _ if shows_result && in_turn.iter().any(|piece| times_out(piece)) => Some(Remark::TimesOut),
                _ if turn != first => Some(Remark::GoesOn),
                _ => (!shows_result).then_some(Remark::Begins),
            };
            self.appearances.insert(in_turn[0].moments.start, Appearance { call: id, remark, shows_result });
        }
        self.opened.extend((!opened.is_empty()).then_some(id));
    }

    fn influences(&self, script: &Script) -> FxHashSet<usize> {
        let pieces = &script.calls.pieces;
        let acts = |piece: &&Piece| {
            self.appearances.contains_key(&piece.moments.start)
                || self.insides.range(piece.moments.clone()).next().is_some()
                || piece.scope == Scope::Own
                    && script.moments[piece.moments.clone()].iter().any(|moment| what_of(moment).is_some())
        };
        let shown: FxHashSet<_> = pieces.iter().filter(acts).map(|piece| piece.thread).collect();
        let is_read_by_user = |&moment: &usize| {
            let Some((cell, _, true)) = access_of(&script.moments[moment]) else { return false };
            let accesses = script.usage.accesses(cell);
            let later = accesses[accesses.partition_point(|access| access.moment <= moment)..].iter();
            let mut readers =
                later.take_while(|access| !access.is_write).filter(|access| shown.contains(&access.thread));
            let has_logic = !script.moments[moment].stack.iter().all(is_utility);
            !script.is_incidental(cell.object)
                && (has_logic || script.is_future(cell.object))
                && readers.any(|read| script.calls.piece_at(read.moment).scope != Scope::Background)
        };
        let silent =
            pieces.iter().filter(|piece| !shown.contains(&piece.thread) && piece.scope == Scope::Background);
        let writes = silent.flat_map(|piece| piece.moments.clone()).filter(is_read_by_user);
        let last: FxHashMap<_, _> = writes.map(|moment| (script.moments[moment].thread, moment)).collect();
        last.into_values().collect()
    }
}

/// Whether other threads run while it does.
fn is_interrupted(script: &Script, call: &Invocation) -> bool {
    script.calls.piece_at(call.span.start).turn != script.calls.piece_at(call.span.end - 1).turn
}

fn ends_turn(script: &Script, piece: &Piece) -> bool {
    piece.moments.end == script.moments.len() || script.calls.piece_at(piece.moments.end).turn != piece.turn
}

fn is_preempted(script: &Script, call: &Invocation) -> bool {
    script
        .calls
        .pieces_of(call)
        .any(|piece| ends_turn(script, piece) && !script.blocks_at(piece.moments.end - 1))
}

/// Whether the user's code runs just before or after the piece, within its call.
fn calls_back(script: &Script, call: &Invocation, piece: &Piece) -> bool {
    let begins_turn = || script.calls.piece_at(piece.moments.start - 1).turn != piece.turn;
    piece.moments.end < call.span.end && !ends_turn(script, piece)
        || piece.moments.start > call.span.start && !begins_turn()
}

/// Whether the piece does anything to which another thread could make a difference.
fn has_effect(script: &Script, names: &Names, call: &Invocation, piece: &Piece) -> bool {
    let moments = &script.moments[piece.moments.clone()];
    let is_console =
        call.callee.class.name.ends_with("/PrintStream") || call.callee.class.name.ends_with("/Console");
    let is_receivers =
        |object| call.receiver().is_none_or(|receiver| names.whole(object) == names.whole(receiver));
    let counts = |what: &What| match *what {
        What::Read(cell, _) | What::Write(cell, _) => {
            let is_field = script.view.program.field_of(cell.location).is_some();
            let is_state =
                call.is_in_jar() && is_field || !call.callee.method.is_static() && is_receivers(cell.object);
            script.is_variable(cell)
                && !script.is_incidental(cell.object)
                && (is_state || script.usage.is_written(cell))
        }
        What::Lock(lock) | What::FailToLock(lock) | What::Share(lock) | What::Inquire(lock) => {
            !script.is_incidental(lock)
        }
        What::Wait(_)
        | What::Notify(..)
        | What::Park(_)
        | What::Unpark(_)
        | What::Start(_)
        | What::Join(_) => true,
        What::Interrupt(_) | What::Choose(_) | What::Print(_) | What::Sleep | What::TimeOut => true,
        _ => false,
    };
    !(is_console && moments.iter().filter_map(what_of).any(|what| matches!(what, What::Print(_))))
        && moments.iter().filter_map(what_of).any(counts)
}
