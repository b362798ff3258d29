//! `print` and `console`.

use std::collections::HashMap;
use std::io::Write;
use std::time::Instant;

use fanjet_runtime::{Args, Builtin, Definition, JsResult, Member, PropertyFlags, Standard, Value, Vm, trace_fields};

use super::inspect::{DEFAULT_DEPTH, format_values, inspect};
use super::table;

pub const DEFINITIONS: &[Definition] =
    &[Definition::extend(Standard::Global, &[Member::method("print", 1, print), Member::computed("console", console)])];

static METHODS: [Builtin; 18] = [
    Builtin::new("log", 0, |vm, args| log(vm, Stream::Output, args.values)),
    Builtin::new("info", 0, |vm, args| log(vm, Stream::Output, args.values)),
    Builtin::new("debug", 0, |vm, args| log(vm, Stream::Output, args.values)),
    Builtin::new("warn", 0, |vm, args| log(vm, Stream::Errors, args.values)),
    Builtin::new("error", 0, |vm, args| log(vm, Stream::Errors, args.values)),
    Builtin::new("dir", 0, dir),
    Builtin::new("table", 0, table),
    Builtin::new("trace", 0, trace),
    Builtin::new("assert", 0, assert),
    Builtin::new("group", 0, group),
    Builtin::new("groupCollapsed", 0, group),
    Builtin::new("groupEnd", 0, group_end),
    Builtin::new("count", 0, count),
    Builtin::new("countReset", 0, count_reset),
    Builtin::new("time", 0, time),
    Builtin::new("timeLog", 0, report_time::<false>),
    Builtin::new("timeEnd", 0, report_time::<true>),
    Builtin::new("clear", 0, |_, _| Ok(Value::UNDEFINED)),
];

#[derive(Clone, Copy)]
enum Stream {
    Output,
    Errors,
}

#[derive(Default)]
struct State {
    /// Whether all output goes to the error stream.
    is_diverted: bool,
    open_groups: usize,
    counts: HashMap<String, u64>,
    timers: HashMap<String, Instant>,
}

trace_fields!(State);

fn state(vm: &mut Vm) -> &mut State {
    vm.realm_state(|_| State::default()).plain_data_mut(vm)
}

/// Sends what the program prints to the error stream, to leave the output to a report.
#[cfg(feature = "jit")]
pub fn divert_output(vm: &mut Vm) -> JsResult<()> {
    state(vm).is_diverted = true;
    Ok(())
}

fn console(vm: &mut Vm) -> Value {
    let console = vm.new_object();
    for builtin in &METHODS {
        let method = vm.new_builtin(builtin);
        console.insert(vm, builtin.name, method, PropertyFlags::DEFAULT);
    }
    let tag = vm.atom("console");
    console.insert(vm, vm.symbols.to_string_tag, tag, PropertyFlags::CONFIGURABLE);
    console.into()
}

fn write_line(vm: &mut Vm, stream: Stream, line: &str) -> JsResult<Value> {
    let written = match stream {
        Stream::Output if !state(vm).is_diverted => writeln!(std::io::stdout(), "{line}"),
        _ => writeln!(std::io::stderr(), "{line}"),
    };
    written.map(|()| Value::UNDEFINED).map_err(|error| vm.type_error(format!("Cannot write the output: {error}")))
}

/// Writes `text` at the indentation of the open groups.
fn emit(vm: &mut Vm, stream: Stream, text: &str) -> JsResult<Value> {
    let indent = "  ".repeat(state(vm).open_groups);
    write_line(vm, stream, &format!("{indent}{}", text.replace('\n', &format!("\n{indent}"))))
}

/// Writes its arguments as strings, as the shells of other engines do.
fn print(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let texts = args.values.iter().map(|value| Ok(value.to_string(vm)?.to_string()));
    let line = texts.collect::<JsResult<Vec<_>>>()?.join(" ");
    write_line(vm, Stream::Output, &line)
}

fn log(vm: &mut Vm, stream: Stream, values: &[Value]) -> JsResult<Value> {
    let text = format_values(vm, values)?;
    emit(vm, stream, &text)
}

/// `heading`, followed by `separator` and the formatted `values` if there are any.
fn headed(vm: &mut Vm, heading: &str, separator: &str, values: &[Value]) -> JsResult<String> {
    Ok(if values.is_empty() { heading.into() } else { format!("{heading}{separator}{}", format_values(vm, values)?) })
}

fn dir(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let depth = match args.get(1).as_object().map_or(Ok(Value::UNDEFINED), |options| options.get(vm, "depth"))? {
        Value::UNDEFINED => DEFAULT_DEPTH,
        Value::NULL => isize::MAX,
        depth => depth.to_number(vm)? as isize,
    };
    let text = inspect(vm, args.get(0), depth)?;
    emit(vm, Stream::Output, &text)
}

fn table(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let Some(rows) = args.get(0).as_object() else { return log(vm, Stream::Output, args.values) };
    let text = table::render(vm, rows, args.get(1))?;
    emit(vm, Stream::Output, &text)
}

fn trace(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (mut text, holder) = (headed(vm, "Trace", ": ", args.values)?, vm.new_object());
    vm.capture_stack(holder, None);
    text.extend(vm.recorded_stack(holder).into_iter().flatten().map(|frame| format!("\n    at {frame}")));
    emit(vm, Stream::Errors, &text)
}

fn assert(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if args.get(0).to_boolean() {
        return Ok(Value::UNDEFINED);
    }
    let text = headed(vm, "Assertion failed", if args.get(1).is_string() { ": " } else { " " }, args.rest(1))?;
    emit(vm, Stream::Errors, &text)
}

fn group(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if !args.is_empty() {
        log(vm, Stream::Output, args.values)?;
    }
    state(vm).open_groups += 1;
    Ok(Value::UNDEFINED)
}

fn group_end(vm: &mut Vm, _: &Args) -> JsResult<Value> {
    let state = state(vm);
    state.open_groups = state.open_groups.saturating_sub(1);
    Ok(Value::UNDEFINED)
}

fn label(vm: &mut Vm, args: &Args) -> JsResult<String> {
    args.get(0).defined().map_or(Ok("default".into()), |label| Ok(label.to_string(vm)?.to_string()))
}

fn count(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let label = label(vm, args)?;
    let count = *state(vm).counts.entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
    emit(vm, Stream::Output, &format!("{label}: {count}"))
}

fn count_reset(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let label = label(vm, args)?;
    state(vm).counts.remove(&label);
    Ok(Value::UNDEFINED)
}

fn time(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let label = label(vm, args)?;
    state(vm).timers.entry(label).or_insert_with(Instant::now);
    Ok(Value::UNDEFINED)
}

fn report_time<const END: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let label = label(vm, args)?;
    let timers = &mut state(vm).timers;
    let Some(start) = (if END { timers.remove(&label) } else { timers.get(&label).copied() }) else {
        return write_line(vm, Stream::Errors, &format!("Warning: No such label '{label}'"));
    };
    let heading = match start.elapsed().as_secs_f64() {
        seconds @ 1.0.. => format!("{label}: {seconds:.3}s"),
        seconds => format!("{label}: {:.3}ms", seconds * 1000.0),
    };
    let text = headed(vm, &heading, " ", if END { &[] } else { args.rest(1) })?;
    emit(vm, Stream::Output, &text)
}
