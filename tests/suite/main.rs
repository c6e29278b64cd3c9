//! The integration tests, as one binary so that they are linked once.

mod command_line;
mod configuration;
mod locating;
mod support;
