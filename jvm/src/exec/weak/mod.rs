//! Operations under Java's memory model: the choice of what an access sees, and what orders one thread after
//! another.

mod edges;
mod finals;
mod ownership;

use interleaf_classfile::arithmetic::Word;
use interleaf_scheduler::{Choice, Fault};

use super::Vm;
use crate::access_mode::{Change, Order};
use crate::code::Pc;
use crate::ids::Ref;
use crate::jdk::Owner;
use crate::location::Location;
use crate::operation::{Access, Copying, Flow, Operation, Stop, What};
use crate::program::Field;
use crate::reduce::{Assumption, Race, RacingAccess};
use crate::state::weak::{Author, Deed, Fact, Fence, Ledger, Place, Request, Source};
use crate::state::{Cell, Need, State, Until};

/// So many cells may have a write that not every thread knows of.
const MOST_CELLS: usize = 100_000;

impl Vm<'_> {
    #[inline(never)]
    pub(in crate::exec) fn commit_weakly(&mut self, operation: &Operation) -> Flow<u64> {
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
    pub(in crate::exec) fn settle(&mut self, is_alive: bool) {
        self.note_escapes();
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

    fn author(&self, pc: Pc) -> Author {
        let thread = self.actor.thread;
        Author { thread, object: self.state.threads[thread].object, pc }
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
            author: self.author(pc),
            can_be_missed: self.has(Fact::Watched(cell.location))
                && self.state.threads[thread].atomic_depth == 0,
            counts_stale_reads: self.program.settings.observe_locks,
        }
    }

    fn access_weakly(&mut self, access: Access) -> Flow<u64> {
        let (cell, change) = (access.cell, access.mode.change);
        let field =
            self.program.field_of(cell.location).filter(|field| field.is_final() && !field.is_static());
        let set = field.filter(|_| change != Change::Get);
        set.map_or(Ok(()), |field| self.unfreeze(cell.object, field))?;
        let (answer, source) = self.access_cell(access)?;
        // Reflection freezes a field at once (JLS 17.5.3).
        if let Some(field) = set.filter(|field| !self.is_own_code(field)) {
            self.freeze_field(cell.object, field);
        }
        let known = &self.program.known;
        if field.is_some_and(|field| field.class == known.string && field.slot == known.string_value) {
            self.trust_text(Ref::from_word(if set.is_some() { access.operands[0] } else { answer }));
        }
        if !matches!(change, Change::Set | Change::CompareAndSet) && self.state.objects.holds_ref(cell) {
            let seen = Ref::from_word(answer);
            if !seen.is_null() && self.state.objects.heap.header(seen).is_shared() {
                self.thaw(cell.object, seen, &source)?;
            }
        }
        Ok(answer)
    }

    /// A string's bytes are whole for every thread that has the string.
    fn trust_text(&mut self, array: Ref) {
        let State { weak, objects, .. } = &mut self.state;
        if weak.current().is_some_and(|ledger| ledger.has_histories(array)) {
            weak.edit().forget_all(array);
        }
        if array.0 < objects.heap.floor {
            weak.note_text(array);
        }
    }

    /// For an access that sees the latest write, and leaves no trace in the ledger.
    fn access_as_ordered(&mut self, access: Access) -> Flow<(u64, Source)> {
        Ok((self.commit_as_ordered(&Operation::Access(access))?, Source::default()))
    }

    fn access_cell(&mut self, mut access: Access) -> Flow<(u64, Source)> {
        let (cell, me) = (access.cell, self.actor.thread);
        let (location, place) = (cell.location, (cell.object, cell.offset));
        let is_shared = self.state.objects.heap.header(cell.object).is_shared();
        let (reads, may_write) = (access.mode.change != Change::Set, access.mode.change != Change::Get);
        let is_plain = access.mode.order == Order::Plain;
        let is_frozen =
            |field: &Field| field.is_final() && (field.is_static() || !self.has(Fact::Escapes(field.class)));
        let is_unseen = !is_shared && (!may_write || is_plain && !self.has(Fact::Watched(location)));
        if is_unseen || self.program.field_of(location).is_some_and(is_frozen) {
            return self.access_as_ordered(access);
        } else if access.is_of_other_size() {
            let mut cells = access.further_cells().chain([cell]).filter(|_| reads);
            cells.try_for_each(|cell| self.read_fresh(cell))?;
            let answer = self.access_as_ordered(access)?;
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
        if self.has(Fact::Mended(location)) {
            access.mode.order = Order::Volatile;
        }
        let request = Request { order: self.order_of(&access, owner, is_watched), reads };
        if is_watched && request.order != Order::Plain {
            self.reducer.levels.demand(Fact::Coherent(location))?;
        }
        let latest = self.state.objects.word_at(cell);
        let mut deed = self.deed(cell, request, latest, pc);
        if !is_watched && self.ledger().history(place).is_none() {
            let passes_on =
                (may_write || request.is_volatile()) && self.ledger().has_to_tell(me, request.order);
            if !passes_on {
                return self.access_as_ordered(access);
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
        } else if reads && is_watched {
            self.read_fresh(cell)?;
        }
        // To make such a write earlier only gives others more to see, as long as they can miss it.
        let is_seen_only_by_reads = !self.program.settings.watches_from_start()
            && !self.program.settings.observed.races
            && !self.has(Fact::ReadFresh(location));
        self.actor.writes_early =
            is_explored && !reads && !has_options && is_plain && is_seen_only_by_reads && deed.can_be_missed;
        let (seen, written) = access.outcome(&self.state.objects);
        let rival =
            (is_explored && self.program.settings.observed.races && self.program.signal(location).is_none())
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
        let source = self.record(&deed, rival.is_some() && written.is_none())?;
        if reads && deed.holds_refs {
            self.state.objects.share(Ref::from_word(seen));
        }
        Ok((answer, source))
    }

    /// Notes a read that cannot be stale. To miss a write that it races with, it must be made before that.
    fn read_fresh(&self, cell: Cell) -> Flow<()> {
        if self.ledger().has_unknown_plain_write(self.actor.thread, (cell.object, cell.offset)) {
            self.reducer.levels.demand(Fact::ReadFresh(cell.location))?;
        }
        Ok(())
    }

    fn order_of(&self, access: &Access, owner: Owner, is_watched: bool) -> Order {
        let (location, levels) = (access.cell.location, &self.reducer.levels);
        let is_trusted_race =
            access.mode.order == Order::Plain && owner != Owner::Program && levels.is_exposed(location);
        if is_trusted_race
            && owner == Owner::Foreign
            && self.state.objects.heap.header(access.cell.object).is_shared()
        {
            levels.note_foreign_race(location);
        }
        // A library that publishes an object through a race is trusted to publish all of it.
        match access.mode.change {
            _ if !is_trusted_race || is_watched || !self.state.objects.holds_ref(access.cell) => {
                access.mode.order
            }
            _ if self.program.signal(location).is_some() => access.mode.order,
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

    fn record(&mut self, deed: &Deed, notes_read: bool) -> Flow<Source> {
        let (ledger, levels) = (self.state.weak.edit(), &self.reducer.levels);
        let source = ledger.record(deed, levels.tracked());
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
        Ok(source)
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
}
