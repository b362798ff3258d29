//! Replacing what a pattern or a plain string matched.

use std::ops::Range;

use fanjet_regexp::Flags;
use fanjet_runtime::regexp::{Match, named_groups};
use fanjet_runtime::{Args, Chars, Function, JsResult, JsString, Object, StringBuilder, Value, ValueList, Vm};

use super::exec::{find, for_each_match, generic_exec, read_flags, step_past};
use super::{RegExp, this_object};
use crate::string::search::index_of;

/// A shorter stretch of the subject is cheaper to copy than to link to.
const MIN_SHARED_LENGTH: usize = 256;

/// A match to replace.
pub enum Found<'a> {
    /// From the matcher. No strings are made for its groups unless a function wants them.
    Ranges(&'a Match),
    /// From a script, or from a search for a plain string. Each group is a string or undefined.
    Values { matched: JsString, position: usize, groups: &'a [Value] },
}

impl Found<'_> {
    #[inline]
    fn position_and_length(&self) -> (usize, usize) {
        match *self {
            Self::Ranges(found) => (found.range().start, found.range().len()),
            Self::Values { matched, position, .. } => (position, matched.len()),
        }
    }

    /// Counts the whole match as group 0.
    #[inline]
    fn group_count(&self, vm: &Vm) -> usize {
        match self {
            Self::Ranges(found) => found.captures(vm).group_count(),
            Self::Values { groups, .. } => groups.len() + 1,
        }
    }

    #[inline]
    fn group(&self, vm: &mut Vm, index: usize) -> Value {
        match *self {
            Self::Ranges(found) => found.group(vm, index),
            Self::Values { matched, groups, .. } => index.checked_sub(1).map_or(matched.into(), |index| groups[index]),
        }
    }

    /// The string that holds a group's text, and where.
    fn group_text(&self, vm: &mut Vm, index: usize) -> Option<(JsString, Range<usize>)> {
        match self {
            Self::Ranges(found) => Some((found.subject, found.captures(vm).group(index)?)),
            Self::Values { .. } => self.group(vm, index).as_string().map(|text| (text, 0..text.len())),
        }
    }
}

fn chars_of<'a>(vm: &mut Vm, text: &'a Option<(JsString, Range<usize>)>) -> Option<Chars<'a>> {
    let (string, range) = text.as_ref()?;
    Some(string.chars(vm).slice(range.clone()))
}

#[derive(Clone, Copy)]
enum Replacement {
    Function(Function),
    /// Text with no `$` in it.
    Plain(JsString),
    Template(JsString),
    /// Text that has yet to be searched for a `$`. Many replacements find no match.
    Text(JsString),
}

/// What has been made of the part of the subject that has been dealt with.
enum Progress {
    Unchanged,
    /// One match, which starts here, is to become this text. Most replacements get no further, and need no builder.
    Once(usize, JsString),
    Building(StringBuilder),
}

/// Builds a copy of a string in which each match is replaced.
pub struct Replacer {
    subject: JsString,
    replacement: Replacement,
    progress: Progress,
    /// The length of the start of the subject that comes before what is being built, and is not copied into it.
    shared_start: usize,
    /// How much of the subject has been dealt with.
    consumed: usize,
}

impl Replacer {
    /// `replacement` is a function, or is converted to a template.
    #[inline]
    pub fn new(vm: &mut Vm, subject: JsString, replacement: Value) -> JsResult<Self> {
        let replacement = match replacement.as_function() {
            Some(function) => Replacement::Function(function),
            None => Replacement::Text(replacement.to_string(vm)?),
        };
        Ok(Self { subject, replacement, progress: Progress::Unchanged, shared_start: 0, consumed: 0 })
    }

    /// Replaces one match. One that overlaps an earlier match is evaluated, but left out.
    #[inline]
    pub fn replace(&mut self, vm: &mut Vm, found: &Found, named: Value) -> JsResult<()> {
        let (position, length) = found.position_and_length();
        let subject = self.subject;
        let overlaps = position < self.consumed;
        if let Replacement::Text(text) = self.replacement {
            let is_plain = index_of(text.chars(vm), Chars::Latin1(b"$"), 0).is_none();
            self.replacement = if is_plain { Replacement::Plain(text) } else { Replacement::Template(text) };
        }
        let text = match self.replacement {
            Replacement::Function(function) => call_replacer(vm, function, subject, found, named)?,
            // A template needs `named` to be convertible to an object, even if it has no `$`.
            Replacement::Plain(text) if !named.is_null() => text,
            Replacement::Plain(template) | Replacement::Template(template) | Replacement::Text(template) => {
                if overlaps {
                    return expand(vm, &mut StringBuilder::new(), template, subject, found, named);
                }
                let result = self.build_up_to(vm, position)?;
                expand(vm, result, template, subject, found, named)?;
                self.consumed = position + length;
                return Ok(());
            }
        };
        if !overlaps {
            match self.progress {
                Progress::Unchanged => self.progress = Progress::Once(position, text),
                _ => self.build_up_to(vm, position)?.push_string(vm, text)?,
            }
            self.consumed = position + length;
        }
        vm.poll()
    }

