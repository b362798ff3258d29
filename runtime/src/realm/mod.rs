//! Realms: a global object and a set of standard objects. The first lives as long as its engine.

mod definition;
mod globals;
mod host_globals;
mod instantiate;
mod lifetime;
mod method_names;
mod original_globals;
mod standard;

use std::any::TypeId;

use fanjet_typefeedback::ShapeId;
use rustc_hash::FxHashMap;

pub use self::definition::{Definition, Library, Member};
use self::host_globals::HostGlobal;
pub use self::host_globals::{LazyGlobal, MakeGlobal};
use self::instantiate::LazyProperty;
use self::lifetime::Standing;
pub use self::standard::Standard;
use crate::generator::StandIn;
use crate::{CellKind, FeedbackCell, Gc, Object, Trace, Value, Vm};

/// Names a realm of an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Realm(pub(crate) u32);

impl Realm {
    /// The realm that an engine starts with.
    pub const FIRST: Self = Self(0);

    /// The number that stands for this realm at [`layout::VM_REALM`](crate::layout::VM_REALM).
    pub const fn index(self) -> u32 {
        self.0
    }
}

/// The shapes of the objects that a realm makes most.
#[derive(Clone, Copy, Debug, Trace)]
pub struct RealmShapes {
    /// `{}`
    pub object: ShapeId,
    /// An ordinary array.
    pub array: ShapeId,
    /// `{ value, done }`
    pub iterator_result: ShapeId,
    /// `{ value, writable, enumerable, configurable }`
    pub data_descriptor: ShapeId,
    /// `{ get, set, enumerable, configurable }`
    pub accessor_descriptor: ShapeId,
}

#[derive(Trace)]
struct RealmData {
    standards: [Option<Object>; Standard::COUNT],
    shapes: RealmShapes,
    /// What [`Vm::standard_shape`] has made for each prototype.
    standard_shapes: [Option<ShapeId>; Standard::COUNT],
    /// The shape of each kind of `arguments` object, with the strict one's `callee` accessor.
    arguments: Option<([ShapeId; 3], Value)>,
    stand_in: StandIn,
    /// Holds the global `let`, `const` and `class` bindings.
    lexicals: Option<Object>,
    /// Whether the variables and functions of its scripts can be deleted, as those of an `eval` can.
    has_deletable_globals: bool,
    shared_cells: FxHashMap<usize, FeedbackCell>,
    states: FxHashMap<TypeId, Value>,
    /// The states whose contents no script can tell.
    caches: Vec<TypeId>,
    /// Its places among the lazy properties.
    #[trace(skip)]
    tickets: Vec<usize>,
    #[trace(skip)]
    standing: Standing,
}

impl RealmData {
    fn new(standing: Standing) -> Self {
        Self {
            standards: [None; Standard::COUNT],
            shapes: RealmShapes {
                object: ShapeId::NONE,
                array: ShapeId::NONE,
                iterator_result: ShapeId::NONE,
                data_descriptor: ShapeId::NONE,
                accessor_descriptor: ShapeId::NONE,
            },
            standard_shapes: [None; Standard::COUNT],
            arguments: None,
            stand_in: StandIn::default(),
            lexicals: None,
            has_deletable_globals: false,
            shared_cells: FxHashMap::default(),
            states: FxHashMap::default(),
            caches: Vec::new(),
            tickets: Vec::new(),
            standing,
        }
    }
}

pub(crate) struct Realms {
    library: Library,
    all: Vec<RealmData>,
    lazy: Vec<LazyProperty>,
    /// The places in `all` and in `lazy` that freed realms have left.
    free_realms: Vec<Realm>,
    free_tickets: Vec<usize>,
    host_globals: Vec<HostGlobal>,
}

impl Realms {
    pub(crate) fn new(library: Library) -> Self {
        Self {
            library,
            all: Vec::new(),
            lazy: Vec::new(),
            free_realms: Vec::new(),
            free_tickets: Vec::new(),
            host_globals: Vec::new(),
        }
    }

    #[inline(always)]
    fn data(&self, realm: Realm) -> &RealmData {
        &self.all[realm.0 as usize]
    }

    /// Has each of [`Self::caches`] made again at its next use.
    pub(crate) fn drop_caches(&mut self) {
        for realm in &mut self.all {
            for id in realm.caches.drain(..) {
                realm.states.remove(&id);
            }
        }
    }

    /// What [`Vm::realm_cache`] has made in any realm.
    pub(crate) fn caches(&self) -> impl Iterator<Item = Value> {
        self.all.iter().flat_map(|realm| realm.caches.iter().filter_map(|id| realm.states.get(id).copied()))
    }

    fn data_mut(&mut self, realm: Realm) -> &mut RealmData {
        &mut self.all[realm.0 as usize]
    }
}

impl Vm {
    /// Adds a realm. The current one stays current.
    pub fn new_realm(&mut self) -> Realm {
        let realm = self.realms.add();
        if realm != Realm::FIRST {
            self.break_protector(crate::Protector::OneRealm);
        }
        self.in_realm(realm, |vm| {
            let object = vm.standard(Standard::ObjectPrototype);
            vm.standard(Standard::FunctionPrototype);
            let array = vm.standard(Standard::ArrayPrototype);
            let global = vm.standard(Standard::Global);
            object.mark_base_prototype(vm);
            array.mark_base_prototype(vm);
            let lexicals = vm.new_object_with_prototype(None);
            global.watch(vm);
            lexicals.watch(vm);
            vm.realms.data_mut(realm).lexicals = Some(lexicals);
            let crate::Names { value, writable, get, set, enumerable, configurable, .. } = vm.names;
            vm.realms.data_mut(realm).shapes = RealmShapes {
                object: vm.empty_shape(Some(object)),
                array: vm.root_shape(Some(array), CellKind::Array, 0),
                iterator_result: vm.literal_shape(&[vm.names.value, vm.names.done], 0),
                data_descriptor: vm.literal_shape(&[value, writable, enumerable, configurable], 0),
                accessor_descriptor: vm.literal_shape(&[get, set, enumerable, configurable], 0),
            };
            vm.add_host_globals();
        });
        realm
    }

