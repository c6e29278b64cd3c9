//! Says what a stuck thread waits for, in the user's terms.

use interleaf_jvm::{Activation, Cell, Moment, Ref, ThreadView, Until, What, ring_from};
use interleaf_listeners::{Cause, Hang};

use crate::replay::calls::Kind;
use crate::replay::draft::Draft;
use crate::replay::names::{LOCKS, Names, simple_name};
use crate::replay::ownership::entry_of;
use crate::replay::usage::{access_of, what_of};
use crate::replay::wording::receiver_of;
use crate::report::listed;

/// What a thread waits for.
pub struct Wish {
    /// Completes the phrase "waits ...", as `for Fork#2` does.
    pub goal: String,
    /// Why that is not to be had, such as `held by left`.
    pub obstacle: Option<String>,
    /// The threads that could grant it, where that is known.
    pub threads: Vec<u32>,
    pub is_lock: bool,
}

impl Wish {
    fn new(goal: String, thread: Option<u32>) -> Self {
        Self { goal, obstacle: None, threads: thread.into_iter().collect(), is_lock: false }
    }

    /// The goal, and then the obstacle.
    pub fn phrase(&self) -> String {
        self.obstacle.iter().fold(self.goal.clone(), |goal, obstacle| format!("{goal}, {obstacle}"))
    }
}

pub fn wish(draft: &mut Draft, thread: &ThreadView) -> Wish {
    let view = draft.script.view;
    let stack = draft.stack_of(thread.index);
    let entry = entry_of(&stack);
    let runs = |method: &str| thread.stack.iter().any(|at| !at.is_users() && at.method.name == method);
    let object = thread.waits_on.or(thread.blocked_on).unwrap_or_default();
    let class = if object.is_null() { "" } else { &view.class_of(object).name };
    let goal = match thread.need.until {
        Until::Ended(other) => format!("for {} to end", draft.names.thread(other)),
        Until::Last => "for the other threads to end".to_owned(),
        Until::Initialized(mirror) => {
            let other = thread.blocked_by.map(|other| draft.names.thread(other)).unwrap_or_default();
            format!("for {other} to finish initialising {}", simple_name(view, view.mirrored(mirror)))
        }
        _ if runs("getTask") || runs("awaitWork") => {
            "for its pool to give it a task or be shut down".to_owned()
        }
        _ if thread.blocked_by.is_some() => return lock_wish(draft, thread, entry, object),
        Until::Unparked(_) if class.starts_with(LOCKS) && class.ends_with("Sync") => {
            return lock_wish(draft, thread, entry, object);
        }
        _ if class.contains("/CountDownLatch") => {
            let count = view.field_value(object, "state").map(|count| draft.names.value(count));
            format!("for {} to count down from {}", draft.names.object(object), count.unwrap_or_default())
        }
        _ if class.contains("/Semaphore") => format!("for a permit of {}", draft.names.object(object)),
        _ if class.ends_with("/FutureTask") => return task_wish(draft, object),
        _ => match entry {
            Some(entry) if Kind::of(&entry.position) != Kind::Primitive => call_wish(draft, thread, entry),
            _ if thread.waits_on.is_none() => "to be unparked".to_owned(),
            _ if class.starts_with(LOCKS) => format!("for a signal on {}", draft.names.object(object)),
            _ => format!("for a notify on {}", draft.names.object(object)),
        },
    };
    Wish::new(goal, thread.blocked_by)
}

/// For a thread that goes round a loop in the execution's cycle.
pub fn pollers_wish(draft: &mut Draft, thread: &ThreadView) -> Wish {
    let script = draft.script;
    let (way, cycle) = script.moments.split_at(script.cycle_start.unwrap_or_default());
    let polled = cycle.iter().filter(|moment| moment.thread == thread.index).filter_map(|moment| {
        match access_of(moment) {
            Some((cell, _, false)) if script.is_variable(cell) => Some((cell, entry_of(&moment.stack))),
            _ => None,
        }
    });
    let missed =
        cycle.iter().filter(|moment| moment.thread == thread.index).find_map(|moment| {
            match what_of(moment) {
                Some(&What::Miss { cell, newer, .. }) => Some((cell, newer)),
                _ => None,
            }
        });
    if let Some((cell, newer)) = missed {
        let (variable, newer) = (draft.names.location(cell), draft.names.value_in(cell, newer));
        return Wish::new(format!("in a loop, and never sees that {variable} has become {newer}"), None);
    }
    let changes = |&(cell, _): &(Cell, _)| script.usage.is_written(cell);
    let Some((cell, call)) = polled.clone().find(changes).or(polled.clone().find(|read| read.1.is_none()))
    else {
        return Wish::new("in a loop that it never leaves".into(), None);
    };
    let goal = match call {
        Some(call) => format!("in a loop that calls {}()", call.position.method.name),
        None => {
            let value = draft.names.value_in(cell, draft.script.view.value_at(cell));
            format!("in a loop for {} to change from {value}", draft.names.location(cell))
        }
    };
    let writes = |moment: &&Moment| matches!(access_of(moment), Some((written, _, true)) if written == cell);
    let writer = way.iter().rfind(writes).map(|write| write.thread).filter(|_| call.is_none());
    let obstacle = writer.map(|writer| match draft.script.view.thread(writer) {
        _ if writer == thread.index => "which it wrote last itself".into(),
        Some(_) => format!("which {} wrote last", draft.names.thread(writer)),
        None => format!("which {} wrote last before it ended", draft.names.thread(writer)),
    });
    Wish { obstacle, ..Wish::new(goal, None) }
}

