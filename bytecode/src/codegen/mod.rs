//! Turns a resolved syntax tree into bytecode, in one pass.
//!
//! An expression is compiled into a destination register. If that register holds a variable, it is written once, by
//! the last instruction; any other destination may be used for partial results.

/// The place of a syntax node.
macro_rules! at {
    ($node:expr) => {{
        use oxc_span::GetSpan;
        $crate::codegen::builder::At::new($crate::scope::node!($node), $node.span())
    }};
}

mod assignment;
mod builder;
mod call;
mod class;
mod condition;
mod control;
mod deferred;
mod expression;
mod function;
mod generator;
mod iteration;
mod labels;
mod literal;
mod loops;
mod module;
mod pattern;
mod program;
mod reference;
mod self_hosted;
mod statement;
mod suspend;
mod using;
mod variable;

use std::sync::Arc;

use fanjet_typefeedback::{AstId, SiteKind, Slot};
use rustc_hash::FxHashSet;

use builder::{At, Builder};
use control::Control;
pub(crate) use deferred::generate_deferred;
use generator::Suspension;
pub(crate) use module::declared_names;

use crate::compile::Unit;
use crate::error::Problem;
use crate::parse::Parsed;
use crate::scope::{CaptureCache, EvalScopeCache, Name, ScopeId, Scopes, node};
use crate::{
    Constant, ConstantId, ErrorKind, Flavor, FunctionCode, Label, Literal, ModuleCode, NameId, Op, Reg, Regs,
    RuntimeFn, Source, Test, Text,
};

/// How much source text an error message quotes.
const MAX_QUOTE_LENGTH: usize = 60;

pub(crate) fn generate<'a>(
    source: &Arc<Source>,
    parsed: &Parsed<'a>,
    scopes: Scopes<'a>,
    unit: Unit<'_>,
) -> Result<(Arc<FunctionCode>, Option<ModuleCode>), Problem> {
    let program = parsed.program;
    let top = scopes.opened_by(node!(program)).ok_or_else(|| Problem::new("The program has no scope", program.span))?;
    let mut generator = Generator::new(source, parsed.node_count, scopes, top);
    generator.self_hosted = matches!(unit, Unit::SelfHosted(_));
    let body = generator.program(program, top, unit);
    let module = match unit {
        Unit::Module => Some(generator.module_record(program, top, body.clone())),
        _ => None,
    };
    generator.problem.map_or(Ok((body, module)), Err)
}

struct Generator<'a> {
    source: Arc<Source>,
    scopes: Scopes<'a>,
    scope: ScopeId,
    b: Builder,
    f: FunctionState,
    /// By binding: its register, while its scope is open.
    registers: Vec<Reg>,
    /// By node: how many feedback sites it has, which is the role of its next.
    site_counts: Vec<u32>,
    eval_scopes: EvalScopeCache,
    captures: CaptureCache,
    self_hosted: bool,
    problem: Option<Problem>,
}

/// What is open in the function being generated.
struct FunctionState {
    name: Text,
    label: Option<Text>,
    flavor: Flavor,
    strict: bool,
    /// How many contexts are in the chain that the function closes over.
    outer_contexts: u32,
    /// The first of that chain.
    outer_context: Reg,
    contexts: Vec<(ScopeId, Reg)>,
    controls: Vec<Control>,
    /// Where `return` puts its value and jumps, if there is more to do than to return.
    epilogue: Option<(Reg, Label)>,
    /// The async generator object, or the state of an async call.
    generator: Reg,
    /// The resume points of a generator's body.
    suspensions: Vec<Suspension>,
    /// The call that the innermost `await` is about to generate as its operand.
    awaited_call: Option<oxc_span::Span>,
    /// The completion value of a script or `eval`.
    completion: Option<Reg>,
    /// The list that `using` adds to.
    resources: Option<Reg>,
    /// Where the optional chain being generated goes when it meets a nullish value.
    chain_exit: Option<Label>,
    /// The value so far of the chain of operators being generated in pieces.
    chain_value: Reg,
    this_properties: FxHashSet<Name>,
    /// The scope of the parameters, and the `arguments` object that mirrors them, once it does.
    mirror: Option<(ScopeId, Reg)>,
}

