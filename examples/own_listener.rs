//! A listener of your own: a limit on the threads that may be alive at once.
//!
//!     cargo run --example own_listener -- jpf-configs/philosophers.jpf

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use interleaf::jvm::Machine;
use interleaf::report::Console;
use interleaf::{Check, Config, Event, Fault, Listener, Violation};

pub struct ThreadLimit(pub usize);

impl Listener<Machine<'_>> for ThreadLimit {
    fn observe(&self, event: Event, machine: &mut Machine<'_>, violations: &mut Vec<Violation>) {
        let Event::Stepped(_) = event else { return };
        let names: Vec<_> = machine.live_threads().map(|thread| thread.name).collect();
        if names.len() > self.0 {
            violations.push(Violation {
                property: "example.ThreadLimit".to_owned(),
                details: format!("more than {} threads are alive: {}", self.0, names.join(", ")),
                identity: String::new(),
                witnesses: Vec::new(),
            });
        }
    }
}

fn main() -> Result<ExitCode, Fault> {
    let file = env::args_os().nth(1).map(PathBuf::from);
    let config = Config::load(file.as_deref(), &["search.time_limit=10s"])?;
    let report = Check::new(config).with_listener(ThreadLimit(3)).run();
    print!("{}", Console::default().render(&report));
    Ok(report.verdict.exit_status().into())
}
