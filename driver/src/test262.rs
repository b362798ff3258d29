//! `$262`, the host object that test262 expects.

use fanjet::{AsIs, Coerced, Engine, Function, Result, Scope, Script, Template, Value};

pub fn install(engine: &mut Engine) -> Result<()> {
    let members = [
        ("global", Template::global_object()),
        ("createRealm", Function::new("createRealm", create_realm).into()),
        ("detachArrayBuffer", Function::new("detachArrayBuffer", detach_array_buffer).with_length(1).into()),
        ("evalScript", Function::new("evalScript", eval_script).with_length(1).into()),
        ("gc", Function::new("gc", gc).into()),
    ];
    engine.define_global("$262", Template::object(members.map(|(name, member)| (name, member.hidden()))))
}

fn create_realm(scope: &mut Scope) -> Result<Value> {
    let global = scope.new_realm()?;
    scope.get(&global, "$262")
}

/// The `None` is `null`.
fn detach_array_buffer(scope: &mut Scope, buffer: Value) -> Result<Option<bool>> {
    scope.detach(&buffer)?;
    Ok(None)
}

fn eval_script(scope: &mut Scope, Coerced(text): Coerced<String>) -> Result<Value> {
    let AsIs(completion) = scope.load(&Script::new("[evalScript]", text)?)?;
    Ok(completion)
}

fn gc(scope: &mut Scope) -> Result<()> {
    scope.collect_garbage();
    Ok(())
}
