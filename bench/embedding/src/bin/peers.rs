//! Times a rules service on Fanjet and on rquickjs, taking turns so that both meet the same load on the machine.
//!
//! Its arguments, both optional, are the number of tenants and of rounds to warm them up.

use std::hint::black_box;
use std::time::{Duration, Instant};

use fanjet::{Engine, Json, Options, Script, SealedEngine};
use fanjet_embedding_bench::resident_kb;
use rquickjs::{Context, Function, Runtime};
use serde_json::json;

const RULES: &str = include_str!("rules.js");
const TIMED_ROUNDS: usize = 20;
const BARE_CALLS: i32 = 100_000;

/// One tenant's engine.
trait Tenant: Sized {
    fn start(script: &Script) -> Self;
    fn decide(&mut self, order: &str) -> String;
}

impl Tenant for SealedEngine {
    fn start(script: &Script) -> Self {
        let script = script.clone();
        Self::new(&Options::default(), move |engine| engine.load(&script)).unwrap()
    }

    fn decide(&mut self, order: &str) -> String {
        self.call::<Json>("decide", (Json(order),)).unwrap().0
    }
}

/// The context is reused, so unlike a sealed engine it does nothing to keep requests apart.
impl Tenant for Context {
    fn start(_: &Script) -> Self {
        let context = Self::full(&Runtime::new().unwrap()).unwrap();
        context.with(|context| context.eval::<(), _>(RULES).unwrap());
        context
    }

    fn decide(&mut self, order: &str) -> String {
        self.with(|context| {
            let decide: Function = context.globals().get("decide").unwrap();
            let result: rquickjs::Value = decide.call((context.json_parse(order).unwrap(),)).unwrap();
            context.json_stringify(result).unwrap().unwrap().to_string().unwrap()
        })
    }
}

fn order() -> String {
    let line = |n: usize| {
        let category = ["books", "food", "toys", "tools"][n % 4];
        let tags = &["sale", "new", "gift"][n % 3..];
        let sku = format!("SKU-{}", 1000 + n * 37);
        json!({ "sku": sku, "category": category, "cents": 199 + n * 150, "quantity": 1 + n % 7, "tags": tags })
    };
    json!({ "id": "A-1042", "customer": { "name": "Ada", "tier": "gold" }, "lines": Vec::from_iter((0..24).map(line)) })
        .to_string()
}

fn time<T>(times: &mut Vec<Duration>, run: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = black_box(run());
    times.push(start.elapsed());
    result
}

fn compare(what: &str, times: [Vec<Duration>; 2], calls_per_sample: i32) {
    let [ours, theirs] = times.map(|mut times| {
        times.sort();
        [50, 99].map(|percent| times[times.len() * percent / 100].as_secs_f64() * 1e6 / f64::from(calls_per_sample))
    });
    let [ours_text, theirs_text] = [ours, theirs].map(|[median, p99]| format!("{median:9.3} {p99:9.3}"));
    println!("{what:28} {ours_text}   {theirs_text}   {:5.2}", ours[0] / theirs[0]);
}

/// The tenants after their first calls, and the memory that each has taken.
fn start_all<T: Tenant>(script: &Script, order: &str, count: usize) -> (Vec<T>, usize) {
    let before = resident_kb();
    let mut tenants = Vec::from_iter((0..count).map(|_| T::start(script)));
    for tenant in &mut tenants {
        tenant.decide(order);
    }
    (tenants, resident_kb().saturating_sub(before) / count)
}

/// Gives each tenant `count` requests, in turn.
fn rounds(tenants: &mut [impl Tenant], order: &str, count: usize, times: &mut Vec<Duration>) {
    for _ in 0..count {
        for tenant in &mut *tenants {
            time(times, || tenant.decide(order));
        }
    }
}

