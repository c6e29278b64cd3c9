//! Fields and arrays. The proof follows an array only as long as nothing but the subject's code has it.

use interleaf_classfile::descriptor::class_name;
use interleaf_classfile::{ASSERTIONS_FIELD, AccessFlags, Element, FieldAccess, Kind, Member, Test};

use super::{Executor, FLOATING_POINT, NULL_POINTER, Turn, integer_kind, is_floating};
use crate::Error;
use crate::path::{Cell, Object, Path, Value};
use crate::subject::{OBJECT, is_static};
use crate::term::{INT, Sort, Term};

impl Executor<'_> {
    /// Fails if code outside the proof could use `value` to change the state or to call back in.
    pub fn let_out(self, path: &Path, value: &Value) -> Result<(), Error> {
        let what = match path.state.object(value) {
            None | Some(Object::Plain) => return Ok(()),
            Some(Object::This) => "`this`",
            Some(Object::Array { .. }) => "an array",
            Some(Object::Lock | Object::Condition { .. }) => "the lock",
            Some(Object::Task(_) | Object::Thread(_)) => "a thread or its task",
        };
        Err(path.refusal(format!("{what} escapes here, and the proof cannot follow what is done with it")))
    }

    /// An element as Java reads it.
    pub fn element(self, element: &str, elements: Term, index: Term) -> Value {
        self.typed(element, self.terms.narrowed(element, self.terms.element(elements, index)))
    }
}

