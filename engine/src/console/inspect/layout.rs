//! Arranging an object's entries on one line, in columns, or one to a line.

use fanjet_runtime::{JsResult, Vm};

use super::Inspector;
use super::colors::{visible_width, without_colors};
use super::options::Compact;

/// Shorter lists are never put in columns.
const MIN_COLUMN_ENTRIES: usize = 7;
const MAX_COLUMNS: usize = 15;
/// For each level of the option `compact`.
const COLUMNS_PER_LEVEL: usize = 4;

/// How much taller than wide a character is, for making a block of columns roughly square.
const CHARACTER_ASPECT: f64 = 2.5;

/// Room that one line leaves for what is around the object, such as its key.
const SURROUNDINGS: usize = 10;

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
    /// The mark of an object that is found inside itself.
    pub reference: Option<String>,
    /// Text that stands for the object's own value. It may be empty.
    pub base: String,
    /// The opening bracket, and the class before it.
    pub opening: String,
    pub close: char,
    pub entries: Vec<String>,
    pub is_list: bool,
    /// Numbers in columns are aligned on the right.
    pub is_numeric: bool,
}

impl Block {
    pub fn list(opening: &str, entries: Vec<String>) -> Self {
        let opening = opening.into();
        Self { reference: None, base: String::new(), opening, close: ']', entries, is_list: true, is_numeric: false }
    }
}

/// The parts that are not empty, with spaces between them.
fn words(parts: &[&str]) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

fn length(text: &str) -> usize {
    without_colors(text).encode_utf16().count()
}

impl Inspector {
    /// `text`, with each line but the first at the current column.
    pub(super) fn at_indent(&self, vm: &mut Vm, text: &str) -> JsResult<String> {
        vm.ensure_room(text.len() + text.matches('\n').count() * self.indent)?;
        Ok(text.replace('\n', &format!("\n{}", " ".repeat(self.indent))))
    }

    pub(super) fn render(&self, vm: &mut Vm, block: Block) -> JsResult<String> {
        vm.ensure_room(self.size + block.entries.len() * self.indent)?;
        Ok(match self.options.compact {
            Compact::Tight => self.render_tightly(block),
            Compact::Levels(levels) => self.render_loosely(block, levels),
        })
    }

    fn render_loosely(&self, mut block: Block, levels: usize) -> String {
        let is_in_columns = block.is_list && self.put_in_columns(&mut block, levels);
        let Block { reference, base, opening, close, entries, .. } = &block;
        let base = words(&[reference.as_deref().unwrap_or_default(), base]);
        let head = words(&[&base, opening]);
        let is_shallow = levels > 0 && self.latest_depth.saturating_sub(self.depth) < levels;
        let start = entries.len() + self.indent + length(opening) + length(&base) + SURROUNDINGS;
        let is_flat = !entries.iter().any(|entry| entry.contains('\n'));
        if !is_in_columns && is_shallow && is_flat && self.fits_on_a_line(&block, start) {
            return format!("{head} {} {close}", entries.join(", "));
        }
        let margin = format!("\n{}", " ".repeat(self.indent));
        format!("{head}{margin}  {}{margin}{close}", entries.join(&format!(",{margin}  ")))
    }

    fn render_tightly(&self, block: Block) -> String {
        let Block { reference, base, opening, close, entries, .. } = &block;
        let head = words(&[reference.as_deref().unwrap_or_default(), opening, base]);
        if self.fits_on_a_line(&block, 0) {
            return format!("{head} {} {close}", entries.join(", "));
        }
        let margin = format!("\n{}", " ".repeat(self.indent + 2));
        let gap = if head.len() == 1 { " " } else { &margin };
        format!("{head}{gap}{} {close}", entries.join(&format!(",{margin}")))
    }

    fn fits_on_a_line(&self, block: &Block, start: usize) -> bool {
        let total = start + block.entries.iter().map(|entry| length(entry) + 1).sum::<usize>();
        total <= self.options.break_length && !block.base.contains('\n')
    }

    /// Puts many short entries in rows, and tells whether it has.
    fn put_in_columns(&self, block: &mut Block, levels: usize) -> bool {
        let has_remark = block.entries.len() > self.options.max_array_length;
        let items = &block.entries[..block.entries.len() - usize::from(has_remark)];
        let Some(columns) = self.column_count(items, block.entries.len(), levels) else { return false };
        let widths: Vec<usize> = (0..columns)
            .map(|column| items.iter().skip(column).step_by(columns).map(|item| visible_width(item)).max().unwrap_or(0))
            .collect();
        let row = |cells: &[String]| {
            let padded = cells.iter().zip(&widths).map(|(cell, width)| {
                let padding = " ".repeat(width - visible_width(cell));
                if block.is_numeric { format!("{padding}{cell}, ") } else { format!("{cell}, {padding}") }
            });
            let line = padded.collect::<String>();
            line[..line.trim_end().len() - 1].to_owned()
        };
        let rows: Vec<_> = items.chunks(columns).map(row).collect();
        block.entries.splice(..items.len(), rows);
        true
    }

    fn column_count(&self, items: &[String], entry_count: usize, levels: usize) -> Option<usize> {
        if entry_count < MIN_COLUMN_ENTRIES {
            return None;
        }
        let longest = items.iter().map(|item| visible_width(item)).max()?;
        // With its comma and space.
        let cell = longest + 2;
        let total: usize = items.iter().map(|item| visible_width(item) + 2).sum();
        let is_even = total > 5 * cell || longest <= 6;
        if !is_even || 3 * cell + self.indent >= self.options.break_length {
            return None;
        }
        // Uneven entries get more columns than their longest would suggest.
        let unevenness = (cell as f64 - total as f64 / entry_count as f64).sqrt();
        let typical = (cell as f64 - 3.0 - unevenness).max(1.0);
        let square = ((CHARACTER_ASPECT * typical * items.len() as f64).sqrt() / typical).round() as usize;
        let fitting = (self.options.break_length - self.indent) / cell;
        let columns = square.min(fitting).min(levels.saturating_mul(COLUMNS_PER_LEVEL)).min(MAX_COLUMNS);
        (columns > 1).then_some(columns)
    }
}
