//! Compiles JavaScript source to Fanjet's register bytecode.
