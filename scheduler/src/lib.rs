//! Searches over a transition system that can be rewound. Nothing here knows about Java.
//!
//! Implement [`System`], then call [`search`], or fill in a [`Search`] for more control.

mod best_first;
mod depth_first;
mod endless;
mod expansion;
mod hunt;
mod inspector;
mod options;
mod outcome;
mod pool;
mod progress;
mod protocol;
mod round;
mod run;
mod search;
mod shrink;
mod supervisor;
mod survey;
mod system;
mod traps;
mod visited;
mod walker;

pub use endless::{Evidence, HangJudge, Suspicion};
pub use inspector::{Details, Event, Expansions, Finding, Inspector, Inspectors, Violation};
pub use options::{Heuristic, Hunt, Limits, Options, Shard, Strategy};
pub use outcome::{Bounds, Cut, Ending, Outcome, Statistics};
pub use progress::Reached;
pub use protocol::{RoundResult, in_rounds, side_by_side, try_siblings};
pub use search::{Search, search};
pub use shrink::{Judge, ShrinkBudget, shrink, shrink_judged};
pub use supervisor::Supervisor;
pub use survey::{Chart, ChartEdge, ChartState, Describe, survey};
pub use system::{Choice, Fault, Fingerprint, Step, System};
pub use traps::{Settled, Terrain, TrapFinder};
