//! The methods that call back for each element. They are JavaScript, so that an optimizer can inline the callback.

use fanjet_bytecode::{ScriptFile, ScriptFunction};
use fanjet_runtime::{ArrayMethod, Intrinsic, Member, Traversal};

const SCRIPT: ScriptFile = ScriptFile::new(include_str!("callbacks.js"));
const FIND: ScriptFunction = SCRIPT.function("findViaPredicate");

const fn step(traversal: Traversal) -> Intrinsic {
    Intrinsic::Array(ArrayMethod::Traverse(traversal))
}

pub const MEMBERS: &[Member] = &[
    Member::script("every", 1, &SCRIPT.function("every")).intrinsic(step(Traversal::Every)),
    Member::script("some", 1, &SCRIPT.function("some")).intrinsic(step(Traversal::Some)),
    Member::script("forEach", 1, &SCRIPT.function("forEach")).intrinsic(step(Traversal::ForEach)),
    Member::script("find", 1, &FIND.with(&[("$fromEnd", false), ("$givesIndex", false)]))
        .intrinsic(step(Traversal::Find)),
    Member::script("findIndex", 1, &FIND.with(&[("$fromEnd", false), ("$givesIndex", true)]))
        .intrinsic(step(Traversal::FindIndex)),
    Member::script("findLast", 1, &FIND.with(&[("$fromEnd", true), ("$givesIndex", false)])),
    Member::script("findLastIndex", 1, &FIND.with(&[("$fromEnd", true), ("$givesIndex", true)])),
    Member::script("map", 1, &SCRIPT.function("map")).intrinsic(step(Traversal::Map)),
    Member::script("filter", 1, &SCRIPT.function("filter")).intrinsic(step(Traversal::Filter)),
    Member::script("flatMap", 1, &SCRIPT.function("flatMap")),
    Member::script("reduce", 1, &SCRIPT.function("reduce")).intrinsic(step(Traversal::Reduce)),
    Member::script("reduceRight", 1, &SCRIPT.function("reduceRight")),
];
