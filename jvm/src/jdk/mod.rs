//! Every fact about the insides of the JDK that the machine relies on, apart from those in overlays and in
//! the tables of natives. Each has been read off the source of the [tested releases](TESTED_RELEASES).

mod actions;
mod draws;
mod duties;
mod races;
mod tasks;

pub use actions::{Family, Role, TASKS, compares, has_actions, only_adds, role_of};
pub use draws::{
    BUILDER, CONCATENATION, DRAWS, GENERATORS, converts, is_console, is_plain_format, labels_thread,
    only_draws, prints, ranged_draw, singles_out_thread, sleeps,
};
pub use duties::{Bearing, COMPLETERS, Duty, POOL_WORKER, TIMEOUT, bearing_of, duty_of, keeps_tasks};
pub use races::{Owner, Signal, has_deliberate_races, is_racy_cache, is_text, is_trusted, owner_of, signal};
pub use tasks::{
    ASSERTION, COUNTED_COMPLETER, FORK, IS_EXCUSED, STAGE, TaskKind, TaskRole, abnormal_status, drops_errors,
    is_no_failure, reads_by_looking, task_role,
};

/// The releases of the JDK on which the tests run.
pub const TESTED_RELEASES: [u16; 8] = [11, 17, 20, 21, 22, 23, 24, 25];

/// The nearest tested releases below and above. A tested release is both of its own.
pub fn tested_neighbours(release: u16) -> (u16, u16) {
    let [oldest, .., newest] = TESTED_RELEASES;
    let mut tested = TESTED_RELEASES.into_iter();
    let older = tested.clone().rfind(|&tested| tested <= release).unwrap_or(oldest);
    (older, tested.find(|&tested| tested >= release).unwrap_or(newest))
}

/// Says that a class of the JDK is not as the machine knows it. `how` completes a sentence about the class.
pub fn unfamiliar(release: u16, class: &str, how: &str) -> String {
    let tested = TESTED_RELEASES.map(|release| release.to_string()).join(", ");
    format!("{} of JDK {release} {how}. Use one of these releases: {tested}.", class.replace('/', "."))
}

/// From this release on, a thread keeps its task in a holder.
pub const THREAD_HOLDER_RELEASE: u16 = 19;

/// In these releases, a virtual thread that blocks inside `synchronized` keeps its carrier.
pub const PINNING_RELEASES: std::ops::RangeInclusive<u16> = 19..=23;

/// The methods that wait for work to complete, each by the end of its class's name.
pub const COMPLETION_WAITS: [(&str, &str); 8] = [
    ("/Thread", "join"),
    ("/CountDownLatch", "await"),
    ("/FutureTask", "get"),
    ("/CompletableFuture", "get"),
    ("/ForkJoinTask", "get"),
    ("", "awaitTermination"),
    ("", "awaitQuiescence"),
    ("", "invokeAny"),
];

/// The collections whose order changes from one run of a JVM to the next, by prefix.
pub const SALTED: [&str; 3] = [
    "java/util/ImmutableCollections$Set12",
    "java/util/ImmutableCollections$SetN",
    "java/util/ImmutableCollections$MapN",
];

/// Before this release, only a live thread has an interrupt flag.
pub const LASTING_INTERRUPT_RELEASE: u16 = 14;

/// Its classes look at their condition before and after they park, so a permit makes no difference to them.
pub const CONCURRENT: &str = "java/util/concurrent/";

/// The classes that park for their callers.
pub const PARKERS: [&str; 4] = [
    "interleaf/vm/Vm",
    "jdk/internal/misc/Unsafe",
    "sun/misc/Unsafe",
    "java/util/concurrent/locks/LockSupport",
];

/// The field with the thread that holds an explicit lock.
pub const LOCK_OWNER: (&str, &str) =
    ("java/util/concurrent/locks/AbstractOwnableSynchronizer", "exclusiveOwnerThread");

