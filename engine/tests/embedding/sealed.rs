//! Nothing that a request writes reaches the next.

use fanjet::{Class, Instance, Options, Script, SealedEngine, Template, Value};

use crate::{assert_throws, verified};

/// State of every kind, and `view`, which describes all that can be reached from it and from some built-ins.
const SET_UP: &str = r#"
var counter = 0, blank; let lexical = 1.5;
const cell = (n => ({ read: () => n, write: x => n = x }))(0);
class Stamp extends function (o) { return o } { #mark = 1; static has = o => #mark in o }
class Point { #x = 1; y = 2; move() { this.#x++ } get x() { return this.#x } }
function untouched() {}
const tag = (f, key, value) => key == 'mark' ? (f.mark = value, f) : (f.extra = value, f);
const [bare, marked, listed, renamed] = [0, 1, 2, 3].map(() => function () {}).map((f, i) => i ? tag(f, 'mark', i) : f);
const template = () => (strings => strings)`a`;
const state = {
  record: { a: 1, b: 2, c: 3 }, point: new Point, ints: [1, 2, 3], empty: [], indexed: { 0: 'a' }, sparse: { 1e6: 1 },
  table: Object.fromEntries(Array.from({ length: 60 }, (_, i) => ['k' + i, i])),
  map: new Map([[1, 2]]), set: new Set([1]), date: new Date(0), pattern: /a/g, bytes: new Uint8Array(4),
  buffer: new ArrayBuffer(4, { maxByteLength: 8 }), fixed: Object.preventExtensions({ a: 1 }), frozen: Object.freeze([{}]),
  mapped: (function (a) { return arguments })(1), error: new Error('e'), walk: [1, 2, 3].values(),
  members: new Set('ab').values(),
};
const weak = new WeakMap, { proxy, revoke } = Proxy.revocable({}, {}), settled = Promise.resolve(1);
const pending = Promise.withResolvers(), generator = (function* () { let i = 0; for (;;) yield i++ })();
function* counting() { yield* [1, 2] }
const counted = counting().map(String), unasked = function* () {};
function describe(value, depth) {
  if (Object(value) !== value) return String(value);
  if (depth == 0) return typeof value;
  const property = key => {
    const d = Object.getOwnPropertyDescriptor(value, key);
    return `${String(key)}${+d.writable}${+d.enumerable}${+d.configurable}:${describe(d.get ?? d.value, depth - 1)}`;
  };
  const parent = describe(Object.getPrototypeOf(value)?.constructor?.name, 0);
  return `{${Reflect.ownKeys(value).map(property)} ${parent} ${Object.isExtensible(value)} ${Stamp.has(value)}}`;
}
async function view() {
  return [
    RegExp.$1, RegExp.input, counter, blank, lexical, cell.read(), typeof declared, Object.keys(globalThis), state.point.x,
    [...state.map], [...state.set], +state.date, state.pattern.source, state.buffer.byteLength, weak.has(state),
    bare.mark, marked.mark, marked.extra, renamed.mark, renamed.extra, describe(listed, 2),
    generator.secret, counting().secret, unasked().secret, [...counting()],
    state.members.next().value, Function('return 1').secret,
    state.walk.next().value, proxy.a, await Promise.race([pending.promise, 'pending']), Point.prototype.move.name,
    ...[state, untouched, Point, template(), Math, Map, Reflect, Array.prototype, Object.prototype, console].map(it => describe(it, 3)),
    (await import('counter')).count, tally.count,
  ].join('\n');
}
"#;

pub const REVERSIBLE: &[&str] = &[
    "counter++; blank = {}; lexical *= 2; cell.write('secret')",
    "leaked = 1; var declared = 2; function another() {}",
    "let declared = 1; const other = 2",
    "delete globalThis.Math; Reflect = 5; Object.defineProperty(globalThis, 'counter', { writable: false })",
    "state.record.a = 0.5; state.record.d = {}; delete state.record.b",
    "delete state.indexed[0]; state.indexed[1] = 1; Object.keys(state.indexed)",
    "Object.defineProperty(state.record, 'a', { get() {}, enumerable: false })",
    "Object.setPrototypeOf(state.record, new Point); Object.create(state.point).y",
    "for (const key in state.table) if (key > 'k2') delete state.table[key]; state.table.k0 = state.table.added = 'x'",
    "state.point.move(); Point.prototype.move = null; Point.extra = 1",
    "state.ints[1] = 'x'; state.empty.push(...Array(5000).keys()); state.ints.named = 1",
    "state.ints.length = 0; state.empty[1e8] = 1; state.indexed[0] = 1; state.record[5] = 1",
    "delete state.ints[0]; state.ints.reverse(); Object.defineProperty(state.indexed, 0, { enumerable: false })",
    "delete state.fixed.a; state.frozen[0].inner = 1; state.error.stack; state.error.message = 'x'",
    "state.map.set(3, {}).delete(1); state.set.clear(); weak.set(state, 1); state.date.setTime(5)",
    "for (let i = 0; i < 1e5; i++) state.map.set(1, i); state.members.next(); Function('return 1').secret = 1",
    "state.pattern.compile('b'); state.pattern.lastIndex = 3; /(secret)/.test('a secret')",
    "state.bytes.fill(7); state.walk.next(); proxy.a = 1; state.mapped.length = 0",
    "Object.getPrototypeOf(generator).secret = counting.prototype.secret = counted.secret = 1",
    "Object.getPrototypeOf(unasked()).secret = 1",
    "untouched.prototype.a = untouched.b = 1",
    "tag(bare, 'mark', 'secret'); [marked, listed].forEach(f => tag(tag(f, 'extra', 'secret'), 'mark', 'secret'))",
    "delete marked.mark; tag(renamed, 'extra', 'secret').prototype.secret = renamed.name",
    "Array.prototype.findLast.secret = Map.prototype.secret = Math.hypot.secret = console.log.secret = 1",
    "Array.prototype.map = Object.prototype.polluted = 1; delete Array.prototype.at; delete Math.PI",
    "for (const key of Reflect.ownKeys(Math)) Math[key] = 1",
    "Object.getOwnPropertyDescriptor(Map.prototype, 'size').get.secret = 1; Array.prototype[Symbol.unscopables].a = 1",
    "[state.record, state.frozen, untouched, template()].forEach(it => new Stamp(it))",
    "pending.resolve('secret'); settled.then(() => counter++)",
    "import('counter').then(module => module.increment())",
    "new FinalizationRegistry(() => counter++).register({}, 0); Promise.reject(1); console.group()",
    "counter++; Promise.resolve().then(() => counter++); throw 1",
    "for (state.record.a = [];;) state.record.a.push([counter++])",
];

pub const IRREVERSIBLE: &[&str] = &[
    "Object.freeze(state.record)",
    "Object.defineProperty(state.record, 'a', { value: 5, writable: false, configurable: false })",
    "Object.defineProperty(state.ints, 'length', { writable: false })",
    "Array.prototype[0] = 1",
    "state.sparse[1e6] = 2",
    "state.mapped[0] = 2; delete state.mapped[0]",
    "state.buffer.resize(8)",
    "state.bytes.buffer.transfer()",
    "generator.next()",
    "counted.next()",
    "revoke()",
    "tally.add()",
];

struct Tally(u32);

pub fn sealed(options: &Options) -> SealedEngine {
    let script = Script::new("set-up.js", SET_UP).unwrap();
    let module = Script::module("counter", "export let count = 0; export const increment = () => count++").unwrap();
    let class = Class::new("Tally").getter("count", |tally: &Tally| Ok(tally.0)).method("add", |tally: &mut Tally| {
        tally.0 += 1;
        Ok(())
    });
    let set_up = move |engine: &mut fanjet::Engine| {
        engine.register_class(&class)?;
        engine.set_global("tally", Instance(Tally(0)))?;
        engine.load::<()>(&module)?;
        engine.set_module_loader(Names);
        engine.load(&script)
    };
    SealedEngine::new(&Options { heap_limit: 4 << 20, ..options.clone() }, set_up).unwrap()
}

/// Resolves the names of modules that are loaded already.
struct Names;

impl fanjet::ModuleLoader for Names {
    fn resolve(
        &mut self,
        name: &str,
        _: &str,
        _: fanjet::ImportKind,
    ) -> Result<std::sync::Arc<str>, fanjet::LoadError> {
        Ok(name.into())
    }

