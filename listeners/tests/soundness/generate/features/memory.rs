//! Fields, arrays, objects that escape, atomics and class initialisers.

use super::{Feature, SMALL, Templates};

/// Reads, writes and tests of one variable.
macro_rules! accesses {
    ($($variable:literal),*) => {
        &[$(
            concat!("r = mix(r, ", $variable, ");"),
            concat!("r = mix(r, ", $variable, ");"),
            concat!($variable, " = $[0|1|2];"),
            concat!($variable, " = $[0|1|2];"),
            concat!($variable, " = (", $variable, " + 1) % 3;"),
            concat!("if (", $variable, " == $K) { $B }"),
        )*]
    };
}

pub const PLAIN_ACCESSES: Templates = accesses!("x", "x", "y");

pub static PLAIN: Feature = Feature { name: "plain", statements: PLAIN_ACCESSES, ..SMALL };

pub static VOLATILE: Feature = Feature { name: "volatile", statements: accesses!("v", "v", "w"), ..SMALL };

pub static ARRAY: Feature = Feature {
    name: "array",
    statements: &[
        "cells[$K] = 1 + $K;",
        "r = mix(r, cells[$K]);",
        "{ int[] copy = cells.clone(); r = mix(mix(r, copy[0]), copy[1]); }",
        "System.arraycopy(new int[] {2, 1}, 0, cells, 0, 2);",
    ],
    suits_hotspot: false,
    ..SMALL
};

pub static ESCAPE: Feature = Feature {
    name: "escape",
    statements: &[
        "{ Node d = new Node(1, false); d.f = 1; $N = d; d.f = 2; }",
        "{ Node d = new Node(2, false); d.next = new Node(1, false); Node tail = d.next; $N = d; tail.f = 1; }",
        "{ Node d = $N; if (d != null) r = mix(mix(r, d.f), d.g); }",
        "{ Node d = $N; if (d != null && d.next != null) r = mix(r, d.next.f); }",
        "{ Node d = $N; if (d != null) synchronized (d) { d.f = (d.f + 1) % 3; } }",
    ],
    not_on_hotspot: &["new Node(2, true);"],
    ..SMALL
};

/// An object that each thread's task brings along.
pub static OWN: Feature = Feature {
    name: "own",
    statements: &[
        "own.f = (own.f + 1) % 3;",
        "r = mix(r, own.f);",
        "$N = own;",
        "r = mix(r, $N == own);",
        "{ Node d = $N; if (d != null) d.f = 2; }",
    ],
    ..SMALL
};

pub static FRESH: Feature = Feature {
    name: "fresh",
    statements: &["synchronized (m2) { newest = new Node($K + r, false); }"],
    ..SMALL
};

pub static ATOMIC: Feature = Feature {
    name: "atomic",
    statements: &[
        "r = mix(r, n.getAndSet($K));",
        "if (n.compareAndSet($K, 1 + $K)) { $B }",
        "if (n.get() == $K) { $B }",
        "n.set(1);",
    ],
    ..SMALL
};

/// Additions commute as long as nothing looks at their results.
pub static ADD: Feature = Feature {
    name: "add",
    statements: &[
        "n.$[incrementAndGet()|getAndIncrement()|addAndGet(2)|getAndAdd(2)];",
        "n.$[incrementAndGet()|getAndIncrement()|addAndGet(2)|getAndAdd(2)];",
        "r = mix(r, n.$[incrementAndGet()|getAndAdd(2)|get()]);",
        "if (n.incrementAndGet() == 2) { $B }",
        "total.$[incrementAndGet()|addAndGet(2)];",
        "r = mix(r, (int) total.$[getAndIncrement()|getAndSet(0)|get()]);",
    ],
    weight: 3,
    members: &[("total", "static final AtomicLong total = new AtomicLong();")],
    last_look: "r = mix(mix(r, n.get()), total.intValue());\n",
    ..SMALL
};

pub static CLASS_INIT: Feature = Feature {
    name: "class-init",
    statements: &["r = mix(r, A.a);", "r = mix(r, B.b);"],
    hides_order: true,
    ..SMALL
};

/// Making a lambda initialises its interface if that has a default method, and otherwise does not.
pub static LAMBDA_INIT: Feature = Feature {
    name: "lambda-init",
    statements: &[
        "{ Eager $V = () -> 1; r = mix(r, $V.get()); }",
        "{ Eager $V = () -> Eager.SEEN; $B r = mix(r, $V.get()); }",
        "{ int seen = r; Heir $V = () -> seen; r = mix(r, $V.twice() > 0); }",
        "{ Lazy $V = () -> Lazy.SEEN; $B r = mix(r, $V.get()); }",
        "v = $[1|2];",
        "r = mix(r, w);",
    ],
    weight: 2,
    members: &[
        ("note", "static int note() { w = w + 1; return v; }"),
        (
            "Eager",
            "interface Eager { int SEEN = note(); int get(); default int twice() { return 2 * get(); } }",
        ),
        ("Heir", "interface Heir extends Eager { int OWN = note(); }"),
        ("Lazy", "interface Lazy { int SEEN = note(); int get(); }"),
    ],
    last_look: "r = mix(r, w);\n",
    ..SMALL
};
