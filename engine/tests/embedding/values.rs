//! Passing data, handles and errors.

use std::collections::BTreeMap;

use fanjet::{Bytes, Engine, Json, Options, Script, Termination, Value};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{assert_throws, stressed};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Point,
    Circle(f64),
    Line(i32, i32),
    Box { side: u8 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Drawing {
    title: String,
    shapes: Vec<Shape>,
    layers: BTreeMap<u32, Option<char>>,
    id: u64,
    huge: i128,
}

#[test]
fn data_makes_the_round_trip() {
    let drawing = Drawing {
        title: "Zoë ✈ 🙂".into(),
        shapes: (0..20)
            .flat_map(|side| [Shape::Point, Shape::Circle(0.5), Shape::Line(-1, 2), Shape::Box { side }])
            .collect(),
        layers: [(1, Some('é')), (7, None)].into(),
        id: u64::MAX,
        huge: i128::MIN,
    };
    let mut engine = stressed();
    assert_eq!(engine.convert::<Drawing>(&drawing).unwrap(), drawing);
    assert_eq!(engine.convert::<Json>(&drawing.shapes).unwrap().0, serde_json::to_string(&drawing.shapes).unwrap());
    assert!(engine.convert::<f64>(-0.0).unwrap().is_sign_negative());
    assert!(engine.convert::<f64>(f64::from_bits(u64::MAX)).unwrap().is_nan());
}

#[test]
fn collections_and_dates_convert() {
    let source = "({ map: new Map([['a', 1]]), set: new Set([2]), date: new Date(0), typed: Int8Array.of(-1), get got() { return [,] }, gone: undefined })";
    let expected =
        json!({"map": {"a": 1}, "set": [2], "date": "1970-01-01T00:00:00.000Z", "typed": [-1], "got": [null]});
    assert_eq!(stressed().eval::<serde_json::Value>(source).unwrap(), expected);
}

#[test]
fn a_mismatch_names_its_place() {
    let mut engine = stressed();
    assert_throws(
        engine.eval::<Drawing>("({ shapes: ['Point', { Circle: '1' }] })"),
        "TypeError",
        "at shapes[1].Circle",
    );
    assert_throws(engine.eval::<u8>("256"), "TypeError", "expected u8");
    assert_throws(engine.eval::<(u8, u8)>("[1, 2, 3]"), "TypeError", "invalid length 3");
    assert_throws(engine.eval::<serde_json::Value>("const a = []; a.push(a); a"), "RangeError", "circular");
    assert_throws(engine.eval::<Json>("new Promise(() => {})"), "TypeError", "call_async");
}

#[test]
fn a_small_value_cannot_fill_the_host() {
    let mut engine = Engine::new(&Options { heap_limit: 4 << 20, ..Options::default() });
    for source in ["new Array(2 ** 32 - 1)", "let a = []; for (let i = 0; i < 60; i++) a = [a, a]; a"] {
        assert_eq!(engine.eval::<serde_json::Value>(source).unwrap_err().termination(), Some(Termination::HeapLimit));
    }
}

#[test]
fn json_ignores_a_replaced_global() {
    let mut engine = stressed();
    engine.eval::<()>("JSON.parse = JSON.stringify = null; var wrap = x => [x]").unwrap();
    assert_eq!(engine.call::<Json>("wrap", (Json(r#"{"a":1}"#),)).unwrap().0, r#"[{"a":1}]"#);
}

#[test]
fn bytes_are_shared() {
    let mut engine = stressed();
    let bytes = vec![1, 2, 3];
    let address = bytes.as_ptr();
    let array: Value = engine.convert(Bytes(bytes)).unwrap();
    engine.call_method::<()>(&array, "reverse", ()).unwrap();
    assert_eq!(engine.bytes(&array).unwrap().as_ptr(), address);
    let tail: Value = engine.call_method(&array, "subarray", (1,)).unwrap();
    engine.bytes(&tail).unwrap()[0] = 9;
    assert_eq!(engine.convert::<Bytes>(&array).unwrap().0, [3, 9, 1]);
}

#[test]
fn a_handle_works_only_in_its_engine() {
    let mut first = stressed();
    let mut second = stressed();
    let function: Value = first.eval("() => 7").unwrap();
    first.collect_garbage();
    assert_eq!(first.call::<u8>(&function, ()).unwrap(), 7);
    assert_throws(second.call::<u8>(&function, ()), "TypeError", "another engine");
    drop(first);
    assert_throws(stressed().set_global("f", &function), "TypeError", "another engine");
}

#[test]
fn an_error_has_its_name_message_and_stack() {
    let script = Script::new("a.js", "function inner() { throw new RangeError('far') }\nfunction outer() { inner() }");
    let mut engine = stressed();
    engine.load::<()>(&script.unwrap()).unwrap();
    let error = engine.call::<()>("outer", ()).unwrap_err();
    let stack: Vec<_> = error.report().unwrap().stack.iter().map(ToString::to_string).collect();
    assert_eq!(stack, ["inner (a.js:1:26)", "outer (a.js:2:20)"]);
    assert_throws::<()>(Err(error), "RangeError", "far");
    assert_throws(engine.call::<()>("missing", ()), "ReferenceError", "missing is not defined");
    assert_throws(Script::new("b.js", "let let"), "SyntaxError", "");
}

#[test]
fn one_script_runs_in_engines_on_many_threads() {
    let script =
        Script::module("sum.js", "export function sum(n) { let s = 0; while (n) s += n--; return s }").unwrap();
    std::thread::scope(|threads| {
        for options in [Options::default(), Options::default(), Options::default().without_jit()] {
            let script = &script;
            threads.spawn(move || {
                let mut engine = Engine::new(&options);
                let module: Value = engine.load(script).unwrap();
                assert_eq!(engine.call_method::<u64>(&module, "sum", (1_000_000,)).unwrap(), 500_000_500_000);
            });
        }
    });
}
