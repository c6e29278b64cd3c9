//! Finds the [twins](super::symmetry) in the state after the first step.

use interleaf_classfile::arithmetic::Word;
use rustc_hash::{FxHashMap, FxHashSet};

use super::symmetry::{Start, Way};
use super::{Levels, Symmetry, labels};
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
    /// The thread itself, if it is of a subclass.
    task: Ref,
    /// What it depends on, if it can run the task of a twin with other labels.
    essence: Option<Vec<u64>>,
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
            let object = thread.object;
            let is_ordinary = !thread.has_permit
                && !objects.is_interrupted(object)
                && objects.field_object(object, "container").is_none();
            let is_subclass = objects.class_of(object).name != "java/lang/Thread";
            let task = if is_subclass { Some((object, object)) } else { objects.task_of(object) };
            if let Some((holder, task)) = task.filter(|_| is_ordinary) {
                candidates.push(Candidate {
                    thread: index,
                    holder,
                    task,
                    essence: None,
                    private: Vec::new(),
                });
            }
        }
        let kind = |one: &Candidate| (objects.class_of(one.task).id, one.is_subclass());
        candidates.sort_by_key(kind);
        candidates.windows(2).find(|pair| kind(&pair[0]) == kind(&pair[1]))?;
        find_private_objects(state, levels, &mut candidates);
        for group in candidates.chunk_by_mut(|one, other| kind(one) == kind(other)) {
            look_past_labels(objects, levels, group);
        }
        candidates.retain(|one| one.essence.is_some() || !one.is_subclass());
        Some(Candidates(candidates))
    }

    /// `joined` are the threads that main joins next, with only free actions in between.
    pub fn into_symmetry(self, state: &State<'_>, mut joined: Vec<u32>) -> Symmetry {
        let mut families: FxHashMap<_, Vec<u32>> = FxHashMap::default();
        for one in &self.0 {
            let kind = (
                (state.objects.class_of(one.task).id, one.is_subclass()),
                one.essence.clone().unwrap_or_else(|| describe(&state.objects, one)),
                state.threads[one.thread].is_daemon,
                state.objects.stack_size(state.threads[one.thread].object),
                joined.contains(&one.thread),
            );
            families.entry(kind).or_default().push(one.thread);
        }
        let mut families: Vec<_> = families.into_values().filter(|family| family.len() > 1).collect();
        families.sort_unstable();
        let is_twin = |index: &u32| families.iter().any(|family| family.contains(index));
        let start = |one: &Candidate| match one.essence {
            Some(_) => Some((one.thread, Start::AsFirstTwin)),
            None if one.private.is_empty() => None,
            None => Some((one.thread, Start::WithCopy(ways_to(&state.objects, &one.private)))),
        };
        let starts = self.0.iter().filter(|one| is_twin(&one.thread)).filter_map(start).collect();
        joined.retain(is_twin);
        if joined.is_empty() {
            // It may join them later.
            joined = families.concat();
        }
        Symmetry::new(families, starts, joined)
    }
}

impl Candidate {
    fn is_subclass(&self) -> bool {
        self.holder == self.task
    }
}

/// Gives these candidates of one class their essences, if more of them are then alike.
fn look_past_labels(objects: &Objects<'_>, levels: &Levels, group: &mut [Candidate]) {
    let count = |kinds: &[Vec<u64>]| FxHashSet::from_iter(kinds).len();
    let kinds = if group[0].is_subclass() {
        group.len()
    } else {
        count(&Vec::from_iter(group.iter().map(|one| describe(objects, one))))
    };
    let tasks = Vec::from_iter(group.iter().map(|one| one.task));
    // An interrupt of a `Thread` that is only a task would tell nobody apart.
    let is_thread = objects.program.extends(objects.class_of(tasks[0]), "java/lang/Thread");
    let essences = (kinds > 1 && is_thread == group[0].is_subclass())
        .then(|| labels::essences(objects, levels, &tasks))
        .flatten();
    for (one, essence) in group.iter_mut().zip(essences.filter(|all| count(all) < kinds).unwrap_or_default())
    {
        one.essence = Some(essence);
    }
}

fn find_private_objects(state: &State<'_>, levels: &Levels, candidates: &mut [Candidate]) {
    let with_tasks = candidates.iter().filter(|one| !one.is_subclass());
    let tasks: Vec<_> = with_tasks.map(|one| (one.holder, one.task)).collect();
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
