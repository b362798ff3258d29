//! Measures a parsed tree, and refuses one that later passes could not walk in bounded stack and time.
//!
//! The parser builds `a.b.c` and `a + b + c` in loops, so its own bounds say nothing of the tree's depth.

use std::cell::Cell;

use oxc_allocator::Allocator;
use oxc_ast::AstType;
use oxc_ast::ast::*;
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_semantic::Stats;
use oxc_span::GetSpan;
use oxc_syntax::scope::{ScopeFlags, ScopeId};

use super::jumps::JumpTargets;
use super::stack::Floor;
use super::{Allowance, Refusal, TOO_DEEP, chain, numbers};
use crate::error::Problem;

/// How many levels a syntax tree may have. A chain of binary operators counts as a few hundred at most.
pub const MAX_DEPTH: usize = 1 << 16;
/// How many parameters a function may have. The parser's checks take time that grows with the square of their number.
pub const MAX_PARAMETERS: usize = 10_000;

/// Names are looked up through the scopes around them, a `break` searches the nodes around it, and a private name the
/// members of its class. This many such steps are allowed for each byte, after an allowance for small sources.
const STEPS_PER_BYTE: usize = 64;
const STEP_ALLOWANCE: usize = 1 << 27;

/// How large a tree is.
pub(super) struct Shape {
    pub depth: usize,
    /// About how much room the semantic checks need, which they would otherwise find by a walk of their own.
    pub counts: Stats,
}

/// Measures the tree, once its long chains are cut and its numbers corrected.
pub(super) fn measure<'a>(
    allocator: &'a Allocator,
    program: &mut Program<'a>,
    floor: Floor,
    allowance: Allowance,
) -> Result<Shape, Refusal> {
    let extra_steps = if allowance == Allowance::Full { STEP_ALLOWANCE } else { 0 };
    let mut walk = Walk {
        allocator,
        floor,
        depth: 0,
        deepest: 0,
        counts: Stats::default(),
        scopes: 0,
        class_members: 0,
        steps: 0,
        max_steps: extra_steps + program.source_text.len() * STEPS_PER_BYTE,
        continues_chain: false,
        jump_targets: JumpTargets::default(),
        refusal: None,
    };
    walk.visit_program(program);
    walk.refusal.map_or(Ok(Shape { depth: walk.deepest, counts: walk.counts }), Err)
}

struct Walk<'a> {
    allocator: &'a Allocator,
    floor: Floor,
    depth: usize,
    deepest: usize,
    counts: Stats,
    scopes: usize,
    /// How many members the open classes have.
    class_members: usize,
    steps: usize,
    max_steps: usize,
    /// Whether the next expression is the left operand of a binary operator.
    continues_chain: bool,
    jump_targets: JumpTargets<'a>,
    refusal: Option<Refusal>,
}

impl Walk<'_> {
    /// Each kind of node that can contain itself asks this.
    #[inline]
    fn may_enter(&mut self, node: &impl GetSpan) -> bool {
        if self.depth > MAX_DEPTH || self.steps > self.max_steps {
            self.refuse(TOO_DEEP, node.span());
        } else if self.floor.is_passed() {
            self.refusal.get_or_insert(Refusal::Stack { offset: node.span().start });
        }
        self.refusal.is_none()
    }

    #[cold]
    fn refuse(&mut self, message: &str, span: Span) {
        self.refusal.get_or_insert_with(|| Problem::new(message, Span::sized(span.start, 1)).into());
    }
}

macro_rules! recursive_nodes {
    ($($visit:ident, $walk:ident, $node:ident;)*) => {$(
        fn $visit(&mut self, it: &mut $node<'a>) {
            if self.may_enter(it) {
                walk_mut::$walk(self, it);
            }
        }
    )*};
}

