//! Module namespace exotic objects (10.4.6).

use rustc_hash::FxHashMap;

use super::{Object, ObjectCell, Property, PropertyDescriptor, PropertyFlags};
use crate::cell::object_handle;
use crate::{CellKind, Context, Gc, JsResult, JsString, PropertyKey, Trace, Vm};

#[derive(Default, Trace)]
struct Exports {
    bindings: FxHashMap<PropertyKey, (Context, usize)>,
    /// Sorted by their text.
    names: Vec<(JsString, PropertyKey)>,
}

#[repr(C)]
pub(crate) struct NamespaceCell {
    object: ObjectCell,
    exports: std::cell::Cell<Gc<Exports>>,
}

object_handle! {
    /// The object that `import * as` binds.
    pub Namespace => NamespaceCell
}

impl Vm {
    /// A namespace with no exports yet.
    pub fn new_namespace(&mut self) -> Namespace {
        let exports = self.new_gc(Exports::default());
        let shape = self.root_shape(None, CellKind::Namespace, 0);
        let namespace = Namespace(self.allocate_object(size_of::<NamespaceCell>(), CellKind::Namespace, shape, 0));
        namespace.fields().exports.set(exports);
        let tag = self.atom("Module");
        namespace.insert(self, self.symbols.to_string_tag, tag, PropertyFlags::empty());
        namespace.ordinary_prevent_extensions(self);
        namespace
    }
}

impl Namespace {
    /// Adds the export `name`, whose binding is slot `slot` of `context`.
    pub fn add_export(self, vm: &mut Vm, name: JsString, context: Context, slot: usize) {
        let name = name.intern(vm);
        let key = name.to_key(vm);
        let exports = self.fields().exports.get().data_mut(vm);
        if exports.bindings.insert(key, (context, slot)).is_none() {
            let place = exports.names.partition_point(|(other, _)| other.flat_chars() < name.flat_chars());
            exports.names.insert(place, (name, key));
        }
    }

    pub(super) fn has_export(self, vm: &Vm, key: PropertyKey) -> bool {
        self.fields().exports.get().data(vm).bindings.contains_key(&key)
    }

    pub(super) fn export_keys(self, vm: &Vm) -> Vec<PropertyKey> {
        self.fields().exports.get().data(vm).names.iter().map(|&(_, key)| key).collect()
    }

    /// \[\[GetOwnProperty]] (10.4.6.5)
    pub(super) fn export(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        match self.fields().exports.get().data(vm).bindings.get(&key).map(|&(context, slot)| context.get(slot)) {
            Some(value) if value.is_hole() => Err(vm.uninitialized_error(key)),
            found => Ok(found.map(|value| Property::new(value, PropertyFlags::WRITABLE | PropertyFlags::ENUMERABLE))),
        }
    }

    /// \[\[DefineOwnProperty]] (10.4.6.6)
    pub(super) fn define_export(self, vm: &mut Vm, key: PropertyKey, descriptor: PropertyDescriptor) -> JsResult<bool> {
        let Some(current) = self.export(vm, key)? else { return Ok(false) };
        let same = descriptor.value.is_none_or(|value| value.same_value(vm, current.value));
        Ok(same && descriptor.writable != Some(false) && descriptor.is_compatible(vm, false, Some(current)))
    }
}

impl Object {
    /// This namespace, if `key` could name one of its exports.
    #[inline]
    pub(super) fn namespace_for(self, key: PropertyKey) -> Option<Namespace> {
        (self.kind() == CellKind::Namespace && !key.is_symbol()).then_some(Namespace(self))
    }
}
