//! The calls of one execution, and why no order explains them.

use std::collections::BTreeSet;

use interleaf_jvm::SLOTS;

use super::judge::{Judge, Progress, Reading};
use super::specification::Specification;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    pub slot: usize,
    pub call: usize,
    /// Times count the calls and returns before it.
    pub began: usize,
    /// The time of its return, and its result.
    pub end: Option<(usize, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct History {
    pub construction: usize,
    /// In the order in which they began.
    pub operations: Vec<Operation>,
    /// Those that have not returned never will.
    pub is_stuck: bool,
}

/// An order that goes as far as it can. Operations go by their index in the history.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DeadEnd {
    pub order: Vec<usize>,
    /// The one that then does something else than it did.
    pub misfit: usize,
    /// `None` if it waits.
    pub result: Option<String>,
}

impl Operation {
    pub fn result(&self) -> Option<&str> {
        self.end.as_ref().map(|end| &end.1[..])
    }

    pub fn precedes(&self, other: &Operation) -> bool {
        self.end.as_ref().is_some_and(|end| end.0 < other.began)
    }
}

impl History {
    pub fn is_explained(&self, specification: &Specification) -> bool {
        let mut judge = Judge::new(specification, self.construction);
        for time in 0..2 * self.operations.len() {
            for operation in &self.operations {
                match &operation.end {
                    _ if operation.began == time => judge.call(operation.slot, operation.call),
                    Some((end, result)) if *end == time => {
                        judge.answer(specification, operation.slot, result)
                    }
                    _ => {}
                }
            }
        }
        !judge.is_refuted() && (!self.is_stuck || judge.may_stop(specification))
    }

    /// Whether it would be explained if only each thread's own order counted, and main's.
    pub fn is_explained_untimed(&self, specification: &Specification) -> bool {
        self.dead_ends_if(specification, |a, b| {
            a.precedes(b) && (a.slot == b.slot || a.slot == 0 || b.slot == 0)
        })
        .is_none()
    }

    /// Where each order fails that keeps the order of calls that did not overlap. It is for a short history.
    pub fn dead_ends(&self, specification: &Specification) -> BTreeSet<DeadEnd> {
        self.dead_ends_if(specification, Operation::precedes).unwrap_or_default()
    }

    /// `None` if some order gives all the results.
    fn dead_ends_if(&self, specification: &Specification, precedes: Precedence) -> Option<BTreeSet<DeadEnd>> {
        let mut orders =
            Orders { history: self, specification, precedes, ends: BTreeSet::new(), has_found_order: false };
        for start in Reading::starts(specification, self.construction) {
            orders.extend(start, [None; SLOTS], &mut Vec::new());
        }
        (!orders.has_found_order).then_some(orders.ends)
    }
}

type Precedence = fn(&Operation, &Operation) -> bool;

/// Tries the orders of a history one by one.
struct Orders<'a> {
    history: &'a History,
    specification: &'a Specification,
    precedes: Precedence,
    ends: BTreeSet<DeadEnd>,
    has_found_order: bool,
}

impl Orders<'_> {
    /// `waiting` has the operations of `order` that have no answer yet.
    fn extend(&mut self, reading: Reading, waiting: [Option<usize>; SLOTS], order: &mut Vec<usize>) {
        let (History { operations, is_stuck, .. }, specification) = (self.history, self.specification);
        let is_done = |index| order.contains(&index) && !waiting.contains(&Some(index));
        let is_due = |&index: &usize| {
            let mut earlier =
                (0..index).filter(|&other| (self.precedes)(&operations[other], &operations[index]));
            !order.contains(&index) && earlier.all(is_done)
        };
        let due: Vec<_> = (0..operations.len()).filter(is_due).collect();
        let is_owed = |index: &usize| operations[*index].end.is_some();
        if !is_stuck && (0..operations.len()).filter(is_owed).all(is_done) {
            self.has_found_order = true;
        }
        if due.is_empty() {
            // A waiter that stays has returned in the history, or should have.
            let misfit = waiting.into_iter().flatten().find(|&index| {
                let Operation { slot, call, ref end, .. } = operations[index];
                end.is_some() || *is_stuck && !reading.must_wait(specification, slot, call)
            });
            let result = |misfit: usize| operations[misfit].end.is_none().then(|| "through".to_owned());
            self.ends.extend(misfit.map(|misfit| DeadEnd {
                order: order.clone(),
                misfit,
                result: result(misfit),
            }));
        }
        for index in due {
            let Operation { slot, call, ref end, .. } = operations[index];
            if end.is_some() && reading.after(specification, slot, call).next().is_none() {
                self.ends.insert(DeadEnd { order: order.clone(), misfit: index, result: None });
            }
            for mut next in reading.after(specification, slot, call) {
                let (mut waiting, mut misfit) = (waiting, None);
                waiting[slot] = Some(index);
                for (waiter, progress) in waiting.iter_mut().zip(&mut next.progress) {
                    if let (Some(answered), Progress::Answered(answer)) = (*waiter, *progress) {
                        let result = specification.result(answer);
                        let fits = operations[answered].result().map_or(!is_stuck, |seen| seen == result);
                        misfit = misfit.or((!fits).then(|| (answered, result.to_owned())));
                        (*waiter, *progress) = (None, Progress::Outside);
                    }
                }
                order.push(index);
                match misfit {
                    Some((misfit, result)) => {
                        let order = order.iter().copied().filter(|&other| other != misfit).collect();
                        self.ends.insert(DeadEnd { order, misfit, result: Some(result) });
                    }
                    None => self.extend(next, waiting, order),
                }
                order.pop();
            }
        }
    }
}
