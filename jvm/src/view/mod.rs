//! What listeners, properties and traces may see of a machine between its steps. Nothing here changes it.

mod captures;
mod census;
mod stress;
mod tasks;
mod threads;

use std::ops::Deref;

pub use captures::captures;
pub use census::{Variable, census};
pub use tasks::TaskFailure;
pub use threads::ThreadView;

use interleaf_classfile::arithmetic::Word;

use crate::exec::{Failure, Vm};
use crate::ids::Ref;
use crate::location::Location;
use crate::program::{Position, Program, Variation};
use crate::reduce::{Assumption, Race};
use crate::state::frames::Saved;
use crate::state::{Memory, Objects, Reach, SECOND};

/// The current state. It has the methods of [`Objects`] too.
#[derive(Clone, Copy)]
pub struct View<'a, 'p> {
    pub program: &'p Program,
    vm: &'a Vm<'p>,
}

impl<'p> Deref for View<'_, 'p> {
    type Target = Objects<'p>;

    #[inline]
    fn deref(&self) -> &Objects<'p> {
        &self.vm.state.objects
    }
}

impl<'a, 'p> View<'a, 'p> {
    #[inline]
    pub(crate) fn of(vm: &'a Vm<'p>) -> Self {
        View { program: vm.program, vm }
    }

    /// How many threads have been started, main included.
    pub fn thread_count(self) -> u32 {
        self.vm.state.threads.count()
    }

    pub fn is_alive(self, thread: u32) -> bool {
        self.vm.state.threads[thread].is_alive()
    }

