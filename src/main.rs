fn main() -> std::process::ExitCode {
    interleaf::cli::main()
}