    fn load(&mut self, name: &std::sync::Arc<str>) -> Result<fanjet::ModuleSource, fanjet::LoadError> {
        Err(format!("no {name}").into())
    }
}

/// Each change is made twice on an engine that has never run `view`, and once on an engine that gets them all.
fn assert_forgotten(options: &Options, changes: &[&str], rebuilds_per_change: u64) {
    let mut shared = sealed(options);
    let expected: String = shared.call("view", ()).unwrap();
    let change = |sealed: &mut SealedEngine, source: &str| {
        let rebuilds = sealed.rebuilds();
        let mut request = sealed.request().unwrap();
        let result = request.eval::<()>(source);
        assert_eq!(result.is_err(), source.contains("throw") || source.contains(";;"), "{source}: {result:?}");
        drop((result, request));
        sealed.request().unwrap().collect_garbage();
        let seen: String = sealed.call("view", ()).unwrap();
        assert_eq!(seen.lines().zip(expected.lines()).find(|(seen, expected)| seen != expected), None, "{source}");
        assert_eq!(sealed.rebuilds() - rebuilds, rebuilds_per_change, "{source}");
    };
    for source in changes {
        let mut own = sealed(options);
        change(&mut own, source);
        change(&mut own, source);
        change(&mut shared, source);
    }
}

#[test]
fn changes_are_undone() {
    assert_forgotten(&verified(), REVERSIBLE, 0);
}

#[test]
fn changes_are_undone_under_collection_stress() {
    let (_, all_that_end) = REVERSIBLE.split_last().unwrap();
    assert_forgotten(&Options { gc_stress: true, ..Options::default() }, all_that_end, 0);
}

#[test]
fn other_changes_rebuild_the_engine() {
    assert_forgotten(&verified(), IRREVERSIBLE, 1);
}

#[test]
fn a_request_takes_its_time_zone_with_it() {
    let mut sealed = SealedEngine::new(&verified(), |engine| {
        engine.set_time_zone(Some("Asia/Tokyo"))?;
        engine.eval("const start = new Date(0), hours = () => start.getHours(); hours()")
    })
    .unwrap();
    let mut request = sealed.request().unwrap();
    request.set_time_zone(Some("Europe/Paris")).unwrap();
    assert_eq!(request.call::<u8>("hours", ()).unwrap(), 1);
    drop(request);
    assert_eq!(sealed.call::<u8>("hours", ()).unwrap(), 9);
    assert!(sealed.rebuild_reason().unwrap().to_string().ends_with("the time zone was changed"));
}

#[test]
fn the_elements_of_a_global_that_is_made_in_a_request_are_undone() {
    let set_up = |engine: &mut fanjet::Engine| {
        engine.define_global("dense", Template::object([("0", Template::object([]))]))?;
        engine.define_global("sparse", Template::object([("1000000", Template::object([]))]))
    };
    for (change, rebuilds) in [("dense[0].secret = 1", 0), ("sparse[1e6].secret = 1", 0), ("sparse[1e6] = 1", 1)] {
        for options in [verified(), Options::default()] {
            let mut sealed = SealedEngine::new(&options, set_up).unwrap();
            sealed.request().unwrap().eval::<()>(change).unwrap();
            let seen: String = sealed.request().unwrap().eval("JSON.stringify([dense, sparse])").unwrap();
            assert_eq!(seen, r#"[{"0":{}},{"1000000":{}}]"#, "{change}");
            assert_eq!(sealed.rebuilds(), rebuilds, "{change}");
        }
    }
}

#[test]
fn a_request_takes_its_handles_and_state_with_it() {
    let mut sealed = sealed(&verified());
    let mut request = sealed.request().unwrap();
    let secret: Value = request.eval("({})").unwrap();
    request.set_state(7_u8);
    drop(request);
    let mut request = sealed.request().unwrap();
    assert_throws(request.inspect(&secret), "TypeError", "request that has ended");
    assert_throws(request.state::<u8>(), "Error", "has given no u8");
}

#[cfg(feature = "optimizer")]
#[test]
fn native_code_stays_warm_and_leaks_nothing() {
    use fanjet::jit::{JitMode, JitOptions};

    let source = "var total = 0, rate = 1, late; const stats = { sum: 0.5 }, seen = [0], bytes = new Int32Array(1);
        const next = (n => () => ++n)(0);
        class Rule { weight() { return 1 } }
        function hot(n) {
          let last;
          for (let i = 0; i < n; i++) total += rate * new Rule().weight(), stats.sum++, seen[0]++, bytes[0]++, seen.push(last = next());
          return [total, stats.sum, seen[0], seen.length, bytes[0], last, late ?? 0].join();
        }
        function changed(n, value) { rate = late = value; Rule.prototype.weight = () => value; return hot(n) }";
    let options = Options { jit: JitOptions::new(JitMode::Stress), ..verified() };
    let mut sealed = SealedEngine::new(&options, |engine| engine.eval(source)).unwrap();
    let run = |sealed: &mut SealedEngine| {
        (0..20).for_each(|_| assert_eq!(sealed.call::<String>("hot", (50,)).unwrap(), "50,50.5,50,51,50,50,0"));
        sealed.jit_stats().compilations
    };
    let warm = run(&mut sealed);
    assert!(warm > 0 && run(&mut sealed) == warm);
    for value in 2..5 {
        let expected = format!("{},500.5,500,501,500,500,{value}", 500 * value * value);
        assert_eq!(sealed.call::<String>("changed", (500, value)).unwrap(), expected);
        run(&mut sealed);
    }
    assert_eq!(sealed.rebuilds(), 0);
}
