//! What a program may learn of the host: properties, environment variables, resources and files.
//! All of it is taken to stay the same during a run, and none of it can be changed.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use interleaf_classfile::{ClassFile, Constant, Origin};

use super::{NOTHING, Table};
use crate::exec::Env;
use crate::ids::Ref;
use crate::operation::{Flow, Stop};
use crate::program::{Found, Program, Sandbox, is_jdk_module, read_limited};
use crate::reduce::Assumption;

const HOST: &str = "interleaf/vm/Host";

/// The results of `Host.fileSize` that are no size.
const MISSING: i64 = -1;
const FOLDER: i64 = -2;

pub const NATIVES: Table = &[
    (
        HOST,
        &[
            (
                "property",
                native!(|env, name: Ref| {
                    let value = property(env.program(), &env.objects().string(name));
                    value.map_or(Ok(Ref::NULL), |value| Ok(env.eternal().kept(&value)?))
                }),
            ),
            (
                "propertyNames",
                native!(|env| {
                    let given = env.program().settings.system_properties.keys().map(String::as_str);
                    new_strings(env, PROPERTIES.iter().map(|entry| entry.0).chain(given))
                }),
            ),
            (
                "environment",
                native!(|env| {
                    let is_hidden = hides(env, |_| true);
                    let pairs = std::env::vars_os().filter(|_| !is_hidden).flat_map(<[_; 2]>::from);
                    new_strings(env, pairs.map(|text| text.to_string_lossy().into_owned()))
                }),
            ),
            (
                "resourcePlaces",
                native!(|env, name: Ref| {
                    let places = resources(env, name)?;
                    new_strings(
                        env,
                        places
                            .iter()
                            .map(|found| if found.origin == Origin::User { &found.place } else { "" }),
                    )
                }),
            ),
            (
                "resource",
                native!(|env, name: Ref, place: u32| {
                    let found = resources(env, name)?;
                    env.make().bytes(&found[place as usize].bytes)
                }),
            ),
            (
                "providers",
                native!(|env, service: Ref| new_strings(
                    env,
                    providers(env.program(), &env.objects().mirrored(service).name)?
                )),
            ),
            (
                "fileSize",
                native!(|env, name: Ref| {
                    let path = path(env, name);
                    if env
                        .program()
                        .settings
                        .sandbox
                        .as_ref()
                        .is_some_and(|sandbox| sandbox.is_on_the_way(&path))
                        && path.is_dir()
                    {
                        return Ok(FOLDER);
                    }
                    Ok(match fs::metadata(&path) {
                        Ok(_) if hides_file(env, &path) => MISSING,
                        Ok(metadata) if metadata.is_dir() => FOLDER,
                        Ok(metadata) => metadata.len() as i64,
                        Err(_) => MISSING,
                    })
                }),
            ),
            ("fileTime", native!(|env, name: Ref| Ok(details(env, name, modified_millis).unwrap_or(0)))),
            ("fileMode", native!(|env, name: Ref| Ok(details(env, name, mode).unwrap_or(0o755)))),
            ("hasModule", native!(|env, name: Ref| Ok(is_jdk_module(&env.objects().string(name))))),
            ("readFile", native!(read_file)),
            (
                "listFolder",
                native!(|env, name: Ref| {
                    let folder = Some(path(env, name)).filter(|folder| !hides_file(env, folder));
                    let entries = folder.into_iter().flat_map(fs::read_dir).flatten().flatten();
                    new_strings(env, entries.map(|entry| entry.file_name().to_string_lossy().into_owned()))
                }),
            ),
            ("isBeforeSearch", native!(|env| Ok(env.is_in_setup()))),
            (
                "noteEmptyInput",
                native!(|env| {
                    env.rely_on(Assumption::EmptyInput);
                    Ok(())
                }),
            ),
            (
                "unsupported",
                native!(|env, message: Ref| Err::<(), _>(Stop::unsupported(env.objects().string(message)))),
            ),
        ],
    ),
    ("jdk/internal/misc/PreviewFeatures", &[("isPreviewEnabled", NOTHING)]),
    (
        "java/lang/Runtime",
        &[
            (
                "gc",
                native!(|env| {
                    env.rely_on(Assumption::NothingCollected);
                    Ok(())
                }),
            ),
            ("runFinalization", NOTHING),
            ("maxMemory", native!(|env| Ok(env.program().settings.max_heap_bytes as i64))),
            ("totalMemory", native!(|env| Ok(env.program().settings.max_heap_bytes as i64))),
            ("freeMemory", native!(|env| Ok(env.program().settings.max_heap_bytes as i64 / 2))),
        ],
    ),
];

