//! CLDR's date patterns, such as `MMM d, y`, and skeletons, which are their fields with no order or text (UTS 35).

use crate::parts::{Piece, pieces};

keywords! {
    /// What a field shows, by its type in the result of `formatToParts`. Larger units come first.
    pub enum Component {
        Era = "era",
        Year = "year",
        Month = "month",
        Weekday = "weekday",
        Day = "day",
        DayPeriod = "dayPeriod",
        Hour = "hour",
        Minute = "minute",
        Second = "second",
        Fraction = "fractionalSecond",
        Zone = "timeZoneName",
    }
    pub enum HourCycle { H11 = "h11", H12 = "h12", H23 = "h23", H24 = "h24" }
}

impl Component {
    pub fn is_date(self) -> bool {
        self <= Self::Day
    }
}

impl HourCycle {
    pub fn of_letter(letter: char) -> Option<Self> {
        [Self::H11, Self::H12, Self::H23, Self::H24].into_iter().find(|cycle| cycle.letter() == letter)
    }

    pub fn letter(self) -> char {
        match self {
            Self::H11 => 'K',
            Self::H12 => 'h',
            Self::H23 => 'H',
            Self::H24 => 'k',
        }
    }

    pub fn is_half_day(self) -> bool {
        self <= Self::H12
    }
}

/// A run of one letter.
#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub component: Component,
    pub letter: char,
    pub length: usize,
}

impl Field {
    /// Nothing, for a letter that ECMA-402 has no use for.
    pub fn parse(letter: char, length: usize) -> Option<Self> {
        let component = match letter {
            'G' => Component::Era,
            'y' | 'Y' | 'u' | 'U' | 'r' => Component::Year,
            'M' | 'L' => Component::Month,
            'E' | 'c' | 'e' => Component::Weekday,
            'd' => Component::Day,
            'a' | 'b' | 'B' => Component::DayPeriod,
            'h' | 'H' | 'k' | 'K' => Component::Hour,
            'm' => Component::Minute,
            's' => Component::Second,
            'S' => Component::Fraction,
            'z' | 'O' | 'v' => Component::Zone,
            _ => return None,
        };
        Some(Self { component, letter, length })
    }

    pub fn new(letter: char, length: usize) -> Self {
        Self::parse(letter, length).expect("the letter stands for a component")
    }

    pub fn is_numeric(self) -> bool {
        match self.letter {
            'M' | 'L' | 'c' | 'e' => self.length <= 2,
            'G' | 'U' | 'E' | 'a' | 'b' | 'B' | 'z' | 'O' | 'v' => false,
            _ => true,
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Token {
    Text(String),
    Field(Field),
}

#[derive(Clone, Default, PartialEq)]
pub struct Pattern(pub Vec<Token>);

impl Pattern {
    pub fn parse(text: &str) -> Self {
        let mut pattern = Self::default();
        let mut is_quoted = false;
        // A note on digits may follow a bar.
        let mut characters = text.chars().take_while(|&character| character != '|').peekable();
        while let Some(character) = characters.next() {
            match character {
                '\'' if characters.next_if_eq(&'\'').is_none() => is_quoted = !is_quoted,
                'a'..='z' | 'A'..='Z' if !is_quoted => {
                    let length = 1 + std::iter::from_fn(|| characters.next_if_eq(&character)).count();
                    pattern.0.extend(Field::parse(character, length).map(Token::Field));
                }
                _ => pattern.push_text(character.encode_utf8(&mut [0; 4])),
            }
        }
        pattern
    }

    pub fn of_text(text: &str) -> Self {
        Self(vec![Token::Text(text.into())])
    }

    fn push_text(&mut self, more: &str) {
        match self.0.last_mut() {
            Some(Token::Text(text)) => text.push_str(more),
            _ => self.0.push(Token::Text(more.into())),
        }
    }

    /// `template`, such as `{1} 'at' {0}`, with `arguments` in its places.
    pub fn combine(template: &str, arguments: &[&Self]) -> Self {
        let mut pattern = Self::default();
        for piece in pieces(template) {
            match piece {
                Piece::Text(text) => pattern.0.extend(Self::parse(text).0),
                Piece::Argument(index) => {
                    pattern.0.extend(arguments.get(index).into_iter().flat_map(|more| more.0.clone()))
                }
            }
        }
        pattern
    }

    pub fn fields(&self) -> impl Iterator<Item = Field> {
        self.0.iter().filter_map(|token| if let Token::Field(field) = token { Some(*field) } else { None })
    }

    pub fn fields_mut(&mut self) -> impl Iterator<Item = &mut Field> {
        self.0.iter_mut().filter_map(|token| if let Token::Field(field) = token { Some(field) } else { None })
    }

    pub fn skeleton(&self) -> Skeleton {
        self.fields().collect()
    }

    pub fn with_cycle(mut self, cycle: HourCycle) -> Self {
        for field in self.fields_mut().filter(|field| field.component == Component::Hour) {
            field.letter = cycle.letter();
        }
        self
    }
}

/// At most one field for each component.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Skeleton([Option<Field>; Component::Zone as usize + 1]);

impl Skeleton {
    pub fn parse(text: &str) -> Self {
        Pattern::parse(text).skeleton()
    }

    pub fn get(&self, component: Component) -> Option<Field> {
        self.0[component as usize]
    }

    pub fn has(&self, component: Component) -> bool {
        self.get(component).is_some()
    }

    pub fn set(&mut self, field: Field) {
        self.0[field.component as usize] = Some(field);
    }

    pub fn fields(&self) -> impl Iterator<Item = Field> + use<> {
        self.0.into_iter().flatten()
    }

    pub fn is_empty(&self) -> bool {
        self.fields().next().is_none()
    }

    pub fn only(&self, is_kept: impl Fn(Component) -> bool) -> Self {
        self.fields().filter(|field| is_kept(field.component)).collect()
    }

    /// This skeleton, with the fields of `more` for the components that it lacks.
    pub fn or(&self, more: &Self) -> Self {
        self.fields().chain(more.fields()).collect()
    }

    pub fn cycle(&self) -> Option<HourCycle> {
        HourCycle::of_letter(self.get(Component::Hour)?.letter)
    }
}

/// The first field for a component counts.
impl FromIterator<Field> for Skeleton {
    fn from_iter<I: IntoIterator<Item = Field>>(fields: I) -> Self {
        let mut skeleton = Self::default();
        for field in fields {
            skeleton.0[field.component as usize].get_or_insert(field);
        }
        skeleton
    }
}
