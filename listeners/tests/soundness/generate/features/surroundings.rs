//! The clock and random numbers.

use super::{Feature, SMALL};

/// The clock's values are no part of the contract, so only their order is seen.
pub static CLOCK: Feature = Feature {
    name: "clock",
    statements: &[
        "stamp = System.nanoTime();",
        "{ long $V = stamp; r = mix(r, System.nanoTime() - $V >= 0); }",
        "{ long $V = System.nanoTime(); $B r = mix(r, System.nanoTime() - $V >= 0); }",
        "{ long $V = System.nanoTime(); Thread.sleep(1); r = mix(r, System.nanoTime() - $V >= 500_000); }",
        "{ long $V = stamp; FutureTask<Long> read = new FutureTask<>(System::nanoTime); read.run(); r = mix(r, read.get() - $V >= 0); }",
    ],
    // Real reads can tie.
    not_on_hotspot: &[
        "{ long $V = System.nanoTime(); r = mix(r, stamp - $V > 0); }",
        "{ long $V = System.nanoTime(); $B r = mix(r, stamp - $V > 0); }",
        "{ long $V = System.currentTimeMillis(); r = mix(r, wall > $V); wall = $V; }",
    ],
    weight: 2,
    members: &[
        ("stamp", "static volatile long stamp = System.nanoTime();"),
        ("wall", "static volatile long wall;"),
    ],
    ..SMALL
};

pub static SEEDED: Feature = Feature {
    name: "seeded",
    statements: &[
        "r = mix(r, dice.nextInt(6));",
        "if (dice.nextBoolean()) { $B }",
        "{ int roll = dice.nextInt(6); Thread.sleep(1); r = mix(r, roll); }",
        "Thread.sleep(dice.nextInt(2));",
        "r = mix(r, new $[Random|SplittableRandom](r).nextInt(6));",
    ],
    members: &[("dice", "static final Random dice = new Random($[1|2|3]);")],
    ..SMALL
};

/// A thread's sequence follows from its id, so no pool, whose threads come and go, may stand around this.
pub static UNSEEDED: Feature = Feature {
    name: "unseeded",
    statements: &[
        "r = mix(r, $[dice|new Random()|ThreadLocalRandom.current()].nextInt(6));",
        "if (Math.random() < 0.5) { $B }",
        "if (n.compareAndSet(0, 1)) r = mix(r, dice.nextInt(6));",
        "{ int roll = dice.nextInt(6); Thread.sleep(1); r = mix(r, roll); }",
    ],
    suits_hotspot: false,
    weight: 2,
    members: &[("dice", "static final Random dice = new Random();")],
    ..SMALL
};

/// A draw that is only slept on need not move the sequence on, so these programs look at no other.
pub static RANDOM_PAUSE: Feature = Feature {
    name: "random-pause",
    statements: &[
        "{ Thread.sleep(ThreadLocalRandom.current().nextInt(2)); r = mix(r, n.getAndSet(1)); }",
        "{ Thread.sleep((long) (Math.random() * 2)); $B }",
    ],
    ..SMALL
};
