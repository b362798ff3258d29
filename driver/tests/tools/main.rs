//! `fanjet explain`, and the compiler's crates in another project's hands.
#![cfg(feature = "optimizer")]

mod explain;
mod findings;
mod page;
mod records;
mod reuse;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The output and the error stream of a command that must succeed.
#[track_caller]
fn output(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?}: {stderr}");
    (stdout, stderr)
}

/// `fanjet`, in a folder that holds `source` as `main.js`.
fn fanjet(source: &str) -> (Command, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.js"), source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_fanjet"));
    command.current_dir(folder.path());
    (command, folder)
}

/// The record of `explain` for `source`.
fn record(source: &str, flags: &[&str]) -> Value {
    serde_json::from_str(&output(fanjet(source).0.args(["explain", "--json", "main.js"]).args(flags)).0).unwrap()
}

fn list<'a>(value: &'a Value, key: &str) -> impl DoubleEndedIterator<Item = &'a Value> {
    value[key].as_array().unwrap().iter()
}
