//! `$262`, the host object that test262 expects.

use fanjet::Source;
use fanjet_bytecode::compile_script;
use fanjet_runtime::{Args, Builtin, Collection, Definition, JsResult, Member, PropertyFlags, Standard, Value, Vm};

pub const DEFINITIONS: &[Definition] =
    &[Definition::extend(Standard::Global, &[Member::computed("$262", host_object)])];

static METHODS: [Builtin; 4] = [
    Builtin::new("createRealm", 0, create_realm),
    Builtin::new("detachArrayBuffer", 1, detach_array_buffer),
    Builtin::new("evalScript", 1, eval_script),
    Builtin::new("gc", 0, |vm, _| {
        vm.collect(Collection::Full);
        Ok(Value::UNDEFINED)
    }),
];

fn host_object(vm: &mut Vm) -> Value {
    let host = vm.new_object();
    let global = vm.global_object();
    host.insert(vm, "global", global, PropertyFlags::HIDDEN);
    for builtin in &METHODS {
        let method = vm.new_builtin(builtin);
        host.insert(vm, builtin.name, method, PropertyFlags::HIDDEN);
    }
    host.into()
}

fn create_realm(vm: &mut Vm, _: &Args<'_>) -> JsResult<Value> {
    let realm = vm.new_realm();
    vm.standard_in(realm, Standard::Global).get(vm, "$262")
}

fn detach_array_buffer(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    let buffer = args.get(0).as_array_buffer();
    buffer.ok_or_else(|| vm.value_error(args.get(0), "is not an ArrayBuffer"))?.detach(vm);
    Ok(Value::NULL)
}

fn eval_script(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    let source = Source::new("[evalScript]", args.get(0).to_string(vm)?.to_string());
    let code = compile_script(&source).map_err(|error| vm.throw_syntax_error(&error))?;
    vm.run_script(code)
}
