//! Which threads touch which cells. The walk starts from "nothing is written", and is made again until it
//! meets no write that it did not know of.

use std::collections::{BTreeMap, BTreeSet};

use interleaf_classfile::AccessFlags;

use crate::path::{Cell, State, Value};
use crate::subject::Subject;
use crate::{Error, Shape};

/// A thread, and a bit for each thread that may be running beside it. Where any number of threads call the
/// methods they are all thread 0, which then runs beside itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Actor {
    pub thread: usize,
    pub beside: u32,
}

impl Actor {
    pub fn runs_beside(self, thread: usize) -> bool {
        self.beside >> thread & 1 != 0
    }

    fn meets(self, other: Actor) -> bool {
        self.runs_beside(other.thread) && other.runs_beside(self.thread)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Touch {
    pub cell: Cell,
    /// The index in an array, if it is a constant.
    pub element: Option<i64>,
    pub writes: bool,
    pub actor: Actor,
    pub is_locked: bool,
}

#[derive(Default)]
pub struct Sharing {
    /// Each with a line that makes it.
    touches: BTreeMap<Touch, u16>,
    /// As they were known when this walk began.
    writers: BTreeSet<(Cell, Actor)>,
}

impl Sharing {
    pub fn record(&mut self, touch: Touch, line: u16) {
        self.touches.entry(touch).or_insert(line);
    }

    /// The cells that other threads may write while `actor` rests.
    pub fn written_beside(&self, actor: Actor) -> impl Iterator<Item = Cell> {
        self.writers.iter().filter(move |(_, writer)| writer.meets(actor)).map(|&(cell, _)| cell)
    }

    /// Whether the last walk has met a new write.
    pub fn learn(&mut self) -> bool {
        let known = self.writers.len();
        self.writers
            .extend(self.touches.keys().filter(|touch| touch.writes).map(|touch| (touch.cell, touch.actor)));
        self.writers.len() > known
    }

    /// Fails if there can be a data race. Without one, Java's memory is sequentially consistent.
    pub fn check(&self, subject: &Subject, shape: Shape, start: &State) -> Result<(), Error> {
        let fields = &subject.class.fields;
        for (touch, &line) in self.touches.iter().filter(|(touch, _)| !touch.is_locked) {
            let conflicts = |other: &Touch| {
                let is_elsewhere = touch.element.zip(other.element).is_some_and(|(a, b)| a != b);
                other.writes && other.cell == touch.cell && !is_elsewhere && other.actor.meets(touch.actor)
            };
            if !self.touches.keys().any(conflicts) {
                continue;
            }
            let holder = |array| start.fields.iter().position(|value| *value == Value::Object(array));
            let (name, advice) = match touch.cell {
                Cell::Field(index)
                    if shape != Shape::Monitor && fields[index].flags.contains(AccessFlags::VOLATILE) =>
                {
                    continue;
                }
                Cell::Field(index) => (fields[index].name.clone(), "is not volatile"),
                Cell::Elements(array) => (
                    format!(
                        "an element of {}",
                        holder(array).map_or("an array", |index| &fields[index].name)
                    ),
                    "an element is never volatile. Use a field for each",
                ),
                Cell::Place(_) | Cell::Trail(_) => continue,
            };
            let verb = if touch.writes { "written" } else { "read" };
            return Err(Error::unguarded(
                line,
                match shape {
                    Shape::Monitor => format!("{name} is {verb} without the lock"),
                    _ => format!("{name} is shared between threads, but {advice}"),
                },
            ));
        }
        Ok(())
    }
}
