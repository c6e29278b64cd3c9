//! What programs are made of. `statements.rs` explains the marks in the templates.

mod collections;
mod memory;
mod stages;
mod surroundings;
mod synchronizers;
mod tasks;
mod threads;

pub use collections::*;
pub use memory::*;
pub use stages::*;
pub use surroundings::*;
pub use synchronizers::*;
pub use tasks::*;
pub use threads::*;

type Templates = &'static [&'static str];

pub struct Feature {
    pub name: &'static str,
    pub statements: Templates,
    /// Statements that need another thread's help to end.
    pub waits: Templates,
    /// Statements on which the reference search seldom ends, and which it therefore seldom gets.
    pub costly: Templates,
    /// Statements whose results a real JVM varies in ways that we do not explore.
    pub not_on_hotspot: Templates,
    /// False if all are such.
    pub suits_hotspot: bool,
    /// Its threads tell each other things in ways that a recording does not show.
    pub hides_order: bool,
    /// What a job may do, if the feature makes jobs.
    pub in_jobs: Templates,
    /// What a job may do to make others, which then make none.
    pub nested: Templates,
    /// What may stand before and after a thread's statements of the subject.
    pub around: &'static [(&'static str, &'static str)],

    // The rest counts only for a program's subject.
    /// How often it is the subject.
    pub weight: usize,
    /// The names of the features that may stand around it.
    pub companions: &'static str,
    /// How many of its statements main and each thread may have, for the reference search to end soon.
    pub sizes: &'static [&'static [usize]],
    /// Further sizes for HotSpot, where only the default search must end.
    pub larger_sizes: &'static [&'static [usize]],
    /// Members of the class beyond [`COMMON`], each with its name.
    pub members: &'static [(&'static str, &'static str)],
    /// Main does one of these before it starts the threads.
    pub openings: Templates,
    /// Main's look at the subject after the joins.
    pub last_look: &'static str,
    /// Whether most programs initialise the library's classes first.
    pub is_warmed: bool,
    /// Daemons may run its jobs.
    pub has_daemons: bool,
    pub uses_common_pool: bool,
}

impl PartialEq for Feature {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Feature {
    pub fn makes_jobs(&self) -> bool {
        !self.in_jobs.is_empty()
    }
}

/// The defaults for a feature of the language, or a small one of the library.
const SMALL: Feature = Feature {
    name: "",
    statements: &[],
    waits: &[],
    costly: &[],
    not_on_hotspot: &[],
    suits_hotspot: true,
    hides_order: false,
    in_jobs: &[],
    nested: &[],
    around: &[],
    weight: 1,
    companions: "plain volatile monitor lock atomic latch interrupt interrupt park park join liveness daemon \
        twins subclass numbered choice",
    sizes: &[&[1, 1], &[1, 2], &[2, 2], &[0, 1, 1], &[0, 2, 2], &[1, 1, 1]],
    larger_sizes: &[],
    members: &[],
    openings: &[""],
    last_look: "r = mix(mix(mix(r, x), y), v);\n",
    is_warmed: false,
    has_daemons: false,
    uses_common_pool: false,
};

/// The defaults for a class of `java.util.concurrent`, each call of which is many steps of the reference search.
const LIBRARY: Feature = Feature {
    weight: 3,
    companions: "volatile interrupt interrupt park",
    sizes: &[&[1, 1], &[1, 1], &[2, 1], &[1, 2], &[0, 1, 1]],
    larger_sizes: &[&[2, 2], &[1, 1, 1], &[3, 2]],
    last_look: "",
    is_warmed: true,
    ..SMALL
};

/// The members that any feature may use. `plain` stands for no modifier, or on HotSpot for `volatile`.
pub const COMMON: &[(&str, &str)] = &[
    (
        "Node",
        "static class Node { plain int f; final int g; plain Node next;
Node(int g, boolean leak) { if (leak) vn = this; this.g = g; } }",
    ),
    ("A", "static class A { static int a = x + 1; static { y = B.b; } }"),
    ("B", "static class B { static int b = $[2|A.a|v]; }"),
    ("x", "static plain int x;"),
    ("y", "static plain int y;"),
    ("v", "static volatile int v;"),
    ("w", "static volatile int w;"),
    ("pn", "static plain Node pn;"),
    ("vn", "static volatile Node vn;"),
    ("newest", "static Node newest;"),
    ("cells", "static final int[] cells = new int[2];"),
    ("m0", "static final Object m0 = new Object();"),
    ("m1", "static final Object m1 = new Object();"),
    ("m2", "static final Object m2 = new Object();"),
    ("l0", "static final ReentrantLock l0 = new ReentrantLock($[true|false|false|false|false]);"),
    ("l1", "static final ReentrantLock l1 = new ReentrantLock();"),
    ("c", "static final Condition c = l0.newCondition();"),
    ("rw", "static final ReadWriteLock rw = new ReentrantReadWriteLock();"),
    ("n", "static final AtomicInteger n = new AtomicInteger();"),
    ("s", "static final Semaphore s = new Semaphore($[0|1|2], $[true|false|false|false|false]);"),
    ("latch", "static final CountDownLatch latch = new CountDownLatch($[1|2]);"),
    ("local", "static final ThreadLocal<Integer> local = new ThreadLocal<>();"),
    ("mainThread", "static Thread mainThread;"),
    ("t0", "static Thread t0;"),
    ("t1", "static Thread t1;"),
    ("t2", "static Thread t2;"),
    ("signer", "static Thread signer;"),
    ("worker", "static volatile Thread worker;"),
];

/// The features that mix freely, and that `--no-reduction` can afford in larger programs.
pub static BASIC: &[&Feature] = &[
    &PLAIN,
    &VOLATILE,
    &ARRAY,
    &ESCAPE,
    &MONITOR,
    &WAIT,
    &LOCK,
    &TRY_LOCK,
    &CONDITION,
    &ATOMIC,
    &SEMAPHORE,
    &LATCH,
    &READ_WRITE,
    &INTERRUPT,
    &JOIN,
    &LIVENESS,
    &PARK,
    &CLASS_INIT,
    &LOOP,
    &DAEMON,
    &TWINS,
    &IDENTITY,
    &SECTION,
    &CHOICE,
    &OWN,
    &TICKET,
    &FRESH,
    &SIGNATURE,
];

static FURTHER: &[&Feature] = &[
    &SUBCLASS,
    &NUMBERED,
    &ADD,
    &LAMBDA_INIT,
    &CLOCK,
    &SEEDED,
    &UNSEEDED,
    &RANDOM_PAUSE,
    &PHASER,
    &BARRIER,
    &EXCHANGER,
    &ARRAY_QUEUE,
    &LINKED_QUEUE,
    &SYNCHRONOUS_QUEUE,
    &TRANSFER_QUEUE,
    &CONCURRENT_QUEUE,
    &HASH_MAP,
    &SKIP_LIST_MAP,
    &FUTURE,
    &FIXED_POOL,
    &SINGLE_POOL,
    &CACHED_POOL,
    &SCHEDULED,
    &FORK_JOIN,
    &COMMON_POOL,
    &STAGE,
    &ASYNC_STAGE,
];

pub fn all() -> impl Iterator<Item = &'static Feature> {
    BASIC.iter().chain(FURTHER).copied()
}

pub fn named(name: &str) -> &'static Feature {
    all().find(|feature| feature.name == name).unwrap_or_else(|| {
        panic!("{name} is none of {}", all().map(|feature| feature.name).collect::<Vec<_>>().join(","))
    })
}
