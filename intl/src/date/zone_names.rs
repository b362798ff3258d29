//! What a locale calls a time zone at a moment (UTS 35, "Using Time Zone Names").

use fanjet_builtins::zone_timestamp;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::pattern::{Field, Pattern, Token};
use super::zones::{ZoneId, in_region};
use crate::data::root;
use crate::locale::Resolved;
use crate::locale::tag::maximized;
use crate::number::Numbering;
use crate::parts::fill;

pub struct Zone {
    pub id: ZoneId,
    rules: TimeZone,
    key: Option<String>,
}

impl Zone {
    pub fn new(id: ZoneId) -> Self {
        Self { rules: id.rules(), key: id.cldr_key(), id }
    }

    /// How many seconds its clocks are ahead of UTC at `time`, which is in milliseconds.
    pub fn offset(&self, time: i64) -> i32 {
        self.rules.to_offset(zone_timestamp(time)).seconds()
    }

    /// The text for a field such as `zzzz`.
    pub fn name(&self, field: Field, time: i64, locale: &Resolved, numbering: &Numbering) -> String {
        let is_long = field.length == 4;
        let name = self.key.as_deref().and_then(|key| {
            let naming = Naming { rules: &self.rules, key, locale, is_long, time: zone_timestamp(time) };
            match field.letter {
                'z' => naming.specific().map(String::from),
                'v' => naming.generic().or_else(|| naming.by_location()),
                _ => None,
            }
        });
        name.unwrap_or_else(|| offset_name(self.offset(time), is_long, numbering))
    }
}

/// Such as `GMT+2`, or `GMT+02:00` if it is long.
fn offset_name(offset: i32, is_long: bool, numbering: &Numbering) -> String {
    let data = numbering.data;
    let template = data.get("zones/hourFormat").and_then(|both| both.split(';').nth((offset < 0).into()));
    let [hours, minutes, seconds] = [offset.abs() / 3600, offset.abs() / 60 % 60, offset.abs() % 60];
    let mut text = String::new();
    let mut pending = String::new();
    for token in Pattern::parse(template.unwrap_or("+HH:mm")).0 {
        let numbers: &[i32] = match token {
            Token::Text(more) => {
                pending = more;
                continue;
            }
            Token::Field(Field { letter: 'H', .. }) => {
                text += &(std::mem::take(&mut pending) + &numbering.integer(hours, if is_long { 2 } else { 1 }));
                continue;
            }
            Token::Field(_) if seconds != 0 => &[minutes, seconds],
            Token::Field(_) if is_long || minutes != 0 => &[minutes],
            // The short form of a whole hour ends with the hour.
            Token::Field(_) => {
                pending.clear();
                break;
            }
        };
        let separator = std::mem::take(&mut pending);
        text.extend(numbers.iter().map(|&number| format!("{separator}{}", numbering.integer(number, 2))));
    }
    fill(data.get("zones/gmtFormat").unwrap_or("GMT{0}"), &[&(text + &pending)])
}

/// The last letter of a name's key in CLDR.
const STANDARD: char = 's';
const DAYLIGHT: char = 'd';
const GENERIC: char = 'g';

struct Naming<'a> {
    rules: &'a TimeZone,
    key: &'a str,
    locale: &'a Resolved,
    is_long: bool,
    time: Timestamp,
}

impl Naming<'_> {
    /// The group of zones whose names this one has at the time, such as `Europe_Central`.
    fn metazone(&self) -> Option<&'static str> {
        root().get(&format!("zoneInfo/metazones/{}", self.key))?.split('\t').find_map(|span| {
            let (name, times) = span.split_once('|')?;
            let (start, end) = times.split_once('|')?;
            (start.parse().ok()?..end.parse().ok()?).contains(&self.time.as_second()).then_some(name)
        })
    }

    fn name_of(&self, owner: &str, kind: char) -> Option<&'static str> {
        self.locale.data.get(&format!("zones/{owner}/{}{kind}", if self.is_long { 'l' } else { 's' }))
    }

    fn name(&self, kind: char) -> Option<&'static str> {
        self.name_of(self.key, kind).or_else(|| self.name_of(&format!("meta:{}", self.metazone()?), kind))
    }

    fn is_daylight_at(&self, time: Timestamp) -> bool {
        self.rules.to_offset_info(time).dst().is_dst()
    }

    /// Such as "Pacific Daylight Time".
    fn specific(&self) -> Option<&'static str> {
        self.name(if self.is_daylight_at(self.time) { DAYLIGHT } else { STANDARD })
    }

    /// Such as "Pacific Time".
    fn generic(&self) -> Option<String> {
        if let Some(name) = self.name_of(self.key, GENERIC) {
            return Some(name.into());
        }
        let metazone = self.metazone()?;
        let name = self.name(GENERIC);
        let mut half_year_around =
            (-6..=6).filter_map(|month| self.time.checked_add(SignedDuration::from_hours(736 * month)).ok());
        if !half_year_around.any(|time| self.is_daylight_at(time))
            && let Some(standard) = self.name(STANDARD).filter(|&standard| Some(standard) != name)
        {
            return Some(standard.into());
        }

        // The name alone would mislead while the zone that readers know it by shows another time.
        let reference = |region: &str| root().get(&format!("zoneInfo/reference/{metazone}/{region}"));
        let known = maximized(&self.locale.locale.id).region.and_then(|region| reference(region.as_str()));
        let known = ZoneId::parse(known.or_else(|| reference("001"))?)?;
        if known.rules().to_offset(self.time) == self.rules.to_offset(self.time) {
            return name.map(String::from);
        }
        let region = self.region().filter(|region| reference(region).is_some_and(|zone| self.is(zone)));
        Some(fill(self.locale.data.get("zones/fallbackFormat")?, &[&self.place(region), name?]))
    }

    /// Such as "Germany Time" or "Chicago Time".
    fn by_location(&self) -> Option<String> {
        let region = self.region()?;
        let is_primary = root().get(&format!("zoneInfo/primary/{region}")).is_some_and(|zone| self.is(zone));
        let stands_for_region = is_primary || in_region(region).len() == 1;
        Some(fill(self.locale.data.get("zones/regionFormat")?, &[&self.place(stands_for_region.then_some(region))]))
    }

    fn is(&self, zone: &str) -> bool {
        zone.replace('/', ":") == self.key
    }

    fn region(&self) -> Option<&'static str> {
        root().item(&format!("zoneInfo/zones/{}", self.key), 1).filter(|&region| region != "001")
    }

    /// The name of `region`, or else of the zone's city.
    fn place(&self, region: Option<&str>) -> String {
        let key = region.map_or_else(|| format!("zones/{}/ec", self.key), |region| format!("names/Countries/{region}"));
        let name = self.locale.data.get(&key).or(region).map(String::from);
        name.unwrap_or_else(|| self.key.rsplit(':').next().unwrap_or_default().replace('_', " "))
    }
}
