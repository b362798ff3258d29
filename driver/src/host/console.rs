//! `print` and `console`.

use std::io::Write;

use fanjet_runtime::{Args, Builtin, Definition, JsResult, Member, PropertyFlags, Standard, Value, Vm};

pub const DEFINITIONS: &[Definition] =
    &[Definition::extend(Standard::Global, &[Member::method("print", 1, print), Member::computed("console", console)])];

static LOG: Builtin = Builtin::new("log", 0, print);

fn console(vm: &mut Vm) -> Value {
    let (console, log) = (vm.new_object(), vm.new_builtin(&LOG));
    console.insert(vm, "log", log, PropertyFlags::DEFAULT);
    console.into()
}

fn print(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    let texts = args.values.iter().map(|value| Ok(value.to_string(vm)?.to_string()));
    let line = texts.collect::<JsResult<Vec<_>>>()?.join(" ");
    writeln!(std::io::stdout(), "{line}")
        .map_err(|error| vm.type_error(format!("Cannot write the output: {error}")))?;
    Ok(Value::UNDEFINED)
}
