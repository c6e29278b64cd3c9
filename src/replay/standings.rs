//! What each thread is doing after each step: whether it could run, and else what it waits for.

use std::collections::BTreeSet;

use interleaf_jvm::{CallId, Moment, Ref, Until, What};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Kind;
use super::draft::{Draft, stack_depth};
use super::execution::Pause;
use super::ownership::entry_of;
use super::script::Script;
use super::usage::what_of;
use super::wording;
use crate::report::{Action, Standing};

/// The threads and locks as the moments so far have left them.
#[derive(Default)]
struct Scene<'a> {
    owners: FxHashMap<Ref, u32>,
    started: FxHashSet<u32>,
    ended: FxHashSet<u32>,
    /// Those that have had a notice since they began to wait.
    woken: FxHashSet<u32>,
    pauses: FxHashMap<u32, &'a Pause>,
    /// As of the machine's last whole step.
    stuck: FxHashSet<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    /// In words, and whether that is a wait.
    Simply(&'static str, bool),
    InCall {
        call: CallId,
        is_stuck: bool,
    },
    WaitsOn(Ref),
    Wants {
        opening: &'static str,
        lock: Ref,
        owner: Option<u32>,
    },
    Joins(u32),
}

/// Gives each step the standings that have changed with it.
pub fn add(draft: &mut Draft) {
    let (script, execution) = (draft.script, draft.execution);
    let lanes: BTreeSet<_> = draft.error.trace.steps.iter().map(|step| step.thread as u32).collect();
    let mut scene = Scene { started: FxHashSet::from_iter([0]), ..Scene::default() };
    scene.owners.extend(execution.first_locks.iter().map(|&lock| (lock, 0)));
    let (mut strides, mut next) = (execution.strides.iter().peekable(), 0);
    let (mut said, depth) = (FxHashMap::default(), stack_depth(draft.origins.len()));
    for index in 0..draft.origins.len() {
        let (running, end) = (draft.error.trace.steps[index].thread as u32, end_of_step(draft, index));
        script.moments[next.min(end)..end].iter().for_each(|moment| scene.follow(moment));
        next = next.max(end);
        while let Some(stride) = strides.next_if(|stride| stride.moments.end <= end) {
            for &thread in &stride.toggled {
                if !scene.stuck.remove(&thread) {
                    scene.stuck.insert(thread);
                }
            }
            scene.pauses.extend(stride.pause.as_ref().map(|pause| (stride.choice.thread, pause)));
        }
        let is_in_mid_stride = strides.peek().filter(|stride| stride.moments.start < end);
        if let Some(stride) = is_in_mid_stride {
            scene.pauses.remove(&stride.choice.thread);
        }
        for &thread in &lanes {
            let blocked = match draft.error.trace.steps[index].actions.last() {
                Some(Action::Blocked { on }) if thread == running => Some(format!("waits {on}")),
                _ => None,
            };
            let place = scene
                .pauses
                .get(&thread)
                .map(|pause| pause.moment)
                .filter(|_| !scene.ended.contains(&thread));
            let doing = scene.doing(script, thread, thread == running);
            if said.insert(thread, (place, doing)) == Some((place, doing)) && blocked.is_none() {
                continue;
            }
            let mut standing = Standing { thread: thread as usize, ..describe(draft, doing) };
            if let Some(state) = blocked {
                (standing.state, standing.is_waiting) = (state, true);
            }
            let stack = place.map_or(&[][..], |moment| &script.moments[moment].stack);
            let own = stack.iter().position(|frame| frame.is_own).unwrap_or(stack.len());
            standing.stack = draft.frames(&stack[own..], depth, false);
            draft.error.trace.steps[index].standings.push(standing);
        }
    }
}

/// Without its thread and its stack.
fn describe(Draft { script, names, .. }: &mut Draft, doing: Doing) -> Standing {
    let mut wants = None;
    let (state, is_waiting) = match doing {
        Doing::Simply(state, is_waiting) => (state.into(), is_waiting),
        Doing::InCall { call, is_stuck } => {
            let call = wording::call(script, names, &script.calls.invocations[&call]).expression();
            (format!("{} in {call}", if is_stuck { "waits" } else { "ready," }), is_stuck)
        }
        Doing::WaitsOn(queue) => (format!("waits on {}", names.object(queue)), true),
        Doing::Wants { opening, lock, owner } => {
            let holder =
                owner.map_or("which is free".into(), |owner| format!("held by {}", names.thread(owner)));
            (format!("{opening} {}, {holder}", wants.insert(names.object(lock))), owner.is_some())
        }
        Doing::Joins(other) => (format!("waits for {} to end", names.thread(other)), true),
    };
    Standing { state, is_waiting, wants, ..Standing::default() }
}

/// The first moment that is still to come. The last step of a turn takes in the rest of that.
fn end_of_step(draft: &Draft, index: usize) -> usize {
    let (calls, last) = (&draft.script.calls, draft.origins[index].moments.1);
    let count = draft.script.moments.len();
    if last >= count {
        return count;
    }
    let turn = calls.piece_at(last).turn;
    let turn_end = calls.pieces[calls.pieces.partition_point(|piece| piece.turn <= turn) - 1].moments.end;
    draft.origins.get(index + 1).map_or(turn_end, |next| next.moments.0.clamp(last + 1, turn_end))
}

impl Scene<'_> {
    fn follow(&mut self, moment: &Moment) {
        match what_of(moment) {
            Some(&What::Lock(lock)) => self.owners.extend([(lock, moment.thread)]),
            Some(What::Unlock(lock)) => drop(self.owners.remove(lock)),
            Some(&What::Start(thread)) => self.started.extend([thread]),
            Some(What::End) => self.ended.extend([moment.thread]),
            Some(What::Wait(_)) => drop(self.woken.remove(&moment.thread)),
            Some(What::Notify(_, woken)) => self.woken.extend(woken),
            _ => {}
        }
    }

    fn doing(&self, script: &Script, thread: u32, is_running: bool) -> Doing {
        let pause = match self.pauses.get(&thread) {
            _ if self.ended.contains(&thread) => return Doing::Simply("ended", false),
            Some(pause) => pause,
            None if is_running => return Doing::Simply("running", false),
            None if self.started.contains(&thread) => return Doing::Simply("ready to begin", false),
            None => return Doing::Simply("not started", false),
        };
        let (is_stuck, is_woken) = (self.stuck.contains(&thread), self.woken.contains(&thread));
        let is_librarys =
            |call: &CallId| script.calls.invocations.get(call).is_some_and(|call| call.kind == Kind::Library);
        if let Some(call) =
            entry_of(&script.moments[pause.moment].stack).and_then(|entry| entry.call).filter(is_librarys)
        {
            return Doing::InCall { call, is_stuck };
        }
        let wants = |opening, lock| Doing::Wants {
            opening,
            lock,
            owner: self.owners.get(&lock).copied().filter(|&owner| owner != thread),
        };
        match pause.until {
            Until::Notified(lock) if is_woken => wants("woken, and wants", lock),
            Until::Notified(_) if is_stuck => Doing::WaitsOn(pause.waits_on.unwrap_or_default()),
            Until::Notified(lock) => wants("may stop waiting, and then wants", lock),
            Until::Unlocked(lock) => wants("wants", lock),
            Until::Ended(other) if !self.ended.contains(&other) => Doing::Joins(other),
            Until::Ended(_) => Doing::Simply("ready", false),
            Until::Last => Doing::Simply("waits for the other threads to end", true),
            _ if is_stuck => Doing::Simply("waits", true),
            _ => Doing::Simply(if is_running { "running" } else { "ready" }, false),
        }
    }
}
