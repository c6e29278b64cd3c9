//! Chooses, runs and explains the search that a configuration asks for.

pub mod memory;
mod plan;
mod progress;

pub use plan::{Plan, Ranking};
pub use progress::ProgressLine;
