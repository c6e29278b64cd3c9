//! What an execution did to each of its cells.

use interleaf_jvm::{Cell, Deed, Moment, Value, View, What};
use rustc_hash::FxHashMap;

/// A read or a write.
#[derive(Clone, Copy)]
pub struct Access {
    pub moment: usize,
    pub thread: u32,
    pub value: Value,
    pub is_write: bool,
}

impl Access {
    pub fn conflicts_with(&self, other: &Access) -> bool {
        self.thread != other.thread && (self.is_write || other.is_write)
    }
}

/// The cell, its value, and whether that is written.
pub fn access_in(what: &What) -> Option<(Cell, Value, bool)> {
    match *what {
        What::Read(cell, value) => Some((cell, value, false)),
        What::Write(cell, value) => Some((cell, value, true)),
        _ => None,
    }
}

pub fn what_of<'a>(moment: &'a Moment) -> Option<&'a What> {
    if let Deed::Does(what) = &moment.deed { Some(what) } else { None }
}

pub fn access_of(moment: &Moment) -> Option<(Cell, Value, bool)> {
    access_in(what_of(moment)?)
}

#[derive(Default)]
struct History {
    accesses: Vec<Access>,
    is_written: bool,
    has_several_threads: bool,
    /// Whether it is seen with anything but the one object that it was set up with.
    varies: bool,
}

#[derive(Default)]
pub struct Usage(FxHashMap<Cell, History>);

impl Usage {
    pub fn of(moments: &[Moment], view: View) -> Self {
        let (mut cells, mut is_alone) = (FxHashMap::<_, History>::default(), true);
        for (index, moment) in moments.iter().enumerate() {
            is_alone &= !matches!(moment.deed, Deed::Does(What::Start(_)));
            let Some((cell, value, is_write)) = access_of(moment) else { continue };
            let history = cells.entry(cell).or_default();
            let first = history.accesses.first();
            let sets_up = || match value {
                Value::Ref(object) if !object.is_null() && view.has_object(object) => {
                    let initializer = match view.program.field_of(cell.location) {
                        Some(field) if field.is_static() => "<clinit>",
                        _ => "<",
                    };
                    let is_initializer = moment
                        .stack
                        .first()
                        .is_some_and(|top| top.position.method.name.starts_with(initializer));
                    is_initializer || view.array_length(object).is_some() || is_alone && first.is_none()
                }
                _ => false,
            };
            history.varies |= first.is_some_and(|first| first.value != value) || is_write && !sets_up();
            history.has_several_threads |= first.is_some_and(|first| first.thread != moment.thread);
            history.is_written |= is_write;
            history.accesses.push(Access { moment: index, thread: moment.thread, value, is_write });
        }
        Self(cells)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.0.keys().copied()
    }

    pub fn accesses(&self, cell: Cell) -> &[Access] {
        self.0.get(&cell).map_or(&[], |history| &history.accesses)
    }

    pub fn is_written(&self, cell: Cell) -> bool {
        self.0.get(&cell).is_some_and(|history| history.is_written)
    }

    /// Whether two threads use it, and one writes.
    pub fn is_contended(&self, cell: Cell) -> bool {
        self.0.get(&cell).is_some_and(|history| history.is_written && history.has_several_threads)
    }

    /// Whether it has one value for as long as anybody looks.
    pub fn is_steady(&self, cell: Cell) -> bool {
        self.0.get(&cell).is_none_or(|history| !history.varies)
    }
}
