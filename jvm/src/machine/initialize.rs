//! Class initialisation (JVMS 5.5). `interleaf.vm.Lifecycle` runs the initialisers.

use super::access::Action;
use super::waiting::{Patience, Until};
use super::{Flow, Machine, Ref, Stop};
use crate::code::arithmetic::Word;
use crate::program::mirror_layout::INIT_STATE;
use crate::program::{Class, Origin};

const UNINITIALIZED: u64 = 0;
const READY: u64 = 1;
const FAILED: u64 = 2;
/// Ready in every state of the search.
const ALWAYS_READY: u64 = 3;
/// Larger states hold one more than the index of the initialising thread, shifted by this.
const THREAD_SHIFT: u32 = 2;

impl Machine<'_> {
    pub(super) fn mark_always_initialized(&mut self, mirror: Ref) {
        self.heap.fill_in(mirror, INIT_STATE, ALWAYS_READY);
    }

    /// Lets a query use the class as it is.
    pub(super) fn assume_initialized(&mut self, mirror: Ref) {
        if !self.has_completed_initializer(mirror) {
            self.heap.set(mirror, INIT_STATE, READY, false);
        }
    }

    pub(crate) fn initializing_thread(&self, mirror: Ref) -> Option<u32> {
        ((self.heap.get(mirror, INIT_STATE) >> THREAD_SHIFT) as u32).checked_sub(1)
    }

    #[inline(always)]
    pub(super) fn has_completed_initializer(&self, mirror: Ref) -> bool {
        self.heap.get(mirror, INIT_STATE) & READY != 0
    }

    /// Goes on if the class may be used, and otherwise has it initialised and the op run again.
    #[inline(always)]
    pub(crate) fn require_initialized(&mut self, mirror: Ref) -> Flow<()> {
        if self.has_completed_initializer(mirror) { Ok(()) } else { self.initialize(mirror) }
    }

    #[cold]
    fn initialize(&mut self, mirror: Ref) -> Flow<()> {
        let Some(responsible) = self.mirrored(mirror).initialized_by else { return Ok(()) };
        let responsible = self.mirror(self.program.class(responsible))?;
        match self.heap.get(responsible, INIT_STATE) {
            ALWAYS_READY => self.mark_always_initialized(mirror),
            READY => {}
            _ if self.initializing_thread(mirror) == Some(self.current) => {}
            // The user's initialiser may need this very class, which can deadlock.
            _ if self.mirrored(responsible).origin == Origin::User => {
                return Err(Stop::call_and_retry(self.program.known.initialize, &[mirror.word()]));
            }
            _ if self.initializing_thread(responsible) == Some(self.current) => {}
            _ => return Err(Stop::call_and_retry(self.program.known.initialize, &[responsible.word()])),
        }
        Ok(())
    }

    /// Waits for any other thread that is at it. True if it falls to this one.
    pub(crate) fn begin_initializing(&mut self, class: &Class) -> Flow<bool> {
        let mirror = self.mirror(class)?;
        if self.initializing_thread(mirror) == Some(self.current) {
            return Ok(false);
        }
        // Once initialised, a class stays so: seeing that commutes with everything.
        self.wait_for(Until::Initialized(mirror), Patience::default(), Action::Free)?;
        match self.heap.get(mirror, INIT_STATE) {
            UNINITIALIZED => {}
            FAILED => {
                let message = format!("Could not initialize class {}", class.dotted_name());
                return Err(Stop::raise("java/lang/NoClassDefFoundError", message));
            }
            _ => return Ok(false),
        }
        if class.origin == Origin::User {
            // Never free, since nothing notes the threads that only find the class initialised.
            self.permit(Action::Visible)?;
            self.record(|_| super::What::Initialize(mirror));
        } else {
            if !self.in_prologue && self.threads[self.current].quiet_depth == 0 {
                self.sharing.preload(class.id);
            }
            self.threads.edit(self.current).quiet_depth += 1;
            self.update_watch();
        }
        self.heap.set(mirror, INIT_STATE, u64::from(self.current + 1) << THREAD_SHIFT, false);
        self.count_locks(1);
        Ok(true)
    }

    pub(crate) fn end_initializing(&mut self, class: &Class, failure: Ref) -> Flow<()> {
        if class.origin == Origin::User {
            self.permit(Action::Release)?;
        } else if !failure.is_null() {
            // On a real JVM the library's initialisers succeed, so this is our gap and not the program's.
            let (class, cause) = (class.dotted_name(), self.describe_exception(failure));
            return Err(Stop::unsupported(format!(
                "{class} cannot be initialised here: {cause}
It was needed"
            )));
        } else {
            self.threads.edit(self.current).quiet_depth -= 1;
            self.update_watch();
        }
        self.count_locks(-1);
        let ready = if self.in_prologue { ALWAYS_READY } else { READY };
        self.heap.set(class.mirror, INIT_STATE, if failure.is_null() { ready } else { FAILED }, false);
        Ok(())
    }
}
