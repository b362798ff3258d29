//! Calls that do more than they declare, each of which an audit must catch.

use fanjet_bytecode::{Compiled, Goal, Language, Source, compile};

use super::{Effects, Memory, RuntimeCall, Types, runtime_call};
use crate::{Fault, JsResult, JsString, Object, Protector, Value, Vm};

#[runtime_call(Effects::READS)]
fn allocates(vm: &mut Vm, _: Object) -> Value {
    vm.new_object().into()
}

#[runtime_call(Effects::QUIET)]
fn runs_a_script(vm: &mut Vm, _: Object) -> JsResult<Value> {
    let source = Source::new("script.js", "1");
    let code = compile(&source, Goal::Script, Language::JavaScript);
    let Ok(Compiled::Function(code)) = code else { panic!("it is a script") };
    vm.run_script(code)
}

#[runtime_call(Effects::ACTS)]
fn breaks_an_assumption(vm: &mut Vm, _: Object) -> Value {
    let watchpoint = vm.watch_protector(Protector::ArraySpecies).unwrap();
    vm.depend_on(watchpoint);
    vm.break_protector(Protector::ArraySpecies);
    Value::NULL
}

fn add_property(vm: &mut Vm, object: Object) -> Value {
    object.create_data_property(vm, vm.names.name, Value::TRUE).unwrap();
    Value::NULL
}

#[runtime_call(Effects::ACTS.writing(Memory::PROPERTIES.union(Memory::STORAGES)))]
fn changes_a_shape(vm: &mut Vm, object: Object) -> Value {
    add_property(vm, object)
}

#[runtime_call(Effects::ACTS.writing(Memory::SHAPES.union(Memory::PROPERTIES).union(Memory::STORAGES)))]
fn keeps_its_word(vm: &mut Vm, object: Object) -> Value {
    add_property(vm, object)
}

#[runtime_call(Effects::COMPUTES)]
fn varies(vm: &mut Vm, _: Object) -> Value {
    vm.new_object().into()
}

#[runtime_call(Effects::READS, gives = Types::STRING)]
fn gives_another_type(_: &mut Vm, object: Object) -> Value {
    object.into()
}

#[runtime_call(Effects::READS)]
fn takes_a_string(_: &mut Vm, _: JsString) -> Value {
    Value::NULL
}

/// Calls it with a new object, as native code would, and gives what broke the engine.
fn complaint(call: &RuntimeCall, is_audited: bool) -> Option<String> {
    // SAFETY: the engine stays in its box, and is the only one.
    let mut vm = unsafe { Vm::new(&[]) };
    vm.set_audit(is_audited);
    // SAFETY: each call above has this signature.
    let entry = unsafe {
        std::mem::transmute::<usize, unsafe extern "C" fn(*mut Vm, Value) -> Value>(call.address(vm.audits_calls()))
    };
    _ = vm.enter(|vm| {
        let object = vm.new_object();
        // SAFETY: the one call that takes no object does not look at its operand.
        vm.contain(|vm| Ok(unsafe { entry(vm, object.into()) }))
    });
    vm.fault().map(|fault| match fault {
        Fault::Panic(message) => message.clone(),
        other => other.to_string(),
    })
}

#[test]
fn an_audit_names_each_breach() {
    for (call, breach) in [
        (&ALLOCATES, "ALLOCATES allocated,"),
        (&RUNS_A_SCRIPT, "RUNS_A_SCRIPT ran a script,"),
        (&BREAKS_AN_ASSUMPTION, "BREAKS_AN_ASSUMPTION broke an assumption,"),
        (&CHANGES_A_SHAPE, "CHANGES_A_SHAPE wrote Memory(SHAPES),"),
        (&VARIES, "VARIES gave two answers,"),
        (&GIVES_ANOTHER_TYPE, "GIVES_ANOTHER_TYPE gave <Object>"),
        (&TAKES_A_STRING, "TAKES_A_STRING was given <Object>"),
    ] {
        let audited = complaint(call, true);
        assert!(audited.as_ref().is_some_and(|message| message.starts_with(breach)), "{breach} {audited:?}");
        assert_eq!(complaint(call, false), None);
    }
}

#[test]
fn an_audit_allows_what_is_declared() {
    assert_eq!(complaint(&KEEPS_ITS_WORD, true), None);
}
