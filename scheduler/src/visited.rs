//! The set of visited states, shared by all workers.
//!
//! A slot holds 92 bits of a fingerprint and four flags, and a cache line holds five slots. The odds
//! that any two of n states are confused are n² / 2^93: 1e-14 for ten million states, 1e-10 for a
//! billion. A confusion could hide states, but never invents a violation.
//!
//! Claiming a state takes no lock, and writes nothing if the state is known. The table grows by 45% when
//! it is 80% full, so past its first 4 MiB it spends 16 to 23.2 bytes a state. A state's position rises
//! with its fingerprint, so growth frees the old pages as fast as it fills the new ones and has no peak.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Mutex, RwLock, RwLockReadGuard};
use std::{io, thread};

use memmap2::MmapMut;

use crate::run::lock;
use crate::{Cut, Fingerprint};

/// The state has been queued for expansion.
pub const SEEN: u32 = 1;
/// The state is in no trap, or in one that some worker has found.
pub const SETTLED: u32 = 2;
/// The state is in a trap, and has been queued for expansion with its last resorts.
pub const TRAPPED: u32 = 4;
/// The state can reach an end, or states that have been judged for a hang.
pub const ESCAPES: u32 = 8;
const FLAGS: u32 = SEEN | SETTLED | TRAPPED | ESCAPES;

const SLOTS: usize = 5;
/// The most states that a bucket holds on average.
const LOAD: usize = 4;
const FIRST_BUCKETS: usize = 256;
const PAGE_BUCKETS: usize = (2 << 20) / size_of::<Bucket>();
/// How many slots a worker reserves at once.
const QUOTA: usize = 256;

/// A slot is taken by setting its head, and complete once its tail, which has a flag, is not zero.
#[repr(C, align(64))]
struct Bucket {
    heads: [AtomicU64; SLOTS],
    tails: [AtomicU32; SLOTS],
}

/// Zeroed buckets that take no memory until they are used.
struct Page(MmapMut);

impl Page {
    fn new(buckets: usize) -> io::Result<Self> {
        let map = MmapMut::map_anon(buckets * size_of::<Bucket>())?;
        // Only a hint: random probes otherwise miss the TLB nearly every time.
        #[cfg(target_os = "linux")]
        if buckets == PAGE_BUCKETS {
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Ok(Self(map))
    }

    #[inline]
    fn buckets(&self) -> &[Bucket] {
        // SAFETY: the mapping is writable, page-aligned and reached only through here. A bucket is made
        // of atomics, for which every bit pattern is valid.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len() / size_of::<Bucket>()) }
    }
}

#[derive(Default)]
struct Table {
    pages: Vec<Page>,
    buckets: usize,
}

impl Table {
    fn new(buckets: usize) -> io::Result<Self> {
        let sizes = (0..buckets).step_by(PAGE_BUCKETS).map(|start| PAGE_BUCKETS.min(buckets - start));
        Ok(Self { pages: sizes.map(Page::new).collect::<io::Result<_>>()?, buckets })
    }

    #[inline]
    fn home(&self, head: u64) -> usize {
        ((u128::from(head) * self.buckets as u128) >> 64) as usize
    }

    #[inline]
    fn bucket(&self, index: usize) -> &Bucket {
        &self.pages[index / PAGE_BUCKETS].buckets()[index % PAGE_BUCKETS]
    }

    /// Raises the flags in `tail`, and returns those that were up before. The table must not be full.
    #[inline]
    fn raise(&self, head: u64, tail: u32) -> u32 {
        let mut index = self.home(head);
        loop {
            let bucket = self.bucket(index);
            for (slot_head, slot_tail) in bucket.heads.iter().zip(&bucket.tails) {
                let mut found = slot_head.load(Relaxed);
                if found == 0 {
                    if tail & FLAGS == 0 {
                        return 0;
                    }
                    match slot_head.compare_exchange(0, head, Relaxed, Relaxed) {
                        Ok(_) => {
                            slot_tail.store(tail, Release);
                            return 0;
                        }
                        Err(winner) => found = winner,
                    }
                }
                if found == head {
                    let known = completed(slot_tail);
                    if known & !FLAGS == tail & !FLAGS {
                        let is_raised = known & tail == tail;
                        return FLAGS & if is_raised { known } else { slot_tail.fetch_or(tail, Relaxed) };
                    }
                }
            }
            index = if index + 1 == self.buckets { 0 } else { index + 1 };
        }
    }

