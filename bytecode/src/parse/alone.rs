//! Parses one function apart from its source: at load to check it, and at its first call to generate it.

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::{
    ArrowFunctionBody, ArrowFunctionExpression, Directive, Expression, FormalParameters, Function, FunctionBody,
    Program, Statement,
};
use oxc_ast::builder::AstBuilder;
use oxc_ast_visit::Visit;
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use oxc_syntax::node::NodeId;

use super::excerpt::{self, Shift};
use super::stack::Floor;
use super::{
    Allowance, BASE_STACK, Context, PURE_STACK_PER_BYTE, Refusal, STACK_PER_LEVEL, Tree, checked_semantics,
    first_problem, metered, scan, shape, with_parser_stack, with_stack,
};
use crate::error::Problem;
use crate::scope::node;
use crate::{Flavor, Source, Span};

/// No function is deferred if it, or the outline around it, is deeper than this. Together they are then within the
/// bounds that the whole source would have had.
pub(super) const MAX_DEPTH: usize = 1 << 10;
/// The scanner's bound does not count the name.
const MAX_SIZE: usize = 2 * scan::MAX_SIZE;

/// The stack that [`FunctionText::check`] and a pass over its tree need.
pub(super) const STACK: usize = BASE_STACK + MAX_DEPTH * STACK_PER_LEVEL + MAX_SIZE * PURE_STACK_PER_BYTE;
const PARSER_STACK: usize = MAX_DEPTH * STACK_PER_LEVEL / 2;

/// The syntax of a function, a method or an arrow.
#[derive(Clone, Copy)]
pub(crate) enum AnyFunction<'s, 'a> {
    Full(&'s Function<'a>),
    Arrow(&'s ArrowFunctionExpression<'a>),
}

/// How many parameters a function has, not counting a rest parameter.
#[derive(Clone, Copy)]
pub(crate) struct Arity {
    /// Those before the first with a default.
    pub length: u16,
    pub parameter_count: u16,
}

impl<'s, 'a> AnyFunction<'s, 'a> {
    pub fn node(self) -> u32 {
        match self {
            Self::Full(it) => node!(it),
            Self::Arrow(it) => node!(it),
        }
    }

    pub fn span(self) -> Span {
        match self {
            Self::Full(it) => it.span.into(),
            Self::Arrow(it) => it.span.into(),
        }
    }

    pub fn is_method(self) -> bool {
        matches!(self, Self::Full(it) if it.span.start == it.params.span.start)
    }

    pub fn flavor(self) -> Flavor {
        match self {
            Self::Full(it) => Flavor::new(it.r#async, it.generator),
            Self::Arrow(it) => Flavor::new(it.r#async, false),
        }
    }

    pub fn name(self) -> Option<&'a str> {
        match self {
            Self::Full(it) => Some(it.id.as_ref()?.name.as_str()),
            Self::Arrow(_) => None,
        }
    }

    pub fn parameters(self) -> &'s FormalParameters<'a> {
        match self {
            Self::Full(it) => &it.params,
            Self::Arrow(it) => &it.params,
        }
    }

    /// The body, if it is in braces.
    pub fn block(self) -> Option<&'s FunctionBody<'a>> {
        match self {
            Self::Full(it) => it.body.as_deref(),
            Self::Arrow(ArrowFunctionExpression { body: ArrowFunctionBody::FunctionBody(body), .. }) => Some(body),
            Self::Arrow(_) => None,
        }
    }

    /// The body, if it is an expression.
    pub fn expression(self) -> Option<&'s Expression<'a>> {
        match self {
            Self::Full(_) => None,
            Self::Arrow(it) => it.body.as_expression(),
        }
    }

    pub fn arity(self) -> Arity {
        let items = &self.parameters().items;
        let length = items.iter().take_while(|item| item.initializer.is_none()).count();
        Arity { length: length as u16, parameter_count: items.len() as u16 }
    }

    pub fn has_use_strict_directive(self) -> bool {
        self.block().is_some_and(FunctionBody::has_use_strict_directive)
    }
}

/// Where a function is in its source, and how to read it as an expression.
#[derive(Clone, Copy)]
pub(crate) struct FunctionText {
    span: Span,
    /// A method's text starts at its parameters, so the rest of its head is made up.
    method: Option<Flavor>,
    source_type: SourceType,
}

impl FunctionText {
    pub fn new(it: AnyFunction<'_, '_>, source_type: SourceType) -> Self {
        Self { span: it.span(), method: it.is_method().then_some(it.flavor()), source_type }
    }

