#!/usr/bin/env python3
"""Writes `cldr.bin`: the patterns, names and rules of CLDR that `Intl` needs, from the data library of ICU4C 78.

To regenerate it, get that library from a package of ICU 78 (78.3 has CLDR 48), such as conda-forge's `icu=78.3`, or
build it from https://github.com/unicode-org/icu. Then run this, with Python 3.11 or later:

    intl/data/generate.py /path/to/libicudata.so

For a newer ICU, change `ICU_VERSION`. The data is Unicode, Inc.'s, under the licence in the file LICENSE beside this.

The file is the length of an index, that index, and tables. The index and each table are compressed lines of the form
`key<tab>value`, in order of their keys. A locale has one table for each first word of its keys, which holds what it
does not inherit. `intl/src/data.rs` reads them.
"""

import itertools
import re
import struct
import sys
import zlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from resources import Alias, Library

ICU_VERSION = 78

# ECMA-402, 6.6.2
UNITS = """acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram hectare
hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile mile-scandinavian milliliter
millimeter millisecond minute month nanosecond ounce percent petabyte pound second stone terabit terabyte week yard
year""".split()
UNIT = f"(?:{'|'.join(UNITS)})"
PLURAL = "(?:zero|one|two|few|many|other)"
CALENDAR_DATA = (
    r"(?:AmPmMarkersAbbr|DateTimePatterns(?:%atTime)?|(?:dayNames|dayPeriod|monthNames|monthPatterns)(?:/.*)?"
    r"|eras(?:/(?:abbreviated|narrow|wide)(?:/(?:\d|23\d))?)?|cyclicNameSets(?:/years/format/abbreviated)?"
    r"|appendItems(?:/.*)?|(?:availableFormats|intervalFormats)(?:/[^QwWZ%]*)?)"
)

# For each folder of bundles: the keys to keep, and what each is called here.
KEPT = {
    "": [
        (rf"calendar/(gregorian/{CALENDAR_DATA})", r"\1"),
        (rf"calendar/[\w-]+/{CALENDAR_DATA}", r"\g<0>"),
        (r"NumberElements/(default|minimumGroupingDigits)", r"numbers/\1"),
        (r"NumberElements/(\w+/(?:symbols|patterns\w*)(?:/[^%]*)?|\w+/miscPatterns(?:/range)?)", r"numbers/\1"),
        (r"fields/(?:era|year|quarter|month|week|weekday|day|dayperiod|hour|minute|second|zone)\b[^%]*", r"\g<0>"),
        (r"listPattern/(.*)", r"lists/\1"),
    ],
    "curr/": [
        (r"Currencies/(.*)", r"currencies/\1"),
        (r"Currencies%narrow/(.*)", r"currencies/\1/narrow"),
        (r"CurrencyPlurals/(.*)", r"currencyNames/\1"),
        (r"CurrencyUnitPatterns/(.*)", r"currencyNames/pattern/\1"),
    ],
    "unit/": [
        (rf"(units\w*)/\w+/({UNIT}(?:-per-{UNIT})?/(?:{PLURAL}|per))", r"units/\1/\2"),
        (r"(units\w*)/compound/per", r"units/\1/per"),
        (r"units\w*|durationUnits/hms", r"units/\g<0>"),
    ],
    "zone/": [(r"zoneStrings/([^%]*)", r"zones/\1")],
    "lang/": [
        (r"(?:Languages(?:%short)?|Scripts(?:%short|%stand-alone)?|Variants|localeDisplayPattern)/.*", r"names/\g<0>"),
        (r"Types/calendar/.*", r"names/\g<0>"),
    ],
    "region/": [(r"Countries(?:%short)?/.*", r"names/\g<0>")],
}

Entries = Iterator[tuple[str, str]]


def renamed(folder: str, key: str) -> str | None:
    matches = ((re.fullmatch(pattern, key), name) for pattern, name in KEPT[folder])
    return next((match.expand(name) for match, name in matches if match), None)


