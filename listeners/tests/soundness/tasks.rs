//! A program that is proved to have one outcome must have no other in random executions of the JDK's own code.

use fastrand::Rng;
use interleaf_jvm::{Reduction, Settings};
use interleaf_scheduler::{Hunt, Options, Strategy, System};

use crate::batch::{Batch, launch};
use crate::campaign::{number, seeds};
use crate::explore::explore_as;
use crate::template::fill;

/// `~` is a nested block, `#` one of a few variables, and `^` a name of the statement's own.
const NESTED: [&str; 24] = [
    "var t^ = act(() -> { ~ }); t^.fork(); ~ t^.$[join|join|get|quietlyJoin]();",
    "var t^ = act(() -> { ~ }); t^.fork(); ~ $[if (t^.isDone()) cells[#]++;|t^.cancel(false);|t^.tryUnfork();] ",
    "ForkJoinTask.invokeAll($[act(() -> { ~ }), |]act(() -> { ~ }), act(() -> { ~ }));",
    "$[act(() -> { ~ }).invoke()|ForkJoinPool.commonPool().invoke(act(() -> { ~ }))];",
    "var s^ = runAsync(job(() -> { ~ })$[|, pool]); ~ s^.join();",
    "var s^ = runAsync(job(() -> { ~ })).thenRun$[|Async](job(() -> { ~ })); ~ s^.$[join|get]();",
    "var s^ = runAsync(job(() -> { ~ })); var u^ = s^.thenRun(job(() -> { ~ })); s^.thenRun(job(() -> { ~ })).join(); u^.join();",
    "var s^ = runAsync(job(() -> { ~ })); s^.thenRun(job(() -> { ~ })); s^.join(); ~",
    "runAsync(job(() -> { ~ })).$[runAfterBoth|runAfterBothAsync|runAfterEither](runAsync(job(() -> { ~ })), job(() -> { ~ })).join();",
    "$[allOf|allOf|anyOf](runAsync(job(() -> { ~ })), runAsync(job(() -> { ~ }))).thenRun(job(() -> { ~ })).join();",
    "cells[#] += supplyAsync(() -> cells[#]).thenCompose(x^ -> supplyAsync(() -> x^ + cells[#])).join();",
    "var p^ = new CompletableFuture<Integer>(); var s^ = p^.thenRun(job(() -> { ~ })); runAsync(job(() -> { ~ p^.complete(1); ~ })); ~ s^.join();",
    "var s^ = supplyAsync(() -> 1); $[s^.complete(2);|cells[#] += s^.getNow(5);|] cells[#] += s^.join();",
    "IntStream.range(0, 3).parallel().forEach(i^ -> cells[$[i^|i^ + 3|#]] += 1 + cells[$[i^|#]]);",
    "cells[#] += IntStream.range(0, 4).parallel().map(i^ -> i^ + cells[#]).reduce(0, (a^, b^) -> a^ * 3 + b^);",
    "cells[#] += IntStream.range(0, 4).parallel().filter(i^ -> i^ > 0).$[findAny|findFirst|max]().getAsInt();",
    "cells[#] += IntStream.range(0, 3).parallel().boxed().collect(Collectors.toList()).hashCode();",
    "var f^ = pool.submit(job(() -> { ~ })); ~ f^.get($[|1, TimeUnit.DAYS|1, TimeUnit.MILLISECONDS]);",
    "var f^ = pool.submit(job(() -> { ~ })); var g^ = pool.submit(job(() -> { ~ })); g^.get(); ~ f^.get();",
    "pool.invokeAll(List.of(Executors.callable(job(() -> { ~ })), Executors.callable(job(() -> { ~ }))));",
    "pool.execute(job(() -> { ~ })); ~",
    "var l^ = new CountDownLatch($[2|2|1]); pool.execute(job(() -> { ~ l^.countDown(); ~ })); runAsync(job(() -> { ~ l^.countDown(); })); l^.await(); ~",
    "var f^ = pool.submit(job(() -> { sum.addAndGet(@); ~ })); $[sum.addAndGet(2);|adder.add(3);|sum.set(1);] f^.get(); cells[#] += sum.get();",
    "synchronized (lock) { ~ }",
];

