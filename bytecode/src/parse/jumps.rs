//! Refuses a `break` or `continue` that would leave an arrow function. oxc checks that only for other functions.

use oxc_ast::AstType;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Enclosing<'a> {
    Arrow,
    Loop,
    Switch,
    Label(&'a str),
}

/// What a walk is inside of, outermost first.
#[derive(Default)]
pub(super) struct JumpTargets<'a>(Vec<Enclosing<'a>>);

fn enclosing(kind: AstType) -> Option<Enclosing<'static>> {
    match kind {
        AstType::ArrowFunctionExpression => Some(Enclosing::Arrow),
        AstType::SwitchStatement => Some(Enclosing::Switch),
        AstType::ForStatement
        | AstType::ForInStatement
        | AstType::ForOfStatement
        | AstType::WhileStatement
        | AstType::DoWhileStatement => Some(Enclosing::Loop),
        _ => None,
    }
}

impl<'a> JumpTargets<'a> {
    #[inline]
    pub fn enter(&mut self, kind: AstType) {
        if let Some(enclosing) = enclosing(kind) {
            self.0.push(enclosing);
        }
    }

    pub fn enter_label(&mut self, name: &'a str) {
        self.0.push(Enclosing::Label(name));
    }

    #[inline]
    pub fn leave(&mut self, kind: AstType) {
        if kind == AstType::LabeledStatement || enclosing(kind).is_some() {
            self.0.pop();
        }
    }

    /// Whether a jump from here would reach an arrow's edge before its target.
    pub fn leaves_arrow(&self, is_break: bool, label: Option<&str>) -> bool {
        let stops = |enclosing: &&Enclosing| match **enclosing {
            Enclosing::Arrow => true,
            Enclosing::Loop => label.is_none(),
            Enclosing::Switch => label.is_none() && is_break,
            Enclosing::Label(name) => label == Some(name),
        };
        self.0.iter().rev().find(stops) == Some(&Enclosing::Arrow)
    }
}
