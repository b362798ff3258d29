//! A built-in that is given a large input still answers to the limits, and weak tables hold what they should.

use std::time::Duration;

use fanjet::{Engine, Options, Termination};

/// Runs `set_up` and then `call`, which does not poll anywhere but in its built-in.
fn termination(options: &Options, time_limit: Option<Duration>, set_up: &str, call: &str) -> Option<Termination> {
    let mut engine = Engine::new(options);
    engine.eval::<()>(&format!("var x = {set_up}; x[0]; function run() {{ {call} }}")).unwrap();
    engine.set_time_limit(time_limit);
    engine.call::<()>("run", ()).err().and_then(|error| error.termination())
}

#[test]
fn long_built_ins_are_interrupted() {
    for (set_up, call) in [
        ("'9'.repeat(5e6)", "BigInt(x)"),
        ("'9'.repeat(5e6)", "1n < x"),
        ("(1n << 16_000_000n) - 1n", "`${x}`"),
        ("(1n << 8_000_000n) / 7n", "x * x"),
        ("(1n << 16_000_000n) / 7n", "x / ((x >> 8_000_000n) + 2n)"),
        ("3n", "x ** 10_000_000n"),
        ("'\\uFDFA'.repeat(3e6)", "x.normalize('NFKC')"),
        ("'Σ'.repeat(3e7)", "x.toLowerCase()"),
        ("'é'.repeat(3e7)", "x.localeCompare(x + 'a')"),
        ("'\\uD800'.repeat(3e7)", "x.toWellFormed()"),
        ("'€'.repeat(1e7)", "encodeURI(x)"),
        ("'%41'.repeat(3e7)", "decodeURI(x)"),
        ("'%41'.repeat(3e7)", "unescape(x)"),
        ("'\\0'.repeat(1e7)", "JSON.stringify(x)"),
        ("Array(2e4).fill('a'.repeat(1e7)).map((text, i) => text.slice(i * 7919 % 2e4))", "x.sort()"),
    ] {
        let ended = termination(&Options::default(), Some(Duration::from_millis(10)), set_up, call);
        assert_eq!(ended, Some(Termination::TimeLimit), "{call}");
    }
}

#[test]
fn working_memory_counts_towards_the_heap() {
    let options = Options { heap_limit: 16 << 20, ..Options::default() };
    for (set_up, call) in [
        ("'\\uFDFA'.repeat(7e5)", "x.normalize('NFKC')"),
        ("`[${'0,'.repeat(3e5)}0]`", "JSON.parse(x, () => {})"),
        ("'ab|'.repeat(2e5)", "new RegExp(x)"),
    ] {
        assert_eq!(termination(&options, None, set_up, call), Some(Termination::HeapLimit), "{call}");
    }
}

/// Makes enough garbage for several minor collections.
const CHURN: &str = "function churn() { for (let i = 0; i < 300_000; i++) globalThis.last = [i, {}] }";

#[test]
fn a_large_old_weak_map_keeps_its_new_values() {
    let source = "
        const keys = Array.from({ length: 1000 }, () => ({})), table = new WeakMap(keys.map((key) => [key, null]));
        let sum = 0;
        for (let round = 0; round < 5; round++) {
            churn();
            keys.push({});
            const link = {};
            table.set(keys[round], { n: 1 }).set(keys.at(-1), link).set(link, { n: 10 }).set({}, { n: 100 });
        }
        churn();
        for (let round = 0; round < 5; round++) sum += table.get(keys[round]).n + table.get(table.get(keys[1000 + round])).n;
        for (let i = 0; i < 300_000; i++) sum += table.has({});
        sum";
    assert_eq!(Engine::default().eval::<u32>(&format!("{CHURN} {source}")).unwrap(), 55);
}

#[test]
fn a_registry_calls_back_in_order_for_what_is_not_unregistered() {
    let mut engine = Engine::default();
    let source = "
        var called = [], registry = new FinalizationRegistry((held) => called.push(held.n)), tokens = [{}, {}, {}];
        churn();
        (() => { for (let n = 0; n < 300; n++) registry.register({}, { n }, tokens[n % 3]) })();
        const answers = [registry.unregister(tokens[1]), registry.unregister(tokens[1]), registry.unregister({})];
        churn();
        answers";
    assert_eq!(engine.eval::<Vec<bool>>(&format!("{CHURN} {source}")).unwrap(), [true, false, false]);
    let called = engine.eval::<Vec<u32>>("called").unwrap();
    // A stale word on the stack may keep a few targets.
    assert!(called.len() > 190 && called.is_sorted() && called.iter().all(|n| n % 3 != 1), "{called:?}");
}