    fn absorb(&self, old: Table, jobs: usize) {
        // Each thread holds an old page and its new ones at once, which must stay a small share.
        let helpers = (jobs - 1).min(old.pages.len() / 4);
        let pages = Mutex::new(old.pages.into_iter());
        let next_page = || lock(&pages).next();
        let absorb_pages = || {
            while let Some(page) = next_page() {
                for bucket in page.buckets() {
                    for (head, tail) in bucket.heads.iter().zip(&bucket.tails) {
                        match head.load(Relaxed) {
                            0 => break,
                            head => self.raise(head, tail.load(Relaxed)),
                        };
                    }
                }
            }
        };
        thread::scope(|scope| {
            for _ in 0..helpers {
                // This thread does the share of one that cannot start.
                let _ = thread::Builder::new().spawn_scoped(scope, absorb_pages);
            }
            absorb_pages();
        });
    }
}

#[inline]
fn completed(tail: &AtomicU32) -> u32 {
    loop {
        match tail.load(Acquire) {
            0 => thread::yield_now(),
            tail => return tail,
        }
    }
}

#[inline]
fn split(fingerprint: Fingerprint) -> (u64, u32) {
    (((fingerprint.0 >> 64) as u64).max(1), fingerprint.0 as u32 & !FLAGS)
}

/// Keeps a value that is often written off the cache lines of its neighbours.
#[derive(Default)]
#[repr(align(128))]
struct Apart<T>(T);

#[derive(Default)]
pub struct Visited {
    table: RwLock<Table>,
    /// Slots that are taken, or promised to a worker.
    reserved: Apart<AtomicUsize>,
    /// Asks the workers to let go of the table.
    growing: AtomicBool,
    /// Held by the worker that grows the table. A worker that has let go waits here, or else it would
    /// take the table again before the sleeping writer could.
    turnstile: Mutex<()>,
    bytes: AtomicUsize,
}

/// What growth may use.
pub trait Resources: Sync {
    fn jobs(&self) -> usize;
    fn check_room(&self, more_bytes: usize) -> Result<(), Cut>;
}

impl Visited {
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// For a set that no worker uses any more.
    pub fn has(&self, fingerprint: Fingerprint) -> bool {
        let (head, tail) = split(fingerprint);
        self.table.read().is_ok_and(|table| table.buckets > 0 && table.raise(head, tail) & SEEN != 0)
    }

    fn grow(&self, resources: &dyn Resources) -> Result<(), Cut> {
        let _turn = lock(&self.turnstile);
        self.growing.store(true, Relaxed);
        let mut table = self.table.write().expect("no worker panics while it grows the table");
        self.growing.store(false, Relaxed);
        if self.reserved.0.load(Relaxed) <= table.buckets * LOAD {
            return Ok(());
        }
        let buckets = match table.buckets {
            0 => FIRST_BUCKETS,
            small if small <= PAGE_BUCKETS / 2 => small * 4,
            large => large + large * 9 / 20,
        };
        resources.check_room((buckets - table.buckets) * size_of::<Bucket>())?;
        let old = std::mem::replace(&mut *table, Table::new(buckets).map_err(|_| Cut::HostMemory)?);
        table.absorb(old, resources.jobs());
        self.bytes.store(buckets * size_of::<Bucket>(), Relaxed);
        Ok(())
    }
}

/// One worker's access to the set. Growth waits for every worker to call `make_way` or `release`.
pub struct Claims<'a> {
    visited: &'a Visited,
    resources: &'a dyn Resources,
    table: Option<RwLockReadGuard<'a, Table>>,
    quota: usize,
}

