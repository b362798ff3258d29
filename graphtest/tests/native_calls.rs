//! What a native function sees of its arguments.

#![cfg(feature = "native")]

use fanjet_backend::{Backend, Hints};
use fanjet_cranelift_backend::Cranelift;
use fanjet_graph::{Builder, Graph, Operator, PlainLanguage, Regions, Rep, Traits};
use fanjet_llvm_backend::Llvm;

static GIVES_BOOL: Operator = Operator::fixed("gives bool", Rep::Bool, Traits::FIXED, Regions::NONE);
static TAKES_BOOL: Operator = Operator::fixed("takes bool", Rep::Word, Traits::FIXED, Regions::NONE);

/// C leaves the bits above a returned `bool` undefined.
extern "C" fn untidy_true() -> u32 {
    0xab01
}

extern "C" fn whole_register(bit: u32) -> u64 {
    bit.into()
}

#[test]
fn a_bool_is_widened_for_the_callee() {
    let mut graph = Graph::new(&[]);
    let mut b = Builder::new(&mut graph, &PlainLanguage);
    let giver = b.word(untidy_true as *const () as u64);
    let bit = b.call_native(&GIVES_BOOL, giver, &[]);
    let taker = b.word(whole_register as *const () as u64);
    let seen = b.call_native(&TAKES_BOOL, taker, &[bit]);
    b.ret(seen);
    for backend in [&Cranelift as &dyn Backend, &Llvm] {
        let code = backend.compile(&graph, Hints::default(), Box::new(|_| unreachable!("it has no guard"))).unwrap();
        // SAFETY: the graph takes nothing and gives a word, and `code` outlives the call.
        let function = unsafe { std::mem::transmute::<usize, extern "C" fn() -> u64>(code.entry()) };
        assert_eq!(function(), 1, "{}", backend.name());
    }
}
