//! The compiler's entry points: parse within bounds, resolve variables, generate.

use std::sync::Arc;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Expression, Program, Statement};

use crate::error::Problem;
use crate::parse::{Outline, Parsed};
use crate::scope::LeftOut;
use crate::self_hosted::Switches;
use crate::{
    Deferral, EvalScope, Flavor, FunctionCode, Language, ModuleCode, ScriptFunction, Source, SyntaxError, Translation,
    codegen, parse, scope,
};

/// What a source is to be read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    Script,
    /// A script that may `await` at its top level, as a REPL's input does. It gives a promise of its completion value.
    AsyncScript,
    Module,
    /// A module if it has `import` or `export` statements, else a script.
    ScriptOrModule,
    /// The body of a function of `exports`, `require`, `module`, `__filename` and `__dirname`.
    CommonJs,
    /// A module if it has `import` or `export` statements, `import.meta` or a top-level `await`, else CommonJS.
    CommonJsOrModule,
}

/// A compiled source.
#[derive(Clone, Debug)]
pub enum Compiled {
    /// A script, to be called with the global `this`, or a CommonJS module's function.
    Function(Arc<FunctionCode>),
    Module(Arc<ModuleCode>),
}

/// What the top level of a compilation is.
#[derive(Clone, Copy)]
pub(crate) enum Unit<'a> {
    Script,
    AsyncScript,
    Module,
    CommonJs,
    /// `eval` code, and the scopes around it if the call is direct.
    Eval(Option<&'a EvalScope>),
    /// A script that is one function expression, whose name is not bound.
    DynamicFunction {
        body_start: u32,
    },
    SelfHosted(Switches),
}

/// Compiles a file.
pub fn compile(source: &Arc<Source>, goal: Goal, language: Language) -> Result<Compiled, SyntaxError> {
    compile_with(source, goal, language, Deferral::Usual)
}

/// Compiles a file, with a choice of how its TypeScript or JSX is translated.
pub fn compile_translated(
    source: &Arc<Source>,
    goal: Goal,
    language: Language,
    translation: &Translation,
) -> Result<Compiled, SyntaxError> {
    compile_file(source, goal, language, translation, Deferral::Usual)
}

/// Compiles a file, with a choice of the functions that wait for their bytecode.
pub fn compile_with(
    source: &Arc<Source>,
    goal: Goal,
    language: Language,
    deferral: Deferral,
) -> Result<Compiled, SyntaxError> {
    compile_file(source, goal, language, &Translation::default(), deferral)
}

fn compile_file(
    source: &Arc<Source>,
    goal: Goal,
    language: Language,
    translation: &Translation,
    deferral: Deferral,
) -> Result<Compiled, SyntaxError> {
    let (unit, may_be_module) = match goal {
        Goal::Script => (Unit::Script, false),
        Goal::AsyncScript => (Unit::AsyncScript, false),
        Goal::Module => (Unit::Module, false),
        Goal::ScriptOrModule => (Unit::Script, true),
        Goal::CommonJs => (Unit::CommonJs, false),
        Goal::CommonJsOrModule => (Unit::CommonJs, true),
    };
    let (body, module) = Request { source, unit, language, translation, may_be_module }.compile(deferral)?;
    Ok(module.map_or(Compiled::Function(body), |module| Compiled::Module(Arc::new(module))))
}

/// Compiles a classic script. Called with the global `this`, it returns its completion value.
pub fn compile_script(source: &Arc<Source>) -> Result<Arc<FunctionCode>, SyntaxError> {
    compile_javascript(source, Unit::Script)
}

/// Compiles `eval` code. That of a direct call must be closed over the context of the call.
pub fn compile_eval(source: &Arc<Source>, scope: Option<&EvalScope>) -> Result<Arc<FunctionCode>, SyntaxError> {
    compile_javascript(source, Unit::Eval(scope))
}

/// Compiles the source that `new Function` and its relatives make (CreateDynamicFunction).
pub fn compile_function(
    name: Arc<str>,
    flavor: Flavor,
    parameters: &[u16],
    body: &[u16],
) -> Result<Arc<FunctionCode>, SyntaxError> {
    let prefix = if flavor.is_async() { "async " } else { "" };
    let star = if flavor.is_generator() { "*" } else { "" };
    let opening = format!("({prefix}function{star} anonymous(");
    let head = opening.encode_utf16().chain(parameters.iter().copied()).chain("\n) ".encode_utf16());
    let body_start = Source::from_units(name.clone(), head.clone()).text().len() as u32;
    let whole = head.chain("{\n".encode_utf16()).chain(body.iter().copied()).chain("\n})".encode_utf16());
    let script = compile_javascript(&Source::from_units(name, whole), Unit::DynamicFunction { body_start })?;
    Ok(script.children[0].clone())
}

