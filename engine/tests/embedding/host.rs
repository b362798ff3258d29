//! Host functions, classes, modules and the console.

use std::sync::{Arc, Mutex};

use fanjet::{
    Class, Engine, Error, Function, ImportKind, Instance, Kind, Level, LoadError, ModuleLoader, ModuleSource, Options,
    Result, Scope, Script, SealedEngine, Value,
};

use crate::{assert_throws, stressed};

#[test]
fn arguments_are_typed_and_errors_are_thrown() {
    let mut engine = stressed();
    let divide = |a: f64, b: Option<f64>| match b.unwrap_or(2.0) {
        0.0 => Err(Error::named("RangeError", "by zero")),
        b => Ok(a / b),
    };
    engine.register("divide", divide).unwrap();
    assert_eq!(
        engine.eval::<(f64, f64, String)>("[divide(1), divide(1, 4), divide.name]").unwrap(),
        (0.5, 0.25, "divide".into())
    );
    assert!(engine.eval::<bool>("try { divide(1, 0) } catch (e) { e instanceof RangeError }").unwrap());
    assert_throws(engine.eval::<f64>("divide('1')"), "TypeError", "expected f64");
}

#[test]
fn an_exception_passes_through_the_host_unchanged() {
    let mut engine = stressed();
    engine.register("relay", |scope: &mut Scope, f: Value| scope.call::<Value>(&f, ())).unwrap();
    assert!(engine.eval::<bool>("const o = {}; try { relay(() => { throw o }) } catch (e) { e === o }").unwrap());
    assert_throws(engine.eval::<()>("(function f() { relay(f) })()"), "RangeError", "call stack");
}

#[test]
fn the_getters_of_an_exception_run_only_when_it_leaves_or_the_host_asks() {
    let mut engine = stressed();
    engine.register("relay", |scope: &mut Scope, f: Value| scope.call::<Value>(&f, ())).unwrap();
    let summarize = |scope: &mut Scope, f: Value, asks: bool| {
        let Err(Error::Exception(mut report)) = scope.call::<()>(&f, ()) else { return Err("no exception".into()) };
        if asks {
            *report = scope.report(report.value.as_ref().unwrap())?;
        }
        Ok(format!("{}: {}", report.name, report.message))
    };
    engine.register("summarize", summarize).unwrap();
    let source = "var reads = 0;
        function fail() { throw { get name() { reads++; return 'Odd' }, message: 'text' } }
        try { relay(() => relay(fail)) } catch {}
        reads";
    assert_eq!(engine.eval::<u32>(source).unwrap(), 0);
    assert_throws(engine.eval::<()>("relay(() => relay(fail))"), "Odd", "text");
    assert_eq!(engine.global::<u32>("reads").unwrap(), 1);

    assert_eq!(engine.eval::<String>("summarize(fail, false)").unwrap(), "Object: text");
    assert_eq!(engine.eval::<String>("summarize(fail, true)").unwrap(), "Odd: text");
    let long = engine.eval::<String>("summarize(() => { throw new RangeError('x'.repeat(5000)) }, false)").unwrap();
    assert_eq!(long, format!("RangeError: {}", "x".repeat(5000)));
}

#[test]
fn the_handles_that_a_host_function_drops_keep_nothing_alive() {
    let mut engine = Engine::new(&Options { heap_limit: 16 << 20, ..Options::default() });
    let hold = |call: &mut fanjet::Invocation<'_>| {
        let make: Value = call.argument(0)?;
        let buffers: Result<Vec<Value>> = (0..100).map(|_| call.call(&make, ())).collect();
        Ok(buffers?.len())
    };
    engine.set_global("hold", Function::variadic("hold", hold)).unwrap();
    let source = "hold(() => new ArrayBuffer(1e5)) + new ArrayBuffer(1e7).byteLength";
    assert_eq!(engine.eval::<usize>(source).unwrap(), 10_000_100);
}

#[test]
fn a_handle_that_follows_a_dropped_one_ends_with_its_own_request() {
    let mut sealed = SealedEngine::new(&Options::default(), |engine| engine.object().map(drop)).unwrap();
    let object = sealed.request().unwrap().object().unwrap();
    assert_throws(sealed.request().unwrap().convert::<Kind>(&object), "TypeError", "request that has ended");
}

#[test]
fn a_panic_ends_the_call_and_nothing_else() {
    let mut engine = Engine::default();
    engine.register("check", |n: u32| if n < 300_000 { Ok(n) } else { panic!("too many") }).unwrap();
    let error = engine.eval::<()>("try { for (let i = 0;; i++) check(i) } finally { globalThis.ran = true }");
    assert!(matches!(error, Err(Error::Panic(message)) if message == "too many"));
    assert_eq!(engine.eval::<(Option<bool>, u32)>("[globalThis.ran, check(1)]").unwrap(), (None, 1));
}

#[test]
fn state_is_lent_for_one_call() {
    let mut engine = stressed();
    let mut log = Vec::<String>::new();
    engine
        .register("note", |scope: &mut Scope, text: String| scope.state::<Vec<String>>().map(|log| log.push(text)))
        .unwrap();
    engine.lend(&mut log, |scope| scope.eval::<()>("note('a'); note('b')")).unwrap();
    assert_eq!(log, ["a", "b"]);
    assert_throws(engine.eval::<()>("note('c')"), "Error", "has given no");
}

struct Account {
    balance: i32,
    _alive: Arc<()>,
}

