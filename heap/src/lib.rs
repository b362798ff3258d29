//! Fanjet's generational, non-moving garbage collector.
