//! `fanjet explain`: where the time went, what the compiler decided, and what to change.

use fanjet::Level;
use fanjet::explain::{Explainer, ListingsOf};

use crate::early_end::EarlyEnd;
use crate::output::{write_line, write_report};
use crate::report::Forms;
use crate::run::{Failure, RunArgs};
use crate::stats::{self, Times};

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// Print the whole record as JSON, for `fanjet report`. The program's own output goes to stderr
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    forms: Forms,
    #[command(flatten)]
    pub run: RunArgs,
}

/// A program gets its report however it ends.
pub fn explain(args: &ExplainArgs) -> Result<u8, Failure> {
    let mut times = Times::start();
    let node = if args.json { args.run.node().output_to_stderr() } else { args.run.node() };
    let (mut engine, program) = args.run.start(&args.run.engine.options(), &node)?;
    if args.json {
        engine.set_console(|_, line| write_line(Level::Error, line));
    }
    let listings = match (&args.forms.html, &args.forms.function) {
        (None, _) => ListingsOf::Nothing,
        (Some(_), None) => ListingsOf::Hottest,
        (Some(_), Some(name)) => ListingsOf::Function(name.clone()),
    };
    let early_end = EarlyEnd::watch(&mut engine, args.run.engine.limits)?;
    let explainer = Explainer::start(&mut engine, listings)?;
    let outcome = early_end.settle(args.run.run_to_end(&mut engine, &program, &mut times));
    let record = explainer.finish(&mut engine);
    if record.sources.is_empty() && outcome.is_err() {
        return outcome;
    }
    let text = if args.json { Ok(record.json()) } else { args.forms.text(&record) };
    if let Ok(text) = &text {
        write_report(text)?;
    }
    args.forms.write_files(&record)?;
    let outcome = outcome.and_then(|code| text.map(|_| code));
    if args.run.stats { stats::with_report(&engine, &times, outcome) } else { outcome }
}