/// The sentences that follow the one on a hang's first thread.
pub fn why_it_hangs(names: &Names, hang: &Hang) -> String {
    let runners = listed(&hang.runners.iter().map(|&thread| names.thread(thread)).collect::<Vec<_>>());
    let others = match (hang.runners.len(), hang.only_ticks) {
        (0, _) => String::new(),
        (1, true) => format!("{runners} only ticks. "),
        (_, true) => format!("{runners} only tick. "),
        (1, false) => format!("{runners} works on, but never frees it. "),
        (_, false) => format!("{runners} work on, but never free it. "),
    };
    let cause = match hang.cause {
        Cause::AnotherExecutionEnds => "No schedule ends from here, though others do",
        Cause::NothingChanges => "No execution of this program ends, and nothing changes any more",
        Cause::AnotherExecutionGoesOn => "No execution of this program ends, but in others it goes on",
    };
    format!("{others}{cause} (check.hangs=false allows that).")
}

fn lock_wish(draft: &mut Draft, thread: &ThreadView, entry: Option<&Activation>, lock: Ref) -> Wish {
    let mut threads: Vec<_> = draft.holds.holders(lock).chain(thread.blocked_by).collect();
    threads.sort_unstable();
    threads.dedup();
    let describe = |&holder: &u32| match draft.script.view.thread(holder) {
        _ if holder == thread.index => "itself".to_owned(),
        Some(_) => draft.names.thread(holder),
        None => format!("{}, which has ended", draft.names.thread(holder)),
    };
    let holders = listed(&threads.iter().map(describe).collect::<Vec<_>>());
    let side = match entry.and_then(|entry| entry.position.class.name.rsplit('$').next()) {
        Some("ReadLock") => "the read lock of ",
        Some("WriteLock") => "the write lock of ",
        _ => "",
    };
    let obstacle = (!threads.is_empty()).then(|| format!("held by {holders}"));
    Wish { goal: format!("for {side}{}", draft.names.object(lock)), obstacle, threads, is_lock: true }
}

fn task_wish(draft: &mut Draft, task: Ref) -> Wish {
    let view = draft.script.view;
    let runner = view.field_object(task, "runner").and_then(|runner| view.thread_index(runner));
    let who = runner.map_or_else(|| "no thread".to_owned(), |runner| draft.names.thread(runner));
    let goal = format!("for the result of {}", draft.names.object(task));
    Wish { obstacle: Some(format!("which {who} is running")), ..Wish::new(goal, runner) }
}

fn call_wish(draft: &mut Draft, thread: &ThreadView, entry: &Activation) -> String {
    let (script, class, method) = (draft.script, entry.position.class, entry.position.method.name.as_str());
    let kind = class.name.rsplit('/').next().unwrap_or_default();
    let call = entry.call.and_then(|id| script.calls.invocations.get(&id));
    let part = thread.waits_on.map(|condition| draft.names.whole(condition));
    let known = call
        .filter(|call| !call.callee.method.is_static())
        .and_then(|call| receiver_of(script, &draft.names, call))
        .or(part)
        .or_else(|| draft.names.only_instance(class));
    let receiver = known.map_or_else(|| kind.to_owned(), |object| draft.names.object(object));
    let aim = match method {
        _ if kind.contains("Future") || kind == "ForkJoinTask" => " for its result",
        "take" | "takeFirst" | "takeLast" => " for an element",
        "put" | "transfer" if kind.contains("Synchronous") || kind.contains("Transfer") => " for a taker",
        "put" | "putFirst" | "putLast" => " for room",
        _ if matches!(kind, "CyclicBarrier" | "Phaser") => " for more threads to arrive",
        "exchange" => " for a partner",
        _ => "",
    };
    format!("in {receiver}.{method}(){aim}")
}

/// A ring of threads of which each waits for the next.
pub fn cycle(wishes: &[(u32, Wish)]) -> Vec<u32> {
    let next = |thread: u32| {
        let (_, wish) = wishes.iter().find(|(waiter, _)| *waiter == thread)?;
        wish.threads.iter().copied().find(|&other| other != thread).or(wish.threads.first().copied())
    };
    wishes.iter().find_map(|&(start, _)| ring_from(start, wishes.len(), next)).unwrap_or_default()
}
