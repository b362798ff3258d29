//! The methods that call back for each element. They are JavaScript, so that an optimizer can inline the callback.

use fanjet_runtime::Member;

/// A method whose `$body` has the receiver as `array`, its `length`, and a `callback` that is known to be callable.
macro_rules! method {
    ($name:literal, $parameters:literal, $($body:expr),+) => {
        Member::script($name, 1, concat!(
            "function ", $name, "(callback, ", $parameters, ") {
                let array = this, length;
                if ($isFastArray(array)) length = array.length;
                else length = $toLength((array = $toObject(array)).length);
                if (!$isCallable(callback)) $notCallable(callback);",
                $($body,)+
            "}"
        ))
    };
}

/// A method with a loop over `i`. `$visit` sees the element as `value`, and what the callback gave as `result`.
macro_rules! each {
    ($name:literal, $indices:ident, $before:literal, $visit:literal, $after:literal) => {
        method!(
            $name,
            "thisArg",
            $before,
            each!($indices),
            "{ const value = array[i], result = $call(callback, thisArg, value, i, array);",
            $visit,
            "}",
            $after
        )
    };
    (present) => {
        "for (let i = 0; i < length; i++) if (i in array)"
    };
    (upward) => {
        "for (let i = 0; i < length; i++)"
    };
    (downward) => {
        "for (let i = length - 1; i >= 0; i--)"
    };
}

macro_rules! reduce {
    ($name:literal, $first:literal, $more:literal, $step:literal) => {
        method!(
            $name,
            "...initial",
            concat!("let i = ", $first, ", total;"),
            "if (initial.length > 0) total = initial[0]; else {",
            concat!("while (", $more, " && !(i in array)) ", $step, ";"),
            concat!("if (!(", $more, ")) $typeError('Reduce of empty array with no initial value');"),
            concat!("total = array[", $step, "]; }"),
            concat!("for (; ", $more, "; ", $step, ") if (i in array) total = callback(total, array[i], i, array);"),
            "return total;"
        )
    };
}

pub const MEMBERS: &[Member] = &[
    each!("every", present, "", "if (!result) return false;", "return true;"),
    each!("some", present, "", "if (result) return true;", "return false;"),
    each!("forEach", present, "", "", ""),
    each!("find", upward, "", "if (result) return value;", ""),
    each!("findIndex", upward, "", "if (result) return i;", "return -1;"),
    each!("findLast", downward, "", "if (result) return value;", ""),
    each!("findLastIndex", downward, "", "if (result) return i;", "return -1;"),
    each!("map", present, "const out = $arraySpeciesCreate(array, length);", "$define(out, i, result);", "return out;"),
    each!(
        "filter",
        present,
        "const out = $arraySpeciesCreate(array, 0); let count = 0;",
        "if (result) $define(out, count++, value);",
        "return out;"
    ),
    each!(
        "flatMap",
        present,
        "const out = $arraySpeciesCreate(array, 0); let count = 0;",
        "if ($isFastArray(result)) {
            for (let j = 0, end = result.length; j < end; j++) if (j in result) $define(out, count++, result[j]);
        } else if ($isObject(result)) count = $flattenInto(out, count, result);
        else $define(out, count++, result);",
        "return out;"
    ),
    reduce!("reduce", "0", "i < length", "i++"),
    reduce!("reduceRight", "length - 1", "i >= 0", "i--"),
];
