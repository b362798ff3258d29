//! The rare operations of the `Runtime` instruction. Native code calls the same functions.
//!
//! Their arguments come from the compiler, so one of the wrong type is a fault of the engine, and panics.

use std::sync::Arc;

use fanjet_bytecode::{Constant, MethodKind, RuntimeFn, Text};

use super::declarations::{declare_global_function, declare_globals, still_has, with_has};
use crate::coroutine::AsyncCall;
use crate::regexp::{self, RegExp};
use crate::{
    Array, Builtin, Coroutine, Function, Gc, IntegrityLevel, JsResult, KeyList, List, Object, PropertyDescriptor,
    PropertyFlags, PropertyKey, Standard, Value, ValueList, Vm, ic, module,
};

/// What runs a [`RuntimeFn`].
pub type Operation = fn(&mut Vm, &[Value]) -> JsResult<Value>;

/// The function that runs `function`.
#[inline]
pub fn operation(function: RuntimeFn) -> Operation {
    match function {
        RuntimeFn::CreateRegExp => create_regexp,
        RuntimeFn::TemplateObject => template_object,
        RuntimeFn::MapArguments => |vm, args| {
            object(args[0]).map_arguments(vm, &args[1..]);
            Ok(Value::UNDEFINED)
        },
        RuntimeFn::MirrorArguments => |vm, args| {
            object(args[0]).mirror_arguments(vm, &args[1..]);
            Ok(Value::UNDEFINED)
        },
        RuntimeFn::MirrorAssignment => |vm, args| {
            let index = args[1].as_int().expect("the compiler passes an index");
            object(args[0]).mirror_assignment(vm, index as u32, args[2]).map(|()| Value::UNDEFINED)
        },
        RuntimeFn::DeleteProperty => delete_property,
        RuntimeFn::CopyDataProperties => copy_data_properties,
        RuntimeFn::SetLiteralPrototype => |vm, args| {
            let is_prototype = args[1].is_object() || args[1].is_null();
            Ok(done(is_prototype.then(|| object(args[0]).replace_prototype(vm, args[1].as_object()))))
        },
        RuntimeFn::DefineMethod => define_method,
        RuntimeFn::SetFunctionName => |vm, args| {
            let key = args[1].to_key(vm)?;
            closure(args[0]).set_name(vm, key, ["", "get ", "set "][integer(args[2])]).map(done)
        },
        RuntimeFn::CreateClass => create_class,
        RuntimeFn::CreatePrivateName => |vm, args| args[0].to_string(vm).map(|name| vm.new_private_name(name).into()),
        RuntimeFn::HasPrivate => |vm, args| {
            let object = args[0]
                .as_object()
                .ok_or_else(|| vm.value_error(args[0], "is not an object, so 'in' cannot search it"))?;
            let key = args[1].to_key(vm)?;
            Ok(object.named_property(vm, key).is_some().into())
        },
        RuntimeFn::LoadSuperKeyed => |vm, args| {
            let parent = args[0].to_object(vm)?;
            let key = args[1].to_key(vm)?;
            parent.get_for(vm, key, args[2])
        },
        RuntimeFn::StoreSuper => |vm, args| {
            let parent = args[0].to_object(vm)?;
            let key = args[1].to_key(vm)?;
            if !parent.set_for(vm, key, args[3], args[2])? && args[4] == Value::TRUE {
                return Err(vm.type_error(format!("Cannot assign to the property '{key}'")));
            }
            Ok(Value::UNDEFINED)
        },

        RuntimeFn::ForInKeys => |vm, args| ic::for_in_keys(vm, object(args[0])).map(Value::from),
        RuntimeFn::ForInKey => |_, args| Ok(ic::for_in_key(list(args[0]), integer(args[1]))),
        RuntimeFn::ForInHas => |vm, args| Ok(ic::for_in_has(vm, object(args[0]), list(args[1]), args[2]).into()),
        RuntimeFn::GetAsyncIterator => |vm, args| args[0].async_iterator(vm).map(Value::from),
        RuntimeFn::CreateArrayIterator => {
            |vm, args| Ok(vm.new_array_iterator(object(args[0]), args[1], ITERATE_VALUES).into())
        }
        RuntimeFn::AppendSpread => |vm, args| {
            if vm.is_generator_or_helper(args[1]) {
                return Ok(Value::TRUE);
            }
            array(args[0]).append_iterable(vm, args[1]).map(done)
        },

        RuntimeFn::DeclareGlobals => |vm, args| match constant(args) {
            Constant::Declarations(declared) => declare_globals(vm, declared).map(done),
            other => unreachable!("{other} declares nothing"),
        },
        RuntimeFn::DeclareGlobalFunction => {
            |vm, args| declare_global_function(vm, name(args[0]), args[1], args[2] == Value::TRUE).map(done)
        }
        RuntimeFn::InitializeGlobal => |vm, args| {
            vm.initialize_global_lexical(name(args[0]), args[1]);
            Ok(Value::UNDEFINED)
        },
        RuntimeFn::StoreHoistedGlobal => |vm, args| {
            let key = name(args[0]);
            (!vm.has_global_lexical(key)).then(|| vm.store_global(key, args[1], false)).transpose().map(done)
        },
        RuntimeFn::DeleteGlobal => |vm, args| {
            let key = name(args[0]);
            Ok((!vm.has_global_lexical(key) && vm.global_object().delete(vm, key)?).into())
        },
        RuntimeFn::WithHas => |vm, args| with_has(vm, object(args[0]), name(args[1])).map(Value::from),
        RuntimeFn::WithLoad => |vm, args| {
            let object = object(args[0]);
            let key = name(args[1]);
            if still_has(vm, object, key, args[2] == Value::TRUE)? { object.get(vm, key) } else { Ok(Value::UNDEFINED) }
        },
        RuntimeFn::WithStore => |vm, args| {
            let key = name(args[1]);
            let strict = args[3] == Value::TRUE;
            still_has(vm, object(args[0]), key, strict)?;
            args[0].put(vm, key, args[2], strict).map(done)
        },
        RuntimeFn::CreateEvalVariables => |vm, _| Ok(vm.new_object_with_prototype(None).into()),
        RuntimeFn::DeclareEvalVariable => |vm, args| {
            let variables = object(args[0]);
            let key = name(args[1]);
            let is_new = !variables.has_own_property(vm, key)?;
            Ok(done(is_new.then(|| variables.insert(vm, key, Value::UNDEFINED, PropertyFlags::DEFAULT))))
        },
        RuntimeFn::IsEval => |vm, args| Ok(vm.is_standard(args[0], Standard::Eval).into()),
        RuntimeFn::DirectEval => |vm, args| match constant(args) {
            Constant::EvalScope(scope) => {
                vm.evaluate(object(args[3]).dense_element(0).unwrap_or_default(), Some((scope, args[2])))
            }
            other => unreachable!("{other} is no scope"),
        },

        RuntimeFn::ResumeIndirectly => {
            |vm, args| super::generators::generator(args[1]).resume_indirectly(vm, args[4], integer(args[5]) as i32)
        }
        RuntimeFn::CreateGenerator => |vm, args| Coroutine::new_generator(vm, closure(args[0])),
        RuntimeFn::BeginAsyncCall => |vm, args| Ok(AsyncCall::begin(vm, closure(args[0]))),
        RuntimeFn::PromiseOfCall => |_, args| Ok(coroutine(args[0]).promise().into()),
        RuntimeFn::ResolveAsyncCall => |vm, args| AsyncCall::from_register(args[0]).end(vm, Ok(args[1])),
        RuntimeFn::RejectAsyncCall => |vm, args| AsyncCall::from_register(args[0]).end(vm, Err(args[1])),

        RuntimeFn::AddResource => add_resource,
        RuntimeFn::SuppressError => |vm, args| Ok(vm.new_suppressed_error(args[0], args[1]).into()),
        RuntimeFn::DynamicImport => |vm, args| module::dynamic_import(vm, source_name(args[0]), args[1], args[2]),
        RuntimeFn::ImportMeta => |vm, args| module::import_meta(vm, closure(args[0])),
    }
}

