//! The part of a run that is not state: classes, layouts and code, loaded on demand.

mod account;
mod activity;
mod class;
mod compile;
pub(crate) mod compression;
mod defined;
mod fate;
mod filter;
mod finder;
mod known;
pub(crate) mod layout;
mod load;
mod loops;
mod observed;
mod owners;
mod position;
mod redefined;
mod resolve;
mod sandbox;
mod seeded;
mod settings;
mod stress;
mod survey;
mod variation;

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use interleaf_classfile::{Bytecode, Definition};
use interleaf_scheduler::Fault;
use rustc_hash::FxHashMap;

pub use account::MemoryAccount;
pub use activity::{Activity, LinkageError};
pub use class::{Class, Field, Method, Shape};
pub(crate) use compile::CALL_SITE_MARK;
pub(crate) use defined::{BUILT_IN_LOADER, Bindings};
pub(crate) use fate::{Content, Fate};
pub(crate) use finder::{Found, is_jdk_module, read_limited, runtime_class};
pub(crate) use known::{Known, LOADERS, VM};
pub(crate) use load::Unloadable;
pub use loops::Loop;
pub use observed::Observed;
pub(crate) use position::CodeMap;
pub use position::{Position, Region};
pub use sandbox::Sandbox;
pub(crate) use seeded::Target;
pub use seeded::{Mutation, MutationKind};
pub use settings::{
    ClassFilter, EmbeddedClasses, Entry, Reduction, Settings, Sources, Tracking, VerifySettings,
};
pub(crate) use stress::{Argument, STRESS_DRIVER};
pub use stress::{Expect, Expectation, StressTest};
pub(crate) use survey::WrittenMethod;
pub use survey::{MethodCoverage, ProbeResult, UsersClass};
pub use variation::{Change, Variation};

use crate::ids::{ClassId, MethodId, Ref};
use crate::location::{Location, Site};
use layout::ETERNAL_WORDS;

/// Changes classes and methods as they are loaded. The folder `library` supplies it.
pub(crate) struct Tailor {
    pub class: fn(&Program, &mut Definition) -> Result<(), Fault>,
    /// Gives the code to run for a method.
    pub method: fn(&Program, &Method) -> Result<Bytecode, Fault>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LocationInfo {
    /// The declaring class and the index among its fields.
    pub field: Option<(ClassId, u32)>,
    pub is_volatile: bool,
    /// A non-final field, or an allocation, in the user's code.
    pub is_users_variable: bool,
    /// Arrays that a class makes which races on purpose.
    pub has_deliberate_races: bool,
}

pub struct Program {
    pub settings: Settings,
    pub activity: Activity,
    release: u16,
    tailor: Tailor,
    pub(crate) known: Known,
    classes: boxcar::Vec<Class>,
    methods: boxcar::Vec<Method>,
    locations: boxcar::Vec<LocationInfo>,
    loader: Mutex<load::Loader>,
    /// `None` for a text that has been assumed to be no literal.
    literals: Mutex<FxHashMap<Vec<u16>, Option<Ref>>>,
    /// Strings that a JVM keeps without interning them.
    kept_strings: Mutex<FxHashMap<Vec<u16>, Option<Ref>>>,
    /// How often that has turned out wrong.
    late_literals: AtomicU32,
    generated: Mutex<FxHashMap<(Option<ClassId>, String), MethodId>>,
    versions: redefined::Versions,
    pub(crate) compression: compression::Histories,
    context_sites: Mutex<FxHashMap<Vec<u32>, Site>>,
    fates: Mutex<FxHashMap<(crate::code::Pc, bool), Option<fate::Fate>>>,
    owners: owners::Owners,
    eternal_top: AtomicU32,
    code_top: AtomicU32,
    has_filters: AtomicBool,
    /// The addresses of the statics marked `@FilterField`, each with whether it holds a reference.
    pub(crate) filtered_statics: boxcar::Vec<(u32, bool)>,
}

/// A worker that panics ends the run, so a poisoned lock guards nothing that is used again.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Program {
    pub(crate) fn new(sources: &Sources<'_>, settings: Settings, tailor: Tailor) -> Result<Program, Fault> {
        let finder = finder::Finder::open(sources)?;
        let mut program = Program {
            settings,
            release: finder.release,
            tailor,
            activity: Activity::default(),
            known: Known::default(),
            classes: boxcar::Vec::new(),
            methods: boxcar::Vec::new(),
            locations: (0..Site::FIRST_FREE).map(|_| LocationInfo::default()).collect(),
            loader: Mutex::new(load::Loader::new(finder)),
            literals: Mutex::default(),
            kept_strings: Mutex::default(),
            late_literals: AtomicU32::new(0),
            generated: Mutex::default(),
            versions: Default::default(),
            compression: Default::default(),
            context_sites: Mutex::default(),
            fates: Mutex::default(),
            owners: owners::Owners::default(),
            // Address 0 is null.
            eternal_top: AtomicU32::new(4),
            code_top: AtomicU32::new(0),
            has_filters: AtomicBool::new(false),
            filtered_statics: boxcar::Vec::new(),
        };
        program.known = Known::load(&program)?;
        Ok(program)
    }

