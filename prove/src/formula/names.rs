//! The names in a formula: definitions, parameters, fields, constants, methods and threads.

use std::rc::Rc;

use interleaf_classfile::descriptor::class_name;
use interleaf_classfile::{Definition, Kind, Signature};
use interleaf_temporal::syntax::{Expr, Literal, Name, Node};

use super::{MOST_DEFINITIONS, Reader, Typed};
use crate::Error;
use crate::execute::{End, Executor};
use crate::path::{Frame, Path, Value};
use crate::steps::{Place, run_alone};
use crate::subject::{Code, is_static, methods_of, simple_name};
use crate::term::Term;

const THREAD_QUESTIONS: &str =
    "ask a thread at(Class, line), before(Class, line), in(Class.method) or alive()";

/// The words of `a.b.c`.
fn words(expr: &Expr) -> Option<Vec<&str>> {
    let Node::Member(owner, name) = &expr.node else { return None };
    let mut all = owner.as_deref().map_or(Some(Vec::new()), words)?;
    all.push(&name.text);
    Some(all)
}

impl Reader<'_> {
    fn typed(&self, descriptor: &str, value: &Value, name: &Name) -> Result<Typed, Error> {
        Ok(match *value {
            Value::Number(bit) if descriptor == "Z" => Typed::Truth(self.terms.not(self.terms.is_zero(bit))),
            Value::Number(number) => Typed::Number(number),
            Value::Unset => return Err(self.error(&name.span, "prove has no float or double arithmetic")),
            _ => Typed::Reference(value.clone()),
        })
    }

    /// The class that `expr` names, if it names one. `this` counts as the subject.
    fn class(&self, expr: &Expr) -> Result<Option<Rc<Definition>>, Error> {
        let subject = self.scope.executor.subject;
        let Some(words) = words(expr) else { return Ok(None) };
        let own: Vec<_> = subject.class.name.split(['/', '$']).collect();
        if words == ["this"] || own.ends_with(&words) || words.join("/") == subject.class.name {
            return Ok(Some(subject.class.clone()));
        } else if subject.class.fields.iter().any(|field| field.name == words[0]) {
            return Ok(None);
        }
        let (name, own) = (words.join("$"), &subject.class.name);
        let scopes = own.match_indices(['/', '$']).map(|(end, _)| own[..=end].to_owned()).rev();
        let scopes =
            [format!("{own}$")].into_iter().chain(scopes).chain(["java/lang/".into(), String::new()]);
        for candidate in scopes.map(|scope| scope + &name).chain([words.join("/")]) {
            if let Some(class) = subject.find(&candidate)? {
                return Ok(Some(class));
            }
        }
        Ok(None)
    }

    pub(super) fn member(&mut self, owner: Option<&Expr>, name: &Name) -> Result<Typed, Error> {
        let scope = self.scope;
        let Some(owner) = owner else {
            return match (
                scope.definitions.get(&name.text),
                scope.parameters.iter().find(|known| known.name == name.text),
            ) {
                (Some(_), _) if self.sources.len() > MOST_DEFINITIONS => {
                    Err(self
                        .error(&name.span, format!("{} is defined by itself, or nests too deep", name.text)))
                }
                (Some(definition), _) => {
                    self.sources.push(&definition.source);
                    let value = self.value(&definition.expr);
                    self.sources.pop();
                    value
                }
                (_, Some(parameter)) => self.typed(parameter.descriptor, &parameter.value, name),
                _ => self.field(&scope.executor.subject.class, name),
            };
        };
        if name.text == "length"
            && words(owner)
                .is_none_or(|words| words != ["this"] && words != [scope.executor.subject.simple_name()])
        {
            return self.length(owner).map(Typed::Number);
        }
        match self.class(owner)? {
            Some(class) => self.field(&class, name),
            None => {
                self.value(owner).and(Err(self.error(&name.span, "prove sees no fields of other objects")))
            }
        }
    }

    fn field(&self, class: &Definition, name: &Name) -> Result<Typed, Error> {
        let (executor, is_own) = (self.scope.executor, class.name == self.scope.executor.subject.class.name);
        let Some((index, field)) = class.fields.iter().enumerate().find(|(_, field)| field.name == name.text)
        else {
            let fields =
                executor.fields().map(|(_, field)| &field.name[..]).filter(|name| !name.starts_with('$'));
            let parameters = self.scope.parameters.iter().map(|parameter| &parameter.name[..]);
            let known =
                Vec::from_iter(parameters.chain(fields.filter(|_| self.scope.state.is_some()))).join(", ");
            let hint = if is_own && !known.is_empty() {
                format!("; here you can name {known}")
            } else {
                String::new()
            };
            return Err(self.error(
                &name.span,
                format!("{} has no field {}{hint}", simple_name(&class.name), name.text),
            ));
        };
        let value = if is_own && is_static(field) != executor.has_instances {
            let reason = "a constructor's precondition can name only its parameters";
            self.scope.state.ok_or_else(|| self.error(&name.span, reason))?.fields[index].clone()
        } else if let Some(constant) = field.constant.as_ref().filter(|_| is_static(field)) {
            executor.constant(constant).unwrap_or(Value::Unset)
        } else {
            let constant = executor.subject.enum_constant(class_name(&field.descriptor), &field.name)?;
            let reason = "this is neither a constant nor a part of the state that the proof is about";
            let constant = constant.filter(|_| class_name(&field.descriptor) == class.name);
            Value::Reference(self.terms.int(constant.ok_or_else(|| self.error(&name.span, reason))?))
        };
        self.typed(&field.descriptor, &value, name)
    }

    fn array(&mut self, expr: &Expr) -> Result<Value, Error> {
        let Typed::Reference(array) = self.value(expr)? else {
            return Err(self.error(&expr.span, "expected an array"));
        };
        Ok(array)
    }

    fn length(&mut self, expr: &Expr) -> Result<Term, Error> {
        let array = self.array(expr)?;
        if let Some((_, length, _)) = self.scope.state.and_then(|state| state.array(&array)) {
            return Ok(length);
        }
        let reference = array.term().ok_or_else(|| self.error(&expr.span, "expected an array"))?;
        self.throw_if(self.terms.is_zero(reference));
        Ok(self.terms.element(self.scope.executor.lengths, reference))
    }

    pub(super) fn element(&mut self, array: &Expr, index: &Expr) -> Result<Typed, Error> {
        let (value, position) = (self.array(array)?, self.number(index)?);
        let found = self.scope.state.and_then(|state| state.array(&value));
        let (element, length, elements) =
            found.ok_or_else(|| self.error(&array.span, "expected an array that the class has made"))?;
        if self.terms.kind(position) != Kind::Int {
            return Err(self.error(&index.span, "expected an int"));
        }
        self.throw_if(self.terms.not(self.terms.is_index(position, length)));
        let name = Name { text: String::new(), span: array.span.clone() };
        self.typed(&element, &self.scope.executor.element(&element, elements, position), &name)
    }

    pub(super) fn call(
        &mut self,
        owner: Option<&Expr>,
        name: &Name,
        arguments: &[Expr],
    ) -> Result<Typed, Error> {
        let subject = self.scope.executor.subject;
        let class = match owner {
            Some(Expr { node: Node::Call(None, callee, thread), span }) if callee.text == "thread" => {
                let [thread] = &thread[..] else { return Err(self.error(span, "name one thread")) };
                return self.thread(thread, name, arguments).map(Typed::Truth);
            }
            None if name.text == "thread" => return Err(self.error(&name.span, THREAD_QUESTIONS)),
            None => Some(subject.class.clone()),
            Some(owner) => self.class(owner)?,
        };
        let candidates = match class {
            Some(class) if class.name == subject.class.name => subject.methods.clone(),
            Some(class) if class.name == "java/lang/Math" => {
                methods_of(&class)?.into_iter().map(|method| method.1.into()).collect()
            }
            _ => {
                return Err(self.error(
                    &name.span,
                    "a formula can call the methods of the class itself, and those of Math",
                ));
            }
        };
        let arguments =
            arguments.iter().map(|argument| self.value(argument)).collect::<Result<Vec<_>, _>>()?;
        let is_callable = |code: &&Rc<Code>| {
            code.member.name == name.text && (code.is_static() || self.scope.executor.has_instances)
        };
        let fitting = candidates
            .iter()
            .filter(is_callable)
            .filter_map(|code| Some((code, self.slots(code, &arguments)?)));
        let (code, slots) = fitting.min_by_key(|(_, slots)| slots.len()).ok_or_else(|| {
            self.error(&name.span, format!("there is no method {} for these arguments", name.text))
        })?;
        self.query(Frame::new(code.clone(), slots), name)
    }

    /// The arguments as the first local variables of `code`, if they fit.
    fn slots(&self, code: &Code, arguments: &[Typed]) -> Option<Vec<Value>> {
        let parameters = Signature::parse(&code.member.descriptor).ok()?.parameters;
        let mut slots = Vec::from_iter((!code.is_static()).then_some(Value::Object(0)));
        for (&parameter, argument) in parameters.iter().zip(arguments) {
            match (parameter, argument) {
                ("Z", &Typed::Truth(truth)) => slots.push(Value::Number(self.terms.bit(truth))),
                ("I", &Typed::Number(number)) if self.terms.kind(number) == Kind::Int => {
                    slots.push(Value::Number(number))
                }
                ("J", &Typed::Number(number)) => {
                    slots.extend([Value::Number(self.converted(number, Kind::Long)), Value::Unset])
                }
                _ => return None,
            }
        }
        (parameters.len() == arguments.len()).then_some(slots)
    }

    /// Runs a method on the state.
    fn query(&mut self, frame: Frame, name: &Name) -> Result<Typed, Error> {
        let (terms, code, first_new) = (self.terms, frame.code.clone(), self.terms.next());
        let refusal =
            |reason: &str| self.error(&name.span, format!("a formula cannot call {}: {reason}", name.text));
        let state = match self.scope.state {
            Some(state) => state.clone(),
            None if code.own_index.is_none() => Default::default(),
            None => return Err(refusal("there is no object yet")),
        };
        let executor = Executor { shared_objects: Some(state.objects.len()), ..self.scope.executor };
        let ends = run_alone(executor, Path::new(vec![frame], state), true).map_err(|error| match error {
            Error::Refused { reason, .. } => refusal(&reason),
            other => other,
        })?;
        let descriptor = code.member.descriptor.rsplit(')').next().unwrap_or_default();
        let no_number = || refusal("it returns no number or boolean");
        let Value::Number(mut result) = executor.zero(descriptor) else { return Err(no_number()) };
        let mut returns = Term::FALSE;
        for (path, _, end) in ends {
            if let End::Returned(Some(Value::Number(value))) = end {
                let condition = terms.and(path.facts.iter().filter_map(|fact| fact.condition()));
                (result, returns) = (terms.choice(condition, value, result), terms.or([returns, condition]));
            }
        }
        if terms.unknowns([result, returns]).last().is_some_and(|&unknown| unknown >= first_new) {
            return Err(refusal("its result depends on more than the fields"));
        }
        self.throw_if(terms.not(returns));
        self.typed(descriptor, &Value::Number(result), name)
    }

    fn thread(&mut self, thread: &Expr, question: &Name, arguments: &[Expr]) -> Result<Term, Error> {
        let (subject, terms) = (self.scope.executor.subject, self.terms);
        let known = self.scope.places.filter(|places| places.names().next().is_some()).zip(self.scope.state);
        let reason =
            "only an invariant of a class whose main starts the threads, with no locks, can name one";
        let (places, state) = known.ok_or_else(|| self.error(&thread.span, reason))?;
        let index = places.names().position(|name| thread.node == Node::Literal(Literal::Text(name.into())));
        let index = index.ok_or_else(|| {
            let names: Vec<_> = places.names().map(|name| format!("{name:?}")).collect();
            self.error(&thread.span, format!("the threads are {}", names.join(", ")))
        })?;
        let is_subject = |class| {
            self.class(class).map(|class| class.is_some_and(|class| class.name == subject.class.name))
        };
        let is_there: Box<dyn Fn(&Place) -> bool> = match (&question.text[..], arguments) {
            ("alive", []) => Box::new(|_| true),
            ("at", [class, Expr { node: Node::Literal(Literal::Int(line)), .. }]) if is_subject(class)? => {
                Box::new(move |place| place.iter().any(|frame| i32::from(frame.1) == *line))
            }
            ("before", [class, Expr { node: Node::Literal(Literal::Int(line)), .. }])
                if is_subject(class)? =>
            {
                Box::new(move |place| place.last().is_some_and(|frame| i32::from(frame.1) == *line))
            }
            ("in", [Expr { node: Node::Member(class, method), .. }])
                if class.as_deref().map_or(Ok(true), is_subject)? =>
            {
                Box::new(move |place| place.iter().any(|frame| frame.0 == method.text))
            }
            _ => {
                return Err(self.error(
                    &question.span,
                    format!("{THREAD_QUESTIONS}, where Class is {}", subject.simple_name()),
                ));
            }
        };
        let is_exact = question.text == "before";
        self.asked |= u32::from(!is_exact) << index;
        let whereabouts =
            if is_exact || self.lingering >> index & 1 == 0 { &state.places } else { &state.trails };
        let place = whereabouts[index].term().expect("a state between steps has every place");
        let numbers: Vec<_> = places.of(index).filter(|(_, place)| is_there(place)).collect();
        // A mistyped line would make most claims true.
        if let (Some(argument), []) = (arguments.last(), &numbers[..]) {
            return Err(self.error(&argument.span, "this thread runs no code there"));
        }
        Ok(terms.or(numbers.into_iter().map(|(number, _)| terms.equal(place, terms.int(number)))))
    }
}
