//! `interleaf prove` on generated code, with the interpreter and the search as its judges.
//! `INTERLEAF_SEED` gives other code.

use std::fmt::Write;

use fastrand::Rng;

use crate::support::Scratch;

fn random() -> Rng {
    Rng::with_seed(std::env::var("INTERLEAF_SEED").map_or(22, |seed| seed.parse().unwrap()))
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    *random.choice(choices).unwrap()
}

fn int(random: &mut Rng) -> i32 {
    let (small, any) = (random.i32(-9..10), random.i32(..));
    pick(random, &[0, 1, -1, 2, 3, 31, 32, 255, 65_536, i32::MIN, i32::MAX, small, small, any])
}

fn long(random: &mut Rng) -> i64 {
    let (small, any) = (int(random).into(), random.i64(..));
    pick(random, &[small, small, small, any, 1 << 32, i64::MIN, i64::MAX])
}

/// Of the type `int` or `long`.
fn number(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        let constants = [format!("({})", int(random)), format!("({}L)", long(random))];
        return pick(
            random,
            &["a", "a", "b", "b", "c", "c", "t", &constants[0], &constants[0], &constants[1]],
        )
        .into();
    }
    let shallower = random.u32(0..depth);
    let (x, y) = (number(random, depth - 1), number(random, shallower));
    match random.u32(0..12) {
        0 => format!(
            "({}({x}))",
            pick(random, &["-", "~", "(int) ", "(long) ", "(byte) ", "(short) ", "(char) "])
        ),
        1 => format!("({} ? {x} : {y})", condition(random, 0)),
        2 => format!("{}[(int) {x} & 3]", pick(random, &["ints", "bytes", "longs"])),
        3 => format!("{}({x}, {y})", pick(random, &["Math.max", "Math.floorMod", "Long.compare", "gap"])),
        _ => format!(
            "({x} {} {y})",
            pick(random, &["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"])
        ),
    }
}

fn condition(random: &mut Rng, depth: u32) -> String {
    if depth > 0 {
        let (x, y) = (condition(random, depth - 1), condition(random, 0));
        return format!("({x} {} !{y})", pick(random, &["&&", "||", "&", "|", "^", "=="]));
    }
    format!(
        "({} {} {})",
        number(random, 0),
        pick(random, &["<", "<=", "==", "!=", ">", ">="]),
        number(random, 0)
    )
}

fn statement(random: &mut Rng) -> String {
    let (x, y) = (number(random, 2), number(random, 1));
    match random.u32(0..7) {
        0 => format!("if {} t += {y}; else t--;", condition(random, 1)),
        1 => format!(
            "{}[(int) {y} % 4] {} {x};",
            pick(random, &["ints", "bytes", "longs"]),
            pick(random, &["+=", "^="])
        ),
        2 => format!("switch ((int) {y} & 3) {{ case 0: t++; case 2: b ^= t; break; default: a -= 3; }}"),
        3 => format!("try {{ t = {x}; }} catch (ArithmeticException e) {{ t = 5; }} finally {{ a++; }}"),
        _ => format!("{} += {x};", pick(random, &["a", "b", "c", "t"])),
    }
}

/// A class whose constructor keeps its arguments, and what a random method makes of them.
fn calculator(random: &mut Rng, name: &str) -> String {
    let body: String = (0..3).map(|_| statement(random) + "\n").collect();
    let result = number(random, 2);
    format!(
        "class {name} {{
            final int x, y; final long z, result;
            {name}(int a, int b, long c) {{
                x = a; y = b; z = c;
                long outcome;
                try {{ outcome = compute(a, b, c); }}
                catch (ArithmeticException e) {{ outcome = 1001; }}
                catch (IndexOutOfBoundsException e) {{ outcome = 1002; }}
                result = outcome;
            }}
            static long gap(long p, long q) {{ return p - q; }}
            static long compute(int a, int b, long c) {{
                long t = 1; int[] ints = {{a, 7, b}}; byte[] bytes = new byte[4]; long[] longs = {{c, 0, -1, a}};
                {body} return t + a + b + c + {result};
            }}
        }}\n"
    )
}

