//! Operations under Java's memory model: the choice of what an access sees, and what orders one thread after
//! another.

use interleaf_classfile::Origin;
use interleaf_classfile::arithmetic::Word;
use interleaf_scheduler::{Choice, Fault};
use rustc_hash::FxHashSet;

use super::Vm;
use crate::access_mode::{Change, Order};
use crate::code::Pc;
use crate::ids::Ref;
use crate::jdk::{self, Owner};
use crate::location::Location;
use crate::operation::{
    Access, Copying, Flow, OnClass, OnLock, OnRun, OnSelf, OnThread, OnWaitSet, Operation, Stop, What,
};
use crate::program::{Fate, Field};
use crate::reduce::{Assumption, Audience, Race, RacingAccess};
use crate::state::weak::{Author, Channel, Deed, Fact, Fence, Ledger, Place, Request, WriteId};
use crate::state::{Cell, Need, State, Status, Until, Wake};

/// So many cells may have a write that not every thread knows of.
const MOST_CELLS: usize = 100_000;

impl Vm<'_> {
    #[inline(never)]
    pub(super) fn commit_weakly(&mut self, operation: &Operation) -> Flow<u64> {
        if self.state.weak.current().is_none() {
            let count = self.state.threads.count();
            self.state.weak.edit().add_threads(count, self.actor.thread);
        }
        match *operation {
            Operation::Access(access) => return self.access_weakly(access),
            Operation::Copy(copying) if self.is_watched_copy(copying)? => return Ok(false.word()),
            Operation::Fence(Fence::Acquire | Fence::Full) => self.reducer.levels.demand(Fact::Fences)?,
            _ => {}
        }
        let answer = self.commit_as_ordered(operation)?;
        self.synchronize(operation, answer);
        Ok(answer)
    }

    /// Ends a step.
    pub(super) fn settle(&mut self, is_alive: bool) {
        let State { weak, threads, .. } = &mut self.state;
        let ledger = if is_alive || weak.current().is_none() { weak.edited() } else { Some(weak.edit()) };
        ledger.into_iter().for_each(|ledger| ledger.settle(threads, self.reducer.levels.tracked()));
        weak.end_step();
    }

    fn ledger(&self) -> &Ledger {
        self.state.weak.current().expect("the first operation makes one")
    }

    fn has(&self, fact: Fact) -> bool {
        self.reducer.levels.tracked().has(fact)
    }

    pub(super) fn acquire(&mut self, object: Ref, channel: Channel) {
        let thread = self.actor.thread;
        if self.state.weak.current().is_some_and(|ledger| ledger.has_news(thread, object, channel)) {
            self.state.weak.edit().acquire(thread, object, channel);
        }
    }

    fn release(&mut self, object: Ref, channel: Channel) {
        let thread = self.actor.thread;
        if self.state.weak.current().is_some_and(|ledger| ledger.has_to_tell(thread, Order::Release)) {
            self.state.weak.edit().release(thread, object, channel);
        }
    }

    /// The edges of happens-before that an operation makes, given the word that it gave.
    fn synchronize(&mut self, operation: &Operation, answer: u64) {
        use Operation::*;
        let (me, is_done, is_true) =
            (self.actor.thread, answer == Wake::Done as u64, bool::from_word(answer));
        let own = self.state.threads[me].object;
        self.order_probe(operation, answer);
        match *operation {
            Lock(lock, OnLock::Acquire { .. }) if is_done => self.after_locking(lock),
            Lock(lock, OnLock::Try) if is_true => self.after_locking(lock),
            Lock(lock, OnLock::Share { .. }) if is_done => self.acquire(lock, Channel::Unlock),
            Lock(lock, OnLock::Try | OnLock::IsHeld) => {
                [Channel::Lock, Channel::Unlock].into_iter().for_each(|channel| self.acquire(lock, channel));
            }
            Lock(lock, OnLock::Release { .. }) | WaitSet(lock, OnWaitSet::Enter) => {
                self.release(lock, Channel::Unlock);
            }
            Lock(lock, OnLock::Unshare) => self.release(lock, Channel::Unshare),
            AwaitValue { cell, .. } => self.acquire_cell(cell),

            Thread(thread, OnThread::Join(_)) if is_done => self.join_weakly(thread),
            Thread(thread, OnThread::Liveness | OnThread::Status) if answer == Status::Terminated as u64 => {
                self.join_weakly(thread);
            }
            Thread(_, OnThread::Status) => {
                self.state.weak.edit().note_race(me, self.reducer.levels.tracked())
            }
            Thread(thread, OnThread::Interrupt) => {
                [Channel::Interrupt, Channel::Unpark]
                    .into_iter()
                    .for_each(|channel| self.release(thread, channel));
            }
            Thread(thread, OnThread::IsInterrupted) if is_true => self.acquire(thread, Channel::Interrupt),
            Own(OnSelf::TakeInterrupt) if is_true => self.acquire(own, Channel::Interrupt),
            Thread(thread, OnThread::Unpark) => self.release(thread, Channel::Unpark),
            Own(OnSelf::Park { .. }) if is_done => self.acquire(own, Channel::Unpark),
            Own(OnSelf::AwaitOthers) | Run(OnRun::ListThreads) => {
                let State { threads, weak, .. } = &mut self.state;
                let ended = (0..threads.count()).filter(|&other| !threads[other].is_alive());
                ended.for_each(|other| weak.edit().join(me, other));
            }

            Class(mirror, OnClass::EndInitializing { .. }) => self.release(mirror, Channel::Initialization),
            Class(mirror, OnClass::AwaitInitializer | OnClass::BeginInitializing) => {
                self.acquire(mirror, Channel::Initialization);
            }
            Fence(fence) => self.fence_weakly(fence),

            Access(_) | Copy(_) | IdentityHash(_) | Lock(..) | WaitSet(..) | Thread(..) | Own(_)
            | Clock(_) | Failures(_) | Run(_) | IsTracked(_) | Track(_) => {}
        }
    }

    /// A lock's state and an interrupt flag are volatile variables, and a thread's state and the time are no staler.
    /// To find one unchanged teaches nothing, but takes a place in the order of volatile accesses.
    fn order_probe(&mut self, operation: &Operation, answer: u64) {
        use Operation::*;
        let (me, State { objects, threads, weak, .. }) = (self.actor.thread, &mut self.state);
        let has_timed_out = answer == Wake::TimedOut as u64;
        if !self.reducer.levels.tracked().has(Fact::Volatiles) {
            return;
        }
        match *operation {
            Lock(lock, _) if self.reducer.levels.is_exposed(objects.site(lock).monitor()) => {
                weak.edit().order_through(me, lock)
            }
            Thread(thread, OnThread::Interrupt | OnThread::IsInterrupted) => {
                weak.edit().order_through(me, thread)
            }
            Own(OnSelf::TakeInterrupt) => weak.edit().order_through(me, threads[me].object),
            Thread(_, OnThread::Status) => weak.edit().order_after_all(me),
            Own(OnSelf::Sleep(_) | OnSelf::Park { .. } | OnSelf::AwaitNotice { .. })
            | Thread(_, OnThread::Join(_))
            | AwaitValue { .. }
                if has_timed_out =>
            {
                weak.edit().order_after_all(me);
            }
            _ => {}
        }
    }

    fn fence_weakly(&mut self, fence: Fence) {
        // A program must not rely on a fence that the library happens to make.
        let seals = fence != Fence::Acquire && self.owner_of_code(false).0 != Owner::Jdk;
        let State { weak, objects, .. } = &mut self.state;
        weak.edit().fence(self.actor.thread, fence);
        if seals {
            weak.edit().seal(self.actor.thread, |object| !objects.heap.header(object).is_shared());
        }
    }

    fn after_locking(&mut self, lock: Ref) {
        [Channel::Unlock, Channel::Unshare].into_iter().for_each(|channel| self.acquire(lock, channel));
        if self.reducer.levels.is_exposed(self.state.objects.site(lock).monitor()) {
            self.release(lock, Channel::Lock);
        }
    }

    fn join_weakly(&mut self, thread: Ref) {
        if let Some(ended) = self.state.objects.thread_index(thread) {
            self.state.weak.edit().join(self.actor.thread, ended);
        }
    }

    /// As a volatile read of the library's does.
    fn acquire_cell(&mut self, cell: Cell) {
        let (request, latest) =
            (Request { order: Order::Volatile, reads: true }, self.state.objects.word_at(cell));
        let deed = self.deed(cell, request, latest, self.calls.pc);
        self.state.weak.edit().record(&deed, self.reducer.levels.tracked());
    }

    /// A constructor that has written final fields ends.
    #[cold]
    pub(super) fn freeze(&mut self, object: Ref) -> Flow<()> {
        let (header, class) =
            (self.state.objects.heap.header(object), self.linker.map.position(self.calls.pc).class);
        if header.is_shared() && class.origin == Origin::User {
            self.reducer.levels.demand(Fact::Escapes(class.id))?;
        }
        if self.has(Fact::Freezes(header.class())) {
            self.release(object, Channel::Freeze);
        }
        Ok(())
    }

    /// The thread has come upon an object through a race with this write.
    fn thaw(&mut self, object: Ref, write: WriteId) -> Flow<()> {
        let (program, objects) = (self.program, &self.state.objects);
        if object.0 < self.state.globals.initial_top {
            return Ok(());
        }
        let fields = program.lineage(objects.class_of(object)).flat_map(|class| &class.fields);
        let matters = |field: &&Field| field.holds_ref() || self.has(Fact::Escapes(field.class));
        let finals: Vec<_> =
            fields.filter(|field| field.is_final() && !field.is_static()).filter(matters).collect();
        if finals.is_empty() {
            return Ok(());
        }
        self.reducer.levels.demand(Fact::Freezes(objects.class_of(object).id))?;
        let ledger = self.ledger();
        if !ledger.has_news(self.actor.thread, object, Channel::Freeze)
            || ledger.was_seen_early(object, write)
        {
            return Ok(());
        }
        let held = finals
            .iter()
            .filter(|field| field.holds_ref())
            .map(|field| objects.heap.get_ref(object, field.slot));
        let (mut pending, mut reached) = (Vec::from_iter(held), FxHashSet::default());
        while let Some(next) = pending.pop() {
            if !next.is_null() && next != object && reached.insert(next) {
                pending.extend(objects.layout(next).ref_slots().map(|slot| objects.heap.get_ref(next, slot)));
                pending.extend(ledger.refs_in((next, 0)..=(next, u64::MAX)));
            }
        }
        let own = finals.iter().map(|field| (object, u64::from(field.slot) * 8)).map(|place| place..=place);
        let cells = own.chain(reached.into_iter().map(|object| (object, 0)..=(object, u64::MAX)));
        self.state.weak.edit().acquire_frozen(self.actor.thread, object, cells);
        Ok(())
    }

    /// On whose behalf the running code makes an access, and where that one's own code is.
    pub(super) fn owner_of_access(&mut self, cell: Cell) -> (Owner, Pc) {
        let (program, location) = (self.program, cell.location);
        let is_trusted = *self.linker.trusted.entry(location).or_insert_with(|| {
            program.field_of(location).is_some_and(|field| {
                let class = program.class(field.class);
                program.users_host(class).is_none()
                    && jdk::is_trusted(&class.name, &field.name, field.is_static())
            })
        });
        let info = program.location(location);
        // A class that is safe to share does not answer for the list or array that it is handed. A string's bytes
        // are its own.
        let is_handed = info.is_users_variable
            || self.owners().next().is_some_and(|top| top.0 == Owner::Caller)
                && (info.field.is_some() || self.state.objects.holds_ref(cell));
        if is_trusted { (Owner::Jdk, self.calls.pc) } else { self.owner_of_code(is_handed) }
    }

    fn owners(&self) -> impl Iterator<Item = (Owner, Pc)> {
        let stack = self.stack();
        stack
            .pcs()
            .map(move |pc| (stack.code.code_at(pc).owner, pc))
            .filter(|found| found.0 != Owner::Conduit)
    }

    fn owner_of_code(&self, passes_jdk: bool) -> (Owner, Pc) {
        let decides =
            |&(owner, _): &(Owner, Pc)| owner != Owner::Caller && !(passes_jdk && owner == Owner::Jdk);
        self.owners().find(decides).unwrap_or((Owner::Jdk, self.calls.pc))
    }

    /// Has the program's own use of a cell kept track of, if another thread can have written it.
    fn watch(&mut self, object: Ref, location: Location, is_write: bool) -> Flow<()> {
        let is_early = object.0 < self.state.globals.initial_top;
        if is_early && self.reducer.is_free(self.program, location, is_write) {
            return Ok(());
        }
        self.reducer.levels.demand(Fact::Watched(location))
    }

    /// Whether the elements must be copied one by one.
    fn is_watched_copy(&mut self, Copying { source, target, .. }: Copying) -> Flow<bool> {
        let [from, to] = [source, target].map(|array| self.state.objects.site(array).contents());
        let is_shared = self.state.objects.heap.header(source).is_shared();
        let is_programs = is_shared
            && self.owner_of_access(Cell { object: source, offset: 0, location: from }).0 == Owner::Program;
        if is_programs {
            self.watch(source, from, false)?;
        }
        Ok(is_programs && self.has(Fact::Watched(from)) || self.has(Fact::Watched(to)))
    }

    fn deed(&self, cell: Cell, request: Request, latest: u64, pc: Pc) -> Deed {
        let thread = self.actor.thread;
        Deed {
            place: (cell.object, cell.offset),
            location: cell.location,
            holds_refs: self.state.objects.holds_ref(cell),
            request,
            source: None,
            latest,
            written: None,
            author: Author { thread, object: self.state.threads[thread].object, pc },
            can_be_missed: self.has(Fact::Watched(cell.location))
                && self.state.threads[thread].atomic_depth == 0,
            counts_stale_reads: self.program.settings.observe_locks,
        }
    }

    fn access_weakly(&mut self, mut access: Access) -> Flow<u64> {
        let (cell, me) = (access.cell, self.actor.thread);
        let (location, place) = (cell.location, (cell.object, cell.offset));
        let is_shared = self.state.objects.heap.header(cell.object).is_shared();
        let (reads, may_write) = (access.mode.change != Change::Set, access.mode.change != Change::Get);
        let is_plain = access.mode.order == Order::Plain;
        let is_frozen =
            |field: &Field| field.is_final() && (field.is_static() || !self.has(Fact::Escapes(field.class)));
        let is_unseen = !is_shared && (!may_write || is_plain && !self.has(Fact::Watched(location)));
        if is_unseen || self.program.field_of(location).is_some_and(is_frozen) {
            return self.commit_as_ordered(&Operation::Access(access));
        } else if access.is_of_other_size() {
            let answer = self.commit_as_ordered(&Operation::Access(access))?;
            let cells = access.further_cells().chain([cell]).filter(|_| may_write);
            cells.for_each(|cell| self.state.weak.edit().forget((cell.object, cell.offset)));
            return Ok(answer);
        }

        let (owner, pc) = self.owner_of_access(cell);
        let is_programs = owner == Owner::Program && is_shared;
        if is_programs && (reads || !is_plain || self.program.settings.observed.races) {
            self.watch(cell.object, location, may_write)?;
        }
        let is_watched = self.has(Fact::Watched(location));
        let request = Request { order: self.order_of(&access, owner, is_watched), reads };
        if self.has(Fact::Mended(location)) {
            access.mode.order = Order::Volatile;
        }
        if is_watched && request.order != Order::Plain {
            self.reducer.levels.demand(Fact::Coherent(location))?;
        }
        let latest = self.state.objects.word_at(cell);
        let mut deed = self.deed(cell, request, latest, pc);
        if !is_watched && self.ledger().history(place).is_none() {
            let passes_on =
                (may_write || request.is_volatile()) && self.ledger().has_to_tell(me, request.order);
            if !passes_on {
                return self.commit_as_ordered(&Operation::Access(access));
            }
        }
        let is_explored = is_programs && is_watched;
        // An atomic section sees the latest writes, and all see its own.
        let has_options = is_explored
            && self.state.threads[me].atomic_depth == 0
            && (reads || self.has(Fact::Coherent(location)));
        let mut newer = None;
        if has_options {
            deed.source = self.choose_source(&mut access, request)?;
            newer = self.ledger().history(place).filter(|_| access.stale.is_some()).map(|history| {
                let last = &history.writes[history.last()];
                What::Miss {
                    cell,
                    newer: self.state.objects.typed_value(cell, last.value),
                    writer: last.author.thread,
                }
            });
        }
        // To make such a write earlier only gives others more to see.
        let is_seen_only_by_reads =
            !self.program.settings.watches_from_start() && !self.program.settings.observed.races;
        self.actor.writes_early =
            is_explored && !reads && !has_options && is_plain && is_seen_only_by_reads && deed.can_be_missed;
        let (seen, written) = access.outcome(&self.state.objects);
        let rival = (is_explored && self.program.settings.observed.races)
            .then(|| self.ledger().rival(me, place, request.order == Order::Plain, written.is_some()));
        let answer = self.commit_as_ordered(&Operation::Access(access));
        self.actor.writes_early = false;
        let answer = answer.inspect_err(|stop| {
            if has_options && matches!(stop, Stop::Rest) {
                self.state.threads.edit(me).need =
                    Need { until: Until::seeing(cell, request), ..Need::default() };
            }
        })?;
        newer.into_iter().for_each(|newer| self.show(|| newer));

        deed.written = written
            .map(|value| if access.stale.is_some() { value } else { self.state.objects.word_at(cell) });
        // The library's own atomics are of the same classes as the program's.
        let is_settled =
            |ledger: &Ledger| ledger.history(place).is_none_or(|all| all.writes[all.last()].is_known_to_all);
        deed.can_be_missed &= owner == Owner::Program || is_plain || !is_settled(self.ledger());
        if let Some(Some((other, is_write))) = rival {
            self.note_unordered(cell, [(other, is_write), (deed.author, written.is_some())]);
        }
        let news = self.record(&deed, rival.is_some() && written.is_none())?;
        if reads && deed.holds_refs {
            self.state.objects.share(Ref::from_word(seen));
            news.map_or(Ok(()), |write| self.thaw(Ref::from_word(seen), write))?;
        }
        Ok(answer)
    }

    fn order_of(&self, access: &Access, owner: Owner, is_watched: bool) -> Order {
        let (location, levels) = (access.cell.location, &self.reducer.levels);
        if self.has(Fact::Mended(location)) {
            return Order::Volatile;
        }
        let is_trusted_race =
            access.mode.order == Order::Plain && owner != Owner::Program && levels.is_exposed(location);
        if is_trusted_race && owner == Owner::Foreign {
            levels.note_foreign_race(location);
        }
        // A library that publishes an object through a race is trusted to publish all of it.
        match access.mode.change {
            _ if !is_trusted_race || is_watched || !self.state.objects.holds_ref(access.cell) => {
                access.mode.order
            }
            Change::Get => Order::Acquire,
            _ => Order::Release,
        }
    }

    /// Takes the option that the scheduler picked, or rests so that it can pick one.
    fn choose_source(&mut self, access: &mut Access, request: Request) -> Flow<Option<usize>> {
        let (cell, me, levels) = (access.cell, self.actor.thread, &self.reducer.levels);
        let place: Place = (cell.object, cell.offset);
        if request.is_volatile() {
            levels.demand(Fact::Volatiles)?;
        }
        if !self.ledger().is_informed(me, place, request, levels.tracked()) {
            levels.demand(Fact::Racing(cell.location, me))?;
        }
        let (options, last_is_stubborn) = self.ledger().options(me, place, request);
        let option = if options.len() > 1 { self.choose(Until::seeing(cell, request))? as usize } else { 0 };
        self.resumed = None;
        if last_is_stubborn && option == options.len() - 1 {
            self.state.weak.edit().is_stubborn = true;
        }
        let source = options[option];
        let Some(history) = self.ledger().history(place).filter(|history| source < history.last()) else {
            return Ok(None);
        };
        access.stale = Some(history.writes[source].value);
        if access.outcome(&self.state.objects).1.is_some()
            && !history.has_room_after(source, request.is_volatile())
        {
            // How many options there are cannot depend on the operands, so this one repeats the first.
            access.stale = None;
        }
        Ok(access.stale.and(Some(source)))
    }

    /// Gives the write that it has read, if its thread knew nothing of that.
    fn record(&mut self, deed: &Deed, notes_read: bool) -> Flow<Option<WriteId>> {
        let (ledger, levels) = (self.state.weak.edit(), &self.reducer.levels);
        let news = ledger.record(deed, levels.tracked());
        if notes_read {
            ledger.note_read(deed, levels.tracked());
        }
        if !ledger.trim(deed.place, &self.state.threads, levels.tracked()) {
            levels.assumptions().rely_on(Assumption::ShortHistories);
        }
        if ledger.cell_count() > MOST_CELLS {
            let limit =
                format!("more than {MOST_CELLS} variables have writes that some thread does not know of");
            return Err(Fault::Limit(limit).into());
        }
        Ok(news)
    }

    fn note_unordered(&mut self, cell: Cell, accesses: [(Author, bool); 2]) {
        let access = |(Author { thread, object, pc }, is_write)| RacingAccess {
            choice: Choice { thread, option: 0 },
            thread: object,
            is_write,
            position: self.linker.map.position(pc),
        };
        self.unordered.push(Race { cell, accesses: accesses.map(access) });
    }

    /// Notes if the value that the running instruction reads could decide anything. A count that is only raised
    /// and printed needs no search under the memory model.
    #[inline(never)]
    pub(super) fn note_racy_read(&mut self, location: Location) {
        if self.linker.decisive.contains(&location) || self.linker.idle_reads.contains(&self.calls.pc) {
            return;
        }
        let (settings, stack) = (&self.program.settings, self.stack());
        let is_watched = settings.watches_from_start() || settings.output_is_state || settings.observed.races;
        let is_users = |&pc: &Pc| stack.code.position(pc).class.origin == Origin::User;
        let fates = stack
            .pcs()
            .take_while(is_users)
            .map(|pc| self.program.fate_of_result(stack.code.code_at(pc), pc));
        let is_idle = |fate: &Fate| !is_watched && (!fate.is_printed || self.state.objects.has_own_console());
        let fates = fates.map(|fate| fate.filter(is_idle));
        let last = fates.enumerate().find(|(_, fate)| fate.is_none_or(|fate| !fate.is_returned));
        match last {
            Some((0, Some(fate))) if !fate.is_printed => {
                self.linker.idle_reads.insert(self.calls.pc);
            }
            Some((_, Some(_))) => {}
            _ => {
                self.linker.decisive.insert(location);
                self.reducer.levels.note_decisive(location);
            }
        }
    }

    /// Notes a mode weaker than volatile, which calls for a search under the memory model.
    #[inline]
    pub(super) fn note_relaxed(&mut self, cell: Cell) {
        if self.actor.audience == Audience::Others
            && self.reducer.levels.is_contended(cell.location)
            && self.owner_of_access(cell).0 == Owner::Program
        {
            self.reducer.levels.assumptions().rely_on(Assumption::RelaxedAccesses);
        }
    }
}
