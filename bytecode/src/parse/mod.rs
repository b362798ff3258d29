//! From text to a syntax tree that has no early errors and no TypeScript, and whose nodes are numbered.
//!
//! [`read`] parses within bounds and measures the tree. [`Tree::check`] and all later passes recurse freely, on a stack
//! that is sized by that measure.

mod alone;
mod chain;
mod excerpt;
mod jumps;
#[expect(unsafe_code, reason = "it stands between the parser and its lexer")]
mod metered;
mod numbers;
mod reads;
mod scan;
mod shape;
#[expect(unsafe_code, reason = "it switches stacks")]
mod stack;
mod switches;
mod typescript;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Directive, Program, Statement};
use oxc_ast::builder::AstBuilder;
use oxc_diagnostics::{Diagnostics, OxcDiagnostic};
use oxc_parser::ParserReturn;
use oxc_semantic::{Semantic, SemanticBuilder};
use oxc_span::SourceType;

pub(crate) use alone::{AnyFunction, Arity, FunctionText};
pub(crate) use excerpt::Outline;
use metered::{Bound, Stopped};
pub use numbers::{MAX_BIGINT_BITS, bigint_digits};
use reads::Reads;
pub(crate) use scan::{Cut, find_cuts};
use shape::Shape;
pub use shape::{MAX_DEPTH, MAX_PARAMETERS};
use stack::Floor;
pub(crate) use stack::with_stack;

use crate::compile::Unit;
use crate::error::Problem;
use crate::{Language, Source, Span, Translation};

const TOO_DEEP: &str = "The source is nested too deeply";

/// The parser is first tried with what the thread has left, within these bounds, which is enough for ordinary code.
const FIRST_PARSER_STACK: std::ops::RangeInclusive<usize> = 256 << 10..=4 << 20;
/// The parser is stopped halfway down its stack. The other half is for its walks over what it has built, such as
/// turning an array into a pattern, which read no tokens.
const LARGEST_PARSER_STACK: usize = 64 << 20;
/// After a comment that marks a call as pure, the parser recurses down a whole chain of operators to find that call.
const PURE_MARK: &str = "__PURE__";
const PURE_STACK_PER_BYTE: usize = if cfg!(debug_assertions) { 256 } else { 24 };

/// The stack that compiling a flat program needs, with a pattern's groups.
const BASE_STACK: usize = 256 << 10;
/// The most stack that any pass needs for one level of the tree.
const STACK_PER_LEVEL: usize = 4 << 10;

/// How many times as deep a tree may become, as when each of some nested classes is decorated.
const GROWTH_BY_TRANSLATION: usize = 5;

/// A tree as the parser gave it.
pub(crate) struct Tree<'a> {
    program: &'a mut Program<'a>,
    shape: Shape,
}

pub(crate) struct Parsed<'a> {
    pub program: &'a Program<'a>,
    /// Node ids are below this, and ascend in the order in which a visitor enters nodes.
    pub node_count: u32,
}

/// Whether a text may take a fixed amount of work, besides that which is in proportion to its length.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Allowance {
    Full,
    None,
}

/// Whether the parser sees all the code around what it checks.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Known,
    Unknown,
}

impl Context {
    fn of(unit: Unit<'_>) -> Self {
        if matches!(unit, Unit::Eval(Some(_))) { Self::Unknown } else { Self::Known }
    }

    /// Whether enough is known to say that `error` is one.
    fn decides(self, error: &OxcDiagnostic) -> bool {
        self == Self::Known || !depends_on_caller(error)
    }
}

/// Why there is no tree.
enum Refusal {
    /// A larger stack might do.
    Stack {
        offset: u32,
    },
    Final(Problem),
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self::Final(problem)
    }
}

impl From<Stopped> for Refusal {
    fn from(Stopped { bound, offset }: Stopped) -> Self {
        match bound {
            Bound::Stack => Self::Stack { offset },
            Bound::Backtracking => Self::Final(problem_at("The source takes too much work to parse", offset)),
        }
    }
}