/// The mode of an array iterator that gives values.
const ITERATE_VALUES: i32 = 1;

fn done<T>(_: T) -> Value {
    Value::UNDEFINED
}

fn object(value: Value) -> Object {
    value.as_object().expect("the compiler passes an object")
}

fn array(value: Value) -> Array {
    value.as_array().expect("the compiler passes an array")
}

fn list(value: Value) -> List {
    List::from_value(value).expect("the compiler passes a list")
}

#[inline]
pub(crate) fn closure(value: Value) -> Function {
    value.as_function().expect("the compiler passes a closure")
}

#[inline]
pub(crate) fn coroutine(value: Value) -> Coroutine {
    Coroutine::from_value(value).expect("the compiler passes a coroutine")
}

fn name(value: Value) -> PropertyKey {
    PropertyKey::from_value(value).expect("the compiler passes a name")
}

fn integer(value: Value) -> usize {
    value.as_number().expect("the compiler passes an integer") as usize
}

fn source_name(callee: Value) -> Arc<str> {
    closure(callee).code().map(|code| code.source.name().clone()).unwrap_or_default()
}

/// The constant that the first two arguments name.
fn constant(args: &[Value]) -> &Constant {
    &closure(args[0]).cell().fields().code.as_ref().expect("a closure has bytecode").constants[integer(args[1])]
}

