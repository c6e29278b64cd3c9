//! The one deadline, memory limit and interrupt of a check, from compilation to the last trace.

mod memory;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use interleaf_jvm::{Machine, MemoryAccount, Settings};
use interleaf_scheduler::{Cut, Fault, System};

pub use self::memory::{resident_bytes, safe_share};
use crate::Config;

/// How often the limits are looked at.
pub const TICK: Duration = Duration::from_millis(5);

/// How long a phase outside the search may go on.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// After the time limit or an interrupt. All phases count it from the same moment.
    pub overtime: Duration,
    /// In any case.
    pub most: Duration,
}

impl Allowance {
    pub const STRICT: Self = Self::overtime(0);
    /// What the execution of a search that was cut short prints. It may never end.
    pub const OUTPUT: Self = Self { most: Duration::from_secs(1), ..Self::overtime(150) };
    pub const ESTIMATE: Self = Self { most: Duration::from_millis(150), ..Self::overtime(300) };
    pub const DIAGNOSIS: Self = Self { most: Duration::from_millis(400), ..Self::overtime(450) };
    pub const TRACE: Self = Self::overtime(450);

    const fn overtime(milliseconds: u64) -> Self {
        Self { overtime: Duration::from_millis(milliseconds), most: Duration::MAX }
    }
}

pub struct Budget {
    pub started: Instant,
    pub time: Option<Duration>,
    /// In bytes, for the whole process.
    pub memory: Option<usize>,
    /// The user's.
    pub interrupt: Arc<AtomicBool>,
    /// The machines'. It is only up while a phase is being ended.
    pub stop: Arc<AtomicBool>,
    account: Option<Arc<MemoryAccount>>,
    interrupted_at: OnceLock<Instant>,
}

impl Budget {
    /// The clock starts now.
    pub fn read(config: &Config, interrupt: Arc<AtomicBool>) -> Result<Self, Fault> {
        let memory = config.memory_limit()?.or_else(safe_share);
        let memory = memory.map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX));
        Ok(Self {
            started: Instant::now(),
            time: config.time_limit()?,
            memory,
            interrupt,
            stop: Arc::default(),
            account: memory.map(|limit| Arc::new(MemoryAccount::new(limit, resident_bytes))),
            interrupted_at: OnceLock::new(),
        })
    }

    /// Keeps the program's heap and output within the memory limit, with the copies that a search makes.
    pub fn constrain(&self, settings: &mut Settings) {
        let limit = self.memory.unwrap_or(usize::MAX);
        settings.max_heap_bytes = settings.max_heap_bytes.min(limit / 4);
        settings.max_output_bytes = settings.max_output_bytes.min(limit / 128);
        settings.memory.clone_from(&self.account);
    }

    /// Fails if taking this many more bytes at once would pass the limit.
    pub fn check_room(&self, bytes: usize) -> Result<(), Fault> {
        // Less is not worth measuring for: the watch sees it soon enough.
        let is_full =
            bytes > 1 << 20 && self.account.as_ref().is_some_and(|account| !account.has_room(bytes));
        if is_full { Err(self.out_of_memory()) } else { Ok(()) }
    }

    /// A machine in the same initial state, which learns by itself.
    pub fn copy<'p>(&self, machine: &Machine<'p>) -> Result<Machine<'p>, Fault> {
        self.check_room(machine.memory())?;
        machine.fork_with(machine.program.settings.reduction)
    }

    /// Whether a step was ever cut short for want of memory.
    pub fn has_refused_memory(&self) -> bool {
        self.account.as_ref().is_some_and(|account| account.has_refused())
    }

    pub fn out_of_memory(&self) -> Fault {
        fault(Cut::Memory(self.memory.unwrap_or(usize::MAX)))
    }

    /// Fails once the time is up or the user has interrupted.
    pub fn check(&self) -> Result<(), Fault> {
        self.check_time(Duration::ZERO)
    }

    fn check_time(&self, overtime: Duration) -> Result<(), Fault> {
        if let Some(time) = self.time.filter(|time| self.started.elapsed() >= time.saturating_add(overtime)) {
            return Err(fault(Cut::Time(time)));
        }
        if self.interrupt.load(Relaxed) && self.interrupted_at.get_or_init(Instant::now).elapsed() >= overtime
        {
            return Err(fault(Cut::Interrupted));
        }
        Ok(())
    }

    /// Runs `work`, and raises `stop` when it passes a limit. [`Fault::Stopped`] then becomes that limit.
    pub fn watch<T>(
        &self,
        allowance: Allowance,
        work: impl FnOnce() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.check_time(allowance.overtime)?;
        let (began, (working, has_ended)) = (Instant::now(), mpsc::channel::<()>());
        let watch = move || {
            while has_ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                self.check_phase(allowance, began).inspect_err(|_| self.stop.store(true, Relaxed))?;
            }
            Ok(())
        };
        thread::scope(|scope| {
            let watch =
                thread::Builder::new().spawn_scoped(scope, watch).map_err(|_| fault(Cut::HostMemory))?;
            let result = work();
            drop(working);
            let watched: Result<(), Fault> = watch.join().expect("the watch does not panic");
            self.stop.store(false, Relaxed);
            match (result, watched) {
                (Err(Fault::Stopped), Err(limit)) => Err(limit),
                (result, _) => result,
            }
        })
    }

    fn check_phase(&self, allowance: Allowance, began: Instant) -> Result<(), Fault> {
        self.check_time(allowance.overtime)?;
        if began.elapsed() >= allowance.most {
            return Err(fault(Cut::Time(allowance.most)));
        }
        // A search stops sooner, so that the phases after it have room.
        if self.memory.is_some_and(|limit| resident_bytes() > limit - limit / 10) {
            return Err(self.out_of_memory());
        }
        Ok(())
    }
}

fn fault(cut: Cut) -> Fault {
    Fault::Limit(cut.to_string())
}
