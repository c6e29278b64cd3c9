//! What a search needs from the thing that it searches.

/// One way to leave a state: a thread to run, and which option it takes if it faces a data choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Choice {
    pub thread: u32,
    pub option: u32,
}

/// Stands for a state. All 128 bits are evenly distributed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint(pub u128);

/// How a step ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Taken,
    /// The path leads to no state. Rewind before doing anything else.
    Abandoned,
}

/// Why a search cannot go on. A fault is never a finding about the checked program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The user's input is missing or malformed.
    #[error("{0}")]
    BadInput(String),
    /// The checker cannot run this program.
    #[error("{0}")]
    Unsupported(String),
    /// A resource ran out, or the program asked to end the search.
    #[error("{0}")]
    Limit(String),
    /// The stop flag was raised in the middle of a step.
    #[error("the search was stopped")]
    Stopped,
}

/// A deterministic transition system that moves in place.
///
/// A system may take large steps on the strength of assumptions that it checks as it goes. The time
/// between two restarts is a *round*. Within a round, a step depends only on the state and the choice,
/// and every path is a real execution. A round proves something only if it ends without going stale.
pub trait System: Send + Sized {
    /// A point on the current path.
    type Mark;

    /// Appends the choices of the current state, ordered by thread and then option.
    fn choices(&self, choices: &mut Vec<Choice>);

    /// Appends the choices that may be taken only if the others can do nothing but cycle for ever.
    /// In a state with no other choice, `choices` lists them instead.
    fn last_resorts(&self, _choices: &mut Vec<Choice>) {}

    /// The choices, and after them the last resorts.
    fn all_choices(&self) -> Vec<Choice> {
        let mut choices = Vec::new();
        self.choices(&mut choices);
        self.last_resorts(&mut choices);
        choices
    }

    #[inline]
    fn has_last_resorts(&self) -> bool {
        let mut last_resorts = Vec::new();
        self.last_resorts(&mut last_resorts);
        !last_resorts.is_empty()
    }

    fn step(&mut self, choice: Choice) -> Result<Step, Fault>;

    /// Equal in all forks of one round for states that have the same future.
    fn fingerprint(&mut self) -> Fingerprint;

    fn mark(&mut self) -> Self::Mark;

    /// Returns to `mark`, which stays valid. Later marks do not.
    fn rewind(&mut self, mark: &Self::Mark);

    /// Says that no mark later than `mark` is in use, so the way from there can be forgotten.
    fn condense(&mut self, _mark: &Self::Mark) {}

    /// A copy for another worker. Call it in the initial state.
    fn fork(&self) -> Self;

    /// Announces that every choice of the current state is about to be tried, with a rewind after each.
    fn begin_siblings(&mut self) {}

    /// Checks the assumptions against the steps tried since `begin_siblings`.
    fn end_siblings(&mut self) {}

    /// Whether the sibling checks matter if the current state has one choice. If not, its step is run only once.
    fn checks_lone_choices(&self) -> bool {
        true
    }

    /// Leaves only one of several choices, if that can come first in every execution and lies on no cycle of such.
    fn hasten(&mut self, _choices: &mut Vec<Choice>) {}

    /// Called in the initial state, once a round has turned out large. If narrowing would pay, or `always`, the
    /// system may go stale and narrow from the next round on.
    fn try_narrowing(&mut self, _always: bool) {}

    fn narrows(&self) -> bool {
        false
    }

    /// Leaves out those of the current state's choices that can be put off. That loses no end and no violation,
    /// as long as the choices that remain can lead from every state to an end.
    fn narrow(&mut self, _choices: &mut Vec<Choice>) {}

    /// Narrows or hastens, whichever this round does.
    #[inline]
    fn leave_out(&mut self, choices: &mut Vec<Choice>) {
        if self.narrows() {
            self.narrow(choices);
        } else if choices.len() > 1 {
            self.hasten(choices);
        }
    }

    /// Says that the narrowed choices cannot always lead to an end. The system goes stale, and narrows no more.
    fn stop_narrowing(&mut self) {}

    /// Whether steps have effects that outlive a rewind. Such a system is searched depth first by one
    /// worker, whatever was asked for. One that finds out in mid-round goes stale.
    fn needs_order(&self) -> bool {
        false
    }

    /// While muted, steps have no effects that outlive a rewind. A system starts unmuted, and an
    /// ordered search leaves it muted for the replays that follow.
    fn mute(&mut self, _muted: bool) {}

    /// Names what the last step synchronised on or contended for, if anything. It only guides sampling.
    fn last_target(&self) -> Option<u64> {
        None
    }

    /// Names the point in the code at which a thread rests. It only guides sampling.
    fn place(&self, thread: u32) -> u64 {
        thread.into()
    }

    /// How many instructions this fork has executed. Neither a rewind nor a restart lowers it.
    fn instructions(&self) -> u64 {
        0
    }

    /// Whether this system or any fork has refuted an assumption of this round. Cheap.
    fn is_stale(&self) -> bool {
        false
    }

    /// Begins a round in its initial state, with all that has been learnt. Marks and forks are void.
    fn restart(&mut self) -> Result<(), Fault> {
        Ok(())
    }

    /// Roughly how many bytes the current path holds.
    fn memory(&self) -> usize {
        0
    }
}
