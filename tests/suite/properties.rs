//! Invariants, LTL and termination, as users write them.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use crate::corpus::programs;
use crate::support::{Run, Scratch, interleaf, repository};

const CROWD: &str = "java-fixtures/properties/Crowd.java";

/// Checks a program in `java-fixtures/properties`, with and without reduction, which must agree.
fn check(class: &str, settings: &[&str]) -> Run {
    static CLASSES: LazyLock<String> = LazyLock::new(|| {
        let classes = format!("{}/properties", env!("CARGO_TARGET_TMPDIR"));
        let files = fs::read_dir(repository("java-fixtures/properties")).unwrap();
        Scratch::with(&[]).javac(&classes, &files.map(|file| file.unwrap().path()).collect::<Vec<_>>());
        classes
    });
    let settings: Vec<_> = settings.iter().map(|setting| format!("+property.{setting}")).collect();
    let run = |reduction| {
        let words = ["--time-limit=1m", "-cp", &CLASSES, reduction].into_iter();
        interleaf(
            &words.chain(settings.iter().map(String::as_str)).chain(class.split(' ')).collect::<Vec<_>>(),
        )
    };
    let reduced = run("+search.reduction=true");
    run("+search.reduction=false").has_status(reduced.status);
    reduced
}

fn invariant(class: &str, expression: &str) -> Run {
    check(class, &[&format!("invariant={expression}")])
}

#[test]
fn the_example_configurations_get_their_verdicts() {
    let run = |name| interleaf(&[&format!("jpf-configs/{name}.jpf")]);
    for name in ["dekker-fair", "peterson-fair", "vending-machine", "climb-true"] {
        run(name).has_status(0).never_says("vacuous");
    }
    run("dekker-unfair").has_status(1).says("Thread-0 starves").says("property.fairness=weak rules that out");
    run("peterson-unfair")
        .has_status(1)
        .says("holds property.invariant.exclusion")
        .says("violated property.ltl.first");
}

#[test]
fn an_invariant_is_checked_inside_a_critical_section() {
    invariant("Bank", "Bank.vault.left + Bank.vault.right == 100").has_status(1).says("write left = 40");
    invariant("Bank", "Bank.vault.left + Bank.vault.right >= 90").has_status(0);
    // A call passes through the lock that the moving thread holds.
    invariant("Bank", "Bank.total() == 100").has_status(1);
    invariant("Bank", "Bank.total() >= 90 && transfers.get() <= 2 && log.size() <= 2").has_status(0);
    invariant("Bank", "transfers.get() == log.size()").has_status(1);
    invariant("Bank", "lock.isLocked() || vault.left + vault.right == 100").has_status(0);
    invariant("Bank", "!lock.isLocked()").has_status(1);
}

#[test]
fn expressions_mean_what_they_mean_in_java() {
    let truths = [
        "7 / 2 == 3 && -7 % 2 == -1 && 7 / 2.0 == 3.5 && 1 + 2 * 3 == 7",
        "Integer.MAX_VALUE + 1 == Integer.MIN_VALUE && Integer.MAX_VALUE + 1L > 0",
        "1 << 33 == 2 && 1L << 33 == 8589934592L && -1 >>> 28 == 15 && ~big == -big - 1 && (6 & 3 ^ 1) == 3",
        "small == -2 && letter == 'a' && letter + 1 == 98 && third != 0.3 && third == 0.3f && boxed * 2 == 10",
        "!(nan == nan) && nan != nan && !(nan < 1) && !(nan >= 1)",
        "grid.length == 2 && grid[1][grid[0][1]] == 4 && bytes[1] == -1",
        "name == \"Ada\" && name != \"Bob\" && name.length() == 3 && name.equals(\"Ada\") && nothing == null",
        "colour == Colour.RED && colour != Values.Colour.GREEN && colour.ordinal() == 0",
        "(big > 0 ? 1 : 2.5) == 1 && (true ^ false) && (false -> nothing.own > 0) && (true <-> 1 < 2)",
        "Math.max(1, big) == big && Math.abs(-2) == 2 && java.lang.Math.min(1.5, 2) == 1.5",
        "twice(2) == 4 && twice(big) == 2 * big && isWarm()",
    ];
    let settings: Vec<_> =
        truths.iter().enumerate().map(|(n, truth)| format!("invariant.n{n}={truth}")).collect();
    check("Values", &settings.iter().map(String::as_str).collect::<Vec<_>>()).has_status(0);
    check("Values", &["define.sum=small + boxed", "define.odd=sum % 2 == 1", "ltl=[] !odd"]).has_status(1);
}

