//! Times a tenant's usual request before some odd ones, and again 1,000 requests after them.
//!
//! A twin engine, which gets no odd request, takes turns with it. So the ratio is free of the machine's moods.

use std::time::{Duration, Instant};

use fanjet::{Options, SealedEngine};
use fanjet_embedding_bench::{median, median_of};

const WARM_UP: Duration = Duration::from_millis(1500);
const REQUESTS_AFTER: usize = 1000;

struct Case {
    name: &'static str,
    /// It defines `handle`.
    set_up: &'static str,
    /// Its `#` counts the odd requests.
    odd: &'static str,
    times: usize,
}

const PAIRS: &str = "const xs = Array.from({ length: 500 }, (_, i) => [i, i]);
    function handle() { let s = 0; for (let k = 0; k < 20; k++) for (const [a, b] of xs) s += a + b; return s }";
const PATCHED_ITERATOR: &str = "const v = Array.prototype[Symbol.iterator];
    Array.prototype[Symbol.iterator] = function () { return v.call(this) }; handle()";
const GLOBALS: &str = "for (let i = 0; i < 60; i++) globalThis['g' + i] = i;
    const sum = Function(`return ${Array.from({ length: 60 }, (_, i) => 'g' + i).join('+')}`);
    function handle() { let s = 0; for (let i = 0; i < 2000; i++) s = (s + sum() + i) | 0; return s }";
const ARGUMENTS: &str = "const rows = Array.from({ length: 300 }, (_, i) => ({ a: i, b: i + 1 }));
    const steps = Array.from({ length: 60 }, (_, i) => `s = (s + row.a * x[${i}] + row.b) % 1000;`).join('');
    const score = Function('row', 'x', `let s = 0; ${steps} return s`), usual = Array(60).fill(3);
    function handle(x = usual) { let s = 0; for (const row of rows) s += score(row, x); return s }";
const ORDERS: &str =
    "const text = JSON.stringify(Array.from({ length: 200 }, (_, id) => ({ id, price: id * 2, count: 3 })));
    function handle(json = text) { return JSON.parse(json).reduce((sum, line) => sum + line.price * line.count, 0) }";

const CASES: &[Case] = &[
    Case { name: "patches the array iterator", set_up: PAIRS, odd: PATCHED_ITERATOR, times: 1 },
    Case { name: "the same, 60 times", set_up: PAIRS, odd: PATCHED_ITERATOR, times: 60 },
    Case {
        name: "wraps RegExp's exec",
        set_up: "const words = Array.from({ length: 200 }, (_, i) => 'word-' + i);
            function handle() { let n = 0; for (const w of words) n += w.replace(/-(\\d)/, '$1').length + /\\d$/.test(w); return n }",
        odd: "const e = RegExp.prototype.exec; RegExp.prototype.exec = function (s) { return e.call(this, s) }; handle()",
        times: 1,
    },
    Case {
        name: "detaches a buffer",
        set_up: "const a = new Float64Array(1000).fill(1.5), at = i => a[i];
            function handle() { let s = 0; for (let k = 0; k < 50; k++) for (let i = 0; i < a.length; i++) s += at(i); return s }",
        odd: "new ArrayBuffer(8).transfer(); handle()",
        times: 1,
    },
    Case {
        name: "60 overwrite a global each",
        set_up: GLOBALS,
        odd: "g# = 0.5; for (let k = 0; k < 300; k++) handle()",
        times: 60,
    },
    Case {
        name: "60 overwrite one global",
        set_up: GLOBALS,
        odd: "g7 = #; for (let k = 0; k < 300; k++) handle()",
        times: 60,
    },
    Case {
        name: "60 pass an odd argument",
        set_up: ARGUMENTS,
        odd: "const x = [...usual]; x[#] = ['7', 0.5, 2 ** 40, null][# % 4]; for (let k = 0; k < 60; k++) handle(x)",
        times: 60,
    },
    Case {
        name: "has odd JSON shapes",
        set_up: ORDERS,
        odd: "handle(JSON.stringify(Array.from({ length: 5000 }, (_, i) => ({ ['k' + i % 9]: 1, price: '1', count: i }))))",
        times: 1,
    },
    Case {
        name: "wraps Map's get",
        set_up: "const stock = new Map(Array.from({ length: 400 }, (_, i) => ['sku' + i, i])), wanted = [...stock.keys()];
            function handle() { return wanted.reduce((sum, sku) => sum + stock.get(sku), 0) }",
        odd: "const g = Map.prototype.get; Map.prototype.get = function (k) { return g.call(this, k) }; handle()",
        times: 3,
    },
    Case {
        name: "changes a row's prototype",
        set_up: "const grid = Array.from({ length: 40 }, (_, y) => Array.from({ length: 40 }, (_, x) => x ^ y));
            function handle() { let n = 0; for (const row of grid) row.forEach((v, x) => n += v > (row[x + 1] ?? 0)); return n }",
        odd: "Object.setPrototypeOf(grid[3], { __proto__: Array.prototype, 40: 99 }); handle()",
        times: 3,
    },
    Case {
        name: "makes a field a getter",
        set_up: "class Line { constructor(i) { this.cents = i; this.count = 2 } total() { return this.cents * this.count } }
            const lines = Array.from({ length: 2000 }, (_, i) => new Line(i));
            function handle() { let s = 0; for (const line of lines) s += line.total(); return s }",
        odd: "Object.defineProperty(lines[#], 'count', { get: () => 1.5 }); for (let k = 0; k < 20; k++) handle()",
        times: 20,
    },
    Case {
        name: "swaps a callback",
        set_up: "const hooks = { format: n => n * 2 }, ids = Array.from({ length: 2000 }, (_, i) => i);
            function handle() { return ids.map(id => hooks.format(id)).filter(n => n % 3).length }",
        odd: "hooks.format = n => `${n}#`; for (let k = 0; k < 20; k++) handle()",
        times: 20,
    },
];

