//! Where the JDK races on purpose. A race anywhere else in it is the fault of the program that shares the object.

/// Packages whose classes are all safe to share, or are never seen by a program.
const PACKAGES: [&str; 9] = [
    "interleaf/vm/",
    "java/lang/invoke/",
    "java/lang/reflect/",
    "java/util/concurrent/",
    "jdk/internal/reflect/",
    "jdk/internal/vm/",
    "sun/reflect/",
    "sun/util/locale/",
    "sun/util/resources/",
];

/// Classes that are safe to share, with their nested classes.
const CLASSES: [&str; 29] = [
    "java/io/ClassCache",
    "java/io/File",
    "java/io/ObjectStreamClass",
    "java/lang/Class",
    "java/lang/ClassValue",
    "java/lang/Enum",
    "java/lang/Module",
    "java/lang/Thread",
    "java/lang/ThreadGroup",
    REFERENCE,
    "java/lang/ref/SoftReference",
    "java/math/BigDecimal",
    "java/math/BigInteger",
    "java/net/URI",
    "java/nio/charset/Charset",
    "java/security/Provider",
    "java/time/ZoneOffset",
    "java/time/zone/ZoneRules",
    "java/util/Currency",
    "java/util/Locale",
    "java/util/ResourceBundle",
    "java/util/logging/Level",
    "java/util/logging/LogManager",
    "java/util/logging/Logger",
    "java/util/stream/AbstractShortCircuitTask",
    "java/util/stream/AbstractTask",
    "java/util/stream/SliceOps",
    // Its constants for zero and infinity each write the same text into their buffers.
    "jdk/internal/math/FloatingDecimal",
    "sun/nio/fs/UnixPath",
];

/// Fields that are filled on first use, with a value that any thread would arrive at.
const CACHES: [(&str, &[&str]); 17] = [
    ("java/lang/String", &["hash", "hashIsZero"]),
    ("java/lang/Throwable", &["stackTrace"]),
    ("java/time/format/DateTimeFormatterBuilder$ZoneIdPrinterParser", &["cachedPrefixTree"]),
    ("java/util/AbstractMap", &["keySet", "values"]),
    ("java/util/Collections$CheckedMap", &["entrySet"]),
    ("java/util/Collections$SingletonMap", &["entrySet", "keySet", "values"]),
    ("java/util/Collections$UnmodifiableMap", &["entrySet", "keySet", "values"]),
    ("java/util/EnumMap", &["entrySet"]),
    ("java/util/HashMap", &["entrySet"]),
    ("java/util/IdentityHashMap", &["entrySet"]),
    ("java/util/TreeMap", &["descendingMap", "entrySet", "navigableKeySet"]),
    ("java/util/TreeMap$NavigableSubMap", &["descendingMapView", "entrySetView", "navigableKeySetView"]),
    // Its iterators read this without the lock.
    ("java/util/Vector", &["elementCount"]),
    ("java/util/WeakHashMap", &["entrySet"]),
    ("java/util/regex/Pattern", &["compiled", "namedGroups"]),
    ("java/util/SimpleTimeZone", &["cache", "cacheEnd", "cacheStart", "cacheYear"]),
    ("sun/util/calendar/ZoneInfo", &["lastRule"]),
];

const REFERENCE: &str = "java/lang/ref/Reference";

/// Plain fields that one public method sets and another gives back with no lock. A race on one tells the program
/// what another thread has done, and orders nothing. Some are volatile in later releases.
const SIGNALS: [(&str, &[&str]); 9] = [
    ("java/lang/Thread", &["contextClassLoader", "daemon", "priority"]),
    ("java/lang/ThreadGroup", &["daemon", "destroyed", "maxPriority"]),
    (REFERENCE, &["referent"]),
    ("java/util/Vector", &["elementCount"]),
    ("java/util/concurrent/DelayScheduler$ScheduledForkJoinTask", &["result"]),
    ("java/util/concurrent/ForkJoinTask$AdaptedCallable", &["result"]),
    ("java/util/concurrent/ForkJoinTask$AdaptedInterruptibleCallable", &["result"]),
    ("java/util/concurrent/ForkJoinTask$CallableWithTimeout", &["result"]),
    ("java/util/concurrent/RecursiveTask", &["result"]),
];

/// A collection that is safe to share has iterators that are not. Their names end so.
const ITERATORS: [&str; 5] = ["Iterator", "Iter", "Itr", "Spliterator", "Traverser"];

/// Whether races on the fields of this class, and on the arrays that it makes or works on, are its own design.
pub fn has_deliberate_races(class: &str) -> bool {
    let outermost = class.split('$').next().unwrap_or(class);
    let is_safe = CLASSES.contains(&outermost) || PACKAGES.iter().any(|package| class.starts_with(package));
    is_safe
        && !matches!(class, "interleaf/vm/Copies" | "interleaf/vm/OffHeap")
        && !ITERATORS.iter().any(|ending| class.ends_with(ending))
}

/// On whose behalf a method makes its accesses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Owner {
    /// Java's memory model is explored for these.
    Program,
    /// Somebody else's jar.
    Foreign,
    /// A class of the JDK that is safe to share.
    Jdk,
    /// One that is not, which works for its caller.
    #[default]
    Caller,
    /// It only passes its caller's access on.
    Conduit,
}

/// The beginnings of the names of classes that only pass their callers' accesses on.
const CONDUITS: &[&str] = &[
    "interleaf/vm/Bits",
    "interleaf/vm/Call",
    "interleaf/vm/Copies",
    "interleaf/vm/FieldAccess",
    "interleaf/vm/Handle",
    "interleaf/vm/Invoker$",
    "interleaf/vm/Tasks",
    "java/lang/invoke/MethodHandle",
    "java/lang/invoke/VarHandle",
    "java/lang/reflect/Array",
    "java/lang/reflect/Field",
    "java/util/concurrent/atomic/Atomic",
    "jdk/internal/misc/Unsafe",
    "sun/misc/Unsafe",
];

fn is_conduit(class: &str) -> bool {
    CONDUITS.iter().any(|start| class.starts_with(start))
}

/// Whether it is `String` or one of its helpers, which keep nothing but a string's own bytes.
pub fn is_text(class: &str) -> bool {
    class.starts_with("java/lang/String") && !class.starts_with("java/lang/StringBu")
}

/// For a class that is not the user's.
pub fn owner_of(class: &str) -> Owner {
    if is_conduit(class) {
        Owner::Conduit
    } else if is_text(class) || has_deliberate_races(class) {
        Owner::Jdk
    } else {
        Owner::Caller
    }
}

/// Whether the JDK answers for a field of its own, whoever uses it.
pub fn is_trusted(class: &str, field: &str, is_static: bool) -> bool {
    is_static || is_racy_cache(class, field) || owner_of(class) == Owner::Jdk
}

/// What a read of one of the [`SIGNALS`] may see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// Whatever a plain read of the program's may.
    Plain,
    /// The latest write. The collector clears a referent for all threads at once, so HotSpot reads it anew.
    Fresh,
}

pub fn signal(class: &str, field: &str) -> Option<Signal> {
    let is_listed = SIGNALS.iter().any(|(owner, fields)| *owner == class && fields.contains(&field));
    is_listed.then(|| if class == REFERENCE { Signal::Fresh } else { Signal::Plain })
}

pub fn is_racy_cache(class: &str, field: &str) -> bool {
    CACHES.iter().any(|(owner, fields)| *owner == class && fields.contains(&field))
}
