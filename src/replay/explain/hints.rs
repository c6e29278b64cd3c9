//! Points at the steps that most likely matter. A hint states only what the trace shows.

use crate::report::{Action, Call, Counterexample, Remark, Trace};

/// How many actions back a hint looks.
const HORIZON: usize = 1000;

struct Deed<'a> {
    step: usize,
    thread: usize,
    action: &'a Action,
}

/// A sentence, and the steps that it is about.
pub struct Hint {
    text: String,
    steps: Vec<usize>,
}

pub fn add(hint: Option<Hint>, error: &mut Counterexample) {
    let Some(Hint { text, steps }) = hint else { return };
    steps.into_iter().for_each(|step| error.trace.steps[step].marked = true);
    error.notes.push(text);
}

fn deeds(trace: &Trace) -> Vec<Deed<'_>> {
    let steps = trace.steps.iter().enumerate();
    let mut deeds: Vec<_> = steps
        .flat_map(|(index, step)| {
            let actions = step.actions.iter().flat_map(|action| match action {
                Action::Call { accesses, .. } if !accesses.is_empty() => accesses,
                _ => std::slice::from_ref(action),
            });
            actions.map(move |action| Deed { step: index, thread: step.thread, action })
        })
        .collect();
    deeds.split_off(deeds.len().saturating_sub(HORIZON))
}

impl Deed<'_> {
    fn call(&self) -> Option<&Call> {
        if let Action::Call { call, .. } = self.action { Some(call) } else { None }
    }

    fn waits(&self) -> bool {
        matches!(self.action, Action::Wait { .. } | Action::Join { .. })
            || self.call().is_some_and(|call| call.remark == Some(Remark::Waits))
    }

    /// The location, its value, and whether it is written.
    fn access(&self) -> Option<(&str, &str, bool)> {
        match self.action {
            Action::Read { location, value } => Some((location, value, false)),
            Action::Write { location, value } => Some((location, value, true)),
            _ => None,
        }
    }
}

/// The latest sign that one thread's work has come between two parts of another's.
pub fn interference(trace: &Trace) -> Option<Hint> {
    let deeds = deeds(trace);
    let latest = |pattern: fn(&Trace, &[Deed], &Deed) -> Option<Hint>| {
        (0..deeds.len()).rev().find_map(|index| pattern(trace, &deeds[..index], &deeds[index]))
    };
    latest(overtaken_write).or_else(|| latest(replaced_write)).or_else(|| latest(overtaken_call))
}

/// A thread writes a location, another overwrites it, and the first reads that.
fn replaced_write(trace: &Trace, before: &[Deed], read: &Deed) -> Option<Hint> {
    let (location, seen, false) = read.access()? else { return None };
    let mut history = before.iter().rev().filter(|deed| {
        deed.access().is_some_and(|(other, _, is_write)| other == location && is_write)
            || deed.thread == read.thread && deed.waits()
    });
    let change = history.next().filter(|deed| deed.thread != read.thread)?;
    let own = history.find(|deed| deed.thread == read.thread)?;
    let written = Some(own.access()?.1).filter(|&written| written != seen)?;
    let (victim, other) = (&trace.threads[read.thread], &trace.threads[change.thread]);
    let steps = [own.step, change.step, read.step];
    let [first, second, third] = steps.map(|step| step + 1);
    let text = format!(
        "{victim} wrote {location} = {written} in step {first}. Then {other} made it {seen} in step {second}, \
         and {victim} read that in step {third}."
    );
    Some(Hint { text, steps: steps.into() })
}

