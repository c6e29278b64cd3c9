//! Reads a jcstress test from its annotations. Their own classes need not be on the class path.

use interleaf_classfile::descriptor::class_name;
use interleaf_classfile::{AccessFlags, Annotation, AnnotationValue, Body, Signature};
use interleaf_scheduler::Fault;

use super::{Class, Entry, Method, Program};

/// The Java code that runs a test.
pub(crate) const STRESS_DRIVER: &str = "interleaf/vm/Stress";

pub struct StressTest<'p> {
    pub class: &'p Class,
    /// One for each id of each `@Outcome`, in the order in which they are tried.
    pub expectations: Vec<Expectation>,
    pub(crate) actors: Vec<&'p Method>,
    /// The `@Signal` in `Termination` mode, and otherwise the `@Arbiter`.
    pub(crate) last: Option<&'p Method>,
    pub(crate) is_termination: bool,
    pub(crate) state: Option<&'p Class>,
    pub(crate) result: Option<&'p Class>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    /// An outcome or a regular expression. An empty one stands for all other outcomes.
    pub id: String,
    pub expect: Expect,
    pub description: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Acceptable,
    Interesting,
    Forbidden,
}

/// What a method of a test may ask for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Argument {
    State,
    Result,
    ActorThread,
}

impl<'p> StressTest<'p> {
    /// The test that `entry` names: its class, or one nested in it, which the first argument selects.
    pub fn of(program: &'p Program, entry: &Entry) -> Result<Option<Self>, Fault> {
        if entry.method.is_some() {
            return Ok(None);
        }
        let class = program.load(&entry.class.replace('.', "/"))?;
        let has_main = program
            .lineage(class)
            .flat_map(|class| program.methods_of(class))
            .any(|method| method.name == "main");
        let class = match annotation(class, "JCStressTest") {
            Some(_) => Some(class),
            None if has_main => None,
            None => nested_test(program, class, entry.arguments.first())?,
        };
        class.map(|class| Self::read(program, class)).transpose()
    }

    fn read(program: &'p Program, class: &'p Class) -> Result<Self, Fault> {
        let marked =
            |name| program.methods_of(class).filter(|method| is_marked(method, name)).collect::<Vec<_>>();
        let is_termination =
            annotation(class, "JCStressTest").is_some_and(|test| test.text("value") == Some("Termination"));
        let meta = annotation(class, "JCStressMeta");
        let meta = meta.and_then(|meta| Some(program.load(class_name(meta.text("value")?)))).transpose()?;
        let (actors, lasts) = (marked("Actor"), marked(if is_termination { "Signal" } else { "Arbiter" }));
        let mut test = StressTest {
            class,
            expectations: meta
                .into_iter()
                .chain([class])
                .flat_map(|class| expectations(program, class))
                .collect(),
            actors,
            last: lasts.first().copied(),
            is_termination,
            state: annotation(class, "State").map(|_| class),
            result: None,
        };
        for method in test.actors.iter().chain(&lasts).copied().collect::<Vec<_>>() {
            for (argument, class) in test.parameters(program, method)? {
                let known = match argument {
                    Argument::State => &mut test.state,
                    Argument::Result => &mut test.result,
                    Argument::ActorThread => continue,
                };
                if known.get_or_insert(class).id != class.id {
                    return Err(
                        test.refusal("uses more than one @State class, or more than one @Result class")
                    );
                }
            }
        }
        let mut made = [Some(class), test.state, test.result].into_iter().flatten();
        if let Some(class) = made.find(|class| program.declared_method(class, "<init>", "()V").is_none()) {
            let name = class.dotted_name();
            return Err(test.refusal(&format!(
                "needs a constructor without parameters in {name}. A nested class must be static"
            )));
        }
        Err(test.refusal(match (is_termination, test.actors.len(), lasts.len()) {
            (true, 1, 1) => return Ok(test),
            (true, ..) => "is in Termination mode, and so needs one @Actor method and one @Signal method",
            (false, 0, _) => "has no @Actor method",
            (false, _, 2..) => "has more than one @Arbiter method",
            (false, ..) if test.result.is_none() => "has no method that takes a @Result, such as II_Result",
            (false, ..) => return Ok(test),
        }))
    }

