//! What `split` delegates to.

use std::ops::Range;

use fanjet_regexp::Flags;
use fanjet_runtime::{Args, JsResult, JsString, Object, Standard, Value, ValueList, Vm};

use super::exec::{advance, generic_exec, read_flags};
use super::{RegExp, this_object};

/// The most pieces that `split` may give.
pub fn split_limit(vm: &mut Vm, limit: Value) -> JsResult<usize> {
    Ok(limit.defined().map_or(Ok(u32::MAX), |limit| limit.to_uint32(vm))? as usize)
}

/// The pieces so far, and where the next one starts.
struct Pieces {
    subject: JsString,
    values: ValueList,
    limit: usize,
    start: usize,
}

impl Pieces {
    fn is_full(&self) -> bool {
        self.values.len() >= self.limit
    }

    fn cut(&mut self, vm: &mut Vm, separator: Range<usize>) {
        let piece = self.subject.substring(vm, self.start..separator.start.max(self.start));
        self.values.push(vm, piece);
        self.start = separator.end;
    }

    fn finish(mut self, vm: &mut Vm) -> Value {
        self.cut(vm, self.subject.len()..self.subject.len());
        self.values.truncate(self.limit);
        vm.new_array_from(&self.values).into()
    }
}

/// 22.2.6.14 RegExp.prototype\[Symbol.split]
pub fn split(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let subject = args.get(0).to_string(vm)?;
    let new_pieces = |limit| Pieces { subject, values: ValueList::new(), limit, start: 0 };
    if let Some(regexp) = RegExp::pristine(vm, args.this)
        && !regexp.flags(vm).contains(Flags::STICKY)
        && !args.get(1).is_object()
    {
        let pieces = new_pieces(split_limit(vm, args.get(1))?);
        return split_directly(vm, regexp, pieces);
    }
    let constructor = object.species_constructor(vm, Standard::RegExp)?;
    let (mut letters, flags) = read_flags(vm, object)?;
    if !flags.contains(Flags::STICKY) {
        let sticky = vm.unit_string(b'y'.into());
        letters = letters.concat(vm, sticky)?;
    }
    let splitter = constructor.construct(vm, &[args.this, letters.into()], constructor)?;
    let pieces = new_pieces(split_limit(vm, args.get(1))?);
    split_observably(vm, splitter, flags.is_unicode(), pieces)
}

/// Searches for each separator, where the specification tries one position at a time.
fn split_directly(vm: &mut Vm, regexp: RegExp, mut pieces: Pieces) -> JsResult<Value> {
    let subject = pieces.subject;
    let pattern = regexp.pattern();
    let unicode = regexp.flags(vm).is_unicode();
    if subject.is_empty() && pattern.search(vm, subject, 0)?.is_some() {
        pieces.limit = 0;
    }
    let mut from = 0;
    while from < subject.len() && !pieces.is_full() {
        vm.poll()?;
        let found = pattern.search(vm, subject, from)?;
        let Some(found) = found.filter(|found| found.range().start < subject.len()) else { break };
        if found.range().end == pieces.start {
            from = advance(vm, subject, from, unicode);
            continue;
        }
        pieces.cut(vm, found.range());
        found.push_groups(vm, &mut pieces.values, 1);
        from = pieces.start;
    }
    Ok(pieces.finish(vm))
}

fn split_observably(vm: &mut Vm, splitter: Object, unicode: bool, mut pieces: Pieces) -> JsResult<Value> {
    let subject = pieces.subject;
    if subject.is_empty() && !pieces.is_full() && generic_exec(vm, splitter, subject)?.is_some() {
        pieces.limit = 0;
    }
    let mut at = 0;
    while at < subject.len() && !pieces.is_full() {
        vm.poll()?;
        splitter.set(vm, vm.names.last_index, at)?;
        if let Some(result) = generic_exec(vm, splitter, subject)?
            && let end = (splitter.get(vm, vm.names.last_index)?.to_length(vm)? as usize).min(subject.len())
            && end != pieces.start
        {
            pieces.cut(vm, at..end);
            let length = if pieces.is_full() { 0 } else { result.length_of_array_like(vm)? };
            for index in (1..length).take(pieces.limit - pieces.values.len()) {
                let group = result.get(vm, index)?;
                pieces.values.push(vm, group);
                vm.poll()?;
            }
            at = end;
        } else {
            at = advance(vm, subject, at, unicode);
        }
    }
    Ok(pieces.finish(vm))
}
