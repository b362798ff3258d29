//! `console`, whose messages go to the host.

mod inspect;
mod table;

use std::collections::HashMap;
use std::time::Instant;

use fanjet_runtime::{Args, Backup, Builtin, Definition, JsResult, Member, PropertyFlags, Standard, Trace, Value, Vm};

use self::inspect::{Options, format_values};
pub(crate) use self::inspect::{brand, new_functions, properties_of_uncaught};
use crate::host::guarded;

pub const DEFINITIONS: &[Definition] = &[Definition::extend(Standard::Global, &[Member::computed("console", console)])];

static METHODS: [Builtin; 18] = [
    Builtin::new("log", 0, |vm, args| log(vm, Level::Info, args.values)),
    Builtin::new("info", 0, |vm, args| log(vm, Level::Info, args.values)),
    Builtin::new("debug", 0, |vm, args| log(vm, Level::Debug, args.values)),
    Builtin::new("warn", 0, |vm, args| log(vm, Level::Warn, args.values)),
    Builtin::new("error", 0, |vm, args| log(vm, Level::Error, args.values)),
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

/// How deeply groups indent. Each one lengthens every later line.
const MAX_INDENTED_GROUPS: usize = 64;

/// Which of the methods of `console` wrote a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// `debug`
    Debug,
    /// `log`, `info`, and the others whose output Node sends to standard output.
    Info,
    /// `warn`
    Warn,
    /// `error`, `trace`, and a failed `assert`.
    Error,
}

pub(crate) type Sink = Box<dyn FnMut(Level, &str) + Send>;

/// `value` as it is shown inside an array.
pub(crate) fn describe(vm: &mut Vm, value: Value) -> JsResult<String> {
    let options = Options::current(vm)?;
    inspect::inspect(vm, value, &options)
}

/// `values` as `console.log` shows them.
fn format(vm: &mut Vm, values: &[Value]) -> JsResult<String> {
    let options = Options::current(vm)?;
    format_values(vm, values, &options)
}

/// The groups, counts and timers in `value`, if it is a console's state.
pub(crate) fn describe_state(vm: &Vm, value: Value) -> Option<String> {
    let state = fanjet_runtime::Gc::<State>::from_value(value)?.data(vm);
    let counts = std::collections::BTreeMap::from_iter(&state.counts);
    let timers = std::collections::BTreeMap::from_iter(&state.timers);
    Some(format!("{} groups, counts {counts:?} and timers {timers:?}", state.open_groups))
}

#[derive(Clone, Default, Trace)]
#[trace(backup = Backup::copy, external_size = Self::size_of_labels)]
struct State {
    open_groups: usize,
    counts: HashMap<String, u64>,
    timers: HashMap<String, Instant>,
}

impl State {
    fn size_of_labels(&self) -> usize {
        self.counts.keys().chain(self.timers.keys()).map(|label| label_size(label)).sum()
    }
}

fn label_size(label: &str) -> usize {
    label.len() + size_of::<(String, Instant)>()
}

fn state(vm: &mut Vm) -> &mut State {
    vm.realm_state(|_| State::default()).data_mut(vm)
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

/// Gives `line` to the host.
pub(crate) fn write_line(vm: &mut Vm, level: Level, line: &str) -> JsResult<Value> {
    guarded(vm, |vm| {
        if let Some(write) = crate::state::State::of(vm).given.console() {
            write(level, line);
        }
        Ok(Value::UNDEFINED)
    })
}

/// Writes `text` at the indentation of the open groups.
fn emit(vm: &mut Vm, level: Level, text: &str) -> JsResult<Value> {
    let indent = "  ".repeat(state(vm).open_groups.min(MAX_INDENTED_GROUPS));
    let line = format!("{indent}{}", text.replace('\n', &format!("\n{indent}")));
    if crate::handlers::offer_message(vm, level, &line)? { Ok(Value::UNDEFINED) } else { write_line(vm, level, &line) }
}

fn log(vm: &mut Vm, level: Level, values: &[Value]) -> JsResult<Value> {
    let text = format(vm, values)?;
    emit(vm, level, &text)
}

/// `heading`, followed by `separator` and the formatted `values` if there are any.
fn headed(vm: &mut Vm, heading: &str, separator: &str, values: &[Value]) -> JsResult<String> {
    Ok(if values.is_empty() { heading.into() } else { format!("{heading}{separator}{}", format(vm, values)?) })
}

fn dir(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let options = Options { custom_inspect: false, ..Options::current(vm)? }.with(vm, args.get(1))?;
    let text = inspect::inspect(vm, args.get(0), &options)?;
    emit(vm, Level::Info, &text)
}

fn table(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let Some(rows) = args.get(0).as_object() else { return log(vm, Level::Info, args.values) };
    let text = table::render(vm, rows, args.get(1))?;
    emit(vm, Level::Info, &text)
}

fn trace(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let mut text = headed(vm, "Trace", ": ", args.values)?;
    let holder = vm.new_object();
    vm.capture_stack(holder, None);
    text.extend(vm.recorded_stack(holder).into_iter().flatten().map(|frame| format!("\n    at {frame}")));
    emit(vm, Level::Error, &text)
}

fn assert(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if args.get(0).to_boolean() {
        return Ok(Value::UNDEFINED);
    }
    let text = headed(vm, "Assertion failed", if args.get(1).is_string() { ": " } else { " " }, args.rest(1))?;
    emit(vm, Level::Error, &text)
}

fn group(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if !args.is_empty() {
        log(vm, Level::Info, args.values)?;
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
    let label: String =
        args.get(0).defined().map_or(Ok("default".into()), |label| Ok(label.to_string(vm)?.to_string()))?;
    vm.charge(label_size(&label)).map(|()| label)
}

fn count(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let label = label(vm, args)?;
    let count = *state(vm).counts.entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
    emit(vm, Level::Info, &format!("{label}: {count}"))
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
        return write_line(vm, Level::Error, &format!("Warning: No such label '{label}'"));
    };
    let heading = match start.elapsed().as_secs_f64() {
        seconds @ 1.0.. => format!("{label}: {seconds:.3}s"),
        seconds => format!("{label}: {:.3}ms", seconds * 1000.0),
    };
    let text = headed(vm, &heading, " ", if END { &[] } else { args.rest(1) })?;
    emit(vm, Level::Info, &text)
}
