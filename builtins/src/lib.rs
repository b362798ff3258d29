//! Fanjet's JavaScript standard library.
