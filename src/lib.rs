//! A model checker for JVM class files.
pub mod report;