pub const READ_WRITE_SYNC: &str = "java/util/concurrent/locks/ReentrantReadWriteLock$Sync";
pub const POOL: &str = "java/util/concurrent/ThreadPoolExecutor";
pub const SCHEDULED_POOL: &str = "java/util/concurrent/ScheduledThreadPoolExecutor";
pub const SCHEDULED_TASK: &str = "java/util/concurrent/ScheduledThreadPoolExecutor$ScheduledFutureTask";
pub const FORK_JOIN_POOL: &str = "java/util/concurrent/ForkJoinPool";
pub const SKIP_LIST: &str = "java/util/concurrent/ConcurrentSkipListMap";
pub const FUTURE_TASK: &str = "java/util/concurrent/FutureTask";

/// The methods of [`FORK_JOIN_POOL`] in which a worker parks because it has no task.
pub const IDLE_WAITS: [&str; 2] = ["awaitWork", "runWorker"];

/// Those at whose end it has a new task, or a worker less.
pub const POOL_CHANGES: [&str; 2] = ["deregisterWorker", "signalWork"];

/// The descriptor of the constructor of [`FORK_JOIN_POOL`] that makes the common pool.
pub const COMMON_POOL_CONSTRUCTOR: &str = "(B)V";

/// The methods of [`POOL`] that read its count of completed tasks.
pub const TASK_COUNT_READERS: [&str; 3] = ["getTaskCount", "getCompletedTaskCount", "toString"];

/// For each class, the fields in which its own code remembers what it could work out again.
pub const CACHES: &[(&str, &[&str])] = &[
    (
        "java/lang/Class",
        &[
            "annotationData",
            "annotationType",
            "cachedConstructor",
            "canonicalName",
            "declaredConstructors",
            "declaredFields",
            "declaredMethods",
            "declaredPublicFields",
            "declaredPublicMethods",
            "enumConstantDirectory",
            "enumConstants",
            "genericInfo",
            "interfaces",
            "packageName",
            "publicConstructors",
            "publicFields",
            "publicMethods",
            "reflectionData",
        ],
    ),
    ("java/lang/Enum", &["hash"]),
    ("java/lang/reflect/AccessibleObject", &["accessCheckCache", "securityCheckCache"]),
    ("java/lang/reflect/Executable", &["declaredAnnotations"]),
    ("java/lang/reflect/Field", &["declaredAnnotations"]),
    ("java/lang/reflect/Method", &["hash"]),
    ("java/math/BigDecimal", &["precision", "stringCache"]),
    (
        "java/math/BigInteger",
        &[
            "bitCountPlusOne",
            "bitLengthPlusOne",
            "firstNonzeroIntNumPlusTwo",
            "lowestSetBitPlusTwo",
            "magBitLengthPlusOne",
            "numberOfTrailingZeroIntsPlusTwo",
        ],
    ),
    ("java/nio/charset/Charset", &["cache1", "cache2"]),
    ("java/time/ZoneOffset", &["rules"]),
    ("java/util/Collections", &["r"]),
    ("java/util/Formatter", &["DFS"]),
    ("java/util/Locale", &["hashCodeValue", "languageTag"]),
    ("sun/util/locale/BaseLocale", &["hash"]),
];

/// Fields that are not final, but that have one value for good, or one that no initialiser's work depends on.
const SETTLED: [(&str, &[&str]); 5] = [
    ("interleaf/vm/Console", &["isClosed", "lock"]),
    ("java/lang/Class", &["classRedefinedCount"]),
    ("java/lang/System", &["allowSecurityManager", "err", "out"]),
    ("java/lang/Throwable", &["jfrTracing"]),
    ("java/util/Locale", &["baseLocale", "localeExtensions"]),
];

/// Classes, by prefix, all of whose fields are so.
const SETTLED_CLASSES: [&str; 4] = [
    "java/lang/invoke/VarHandle",
    "java/util/regex/Pattern$",
    "jdk/internal/access/SharedSecrets",
    "jdk/internal/misc/SharedSecrets",
];

/// The static field whose counter gives each `ThreadLocal` its hash.
pub const HASH_COUNTER: (&str, &str) = ("java/lang/ThreadLocal", "nextHashCode");

/// Whether it makes no difference when a field that is not final is used.
pub fn is_settled(class: &str, field: &str) -> bool {
    is_racy_cache(class, field)
        || CACHES.iter().chain(&SETTLED).any(|(owner, fields)| *owner == class && fields.contains(&field))
        || SETTLED_CLASSES.iter().any(|prefix| class.starts_with(prefix))
}