impl FunctionState {
    fn new(name: Text, flavor: Flavor, strict: bool, outer_contexts: u32) -> Self {
        Self {
            name,
            label: None,
            flavor,
            strict,
            outer_contexts,
            outer_context: Reg::CONTEXT,
            contexts: Vec::new(),
            controls: Vec::new(),
            epilogue: None,
            mirror: None,
            generator: Reg::CALLEE,
            suspensions: Vec::new(),
            awaited_call: None,
            completion: None,
            resources: None,
            chain_exit: None,
            chain_value: Reg::CALLEE,
            this_properties: FxHashSet::default(),
        }
    }
}

/// An argument of a runtime operation.
#[derive(Clone, Copy)]
enum Arg {
    Reg(Reg),
    Int(i32),
    Bool(bool),
    /// The name as a string.
    Name(Name),
}

impl From<Reg> for Arg {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg)
    }
}

impl From<ConstantId> for Arg {
    fn from(constant: ConstantId) -> Self {
        Self::Int(constant.0 as i32)
    }
}

impl<'a> Generator<'a> {
    fn new(source: &Arc<Source>, node_count: u32, scopes: Scopes<'a>, scope: ScopeId) -> Self {
        Self {
            source: source.clone(),
            registers: vec![Reg::CALLEE; scopes.binding_count()],
            site_counts: vec![0; node_count as usize + 1],
            scopes,
            scope,
            b: Builder::default(),
            f: FunctionState::new(Text::default(), Flavor::Plain, false, 0),
            eval_scopes: EvalScopeCache::default(),
            captures: CaptureCache::default(),
            self_hosted: false,
            problem: None,
        }
    }

    fn refuse(&mut self, message: &str, at: At) {
        self.problem.get_or_insert_with(|| Problem::new(message, at.span));
    }

