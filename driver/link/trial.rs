//! The program on which the build script tries the linker's arguments.

#[used]
#[unsafe(link_section = "fanjet_deferred_constructors")]
static PLACEHOLDER: fn() = main;

fn main() {}
