//! Builds states for unit tests, without running any Java.

use std::path::PathBuf;
use std::{env, fs};

use interleaf_classfile::arithmetic::Word;

use super::frames::{Frame, NO_FRAME, SavedId};
use super::{Stage, State, Thread};
use crate::code::{Live, Pc};
use crate::ids::Ref;
use crate::location::Site;
use crate::program::layout::ARRAY_HEADER_WORDS;
use crate::program::{Program, Settings, Sources, Variation};

/// The JDK's classes, and no others.
pub fn library(settings: Settings) -> Program {
    let from_path =
        || fs::canonicalize(which::which("javac").unwrap()).unwrap().ancestors().nth(2).unwrap().into();
    let jdk = env::var_os("JAVA_HOME").map_or_else(from_path, PathBuf::from);
    Program::open(&Sources { api: &[], jdk: &jdk, class_path: &[] }, settings).unwrap()
}

impl<'p> State<'p> {
    /// One with no objects and no threads, in the first step of its search.
    pub fn sample(program: &'p Program) -> Self {
        let mut state = State::new(program, Variation::default());
        state.globals.stage = Stage::Search;
        state.objects.heap.begin_step();
        state
    }

    pub fn sample_object(&mut self, class: &str, site: Site) -> Ref {
        self.objects.new_object(self.objects.program.load(class).unwrap(), site)
    }

    pub fn sample_array(&mut self, elements: &[Ref]) -> Ref {
        self.objects.new_ref_array(self.objects.program.load("[Ljava/lang/Object;").unwrap(), elements)
    }

    pub fn set_element(&mut self, array: Ref, index: u32, value: Ref) {
        self.objects.heap.set(array, ARRAY_HEADER_WORDS + index, value.word(), true);
    }

    /// A frame whose one live register holds `local`.
    pub fn sample_frame(&mut self, caller: SavedId, pc: Pc, local: Ref) -> SavedId {
        let (frame, live) = (Frame { pc, ..Frame::default() }, &[Live { register: 0, is_ref: true }]);
        self.frames.save(caller, frame, live, &[local.word()], self.objects.heap.old_top)
    }

    /// Starts the thread of this object.
    pub fn sample_thread(&mut self, object: Ref) -> u32 {
        let top = self.sample_frame(NO_FRAME, 0, Ref::NULL);
        let index = self.threads.add(Thread { object, top, ..Thread::default() });
        self.objects.heap.set(object, self.objects.program.known.thread_number, (index + 1).into(), false);
        index
    }

    /// Makes all objects so far old, and begins the next step.
    pub fn branch(&mut self) {
        self.objects.heap.freeze();
        self.globals.first_top = self.objects.heap.top();
        self.next_step();
    }

    pub fn next_step(&mut self) {
        self.objects.heap.end_step();
        self.objects.heap.begin_step();
    }
}
