//! Which threads are twins, what tells them apart, and which states are merged.

use interleaf_classfile::arithmetic::Word;

use super::*;
use crate::jdk::THREAD_HOLDER_RELEASE;
use crate::operation::OnThread;
use crate::state::frames::NO_FRAME;
use crate::state::{MAIN, Until, Walk};

impl Bench<'_> {
    fn set_field(&mut self, object: Ref, name: &str, value: Ref) {
        let field = self.program.topmost_field(self.state.objects.class_of(object), name).unwrap();
        self.state.objects.heap.set(object, field.slot, value.word(), true);
    }

    /// Gives a thread a new task, which is an array with one null.
    fn give_task(&mut self, thread: Ref) -> Ref {
        let task = self.state.sample_array(&[Ref::NULL]);
        if self.program.release() < THREAD_HOLDER_RELEASE {
            self.set_field(thread, "target", task);
        } else {
            let holder = self.state.sample_object("java/lang/Thread$FieldHolder", Site::MACHINE);
            self.set_field(thread, "holder", holder);
            self.set_field(holder, "task", task);
        }
        task
    }

    /// Gives a task to each of the threads 1 and 2 that has none, and tells whether they are twins.
    fn find_twins(&mut self) -> bool {
        for thread in [1, 2].map(|index| self.state.threads[index].object) {
            if self.state.objects.task_of(thread).is_none() {
                self.give_task(thread);
            }
        }
        if let Some(candidates) = Candidates::find(&self.state, &self.reducer.levels) {
            self.reducer.symmetry =
                candidates.into_symmetry(&self.state, Vec::from_iter(1..self.state.threads.count()));
        }
        self.reducer.symmetry.is_twin(1)
    }

    fn fingerprint(&self, reducer: &Reducer<'_>) -> u128 {
        Walk::default().hash_state::<false>(&self.state, &Merging::new(reducer, &self.state, false)).0
    }
}

fn join(bench: &mut Bench<'_>, thread: usize) -> Flow<Ruling> {
    bench.rule(Operation::Thread(bench.threads[thread], OnThread::Join(ENDLESS)))
}

#[test]
fn threads_that_differ_at_the_start_are_not_twins() {
    let differences: [Circumstance; 5] = [
        ("a permit", |bench| bench.state.threads.edit(1).has_permit = true),
        ("an interrupt", |bench| bench.interrupt(bench.threads[1])),
        ("a subclass", |bench| {
            bench.state.threads.edit(1).object = bench.object("java/util/concurrent/ForkJoinWorkerThread");
        }),
        ("eternal objects that are only alike", |bench| {
            let header = Header::new(bench.program.load("java/lang/Object").unwrap().id, Site::LITERAL);
            for thread in 1..3 {
                let (task, eternal) =
                    (bench.give_task(bench.threads[thread]), bench.program.reserve_eternal(2).unwrap());
                bench.state.objects.heap.fill_in(eternal, 0, header.0);
                bench.state.set_element(task, 0, eternal);
            }
        }),
        ("a task that refers to itself", |bench| {
            let task = bench.give_task(bench.threads[1]);
            bench.state.set_element(task, 0, task);
        }),
    ];
    in_each(&differences, false, |bench| bench.find_twins());
    in_each(&[AS_USUAL], true, |bench| bench.find_twins());
}

#[test]
fn running_the_task_that_a_twin_has_copied_tells_them_apart() {
    let program = program();
    let mut bench = Bench::new(&program);
    // The thread 1 has no twin, and the thread 2 has a later one.
    let [first, second] = [1, 2].map(|index| bench.threads[index]);
    let late = bench.object("java/lang/Thread");
    bench.state.sample_thread(late);
    bench.give_task(late);
    bench.state.threads.edit(1).has_permit = true;
    bench.find_twins();
    bench.mover(Operation::Thread(first, OnThread::UseTask));
    assert!(!bench.will_expose(Location::IDENTITY));
    bench.mover(Operation::Thread(second, OnThread::UseTask));
    assert!(bench.will_expose(Location::IDENTITY));
}

#[test]
fn main_looks_past_free_joins_until_no_thread_is_left() {
    let program = program();
    let mut bench = Bench::new(&program);
    assert!(!bench.reducer.symmetry.is_looking_ahead());
    bench.reducer.symmetry.begin_looking_ahead();
    assert!(bench.reducer.symmetry.is_looking_ahead());
    assert!(matches!(join(&mut bench, 1), Ok(Ruling::Answer(_))));
    assert!(matches!(join(&mut bench, 2), Err(Stop::Rest)));
    assert_eq!(bench.reducer.symmetry.end_looking_ahead().joined, [1, 2]);

    bench.expose(Location::STARTS);
    bench.reducer.symmetry.begin_looking_ahead();
    assert!(matches!(join(&mut bench, 1), Err(Stop::Rest)));
}

#[test]
fn main_is_held_back_only_among_its_joins() {
    let program = program();
    let mut bench = Bench::new(&program);
    assert!(bench.find_twins());
    let is_held = |bench: &Bench<'_>| bench.reducer.symmetry.holds_main_back(&bench.state.threads);
    assert!(!is_held(&bench));
    bench.state.threads.edit(MAIN).need.until = Until::Ended(1);
    bench.state.threads.edit(1).end();
    assert!(is_held(&bench));
    bench.state.threads.edit(2).end();
    assert!(!is_held(&bench));
}

#[test]
fn a_head_start_names_no_young_object() {
    let has_one = |bench: &mut Bench<'_>| HeadStart::of(&bench.state, 1, 0).is_some();
    let young: [Circumstance; 3] = [
        ("in a register", |bench| {
            bench.state.threads.edit(1).top = bench.state.sample_frame(NO_FRAME, 0, bench.threads[1]);
        }),
        ("as its queue", |bench| bench.state.threads.edit(1).queue = bench.threads[1]),
        ("as what it waits for", |bench| {
            bench.state.branch();
            bench.state.threads.edit(1).need.until = Until::Unlocked(bench.lock());
        }),
    ];
    in_each(&young, false, has_one);
    in_each(&[AS_USUAL], true, has_one);
}

#[test]
fn every_worker_merges_the_same_states() {
    let program = program();
    let mut bench = Bench::new(&program);
    assert!(bench.find_twins());
    bench.state.branch();
    let unstarted = bench.state.threads[1].top;
    let [begun, further] = [1, 2].map(|pc| bench.state.sample_frame(NO_FRAME, pc, Ref::NULL));
    bench.state.threads.edit(1).top = begun;
    bench.reducer.head_starts = vec![HeadStart::of(&bench.state, 1, bench.state.frames.hash(unstarted)); 3];
    bench.reducer.head_starts[MAIN as usize] = None;
    bench.reducer.notes_uses = true;
    let fork = bench.reducer.fork();
    assert!(fork.notes_uses);
    let states = [(begun, further, 0), (further, begun, 0), (unstarted, further, 0), (begun, further, 1)];
    let fingerprints = states.map(|(one, other, clock)| {
        (bench.state.threads.edit(1).top, bench.state.globals.clock) = (one, clock);
        bench.state.threads.edit(2).top = other;
        [bench.fingerprint(&bench.reducer), bench.fingerprint(&fork)]
    });
    assert_eq!(fingerprints, [[fingerprints[0][0]; 2]; 4]);
}