impl Turn<'_> {
    pub(super) fn access_field(&mut self, access: FieldAccess, member: &Member) -> Result<(), Error> {
        let subject = self.executor.subject;
        let slots = Kind::of(&member.descriptor).map_or(1, Kind::slots);
        let writes = matches!(access, FieldAccess::Put | FieldAccess::PutStatic);
        let written = writes.then(|| self.path.pop(slots)).transpose()?;
        if matches!(access, FieldAccess::Get | FieldAccess::Put) {
            let owner = self.path.pop(1)?;
            if self.path.state.object(&owner) != Some(&Object::This) {
                return Err(self
                    .path
                    .refusal(format!("this uses the field {} of another object", member.name)));
            }
        }
        let own = subject.field(member).map(|index| (index, &subject.class.fields[index]));
        let value = match (own, written) {
            (Some((index, field)), written) if is_static(field) != self.executor.has_instances => {
                match written {
                    Some(value) => return self.write_field(index, member, value),
                    None => self.path.state.fields[index].clone(),
                }
            }
            // The proof is about runs with assertions on.
            (Some((_, field)), None)
                if field.name == ASSERTIONS_FIELD && field.flags.contains(AccessFlags::SYNTHETIC) =>
            {
                self.executor.zero("Z")
            }
            (Some(_), _) => {
                let reason = format!(
                    "all objects share the static field {}, and no object's lock guards it",
                    member.name
                );
                return Err(self.path.refusal(reason));
            }
            (None, None) if member.class == "java/lang/System" && member.name != "in" => Value::Console,
            (None, None) if let Some(constant) = subject.enum_constant(&member.class, &member.name)? => {
                Value::Reference(self.terms.int(constant))
            }
            (None, _) => return Err(self.path.refusal(format!("{member} is a field of another class"))),
        };
        self.path.push(value, slots);
        Ok(())
    }

    fn write_field(&mut self, index: usize, field: &Member, value: Value) -> Result<(), Error> {
        let (name, is_initialising) = (&field.name, self.executor.shared_objects.is_none());
        let is_array = field.descriptor.starts_with('[');
        if !is_initialising && (is_array || matches!(self.path.state.fields[index], Value::Object(_))) {
            let reason = format!(
                "{name} is an array or a lock, and prove needs it to stay the one that was made first"
            );
            return Err(self.path.refusal(reason));
        }
        self.path.state.fields[index] = match value {
            Value::Unset => return Err(self.path.refusal(FLOATING_POINT)),
            Value::Object(_) if is_initialising => value,
            Value::Reference(array) if is_array && self.terms.value(array).is_none() => {
                return Err(self
                    .path
                    .refusal(format!("the array {name} escapes: it is the caller's, who can change it")));
            }
            _ => self.executor.typed(&field.descriptor, self.stored(&field.descriptor, &value)?),
        };
        Ok(())
    }

    /// What a variable holds after `value` is stored in it. An object is no longer followed from then on.
    fn stored(&mut self, descriptor: &str, value: &Value) -> Result<Term, Error> {
        self.executor.let_out(self.path, value)?;
        match *value {
            Value::Number(term) | Value::Reference(term) => Ok(self.terms.narrowed(descriptor, term)),
            Value::Unset | Value::Elements(_) => Err(self.path.corrupt()),
            _ => Ok(self.some_object()),
        }
    }

    /// Any reference but null.
    pub(super) fn some_object(&mut self) -> Term {
        let reference = self.terms.unknown(INT);
        self.require(self.terms.not(self.terms.is_zero(reference)));
        self.path.is_guessed = true;
        reference
    }

    pub(super) fn new_array(&mut self, class: &str) -> Result<(), Error> {
        let element = class.strip_prefix('[').ok_or_else(|| self.path.corrupt())?;
        if element.starts_with('[') {
            return Err(self.path.refusal("prove has no arrays of arrays"));
        } else if Kind::of(element).is_some_and(is_floating) {
            return Err(self.path.refusal(FLOATING_POINT));
        }
        let length = self.path.pop_term(1)?;
        self.throw_if(self.terms.less(length, self.terms.int(0)), "java/lang/NegativeArraySizeException");
        let zeros = Value::Elements(self.terms.constant(Sort::Elements(integer_kind(element)), 0));
        let array = self.path.state.add(Object::Array { element: element.into(), length }, zeros);
        self.path.push(array, 1);
        Ok(())
    }

    fn length(&mut self, array: &Value) -> Result<Term, Error> {
        if let Some((_, length, _)) = self.path.state.array(array) {
            return Ok(length);
        }
        let reference = array.term().ok_or_else(|| self.path.corrupt())?;
        self.throw_if(self.terms.is_zero(reference), NULL_POINTER);
        let length = self.terms.element(self.executor.lengths, reference);
        self.require(self.terms.test(Test::GE, length, self.terms.int(0)));
        Ok(length)
    }

    pub(super) fn array_length(&mut self) -> Result<(), Error> {
        let array = self.path.pop(1)?;
        let length = self.length(&array)?;
        self.path.push(Value::Number(length), 1);
        Ok(())
    }

    fn pop_array_and_index(&mut self) -> Result<(Value, Term), Error> {
        let (index, array) = (self.path.pop_term(1)?, self.path.pop(1)?);
        let is_inside = self.terms.is_index(index, self.length(&array)?);
        self.throw_if(self.terms.not(is_inside), "java/lang/ArrayIndexOutOfBoundsException");
        Ok((array, index))
    }

    pub(super) fn load_element(&mut self, element: Element) -> Result<(), Error> {
        let (array, index) = self.pop_array_and_index()?;
        let value = match self.path.state.array(&array) {
            Some((element, _, elements)) => self.executor.element(&element, elements, index),
            // The caller's array, which another thread may change between two reads.
            None => {
                self.path.is_guessed = true;
                self.executor.any(match element {
                    Element::Byte => "B",
                    Element::Char => "C",
                    Element::Short => "S",
                    Element::Whole(kind) => kind.descriptor(),
                })
            }
        };
        self.path.push(value, element.kind().slots());
        Ok(())
    }

    pub(super) fn store_element(&mut self, element: Element) -> Result<(), Error> {
        let value = self.path.pop(element.kind().slots())?;
        let (array, index) = self.pop_array_and_index()?;
        let own = self.path.state.array(&array);
        if element.kind() == Kind::Ref && own.as_ref().is_none_or(|own| class_name(&own.0) != OBJECT) {
            let is_misfit = self.terms.and([self.terms.not(self.is_null(&value)?), self.guess()]);
            self.throw_if(is_misfit, "java/lang/ArrayStoreException");
        }
        let (Some((element, _, elements)), Value::Object(array)) = (own, array) else {
            return self.executor.let_out(self.path, &value);
        };
        let elements = self.terms.replaced(elements, index, self.stored(&element, &value)?);
        *self.path.state.cell(Cell::Elements(array)) = Value::Elements(elements);
        Ok(())
    }

    /// For a value that is not null.
    pub(super) fn is_instance(&mut self, value: &Value, class: &str) -> Result<Term, Error> {
        let is_sure = match value {
            Value::Exception(thrown) => self.executor.subject.extends(thrown, class)?,
            _ => self.path.state.array(value).is_some_and(|array| class.strip_prefix('[') == Some(&array.0)),
        };
        Ok(if is_sure || class == OBJECT { Term::TRUE } else { self.guess() })
    }
}
