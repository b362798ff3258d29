//! The macros that `fanjet-runtime` exports, and documents.
