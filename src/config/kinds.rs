//! The kinds of value that a [`Key`] can hold, and what [`Config::get`] makes of each.

use std::marker::PhantomData;
use std::num::NonZero;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use encoding_rs::{Encoding, WINDOWS_1252};
use interleaf_scheduler::{Fault, Hunt, Options, Shard};
use interleaf_temporal::Fairness;

use super::keys::{self, Key};
use super::values::{parse_shard, split_list};
use super::{Config, PathList, Patterns, expand_class_name, parse_duration, parse_size};
use crate::testing::Expect;

/// More workers than this would only take memory.
const MAX_JOBS: usize = 1024;

/// `None` if the key has no value.
pub type Parsed<T> = Result<Option<T>, Fault>;

pub trait Kind: Copy {
    type Value<'a>;

    /// Whether a backslash in the value separates folders.
    const HOLDS_PATHS: bool = false;

    fn read<'a>(config: &'a Config, key: &str) -> Self::Value<'a>;
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident $((paths: $paths:literal))? -> $value:ty = |$config:ident, $key:ident| $read:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $kind;

        impl Kind for $kind {
            type Value<'a> = $value;
            $(const HOLDS_PATHS: bool = $paths;)?

            fn read<'a>($config: &'a Config, $key: &str) -> Self::Value<'a> {
                $read
            }
        }
    )*};
}

kinds! {
    Text -> Option<&'a str> = |config, key| config.text(key);
    /// `true` or `false`; unset counts as false.
    Flag -> Result<bool, Fault> = |config, key| {
        Ok(config.parsed(key, "true or false", |text| text.parse().ok())?.unwrap_or(false))
    };
    Positive -> Parsed<u32> = |config, key| {
        config.parsed(key, "a number above 0", |text| text.parse().ok().filter(|&number| number > 0))
    };
    /// JPF's files turn a limit off with a negative number or `MAX`.
    Limit -> Parsed<u64> = |config, key| {
        let number = Integer::<i64>::read(config, key)?.filter(|&number| number != i64::from(i32::MAX));
        Ok(number.and_then(|number| number.try_into().ok()))
    };
    /// A number of bytes; see [`parse_size`].
    Size -> Parsed<u64> = |config, key| config.parsed(key, "a size such as 512m or 4g", parse_size);
    /// A span of time; see [`parse_duration`].
    Time -> Parsed<Duration> = |config, key| {
        config.parsed(key, "a time such as 10s, 2m, 1:30 or 500 (milliseconds)", parse_duration)
    };

    /// The elements between `,` and `;`, trimmed, without the empty ones.
    List -> Vec<String> = |config, key| {
        let elements = split_list(config.text(key).unwrap_or_default());
        elements.iter().map(|element| element.trim().to_owned()).filter(|text| !text.is_empty()).collect()
    };
    /// A list of class names, each passed through [`expand_class_name`].
    ClassNames -> Vec<String> = |config, key| {
        List::read(config, key).iter().map(|name| expand_class_name(name)).collect()
    };
    PatternList -> Patterns = |config, key| Patterns(List::read(config, key));

    /// A file's name, as it is written.
    FileName(paths: true) -> Option<&'a str> = |config, key| config.text(key);
    /// A file or folder to read, whether or not it exists.
    Input(paths: true) -> Option<PathBuf> = |config, key| config.input_path(key);
    /// A file to write. A configuration file may only name one in its own folder.
    Output(paths: true) -> Parsed<PathBuf> = |config, key| config.output_file(key);
    /// The key's entries, then those of each `<project>.<key>`, the latest project first.
    Paths(paths: true) -> PathList = |config, key| config.paths(key);

    /// Unset counts as Windows-1252.
    Charset -> Result<&'static Encoding, Fault> = |config, key| {
        let named = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
        let expected = "an encoding such as windows-1252, ISO-8859-2, GBK or Shift_JIS";
        Ok(config.parsed(key, expected, named)?.unwrap_or(WINDOWS_1252))
    };
    /// Unset counts as one for each core.
    Jobs -> Result<usize, Fault> = |config, key| {
        let parse = |text: &str| text.parse().ok().filter(|jobs| (1..=MAX_JOBS).contains(jobs));
        let given = config.parsed(key, &format!("a number from 1 to {MAX_JOBS}"), parse)?;
        Ok(given.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get)))
    };
    /// Unset counts as the only one.
    OneShard -> Result<Shard, Fault> = |config, key| {
        let given = config.parsed(key, "a shard and their number, such as 3/16", parse_shard)?;
        Ok(given.unwrap_or(Options::default().shard))
    };
    FairnessName -> Parsed<Fairness> = |config, key| {
        config.one_of(key, &[("none", Fairness::None), ("weak", Fairness::Weak), ("strong", Fairness::Strong)])
    };
    /// The hunt that takes choices in that order.
    ChoiceOrder -> Parsed<Hunt> = |config, key| {
        config.one_of(key, &[("NONE", Hunt::First), ("FIXED_SEED", Hunt::Random), ("VAR_SEED", Hunt::Random)])
    };
    /// Whether a history hides the locking that has finished.
    HistoryFormat -> Parsed<bool> = |config, key| config.one_of(key, &[("essential", true), ("column", false)]);
    Expectation -> Parsed<Expect> = |config, key| config.one_of(key, &Expect::NAMED);
    /// Only those that skip no code are accepted, and they all come to the same.
    IdleAction -> Parsed<()> = |config, key| config.one_of(key, &[("break", ()), ("yield", ()), ("warn", ())]);
}

