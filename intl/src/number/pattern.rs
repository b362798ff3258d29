//! CLDR's number patterns, such as `¤#,##0.00;(¤#,##0.00)`.

/// One side of the semicolon.
#[derive(Clone, Copy)]
pub struct Subpattern {
    pub prefix: &'static str,
    /// It is empty where a word stands for the whole number, as `mille` does in French.
    pub digits: &'static str,
    pub suffix: &'static str,
}

#[derive(Clone, Copy)]
pub struct Pattern {
    pub positive: Subpattern,
    pub negative: Option<Subpattern>,
}

impl Subpattern {
    fn parse(text: &'static str) -> Self {
        let (prefix, rest) = text.split_at(text.find(['#', '0']).unwrap_or(text.len()));
        let suffix = rest.trim_start_matches(['#', '0', ',', '.']);
        Self { prefix, digits: &rest[..rest.len() - suffix.len()], suffix }
    }

    pub fn has_minus(self) -> bool {
        self.prefix.contains('-') || self.suffix.contains('-')
    }
}

impl Pattern {
    pub fn parse(text: &'static str) -> Self {
        let (positive, negative) = text.split_once(';').map_or((text, None), |(first, second)| (first, Some(second)));
        Self { positive: Subpattern::parse(positive), negative: negative.map(Subpattern::parse) }
    }

    /// The size of the last group of digits, and that of the others.
    pub fn group_sizes(self) -> [i16; 2] {
        let whole = self.positive.digits.split('.').next().unwrap_or_default();
        let sizes: Vec<_> = whole.split(',').skip(1).map(|group| group.len() as i16).collect();
        match sizes[..] {
            [] => [3, 3],
            [size] => [size, size],
            [.., others, last] => [last, others],
        }
    }
}

pub enum AffixItem {
    Text(String),
    Sign,
    Percent,
    Currency,
}

/// What a prefix or suffix consists of. Symbols in quotes are plain text.
pub fn affix_items(affix: &str) -> Vec<AffixItem> {
    let mut items = Vec::new();
    let mut is_quoted = false;
    let mut characters = affix.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\'' if characters.next_if_eq(&'\'').is_none() => is_quoted = !is_quoted,
            '-' if !is_quoted => items.push(AffixItem::Sign),
            '%' if !is_quoted => items.push(AffixItem::Percent),
            '¤' if !is_quoted => items.push(AffixItem::Currency),
            _ => match items.last_mut() {
                Some(AffixItem::Text(text)) => text.push(character),
                _ => items.push(AffixItem::Text(character.into())),
            },
        }
    }
    items
}
