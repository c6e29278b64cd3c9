use std::collections::HashMap;

use super::*;
use crate::location::Site;
use crate::program::{Program, Settings};
use crate::state::Memory;
use crate::state::samples::library;

/// Leaves out nothing.
struct Plain<'a, 'p>(&'a State<'p>);

impl Lens for Plain<'_, '_> {
    fn has_clock(&self) -> bool {
        true
    }

    fn thread(&self, place: u32) -> (u32, &Thread, u128) {
        let thread = &self.0.threads[place];
        (place, thread, self.0.frames.hash(thread.top))
    }
}

/// Knows the one thread by a stack with this hash.
struct WithStack(Thread, u128);

impl Lens for WithStack {
    fn has_clock(&self) -> bool {
        false
    }

    fn thread(&self, place: u32) -> (u32, &Thread, u128) {
        (place, &self.0, self.1)
    }
}

/// The objects of a sample. All but `old` are young, and nothing leads to them yet.
#[derive(Clone, Copy)]
struct Cast {
    old: Ref,
    /// Arrays with two nulls.
    one: Ref,
    other: Ref,
    /// Of the smallest size.
    small: Ref,
    its_like: Ref,
}

/// The number of `padding` objects decides where the young ones lie, and in which order.
fn sample(program: &Program, padding: usize) -> (State<'_>, Cast) {
    let mut state = State::sample(program);
    let main = state.sample_object("java/lang/Thread", Site::MACHINE);
    let old = state.sample_array(&[Ref::NULL; 2]);
    state.sample_thread(main);
    state.branch();
    for _ in 0..padding {
        state.sample_array(&[old, old]);
    }
    let mut arrays = [(); 2].map(|()| state.sample_array(&[Ref::NULL; 2]));
    let mut objects = [(); 2].map(|()| state.sample_object("java/lang/Object", Site::MACHINE));
    arrays.rotate_left(padding % 2);
    objects.rotate_left(padding % 2);
    (state, Cast { old, one: arrays[0], other: arrays[1], small: objects[0], its_like: objects[1] })
}

fn call(state: &mut State<'_>, pc: u32, local: Ref) {
    state.threads.edit(0).top = state.sample_frame(state.threads[0].top, pc, local);
}

fn hold(state: &mut State<'_>, array: Ref, elements: [Ref; 2]) {
    call(state, 1, array);
    (0..).zip(elements).for_each(|(index, element)| state.set_element(array, index, element));
}

fn start_held(state: &mut State<'_>, cast: Cast, object: Ref) {
    let second = Thread { object, ..state.threads[0] };
    call(state, 1, cast.one);
    call(state, 2, cast.other);
    state.threads.add(second);
}

fn remember(state: &mut State<'_>, hash: u128, objects: &[Ref]) {
    state.memories.replace(Memory { values: Vec::new(), hash, objects: objects.into() });
}

type Edit = (&'static str, fn(&mut State<'_>, Cast));

/// Each gives another heap or stack.
const OF_DATA: [Edit; 15] = [
    ("nothing", |_, _| ()),
    ("a call", |state, _| call(state, 1, Ref::NULL)),
    ("another call", |state, _| call(state, 2, Ref::NULL)),
    ("an old local", |state, cast| call(state, 1, cast.old)),
    ("a young local", |state, cast| call(state, 1, cast.one)),
    ("one of another class", |state, cast| call(state, 1, cast.small)),
    ("an old element", |state, cast| hold(state, cast.one, [cast.old, Ref::NULL])),
    ("a cycle", |state, cast| hold(state, cast.one, [cast.one, Ref::NULL])),
    ("a chain", |state, cast| hold(state, cast.one, [cast.other, Ref::NULL])),
    ("one object twice", |state, cast| hold(state, cast.one, [cast.small, cast.small])),
    ("two equal objects", |state, cast| hold(state, cast.one, [cast.small, cast.its_like])),
    ("an old array that holds itself", |state, cast| state.set_element(cast.old, 0, cast.old)),
    ("an old array that holds a young one", |state, cast| state.set_element(cast.old, 0, cast.one)),
    ("a caller's local", |state, cast| {
        call(state, 1, cast.one);
        call(state, 2, Ref::NULL);
        call(state, 3, cast.one);
    }),
    ("another local of the caller's", |state, cast| {
        call(state, 1, cast.other);
        call(state, 2, Ref::NULL);
        call(state, 3, cast.one);
    }),
];