    /// `None` once the thread has ended.
    pub fn thread(self, index: u32) -> Option<ThreadView<'p>> {
        self.vm.state.threads[index].is_alive().then(|| ThreadView::new(self, index))
    }

    pub fn live_threads(self) -> impl Iterator<Item = ThreadView<'p>> {
        (0..self.thread_count()).filter_map(move |index| self.thread(index))
    }

    /// The live threads that cannot take a step now.
    pub fn stuck_threads(self) -> impl Iterator<Item = u32> {
        let state = &self.vm.state;
        state
            .threads
            .alive()
            .filter(|&(index, thread)| !state.waits().can_run(index, thread))
            .map(|found| found.0)
    }

    /// Every frame of a live thread, top first, the machine's own included.
    pub fn frames_of(self, thread: u32) -> impl Iterator<Item = Position<'p>> {
        self.vm.state.frames.pcs(self.vm.state.threads[thread].top).map(|pc| self.vm.linker.map.position(pc))
    }

    /// Those that a stack trace shows.
    pub fn whole_stack(self, thread: u32) -> impl Iterator<Item = Position<'p>> {
        self.frames_of(thread).filter(Position::is_shown)
    }

    /// A hash of a live thread's frames, from the innermost of the user's down, with their locals.
    pub fn users_frames_hash(self, thread: u32) -> u128 {
        self.users_frames(thread).next().map_or(0, |saved| saved.hash)
    }

    /// Equal for two states exactly if those frames differ in nothing but their locals. A thread can rest at several
    /// points of one instruction, such as before a call and inside it.
    pub fn users_point(self, thread: u32) -> Vec<[u32; 3]> {
        let point = |saved: &Saved<'_>| [saved.frame.pc, saved.frame.resume, saved.live.len() as u32];
        self.users_frames(thread).map(point).collect()
    }

    fn users_frames(self, thread: u32) -> impl Iterator<Item = &'a Saved<'p>> {
        let frames = self.vm.state.frames.chain(self.vm.state.threads[thread].top);
        frames.skip_while(move |saved| !self.vm.linker.map.position(saved.frame.pc).is_users())
    }

    /// What the library's frames refer to, above the innermost of the user's.
    pub fn held_by_library(self, thread: u32) -> Vec<Ref> {
        let depth = self.frames_of(thread).take_while(|frame| !frame.is_users()).count();
        self.held_by(thread, depth)
    }

    fn held_by(self, thread: u32, depth: usize) -> Vec<Ref> {
        let frames = &self.vm.state.frames;
        let values = frames
            .chain(self.vm.state.threads[thread].top)
            .take(depth)
            .flat_map(|frame| frames.values(frame));
        values
            .filter(|&(live, value)| live.is_ref && value != 0)
            .map(|(_, value)| Ref::from_word(value))
            .collect()
    }

    /// Whether a live thread's frames lead to one of these objects, other than by way of a further `Thread`.
    pub fn leads_to(self, thread: u32, objects: &[Ref]) -> bool {
        let is_thread = |object: Ref| self.program.extends(self.class_of(object), "java/lang/Thread");
        let mut reach = Reach::new(&self);
        reach.add(self.held_by(thread, usize::MAX), |_, target| !target.is_null() && !is_thread(target));
        objects.iter().any(|&object| reach.has(object))
    }

    /// Whether a live thread has taken a step.
    pub fn has_begun(self, thread: u32) -> bool {
        self.vm
            .state
            .frames
            .pcs(self.vm.state.threads[thread].top)
            .any(|pc| pc != self.vm.linker.map.code_at(pc).entry)
    }

    /// Whether a thread that is no daemon has yet to end.
    #[inline]
    pub fn is_running(self) -> bool {
        self.vm.state.threads.is_running()
    }

    /// The cycle that `start` is in, of threads that each wait, beyond interrupt or timeout, for a lock
    /// that the next one holds.
    #[inline]
    pub fn lock_cycle(self, start: u32) -> Option<Vec<u32>> {
        self.vm.state.waits().lock_cycle(start)
    }

    /// The exception, if any, that the last step let end its thread.
    #[inline]
    pub fn failure(self) -> Option<&'a Failure<'p>> {
        self.vm.failure.as_deref()
    }

    /// The races of the state whose choices have just been tried, if a listener observes races.
    #[inline]
    pub fn races(self) -> &'a [Race<'p>] {
        self.vm.reducer.races()
    }

    /// The races of the last step with accesses that came before it, if a listener observes races. Only a search
    /// under Java's memory model finds these.
    #[inline]
    pub fn unordered(self) -> &'a [Race<'p>] {
        &self.vm.unordered
    }

    /// The locations that were seen to race inside other people's jars.
    pub fn racy_in_jars(self) -> Vec<Location> {
        self.vm.reducer.levels.racy_in_jars()
    }

    /// Whether Java's memory model may allow more than the search so far has shown.
    pub fn may_be_weak(self) -> bool {
        let is_relaxed = self.vm.reducer.levels.assumptions().has(Assumption::RelaxedAccesses);
        !self.variation().is_weak && (is_relaxed || self.vm.reducer.levels.has_decisive_race())
    }

    /// Every object that a thread or a static field leads to. It costs the size of the heap.
    pub fn reachable(self) -> Vec<Ref> {
        Reach::new(&self).add(Reach::roots(&self.vm.state), |_, _| true)
    }

    /// How many of those each fingerprint must go through.
    pub fn young_objects(self) -> usize {
        self.reachable().into_iter().filter(|object| object.0 >= self.heap.old_top).count()
    }

    /// The locations that were seen to race, the JDK's deliberate races aside. A complete search with
    /// `Reduction::Full` that finds none shows that the program has no data race.
    pub fn racy_locations(self) -> Vec<Location> {
        self.vm.reducer.levels.racy()
    }

    /// Whether sleeps and timeouts have moved the clock a second past a thread that could run, on this path.
    pub fn has_outrun_a_thread(self) -> bool {
        self.vm.state.globals.lag >= SECOND
    }

    pub fn variation(self) -> Variation {
        self.vm.state.variation
    }

    /// What any path so far has relied on.
    pub fn assumptions(self) -> Vec<Assumption> {
        self.vm.reducer.levels.assumptions().list()
    }

    #[inline]
    pub(crate) fn remembered(self) -> Option<&'a Memory> {
        self.vm.state.memories.current()
    }

    /// What the program printed before the initial state.
    pub fn setup_output(self) -> &'a str {
        self.vm.trail.output.of_setup()
    }

    /// All that the current path has printed. Needs `Settings::output_is_state`.
    pub fn output_so_far(self) -> String {
        self.setup_output().to_owned() + &self.printed()
    }
}
