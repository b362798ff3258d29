//! `fanjet repl`: reads statements, runs them, and prints their values.

use std::io::IsTerminal;
use std::path::PathBuf;

use fanjet::{Engine, Level, Options, Script, Value};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::output::write_line;
use crate::run::{EngineArgs, Failure, fault_of};

const SOURCE_NAME: &str = "[repl]";

pub fn repl(args: &EngineArgs) -> Result<(), Failure> {
    let mut engine = args.engine(&Options { time_limit: args.limits.timeout, ..args.options() })?;
    let mut editor = DefaultEditor::new()?;
    let mut input = String::new();
    let history = history_file();
    // A session works without its history, so a file that is missing or read-only is no error.
    if let Some(path) = &history {
        _ = editor.load_history(path);
    }
    loop {
        match editor.readline(if input.is_empty() { "> " } else { "... " }) {
            Ok(line) => input += &line,
            Err(ReadlineError::Interrupted) => input.clear(),
            Err(ReadlineError::Eof) => return Ok(compile(&input).map(drop)?),
            Err(error) => return Err(error.into()),
        }
        match compile(&input) {
            _ if input.trim().is_empty() => input.clear(),
            Err(error) if is_unfinished(&error, &input) => input.push('\n'),
            script => {
                editor.add_history_entry(std::mem::take(&mut input))?;
                if let Some(path) = &history {
                    _ = editor.append_history(path);
                }
                if let Err(failure) = script.map_err(Failure::from).and_then(|script| evaluate(&mut engine, &script)) {
                    if fault_of(&failure).is_some() {
                        return Err(failure);
                    }
                    write_line(Level::Error, &args.limits.explain(failure).to_string());
                }
            }
        }
    }
}

fn history_file() -> Option<PathBuf> {
    if !std::io::stdin().is_terminal() {
        return None;
    }
    Some(std::env::home_dir()?.join(".fanjet_history"))
}

/// Input in braces is an object if it can be, and else a block.
fn compile(input: &str) -> fanjet::Result<Script> {
    if input.trim_start().starts_with('{')
        && let Ok(object) = Script::new(SOURCE_NAME, format!("({input})"))
    {
        return Ok(object);
    }
    Script::new(SOURCE_NAME, input)
}

/// Whether more lines could mend the error: it is at the very end, or in a template or comment that is still open.
fn is_unfinished(error: &fanjet::Error, input: &str) -> bool {
    let Some(report) = error.report() else { return false };
    let Some(location) = &report.location else { return false };
    let rest = input.get(location.span.start as usize..).unwrap_or_default();
    rest.trim().is_empty()
        || (report.message.starts_with("Unterminated") && !rest.starts_with(['"', '\'', '/']))
        || rest.starts_with("/*")
}

fn evaluate(engine: &mut Engine, script: &Script) -> Result<(), Failure> {
    let value: Value = engine.load(script)?;
    write_line(Level::Info, &engine.inspect(&value)?);
    // The console has shown these.
    engine.take_rejections();
    // Each turn has the time limit to itself.
    while pollster::block_on(engine.run_turn())? {}
    Ok(())
}
