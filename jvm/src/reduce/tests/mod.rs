//! Puts the reducer in small situations, and checks what it rules and learns. The judges of generated programs
//! seldom reach the rarer ones, and do not look at what an operation shows.

mod levels;
mod rules;
mod steps;
mod twins;
mod uses;
mod waits;

use super::*;
use crate::access_mode::{AccessMode, Change, Order};
use crate::location::Site;
use crate::operation::{Access, Copying, OnLock, Stop};
use crate::program::Settings;
use crate::state::samples::library;
use crate::state::{Cell, Header, LockWord, Patience};

const ENDLESS: Patience = Patience { is_interruptible: false, nanos: None };
const ACQUIRE: OnLock = OnLock::Acquire { holds: 1, patience: ENDLESS };
const SHARE: OnLock = OnLock::Share { is_interruptible: false };

fn program_with(reduction: Reduction) -> Program {
    library(Settings { reduction, ..Settings::default() })
}

fn program() -> Program {
    program_with(Reduction::Full)
}

/// Main is running, and two more threads have been started.
struct Bench<'p> {
    program: &'p Program,
    state: State<'p>,
    reducer: Reducer<'p>,
    actor: Actor,
    threads: Vec<Ref>,
}

impl<'p> Bench<'p> {
    fn new(program: &'p Program) -> Self {
        let mut bench = Bench {
            program,
            state: State::sample(program),
            reducer: Reducer::new(Levels::new(program.settings.reduction)),
            actor: Actor { audience: Audience::Others, watch_mask: Header::SHARED, ..Actor::default() },
            threads: Vec::new(),
        };
        for _ in 0..3 {
            let thread = bench.object("java/lang/Thread");
            bench.state.sample_thread(thread);
            bench.threads.push(thread);
        }
        bench.next_round();
        bench
    }

    /// One that no other object has.
    fn site(&self, is_users: bool) -> Site {
        self.program.site_in_context(vec![self.state.objects.heap.top(), is_users.into()], is_users)
    }

    /// A shared one, as are the others below.
    fn object(&mut self, class: &str) -> Ref {
        let object = self.state.sample_object(class, self.site(false));
        self.state.objects.share(object);
        object
    }

    fn lock(&mut self) -> Ref {
        self.object("java/lang/Object")
    }

    /// One that two threads are known to take.
    fn guarded_lock(&mut self) -> Ref {
        let lock = self.lock();
        self.contend(self.state.objects.site(lock).monitor(), Usage::Locking);
        lock
    }

    /// The first of a new array's four ints.
    fn element(&mut self, is_users: bool) -> Cell {
        let (class, site) = (self.program.load("[I").unwrap(), self.site(is_users));
        let array = self.state.objects.new_array(class.id, 4, 4, site);
        self.state.objects.share(array);
        self.state.objects.element_cell(array, 0).unwrap()
    }

    fn field(&mut self, class: &str, name: &str) -> Cell {
        let object = self.object(class);
        self.state.objects.field_cell(object, self.program.named_field(class, name).unwrap())
    }

    fn give(&mut self, lock: Ref, owner: u32) {
        let word = LockWord { owner: Some(owner), holds: 1, hash: 0 };
        self.state.objects.heap.set(lock, LockWord::SLOT, word.pack(), false);
    }

    fn interrupt(&mut self, thread: Ref) {
        self.state.objects.heap.set(thread, self.program.known.thread_interrupted, 1, false);
    }

    fn begin_step(&mut self, thread: u32) {
        self.actor.thread = thread;
        self.reducer.begin_step(Choice { thread, option: 0 });
    }

    fn next_round(&mut self) {
        self.reducer.levels.begin_round(self.program);
        self.begin_step(0);
    }

    /// Has two threads write the location, and begins the round that knows of it.
    fn contend(&mut self, location: Location, usage: Usage) {
        for thread in 0..2 {
            self.begin_step(thread);
            self.reducer.levels.classify(self.program, location, true, usage);
        }
        self.next_round();
    }

    fn expose(&mut self, location: Location) {
        self.reducer.levels.expose_now(location);
    }

    fn will_expose(&self, location: Location) -> bool {
        let mut next = self.reducer.levels.detached(self.program.settings.reduction);
        next.begin_round(self.program);
        next.is_exposed(location)
    }

    fn rule(&mut self, operation: Operation) -> Flow<Ruling> {
        let waits = operation.wait(&self.state, self.actor.thread).is_some();
        self.reducer.rule(&self.state, &self.actor, &operation, waits)
    }

    #[track_caller]
    fn mover(&mut self, operation: Operation) -> Mover {
        match self.rule(operation) {
            Ok(Ruling::Move(mover)) => mover,
            other => panic!("{operation:?} is {other:?}"),
        }
    }

    #[track_caller]
    fn says_yes(&mut self, question: Operation) -> bool {
        match self.rule(question) {
            Ok(Ruling::Answer(word)) => word != 0,
            other => panic!("{question:?} is {other:?}"),
        }
    }

    fn abandons(&mut self, operation: Operation) -> bool {
        matches!(self.rule(operation), Err(Stop::Abandon))
    }

    fn shown(&mut self, operation: Operation) -> Vec<What> {
        self.actor.shows = true;
        self.mover(operation);
        self.reducer.events().clone()
    }
}

/// Of an int, with the operand 1.
fn access(cell: Cell, change: Change) -> Access {
    let mode = AccessMode { change, order: Order::Plain };
    Access { cell, mode, descriptor: b'I', element_bytes: None, operands: [1, 0], stale: None }
}

fn read(cell: Cell) -> Operation {
    Operation::Access(access(cell, Change::Get))
}

fn write(cell: Cell) -> Operation {
    Operation::Access(access(cell, Change::Set))
}

/// Of one array's first int to another's.
fn copy(from: Cell, to: Cell) -> Operation {
    let (source, target) = (from.object, to.object);
    Operation::Copy(Copying { source, from: 0, target, to: 0, count: 1, element_bytes: 4, are_refs: false })
}

/// Something that holds before an operation is ruled on.
type Circumstance = (&'static str, fn(&mut Bench<'_>));

const AS_USUAL: Circumstance = ("as usual", |_| ());

/// Demands that `holds` gives `expected` in each circumstance, each on a new bench.
#[track_caller]
fn in_each(circumstances: &[Circumstance], expected: bool, holds: impl Fn(&mut Bench<'_>) -> bool) {
    let program = program();
    for (name, arrange) in circumstances {
        let mut bench = Bench::new(&program);
        arrange(&mut bench);
        assert_eq!(holds(&mut bench), expected, "{name}");
    }
}
