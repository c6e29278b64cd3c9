//! Ctrl-C, and a batch engine's request to terminate: the first ends the search with a report.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock};

use interleaf_scheduler::Fault;

use crate::report::{Report, Verdict};
use crate::{Check, Config, Observer};

/// Stays up. A search lowers its own flag, so that the report can replay and sample.
static WAS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    // Without the handler, a signal ends the process as it would any other.
    let _ = ctrlc::set_handler(|| {
        if WAS_INTERRUPTED.swap(true, SeqCst) {
            std::process::exit(Verdict::from(Fault::Stopped).exit_status().into());
        }
        STOP.store(true, SeqCst);
    });
    Arc::default()
});

/// Runs a check that a signal can end. After one, no further check begins.
pub(super) fn check(config: Config, observer: &dyn Observer) -> Report {
    if WAS_INTERRUPTED.load(SeqCst) {
        return Fault::Stopped.into();
    }
    Check::new(config).stopped_by(Arc::clone(&STOP)).run_observed(observer)
}
