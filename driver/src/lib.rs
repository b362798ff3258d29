//! The fanjet command.
