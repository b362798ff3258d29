//! Running a pattern. What follows a match builds from the realm's latest one, with no script in between.

use fanjet_regexp::Flags;

use crate::abi::{Effects, Types, runtime_call};
use crate::regexp::{Pattern, group_text, match_array, search_unless_interrupted};
use crate::{Array, Gc, JsString, Value, Vm};

/// Gives twice the new `lastIndex`, plus 1 if there is a match. It gives -1, and has no effect, if the search needs the
/// built-in: for an interrupt, an error or an odd `lastIndex`. To run it again changes nothing.
#[runtime_call(Effects::ACTS)]
fn run_pattern(vm: &mut Vm, pattern: Gc<Pattern>, subject: JsString, last_index: u32) -> i32 {
    if last_index as usize > JsString::MAX_LENGTH {
        return -1;
    }
    let resumes = pattern.data(vm).regex.flags().intersects(Flags::GLOBAL | Flags::STICKY);
    let from = if resumes { last_index as usize } else { 0 };
    let Ok(end) = search_unless_interrupted(vm, pattern, subject, from) else { return -1 };
    let next = if resumes { end.unwrap_or(0) as i32 } else { last_index as i32 };
    2 * next + i32::from(end.is_some())
}

#[runtime_call(Effects::ALLOCATES)]
fn latest_match_array(vm: &mut Vm, pattern: Gc<Pattern>, subject: JsString) -> Array {
    match_array(vm, pattern, subject)
}

#[runtime_call(Effects::ALLOCATES, gives = Types::STRING.union(Types::UNDEFINED))]
fn latest_group(vm: &mut Vm, pattern: Gc<Pattern>, subject: JsString, index: u32) -> Value {
    let range = pattern.latest(vm).captures().group(index as usize);
    group_text(vm, subject, range)
}

#[runtime_call(Effects::READS)]
fn latest_match_start(vm: &mut Vm, pattern: Gc<Pattern>) -> i32 {
    pattern.latest(vm).captures().range().start as i32
}