    pub(crate) fn parameters(
        &self,
        program: &'p Program,
        method: &Method,
    ) -> Result<Vec<(Argument, &'p Class)>, Fault> {
        let signature = Signature::parse(&method.descriptor).map_err(Fault::BadInput)?;
        let parameter = |descriptor: &&str| {
            let class = program.load(class_name(descriptor))?;
            let argument = if annotation(class, "State").is_some() {
                Argument::State
            } else if !self.is_termination && annotation(class, "Result").is_some() {
                Argument::Result
            } else if self.is_termination && class.name == "java/lang/Thread" {
                Argument::ActorThread
            } else {
                let other = if self.is_termination { "the actor's Thread" } else { "a @Result" };
                let (method, class) = (&method.name, class.dotted_name());
                return Err(self.refusal(&format!(
                    "cannot give {method}() its {class}, which is neither a @State nor {other}"
                )));
            };
            Ok((argument, class))
        };
        signature.parameters.iter().map(parameter).collect()
    }

    fn refusal(&self, cause: &str) -> Fault {
        Fault::BadInput(format!("the jcstress test {} {cause}.", self.class.dotted_name()))
    }
}

/// `None` if no class in `outer` is a test.
fn nested_test<'p>(
    program: &'p Program,
    outer: &Class,
    wanted: Option<&String>,
) -> Result<Option<&'p Class>, Fault> {
    let prefix = format!("{}$", outer.name);
    let mut tests = Vec::new();
    for nested in outer.attributes().nested_classes() {
        let Some(name) = nested.name.strip_prefix(&prefix) else { continue };
        let class =
            program.find_class(&nested.name)?.filter(|class| annotation(class, "JCStressTest").is_some());
        tests.extend(class.map(|class| (name.replace('$', "."), class)));
    }
    tests.sort_by(|one, other| one.0.cmp(&other.0));
    let chosen = tests.iter().find(|(name, _)| wanted.map_or(tests.len() == 1, |wanted| wanted == name));
    if chosen.is_some() || tests.is_empty() {
        return Ok(chosen.map(|test| test.1));
    }
    let names: Vec<_> = tests.iter().map(|test| test.0.as_str()).collect();
    Err(Fault::BadInput(format!(
        "{} holds jcstress tests. Give the name of one as the argument: {}",
        outer.dotted_name(),
        names.join(", ")
    )))
}

/// A class inherits each of the two forms, one `@Outcome` and several, unless it has that form itself.
fn expectations(program: &Program, class: &Class) -> Vec<Expectation> {
    let inherited = |name| program.lineage(class).find_map(|class| annotation(class, name));
    let (several, single) = (inherited("Outcome$Outcomes"), inherited("Outcome"));
    let several = several.iter().flat_map(|holder| holder.array("value").unwrap_or_default());
    let mut expectations = Vec::new();
    for outcome in several.filter_map(AnnotationValue::as_annotation).chain(&single) {
        let ids = outcome
            .array("id")
            .map_or(vec![""], |ids| ids.iter().filter_map(AnnotationValue::as_text).collect());
        let expect = match outcome.text("expect") {
            Some("ACCEPTABLE") => Expect::Acceptable,
            Some("ACCEPTABLE_INTERESTING") => Expect::Interesting,
            _ => Expect::Forbidden,
        };
        let description = outcome.text("desc").unwrap_or_default();
        expectations.extend(ids.into_iter().map(|id| Expectation {
            id: id.into(),
            expect,
            description: description.into(),
        }));
    }
    expectations
}

fn annotation(class: &Class, name: &str) -> Option<Annotation> {
    among(class.file.as_ref()?.class_annotations(), name)
}

/// javac copies a method's annotations to its bridges.
fn is_marked(method: &Method, name: &str) -> bool {
    let Body::File(file, index) = &method.body else { return false };
    !method.flags.contains(AccessFlags::SYNTHETIC)
        && file.method_annotations().nth(*index).and_then(|all| among(all, name)).is_some()
}

fn among(annotations: Vec<Annotation>, name: &str) -> Option<Annotation> {
    let descriptor = format!("Lorg/openjdk/jcstress/annotations/{name};");
    annotations.into_iter().find(|annotation| annotation.descriptor == descriptor)
}
