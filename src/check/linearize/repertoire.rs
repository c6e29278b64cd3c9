//! The constructions and calls that scenarios are made of.

use std::collections::BTreeMap;

use interleaf_jvm::{
    AccessFlags, Class, Invocation, Method, Origin, Program, Signature, class_name, define_scenario,
};
use interleaf_listeners::Names;
use interleaf_scheduler::Fault;

use super::lincheck::{self, Marked};
use super::values::{Value, name_and_brackets, split};
use crate::Config;
use crate::config::keys;
use crate::spelling::nearest;

/// With more calls than this, not even two at a time could be searched.
const MOST_CALLS: usize = 1000;
const MOST_CONSTRUCTIONS: usize = 16;
const CONSTRUCTOR: &str = "<init>";

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub name: String,
    pub descriptor: String,
    pub arguments: Vec<Value>,
}

#[derive(Default)]
pub struct Repertoire {
    pub constructions: Vec<Call>,
    pub calls: Vec<Call>,
    /// The calls of each group that only one thread may make.
    pub groups: Vec<Vec<usize>>,
}

pub fn parameters(descriptor: &str) -> Vec<&str> {
    Signature::parse(descriptor).map(|signature| signature.parameters.to_vec()).unwrap_or_default()
}

/// As Java writes it, without its package.
fn type_name(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = class_name(element).rsplit(['/', '$']).next().unwrap_or_default();
    name.to_owned() + &"[]".repeat(descriptor.len() - element.len())
}

fn signature(class: &Class, method: &Method) -> String {
    let name = if method.name == CONSTRUCTOR {
        type_name(&format!("L{};", class.name))
    } else {
        method.name.clone()
    };
    format!(
        "{name}({})",
        Vec::from_iter(parameters(&method.descriptor).into_iter().map(type_name)).join(", ")
    )
}

/// Whether the compiler wrote `method` so that others can call one that is inherited from a hidden class.
fn exposes_inherited(program: &Program, method: &Method) -> bool {
    let superclasses = program.lineage(program.class(method.class)).skip(1);
    let mut hidden = superclasses.take_while(|class| !class.flags.contains(AccessFlags::PUBLIC));
    hidden.any(|class| {
        program.declared_method(class, &method.name, &method.descriptor).is_some_and(|inherited| {
            !inherited.flags.intersects(AccessFlags::SYNTHETIC | AccessFlags::ABSTRACT)
        })
    })
}

/// The constructors and instance methods that others can call, but for those of `Object`. Of two with one name, the
/// one with fewer parameters comes first, and then the one with more primitives.
fn members<'p>(program: &'p Program, class: &'p Class) -> Vec<&'p Method> {
    let hidden = AccessFlags::STATIC | AccessFlags::PRIVATE;
    let object = program.lineage(class).last().expect("a class is in its own lineage");
    let mut types: Vec<_> = program.lineage(class).collect();
    for index in 0.. {
        let Some(interfaces) = types.get(index).map(|class| &class.interfaces) else { break };
        types.extend(interfaces.iter().map(|&id| program.class(id)));
    }
    let mut members: Vec<&Method> = Vec::new();
    for method in types.into_iter().flat_map(|class| program.methods_of(class)) {
        let is_chosen = program
            .find_method(class, &method.name, &method.descriptor)
            .is_some_and(|found| found.id == method.id);
        let is_objects = program.declared_method(object, &method.name, &method.descriptor).is_some();
        let is_callable =
            if method.name == CONSTRUCTOR { method.class == class.id } else { is_chosen && !is_objects };
        let is_hidden = method.flags.intersects(hidden)
            || method.flags.contains(AccessFlags::SYNTHETIC) && !exposes_inherited(program, method)
            || method.is_injected
            || program.class(method.class).origin != Origin::User
                && !method.flags.contains(AccessFlags::PUBLIC);
        if is_callable && !is_hidden && members.iter().all(|known| known.id != method.id) {
            members.push(method);
        }
    }
    members.sort_by_cached_key(|method| {
        let parameters = parameters(&method.descriptor);
        (parameters.len(), parameters.iter().filter(|parameter| parameter.len() > 1).count())
    });
    members
}

