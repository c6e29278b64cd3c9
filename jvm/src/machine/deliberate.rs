//! The races that the JDK has on purpose. They are interleaved like any other, but never reported.

use super::Position;
use super::access::Cell;
use crate::program::{Origin, Program};

/// Classes, by prefix, that are documented as safe to share, and whose races are their own design.
const THREAD_SAFE: [&str; 29] = [
    "interleaf/vm/",
    "java/io/File",
    "java/io/ObjectStreamClass",
    "java/lang/Class",
    "java/lang/Enum",
    "java/lang/Module",
    "java/lang/System",
    "java/lang/Thread",
    "java/lang/Throwable",
    "java/lang/invoke/",
    "java/lang/ref/",
    "java/lang/reflect/",
    "java/math/",
    "java/net/URI",
    "java/nio/charset/",
    "java/time/",
    "java/util/Currency",
    "java/util/Locale",
    "java/util/ResourceBundle",
    "java/util/TimeZone",
    "java/util/concurrent/",
    "java/util/logging/",
    "java/util/regex/Pattern",
    "java/util/stream/AbstractShortCircuitTask",
    "java/util/stream/AbstractTask",
    "jdk/internal/misc/",
    "jdk/internal/reflect/",
    "jdk/internal/vm/",
    "sun/",
];

/// Fields that library classes fill on first use, with a value that any thread would arrive at.
const CACHES: [&str; 9] = [
    "hash",
    "hashIsZero",
    "keySet",
    "values",
    "entrySet",
    "navigableKeySet",
    "descendingMap",
    "entrySetView",
    "navigableKeySetView",
];

pub fn is_deliberate(program: &Program, access: Position<'_>, cell: Cell) -> bool {
    if access.class.origin == Origin::User {
        return false;
    }
    let field = program.field_of(cell.location);
    if field.is_some_and(|field| program.class(field.class).origin == Origin::User) {
        return false;
    }
    // A plain access through a handle is the caller's own, as is an array that the user's code made.
    !program.location(cell.location).is_users_variable
        && (THREAD_SAFE.iter().any(|prefix| access.class.name.starts_with(prefix))
            || field.is_some_and(|field| CACHES.contains(&field.name.as_str())))
}
