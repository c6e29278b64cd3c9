//! Early accesses: a thread that has taken a job goes on to work on the job's cells in the same step, so that no state
//! has to say who holds which job.
//!
//! They would have begun its next step, and until it takes that it is *ahead*. Making them early changes nothing,
//! unless another thread touches those cells in the meantime. The state lists the cells, so that is seen.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::footprint::Touch;
use super::levels::{Level, Levels};
use crate::location::Location;
use crate::state::{Stage, State};

/// What a round assumes.
#[derive(Clone, Default)]
pub enum Early {
    #[default]
    Never,
    /// A trial takes every guarded location for one that may be accessed early.
    Anywhere,
    At(Arc<FxHashSet<Location>>),
}

impl Early {
    fn covers(&self, levels: &Levels, location: Location) -> bool {
        let is_listed = match self {
            Early::Never => false,
            Early::Anywhere => true,
            Early::At(locations) => locations.contains(&location),
        };
        is_listed && levels.contended_level(location) == Some(Level::Guarded)
    }

    /// Refutes the locations of those touches that another thread may have made too early.
    pub(super) fn check(levels: &Levels, state: &State<'_>, thread: u32, touches: &[Touch], first: u32) {
        let is_old = |touch: &&Touch| state.early.place(touch.cell).is_some_and(|place| place < first);
        for touch in touches.iter().filter(is_old) {
            if state.threads.alive().any(|(index, other)| index != thread && other.is_ahead) {
                levels.refute_early(touch.cell.location);
            }
        }
    }

    /// Makes guarded touches early, if they may be. The step's own early cells are those from the mark `first` on.
    pub(super) fn admit(
        &self,
        levels: &Levels,
        state: &mut State<'_>,
        thread: u32,
        touches: &[Touch],
        first: u32,
    ) -> bool {
        let may_be = |Touch { cell, is_write, .. }: &Touch| {
            let is_new = state.early.place(*cell).is_none_or(|place| place >= first);
            // Cells that are written again and again would only split states by which of them have been.
            if *is_write && !is_new {
                levels.refute_early(cell.location);
            }
            is_new && cell.object.0 < state.globals.first_top && self.covers(levels, cell.location)
        };
        let fits = state.globals.stage == Stage::Search && !touches.is_empty() && touches.iter().all(may_be);
        if fits {
            touches.iter().for_each(|touch| state.early.add(touch.cell));
            state.threads.edit(thread).is_ahead = true;
        }
        fits
    }
}
