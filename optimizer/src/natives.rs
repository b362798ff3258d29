//! The runtime functions that compiled code calls, each declared once with what it can do.

use fanjet_graph::{Builder, NodeId, Operator, Regions, Rep, Traits, TypeBits};
use fanjet_runtime::{interpreter, native_calls as runtime};

use crate::compilation::Compilation;
use crate::fields;
use crate::types::{self, BOOLEAN, STRING, UNCALLABLE, VALUE};

/// `(callee, this, new target, arguments..., state)` Enters a function, by the engine's one calling convention.
pub static ENTER: Operator = Operator::fixed("Enter", Rep::Tagged, Traits::CALL, Regions::ALL).giving(VALUE);
/// Likewise, for a built-in that runs no script and changes nothing that compiled code reads.
pub static ENTER_QUIETLY: Operator =
    Operator::fixed("EnterQuietly", Rep::Tagged, Traits::CALL, Regions::NONE).giving(VALUE);
/// `(values...)` Puts values in the native frame for the next call, and gives their address.
pub static SPILL: Operator = Operator::fixed("Spill", Rep::Word, Traits::FIXED, Regions::NONE);
/// `(capacity)` A buffer of holes, for an odd number of elements.
pub static NEW_ELEMENTS: Operator = allocates("NewElements", types::INTERNAL);
/// `(string, proof, state)` Gives the string once it is no rope. It never exits; it has a state so that it can leave a loop.
pub static FLAT_STRING: Operator = Operator::fixed(
    "FlatString",
    Rep::Tagged,
    Traits::CHECK.union(Traits::COLLECTS).union(Traits::DEREFERENCES),
    Regions::NONE,
)
.giving(STRING);

/// A function of the runtime.
pub struct Native {
    operator: Operator,
    address: fn() -> usize,
}

impl Native {
    /// Whether it can run scripts, throw and break assumptions. Its last operand is then the waiting state.
    pub fn can_throw(&self) -> bool {
        self.operator.traits.contains(Traits::THROWS)
    }

    pub fn address(&self, cx: &Compilation, b: &mut Builder) -> NodeId {
        cx.named_address(b, (self.address)(), self.operator.name)
    }

    /// Calls it with the engine as its first argument.
    pub fn call(&'static self, cx: &Compilation, b: &mut Builder, arguments: &[NodeId]) -> NodeId {
        let vm = b.parameter(0);
        self.call_plain(cx, b, &[&[vm], arguments].concat())
    }

    pub fn call_plain(&'static self, cx: &Compilation, b: &mut Builder, arguments: &[NodeId]) -> NodeId {
        let address = self.address(cx, b);
        b.call_native(&self.operator, address, arguments)
    }
}

/// Can do anything.
const fn script(name: &'static str, types: TypeBits) -> Operator {
    Operator::fixed(name, Rep::Tagged, Traits::CALL, Regions::ALL).giving(types)
}

/// Makes something new, and changes nothing old.
const fn allocates(name: &'static str, types: TypeBits) -> Operator {
    Operator::fixed(name, Rep::Tagged, Traits::REMOVABLE.union(Traits::COLLECTS), Regions::NONE).giving(types)
}

/// Its answer depends on its operands alone, though it may allocate.
const fn computes(name: &'static str, rep: Rep) -> Operator {
    Operator::fixed(name, rep, Traits::REMOVABLE.union(Traits::REPEATABLE).union(Traits::COLLECTS), Regions::NONE)
}

const fn arithmetic(name: &'static str, rep: Rep) -> Operator {
    Operator::fixed(name, rep, Traits::REMOVABLE.union(Traits::REPEATABLE), Regions::NONE)
}

/// Runs no script, and changes only `writes`.
const fn acts(name: &'static str, rep: Rep, writes: Regions) -> Operator {
    Operator::fixed(name, rep, Traits::FIXED.union(Traits::COLLECTS), writes)
}

macro_rules! natives {
    ($($name:ident = $kind:ident($function:path $(, $argument:expr)*);)*) => {$(
        pub static $name: Native = Native {
            operator: $kind(stringify!($name) $(, $argument)*),
            address: || $function as *const () as usize,
        };
    )*};
}

const NO_WRITES: Regions = Regions::NONE;

