//! Corrupt, stale and oversized class files get a clear refusal or the right Java error.

use std::fs;
use std::io::Write;

use interleaf::report::Verdict;
use interleaf::{Check, Config};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::{Run, Scratch, repository};

/// `MUTANTS=20000 cargo test` tries more.
const MUTANTS: u64 = 300;

const ALOAD_0: u8 = 0x2a;
const IALOAD: u8 = 0x2e;
const SALOAD: u8 = 0x35;
const ICONST_0: u8 = 0x03;
const INVOKESPECIAL: u8 = 0xb7;
const POP: u8 = 0x57;

fn compiled(source: &str) -> Scratch {
    let scratch = Scratch::with(&[("src/Main.java", source)]);
    scratch.javac("classes", &["src/Main.java"]);
    scratch
}

fn check(scratch: &Scratch) -> Run {
    scratch.interleaf(&["--time-limit", "1m", "-cp", "classes", "Main"])
}

/// Checks the program with the first `from` in one class file replaced by `to`.
fn patched(scratch: &Scratch, class: &str, from: &[u8], to: &[u8]) -> Run {
    let file = scratch.path(&format!("classes/{class}.class"));
    let original = fs::read(&file).unwrap();
    let start = original.windows(from.len()).position(|window| window == from).expect("the bytes are there");
    fs::write(&file, [&original[..start], to, &original[start + to.len()..]].concat()).unwrap();
    let run = check(scratch);
    fs::write(file, original).unwrap();
    run
}

#[test]
fn code_that_would_not_verify_is_refused() {
    let scratch = compiled(
        "class Pear {} class Plum { int stone; } class Base {} class Leaf extends Base {}
         public class Main {
             static int first(int[] numbers) { return numbers[0]; }
             static Pear pick() { return new Pear(); }
             static int weigh(Plum plum) { return plum.stone; }
             public static void main(String[] args) { first(new int[1]); pick(); weigh(new Plum()); new Leaf(); }
         }",
    );
    check(&scratch).has_status(0);
    let refused = |class, from: &[u8], to: &[u8], cause| {
        patched(&scratch, class, from, to).has_status(2).says(cause);
    };
    refused("Main", &[ALOAD_0, ICONST_0, IALOAD], &[ALOAD_0, ICONST_0, SALOAD], "not the kind of array");
    refused("Main", b"()LPear;", b"()LPlum;", "an instance of Pear is used as a Plum");
    refused("Main", b"(LPlum;)I", b"(LPear;)I", "an instance of Plum is used as a Pear");
    refused("Leaf", &[ALOAD_0, INVOKESPECIAL], &[ALOAD_0, POP, 0, 0], "returns without calling another");
    refused("Leaf", b"\x04Base", b"\x04Leaf", "inherits from itself");
    refused("Leaf", b"<init>", b"<tini>", "is illegal");
}

#[test]
fn a_stale_class_is_refused_unless_the_program_expects_it() {
    let library = "interface Left { default int side() { return 0; } } interface Right {}
        class Part implements Left, Right { static int count; void work() {} }";
    let main = |body: &str| {
        format!("{library} public class Main {{ public static void main(String[] args) {{ {body} }} }}")
    };
    let uses = "Part.count++; Part part = new Part(); part.work(); ((Left) part).side();";
    let strict = compiled(&main(uses));
    let tolerant =
        compiled(&main(&format!("try {{ {uses} assert false; }} catch (LinkageError expected) {{}}")));
    for (from, to, error) in [
        ("static int count;", "", "NoSuchFieldError"),
        ("static int count;", "int count;", "IncompatibleClassChangeError"),
        ("void work", "private void work", "IllegalAccessError"),
        ("void work", "int other; void rest", "NoSuchMethodError"),
        ("class Part", "abstract class Part", "InstantiationError"),
    ] {
        strict.write("src/Library.java", library.replace(from, to));
        strict.javac("classes", &["src/Library.java"]);
        check(&strict).has_status(2).says(error);
        fs::copy(strict.path("classes/Part.class"), tolerant.path("classes/Part.class")).unwrap();
        check(&tolerant).has_status(0);
    }
    fs::remove_file(tolerant.path("classes/Part.class")).unwrap();
    check(&tolerant).has_status(0);

    strict.write("src/Library.java", library);
    strict.javac("classes", &["src/Library.java"]);
    for (changed, error) in [
        ("interface Right { default int side() { return 1; } }", "two bodies"),
        ("interface Right {} interface Left { int side(); }", "AbstractMethodError"),
    ] {
        strict.write("src/Library.java", changed);
        strict.javac("classes", &["src/Library.java"]);
        check(&strict).has_status(2).says(error);
    }
}

#[test]
fn huge_arrays_and_entries_stop_at_their_limits() {
    let scratch = compiled(
        "public class Main { public static void main(String[] args) { args = new String[1 << 30]; } }",
    );
    check(&scratch).has_status(3).says("heap would exceed");

    let mut jar = ZipWriter::new(fs::File::create(scratch.path("bomb.jar")).unwrap());
    jar.start_file("Main.class", SimpleFileOptions::default()).unwrap();
    jar.write_all(&vec![0; 65 << 20]).unwrap();
    jar.finish().unwrap();
    scratch.interleaf(&["-cp", "bomb.jar", "Main"]).has_status(2).says("limit of 64 MiB");

    scratch.write("torn.jar", &fs::read(scratch.path("bomb.jar")).unwrap()[..1000]);
    scratch.interleaf(&["-cp", "torn.jar", "Main"]).has_status(2).says("torn.jar");
}

