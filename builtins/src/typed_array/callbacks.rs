//! The methods that call back for each element. They are JavaScript, so that an optimizer can inline the callback.

use fanjet_runtime::{Args, JsResult, Member, Value, Vm};

use super::create::species_create;
use super::validate;

/// A method with a loop over `i`, in which `value` is the element. `$visit` can use the callback's result as `result`.
macro_rules! each {
    ($name:literal, $direction:ident, $before:literal, $visit:literal, $after:literal) => {
        Member::script(
            $name,
            1,
            concat!(
                "function ",
                $name,
                "(callback, thisArg) {
                const length = $visitTypedArray(this, callback);",
                $before,
                each!($direction),
                "{
                    const value = this[i], result = $call(callback, thisArg, value, i, this);",
                $visit,
                "}",
                $after,
                "}"
            ),
        )
    };
    (upward) => {
        "for (let i = 0; i < length; i++)"
    };
    (downward) => {
        "for (let i = length - 1; i >= 0; i--)"
    };
}

macro_rules! reduce {
    ($name:literal, $first:literal, $step:literal) => {
        Member::script(
            $name,
            1,
            concat!(
                "function ",
                $name,
                "(callback, total) {
                const length = $visitTypedArray(this, callback), step = ",
                $step,
                ";
                let i = ",
                $first,
                ";
                if (arguments.length < 2) {
                    if (length === 0) $typeError('Reduce of empty array with no initial value');
                    total = this[i];
                    i += step;
                }
                for (; i >= 0 && i < length; i += step) total = callback(total, this[i], i, this);
                return total;
            }"
            ),
        )
    };
}

pub const MEMBERS: &[Member] = &[
    each!("every", upward, "", "if (!result) return false;", "return true;"),
    each!("some", upward, "", "if (result) return true;", "return false;"),
    each!("find", upward, "", "if (result) return value;", ""),
    each!("findIndex", upward, "", "if (result) return i;", "return -1;"),
    each!("findLast", downward, "", "if (result) return value;", ""),
    each!("findLastIndex", downward, "", "if (result) return i;", "return -1;"),
    each!("forEach", upward, "", "", ""),
    each!("map", upward, "const mapped = $typedSpeciesCreate(this, length);", "mapped[i] = result;", "return mapped;"),
    each!(
        "filter",
        upward,
        "const kept = [];",
        "if (result) $define(kept, kept.length, value);",
        "const filtered = $typedSpeciesCreate(this, kept.length);
        for (let i = 0; i < kept.length; i++) filtered[i] = kept[i];
        return filtered;"
    ),
    reduce!("reduce", "0", "1"),
    reduce!("reduceRight", "length - 1", "-1"),
];

pub const HELPERS: &[Member] =
    &[Member::method("visitTypedArray", 2, visit), Member::method("typedSpeciesCreate", 2, species)];

/// `(array, callback)`: checks both, and gives the array's length.
fn visit(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = validate(vm, args.get(0))?;
    args.get(1).require_function(vm).map(|_| array.len().into())
}

/// `(array, length)`: TypedArraySpeciesCreate.
fn species(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let exemplar = args.get(0).as_typed_array().expect("the caller has validated it");
    species_create(vm, exemplar, args.rest(1)).map(Value::from)
}
