//! `fanjet explain`: where the time went, what the compiler decided, and what to change.

use std::path::PathBuf;

use fanjet::Level;
use fanjet::explain::{Explainer, ListingsOf};

use crate::output::write_line;
use crate::run::{Failure, RunArgs};
use crate::stats::Times;

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// Show every decision in this function. An anonymous one is named "<anonymous LINE:COLUMN>"
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Print the whole record as JSON. The program's own output goes to stderr
    #[arg(long)]
    json: bool,
    /// Also write the record as one web page, with the graphs and code of --function or the hottest functions
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    #[command(flatten)]
    pub run: RunArgs,
}

/// A program that throws still gets its report.
pub fn explain(args: &ExplainArgs) -> Result<u8, Failure> {
    let node = if args.json { args.run.node().output_to_stderr() } else { args.run.node() };
    let (mut engine, program) = args.run.start(&args.run.engine.options(), &node)?;
    if args.json {
        engine.set_console(|_, line| write_line(Level::Error, line));
    }
    let listings = match (&args.html, &args.function) {
        (None, _) => ListingsOf::Nothing,
        (Some(_), None) => ListingsOf::Hottest,
        (Some(_), Some(name)) => ListingsOf::Function(name.clone()),
    };
    let explainer = Explainer::start(&mut engine, listings)?;
    let outcome = args.run.run_to_end(&mut engine, &program, &mut Times::start());
    let record = explainer.finish(&mut engine);
    if record.sources.is_empty() && outcome.is_err() {
        return outcome;
    }
    let text = match &args.function {
        _ if args.json => Ok(record.json() + "\n"),
        Some(name) => record.text_of(name).ok_or_else(|| format!("No function named `{name}` was sampled or compiled")),
        None => Ok(record.text()),
    };
    if let Ok(text) = &text {
        write_line(Level::Info, text.strip_suffix('\n').unwrap_or(text));
    }
    if let Some(path) = &args.html {
        std::fs::write(path, record.html()).map_err(|error| format!("Cannot write {}: {error}", path.display()))?;
    }
    let code = outcome?;
    text?;
    Ok(code)
}