/// Each changes something else that the future depends on.
const OF_THE_REST: [Edit; 18] = [
    ("the clock", |state, _| state.globals.clock = 1),
    ("paced time", |state, _| state.variation.paces_time = true),
    ("a lag", |state, _| (state.variation.paces_time, state.globals.lag) = (true, 1)),
    ("a permit", |state, _| state.threads.edit(0).has_permit = true),
    ("a time elapsed", |state, _| state.threads.edit(0).elapsed = 1),
    ("a longer one", |state, _| state.threads.edit(0).elapsed = 2),
    ("a time that remains", |state, _| state.threads.edit(0).remaining = Some(0)),
    ("an old queue", |state, cast| state.threads.edit(0).queue = cast.old),
    ("a young queue", |state, cast| state.threads.edit(0).queue = cast.one),
    ("a young thread", |state, cast| state.threads.edit(0).object = cast.one),
    ("a second thread", |state, _| _ = state.threads.add(state.threads[0])),
    ("a thread that another holds", |state, cast| start_held(state, cast, cast.one)),
    ("the other that it holds", |state, cast| start_held(state, cast, cast.other)),
    ("a memory", |state, _| remember(state, 1, &[])),
    ("another", |state, _| remember(state, 1 << 64 | 1, &[])),
    ("one of an object", |state, cast| remember(state, 1, &[cast.one])),
    ("a write to an old word", |state, _| state.objects.heap.old_hash = 1),
    ("another write", |state, _| state.objects.heap.old_hash = 1 << 64 | 1),
];

/// Demands one hash for each edit, wherever the young objects lie, and another for each other edit.
fn check(edits: &[Edit], mut hash: impl FnMut(&mut State<'_>) -> u128) {
    let (program, mut seen) = (library(Settings::default()), HashMap::new());
    for &(name, edit) in edits {
        let hashes = [0, 1, 2].map(|padding| {
            let (mut state, cast) = sample(&program, padding);
            edit(&mut state, cast);
            hash(&mut state)
        });
        assert_eq!(hashes, [hashes[0]; 3], "{name}");
        assert_eq!(seen.insert(hashes[0], name), None, "{name}");
    }
}

#[test]
fn a_fingerprint_ignores_young_addresses_and_garbage_and_nothing_else() {
    let mut walk = Walk::default();
    check(&[&OF_DATA[..], &OF_THE_REST].concat(), |state| {
        state.next_step();
        walk.hash_state::<false>(state, &Plain(state)).0
    });
}

#[test]
fn so_does_the_hash_of_a_step_s_progress() {
    let mut walk = Walk::default();
    check(&OF_DATA, |state| walk.hash_progress(state, state.threads[0].top).0);
}

#[test]
fn the_first_young_object_is_young_as_a_thread_too() {
    let program = library(Settings::default());
    let hash_with = |element: fn(Cast) -> Ref| {
        let (mut state, cast) = sample(&program, 0);
        assert_eq!(cast.one.0, state.objects.heap.old_top);
        state.threads.edit(0).object = cast.one;
        state.set_element(cast.one, 0, element(cast));
        Walk::default().hash_state::<false>(&state, &Plain(&state))
    };
    assert_ne!(hash_with(|cast| cast.old), hash_with(|_| Ref::NULL));
}

#[test]
fn a_young_object_has_a_name_once_it_is_met_and_no_old_object_has_the_same() {
    let program = library(Settings::default());
    let (state, Cast { old, small, its_like, .. }) = sample(&program, 0);
    let (heap, mut walk) = (&state.objects.heap, Walk::default());
    walk.begin(heap, heap.old_top);
    assert_eq!((walk.known_name(old), walk.known_name(small)), (Some(old.0), None));
    let name = walk.name(small);
    assert_eq!((walk.known_name(small), walk.known_name(its_like)), (Some(name), None));
    assert!(name >= heap.old_top);
}

#[test]
fn both_halves_of_a_stack_s_hash_count_and_so_does_the_end_of_the_old_objects() {
    let program = library(Settings::default());
    let (mut state, _) = sample(&program, 0);
    let hash = |state: &State<'_>, stack| {
        Walk::default().hash_state::<false>(state, &WithStack(state.threads[0], stack))
    };
    let usual = hash(&state, 0);
    assert!(usual != hash(&state, 1) && usual != hash(&state, 1 << 64));
    state.branch();
    assert_ne!(usual, hash(&state, 0));
}

#[test]
fn a_walk_says_how_much_it_holds() {
    let walk = Walk { words: vec![0; 10], numbers: vec![0; 5], ..Walk::default() };
    assert_eq!(walk.bytes(), 100);
}
