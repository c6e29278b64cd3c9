//! The natives that [rewrites](super::super::rewrites) put into methods.

use interleaf_classfile::arithmetic::Word;

use super::{Native, Table};
use crate::exec::Env;
use crate::ids::{MethodId, Ref};
use crate::jdk::{FUTURE_TASK, Family, Role};
use crate::operation::{Detail, Flow, OnRun, Operation, Stop};
use crate::program::{Position, VM};
use crate::reduce::Assumption;
use crate::state::Timeout;

/// Calls are indented up to this depth in the trackers' log.
const MAX_INDENT: usize = 40;

pub const NATIVES: Table = &[(
    VM,
    &[
        ("enterAction", native!(|env| env.enter_action())),
        ("endAction", native!(|env| env.end_action())),
        (
            "beginDuty",
            native!(
                |env, receiver: Ref, argument: Ref, timeout: i64| env.begin_duty(receiver, argument, timeout)
            ),
        ),
        ("endDuty", native!(|env| env.end_duty())),
        ("lookInside", native!(look_inside)),
        ("traverse", native!(traverse)),
        ("inspect", native!(inspect)),
        ("interleavePools", native!(|env| env.commit(Operation::Track(Detail::Insides(Family::Queues))))),
        ("takeFromPoolsQueue", native!(take_from_pools_queue)),
        ("hasBegun", native!(has_begun)),
        ("interleaveFutures", native!(|env| env.commit(Operation::Track(Detail::Insides(Family::Futures))))),
        (
            "interleaveSynchronizers",
            native!(|env| env.commit(Operation::Track(Detail::Insides(Family::Synchronizers)))),
        ),
        ("allowTime", native!(allow_time)),
        ("noteSpareCount", native!(|env| env.commit(Operation::Track(Detail::SpareCounts)))),
        (
            "expectOutcome",
            native!(|env, future: Ref, nanos: i64| expect(env, Family::Futures, future, nanos)),
        ),
        ("expectOpening", native!(|env, latch: Ref, nanos: i64| expect(env, Family::Latches, latch, nanos))),
        ("reportGap", native!(report_gap)),
        ("noteShortSpin", native!(note_short_spin)),
        // Clearing a cache always works.
        ("fillsCache", Native::untyped(|env, slots| Ok((env.is_in_setup() || slots[0] as u32 == 0).word()))),
        ("needTaskCounts", native!(|env| env.commit(Operation::Track(Detail::TaskCounts)))),
        ("countsTasks", native!(|env| env.commit(Operation::IsTracked(Detail::TaskCounts)))),
        ("changesSettings", native!(|env| env.commit(Operation::IsTracked(Detail::Settings)))),
        ("needChanges", native!(need_changes)),
        ("countsChanges", native!(counts_changes)),
        ("crossThreshold", native!(|env| env.commit(Operation::Run(OnRun::CrossThreshold)))),
        ("enterObserved", native!(|env| env.commit(Operation::Run(OnRun::Call(running_method(env)))))),
        ("leaveObserved", native!(|env| env.commit(Operation::Run(OnRun::Return(running_method(env)))))),
        ("logCall", native!(log_call)),
        ("logNext", native!(|env| log_instruction(env, 1))),
        ("logPrevious", native!(|env| log_instruction(env, -1))),
    ],
)];

fn running_method(env: &Env<'_, '_>) -> MethodId {
    env.stack().current().0.method
}

fn look_inside(env: &mut Env<'_, '_>, object: Ref, family: u32) -> Flow<u64> {
    let family = Family::from_repr(family as usize).expect("a rewrite gave it");
    if family == Family::Synchronizers {
        env.commit(Operation::Track(Detail::Queue(object)))?;
    }
    env.commit(Operation::Track(Detail::Insides(family)))
}

/// A wait that has no time shows itself to others and gives up again, and never blocks in between.
fn allow_time(env: &mut Env<'_, '_>, timeout: i64, family: u32) -> Flow<u64> {
    let family = Family::from_repr(family as usize).expect("a rewrite gave it");
    if timeout > 0 { Ok(0) } else { env.commit(Operation::Track(Detail::Insides(family))) }
}

fn inspect(env: &mut Env<'_, '_>, object: Ref, family: u32) -> Flow<u64> {
    if env.objects().heap.header(object).is_shared() { traverse(env, object, family) } else { Ok(0) }
}