/// What `make` gave for that constant when its site first ran.
fn once_per_site(vm: &mut Vm, args: &[Value], make: impl FnOnce(&mut Vm) -> JsResult<Value>) -> JsResult<Value> {
    let cell = closure(args[0]).cell().family();
    let index = integer(args[1]);
    if let Some(made) = cell.linked(vm).map(|linked| linked.constants[index]).filter(|made| !made.is_hole()) {
        return Ok(made);
    }
    make(vm).inspect(|&made| cell.linked_mut(vm).constants[index] = made)
}

/// Each site compiles its pattern once.
fn create_regexp(vm: &mut Vm, args: &[Value]) -> JsResult<Value> {
    let Constant::RegExp { pattern, flags } = constant(args) else { unreachable!("the constant is a pattern") };
    let compiled = once_per_site(vm, args, |vm| {
        let [source, letters] = [pattern, flags].map(|text| vm.atom_from_text(text));
        Ok(regexp::compile_text(vm, source, letters)?.into())
    })?;
    Ok(RegExp::new(vm, Gc::from_value(compiled).expect("it is a pattern")).into())
}

/// GetTemplateObject (13.2.8.4)
fn template_object(vm: &mut Vm, args: &[Value]) -> JsResult<Value> {
    fn strings<'a>(vm: &mut Vm, texts: impl Iterator<Item = Option<&'a Text>>) -> Array {
        let mut values = ValueList::new();
        for text in texts {
            let value = text.map_or(Value::UNDEFINED, |text| vm.atom_from_text(text).into());
            values.push(vm, value);
        }
        vm.new_array_from(&values)
    }
    let Constant::Template { cooked, raw } = constant(args) else { unreachable!("the constant is a template") };
    once_per_site(vm, args, |vm| {
        vm.note_template(closure(args[0]).cell().family(), integer(args[1]));
        let cooked = strings(vm, cooked.iter().map(Option::as_ref));
        let raw = strings(vm, raw.iter().map(Some));
        cooked.insert(vm, vm.names.raw, raw, PropertyFlags::empty());
        raw.set_integrity_level(vm, IntegrityLevel::Frozen)?;
        cooked.set_integrity_level(vm, IntegrityLevel::Frozen).map(|_| cooked.into())
    })
}

