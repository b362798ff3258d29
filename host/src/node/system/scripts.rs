//! Compiling and running code, for `vm`.

use std::time::Duration;

use fanjet::{AsIs, Coerced, Error, Goal, Kind, Language, Opaque, Result, Scope, Script, Source, Value};

use crate::library::Exports;

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    exports.function("newRealm", |scope: &mut Scope| scope.new_realm())?;
    exports.function("compile", compile)?;
    exports.function("declaredGlobals", |scope: &mut Scope, script: Value| {
        Ok(scope.instance::<Script>(&script)?.declared_globals())
    })?;
    exports.function("run", run)
}

/// As for `eval`.
const COMPILER_BYTES_PER_BYTE: usize = 32;

fn compile(
    scope: &mut Scope,
    Coerced(text): Coerced<String>,
    name: String,
    lines: i32,
    columns: i32,
) -> Result<Opaque<Script>> {
    scope.ensure_room(text.len().saturating_mul(COMPILER_BYTES_PER_BYTE))?;
    let source = Source::shifted(name, text, lines, columns);
    Ok(Opaque(fanjet::compile(&source, Goal::Script, Language::JavaScript)?))
}

/// With no `global`, the script runs in the caller's realm.
fn run(scope: &mut Scope, script: Value, global: Value, milliseconds: Option<u64>) -> Result<Value> {
    let script = scope.clone_instance::<Script>(&script)?;
    let load = |scope: &mut Scope| match scope.convert(&global)? {
        Kind::Undefined => scope.load(&script).map(|AsIs(completion)| completion),
        _ => scope.load_in_realm(&global, &script),
    };
    let Some(milliseconds) = milliseconds else { return load(scope) };
    scope.within(Duration::from_millis(milliseconds), load)?.ok_or_else(|| {
        let error = Error::new(format!("Script execution timed out after {milliseconds}ms"));
        scope.error_with(error, serde_json::json!({ "code": "ERR_SCRIPT_EXECUTION_TIMEOUT" }))
    })
}
