//! The check of a rewind: it finds nothing after random changes, and finds what a rewind leaves.

use fanjet::{Engine, Error, Options, SealedEngine};
use fanjet_runtime::{Backup, Builtin, JsResult, Standard, Trace, Value as Raw, Vm};

use crate::sealed::{IRREVERSIBLE, REVERSIBLE, sealed};
use crate::verified;

/// A function that takes a seed, walks to objects that scripts can reach, and changes them.
const MUTATE: &str = include_str!("mutate.js");

fn assert_no_leak(options: &Options, seeds: std::ops::Range<u64>) {
    let mut engine = sealed(options);
    let (_, all_that_end) = REVERSIBLE.split_last().unwrap();
    let requests = seeds.end - seeds.start;
    let mut changes = 0;
    for seed in seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut request = engine.request().unwrap();
        let written = if random.u8(..20) == 0 { IRREVERSIBLE } else { all_that_end };
        // Some of these throw.
        _ = request.eval::<()>(random.choice(written).unwrap());
        changes += request.eval::<u64>(&format!("({MUTATE})({})", random.u32(1..1 << 30))).unwrap_or(0);
        drop(request);
        match engine.request() {
            Ok(mut request) if random.u8(..8) == 0 => request.collect_garbage(),
            Ok(_) => {}
            Err(error) => panic!("seed {seed}: {error}"),
        }
    }
    assert!(changes > requests, "only {changes} changes were made");
    assert!(engine.rebuilds() < requests / 2, "{} requests were never rewound", engine.rebuilds());
}

#[test]
fn random_changes_are_undone() {
    assert_no_leak(&verified(), 0..600);
}

#[test]
fn random_changes_are_undone_under_collection_stress() {
    assert_no_leak(&Options { gc_stress: true, ..Options::default() }, 10_000..10_040);
}

/// Wrongly says that no script can tell a change to it.
#[derive(Trace)]
#[trace(backup = Backup::needless)]
struct Stash(Raw);

static NEW_STASH: Builtin = Builtin::new("newStash", 0, |vm, _| {
    let prototype = vm.standard(Standard::ObjectPrototype);
    Ok(vm.new_data_object(prototype, Stash(Raw::int(1))).into())
});

static FILL: Builtin = Builtin::new("fill", 2, |vm, args| {
    args.get(0).as_data_object::<Stash>().unwrap().data_mut(vm).0 = args.get(1);
    Ok(Raw::UNDEFINED)
});

fn define_stashes(vm: &mut Vm) -> JsResult<()> {
    for builtin in [&NEW_STASH, &FILL] {
        let function = vm.new_builtin(builtin);
        vm.global_object().set(vm, builtin.name, Raw::from(function))?;
    }
    Ok(())
}

#[test]
fn a_change_that_is_not_undone_is_a_fault() {
    let set_up = |engine: &mut Engine| {
        // SAFETY: it only defines globals, and keeps no value.
        unsafe { engine.with_runtime(define_stashes) }?;
        engine.eval("var state = { stashes: [newStash()] }, keep = value => fill(state.stashes[0], value)")
    };
    for options in [verified(), Options { gc_stress: true, ..Options::default() }] {
        let mut sealed = SealedEngine::new(&options, set_up).unwrap();
        sealed.call::<()>("keep", (1,)).unwrap();
        let Err(Error::Fault(fault)) = sealed.call::<()>("keep", ("secret",)) else { panic!("no fault") };
        let expected = r#"<DataObject> at <Object>.state.stashes[0] has "secret" in .<slot 0>, which was 1"#;
        assert!(fault.to_string().ends_with(expected), "{fault}");

        sealed.request().unwrap().call::<()>("keep", (2,)).unwrap();
        assert!(matches!(sealed.request(), Err(Error::Fault(_))));
        sealed.call::<()>("keep", (1,)).unwrap();
        assert_eq!(sealed.rebuilds(), 2);
    }
}