#[test]
fn a_rust_type_is_a_class() {
    let alive = Arc::new(());
    let token = Arc::clone(&alive);
    let open = move |balance: i32| Ok(Account { balance, _alive: Arc::clone(&token) });
    let empty = open.clone();
    let class = Class::new("Account")
        .constructor(open)
        .method("deposit", |account: &mut Account, amount: i32| {
            account.balance += amount;
            Ok(())
        })
        .getter("balance", |account: &Account| Ok(account.balance))
        .setter("balance", |account: &mut Account, balance: i32| {
            account.balance = balance;
            Ok(())
        })
        .static_function(Function::new("empty", move || empty(0).map(Instance)));
    let mut engine = stressed();
    engine.register_class(&class).unwrap();
    let source = "class Savings extends Account { grow() { this.deposit(this.balance) } }
        const s = new Savings(1); s.balance = 21; s.grow(); s";
    let savings: Value = engine.eval(source).unwrap();
    assert_eq!(engine.instance::<Account>(&savings).unwrap().balance, 42);
    assert!(engine.eval::<bool>("Account.empty() instanceof Account").unwrap());
    assert_throws(engine.eval::<()>("s.deposit.call({}, 1)"), "TypeError", "is not an instance of Account");
    assert_throws(engine.eval::<()>("Account(1)"), "TypeError", "requires 'new'");
    drop((engine, class));
    assert_eq!(Arc::strong_count(&alive), 1);
}

struct Loader;

impl ModuleLoader for Loader {
    fn resolve(&mut self, specifier: &str, _: &str, _: ImportKind) -> Result<Arc<str>, LoadError> {
        Ok(specifier.into())
    }

    fn load(&mut self, name: &Arc<str>) -> Result<ModuleSource, LoadError> {
        assert_eq!(&**name, "area", "no such module");
        Ok(Script::module(name, "import { square, pi } from 'host:math'; export default r => pi * square(r)")
            .unwrap()
            .into())
    }
}

#[test]
fn modules_come_only_from_the_host() {
    let mut engine = stressed();
    assert_throws(engine.import::<()>("area"), "Error", "no module loader");
    assert_eq!(
        engine.eval::<String>("[typeof require, typeof fetch, typeof Fanjet].join()").unwrap(),
        ["undefined"; 3].join(",")
    );
    let math = engine.object().unwrap();
    engine.set(&math, "pi", 3).unwrap();
    engine.set(&math, "square", Function::new("square", |x: f64| Ok(x * x))).unwrap();
    engine.register_module("host:math", math).unwrap();
    assert_eq!(engine.eval::<u8>("import('host:math').then(math => math.pi)").unwrap(), 3);
    engine.set_module_loader(Loader);
    let area: Value = engine.import("area").unwrap();
    assert_eq!(engine.call_method::<u8>(&area, "default", (2,)).unwrap(), 12);
    assert_throws(engine.eval::<()>("import('volume')"), "Error", "loader panicked");
}

#[test]
fn the_console_is_captured() {
    let mut engine = stressed();
    let lines = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&lines);
    engine.set_console(move |level, line| sink.lock().unwrap().push((level, line.to_owned())));
    engine.eval::<()>("console.log('%d:', 1, { a: ['b'] }); console.warn('careful')").unwrap();
    assert_eq!(*lines.lock().unwrap(), [(Level::Info, "1: { a: [ 'b' ] }".into()), (Level::Warn, "careful".into())]);
}

#[test]
fn a_variadic_function_reads_its_arguments_as_it_likes() {
    let mut engine = stressed();
    let kinds = Function::variadic("kinds", |call| {
        let kinds = (0..call.argument_count()).map(|index| Ok(format!("{:?}", call.argument::<Kind>(index)?)));
        Ok(kinds.collect::<Result<Vec<_>>>()?.join(" "))
    });
    engine.define_global("kinds", kinds).unwrap();
    let source = "kinds(undefined, null, true, 1.5, 1n, '', Symbol(), kinds, [], Promise.resolve(), new ArrayBuffer(0),
        new DataView(new ArrayBuffer(0)), new Uint8Array(), new Int8Array(), new Proxy([], {}))";
    let expected = "Undefined Null Boolean Number BigInt String Symbol Function Array Promise ArrayBuffer DataView \
        Uint8Array TypedArray Object";
    assert_eq!(engine.eval::<String>(source).unwrap(), expected);

    let smuggle = Function::variadic("smuggle", |call| Engine::default().set_global("a", call.borrow_argument(0)));
    engine.define_global("smuggle", smuggle).unwrap();
    assert_throws(engine.eval::<()>("smuggle({})"), "TypeError", "another engine");
}

#[test]
fn a_class_that_a_request_first_uses_is_rewound() {
    struct Token;
    let set_up = |engine: &mut Engine| {
        engine.register_class(&Class::<Token>::new("Token"))?;
        engine.eval("var mark = token => [token instanceof Token, Token.prototype.marks = (token.marks ?? 0) + 1]")
    };
    let mut sealed = SealedEngine::new(&Options { gc_stress: true, ..Options::default() }, set_up).unwrap();
    for _ in 0..3 {
        assert_eq!(sealed.call::<(bool, u8)>("mark", (Instance(Token),)).unwrap(), (true, 1));
    }
    assert_eq!(sealed.rebuilds(), 0);

    let class = Class::<Token>::new("Token").static_function(Function::new("prototype", || Ok(())));
    assert_throws(stressed().register_class(&class), "TypeError", "prototype");
}
