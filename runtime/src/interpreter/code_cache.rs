//! The code that `eval` and the `Function` constructors have compiled, by its text.
//!
//! The same text gets the same feedback cell, so its functions are like the closures of one function expression: they
//! share bytecode, feedback and native code.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fanjet_bytecode::{EvalScope, Flavor, FunctionCode};

use crate::{Backup, FeedbackCell, JsResult, Sweeper, Trace, Tracer, Vm};

/// The most characters of source in one generation.
const MAX_CHARACTERS: usize = 1 << 19;
/// With its bytecode and feedback, a generation must stay a small part of the heap.
const HEAP_BYTES_PER_CHARACTER: usize = 256;
/// What an entry costs besides its text, in characters.
const ENTRY_CHARACTERS: usize = 256;

/// The scope of one direct `eval`, compared by identity.
#[derive(Clone)]
pub(super) struct EvalSite(pub(super) Arc<EvalScope>);

impl PartialEq for EvalSite {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for EvalSite {}

impl Hash for EvalSite {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

/// What the text is read as.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Reading {
    Eval(Option<EvalSite>),
    Body { flavor: Flavor, parameters: Vec<u16> },
}

/// All that the compiler's result depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub(super) reading: Reading,
    pub(super) source_name: Arc<str>,
    pub(super) text: Vec<u16>,
}

impl Request {
    fn characters(&self) -> usize {
        match &self.reading {
            Reading::Eval(_) => ENTRY_CHARACTERS + self.text.len(),
            Reading::Body { parameters, .. } => ENTRY_CHARACTERS + self.text.len() + parameters.len(),
        }
    }
}

/// Native code keeps the objects that it was compiled for. So code that has not been asked for since the last full
/// collection stays only while one of its functions does.
#[derive(Default)]
struct CodeCache {
    recent: HashMap<Request, FeedbackCell>,
    recent_characters: usize,
    older: HashMap<Request, FeedbackCell>,
}

// SAFETY: each cell is traced, or else swept. A request holds no handle.
unsafe impl Trace for CodeCache {
    fn trace(&self, tracer: &mut Tracer) {
        let Self { recent, older, recent_characters: _ } = self;
        for cell in recent.values() {
            cell.trace(tracer);
        }
        if !(tracer.is_full() && tracer.sweep_later()) {
            for cell in older.values() {
                cell.trace(tracer);
            }
        }
    }

    fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
        self.older.retain(|_, cell| sweeper.is_live(*cell));
        self.older.extend(self.recent.drain());
        self.recent_characters = 0;
    }

    fn external_size(&self) -> usize {
        self.recent.keys().chain(self.older.keys()).map(Request::characters).sum::<usize>() * size_of::<u16>()
    }

    fn backup(&self) -> Backup<Self> {
        Backup::Needless
    }
}

impl CodeCache {
    fn insert(&mut self, request: Request, cell: FeedbackCell, most_characters: usize) {
        let characters = request.characters();
        if characters > most_characters {
            return;
        }
        if self.recent_characters + characters > most_characters {
            self.older = std::mem::take(&mut self.recent);
            self.recent_characters = 0;
        }
        self.recent_characters += characters;
        self.recent.insert(request, cell);
    }
}

impl Vm {
    /// The current realm's cell for `request`. If there is none, `compile` gives its code.
    pub(super) fn cell_for_text(
        &mut self,
        request: Request,
        compile: impl FnOnce(&mut Self, &Request) -> JsResult<Arc<FunctionCode>>,
    ) -> JsResult<FeedbackCell> {
        let cache = self.realm_cache(|_| CodeCache::default());
        if let Some(&cell) = cache.data(self).recent.get(&request) {
            return Ok(cell);
        }
        let cell = match cache.plain_data_mut(self).older.remove(&request) {
            Some(cell) => cell,
            None => {
                let code = compile(self, &request)?;
                // A cell keeps its template objects, and each evaluation of a text must have its own (13.2.8.4). A
                // direct `eval` in the text is no matter, since what it compiles is tested in its turn.
                if code.has_tagged_template() {
                    return Ok(self.cell_for_code(code));
                }
                self.cell_for_code(code)
            }
        };
        let most_characters = MAX_CHARACTERS.min(self.heap.limit() / HEAP_BYTES_PER_CHARACTER);
        cache.data_mut(self).insert(request, cell, most_characters);
        Ok(cell)
    }
}
