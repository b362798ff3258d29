//! The operator that a mnemonic and its parameters name.

use std::str::FromStr;

use fanjet_typefeedback::{CallFrequency, Word};

use super::Vocabulary;
use super::line::{Instruction, by_name, hexadecimal};
use crate::exits::{CHOICE, choice_layout};
use crate::{
    BranchHint, CallInfo, Condition, Conversion, Field, FloatOp, FloatUnary, FrameInfo, Graph, IntOp, LayoutId, Op,
    Operator, Rep, TypeBits,
};

/// More parameters than any calling convention is asked to pass.
const MAX_PARAMETERS: u32 = 256;

pub(super) fn read(instruction: &Instruction, vocabulary: &Vocabulary, graph: &mut Graph) -> Result<Op, String> {
    let Instruction { mnemonic, parameters, .. } = *instruction;
    if (mnemonic, parameters) == ("ObjectState", CHOICE) {
        return Ok(Op::ObjectState(graph.add_layout(choice_layout(instruction.operands.len() / 2))));
    }
    let op = machine_operator(mnemonic, instruction.rep).or_else(|| other(mnemonic, parameters, vocabulary, graph));
    op.ok_or_else(|| match parameters {
        "" => format!("there is no operator {mnemonic}"),
        _ => format!("there is no operator {mnemonic}[{parameters}]"),
    })
}

fn machine_operator(mnemonic: &str, rep: Option<Rep>) -> Option<Op> {
    let binary = match rep {
        Some(Rep::Float64) => by_name(FloatOp::ALL, mnemonic).map(Op::Float),
        _ => by_name(IntOp::ALL, mnemonic).map(Op::Int),
    };
    let plain = [
        Op::Goto,
        Op::Switch,
        Op::Catch,
        Op::Return,
        Op::Unwind,
        Op::Exit,
        Op::Guard,
        Op::Checkpoint,
        Op::Phi,
        Op::LeadingZeros,
        Op::SwapBytes,
        Op::Not,
        Op::Select,
        Op::Barrier,
        Op::ExitState,
    ];
    binary
        .or_else(|| by_name(IntOp::ALL, mnemonic.strip_prefix("Checked")?).map(Op::Checked))
        .or_else(|| by_name(FloatUnary::ALL, mnemonic).map(Op::FloatUnary))
        .or_else(|| by_name(Condition::ALL, mnemonic).map(Op::Compare))
        .or_else(|| by_name(Conversion::ALL, mnemonic).map(Op::Convert))
        .or_else(|| by_name(plain, mnemonic))
}

fn other(mnemonic: &str, parameters: &str, vocabulary: &Vocabulary, graph: &mut Graph) -> Option<Op> {
    // A second number that is zero is not printed.
    let (first, second) = parameters.split_once('/').unwrap_or((parameters, "0"));
    Some(match mnemonic {
        "Branch" if parameters == "unlikely" => Op::Branch(BranchHint::Unlikely),
        "Branch" => Op::Branch(BranchHint::None),
        "Parameter" => Op::Parameter(number(parameters).filter(|&index| index < MAX_PARAMETERS)?),
        "VirtualObject" => Op::VirtualObject(number(parameters)?),
        "StackSlot" => Op::StackSlot(number(first)?, number(second)?),
        "HasType" => Op::HasType(TypeBits(hexadecimal(parameters)?.try_into().ok()?)),
        "Proof" => Op::Proof(vocabulary.claims.iter().find(|claim| claim.name == parameters)?),
        "Load" => Op::Load(field(parameters, vocabulary)?),
        "Read" => Op::Read(field(parameters, vocabulary)?),
        "Store" => Op::Store(field(parameters, vocabulary)?),
        "LoadElement" => Op::LoadElement(field(parameters, vocabulary)?),
        "StoreElement" => Op::StoreElement(field(parameters, vocabulary)?),
        "Allocate" => Op::Allocate(layout(parameters, vocabulary, graph)?),
        "ObjectState" => Op::ObjectState(layout(parameters, vocabulary, graph)?),
        "CreateClosure" => Op::CreateClosure(layout(first, vocabulary, graph)?, Word(number(second)?)),
        "Call" => Op::Call(call(parameters)?),
        "Construct" => Op::Construct(call(parameters)?),
        "CallNative" => Op::CallNative(operator(parameters, vocabulary)?),
        "FrameState" => {
            let (inlining, position) = first.split_once('@')?;
            Op::FrameState(FrameInfo {
                inlining: number(inlining)?,
                position: number(position)?,
                resume: number(second)?,
            })
        }
        _ if parameters.is_empty() => Op::Custom(operator(mnemonic, vocabulary)?, 0),
        _ => Op::Custom(operator(mnemonic, vocabulary)?, number(parameters)?),
    })
}

fn number<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

fn field(text: &str, vocabulary: &Vocabulary) -> Option<Field> {
    let (name, offset) = text.rsplit_once('+')?;
    let field = vocabulary.fields.iter().find(|field| field.name == name)?;
    Some(Field { offset: number(offset)?, ..*field })
}

fn layout(name: &str, vocabulary: &Vocabulary, graph: &mut Graph) -> Option<LayoutId> {
    Some(graph.add_layout(vocabulary.layouts.iter().find(|layout| layout.name == name)?.clone()))
}

fn operator(name: &str, vocabulary: &Vocabulary) -> Option<&'static Operator> {
    vocabulary.operators.iter().copied().find(|operator| operator.name == name)
}

fn call(text: &str) -> Option<CallInfo> {
    let frequency = match text.strip_prefix("frequency ")? {
        "unknown" => CallFrequency::UNKNOWN,
        known => CallFrequency::new(number(known)?),
    };
    Some(CallInfo { frequency, site: 0 })
}
