//! The properties that interleaf checks, each a [`Listener`](interleaf_scheduler::Listener) in a file of
//! its own. One that is not in a search's list costs nothing.

mod assertion;
mod deadlock;
mod race;
mod uncaught;

pub use assertion::FailedAssertion;
pub use deadlock::Deadlock;
pub use race::RaceDetector;
pub use uncaught::UncaughtException;