#[test]
fn a_mistake_gets_a_caret_and_the_nearest_name() {
    for (setting, message) in [
        ("invariant=Values.smal < 0", "did you mean small? Values.smal < 0 ^^^^"),
        ("invariant=Valeus.small < 0", "did you mean Values?"),
        ("invariant=grid.lenght > 0", "did you mean length?"),
        ("invariant=twise(1) > 0", "did you mean twice?"),
        ("invariant=twice(name) > 0", "no static method twice(java.lang.String)"),
        ("invariant=small", "expected boolean, but this is int"),
        ("invariant=small = 1", "write == to compare"),
        ("invariant=[] small < 0", "belong in property.ltl"),
        ("ltl=[] (small < 0 -> X small < 0)", "there is no next operator"),
        ("invariant=nothing.own > 0", "nothing is null; guard it"),
        ("invariant=grid[2][0] > 0", "out of bounds for length 2"),
        ("invariant=1 / (small + 2) > 0", "divides by zero"),
        ("invariant=bump() > 0", "has a side effect: it writes small"),
        ("invariant=fail()", "throws java.lang.IllegalStateException: no"),
        ("invariant=tally == 0", "remove its @FilterField"),
        ("invariant=tally() == 0", "reads tally, which is marked @FilterField"),
        ("invariant=forever()", "does not return"),
        ("invariant=name.repeat(2) != null", "returns a new object"),
        ("invariant=!thread(\"mian\").blocked()", "did you mean \"main\"?"),
        ("invariant=!thread(\"main\").at(Values, 1000)", "no code on line 1000"),
        ("define.loop=!loop", "loop is defined by itself"),
        ("invarient=true", "there is no such property"),
        ("fairness=some", "weak"),
    ] {
        check("Values", &[setting]).has_status(2).says(message).never_says("no errors detected");
    }
}

#[test]
fn a_class_that_is_not_initialised_is_read_as_it_will_be() {
    for late in ["Late use", "Late"] {
        invariant(late, "Late.Limits.most == 5 && Late.Limits.all.length == 2").has_status(0);
        invariant(late, "Late.Limits.most() == 5").has_status(0);
        check(late, &["ltl=Late.Limits.most == 5"]).has_status(0);
        invariant(late, "Late.Limits.most == 0").has_status(1).says("Late.Limits is not initialised yet");
    }
    invariant("Late", "!initialized(Limits)").has_status(0);
    invariant("Late use", "!initialized(Limits)").has_status(1);
    invariant("Late", "initialized(Late)").has_status(2).says("with a static initialiser");
}

/// The members of a class, the body of its `main`, a property, its status, and words of its report.
type LateCase = (&'static str, &'static str, &'static str, i32, &'static str);

