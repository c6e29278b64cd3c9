//! Ctrl-C, and a batch engine's request to terminate: the first ends the search with a report.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use interleaf_scheduler::Fault;

use crate::report::{Report, Verdict};
use crate::{Check, Config};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    // Without the handler, a signal ends the process as it would any other.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(Verdict::from(Fault::Stopped).exit_status().into());
        }
    });
    Arc::default()
});

/// Runs a check that a signal can end. After one, no further check begins.
pub(super) fn check(config: Config, run: impl FnOnce(&Check) -> Report) -> Report {
    if INTERRUPTED.load(Ordering::Relaxed) {
        return Fault::Stopped.into();
    }
    run(&Check::new(config).stopped_by(Arc::clone(&INTERRUPTED)))
}
