//! Shortens a trace: folds what repeats, and leaves out the calls into jars that matter least.

use interleaf_jvm::{MethodId, What};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Kind, Scope};
use super::narrator::{Role, Row};
use super::script::Script;
use super::staging::Staging;
use super::usage::{access_of, what_of};
use crate::report::{Action, Remark, counted};

/// With the one or two rows that end it, a trace should fit a screen.
const WANTED_ROWS: usize = 23;
/// The longest run of rows that is recognised when it repeats.
const LONGEST_LOOP: usize = 16;
/// A loop is folded if that hides at least this many rows.
const LEAST_FOLDED: usize = 3;
/// A longer execution is shown by its start and its end.
const MOST_ROWS: usize = 4000;
/// This many rows on each side of a switch of threads are near it.
const NEAR: usize = 3;

/// The way to a cycle and the cycle, which is empty if there is none. Also gives how many calls were left out.
pub fn shorten(script: &Script, staging: &Staging, mut rows: Vec<Row>) -> ([Vec<Row>; 2], usize) {
    let mut left_out = FxHashSet::default();
    drop_idle_threads(script, &mut rows);
    rows = without_repeats(script, rejoined(rows));
    for need in
        [Need::Aside, Need::Preparation, Need::Unshared, Need::Influence, Need::Inside, Need::FarFromSwitch]
    {
        if rows.len() <= WANTED_ROWS {
            break;
        }
        let mut needs = needs(script, staging, &rows).into_iter();
        for row in rows.extract_if(.., |_| needs.next() == Some(need)) {
            left_out.extend(row.call());
        }
        rows = without_repeats(script, rejoined(rows));
    }
    left_out = &left_out - &rows.iter().filter_map(Row::call).collect();
    let cycle =
        rows.split_off(rows.partition_point(|row| script.cycle_start.is_none_or(|start| row.moment < start)));
    ([rows, cycle].map(without_middle), left_out.len())
}

/// A library may start or interrupt threads that then play no part.
fn drop_idle_threads(script: &Script, rows: &mut Vec<Row>) {
    let last_rows: FxHashMap<_, _> =
        rows.iter().map(|row| (script.moments[row.moment].thread, row.moment)).collect();
    rows.retain(|row| {
        let is_librarys = matches!(script.calls.piece_at(row.moment).scope, Scope::Call(id) if script.calls.invocations[&id].kind == Kind::Library);
        let other = match what_of(&script.moments[row.moment]) {
            Some(&What::Start(thread)) if row.role == Role::Aside => Some(thread),
            Some(&What::Interrupt(thread)) if is_librarys && !matches!(row.role, Role::Call(_)) => script.view.thread_index(thread),
            _ => return true,
        };
        other.and_then(|thread| last_rows.get(&thread)).is_some_and(|&last| last > row.moment)
    });
}

/// Why a row could be done without, the least needed first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Aside,
    /// A call made before a second thread runs the user's code.
    Preparation,
    /// A call that touches nothing that another thread does.
    Unshared,
    Influence,
    /// An access to a library's own variable. The call that it belongs to still shows where it was interrupted.
    Inside,
    FarFromSwitch,
    Essential,
}

fn needs(script: &Script, staging: &Staging, rows: &[Row]) -> Vec<Need> {
    let thread = |row: &Row| script.moments[row.moment].thread;
    let others: FxHashSet<_> = rows.iter().filter(|row| row.role != Role::Influence).map(thread).collect();
    let starts_another =
        |moment| matches!(what_of(moment), Some(What::Start(started)) if others.contains(started));
    let alone_until = script.moments.iter().position(starts_another).unwrap_or_default();
    let need = |(index, row): (usize, &Row)| match row.role {
        Role::Aside => Need::Aside,
        Role::Influence => Need::Influence,
        Role::Inside if staging.collisions.contains(&row.moment) => Need::Inside,
        Role::Call(id) if script.calls.invocations[&id].is_in_jar() && !staging.opened.contains(&id) => {
            let call = &script.calls.invocations[&id];
            let mut moments =
                script.calls.pieces_of(call).flat_map(|piece| &script.moments[piece.moments.clone()]);
            let around = &rows[index.saturating_sub(NEAR)..rows.len().min(index + NEAR + 1)];
            if call.outcome.is_none() || index + 2 >= rows.len() {
                Need::Essential
            } else if call.span.end <= alone_until {
                Need::Preparation
            } else if !moments
                .any(|moment| access_of(moment).is_some_and(|(cell, ..)| script.usage.is_contended(cell)))
            {
                Need::Unshared
            } else if around.iter().all(|other| thread(other) == thread(row)) {
                Need::FarFromSwitch
            } else {
                Need::Essential
            }
        }
        _ => Need::Essential,
    };
    rows.iter().enumerate().map(need).collect()
}