/// Compiles `function` as the built-in `name`, whatever its file calls it. It is strict, and no constructor.
///
/// These calls become instructions: `$call(f, this, ...args)`, `$toObject(v)`, `$toNumber(v)`, `$toString(v)`,
/// `$isObject(v)`, `$isCallable(v)`, `$isFastArray(v)`, `$define(object, key, value)`, `$loadPrivate(object, key)`,
/// `$storePrivate(object, key, value)`, `$generatorBody(v)`, `$typeError("text")` and `$rangeError("text")`. Any other
/// free `$name` is a [`Constant::Helper`](crate::Constant::Helper), spelled without the `$`. A for-of over
/// `$direct(iterator, next)` steps that iterator record.
pub fn compile_self_hosted(name: &str, function: &ScriptFunction) -> Result<Arc<FunctionCode>, SyntaxError> {
    let source = Source::new("native", function.text);
    let script = compile_javascript(&source, Unit::SelfHosted(function.switches))?;
    let mut code = script.children.first().cloned().expect("the text begins with a function declaration");
    drop(script);
    Arc::get_mut(&mut code).expect("only the script shared it").name = name.into();
    Ok(code)
}

fn compile_javascript(source: &Arc<Source>, unit: Unit<'_>) -> Result<Arc<FunctionCode>, SyntaxError> {
    let translation = &Translation::default();
    let request = Request { source, unit, language: Language::JavaScript, translation, may_be_module: false };
    Ok(request.compile(Deferral::Usual)?.0)
}

/// The code of the top level, and the record if it is a module's.
type Output = (Arc<FunctionCode>, Option<ModuleCode>);

#[derive(Clone, Copy)]
struct Request<'a> {
    source: &'a Arc<Source>,
    unit: Unit<'a>,
    language: Language,
    translation: &'a Translation,
    may_be_module: bool,
}

impl Request<'_> {
    fn compile(self, deferral: Deferral) -> Result<Output, SyntaxError> {
        // TypeScript and JSX are translated as a whole. The other two are one function, which is about to be called.
        let can_defer = self.language == Language::JavaScript
            && !matches!(self.unit, Unit::DynamicFunction { .. } | Unit::SelfHosted(_));
        if can_defer && let Some(output) = self.compile_outline(deferral) {
            return Ok(output);
        }
        self.compile_whole().map_err(|problem| problem.within(self.source))
    }

    fn compile_whole(self) -> Result<Output, Problem> {
        let allocator = Allocator::default();
        let tree = parse::read(&allocator, self.source.text(), self.unit, self.language, self.may_be_module)?;
        parse::with_stack(tree.stack_needed(), || {
            let parsed = tree.check(&allocator, self.source, self.unit, self.translation, None)?;
            self.generate(&allocator, &parsed, None)
        })?
    }

    /// Gives nothing if no function is to be [deferred](crate::deferred), or if anything goes wrong.
    fn compile_outline(self, deferral: Deferral) -> Option<Output> {
        let cuts = parse::find_cuts(self.source.text(), deferral);
        if cuts.is_empty() {
            return None;
        }
        let outline = Outline::new(self.source.text(), &cuts);
        let allocator = Allocator::default();
        let tree = parse::read(&allocator, &outline.text, self.unit, self.language, self.may_be_module).ok()?;
        let output = parse::with_stack(tree.stack_needed_with_bodies()?, || {
            let parsed = tree.check(&allocator, self.source, self.unit, self.translation, Some(&outline))?;
            self.generate(&allocator, &parsed, Some(LeftOut { source: self.source, cuts: &cuts }))
        });
        output.flatten().ok()
    }

    fn generate<'a>(
        self,
        allocator: &'a Allocator,
        parsed: &Parsed<'a>,
        left_out: Option<LeftOut<'a>>,
    ) -> Result<Output, Problem> {
        let unit = if parsed.program.source_type.is_module() { Unit::Module } else { self.unit };
        if let Unit::DynamicFunction { body_start } = unit {
            check_dynamic_function(parsed.program, body_start)?;
        }
        let scopes = scope::analyze(allocator, parsed.program, unit, left_out)?;
        codegen::generate(self.source, parsed, scopes, unit)
    }
}

/// The parameters and the body must each be valid alone: neither may close what the other opens.
fn check_dynamic_function(program: &Program<'_>, body_start: u32) -> Result<(), Problem> {
    if let [Statement::ExpressionStatement(statement)] = program.body.as_slice()
        && let Expression::FunctionExpression(function) = statement.expression.without_parentheses()
        && function.body.as_ref().is_some_and(|body| body.span.start == body_start)
    {
        return Ok(());
    }
    Err(Problem::new("The function's parameters or body are not complete on their own", program.span))
}
