//! Rooting, barriers and the guard against collection, as a built-in sees them.

use fanjet_builtins::{LIBRARY, Map, WeakMap};
use fanjet_heap::CellPtr;
use fanjet_runtime::{Collection, Gc, Object, Rooted, RootedVec, Standard, Trace, Value, Vm, WeakValue};

/// A stale word on the stack can keep a few of these alive, but not most.
const COUNT: usize = 1000;

fn with_vm(run: impl FnOnce(&mut Vm)) {
    // SAFETY: each test has one engine, which stays in its box, and `run` returns no handle.
    let mut vm = unsafe { Vm::new(LIBRARY) };
    vm.enter(run);
}

/// Whether `owner` is old, and no minor collection is going to scan it.
fn is_left_alone(owner: impl Into<Value>) -> bool {
    // SAFETY: the tests pass live cells.
    unsafe { CellPtr::from_address(owner.into().bits() as usize) }.needs_barrier()
}

#[derive(Trace)]
enum Watched {
    Weakly { value: WeakValue },
    Strongly(Value),
}

/// Makes objects that nothing but the first vector keeps, and watches them.
#[inline(never)]
fn watched_objects(vm: &mut Vm) -> (RootedVec<Object>, Gc<Vec<Watched>>) {
    let mut objects = RootedVec::empty(vm);
    let watched = vm.new_gc(Vec::new());
    for _ in 0..COUNT {
        let object = vm.new_object();
        objects.push(vm, object);
        watched.data_mut(vm).push(Watched::Weakly { value: WeakValue::new(object.into()) });
    }
    (objects, watched)
}

fn survivors(vm: &mut Vm, watched: Gc<Vec<Watched>>) -> usize {
    vm.collect(Collection::Full);
    let is_alive = |item: &&Watched| matches!(item, Watched::Weakly { value } if !value.get().is_undefined());
    watched.data(vm).iter().filter(is_alive).count()
}

#[test]
fn a_rooted_vector_keeps_its_items_until_it_is_dropped() {
    with_vm(|vm| {
        let (objects, watched) = watched_objects(vm);
        assert_eq!(survivors(vm, watched), COUNT);
        drop(objects);
        assert!(survivors(vm, watched) < COUNT / 10);
    });
}

#[test]
fn a_derived_trace_keeps_what_a_variant_holds() {
    with_vm(|vm| {
        let (objects, watched) = watched_objects(vm);
        watched.data_mut(vm).extend(objects.iter().map(|&object| Watched::Strongly(object.into())));
        drop(objects);
        assert_eq!(survivors(vm, watched), COUNT);
    });
}

#[test]
fn a_weak_value_outside_a_cell_holds_strongly() {
    with_vm(|vm| {
        let (objects, watched) = watched_objects(vm);
        let weak: Vec<_> = objects.iter().map(|&object| WeakValue::new(object.into())).collect();
        let _weak = Rooted::new(vm, weak);
        drop(objects);
        assert_eq!(survivors(vm, watched), COUNT);
    });
}

#[test]
fn only_data_that_can_hold_a_handle_gets_the_barrier() {
    #[derive(Trace)]
    struct Counter<T>(u32, T);

    with_vm(|vm| {
        let plain = vm.new_gc(Counter(0, String::new()));
        let holder = vm.new_gc(Counter(0, Value::NULL));
        vm.collect(Collection::Full);
        plain.data_mut(vm).0 += 1;
        holder.data_mut(vm).0 += 1;
        assert!(is_left_alone(plain));
        assert!(!is_left_alone(holder));
    });
}

#[test]
fn deleting_from_an_old_table_does_not_have_it_scanned() {
    with_vm(|vm| {
        let key = vm.new_object().into();
        let map = Map::create(vm);
        let prototype = vm.standard(Standard::WeakMapPrototype);
        let weak_map = vm.new_data_object(prototype, WeakMap::default());
        Map::insert(vm, map, key, Value::NULL).unwrap();
        WeakMap::insert(vm, weak_map, key, Value::NULL).unwrap();
        vm.collect(Collection::Full);
        assert!(Map::remove(vm, map, key));
        assert!(WeakMap::remove(vm, weak_map, key));
        assert!(is_left_alone(map));
        assert!(is_left_alone(weak_map));
    });
}

#[test]
fn the_guard_puts_off_a_collection() {
    with_vm(|vm| {
        let young = vm.new_object();
        vm.forbid_collection().collect(Collection::Full);
        assert!(!is_left_alone(young));
        vm.collect(Collection::Full);
        assert!(is_left_alone(young));
    });
}

#[test]
#[should_panic(expected = "something was allocated where collection is forbidden")]
fn the_guard_reports_an_allocation() {
    with_vm(|vm| {
        vm.set_gc_stress(true);
        vm.forbid_collection().new_object();
    });
}

#[test]
fn no_nan_passes_for_a_cell() {
    let nan = f64::from_bits(0xFFFE_0000_0000_0008);
    assert_eq!(Value::float(nan).bits(), Value::NAN.bits());
    assert_eq!(Value::number(nan).bits(), Value::NAN.bits());
}
