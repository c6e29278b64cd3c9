//! Monitors, locks, and the classes at which threads meet.

use super::{Feature, LIBRARY, SMALL};

pub static MONITOR: Feature = Feature {
    name: "monitor",
    statements: &["synchronized ($M) { $B }", "synchronized ($M) { $B synchronized (m$K) { $B } }"],
    ..SMALL
};

pub static WAIT: Feature = Feature {
    name: "wait",
    statements: &[
        "synchronized (m0) { if ($C) m0.wait(); $B }",
        "synchronized (m0) { if ($C) m0.wait(1); $B }",
        "synchronized (m0) { $B m0.notify(); }",
        "synchronized (m0) { m0.notify(); $B }",
        "synchronized (m0) { $B m0.notifyAll(); }",
    ],
    ..SMALL
};

/// The defaults for what is built on `AbstractQueuedSynchronizer`.
const QUEUED: Feature =
    Feature { weight: 2, companions: SMALL.companions, last_look: SMALL.last_look, ..LIBRARY };

pub static LOCK: Feature = Feature {
    name: "lock",
    statements: &[
        "$L.lock(); try { $B } finally { $L.unlock(); }",
        "$L.lockInterruptibly(); try { $B } finally { $L.unlock(); }",
        "l1.lock(); l0.lock(); l1.unlock(); try { $B } finally { l0.unlock(); }",
    ],
    ..QUEUED
};

pub static TRY_LOCK: Feature = Feature {
    name: "try-lock",
    statements: &[
        "$L.lock(); try { $B } finally { $L.unlock(); }",
        "if ($L.tryLock()) try { $B } finally { $L.unlock(); } else r = mix(r, 2);",
        "if ($L.tryLock($D)) try { $B } finally { $L.unlock(); } else r = mix(r, 2);",
        "r = mix(r, $L.isLocked());",
        "r = mix(r, $L.hasQueuedThreads());",
    ],
    hides_order: true,
    ..QUEUED
};

pub static CONDITION: Feature = Feature {
    name: "condition",
    statements: &[
        "l0.lock(); try { if ($C) c.await(); $B } finally { l0.unlock(); }",
        "l0.lock(); try { r = mix(r, c.await($D)); } finally { l0.unlock(); }",
        "l0.lock(); try { $B c.signal(); } finally { l0.unlock(); }",
        "l0.lock(); try { c.signalAll(); $B } finally { l0.unlock(); }",
    ],
    ..QUEUED
};

pub static READ_WRITE: Feature = Feature {
    name: "read-write",
    statements: &[
        "rw.readLock().lock(); try { $B } finally { rw.readLock().unlock(); }",
        "rw.writeLock().lock(); try { $B } finally { rw.writeLock().unlock(); }",
    ],
    hides_order: true,
    ..QUEUED
};

pub static SEMAPHORE: Feature = Feature {
    name: "semaphore",
    statements: &[
        "s.acquire(); try { $B } finally { s.release(); }",
        "s.acquire(2); s.release(2);",
        "s.acquire();",
        "if (s.availablePermits() < 2) s.release();",
        "r = mix(r, s.tryAcquire());",
    ],
    ..QUEUED
};

pub static LATCH: Feature = Feature {
    name: "latch",
    statements: &[
        "latch.countDown();",
        "latch.countDown();",
        "latch.await();",
        "r = mix(r, latch.await($D));",
    ],
    ..QUEUED
};

pub static PHASER: Feature = Feature {
    name: "phaser",
    // An arrival too many is an `IllegalStateException`.
    statements: &[
        "phaser.arrive();",
        "r = mix(r, phase(phaser.$[arrive|arriveAndDeregister|arriveAndAwaitAdvance]()));",
        "r = mix(r, phase(phaser.$[arrive|arriveAndDeregister|arriveAndAwaitAdvance]()));",
        "r = mix(r, phase(phaser.$[register|getPhase|getArrivedParties]()));",
        "phaser.forceTermination();",
    ],
    waits: &[
        "r = mix(r, phase(phaser.arriveAndAwaitAdvance()));",
        "r = mix(r, phase(phaser.$[awaitAdvance|awaitAdvanceInterruptibly](0)));",
        "r = mix(r, phase(phaser.awaitAdvanceInterruptibly(phaser.arrive(), $D)));",
    ],
    members: &[
        (
            "phaser",
            "static final Phaser phaser = new Phaser($[1|2|2]) $[|{ protected boolean onAdvance(int at, int parties) { return ++v > 1; } }];",
        ),
        ("phase", "static int phase(int number) { return number < 0 ? 3 : number; }"),
    ],
    last_look: "r = mix(r, phase(phaser.getPhase()));\n",
    ..LIBRARY
};

pub static BARRIER: Feature = Feature {
    name: "barrier",
    statements: &[
        "r = mix(r, barrier.await());",
        "r = mix(r, barrier.await());",
        "r = mix(r, barrier.await($D));",
        "barrier.reset();",
        "r = mix(r, barrier.$[isBroken|getNumberWaiting]());",
    ],
    waits: &["r = mix(r, barrier.await());", "r = mix(r, barrier.await($D));"],
    members: &[("barrier", "static final CyclicBarrier barrier = new CyclicBarrier(2$[|, () -> v++]);")],
    ..LIBRARY
};

pub static EXCHANGER: Feature = Feature {
    name: "exchanger",
    statements: &[
        "r = mix(r, exchanger.exchange($[0|1|2]));",
        "r = mix(r, exchanger.exchange($[0|1|2], $D));",
    ],
    weight: 1,
    members: &[("exchanger", "static final Exchanger<Integer> exchanger = new Exchanger<>();")],
    ..LIBRARY
};
