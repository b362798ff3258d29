//! `fanjet FILE [ARG...]`: runs a program as Node does.

use std::ffi::OsString;
use std::path::Path;

use crate::run::{EngineArgs, Failure, outcome_of};
use crate::stats::{Times, with_report};

/// Runs a program as Node does. Flags after its file are the program's own.
#[derive(clap::Parser)]
#[command(name = "fanjet")]
pub struct ProgramArgs {
    /// The program's file, and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "FILE")]
    command_line: Vec<OsString>,
    /// At the end, print counts of compilations, exits and collections, and the time by phase
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    pub engine: EngineArgs,
}

impl ProgramArgs {
    pub fn has_file(&self) -> bool {
        self.command_line[0] != "-"
    }
}

pub fn run(args: &ProgramArgs) -> Result<u8, Failure> {
    let times = Times::start();
    let file = Path::new(&args.command_line[0]);
    let arguments: Vec<_> = args.command_line[1..].iter().map(|it| it.to_string_lossy().into_owned()).collect();
    let (mut engine, program) =
        args.engine.engine(&args.engine.options(), &crate::run::node(Some(file), &arguments), &arguments)?;
    let started = program.start_file(&mut engine, file);
    let result = outcome_of(pollster::block_on(program.finish(&mut engine, started)));
    let result = result.map_err(|failure| args.engine.limits.explain(failure));
    if args.stats { with_report(&engine, &times, result) } else { result }
}
