//! What each thread is doing after each step: whether it could run, and else what it waits for.

use std::collections::BTreeSet;

use interleaf_jvm::{Moment, Ref, Until, What};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Kind;
use super::draft::{Draft, stack_depth};
use super::execution::Pause;
use super::ownership::entry_of;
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
    /// At the end of the machine's current step.
    stuck: &'a [u32],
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
            scene.stuck = &stride.stuck;
            scene.pauses.extend(stride.pause.as_ref().map(|pause| (stride.choice.thread, pause)));
        }
        let is_in_mid_stride = strides.peek().filter(|stride| stride.moments.start < end);
        if let Some(stride) = is_in_mid_stride {
            scene.pauses.remove(&stride.choice.thread);
        }
        for &thread in &lanes {
            let mut standing = scene.standing(draft, thread, thread == running);
            if let Some(Action::Blocked { on }) =
                draft.error.trace.steps[index].actions.last().filter(|_| thread == running)
            {
                (standing.state, standing.is_waiting) = (format!("waits {on}"), true);
            }
            let place = scene
                .pauses
                .get(&thread)
                .map(|pause| pause.moment)
                .filter(|_| !scene.ended.contains(&thread));
            if said.insert(thread, (place, standing.state.clone())) != Some((place, standing.state.clone())) {
                let stack = place.map_or(&[][..], |moment| &script.moments[moment].stack);
                let own = stack.iter().position(|frame| frame.is_own).unwrap_or(stack.len());
                standing.stack = draft.frames(&stack[own..], depth, false);
                draft.error.trace.steps[index].standings.push(standing);
            }
        }
    }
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

    /// Without its stack.
    fn standing(&self, draft: &mut Draft, thread: u32, is_running: bool) -> Standing {
        let (script, names) = (draft.script, &mut draft.names);
        let standing = |state: &str, is_waiting| Standing {
            thread: thread as usize,
            state: state.into(),
            is_waiting,
            ..Standing::default()
        };
        let pause = match self.pauses.get(&thread) {
            _ if self.ended.contains(&thread) => return standing("ended", false),
            Some(pause) => pause,
            None if is_running => return standing("running", false),
            None if self.started.contains(&thread) => return standing("ready to begin", false),
            None => return standing("not started", false),
        };
        let call = entry_of(&script.moments[pause.moment].stack)
            .and_then(|entry| script.calls.invocations.get(&entry.call?));
        let inside = call
            .filter(|call| call.kind == Kind::Library)
            .map(|call| wording::call(script, names, call).expression());
        let is_stuck = self.stuck.contains(&thread);
        match (pause.until, inside) {
            (_, Some(call)) if is_stuck => standing(&format!("waits in {call}"), true),
            (_, Some(call)) => standing(&format!("ready, in {call}"), false),
            (Until::Notified(_), _) if is_stuck && !self.woken.contains(&thread) => {
                standing(&format!("waits on {}", names.object(pause.waits_on.unwrap_or_default())), true)
            }
            (Until::Notified(lock) | Until::Unlocked(lock), _) => {
                let (name, owner) =
                    (names.object(lock), self.owners.get(&lock).filter(|&&owner| owner != thread));
                let opening = match pause.until {
                    Until::Notified(_) if self.woken.contains(&thread) => "woken, and wants",
                    Until::Notified(_) => "may stop waiting, and then wants",
                    _ => "wants",
                };
                let holder =
                    owner.map_or("which is free".into(), |&owner| format!("held by {}", names.thread(owner)));
                Standing {
                    wants: Some(name.clone()),
                    ..standing(&format!("{opening} {name}, {holder}"), owner.is_some())
                }
            }
            (Until::Ended(other), _) if !self.ended.contains(&other) => {
                standing(&format!("waits for {} to end", names.thread(other)), true)
            }
            (Until::Ended(_), _) => standing("ready", false),
            (Until::Last, _) => standing("waits for the other threads to end", true),
            _ if is_stuck => standing("waits", true),
            _ => standing(if is_running { "running" } else { "ready" }, false),
        }
    }
}
