//! Seeded faults: finding where the user's code can be broken, and breaking it as it is loaded.

mod calls;
mod seed;
mod sites;
mod split;
mod wait_loop;

pub use seed::{seed_code, seed_modifiers, written_class};
pub use sites::mutations;
