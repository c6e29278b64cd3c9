//! Two threads access one cell, one of them writing and one of them plainly, and happens-before does not order them.
//!
//! The first race of an execution shows as two accesses that can each come next, which the machine finds as it
//! checks its own reduction. Where only a race or a relaxed access lies between the two, the search under Java's
//! memory model finds them.

use std::fmt;

use interleaf_jvm::{ClassFilter, Finding, Listener, Observed, Race, RacingAccess, View};
use interleaf_scheduler::{Choice, Event};

use crate::{Place, place};

#[derive(Clone, Default)]
pub struct RaceDetector {
    /// Which methods' accesses count, by `package.Class.method`. For an access inside the library, that
    /// is the user's calling method.
    pub includes: Option<ClassFilter>,
    /// Only races on this `package.Class.field` count.
    pub only_field: Option<String>,
}

impl RaceDetector {
    pub const NAME: &str = "gov.nasa.jpf.listener.PreciseRaceDetector";

    #[cold]
    fn finding(&self, race: &Race<'_>, are_adjacent: bool, view: View<'_, '_>) -> Option<DataRace> {
        let (program, field) = (view.program, view.program.field_of(race.cell.location));
        if self.only_field.is_some() && self.only_field != field.map(|field| program.field_name(field)) {
            return None;
        }
        let variable = match field {
            Some(field) => RacyVariable::Field {
                class: program.class(field.class).dotted_name(),
                name: field.name.clone(),
            },
            None => RacyVariable::Element {
                array: view.class_of(race.cell.object).dotted_name(),
                index: view.element_index(race.cell).unwrap_or_default(),
            },
        };
        let [first, second] = race.accesses.map(|RacingAccess { choice, thread, is_write, position }| {
            let counts =
                self.includes.as_ref().is_none_or(|includes| includes(&program.method_name(position.method)));
            let thread = counts.then(|| view.thread_name(thread))?;
            Some(Accessor { choice, thread, is_write, place: Place::from(&position) })
        });
        Some(DataRace { variable, accessors: [first?, second?], are_adjacent })
    }
}

impl Listener for RaceDetector {
    type Memory = ();
    type Finding = DataRace;

    fn property(&self) -> &str {
        Self::NAME
    }

    fn observes(&self) -> Observed {
        Observed { races: true, ..Observed::default() }
    }

    #[inline]
    fn judge(&self, event: Event, (): &(), view: View<'_, '_>) -> Vec<DataRace> {
        let are_adjacent = event == Event::Expanded;
        let races = if are_adjacent { view.races() } else { view.unordered() };
        if races.is_empty() || event == Event::Ended {
            return Vec::new();
        }
        races.iter().filter_map(|race| self.finding(race, are_adjacent, view)).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataRace {
    pub variable: RacyVariable,
    pub accessors: [Accessor; 2],
    /// Either can come next. Otherwise the last step made the second, and an earlier one the first.
    pub are_adjacent: bool,
}

/// Class names have dots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RacyVariable {
    Field { class: String, name: String },
    Element { array: String, index: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Accessor {
    /// The step that makes its access.
    pub choice: Choice,
    pub thread: String,
    pub is_write: bool,
    pub place: Place,
}

impl fmt::Display for DataRace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.variable {
            RacyVariable::Field { class, name } => write!(f, "race for field {class}.{name}")?,
            RacyVariable::Element { array, index } => write!(f, "race for array element {array}[{index}]")?,
        }
        self.accessors.iter().try_for_each(|Accessor { thread, is_write, place, .. }| {
            write!(f, "\n  {thread} at {place}: {}", if *is_write { "WRITE" } else { "READ" })
        })
    }
}

impl Finding for DataRace {
    fn identity(&self) -> String {
        let name = if let RacyVariable::Field { name, .. } = &self.variable { name } else { "[]" };
        format!("{name}\n{}", place::identity(self.accessors.iter().map(|accessor| &accessor.place)))
    }

    fn witnesses(&self) -> Vec<Choice> {
        self.accessors.iter().filter(|_| self.are_adjacent).map(|accessor| accessor.choice).collect()
    }
}
