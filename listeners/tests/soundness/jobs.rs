//! Consumers that are alike but for their labels must keep their violations, races and outcomes when they stand for
//! each other, and when they work on a job in the step that takes it.

use fastrand::Rng;

use crate::teams::compare;
use crate::template::fill;

/// How a consumer gets its next job, or -1, and how main offers `job`.
const SOURCES: [(&str, &str); 3] = [
    ("queue.take()", "queue.put(job);"),
    ("plan[Math.min(ticket.getAndIncrement(), plan.length - 1)]", ""),
    ("next()", "synchronized (list) { list.add(job); list.notify(); }"),
];

const WORK: [&str; 9] = [
    "cells[job] = job + $[0|1];",
    "cells[job]++;",
    "cells[job] += 2; cells[$[job|job|job|#]]++;",
    "boxes[job].n += $[1|job|cells[job]|cells[#]];",
    "cells[job]++; done.countDown();",
    "cells[job] = 1; sum.addAndGet($[job|cells[#]]);",
    "cells[job]++; System.out.println($[id|NAME|NAME + id] + \" did \" + job);",
    "cells[job] = $[id|NAME.length()|1|1]; System.out.printf(\"%s%n\", id);",
    "cells[job] += $[Late.n|Later.n|Late.n + Later.n];",
];

/// The class of a consumer, how it is made, and how it learns its name.
const FORMS: [(&str, &str, &str); 3] = [
    (
        "extends Thread { Consumer(int id) { super(\"c\" + \"x\".repeat(id)); this.id = id; }",
        "new Consumer(i)",
        "getName()",
    ),
    (
        "implements Runnable { Consumer(int id) { this.id = id; }",
        "new Thread(new Consumer(i), \"c\" + \"x\".repeat(i))",
        "Thread.currentThread().getName()",
    ),
    ("implements Runnable { Consumer(int id) { this.id = 0; }", "new Thread(new Consumer(i))", "\"c\""),
];

const ENDINGS: [&str; 6] = [
    "for (Thread t : all) t.join();",
    "for (Thread t : all) t.join();",
    "for (Thread t : all) { t.join(); result1 = result1 * 3 + $[cells[#]|sum.get()|1]; }",
    "result1 = cells[#]; for (Thread t : all) t.join();",
    "all[$[0|1]].join();",
    "done.await(); result1 = cells[#]; all[1].join(); all[0].join();",
];

const MEMBERS: &str = "static class Box { int n; }
static class Late { static int n = 1 + sum.getAndIncrement(); }
static class Later { static int n = 2 + cells[0]; }
static int[] cells = new int[6];
static Box[] boxes = {new Box(), new Box(), new Box(), new Box(), new Box(), new Box()};
static AtomicInteger sum = new AtomicInteger(), ticket = new AtomicInteger();
static CountDownLatch done = new CountDownLatch(3);
static BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
static ArrayDeque<Integer> list = new ArrayDeque<>();
static int next() throws Exception { synchronized (list) { while (list.isEmpty()) list.wait(); return list.poll(); } }
static int result0, result1;
";

fn source(seed: u64) -> (String, String) {
    let rng = &mut Rng::with_seed(seed);
    let ((take, offer), (head, make, name)) = (rng.choice(SOURCES).unwrap(), rng.choice(FORMS).unwrap());
    let (work, ending) = (rng.choice(WORK).unwrap().replace("NAME", name), rng.choice(ENDINGS).unwrap());
    let template = format!(
        "import java.util.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*;
public class Jobs{seed} {{ {MEMBERS}static int[] plan = {{0, 1, 2, 3, $[4|4|4|#], -1, -1}};
static class Consumer {head} final int id; public void run() {{ try {{
    for (int job = {take}; job >= 0; job = {take}) {{ {work} }}
}} catch (Exception e) {{ throw new Error(e); }} }} }}
public static void main(String[] args) throws Exception {{
    Thread[] all = new Thread[2];
    for (int i = 0; i < 2; i++) all[i] = {make};
    for (Thread t : all) t.start();
    for (int job : plan) {{ {offer} }}
    {ending}
    int r = 0;
    for (int i = 0; i < 5; i++) r = r * 7 + cells[i] + 3 * boxes[i].n;
    result0 = r * 7 + sum.get();
}} }}"
    );
    (format!("Jobs{seed}"), fill(rng, &template, |rng, _| rng.usize(..5)))
}

#[test]
fn twins_and_early_accesses_keep_violations_races_and_outcomes() {
    compare(source, 0..40, false);
}