/// 13.5.1.2
fn delete_property(vm: &mut Vm, args: &[Value]) -> JsResult<Value> {
    let object = args[0].to_object(vm)?;
    let key = args[1].to_key(vm)?;
    if args[2] == Value::TRUE { object.delete_or_throw(vm, key).map(|()| true) } else { object.delete(vm, key) }
        .map(Value::from)
}

fn copy_data_properties(vm: &mut Vm, args: &[Value]) -> JsResult<Value> {
    let mut excluded = KeyList::default();
    for key in &args[2..] {
        let key = key.to_key(vm)?;
        excluded.push(vm, key);
    }
    object(args[0]).copy_data_properties(vm, args[1], excluded.as_slice())?;
    Ok(Value::UNDEFINED)
}

/// MethodDefinitionEvaluation (15.4.5)
fn define_method(vm: &mut Vm, args: &[Value]) -> JsResult<Value> {
    let key = args[1].to_key(vm)?;
    let function = args[2];
    let kind = integer(args[3]);
    let is = |wanted: MethodKind| kind == wanted as usize;
    let descriptor = PropertyDescriptor {
        value: is(MethodKind::Method).then_some(function),
        writable: is(MethodKind::Method).then_some(true),
        get: is(MethodKind::Getter).then_some(function),
        set: is(MethodKind::Setter).then_some(function),
        enumerable: args[4].as_boolean(),
        configurable: Some(true),
    };
    object(args[0]).define_property(vm, key, descriptor).map(done)
}

/// ClassDefinitionEvaluation (15.7.14), steps 7 to 9 and 16 to 18.
fn create_class(vm: &mut Vm, args: &[Value]) -> JsResult<Value> {
    let class = closure(args[0]);
    let parent = match args.get(1) {
        None => Some(vm.standard(Standard::ObjectPrototype)),
        Some(&Value::NULL) => None,
        Some(&heritage) => {
            let complaint = "is not a constructor or null, so a class cannot extend it";
            let superclass = heritage.as_constructor().ok_or_else(|| vm.value_error(heritage, complaint))?;
            let parent = superclass.get(vm, vm.names.prototype)?;
            if !parent.is_object() && !parent.is_null() {
                return Err(vm.value_error(heritage, "has a prototype that is not an object or null"));
            }
            class.replace_prototype(vm, Some(*superclass));
            parent.as_object()
        }
    };
    let prototype = vm.new_object_with_prototype(parent);
    class.set_class_prototype(vm, prototype);
    prototype.insert(vm, vm.names.constructor, class, PropertyFlags::HIDDEN);
    Ok(prototype.into())
}

/// Stands in for a missing `Symbol.asyncDispose`: calls `Symbol.dispose`, and gives a promise of `undefined`.
static DISPOSE_ASYNCHRONOUSLY: Builtin = Builtin::new("", 0, |vm, args| {
    let outcome = vm.attempt(|vm| args.captured().call(vm, args.this, &[]).map(done))?;
    vm.settled_promise(outcome).map(Value::from)
});

/// AddDisposableResource
fn add_resource(vm: &mut Vm, args: &[Value]) -> JsResult<Value> {
    let resources = array(args[0]);
    let value = args[1];
    let is_async = args[2] == Value::TRUE;
    let method = if value.is_nullish() { Value::UNDEFINED } else { dispose_method(vm, value, is_async)?.into() };
    if is_async || !value.is_nullish() {
        [value, method, is_async.into()].into_iter().try_for_each(|field| resources.push(vm, field))?;
    }
    Ok(Value::UNDEFINED)
}

/// GetDisposeMethod
fn dispose_method(vm: &mut Vm, value: Value, is_async: bool) -> JsResult<Function> {
    value.require_object(vm)?;
    if is_async && let Some(method) = value.get_method(vm, vm.symbols.async_dispose)? {
        return Ok(method);
    }
    let method = value.get_method(vm, vm.symbols.dispose)?.ok_or_else(|| vm.value_error(value, "is not disposable"))?;
    Ok(if is_async { vm.new_native_closure(&DISPOSE_ASYNCHRONOUSLY, method) } else { method })
}
