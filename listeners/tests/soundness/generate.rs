//! Seeded random concurrent programs. Each draws on only a few features, so that they meet.

use std::fmt::Write;

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
enum Feature {
    Plain,
    Volatile,
    Array,
    Escape,
    Monitor,
    Wait,
    Lock,
    TryLock,
    Condition,
    Atomic,
    Semaphore,
    Latch,
    ReadWrite,
    Interrupt,
    Join,
    Liveness,
    Park,
    ClassInit,
    Loop,
    Daemon,
    Twins,
    Identity,
    Section,
    Choice,
    Own,
    Ticket,
    Fresh,
    Signature,
}

use Feature::*;

const FEATURES: [Feature; 28] = [
    Plain, Volatile, Array, Escape, Monitor, Wait, Lock, TryLock, Condition, Atomic, Semaphore, Latch,
    ReadWrite, Interrupt, Join, Liveness, Park, ClassInit, Loop, Daemon, Twins, Identity, Section, Choice,
    Own, Ticket, Fresh, Signature,
];

pub struct Generated {
    pub name: String,
    pub source: String,
    pub may_loop: bool,
    /// Its threads tell each other things only in ways that a recording shows as happens-before.
    pub orders_visibly: bool,
}

struct Generator {
    rng: Rng,
    features: Vec<Feature>,
    threads: usize,
    /// Statements left for the current thread.
    budget: usize,
}

pub fn generate(seed: u64) -> Generated {
    let mut rng = Rng::with_seed(seed);
    let mut features: Vec<_> = (0..rng.usize(1..5)).map(|_| FEATURES[rng.usize(..FEATURES.len())]).collect();

    features.extend(
        [[Plain, Plain], [Plain, Volatile], [Plain, Monitor], [Twins, Monitor], [Twins, Ticket]]
            [rng.usize(..5)],
    );
    let (threads, size) =
        [(1, 2), (1, 3), (2, 1), (2, 2), (2, 3), (2, 4), (2, 5), (3, 2), (3, 3)][rng.usize(..9)];
    let name = format!("P{seed}");
    let mut generator = Generator { rng, features, threads, budget: 0 };
    let source = generator.program(&name, size);
    let hides_order = [TryLock, Interrupt, Liveness, Park, ClassInit, ReadWrite, Section];
    // A join of a thread whose monitor the program takes is a loop on `isAlive`, which hides order too.
    let orders_visibly =
        !hides_order.into_iter().any(|feature| generator.has(feature)) && !source.contains("synchronized (t");
    Generated { name, source, may_loop: generator.has(Loop), orders_visibly }
}