impl<'a> VisitMut<'a> for Walk<'a> {
    #[inline]
    fn enter_node(&mut self, kind: AstType) {
        self.depth += 1;
        self.jump_targets.enter(kind);
        self.deepest = self.deepest.max(self.depth);
        self.counts.symbols += u32::from(kind == AstType::BindingIdentifier);
        self.steps += match kind {
            AstType::BindingIdentifier | AstType::ThisExpression | AstType::ReturnStatement => self.scopes,
            AstType::PrivateFieldExpression | AstType::PrivateInExpression => self.class_members / 4,
            AstType::BreakStatement
            | AstType::ContinueStatement
            | AstType::LabeledStatement
            | AstType::Super
            | AstType::AwaitExpression
            | AstType::YieldExpression
            | AstType::TSInferType => self.depth,
            _ => 0,
        };
    }

    #[inline]
    fn leave_node(&mut self, kind: AstType) {
        self.jump_targets.leave(kind);
        self.depth -= 1;
    }

    fn enter_scope(&mut self, _: ScopeFlags, _: &Cell<Option<ScopeId>>) {
        self.scopes += 1;
        self.counts.scopes += 1;
    }

    fn leave_scope(&mut self) {
        self.scopes -= 1;
    }

    recursive_nodes! {
        visit_statement, walk_statement, Statement;
        visit_binding_pattern, walk_binding_pattern, BindingPattern;
        visit_assignment_target, walk_assignment_target, AssignmentTarget;
        visit_ts_type, walk_ts_type, TSType;
        visit_ts_tuple_element, walk_ts_tuple_element, TSTupleElement;
        visit_ts_qualified_name, walk_ts_qualified_name, TSQualifiedName;
        visit_ts_import_type_qualifier, walk_ts_import_type_qualifier, TSImportTypeQualifier;
        visit_ts_namespace_declaration, walk_ts_namespace_declaration, TSNamespaceDeclaration;
    }

    fn visit_expression(&mut self, it: &mut Expression<'a>) {
        let starts_chain = !std::mem::take(&mut self.continues_chain);
        if !self.may_enter(it) {
            return;
        }
        if starts_chain {
            chain::cut_if_long(self.allocator, it);
        }
        self.continues_chain = chain::left_operand(it).is_some();
        walk_mut::walk_expression(self, it);
    }

    fn visit_labeled_statement(&mut self, it: &mut LabeledStatement<'a>) {
        self.jump_targets.enter_label(it.label.name.as_str());
        walk_mut::walk_labeled_statement(self, it);
    }

    fn visit_break_statement(&mut self, it: &mut BreakStatement<'a>) {
        if self.jump_targets.leaves_arrow(true, it.label.as_ref().map(|label| label.name.as_str())) {
            self.refuse("A break statement cannot leave its function", it.span);
        }
        walk_mut::walk_break_statement(self, it);
    }

    fn visit_continue_statement(&mut self, it: &mut ContinueStatement<'a>) {
        if self.jump_targets.leaves_arrow(false, it.label.as_ref().map(|label| label.name.as_str())) {
            self.refuse("A continue statement cannot leave its function", it.span);
        }
        walk_mut::walk_continue_statement(self, it);
    }

    fn visit_identifier_reference(&mut self, it: &mut IdentifierReference<'a>) {
        self.counts.references += 1;
        let is_special = matches!(it.name.as_str(), "arguments" | "eval");
        self.steps += if is_special { self.depth } else { self.scopes };
    }

    fn visit_class_body(&mut self, it: &mut ClassBody<'a>) {
        self.class_members += it.body.len();
        walk_mut::walk_class_body(self, it);
        self.class_members -= it.body.len();
    }

    fn visit_formal_parameters(&mut self, it: &mut FormalParameters<'a>) {
        if it.items.len() > MAX_PARAMETERS {
            return self.refuse("The function has too many parameters", it.span);
        }
        walk_mut::walk_formal_parameters(self, it);
    }

    fn visit_numeric_literal(&mut self, it: &mut NumericLiteral<'a>) {
        numbers::correct_rounding(it);
    }

    fn visit_big_int_literal(&mut self, it: &mut BigIntLiteral<'a>) {
        if numbers::is_too_large(&it.value) {
            self.refuse("Maximum BigInt size exceeded", it.span);
        }
    }
}