/// Whether nothing writes the arrays in the fields of this class, once an instance is made.
pub fn keeps_arrays_constant(class: &str) -> bool {
    matches!(class, "java/lang/String" | "java/lang/Class" | "java/math/BigInteger")
        || class.starts_with("java/util/ImmutableCollections")
}

/// Classes that keep a buffer or a coder for each thread, only to save making another.
pub const THREAD_CACHES: [&str; 5] = [
    "java/lang/StringCoding",
    "java/math/BigDecimal",
    "jdk/internal/math/FloatingDecimal",
    "jdk/internal/math/FormattedFloatingDecimal",
    "sun/nio/cs/ThreadLocalCoders$Cache",
];

/// What the library throws when the VM beneath it is not as it expects.
pub const GAP_ERRORS: [&str; 2] = ["java/lang/InternalError", "java/lang/UnsatisfiedLinkError"];

/// Static fields that other classes read through a method of the overlay: a class, its field and the method.
pub const GETTERS: [(&str, &str, &str); 2] =
    [("java/lang/System", "in", "standardInput"), ("java/text/DontCareFieldPosition", "INSTANCE", "fresh")];

pub const DELAY_SCHEDULER: &str = "java/util/concurrent/DelayScheduler";

/// A log record has the time, which the program can compare with its own.
pub const LOGGING: &str = "java/util/logging/";

/// Whether a method looks for a logger, or for a new one's parent, through a weak reference.
pub fn searches_loggers(class: &str, method: &str) -> bool {
    class == "java/util/logging/LogManager$LoggerContext" && matches!(method, "findLogger" | "addLocalLogger")
}

/// Classes, by prefix, that read the clock for their callers.
const CLOCK_RELAYS: [&str; 7] = [
    "interleaf/vm/Waits",
    "java/time/",
    "java/util/Calendar",
    "java/util/GregorianCalendar",
    "java/util/concurrent/locks/LockSupport",
    "jdk/internal/misc/Unsafe",
    "sun/misc/Unsafe",
];

/// Whether a method passes the time on to its caller, or compares it with a date that its caller gave.
pub fn reads_clock_for_caller(class: &str, method: &str) -> bool {
    CLOCK_RELAYS.iter().any(|prefix| class.starts_with(prefix))
        || class.starts_with(CONCURRENT) && method == "awaitUntil"
}

/// Whether a method gives its caller the time, or an object that holds a deadline.
pub fn starts_timing(class: &str, method: &str) -> bool {
    matches!(
        (class, method),
        ("java/lang/System", "nanoTime" | "currentTimeMillis")
            | ("java/util/concurrent/Phaser$QNode", "<init>")
    )
}

/// Library classes, by prefix, that use the time without passing it on to the program.
pub const PRIVATE_READERS: [&str; 9] = [
    "java/lang/ClassLoader",
    "java/net/URLClassLoader",
    "java/text/SimpleDateFormat",
    "java/util/concurrent/",
    LOGGING,
    "java/util/ResourceBundle",
    "java/lang/Thread",
    "java/lang/ref/",
    "sun/util/",
];

/// The methods that spin before they park even on one processor: a class, the method and its count of turns.
pub const SPINS: [(&str, &str, i32); 3] = [
    ("java/util/concurrent/Exchanger", "xchg", 1024),
    (FORK_JOIN_POOL, "deactivate", 256),
    (FORK_JOIN_POOL, "spinLockRunState", 128),
];

/// The classes, by prefix, that spin through the end of a timed wait in some release.
pub const TIMED_SPINNERS: [&str; 3] = [
    "java/util/concurrent/LinkedTransferQueue",
    "java/util/concurrent/SynchronousQueue",
    "java/util/concurrent/locks/AbstractQueued",
];

/// For how many nanoseconds they do. They have no other constant in this range.
pub const TIMED_SPIN_NANOS: std::ops::RangeInclusive<i64> = 1000..=1024;

/// The class of virtual threads on a JVM that has no continuations.
pub const VIRTUAL_THREAD: &str = "java/lang/ThreadBuilders$BoundVirtualThread";
