//! The checkpoint hears of every way to write to every form of object, in the interpreter and in native code.

use fanjet::{Options, Script, SealedEngine};

use crate::verified;

/// The census after each request is the check. `wanted` picks among the ways, by their numbers.
fn assert_all_undone(options: &Options, rehearsals: u32, wanted: impl Fn(usize, &str) -> bool) -> SealedEngine {
    let script = Script::new("writes.js", include_str!("writes.js")).unwrap();
    let mut sealed = SealedEngine::new(options, move |engine| engine.load(&script)).unwrap();
    let names: Vec<String> = sealed.request().unwrap().eval("Object.keys(kept)").unwrap();
    let mut number = 0;
    let mut changes = Vec::new();
    for name in &names {
        for way in sealed.call::<Vec<String>>("waysFor", (name,)).unwrap() {
            number += 1;
            if wanted(number, &way) {
                let result = sealed.call::<()>("write", (name, &way, rehearsals));
                assert!(result.is_ok() && sealed.rebuild_reason().is_none(), "{name}: {way}: {result:?}");
                changes.push(sealed.usage().changed);
            }
        }
    }
    let fewest = changes.iter().min().unwrap();
    let effective = changes.iter().filter(|&count| count > fewest).count();
    assert!(effective * 3 > changes.len(), "only {effective} of {} ways changed anything", changes.len());
    sealed
}

#[test]
fn in_the_interpreter() {
    assert_all_undone(&verified().without_jit(), 0, |_, _| true);
}

#[test]
fn through_warm_caches() {
    assert_all_undone(&verified().without_jit(), 2, |_, way| !way.contains("argumentLists"));
}

#[cfg(feature = "optimizer")]
#[test]
fn in_native_code() {
    use fanjet::jit::{Backend, JitMode, JitOptions};

    for (index, &backend) in Backend::ALL.iter().enumerate() {
        let jit = JitOptions { backend: Some(backend), ..JitOptions::new(JitMode::Stress) };
        // The graphs are the same, so a further back end gets a sample.
        let step = if index == 0 { 1 } else { 13 };
        let wanted = |number: usize, way: &str| number.is_multiple_of(step) && !way.contains("argumentLists");
        let sealed = assert_all_undone(&Options { jit, ..verified() }, 12, wanted);
        assert!(sealed.jit_stats().compilations as usize > 1500 / step);
    }
}

#[cfg(feature = "optimizer")]
#[test]
fn a_store_to_a_copy_of_the_arguments_needs_no_owner() {
    use fanjet::jit::{JitMode, JitOptions};

    let set_up = "function rest(first, ...others) { others[first & 1] = first; return others[0] }
        function sliced(first) { const others = [].slice.call(arguments, 1); others[first & 1] = first; return others[0] }
        function total(name) {
            with ({});
            let sum = 0;
            for (let i = 0; i < 20; i++) sum += Reflect.apply(globalThis[name], null, i & 1 ? [] : [i, 2, 3]) ?? 0;
            return sum;
        }";
    let options = Options { jit: JitOptions::new(JitMode::Stress), ..verified() };
    let mut sealed = SealedEngine::new(&options, |engine| engine.eval(set_up)).unwrap();
    for name in ["rest", "sliced"].repeat(20) {
        assert_eq!(sealed.call::<u32>("total", (name,)).unwrap(), 90);
    }
    assert!(sealed.jit_stats().compilations >= 2 && sealed.rebuilds() == 0);
}

#[test]
fn a_request_changes_only_what_it_writes_to() {
    let set_up = "const records = Array.from({ length: 20000 }, (_, id) => ({ id, tags: [id] }));
        const total = () => records.reduce((sum, record) => sum + record.tags[0], 0);
        const touch = count => { for (let i = 0; i < count; i++) records[i].id++ }";
    let mut sealed = SealedEngine::new(&verified(), |engine| {
        engine.eval::<()>(set_up)?;
        engine.warm_up("total", ())
    })
    .unwrap();
    assert_eq!(sealed.call::<u32>("total", ()).unwrap(), 199_990_000);
    assert_eq!(sealed.usage().changed, 0);
    for count in [1, 5000] {
        sealed.call::<()>("touch", (count,)).unwrap();
        assert_eq!(sealed.usage().changed, count);
    }
}

#[test]
fn an_entry_that_a_request_has_added_leaves_no_dead_value_behind() {
    let set_up = "const map = new Map(Array.from({ length: 1000 }, (_, i) => [i, i]))";
    let mut sealed = SealedEngine::new(&verified(), |engine| engine.eval(set_up)).unwrap();
    for _ in 0..3 {
        let mut request = sealed.request().unwrap();
        request.eval::<()>("map.set('k', new Array(5000).fill({})); map.set('k', {})").unwrap();
        request.collect_garbage();
        request.eval::<()>("map.set('k', {})").unwrap();
        drop(request);
        sealed.request().unwrap().eval::<()>("for (let i = 0; i < 2e3; i++) new Array(1000).fill(i)").unwrap();
    }
    assert_eq!(sealed.rebuilds(), 0);
}

#[test]
fn a_buffer_is_saved_once_through_any_number_of_views() {
    let set_up = "const bytes = new Uint8Array(1 << 20), sum = () => bytes.reduce((a, b) => a + b)";
    let mut sealed = SealedEngine::new(&verified(), |engine| engine.eval(set_up)).unwrap();
    for view in ["new Uint8Array(bytes.buffer)", "bytes.subarray(i, 700 * i)", "bytes.subarray(900 * i, 900 * i + 9)"] {
        sealed.request().unwrap().eval::<()>(&format!("for (let i = 0; i < 1000; i++) {view}.fill(i)")).unwrap();
        assert!(sealed.usage().changed < 5, "{view}");
        assert_eq!(sealed.call::<u32>("sum", ()).unwrap(), 0, "{view}");
    }
}

#[test]
fn the_names_that_requests_make_do_not_pile_up() {
    let set_up = "function add(n, count, length) {
          for (let i = 0; i < count; i++) { const name = `${n} ${i}`.padEnd(length); globalThis[name] = 1; globalThis[name] = 2 }
        }";
    let options = Options { heap_limit: 8 << 20, ..verified() };
    let mut sealed = SealedEngine::new(&options, |engine| engine.eval(set_up)).unwrap();
    for n in 0..40 {
        sealed.call::<()>("add", (n, 5000, 60)).unwrap();
        sealed.call::<()>("add", (n, 4, 200_000)).unwrap();
    }
}

#[test]
fn a_parameter_stays_tied_to_a_kept_arguments_object() {
    let set_up = "var args, read; (function (a) { args = arguments; read = () => a })(1)";
    let mut sealed = SealedEngine::new(&verified(), |engine| engine.eval(set_up)).unwrap();
    sealed.request().unwrap().eval::<()>("delete args[0]; args[0] = 1").unwrap();
    assert_eq!(sealed.request().unwrap().eval::<u8>("args[0] = 5; read()").unwrap(), 5);
}

#[test]
fn a_warm_up_may_leave_a_template_object_that_no_closure_leads_to() {
    let set_up = "class Stamp extends class { constructor(object) { return object } } { #mark }
        const strings = () => (() => (strings => strings)`a`)(), stamp = () => void new Stamp(strings())";
    let mut sealed = SealedEngine::new(&verified(), |engine| {
        engine.eval::<()>(set_up)?;
        engine.warm_up("strings", ())
    })
    .unwrap();
    for _ in 0..3 {
        sealed.call::<()>("stamp", ()).unwrap();
    }
}
