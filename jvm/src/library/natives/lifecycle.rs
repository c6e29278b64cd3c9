//! Starting up, class initialisation, failures and the end of the program.

use interleaf_classfile::Origin;
use interleaf_classfile::arithmetic::Word;

use super::threads::own;
use super::{NOTHING, Table};
use crate::exec::{Env, Refusal};
use crate::ids::{ClassId, Ref};
use crate::operation::{Flow, OnClass, OnRun, OnSelf, Operation, Stop};
use crate::program::{Position, VM};

pub const NATIVES: Table = &[
    (
        VM,
        &[
            ("attachMain", native!(attach_main)),
            ("booted", native!(|env| if env.watches_main_alone() { env.leave_setup() } else { Ok(()) })),
            ("callEntry", native!(|env| Err::<(), _>(Stop::tail_call(env.entry(), &[])))),
            ("ensureInitialized", native!(|env, class: Ref| env.require_initialized(class.non_null()?))),
            ("beginInitializing", native!(begin_initializing)),
            ("endInitializing", native!(end_initializing)),
            ("initializedBefore", native!(initialized_before)),
            ("runInitializer", native!(run_initializer)),
            ("callQueried", native!(|env| Err::<(), _>(env.queried_call()))),
            ("answer", native!(|env, result: u64| Err::<(), _>(env.answer_query(Ok(result))))),
            ("refuse", native!(refuse)),
            ("passesToHandler", native!(|env| Ok(env.program().settings.pass_uncaught_handler))),
            ("leaveSetup", native!(|env| env.leave_setup())),
            ("fail", native!(fail)),
            ("checkExit", native!(check_exit)),
            ("changeSetting", native!(|env| env.commit(Operation::Run(OnRun::ChangeSetting)))),
            ("halt", native!(|env| env.commit(Operation::Run(OnRun::Halt)))),
            ("print", native!(|env, text: Ref, ends_line: bool| env.print(text, ends_line))),
        ],
    ),
    (
        "jdk/internal/misc/VM",
        &[
            ("initialize", NOTHING),
            ("initializeFromArchive", NOTHING),
            ("getSavedProperty", native!(saved_property)),
            // Fully booted.
            ("initLevel()I", native!(|_| Ok(4))),
            ("isBooted", native!(|_| Ok(true))),
            ("isModuleSystemInited", native!(|_| Ok(true))),
        ],
    ),
    (
        "jdk/internal/misc/CDS",
        &[
            ("isDumpingClassList0", NOTHING),
            ("isDumpingArchive0", NOTHING),
            ("isSharingEnabled0", NOTHING),
            ("getCDSConfigStatus", NOTHING),
            ("initializeFromArchive", NOTHING),
            ("getRandomSeedForDumping", native!(|env| Ok(super::surroundings::salt(env) | 1))),
        ],
    ),
];

/// Makes main's `Thread`, whose constructor asks for the current thread: itself.
fn attach_main(env: &mut Env<'_, '_>, thread: Ref, group: Ref, name: Ref) -> Flow<()> {
    const NORMAL_PRIORITY: u64 = 5;
    let class = env.objects().class_of(thread);
    if let Some(priority) = class.declared_field("priority") {
        env.make().init(thread, priority, NORMAL_PRIORITY);
    }
    own(env, OnSelf::Attach(thread))?;
    let constructor =
        env.program().named_method(&class.name, "<init>(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")?;
    Err(Stop::tail_call(constructor.id, &[thread, group, name].map(Word::word)))
}

fn begin_initializing(env: &mut Env<'_, '_>, class: Ref) -> Flow<u64> {
    env.commit(Operation::Class(class, OnClass::AwaitInitializer))?;
    env.commit(Operation::Class(class, OnClass::BeginInitializing))
}

fn end_initializing(env: &mut Env<'_, '_>, mirror: Ref, failure: Ref) -> Flow<u64> {
    let class = env.objects().mirrored(mirror);
    // On a real JVM the library's initialisers succeed, so this is our gap and not the program's.
    if !class.runs_users_initializer && !failure.is_null() {
        let (class, cause) = (class.dotted_name(), env.thrown(failure, None));
        return Err(Stop::unsupported(format!("{class} cannot be initialised here: {cause}\nIt was needed")));
    }
    env.commit(Operation::Class(mirror, OnClass::EndInitializing { has_failed: !failure.is_null() }))
}

fn initialized_before(env: &mut Env<'_, '_>, class: Ref) -> Flow<Ref> {
    let (program, class) = (env.program(), env.objects().mirrored(class));
    let mut before = program.initialized_before(class);
    // One of the user's takes its turn even if it has nothing to run, since a thread can be stuck in it.
    let inherits_work =
        |id: &ClassId| program.class(*id).origin == Origin::User && program.class(*id).has_initializer();
    if let (Some(first), Some(superclass)) = (before.first_mut(), class.superclass.filter(inherits_work)) {
        *first = superclass;
    }
    let mirrors =
        before.into_iter().map(|class| env.mirror(program.class(class))).collect::<Result<Vec<_>, _>>()?;
    env.make().refs("java/lang/Class", &mirrors)
}

fn run_initializer(env: &mut Env<'_, '_>, class: Ref) -> Flow<()> {
    env.objects()
        .mirrored(class)
        .initializer
        .map_or(Ok(()), |initializer| Err(Stop::tail_call(initializer, &[])))
}

fn refuse(env: &mut Env<'_, '_>, exception: Ref) -> Flow<()> {
    Err(env.answer_query(Err(Refusal::Throws(env.thrown(exception, None).to_string()))))
}

/// Takes a chain of exceptions, and their texts.
fn fail(env: &mut Env<'_, '_>, exceptions: Ref, texts: Ref) -> Flow<()> {
    let objects = env.objects();
    let chain =
        objects.refs(exceptions).zip(objects.refs(texts)).take_while(|(exception, _)| !exception.is_null());
    let chain = chain.map(|(exception, text)| env.thrown(exception, Some(objects.string(text)))).collect();
    Err(env.fail(chain))
}

/// Whether the user's code that made the running call may narrow the search.
pub(super) fn is_trusted(env: &Env<'_, '_>) -> bool {
    let caller = env.stack().callers().find(Position::is_users);
    caller.is_none_or(|caller| (env.program().settings.trusted)(&caller.class.dotted_name()))
}

fn check_exit(env: &mut Env<'_, '_>, status: i32) -> Flow<()> {
    if is_trusted(env) {
        let settings = &env.program().settings;
        let is_failure = (status != 0 || settings.is_test) && settings.observed.exits;
        if is_failure { env.fail_to_exit(status) } else { Ok(()) }
    } else {
        Err(Stop::raise("java/lang/SecurityException", "only the harness may end the program"))
    }
}

/// The library asks for tuning options, and for the name of the system.
fn saved_property(env: &mut Env<'_, '_>, key: Ref) -> Flow<Ref> {
    match env.objects().string(key).as_str() {
        name if name == "os.name" || env.program().settings.system_properties.contains_key(name) => {}
        // Otherwise it prints a warning about the caller's jar.
        "sun.misc.unsafe.memory.access" => return Ok(env.eternal().interned("allow")?),
        _ => return Ok(Ref::NULL),
    }
    let getter = env
        .program()
        .named_method("java/lang/System", "getProperty(Ljava/lang/String;)Ljava/lang/String;")?;
    Err(Stop::tail_call(getter.id, &[key.word()]))
}
