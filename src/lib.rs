//! A model checker for JVM class files: it tries every thread interleaving of a Java program.
//!
//! Load a [`Config`], run a [`Check`], and read its [`Report`]. [`Check::with_listener`] adds a property
//! of your own.
//!
//! ```
//! use interleaf::{Check, Config, Verdict};
//!
//! let config = Config::load(Some("jpf-configs/jpf-counter.jpf".as_ref()), &["target.args=unsafe"])?;
//! let report = Check::new(config).run();
//! assert_eq!(report.verdict, Verdict::Violated);
//! assert!(report.errors[0].details.contains("Lost update: value=1"));
//! # Ok::<(), interleaf::Fault>(())
//! ```

mod api;
mod budget;
mod check;
pub mod cli;
mod compiler;
pub mod config;
mod grade;
mod locate;
mod properties;
mod replay;
pub mod report;
mod search;
mod side_by_side;
mod source_text;
mod spelling;
mod testing;
mod worker;

pub use check::{Check, Observer};
pub use config::Config;
pub use interleaf_jvm as jvm;
pub use interleaf_jvm::{Finding, Happening, Identities, Listener, ObjectId, Observed, View, What};
pub use interleaf_scheduler::{Event, Fault};
pub use report::{Report, Verdict};