const PLAIN: [&str; 6] = [
    "cells[#] = cells[#] * 3 + @;",
    "cells[#] = @;",
    "cells[#]++;",
    "",
    "$[sum.incrementAndGet();|sum.getAndAdd(@);|adder.increment();|cells[#] += adder.intValue();|cells[#] += sum.get();|adder.reset();]",
    "cells[#] += $[Late.n|Pure.table[1]|sum.incrementAndGet()|local.get()[0]++|Thread.currentThread().getName().length()|\"ab\".hashCode()];",
];

const MEMBERS: &str = "interface Work { void run() throws Exception; }
static Runnable job(Work work) { return () -> { try { work.run(); } catch (Exception e) { throw new Error(e); } }; }
static RecursiveAction act(Work work) { return new RecursiveAction() { protected void compute() { job(work).run(); } }; }
static class Late { static int n = cells[0] + 1; }
static class Pure { static final int[] table = {1, 2}; }
static int[] cells = new int[12];
static Object lock = new Object();
static AtomicInteger sum = new AtomicInteger();
static LongAdder adder = new LongAdder();
static ThreadLocal<int[]> local = ThreadLocal.withInitial(() -> new int[1]);
static int result0;
";

/// `left` is how many more statements may be nested ones.
fn block(rng: &mut Rng, left: &mut usize) -> String {
    if *left == 0 || rng.u8(..3) > 0 {
        let plain = rng.choice(PLAIN).unwrap();
        return fill(rng, plain, |rng, _| rng.usize(..12));
    }
    nested(rng, left)
}

fn nested(rng: &mut Rng, left: &mut usize) -> String {
    *left -= 1;
    let template = rng.choice(NESTED).unwrap().replace('^', &left.to_string());
    let text = fill(rng, &template, |rng, _| rng.usize(..12));
    let mut parts = text.split('~');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |done, part| done + &block(rng, left) + part)
}

fn source(seed: u64) -> (String, String) {
    let rng = &mut Rng::with_seed(seed);
    let body = nested(rng, &mut 3);
    let template = format!(
        "import static java.util.concurrent.CompletableFuture.*; import java.util.*; import java.util.concurrent.*;
import java.util.concurrent.atomic.*; import java.util.stream.*;
public class Tasks{seed} {{ {MEMBERS}public static void main(String[] args) throws Exception {{
ExecutorService pool = Executors.$[newFixedThreadPool(1)|newFixedThreadPool(2)|newCachedThreadPool()];
{body}
$[pool.shutdown();|pool.shutdown(); pool.awaitTermination(1, TimeUnit.$[DAYS|DAYS|NANOSECONDS]);]
result0 = Arrays.hashCode(cells);
}} }}"
    );
    (format!("Tasks{seed}"), fill(rng, &template, |_, _| 0))
}

#[test]
fn a_program_with_one_outcome_has_no_other() {
    let (mut proved, mut failures) = (0, 0);
    let seeds = Vec::from_iter(seeds().unwrap_or(0..120));
    let strategy = Strategy::Hunt { hunt: Hunt::Mixed, executions: Some(number("RUNS", 100)) };
    for seeds in seeds.chunks(500) {
        let batch = Batch::of_sources(seeds.iter().map(|&seed| source(seed)), &[]);
        let default = batch.open(Settings::default());
        let plain = batch.open(Settings {
            reduction: Reduction::Contended,
            library_actions: false,
            ..Settings::default()
        });
        for (name, text) in seeds.iter().map(|&seed| source(seed)) {
            // Nothing else narrows from the start.
            let Some(machine) = launch(&default, &name).ok().filter(System::narrows) else { continue };
            let found = explore_as(machine, &name, Options::default()).behaviour;
            let sampling = Options { strategy, jobs: 1, ..Options::default() };
            let expected = explore_as(launch(&plain, &name).unwrap(), &name, sampling).behaviour;
            if found != expected {
                println!("{}\n{}", text.replace(MEMBERS, ""), found.contrast("default", &expected, "plain"));
                failures += 1;
            }
            proved += 1;
        }
    }
    println!("{} programs, {proved} proved, {failures} wrong", seeds.len());
    assert_eq!(failures, 0);
    assert!(proved * 8 > seeds.len());
}