fn traverse(env: &mut Env<'_, '_>, object: Ref, family: u32) -> Flow<u64> {
    // Only a pool looks into its queue. A map that is looked into within an action is some key or value.
    let is_in_action = family == Family::Queues as u32 && nested_queue_actions(env) > 0;
    let is_hidden =
        is_in_action || env.own().quiet_depth > 0 || env.threads().has_outlived_all(env.current());
    if is_hidden { Ok(0) } else { look_inside(env, object, family) }
}

fn has_begun(env: &mut Env<'_, '_>, future: Ref) -> Flow<bool> {
    let (program, heap) = (env.program(), &env.objects().heap);
    let is_set = |name| program.named_field(FUTURE_TASK, name).map(|field| heap.get(future, field.slot) != 0);
    Ok(is_set("state")? || is_set("runner")?)
}

fn take_from_pools_queue(env: &mut Env<'_, '_>) -> Flow<u64> {
    let is_by_pool = nested_queue_actions(env) > 1;
    if is_by_pool { Ok(0) } else { env.commit(Operation::Track(Detail::Insides(Family::Queues))) }
}

fn nested_queue_actions(env: &Env<'_, '_>) -> usize {
    let stack = env.stack();
    let roles = stack.pcs().map(|pc| stack.code.code_at(pc).role).take_while(|&role| role != Role::Apart);
    roles.filter(|&role| role == Role::Action(Family::Queues)).count()
}

/// A wait that can give up tells how long after its other actions a thread sends its signal. `nanos` is negative
/// if it has no timeout.
fn expect(env: &mut Env<'_, '_>, family: Family, synchronizer: Ref, nanos: i64) -> Flow<u64> {
    let timeout = if nanos < 0 { Timeout::Never } else { env.timeout_of(nanos) };
    let has_queue = bool::from_word(env.commit(Operation::IsTracked(Detail::Queue(synchronizer)))?);
    let detail = if has_queue { Detail::Insides(family) } else { Detail::Impatience(family, timeout) };
    env.commit(Operation::Track(detail))
}

fn note_short_spin(env: &mut Env<'_, '_>) -> Flow<()> {
    env.rely_on(Assumption::BoundedSpins);
    Ok(())
}

fn need_changes(env: &mut Env<'_, '_>, collection: Ref) -> Flow<u64> {
    let is_shared = env.objects().heap.header(collection).is_shared();
    if is_shared { env.commit_quickly(|| Operation::Track(Detail::Changes(collection, None))) } else { Ok(0) }
}

fn counts_changes(env: &mut Env<'_, '_>, collection: Ref) -> Flow<u64> {
    // Most collections are one thread's own, and always count.
    if !env.objects().heap.header(collection).is_shared() {
        return Ok(true.word());
    }
    let count = env.library_field(collection, "modCount").location;
    env.commit(Operation::IsTracked(Detail::Changes(collection, Some(count))))
}

fn report_gap(env: &mut Env<'_, '_>, error: Ref) -> Flow<()> {
    let error = env.thrown(error, None).text;
    Err(Stop::unsupported(format!("the class library needs something that this JVM lacks ({error})")))
}

fn log_call(env: &mut Env<'_, '_>) -> Flow<()> {
    if env.journal().is_some() {
        let indent = 2 * env.stack().shown().skip(1).filter(Position::is_users).take(MAX_INDENT).count();
        let method = env.program().method(running_method(env));
        log(env, format!("{:indent$}{}{}", "", env.program().method_name(method), method.descriptor));
    }
    Ok(())
}

/// Logs the instruction that lies `distance` from the running one.
fn log_instruction(env: &mut Env<'_, '_>, distance: i32) -> Flow<()> {
    if env.journal().is_some() {
        let (code, pc) = env.stack().current();
        let (at, insn) = (
            env.stack().code.position(pc),
            &code.bytecode.insns[code.origin(pc).wrapping_add_signed(distance) as usize],
        );
        log(env, format!("{at} [{}] {insn}", at.offset));
    }
    Ok(())
}

fn log(env: &mut Env<'_, '_>, entry: String) {
    let (thread, is_in_setup) = (env.current(), env.is_in_setup());
    env.journal()
        .into_iter()
        .for_each(|journal| journal.add(format_args!("{thread}: {entry}\n"), is_in_setup));
}
