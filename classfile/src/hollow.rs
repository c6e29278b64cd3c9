//! Writes a copy of a class file whose methods only call themselves.
//!
//! An agent that instruments a class of the JDK is given this copy. The machine has replaced or rewritten the code
//! of many such methods, so the call marks the place in the agent's result where the machine's own code must run.

use crate::{AccessFlags, ClassFile, Kind, Malformed, Signature};

const METHOD_REF: u8 = 10;
const INTERFACE_METHOD_REF: u8 = 11;
const NAME_AND_TYPE: u8 = 12;

const ILOAD: u8 = 21;
const IRETURN: u8 = 172;
const RETURN: u8 = 177;
const INVOKESPECIAL: u8 = 183;
const INVOKESTATIC: u8 = 184;

/// What is left of a class file, which has been parsed before.
struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count).expect("the file has been parsed")
    }

    fn number(&mut self, bytes: usize) -> usize {
        self.take(bytes).iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
    }

    /// Gives the bytes that `skip` passes.
    fn span(&mut self, skip: impl FnOnce(&mut Self)) -> &'a [u8] {
        let before = self.0;
        skip(self);
        &before[..before.len() - self.0.len()]
    }

    fn skip_constants(&mut self, count: usize) {
        let mut index = 1;
        while index < count {
            let (bytes, slots) = match self.number(1) {
                1 => (self.number(2), 1),
                5 | 6 => (8, 2),
                7 | 8 | 16 | 19 | 20 => (2, 1),
                15 => (3, 1),
                _ => (4, 1),
            };
            self.take(bytes);
            index += slots;
        }
    }

    /// Each with the index of its name.
    fn attributes(&mut self) -> Vec<(u16, &'a [u8])> {
        let attribute = |rest: &mut Self| {
            let (name, length) = (rest.number(2), rest.number(4));
            (name as u16, rest.take(length))
        };
        (0..self.number(2)).map(|_| attribute(self)).collect()
    }

    fn skip_interfaces_and_fields(&mut self) {
        let interfaces = self.number(2);
        self.take(2 * interfaces);
        for _ in 0..self.number(2) {
            self.take(6);
            self.attributes();
        }
    }
}

fn shorts(values: &[u16]) -> impl Iterator<Item = u8> {
    values.iter().flat_map(|value| value.to_be_bytes())
}

impl ClassFile {
    /// Constructors and the initialiser keep their code.
    pub fn hollow_copy(&self) -> Result<Vec<u8>, Malformed> {
        let text = |index| Ok::<_, Malformed>(String::from_utf16(&self.units(index)?)?);
        let mut rest = Rest(self.bytes());
        let (version, count) = (rest.take(8), rest.number(2));
        let (mut constants, mut count) =
            (rest.span(|rest| rest.skip_constants(count)).to_vec(), count as u16);
        let [flags, class, superclass] = [(); 3].map(|()| rest.number(2) as u16);
        let is_interface = AccessFlags::from_bits_truncate(flags).contains(AccessFlags::INTERFACE);
        let mut body: Vec<_> = shorts(&[flags, class, superclass]).collect();
        body.extend(rest.span(Rest::skip_interfaces_and_fields));

        let methods = rest.number(2) as u16;
        body.extend(shorts(&[methods]));
        for _ in 0..methods {
            let [flags, name, descriptor] = [(); 3].map(|()| rest.number(2) as u16);
            let attributes = rest.attributes();
            body.extend(shorts(&[flags, name, descriptor, attributes.len() as u16]));
            for (kind, content) in attributes {
                let mut content = content.to_vec();
                if text(kind)? == "Code" && !text(name)?.starts_with('<') {
                    constants.extend([NAME_AND_TYPE].into_iter().chain(shorts(&[name, descriptor])));
                    constants.push(if is_interface { INTERFACE_METHOD_REF } else { METHOD_REF });
                    constants.extend(shorts(&[class, count]));
                    let is_static = AccessFlags::from_bits_truncate(flags).contains(AccessFlags::STATIC);
                    content = call(count + 1, &Signature::parse(&text(descriptor)?)?, is_static);
                    count = count.checked_add(2).ok_or("it has too many constants")?;
                }
                body.extend(shorts(&[kind]).chain((content.len() as u32).to_be_bytes()).chain(content));
            }
        }
        Ok([version, &count.to_be_bytes(), &constants, &body, rest.0].concat())
    }
}

/// A `Code` attribute that passes its arguments on to the method at this index of the pool.
fn call(method: u16, signature: &Signature<'_>, is_static: bool) -> Vec<u8> {
    let opcode = |first: u8, kind| match kind {
        Kind::Int => first,
        Kind::Long => first + 1,
        Kind::Float => first + 2,
        Kind::Double => first + 3,
        Kind::Ref => first + 4,
    };
    let (mut code, mut slots) = (Vec::new(), 0);
    for kind in signature.arguments(!is_static) {
        code.extend([opcode(ILOAD, kind), slots as u8]);
        slots += kind.slots();
    }
    code.push(if is_static { INVOKESTATIC } else { INVOKESPECIAL });
    code.extend(shorts(&[method]));
    code.push(Kind::of(signature.result).map_or(RETURN, |kind| opcode(IRETURN, kind)));
    // It has no handlers and no attributes.
    shorts(&[slots.max(2), slots, 0, code.len() as u16]).chain(code).chain(shorts(&[0, 0])).collect()
}
