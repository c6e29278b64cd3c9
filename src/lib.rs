//! A model checker for JVM class files.

pub mod config;
pub mod report;
mod spelling;

pub use config::Config;
