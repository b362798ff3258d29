//! Reads `arguments` and rest arrays where the caller has put their values, if nothing could change their copy.
//!
//! ```text
//! copy = COPY_ARGUMENTS count, pointer; use(copy[i]); f(...copy)    =>    use(pointer[i]); f(count, pointer)
//! ```
//!
//! It follows escape analysis. A buffer can be written only by a node that uses it, or through an object that holds it,
//! and such an object is a user too unless it has been removed. The caller's values stay as they are during the call.
//! An exit that needs the copy makes it then, from a *recipe*: an allocation whose fields are the count and the pointer,
//! and which the next escape analysis moves into the states.

use fanjet_graph::{Builder, Conversion, Field, Graph, IntOp, Layout, NodeId, Op, Rep, Storage, Traits};

use crate::compilation::Compilation;
use crate::natives::{self, Native};
use crate::values::JsGraph;
use crate::{fields, types};

const RECIPE: &str = "copy of the arguments";

/// A call's inputs begin with its address and the engine.
const FIRST_OPERAND: usize = 2;

/// Whether `layout` stands for a buffer with the values that its two fields, a count and an address, lead to.
pub fn is_argument_recipe(layout: &Layout) -> bool {
    layout.name == RECIPE
}

/// The count and the address of the values that `node` copies, if it is a call of `COPY_ARGUMENTS`.
fn copied_arguments(graph: &Graph, node: NodeId) -> Option<[NodeId; 2]> {
    if *graph.op(node) != Op::CallNative(natives::operator(&natives::COPY_ARGUMENTS)) {
        return None;
    }
    graph.inputs(node)[FIRST_OPERAND..].try_into().ok()
}

/// Returns whether it has left any recipe.
pub fn read_arguments_in_place(cx: &Compilation, b: &mut Builder) -> bool {
    let has_recipes = remove_copies(cx, b);
    // A slice of a copy that is gone has become a copy of the caller's values itself.
    while has_recipes && remove_copies(cx, b) {}
    has_recipes
}

fn remove_copies(cx: &Compilation, b: &mut Builder) -> bool {
    let graph = &*b.graph;
    let only_reads = |&user: &NodeId| match graph.op(user) {
        Op::LoadElement(_) => true,
        op => op.is(Traits::STATE) || graph.is_op(user, &natives::FIRST_ELEMENT),
    };
    let copies: Vec<_> = graph
        .nodes()
        .filter_map(|node| Some((node, copied_arguments(graph, node)?)))
        .filter(|&(node, _)| graph.uses(node).iter().all(only_reads))
        .collect();
    for &(copy, [count, pointer]) in &copies {
        for user in b.graph.uses(copy).to_vec() {
            if let Op::LoadElement(_) = b.graph.op(user) {
                let index = b.graph.input(user, 1);
                b.splice(user, |b| b.load_element(fields::STACK_VALUES.holding(types::VALUE), pointer, index));
            } else if b.graph.is_op(user, &natives::FIRST_ELEMENT) {
                pass_on(cx, b, user, pointer);
            }
        }
        b.splice(copy, |b| {
            let ingredient = Field { name: "ingredient", storage: Storage::Word, ..fields::ELEMENT };
            let fields = vec![ingredient, ingredient.at(1)];
            let layout =
                b.graph.add_layout(Layout { name: RECIPE, size: 0, fields, types: types::INTERNAL | types::HOLE });
            b.add(Op::Allocate(layout), Rep::Tagged, &[count, pointer])
        });
    }
    !copies.is_empty()
}

/// Gives the calls that were to copy from `first` the caller's values at `pointer` instead.
fn pass_on(cx: &Compilation, b: &mut Builder, first: NodeId, pointer: NodeId) {
    let calls = b.graph.uses(first).to_vec();
    b.splice(first, |_| pointer);
    for call in calls {
        if *b.graph.op(call) == Op::CallNative(natives::operator(&natives::CALL_WITH_ELEMENTS)) {
            let inputs = b.graph.inputs(call)[FIRST_OPERAND..].to_vec();
            b.splice(call, |b| natives::CALL_WITH_ARGUMENTS.call(cx, b, &inputs));
        } else if *b.graph.op(call) == Op::CallNative(natives::operator(&natives::COPY_ELEMENTS)) {
            let [skip, count] = [0, 1].map(|index| b.graph.input(call, FIRST_OPERAND + index));
            b.splice(call, |b| {
                let [skip, count] = [skip, count].map(|int| b.convert(Conversion::ZeroExtend, Rep::Word, int));
                let offset = b.int_with(IntOp::Mul, skip, size_of::<u64>() as i64);
                let start = b.int(IntOp::Add, pointer, offset);
                natives::COPY_ARGUMENTS.call(cx, b, &[count, start])
            });
        }
    }
}
