//! Runs the binary and the JDK's tools as a user would.

use std::ffi::OsStr;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fmt, fs};

use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub const BINARY: &str = env!("CARGO_BIN_EXE_interleaf");

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The binary, ready to run in the repository's root with a cache of the tests' own.
pub fn command() -> Command {
    let mut command = Command::new(BINARY);
    command.current_dir(repository("")).env_remove("RUST_LOG").stdin(Stdio::null());
    command.env("INTERLEAF_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command
}

/// Runs the binary in the repository's root.
pub fn interleaf(arguments: &[&str]) -> Run {
    Run::of(command().args(arguments))
}

/// A tool, such as `javac`, of the JDK that the binary will use.
pub fn jdk_tool(name: &str) -> Command {
    Command::new(env::var_os("JAVA_HOME").map_or(name.into(), |home| Path::new(&home).join("bin").join(name)))
}

/// The release of that JDK, such as 17.
pub fn jdk_release() -> u32 {
    static RELEASE: LazyLock<u32> = LazyLock::new(|| {
        let banner = Run::of(jdk_tool("javac").arg("-version")).stdout;
        banner.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok()).unwrap()
    });
    *RELEASE
}

/// The jars of these `group:artifact:version` coordinates and of their dependencies. Maven is asked once.
pub fn maven_class_path(coordinates: &[&str]) -> Vec<PathBuf> {
    let listing = Path::new(env!("CARGO_TARGET_TMPDIR")).join(coordinates.concat().replace([':', '.'], ""));
    let read = || Some(Vec::from_iter(env::split_paths(&fs::read_to_string(&listing).ok()?)));
    read().filter(|jars| jars.iter().all(|jar| jar.is_file())).unwrap_or_else(|| {
        let fields = |coordinate: &str| {
            let tags = ["groupId", "artifactId", "version"].into_iter().zip(coordinate.split(':'));
            String::from_iter(tags.map(|(tag, value)| format!("<{tag}>{value}</{tag}>")))
        };
        let needs = String::from_iter(
            coordinates.iter().map(|one| format!("<dependency>{}</dependency>", fields(one))),
        );
        let own = fields("test:test:1");
        let pom = format!(
            "<project><modelVersion>4.0.0</modelVersion>{own}<dependencies>{needs}</dependencies></project>"
        );
        let project = Scratch::with(&[("pom.xml", &pom)]);
        let mut maven = Command::new(which::which("mvn").unwrap());
        maven.current_dir(project.path("")).args(["--batch-mode", "--quiet", "dependency:build-classpath"]);
        Run::of(maven.arg(format!("-Dmdep.outputFile={}", listing.display()))).has_status(0);
        read().unwrap()
    })
}

/// A class `Main` whose `main` has this body.
pub fn main_class(body: &str) -> String {
    format!("public class Main {{ public static void main(String[] a) throws Exception {{ {body} }} }}")
}

/// Sends a signal, such as `TERM`, once the process has printed a line with `cue`. Gives the rest of its run.
#[cfg(unix)]
pub fn signalled(command: &mut Command, cue: &str, signal: &str) -> Run {
    use std::io::{self, BufRead, BufReader};

    let (reader, writer) = io::pipe().unwrap();
    let mut child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    // The command holds the pipe open.
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut output = BufReader::new(reader);
    assert!((&mut output).lines().any(|line| line.unwrap().contains(cue)), "it never said {cue}");
    Run::of(Command::new("kill").args([format!("-{signal}"), child.id().to_string()])).has_status(0);
    let stdout = io::read_to_string(output).unwrap();
    Run { status: child.wait().unwrap().code().unwrap_or(-1), stdout, stderr: String::new() }
}

/// A finished process. Its assertions show all its output when they fail.
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn has_status(&self, status: i32) -> &Self {
        assert!(self.status == status, "expected status {status}, but got {self}");
        self
    }

    /// Asserts that either stream holds `text`, however its lines were wrapped.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.holds(text), "expected {text:?}, but got {self}");
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(!self.holds(text), "did not expect {text:?}, but got {self}");
        self
    }

    fn holds(&self, text: &str) -> bool {
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        [&self.stdout, &self.stderr].iter().any(|stream| squeezed(stream).contains(&squeezed(text)))
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "status {}\n{}{}", self.status, self.stderr, self.stdout)
    }
}

/// The `data` of a JSON report's section.
pub fn section<'a>(report: &'a serde_json::Value, title: &str) -> &'a serde_json::Value {
    let found = report["sections"].as_array().unwrap().iter().find(|section| section["title"] == title);
    &found.unwrap_or_else(|| panic!("no section {title} in {report:#}"))["data"]
}

/// A folder that is removed after the test.
pub struct Scratch(TempDir);

impl Scratch {
    /// A folder that holds these files, given by name and text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::Builder::new().prefix("interleaf test ").tempdir().unwrap());
        for (name, text) in files {
            scratch.write(name, text);
        }
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Writes a zip file or jar of these files, given by name and contents.
    pub fn zip(&self, name: &str, files: &[(&str, &[u8])]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, contents) in files {
            zip.start_file(*name, SimpleFileOptions::default()).unwrap();
            zip.write_all(contents).unwrap();
        }
        fs::read(self.write(name, zip.finish().unwrap().into_inner())).unwrap()
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: impl AsRef<Path>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, ready to run in this folder, with a cache that goes away with it.
    pub fn command(&self) -> Command {
        let mut command = command();
        command.current_dir(self.path("")).env("INTERLEAF_CACHE", self.path(".cache"));
        command
    }

    pub fn interleaf(&self, arguments: &[&str]) -> Run {
        Run::of(self.command().args(arguments))
    }

    /// Also gives the JSON report. `arguments` may begin with a command.
    pub fn interleaf_json(&self, arguments: &[&str]) -> (Run, serde_json::Value) {
        let (first, rest) = arguments.split_at(usize::from(arguments[0] == "mutate"));
        let run = self.interleaf(&[first, &["--json", "report.json"], rest].concat());
        (run, serde_json::from_str(&self.read("report.json")).unwrap())
    }

    /// Compiles `sources` against the API jar, into the folder `classes`.
    pub fn javac(&self, classes: &str, sources: &[impl AsRef<OsStr>]) {
        self.compile(classes, &[], sources);
    }

    /// The same against more jars, into the folder named `classes`. Gives the class path of the program.
    pub fn javac_against(&self, jars: &[PathBuf], sources: &[impl AsRef<OsStr>]) -> String {
        self.compile("classes", jars, sources);
        env::join_paths([&["classes".into()], jars].concat()).unwrap().into_string().unwrap()
    }

    fn compile(&self, classes: &str, jars: &[PathBuf], sources: &[impl AsRef<OsStr>]) {
        self.interleaf(&["api-jar"]).has_status(0);
        let class_path = env::join_paths([&["interleaf-api.jar".into()], jars].concat()).unwrap();
        let flags = ["-J-XX:TieredStopAtLevel=1", "-g", "-encoding", "UTF-8", "-d", classes, "-cp"];
        let mut javac = jdk_tool("javac");
        Run::of(javac.current_dir(self.path("")).args(flags).arg(class_path).args(sources)).has_status(0);
    }
}
