//! LLVM IR and assembly for reading, with the origin of each line. Debug information carries nodes through LLVM.

use fanjet_backend::{Error, Listing};
use fanjet_graph::{Graph, NodeId, Origin};
use fanjet_platform::processor::llvm::ASSEMBLY_COMMENT;
use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::debug_info::{
    AsDIScope, DIFlags, DIFlagsConstants, DISubprogram, DWARFEmissionKind, DWARFSourceLanguage, DebugInfoBuilder,
    debug_metadata_version,
};
use inkwell::module::{FlagBehavior, Module};
use inkwell::values::FunctionValue;
use rustc_hash::FxHashMap;

use crate::translate::Purpose;
use crate::{FUNCTION_NAME, Format, Options, session};

/// Compiles `graph` for a tool that shows code beside its source.
pub fn listing(graph: &Graph, options: Options) -> Result<Listing, Error> {
    let text = |format| {
        session::write(graph, FUNCTION_NAME, options, format, Purpose::Listing)
            .map(|text| String::from_utf8_lossy(&text).into_owned())
    };
    let origins: FxHashMap<String, Origin> =
        graph.nodes().map(|node| (line_of(node).to_string(), graph.origin(node))).collect();
    Ok(Listing {
        ir: ir_lines(&text(Format::Ir)?, &origins),
        assembly: assembly_lines(&text(Format::Assembly)?, &origins),
    })
}

/// Line 0 is LLVM's own, for an instruction with no one source.
fn line_of(node: NodeId) -> u32 {
    node.index() as u32 + 1
}

fn ir_lines(text: &str, origins: &FxHashMap<String, Origin>) -> Vec<(String, Option<Origin>)> {
    let locations: FxHashMap<&str, Origin> = text
        .lines()
        .filter_map(|line| line.split_once(" = !DILocation(line: "))
        .filter_map(|(name, rest)| Some((name, *origins.get(rest.split(',').next()?)?)))
        .collect();
    let body = text.lines().skip_while(|line| !line.starts_with("define")).take_while(|&line| line != "}").chain(["}"]);
    let split = |line: &str| match line.split_once(", !dbg ") {
        Some((code, notes)) => (code.to_owned(), notes.split(',').next().and_then(|name| locations.get(name)).copied()),
        None => (line.to_owned(), None),
    };
    body.map(split).collect()
}

fn assembly_lines(text: &str, origins: &FxHashMap<String, Origin>) -> Vec<(String, Option<Origin>)> {
    let mut lines = Vec::new();
    let mut origin = None;
    for line in text.lines().take_while(|line| !line.starts_with(".Lfunc_end")) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [".loc", _, number, ..] => origin = origins.get(number).copied(),
            [label] if label.starts_with(".LBB") => lines.push((line.to_owned(), None)),
            [first, ..] if !first.starts_with('.') && !first.starts_with(ASSEMBLY_COMMENT) => {
                lines.push((line.to_owned(), origin))
            }
            _ => {}
        }
    }
    lines
}

/// Gives each instruction its node as its line. Dropping it completes the module's debug information.
pub(crate) struct Numbering<'c> {
    debug: DebugInfoBuilder<'c>,
    scope: DISubprogram<'c>,
}

impl<'c> Numbering<'c> {
    pub fn new(context: &'c Context, module: &Module<'c>, function: FunctionValue<'c>) -> Self {
        let version = context.i32_type().const_int(debug_metadata_version().into(), false);
        module.add_basic_value_flag("Debug Info Version", FlagBehavior::Warning, version);
        let language = DWARFSourceLanguage::C;
        let kind = DWARFEmissionKind::LineTablesOnly;
        let (debug, unit) = module
            .create_debug_info_builder(true, language, "graph", "", "", true, "", 0, "", kind, 0, false, false, "", "");
        let file = unit.get_file();
        let ty = debug.create_subroutine_type(file, None, &[], DIFlags::ZERO);
        let scope = debug.create_function(
            file.as_debug_info_scope(),
            "graph",
            None,
            file,
            0,
            ty,
            false,
            true,
            0,
            DIFlags::ZERO,
            true,
        );
        function.set_subprogram(scope);
        Self { debug, scope }
    }

    /// The instructions that `ir` adds next are for `node`.
    pub fn mark(&self, context: &'c Context, ir: &Builder<'c>, node: NodeId) {
        let scope = self.scope.as_debug_info_scope();
        ir.set_current_debug_location(self.debug.create_debug_location(context, line_of(node), 0, scope, None));
    }
}
