//! Runs code that is compiled while the engine runs: scripts, `eval`, and the `Function` constructors.

use std::sync::Arc;

use fanjet_bytecode::{EvalScope, Flavor, FunctionCode, Source, compile_eval, compile_function};

use crate::{Args, Function, JsResult, Standard, Value, Vm};

/// About what compiling takes for each character of source. A script may compile only what would fit in its heap.
const COMPILER_BYTES_PER_CHARACTER: usize = 32;

impl Vm {
    /// A function of the current realm that runs `code` over `context`.
    pub(crate) fn instantiate_code(&mut self, code: Arc<FunctionCode>, context: Value) -> Function {
        // The collector must hear of the bytecode, or a loop of `eval` would hardly ever start one.
        self.heap.charge(code.source.text().len() + size_of_val(&*code.ops));
        let cell = self.new_feedback_cell(code);
        self.new_closure(cell, context)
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
    pub(crate) fn evaluate(&mut self, source: Value, caller: Option<(&EvalScope, Value)>) -> JsResult<Value> {
        let Some(string) = source.as_string() else { return Ok(source) };
        self.ensure_room(string.len() * COMPILER_BYTES_PER_CHARACTER)?;
        let name = self.generated_name("eval");
        let chars = string.chars(self);
        let source = if chars.fits_latin1() {
            Source::new(name, chars.to_string())
        } else {
            Source::from_units(name, chars.iter())
        };
        let code =
            compile_eval(&source, caller.map(|(scope, _)| scope)).map_err(|error| self.throw_syntax_error(&error))?;
        let context = caller.map_or(Value::UNDEFINED, |(_, context)| context);
        let function = self.instantiate_code(code, context);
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
        let body = texts.pop().unwrap_or_default();
        let code = compile_function(self.generated_name("Function"), flavor, &texts.join(&u16::from(b',')), &body);
        let code = code.map_err(|error| self.throw_syntax_error(&error))?;
        let fallback = match flavor {
            Flavor::Plain => Standard::FunctionPrototype,
            Flavor::Generator => Standard::GeneratorFunctionPrototype,
            Flavor::Async => Standard::AsyncFunctionPrototype,
            Flavor::AsyncGenerator => Standard::AsyncGeneratorFunctionPrototype,
        };
        let prototype = self.prototype_from_constructor(args.new_target, fallback)?;
        let function = self.instantiate_code(code, Value::UNDEFINED);
        function.set_prototype_of(self, Some(prototype))?;
        Ok(function.into())
    }
}
