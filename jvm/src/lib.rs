//! A deterministic JVM that can be rewound. It runs the installed JDK's own class library, and holds no
//! search: [`Machine`] is a transition system for `interleaf-scheduler`.
//!
//! Each module imports only from those above it in the list below. `docs/internals/architecture.md` says what each does.

#![forbid(unsafe_code)]

mod access_mode;
mod ids;
mod jdk;
mod location;

mod code;

mod program;

mod linkage;
mod mutation;

mod state;

mod operation;

mod reduce;

mod exec;

mod library;
mod view;

mod listener;

mod machine;

pub use exec::{
    Activation, CallId, Counter, Deed, Failure, Foresight, Halted, Happening, Mark, Moment, RECORDED_FRAMES,
    Refusal, Thrown, Tracer,
};
pub use ids::{ClassId, MethodId, Ref};
pub use interleaf_classfile::arithmetic::{Arithmetic, Operator};
pub use interleaf_classfile::descriptor::{PRIMITIVES, class_name, descriptor_of};
pub use interleaf_classfile::{
    AccessFlags, Annotation, AnnotationValue, Constant, Definition, Kind, Member, Origin, Probe, Probing,
    Signature,
};
pub use jdk::TESTED_RELEASES;
pub use library::has_shortcuts;
pub use linkage::{Argument, Invocation, Note, SLOTS, Script, Turn, define_scenario};
pub use listener::{Finding, Identities, Listener, Listeners, ObjectId};
pub use location::Location;
pub use machine::{Inquiry, Machine, Progress, Span};
pub use mutation::{mutations, written_class};
pub use operation::What;
pub use program::{
    Activity, Change, Class, ClassFilter, EmbeddedClasses, Entry, Expect, Expectation, Field, LinkageError,
    Loop, MemoryAccount, Method, MethodCoverage, Mutation, MutationKind, Observed, Position, ProbeResult,
    Program, Reduction, Region, Sandbox, Settings, Shape, Sources, StressTest, Tracking, UsersClass,
    Variation, VerifySettings,
};
pub use reduce::{Assumption, Race, RacingAccess};
pub use state::{Cell, Goal, Need, Objects, Status, Timeout, Until, Value, ring_from};
pub use view::{TaskFailure, ThreadView, Variable, View, captures, census};

#[cfg(target_endian = "big")]
compile_error!("arrays are packed into little-endian words");