impl Call {
    /// The first of `methods` that has this name and takes these arguments.
    fn fitting(
        program: &Program,
        methods: &[&Method],
        name: &str,
        arguments: &[Value],
    ) -> Result<Option<Call>, Fault> {
        for method in methods.iter().filter(|method| method.name == name) {
            let call = Call {
                name: name.into(),
                descriptor: method.descriptor.clone(),
                arguments: arguments.to_vec(),
            };
            if call.invocation(program)?.is_some() {
                return Ok(Some(call));
            }
        }
        Ok(None)
    }

    pub fn invocation(&self, program: &Program) -> Result<Option<Invocation>, Fault> {
        let parameters = parameters(&self.descriptor);
        let arguments = self
            .arguments
            .iter()
            .zip(&parameters)
            .map(|(value, parameter)| value.argument(program, parameter));
        let arguments = arguments
            .collect::<Result<Option<Vec<_>>, _>>()?
            .filter(|_| parameters.len() == self.arguments.len());
        Ok(arguments.map(|arguments| Invocation {
            name: self.name.clone(),
            descriptor: self.descriptor.clone(),
            arguments,
        }))
    }

    fn text(&self, name: &str) -> String {
        format!("{name}({})", Vec::from_iter(self.arguments.iter().map(Value::to_string)).join(", "))
    }
}

/// Reads what the keys and the annotations say of one class.
pub struct Reader<'a> {
    config: &'a Config,
    program: &'a Program,
    class: &'a Class,
    members: Vec<&'a Method>,
}

impl<'a> Reader<'a> {
    pub fn new(config: &'a Config, program: &'a Program, class: &'a Class) -> Result<Self, Fault> {
        if class.flags.intersects(AccessFlags::ABSTRACT | AccessFlags::INTERFACE) {
            return Err(Fault::BadInput(format!(
                "{} is abstract. Name a class that implements it.",
                class.dotted_name()
            )));
        }
        Ok(Reader { config, program, class, members: members(program, class) })
    }

    pub fn constructions(&self) -> Result<Vec<Call>, Fault> {
        let key = keys::LINEARIZE_CONSTRUCTOR;
        let constructors: Vec<_> =
            self.members.iter().copied().filter(|method| method.name == CONSTRUCTOR).collect();
        let known =
            Vec::from_iter(constructors.iter().map(|method| signature(self.class, method))).join(", ");
        if let Some(text) = self.config.get(key) {
            let call =
                Call::fitting(self.program, &constructors, CONSTRUCTOR, &Value::list(key.name, text)?)?;
            return Ok(vec![
                call.ok_or_else(|| self.config.invalid(key, format!("these values fit none of {known}")))?,
            ]);
        }
        for constructor in constructors {
            let values = parameters(&constructor.descriptor)
                .into_iter()
                .map(|parameter| Value::defaults(self.program, parameter));
            let calls = product(constructor, &values.collect::<Result<Vec<_>, _>>()?, MOST_CONSTRUCTIONS);
            if let Some(calls) = calls.filter(|calls| !calls.is_empty()) {
                return Ok(calls);
            }
        }
        let cause = if known.is_empty() {
            "its constructors are private".into()
        } else {
            format!("there are no values for {known}")
        };
        Err(Fault::BadInput(format!(
            "cannot make a {}: {cause}. Give the arguments with --constructor, or name a small class that makes one and passes the calls on.",
            self.class.dotted_name()
        )))
    }