/// Requests that each add a property, beside the same with a set-up that has it.
const HABITS: &[(&str, &str, &str)] = &[
    (
        "adds a global",
        "var context;",
        "function handle() {
           globalThis.context = { rate: 2 };
           let s = 0; for (let i = 0; i < 500; i++) s += read(i); return s;
         }
         const read = i => context.rate * i;",
    ),
    (
        "adds a method to arrays",
        "Array.prototype.last = null;",
        "const rows = Array.from({ length: 500 }, (_, i) => [0, i]);
         function handle() {
           Array.prototype.last = function () { return this[this.length - 1] };
           let s = 0; for (const row of rows) s += row.last(); return s;
         }",
    ),
];

fn request(sealed: &mut SealedEngine) {
    sealed.call::<f64>("handle", ()).unwrap();
}

fn sealed(set_up: String) -> SealedEngine {
    SealedEngine::new(&Options::default(), move |engine| engine.eval(&set_up)).unwrap()
}

fn warm_up(engines: &mut [SealedEngine; 2]) {
    let start = Instant::now();
    while start.elapsed() < WARM_UP {
        engines.iter_mut().for_each(request);
    }
}

fn medians(engines: &mut [SealedEngine; 2]) -> (f64, f64) {
    let mut turn = |index: usize| median_of(10, || request(&mut engines[index]));
    let (first, second) = (0..21).map(|_| (turn(0), turn(1))).unzip();
    (median(first), median(second))
}

/// With `is_early`, the odd requests are the engine's first, and it then gets as long to warm up as its twin.
fn measure(case: &Case, is_early: bool) -> (f64, f64) {
    let mut engines = [(); 2].map(|()| sealed(case.set_up.into()));
    if !is_early {
        warm_up(&mut engines);
    }
    for number in 0..case.times {
        engines[1].request().unwrap().eval::<()>(&case.odd.replace('#', &number.to_string())).unwrap();
    }
    if is_early {
        warm_up(&mut engines);
    }
    (0..REQUESTS_AFTER).for_each(|_| request(&mut engines[1]));
    assert_eq!(engines[1].rebuilds(), 0);
    medians(&mut engines)
}

fn main() {
    println!(
        "{:28} {:>8} {:>8} {:>6} {:>22}",
        "microseconds; a request that", "without", "after", "ratio", "if it came first"
    );
    for case in CASES {
        let (without, after) = measure(case, false);
        let (twin, early) = measure(case, true);
        println!("{:28} {without:8.1} {after:8.1} {:6.2} {:22.2}", case.name, after / without, early / twin);
    }
    println!("\n{:28} {:>8} {:>8} {:>6}", "microseconds; each request", "declared", "added", "ratio");
    for (name, declaration, source) in HABITS {
        let mut engines = [declaration, &""].map(|declaration| sealed(format!("{declaration} {source}")));
        warm_up(&mut engines);
        let (declared, added) = medians(&mut engines);
        println!("{name:28} {declared:8.1} {added:8.1} {:6.2}", added / declared);
    }
}
