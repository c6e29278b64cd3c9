//! Invariants, LTL and termination under fairness, for any [`System`](interleaf_scheduler::System).
//!
//! [`Specification::check`] explores the system once and keeps its state graph. For each property it then
//! runs the graph in step with an automaton for the property's negation, and looks there for a fair cycle.
//! Nothing here knows about Java: an [`Observer`] gives the conditions their values.

mod automaton;
mod check;
mod components;
mod explorer;
mod fairness;
mod graph;
mod judge;
mod lasso;
mod parser;
mod product;
mod property;
mod specification;
pub mod syntax;
mod verdict;

pub use fairness::Fairness;
pub use judge::Judgement;
pub use parser::{parse, parse_expression};
pub use property::{Kind, Property};
pub use specification::{Observation, Observer, Specification};
pub use verdict::Verdict;
