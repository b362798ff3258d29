//! Set-ups that await or warm up, a module's exports, and pools.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fanjet::{Engine, Error, Export, Options, RebuildReason, Script, SealedEngine, SealedPool, Value};
use tokio::sync::Barrier;

use crate::{assert_throws, verified};

const SHOP: &str = "const prices = await fetchPrices(); export const config = {};
    export const cart = { items: 2, async total(item) { return this.items * await price(item) } };
    export async function price(item) { record(item); return prices[item] }
    export const spoil = () => Object.freeze(config)";

async fn shop(engine: &mut Engine) -> fanjet::Result<()> {
    engine.register_async("fetchPrices", || async {
        tokio::task::yield_now().await;
        Ok(serde_json::json!({ "tea": 3 }))
    })?;
    engine.register_async("record", |_: String| async { Ok(()) })?;
    engine.load_async::<()>(&Script::module("shop", SHOP)?).await?;
    engine.warm_up_async(Export("shop", "price"), ("tea",)).await
}

#[tokio::test]
async fn an_async_set_up_runs_again_when_it_has_to() {
    let mut sealed = SealedEngine::new_async(&verified(), shop).await.unwrap();
    assert_eq!(sealed.call_async::<u8>(Export("shop", "price"), ("tea",)).await.unwrap(), 3);
    assert_eq!(sealed.usage().changed, 0);
    sealed.call::<()>(Export("shop", "spoil"), ()).unwrap();
    assert_throws(sealed.request(), "Error", "use `request_async`");
    let task = tokio::spawn(async move {
        assert_eq!(sealed.call_async::<u8>(Export("shop", "price"), ("tea",)).await.unwrap(), 3);
        sealed.rebuilds()
    });
    assert_eq!(task.await.unwrap(), 1);
}

#[tokio::test]
async fn methods_and_exports_can_be_awaited() {
    let mut engine = Engine::default();
    shop(&mut engine).await.unwrap();
    let namespace: Value = engine.load(&Script::module("shop", SHOP).unwrap()).unwrap();
    let cart: Value = engine.get(&namespace, "cart").unwrap();
    assert_eq!(engine.call_method_async::<u8>(&cart, "total", ("tea",)).await.unwrap(), 6);
    assert_throws(engine.call::<()>(Export("shop", "cart"), ()), "TypeError", "exports no function called 'cart'");
    assert_throws(engine.call::<()>(Export("mall", "price"), ()), "ReferenceError", "No module called 'mall'");
}

#[tokio::test]
async fn a_request_can_wait_for_the_work_that_it_has_left() {
    let done = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&done);
    let mut sealed = SealedEngine::new(&verified(), move |engine| {
        let count = Arc::clone(&count);
        engine.register_async("audit", move || {
            let count = Arc::clone(&count);
            async move { Ok(count.fetch_add(1, Ordering::Relaxed)) }
        })?;
        engine.eval("const answer = () => (audit(), 42)")
    })
    .unwrap();
    let mut request = sealed.request().unwrap();
    assert_eq!(request.call_async::<u8>("answer", ()).await.unwrap(), 42);
    assert_eq!(done.load(Ordering::Relaxed), 0);
    request.run_until_idle().await.unwrap();
    assert_eq!(done.load(Ordering::Relaxed), 1);
}

#[test]
fn a_warm_up_keeps_what_is_made_on_first_use() {
    let source = "let table; function find(key) { return (table ??= (made(), { a: 1 }))[key] }";
    for (is_warmed, expected) in [(false, 5), (true, 1)] {
        let made = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&made);
        let mut sealed = SealedEngine::new(&verified(), move |engine| {
            let count = Arc::clone(&count);
            engine.register("made", move || Ok(count.fetch_add(1, Ordering::Relaxed)))?;
            engine.eval::<()>(source)?;
            if is_warmed { engine.warm_up("find", ("a",)) } else { Ok(()) }
        })
        .unwrap();
        (0..5).for_each(|_| assert_eq!(sealed.call::<u8>("find", ("a",)).unwrap(), 1));
        assert_eq!(made.load(Ordering::Relaxed), expected);
    }
}

