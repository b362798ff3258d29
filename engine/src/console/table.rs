//! The box that `console.table` draws.

use fanjet_runtime::{JsResult, Object, Value, Vm};
use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::inspect::inspect;

/// A row for each property of `rows`, and a column for each property of those, or for each name in `wanted`.
pub fn render(vm: &mut Vm, rows: Object, wanted: Value) -> JsResult<String> {
    let mut columns = IndexMap::from([("(index)".to_owned(), Vec::new())]);
    if wanted.is_object() {
        vm.iterate(wanted, |vm, name| name.to_string(vm).map(|name| _ = columns.insert(name.to_string(), Vec::new())))?;
    }
    let mut primitives = Vec::new();
    let mut size = 0;
    for (row, key) in rows.enumerable_keys(vm)?.iter().enumerate() {
        let mut put = |vm: &mut Vm, column: &mut Vec<String>, text: String| {
            size += (row + 1).saturating_sub(column.len()) * size_of::<String>() + text.len();
            column.resize(row, String::new());
            column.push(text);
            vm.poll().and_then(|()| vm.ensure_room(size))
        };
        put(vm, &mut columns[0], key.to_string())?;
        let value = rows.get(vm, key)?;
        let Some(object) = value.as_object() else {
            inspect(vm, value, 0).and_then(|text| put(vm, &mut primitives, text))?;
            continue;
        };
        for key in object.enumerable_keys(vm)?.iter() {
            if !wanted.is_object() || columns.contains_key(&key.to_string()) {
                let text = object.get(vm, key).and_then(|cell| inspect(vm, cell, 0))?;
                put(vm, columns.entry(key.to_string()).or_default(), text)?;
            }
        }
    }
    if !primitives.is_empty() {
        columns.insert("Values".into(), primitives);
    }
    draw(vm, &columns)
}

fn draw(vm: &mut Vm, columns: &IndexMap<String, Vec<String>>) -> JsResult<String> {
    let widths: Vec<usize> = columns
        .iter()
        .map(|(name, cells)| cells.iter().fold(name.width(), |most, cell| most.max(cell.width())))
        .collect();
    vm.ensure_room(widths.iter().map(|width| width + " │ ".len()).sum::<usize>() * columns[0].len())?;
    let rule = |left, middle, right| {
        format!("{left}{}{right}", widths.iter().map(|width| "─".repeat(width + 2)).collect::<Vec<_>>().join(middle))
    };
    let line = |cells: Vec<&str>| {
        let padded =
            cells.iter().zip(&widths).map(|(cell, width)| format!(" {cell}{} │", " ".repeat(width - cell.width())));
        format!("│{}", padded.collect::<String>())
    };
    let mut lines = vec![rule("┌", "┬", "┐"), line(columns.keys().map(String::as_str).collect()), rule("├", "┼", "┤")];
    for row in 0..columns[0].len() {
        lines.push(line(columns.values().map(|cells| cells.get(row).map_or("", String::as_str)).collect()));
    }
    lines.push(rule("└", "┴", "┘"));
    Ok(lines.join("\n"))
}