def leaves(tree: dict, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        yield from leaves(value, f"{prefix}{key}/") if isinstance(value, dict) else [(prefix + key, value)]


def text(value, separators: str = "\t|") -> str:
    return separators[0].join(text(item, separators[1:]) for item in value) if isinstance(value, list) else str(value)


def locale_entries(icu: Library, locale: str) -> Entries:
    for folder in KEPT:
        for key, value in leaves(icu.read(locale, folder)):
            name = renamed(folder, key)
            if name and isinstance(value, Alias):
                target = renamed(folder, value.target.removeprefix("/LOCALE/"))
                assert locale == "root" and target, f"{locale} has an alias at {key} that cannot be followed"
                yield name, "→" + target
            elif name:
                yield name, text(value)


def region_entries(icu: Library) -> Entries:
    supplemental = icu.read("supplementalData")
    for region, hours in supplemental["timeData"].items():
        yield f"regions/hours/{region.replace('_', '-')}", hours["preferred"]
    for region, calendars in supplemental["calendarPreferenceData"].items():
        yield f"regions/calendars/{region}", text(calendars).replace("gregorian", "gregory")
    for region, (first_day, _, weekend_start, _, weekend_end, _) in supplemental["weekData"].items():
        yield f"regions/week/{region}", text([(day + 5) % 7 + 1 for day in (first_day, weekend_start, weekend_end)])


def common_entries(icu: Library) -> Entries:
    for name, system in icu.read("numberingSystems")["numberingSystems"].items():
        if not system["algorithmic"]:
            yield f"common/digits/{name}", system["desc"]
    for currency, (digits, *_) in icu.read("supplementalData", "curr/")["CurrencyMeta"].items():
        yield f"common/currencyDigits/{currency}", str(digits)
    yield "common/units", text(UNITS)


def day_period_entries(icu: Library) -> Entries:
    """For each language: whether it has a word for noon, and then the period of each hour."""
    periods = icu.read("dayPeriods")
    for locale, rule_set in periods["locales"].items():
        rules = periods["rules"][rule_set]
        hours = [""] * 24
        for name, rule in rules.items():
            if "from" in rule:
                start, end = int(rule["from"][:2]), int(rule["before"][:2])
                for hour in range(start, end if end > start else end + 24):
                    hours[hour % 24] = name
        yield f"dayPeriods/{locale.replace('_', '-')}", text(["noon" if "noon" in rules else "", *hours])


def plural_entries(icu: Library) -> Entries:
    """The condition of each category but `other`, without its samples, and the categories of ranges."""
    plurals, ranges = icu.read("plurals"), icu.read("pluralRanges")
    for kind, table in ("cardinal", "locales"), ("ordinal", "locales_ordinals"):
        for locale, rule_set in plurals[table].items():
            rules = plurals["rules"][rule_set].items()
            conditions = [[name, rule.partition("@")[0].strip()] for name, rule in rules if name != "other"]
            yield f"plurals/{kind}/{locale.replace('_', '-')}", text(conditions)
    for locale, rule_set in ranges["locales"].items():
        for start, end, category in ranges["rules"][rule_set]:
            yield f"plurals/ranges/{locale}/{start}/{end}", category


def keyword_entries(icu: Library) -> Entries:
    """The deprecated values of the keywords in a language tag."""
    data = icu.read("keyTypeData")
    for long_key, key in data["keyMap"].items():
        key = key or long_key
        source = icu.read("timezoneTypes") if key == "tz" else data
        values = source["typeMap"].get(long_key, {})
        names = source["typeAlias"].get(long_key, {})
        aliases = {old: values.get(new.replace("/", ":")) or new for old, new in names.items()}
        for old, new in (values | aliases | source["bcpTypeAlias"].get(key, {})).items():
            if new and old.lower() != new and re.fullmatch(r"[a-z0-9]{3,8}(-[a-z0-9]{3,8})*", old.lower()):
                yield f"keywords/{key}/{old.lower()}", new


def zone_entries(icu: Library) -> Entries:
    def seconds(time: str) -> int:
        return int(datetime.fromisoformat(f"{time}Z").timestamp())

    types, metazones, info = map(icu.read, ["timezoneTypes", "metaZones", "zoneinfo64"])
    regions = dict(zip(info["Names"], info["Regions"]))
    for alias, zone in types["typeAlias"]["timezone"].items():
        yield f"zoneInfo/canonical/{alias}", zone
    for zone in types["typeMap"]["timezone"]:
        name = zone.replace(":", "/")
        if re.fullmatch(r"Etc/GMT[+-].*|(?!Etc|SystemV)\w+/.*", name):
            yield f"zoneInfo/zones/{zone}", text([types["ianaMap"]["timezone"].get(zone, name), regions[name]])
    for zone, uses in metazones["metazoneInfo"].items():
        spans = ([name, *map(seconds, span or ["1970-01-01 00:00", "9999-12-31 23:59"])] for name, *span in uses)
        yield f"zoneInfo/metazones/{zone}", text(list(spans))
    yield from leaves(metazones["mapTimezones"], "zoneInfo/reference/")
    yield from leaves(metazones["primaryZones"], "zoneInfo/primary/")


def parent(icu: Library, locale: str) -> str:
    bundle = icu.read(locale)
    return bundle.get("%%ALIAS") or bundle.get("%%Parent") or locale.rpartition("_")[0] or "root"


def compressed(entries) -> bytes:
    lines = [f"{key}\t{value}" for key, value in sorted(entries)]
    assert not any("\n" in line for line in lines)
    return zlib.compress("\n".join(lines).encode(), 9, wbits=-15)


def main() -> None:
    icu = Library(sys.argv[1], ICU_VERSION)
    listed = icu.read("res_index")
    index = {}
    tables = bytearray()
    for locale in ["root", *listed["InstalledLocales"], *listed["AliasLocales"]]:
        entries = dict(locale_entries(icu, locale))
        if locale == "root":
            shared = region_entries, common_entries, day_period_entries, plural_entries, keyword_entries, zone_entries
            for more in shared:
                entries.update(more(icu))
        fields = ["" if locale == "root" else parent(icu, locale).replace("_", "-")]
        for section, group in itertools.groupby(sorted(entries.items()), lambda entry: entry[0].partition("/")[0]):
            fields.append(f"{section} {len(tables)}")
            tables += compressed((key.partition("/")[2], value) for key, value in group)
        index[locale.replace("_", "-")] = text(fields)
    header = compressed(index.items())
    Path(__file__).with_name("cldr.bin").write_bytes(struct.pack("<I", len(header)) + header + tables)


if __name__ == "__main__":
    main()
