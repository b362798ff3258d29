//! The top level of scripts, `eval` code and CommonJS modules.

use std::sync::Arc;

use oxc_ast::ast::{Function, Program};
use rustc_hash::FxHashSet;

use super::control::Exit;
use super::function::{Naming, Signature};
use super::{Arg, Generator};
use crate::compile::Unit;
use crate::scope::{COMMON_JS_PARAMETERS, Name, ScopeId, ScopeKind, VarHome, declared_function};
use crate::{Constant, Declarations, Flavor, FunctionCode, FunctionKind, Reg, RuntimeFn, Text};

impl<'a> Generator<'a> {
    pub fn program(&mut self, program: &Program<'a>, top: ScopeId, unit: Unit<'_>) -> Arc<FunctionCode> {
        let (kind, parameters, inherits_strict) = match unit {
            Unit::Module => return self.module_body(program, top),
            Unit::CommonJs => (FunctionKind::Normal, &COMMON_JS_PARAMETERS[..], false),
            Unit::Eval(caller) => (FunctionKind::Eval, &[][..], caller.is_some_and(|caller| caller.strict)),
            _ => (FunctionKind::Script, &[][..], self.self_hosted),
        };
        let strict = inherits_strict || program.has_use_strict_directive();
        let signature = Signature::new(Text::default(), kind, Some(top), at!(program));
        let flavor = Flavor::new(matches!(unit, Unit::AsyncScript), false);
        self.function_code(Signature { strict, flavor, parameter_count: parameters.len(), ..signature }, |g| {
            let result = g.b.variable();
            g.f.completion = (kind != FunctionKind::Normal).then_some(result);
            let mut incoming = g.receiver_bindings(top, kind);
            for (parameter, index) in parameters.iter().zip(Reg::FIRST_PARAMETER.0..) {
                let name = g.intern(*parameter);
                incoming.extend(g.scopes.declared_in(top, name).map(|binding| (binding, Reg(index))));
            }
            g.enter_scope(top, &incoming);
            if g.scopes[top].kind == ScopeKind::Function {
                g.hoist_functions(&program.body);
            } else {
                g.declare_outside(program, kind == FunctionKind::Eval);
            }
            // The directive that makes `eval` code as strict as its caller has no source.
            let directive = program.directives.iter().rfind(|directive| !directive.span.is_empty());
            if let Some(directive) = directive
                && g.f.completion.is_some()
            {
                g.load_text(directive.expression.value.as_str(), directive.expression.lone_surrogates, result);
            }
            g.with_epilogue(kind, |g| {
                g.statements(&program.body);
                g.leave(Exit::Return, result);
            });
        })
    }

    /// GlobalDeclarationInstantiation and EvalDeclarationInstantiation, for what has no binding in this code.
    fn declare_outside(&mut self, program: &Program<'a>, deletable: bool) {
        let declared = std::mem::take(&mut self.scopes.outer_declarations);
        let is_global = self.scopes.variable_scope(self.scope).is_none();
        if is_global {
            let mut texts = |names: &[Name]| {
                let mut seen = FxHashSet::default();
                names.iter().filter(|&&name| seen.insert(name)).map(|&name| self.scopes.names.text(name)).collect()
            };
            let declarations = Declarations {
                variables: texts(&declared.variables),
                functions: texts(&declared.functions),
                hoisted: texts(&declared.hoisted),
                lets: texts(&declared.lets),
                constants: texts(&declared.constants),
                deletable,
            };
            let constant = self.b.constant(Constant::Declarations(Box::new(declarations)));
            self.runtime_effect(RuntimeFn::DeclareGlobals, &[Reg::CALLEE.into(), constant.into()]);
        } else {
            for &name in declared.hoisted.iter().chain(&declared.variables) {
                if let VarHome::Object(object) = self.scopes.var_home(self.scope, name) {
                    self.with_temps(|g| {
                        let object = g.binding_operand(object);
                        g.runtime_effect(RuntimeFn::DeclareEvalVariable, &[object.into(), Arg::Name(name)]);
                    });
                }
            }
        }
        for function in program.body.iter().filter_map(declared_function) {
            self.with_temps(|g| g.declare_function_outside(function, deletable));
        }
    }

    fn declare_function_outside(&mut self, function: &Function<'a>, deletable: bool) {
        let name = self.intern(function.name().map_or("", |name| name.as_str()));
        let closure = self.b.temp();
        self.function_expression(function, &Naming::anonymous(), closure);
        match self.scopes.var_home(self.scope, name) {
            VarHome::Global => {
                let arguments = [Arg::Name(name), closure.into(), Arg::Bool(deletable)];
                self.runtime_effect(RuntimeFn::DeclareGlobalFunction, &arguments);
            }
            home => self.store_in_var_home(home, name, closure),
        }
    }
}
