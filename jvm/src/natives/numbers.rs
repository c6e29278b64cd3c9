//! Floating-point bits and functions. `libm` descends from fdlibm, which `StrictMath` specifies.

use super::{Native, Table, give};

/// A float's register already holds its bits.
const SAME_BITS: Native = |_, args| Ok(args.get(0));

macro_rules! functions {
    ($($name:literal => $function:ident($($slot:literal),+)),* $(,)?) => {
        &[$(($name, |_, args| give(libm::$function($(args.get($slot)),+)))),*]
    };
}

pub const NATIVES: Table = &[
    ("java/lang/Float", &[("floatToRawIntBits", SAME_BITS), ("intBitsToFloat", SAME_BITS)]),
    ("java/lang/Double", &[("doubleToRawLongBits", SAME_BITS), ("longBitsToDouble", SAME_BITS)]),
    (
        "java/lang/StrictMath",
        functions![
            "sin" => sin(0), "cos" => cos(0), "tan" => tan(0),
            "asin" => asin(0), "acos" => acos(0), "atan" => atan(0), "atan2" => atan2(0, 2),
            "sinh" => sinh(0), "cosh" => cosh(0), "tanh" => tanh(0),
            "log" => log(0), "log10" => log10(0), "log1p" => log1p(0), "expm1" => expm1(0),
            "sqrt" => sqrt(0), "floor" => floor(0), "ceil" => ceil(0), "IEEEremainder" => remainder(0, 2),
        ],
    ),
];
