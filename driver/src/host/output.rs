//! Where `print` and `console` write.

use std::io::{ErrorKind, Write};

use fanjet::Level;
use fanjet_runtime::{Args, Definition, JsResult, Member, Standard, Value, Vm};

pub const DEFINITIONS: &[Definition] = &[Definition::extend(Standard::Global, &[Member::method("print", 1, print)])];

/// Writes a line, or ends the process if it cannot. A reader that has had enough, such as `head`, is no error.
pub fn write_line(level: Level, line: &str) {
    let written =
        if level < Level::Warn { writeln!(std::io::stdout(), "{line}") } else { writeln!(std::io::stderr(), "{line}") };
    match written {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => fanjet::exit_now(0),
        Err(error) => {
            _ = writeln!(std::io::stderr(), "Cannot write the output: {error}");
            fanjet::exit_now(1)
        }
    }
}

/// Writes its arguments as strings, as the shells of other engines do.
fn print(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let texts = args.values.iter().map(|value| Ok(value.to_string(vm)?.to_string()));
    let line = texts.collect::<JsResult<Vec<_>>>()?.join(" ");
    fanjet::write_to_console(vm, Level::Info, &line)
}