/// A call whose rows have nothing between them is one row.
fn rejoined(mut rows: Vec<Row>) -> Vec<Row> {
    let mut firsts: FxHashMap<_, _> =
        rows.iter().rev().filter_map(|row| Some((row.call()?, row.moment))).collect();
    rows.dedup_by(|later, earlier| {
        let Some(id) = later.call().filter(|_| later.role == earlier.role) else { return false };
        if let Action::Call { call, .. } = &mut later.action
            && firsts[&id] == earlier.moment
        {
            call.remark.take_if(|remark| *remark == Remark::GoesOn);
            firsts.insert(id, later.moment);
        }
        std::mem::swap(later, earlier);
        true
    });
    rows
}

fn without_repeats(script: &Script, mut rows: Vec<Row>) -> Vec<Row> {
    let mut cycle =
        rows.split_off(rows.partition_point(|row| script.cycle_start.is_none_or(|start| row.moment < start)));
    let is_same = |a: &Row, b: &Row| a.action == b.action && place(script, a) == place(script, b);
    let has_period = |&period: &usize| cycle.iter().zip(&cycle[period..]).all(|(a, b)| is_same(a, b));
    // It repeats for ever anyway.
    if let Some(period) = (1..=LONGEST_LOOP.min(cycle.len() / 2)).find(has_period) {
        cycle.truncate(period);
    }
    [rows, cycle].into_iter().flat_map(|rows| folded(rows, &is_same)).collect()
}

/// The thread, and its line in the user's code.
fn place(script: &Script, row: &Row) -> (u32, Option<(MethodId, Option<u16>)>) {
    let moment = &script.moments[row.moment];
    let at = moment.stack.iter().find(|frame| frame.is_own).map(|frame| frame.position);
    (moment.thread, at.map(|at| (at.method.id, at.line)))
}

/// Keeps the first round of each loop, with a note for the others.
fn folded(rows: Vec<Row>, is_same: &dyn Fn(&Row, &Row) -> bool) -> Vec<Row> {
    let (mut rest, mut kept) = (rows.into_iter(), Vec::new());
    while !rest.as_slice().is_empty() {
        let ahead = rest.as_slice();
        let repeats = |period: usize| {
            let rounds =
                ahead.iter().zip(ahead.get(period..)?).take_while(|(a, b)| is_same(a, b)).count() / period;
            (rounds >= 2 && rounds * period >= LEAST_FOLDED).then_some((period, rounds))
        };
        let Some((period, rounds)) = (1..=LONGEST_LOOP).find_map(repeats) else {
            kept.extend(rest.next());
            continue;
        };
        kept.extend(rest.by_ref().take(period));
        let last = rest.nth(period * rounds - 1).expect("it was counted");
        let what = if period == 1 { "the same".into() } else { format!("the same {period} actions") };
        let action = Action::Note { text: format!("… {what}, {}", counted(rounds, "more time")) };
        kept.push(Row { action, role: Role::Own, ..last });
    }
    kept
}

fn without_middle(mut rows: Vec<Row>) -> Vec<Row> {
    if rows.len() > MOST_ROWS {
        let kept = MOST_ROWS / 4;
        let left_out = rows.drain(kept..rows.len() - (MOST_ROWS - kept)).count();
        rows[kept - 1].action =
            Action::Note { text: format!("… at least {} actions left out …", left_out + 1) };
    }
    rows
}
