//! Calls of the typed forms that built-ins declare, with unboxed operands and no more effects than each one has.

use fanjet_graph::{BranchHint, Conversion, Label, NodeId, Rep, TypeBits};
use fanjet_runtime::abi::{Can, Operand, RuntimeCall, Types};
use fanjet_runtime::{Function, Value};

use super::Site;
use crate::natives::Native;
use crate::speculation::Guess;
use crate::types;
use crate::values::{JsGraph, JsValues, UNBOX_INT32};

pub(super) fn direct_forms(function: Function) -> &'static [&'static RuntimeCall] {
    function.cell().builtin().map_or(&[], |builtin| builtin.direct_forms)
}

/// A form's parameters, without the engine.
struct Parameters {
    takes_engine: bool,
    fixed: &'static [Operand],
    takes_rest: bool,
}

impl Parameters {
    fn of(form: &RuntimeCall) -> Self {
        let after_engine = form.parameters.strip_prefix(&[Operand::Word]);
        let own = after_engine.unwrap_or(form.parameters);
        let before_rest = own.strip_suffix(&[Operand::Count, Operand::Values]);
        Self {
            takes_engine: after_engine.is_some(),
            fixed: before_rest.unwrap_or(own),
            takes_rest: before_rest.is_some(),
        }
    }
}

/// The values that can be passed for `parameter`.
fn accepted(parameter: Operand) -> TypeBits {
    match parameter {
        Operand::Value(accepted) => types::bits(accepted),
        Operand::Int32 | Operand::Float64 => types::NUMBER,
        Operand::Bool => types::BOOLEAN,
        Operand::None | Operand::Word | Operand::Count | Operand::Values => {
            unreachable!("a direct form takes only what a script can pass")
        }
    }
}

impl Site<'_, '_, '_> {
    /// Calls the first form of `function` that may fit. Gives nothing, and has no effect, if there is none.
    pub(super) fn call_directly(&mut self, function: Function, this: NodeId, arguments: &[NodeId]) -> Option<NodeId> {
        self.call_first_form(direct_forms(function), this, arguments)
    }

    /// Likewise for `new callee(...)`, where `callee` is expected to be `function`.
    pub(super) fn construct_directly(
        &mut self,
        function: Function,
        callee: NodeId,
        arguments: &[NodeId],
    ) -> Option<NodeId> {
        let forms = function.cell().builtin()?.construct_forms;
        if forms.is_empty() || !self.attempt(Value::from(function)) {
            return None;
        }
        self.require_function(callee, function);
        let constructor = self.b.value(function);
        self.call_first_form(forms, constructor, arguments)
    }

    fn call_first_form(
        &mut self,
        forms: &[&'static RuntimeCall],
        this: NodeId,
        arguments: &[NodeId],
    ) -> Option<NodeId> {
        let undefined = self.b.undefined();
        for &form in forms {
            let parameters = Parameters::of(form);
            let mut operands = [&[this], arguments].concat();
            operands.resize(operands.len().max(parameters.fixed.len()), undefined);
            let mut pairs = parameters.fixed.iter().zip(&operands);
            let may_fit = (parameters.takes_rest || operands.len() == parameters.fixed.len())
                && pairs.all(|(&parameter, &operand)| self.b.graph.can_be(operand, accepted(parameter)));
            if may_fit && self.attempt(form.name) {
                let result = self.call_form(form, &parameters, &operands);
                return Some(self.form_result(form, result));
            }
        }
        None
    }

    fn call_form(&mut self, form: &'static RuntimeCall, parameters: &Parameters, operands: &[NodeId]) -> NodeId {
        let (first, rest) = operands.split_at(parameters.fixed.len());
        let mut unboxed = Vec::new();
        for (&parameter, &operand) in parameters.fixed.iter().zip(first) {
            unboxed.push(self.require_operand(parameter, operand));
        }
        if parameters.takes_rest {
            self.call_with_list(form, &unboxed, rest)
        } else if parameters.takes_engine {
            self.call(form, &unboxed)
        } else {
            form.call_plain(self.cx, self.b, &unboxed)
        }
    }

    fn require_operand(&mut self, parameter: Operand, value: NodeId) -> NodeId {
        if parameter == Operand::Int32 {
            return self.require_int32(value);
        }
        if parameter == Operand::Float64 {
            return self.require_number(value, types::NUMBER);
        }
        if !types::VALUE.is_within(accepted(parameter)) {
            self.require_type(value, accepted(parameter));
        }
        if parameter == Operand::Bool {
            let is_true = self.b.is_value(value, Value::TRUE);
            return self.b.convert(Conversion::ZeroExtend, Rep::Int32, is_true);
        }
        value
    }

    /// The call's value, after an exit if the form has declined.
    fn form_result(&mut self, form: &RuntimeCall, result: NodeId) -> NodeId {
        let unboxed = match form.result {
            Operand::None => return self.b.undefined(),
            Operand::Bool => self.b.is_not(result, 0),
            Operand::Value(given) if given.contains(Types::HOLE) => {
                self.exit_if_declined(form, result);
                match given - Types::HOLE {
                    Types::BOOLEAN => self.b.is_value(result, Value::TRUE),
                    Types::INT32 => self.b.custom(&UNBOX_INT32, 0, &[result]),
                    _ => result,
                }
            }
            _ => result,
        };
        self.b.boxed(unboxed)
    }

    fn exit_if_declined(&mut self, form: &RuntimeCall, result: NodeId) {
        let declined = self.b.has_type(result, types::HOLE);
        let accepted = self.b.not(declined);
        if !form.effects.can(Can::ACT) {
            return self.guard(accepted, Guess::QuickCase);
        }
        // An exit runs the call again, so the path that has had its effect must not even have one.
        let mut done = Label::default();
        self.b.goto_if(accepted, BranchHint::Likely, &mut done, &[]);
        self.exit(Guess::QuickCase);
        self.b.bind(done);
    }
}
