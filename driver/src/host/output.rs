//! Where `print` and `console` write.

use std::io::{ErrorKind, Write};

use fanjet::Level;
use fanjet_runtime::{Args, Definition, JsResult, Member, Standard, StringBuilder, Value, Vm};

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
    let mut line = StringBuilder::new();
    for (index, value) in args.values.iter().enumerate() {
        let text = value.to_string(vm)?;
        line.push_str(if index == 0 { "" } else { " " });
        line.push_string(vm, text)?;
    }
    fanjet::write_to_console(vm, Level::Info, &line.chars().to_string())
}
