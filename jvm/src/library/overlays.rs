//! Lays our Java code over a class of the JDK, and refuses a class that it does not fit.

use interleaf_classfile::overlay::{self, Target};
use interleaf_classfile::{ClassFile, Definition, Origin};
use interleaf_scheduler::Fault;

use crate::jdk;
use crate::program::runtime_class;

/// Whether a search leaves out steps inside this class of the JDK, unless it is the reference search.
pub fn has_shortcuts(class: &str) -> bool {
    let is_laid_over =
        class.starts_with("java/util/concurrent/") && runtime_class(&overlay::name_for(class)).is_some();
    is_laid_over || jdk::has_actions(class)
}

pub fn lay_over(class: &mut Definition, release: u16, uses_models: bool) -> Result<(), Fault> {
    let Some(bytes) = runtime_class(&overlay::name_for(&class.name)) else { return Ok(()) };
    let file = ClassFile::parse(bytes, Origin::Runtime).expect("javac made it");
    let apply = |class: &mut Definition, release| {
        let overlay = file.definition().expect("javac made it");
        overlay::apply(&file, overlay, class, Target { release, uses_models })
    };
    // In a release that is not tested, each class must be like that of a tested neighbour.
    let (older, newer) = jdk::tested_neighbours(release);
    let merit = |release| {
        let fit = apply(&mut class.clone(), release);
        (fit.misfits.is_empty(), fit.matches)
    };
    let likeness = if older == newer || merit(older) > merit(newer) { older } else { newer };
    let misfits = apply(class, likeness).misfits;
    if misfits.is_empty() {
        return Ok(());
    }
    Err(Fault::Unsupported(jdk::unfamiliar(release, &class.name, &misfits.join(", and "))))
}
