//! The methods that call back for each element. They are JavaScript, so that an optimizer can inline the callback.

use fanjet_bytecode::{ScriptFile, ScriptFunction};
use fanjet_runtime::Member;

const SCRIPT: ScriptFile = ScriptFile::new(include_str!("callbacks.js"));
const FIND: ScriptFunction = SCRIPT.function("findViaPredicate");

pub const MEMBERS: &[Member] = &[
    Member::script("every", 1, &SCRIPT.function("every")),
    Member::script("some", 1, &SCRIPT.function("some")),
    Member::script("forEach", 1, &SCRIPT.function("forEach")),
    Member::script("find", 1, &FIND.with(&[("$fromEnd", false), ("$givesIndex", false)])),
    Member::script("findIndex", 1, &FIND.with(&[("$fromEnd", false), ("$givesIndex", true)])),
    Member::script("findLast", 1, &FIND.with(&[("$fromEnd", true), ("$givesIndex", false)])),
    Member::script("findLastIndex", 1, &FIND.with(&[("$fromEnd", true), ("$givesIndex", true)])),
    Member::script("map", 1, &SCRIPT.function("map")),
    Member::script("filter", 1, &SCRIPT.function("filter")),
    Member::script("flatMap", 1, &SCRIPT.function("flatMap")),
    Member::script("reduce", 1, &SCRIPT.function("reduce")),
    Member::script("reduceRight", 1, &SCRIPT.function("reduceRight")),
];