/// A thread calls an object twice, or is in the middle of a call, while another calls it too.
fn overtaken_call(trace: &Trace, before: &[Deed], later: &Deed) -> Option<Hint> {
    let call = later.call()?;
    let on_receiver = |deed: &&Deed| deed.call().is_some_and(|other| other.receiver == call.receiver);
    let index = before
        .iter()
        .rposition(|deed| deed.thread == later.thread && (on_receiver(&deed) || deed.waits()))?;
    let earlier = &before[index];
    let first_call = earlier.call().filter(|call| call.remark != Some(Remark::Waits))?;
    let intruders = before[index + 1..].iter().filter(on_receiver);
    let intruder = intruders.max_by_key(|deed| deed.call().is_some_and(|call| call.is_change))?;
    let (victim, other) = (&trace.threads[later.thread], &trace.threads[intruder.thread]);
    let steps = [earlier.step, intruder.step, later.step];
    let [first, second, third] = steps.map(|step| step + 1);
    let (own, theirs) = (call.expression(), intruder.call()?.expression());
    let place = match call.remark {
        Some(Remark::GoesOn) => {
            format!("in the middle of {victim}'s {own}, which runs from step {first} to step {third}")
        }
        _ => format!(
            "between {victim}'s {} in step {first} and its {own} in step {third}",
            first_call.expression()
        ),
    };
    Some(Hint { text: format!("{other} called {theirs} in step {second}, {place}."), steps: steps.into() })
}

/// A thread reads a location, another changes it, and the first goes on to write it.
fn overtaken_write(trace: &Trace, before: &[Deed], write: &Deed) -> Option<Hint> {
    let (location, _, true) = write.access()? else { return None };
    let is_about_it = |deed: &&Deed| {
        deed.access().is_some_and(|access| access.0 == location)
            || deed.thread == write.thread && deed.waits()
    };
    let mut history = before.iter().rev().filter(is_about_it).peekable();
    let is_own_read =
        |deed: &&Deed| deed.thread == write.thread && deed.access().is_some_and(|access| !access.2);
    let reread = history.next_if(is_own_read);
    let mut change = None;
    let read = loop {
        match history.next()? {
            deed if deed.thread == write.thread => break Some(deed).filter(is_own_read)?,
            deed if deed.access()?.2 => change = change.or(Some(deed)),
            _ => {}
        }
    };
    let change = change?;
    let (seen, changed) = (read.access()?.1, change.access()?.1);
    // To read again at the same place is to retry, not to act on an old value.
    let is_retry = reread.is_some_and(|again| trace.steps[again.step].is_at_line_of(&trace.steps[read.step]));
    if seen == changed || is_retry {
        return None;
    }
    let (victim, other) = (&trace.threads[write.thread], &trace.threads[change.thread]);
    let steps = [read.step, change.step, write.step];
    let [first, second, third] = steps.map(|step| step + 1);
    let ending =
        if reread.is_some() { "went on to change it too" } else { "overwrote that without reading it" };
    let text = format!(
        "{victim} read {location} = {seen} in step {first}. Then {other} made it {changed} in step {second}, \
         and {victim} {ending} in step {third}."
    );
    Some(Hint { text, steps: steps.into() })
}

/// The last notice on `queue`, which `waiter` is stuck on, if it came too early or woke another thread.
pub fn missed_notice(trace: &Trace, waiter: usize, queue: &str) -> Option<Hint> {
    let deeds = deeds(trace);
    let is_wait =
        |deed: &&Deed| deed.thread == waiter && matches!(deed.action, Action::Wait { on } if on == queue);
    let wait = deeds.iter().rfind(is_wait)?;
    let (notice, woken) = deeds.iter().rev().find_map(|deed| match deed.action {
        Action::Notify { on, woken } if on == queue => Some((deed, woken)),
        _ => None,
    })?;
    let (sender, waiter, number) = (&trace.threads[notice.thread], &trace.threads[waiter], notice.step + 1);
    let text = match woken.as_slice() {
        [] => format!(
            "{sender} notified {queue} in step {number}, before {waiter} began to wait in step {}.",
            wait.step + 1
        ),
        [other] if notice.step > wait.step => {
            format!(
                "The last notice on {queue}, from {sender} in step {number}, woke {other} and not {waiter}."
            )
        }
        _ => return None,
    };
    Some(Hint { text, steps: vec![notice.step, wait.step] })
}
