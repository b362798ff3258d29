//! Names native code for `perf`, which reads one line per function from a file named after the process.

use std::fs::OpenOptions;
use std::io::Write;

use fanjet_backend::NativeCode;
use fanjet_optimizer::{EntryPoint, function_name};
use fanjet_runtime::FeedbackCell;

use super::Backend;

pub(super) fn name(cell: FeedbackCell, entry: EntryPoint) -> String {
    let place = cell.code().map(|bytecode| {
        format!("{}:{}", bytecode.source.name(), bytecode.source.line_column(bytecode.span.start).line)
    });
    let kind = if entry == EntryPoint::Call { "" } else { " (loop)" };
    format!("{}{kind} {}", function_name(cell), place.unwrap_or_default()).replace(['\n', '\r'], " ")
}

/// The file has no times, so an address must keep its name, and the code is never freed.
pub(super) fn announce(name: &str, backend: Backend, native: &mut NativeCode) {
    native.leak();
    let line = format!("{:x} {:x} {name} [{backend}]\n", native.entry(), native.size());
    let file = OpenOptions::new().create(true).append(true).open(fanjet_platform::system::perf_map_path());
    if let Err(error) = file.and_then(|mut file| file.write_all(line.as_bytes())) {
        log::warn!(target: "tier", "cannot write the map for perf: {error}");
    }
}
