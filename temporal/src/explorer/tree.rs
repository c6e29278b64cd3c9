//! How each state was first reached, which is how a system gets back to it.

use interleaf_scheduler::{Choice, Fault, Step, System};

use crate::graph::{INITIAL, StateId};

/// For each state but the initial one, its parent and the choice that leads from there. A parent has the lower number.
#[derive(Default)]
pub(crate) struct Tree(Vec<(StateId, Choice)>);

impl Tree {
    /// Records the origin of the next state.
    pub fn add(&mut self, parent: StateId, choice: Choice) {
        self.0.push((parent, choice));
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

/// One system's path.
pub(super) struct Trail<S: System> {
    root: S::Mark,
    passed: Vec<(StateId, Choice, S::Mark)>,
    /// The next step last.
    ahead: Vec<(StateId, Choice)>,
}

impl<S: System> Trail<S> {
    pub fn new(system: &mut S) -> Self {
        Trail { root: system.mark(), passed: Vec::new(), ahead: Vec::new() }
    }

    /// Finds the way to `state` from its last ancestor on the path.
    pub fn plan(&mut self, tree: &Tree, mut state: StateId) {
        self.ahead.clear();
        loop {
            while self.passed.pop_if(|(last, ..)| *last > state).is_some() {}
            if self.passed.last().map_or(INITIAL, |(last, ..)| *last) == state {
                return;
            }
            let (parent, choice) = tree.0[state as usize - 1];
            self.ahead.push((state, choice));
            state = parent;
        }
    }

    /// Goes that way, and returns the steps taken.
    pub fn travel(&mut self, system: &mut S) -> Result<u64, Fault> {
        let steps = self.ahead.len() as u64;
        system.rewind(self.mark());
        while let Some((next, choice)) = self.ahead.pop() {
            if system.step(choice)? == Step::Abandoned {
                return Err(Fault::Unsupported("defect: a step was abandoned when it was repeated".into()));
            }
            self.passed.push((next, choice, system.mark()));
        }
        Ok(steps)
    }

    pub fn go_to_root(&mut self, system: &mut S) {
        self.passed.clear();
        system.rewind(&self.root);
    }

    fn mark(&self) -> &S::Mark {
        self.passed.last().map_or(&self.root, |(.., mark)| mark)
    }

    pub fn depth(&self) -> usize {
        self.passed.len()
    }

    pub fn path(&self) -> Vec<Choice> {
        self.passed.iter().map(|&(_, choice, _)| choice).collect()
    }
}
