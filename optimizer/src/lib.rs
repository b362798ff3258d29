//! Turns JavaScript bytecode and feedback into an optimized machine-level graph.
