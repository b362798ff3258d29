//! Names native code for `perf`, which reads one line per function from a file named after the process.

use std::fs::OpenOptions;
use std::io::{self, Write};

use fanjet_graph::NativeCode;
use fanjet_optimizer::{EntryPoint, function_name};

use super::code::Code;

pub(super) fn announce(code: &Code, native: &NativeCode) -> io::Result<()> {
    let place = code.cell.code().map(|bytecode| {
        format!("{}:{}", bytecode.source.name(), bytecode.source.line_column(bytecode.span.start).line)
    });
    let kind = if code.entry == EntryPoint::Call { "" } else { " (loop)" };
    let name = format!("{}{kind} {} [{}]", function_name(code.cell), place.unwrap_or_default(), code.backend)
        .replace(['\n', '\r'], " ");
    let mut file =
        OpenOptions::new().create(true).append(true).open(format!("/tmp/perf-{}.map", std::process::id()))?;
    file.write_all(format!("{:x} {:x} {name}\n", native.entry(), native.size()).as_bytes())
}