    /// The builder, once it has all that comes before `position`.
    #[inline]
    fn build_up_to(&mut self, vm: &mut Vm, position: usize) -> JsResult<&mut StringBuilder> {
        let subject = self.subject;
        match self.progress {
            Progress::Unchanged => {
                self.progress = Progress::Building(self.start_building(vm, position));
                self.consumed = position;
            }
            Progress::Once(start, text) => {
                let mut result = self.start_building(vm, start);
                result.push_string(vm, text)?;
                self.progress = Progress::Building(result);
            }
            Progress::Building(_) => {}
        }
        let Progress::Building(result) = &mut self.progress else { unreachable!("there is a builder by now") };
        result.push_chars(subject.chars(vm).slice(self.consumed.min(position)..position));
        Ok(result)
    }

    /// A builder for a result whose first match is at `position`.
    fn start_building(&mut self, vm: &mut Vm, position: usize) -> StringBuilder {
        let subject = self.subject;
        let mut result =
            StringBuilder::with_capacity((subject.len() + subject.len() / 4 + 32).min(4 * MIN_SHARED_LENGTH));
        if self.is_worth_sharing(position) {
            self.shared_start = position;
        }
        result.push_chars(subject.chars(vm).slice(self.shared_start..position));
        result
    }

    /// Sharing most of the subject keeps a loop linear that takes a little off a long string each time.
    fn is_worth_sharing(&self, length: usize) -> bool {
        length >= MIN_SHARED_LENGTH.max(self.subject.len() / 2)
    }

    /// The resulting string.
    #[inline]
    pub fn finish(&mut self, vm: &mut Vm) -> JsResult<Value> {
        let subject = self.subject;
        let end = self.consumed.min(subject.len());
        match self.progress {
            Progress::Unchanged => Ok(subject.into()),
            Progress::Once(start, text) if subject.len() + text.len() < MIN_SHARED_LENGTH => {
                let chars = subject.chars(vm);
                let pieces = [chars.slice(0..start), text.chars(vm), chars.slice(end..chars.len())];
                Ok(vm.string_from_pieces(pieces).into())
            }
            _ => self.finish_building(vm, end..subject.len()),
        }
    }

    fn finish_building(&mut self, vm: &mut Vm, rest: Range<usize>) -> JsResult<Value> {
        let subject = self.subject;
        let shares_rest = self.is_worth_sharing(rest.len());
        let result = self.build_up_to(vm, rest.start)?;
        let mut whole = if shares_rest {
            let rest = subject.substring(vm, rest);
            result.finish(vm)?.concat(vm, rest)?
        } else {
            result.push_chars(subject.chars(vm).slice(rest));
            result.finish(vm)?
        };
        if self.shared_start > 0 {
            whole = subject.substring(vm, 0..self.shared_start).concat(vm, whole)?;
        }
        Ok(whole.into())
    }
}

/// What `function` gives for a match, as a string.
fn call_replacer(
    vm: &mut Vm,
    function: Function,
    subject: JsString,
    found: &Found,
    named: Value,
) -> JsResult<JsString> {
    let mut arguments = ValueList::new();
    for index in 0..found.group_count(vm) {
        let group = found.group(vm, index);
        arguments.push(vm, group);
    }
    arguments.push(vm, found.position_and_length().0);
    arguments.push(vm, subject);
    if !named.is_undefined() {
        arguments.push(vm, named);
    }
    function.call(vm, Value::UNDEFINED, &arguments)?.to_string(vm)
}

