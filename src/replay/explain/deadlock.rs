//! Deadlocks and hangs.

use interleaf_jvm::{Moment, ThreadView, Until, What};
use interleaf_listeners::Hang;
use rustc_hash::FxHashSet;

use super::hints;
use super::stalls::{self, Wish};
use crate::replay::calls::{Kind, Scope};
use crate::replay::draft::Draft;
use crate::replay::ownership::Own;
use crate::replay::script::Script;
use crate::replay::usage::what_of;
use crate::report::{Action, Explanation, Remark, Stall, listed};

/// Threads that a summary names.
const MOST_NAMED: usize = 4;

/// The moments inside libraries at which a thread took the lock, or began the initialiser, that another is stuck at.
pub fn obstacles_in_libraries(script: &Script, own: &Own) -> Vec<usize> {
    let view = script.view;
    let stuck: FxHashSet<_> = view.stuck_threads().collect();
    let obstacle = |thread: ThreadView| {
        let (object, holder) =
            (thread.blocked_on?, thread.blocked_by.filter(|holder| stuck.contains(holder))?);
        let takes_it = |moment: &Moment| {
            moment.thread == holder
                && matches!(what_of(moment), Some(&(What::Lock(it) | What::Initialize(it))) if it == object)
        };
        let moment = script.moments.iter().rposition(takes_it)?;
        let is_inside = match script.calls.piece_at(moment).scope {
            Scope::Call(id) => {
                matches!(script.calls.invocations[&id].kind, Kind::Library | Kind::Transparent)
            }
            Scope::Own => {
                matches!(what_of(&script.moments[moment]), Some(&What::Initialize(mirror)) if !own.has(view.mirrored(mirror).id))
            }
            Scope::Background => true,
        };
        is_inside.then_some(moment)
    };
    view.live_threads().filter(|thread| !thread.can_run).filter_map(obstacle).collect()
}

pub fn explain(draft: &mut Draft, hang: Option<&Hang>) {
    let is_idle_daemon =
        |thread: &ThreadView| thread.is_daemon && !thread.stack.iter().any(|at| at.is_users());
    let is_stuck = |thread: &ThreadView| match hang {
        Some(hang) => hang.standstill.threads.iter().any(|stuck| stuck.index == thread.index),
        None => !thread.can_run && !is_idle_daemon(thread),
    };
    let stuck: Vec<_> = draft.script.view.live_threads().filter(is_stuck).collect();
    let polls = |thread: &ThreadView| hang.is_some_and(|hang| hang.pollers.contains(&thread.index));
    let wish = |thread: &ThreadView| {
        (
            thread.index,
            if polls(thread) { stalls::pollers_wish(draft, thread) } else { stalls::wish(draft, thread) },
        )
    };
    let wishes: Vec<_> = stuck.iter().map(wish).collect();
    let cycle = stalls::cycle(&wishes);
    let is_ring_of_locks = wishes.iter().all(|(thread, wish)| wish.is_lock || !cycle.contains(thread));

    let mut order: Vec<_> = stuck.iter().zip(wishes).map(|(thread, (_, wish))| (thread, wish)).collect();
    order.sort_by_key(|(thread, wish)| {
        let place_in_cycle = cycle.iter().position(|&index| index == thread.index);
        (
            !thread.in_atomic_section,
            place_in_cycle.unwrap_or(usize::MAX),
            is_joining(thread),
            !wish.threads.is_empty(),
        )
    });
    let mut stalls = Vec::new();
    for (thread, wish) in order {
        let is_bystander = !cycle.contains(&thread.index) && (is_joining(thread) || !cycle.is_empty());
        if !is_bystander && !polls(thread) {
            show_stall(draft, thread, &wish);
        }
        let (holds, place) = (draft.hold_names(thread.index), draft.place(&draft.stack_of(thread.index)));
        stalls.push(Stall { thread: draft.names.thread(thread.index), holds, waits: wish.phrase(), place });
    }

    let cycle: Vec<_> = cycle.iter().map(|&thread| draft.names.thread(thread)).collect();
    let Some(Stall { thread, waits, holds, .. }) = stalls.first() else { return };
    let members = if cycle.len() > MOST_NAMED { format!("{} threads", cycle.len()) } else { listed(&cycle) };
    draft.error.summary = match cycle.len() {
        _ if let Some(hang) = hang => {
            format!("Hang: {thread} waits {waits}. {}", stalls::why_it_hangs(&draft.names, hang))
        }
        _ if stuck.iter().any(|thread| thread.in_atomic_section) => {
            format!(
                "Deadlock: {thread} waits {waits}, inside an atomic section in which no other thread may run."
            )
        }
        0 if !holds.is_empty() => {
            format!(
                "Deadlock: {thread} waits {waits} while it holds {}, and no thread can go on.",
                listed(holds)
            )
        }
        0 => format!("Deadlock: {thread} waits {waits}, and no thread can go on."),
        1 => format!("Deadlock: {thread} waits {waits}."),
        2 if is_ring_of_locks => format!("Deadlock: {members} each hold a lock that the other needs."),
        _ if is_ring_of_locks => format!("Deadlock: {members} each wait for a lock that the next one holds."),
        _ => format!("Deadlock: {members} wait for each other."),
    };
    let cycle = if cycle.len() > 1 { cycle } else { Vec::new() };
    draft.error.explanation = Some(Explanation::Deadlock { stalls, cycle });
}

/// Marks the wait that a thread never leaves, or adds a step for what it is stuck at.
fn show_stall(draft: &mut Draft, thread: &ThreadView, wish: &Wish) {
    let last = draft.error.trace.steps.iter_mut().rfind(|step| step.thread == thread.index as usize);
    let waiting = last.and_then(|step| match step.actions.last()? {
        Action::Wait { on } if thread.waits_on.is_some() => Some((Some(on.clone()), step)),
        Action::Call { call, .. } if call.remark == Some(Remark::Waits) && thread.blocked_by.is_none() => {
            Some((None, step))
        }
        _ => None,
    });
    let Some((queue, step)) = waiting else {
        let (stack, on) = (draft.stack_of(thread.index), wish.goal.clone());
        return draft.add_step(thread.index, &stack, Action::Blocked { on }, true);
    };
    step.marked = true;
    if let Some(queue) = queue.filter(|_| draft.error.notes.is_empty()) {
        hints::add(hints::missed_notice(&draft.error.trace, thread.index as usize, &queue), &mut draft.error);
    }
}

pub fn is_joining(thread: &ThreadView) -> bool {
    matches!(thread.need.until, Until::Ended(_) | Until::Last)
}
