use fanjet_backend::{Backend, Hints};
use fanjet_cranelift_backend::Cranelift;
use fanjet_graph::{Builder, Graph, IntOp, Language, Rep};

struct Plain;
impl Language for Plain {}

fn main() -> Result<(), fanjet_backend::Error> {
    let mut graph = Graph::new(&[Rep::Word]);
    let mut b = Builder::new(&mut graph, &Plain);
    let x = b.parameter(0);
    let square = b.int(IntOp::Mul, x, x);
    let result = b.int_with(IntOp::Add, square, 1);
    b.ret(result);
    let code = Cranelift.compile(&graph, Hints::default(), Box::new(|_| unreachable!("it has no guard")))?;
    // SAFETY: the graph takes a word and gives one, and `code` outlives the call.
    let function = unsafe { std::mem::transmute::<usize, extern "C" fn(i64) -> i64>(code.entry()) };
    println!("{}", function(7));
    Ok(())
}