/// 22.1.3.19.1 GetSubstitution
fn expand(
    vm: &mut Vm,
    result: &mut StringBuilder,
    template: JsString,
    subject: JsString,
    found: &Found,
    named: Value,
) -> JsResult<()> {
    let template = template.chars(vm);
    let subject = subject.chars(vm);
    let (position, length) = found.position_and_length();
    let byte = |index| template.get(index).and_then(|unit| u8::try_from(unit).ok());
    let digit = |index| byte(index).filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0'));
    let named = if named.is_undefined() { None } else { Some(named.to_object(vm)?) };
    let mut at = 0;
    while at < template.len() {
        // Holds the string that `text` borrows from.
        let holder;
        let itself = Some(template.slice(at..at + 1));
        let (text, next) = match (byte(at), byte(at + 1)) {
            (Some(b'$'), Some(b'$')) => (itself, at + 2),
            (Some(b'$'), Some(b'&')) => {
                holder = found.group_text(vm, 0);
                (chars_of(vm, &holder), at + 2)
            }
            (Some(b'$'), Some(b'`')) => (Some(subject.slice(0..position)), at + 2),
            (Some(b'$'), Some(b'\'')) => {
                (Some(subject.slice(subject.len().min(position + length)..subject.len())), at + 2)
            }
            (Some(b'$'), Some(first @ b'0'..=b'9')) => {
                let one = usize::from(first - b'0');
                let two = digit(at + 2).map(|second| one * 10 + second).filter(|&two| two < found.group_count(vm));
                match two.map_or((one, at + 2), |two| (two, at + 3)) {
                    (index, next) if (1..found.group_count(vm)).contains(&index) => {
                        holder = found.group_text(vm, index);
                        (chars_of(vm, &holder), next)
                    }
                    _ => (itself, at + 1),
                }
            }
            (Some(b'$'), Some(b'<')) => {
                match named.and_then(|named| Some((named, index_of(template, Chars::Latin1(b">"), at)?))) {
                    Some((named, end)) => {
                        let name = vm.key_from_chars(template.slice(at + 2..end));
                        let group = named.get(vm, name)?.defined().map(|group| group.to_string(vm)).transpose()?;
                        holder = group.map(|group| (group, 0..group.len()));
                        (chars_of(vm, &holder), end + 1)
                    }
                    None => (itself, at + 1),
                }
            }
            _ => {
                let end = (at + 1..template.len()).find(|&index| byte(index) == Some(b'$')).unwrap_or(template.len());
                (Some(template.slice(at..end)), end)
            }
        };
        if let Some(text) = text {
            result.check_room(vm, text.len())?;
            result.push_chars(text);
        }
        at = next;
        vm.poll()?;
    }
    Ok(())
}

/// 22.2.6.11 RegExp.prototype\[Symbol.replace]
pub fn replace(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let object = this_object(vm, args)?;
    let subject = args.get(0).to_string(vm)?;
    let mut replacer = Replacer::new(vm, subject, args.get(1))?;
    match RegExp::pristine(vm, args.this) {
        Some(regexp) => replace_directly(vm, regexp, &mut replacer)?,
        None => replace_observably(vm, object, &mut replacer)?,
    }
    replacer.finish(vm)
}

/// The same for a pristine `regexp`, and a `replacement` whose conversion runs no script.
pub fn replace_plainly(vm: &mut Vm, regexp: RegExp, subject: JsString, replacement: Value) -> JsResult<Value> {
    let mut replacer = Replacer::new(vm, subject, replacement)?;
    replace_directly(vm, regexp, &mut replacer)?;
    replacer.finish(vm)
}

#[inline(always)]
fn replace_directly(vm: &mut Vm, regexp: RegExp, replacer: &mut Replacer) -> JsResult<()> {
    let subject = replacer.subject;
    let pattern = regexp.pattern();
    let mut replace = |vm: &mut Vm, found: &Match| {
        let named = named_groups(vm, pattern, |vm, index| found.group(vm, index));
        replacer.replace(vm, &Found::Ranges(found), named)
    };
    if regexp.flags(vm).contains(Flags::GLOBAL) {
        return for_each_match(vm, regexp, subject, replace);
    }
    find(vm, regexp, subject)?.map_or(Ok(()), |found| replace(vm, &found))
}

fn replace_observably(vm: &mut Vm, regexp: Object, replacer: &mut Replacer) -> JsResult<()> {
    let subject = replacer.subject;
    let flags = read_flags(vm, regexp)?.1;
    if flags.contains(Flags::GLOBAL) {
        regexp.set(vm, vm.names.last_index, Value::int(0))?;
    }
    let mut results = ValueList::new();
    while let Some(result) = generic_exec(vm, regexp, subject)? {
        results.push(vm, result);
        if !flags.contains(Flags::GLOBAL) {
            break;
        }
        step_past(vm, regexp, result, subject, flags.is_unicode())?;
    }
    for result in results.iter().filter_map(|result| result.as_object()) {
        let length = result.length_of_array_like(vm)?;
        let matched = result.get(vm, 0_u32)?.to_string(vm)?;
        let position = (result.get(vm, vm.names.index)?.to_integer_or_infinity(vm)? as usize).min(subject.len());
        let mut groups = ValueList::new();
        for index in 1..length {
            let group = result.get(vm, index)?;
            let group = if group.is_undefined() { group } else { group.to_string(vm)?.into() };
            groups.push(vm, group);
            vm.poll()?;
        }
        let named = result.get(vm, vm.names.groups)?;
        replacer.replace(vm, &Found::Values { matched, position, groups: &groups }, named)?;
    }
    Ok(())
}
