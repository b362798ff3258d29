//! The property keys that every engine has ready.

use crate::{PropertyKey, Trace, Vm};

macro_rules! keys {
    ($(#[$doc:meta])* $table:ident, |$vm:ident, $text:ident| $make:expr; $($field:ident $name:literal)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[derive(Trace)]
        pub struct $table {
            $(#[doc = concat!("`", $name, "`")] pub $field: PropertyKey,)*
        }

        impl $table {
            pub(super) const UNSET: Self = Self { $($field: PropertyKey::NONE,)* };

            pub(super) fn new($vm: &mut Vm) -> Self {
                let mut make = |$text: &str| $make;
                Self { $($field: make($name),)* }
            }

            /// Each key with its name.
            pub fn iter(&self) -> impl Iterator<Item = (&'static str, PropertyKey)> + use<> {
                [$(($name, self.$field),)*].into_iter()
            }
        }
    };
}

keys! {
    /// Names that are used often. Any other can be given as text wherever a key is wanted.
    Names, |vm, text| vm.key(text);
    add "add" bigint "bigint" boolean "boolean" callee "callee" cause "cause" configurable "configurable"
    constructor "constructor" default "default" done "done" empty "" enumerable "enumerable" exec "exec"
    false_ "false" flags "flags" function "function" get "get" groups "groups" has "has" index "index"
    indices "indices" input "input" join "join" keys "keys" last_index "lastIndex" length "length" message "message"
    name "name" next "next" null "null" number "number" object "object" prototype "prototype" raw "raw"
    resolve "resolve" return_ "return" set "set" size "size" source "source" stack "stack" string "string"
    symbol "symbol" then "then" throw "throw" to_json "toJSON" to_string "toString" true_ "true"
    undefined "undefined" value "value" value_of "valueOf" writable "writable"

    fulfilled "fulfilled" reason "reason" rejected "rejected" status "status"

    apply "apply" construct "construct" define_property "defineProperty" delete_property "deleteProperty"
    get_own_property_descriptor "getOwnPropertyDescriptor" get_prototype_of "getPrototypeOf"
    is_extensible "isExtensible" own_keys "ownKeys" prevent_extensions "preventExtensions"
    set_prototype_of "setPrototypeOf"

    arguments_text "[object Arguments]" array_text "[object Array]" boolean_text "[object Boolean]"
    date_text "[object Date]" error_text "[object Error]" function_text "[object Function]" null_text "[object Null]"
    number_text "[object Number]" object_text "[object Object]" regexp_text "[object RegExp]"
    string_text "[object String]" undefined_text "[object Undefined]"
}

keys! {
    /// The well-known symbols (6.1.5.1), and the private names of hidden properties.
    Symbols, |vm, text| {
        let description = vm.new_string(text);
        let is_private = text.starts_with('#');
        let symbol = if is_private { vm.new_private_name(description) } else { vm.new_symbol(Some(description)) };
        PropertyKey::from(symbol)
    };
    async_dispose "Symbol.asyncDispose" async_iterator "Symbol.asyncIterator" dispose "Symbol.dispose"
    has_instance "Symbol.hasInstance" is_concat_spreadable "Symbol.isConcatSpreadable" iterator "Symbol.iterator"
    match_ "Symbol.match" match_all "Symbol.matchAll" replace "Symbol.replace" search "Symbol.search"
    species "Symbol.species" split "Symbol.split" to_primitive "Symbol.toPrimitive" to_string_tag "Symbol.toStringTag"
    unscopables "Symbol.unscopables" stack_frames "#stack" stack_text "#stackText"
    error_location "#location" iterated "#iterated" next_index "#nextIndex"
    iteration_mode "#iterationMode" iterated_map "#map" iterated_set "#set" iterated_entries "#entries"
    entries_passed "#passed" iterated_part "#part" iterated_string "#iteratedString" pattern "#pattern"
    first_prototype "#firstPrototype" helper_steps "#steps" helper_resume "#resume" helper_source "#source"
    is_unread "#isUnread"
}
