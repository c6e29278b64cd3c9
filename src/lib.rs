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
