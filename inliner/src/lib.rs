//! Finds a call's target and splices the callee into the caller's graph.
