//! A reference search that matches no states, and finds races by vector clocks.

use std::collections::{BTreeSet, HashMap};

use interleaf_jvm::{Cell, Happening, Machine, Origin, Ref, What};
use interleaf_scheduler::{Event, Fingerprint, Step, System};

use crate::explore::{Behaviour, race_name};

/// Programs with more steps on all their paths than this are left out.
const MAX_STEPS: u64 = 20_000;

const THREADS: usize = 4;

type Clock = [u32; THREADS];

/// `machine` must have learnt all there is. `None` if the program has too many paths.
pub fn explore(mut machine: Machine<'_>, class: &str) -> Option<Behaviour> {
    count_steps(&mut machine, &mut HashMap::new())?;
    let mut behaviour = Behaviour::default();
    machine.set_recording(true);
    descend(&mut machine, class, &mut behaviour);
    Some(behaviour)
}

/// Matches states only to tell quickly whether the real search is affordable.
fn count_steps(machine: &mut Machine<'_>, known: &mut HashMap<Fingerprint, u64>) -> Option<u64> {
    let (fingerprint, mark, mut choices) = (machine.fingerprint(), machine.mark(), Vec::new());
    if let Some(&steps) = known.get(&fingerprint) {
        return Some(steps);
    }
    // The library's own spinning can lead back here, and then the paths have no end.
    known.insert(fingerprint, MAX_STEPS);
    machine.choices(&mut choices);
    let mut steps = 0;
    for choice in choices {
        machine.step(choice).unwrap();
        steps = Some(steps + 1 + count_steps(machine, known)?).filter(|&steps| steps < MAX_STEPS)?;
        machine.rewind(&mark);
    }
    known.insert(fingerprint, steps);
    Some(steps)
}

fn descend(machine: &mut Machine<'_>, class: &str, behaviour: &mut Behaviour) {
    let mut choices = Vec::new();
    machine.choices(&mut choices);
    if choices.is_empty() {
        behaviour.note(Event::Ended, machine, class);
        behaviour.races.extend(races(machine));
    }
    let mark = machine.mark();
    for choice in choices {
        assert_eq!(machine.step(choice), Ok(Step::Taken), "{class}");
        behaviour.note(Event::Stepped(choice), machine, class);
        descend(machine, class, behaviour);
        machine.rewind(&mark);
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Channel {
    Lock(Ref),
    Volatile(Cell),
    Started(u32),
    Ended(u32),
}

/// The pairs of plain accesses on the recorded path that happens-before leaves unordered.
fn races(machine: &Machine<'_>) -> BTreeSet<String> {
    let mut clocks = [Clock::default(); THREADS];
    let mut channels: HashMap<Channel, Clock> = HashMap::new();
    let mut accesses: Vec<(Cell, usize, u32, bool)> = Vec::new();
    let mut races = BTreeSet::new();
    let is_volatile =
        |cell: Cell| machine.program.field_of(cell.location).is_some_and(|field| field.is_volatile());
    let is_users = |cell: Cell| match machine.program.field_of(cell.location) {
        Some(field) => machine.program.class(field.class).origin == Origin::User,
        None => machine.view().class_of(cell.object).name == "[I",
    };
    let merge =
        |into: &mut Clock, from: &Clock| into.iter_mut().zip(from).for_each(|(a, b)| *a = (*a).max(*b));
    for Happening { thread, what, .. } in machine.recorded() {
        let (index, clock) = (*thread as usize, &mut clocks[*thread as usize]);
        clock[index] += 1;
        merge(clock, channels.entry(Channel::Started(*thread)).or_default());
        let (channel, is_send) = match *what {
            What::Lock(lock) => (Channel::Lock(lock), false),
            What::Unlock(lock) => (Channel::Lock(lock), true),
            What::Start(started) => (Channel::Started(started), true),
            What::End => (Channel::Ended(*thread), true),
            What::Join(joined) => (Channel::Ended(joined), false),
            What::Read(cell, _) if is_volatile(cell) => (Channel::Volatile(cell), false),
            What::Write(cell, _) if is_volatile(cell) => (Channel::Volatile(cell), true),
            What::Read(cell, _) | What::Write(cell, _) if is_users(cell) => {
                let is_write = matches!(what, What::Write(..));
                let conflicts = |&(other, by, at, wrote): &(Cell, usize, u32, bool)| {
                    other == cell && (wrote || is_write) && at > clock[by]
                };
                if accesses.iter().any(conflicts) {
                    races.insert(race_name(machine, cell));
                }
                accesses.push((cell, index, clock[index], is_write));
                continue;
            }
            _ => continue,
        };
        let carried = channels.entry(channel).or_default();
        if is_send { merge(carried, clock) } else { merge(clock, carried) }
    }
    races
}
