//! Chooses which calls to inline, by frequency and budget.
