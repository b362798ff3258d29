//! A JavaScript engine with a speculative optimizing compiler.
