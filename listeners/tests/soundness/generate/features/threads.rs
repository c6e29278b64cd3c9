//! Kinds of threads, what they do to each other, and their control flow.

use super::{Feature, PLAIN_ACCESSES, SMALL};

/// Two or three threads, for those that run the same code.
const ALIKE: &[&[usize]] = &[&[0, 1, 1], &[0, 2, 2], &[1, 1, 1], &[1, 2, 2], &[0, 1, 1, 1]];

pub static DAEMON: Feature = Feature { name: "daemon", statements: PLAIN_ACCESSES, ..SMALL };

pub static TWINS: Feature = Feature { name: "twins", statements: PLAIN_ACCESSES, sizes: ALIKE, ..SMALL };

pub static SUBCLASS: Feature = Feature {
    name: "subclass",
    statements: &[
        "r = mix(r, n.getAndSet(1));",
        "synchronized (m0) { r = mix(r, x); x = 1; }",
        "{ Thread me = Thread.currentThread(); if (me instanceof Task) r = mix(r, ((Task) me).own.f++); }",
        "if (t0 instanceof Task) ((Task) t0).own.f = 1;",
    ],
    weight: 2,
    sizes: ALIKE,
    ..SMALL
};

/// Workers that differ only in a number, which may or may not matter.
pub static NUMBERED: Feature = Feature {
    name: "numbered",
    statements: &[
        "r = mix(r, n.getAndSet(1));",
        "r = mix(r, n.getAndSet(id));",
        "if (n.compareAndSet(0, 1)) r = mix(r, id);",
        "if (id == $K) { $B }",
        "synchronized (m0) { r = mix(r, x); x = id; }",
    ],
    weight: 2,
    sizes: ALIKE,
    ..SMALL
};

pub static TICKET: Feature = Feature {
    name: "ticket",
    statements: &[
        "synchronized (m0) { r = mix(r, x); x = (x + 1) % 3; }",
        "synchronized (m1) { r = mix(r, n.getAndSet(1)); }",
    ],
    ..SMALL
};

pub static IDENTITY: Feature = Feature {
    name: "identity",
    statements: &[
        "r = mix(r, Thread.currentThread() == $T);",
        "synchronized (m0) { if (Thread.currentThread() == t0) r = mix(r, y); y = 1; }",
    ],
    // All runs in one JVM share the counter behind the names.
    not_on_hotspot: &["r = mix(r, Thread.currentThread().getName().endsWith(\"0\"));"],
    ..SMALL
};

pub static SIGNATURE: Feature = Feature {
    name: "signature",
    statements: &["synchronized (m2) { signer = Thread.currentThread(); }"],
    ..SMALL
};

pub static INTERRUPT: Feature = Feature {
    name: "interrupt",
    statements: &[
        "$T.interrupt();",
        "$T.interrupt();",
        "r = mix(r, Thread.interrupted());",
        "Thread.sleep(1);",
        "r = mix(r, $T.isInterrupted());",
    ],
    around: &[
        ("Thread.currentThread().interrupt();", "r = mix(r, Thread.interrupted());"),
        ("Thread.yield();", "r = mix(r, Thread.interrupted());"),
    ],
    hides_order: true,
    ..SMALL
};

pub static PARK: Feature = Feature {
    name: "park",
    statements: &[
        "LockSupport.park();",
        "LockSupport.parkNanos(5);",
        "LockSupport.unpark($T);",
        "LockSupport.unpark($T);",
    ],
    // Shows whether the calls between use up the permit.
    around: &[("LockSupport.unpark(Thread.currentThread());", "LockSupport.park();")],
    hides_order: true,
    ..SMALL
};

pub static JOIN: Feature =
    Feature { name: "join", statements: &["$T.join();", "$T.join(1);", "synchronized ($T) { $B }"], ..SMALL };

pub static LIVENESS: Feature = Feature {
    name: "liveness",
    statements: &["r = mix(r, $T.isAlive());", "if (!$T.isAlive()) { $B }"],
    // A real thread also blocks where the JVM loads and links classes.
    not_on_hotspot: &["r = mix(r, $T.getState().ordinal());"],
    hides_order: true,
    ..SMALL
};

/// A real thread that never ends cannot be stopped.
pub static LOOP: Feature = Feature {
    name: "loop",
    statements: &["while ($C) { $B }", "while ($C) { }", "if ($C) while (true) { r = (r + 1) % 2; $B }"],
    suits_hotspot: false,
    ..SMALL
};

pub static SECTION: Feature = Feature {
    name: "section",
    statements: &["Verify.beginAtomic(); try { $B $B } finally { Verify.endAtomic(); }"],
    suits_hotspot: false,
    hides_order: true,
    ..SMALL
};

pub static CHOICE: Feature = Feature {
    name: "choice",
    statements: &["r = mix(r, Verify.getInt(0, 1));", "if (Verify.getBoolean()) { $B }"],
    ..SMALL
};
