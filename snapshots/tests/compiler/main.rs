//! Each test is a few lines of source and what the compiler makes of them.

mod awaits;
mod chains;
mod closures;
mod contexts;
mod feedback;
mod folding;
mod generators;
mod inlining;
mod lists;
mod native;
