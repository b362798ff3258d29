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
    for (row, key) in rows.enumerable_keys(vm)?.iter().enumerate() {
        let put = |column: &mut Vec<String>, text| {
            column.resize(row, String::new());
            column.push(text);
        };
        put(&mut columns[0], key.to_string());
        let value = rows.get(vm, key)?;
        let Some(object) = value.as_object() else {
            put(&mut primitives, inspect(vm, value, 0)?);
            continue;
        };
        for key in object.enumerable_keys(vm)?.iter() {
            if !wanted.is_object() || columns.contains_key(&key.to_string()) {
                let text = object.get(vm, key).and_then(|cell| inspect(vm, cell, 0))?;
                put(columns.entry(key.to_string()).or_default(), text);
            }
        }
    }
    columns.extend((!primitives.is_empty()).then(|| ("Values".into(), primitives)));
    Ok(draw(&columns))
}

fn draw(columns: &IndexMap<String, Vec<String>>) -> String {
    let widths: Vec<usize> = columns
        .iter()
        .map(|(name, cells)| cells.iter().fold(name.width(), |most, cell| most.max(cell.width())))
        .collect();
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
    lines.join("\n")
}
