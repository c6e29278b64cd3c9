//! Which threads change a value that the program reads. The library also writes as it waits and prints. Taking that for
//! a change hides a hang, and the reverse invents one.

use interleaf_jvm::{Cell, Location, MethodId, Position, Ref, View};
use rustc_hash::{FxHashMap, FxHashSet};

/// The classes, with those nested in them, that a thread only waits in.
const WAITING_CLASSES: [&str; 4] = [
    "java/lang/Thread",
    "java/lang/VirtualThread",
    "java/util/concurrent/CompletableFuture",
    "java/util/concurrent/FutureTask",
];
const WAITING_PACKAGES: [&str; 2] = ["interleaf/vm/", "java/util/concurrent/locks/"];
const BUFFERING_PACKAGES: [&str; 3] = ["java/io/", "java/nio/", "sun/nio/"];

enum Purpose {
    Work,
    /// The library keeps its books as the thread locks, waits or sleeps.
    Waiting,
    /// A hand-off or a timed call, which has done nothing unless another kind of call meets it.
    Attempt,
    /// It fills or drains a stream or a buffer, which may only be the way to the console.
    Buffering,
}

/// A place in the user's code.
type Site = (MethodId, u16);

/// A thread, and a location in which it has changed a value.
type Change = (u32, Location);

#[derive(Default)]
pub(super) struct Changes {
    /// By the program's code, or for it.
    read: FxHashSet<Location>,
    made: FxHashSet<Change>,
    /// For each object, the library's methods that have been called to change it.
    calls: FxHashMap<Ref, FxHashSet<(MethodId, Change)>>,
    buffered: FxHashSet<Change>,
    touched: FxHashSet<(Site, Location)>,
    printing: FxHashSet<Site>,
}

fn site(stack: &[Position]) -> Option<Site> {
    stack.iter().find(|frame| frame.is_users()).map(|frame| (frame.method.id, frame.offset))
}

impl Purpose {
    /// By the class that declares the field, and the library's `calls` between the write and the user's code.
    fn of_write(holder: Option<&str>, calls: &[Position]) -> Purpose {
        let classes = || holder.into_iter().chain(calls.iter().map(|frame| &*frame.class.name));
        let is_in = |packages: &[&str]| {
            classes().any(|class| packages.iter().any(|package| class.starts_with(package)))
        };
        let is_one_of = |names: &[&str]| {
            classes().filter_map(|class| class.split('$').next()).any(|outer| names.contains(&outer))
        };
        let is_timed =
            |called: &Position| called.method.descriptor.contains("JLjava/util/concurrent/TimeUnit;");
        if is_in(&WAITING_PACKAGES) || is_one_of(&WAITING_CLASSES) {
            Purpose::Waiting
        } else if is_one_of(&["java/util/concurrent/SynchronousQueue"]) || calls.last().is_some_and(is_timed)
        {
            Purpose::Attempt
        } else if is_in(&BUFFERING_PACKAGES) {
            Purpose::Buffering
        } else {
            Purpose::Work
        }
    }
}

impl Changes {
    pub fn note_read(&mut self, cell: Cell, stack: &[Position]) {
        if let Some(site) = site(stack) {
            self.read.insert(cell.location);
            self.touched.insert((site, cell.location));
        }
    }

    pub fn note_print(&mut self, stack: &[Position]) {
        self.printing.extend(site(stack));
    }

    /// For a write of a new value.
    pub fn note_write(&mut self, thread: u32, cell: Cell, stack: &[Position], view: View<'_, '_>) {
        let Some(site) = site(stack) else { return };
        self.touched.insert((site, cell.location));
        let (change, calls) =
            ((thread, cell.location), stack.split(Position::is_users).next().unwrap_or_default());
        let holder = view.program.field_of(cell.location).map(|field| &*view.program.class(field.class).name);
        match Purpose::of_write(holder, calls) {
            Purpose::Waiting => return,
            Purpose::Work => drop(self.made.insert(change)),
            Purpose::Buffering => drop(self.buffered.insert(change)),
            Purpose::Attempt => {}
        }
        let Some(called) = calls.last().map(|called| called.method.id) else { return };
        let known = self.calls.entry(cell.object).or_default();
        if known.insert((called, change)) && known.iter().any(|other| other.0 != called) {
            self.made
                .extend(known.iter().map(|call| call.1).filter(|change| !self.buffered.contains(change)));
        }
    }

    /// To be called once all states have been seen, and with them every call that prints.
    pub fn conclude(&mut self) {
        let is_for_printing =
            |location| self.printing.iter().any(|&site| self.touched.contains(&(site, location)));
        self.made.extend(self.buffered.iter().filter(|change| !is_for_printing(change.1)));
    }

    pub fn has_any_by(&self, thread: u32) -> bool {
        self.made.iter().any(|(by, location)| *by == thread && self.read.contains(location))
    }
}
