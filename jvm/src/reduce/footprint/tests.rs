use super::*;
use crate::location::Location;

#[derive(Clone, Copy)]
enum Action {
    Lock(u32),
    Touch(Touch),
}

fn random_steps(rng: &mut fastrand::Rng, length: usize) -> Vec<(Choice, Vec<Action>)> {
    let cells = rng.u32(1..=length as u32);
    let step = |number: u32| {
        let in_section = rng.u8(..6) == 0;
        let action = |_| match rng.usize(..=length) {
            0 => Action::Lock(rng.u32(1..3)),
            _ => Action::Touch(Touch {
                cell: Cell::field(Ref(8 * rng.u32(..cells)), rng.u32(2..4), Location(1)),
                pc: rng.u32(..2) * 256,
                is_write: rng.u8(..3) == 0,
                is_plain: true,
                in_section,
            }),
        };
        (Choice { thread: number / 2 + number / 3, option: number }, (0..length).map(action).collect())
    };
    (0..4).map(step).collect()
}

/// Each touch of a step, with the locks that the step has taken before it.
fn with_locks(actions: &[Action]) -> Vec<(Touch, Vec<u32>)> {
    let (mut locks, mut touches) = (Vec::new(), Vec::new());
    for action in actions {
        match *action {
            Action::Lock(lock) => locks.push(lock),
            Action::Touch(touch) => touches.push((touch, locks.clone())),
        }
    }
    touches
}

fn write_at(pc: Pc) -> Touch {
    Touch { cell: Cell::field(Ref(8), 2, Location(1)), pc, is_write: true, is_plain: true, in_section: false }
}

fn key([(one, write), (other, access)]: Conflict) -> impl Ord + std::fmt::Debug + Clone {
    (one, other, write.cell.key(), write.pc, access.pc, access.is_write)
}

#[test]
fn conflicts_are_those_of_a_comparison_of_all_pairs() {
    let (mut rng, mut footprints, mut seen) = (fastrand::Rng::with_seed(1), Footprints::default(), 0);
    for length in [2, 5, 150].into_iter().cycle().take(600) {
        let steps = random_steps(&mut rng, length);
        footprints.begin();
        for (choice, actions) in &steps {
            footprints.begin_step(*choice);
            for action in actions {
                match *action {
                    Action::Lock(lock) => footprints.acquire(Ref(lock), false),
                    Action::Touch(touch) => footprints.add(touch),
                }
            }
        }
        let mut found = Vec::new();
        footprints.finish(&mut found);
        assert!(!footprints.is_active());

        let mut expected = std::collections::BTreeSet::new();
        let touches = steps
            .iter()
            .flat_map(|(choice, actions)| with_locks(actions).into_iter().map(|one| (*choice, one)));
        let touches: Vec<_> = touches.collect();
        for (writer, (write, held)) in touches.iter().filter(|one| one.1.0.is_write) {
            for (other, (access, others_held)) in touches.iter().filter(|one| one.0.thread != writer.thread) {
                let is_ordered = held.iter().any(|lock| others_held.contains(lock))
                    || write.in_section && access.in_section;
                if write.cell == access.cell && !is_ordered && (!access.is_write || writer < other) {
                    expected.insert(key([(*writer, *write), (*other, *access)]));
                }
            }
        }
        seen += expected.len();
        assert_eq!(found.into_iter().map(key).collect::<std::collections::BTreeSet<_>>(), expected);
    }
    assert!(seen > 1000);
}

#[test]
fn a_common_lock_orders_two_writes_unless_both_steps_share_it() {
    let conflicts = |takes: [fn(&mut Footprints); 2]| {
        let (mut footprints, mut conflicts) = (Footprints::default(), Vec::new());
        footprints.begin();
        for (thread, take) in (0..).zip(takes) {
            footprints.begin_step(Choice { thread, option: 0 });
            take(&mut footprints);
            footprints.add(write_at(Pc::MAX));
        }
        footprints.finish(&mut conflicts);
        conflicts.len()
    };
    let shares = |footprints: &mut Footprints| footprints.acquire(Ref(1), true);
    let owns = |footprints: &mut Footprints| footprints.acquire(Ref(1), false);
    let in_action = |footprints: &mut Footprints| footprints.acquire_in_action(Ref(1));
    assert_eq!(conflicts([shares, shares]), 1);
    assert_eq!(
        [conflicts([shares, owns]), conflicts([owns, shares]), conflicts([shares, in_action])],
        [0; 3]
    );
}

#[test]
fn only_the_locks_of_one_step_are_nested() {
    let has_cycle = |steps: &[&[u32]]| {
        let mut footprints = Footprints::default();
        footprints.begin();
        for (thread, locks) in (0..).zip(steps) {
            footprints.begin_step(Choice { thread, option: 0 });
            locks.iter().for_each(|&lock| footprints.acquire(Ref(lock), false));
        }
        footprints.has_lock_cycle()
    };
    assert!(has_cycle(&[&[1, 2], &[2, 1]]));
    assert!(has_cycle(&[&[1, 2, 3], &[3, 1]]));
    assert!(!has_cycle(&[&[1], &[2], &[1]]));
    assert!(!has_cycle(&[&[2, 1], &[2, 1]]));
}

#[test]
fn loops_that_repeat_their_touches_have_few_conflicts() {
    let (mut footprints, mut conflicts) = (Footprints::default(), Vec::new());
    footprints.begin();
    for thread in 0..2 {
        footprints.begin_step(Choice { thread, option: 0 });
        (0..1000).for_each(|round| footprints.add(write_at(round % 2 * 256)));
    }
    footprints.finish(&mut conflicts);
    assert_eq!(conflicts.len(), 4);
}