#[test]
#[ignore = "needs z3"]
fn the_encoding_agrees_with_the_interpreter() {
    const METHODS: usize = 30;
    const INPUTS: usize = 3;
    let random = &mut random();
    let (mut source, mut main, mut cases) = (String::new(), String::new(), Vec::new());
    for name in (0..METHODS).map(|index| format!("C{index}")) {
        source += &calculator(random, &name);
        for _ in 0..INPUTS {
            let (a, b, c) = (int(random), int(random), long(random));
            write!(main, "System.out.println(new {name}({a}, {b}, {c}L).result);").unwrap();
            cases.push((
                name.clone(),
                format!("+property.requires.{name}=a == {a:#x} && b == {b:#x} && c == {c:#x}L"),
            ));
        }
    }
    let scratch = Scratch::with(&[("Main.java", &(source.clone() + &crate::support::main_class(&main)))]);
    scratch.javac("classes", &["Main.java"]);
    scratch.interleaf(&["-cp", "classes", "--output", "results.txt", "Main"]).has_status(0);
    let results = scratch.read("results.txt");
    assert_eq!(results.lines().count(), cases.len());
    // The inputs are unknowns that a precondition pins down, so the solver does all the arithmetic.
    // A proof that has lost the real path is empty, and so has status 3.
    for ((class, inputs), result) in cases.iter().zip(results.lines()) {
        let claim = format!("+property.invariant=result == {:#x}L", result.parse::<i64>().unwrap());
        let run = scratch.interleaf(&["prove", "-cp", "classes", inputs, &claim, class]);
        assert!(
            run.status == 0,
            "{inputs} {claim}: {run}\n{}",
            source.split("class ").find(|text| text.starts_with(&format!("{class} "))).unwrap()
        );
    }
}

const INVARIANTS: [&str; 5] = [
    "0 <= p && p <= size",
    "p >= 0 && q >= 0",
    "p <= size && q <= size",
    "p == 0 || q == 0",
    "p + q <= size",
];

/// A method that waits for a guard and then makes a change, and is often a little wrong.
fn guarded_method(random: &mut Rng, name: &str) -> String {
    let (guard, change) = pick(
        random,
        &[
            ("p < size", "p++;"),
            ("p > 0", "p--;"),
            ("q > 0", "q--;"),
            ("p + q < size", "q++;"),
            ("p < size && q == 0", "p++;"),
            ("p == 0 && q < size", "q++;"),
            ("p > 0 && q < size", "p--; q++;"),
            ("k >= 0 && p >= k", "p -= k;"),
            ("p > 0", "p = seen - 1;"),
            ("p < size", "p++; cells[k]++; p--;"),
            ("p >= 0 && p < size", "p += 2; try { cells[k] = 2 / k; } finally { p--; }"),
            ("q == 0", "p = size - turns;"),
        ],
    );
    let body = match random.u32(0..10) {
        0 => format!("if (!({guard})) wait(); {change}"),
        1 => format!("if (!({guard})) return; if (k == 1) wait(); {change}"),
        2 => format!("try {{ while (!({guard})) wait(); }} catch (InterruptedException e) {{ }} {change}"),
        3 => format!("while (!({guard})) {{ wait(); if (turns < 3) turns++; }} {change}"),
        4 => format!("if (!({guard})) throw new IllegalStateException(); {change}"),
        _ => format!("while (!({guard})) wait(); {change}"),
    };
    format!(
        "synchronized void {name}(int k) throws Exception {{ int seen = p, turns = 0; {body} notifyAll(); }}\n"
    )
}

/// A monitor, and a program in which threads make any calls and assert the invariant under the lock.
fn monitor(random: &mut Rng, name: &str, invariant: &str) -> String {
    let methods = guarded_method(random, "f") + &guarded_method(random, "g") + &guarded_method(random, "h");
    format!(
        "class {name} {{
            private final int size; private final int[] cells = new int[2]; private int p, q;
            {name}(char size) {{ this.size = size; }}
            {methods}
            synchronized boolean holds() {{ return {invariant}; }}
        }}
        class Use{name} {{
            public static void main(String[] args) {{
                {name} m = new {name}((char) Verify.getInt(1, 2));
                Runnable user = () -> {{
                    try {{
                        int k = Verify.getInt(0, 2), which = Verify.getInt(0, 2);
                        if (which == 0) m.f(k); else if (which == 1) m.g(k); else m.h(k);
                    }} catch (Exception e) {{ }}
                    assert m.holds();
                }};
                Thread first = new Thread(user);
                first.start();
                new Thread(user).start();
                new Thread(user).start();
                first.interrupt();
            }}
        }}\n"
    )
}

