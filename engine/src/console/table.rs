//! The box that `console.table` draws.

use fanjet_runtime::{JsResult, Object, Value, Vm};
use indexmap::IndexMap;

use super::inspect::{Options, inspect, visible_width};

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
            describe(vm, value).and_then(|text| put(vm, &mut primitives, text))?;
            continue;
        };
        for key in object.enumerable_keys(vm)?.iter() {
            if !wanted.is_object() || columns.contains_key(&key.to_string()) {
                let text = object.get(vm, key).and_then(|cell| describe(vm, cell))?;
                put(vm, columns.entry(key.to_string()).or_default(), text)?;
            }
        }
    }
    if !primitives.is_empty() {
        columns.insert("Values".into(), primitives);
    }
    draw(vm, &columns)
}

/// A value in a cell, which is short and on one line.
fn describe(vm: &mut Vm, value: Value) -> JsResult<String> {
    let is_large = match value.as_object() {
        Some(object) if value.as_array().is_none() => object.enumerable_keys(vm)?.len() > 2,
        _ => false,
    };
    let depth = Some(if is_large { -1.0 } else { 0.0 });
    let options = Options { depth, max_array_length: 3, break_length: usize::MAX, ..Options::current(vm)? };
    inspect(vm, value, &options)
}

fn draw(vm: &mut Vm, columns: &IndexMap<String, Vec<String>>) -> JsResult<String> {
    let widths: Vec<usize> = columns
        .iter()
        .map(|(name, cells)| cells.iter().fold(visible_width(name), |most, cell| most.max(visible_width(cell))))
        .collect();
    vm.ensure_room(widths.iter().map(|width| width + " │ ".len()).sum::<usize>() * columns[0].len())?;
    let rule = |left, middle, right| {
        format!("{left}{}{right}", widths.iter().map(|width| "─".repeat(width + 2)).collect::<Vec<_>>().join(middle))
    };
    let line = |cells: Vec<&str>| {
        let padded = cells
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!(" {cell}{} │", " ".repeat(width - visible_width(cell))));
        format!("│{}", padded.collect::<String>())
    };
    let mut lines = vec![rule("┌", "┬", "┐"), line(columns.keys().map(String::as_str).collect()), rule("├", "┼", "┤")];
    for row in 0..columns[0].len() {
        lines.push(line(columns.values().map(|cells| cells.get(row).map_or("", String::as_str)).collect()));
    }
    lines.push(rule("└", "┴", "┘"));
    Ok(lines.join("\n"))
}
