//! What stands in for the processors, hashes, collections and spurious failures of a real JVM.

use interleaf_classfile::Origin;
use xxhash_rust::xxh3::xxh3_64;

use super::Table;
use crate::exec::Env;
use crate::ids::Ref;
use crate::jdk;
use crate::operation::Flow;
use crate::program::{Change, VM};
use crate::reduce::Assumption;
use crate::state::{MAIN, Until};

pub const NATIVES: Table = &[
    (
        VM,
        &[
            ("useCommonPool", native!(|env| note(env, Assumption::CommonPoolSize))),
            ("useHashes", native!(use_hashes)),
            ("hashSet", native!(|env| Ok(hash_set(env.change_ahead())))),
            ("useProbe", native!(use_probe)),
            ("useListing", native!(use_listing)),
            ("useDate", native!(|env| note(env, Assumption::VirtualClock))),
            ("drawsLevel", native!(draws_level)),
            ("noteOrder", native!(note_order)),
            ("failsSpuriously", native!(fails_spuriously)),
            ("mayCollect", native!(|env| Ok(may_collect(env)))),
            ("isCollected", native!(is_collected)),
        ],
    ),
    ("java/lang/Runtime", &[("availableProcessors", native!(available_processors))]),
];

/// The program is told this, so that its pools are concurrent.
const USUAL_PROCESSORS: u8 = 2;

fn note(env: &mut Env<'_, '_>, assumption: Assumption) -> Flow<()> {
    env.rely_on(assumption);
    Ok(())
}

/// The rest of the library is told 1, which stops it spinning.
fn available_processors(env: &mut Env<'_, '_>) -> Flow<i32> {
    let Some(caller) = env.stack().callers().nth(1) else { return Ok(1) };
    let is_a_pool = caller.class.name == jdk::FORK_JOIN_POOL;
    if is_a_pool && caller.method.descriptor == jdk::COMMON_POOL_CONSTRUCTOR {
        // It has a worker less than there are processors, and its tasks too should be concurrent.
        return Ok(count(env.change_ahead(), USUAL_PROCESSORS + 1));
    } else if !(caller.is_users() || is_a_pool || caller.class.name.ends_with("/Executors")) {
        return Ok(1);
    }
    processors(env)
}

fn count(change: Change, usual: u8) -> i32 {
    i32::from(if let Change::Processors(count) = change { count } else { usual })
}

/// As the program is told.
pub(super) fn processors(env: &mut Env<'_, '_>) -> Flow<i32> {
    match env.program().settings.max_processors {
        Some(most) if env.own().quiet_depth == 0 => env.choose_value(most, |option| option as i32 + 1),
        _ => Ok(count(env.rely_on(Assumption::FixedProcessorCount), USUAL_PROCESSORS)),
    }
}

/// Whether the running native serves the user's code, through nothing but collections and the like. Where
/// the order of one of the library's own tables matters, its overlay says so.
pub(super) fn serves_the_user(env: &Env<'_, '_>) -> bool {
    let passes_it_on = |class: &str| {
        let is_executor = class.contains("Executor") || class.contains("Pool");
        (class.starts_with("java/util/") && !class.starts_with(jdk::LOGGING) && !is_executor)
            || class.starts_with("java/lang/String")
            || class.starts_with("java/lang/ref/")
            || matches!(
                class,
                "java/lang/AbstractStringBuilder"
                    | "java/lang/Object"
                    | "java/lang/System"
                    | "java/lang/Enum"
                    | "java/lang/Iterable"
            )
    };
    env.stack().callers().find(|frame| !passes_it_on(&frame.class.name)).is_some_and(|frame| frame.is_users())
}

/// As [`Env::rely_on`], but a test framework is trusted to do the same whatever the time is and whatever it draws.
pub(super) fn rely_unless_framework(env: &Env<'_, '_>, assumption: Assumption) -> Change {
    let caller = env.stack().callers().find(|frame| frame.class.origin == Origin::User);
    if caller.is_some_and(|caller| caller.is_frameworks()) {
        Change::Nothing
    } else {
        env.rely_on(assumption)
    }
}

/// Decides the order of `Set.of` and `Map.of`.
pub(super) fn salt(env: &Env<'_, '_>) -> u64 {
    if let Change::Hashes(set) = env.change_ahead() { xxh3_64(&[set]) } else { 0 }
}

fn use_hashes(env: &mut Env<'_, '_>) -> Flow<u32> {
    Ok(hash_set(env.rely_on(Assumption::FixedHashes)))
}

fn hash_set(change: Change) -> u32 {
    if let Change::Hashes(set) = change { set.into() } else { 0 }
}

/// Threads that submit to a fork/join pool from outside may or may not share a queue.
fn use_probe(env: &mut Env<'_, '_>) -> Flow<()> {
    let is_worker = env.program().extends(env.objects().class_of(env.own().object), jdk::POOL_WORKER);
    let is_for_pool = env.stack().callers().take(3).any(|frame| frame.class.name == jdk::FORK_JOIN_POOL);
    if is_for_pool && !is_worker && env.current() != MAIN {
        note(env, Assumption::FixedHashes)
    } else {
        Ok(())
    }
}

/// Whether the user's code has made the call that the library is at work on.
fn is_in_users_call(env: &Env<'_, '_>) -> bool {
    let asker = env.stack().callers().find(|frame| frame.class.origin == Origin::User);
    asker.is_some_and(|asker| asker.is_users()) && env.own().quiet_depth == 0
}

fn use_listing(env: &mut Env<'_, '_>) -> Flow<u32> {
    if is_in_users_call(env) { use_hashes(env) } else { Ok(0) }
}

fn note_order(env: &mut Env<'_, '_>) -> Flow<()> {
    if is_in_users_call(env) || serves_the_user(env) { note(env, Assumption::FixedHashes) } else { Ok(()) }
}

/// A skip list has no index in the first search, and a random one with each other sequence of numbers.
fn draws_level(env: &mut Env<'_, '_>) -> Flow<bool> {
    let is_skip_list = env.stack().shown().nth(1).is_some_and(|caller| caller.class.name == jdk::SKIP_LIST);
    Ok(is_skip_list && matches!(rely_unless_framework(env, Assumption::FixedRandomSeed), Change::Sequence(_)))
}

pub(super) fn fails_spuriously(env: &mut Env<'_, '_>) -> Flow<bool> {
    let may_fail = env.rely_on(Assumption::NothingSpurious) == Change::Spurious && env.own().quiet_depth == 0;
    Ok(may_fail && env.choose(Until::Choice(2))? == 1)
}

fn is_collected(env: &mut Env<'_, '_>, reference: Ref) -> Flow<bool> {
    Ok(may_collect(env) && env.is_weakly_held(reference)?)
}

/// A logger that nobody keeps is collected, with its level and its handlers.
fn finds_users_logger(env: &Env<'_, '_>) -> bool {
    let stack = env.stack();
    let mut frames = stack.callers().skip_while(|frame| frame.class.name.starts_with("java/lang/ref/"));
    frames.next().is_some_and(|reader| jdk::searches_loggers(&reader.class.name, &reader.method.name))
        && frames
            .find(|frame| !frame.class.name.starts_with(jdk::LOGGING))
            .is_some_and(|frame| frame.is_users())
}

fn may_collect(env: &Env<'_, '_>) -> bool {
    (serves_the_user(env) || finds_users_logger(env))
        && env.own().quiet_depth == 0
        && env.rely_on(Assumption::NothingCollected) == Change::Collection
}
