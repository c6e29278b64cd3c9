//! A history that no order explains, as a table and a list of the orders that were tried.

use std::fmt;
use std::sync::Arc;

use interleaf_jvm::{Finding, SLOTS};

use super::history::{DeadEnd, History, Operation};
use super::specification::Specification;

const THREADS: [&str; SLOTS] = ["main", "first", "second", "third"];
const MOST_ORDERS: usize = 8;
/// A longer history has too many orders to try.
const LONGEST_EXPLAINED: usize = 10;
const LONGEST_RESULT: usize = 60;

/// The constructions and calls as Java would write them, by their index.
#[derive(Debug, Default)]
pub struct Names {
    pub constructions: Vec<String>,
    pub calls: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Unexplained {
    pub history: History,
    pub(super) specification: Arc<Specification>,
    pub(super) names: Arc<Names>,
}

impl Finding for Unexplained {}

/// Such as `gives 2`. A call without a result waits.
fn outcome(result: Option<&str>) -> String {
    match result {
        None => "waits".into(),
        Some("void") => "returns".into(),
        Some(thrown) if let Some(class) = thrown.strip_prefix("throws ") => {
            format!("throws {}", class.rsplit('.').next().unwrap_or(class))
        }
        Some(result) if result.chars().count() > LONGEST_RESULT => {
            format!("gives {}...", String::from_iter(result.chars().take(LONGEST_RESULT)))
        }
        Some(result) => format!("gives {result}"),
    }
}

impl Unexplained {
    fn name(&self, operation: &Operation) -> &str {
        &self.names.calls[operation.call]
    }

    fn headline(&self) -> String {
        let operations = &self.history.operations;
        let waiters: Vec<_> = operations
            .iter()
            .filter(|operation| operation.end.is_none())
            .map(|waiter| self.name(waiter))
            .collect();
        match operations.iter().max_by_key(|operation| &operation.end) {
            Some(last) if !self.history.is_stuck => {
                format!(
                    "{} {}, which no order of the calls explains.",
                    self.name(last),
                    outcome(last.result())
                )
            }
            _ => {
                let verb = if waiters.len() == 1 { "waits" } else { "wait" };
                format!("{} {verb} for ever, which no order of the calls explains.", waiters.join(" and "))
            }
        }
    }

    /// A column for each thread, and time running down. A call that others overlap takes several rows.
    fn table(&self) -> Vec<[String; SLOTS]> {
        let mut rows = vec![THREADS.map(String::from)];
        let operations = &self.history.operations;
        let cell = |operation: &Operation, time: usize| {
            let (name, ends) = (self.name(operation), operation.end.as_ref().map_or(usize::MAX, |end| end.0));
            match time {
                _ if time == operation.began && ends == time + 1 => None,
                _ if time == operation.began => Some(format!("{name} ...")),
                _ if time == ends && ends == operation.began + 1 => {
                    Some(format!("{name} {}", outcome(operation.result())))
                }
                _ if time == ends => Some(format!("... {}", outcome(operation.result()))),
                _ => None,
            }
        };
        for time in 0..2 * operations.len() {
            if let Some((slot, text)) =
                operations.iter().find_map(|operation| Some((operation.slot, cell(operation, time)?)))
            {
                rows.push(std::array::from_fn(
                    |column| if column == slot { text.clone() } else { String::new() },
                ));
            }
        }
        let ending = if self.history.is_stuck { "... waits for ever" } else { "... has not returned yet" };
        let is_open =
            |slot| operations.iter().any(|operation| operation.slot == slot && operation.end.is_none());
        rows.extend(
            (0..SLOTS).any(is_open).then(|| {
                std::array::from_fn(|slot| if is_open(slot) { ending.into() } else { String::new() })
            }),
        );
        rows
    }

    fn dead_end(&self, DeadEnd { order, misfit, result }: &DeadEnd) -> String {
        let (operations, misfit) = (&self.history.operations, &self.history.operations[*misfit]);
        let before: Vec<_> = order.iter().map(|&index| self.name(&operations[index])).collect();
        let when =
            if before.is_empty() { "At the start".into() } else { format!("After {}", before.join(", ")) };
        let (name, thread) = (self.name(misfit), THREADS[misfit.slot]);
        format!(
            "{when}: {thread}'s {name} {}, but here it {}.",
            outcome(result.as_deref()),
            outcome(misfit.result())
        )
    }
}

impl fmt::Display for Unexplained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n\n{}\n", self.headline(), self.names.constructions[self.history.construction])?;
        let rows = self.table();
        let slots =
            (0..SLOTS).filter(|&slot| self.history.operations.iter().any(|operation| operation.slot == slot));
        let widths: Vec<_> = slots
            .map(|slot| (slot, rows.iter().map(|row| row[slot].chars().count()).max().unwrap_or(0)))
            .collect();
        for row in &rows {
            let cells: Vec<_> = widths.iter().map(|&(slot, width)| format!("{:width$}", row[slot])).collect();
            writeln!(f, "  {}", cells.join(" | ").trim_end())?;
        }
        if self.history.operations.len() <= LONGEST_EXPLAINED {
            let mut ends = Vec::from_iter(self.history.dead_ends(&self.specification));
            ends.sort_by_key(|end| std::cmp::Reverse(end.order.len()));
            writeln!(
                f,
                "\nMade one at a time, in any order that keeps apart what did not overlap, the calls go otherwise:"
            )?;
            ends.iter().take(MOST_ORDERS).try_for_each(|end| writeln!(f, "  {}", self.dead_end(end)))?;
            if ends.len() > MOST_ORDERS {
                writeln!(f, "  And so on, for {} more.", ends.len() - MOST_ORDERS)?;
            }
        }
        Ok(())
    }
}
