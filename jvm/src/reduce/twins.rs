//! Finds the [twins](super::symmetry) in the state after the first step.

use interleaf_classfile::arithmetic::Word;
use rustc_hash::FxHashMap;

use super::symmetry::Way;
use super::{Levels, Symmetry};
use crate::ids::Ref;
use crate::location::Location;
use crate::program::layout::ETERNAL_WORDS;
use crate::state::{MAIN, Objects, Reach, State};

/// The threads that may turn out to be twins.
pub struct Candidates(Vec<Candidate>);

struct Candidate {
    thread: u32,
    /// The object that refers to the task.
    holder: Ref,
    task: Ref,
    /// The objects that nothing but the task leads to, in the order in which a walk meets them.
    private: Vec<Ref>,
}

impl Candidates {
    /// `None` if no two threads have tasks of one class, or the program can tell threads apart.
    pub fn find(state: &State<'_>, levels: &Levels) -> Option<Candidates> {
        let objects = &state.objects;
        if levels.is_exposed(Location::IDENTITY) || levels.is_exposed(Location::LIVENESS) {
            return None;
        }
        let mut candidates = Vec::new();
        for (index, thread) in state.threads.alive().filter(|&(index, _)| index != MAIN) {
            let is_ordinary = objects.class_of(thread.object).name == "java/lang/Thread"
                && !thread.has_permit
                && !objects.is_interrupted(thread.object)
                && objects.field_object(thread.object, "container").is_none();
            if let Some((holder, task)) = objects.task_of(thread.object).filter(|_| is_ordinary) {
                candidates.push(Candidate { thread: index, holder, task, private: Vec::new() });
            }
        }
        let mut classes: Vec<_> = candidates.iter().map(|one| objects.class_of(one.task).id).collect();
        classes.sort_unstable();
        classes.windows(2).find(|pair| pair[0] == pair[1])?;
        find_private_objects(state, levels, &mut candidates);
        Some(Candidates(candidates))
    }

    /// `joined` are the threads that main joins next, with only free actions in between.
    pub fn into_symmetry(self, state: &State<'_>, mut joined: Vec<u32>) -> Symmetry {
        let mut families: FxHashMap<_, Vec<u32>> = FxHashMap::default();
        for one in &self.0 {
            let kind = (
                describe(&state.objects, one),
                state.threads[one.thread].is_daemon,
                state.objects.stack_size(state.threads[one.thread].object),
                joined.contains(&one.thread),
            );
            families.entry(kind).or_default().push(one.thread);
        }
        let mut families: Vec<_> = families.into_values().filter(|family| family.len() > 1).collect();
        families.sort_unstable();
        let is_twin = |index: &u32| families.iter().any(|family| family.contains(index));
        let copying = self.0.iter().filter(|one| is_twin(&one.thread) && !one.private.is_empty());
        let private = copying.map(|one| (one.thread, ways_to(&state.objects, &one.private))).collect();
        joined.retain(is_twin);
        Symmetry::new(families, private, joined)
    }
}

fn find_private_objects(state: &State<'_>, levels: &Levels, candidates: &mut [Candidate]) {
    let tasks: Vec<_> = candidates.iter().map(|one| (one.holder, one.task)).collect();
    let is_no_task = |holder, object| !tasks.contains(&(holder, object));
    let mut public = Reach::new(&state.objects);
    public.add(Reach::roots(state), is_no_task);
    let mut users: FxHashMap<Ref, u32> = FxHashMap::default();
    for object in tasks.iter().flat_map(|&(_, task)| public.beyond(task)) {
        *users.entry(object).or_default() += 1;
    }
    // An eternal object can be named again at any time. And what main did to an object after starting
    // its thread must be seen to race with that thread, as a copy would not be.
    let is_common = |&(object, users): &(Ref, u32)| {
        users > 1 || object.0 < ETERNAL_WORDS || may_have_been_used(&state.objects, levels, object)
    };
    public.add(users.into_iter().filter(is_common).map(|common| common.0).collect(), is_no_task);
    candidates.iter_mut().for_each(|one| one.private = public.beyond(one.task));
}

/// Whether a free action of this round may have touched the object.
fn may_have_been_used(objects: &Objects<'_>, levels: &Levels, object: Ref) -> bool {
    let (site, fields) = (objects.site(object), &objects.class_of(object).slot_locations);
    [site.monitor(), site.contents(), site.queue()]
        .iter()
        .chain(fields)
        .any(|&location| levels.has_been_free(location))
}

/// For each object but the first.
fn ways_to(objects: &Objects<'_>, private: &[Ref]) -> Vec<Way> {
    let mut ways = FxHashMap::default();
    for (place, &holder) in private.iter().enumerate() {
        for slot in objects.layout(holder).ref_slots() {
            ways.entry(objects.heap.get_ref(holder, slot)).or_insert((place, slot));
        }
    }
    private[1..].iter().map(|object| ways[object]).collect()
}

/// Words that are equal for two tasks exactly if they differ only in the addresses of their private objects.
fn describe(objects: &Objects<'_>, Candidate { task, private, .. }: &Candidate) -> Vec<u64> {
    let names: FxHashMap<_, _> =
        private.iter().zip(0..).map(|(&object, place): (_, u64)| (object, !place)).collect();
    let name = |object: Ref| names.get(&object).copied().unwrap_or(object.word());
    let mut words = vec![name(*task)];
    for &object in private {
        let (layout, start) = (objects.layout(object), words.len());
        words.extend((0..layout.words).map(|slot| objects.heap.get(object, slot)));
        layout
            .ref_slots()
            .for_each(|slot| words[start + slot as usize] = name(objects.heap.get_ref(object, slot)));
    }
    words
}
