//! Exceptions that are failures where they are thrown, even if something would catch them.

use super::{Failure, Flow, Halted, Machine, Ref, Thrown, Until};

impl Machine<'_> {
    /// Rests before the throw, with a failure, if the settings object to it. The next step throws.
    #[cold]
    pub(super) fn halt_before_throwing(&mut self, exception: Ref) -> Flow<()> {
        let (program, class) = (self.program, self.class_of(exception));
        let is_named = |matches: &crate::ClassFilter| matches(&class.dotted_name());
        let halted = if self.threads[self.current].quiet_depth > 0 {
            return Ok(());
        } else if program.settings.halts_on_assertions && program.extends(class, "java/lang/AssertionError") {
            Halted::Assertion
        } else if program.settings.halt_on_throw.as_ref().is_some_and(is_named) {
            Halted::Named
        } else {
            return Ok(());
        };
        self.leave_prologue()?;
        self.choose(Until::Choice(1)).map(drop).inspect_err(|_| {
            let text = self.exception_heading(exception);
            let chain = vec![Thrown { class: class.dotted_name(), text, stack: self.backtrace(exception) }];
            self.failure = Some(Box::new(Failure { thread: self.current, chain, halted: Some(halted) }));
        })
    }
}
