use super::*;

const WORDS: usize = 6;

fn allocate(heap: &mut Heap) -> Ref {
    heap.allocate(Header::new(ClassId(1), Site::MACHINE), WORDS)
}

/// With this many old objects.
fn frozen(count: usize) -> (Heap, Vec<Ref>) {
    let mut heap = Heap::new();
    heap.begin_step();
    let objects = (0..count).map(|_| allocate(&mut heap)).collect();
    heap.freeze();
    heap.end_step();
    heap.forget_history();
    (heap, objects)
}

fn step(heap: &mut Heap, change: impl FnOnce(&mut Heap)) {
    heap.begin_step();
    change(heap);
    heap.end_step();
}

fn contents(heap: &Heap) -> (Vec<u64>, u128, Vec<u32>) {
    (heap.words[ETERNAL_WORDS as usize..].to_vec(), heap.old_hash, heap.remembered.clone())
}

/// Allocates, and writes numbers to the slots 2 and 3 and references to 4 and 5.
fn random_step(heap: &mut Heap, rng: &mut fastrand::Rng) {
    step(heap, |heap| {
        for _ in 0..rng.usize(..6) {
            let mut any =
                |heap: &Heap| Ref(ETERNAL_WORDS + (rng.usize(..heap.object_words() / WORDS) * WORDS) as u32);
            let (holder, value) = (any(heap), any(heap));
            match rng.u32(1..6) {
                1 => drop(allocate(heap)),
                slot @ (2 | 3) => heap.set(holder, slot, rng.u64(..3), false),
                slot => heap.set(holder, slot, value.word(), true),
            }
        }
    });
}

