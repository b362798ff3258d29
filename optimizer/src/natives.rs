//! Calls into the runtime. Their operators follow from the runtime's own declarations.

use fanjet_graph::{Builder, NodeId, Op, Operator, Regions, Rep, Traits};
pub use fanjet_runtime::abi::calls::*;
use fanjet_runtime::abi::{Can, Effects, Operand, RuntimeCall};

use crate::compilation::Compilation;
use crate::fields;
use crate::types::{self, STRING, VALUE};

/// `(callee, this, new target, arguments..., state)` Enters a function, by the engine's one calling convention.
pub static ENTER: Operator = Operator::fixed("Enter", Rep::Tagged, Traits::CALL, Regions::ALL).giving(VALUE);
/// Likewise, for a built-in that runs no script and changes nothing that compiled code reads.
pub static ENTER_QUIETLY: Operator =
    Operator::fixed("EnterQuietly", Rep::Tagged, Traits::CALL, Regions::NONE).giving(VALUE);
/// `(values...)` Puts values in the native frame for the next call, and gives their address.
pub static SPILL: Operator = Operator::fixed("Spill", Rep::Word, Traits::FIXED, Regions::NONE);
/// `(capacity)` A buffer of holes, for an odd number of elements.
pub static NEW_ELEMENTS: Operator =
    Operator::fixed("NewElements", Rep::Tagged, traits(Effects::ALLOCATES), Regions::NONE).giving(types::INTERNAL);
/// `(buffer)` The address of its first element, for the call of [`CALL_WITH_ELEMENTS`] that follows.
pub static FIRST_ELEMENT: Operator = Operator::fixed("FirstElement", Rep::Word, Traits::REMOVABLE, Regions::NONE);
/// `(buffer, length, capacity)` What [`GROW_ELEMENTS`] gives, for an odd capacity that is at least 3.
pub static LARGER_ELEMENTS: Operator =
    Operator::fixed("LargerElements", Rep::Tagged, traits(Effects::ACTS), Regions::NONE)
        .giving(types::INTERNAL.or(types::HOLE));
/// `(string, proof, state)` Gives the string once it is no rope. It never exits; it has a state so that it can leave a
/// loop.
pub static FLAT_STRING: Operator = Operator::fixed(
    "FlatString",
    Rep::Tagged,
    Traits::CHECK.union(Traits::COLLECTS).union(Traits::DEREFERENCES),
    Regions::NONE,
)
.giving(STRING);

const fn traits(effects: Effects) -> Traits {
    if effects.can(Can::THROW) {
        return Traits::CALL;
    }
    let traits = match (effects.can(Can::ACT), effects.can(Can::VARY)) {
        (true, _) => Traits::FIXED,
        (false, true) => Traits::REMOVABLE,
        (false, false) => Traits::REMOVABLE.union(Traits::REPEATABLE),
    };
    if effects.can(Can::COLLECT) { traits.union(Traits::COLLECTS) } else { traits }
}

fn rep(operand: Operand) -> Rep {
    match operand {
        Operand::None => Rep::None,
        Operand::Value(_) => Rep::Tagged,
        Operand::Word | Operand::Count | Operand::Values => Rep::Word,
        Operand::Int32 | Operand::Bool => Rep::Int32,
        Operand::Float64 => Rep::Float64,
    }
}

/// Whether `op` gives a new buffer with a copy of some arguments or elements.
pub fn copies_to_buffer(op: &Op) -> bool {
    [&COPY_ARGUMENTS, &COPY_ELEMENTS].into_iter().any(|native| *op == Op::CallNative(operator(native)))
}

/// The operator of a call of `native`. If that can throw, its last input is the waiting state.
pub fn operator(native: &'static RuntimeCall) -> &'static Operator {
    native.derived(|native| {
        let parameters = native.parameters.iter().copied().map(rep).collect::<Vec<_>>().leak();
        let writes = fields::regions(native.effects.writes());
        let operator = Operator::fixed(native.name, rep(native.result), traits(native.effects), writes);
        match native.result {
            Operand::Value(result) => operator.taking(parameters).giving(types::bits(result)),
            _ => operator.taking(parameters),
        }
    })
}

/// Shorthand for the nodes of a runtime call.
pub trait Native {
    fn address_node(&'static self, cx: &Compilation, b: &mut Builder) -> NodeId;
    /// Calls it with the engine as its first argument.
    fn call(&'static self, cx: &Compilation, b: &mut Builder, arguments: &[NodeId]) -> NodeId;
    fn call_plain(&'static self, cx: &Compilation, b: &mut Builder, arguments: &[NodeId]) -> NodeId;
}

impl Native for RuntimeCall {
    fn address_node(&'static self, cx: &Compilation, b: &mut Builder) -> NodeId {
        cx.named_address(b, self.address(cx.audits_calls), self.name)
    }

    fn call(&'static self, cx: &Compilation, b: &mut Builder, arguments: &[NodeId]) -> NodeId {
        let vm = b.parameter(0);
        self.call_plain(cx, b, &[&[vm], arguments].concat())
    }

    fn call_plain(&'static self, cx: &Compilation, b: &mut Builder, arguments: &[NodeId]) -> NodeId {
        let address = self.address_node(cx, b);
        b.call_native(operator(self), address, arguments)
    }
}
