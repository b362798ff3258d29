//! `fanjet dump`: one function at one stage of the compiler.

use fanjet::jit::JitMode;
use fanjet::{Inspector, Stage};

use crate::run::{Failure, RunArgs};
use crate::stats::Times;

#[derive(Clone, Copy, clap::ValueEnum)]
enum StageName {
    Bytecode,
    Feedback,
    Decisions,
    Graph,
    Dot,
    Llvm,
    Asm,
}

#[derive(clap::Args)]
pub struct DumpArgs {
    /// What to print
    #[arg(long, value_enum)]
    stage: StageName,
    /// The function, which must be called. An anonymous one is named "<anonymous LINE:COLUMN>"
    #[arg(long, value_name = "NAME")]
    function: String,
    /// For graph and dot: the pass after which to print [default: the last before lowering]
    #[arg(long, value_name = "PASS")]
    after: Option<String>,
    #[command(flatten)]
    pub run: RunArgs,
}

/// The program is only interpreted, so that the feedback is the same on every run.
pub fn dump(args: &DumpArgs) -> Result<u8, Failure> {
    let mut options = args.run.engine.options();
    options.jit.mode = JitMode::Off;
    let (mut engine, program) = args.run.start(&options, &args.run.node())?;
    let inspector = Inspector::new(&mut engine, &args.function);
    let code = args.run.run_to_end(&mut engine, &program, &mut Times::start())?;
    let stage = match args.stage {
        StageName::Bytecode => Stage::Bytecode,
        StageName::Feedback => Stage::Feedback,
        StageName::Decisions => Stage::Decisions,
        StageName::Graph => Stage::Graph(args.after.clone()),
        StageName::Dot => Stage::Dot(args.after.clone()),
        StageName::Llvm => Stage::Llvm,
        StageName::Asm => Stage::Assembly,
    };
    crate::output::write_line(fanjet::Level::Info, inspector.show(&mut engine, &stage)?.trim_end());
    Ok(code)
}
