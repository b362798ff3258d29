//! Any text compiles or is refused, as JavaScript and as TypeScript, on a small stack and within a cap on memory.
//! Deferring functions does not change which, and each that is deferred can be generated.
//!
//! Nesting must be deep before it does harm, so `§` repeats: the text `a§b§c§d§e` stands for `a`, many of `b`, `c`, as
//! many of `d`, and `e`.
#![no_main]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fanjet_bytecode::{Compiled, Deferral, FunctionCode, Goal, Language, Source, compile_with};

/// The input's first byte picks one of these counts, and one of the goals.
const REPETITIONS: [usize; 8] = [1, 1, 2, 3, 30, 300, 3_000, 100_000];
const GOALS: [Goal; 4] = [Goal::Script, Goal::Module, Goal::ScriptOrModule, Goal::CommonJsOrModule];
const MAX_LENGTH: usize = 400_000;
const SMALL_STACK: usize = 128 << 10;

/// Twice what the parser allows itself for each of two readings, since its arena doubles, and more for later passes.
const MEMORY_PER_BYTE: usize = 1 << 10;
const MEMORY_ALLOWANCE: usize = 320 << 20;

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static CAP: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Refuses to pass the cap, which ends the process with the input as a finding.
struct Capped;

#[global_allocator]
static ALLOCATOR: Capped = Capped;

// SAFETY: every request is either refused or passed on unchanged.
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if IN_USE.load(Relaxed).saturating_add(layout.size()) > CAP.load(Relaxed) {
            return std::ptr::null_mut();
        }
        IN_USE.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller has the same duties.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        IN_USE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn expand(text: &str, repetitions: usize) -> String {
    let repeated_length: usize = text.split('§').skip(1).step_by(2).map(str::len).sum();
    let repetitions = repetitions.min(MAX_LENGTH / repeated_length.max(1));
    let parts = text.split('§').enumerate();
    parts.map(|(index, part)| part.repeat(if index % 2 == 1 { repetitions } else { 1 })).collect()
}

fn generate_all(compiled: &Compiled) {
    let mut pending: Vec<&FunctionCode> = match compiled {
        Compiled::Function(code) => vec![code],
        Compiled::Module(module) => vec![&module.body],
    };
    while let Some(code) = pending.pop() {
        pending.extend(code.children.iter().map(AsRef::as_ref));
    }
}

fn check(text: String, goal: Goal) {
    let length = text.len();
    let source = Source::new("fuzz", text);
    let compiles = |language, deferral| {
        CAP.store(IN_USE.load(Relaxed) + MEMORY_ALLOWANCE + length * MEMORY_PER_BYTE, Relaxed);
        let outcome = compile_with(&source, goal, language, deferral);
        match &outcome {
            Ok(compiled) => generate_all(compiled),
            Err(error) => {
                assert!(error.span.start as usize <= length, "{error} is outside the source");
                source.line_column(error.span.start);
            }
        }
        CAP.store(usize::MAX, Relaxed);
        outcome.is_ok()
    };
    assert_eq!(compiles(Language::JavaScript, Deferral::Always), compiles(Language::JavaScript, Deferral::Never));
    compiles(Language::TypeScript, Deferral::Never);
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, text)) = input.split_first() else { return };
    let choice = usize::from(choice);
    let text = expand(&String::from_utf8_lossy(text), REPETITIONS[choice % REPETITIONS.len()]);
    let goal = GOALS[choice / REPETITIONS.len() % GOALS.len()];
    let thread = std::thread::Builder::new().stack_size(SMALL_STACK).spawn(move || check(text, goal));
    thread.expect("a thread starts").join().expect("compiling does not panic");
});