/// A decimal integer in the range of `T`. `MAX` is Java's largest `int`.
#[derive(Clone, Copy, Debug)]
pub struct Integer<T>(PhantomData<T>);

impl<T: Copy + TryFrom<i128>> Kind for Integer<T> {
    type Value<'a> = Parsed<T>;

    fn read(config: &Config, key: &str) -> Parsed<T> {
        config.parsed(key, "a whole number in this key's range", |text| {
            let number =
                if text.eq_ignore_ascii_case("max") { i32::MAX.into() } else { text.parse().ok()? };
            T::try_from(number).ok()
        })
    }
}

impl Config {
    /// The value of `key`, else its default. It is a `Result` if the key's kind can refuse a value.
    pub fn get<K: Kind>(&self, key: Key<K>) -> K::Value<'_> {
        K::read(self, key.name)
    }

    /// Whether a check that JPF does not make is on.
    pub(crate) fn checks(&self, key: Key<Flag>) -> Result<bool, Fault> {
        Ok(self.get(key)? && !self.get(keys::CHECK_AS_JPF)?)
    }

    /// Whether Java's memory model is explored, and not only sequential consistency.
    pub(crate) fn explores_memory(&self) -> Result<bool, Fault> {
        match self.get(keys::VM_MEMORY_MODEL).unwrap_or("java") {
            "java" => Ok(!self.get(keys::CHECK_AS_JPF)?),
            "sc" => Ok(false),
            other => {
                Err(Fault::BadInput(format!("vm.memory_model must be java or sc, and not \"{other}\".")))
            }
        }
    }

    pub(crate) fn time_limit(&self) -> Parsed<Duration> {
        self.tighter(keys::SEARCH_TIME_LIMIT, keys::BUDGET_MAX_TIME)
    }

    /// Sets a time limit, unless the user has.
    pub(crate) fn limit_time(&mut self, time: Duration) {
        if self.time_limit() == Ok(None) {
            self.set(keys::SEARCH_TIME_LIMIT, format!("{}s", time.as_secs()));
        }
    }

    pub(crate) fn memory_limit(&self) -> Parsed<u64> {
        self.tighter(keys::SEARCH_MEMORY_LIMIT, keys::BUDGET_MAX_HEAP)
    }

    /// The tighter of our key and JPF's, whose files turn a budget off with -1.
    fn tighter<'a, K, T: Ord>(&'a self, ours: Key<K>, budget: Key<K>) -> Parsed<T>
    where
        K: Kind<Value<'a> = Parsed<T>>,
    {
        let budget = if self.text(budget) == Some("-1") { None } else { self.get(budget)? };
        Ok(self.get(ours)?.into_iter().chain(budget).min())
    }

    /// The option that the value names, in any letter case.
    fn one_of<T: Copy>(&self, key: &str, options: &[(&str, T)]) -> Parsed<T> {
        let names: Vec<_> = options.iter().map(|&(name, _)| name).collect();
        self.parsed(key, &format!("one of {}", names.join(", ")), |text| {
            options.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, option)| option)
        })
    }

    /// The value as `parse` reads it. `expected` completes the message "... is not ".
    fn parsed<T>(&self, key: &str, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Parsed<T> {
        let Some(text) = self.text(key) else { return Ok(None) };
        parse(text).map(Some).ok_or_else(|| self.invalid(key, format!("{text:?} is not {expected}")))
    }
}