#[test]
fn a_rebuild_says_why() {
    let set_up = "const config = { rules: [{ name: 'first' }], sparse: { 1e6: 1 }, bytes: new ArrayBuffer(4) };
        var ids = (function* () { yield 1 })(); function named() {} named.name;
        const hide = (hidden => () => Object.seal(hidden))({})";
    let mut sealed = SealedEngine::new(&Options::default(), |engine| engine.eval(set_up)).unwrap();
    assert_eq!(sealed.rebuild_reason(), None);
    for (change, expected) in [
        ("Object.freeze(config.rules[0])", "`config.rules[0]` (#<Object>) was frozen, sealed or made non-extensible"),
        (
            "Object.defineProperty(config, 'id', { value: 1 })",
            "the property `id` of `config` (#<Object>) was made non-configurable",
        ),
        ("ids.next()", "`ids` (a generator) was resumed"),
        ("config.bytes.transfer()", "`config.bytes` (#<ArrayBuffer>) was resized or detached"),
        ("config.sparse[1e6]++", "the inner state of `config.sparse` (#<Object>) was changed"),
        ("hide()", "`hide…` (#<Object>) was frozen, sealed or made non-extensible"),
    ] {
        sealed.request().unwrap().eval::<()>(change).unwrap();
        sealed.request().unwrap();
        assert_eq!(sealed.rebuild_reason(), Some(&RebuildReason::Irreversible(expected.into())));
    }
    std::mem::forget(sealed.request().unwrap());
    assert_eq!(sealed.rebuild_reason(), Some(&RebuildReason::Unended));
}

#[tokio::test]
async fn a_pool_grows_to_its_size_and_no_further() {
    const SIZE: usize = 3;
    let set_ups = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&set_ups);
    // It opens only while that many requests are waiting at once.
    let barrier = Arc::new(Barrier::new(SIZE));
    let pool = SealedPool::new(SIZE, &verified(), move |engine| {
        count.fetch_add(1, Ordering::Relaxed);
        let barrier = Arc::clone(&barrier);
        engine.register_async("meet", move || {
            let barrier = Arc::clone(&barrier);
            async move { Ok(barrier.wait().await.is_leader()) }
        })?;
        engine.eval("let mine; const echo = async n => (mine = n, await meet(), mine), spoil = () => Object.seal(Math)")
    })
    .unwrap();
    pool.call_async::<()>("Number", ()).await.unwrap();
    assert_eq!(set_ups.load(Ordering::Relaxed), 1);

    let start = |number| {
        let pool = pool.clone();
        tokio::spawn(async move { pool.call_async::<usize>("echo", (number,)).await })
    };
    for (number, task) in Vec::from_iter((0..4 * SIZE).map(start)).into_iter().enumerate() {
        assert_eq!(task.await.unwrap().unwrap(), number);
    }
    assert_eq!(set_ups.load(Ordering::Relaxed), SIZE);

    for _ in 0..=SIZE {
        pool.call_async::<()>("spoil", ()).await.unwrap();
    }
    assert_eq!(pool.rebuilds(), SIZE as u64 + 1);
    assert!(pool.rebuild_reason().unwrap().to_string().contains("`Math`"));
    let mut engine = pool.engine().await.unwrap();
    assert!(!engine.request().unwrap().eval::<bool>("Object.isSealed(Math)").unwrap());
}

#[tokio::test]
async fn a_pool_outlasts_a_set_up_that_fails() {
    assert_throws(SealedPool::new(0, &verified(), |_| Ok(())), "RangeError", "at least one");
    let runs = AtomicUsize::new(0);
    let flaky =
        move |_: &mut Engine| if runs.fetch_add(1, Ordering::Relaxed) == 1 { Err(Error::new("down")) } else { Ok(()) };
    let pool = SealedPool::new(2, &verified(), flaky).unwrap();
    let _busy = pool.engine().await.unwrap();
    assert_throws(pool.engine().await, "Error", "down");
    assert!(pool.engine().await.is_ok());

    let pool = SealedPool::new_async(2, &verified(), shop).await.unwrap();
    let _busy = pool.engine().await.unwrap();
    assert_eq!(pool.call_async::<u8>(Export("shop", "price"), ("tea",)).await.unwrap(), 3);
}
