//! `RegExp.$1` and the other static properties that describe the realm's latest match.

use std::ops::Range;

use fanjet_regexp::Captures;
use fanjet_runtime::regexp::LatestMatch;
use fanjet_runtime::{Args, JsResult, Member, Standard, Value, Vm};

use crate::support::incompatible_receiver;

pub const MEMBERS: &[Member] = &[
    Member::accessor("input", input, set_input),
    Member::accessor("$_", input, set_input),
    Member::getter("lastMatch", group::<0>),
    Member::getter("$&", group::<0>),
    Member::getter("lastParen", last_group),
    Member::getter("$+", last_group),
    Member::getter("leftContext", left_context),
    Member::getter("$`", left_context),
    Member::getter("rightContext", right_context),
    Member::getter("$'", right_context),
    Member::getter("$1", group::<1>),
    Member::getter("$2", group::<2>),
    Member::getter("$3", group::<3>),
    Member::getter("$4", group::<4>),
    Member::getter("$5", group::<5>),
    Member::getter("$6", group::<6>),
    Member::getter("$7", group::<7>),
    Member::getter("$8", group::<8>),
    Member::getter("$9", group::<9>),
];

fn latest(vm: &mut Vm, args: &Args) -> JsResult<fanjet_runtime::Gc<LatestMatch>> {
    if vm.is_standard(args.this, Standard::RegExp) {
        Ok(LatestMatch::of_realm(vm))
    } else {
        Err(incompatible_receiver(vm, args))
    }
}

fn input(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(latest(vm, args)?.data(vm).input.unwrap_or(vm.empty_string()).into())
}

fn set_input(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let latest = latest(vm, args)?;
    let input = args.get(0).to_string(vm)?;
    latest.data_mut(vm).input = Some(input);
    Ok(Value::UNDEFINED)
}

/// The part of the latest subject that `select` picks, given the groups and the subject's length.
fn part(vm: &mut Vm, args: &Args, select: fn(Captures, usize) -> Option<Range<usize>>) -> JsResult<Value> {
    let latest = latest(vm, args)?.data(vm);
    let part = latest.subject.and_then(|subject| Some((subject, select(latest.captures(), subject.len())?)));
    Ok(part.map_or(vm.empty_string(), |(subject, range)| subject.substring(vm, range)).into())
}

fn group<const INDEX: usize>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    part(vm, args, |captures, _| captures.group(INDEX))
}

fn last_group(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    part(vm, args, |captures, _| captures.group((captures.group_count() - 1).max(1)))
}

fn left_context(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    part(vm, args, |captures, _| Some(0..captures.range().start))
}

fn right_context(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    part(vm, args, |captures, length| Some(captures.range().end..length))
}