fn problem_at(message: &str, offset: u32) -> Problem {
    Problem::new(message, Span { start: offset, end: offset })
}

pub(crate) fn read<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    unit: Unit<'_>,
    language: Language,
    may_be_module: bool,
) -> Result<Tree<'a>, Problem> {
    if u32::try_from(text.len()).is_err() {
        return Err(problem_at("The source is larger than 4 GB", 0));
    }
    let outcome = with_parser_stack(text, |floor| {
        let program = allocator.alloc(parse_program(allocator, text, unit, language, may_be_module, floor)?);
        let shape = shape::measure(allocator, program, floor, Allowance::Full)?;
        Ok(Tree { program, shape })
    })?;
    outcome.map_err(|refusal| match refusal {
        Refusal::Stack { offset } => problem_at(TOO_DEEP, offset),
        Refusal::Final(problem) => problem,
    })
}

/// Runs `parse` on a small stack, and again on the largest if that was not enough. Fails if a stack is refused.
fn with_parser_stack<'a>(
    text: &str,
    parse: impl Fn(Floor) -> Result<Tree<'a>, Refusal>,
) -> Result<Result<Tree<'a>, Refusal>, Problem> {
    let unmetered_stack = if text.contains(PURE_MARK) { text.len() * PURE_STACK_PER_BYTE } else { 0 };
    let attempt = |stack: usize| with_stack(stack + unmetered_stack, || parse(Floor::below_here(stack / 2)));
    match attempt((stack::room() / 2).clamp(*FIRST_PARSER_STACK.start(), *FIRST_PARSER_STACK.end()))? {
        Err(Refusal::Stack { .. }) => attempt(LARGEST_PARSER_STACK),
        outcome => Ok(outcome),
    }
}

fn parse_program<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    unit: Unit<'_>,
    language: Language,
    may_be_module: bool,
    floor: Floor,
) -> Result<Program<'a>, Refusal> {
    let context = Context::of(unit);
    let parse_as = |source_type: SourceType| {
        let source_type = source_type.with_typescript(language.has_types()).with_jsx(language.has_jsx());
        metered::parse(allocator, text, source_type, floor, Allowance::Full)
    };
    let mut parsed = parse_as(match unit {
        Unit::Module | Unit::AsyncScript => SourceType::mjs(),
        Unit::CommonJs => SourceType::cjs(),
        _ => SourceType::script(),
    })?;
    // CommonJS may import and export types, since those are gone before it runs.
    let needs_module = |statement: &Statement<'_>| {
        statement.is_module_declaration() && !(matches!(unit, Unit::CommonJs) && typescript::suits_common_js(statement))
    };
    let has_import_meta = matches!(unit, Unit::CommonJs) && !parsed.module_record.import_metas.is_empty();
    if may_be_module
        && (parsed.diagnostics.has_errors() || has_import_meta || parsed.program.body.iter().any(needs_module))
    {
        let as_module = parse_as(SourceType::mjs())?;
        // A parser that gives up leaves no statements, so then the reading that got further is taken.
        let reach = |parsed: &ParserReturn<'_>| first_problem(&parsed.diagnostics, context).err().map(|p| p.span.start);
        let got_further = as_module.panicked && reach(&as_module) > reach(&parsed);
        // As in Node, a top-level `await` or `import.meta` is enough where the other reading is CommonJS.
        let only_as_module = matches!(unit, Unit::CommonJs) && !as_module.diagnostics.has_errors();
        if as_module.program.body.iter().any(Statement::is_module_declaration) || got_further || only_as_module {
            parsed = as_module;
        }
    }
    first_problem(&parsed.diagnostics, context)?;
    // It was read as a module only for its `await`. The later checks refuse what else a script may not have.
    if matches!(unit, Unit::AsyncScript) {
        parsed.program.source_type = parsed.program.source_type.with_script(true);
    }
    Ok(parsed.program)
}

