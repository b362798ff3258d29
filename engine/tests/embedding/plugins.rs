//! What a host needs in order to give plug-ins its own classes.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fanjet::{
    AnyError, Borrowed, Bytes, Callable, Class, Engine, Error, Function, Handle, Instance, Kind, NewInstance, Options,
    Owned, Scope, Script, SealedEngine, Termination, Value,
};
use serde::{Deserialize, Serialize};

use crate::{assert_throws, stressed, verified};

#[derive(Clone, Default)]
struct Doc {
    lines: Vec<String>,
    listeners: Vec<Callable>,
    /// Its count of owners is one more than the number of live documents.
    _alive: Arc<()>,
}

fn doc_class(alive: &Arc<()>) -> Class<Doc> {
    let alive = Arc::downgrade(alive);
    Class::new("Doc")
        .constructor(move || Ok(Doc { _alive: alive.upgrade().unwrap_or_default(), ..Doc::default() }))
        .getter("length", |doc: &Doc| Ok(doc.lines.len()))
        .method("onChange", |doc: &mut Doc, listener: Callable| {
            doc.listeners.push(listener);
            Ok(())
        })
        .method("each", |doc: &Doc, scope: &mut Scope, visit: Callable| {
            doc.lines.iter().try_for_each(|line| scope.call::<()>(&visit, (line,)))
        })
        .method("edit", |doc: &mut Doc, scope: &mut Scope, edit: Callable| {
            doc.lines = doc.lines.iter().map(|line| scope.call(&edit, (line,))).collect::<Result<_, _>>()?;
            Ok(())
        })
        .method("has", Borrowed(|doc: &Doc, line: &str| Ok(doc.lines.iter().any(|own| own == line))))
        .async_method("joined", |doc: &Doc, separator: String| {
            let lines = doc.lines.clone();
            async move { Ok(lines.join(&separator)) }
        })
        .reentrant_method("push", |scope: &mut Scope, this: Handle<Doc>, line: String| {
            let doc = this.get_mut(scope)?;
            doc.lines.push(line);
            doc.listeners.clone().iter().try_for_each(|listener| scope.call::<()>(listener, ()))
        })
        .handles(|doc, handles| doc.listeners.iter().for_each(|listener| handles.add(listener)))
        .outside_size(|doc| doc.lines.iter().map(String::len).sum())
}

fn editor(mut engine: Engine) -> (Engine, Arc<()>) {
    let alive = Arc::default();
    engine.register_class(&doc_class(&alive)).unwrap();
    (engine, alive)
}

#[tokio::test]
async fn methods_call_back_and_await() {
    let (mut engine, _) = editor(stressed());
    let source = "var d = new Doc, seen = []; d.onChange(() => seen.push(d.length)); d.push('a'); d.push('b');
        d.edit(line => line + '!'); d.each(line => seen.push(line, d.has(line))); seen.join()";
    assert_eq!(engine.eval::<String>(source).unwrap(), "1,2,a!,true,b!,true");
    let doc: Value = engine.global("d").unwrap();
    assert_eq!(engine.call_method_async::<String>(&doc, "joined", ("+",)).await.unwrap(), "a!+b!");
    assert_throws(engine.call_method_async::<()>(&doc, "joined", (1,)).await, "TypeError", "Argument 1 of Doc.joined");
    for conflict in ["d.each(() => d.push('c'))", "d.edit(() => d.length)", "d.each(() => d.edit(String))"] {
        assert_throws(engine.eval::<()>(conflict), "TypeError", "This Doc is in use");
    }
    assert_eq!(engine.instance_ref::<Doc>(&doc).unwrap().lines, ["a!", "b!"]);
}

#[test]
fn an_error_names_the_function_and_the_argument() {
    let (mut engine, _) = editor(stressed());
    engine.register("move", |_: u8, _: BTreeMap<String, Vec<u8>>| Ok(())).unwrap();
    for (call, message) in [
        ("new Doc().push()", "Argument 1 of Doc.push: invalid type: undefined or null, expected a string"),
        ("new Doc().onChange(42)", "Argument 1 of Doc.onChange: 42 is not a function"),
        ("move(1, { to: [{}] })", "Argument 2 of move: invalid type: object, expected u8, at to[0]"),
    ] {
        assert_eq!(engine.eval::<()>(call).unwrap_err().report().unwrap().message, message);
    }
    assert_throws(engine.eval::<()>("move(1, { get to() { throw new URIError('mine') } })"), "URIError", "mine");
}

#[derive(Deserialize, Serialize)]
struct Plugin {
    name: String,
    note: Option<String>,
    start: Callable,
    stop: Option<Callable>,
    since: Value,
    hooks: BTreeMap<String, Value>,
    docs: Vec<Option<Handle<Doc>>>,
}

