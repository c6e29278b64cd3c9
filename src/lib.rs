//! A model checker for JVM class files.

mod api;
mod check;
pub mod cli;
pub mod config;
mod locate;
pub mod report;
pub mod search;
mod spelling;

pub use check::{Check, Observer};
pub use config::Config;
pub use interleaf_jvm as jvm;
pub use interleaf_scheduler::{Event, Expansions, Fault, Listener, Violation};
pub use report::{Report, Verdict};
