//! Turns a scheduled machine-level graph into native code with LLVM.
