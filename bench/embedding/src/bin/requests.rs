//! Times sealed requests: over large set-ups, and with the libraries whose bundles are the arguments.

use std::time::{Duration, Instant};

use fanjet::{Engine, Json, Options, SealedEngine};
use fanjet_embedding_bench::{bundle, load_bundle, median, median_of, resident_kb};

/// The two sides of a ratio take this many turns.
const TURNS: usize = 21;
const WARM_UP: Duration = Duration::from_secs(3);

const LARGE_SET_UP: &str = "
const record = id => Object.freeze({ id, name: 'n' + id, tags: Object.freeze([id]) });
const records = Array.from({ length: COUNT }, (_, id) => record(id));
const empty = () => {};";

const TABLES: &str = "
const list = Array.from({ length: COUNT + 9 }, (_, id) => ({ id })), bytes = new Float64Array(COUNT + 9);
const map = new Map(list.entries()), table = Object.fromEntries(list.map(it => ['k' + it.id, it]));
const field = () => { list[7].id++ }, element = () => { list[7] = 0; list.push(1) }, number = () => { bytes[7]++ };
const entry = () => { map.set(-1, 1).set(7, 2).delete(8) }, property = () => { table.k7 = table.added = 1 };";

/// The medians of two ways to do one thing, which take turns.
fn in_turns(count: usize, mut first: impl FnMut(), mut second: impl FnMut()) -> (f64, f64) {
    let (firsts, seconds) = (0..TURNS).map(|_| (median_of(count, &mut first), median_of(count, &mut second))).unzip();
    (median(firsts), median(seconds))
}

fn over_large_set_up(source: &'static str, functions: &[&str]) {
    let sealed = |count: usize| {
        let source = source.replace("COUNT", &count.to_string());
        SealedEngine::new(&Options::default(), move |engine| engine.eval(&source)).unwrap()
    };
    let mut small = sealed(0);
    let before = resident_kb();
    let mut large = sealed(500_000);
    let heap = large.request().unwrap().heap_stats().bytes_in_use >> 20;
    println!("  (the heap has {heap} MB, and the process has grown by {} MB)", (resident_kb() - before) >> 10);
    for function in functions {
        let (none, many) = in_turns(2000, || small.call(function, ()).unwrap(), || large.call(function, ()).unwrap());
        println!("{function:12} {none:10.2} {many:10.2} {:7.2}", many / none);
    }
}

fn with_library(path: &str) {
    let (name, script) = bundle(path);
    let mut plain = Engine::default();
    load_bundle(&mut plain, &script).unwrap();
    let Json(input) = plain.global("input").unwrap();
    let expected: Json = plain.call("handle", (Json(&input),)).unwrap();
    let sealed = |is_warmed: bool| {
        let script = script.clone();
        let input = input.clone();
        let set_up = move |engine: &mut Engine| {
            load_bundle(engine, &script)?;
            if is_warmed { engine.warm_up("handle", (Json(&input),)) } else { Ok(()) }
        };
        SealedEngine::new(&Options::default(), set_up).unwrap()
    };
    let mut cold = sealed(false);
    let mut warmed = sealed(true);
    let mut unsealed_call = || assert_eq!(plain.call::<Json>("handle", (Json(&input),)).unwrap(), expected);
    let request =
        |sealed: &mut SealedEngine| assert_eq!(sealed.call::<Json>("handle", (Json(&input),)).unwrap(), expected);
    let start = Instant::now();
    while start.elapsed() < WARM_UP {
        unsealed_call();
        request(&mut warmed);
    }
    let (unsealed, with_warm_up) = in_turns(200, unsealed_call, || request(&mut warmed));
    let without = median_of(1000, || request(&mut cold));
    let changed = [&cold, &warmed].map(|sealed| sealed.usage().changed);
    assert_eq!(cold.rebuilds() + warmed.rebuilds(), 0);
    println!(
        "{name:12} {unsealed:10.1} {without:10.1} {with_warm_up:10.1} {:7.2}   {changed:?}",
        with_warm_up / unsealed
    );
}

fn main() {
    println!("microseconds {:>10} {:>10} {:>7}", "over none", "500,000", "ratio");
    over_large_set_up(LARGE_SET_UP, &["empty"]);
    over_large_set_up(TABLES, &["field", "element", "number", "entry", "property"]);
    println!("\nmicroseconds {:>10} {:>10} {:>10} {:>7}   objects changed", "unsealed", "sealed", "warmed", "ratio");
    for path in std::env::args().skip(1) {
        with_library(&path);
    }
}