impl<'a> Tree<'a> {
    /// How many bytes of stack are enough for any pass over it.
    pub fn stack_needed(&self) -> usize {
        let growth = if self.needs_translation() { GROWTH_BY_TRANSLATION } else { 1 };
        BASE_STACK + self.shape.depth * growth * STACK_PER_LEVEL
    }

    fn needs_translation(&self) -> bool {
        self.program.source_type.is_typescript() || self.program.source_type.is_jsx()
    }

    /// The same for an outline's tree, during whose passes the bodies are checked. None if it is too deep for that.
    pub fn stack_needed_with_bodies(&self) -> Option<usize> {
        (self.shape.depth <= alone::MAX_DEPTH).then_some(self.stack_needed() + alone::STACK)
    }

    /// Finds the remaining early errors, and translates TypeScript and JSX. The tree of an `outline` gets the source's spans.
    pub fn check(
        self,
        allocator: &'a Allocator,
        source: &Source,
        unit: Unit<'_>,
        translation: &Translation,
        outline: Option<&Outline>,
    ) -> Result<Parsed<'a>, Problem> {
        let is_translated = self.needs_translation();
        let program = self.program;
        if matches!(unit, Unit::Eval(Some(scope)) if scope.strict) {
            program.directives.push(Directive::new_use_strict(&AstBuilder::new(allocator)));
        }
        if let Unit::SelfHosted(switches) = unit {
            switches::apply(allocator, program, switches);
        }
        if is_translated {
            typescript::translate(allocator, source, translation, program)?;
        }
        let builder = SemanticBuilder::new().with_stats(self.shape.counts).with_check_syntax_error(!is_translated);
        let node_count = checked_semantics(builder, program, Context::of(unit))?.stats().nodes;
        if let Some(outline) = outline {
            excerpt::restore_spans(program, &outline.shifts);
        }
        Ok(Parsed { program, node_count })
    }
}

fn first_problem(diagnostics: &Diagnostics, context: Context) -> Result<(), Problem> {
    diagnostics.errors().find(|error| context.decides(error)).map_or(Ok(()), |error| Err(problem_of(error)))
}

/// Builds the semantics of `program`, and fails with the first early error that `builder` finds.
fn checked_semantics<'a>(
    builder: SemanticBuilder<'a>,
    program: &'a Program<'a>,
    context: Context,
) -> Result<Semantic<'a>, Problem> {
    let checked = builder.build(program);
    let reads = Reads::of(program);
    match checked.diagnostics.errors().find(|error| context.decides(error) && !reads.is_taken_for_assignment_by(error))
    {
        Some(error) => Err(problem_of(error)),
        None => Ok(checked.semantic),
    }
}

fn problem_of(diagnostic: &OxcDiagnostic) -> Problem {
    // Of a redeclaration's two labels, the later one is the offender.
    let label = diagnostic.labels.iter().max_by_key(|label| (label.primary(), label.offset()));
    let span = label.map_or(Span::default(), |label| Span { start: label.offset(), end: label.offset() + label.len() });
    Problem::new(diagnostic.message.as_ref(), span)
}

/// Whether `super`, `new.target` or a private name is allowed in direct `eval` code or a deferred function depends on
/// the code around it, which only the scope analysis knows.
///
/// oxc tells these errors apart only by their words. The test `direct_eval_leaves_to_its_caller_what_only_it_knows` has
/// a case for each, and fails if an upgrade rewords one.
fn depends_on_caller(error: &OxcDiagnostic) -> bool {
    const STARTS_AND_ENDS: [(&str, &str); 5] = [
        ("Unexpected new.target expression", ""),
        ("Super calls are not permitted outside constructors", ""),
        ("'super' can only be referenced in members", ""),
        ("Private field '#", "' must be declared in an enclosing class"),
        ("Private identifier '#", "' is not allowed outside class bodies"),
    ];
    STARTS_AND_ENDS.iter().any(|(start, end)| error.message.starts_with(start) && error.message.ends_with(end))
}
