//! The methods that draw a random number, and those through which it or a label can pass without deciding anything.

use interleaf_classfile::Member;

pub const BUILDER: &str = "java/lang/StringBuilder";
pub const CONCATENATION: &str = "java/lang/invoke/StringConcatFactory";

/// The classes whose methods `cg.enumerate_random` turns into choices.
pub const GENERATORS: [&str; 4] = [
    "java/util/Random",
    "java/util/SplittableRandom",
    "java/util/concurrent/ThreadLocalRandom",
    "java/util/random/RandomGenerator",
];

/// From JDK 17 on, the generators leave their ranges to this class.
const SUPPORT: &str = "jdk/internal/util/random/RandomSupport";

/// Our class that makes choices of draws.
pub const DRAWS: &str = "interleaf/vm/Draws";

/// For a method that draws a number, the one of [`DRAWS`] that can stand for it.
pub fn ranged_draw(class: &str, method: &str, descriptor: &str) -> Option<&'static str> {
    (class == SUPPORT || GENERATORS.contains(&class)).then_some(())?;
    match (method, descriptor.starts_with("()")) {
        ("nextInt" | "internalNextInt" | "boundedNextInt", _) => Some("nextInt"),
        ("nextLong" | "internalNextLong" | "boundedNextLong", _) => Some("nextLong"),
        ("nextDouble" | "internalNextDouble", _) => Some("nextDouble"),
        ("nextFloat", true) => Some("nextFloat"),
        ("nextBoolean", true) => Some("nextBoolean"),
        _ => None,
    }
}

/// Whether a method keeps nothing of the numbers that it draws, and only returns one.
pub fn only_draws(class: &str, method: &str) -> bool {
    GENERATORS.contains(&class)
        && matches!(method, "nextInt" | "nextLong" | "nextFloat" | "nextDouble" | "nextBoolean")
        || matches!((class, method), ("java/lang/Math" | "java/lang/StrictMath", "random"))
}

pub fn is_console(field: &Member) -> bool {
    field.class == "java/lang/System" && matches!(&*field.name, "out" | "err")
}

pub fn prints(method: &Member) -> bool {
    method.class == "java/io/PrintStream"
        && matches!(&*method.name, "print" | "println" | "printf" | "format")
}

/// Whether a format has no `%c`, which throws for some numbers. Nothing else that it throws depends on a value.
pub fn is_plain_format(text: &[u16]) -> bool {
    let text = String::from_utf16_lossy(text);
    let conversion = |after: &str| after.chars().find(char::is_ascii_alphabetic);
    !text.split('%').skip(1).any(|after| matches!(conversion(after), Some('c' | 'C')))
}

/// Whether a method gives a thread's name or number, and does nothing else.
pub fn labels_thread(class: &str, method: &str) -> bool {
    class == "java/lang/Thread" && matches!(method, "getName" | "getId" | "threadId")
}

/// Whether a method begins with an operation on its thread, which the reduction sees.
pub fn singles_out_thread(class: &str, method: &str) -> bool {
    class == "java/lang/Thread" && matches!(method, "interrupt" | "isInterrupted")
}

/// A subclass of `Thread` may be named in a call of `sleep`, so this takes the class that declares the method.
pub fn sleeps(class: &str, method: &str) -> bool {
    matches!((class, method), ("java/lang/Thread" | "java/util/concurrent/TimeUnit", "sleep"))
}

/// Whether a method only makes its result from its arguments, and takes any number.
pub fn converts(method: &Member) -> bool {
    let is_of_numbers = !method.descriptor.starts_with("(L") && !method.descriptor.starts_with("([");
    match &*method.class {
        "java/lang/Math" => {
            matches!(&*method.name, "abs" | "ceil" | "floor" | "log" | "max" | "min" | "round")
        }
        "java/lang/Integer" | "java/lang/Long" | "java/lang/Double" | "java/lang/Float"
        | "java/lang/Boolean" => is_of_numbers && matches!(&*method.name, "valueOf" | "toString"),
        "java/lang/String" => is_of_numbers && method.name == "valueOf",
        "java/time/Duration" => method.name == "ofMillis",
        class => class == BUILDER && method.name == "toString",
    }
}