impl<'a> Claims<'a> {
    pub fn new(visited: &'a Visited, resources: &'a dyn Resources) -> Self {
        Self { visited, resources, table: None, quota: 0 }
    }

    /// Raises `flags`, which may be none, for a state, and returns those that were up before.
    #[inline]
    pub fn raise(&mut self, fingerprint: Fingerprint, flags: u32) -> Result<u32, Cut> {
        let (head, tail) = split(fingerprint);
        let before = match &self.table {
            Some(table) if self.quota > 0 => table.raise(head, tail | flags),
            _ => self.reserve()?.raise(head, tail | flags),
        };
        self.quota -= usize::from(before == 0 && flags != 0);
        Ok(before)
    }

    #[inline]
    pub fn prefetch(&self, fingerprint: Fingerprint) {
        if let Some(table) = &self.table {
            // A full bucket spills into the next one.
            let home = std::ptr::from_ref(table.bucket(table.home(split(fingerprint).0)));
            prefetch(home);
            prefetch(home.wrapping_add(1));
        }
    }

    pub fn make_way(&mut self) {
        if self.visited.growing.load(Relaxed) {
            self.release();
        }
    }

    pub fn release(&mut self) {
        self.table = None;
    }

    #[cold]
    fn reserve(&mut self) -> Result<&Table, Cut> {
        self.release();
        if self.quota == 0 {
            self.visited.reserved.0.fetch_add(QUOTA, Relaxed);
            self.quota = QUOTA;
        }
        loop {
            if self.visited.growing.load(Relaxed) {
                drop(lock(&self.visited.turnstile));
            }
            let table = self.visited.table.read().expect("no worker panics while it grows the table");
            if self.visited.reserved.0.load(Relaxed) <= table.buckets * LOAD {
                return Ok(self.table.insert(table));
            }
            drop(table);
            self.visited.grow(self.resources)?;
        }
    }
}

#[inline]
fn prefetch(_address: *const Bucket) {
    // SAFETY: a prefetch, of any address, has no effect that a program can see.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Plenty;

    impl Resources for Plenty {
        fn jobs(&self) -> usize {
            4
        }

        fn check_room(&self, _: usize) -> Result<(), Cut> {
            Ok(())
        }
    }

    #[test]
    fn racing_workers_claim_each_state_once_in_24_bytes() {
        const STATES: usize = 600_000;
        let visited = Visited::default();
        let claim_all = || {
            let mut claims = Claims::new(&visited, &Plenty);
            let mut random = fastrand::Rng::with_seed(1);
            let mut won = 0;
            for count in 1..=STATES {
                claims.make_way();
                won += usize::from(claims.raise(Fingerprint(random.u128(..)), SEEN).unwrap() == 0);
                assert!(visited.bytes() <= (24 * visited.reserved.0.load(Relaxed)).max(4 << 20), "{count}");
            }
            won
        };
        let won: usize = thread::scope(|scope| {
            [(); 3].map(|()| scope.spawn(claim_all)).map(|worker| worker.join().unwrap()).iter().sum()
        });
        assert_eq!(won, STATES);
    }

    #[test]
    fn flags_accumulate_and_tails_tell_states_apart() {
        let visited = Visited::default();
        let mut claims = Claims::new(&visited, &Plenty);
        let mut raise = |bits, flags| claims.raise(Fingerprint(bits), flags).unwrap();
        assert_eq!(raise(0, 0), 0);
        assert_eq!(raise(0, SETTLED), 0);
        assert_eq!(raise(0, SEEN), SETTLED);
        assert_eq!(raise(0, 0), SETTLED | SEEN);
        assert_eq!(raise(16, SEEN), 0);
    }
}
