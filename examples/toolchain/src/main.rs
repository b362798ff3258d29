//! Curry: a small language with closures, compiled by Fanjet's language-neutral crates.
//!
//! `curry FILE INTEGER...` profiles the program on the integers below 1000, compiles it, and runs the native code on
//! each INTEGER. `curry FILE --ir` and `curry FILE --object` write LLVM IR or an object file to the output instead.

mod build;
mod pipeline;
mod runtime;
mod syntax;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use fanjet_backend::{Backend, Hints};
use fanjet_graph::Exit;
use fanjet_inliner::Target;
use fanjet_llvm_backend::{Format, Llvm, Options, emit};
use fanjet_typefeedback::Word;
use pipeline::Optimized;
use runtime::{Runtime, Value};

/// `fanjet_cranelift_backend::Cranelift` would do as well.
const BACKEND: &dyn Backend = &Llvm;
const PROFILED_RUNS: i64 = 1000;

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("curry: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (path, rest) = arguments.split_first().ok_or("usage: curry FILE (INTEGER... | --ir | --object)")?;
    let runtime = Arc::new(Runtime::new(syntax::parse(&std::fs::read_to_string(path)?)?));
    let program = runtime.evaluate();
    for number in 0..PROFILED_RUNS {
        runtime.call(program, runtime::integer(number));
    }
    let optimized = pipeline::optimize(&runtime, program)?;

    let formats = [("--ir", Format::Ir), ("--object", Format::Object)];
    if let Some((_, format)) = formats.into_iter().find(|(flag, _)| rest == [*flag]) {
        return Ok(std::io::stdout().write_all(&emit(&optimized.graph, "program", Options::default(), format)?)?);
    }
    print_decisions(&runtime, &optimized);
    let interpreter = Arc::clone(&runtime);
    let code = BACKEND.compile(&optimized.graph, Hints::default(), Box::new(move |exit| resume(&interpreter, exit)))?;
    // SAFETY: the graph takes one value and gives one, and `code` outlives the calls.
    let native = unsafe { std::mem::transmute::<usize, extern "C" fn(Value) -> Value>(code.entry()) };
    for number in rest {
        let argument = runtime::integer(number.parse::<i32>()?.into());
        let compiled = show(native(argument));
        let interpreted = show(runtime.call(program, argument));
        println!("{number}: native code gives {compiled}, the interpreter gives {interpreted}");
    }
    Ok(())
}

fn resume(runtime: &Runtime, exit: &Exit) -> Value {
    let frames = exit.description.frames.iter();
    let names: Vec<&str> = frames.map(|frame| &*runtime.functions[frame.info.resume as usize].name).collect();
    let guess = build::GUESSES[exit.speculation.0 as usize];
    let objects = exit.description.objects.len();
    println!("exit in {}: expected {guess}; {objects} objects rebuilt", names.join(" > "));
    runtime.resume(exit)
}

fn print_decisions(runtime: &Runtime, optimized: &Optimized) {
    let name = |target: &Target| {
        let cell = match *target {
            Target::Function(closure) => Word(runtime::as_pair(closure.0)?[1]),
            Target::ClosureOf(cell) => cell,
        };
        Some(&*runtime.functions[runtime::function_of(cell)].name)
    };
    for decision in &optimized.decisions {
        let callee = decision.targets.first().and_then(name).unwrap_or("?");
        println!("{callee}, frequency {}, {}", decision.frequency, decision.verdict);
    }
    println!("{} allocations removed", optimized.removed_allocations);
}

fn show(value: Value) -> String {
    match runtime::as_integer(value) {
        Some(number) => number.to_string(),
        None => if value == runtime::ERROR { "an error" } else { "a closure" }.into(),
    }
}
