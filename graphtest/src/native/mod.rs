//! Runs a graph's native code in the interpreter's world, under a conservative collector that poisons what it frees.

mod lower;
mod runtime;

use std::cell::Cell;

use fanjet_backend::{Backend, Hints, NativeCode};
use fanjet_graph::{Exit, Graph};

pub use self::lower::lower;
use self::runtime::{Running, THROWN};
use crate::world::{Run, World};

pub const BACKENDS: [&dyn Backend; 2] = [&fanjet_cranelift_backend::Cranelift, &fanjet_llvm_backend::Llvm];

/// The signature of [`PARAMETERS`](crate::world::inputs::PARAMETERS).
type Entry = unsafe extern "C" fn(*mut Running, i32, i32, f64, u64, u64, u64, u64, u64) -> u64;

thread_local! {
    /// The [`Running`] of the code that this thread is in, for its exits.
    static CURRENT: Cell<*mut ()> = const { Cell::new(std::ptr::null_mut()) };
}

pub struct Code(NativeCode);

impl Code {
    /// Compiles a lowered graph of the toy language.
    pub fn new(graph: &Graph, backend: &dyn Backend, hints: Hints) -> Result<Self, String> {
        backend.compile(graph, hints, Box::new(leave)).map(Self).map_err(|error| error.to_string())
    }

    /// Runs it on the inputs that `seed` stands for.
    pub fn run(&self, world: &mut World, seed: u64) -> Run {
        world.start(seed);
        let [_, a, b, float, small, wide, array, buffer, closure] = world.arguments[..] else {
            unreachable!("there is an argument for each parameter")
        };
        let mut running = Running { world, stack_base: 0, end: None };
        let pointer = &raw mut running;
        CURRENT.set(pointer.cast());
        // SAFETY: the graph has these parameters, the interpreter has run it on these inputs, and `running` outlives
        // it.
        let result = unsafe {
            (*pointer).stack_base = pointer.addr();
            let entry = std::mem::transmute::<usize, Entry>(self.0.entry());
            entry(pointer, a as i32, b as i32, f64::from_bits(float), small, wide, array, buffer, closure)
        };
        let end = match running.end {
            Some(end) => end,
            None if result == THROWN => world.threw(),
            None => world.returned(result),
        };
        world.finish(end)
    }
}

fn leave(exit: &Exit) -> u64 {
    // SAFETY: only code that `Code::run` has entered takes an exit, and no function of the runtime is running then.
    let running = unsafe { &mut *CURRENT.get().cast::<Running>() };
    running.end = Some(running.world.exited(exit));
    0
}
