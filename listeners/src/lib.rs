//! The properties that interleaf checks.
