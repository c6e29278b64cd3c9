//! A model checker for JVM class files.
