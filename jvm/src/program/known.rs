//! The classes and members that the machine itself uses.

use interleaf_scheduler::Fault;

use super::Program;
use crate::ids::{ClassId, MethodId, Ref};

/// The class through which the machine's Java code calls Rust.
pub const VM: &str = "interleaf/vm/Vm";

/// The class that keeps what each class loader has defined and has been asked for.
pub const LOADERS: &str = "interleaf/vm/Loaders";

#[derive(Clone, Default)]
pub struct Known {
    pub object: ClassId,
    pub class: ClassId,
    pub string: ClassId,
    pub bytes: ClassId,
    /// The slot of a mirror with the number of its version.
    pub class_version: u32,
    pub string_value: u32,
    pub string_coder: u32,
    /// One more than the thread's index, once it has started.
    pub thread_number: u32,
    pub thread_interrupted: u32,
    pub thread_numbers_drawn: u32,
    pub thread_id: u32,
    /// The mirror of `interleaf.vm.Vm`, and the slots of the statics in which the machine keeps state.
    pub vm: Ref,
    pub printed: u32,
    pub scheduled: u32,
    /// By kind of task.
    pub failures: [u32; 3],
    pub initialize: MethodId,
    pub toss: MethodId,
    pub run_main: MethodId,
    pub run_thread: MethodId,
    pub run_query: MethodId,
}

impl Known {
    pub fn load(program: &Program) -> Result<Known, Fault> {
        let object = program.load("java/lang/Object")?;
        let slot = |class, name| Ok::<_, Fault>(program.named_field(class, name)?.slot);
        let runtime = |name| Ok::<_, Fault>(program.named_method("interleaf/vm/Lifecycle", name)?.id);
        Ok(Known {
            object: object.id,
            class: program.load("java/lang/Class")?.id,
            string: program.load("java/lang/String")?.id,
            bytes: program.load("[B")?.id,
            class_version: slot("java/lang/Class", "version")?,
            string_value: slot("java/lang/String", "value")?,
            string_coder: slot("java/lang/String", "coder")?,
            thread_number: slot("java/lang/Thread", "number")?,
            thread_interrupted: slot("java/lang/Thread", "interrupted")?,
            thread_numbers_drawn: slot("java/lang/Thread", "numbersDrawn")?,
            thread_id: slot("java/lang/Thread", "tid")?,
            vm: program.load(VM)?.mirror,
            printed: slot(VM, "printed")?,
            scheduled: slot(VM, "scheduled")?,
            failures: [slot(VM, "failedFutures")?, slot(VM, "failedStages")?, slot(VM, "failedForks")?],
            initialize: runtime("initialize")?,
            toss: runtime("toss")?,
            run_main: runtime("runMain")?,
            run_thread: runtime("runThread")?,
            run_query: runtime("runQuery")?,
        })
    }
}