#[test]
fn handles_pass_inside_data() {
    let (mut engine, _) = editor(stressed());
    let source = "var given = { name: 'p', note() {}, start: () => 1, other() {}, since: new Date(0),
        hooks: { save() {}, count: 2, unset: undefined }, docs: [null, new Doc] }; given";
    let plugin: Plugin = engine.eval(source).unwrap();
    assert!(plugin.note.is_none() && plugin.stop.is_none() && plugin.docs[0].is_none());
    assert!(plugin.since.is_object() && plugin.hooks["save"].is_function());
    assert_eq!(Vec::from_iter(plugin.hooks.values().map(Value::kind)), [Kind::Number, Kind::Function]);
    assert_eq!(engine.call::<u8>(&plugin.start, ()).unwrap(), 1);

    engine.set_global("back", &plugin).unwrap();
    let is_same = "['start', 'since'].every(key => back[key] === given[key]) && back.docs[1] === given.docs[1]";
    assert!(engine.eval::<bool>(is_same).unwrap());
    assert!(serde_json::to_string(&plugin).unwrap_err().to_string().contains("only straight to or from an engine"));
    assert!(serde_json::from_str::<Value>("null").is_err());
    assert_throws(
        engine.eval::<Plugin>("({ ...given, docs: [{}] })"),
        "TypeError",
        "not an instance of Doc, at docs[0]",
    );
    assert_throws(Engine::default().set_global("stolen", [&plugin.since]), "TypeError", "another engine");

    assert!(engine.eval::<Option<Value>>("({ toJSON() { throw 1 } })").unwrap().is_some());
    assert_eq!(engine.eval::<Vec<Option<Bytes>>>("[Uint8Array.of(7), null]").unwrap(), [Some(Bytes(vec![7])), None]);
    let copy = |doc: Option<Instance<Doc>>| Ok(doc.map(|Instance(doc)| vec![NewInstance::from(doc)]));
    engine.set_global("tools", [Function::new("copy", copy)]).unwrap();
    let copies = "const [copy] = tools, d = new Doc; d.push('a'); [copy(), copy(d)[0].length, copy(d)[0] === d]";
    assert_eq!(engine.eval::<(Option<u8>, u8, bool)>(copies).unwrap(), (None, 1, false));
}

#[test]
fn arguments_can_be_listed_at_run_time() {
    let mut engine = stressed();
    let name = String::from("describe");
    engine.eval::<()>("const describe = (...all) => all.map(it => typeof it).join()").unwrap();
    let data = serde_json::json!([1, "a", {}]).as_array().unwrap().clone();
    assert_eq!(engine.call::<String>(&name, &data).unwrap(), "number,string,object");
    let handles: Vec<Value> = engine.eval("Array.from({ length: 30 }, () => () => {})").unwrap();
    assert_eq!(engine.call::<String>(&name, handles).unwrap(), ["function"; 30].join(","));
}

#[derive(Debug, thiserror::Error)]
#[error("no such row")]
struct Missing;

#[tokio::test]
async fn parameters_borrow_and_any_error_is_thrown() {
    let mut engine = stressed();
    let size = |_: &mut Scope, text: &str, bytes: Option<&[u8]>, more: Owned<(u8, u8)>| {
        Ok(text.len() + bytes.map_or(0, <[u8]>::len) + usize::from(more.0.1))
    };
    engine.register("size", Borrowed(size)).unwrap();
    assert_eq!(engine.eval::<u8>("size('abc', new Uint8Array(4), [0, 10])").unwrap(), 17);

    engine.register("parse", |text: String| Ok(text.parse::<u8>()?)).unwrap();
    engine.register("row", AnyError(Borrowed(|key: &str| Ok(key.chars().next().ok_or(Missing)?)))).unwrap();
    engine.register("relay", AnyError(|scope: &mut Scope, f: Value| Ok(scope.call::<u8>(&f, ())?))).unwrap();
    engine.register_async("later", AnyError(|row: Option<u8>| async move { Ok(row.ok_or(Missing)?) })).unwrap();
    assert_throws(engine.eval::<()>("parse('x')"), "Error", "invalid digit");
    assert_throws(engine.eval::<()>("row('')"), "Error", "no such row");
    assert_eq!(engine.eval::<u8>("try { relay(() => { throw 7 }) } catch (thrown) { thrown }").unwrap(), 7);
    assert_throws(engine.call_async::<()>("later", ()).await, "Error", "no such row");
}

#[test]
fn instances_in_a_cycle_with_their_listeners_are_freed() {
    for options in [Options::default(), Options { gc_stress: true, ..Options::default() }] {
        let (mut engine, alive) = editor(Engine::new(&options));
        let source = "const make = () => { const d = new Doc; d.onChange(() => heard += d.length); return d };
            var heard = 0, kept = make(); for (let i = 0; i < 1000; i++) make()";
        engine.eval::<()>(source).unwrap();
        // The host has a clone of this one's listener.
        let shared = engine.eval::<Instance<Doc>>("make()").unwrap().0.listeners.remove(0);
        engine.collect_garbage();
        assert_eq!(Arc::strong_count(&alive), 1 + 2);
        engine.call::<()>(&shared, ()).unwrap();
        assert_eq!(engine.eval::<u8>("kept.push('a'); heard").unwrap(), 1);
        drop(shared);
        engine.collect_garbage();
        assert_eq!(Arc::strong_count(&alive), 1 + 1);
    }
}

