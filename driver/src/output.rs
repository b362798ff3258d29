//! Where `print` and `console` write.

use std::io::{ErrorKind, Write};

use fanjet::Level;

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

/// Writes the command's own report. A reader that has had enough does not change the exit code.
#[cfg(feature = "optimizer")]
pub fn write_report(text: &str) -> Result<(), String> {
    match writeln!(std::io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("Cannot write the output: {error}")),
        _ => Ok(()),
    }
}