    fn opening(self) -> &'static str {
        match self.method {
            None => "(",
            Some(Flavor::Plain) => "(function",
            Some(Flavor::Generator) => "(function*",
            Some(Flavor::Async) => "(async function",
            Some(Flavor::AsyncGenerator) => "(async function*",
        }
    }

    fn shift(self) -> Shift {
        Shift { from: 0, by: self.span.start.wrapping_sub(self.opening().len() as u32) }
    }

    fn parse<'a>(
        self,
        allocator: &'a Allocator,
        source: &Source,
        floor: Floor,
        allowance: Allowance,
    ) -> Result<Tree<'a>, Refusal> {
        let text = allocator.alloc_concat_strs_array([self.opening(), source.slice(self.span), ")"]);
        let parsed = metered::parse(allocator, text, self.source_type, floor, allowance)?;
        first_problem(&parsed.diagnostics, Context::Unknown)?;
        let program = allocator.alloc(parsed.program);
        let shape = shape::measure(allocator, program, floor, allowance)?;
        Ok(Tree { program, shape })
    }

    /// The function, if the text is one whose body is at `body`, and has no early error that shows without the code
    /// around it. Its spans are not the source's. The caller provides [`STACK`].
    pub fn check<'a>(
        self,
        allocator: &'a Allocator,
        source: &Source,
        body: Span,
        strict: bool,
    ) -> Option<AnyFunction<'a, 'a>> {
        if source.slice(self.span).len() > MAX_SIZE {
            return None;
        }
        // A source has one allowance of work, and may have any number of functions. So they get none.
        let Tree { program, shape } =
            self.parse(allocator, source, Floor::below_here(PARSER_STACK), Allowance::None).ok()?;
        if shape.depth > MAX_DEPTH {
            return None;
        }
        if strict {
            program.directives.push(Directive::new_use_strict(&AstBuilder::new(allocator)));
        }
        let builder = SemanticBuilder::new().with_stats(shape.counts).with_check_syntax_error(true);
        checked_semantics(builder, program, Context::Unknown).ok()?;
        let function = only_function(program)?;
        let found = function.block()?.span;
        let by = self.shift().by;
        (Span { start: found.start.wrapping_add(by), end: found.end.wrapping_add(by) } == body).then_some(function)
    }

    /// Runs `pass` on a function that has been checked. This fails only if the system refuses a stack.
    pub fn parse_again<'a, T>(
        self,
        allocator: &'a Allocator,
        source: &Source,
        pass: impl FnOnce(AnyFunction<'a, 'a>, u32) -> T,
    ) -> Result<T, Problem> {
        let parse = |floor| self.parse(allocator, source, floor, Allowance::Full);
        let parsed = with_parser_stack(source.slice(self.span), parse)?;
        let Ok(tree) = parsed else { unreachable!("the function was parsed within tighter bounds at load") };
        with_stack(tree.stack_needed(), || {
            excerpt::restore_spans(tree.program, &[self.shift()]);
            let mut numbering = Numbering { count: 0 };
            numbering.visit_program(tree.program);
            pass(only_function(tree.program).expect("it was one function at load"), numbering.count)
        })
    }
}

fn only_function<'a>(program: &'a Program<'a>) -> Option<AnyFunction<'a, 'a>> {
    let [Statement::ExpressionStatement(statement)] = program.body.as_slice() else { return None };
    match statement.expression.without_parentheses() {
        Expression::FunctionExpression(it) => Some(AnyFunction::Full(it)),
        Expression::ArrowFunctionExpression(it) => Some(AnyFunction::Arrow(it)),
        _ => None,
    }
}

/// Numbers the nodes as the semantic checks do.
struct Numbering {
    count: u32,
}

impl<'a> Visit<'a> for Numbering {
    #[inline]
    fn enter_node(&mut self, kind: AstKind<'a>) {
        kind.set_node_id(NodeId::new(self.count as usize));
        self.count += 1;
    }
}
