//! An exception ends a thread.

use std::fmt;

use interleaf_jvm::{Finding, Halted, Listener, Observed, Thrown, View};
use interleaf_scheduler::Event;

use crate::Place;

#[derive(Clone, Copy, Default)]
pub struct UncaughtException;

impl UncaughtException {
    pub const NAME: &str = "gov.nasa.jpf.vm.NoUncaughtExceptionsProperty";
}

impl Listener for UncaughtException {
    type Memory = ();
    type Finding = Uncaught;

    fn property(&self) -> &str {
        Self::NAME
    }

    fn observes(&self) -> Observed {
        Observed::default()
    }

    #[inline]
    fn judge(&self, event: Event, (): &(), view: View<'_, '_>) -> Vec<Uncaught> {
        match (event, view.failure()) {
            (Event::Stepped(_), Some(failure)) if matches!(failure.halted, None | Some(Halted::Named)) => {
                vec![Uncaught::of(&failure.chain)]
            }
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uncaught {
    pub exception: Exception,
    /// The exception's cause, then the cause of that, and so on.
    pub causes: Vec<Exception>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exception {
    /// With dots.
    pub class: String,
    /// What its `toString` gives.
    pub text: String,
    pub stack: Vec<Place>,
}

impl Uncaught {
    pub fn chain(&self) -> impl Iterator<Item = &Exception> {
        [&self.exception].into_iter().chain(&self.causes)
    }

    /// As it is displayed, but with only the ends of each run of the JDK's frames.
    pub fn abridged(&self) -> String {
        self.told(|run| match run {
            [first, inner @ .., last] if inner.len() > 1 => {
                format!("\n\tat {first}\n\t... {} more in the library\n\tat {last}", inner.len())
            }
            _ => whole(run),
        })
    }

    /// `frames` words each run of the JDK's frames, and each other frame.
    fn told(&self, frames: impl Fn(&[Place]) -> String) -> String {
        let tell = |exception: &Exception| {
            let runs = exception.stack.chunk_by(|one, next| one.is_library && next.is_library);
            exception.text.clone() + &runs.map(&frames).collect::<String>()
        };
        self.chain().map(tell).collect::<Vec<_>>().join("\nCaused by: ")
    }
}

fn whole(frames: &[Place]) -> String {
    frames.iter().map(|place| format!("\n\tat {place}")).collect()
}

impl Uncaught {
    #[cold]
    pub(crate) fn of(chain: &[Thrown<'_>]) -> Self {
        let mut chain = chain.iter().map(|Thrown { class, text, stack }| Exception {
            class: class.clone(),
            text: text.clone(),
            stack: stack.iter().map(Place::from).collect(),
        });
        Uncaught { exception: chain.next().expect("a failure has an exception"), causes: chain.collect() }
    }
}

/// As a Java stack trace.
impl fmt::Display for Uncaught {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.told(whole))
    }
}

impl Finding for Uncaught {
    fn identity(&self) -> String {
        let line = |exception: &Exception| {
            let place = exception.stack.iter().find(|place| place.is_users).map(Place::to_string);
            format!("{} {}\n", exception.class, place.unwrap_or_default())
        };
        self.chain().map(line).collect()
    }
}