type Property = (&'static str, fn(&Program) -> String);

const PROPERTIES: &[Property] = &[
    ("file.encoding", |_| "UTF-8".into()),
    ("file.separator", |_| std::path::MAIN_SEPARATOR.into()),
    ("java.class.path", |program| {
        let entries: Vec<_> = program.class_path().iter().map(|entry| text(entry)).collect();
        entries.join(PATH_SEPARATOR)
    }),
    ("java.class.version", |program| format!("{}.0", program.release() + 44)),
    ("java.home", |program| text(&program.jdk())),
    ("java.io.tmpdir", |_| text(&std::env::temp_dir())),
    ("java.library.path", |_| String::new()),
    ("java.runtime.name", |program| version_constant(program, "java_runtime_name")),
    ("java.runtime.version", |program| version_constant(program, "java_runtime_version")),
    ("java.specification.name", |_| "Java Platform API Specification".into()),
    ("java.specification.vendor", |_| "Oracle Corporation".into()),
    ("java.specification.version", |program| program.release().to_string()),
    ("java.vendor", |program| version_constant(program, "VENDOR")),
    ("java.version", |program| version_constant(program, "java_version")),
    ("java.vm.name", |_| "interleaf".into()),
    ("java.vm.specification.name", |_| "Java Virtual Machine Specification".into()),
    ("java.vm.specification.vendor", |_| "Oracle Corporation".into()),
    ("java.vm.specification.version", |program| program.release().to_string()),
    ("java.vm.vendor", |_| "interleaf".into()),
    ("java.vm.version", |_| env!("CARGO_PKG_VERSION").into()),
    // Otherwise a library that wants an agent starts a process to attach it.
    ("jdk.attach.allowAttachSelf", |_| "true".into()),
    ("line.separator", |_| "\n".into()),
    ("native.encoding", |_| "UTF-8".into()),
    ("os.arch", |_| std::env::consts::ARCH.replace("x86_64", "amd64")),
    ("os.name", |_| match std::env::consts::OS {
        "macos" => "Mac OS X".into(),
        name => name[..1].to_uppercase() + &name[1..],
    }),
    ("os.version", |_| "1.0".into()),
    ("path.separator", |_| PATH_SEPARATOR.into()),
    ("stderr.encoding", |_| "UTF-8".into()),
    ("stdin.encoding", |_| "UTF-8".into()),
    ("stdout.encoding", |_| "UTF-8".into()),
    ("sun.arch.data.model", |_| "64".into()),
    ("sun.jnu.encoding", |_| "UTF-8".into()),
    ("user.country", |_| "US".into()),
    ("user.dir", |program| own_folder_or(program, std::env::current_dir().ok())),
    ("user.home", |program| own_folder_or(program, std::env::home_dir())),
    ("user.language", |_| "en".into()),
    ("user.name", |_| "user".into()),
    ("user.timezone", |_| "UTC".into()),
];

const PATH_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

fn text(path: &Path) -> String {
    path.display().to_string()
}

fn own_folder_or(program: &Program, hosts: Option<PathBuf>) -> String {
    text(program.settings.sandbox.as_ref().map_or(&hosts.unwrap_or_default(), |sandbox| &sandbox.folder))
}

/// Whether there is a sandbox and it hides something, which the verdict then rests on.
fn hides(env: &Env<'_, '_>, is_hidden: impl FnOnce(&Sandbox) -> bool) -> bool {
    let hides = env.program().settings.sandbox.as_ref().is_some_and(is_hidden);
    if hides {
        env.rely_on(Assumption::HiddenHost);
    }
    hides
}

fn hides_file(env: &Env<'_, '_>, path: &Path) -> bool {
    hides(env, |sandbox| !sandbox.can_read(path))
}

fn resources(env: &Env<'_, '_>, name: Ref) -> Flow<Vec<Found>> {
    let mut found = env.program().resources(&env.objects().string(name))?;
    found.retain(|found| !found.file.as_ref().is_some_and(|file| hides_file(env, file)));
    Ok(found)
}

fn property(program: &Program, name: &str) -> Option<String> {
    let usual = || PROPERTIES.iter().find(|entry| entry.0 == name).map(|entry| entry.1(program));
    program.settings.system_properties.get(name).cloned().or_else(usual)
}

fn version_constant(program: &Program, name: &str) -> String {
    match program.named_field("java/lang/VersionProps", name).map(|field| &field.constant) {
        Ok(Some(Constant::String(units))) => String::from_utf16_lossy(units),
        _ => String::new(),
    }
}

fn new_strings(env: &mut Env<'_, '_>, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Flow<Ref> {
    let strings: Vec<_> =
        texts.into_iter().map(|text| env.make().string(text.as_ref())).collect::<Result<_, _>>()?;
    env.make().refs("java/lang/String", &strings)
}

fn path(env: &Env<'_, '_>, name: Ref) -> PathBuf {
    env.objects().string(name).into()
}

/// `None` for a folder that is only on the way to the sandbox.
fn details<T>(env: &Env<'_, '_>, name: Ref, read: fn(&Metadata) -> T) -> Option<T> {
    let (path, sandbox) = (path(env, name), env.program().settings.sandbox.as_ref());
    fs::metadata(&path)
        .ok()
        .filter(|_| sandbox.is_none_or(|sandbox| sandbox.can_read(&path)))
        .as_ref()
        .map(read)
}

fn modified_millis(file: &Metadata) -> u64 {
    let since_epoch = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since_epoch.unwrap_or_default().as_millis() as u64
}

#[cfg(unix)]
fn mode(file: &Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(file) & 0o777
}

#[cfg(not(unix))]
fn mode(file: &Metadata) -> u32 {
    if file.permissions().readonly() { 0o555 } else { 0o755 }
}

/// Null if it cannot be opened.
fn read_file(env: &mut Env<'_, '_>, name: Ref) -> Flow<Ref> {
    let path = path(env, name);
    if hides_file(env, &path) {
        return Ok(Ref::NULL);
    }
    if !path.is_file() {
        let path = path.display();
        return Err(Stop::unsupported(format!(
            "{path} is a device or a pipe. Give the program a plain file."
        )));
    }
    let Ok(file) = fs::File::open(&path) else { return Ok(Ref::NULL) };
    let bytes = read_limited(file)
        .map_err(|error| Stop::unsupported(format!("cannot read {}: {error}", path.display())))?;
    env.make().bytes(&bytes)
}

/// The classes with which the JDK's modules provide a service.
fn providers(program: &Program, service: &str) -> Flow<Vec<String>> {
    let modules =
        program.resources("module-info.class")?.into_iter().filter(|module| module.origin != Origin::User);
    let provided =
        |module: Found| ClassFile::parse(module.bytes, module.origin).ok()?.attributes().providers(service);
    Ok(modules.filter_map(provided).flatten().collect())
}