/// Each class also has `x`, which `race()` takes up to 2 and back to 0, and `done`. Several properties are
/// joined by ` ; `.
fn check_late(cases: &[LateCase]) {
    let scratch = Scratch::with(&[]);
    let write = |((members, body, ..), number): (&LateCase, u32)| {
        let java = format!(
            "import java.util.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*;
            import java.util.concurrent.locks.*; import gov.nasa.jpf.vm.Verify;
            public class C{number} {{
                static volatile int x; static volatile boolean done;
                {members}
                static void use(Object any) {{}}
                static void both(Runnable first, Runnable second) throws Exception {{
                    Thread other = new Thread(first, \"other\"); other.start(); second.run(); other.join();
                }}
                static void race() throws Exception {{
                    both(() -> {{ x++; x--; }}, () -> {{ x++; x--; }}); x = 0;
                }}
                public static void main(String[] args) throws Exception {{ {body} }}
            }}"
        );
        scratch.write(&format!("C{number}.java"), java)
    };
    scratch.javac("classes", &cases.iter().zip(0..).map(write).collect::<Vec<_>>());
    let mut wrong = Vec::new();
    for (case @ &(.., properties, status, words), number) in cases.iter().zip(0..) {
        for search in ["+search.reduction=true", "+search.reduction=false"] {
            let mut command = scratch.command();
            command.args(["--time-limit=1m", "-cp", "classes", search]);
            command.args(properties.split(" ; ").map(|property| format!("+property.{property}")));
            let run = Run::of(command.arg(format!("C{number}")));
            let text = run.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
            if run.status != status || !text.contains(words) {
                wrong.push(format!("{case:?} with {search}: {run}"));
                break;
            }
        }
    }
    assert!(wrong.is_empty(), "{} are wrong\n{}", wrong.len(), wrong.join("\n"));
}

const MODE: &str = "enum Mode { RUNNING, DONE } static volatile Mode mode;";
const TO_DONE: &str = "race(); mode = Mode.DONE;";
const RACE_FIRST: &str = "race(); use(H.max);";
const RACE_AFTER: &str = "use(H.max); race();";
const CONTEST: &str = "both(() -> use(H.max), () -> { x++; use(H.max); x--; });";
/// Its initialiser cannot be run ahead of its time.
const NOISY: &str = "static int loads; static class H { static int max = 2; static boolean open;
    static { loads++; } static boolean fits() { return max >= x; } static boolean small() { return x < 2; } }";

