//! Arranging an object's entries on one line, in columns, or one to a line.

use unicode_width::UnicodeWidthStr;

pub const LINE_WIDTH: usize = 80;

/// Lists show this many items.
pub const MAX_ITEMS: usize = 100;

/// Only objects with fewer levels inside them go on one line.
const MAX_INLINE_LEVELS: usize = 3;

/// Shorter lists are never put in columns.
const MIN_COLUMN_ENTRIES: usize = 7;
const MAX_COLUMNS: usize = 12;

/// How much taller than wide a character is, for making a block of columns roughly square.
const CHARACTER_ASPECT: f64 = 2.5;

/// `... 3 more items`, unless `count` is zero.
pub fn more(count: usize, noun: &str) -> Option<String> {
    if count == 0 {
        return None;
    }
    Some(format!("... {count} more {noun}{}", plural(count)))
}

pub fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// Entries between brackets.
pub struct Block {
    /// All that comes before the entries.
    pub opening: String,
    pub close: char,
    pub entries: Vec<String>,
    pub indent: usize,
}

/// A block whose lines are decided, unless it may still fit on one.
pub struct Arranged {
    block: Block,
    may_join: bool,
}

impl From<Block> for Arranged {
    fn from(block: Block) -> Self {
        Self { block, may_join: true }
    }
}

impl Block {
    /// Puts many short entries in columns. Numbers are aligned on the right.
    pub fn in_columns(mut self, numeric: bool) -> Arranged {
        let has_remark = self.entries.len() > MAX_ITEMS;
        let items = &self.entries[..self.entries.len() - usize::from(has_remark)];
        let Some(columns) = self.column_count(items) else { return self.into() };
        let widths: Vec<usize> = (0..columns)
            .map(|column| items.iter().skip(column).step_by(columns).map(|item| item.width()).max().unwrap_or(0))
            .collect();
        let row = |cells: &[String]| {
            let padded = cells.iter().zip(&widths).map(|(cell, width)| {
                let padding = " ".repeat(width - cell.width());
                if numeric { format!("{padding}{cell}, ") } else { format!("{cell}, {padding}") }
            });
            let line = padded.collect::<String>();
            line[..line.trim_end().len() - 1].to_owned()
        };
        let rows: Vec<_> = items.chunks(columns).map(row).collect();
        self.entries.splice(..items.len(), rows);
        Arranged { block: self, may_join: false }
    }

    fn column_count(&self, items: &[String]) -> Option<usize> {
        let longest = items.iter().map(|item| item.width()).max()?;
        // With its comma and space.
        let cell = longest + 2;
        let total: usize = items.iter().map(|item| item.width() + 2).sum();
        let is_even = total > 5 * cell || longest <= 6;
        if self.entries.len() < MIN_COLUMN_ENTRIES || !is_even || 3 * cell + self.indent >= LINE_WIDTH {
            return None;
        }
        // Uneven entries get more columns than their longest would suggest.
        let unevenness = (cell as f64 - total as f64 / self.entries.len() as f64).sqrt();
        let typical = (cell as f64 - 3.0 - unevenness).max(1.0);
        let square = ((CHARACTER_ASPECT * typical * items.len() as f64).sqrt() / typical).round() as usize;
        Some(square.min((LINE_WIDTH - self.indent) / cell).min(MAX_COLUMNS)).filter(|&columns| columns > 1)
    }
}

impl Arranged {
    /// `levels` is how far below this block the last object inside it lies.
    pub fn render(self, levels: usize) -> String {
        let Block { opening, close, entries, indent } = self.block;
        let length = indent
            + opening.chars().count()
            + 10
            + entries.iter().map(|entry| entry.chars().count() + 2).sum::<usize>();
        let is_flat = !opening.contains('\n') && !entries.iter().any(|entry| entry.contains('\n'));
        if self.may_join && levels < MAX_INLINE_LEVELS && length <= LINE_WIDTH && is_flat {
            return format!("{opening} {} {close}", entries.join(", "));
        }
        let margin = format!("\n{}", " ".repeat(indent));
        format!("{opening}{margin}  {}{margin}{close}", entries.join(&format!(",{margin}  ")))
    }
}
