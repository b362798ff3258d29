//! Fanjet's values, objects, inline caches and interpreter.
