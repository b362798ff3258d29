//! `Fanjet`, through which a script reaches its arguments, its input, files and its exit code.

use std::path::{Path, PathBuf};

use fanjet::{Bytes, Function, Result, Scope};
use fanjet_host::files;

pub fn read_stdin() -> Result<String, String> {
    std::io::read_to_string(std::io::stdin()).map_err(|error| files::unreadable(Path::new("standard input"), &error))
}

pub fn install(scope: &mut Scope, arguments: &[String]) -> Result<()> {
    let object = scope.object()?;
    let read_bytes = |path: PathBuf| Ok(Bytes(std::fs::read(&path).map_err(|error| files::unreadable(&path, &error))?));
    let exit = |code: Option<u8>| -> Result<()> { fanjet::exit_now(code.unwrap_or(0)) };
    scope.set(&object, "args", arguments)?;
    scope.set(&object, "readStdin", Function::new("readStdin", || Ok(read_stdin()?)))?;
    scope.set(&object, "readText", Function::new("readText", |path: PathBuf| Ok(files::read_text(&path)?)))?;
    scope.set(&object, "readBytes", Function::new("readBytes", read_bytes))?;
    scope.set(&object, "exit", Function::new("exit", exit))?;
    scope.set_global("Fanjet", object)
}