    /// The Java release of the class library.
    pub fn release(&self) -> u16 {
        self.release
    }

    #[inline]
    pub fn class(&self, id: ClassId) -> &Class {
        &self.classes[id.0 as usize]
    }

    #[inline]
    pub fn method(&self, id: MethodId) -> &Method {
        &self.methods[id.0 as usize]
    }

    /// Whether any class loaded so far has a `@FilterField`.
    #[inline]
    pub(crate) fn has_filters(&self) -> bool {
        self.has_filters.load(Ordering::Acquire)
    }

    /// The classes loaded so far.
    pub fn classes(&self) -> impl Iterator<Item = &Class> {
        self.classes.iter().map(|(_, class)| class)
    }

    pub fn method_count(&self) -> usize {
        self.methods.count()
    }

    /// `package.Class.method`.
    pub fn method_name(&self, method: &Method) -> String {
        format!("{}.{}", self.class(method.class).dotted_name(), method.name)
    }

    /// `package.Class.field`.
    pub fn field_name(&self, field: &Field) -> String {
        format!("{}.{}", self.class(field.class).dotted_name(), field.name)
    }

    /// The field that `location` stands for, if it is one.
    pub(crate) fn is_lock_owner(&self, location: Location) -> bool {
        self.field_of(location).is_some_and(|field| {
            (self.class(field.class).name.as_str(), field.name.as_str()) == crate::jdk::LOCK_OWNER
        })
    }

    pub fn field_of(&self, location: Location) -> Option<&Field> {
        self.location(location).field.map(|(class, index)| &self.class(class).fields[index as usize])
    }

    /// Reserves an address that is the same in every worker and every state.
    pub(crate) fn reserve_eternal(&self, words: u32) -> Result<Ref, Fault> {
        let address = self.eternal_top.fetch_add(words, Ordering::Relaxed);
        if u64::from(address) + u64::from(words) > u64::from(ETERNAL_WORDS) {
            let mebibytes = ETERNAL_WORDS >> 17;
            return Err(Fault::Limit(format!("classes and interned strings take more than {mebibytes} MiB")));
        }
        Ok(Ref(address))
    }

    pub(crate) fn eternal_top(&self) -> u32 {
        self.eternal_top.load(Ordering::Relaxed).min(ETERNAL_WORDS)
    }

    /// The address of a lasting string with this content, which with its array takes `words`.
    pub(crate) fn reserve_string(&self, text: &[u16], is_interned: bool, words: u32) -> Result<Ref, Fault> {
        let mut literals = locked(if is_interned { &self.literals } else { &self.kept_strings });
        if let Some(&Some(address)) = literals.get(text) {
            return Ok(address);
        }
        let address = self.reserve_eternal(words)?;
        if literals.insert(text.to_vec(), Some(address)).is_some() {
            self.late_literals.fetch_add(1, Ordering::Relaxed);
        }
        Ok(address)
    }

    /// False if it is one already. If it becomes one, [`Self::late_literals`] rises.
    pub(crate) fn assume_no_literal(&self, text: &[u16]) -> bool {
        locked(&self.literals).entry(text.to_vec()).or_default().is_none()
    }

    /// When this rises, all that has been run is wrong, the setup included.
    #[inline]
    pub(crate) fn late_literals(&self) -> usize {
        self.late_literals.load(Ordering::Relaxed) as usize
    }

    pub(crate) fn new_site(&self, info: LocationInfo) -> Site {
        Site::numbered(self.locations.push(info))
    }

    /// One site for all the objects that are made in the same context, such as under the same calls.
    pub(crate) fn site_in_context(&self, context: Vec<u32>, is_users_variable: bool) -> Site {
        let new_site = || self.new_site(LocationInfo { is_users_variable, ..LocationInfo::default() });
        *locked(&self.context_sites).entry(context).or_insert_with(new_site)
    }

    pub(crate) fn location(&self, location: Location) -> &LocationInfo {
        &self.locations[location.site_number()]
    }

    /// Whether so much room for classes and literals is left that another check may use this program.
    pub fn has_room_for_more(&self) -> bool {
        self.eternal_top() < ETERNAL_WORDS / 2
    }

    /// The first method of the class that `generate` defines, which it does once for each `key` in a `scope`.
    pub(crate) fn generated(
        &self,
        scope: Option<ClassId>,
        key: String,
        generate: impl FnOnce() -> Result<Definition, Fault>,
    ) -> Result<&Method, Fault> {
        self.generated_over(scope, key, &[], generate)
    }

    /// The same, for a class whose `supertypes` may come from several loaders.
    pub(crate) fn generated_over(
        &self,
        scope: Option<ClassId>,
        key: String,
        supertypes: &[&Class],
        generate: impl FnOnce() -> Result<Definition, Fault>,
    ) -> Result<&Method, Fault> {
        let (mut generated, key) = (locked(&self.generated), (scope, key));
        if let Some(&method) = generated.get(&key) {
            return Ok(self.method(method));
        }
        let method = self.add_generated(scope, supertypes, generate()?)?.methods[0];
        generated.insert(key, method);
        Ok(self.method(method))
    }
}