#[test]
fn any_path_rewinds_to_each_of_its_marks_even_after_condensing() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut heap, _) = frozen(3);
    let mut path = vec![(heap.mark(), contents(&heap))];
    for _ in 0..3000 {
        match rng.u8(..6) {
            0 => {
                path.truncate(rng.usize(1..=path.len()));
                heap.rewind(&path[path.len() - 1].0);
                assert_eq!(contents(&heap), path[path.len() - 1].1);
            }
            1 => {
                let before = contents(&heap);
                path.truncate(rng.usize(1..=path.len()));
                heap.condense(&path[path.len() - 1].0);
                assert_eq!(contents(&heap), before);
            }
            _ => {
                random_step(&mut heap, &mut rng);
                path.push((heap.mark(), contents(&heap)));
            }
        }
        let refers_to_young = |&address: &u32| {
            (address - ETERNAL_WORDS) as usize % WORDS >= 4
                && heap.words[address as usize] >= heap.old_top.into()
        };
        assert_eq!(
            heap.remembered,
            (ETERNAL_WORDS..heap.old_top).filter(refers_to_young).collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_late_freezing_is_rewound_too() {
    let (mut rng, mut thawings) = (fastrand::Rng::with_seed(2), 0);
    let (mut heap, _) = frozen(3);
    let mut path = vec![(heap.mark(), heap.old_top, contents(&heap))];
    for _ in 0..3000 {
        match rng.u8(..8) {
            0 => {
                path.truncate(rng.usize(1..=path.len()));
                let (mark, old_top, before) = &path[path.len() - 1];
                thawings += usize::from(*old_top < heap.old_top);
                heap.rewind(mark);
                assert_eq!((heap.old_top, &contents(&heap)), (*old_top, before));
                continue;
            }
            1 => {
                path.truncate(rng.usize(1..=path.len()));
                heap.condense(&path[path.len() - 1].0);
            }
            2 => step(&mut heap, |heap| {
                let young = allocate(heap);
                heap.set(Ref(ETERNAL_WORDS), 4, young.word(), true);
                heap.freeze_again();
            }),
            _ => random_step(&mut heap, &mut rng),
        }
        path.push((heap.mark(), heap.old_top, contents(&heap)));
    }
    assert!(thawings > 50);
}

#[test]
fn the_hash_stands_for_the_objects_that_a_late_freezing_makes_old() {
    let hash_after = |value, root: usize| {
        let (mut heap, old) = frozen(1);
        step(&mut heap, |heap| {
            let young = [allocate(heap), allocate(heap)];
            heap.set(young[0], 2, value, false);
            heap.set(old[0], 4, young[root].word(), true);
            heap.freeze_again();
        });
        assert_eq!((heap.old_top, heap.remembered.len()), (heap.top(), 0));
        heap.old_hash
    };
    assert_eq!(hash_after(1, 0), hash_after(1, 0));
    assert_ne!(hash_after(1, 0), hash_after(2, 0));
    assert_ne!(hash_after(1, 0), hash_after(1, 1));
}

#[test]
fn the_hash_of_old_objects_depends_on_their_words_and_not_on_the_way_there() {
    let hash_after = |writes: &[(usize, u32, u64)]| {
        let (mut heap, old) = frozen(2);
        for &(object, slot, value) in writes {
            step(&mut heap, |heap| heap.set(old[object], slot, value, false));
        }
        heap.old_hash
    };
    assert_eq!(hash_after(&[(0, 2, 7), (1, 2, 8)]), hash_after(&[(1, 2, 9), (0, 2, 7), (1, 2, 8)]));
    assert_eq!(hash_after(&[(0, 2, 7), (0, 2, 0)]), hash_after(&[]));
    let mut different =
        [&[][..], &[(0, 2, 7)], &[(0, 3, 7)], &[(1, 2, 7)], &[(0, 2, 1 << 40)], &[(0, 2, 1 << 41)]]
            .map(hash_after);
    different.sort_unstable();
    assert!(different.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn the_address_of_a_young_object_is_not_hashed_but_that_of_an_old_one_is() {
    let hash_pointing_to = |target: fn(&mut Heap, &[Ref]) -> Ref| {
        let (mut heap, old) = frozen(2);
        step(&mut heap, |heap| {
            let target = target(heap, &old);
            heap.set(old[0], 4, target.word(), true);
        });
        heap.old_hash
    };
    let first_young = hash_pointing_to(|heap, _| allocate(heap));
    assert_eq!(first_young, hash_pointing_to(|heap, _| (allocate(heap), allocate(heap)).1));
    assert_ne!(first_young, hash_pointing_to(|_, old| old[1]));
    assert_ne!(hash_pointing_to(|_, old| old[0]), hash_pointing_to(|_, old| old[1]));
}

#[test]
fn a_step_logs_each_older_word_once_and_only_if_it_changes() {
    let (mut heap, old) = frozen(1);
    let empty = heap.bytes();
    step(&mut heap, |heap| {
        (1..100).for_each(|value| heap.set(old[0], 2, value, false));
        heap.set(old[0], 3, 1, false);
        heap.set(old[0], 3, 0, false);
        let new = allocate(heap);
        heap.set(new, 2, 1, false);
        assert_eq!(heap.written().len(), 2);
    });
    assert_eq!(heap.bytes() - empty, WORDS * 8 + size_of::<Undo>());
}

#[test]
fn only_writes_to_older_objects_are_logged_and_only_those_to_old_ones_are_hashed() {
    let (mut heap, old) = frozen(1);
    let young = Ref(heap.top());
    step(&mut heap, |heap| {
        allocate(heap);
        heap.set(young, 0, 1, false);
        heap.copy_bytes(old[0].0 as usize * 8, young.0 as usize * 8, 8, false);
        assert!(heap.written().is_empty());
        assert_eq!([old[0], young].map(|object| heap.undo_bytes(object, 3)), [3 * size_of::<Undo>(), 0]);
    });
    step(&mut heap, |heap| {
        heap.copy_bytes(old[0].0 as usize * 8 + 8, young.0 as usize * 8, 9, false);
        assert_eq!(Vec::from_iter(heap.written().iter().map(|undo| undo.address)), [young.0, young.0 + 1]);
    });
    assert_eq!((heap.log.len(), heap.old_hash), (1, 0));
}

#[test]
fn condensing_keeps_one_entry_for_each_word_and_forgetting_none() {
    let (mut heap, old) = frozen(1);
    let (mark, young) = (heap.mark(), Ref(heap.top()));
    step(&mut heap, |heap| _ = allocate(heap));
    for value in 1..10 {
        step(&mut heap, |heap| [old[0], young].into_iter().for_each(|one| heap.set(one, 0, value, false)));
    }
    heap.condense(&mark);
    assert_eq!(heap.log.len(), 1);
    heap.forget_history();
    assert_eq!((heap.log.len(), heap.old_hash), (0, 0));
}

#[test]
fn a_new_object_has_the_flags_of_its_birth_and_keeps_what_is_stored() {
    let (mut heap, old) = frozen(1);
    heap.birth_flags = Header::born_shared(3);
    let array = allocate(&mut heap);
    heap.set(array, HEADER_WORDS, 3, false);
    heap.set(array, ARRAY_HEADER_WORDS, old[0].word(), true);
    let header = heap.header(array);
    assert_eq!((header.class(), header.site()), (ClassId(1), Site::MACHINE));
    assert_eq!((header.is_shared(), header.maker()), (true, 3));
    assert_eq!((heap.length(array), heap.get_ref(array, ARRAY_HEADER_WORDS)), (3, old[0]));
}

#[test]
fn parts_of_words_and_copies_of_bytes_are_undone() {
    let (mut heap, old) = frozen(2);
    let (mark, before) = (heap.mark(), contents(&heap));
    step(&mut heap, |heap| {
        heap.set_part(old[0], 18, 2, 0xabcd_1234);
        heap.set_unaligned(old[0], 22, 4, 0x0506_0708);
        heap.copy_bytes(old[0].0 as usize * 8 + 18, old[1].0 as usize * 8 + 21, 8, false);
    });
    assert_eq!((heap.get(old[0], 2), heap.get(old[0], 3)), (0x0708_0000_1234_0000, 0x0506));
    assert_eq!(
        (heap.get_part(old[0], 19, 1), heap.get_unaligned(old[1], 21, 8)),
        (0x12, 0x0506_0708_0000_1234)
    );
    heap.rewind(&mark);
    assert_eq!(contents(&heap), before);
}

#[test]
fn a_fork_has_the_same_words_and_the_same_way_back() {
    let (mut heap, old) = frozen(1);
    heap.fill_in(Ref(40), 2, 5);
    heap.fill_bytes(Ref(50), b"nine byte");
    let (mark, before) = (heap.mark(), contents(&heap));
    step(&mut heap, |heap| {
        let young = allocate(heap);
        heap.set(old[0], 4, young.word(), true);
    });
    let (later_mark, later) = (heap.mark(), contents(&heap));
    step(&mut heap, Heap::freeze_again);
    let mut fork = heap.fork(100);
    assert_eq!((fork.get(Ref(40), 2), fork.get(Ref(50), ARRAY_HEADER_WORDS + 1)), (5, b'e'.into()));
    assert_eq!((&fork.words[..100], contents(&fork)), (&heap.words[..100], contents(&heap)));
    fork.rewind(&later_mark);
    assert_eq!(contents(&fork), later);
    fork.rewind(&mark);
    assert_eq!(contents(&fork), before);
}

#[test]
fn a_header_keeps_its_parts_apart() {
    let site = Site::numbered(1 << 20);
    let header = Header(Header::new(ClassId((1 << 24) - 1), Site::LITERAL).0 | Header::born_shared(127))
        .with_site(site);
    assert_eq!((header.class().0, header.site(), header.maker()), ((1 << 24) - 1, site, 63));
    assert!(header.is_shared() && header.forwarded().is_none());
    assert_eq!(Header(8 << 32 | Header::FORWARDED).forwarded(), Some(Ref(8)));
    assert!(!Header::new(ClassId(1), site).is_shared());
}
