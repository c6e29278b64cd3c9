//! The numbers of the generators that have no seed. Each thread draws from a sequence of its own, so the
//! order in which threads draw splits no states.

use interleaf_classfile::Origin;
use xxhash_rust::xxh3::xxh3_64;

use super::Table;
use super::threads::own;
use crate::code::Pc;
use crate::exec::Env;
use crate::jdk;
use crate::operation::{Flow, OnSelf};
use crate::program::{Change, Method, VM};
use crate::reduce::Assumption;

pub const NATIVES: Table = &[
    (VM, &[("choosesDraws", native!(|env| Ok(chooses_draws(env))))]),
    (
        jdk::DRAWS,
        &[("isIdle", native!(|env| Ok(idle_generator(env).is_some()))), ("spread", native!(spread))],
    ),
    ("interleaf/vm/Host", &[("random", native!(draw))]),
    ("jdk/internal/util/random/RandomSupport", &[("initialSeed", native!(initial_seed))]),
];

/// Main draws this many numbers in the setup, where they cost nothing, even if they decide nothing.
const SETUP_DRAWS: u64 = 1000;

/// A draw that has no bound and decides nothing is a choice among so many numbers.
const IDLE_SAMPLES: u32 = 16;

fn numbers_drawn(env: &Env<'_, '_>) -> u64 {
    env.objects().heap.get(env.own().object, env.program().known.thread_numbers_drawn)
}

/// For the generators of `java.util.random`, which keep a state of their own.
fn initial_seed(env: &mut Env<'_, '_>) -> Flow<u64> {
    // `ThreadLocalRandom` asks too, but makes no use of it.
    let asker = env.stack().shown().nth(1);
    if !asker.is_some_and(|asker| jdk::GENERATORS.contains(&asker.class.name.as_str())) {
        env.rely_on(Assumption::FixedRandomSeed);
    }
    Ok(env.random_seed())
}

fn draw(env: &mut Env<'_, '_>) -> Flow<u64> {
    let is_free = env.is_in_setup() && numbers_drawn(env) < SETUP_DRAWS;
    let may_stand = !is_free && !env.program().settings.is_reference();
    let Some(generator) = may_stand.then(|| idle_generator(env)).flatten() else {
        super::surroundings::rely_unless_framework(env, Assumption::FixedRandomSeed);
        return own(env, OnSelf::Draw);
    };
    env.rely_on(Assumption::IdleDraws);
    // Any number is a fair one, and a constant lets an endless loop of random pauses return to its state.
    // The library's loops that reject some draws reject none that is this low.
    let seed = env.random_seed();
    let low = |sample: u32| xxh3_64(&seed.wrapping_add(sample.into()).to_le_bytes()) >> 34;
    if !matches!(generator.descriptor.as_str(), "()I" | "()J") {
        return Ok(low(0));
    }
    // A number with no bound is negative, since a sleep of that length fails.
    let negative = |sample| low(sample) as i32 | i32::MIN;
    let number = if chooses_draws(env) { env.choose_value(IDLE_SAMPLES, negative)? } else { negative(0) };
    Ok(u64::from(number as u32))
}

fn chooses_draws(env: &Env<'_, '_>) -> bool {
    env.change_ahead() == Change::SmallDraws && env.own().quiet_depth == 0
}

fn spread(env: &mut Env<'_, '_>, size: i64, parts: i64) -> Flow<i64> {
    env.choose_value(parts as u32 + 1, |option| (size - 1) * i64::from(option) / parts.max(1))
}

/// The method that the program has called for a number, if that reaches nothing but a sleep or the console.
fn idle_generator<'p>(env: &Env<'_, 'p>) -> Option<&'p Method> {
    let (program, stack) = (env.program(), env.stack());
    let is_users = |&pc: &Pc| stack.code.position(pc).class.origin == Origin::User;
    let called = stack.code.position(stack.pcs().take_while(|pc| !is_users(pc)).last()?);
    jdk::only_draws(&called.class.name, &called.method.name).then_some(())?;
    for pc in stack.pcs().skip_while(|pc| !is_users(pc)).take_while(is_users) {
        let fate = program.fate_of_result(stack.code.code_at(pc), pc)?;
        if fate.is_printed && !env.objects().has_own_console() {
            break;
        } else if !fate.is_returned {
            return Some(called.method);
        }
    }
    None
}
