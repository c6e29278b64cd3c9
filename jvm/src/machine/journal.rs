//! A log of what the search executes, on all paths, for JPF's trackers.
//!
//! Like the counters it outlives a rewind and asks for an ordered search, which runs each step once.

use std::fmt::{Arguments, Write};

use interleaf_scheduler::Choice;

use super::{Machine, Position};
use crate::code::Insn;

/// The log stops growing at this length.
const MAX_BYTES: usize = 8 << 20;

/// Calls are indented up to this depth.
const MAX_INDENT: usize = 40;

#[derive(Clone, Default)]
pub struct Journal {
    text: String,
    /// How much of it comes from before the initial state.
    prologue_length: usize,
}

impl Journal {
    pub fn restart(&mut self) {
        self.text.truncate(self.prologue_length);
    }
}

impl<'p> Machine<'p> {
    /// What `Settings::tracking` asked for, from the last round of the search.
    pub fn journal(&self) -> &str {
        &self.journal.text
    }

    fn is_logging(&self) -> bool {
        self.journal.text.len() < MAX_BYTES && (self.in_prologue || !self.is_muted())
    }

    #[cold]
    fn log(&mut self, entry: Arguments<'_>) {
        if !self.is_logging() {
            return;
        }
        let journal = &mut self.journal;
        let _ = journal.text.write_fmt(entry);
        if journal.text.len() >= MAX_BYTES {
            let _ = writeln!(journal.text, "\n[the log stops at {} MiB]", MAX_BYTES >> 20);
        }
        if self.in_prologue {
            journal.prologue_length = journal.text.len();
        }
    }

    pub(super) fn log_step(&mut self, Choice { thread, option }: Choice, depth: u32) {
        let tracking = self.program.settings.tracking;
        if (tracking.calls || tracking.instructions) && !self.in_prologue {
            self.log(format_args!("--- depth {depth}: thread {thread}, option {option}\n"));
        }
    }

    pub(crate) fn log_call(&mut self) {
        if self.is_logging() {
            let indent = 2 * self.running_stack().skip(1).filter(Position::is_users).take(MAX_INDENT).count();
            let (thread, Position { method, .. }) = (self.current, self.position(self.pc));
            let name = self.program.method_name(method);
            self.log(format_args!("{thread}: {:indent$}{name}{}\n", "", method.descriptor));
        }
    }

    /// Logs the instruction that lies `distance` from the running one.
    pub(crate) fn log_instruction(&mut self, distance: i32) {
        if self.is_logging() {
            let (code, thread, at) = (self.code_at(self.pc), self.current, self.position(self.pc));
            let insn: &Insn =
                &code.bytecode.insns[code.origin(self.pc).wrapping_add_signed(distance) as usize];
            self.log(format_args!("{thread}: {at} [{}] {insn}\n", at.offset));
        }
    }
}