impl Generator {
    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.rng.usize(..options.len())]
    }

    fn program(&mut self, name: &str, size: usize) -> String {
        let fair = [(); 2].map(|()| self.rng.u8(..5) == 0);
        let mut source = format!(
            "import gov.nasa.jpf.vm.Verify;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
public class {name} {{
static class Node {{ int f; final int g; Node next; Node(int g, boolean leak) {{ if (leak) vn = this; this.g = g; }} }}
static class A {{ static int a = x + 1; static {{ y = B.b; }} }}
static class B {{ static int b = {}; }}
static class Task implements Runnable {{ int which; Node own = new Node(0, false); Task(int which) {{ this.which = which; }}
public void run() {{ if (which == 0) run0(own); else if (which == 1) run1(own); else run2(own); }} }}
static int x, y, result, result0, result1, result2;
static volatile int v, w;
static Node pn; static volatile Node vn;
static final int[] cells = new int[2];
static final Object m0 = new Object(), m1 = new Object(), m2 = new Object();
static final ReentrantLock l0 = new ReentrantLock({}), l1 = new ReentrantLock();
static final Condition c = l0.newCondition();
static final ReadWriteLock rw = new ReentrantReadWriteLock();
static final AtomicInteger n = new AtomicInteger();
static final Semaphore s = new Semaphore({}, {});
static final CountDownLatch latch = new CountDownLatch({});
static Thread main, t0, t1, t2, signer;
static Node newest;
static int mix(int r, int seen) {{ return (r * 3 + seen + 1) % 7; }}
static int mix(int r, boolean seen) {{ return mix(r, seen ? 1 : 0); }}
static void pause() throws InterruptedException {{}}\n",
            self.pick(&["2", "A.a", "v"]),
            fair[0],
            self.rng.u8(..3),
            fair[1],
            self.rng.u8(1..3),
        );
        let (mut create, mut start, mut join) = (String::new(), String::new(), String::new());
        let meddling =
            if self.has(Own) { self.pick(&["", "task#.own.f = 1;", "r = mix(r, task#.own.f);"]) } else { "" };
        for thread in 0..self.threads {
            let is_twin = thread > 0 && self.has(Twins) && self.rng.u8(..4) > 0;
            let is_daemon = self.has(Daemon) && self.rng.bool();
            let body = self.body(size);
            // A daemon's progress when the program ends is no outcome, since nothing can observe it.
            let report = match (is_daemon, self.has(Twins)) {
                (true, _) => String::new(),
                (_, true) => "synchronized (Node.class) { result += r * r; }".into(),
                _ => format!("result{thread} = r + 1;"),
            };
            let report = if self.has(Daemon) && self.has(Twins) { "" } else { &report };
            writeln!(source, "static void run{thread}(Node own) {{ int r = 0;\n{body}{report} }}").unwrap();
            writeln!(
                create,
                "Task task{thread} = new Task({}); t{thread} = new Thread(task{thread});",
                if is_twin { 0 } else { thread }
            )
            .unwrap();
            if is_daemon {
                writeln!(create, "t{thread}.setDaemon(true);").unwrap();
            }
            let between = if self.rng.u8(..8) == 0 { self.body(1) } else { String::new() };
            writeln!(start, "t{thread}.start(); {}\n{between}", meddling.replace("#", &thread.to_string()))
                .unwrap();
            if !is_daemon && self.rng.u8(..8) > 0 {
                let between = if self.rng.u8(..8) == 0 { self.body(1) } else { String::new() };
                writeln!(
                    join,
                    "try {{ t{thread}.join(); }} catch (InterruptedException e) {{ r++; }}\n{between}"
                )
                .unwrap();
            }
        }
        for thread in self.threads..3 {
            writeln!(source, "static void run{thread}(Node own) {{}}").unwrap();
        }
        let own =
            if self.threads == 1 || self.rng.u8(..4) == 0 { self.body(size.min(3)) } else { String::new() };
        if self.rng.u8(..4) == 0 {
            join.clear();
        } else if self.rng.bool() {
            join += "r = mix(mix(mix(r, x), y), v);\n";
        }
        if self.has(Fresh) || self.has(Signature) {
            join += "synchronized (m2) { r = mix(mix(r, signer == t1), newest == null ? 2 : newest.g); }\n";
        }
        source
            + &format!(
                "static int mainResult;
public static void main(String[] args) {{ int r = 0; Node own = new Node(0, false);
main = Thread.currentThread();
{create}{start}{own}{join}mainResult = r + 1; }} }}\n"
            )
    }

    fn body(&mut self, size: usize) -> String {
        self.budget = size;
        let mut statements = String::new();
        while self.budget > 0 {
            statements += &self.statement();
        }
        format!("try {{ pause();\n{statements}}} catch (InterruptedException e) {{ r = mix(r, 5); }}\n")
    }

    fn block(&mut self) -> String {
        let mut statements = String::new();
        for _ in 0..self.rng.usize(..3) {
            self.budget += usize::from(self.rng.bool());
            if self.budget > 0 {
                statements += &self.statement();
            }
        }
        statements
    }

    fn condition(&mut self) -> String {
        let variable =
            if self.has(Volatile) { self.pick(&["v", "w", "x", "r"]) } else { self.pick(&["x", "y", "r"]) };
        format!("{variable} {} {}", self.pick(&["==", "!="]), self.rng.u8(..2))
    }

    fn access(&mut self, variable: &str) -> String {
        match self.rng.u8(..6) {
            0 | 1 => format!("r = mix(r, {variable});"),
            2 | 3 => format!("{variable} = {};", self.rng.u8(..3)),
            4 => format!("{variable} = ({variable} + 1) % 3;"),
            _ => format!("if ({variable} == {}) {{ {} }}", self.rng.u8(..2), self.block()),
        }
    }

    /// One of `templates`, with each `$` and the character after it filled in.
    fn fill(&mut self, templates: &[&str]) -> String {
        let (lock, monitor) = (self.pick(&["l0", "l0", "l1"]), self.pick(&["m0", "m0", "m1", "m1", "m2"]));
        let thread = ["main", "t0", "t1", "t2"][self.rng.usize(..=self.threads)];
        let node = self.pick(&["pn", "vn"]);
        let mut parts = self.pick(templates).split('$');
        let mut text = parts.next().unwrap().to_string();
        for part in parts {
            text += &match &part[..1] {
                "B" => self.block(),
                "C" => self.condition(),
                "K" => self.rng.u8(..2).to_string(),
                "L" => lock.into(),
                "M" => monitor.into(),
                "N" => node.into(),
                "T" => thread.into(),
                other => panic!("no placeholder {other}"),
            };
            text += &part[1..];
        }
        text
    }

    fn statement(&mut self) -> String {
        self.budget -= 1;
        let statement = match self.features[self.rng.usize(..self.features.len())] {
            _ if self.rng.u8(..25) == 0 => self.fill(&["assert $C;"]),
            Plain | Daemon | Twins => {
                let variable = self.pick(&["x", "x", "y"]);
                self.access(variable)
            }
            Volatile => {
                let variable = self.pick(&["v", "v", "w"]);
                self.access(variable)
            }
            Array => self.fill(&[
                "cells[$K] = 1 + $K;",
                "r = mix(r, cells[$K]);",
                "{ int[] copy = cells.clone(); r = mix(mix(r, copy[0]), copy[1]); }",
                "System.arraycopy(new int[] {2, 1}, 0, cells, 0, 2);",
            ]),
            Escape => self.fill(&[
                "{ Node d = new Node(1, false); d.f = 1; $N = d; d.f = 2; }",
                "{ Node d = new Node(2, false); d.next = new Node(1, false); Node tail = d.next; $N = d; tail.f = 1; }",
                "new Node(2, true);",
                "{ Node d = $N; if (d != null) r = mix(mix(r, d.f), d.g); }",
                "{ Node d = $N; if (d != null && d.next != null) r = mix(r, d.next.f); }",
                "{ Node d = $N; if (d != null) synchronized (d) { d.f = (d.f + 1) % 3; } }",
            ]),
            Monitor => self.fill(&["synchronized ($M) { $B }", "synchronized ($M) { $B synchronized (m$K) { $B } }"]),
            Wait => self.fill(&[
                "synchronized (m0) { if ($C) m0.wait(); $B }",
                "synchronized (m0) { if ($C) m0.wait(10); $B }",
                "synchronized (m0) { $B m0.notify(); }",
                "synchronized (m0) { m0.notify(); $B }",
                "synchronized (m0) { $B m0.notifyAll(); }",
            ]),
            Lock => self.fill(&[
                "$L.lock(); try { $B } finally { $L.unlock(); }",
                "$L.lockInterruptibly(); try { $B } finally { $L.unlock(); }",
                "l1.lock(); l0.lock(); l1.unlock(); try { $B } finally { l0.unlock(); }",
            ]),
            TryLock => self.fill(&[
                "$L.lock(); try { $B } finally { $L.unlock(); }",
                "if ($L.tryLock()) try { $B } finally { $L.unlock(); } else r = mix(r, 2);",
                "if ($L.tryLock(1, TimeUnit.SECONDS)) try { $B } finally { $L.unlock(); } else r = mix(r, 2);",
                "r = mix(r, $L.isLocked());",
                "r = mix(r, $L.hasQueuedThreads());",
            ]),
            Condition => self.fill(&[
                "l0.lock(); try { if ($C) c.await(); $B } finally { l0.unlock(); }",
                "l0.lock(); try { r = mix(r, c.await(1, TimeUnit.SECONDS)); } finally { l0.unlock(); }",
                "l0.lock(); try { $B c.signal(); } finally { l0.unlock(); }",
                "l0.lock(); try { c.signalAll(); $B } finally { l0.unlock(); }",
            ]),
            Atomic => self.fill(&[
                "r = mix(r, n.getAndSet($K));",
                "if (n.compareAndSet($K, 1 + $K)) { $B }",
                "if (n.get() == $K) { $B }",
                "n.set(1);",
            ]),
            Semaphore => self.fill(&[
                "s.acquire(); try { $B } finally { s.release(); }",
                "s.acquire(2); s.release(2);",
                "s.acquire();",
                "if (s.availablePermits() < 2) s.release();",
                "r = mix(r, s.tryAcquire());",
            ]),
            Latch => self.fill(&["latch.countDown();", "latch.countDown();", "latch.await();", "r = mix(r, latch.await(1, TimeUnit.SECONDS));"]),
            ReadWrite => self.fill(&[
                "rw.readLock().lock(); try { $B } finally { rw.readLock().unlock(); }",
                "rw.writeLock().lock(); try { $B } finally { rw.writeLock().unlock(); }",
            ]),
            Interrupt => self.fill(&["$T.interrupt();", "$T.interrupt();", "r = mix(r, Thread.interrupted());", "Thread.sleep(1);", "r = mix(r, $T.isInterrupted());"]),
            Join => self.fill(&["$T.join();", "$T.join(5);", "synchronized ($T) { $B }"]),
            Liveness => self.fill(&["r = mix(r, $T.isAlive());", "if (!$T.isAlive()) { $B }", "r = mix(r, $T.getState().ordinal());"]),
            Park => self.fill(&["LockSupport.park();", "LockSupport.parkNanos(5);", "LockSupport.unpark($T);", "LockSupport.unpark($T);"]),
            Section => self.fill(&["Verify.beginAtomic(); try { $B $B } finally { Verify.endAtomic(); }"]),
            Choice => self.fill(&["r = mix(r, Verify.getInt(0, 1));", "if (Verify.getBoolean()) { $B }"]),
            Ticket => self.fill(&["synchronized (m0) { r = mix(r, x); x = (x + 1) % 3; }", "synchronized (m1) { r = mix(r, n.getAndSet(1)); }"]),
            Fresh => self.fill(&["synchronized (m2) { newest = new Node($K + r, false); }"]),
            Signature => self.fill(&["synchronized (m2) { signer = Thread.currentThread(); }"]),
            Own => self.fill(&["own.f = (own.f + 1) % 3;", "r = mix(r, own.f);", "$N = own;", "r = mix(r, $N == own);", "{ Node d = $N; if (d != null) d.f = 2; }"]),
            ClassInit => self.fill(&["r = mix(r, A.a);", "r = mix(r, B.b);"]),
            Loop => self.fill(&["while ($C) { $B }", "while ($C) { }", "if ($C) while (true) { r = (r + 1) % 2; $B }"]),
            Identity => self.fill(&["r = mix(r, Thread.currentThread() == $T);",
"synchronized (m0) { if (Thread.currentThread() == t0) r = mix(r, y); y = 1; }", "r = mix(r, Thread.currentThread().getName().endsWith(\"0\"));"]),
        };
        statement + "\n"
    }
}
