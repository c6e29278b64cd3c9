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
    (VM, &[("smallDraw", native!(small_draw))]),
    ("interleaf/vm/Host", &[("random", native!(draw))]),
    ("jdk/internal/util/random/RandomSupport", &[("initialSeed", native!(|env| Ok(env.random_seed())))]),
];

/// Main draws this many numbers in the setup, where they cost nothing, even if they decide nothing.
const SETUP_DRAWS: u64 = 1000;

const LARGEST_SMALL_RANGE: i32 = 16;

fn draw(env: &mut Env<'_, '_>) -> Flow<u64> {
    let drawn = env.objects().heap.get(env.own().object, env.program().known.thread_numbers_drawn);
    let is_free = env.is_in_setup() && drawn < SETUP_DRAWS;
    let may_stand = !is_free && !env.program().settings.is_reference();
    let Some(generator) = may_stand.then(|| idle_generator(env)).flatten() else {
        super::surroundings::rely_unless_framework(env, Assumption::FixedRandomSeed);
        return own(env, OnSelf::Draw);
    };
    env.rely_on(Assumption::IdleDraws);
    // Any number is a fair one, and a constant lets an endless loop of random pauses return to its state.
    // The library's loops that reject some draws reject none that is this low.
    let low = xxh3_64(&env.random_seed().to_le_bytes()) >> 34;
    // A number with no bound is negative, since a sleep of that length fails.
    Ok(low | u64::from(matches!(generator.descriptor.as_str(), "()I" | "()J")) << 31)
}

fn small_draw(env: &mut Env<'_, '_>, bound: i32) -> Flow<i32> {
    let is_choice = env.change_ahead() == Change::SmallDraws
        && (1..=LARGEST_SMALL_RANGE).contains(&bound)
        && env.own().quiet_depth == 0
        && idle_generator(env).is_none();
    if is_choice { env.choose_value(bound as u32, |option| option as i32) } else { Ok(-1) }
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
