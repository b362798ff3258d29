//! `print`, which writes its arguments as strings, as the shells of other engines do.

use fanjet::{Coerced, Engine, Invocation, Level, Result};

use crate::arguments::define_function;

pub fn install(engine: &mut Engine) -> Result<()> {
    define_function(engine, "print", 1, print)
}

fn print(call: &mut Invocation<'_>) -> Result<()> {
    let mut line = String::new();
    for index in 0..call.argument_count() {
        let Coerced(text) = call.argument::<Coerced<String>>(index)?;
        if index > 0 {
            // One long string may be passed many times.
            call.ensure_room(line.len() + text.len())?;
            line.push(' ');
        }
        line.push_str(&text);
    }
    call.log(Level::Info, &line)
}