    /// Frees the registers that `generate` takes.
    fn with_temps<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.b.mark();
        let result = generate(self);
        self.b.release(mark);
        result
    }

    /// Adds a feedback site to a node, which becomes the place of the next instructions.
    fn site(&mut self, at: At, kind: SiteKind) -> Slot {
        self.b.at = at;
        let count = &mut self.site_counts[at.node as usize];
        *count += 1;
        self.b.sites.add(AstId::new(at.node, *count - 1), kind)
    }

    fn name_id(&mut self, name: Name) -> NameId {
        *self.b.name_ids.entry(name).or_insert_with(|| {
            self.b.names.push(self.scopes.names.text(name));
            NameId(self.b.names.len() as u32 - 1)
        })
    }

    fn string_constant(&mut self, string: Name) -> ConstantId {
        *self.b.string_ids.entry(string).or_insert_with(|| {
            self.b.constants.push(Constant::String(self.scopes.names.text(string)));
            ConstantId(self.b.constants.len() as u32 - 1)
        })
    }

    fn load_string(&mut self, string: Name, dst: Reg) {
        let constant = self.string_constant(string);
        self.b.emit(Op::LoadConstant { dst, constant });
    }

    fn load_constant(&mut self, constant: Constant, dst: Reg) {
        let constant = self.b.constant(constant);
        self.b.emit(Op::LoadConstant { dst, constant });
    }

    fn load_literal(&mut self, literal: Literal, dst: Reg) {
        self.b.emit(Op::LoadLiteral { literal, dst });
    }

    fn load_bool(&mut self, value: bool, dst: Reg) {
        self.load_literal(if value { Literal::True } else { Literal::False }, dst);
    }

    fn load_int(&mut self, value: i32, dst: Reg) {
        self.b.emit(Op::LoadInt { dst, value });
    }

    /// A new register that holds `undefined`.
    fn undefined(&mut self) -> Reg {
        let reg = self.b.temp();
        self.load_literal(Literal::Undefined, reg);
        reg
    }

    fn load_named(&mut self, object: Reg, name: Name, dst: Reg, at: At) {
        let name = self.name_id(name);
        let slot = self.site(at, SiteKind::Load);
        self.b.emit(Op::LoadNamed { dst, object, name, slot });
    }

    fn load_keyed(&mut self, object: Reg, key: Reg, dst: Reg, at: At) {
        let slot = self.site(at, SiteKind::KeyedLoad);
        self.b.emit(Op::LoadKeyed { dst, object, key, slot });
    }

    fn call_method(&mut self, callee: Reg, this: Reg, args: Regs, dst: Reg, at: At) {
        let slot = self.site(at, SiteKind::Call);
        self.b.emit(Op::CallMethod { dst, callee, this, args, slot });
    }

    fn jump_if(&mut self, test: Test, when: bool, src: Reg, target: Label) {
        let slot = self.site(self.b.at, SiteKind::Test);
        self.b.emit(match (test, when) {
            (Test::Truthy, true) => Op::JumpIfTrue { src, target, slot },
            (Test::Truthy, false) => Op::JumpIfFalse { src, target, slot },
            _ => Op::JumpIf { test, when, src, target, slot },
        });
    }

    /// Runs what `generate` makes only if `test(src) == when`.
    fn only_if(&mut self, test: Test, when: bool, src: Reg, generate: impl FnOnce(&mut Self)) {
        let skip = self.b.label();
        self.jump_if(test, !when, src, skip);
        self.with_temps(generate);
        self.b.bind(skip);
    }

    /// Runs what `then` makes if `test(src)`, and else what `otherwise` makes.
    fn either(&mut self, test: Test, src: Reg, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let end = self.b.label();
        self.only_if(test, true, src, |g| {
            then(g);
            g.b.jump(end);
        });
        self.with_temps(otherwise);
        self.b.bind(end);
    }

    fn throw_error(&mut self, kind: ErrorKind, message: &str, at: At) {
        let message = self.scopes.names.intern_copy(message);
        let message = self.string_constant(message);
        self.b.at = at;
        self.b.emit(Op::ThrowError { kind, message });
    }

    /// Throws a TypeError unless `test(src) == expected`.
    fn require(&mut self, test: Test, expected: bool, src: Reg, message: &str, at: At) {
        self.only_if(test, !expected, src, |g| g.throw_error(ErrorKind::Type, message, at));
    }

    fn runtime(&mut self, function: RuntimeFn, arguments: &[Arg], dst: Reg) {
        self.with_temps(|g| {
            let args = match arguments {
                [Arg::Reg(only)] => Regs::from(*only),
                _ => g.b.temps(arguments.len()),
            };
            for (&argument, reg) in arguments.iter().zip(args.iter()) {
                match argument {
                    Arg::Reg(src) => g.b.mov(reg, src),
                    Arg::Int(value) => g.load_int(value, reg),
                    Arg::Bool(value) => g.load_bool(value, reg),
                    Arg::Name(name) => g.load_string(name, reg),
                }
            }
            g.b.emit(Op::Runtime { function, dst, args });
        });
    }

    /// Runs a runtime operation whose result is of no use.
    fn runtime_effect(&mut self, function: RuntimeFn, arguments: &[Arg]) {
        self.with_temps(|g| {
            let ignored = g.b.temp();
            g.runtime(function, arguments, ignored);
        });
    }

    /// The source of an expression, for an error message.
    fn quote(&self, at: At) -> &str {
        let text = self.source.slice(at.span);
        if text.len() > MAX_QUOTE_LENGTH || text.contains('\n') || self.self_hosted { "The value" } else { text }
    }
}

/// The code units of a literal's value. With `lone_surrogates`, the parser spells each as U+FFFD and four hex digits.
fn literal_text(value: &str, lone_surrogates: bool) -> Text {
    if !lone_surrogates {
        return Text::from(value);
    }
    let mut parts = value.split('\u{FFFD}');
    let mut units: Vec<u16> = parts.next().unwrap_or_default().encode_utf16().collect();
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(4)) {
        units.extend(u16::from_str_radix(digits, 16));
        units.extend(rest.encode_utf16());
    }
    Text::from_units(&units)
}