    pub fn repertoire(&self) -> Result<Repertoire, Fault> {
        let (mut repertoire, mut groups) =
            (Repertoire { constructions: self.constructions()?, ..Repertoire::default() }, BTreeMap::new());
        let operations = self.operations()?;
        let named = self.config.get(keys::LINEARIZE_SINGLE_THREAD);
        let valued =
            self.config.entries().filter_map(|(key, _)| Some((key, key.strip_prefix("linearize.values.")?)));
        let grouped = named
            .iter()
            .flat_map(|group| group.split('+'))
            .map(|name| (keys::LINEARIZE_SINGLE_THREAD.name, name.trim()));
        if let Some((key, name)) = valued
            .chain(grouped)
            .find(|(_, name)| operations.iter().all(|operation| operation.0.name != *name))
        {
            return Err(self.config.invalid(key, format!("{name} is not one of the operations")));
        }
        for (method, marked) in &operations {
            let first = repertoire.calls.len();
            let calls = product(method, &self.values(method, marked.as_ref())?, MOST_CALLS - first);
            repertoire.calls.extend(calls.ok_or_else(|| {
                Fault::BadInput(format!("the operations and their values make more than {MOST_CALLS} calls. Name fewer with --operations."))
            })?);
            let group = named.iter().find(|group| group.split('+').any(|name| name.trim() == method.name));
            if let Some(group) = group.or(marked.as_ref().and_then(|marked| marked.group.as_ref())) {
                groups.entry(group).or_insert_with(Vec::new).extend(first..repertoire.calls.len());
            }
        }
        Ok(Repertoire { groups: groups.into_values().collect(), ..repertoire })
    }

