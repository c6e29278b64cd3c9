//! Has Maven or Gradle compile a project, and asks it for the class path and the system properties of the tests.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use interleaf_scheduler::Fault;
use quick_xml::Reader;
use quick_xml::events::Event;

use super::project::nearest_module;
use super::{junit, shown};

const MAVEN_DEPENDENCIES: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1";
const GRADLE_SCRIPT: &str = include_str!("describe.gradle");

/// Lines of the tool's output that a failure quotes.
const QUOTED_LINES: usize = 30;

#[derive(Clone, Debug, Default)]
pub(crate) struct Build {
    pub class_path: Vec<PathBuf>,
    pub properties: Vec<(String, String)>,
}

/// For the project that the working directory lies in.
pub(crate) fn ask(note: &dyn Fn(&str)) -> Result<Build, Fault> {
    let module = nearest_module(Path::new(".")).ok_or_else(|| {
        Fault::BadInput("--build needs a pom.xml or a build.gradle in this folder or above it".into())
    })?;
    let scratch = tempfile::tempdir()
        .map_err(|error| Fault::BadInput(format!("cannot make a temporary folder: {error}")))?;
    let is_maven = module.join("pom.xml").is_file();
    let tool = Tool::find(&module, if is_maven { ["mvnw", "mvn"] } else { ["gradlew", "gradle"] })?;
    note(&format!("asking {} for the class path", shown(&tool.program)));
    if is_maven { ask_maven(&tool, scratch.path()) } else { ask_gradle(&tool, scratch.path()) }
}

struct Tool<'a> {
    program: PathBuf,
    module: &'a Path,
}

impl<'a> Tool<'a> {
    /// The project's wrapper, or else the command on the path.
    fn find(module: &'a Path, [wrapper, command]: [&str; 2]) -> Result<Self, Fault> {
        let own = module.ancestors().find_map(|folder| which::which_in(wrapper, Some(folder), folder).ok());
        let program = own.or_else(|| which::which(command).ok());
        let missing =
            || Fault::BadInput(format!("--build needs {wrapper} in the project, or {command} on the path"));
        Ok(Self { program: program.ok_or_else(missing)?, module })
    }

    fn run(&self, arguments: &[&str]) -> Result<(), Fault> {
        let name = shown(&self.program);
        let output = Command::new(&self.program)
            .args(arguments)
            .current_dir(self.module)
            .stdin(Stdio::null())
            .output();
        let output = output.map_err(|error| Fault::BadInput(format!("cannot run {name}: {error}")))?;
        if output.status.success() {
            return Ok(());
        }
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let lines: Vec<_> = text.lines().take(QUOTED_LINES).collect();
        Err(Fault::BadInput(format!("{name} failed:\n{}", lines.join("\n"))))
    }
}

fn read(file: &Path) -> Result<String, Fault> {
    fs::read_to_string(file)
        .map_err(|error| Fault::BadInput(format!("the build tool gave no class path: {error}")))
}

fn ask_maven(maven: &Tool, scratch: &Path) -> Result<Build, Fault> {
    let (listing, model) = (scratch.join("classpath"), scratch.join("pom.xml"));
    maven.run(&[
        "--batch-mode",
        "--quiet",
        "--non-recursive",
        "test-compile",
        &format!("{MAVEN_DEPENDENCIES}:build-classpath"),
        &format!("-Dmdep.outputFile={}", listing.display()),
        "-DoutputEncoding=UTF-8",
        "org.apache.maven.plugins:maven-help-plugin:3.5.1:effective-pom",
        &format!("-Doutput={}", model.display()),
    ])?;
    let mut build = read_model(&read(&model)?)?;
    build.class_path.retain(|folder| folder.is_dir());
    build.class_path.extend(env::split_paths(&read(&listing)?).filter(|entry| entry.exists()));
    for part in junit::missing_parts(&build.class_path)
        .unwrap_or_default()
        .iter()
        .filter(|part| part.in_repository().is_none())
    {
        let artifact = format!("-Dartifact={}", part.coordinates());
        maven.run(&[
            "--batch-mode",
            "--quiet",
            "--non-recursive",
            &format!("{MAVEN_DEPENDENCIES}:get"),
            &artifact,
        ])?;
    }
    Ok(build)
}

