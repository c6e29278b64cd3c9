//! Two threads can each make their next access to one cell, one of them writing and one of them plainly.
//!
//! Such accesses are adjacent in a real execution, so happens-before cannot order them: there are no false
//! alarms. The machine finds them as it checks its own reduction, so a racy program always shows one.

use std::fmt::Write;

use interleaf_jvm::{Cell, ClassFilter, Machine, Position, Race, RacingAccess, What};
use interleaf_scheduler::{Event, Expansions, Listener, Violation};

/// Needs `Settings::find_races`.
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
    fn violation<'p>(&self, machine: &mut Machine<'p>, race: Race<'p>) -> Option<Violation> {
        let target = describe(machine, race.cell);
        if self.only_field.as_ref().is_some_and(|field| target.strip_prefix("field ") != Some(field)) {
            return None;
        }
        let mut details = format!("race for {target}");
        let mut places = Vec::new();
        for access in race.accesses {
            let at = users_position(machine, race.cell, access);
            if self
                .includes
                .as_ref()
                .is_some_and(|includes| !includes(&machine.program.method_name(at.method)))
            {
                return None;
            }
            let name = machine.thread(access.choice.thread)?.name;
            let _ = write!(details, "\n  {name} at {at}: {}", if access.is_write { "WRITE" } else { "READ" });
            places.push(at.to_string());
        }
        places.sort();
        let field = machine.program.field_of(race.cell.location).map_or("[]", |field| &field.name);
        Some(Violation {
            property: Self::NAME.into(),
            details,
            identity: format!("{field}\n{}", places.join("\n")),
            witnesses: race.accesses.map(|access| access.choice).into(),
        })
    }
}

impl Listener<Machine<'_>> for RaceDetector {
    fn observe(&self, event: Event, machine: &mut Machine<'_>, violations: &mut Vec<Violation>) {
        if event == Event::Expanded && !machine.races().is_empty() {
            for race in machine.races().to_vec() {
                violations.extend(self.violation(machine, race));
            }
        }
    }

    fn expansions(&self) -> Expansions {
        Expansions::Branching
    }
}

fn describe(machine: &Machine<'_>, cell: Cell) -> String {
    let program = machine.program;
    match program.field_of(cell.location) {
        Some(field) => format!("field {}.{}", program.class(field.class).dotted_name(), field.name),
        None => {
            let index = machine.element_index(cell).unwrap_or_default();
            format!("array element {}[{index}]", machine.class_of(cell.object).dotted_name())
        }
    }
}

/// The user's line that makes an access, or that calls the library which does.
fn users_position<'p>(machine: &mut Machine<'p>, cell: Cell, access: RacingAccess<'p>) -> Position<'p> {
    if access.position.is_users() {
        return access.position;
    }
    let happenings = machine.rehearse(access.choice);
    let is_access = |what: &What| match *what {
        What::Read(touched, _) => touched == cell && !access.is_write,
        What::Write(touched, _) => touched == cell && access.is_write,
        _ => false,
    };
    let stack =
        happenings.iter().rfind(|happening| is_access(&happening.what)).map_or(&[][..], |found| &found.stack);
    stack.iter().copied().find(Position::is_users).unwrap_or(access.position)
}
