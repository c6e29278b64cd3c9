//! The properties that interleaf checks, each a [`Listener`](interleaf_jvm::Listener) in a file of its
//! own. One that is not among a search's listeners costs nothing.

mod assertion;
mod deadlock;
mod exit;
mod hang;
mod linearizability;
mod place;
mod race;
mod stress;
mod uncaught;
mod unread;

pub use assertion::FailedAssertion;
pub use deadlock::{Deadlock, Standstill, StuckThread, status_name};
pub use exit::{Exit, ExitStatus};
pub use hang::{Cause, Hang, Hangs, Whereabouts};
pub use linearizability::{History, Linearizability, Move, Names, Operation, Specification, Unexplained};
pub use place::Place;
pub use race::{Accessor, DataRace, RaceDetector, RacyVariable};
pub use stress::{StressOutcome, StressOutcomes};
pub use uncaught::{Exception, Uncaught, UncaughtException};
pub use unread::{Unread, UnreadFailures};