    /// The realm whose global object is `global`.
    pub fn realm_of_global(&self, global: Object) -> Option<Realm> {
        let has_it = |realm: &RealmData| realm.standards[Standard::Global as usize] == Some(global);
        self.realms.all.iter().rposition(has_it).map(|index| Realm(index as u32))
    }

    /// The realm of the running function.
    #[inline(always)]
    pub fn realm(&self) -> Realm {
        self.realm
    }

    /// Runs `run` with `realm` as the current one.
    #[inline(always)]
    pub fn in_realm<R>(&mut self, realm: Realm, run: impl FnOnce(&mut Self) -> R) -> R {
        struct Visit<'a> {
            vm: &'a mut Vm,
            outer: Realm,
        }
        impl Drop for Visit<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.vm.realm = self.outer;
            }
        }
        let outer = std::mem::replace(&mut self.realm, realm);
        run(Visit { vm: self, outer }.vm)
    }

    /// The current realm's common shapes.
    #[inline(always)]
    pub fn realm_shapes(&self) -> RealmShapes {
        self.realms.data(self.realm).shapes
    }

    /// A standard object of the current realm.
    #[inline]
    pub fn standard(&mut self, id: Standard) -> Object {
        self.standard_if_made(id).unwrap_or_else(|| self.instantiate(id))
    }

    /// A standard object of `realm`.
    pub fn standard_in(&mut self, realm: Realm, id: Standard) -> Object {
        self.in_realm(realm, |vm| vm.standard(id))
    }

    /// A standard object of the current realm, if anything has needed it yet.
    #[inline]
    pub fn standard_if_made(&self, id: Standard) -> Option<Object> {
        self.standard_if_made_in(self.realm, id)
    }

    #[inline]
    pub(crate) fn standard_if_made_in(&self, realm: Realm, id: Standard) -> Option<Object> {
        self.realms.data(realm).standards[id as usize]
    }

    /// What stands in for the prototypes of the current realm's generators.
    #[inline]
    pub(crate) fn stand_in(&mut self) -> &mut StandIn {
        &mut self.realms.data_mut(self.realm).stand_in
    }

    /// Whether `value` is the current realm's object `id`.
    #[inline]
    pub fn is_standard(&self, value: impl Into<Value>, id: Standard) -> bool {
        self.standard_if_made(id).map(Value::from) == Some(value.into())
    }

    /// The one shape of new objects that inherit from the current realm's `prototype`. `make` makes it on first use.
    #[inline]
    pub fn standard_shape(&mut self, prototype: Standard, make: impl FnOnce(&mut Self, Object) -> ShapeId) -> ShapeId {
        self.realms.data(self.realm).standard_shapes[prototype as usize].unwrap_or_else(|| {
            let object = self.standard(prototype);
            let shape = make(self, object);
            *self.realms.data_mut(self.realm).standard_shapes[prototype as usize].insert(shape)
        })
    }

    /// Whether `object` has the [`Self::standard_shape`] for `prototype`.
    #[inline]
    pub fn has_standard_shape(&self, object: Object, prototype: Standard) -> bool {
        self.realms.data(self.realm).standard_shapes[prototype as usize] == Some(object.shape())
    }

    /// The current realm's one `T`, which `make` makes on first use.
    pub fn realm_state<T: Trace + Send + 'static>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Gc<T> {
        self.realm_state_if_made().unwrap_or_else(|| {
            let state = make(self);
            let state = self.new_gc(state);
            self.realms.data_mut(self.realm).states.insert(TypeId::of::<T>(), state.into());
            self.adopt(state.into());
            state
        })
    }

    /// As [`Self::realm_state`], for a `T` whose contents no script can tell, so that they may outlast a rewind.
    pub fn realm_cache<T: Trace + Send + 'static>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Gc<T> {
        self.realm_state(|vm| {
            vm.realms.data_mut(vm.realm).caches.push(TypeId::of::<T>());
            make(vm)
        })
    }

    /// As [`Self::realm_state`], but it allocates nothing.
    pub fn realm_state_if_made<T: Trace + Send + 'static>(&self) -> Option<Gc<T>> {
        Gc::from_value(*self.realms.data(self.realm).states.get(&TypeId::of::<T>())?)
    }

    /// The current realm's cell for `key`, which `make` makes on first use.
    pub(crate) fn shared_cell(&mut self, key: usize, make: impl FnOnce(&mut Self) -> FeedbackCell) -> FeedbackCell {
        self.realms.data(self.realm).shared_cells.get(&key).copied().unwrap_or_else(|| {
            let cell = make(self);
            self.realms.data_mut(self.realm).shared_cells.insert(key, cell);
            cell
        })
    }

    /// The shape of each kind of `arguments` object, and the strict one's `callee` accessor.
    #[inline]
    pub(crate) fn arguments_template(&mut self) -> ([ShapeId; 3], Value) {
        self.realms.data(self.realm).arguments.unwrap_or_else(|| {
            let template = self.make_arguments_template();
            *self.realms.data_mut(self.realm).arguments.insert(template)
        })
    }
}
