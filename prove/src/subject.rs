//! The class that a proof is about, and what it needs to know of other classes.

use std::cell::RefCell;
use std::rc::Rc;

use interleaf_classfile::{
    AccessFlags, Body, Bytecode, Constant, Definition, FieldDefinition, Insn, Kind, Member, MethodDefinition,
    synchronize,
};
use interleaf_scheduler::Fault;
use rustc_hash::FxHashMap;

use crate::Classes;

pub const OBJECT: &str = "java/lang/Object";

/// A method, with the locking of a `synchronized` one written out.
pub struct Code {
    pub member: Member,
    pub flags: AccessFlags,
    pub bytecode: Bytecode,
    /// Its index in the subject's class file, unless it is another class's.
    pub own_index: Option<usize>,
}

impl Code {
    pub fn is_static(&self) -> bool {
        self.flags.contains(AccessFlags::STATIC)
    }

    pub fn is_main(&self) -> bool {
        self.is_static() && self.member.name == "main" && self.member.descriptor == "([Ljava/lang/String;)V"
    }

    pub fn first_line(&self) -> u16 {
        self.bytecode.points.first().map_or(0, |point| point.line)
    }
}

pub struct Subject<'a> {
    classes: &'a dyn Classes,
    pub class: Rc<Definition>,
    pub methods: Vec<Rc<Code>>,
    loaded: RefCell<FxHashMap<String, Option<Rc<Definition>>>>,
    /// The constants of enums that have been named. The one at index `i` is the reference `-1 - i`.
    enum_constants: RefCell<Vec<(String, String)>>,
}

pub fn is_static(field: &FieldDefinition) -> bool {
    field.flags.contains(AccessFlags::STATIC)
}

pub fn dotted(class: &str) -> String {
    class.replace('/', ".")
}

pub fn simple_name(class: &str) -> &str {
    class.rsplit(['/', '$']).next().unwrap_or(class)
}

fn code_of(class: &Definition, method: &MethodDefinition) -> Result<Option<Code>, Fault> {
    let member = Member::new(&class.name, &method.name, &method.descriptor);
    let bytecode = match &method.body {
        Body::Generated(bytecode) => Some((**bytecode).clone()),
        Body::File(file, index) => file
            .decode(*index)
            .map_err(|cause| Fault::BadInput(format!("the code of {member} is corrupt: {cause}")))?,
    };
    let Some(mut bytecode) = bytecode else { return Ok(None) };
    if method.flags.contains(AccessFlags::SYNCHRONIZED) {
        let monitor = match method.flags.contains(AccessFlags::STATIC) {
            true => Insn::Push(Constant::Class(class.name.clone())),
            false => Insn::Load(Kind::Ref, 0),
        };
        synchronize(&mut bytecode, monitor);
    }
    Ok(Some(Code { member, flags: method.flags, bytecode, own_index: None }))
}

/// The methods of a class that have code, each with its index.
pub fn methods_of(class: &Definition) -> Result<Vec<(usize, Code)>, Fault> {
    let codes = class.methods.iter().enumerate();
    codes
        .filter_map(|(index, method)| Some(code_of(class, method).transpose()?.map(|code| (index, code))))
        .collect()
}

impl<'a> Subject<'a> {
    pub fn load(classes: &'a dyn Classes, name: &str) -> Result<Self, Fault> {
        let missing = || Fault::BadInput(format!("there is no class {}", dotted(name)));
        let class = Rc::new(classes.definition(name)?.ok_or_else(missing)?);
        let own = |(index, code)| Rc::new(Code { own_index: Some(index), ..code });
        let methods = methods_of(&class)?.into_iter().map(own).collect();
        Ok(Subject {
            classes,
            class,
            methods,
            loaded: RefCell::default(),
            enum_constants: RefCell::default(),
        })
    }

    pub fn simple_name(&self) -> &str {
        simple_name(&self.class.name)
    }

    /// The name by which a precondition knows a method.
    pub fn name_for_callers<'c>(&'c self, code: &'c Code) -> &'c str {
        if code.member.name == "<init>" { self.simple_name() } else { &code.member.name }
    }

    pub fn find(&self, class: &str) -> Result<Option<Rc<Definition>>, Fault> {
        if let Some(known) = self.loaded.borrow().get(class) {
            return Ok(known.clone());
        }
        let found = self.classes.definition(class)?.map(Rc::new);
        self.loaded.borrow_mut().insert(class.to_owned(), found.clone());
        Ok(found)
    }

    /// The index of a field of the subject's.
    pub fn field(&self, member: &Member) -> Option<usize> {
        let is_it =
            |field: &FieldDefinition| field.name == member.name && field.descriptor == member.descriptor;
        self.class.fields.iter().position(is_it).filter(|_| member.class == self.class.name)
    }

    pub fn own_method(&self, member: &Member) -> Option<&Rc<Code>> {
        self.methods.iter().find(|code| code.member == *member)
    }

    /// A method that another class declares.
    pub fn other_method(&self, member: &Member) -> Result<Option<Code>, Fault> {
        let Some(class) = self.find(&member.class)? else { return Ok(None) };
        let is_it =
            |method: &&MethodDefinition| method.name == member.name && method.descriptor == member.descriptor;
        class.methods.iter().find(is_it).map_or(Ok(None), |method| code_of(&class, method))
    }

    /// The name of a local variable, if the class was compiled with `-g`.
    pub fn local_name(&self, code: &Code, offset: u16, slot: u16) -> Option<String> {
        let variables = self.class.file.as_ref()?.local_variables(code.own_index?)?;
        let variable =
            variables.iter().find(|variable| variable.slot == slot && variable.is_in_scope(offset));
        variable.map(|variable| variable.name.to_string())
    }

    pub fn extends(&self, class: &str, ancestor: &str) -> Result<bool, Fault> {
        /// Corrupt classes may extend each other.
        const DEEPEST: usize = 100;
        let mut class = Some(class.to_owned());
        for _ in 0..DEEPEST {
            match class {
                Some(name) if name == ancestor => return Ok(true),
                Some(name) => class = self.find(&name)?.and_then(|class| class.superclass.clone()),
                None => break,
            }
        }
        Ok(false)
    }

    /// The reference that stands for a constant of an enum. Initialising the enum must neither throw
    /// nor call back into the subject.
    pub fn enum_constant(&self, class: &str, name: &str) -> Result<Option<i32>, Fault> {
        let key = (class.to_owned(), name.to_owned());
        let known = self.enum_constants.borrow().iter().position(|constant| *constant == key);
        if let Some(index) = known {
            return Ok(Some(-1 - index as i32));
        }
        let Some(definition) = self.find(class)? else { return Ok(None) };
        let is_plain = definition.origin != interleaf_classfile::Origin::User
            || crate::enums::only_makes_constants(&definition)?;
        let is_it = |field: &FieldDefinition| field.name == name && field.flags.contains(AccessFlags::ENUM);
        if !is_plain || !definition.fields.iter().any(is_it) {
            return Ok(None);
        }
        let mut constants = self.enum_constants.borrow_mut();
        constants.push(key);
        Ok(Some(-(constants.len() as i32)))
    }

    /// The name of the constant of the enum `class` that a reference stands for.
    pub fn enum_name(&self, class: &str, reference: i64) -> Option<String> {
        let constants = self.enum_constants.borrow();
        let (owner, name) = constants.get(usize::try_from(-1 - reference).ok()?)?;
        (owner == class).then(|| name.clone())
    }
}
