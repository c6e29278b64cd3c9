//! The `interleaf` command.

mod batch;
mod config_files;
mod grade;
mod init;
mod interrupt;
mod invocation;
mod options;
mod single;
mod table;
mod test;
mod test_server;

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::ArgMatches;
use interleaf_scheduler::Fault;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::locate::build_tool;
use crate::report::{Verdict, printable_lines, unmistakable, write_file};
use crate::{api, worker};
use invocation::Invocation;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let status = run().unwrap_or_else(|fault| {
        log_line("SEVERE", &fault.to_string());
        Verdict::from(fault).exit_status()
    });
    ExitCode::from(status)
}

fn run() -> Result<u8, Fault> {
    let words = env::args_os()
        .skip(1)
        .map(|word| {
            word.into_string()
                .map_err(|word| Fault::BadInput(format!("the argument {word:?} is not Unicode")))
        })
        .collect::<Result<Vec<_>, _>>()?;
    if words.is_empty() {
        // Status 0 means verified, so a script whose variable came out empty must not get it.
        print(&options::command().render_help().to_string())?;
        return Err(Fault::BadInput("nothing to check".to_owned()));
    }
    if words == [worker::ARGUMENT] {
        start_tracing(0)?;
        return worker::serve(interrupt::flag()).map(|()| 0);
    }
    if words == [test_server::ARGUMENT] {
        return test_server::serve().map(|()| 0);
    }
    let mut invocation = match Invocation::parse(words.clone()) {
        Ok(invocation) => invocation,
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => return print(&help.render().ansi().to_string()).map(|()| 0),
    };
    start_tracing(invocation.matches.get_count("verbose"))?;
    if !invocation.grades && invocation.matches.get_flag("build") {
        if invocation.is_batch() {
            return Err(Fault::BadInput("--build is for one project, and not for a batch".into()));
        }
        invocation.build = build_tool::ask(&|note| log_line("INFO", note))?;
    }
    match invocation.matches.subcommand() {
        Some((name, matches)) => run_subcommand(name, matches).map(|()| 0),
        None if invocation.grades => grade::run(&invocation),
        None if invocation.is_batch() && invocation.proves => {
            Err(Fault::BadInput("prove takes one class. Name one .jpf file, class or .java file.".into()))
        }
        None if invocation.tests => test::run(&invocation, &words[1..]),
        None if invocation.is_batch() && invocation.mutates => Err(Fault::BadInput(
            "mutate takes one program. Name one .jpf file, class, .java file or jar.".into(),
        )),
        None if invocation.is_batch() => batch::run(&invocation),
        None => single::run(&invocation),
    }
}

fn run_subcommand(name: &str, matches: &ArgMatches) -> Result<(), Fault> {
    const REQUIRED: &str = "clap requires the argument, or has a default for it";
    match name {
        "init" => init::run(matches.get_one::<String>("class").expect(REQUIRED))?,
        "api-jar" => {
            let file = matches.get_one::<PathBuf>("file").expect(REQUIRED);
            write_file(file, api::jar())?;
            print(&format!("wrote {}\n", file.display()))?;
        }
        "completions" => {
            let shell: clap_complete::Shell = *matches.get_one("shell").expect(REQUIRED);
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut options::command(), "interleaf", &mut script);
            print(&String::from_utf8_lossy(&script))?;
        }
        other => unreachable!("clap knows no subcommand {other}"),
    }
    Ok(())
}

fn start_tracing(verbosity: u8) -> Result<(), Fault> {
    let filter = match (verbosity, env::var("RUST_LOG")) {
        (0, Err(_)) => return Ok(()),
        (0, Ok(text)) => {
            text.parse().map_err(|error| Fault::BadInput(format!("RUST_LOG={text}: {error}")))?
        }
        (1, _) => Targets::new().with_default(Level::DEBUG),
        _ => Targets::new().with_default(Level::TRACE),
    };
    let lines = tracing_subscriber::fmt::layer().with_timer(tracing_subscriber::fmt::time::uptime());
    tracing_subscriber::registry().with(lines.with_writer(io::stderr)).with(filter).init();
    Ok(())
}

/// Writes to standard output. A reader that has gone away changes neither the run nor its status.
/// Any other failure, such as a full disk, has lost the report.
fn print(text: &str) -> Result<(), Fault> {
    let mut output = anstream::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Fault::BadInput(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes to standard error, in the form of JPF's log lines. Each line of a message is marked as one.
fn log_line(level: &str, message: &str) {
    for line in printable_lines(message).lines() {
        let _ = writeln!(io::stderr(), "{}", unmistakable(&format!("[{level}] {line}")));
    }
}
