//! `JSON.parse` with a reviver, which also gets the source text of each primitive.

use std::ops::Range;

use fanjet_runtime::{Function, IntoKey, JsResult, JsString, Object, PropertyKey, RootedVec, Value, Vm};
use hashbrown::HashMap;

use super::parse::{Observer, parse};

/// A JSON Parse Record (25.5.1.1).
struct Record {
    value: Value,
    source: Range<usize>,
    members: HashMap<PropertyKey, Record>,
}

struct Recorder {
    /// The records that have no parent yet.
    open: Vec<Record>,
    // These keep what the records hold alive, whatever the reviver deletes.
    values: RootedVec<Value>,
    keys: RootedVec<PropertyKey>,
}

impl Observer for Recorder {
    fn parsed(
        &mut self,
        vm: &mut Vm,
        value: Value,
        source: Range<usize>,
        members: impl Iterator<Item = PropertyKey>,
    ) -> JsResult<()> {
        self.values.push(vm, value);
        // The records are outside the heap, but they must fit it.
        vm.ensure_room(self.values.len() * size_of::<Record>())?;
        let mut keys = Vec::with_capacity(members.size_hint().0);
        for key in members {
            self.keys.push(vm, key);
            keys.push(key);
        }
        let records = self.open.split_off(self.open.len() - keys.len());
        self.open.push(Record { value, source, members: keys.into_iter().zip(records).collect() });
        Ok(())
    }
}

pub fn parse_and_revive(vm: &mut Vm, text: JsString, reviver: Function) -> JsResult<Value> {
    let mut recorder = Recorder { open: Vec::new(), values: RootedVec::empty(vm), keys: RootedVec::empty(vm) };
    let value = parse(vm, text, &mut recorder)?;
    let root = vm.new_object();
    root.create_data_property(vm, vm.names.empty, value)?;
    Reviver { text, reviver }.revive(vm, root, vm.names.empty, recorder.open.first())
}

struct Reviver {
    text: JsString,
    reviver: Function,
}

impl Reviver {
    /// 25.5.1.2 InternalizeJSONProperty
    fn revive(&self, vm: &mut Vm, holder: Object, key: PropertyKey, record: Option<&Record>) -> JsResult<Value> {
        vm.check_stack()?;
        let value = holder.get(vm, key)?;
        let context = vm.new_object();
        let record = record.filter(|record| record.value.same_value(vm, value));
        match (value.as_object(), record) {
            (Some(array), _) if value.is_array(vm)? => {
                for index in 0..array.length_of_array_like(vm)? {
                    let key = index.into_key(vm);
                    self.revive_member(vm, array, key, record)?;
                }
            }
            (Some(object), _) => {
                for key in object.enumerable_keys(vm)?.iter() {
                    self.revive_member(vm, object, key, record)?;
                }
            }
            (None, Some(record)) => {
                let source = self.text.substring(vm, record.source.clone());
                context.create_data_property(vm, vm.names.source, source)?;
            }
            (None, None) => {}
        }
        let key = key.to_value(vm);
        self.reviver.call(vm, holder, &[key, value, context.into()])
    }

    fn revive_member(&self, vm: &mut Vm, object: Object, key: PropertyKey, parent: Option<&Record>) -> JsResult<bool> {
        match self.revive(vm, object, key, parent.and_then(|parent| parent.members.get(&key)))?.defined() {
            Some(value) => object.try_create_data_property(vm, key, value),
            None => object.delete(vm, key),
        }
    }
}
