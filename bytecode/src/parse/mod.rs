//! From text to a syntax tree that has no early errors and no TypeScript, and whose nodes are numbered.

mod nesting;

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_diagnostics::{Diagnostics, OxcDiagnostic};
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use oxc_transformer::{TransformOptions, Transformer};

pub(crate) use nesting::with_enough_stack;
pub use nesting::{MAX_BRACKET_DEPTH, MAX_CHAIN_LENGTH, MAX_PARAMETERS};

use crate::compile::Unit;
use crate::error::Problem;
use crate::{Language, Source, Span};

pub(crate) struct Parsed<'a> {
    pub program: &'a Program<'a>,
    /// Node ids are below this, and ascend in the order in which a visitor enters nodes.
    pub node_count: u32,
}

pub(crate) fn parse<'a>(
    allocator: &'a Allocator,
    source: &'a Source,
    unit: Unit<'_>,
    language: Language,
    may_be_module: bool,
) -> Result<Parsed<'a>, Problem> {
    let parse_as = |source_type: SourceType| {
        let options = ParseOptions { parse_regular_expression: true, ..ParseOptions::default() };
        let source_type = source_type.with_typescript(language == Language::TypeScript);
        Parser::new(allocator, source.text(), source_type).with_options(options).parse()
    };
    let mut parsed = parse_as(match unit {
        Unit::Module => SourceType::mjs(),
        Unit::CommonJs => SourceType::cjs(),
        _ => SourceType::script(),
    });
    if may_be_module && (parsed.diagnostics.has_errors() || has_module_statements(&parsed)) {
        let as_module = parse_as(SourceType::mjs());
        // A parser that gives up leaves no statements, so then the reading that got further is taken.
        let reach = |parsed: &ParserReturn<'_>| first_problem(&parsed.diagnostics, unit).err().map(|p| p.span.start);
        let got_further = as_module.panicked && reach(&as_module) > reach(&parsed);
        if has_module_statements(&as_module) || got_further {
            parsed = as_module;
        }
    }
    first_problem(&parsed.diagnostics, unit)?;
    let program = allocator.alloc(parsed.program);
    if matches!(unit, Unit::Eval(Some(scope)) if scope.strict) {
        let mut directive = Parser::new(allocator, "'use strict'", SourceType::script()).parse();
        // Its spans would point into the other text.
        for directive in &mut directive.program.directives {
            (directive.span, directive.expression.span) = (oxc_span::SPAN, oxc_span::SPAN);
        }
        program.directives.append(&mut directive.program.directives);
    }
    if language == Language::TypeScript {
        strip_types(allocator, source, program)?;
    }
    let checked = SemanticBuilder::new().with_check_syntax_error(language == Language::JavaScript).build(program);
    first_problem(&checked.diagnostics, unit)?;
    Ok(Parsed { program, node_count: checked.semantic.stats().nodes })
}

fn has_module_statements(parsed: &ParserReturn<'_>) -> bool {
    parsed.program.body.iter().any(|statement| statement.is_module_declaration())
}

/// The tree keeps its spans, so positions are those of the TypeScript source.
fn strip_types<'a>(allocator: &'a Allocator, source: &Source, program: &mut Program<'a>) -> Result<(), Problem> {
    let checked = SemanticBuilder::new().with_check_syntax_error(true).with_enum_eval(true).build(program);
    first_problem(&checked.diagnostics, Unit::Script)?;
    let scoping = checked.semantic.into_scoping();
    let transformer = Transformer::new(allocator, Path::new(&**source.name()), &TransformOptions::default());
    first_problem(&transformer.build_with_scoping(scoping, program).diagnostics, Unit::Script)
}

fn first_problem(diagnostics: &Diagnostics, unit: Unit<'_>) -> Result<(), Problem> {
    let is_direct_eval = matches!(unit, Unit::Eval(Some(_)));
    let Some(error) = diagnostics.errors().find(|error| !(is_direct_eval && depends_on_caller(error))) else {
        return Ok(());
    };
    // Of a redeclaration's two labels, the later one is the offender.
    let label = error.labels.iter().max_by_key(|label| (label.primary(), label.offset()));
    let span = label.map_or(Span::default(), |label| Span { start: label.offset(), end: label.offset() + label.len() });
    Err(Problem::new(error.message.as_ref(), span))
}

/// Whether `super`, `new.target` or a private name is allowed in direct `eval` code depends on the code around the
/// call, which only the scope analysis knows.
fn depends_on_caller(error: &OxcDiagnostic) -> bool {
    const MESSAGES: [&str; 5] = [
        "Unexpected new.target expression",
        "Super calls are not permitted outside constructors",
        "'super' can only be referenced in members",
        "Private field '#",
        "Private identifier '#",
    ];
    MESSAGES.iter().any(|message| error.message.starts_with(message))
}
