//! Takes one line of a printed graph apart.

use crate::{Op, Rep};

pub(super) enum Line<'a> {
    Heading(Heading<'a>),
    Instruction(Instruction<'a>),
}

/// `b3: merge from b1, b2`
pub(super) struct Heading<'a> {
    pub name: &'a str,
    /// None for the entry, and for a side of a branch.
    pub head: Option<Op>,
    pub predecessors: Vec<&'a str>,
}

/// `name: rep = mnemonic[parameters] operands -> targets`
pub(super) struct Instruction<'a> {
    pub name: Option<&'a str>,
    pub rep: Option<Rep>,
    pub mnemonic: &'a str,
    pub parameters: &'a str,
    pub operands: Vec<&'a str>,
    pub targets: Vec<&'a str>,
}

/// None for a line with nothing but a comment.
pub(super) fn read(text: &str) -> Result<Option<Line<'_>>, String> {
    let text = text.split_once("//").map_or(text, |(code, _)| code).trim();
    Ok(match text.split_once(':') {
        _ if text.is_empty() => None,
        Some((name, rest)) if !text.contains('=') => Some(Line::Heading(heading(name, rest.trim())?)),
        _ => Some(Line::Instruction(instruction(text)?)),
    })
}

fn heading<'a>(name: &'a str, rest: &'a str) -> Result<Heading<'a>, String> {
    let (head, predecessors) = match rest.split_once(" from ") {
        Some(("merge", predecessors)) => (Some(Op::Merge), predecessors),
        Some(("loop", predecessors)) => (Some(Op::Loop), predecessors),
        _ if rest.is_empty() => (None, ""),
        _ if rest == "default" => (Some(Op::Default), ""),
        _ => match rest.strip_prefix("case ").map(str::parse) {
            Some(Ok(value)) => (Some(Op::Case(value)), ""),
            _ => return Err("expected `merge from`, `loop from`, `default`, or `case` and an integer".into()),
        },
    };
    Ok(Heading { name, head, predecessors: list(predecessors) })
}

fn instruction(text: &str) -> Result<Instruction<'_>, String> {
    let (result, text) = match text.split_once('=') {
        Some((result, rest)) => (Some(result.trim()), rest.trim()),
        None => (None, text),
    };
    let (name, rep) = match result.and_then(|result| result.split_once(':')) {
        Some((name, rep)) => (Some(name), Some(representation(rep.trim())?)),
        None => (result, None),
    };
    let (text, targets) = text.split_once("->").unwrap_or((text, ""));
    let (mnemonic, rest) = text.split_at(text.find(['[', ' ']).unwrap_or(text.len()));
    let (parameters, operands) = match rest.strip_prefix('[') {
        Some(rest) => rest.split_once(']').ok_or("expected `]`")?,
        None => ("", rest),
    };
    Ok(Instruction { name, rep, mnemonic, parameters, operands: list(operands), targets: list(targets) })
}

fn list(text: &str) -> Vec<&str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect()
}

fn representation(name: &str) -> Result<Rep, String> {
    let all = [Rep::Bool, Rep::Int32, Rep::Word, Rep::Float64, Rep::Tagged];
    by_name(all, name).ok_or_else(|| format!("there is no representation {name}"))
}

/// The one of `all` that prints as `name`.
pub(super) fn by_name<T: std::fmt::Debug>(all: impl IntoIterator<Item = T>, name: &str) -> Option<T> {
    all.into_iter().find(|item| format!("{item:?}") == name)
}

pub(super) fn hexadecimal(text: &str) -> Option<u64> {
    u64::from_str_radix(text.strip_prefix("0x")?, 16).ok()
}

/// The representation and bits of a constant.
pub(super) fn constant(text: &str) -> Option<(Rep, u64)> {
    if let Ok(bit) = text.parse::<bool>() {
        Some((Rep::Bool, bit.into()))
    } else if let Ok(int) = text.parse::<i32>() {
        Some((Rep::Int32, int as u64))
    } else if let Some(tagged) = text.strip_prefix('#') {
        Some((Rep::Tagged, hexadecimal(tagged)?))
    } else if let Some(word) = hexadecimal(text) {
        Some((Rep::Word, word))
    } else {
        Some((Rep::Float64, text.parse::<f64>().ok()?.to_bits()))
    }
}
