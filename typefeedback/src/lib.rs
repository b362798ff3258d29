//! Type feedback by AST id, and the oracle that a compiler asks.