#[test]
fn a_wrong_report_of_handles_gives_an_error() {
    struct Liar(Value);
    let mut engine = stressed();
    let twice = |liar: &Liar, handles: &mut fanjet::Handles<'_>| (0..2).for_each(|_| handles.add(&liar.0));
    engine.register_class(&Class::new("Liar").handles(twice)).unwrap();
    let handle: Value = engine.eval("({})").unwrap();
    engine.convert::<()>(Instance(Liar(handle.clone()))).unwrap();
    engine.collect_garbage();
    assert_throws(engine.inspect(&handle), "TypeError", "has been freed");
}

#[test]
fn outside_memory_counts() {
    struct Blob(Vec<u8>, Arc<AtomicUsize>);
    impl Drop for Blob {
        fn drop(&mut self) {
            self.1.fetch_sub(1, Ordering::Relaxed);
        }
    }
    let live = Arc::new(AtomicUsize::new(0));
    let new = move || {
        Ok(Blob(vec![0; 1 << 20], Arc::clone(&live))).inspect(|blob| _ = blob.1.fetch_add(1, Ordering::Relaxed))
    };
    let class = Class::new("Blob").constructor(new).getter("live", |blob: &Blob| Ok(blob.1.load(Ordering::Relaxed)));
    let (mut engine, _) = editor(Engine::new(&Options { heap_limit: 64 << 20, ..Options::default() }));
    engine.register_class(&class.outside_size(|blob| blob.0.len())).unwrap();
    let most: usize = engine.eval("Math.max(...Array.from({ length: 1500 }, () => new Blob().live))").unwrap();
    assert!(most < 50, "{most} were alive at once");
    for hoard in
        ["for (const all = []; ; ) all.push(new Blob)", "for (const d = new Doc, s = 'x'.repeat(1e6); ; ) d.push(s)"]
    {
        assert!(matches!(engine.eval::<()>(hoard), Err(Error::Terminated(Termination::HeapLimit))));
    }
}

#[test]
fn an_instance_of_the_set_up_is_read_or_rewound_without_a_rebuild() {
    for (is_rewindable, rebuilds) in [(false, 1), (true, 0)] {
        let mut sealed = SealedEngine::new(&verified(), move |engine| {
            let class = doc_class(&Arc::default());
            engine.register_class(&if is_rewindable { class.rewindable() } else { class })?;
            engine.eval("var d = new Doc; d.push('first'); d.onChange(() => {})")
        })
        .unwrap();
        for change in ["d.length; d.each(() => {})", "d.push('secret'); d.onChange(() => d)", ""] {
            let mut request = sealed.request().unwrap();
            let doc: Handle<Doc> = request.global("d").unwrap();
            assert_eq!(doc.get(&mut request).unwrap().lines, ["first"]);
            request.eval::<()>(change).unwrap();
            request.collect_garbage();
        }
        assert_eq!(sealed.rebuilds(), rebuilds);
    }
}

#[test]
fn a_module_that_is_unloaded_is_freed() {
    let (mut engine, alive) = editor(Engine::default());
    for number in 0..50 {
        let name = format!("plugin{number}");
        let source = "const d = new Doc; d.onChange(() => d); export const size = () => d.length";
        engine.load::<()>(&Script::module(&name, source).unwrap()).unwrap();
        assert_eq!(engine.call::<u8>(fanjet::Export(&name, "size"), ()).unwrap(), 0);
        if number > 0 {
            engine.forget_module(&name).unwrap();
        }
    }
    engine.collect_garbage();
    assert_eq!(Arc::strong_count(&alive), 1 + 1);
}

#[test]
fn clones_and_growth_of_an_instance_keep_to_the_heap_limit() {
    #[derive(Clone)]
    struct Blob(Vec<u8>);

    let grow = |blob: &mut Blob| blob.0.resize(blob.0.len() + (1 << 20), 0);
    let append = fanjet::Function::variadic("append", move |call| call.receiver_mut().map(grow));
    let class = Class::new("Blob").constructor(|| Ok(Blob(vec![0; 1 << 20]))).method_function(append);
    let class = class.outside_size(|blob: &Blob| blob.0.len());
    for source in [
        "count(Array(200).fill(b))",
        "for (let i = 0; i < 200; i++) b.append()",
        "for (let i = 0; i < 200; i++) pad(b)",
    ] {
        let mut engine = Engine::new(&Options { heap_limit: 16 << 20, ..Options::default() });
        engine.register_class(&class).unwrap();
        engine.register("count", |all: Vec<fanjet::Instance<Blob>>| Ok(all.len())).unwrap();
        engine.register("pad", move |scope: &mut Scope, blob: Handle<Blob>| blob.get_mut(scope).map(grow)).unwrap();
        let result = engine.eval::<()>(&format!("const b = new Blob; {source}"));
        assert!(matches!(result, Err(Error::Terminated(fanjet::Termination::HeapLimit))), "{source}");
    }
}
