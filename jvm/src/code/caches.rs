//! The fields in which the library remembers what it could work out again.
//!
//! Once the search has begun they are no longer filled, so they split no states and add no races.

use super::bytecode::{Bytecode, FieldAccess, Insn, Invoke, Label, Member, Test};
use crate::program::{Kind, Method};

/// For each class, the fields that its own code fills.
const CACHES: &[(&str, &[&str])] = &[
    (
        "java/lang/Class",
        &[
            "annotationData",
            "annotationType",
            "cachedConstructor",
            "canonicalName",
            "declaredConstructors",
            "declaredFields",
            "declaredMethods",
            "declaredPublicFields",
            "declaredPublicMethods",
            "enumConstantDirectory",
            "enumConstants",
            "genericInfo",
            "interfaces",
            "packageName",
            "publicConstructors",
            "publicFields",
            "publicMethods",
            "reflectionData",
        ],
    ),
    ("java/lang/Enum", &["hash"]),
    ("java/lang/reflect/AccessibleObject", &["accessCheckCache", "securityCheckCache"]),
    ("java/lang/reflect/Executable", &["declaredAnnotations"]),
    ("java/lang/reflect/Field", &["declaredAnnotations"]),
    ("java/lang/reflect/Method", &["hash"]),
    ("java/math/BigDecimal", &["precision", "stringCache"]),
    (
        "java/math/BigInteger",
        &[
            "bitCountPlusOne",
            "bitLengthPlusOne",
            "firstNonzeroIntNumPlusTwo",
            "lowestSetBitPlusTwo",
            "magBitLengthPlusOne",
            "numberOfTrailingZeroIntsPlusTwo",
        ],
    ),
    ("java/nio/charset/Charset", &["cache1", "cache2"]),
    ("java/time/ZoneOffset", &["rules"]),
    ("java/util/AbstractMap", &["keySet", "values"]),
    ("java/util/Collections", &["r"]),
    ("java/util/EnumMap", &["entrySet", "keySet", "values"]),
    ("java/util/Formatter", &["DFS"]),
    ("java/util/HashMap", &["entrySet", "keySet", "values"]),
    ("java/util/IdentityHashMap", &["entrySet", "keySet", "values"]),
    ("java/util/LinkedHashMap", &["entrySet", "keySet", "values"]),
    ("java/util/Locale", &["hashCodeValue", "languageTag"]),
    ("java/util/TreeMap", &["descendingMap", "entrySet", "navigableKeySet", "values"]),
    ("java/util/concurrent/ConcurrentHashMap", &["entrySet", "keySet", "values"]),
    ("java/util/concurrent/ConcurrentSkipListMap", &["descendingMap", "entrySet", "keySet", "values"]),
    ("sun/util/locale/BaseLocale", &["hash"]),
];

/// Makes each write that fills a cache depend on the search not having begun. Clearing one always works.
pub fn guard_fills(class: &str, method: &Method, bytecode: &mut Bytecode) {
    let Some((_, fields)) = CACHES.iter().find(|entry| entry.0 == class && method.name != "<init>") else {
        return;
    };
    let length = bytecode.insns.len();
    for index in 0..length {
        let Insn::Field(access @ (FieldAccess::Put | FieldAccess::PutStatic), field) = &bytecode.insns[index]
        else {
            continue;
        };
        let reads_it = |insn: &Insn| matches!(insn, Insn::Field(FieldAccess::Get | FieldAccess::GetStatic, read) if read == field);
        // Code that reads the field back relies on the write.
        if !fields.contains(&field.name.as_str()) || bytecode.insns[index..length].iter().any(reads_it) {
            continue;
        }
        let (write, point, next) =
            (bytecode.insns[index].clone(), bytecode.points[index], index as Label + 1);
        let operands = 1 + u16::from(*access == FieldAccess::Put);
        let is_wanted = Insn::Native(
            |vm, args| Ok((vm.in_prologue || args.get::<u32>(0) == 0).into()),
            format!("({})Z", field.descriptor),
        );
        let skip = bytecode.append(point, [Insn::Pop(operands), Insn::Goto(next)]);
        let guarded = [
            Insn::Dup { slots: 1, under: 0 },
            is_wanted,
            Insn::If(Kind::Int, Test::EQ, skip),
            write,
            Insn::Goto(next),
        ];
        bytecode.insns[index] = Insn::Goto(bytecode.append(point, guarded));
    }
}

/// Classes that keep a buffer or a coder for each thread, only to save making another.
const THREAD_CACHES: [&str; 5] = [
    "java/lang/StringCoding",
    "java/math/BigDecimal",
    "jdk/internal/math/FloatingDecimal",
    "jdk/internal/math/FormattedFloatingDecimal",
    "sun/nio/cs/ThreadLocalCoders$Cache",
];

/// Makes such a class start afresh each time, since what is left in its buffers would split states.
pub fn bypass_thread_locals(class: &str, bytecode: &mut Bytecode) {
    if !THREAD_CACHES.contains(&class) {
        return;
    }
    for insn in &mut bytecode.insns {
        if let Insn::Invoke(Invoke::Virtual, callee) = insn
            && callee.class == "java/lang/ThreadLocal"
        {
            *insn = match callee.name.as_str() {
                "get" => {
                    Insn::Invoke(Invoke::Virtual, Member { name: "initialValue".into(), ..callee.clone() })
                }
                "set" => Insn::Pop(2),
                _ => continue,
            };
        }
    }
}
