//! Compiles the machine's own Java code, which the binary carries.

fn main() {
    // Inline concatenation keeps this code from needing a bootstrap while the machine starts.
    interleaf_javac::embed("java".as_ref(), &["--release", "11", "-XDstringConcat=inline"], "runtime.rs");
}