#[test]
fn constants_that_expand_without_bound_are_refused() {
    let loads = "text = LONG;".repeat(2000);
    let scratch = compiled(&format!(
        "public class Main {{ static final String LONG = \"{}\";
             public static void main(String[] args) {{ String text; {loads} }} }}",
        "x".repeat(60_000)
    ));
    check(&scratch).has_status(2).says("expand to more than 64 MiB");
}

/// No JDK that interleaf runs on can compile `jsr`, so the class is written out here.
#[test]
fn subroutines_nest_and_are_left_by_exceptions() {
    #[rustfmt::skip]
    let code: &[u8] = &[
        0x03, 0x3c,                          //  0: sum = 0
        0xa8, 0, 21, 0xa8, 0, 18,            //  2: jsr 23, twice
        0xa8, 0, 30, 0xb1,                   //  8: jsr 38; return
        0x57, 0xa8, 0, 10,                   // 12: catch; jsr 23
        0x04, 0x1b, 0x10, 33, 0x64, 0x6c,    // 16: 1 / (sum - 33)
        0xb1,
        0x4d, 0x84, 1, 10, 0xa8, 0, 5, 0xa9, 2, // 23: sum += 10; jsr 32; ret
        0x4e, 0x84, 1, 1, 0xa9, 3,           // 32: sum += 1; ret
        0x4d, 0x01, 0xbf,                    // 38: throw null
    ];
    let shorts = |values: &[u16]| values.iter().flat_map(|value| value.to_be_bytes()).collect::<Vec<_>>();
    let text = |text: &str| [&[1, 0, text.len() as u8], text.as_bytes()].concat();
    let length = code.len() as u16;
    let class = [
        shorts(&[0xCAFE, 0xBABE, 0, 48, 8]),
        ["Main", "java/lang/Object", "main", "([Ljava/lang/String;)V", "Code"].map(text).concat(),
        vec![7, 0, 1, 7, 0, 2],
        shorts(&[0x21, 6, 7, 0, 0, 1, 9, 3, 4, 1, 5, 0, length + 28, 3, 4, 0, length]),
        code.to_vec(),
        shorts(&[2, 8, 11, 12, 0, 38, 41, 12, 0, 0, 0]),
    ];
    let scratch = Scratch::with(&[]);
    scratch.write("classes/Main.class", class.concat());
    check(&scratch).has_status(1).says("ArithmeticException: / by zero");
}

/// Small changes are the likeliest to get past the parser.
fn corrupt(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    // Code comes after the constants.
    let at =
        if random.bool() { random.usize(..bytes.len()) } else { random.usize(bytes.len() / 2..bytes.len()) };
    match random.u8(..20) {
        0 => bytes.truncate(at + 1),
        1..6 => bytes[at] = random.u8(..),
        6..11 => bytes[at] = bytes[random.usize(..bytes.len())],
        11..15 => bytes[at] ^= 1 << random.u8(..8),
        _ => bytes[at] = bytes[at].wrapping_add_signed(random.i8(-4..=4)),
    }
}

#[test]
fn no_corruption_of_a_class_file_crashes_the_checker() {
    let scratch = Scratch::with(&[]);
    scratch.javac("classes", &[repository("java-fixtures/Mutated.java")]);
    let settings =
        ["target=Mutated", "search.class=.search.DFSearch", "search.jobs=1", "search.time_limit=1000"];
    let mut config = Config::load(None, &settings).unwrap();
    config.set("classpath", scratch.path("classes").to_str().unwrap());
    let mutants = std::env::var("MUTANTS").map_or(MUTANTS, |count| count.parse().unwrap());
    let (mut refused, mut defects) = (0, Vec::new());
    for seed in 0..mutants {
        let mut random = fastrand::Rng::with_seed(seed);
        let class = ["Mutated", "Mutated", "Mutated", "Mutated$Box", "Mutated$Sized"][random.usize(..5)];
        let file = scratch.path(&format!("classes/{class}.class"));
        let original = fs::read(&file).unwrap();
        let mut bytes = original.clone();
        (0..random.u8(1..=2)).for_each(|_| corrupt(&mut bytes, &mut random));
        fs::write(&file, bytes).unwrap();
        match Check::new(config.clone()).run().verdict {
            Verdict::BadInput(_) => refused += 1,
            Verdict::Unsupported(lack) if lack.contains("defect") || lack.contains("own code") => {
                defects.push(format!("seed {seed}: {lack}"));
            }
            _ => {}
        }
        fs::write(file, original).unwrap();
    }
    assert!(defects.is_empty(), "{}", defects.join("\n"));
    assert!((mutants / 4..mutants * 9 / 10).contains(&refused), "{refused} of {mutants} were refused");
}
