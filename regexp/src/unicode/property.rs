//! The members of `\p{…}`.

use icu_properties::props::{BasicEmoji, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, EmojiSetData, PropertyParser};

use crate::char_set::{CharSet, MAX_CODE_POINT};

/// The code points that have a property, or `None` if the property is unknown.
pub fn code_points(name: &str, value: Option<&str>) -> Option<CharSet> {
    let categories = CodePointMapData::<GeneralCategory>::new();
    let script = || PropertyParser::<Script>::new().get_strict(value?);
    Some(match name {
        "General_Category" | "gc" => categories
            .iter_ranges_for_group(PropertyParser::<GeneralCategoryGroup>::new().get_strict(value?)?)
            .collect(),
        "Script" | "sc" => CodePointMapData::<Script>::new().iter_ranges_for_value(script()?).collect(),
        "Script_Extensions" | "scx" => ScriptWithExtensions::new().get_script_extensions_ranges(script()?).collect(),
        "Any" => CharSet::range(0, MAX_CODE_POINT),
        "ASCII" => CharSet::range(0, 0x7F),
        "Assigned" => categories.iter_ranges_for_value_complemented(GeneralCategory::Unassigned).collect(),
        "space" => return code_points("White_Space", None),
        _ => CodePointSetData::new_for_ecma262(name.as_bytes())?.iter_ranges().collect(),
    })
}

/// The members of a property of strings. Some are one code point long.
pub fn strings(name: &str) -> Vec<Vec<u32>> {
    let decode = |text: &str| text.chars().map(u32::from).collect::<Vec<_>>();
    let mut members = Vec::new();
    if matches!(name, "Basic_Emoji" | "RGI_Emoji") {
        let basic = EmojiSetData::new::<BasicEmoji>().static_to_owned();
        let basic = basic.to_code_point_inversion_list_string_list();
        members.extend(basic.code_points().iter_ranges().flatten().map(|c| vec![c]));
        members.extend(basic.strings().iter().map(decode));
    }
    // ICU4X has no data for the other kinds of sequence.
    let sequences = emojis::iter().flat_map(|emoji| emoji.skin_tones().into_iter().flatten().chain([emoji]));
    members.extend(
        sequences
            .map(|emoji| decode(emoji.as_str()))
            .filter(|emoji| sequence_kind(emoji).is_some_and(|kind| name == kind || name == "RGI_Emoji")),
    );
    members
}

/// The property that an emoji sequence belongs to (UTS #51).
fn sequence_kind(emoji: &[u32]) -> Option<&'static str> {
    Some(match emoji {
        _ if emoji.contains(&0x200D) => "RGI_Emoji_ZWJ_Sequence",
        [.., 0x20E3] => "Emoji_Keycap_Sequence",
        [.., 0xE007F] => "RGI_Emoji_Tag_Sequence",
        [_, 0x1F1E6..=0x1F1FF] => "RGI_Emoji_Flag_Sequence",
        [_, 0x1F3FB..=0x1F3FF] => "RGI_Emoji_Modifier_Sequence",
        _ => return None,
    })
}
