//! The methods that call back for each element. They are JavaScript, so that an optimizer can inline the callback.

use fanjet_bytecode::{ScriptFile, ScriptFunction};
use fanjet_runtime::{Args, JsResult, Member, Value, Vm};

use super::create::species_create;
use super::validate;

const SCRIPT: ScriptFile = ScriptFile::new(include_str!("callbacks.js"));
const FIND: ScriptFunction = SCRIPT.function("findViaPredicate");
const REDUCE: ScriptFunction = SCRIPT.function("reduce");

pub const MEMBERS: &[Member] = &[
    Member::script("every", 1, &SCRIPT.function("every")),
    Member::script("some", 1, &SCRIPT.function("some")),
    Member::script("find", 1, &FIND.with(&[("$fromEnd", false), ("$givesIndex", false)])),
    Member::script("findIndex", 1, &FIND.with(&[("$fromEnd", false), ("$givesIndex", true)])),
    Member::script("findLast", 1, &FIND.with(&[("$fromEnd", true), ("$givesIndex", false)])),
    Member::script("findLastIndex", 1, &FIND.with(&[("$fromEnd", true), ("$givesIndex", true)])),
    Member::script("forEach", 1, &SCRIPT.function("forEach")),
    Member::script("map", 1, &SCRIPT.function("map")),
    Member::script("filter", 1, &SCRIPT.function("filter")),
    Member::script("reduce", 1, &REDUCE.with(&[("$fromEnd", false)])),
    Member::script("reduceRight", 1, &REDUCE.with(&[("$fromEnd", true)])),
];

pub const HELPERS: &[Member] =
    &[Member::method("visitTypedArray", 2, visit), Member::method("typedSpeciesCreate", 2, species)];

/// `(array, callback)`: checks both, and gives the array's length.
fn visit(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = validate(vm, args.get(0))?;
    args.get(1).require_function(vm)?;
    Ok(array.len().into())
}

/// `(array, length)`: TypedArraySpeciesCreate.
fn species(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let exemplar = args.get(0).as_typed_array().expect("the caller has validated it");
    species_create(vm, exemplar, args.rest(1)).map(Value::from)
}
