//! `cg.enumerate_random`: random numbers become choices.
//!
//! A bounded int and a boolean take every value. The other methods have too many, and take the least, a
//! middle one and the greatest.

use super::verify::choose_between;
use super::{Args, Native, give};
use crate::machine::{Assumption, Flow, Machine, Stop};
use crate::program::{Class, Method};

const GENERATORS: [&str; 4] = [
    "java/util/Random",
    "java/util/SplittableRandom",
    "java/util/concurrent/ThreadLocalRandom",
    "java/util/random/RandomGenerator",
];

const METHODS: &[(&str, Native)] = &[
    ("nextBoolean()Z", |vm, _| give(below(vm, 0, 2)?)),
    ("nextInt(I)I", |vm, args| give(below(vm, 0, args.get(1))?)),
    ("nextInt(II)I", |vm, args| give(below(vm, args.get(1), args.get(2))?)),
    ("nextInt()I", |vm, _| give(sample(vm, [i32::MIN, 0, i32::MAX])?)),
    ("nextLong()J", |vm, _| give(sample(vm, [i64::MIN, 0, i64::MAX])?)),
    ("nextLong(J)J", |vm, args| long_below(vm, 0, args, 1)),
    ("nextLong(JJ)J", |vm, args| long_below(vm, args.get(1), args, 3)),
    ("nextFloat()F", |vm, _| give(sample(vm, [0.0, 0.5, 1_f32.next_down()])?)),
    ("nextDouble()D", |vm, _| give(sample(vm, [0.0, 0.5, 1_f64.next_down()])?)),
];

pub fn find(class: &Class, method: &Method) -> Option<Native> {
    let entry = METHODS.iter().find(|(name, _)| method.is_named(name));
    entry.filter(|_| GENERATORS.contains(&class.name.as_str())).map(|entry| entry.1)
}

fn empty_range(origin: i64) -> Stop {
    let message = if origin == 0 { "bound must be positive" } else { "bound must be greater than origin" };
    Stop::raise("java/lang/IllegalArgumentException", message)
}

fn below(vm: &mut Machine<'_>, origin: i32, bound: i32) -> Flow<i32> {
    if bound <= origin {
        return Err(empty_range(origin.into()));
    }
    // A library class's initialiser is atomic, and so cannot wait for a choice.
    if vm.threads[vm.current].quiet_depth > 0 { Ok(origin) } else { choose_between(vm, origin, bound - 1) }
}

fn long_below(vm: &mut Machine<'_>, origin: i64, args: Args<'_>, bound_slot: usize) -> Flow<u64> {
    let bound: i64 = args.get(bound_slot);
    if bound <= origin {
        return Err(empty_range(origin));
    }
    give(sample(vm, [origin, origin.midpoint(bound - 1), bound - 1])?)
}

fn sample<T: Copy + std::fmt::Debug>(vm: &mut Machine<'_>, values: [T; 3]) -> Flow<T> {
    if vm.threads[vm.current].quiet_depth > 0 {
        return Ok(values[1]);
    }
    vm.sharing.rely_on(Assumption::SampledRandom);
    vm.choose_value(3, |option| values[option as usize])
}
