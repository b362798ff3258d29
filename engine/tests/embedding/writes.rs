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
