//! Numbers the program's functions, and turns their instructions into places in the source.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use fanjet_bytecode::{FunctionCode, FunctionKind, Op, OriginalPlace, Source, SourceMapReader};
use fanjet_explain::{Function, Place, SourceFile, Tier};
use fanjet_optimizer::function_name;
use fanjet_runtime::FeedbackCell;
use rustc_hash::FxHashMap;

use crate::jit::has_too_many_registers;

/// An index into the catalog.
pub type FunctionId = u32;

/// The functions that the record names. It holds their bytecode but no cell, so the collector need not know of it.
#[derive(Default)]
pub struct Catalog {
    pub functions: Vec<Function>,
    codes: Vec<Arc<FunctionCode>>,
    /// By the address of the bytecode.
    ids: FxHashMap<usize, FunctionId>,
    /// The name of each of the program's sources, by its address. Sources that share a name get numbers.
    files: FxHashMap<usize, String>,
    name_counts: HashMap<Arc<str>, u32>,
    sources: Vec<(String, Arc<Source>)>,
    read_source_map: Option<SourceMapReader>,
    /// The files that source maps have led to, each with a source that has its map.
    originals: RefCell<BTreeMap<Arc<str>, Arc<Source>>>,
}

/// The name by which a report knows a function.
pub fn name(cell: FeedbackCell) -> String {
    let Some(code) = cell.code().filter(|_| cell.is_user_code()) else { return function_name(cell) };
    // A CommonJS module is a function.
    let is_whole_file =
        code.name.is_empty() && code.span.start == 0 && code.span.end as usize == code.source.text().len();
    match &code.label {
        _ if is_whole_file || matches!(code.kind, FunctionKind::Script | FunctionKind::Module) => "<top level>".into(),
        Some(label) if code.name.is_empty() => label.to_string(),
        _ => function_name(cell),
    }
}

impl Catalog {
    pub fn new(read_source_map: Option<SourceMapReader>) -> Self {
        Self { read_source_map, ..Self::default() }
    }

    /// The id of `code`, if it has one.
    pub fn known_id(&self, code: &Arc<FunctionCode>) -> Option<FunctionId> {
        self.ids.get(&Arc::as_ptr(code).addr()).copied()
    }

    /// The id of a function that has run or been compiled.
    pub fn id(&mut self, cell: FeedbackCell) -> FunctionId {
        let code = cell.code().expect("only bytecode runs in frames");
        if let Some(id) = self.known_id(code) {
            return id;
        }
        let id = self.functions.len() as FunctionId;
        self.ids.insert(Arc::as_ptr(code).addr(), id);
        self.codes.push(Arc::clone(code));
        if !code.self_hosted {
            self.add_source(&code.source);
        }
        let too_wide = has_too_many_registers(code).then(|| "it has too many variables".into());
        let place = self.place_of_offset(id, code.span.start);
        let end = self.place_of_offset(id, code.span.end.saturating_sub(1));
        let last_line = if end.file == place.file { end.line.max(place.line) } else { place.line };
        self.functions.push(Function {
            id,
            name: name(cell),
            place,
            last_line,
            tier: Tier::Interpreted,
            not_optimizable: code.not_optimizable.map(|reason| reason.to_string()).or(too_wide),
            is_loop_free: !code.ops.iter().any(|op| matches!(op, Op::Loop { .. })),
            time_ms: 0.0,
            interpreted_ms: 0.0,
            inlined_ms: 0.0,
            total_ms: 0.0,
            allocated_bytes: 0,
        });
        id
    }

    fn add_source(&mut self, source: &Arc<Source>) {
        self.files.entry(Arc::as_ptr(source).addr()).or_insert_with(|| {
            let count = self.name_counts.entry(Arc::clone(source.name())).and_modify(|count| *count += 1).or_insert(1);
            let file = if *count == 1 { source.name().to_string() } else { format!("{} ({count})", source.name()) };
            self.sources.push((file.clone(), Arc::clone(source)));
            file
        });
    }

    pub fn code(&self, id: FunctionId) -> &Arc<FunctionCode> {
        &self.codes[id as usize]
    }

    pub fn name(&self, id: FunctionId) -> String {
        self.functions[id as usize].name.clone()
    }

    /// Notes that a function has reached `tier`.
    pub fn promote(&mut self, id: FunctionId, tier: Tier) {
        let function = &mut self.functions[id as usize];
        function.tier = function.tier.max(tier);
    }

    pub fn place(&self, id: FunctionId, pc: u32) -> Place {
        self.place_of_offset(id, self.code(id).position(pc).focus)
    }

    fn place_of_offset(&self, id: FunctionId, offset: u32) -> Place {
        let source = &self.code(id).source;
        let place = source.line_column(offset);
        let map = self.read_source_map.and_then(|read| source.source_map(read));
        if let Some(OriginalPlace { file, place }) = map.and_then(|map| map.original(place)) {
            self.originals.borrow_mut().entry(Arc::clone(&file)).or_insert_with(|| Arc::clone(source));
            return Place { file: file.to_string(), line: place.line, column: place.column };
        }
        let file = self.files.get(&Arc::as_ptr(source).addr()).map_or("<built-in>", String::as_str).into();
        Place { file, line: place.line, column: place.column }
    }

    /// The text of each file that a place has named so far.
    pub fn sources(&self) -> Vec<SourceFile> {
        let original = |(file, generated): (&Arc<str>, &Arc<Source>)| {
            let text = generated.source_map(self.read_source_map?)?.text_of(file)?;
            Some(source_file(file, &Source::new(Arc::clone(file), text)))
        };
        let mut files: Vec<SourceFile> = self.originals.borrow().iter().filter_map(original).collect();
        // A map can name the very file that it is for, as one for TypeScript does.
        let generated = self.sources.iter().filter(|(name, _)| files.iter().all(|file| file.name != *name));
        files.extend(generated.map(|(name, source)| source_file(name, source)).collect::<Vec<_>>());
        files
    }
}

fn source_file(name: &str, source: &Source) -> SourceFile {
    let last = source.line_column(source.text().len() as u32).line;
    SourceFile {
        name: name.into(),
        lines: (1..=last).map(|line| source.slice(source.line_span(line)).into()).collect(),
    }
}