    fn operations(&self) -> Result<Vec<(&'a Method, Option<Marked>)>, Fault> {
        let mut methods: Vec<_> = match self.config.get(keys::LINEARIZE_OPERATIONS) {
            Some(names) => {
                split(names, ',').into_iter().map(|name| self.named(name)).collect::<Result<_, _>>()?
            }
            None => self.members.iter().copied().filter(|method| method.name != CONSTRUCTOR).collect(),
        };
        methods.sort_by_key(|method| method.id);
        methods.dedup_by_key(|method| method.id);
        let marked = |method: &'a Method| match self.program.class(method.class).origin {
            Origin::User => Ok((method, lincheck::marked(self.program, self.class, method)?)),
            _ => Ok::<_, Fault>((method, None)),
        };
        let mut operations = methods.into_iter().map(marked).collect::<Result<Vec<_>, _>>()?;
        if !self.config.is_set(keys::LINEARIZE_OPERATIONS) {
            let rank = |(method, marked): &(&Method, Option<Marked>)| {
                (marked.is_some(), marked.is_some() || method.flags.contains(AccessFlags::PUBLIC))
            };
            let best = operations.iter().map(rank).max();
            operations.retain(|operation| Some(rank(operation)) == best);
        }
        if operations.is_empty() {
            return Err(Fault::BadInput(format!(
                "{} has no instance method that others can call",
                self.class.dotted_name()
            )));
        }
        Ok(operations)
    }

    /// By its name alone, or with its parameters' types.
    fn named(&self, text: &str) -> Result<&'a Method, Fault> {
        let (name, types) = name_and_brackets(text);
        let wanted = types.map(|types| {
            Vec::from_iter(split(types, ',').into_iter().filter_map(|name| name.rsplit('.').next()))
        });
        let namesakes = || self.members.iter().copied().filter(|method| method.name == name);
        let has_types = |method: &&Method| {
            wanted.as_ref().is_none_or(|wanted| {
                parameters(&method.descriptor).into_iter().map(type_name).eq(wanted.iter().copied())
            })
        };
        namesakes().find(has_types).ok_or_else(|| {
            let others: Vec<_> = namesakes().map(|method| signature(self.class, method)).collect();
            let near = nearest(name, self.members.iter().map(|method| &method.name[..])).map(str::to_owned);
            let hint = if others.is_empty() { near } else { Some(others.join(" or ")) }
                .map(|hint| format!(". Did you mean {hint}?"));
            let class = self.class.dotted_name();
            self.config.invalid(
                keys::LINEARIZE_OPERATIONS,
                format!("{class} has no instance method {text}{}", hint.unwrap_or_default()),
            )
        })
    }

    /// For each parameter.
    fn values(&self, method: &Method, marked: Option<&Marked>) -> Result<Vec<Vec<Value>>, Fault> {
        let key = format!("linearize.values.{}", method.name);
        let own = split(self.config.text(&key).unwrap_or_default(), ';');
        let general = Value::list(
            keys::LINEARIZE_VALUES.name,
            self.config.get(keys::LINEARIZE_VALUES).unwrap_or_default(),
        )?;
        let mut all = Vec::new();
        for (index, parameter) in parameters(&method.descriptor).into_iter().enumerate() {
            let fitting = |values: Vec<Value>| {
                let fits = values
                    .into_iter()
                    .map(|value| Ok(value.argument(self.program, parameter)?.map(|_| value)));
                fits.filter_map(Result::transpose).collect::<Result<Vec<_>, Fault>>()
            };
            let (given, general) =
                (Value::list(&key, own.get(index).unwrap_or(&""))?, fitting(general.clone())?);
            let (kind, signature) = (type_name(parameter), signature(self.class, method));
            all.push(match marked.and_then(|marked| marked.values(index)) {
                _ if fitting(given.clone())? != given => {
                    return Err(self
                        .config
                        .invalid(&key, format!("a value does not fit the {kind} of {signature}")));
                }
                _ if !given.is_empty() => given,
                _ if !general.is_empty() => general,
                Some(annotated) => fitting(annotated)?,
                None => Value::defaults(self.program, parameter)?,
            });
            if all[index].is_empty() {
                return Err(Fault::BadInput(format!(
                    "there are no values for the {kind} of {signature}. Give some with +{key}=..., name other methods with \
                     --operations, or name a small class whose methods make that argument."
                )));
            }
        }
        Ok(all)
    }

    /// A call as a scenario writes it, such as `put(1)`.
    pub fn call(&self, key: &str, text: &str) -> Result<Call, Fault> {
        let (name, arguments) = name_and_brackets(text);
        let arguments = Value::list(key, arguments.unwrap_or_default())?;
        let chosen = self.config.is_set(keys::LINEARIZE_OPERATIONS).then(|| self.operations()).transpose()?;
        let methods: Vec<_> = chosen
            .iter()
            .flatten()
            .map(|operation| operation.0)
            .chain(self.members.iter().copied())
            .collect();
        let call = Call::fitting(self.program, &methods, name, &arguments)?;
        call.ok_or_else(|| {
            self.config.invalid(key, format!("{text} fits no method of {}", self.class.dotted_name()))
        })
    }

    /// Teaches the program to make these calls on this class, which may be another than theirs: a specification.
    pub fn define(&self, repertoire: &Repertoire) -> Result<(), Fault> {
        let invocation = |call: &Call| {
            let mut methods = self.members.clone();
            methods.sort_by_key(|method| parameters(&method.descriptor) != parameters(&call.descriptor));
            let mut own = Call::fitting(self.program, &methods, &call.name, &call.arguments)?;
            if own.is_none() && call.name == CONSTRUCTOR {
                own = Call::fitting(self.program, &methods, CONSTRUCTOR, &[])?;
            }
            own.map_or(Ok(None), |own| own.invocation(self.program))?.ok_or_else(|| {
                let text = call.text(if call.name == CONSTRUCTOR {
                    "the constructor's arguments "
                } else {
                    &call.name
                });
                Fault::BadInput(format!(
                    "the specification {} has nothing that takes {text}",
                    self.class.dotted_name()
                ))
            })
        };
        let [constructions, calls] = [&repertoire.constructions, &repertoire.calls]
            .map(|calls| calls.iter().map(invocation).collect::<Result<Vec<_>, _>>());
        define_scenario(self.program, self.class, &constructions?, &calls?)
    }

    pub fn names(&self, repertoire: &Repertoire) -> Names {
        let new = format!("new {}", type_name(&format!("L{};", self.class.name)));
        Names {
            constructions: repertoire.constructions.iter().map(|call| call.text(&new)).collect(),
            calls: repertoire.calls.iter().map(|call| call.text(&call.name)).collect(),
        }
    }
}

/// A call for each way to take one value for each parameter, unless that makes more than `most`.
fn product(method: &Method, values: &[Vec<Value>], most: usize) -> Option<Vec<Call>> {
    let mut lists = vec![Vec::new()];
    for choices in values {
        lists = lists
            .iter()
            .flat_map(|list| {
                choices.iter().map(move |value| [&list[..], std::slice::from_ref(value)].concat())
            })
            .collect();
        (lists.len() <= most).then_some(())?;
    }
    let call =
        |arguments| Call { name: method.name.clone(), descriptor: method.descriptor.clone(), arguments };
    (lists.len() <= most).then(|| lists.into_iter().map(call).collect())
}
