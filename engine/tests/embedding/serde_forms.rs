//! Data has the form that `serde_json` and `JSON.stringify` would give it.

use std::collections::BTreeMap;
use std::fmt::Debug;

use fanjet::{Error, Json};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{assert_throws, stressed};

#[track_caller]
fn assert_like_json<T: Serialize + DeserializeOwned + PartialEq + Debug>(data: T) {
    let mut engine = stressed();
    assert_eq!(engine.convert::<Json>(&data).unwrap().0, serde_json::to_string(&data).unwrap());
    assert_eq!(engine.convert::<T>(&data).unwrap(), data);
}

#[test]
fn keys_of_every_type_make_the_round_trip() {
    assert_like_json(BTreeMap::from([(1, 1), (u64::MAX, 2)]));
    assert_like_json(BTreeMap::from([(i128::MIN, 1), (i128::MAX, 2)]));
    assert_like_json(BTreeMap::from([(u128::MAX, 1)]));
    assert_like_json(BTreeMap::from([(false, 1), (true, 2)]));
    assert_throws(stressed().convert::<Json>(BTreeMap::from([(None::<u8>, 1)])), "TypeError", "a map's key");
}

#[test]
fn two_keys_never_become_one() {
    let mut engine = stressed();
    assert_throws(engine.eval::<serde_json::Value>(r"({ '\ud800': 1, '\ud801': 2 })"), "TypeError", "lone surrogate");
    for source in ["({ 1: 1, '01': 2 })", "({ 1: 1, '+1': 2 })", "new Map([[1, 1], ['1', 2]])"] {
        assert_throws(engine.eval::<BTreeMap<u8, u8>>(source), "TypeError", "expected u8");
    }
}

#[test]
fn a_lone_surrogate_is_not_replaced() {
    let mut engine = stressed();
    assert_throws(engine.eval::<Vec<String>>(r"['a', '\udc00']"), "TypeError", "cannot hold, at [1]");
    assert_eq!(engine.eval::<String>(r"'\ud83d\ude42\ufffd'").unwrap(), "🙂\u{fffd}");
    assert_eq!(engine.eval::<Json>(r"'\udc00'").unwrap().0, r#""\udc00""#);
}

#[test]
fn to_json_and_wrappers_are_read_as_json_would() {
    let mut engine = stressed();
    for source in [
        "({ toJSON: () => 'custom', x: 1 })",
        "({ a: { toJSON: key => key }, b: [0, { toJSON: key => key }], gone: { toJSON() {} } })",
        "({ toJSON: key => ({ key, toJSON: () => 'not asked twice' }) })",
        "[new String('ab'), new Number(1), { a: new Boolean(false) }, new Date(0), new Date(NaN), { toJSON() {} }]",
    ] {
        let expected: serde_json::Value = serde_json::from_str(&engine.eval::<Json>(source).unwrap().0).unwrap();
        assert_eq!(engine.eval::<serde_json::Value>(source).unwrap(), expected, "{source}");
    }
    let typed = "[{ toJSON: () => null }, new Number(0.5), { toJSON: () => ({ Ok: 1 }) }]";
    assert_eq!(engine.eval::<(Option<u8>, f64, Result<u8, u8>)>(typed).unwrap(), (None, 0.5, Ok(1)));
    let throwing = "({ toJSON() { throw new RangeError('no') } })";
    assert_throws(engine.eval::<String>(throwing), "RangeError", "no");
    engine.eval::<()>(throwing).unwrap();
}

#[test]
fn null_floats_and_empty_variants() {
    let mut engine = stressed();
    engine.eval::<()>("var show = String").unwrap();
    assert_eq!(engine.call::<String>("show", (json!(null),)).unwrap(), "null");
    assert_eq!(engine.call::<String>("show", ((),)).unwrap(), "undefined");
    assert_like_json(vec![0.1_f32, 1.5]);
    for number in [7.038531e-26, f32::MAX, f32::MIN_POSITIVE, f32::INFINITY] {
        assert_eq!(engine.convert::<f32>(number).unwrap(), number);
    }
    assert_eq!(engine.eval::<Result<(), u8>>("({ Ok: undefined })").unwrap(), Ok(()));
    assert_eq!(engine.eval::<Result<(), u8>>("({ Ok: undefined, Err: 1 })").unwrap(), Err(1));
}

#[test]
fn a_panic_in_the_hosts_serde_code_ends_only_the_call() {
    struct Explosive;
    impl<'de> Deserialize<'de> for Explosive {
        fn deserialize<D>(_: D) -> Result<Self, D::Error>
        where
            D: serde::Deserializer<'de>,
        {
            panic!("boom")
        }
    }
    let mut engine = stressed();
    assert!(matches!(engine.eval::<Vec<Explosive>>("[1]"), Err(Error::Panic(message)) if message == "boom"));
    assert_eq!(engine.eval::<u8>("1").unwrap(), 1);
}
