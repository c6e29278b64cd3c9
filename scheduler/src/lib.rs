//! Searches over a transition system that can be rewound. Nothing here knows about Java.

mod listener;
mod system;

pub use listener::{Event, Finding, Listener, Listeners, Violation};
pub use system::{Choice, Fault, Fingerprint, Step, System};
