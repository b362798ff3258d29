//! Runs code that is compiled while the engine runs: scripts, `eval`, and the `Function` constructors.

use std::sync::Arc;

use fanjet_bytecode::{EvalScope, Flavor, FunctionCode, Source, compile_eval, compile_function};

use super::code_cache::{EvalSite, Reading, Request};
use crate::{Args, FeedbackCell, Function, JsResult, Standard, Value, Vm};

/// About what compiling takes for each character of source. A script may compile only what would fit in its heap.
const COMPILER_BYTES_PER_CHARACTER: usize = 32;

impl Vm {
    /// A new cell of the current realm for `code`.
    pub(super) fn cell_for_code(&mut self, code: Arc<FunctionCode>) -> FeedbackCell {
        // The collector must hear of the bytecode, or a loop of `eval` would hardly ever start one.
        self.heap.charge(code.source.text().len() + size_of_val(&*code.ops));
        self.new_feedback_cell(code)
    }

    /// A function of the current realm that runs `code` over `context`.
    pub fn instantiate_code(&mut self, code: Arc<FunctionCode>, context: Value) -> Function {
        let cell = self.cell_for_code(code);
        self.new_closure(cell, context)
    }

    /// The cell for the code that `request` compiles to.
    fn compile_text(&mut self, request: Request) -> JsResult<FeedbackCell> {
        self.cell_for_text(request, |vm, Request { reading, source_name, text }| {
            let name = Arc::clone(source_name);
            let code = match reading {
                Reading::Eval(site) => {
                    let source = Source::from_units(name, text.iter().copied());
                    compile_eval(&source, site.as_ref().map(|EvalSite(scope)| &**scope))
                }
                Reading::Body { flavor, parameters } => compile_function(name, *flavor, parameters, text),
            };
            code.map_err(|error| vm.throw_syntax_error(&error))
        })
    }

    /// ScriptEvaluation (16.1.6). Gives the script's completion value.
    pub fn run_script(&mut self, code: Arc<FunctionCode>) -> JsResult<Value> {
        let script = self.instantiate_code(code, Value::UNDEFINED);
        let this = self.global_object();
        script.call(self, this, &[])
    }

    /// The name for code that the running function makes. It keeps that function's folder, for `import()`.
    fn generated_name(&self, maker: &str) -> Arc<str> {
        let caller = self.frames().find(|(cell, _)| cell.is_user_code());
        let name = caller.as_ref().and_then(|(cell, _)| cell.code()).map_or("", |code| code.source.name());
        let file = name.strip_suffix(" [eval]").or_else(|| name.strip_suffix(" [Function]")).unwrap_or(name);
        format!("{file} [{maker}]").into()
    }

    /// An indirect `eval`, which sees only the global scope.
    pub fn evaluate_globally(&mut self, source: Value) -> JsResult<Value> {
        self.evaluate(source, None)
    }

    /// PerformEval (19.2.1.1). A direct call gives the scope and the context of its caller.
    pub(crate) fn evaluate(&mut self, source: Value, caller: Option<(&Arc<EvalScope>, Value)>) -> JsResult<Value> {
        let Some(string) = source.as_string() else { return Ok(source) };
        self.ensure_room(string.len() * COMPILER_BYTES_PER_CHARACTER)?;
        let reading = Reading::Eval(caller.map(|(scope, _)| EvalSite(Arc::clone(scope))));
        let text = string.chars(self).iter().collect();
        let cell = self.compile_text(Request { reading, source_name: self.generated_name("eval"), text })?;
        let context = caller.map_or(Value::UNDEFINED, |(_, context)| context);
        let function = self.new_closure(cell, context);
        let this = self.global_object();
        function.call(self, this, &[])
    }

    /// CreateDynamicFunction (20.2.1.1.1), for the `Function` constructor and its three relatives.
    pub fn create_dynamic_function(&mut self, flavor: Flavor, args: &Args<'_>) -> JsResult<Value> {
        let mut length = 0;
        let texts = args.values.iter().map(|value| {
            let text = value.to_string(self)?;
            length += text.len();
            self.ensure_room(length * COMPILER_BYTES_PER_CHARACTER).map(|()| text.chars(self).iter().collect())
        });
        let mut texts = texts.collect::<JsResult<Vec<Vec<u16>>>>()?;
        let text = texts.pop().unwrap_or_default();
        let reading = Reading::Body { flavor, parameters: texts.join(&u16::from(b',')) };
        let cell = self.compile_text(Request { reading, source_name: self.generated_name("Function"), text })?;
        let fallback = match flavor {
            Flavor::Plain => Standard::FunctionPrototype,
            Flavor::Generator => Standard::GeneratorFunctionPrototype,
            Flavor::Async => Standard::AsyncFunctionPrototype,
            Flavor::AsyncGenerator => Standard::AsyncGeneratorFunctionPrototype,
        };
        let prototype = self.prototype_from_constructor(args.new_target, fallback)?;
        let function = self.new_closure(cell, Value::UNDEFINED);
        function.set_prototype_of(self, Some(prototype))?;
        Ok(function.into())
    }
}