/// Gives the memory by which each tenant grew.
fn warm(tenants: &mut [impl Tenant], order: &str, round_count: usize) -> usize {
    let before = resident_kb();
    rounds(tenants, order, round_count, &mut Vec::new());
    resident_kb().saturating_sub(before) / tenants.len()
}

fn warm_calls(what: &str, ours: &mut [SealedEngine], theirs: &mut [Context], order: &str, round_count: usize) {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..TIMED_ROUNDS {
        rounds(ours, order, round_count, &mut times[0]);
        rounds(theirs, order, round_count, &mut times[1]);
    }
    compare(what, times, 1);
}

fn first_calls(script: &Script, order: &str, count: usize) {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..count {
        let ours = time(&mut times[0], || SealedEngine::start(script).decide(order));
        assert_eq!(ours, time(&mut times[1], || Context::start(script).decide(order)));
    }
    compare("new engine, call, drop", times, 1);
}

fn bare_calls(script: &Script) {
    let mut engine = Engine::default();
    let context = Context::start(script);
    let mut times = [Vec::new(), Vec::new()];
    engine.load::<()>(script).unwrap();
    let add: fanjet::Value = engine.global("add").unwrap();
    context.with(|context| {
        let their_add: Function = context.globals().get("add").unwrap();
        for _ in 0..100 {
            time(&mut times[0], || (0..BARE_CALLS).fold(0, |sum, _| engine.call::<i32>(&add, (sum, 1)).unwrap()));
            time(&mut times[1], || (0..BARE_CALLS).fold(0, |sum, _| their_add.call::<_, i32>((sum, 1)).unwrap()));
        }
    });
    compare("bare call", times, BARE_CALLS);
}

/// Makes engines one after another, runs each until it has native code, and drops it.
fn churn(count: usize) {
    let script = Script::new("spin.js", "function spin(n) { let sum = 0; while (n--) sum ^= n; return sum }").unwrap();
    let mut options = Options::default();
    options.jit.mode = fanjet::jit::JitMode::Stress;
    print!("resident KB after each fifth of {count} engines that reach native code:");
    for index in 1..=count {
        let mut engine = Engine::new(&options);
        engine.load::<()>(&script).unwrap();
        while engine.jit_stats().compilations == 0 {
            engine.call::<i32>("spin", (1000,)).unwrap();
        }
        drop(engine);
        if index % count.div_ceil(5) == 0 {
            print!(" {}", resident_kb());
        }
    }
    println!();
}

fn main() {
    let number = |index, default| std::env::args().nth(index).map_or(default, |text: String| text.parse().unwrap());
    let count = number(1, 1000);
    let warm_up = number(2, 300);
    let script = Script::new("rules.js", RULES).unwrap();
    let order = &order();
    churn(count);

    let (mut ours, our_size) = start_all::<SealedEngine>(&script, order, count);
    let (mut theirs, their_size) = start_all::<Context>(&script, order, count);
    println!("{count} tenants; {} bytes in, {} bytes out", order.len(), ours[0].decide(order).len());
    println!("KB for each idle engine after one call: Fanjet {our_size}, rquickjs {their_size}");
    let our_size = our_size + warm(&mut ours, order, warm_up);
    let their_size = their_size + warm(&mut theirs, order, TIMED_ROUNDS);
    println!("KB for each idle engine when warm: Fanjet {our_size}, rquickjs {their_size}");
    let compiled: f64 = ours.iter().map(|tenant| f64::from(tenant.jit_stats().compilations)).sum();
    println!("compilations for each engine after {warm_up} calls: {:.1}", compiled / count as f64);

    println!("\n{:28} {:>19}   {:>19}   ratio", "microseconds: median, p99", "Fanjet", "rquickjs");
    warm_calls("warm call, tenants in turn", &mut ours, &mut theirs, order, 1);
    drop((ours.split_off(1), theirs.split_off(1)));
    warm_calls("warm call, one tenant", &mut ours, &mut theirs, order, 1000);
    first_calls(&script, order, count);
    bare_calls(&script);
}