#[test]
#[rustfmt::skip]
fn a_late_class_hides_no_violation() {
    check_late(&[
        (MODE, TO_DONE, "invariant=x <= 1 || mode == Mode.DONE", 1, ""),
        (MODE, TO_DONE, "ltl=[] (mode == Mode.DONE || x <= 1)", 1, ""),
        (MODE, TO_DONE, "ltl=x <= 1 U mode == Mode.DONE", 1, ""),
        (MODE, TO_DONE, "invariant=x < Mode.DONE.ordinal() + 1", 1, ""),
        (MODE, "race();", "invariant=mode == Mode.RUNNING", 1, ""),
        (MODE, "race();", "ltl=<> mode == Mode.DONE", 1, ""),
        ("enum Op { A { int max() { return 1; } }; abstract int max(); }", "race(); use(Op.A);", "invariant=x <= Op.A.max()", 1, ""),
        ("static class H { static int max = 1; }", RACE_FIRST, "invariant=x <= H.max", 1, "H is not initialised yet"),
        ("interface H { Integer max = 1; }", RACE_FIRST, "invariant=x <= H.max", 1, ""),
        ("static class H { static final int max = 1; static { x = 0; } }", "race(); new H();", "invariant=x <= H.max", 1, ""),
        ("static class B { static int max = 1; } static class H extends B { static boolean ok() { return x <= max; } }", RACE_FIRST, "invariant=H.ok()", 1, ""),
        ("static class H { static int max = 1; } static boolean ok() { return x <= H.max; }", RACE_FIRST, "invariant=ok()", 1, ""),
        ("static class B { static final int[] a = {0}; } static class H { static int max = B.a.length; }", RACE_FIRST, "invariant=x <= H.max", 1, ""),
        ("static class H { static List<Integer> max = new ArrayList<>(List.of(1000)); static { System.out.println(\"size \" + max); } }", RACE_FIRST, "invariant=x <= H.max.size()", 1, ""),
        ("static class H { static int max = 1; static { assert max > 0; try { Thread.sleep(5); } catch (InterruptedException e) {} } }", RACE_FIRST, "invariant=x <= H.max", 1, ""),
        ("static volatile TimeUnit unit;", "race(); unit = TimeUnit.DAYS;", "invariant=x <= 1 || unit == java.util.concurrent.TimeUnit.DAYS", 1, ""),
        // The initialiser is under way.
        ("static class H { static int max = 0; static { max = 1; } }", "both(() -> use(H.max), () -> { x = 1; x = 0; });", "invariant=!thread(\"other\").alive() || initialized(H) || x < H.max", 1, ""),
        ("static class H { static int max = 1; static { x = 1; } }", "use(H.max);", "invariant=x == 1 -> initialized(H)", 1, ""),
        (NOISY, RACE_FIRST, "invariant=H.max > 0 && x <= 1", 1, ""),
        (NOISY, RACE_FIRST, "invariant=H.small()", 1, ""),
        (NOISY, RACE_FIRST, "ltl=[] x <= 1 && <> H.max == 2", 1, ""),
        (NOISY, RACE_AFTER, "ltl=H.max == 1", 1, ""),
        ("static int start = Verify.getInt(0, 1);", "race();", "ltl=start == 0 U done", 1, ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_late_class_raises_no_false_alarm() {
    check_late(&[
        ("static int count = 1;", "count++;", "invariant=count >= 1", 0, ""),
        ("static int count = 1; static final Thread t = new Thread();", "count++;", "invariant=count >= 1 ; ltl=count == 1 U count == 2", 0, ""),
        ("static int count = Verify.getInt(1, 2); static int[] a = new int[1]; static { a[0] = 1; }", "race();", "invariant=count >= a[0] && x <= 2", 0, ""),
        ("static final long t = System.nanoTime(); static List<Integer> l = new ArrayList<>(); static { l.add(1); } static int n() { return l.size(); }", "race();", "ltl=[] (n() == 1 || thread(\"main\").blocked())", 0, ""),
        (MODE, TO_DONE, "invariant=x <= 2 && mode != Mode.RUNNING ; ltl=<> mode == Mode.DONE", 0, ""),
        ("static class H { static int max = 0; static { max = 1; max = 2; } }", CONTEST, "invariant=H.max == 2 && x < H.max", 0, ""),
        ("static class H { static final H max = new H(); int n; H() { n = 2; } static boolean is(H h) { return h == max; } }", CONTEST, "invariant=H.is(H.max) && x < H.max.n", 0, ""),
        ("static class H { static int max = 2; }", "race();", "invariant=x <= H.max", 0, ""),
        ("static final Integer N = 1; static class H { static int max = 2 * N; }", RACE_FIRST, "invariant=x <= H.max", 0, ""),
        ("enum E { A, B } static class H { static EnumMap<E, String> max = new EnumMap<>(E.class); static { for (E e : E.values()) { switch (e) { case A: max.put(e, e.name().toLowerCase(Locale.ROOT)); break; default: max.put(e, \"b\"); } } } }", RACE_FIRST, "invariant=x <= H.max.size()", 0, ""),
        ("static class H { static Map<String, Integer> max = new ConcurrentHashMap<>(Map.of(\"a\", 1, \"b\", 2)); static Lock l = new ReentrantLock(); static Semaphore s = new Semaphore(2); static AtomicInteger i = new AtomicInteger(2); static BlockingQueue<String> q = new LinkedBlockingQueue<>(List.of(\"a\")); static Runnable r = () -> x++; }", RACE_FIRST, "invariant=x <= H.max.size() && x <= H.s.availablePermits() && x <= H.i.get()", 0, ""),
        ("static class H { static int max = 2 + new Random(7).nextInt(3) + (int) java.util.stream.IntStream.range(0, 3).boxed().filter(i -> i > 9).count(); }", RACE_FIRST, "invariant=x <= H.max", 0, ""),
        ("static final Object lock = new Object(); static class H { static int max; static { synchronized (lock) { max = 2; } } }", "synchronized (lock) { race(); } use(H.max);", "invariant=x <= H.max", 0, ""),
        ("static class H { static AtomicIntegerArray max = new AtomicIntegerArray(1); static ReadWriteLock l = new ReentrantReadWriteLock(); static { max.set(0, 2); } }", RACE_FIRST, "invariant=x <= H.max.get(0)", 0, ""),
        // What the initialiser reads changes before it runs.
        ("static int n; static class H { static int max = n; }", "n = 2; use(H.max); race();", "invariant=x <= H.max && H.max == 2", 0, ""),
        ("static final int[] a = {0}; static class H { static int max = a[0]; }", "a[0] = 2; use(H.max);", "invariant=H.max == 2", 0, ""),
        ("static final int[] a = {0}; static class H { static int max = a.clone()[0]; }", "a[0] = 2; use(H.max);", "invariant=H.max == 2", 0, ""),
        ("static final char[] a = {'a'}; static class H { static String max = new String(a); }", "a[0] = 'b'; use(H.max);", "invariant=H.max == \"b\"", 0, ""),
        ("static final byte[] a = {0}, b = {1}; static class H { static boolean max = Arrays.equals(a, b); }", "a[0] = 1; use(H.max);", "invariant=H.max", 0, ""),
        ("static final List<String> l = new ArrayList<>(); static class H { static int max = l.size(); }", "l.add(\"a\"); use(H.max);", "invariant=H.max == 1", 0, ""),
        ("static final CountDownLatch l = new CountDownLatch(1); static class H { static long max = l.getCount(); }", "l.countDown(); use(H.max);", "invariant=H.max == 0", 0, ""),
        ("static final Object l = new Object(); static class H { static boolean max = Thread.holdsLock(l); }", "synchronized (l) { use(H.max); }", "invariant=H.max", 0, ""),
        ("static final ReentrantLock l = new ReentrantLock(); static class H { static int max = l.getHoldCount(); }", "l.lock(); use(H.max); l.unlock();", "invariant=H.max == 1", 0, ""),
        ("static class H { static int max = Integer.getInteger(\"max\", 0); }", "System.setProperty(\"max\", \"2\"); use(H.max);", "invariant=H.max == 2", 0, ""),
        ("static class H { static String max = Thread.currentThread().getName(); }", "both(() -> use(H.max), () -> {});", "invariant=H.max == \"other\"", 0, ""),
        ("static final ThreadLocal<String> l = new ThreadLocal<>(); static class H { static String max = l.get(); }", "both(() -> { l.set(\"a\"); use(H.max); }, () -> {});", "invariant=H.max == \"a\"", 0, ""),
        ("static class H { static Thread max = new Thread(); }", "new Thread(); use(H.max);", "invariant=H.max.getName() == \"Thread-1\"", 0, ""),
        ("static class H { static String max = new Throwable().getStackTrace()[1].getMethodName(); }", "use(H.max);", "invariant=H.max == \"main\"", 0, ""),
        // Classes that use each other.
        ("static class A { static final int a = H.max + 1; } static class H { static final int max = A.a + 1; }", "use(H.max);", "invariant=A.a == 1 && H.max == 2", 0, ""),
        ("static class A { static final Object a = H.max; } static class H { static final Object max = new Object(); static Object last = A.a; static { last = null; } }", "use(H.max);", "invariant=A.a == H.max", 0, ""),
        ("static class B { static final B zero = new H(); } static class H extends B { static int max = zero == null ? 0 : 2; }", "use(H.max);", "invariant=H.max == 2", 0, ""),
        ("static class H { static native int n(); static int max = n(); }", "race();", "invariant=x <= 2 || H.max > 0", 0, ""),
        ("static class V { int n; } static V v; static class H { static int max = 2; }", "v = new V(); use(H.max);", "invariant=v.n <= H.max", 0, ""),
        (NOISY, RACE_FIRST, "invariant=H.max >= 1 ; ltl=[] H.max >= 1", 0, ""),
        ("static class H { static { done = true; } static int max = 1; } static boolean ok() { return H.max >= 1; }", "use(H.max);", "invariant=ok()", 0, ""),
        (NOISY, RACE_AFTER, "invariant=x <= H.max && H.fits()", 0, ""),
        (NOISY, RACE_FIRST, "invariant=H.open || x <= 2", 0, ""),
        (NOISY, RACE_FIRST, "invariant=(H.open ? 2 : 2) >= x", 0, ""),
        (NOISY, RACE_FIRST, "invariant=initialized(H) -> x < H.max", 0, ""),
        (NOISY, "race(); H.open = true;", "ltl=[] (x > 0 -> <> H.open)", 0, ""),
        (NOISY, "x = 1; x = 0; use(H.max);", "ltl=<> x == 1 && <> H.max == 2", 0, ""),
        (NOISY, "if (Verify.getBoolean()) { use(H.max); }", "invariant=H.max == 2", 0, ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_state_that_cannot_be_judged_is_reported() {
    check_late(&[
        (NOISY, "x = 3; x = 0; use(H.max);", "invariant=x <= H.max", 3, "states where C0.H is not initialised, and its initialiser reads C0.loads, which is not final"),
        (NOISY, RACE_FIRST, "invariant=H.fits()", 3, "undecided property.invariant"),
        (NOISY, RACE_FIRST, "ltl=[] x < H.max", 3, "cannot be judged"),
        (NOISY, "race(); done = true; use(H.max);", "invariant=done || H.fits()", 3, ""),
        (NOISY, RACE_FIRST, "invariant=x <= 1 || H.open", 3, ""),
        (NOISY, "race();", "invariant=H.open", 3, ""),
        ("static class H { static { done = true; } static int max = 1; }", "use(H.max);", "invariant=done -> H.max >= 1", 3, ""),
        (NOISY, "x = 2; x = 0; use(H.max);", "ltl=<> x == H.max", 3, ""),
        (NOISY, RACE_FIRST, "invariant=thread(\"other\").alive() == H.open", 3, ""),
        (NOISY, "if (Verify.getBoolean()) { H.open = true; }", "ltl=<> H.open", 3, ""),
        (NOISY, "if (Verify.getBoolean()) { use(H.max); } else { x = 3; }", "invariant=x <= H.max", 3, ""),
        ("static class H { static int max = 1; static { x = 5; x = 0; } }", "use(H.max);", "invariant=x <= H.max", 3, "initialiser writes C11.x"),
        ("static final int[] a = {0}; static class H { static int max = 1; static { a[0] = 5; a[0] = 0; } }", "use(H.max);", "invariant=H.max >= a[0]", 3, ""),
        ("static class H { static int max = 1; static { x = 5; x = 0; } static boolean ok() { return max >= x; } }", "use(H.max);", "invariant=H.ok()", 3, ""),
        ("static final List<Integer> l = new ArrayList<>(); static class H { static int max = l.size(); static boolean ok() { return max >= l.size(); } }", "l.add(1); l.clear(); use(H.max);", "invariant=H.ok()", 3, ""),
        ("static final int[] a = {0}; static class H { static int[] max = a; static { done = true; } }", "a[0] = 5; a[0] = 0; use(H.max);", "invariant=H.max[0] == 0", 3, ""),
        ("static final ReentrantLock l = new ReentrantLock(); static class H { static boolean max = done; }", "l.lock(); l.unlock(); use(H.max);", "invariant=l.isLocked() == H.max", 3, ""),
        ("static class H { static int max = 1 / Integer.parseInt(\"0\"); }", "race(); try { use(H.max); } catch (Error e) {}", "invariant=x <= H.max", 3, "throws an exception"),
        ("static class H { static int max = 1; static { new Thread(() -> {}, \"t\").start(); } }", RACE_FIRST, "invariant=x <= H.max", 3, ""),
        ("static class H { static long max = System.currentTimeMillis(); }", RACE_FIRST, "invariant=x <= H.max", 3, "reads the clock"),
        ("static class H { static int max = 1; static { while (max > 0) {} } }", "race();", "invariant=x <= H.max", 3, "does not return"),
        ("static class V { int n; } static V v; static class H { static int max = 1; }", "race(); v = new V(); use(H.max);", "invariant=x + v.n <= H.max", 3, "v is null"),
        (NOISY, "race(); use(H.max); x = 3;", "invariant.a=H.fits() || x == 3 ; invariant.b=x < 3", 1, "violated property.invariant.b"),
    ]);
}

#[test]
fn a_property_that_cannot_be_judged_is_not_proved() {
    let main = "public class Main { static int x; static class H { static int max = 1; static { x = 0; } }
        public static void main(String[] a) { x = 2; x = 1; x = H.max; } }";
    let scratch = Scratch::with(&[("Main.java", main)]);
    let words = ["+report.proof=proof.json", "+property.invariant=x <= H.max", "Main.java"];
    scratch.interleaf(&words).has_status(3).never_says("no errors detected");
    let proof: serde_json::Value = serde_json::from_str(&scratch.read("proof.json")).unwrap();
    assert_eq!(proof["outcome"], "UNKNOWN");
    assert!(proof["scope"].as_str().unwrap().contains("states where Main.H is not initialised"), "{proof}");
}

#[test]
fn the_signs_of_logic_work_on_the_command_line_and_in_a_file() {
    check("Bank", &["ltl=□(vault.left ≠ 50 → ◇(vault.left ≥ 0 ∧ ¬false))"]).has_status(0);
    let scratch = Scratch::with(&[
        ("Main.java", "public class Main { static int x; public static void main(String[] a) { x = 1; } }"),
        ("holds.jpf", "\u{feff}target = Main\nproperty.ltl = □(x ≤ 0 → ◇ x ≥ 1)\n"),
        ("fails.jpf", "target = Main\nproperty.ltl = □◇(x ≠ 1 ∨ x < 0)\n"),
        ("wrong.jpf", "target = Main\nproperty.ltl = □(x ≤ 0 → ◇ yy)\n"),
    ]);
    scratch.interleaf(&["holds.jpf"]).has_status(0).says("□(x ≤ 0 → ◇ x ≥ 1)");
    scratch.interleaf(&["fails.jpf"]).has_status(1);
    let run = scratch.interleaf(&["wrong.jpf"]);
    let text = run.has_status(2).to_string();
    let column = |sign| text.lines().filter_map(|line| line.chars().position(|c| c == sign)).next_back();
    assert_eq!(column('^'), column('◇').map(|column| column + 2), "{text}");
}

#[test]
fn a_formula_can_ask_where_a_thread_is() {
    let both_in = |method| format!("!(thread(\"a\").in({method}) && thread(\"b\").in(Places.{method}))");
    invariant("Places", &both_in("guarded")).has_status(0);
    invariant("Places", &both_in("open")).has_status(1);
    for place in ["in(guarded)", "in(throwing)", "at(Places, 15)", "alive()"] {
        let here = format!("define.here=thread(\"a\").{place}");
        check("Places", &[&here, "ltl=<> (here && <> [] !here)"]).has_status(0);
    }
    invariant("Places", "!thread(\"a\").at(Places, 17)").has_status(0);
    invariant("Places", "!thread(\"a\").blocked()").has_status(1);
    invariant("Places", "!(thread(\"a\").blocked() && thread(\"a\").in(guarded))").has_status(0);
}

#[test]
fn fairness_tells_the_locks_apart() {
    let served = |lock: &str, fairness: &str| {
        check(&format!("Contest {lock}"), &["ltl=<> served", &format!("fairness={fairness}")])
    };
    served("fair", "weak").has_status(0).says("property.fairness=weak");
    served("fair", "none").has_status(1);
    served("barging", "weak").has_status(1).says("main starves").says("weak fairness does not make it run");
    served("barging", "strong").has_status(0);
    served("spin", "strong").has_status(1).says("main spins in vain");
}

#[test]
fn identical_threads_are_each_owed_their_fairness() {
    check("Polite", &["termination=true"]).has_status(1).says("Thread-0 and Thread-1 repeat a cycle");
}

#[test]
fn a_search_that_is_cut_short_decides_nothing() {
    let run = interleaf(&["jpf-configs/dekker-fair.jpf", "+search.depth_limit=5"]);
    run.has_status(3).says("undecided property.ltl");
}

#[test]
fn a_response_without_a_trigger_is_vacuous() {
    check("Bank", &["ltl=[] (vault.left < 0 -> <> vault.left > 0)"])
        .has_status(0)
        .says("vault.left < 0 is never true");
}

#[test]
fn every_implication_can_be_vacuous() {
    let definitions = [
        "define.asked=vault.left < 0",
        "define.rule=asked -> vault.right < 0",
        "define.moved=vault.left < 50",
        "define.whole=vault.left == 50 && vault.right == 50",
    ];
    let check = |property| check("Bank", &[&definitions[..], &[property]].concat());
    for property in [
        "ltl=G(asked -> moved)",
        "invariant=asked -> moved",
        "invariant=!asked || moved",
        "invariant=moved || !asked",
        "invariant=rule",
        "ltl=<> [] (rule && true)",
        "invariant=true || (asked -> moved)",
        "invariant=(moved -> true) && (asked -> false)",
        "invariant=!asked || !moved",
    ] {
        check(property)
            .has_status(0)
            .says("vacuous property.")
            .says("vacuously: vault.left < 0 is never true");
    }
    for property in ["invariant=moved -> (whole -> false)", "invariant=!moved || !whole || false"] {
        check(property).has_status(0).says("is never true, given vault.left < 50");
    }
    check("ltl=(<> asked) -> <> moved").has_status(0).says("(<> asked) is never true");
    for property in [
        "invariant=moved -> !whole",
        "invariant=!moved || !whole",
        "invariant=true || (moved -> asked)",
        "invariant=vault.left >= 0 || asked",
        "invariant=!asked",
        "ltl=(<> moved) -> <> !whole",
    ] {
        check(property).has_status(0).never_says("vacuous");
    }
}

#[test]
fn watching_a_field_hides_none_of_its_races() {
    invariant("Places", "visits <= 2").has_status(0).says("data races on Places.visits");
    invariant("Bank", "vault.left <= 50").has_status(0).says("has no data race");
}

#[test]
fn a_violation_is_found_in_a_space_without_end() {
    check("Endless", &["ltl=[] <> flag"]).has_status(1);
    invariant("Endless", "!(flag && count > 100)").has_status(1);
}

/// Each model in `java-fixtures/promela` is the twin of the corpus program with its name.
#[test]
#[ignore = "needs spin and cc"]
fn spin_agrees_on_the_promela_twins() {
    let mut twins = 0;
    for program in programs("temporal") {
        let model = repository("java-fixtures/promela").join(&program.class).with_extension("pml");
        let Ok(text) = fs::read_to_string(&model) else { continue };
        let flags = text.lines().next().unwrap().split(' ').filter(|word| word.starts_with('-'));
        let scratch = Scratch::with(&[]);
        let run = |command: &mut Command| Run::of(command.current_dir(scratch.path("")));
        run(Command::new("spin").arg("-a").arg(&model)).has_status(0);
        run(Command::new("cc").args(["-w", "-DNFAIR=3", "-DNOREDUCE", "-o", "pan", "pan.c"])).has_status(0);
        let pan = run(Command::new(scratch.path("pan")).arg("-m1000000").args(flags));
        let status = program.check(&[]).status;
        pan.says(&format!("errors: {status}")).never_says("depth too small");
        twins += 1;
    }
    assert!(twins >= 10);
}

#[test]
fn an_invariant_keeps_the_reductions() {
    let run = |invariant: &str| {
        let invariant = format!("+property.invariant={invariant}");
        Scratch::with(&[]).interleaf_json(&[&invariant, repository(CROWD).to_str().unwrap(), "8"])
    };
    for (invariant, most_states) in [("true", 200), ("left + right >= 99", 20_000)] {
        let (run, report) = run(invariant);
        run.has_status(0);
        assert!(report["statistics"]["new_states"].as_u64().unwrap() < most_states, "{invariant}");
    }
    run("!(first == 3 && second == 7 && visits == 11 && left + right == 99)")
        .0
        .has_status(1)
        .says("is false");
}

#[test]
fn a_formula_has_the_same_graph_on_any_number_of_workers() {
    let states = |jobs| {
        let (formula, crowd) = ("+property.ltl=[] (first == 1 -> <> visits == 6)", repository(CROWD));
        let (run, report) = Scratch::with(&[]).interleaf_json(&[
            jobs,
            formula,
            "+property.termination",
            crowd.to_str().unwrap(),
            "3",
        ]);
        run.has_status(0);
        report["statistics"]["new_states"].as_u64()
    };
    assert!(states("--jobs=1") > Some(5_000));
    assert_eq!(states("--jobs=1"), states("--jobs=3"));
}