natives! {
    INTERPRET = acts(interpreter::entry, Rep::Tagged, NO_WRITES);
    NOT_CALLABLE = script(runtime::not_callable, VALUE);
    CONSTRUCT = script(runtime::construct, types::OBJECT);
    CALL_SPREAD = script(runtime::call_spread, VALUE);
    CONSTRUCT_SPREAD = script(runtime::construct_spread, types::OBJECT);
    RUN_OPERATION = script(runtime::run_operation, VALUE);

    THROW = script(runtime::throw, VALUE);
    RETHROW = script(runtime::rethrow, VALUE);
    THROW_ERROR = script(runtime::throw_error, VALUE);
    THROW_UNINITIALIZED = script(runtime::throw_uninitialized, VALUE);
    CATCH = acts(runtime::catch, Rep::Tagged, NO_WRITES);

    BINARY = script(runtime::binary, VALUE);
    UNARY = script(runtime::unary, VALUE);
    COMPARE = script(runtime::compare, BOOLEAN);
    INSTANCE_OF = script(runtime::instance_of, BOOLEAN);
    TO_STRING = script(runtime::to_string, STRING);
    TO_KEY = script(runtime::to_key, VALUE);
    TO_OBJECT = script(runtime::to_object, types::OBJECT);
    CONVERT_RECEIVER = script(runtime::convert_receiver, types::OBJECT);

    LOAD_NAMED = script(runtime::load_named, VALUE);
    LOAD_MEGAMORPHIC = script(runtime::load_megamorphic, VALUE);
    LOAD_SUPER = script(runtime::load_super, VALUE);
    LOAD_KEYED = script(runtime::load_keyed, VALUE);
    LOAD_PRIVATE = script(runtime::load_private, VALUE);
    LOAD_GLOBAL = script(runtime::load_global, VALUE);
    HAS_KEYED = script(runtime::has_keyed, BOOLEAN);
    STORE_NAMED = script(runtime::store_named, VALUE);
    STORE_KEYED = script(runtime::store_keyed, VALUE);
    STORE_GLOBAL = script(runtime::store_global, VALUE);
    APPEND = script(runtime::append, VALUE);

    ALLOCATE = acts(runtime::allocate, Rep::Word, NO_WRITES);
    REMEMBER = bookkeeping(runtime::remember);
    GROW_STORAGE = acts(runtime::grow_storage, Rep::None, NO_WRITES.with(fields::STORAGES));
    GROW_ELEMENTS = acts(runtime::grow_elements, Rep::Tagged, NO_WRITES);
    NEW_OBJECT = allocates(runtime::new_object, UNCALLABLE);
    NEW_INSTANCE = allocates(runtime::new_instance, UNCALLABLE.or(types::HOLE));
    NEW_ARRAY = allocates(runtime::new_array, UNCALLABLE);

    COPY_LIST = allocates(runtime::copy_list, UNCALLABLE);
    NEW_ARGUMENTS = allocates(runtime::new_arguments, UNCALLABLE);
    NEW_REST = allocates(runtime::new_rest, UNCALLABLE);
    NEW_CONTEXT = allocates(runtime::new_context, types::INTERNAL);
    CONCATENATE = allocates(runtime::concatenate, STRING.or(types::HOLE));
    NUMBER_TO_STRING = allocates(runtime::number_to_string, STRING);
    UNIT_STRING = allocates(runtime::unit_string, STRING);
    PROTOTYPE_OF = allocates(runtime::prototype_of, VALUE);
    TYPE_OF = allocates(runtime::type_of, STRING);
    RANDOM = acts(runtime::random, Rep::Float64, NO_WRITES.with(fields::ENGINE));
    FLATTEN = acts(runtime::flatten, Rep::None, NO_WRITES);

    STRICTLY_EQUALS = computes(runtime::strictly_equals, Rep::Int32);
    COMPARE_STRINGS = computes(runtime::compare_strings, Rep::Int32);
    INHERITS = reads(runtime::inherits);
    TO_BOOLEAN = arithmetic(runtime::to_boolean, Rep::Int32);
    POWER = arithmetic(runtime::power, Rep::Float64);
    REMAINDER = arithmetic(runtime::remainder, Rep::Float64);
}

/// Answers a question about objects, which can change.
const fn reads(name: &'static str) -> Operator {
    Operator::fixed(name, Rep::Int32, Traits::REMOVABLE, Regions::NONE)
}

/// Matters only to the collector.
const fn bookkeeping(name: &'static str) -> Operator {
    Operator::fixed(name, Rep::None, Traits::FIXED, Regions::NONE)
}
