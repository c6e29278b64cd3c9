//! Checks toy systems, against known answers and against a plain reference evaluator.

mod examples;
mod formulas;
mod oracle;
mod random;
mod toy;