#[test]
#[ignore = "needs z3"]
fn whatever_is_proved_the_search_verifies() {
    const MONITORS: usize = 40;
    let random = &mut random();
    let invariants: Vec<_> = (0..MONITORS).map(|_| pick(random, &INVARIANTS)).collect();
    let sources: Vec<_> =
        (0..MONITORS).map(|index| monitor(random, &format!("M{index}"), invariants[index])).collect();
    let scratch =
        Scratch::with(&[("All.java", &format!("import gov.nasa.jpf.vm.Verify;\n{}", sources.concat()))]);
    scratch.javac("classes", &["All.java"]);
    let (mut proved, mut violated) = (0, 0);
    for (index, invariant) in invariants.iter().enumerate() {
        let goal = format!("+property.goal={invariant}");
        let proof = scratch.interleaf(&["prove", "-cp", "classes", &goal, &format!("M{index}")]);
        let only_assertions = "+search.properties=gov.nasa.jpf.vm.NoUncaughtExceptionsProperty";
        let search = scratch.interleaf(&["-cp", "classes", only_assertions, &format!("UseM{index}")]);
        let statuses = (proof.status, search.status);
        assert!(matches!(statuses, (0 | 3, 0) | (3, 1)), "{}\n{proof}\n{search}", sources[index]);
        proved += usize::from(proof.status == 0);
        violated += usize::from(search.status == 1);
    }
    println!("of {MONITORS} monitors, {proved} are proved and {violated} are violated");
    assert!(proved >= MONITORS / 8 && violated >= MONITORS / 8, "{proved} proved, {violated} violated");
}

/// Two threads on volatile fields, whose statements are on lines 4 to 6 and 9 to 11.
fn algorithm(random: &mut Rng) -> String {
    const STATEMENTS: [&str; 12] = [
        "x = 1;",
        "x = 0;",
        "y = x;",
        "y = me;",
        "x = 1 - x;",
        "if (x < 1) x = x + 1 & 3;",
        "if (y > 0) y = y - 1 & 3;",
        "while (x == me) {}",
        "while (y != 0 && x != 0) {}",
        "seen = x; y = seen;",
        "if (seen < 2) seen++;",
        "x = seen;",
    ];
    let mut method = |name| {
        let lines: Vec<_> = (0..3).map(|_| pick(random, &STATEMENTS)).collect();
        format!("static void {name}(int me) {{ int seen = 0; while (true) {{\n{}\n}} }}\n", lines.join("\n"))
    };
    format!(
        "public class Pair {{\nstatic volatile int x, y;\n{}{}public static void main(String[] args) {{
            new Thread(() -> first(0), \"a\").start();
            new Thread(() -> second(1), \"b\").start();
        }} }}",
        method("first"),
        method("second")
    )
}

#[test]
#[ignore = "needs z3"]
fn whatever_is_proved_of_an_algorithm_the_search_verifies() {
    const ALGORITHMS: usize = 20;
    let (random, scratch) = (&mut random(), Scratch::with(&[]));
    let files: Vec<_> = (0..ALGORITHMS).map(|index| format!("Pair{index}.java")).collect();
    for file in &files {
        scratch.write(file, algorithm(random).replace("Pair", file.trim_end_matches(".java")));
    }
    scratch.javac("classes", &files);
    let mut statuses = Vec::new();
    for file in &files {
        let class = file.trim_end_matches(".java");
        let a = format!("thread(\"a\").at({class}, {})", random.u32(4..7));
        let b = format!("thread(\"b\").at({class}, {})", random.u32(9..12));
        let claims = [
            "x <= 1 && y <= 1".into(),
            format!("{a} -> x + y < 2"),
            format!("{a} && {b} -> x != y || x == 0"),
        ];
        let claim = random.choice(&claims).unwrap();
        let proof =
            scratch.interleaf(&["prove", "-cp", "classes", &format!("+property.goal={claim}"), class]);
        let invariant = format!("+property.invariant={claim}");
        let search = scratch.interleaf(&["-cp", "classes", "+check.as_jpf=true", &invariant, class]);
        // A line that the thread cannot reach is status 2.
        let pair = (proof.status, search.status);
        assert!(
            matches!(pair, (0 | 2 | 3, 0) | (3, 1)),
            "{claim}\n{}\n{proof}\n{search}",
            scratch.read(file)
        );
        statuses.push(pair);
    }
    println!("the statuses of the proofs and searches are {statuses:?}");
    assert!(statuses.contains(&(0, 0)) && statuses.contains(&(3, 1)), "{statuses:?}");
}