/// The folders of classes in an effective POM, and the properties that it gives to Surefire.
fn read_model(pom: &str) -> Result<Build, Fault> {
    let (mut reader, mut build) = (Reader::from_str(pom), Build::default());
    let (mut path, mut text, mut plugin) = (Vec::<String>::new(), String::new(), String::new());
    let malformed =
        |error: quick_xml::Error| Fault::BadInput(format!("cannot read Maven's effective POM: {error}"));
    loop {
        match reader.read_event().map_err(malformed)? {
            Event::Eof => return Ok(build),
            Event::Start(tag) => {
                path.push(String::from_utf8_lossy(tag.name().as_ref()).into_owned());
                text.clear();
            }
            Event::Text(part) => text += &String::from_utf8_lossy(&part),
            Event::GeneralRef(name) => {
                text += &quick_xml::escape::unescape(&format!("&{};", String::from_utf8_lossy(&name)))
                    .unwrap_or_default();
            }
            Event::End(_) => {
                let is_surefire = plugin == "maven-surefire-plugin";
                match path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                    ["project", "build", "testOutputDirectory"] => {
                        build.class_path.insert(0, text.trim().into())
                    }
                    ["project", "build", "outputDirectory"] => build.class_path.push(text.trim().into()),
                    ["project", "build", "plugins", "plugin", "artifactId"] => plugin.clone_from(&text),
                    ["project", "properties", "argLine"] => build.properties.extend(definitions_in(&text)),
                    ["project", "build", "plugins", "plugin", "configuration", ref rest @ ..]
                        if is_surefire =>
                    {
                        match *rest {
                            ["systemPropertyVariables", name] => {
                                build.properties.push((name.into(), text.trim().into()))
                            }
                            ["argLine"] => build.properties.extend(definitions_in(&text)),
                            _ => {}
                        }
                    }
                    _ => {}
                }
                path.pop();
            }
            _ => {}
        }
    }
}

/// The `-D` words among the arguments of a JVM.
fn definitions_in(line: &str) -> impl Iterator<Item = (String, String)> {
    shlex::split(&line.replace('\\', "\\\\"))
        .unwrap_or_default()
        .into_iter()
        .filter_map(|word| definition(&word))
}

/// The name and the value in a word such as `-Dsize=3`.
pub(crate) fn definition(word: &str) -> Option<(String, String)> {
    let (name, value) = word.strip_prefix("-D").map(|rest| rest.split_once('=').unwrap_or((rest, "")))?;
    (!name.is_empty()).then(|| (name.into(), value.into()))
}

fn ask_gradle(gradle: &Tool, scratch: &Path) -> Result<Build, Fault> {
    let (script, answer) = (scratch.join("describe.gradle"), scratch.join("build.json"));
    crate::report::write_file(&script, GRADLE_SCRIPT)?;
    let output = format!("-Pinterleaf.output={}", answer.display());
    gradle.run(&[
        "--quiet",
        "--init-script",
        &script.display().to_string(),
        &output,
        "describeForInterleaf",
    ])?;
    let (class_path, words): (Vec<PathBuf>, Vec<String>) = serde_json::from_str(&read(&answer)?)
        .map_err(|error| Fault::BadInput(format!("cannot read Gradle's answer: {error}")))?;
    Ok(Build { class_path, properties: words.iter().filter_map(|word| definition(word)).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_gives_its_folders_and_the_properties_of_surefire_alone() {
        let plugin = |name, configuration| {
            format!(
                "<plugin><artifactId>{name}</artifactId><configuration>{configuration}</configuration></plugin>"
            )
        };
        let surefire = plugin(
            "maven-surefire-plugin",
            "<argLine>-Xmx1g \"-Dwho=a b\" -Dflag</argLine><systemPropertyVariables><size>1 &lt; 2</size></systemPropertyVariables>",
        );
        let other = plugin("maven-failsafe-plugin", "<argLine>-Dother=1</argLine>");
        let build = read_model(&format!(
            "<project><build><outputDirectory>main</outputDirectory><testOutputDirectory>test</testOutputDirectory>\
             <plugins>{surefire}{other}</plugins></build></project>"
        ))
        .unwrap();
        assert_eq!(build.class_path, [Path::new("test"), Path::new("main")]);
        let properties: Vec<_> =
            build.properties.iter().map(|(name, value)| format!("{name}={value}")).collect();
        assert_eq!(properties, ["who=a b", "flag=", "size=1 < 2"]);
    }
}
