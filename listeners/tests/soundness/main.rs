//! Judges of the search, on generated programs. The section "The test" of `docs/internals/reduction.md` says how to
//! run them on more.

mod batch;
mod campaign;
mod edges;
mod explore;
mod failure;
mod generate;
mod hotspot;
mod jobs;
mod litmus;
mod reductions;
mod reference;
mod stateless;
mod tally;
mod tasks;
mod teams;
mod template;
