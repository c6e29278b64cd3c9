//! The classes and members that the machine itself uses.

use interleaf_scheduler::Fault;

use super::{ClassId, MethodId, Program};

#[derive(Clone, Default)]
pub struct Known {
    pub release: u16,
    pub object: ClassId,
    pub class: ClassId,
    pub string: ClassId,
    pub bytes: ClassId,
    pub string_value: u32,
    pub string_coder: u32,
    /// One more than the thread's index, once it has started.
    pub thread_number: u32,
    pub thread_interrupted: u32,
    pub initialize: MethodId,
    pub toss: MethodId,
    pub run_main: MethodId,
    pub run_thread: MethodId,
}

impl Known {
    pub fn load(program: &Program) -> Result<Known, Fault> {
        let object = program.load("java/lang/Object")?;
        let release = object.file.as_ref().map_or(0, |file| file.release());
        if release < 11 {
            return Err(Fault::BadInput(format!(
                "the JDK is release {release}. Install JDK 11 or later, and name it with --jdk or JAVA_HOME."
            )));
        }
        let slot = |class, name| Ok::<_, Fault>(program.named_field(class, name)?.slot);
        let runtime = |name| Ok::<_, Fault>(program.named_method("interleaf/vm/Lifecycle", name)?.id);
        Ok(Known {
            release,
            object: object.id,
            class: program.load("java/lang/Class")?.id,
            string: program.load("java/lang/String")?.id,
            bytes: program.load("[B")?.id,
            string_value: slot("java/lang/String", "value")?,
            string_coder: slot("java/lang/String", "coder")?,
            thread_number: slot("java/lang/Thread", "number")?,
            thread_interrupted: slot("java/lang/Thread", "interrupted")?,
            initialize: runtime("initialize")?,
            toss: runtime("toss")?,
            run_main: runtime("runMain")?,
            run_thread: runtime("runThread")?,
        })
    }
}
