//! `toLocaleLowerCase` and `toLocaleUpperCase` (20.1.2).

use fanjet_builtins::{in_case, this_string};
use fanjet_runtime::{Args, Definition, JsResult, Member, Standard, StringBuilder, Value, Vm};
use icu_casemap::CaseMapper;

use crate::locale::{default_locale, locale_list};

pub const DEFINITIONS: &[Definition] = &[Definition::extend(
    Standard::StringPrototype,
    &[
        Member::method("toLocaleLowerCase", 0, transform_case::<false>),
        Member::method("toLocaleUpperCase", 0, transform_case::<true>),
    ],
)];

/// The languages that have rules of their own.
const SPECIAL: [&str; 5] = ["az", "el", "hy", "lt", "tr"];

/// 20.1.2.1 TransformCase
fn transform_case<const UPPER: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let string = this_string(vm, args)?;
    let requested = locale_list(vm, args.get(0))?;
    let id = &requested.first().unwrap_or(default_locale()).id;
    if !SPECIAL.contains(&id.language.as_str()) {
        return Ok(in_case::<UPPER>(vm, string)?.into());
    }
    // The text is copied as UTF-8, and so is its result.
    vm.ensure_room(string.len() * 8)?;
    let mapper = CaseMapper::new();
    let mut result = StringBuilder::new();
    let mut rest = char::decode_utf16(string.chars(vm).iter()).peekable();
    while rest.peek().is_some() {
        let text: String = std::iter::from_fn(|| rest.next_if(Result::is_ok)?.ok()).collect();
        result.push_str(&if UPPER {
            mapper.uppercase_to_string(&text, id)
        } else {
            mapper.lowercase_to_string(&text, id)
        });
        if let Some(Err(lone)) = rest.next() {
            result.push_unit(lone.unpaired_surrogate());
        }
        vm.poll()?;
    }
    Ok(result.finish(vm)?.into())
}
