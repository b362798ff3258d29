//! Finds a way from the globals to a cell, so that a message can name it.

use rustc_hash::FxHashSet;

use super::description::{self, Part};
use crate::{Object, Tracer, Value, Vm};

/// The search gives up after this many cells, which takes about a tenth of a second.
const MAX_SEARCHED: usize = 200_000;

struct Step {
    cell: Value,
    /// The step before, and the place there.
    from: Option<(usize, Part)>,
}

/// The nearest object that is or holds `target`, and a path to that such as `config.rules[2]`. Scopes and other
/// internal places in it are shown as `…`. The path is empty if none was found.
pub(crate) fn find(vm: &mut Vm, target: Value) -> (Option<Object>, String) {
    let globals = [vm.global_object().into(), vm.global_lexicals().into()];
    let held_by_host = Tracer::record(|tracer| vm.roots.trace(tracer)).values;
    let roots = globals.into_iter().chain(held_by_host).chain(super::realm_roots(vm));
    let mut seen = FxHashSet::default();
    let mut steps = Vec::new();
    for root in roots.filter(|root| root.as_cell().is_some()) {
        let mut index = steps.len();
        if seen.insert(root) {
            steps.push(Step { cell: root, from: None });
        }
        while let Some(&Step { cell, .. }) = steps.get(index).filter(|_| index < MAX_SEARCHED) {
            if cell == target || has_as_elements(cell, target) {
                return nearest_object(&steps, index);
            }
            for (part, content) in description::of(vm, cell, |_, _| None) {
                let next = content.value().filter(|&value| value.as_cell().is_some() && !value.is_string());
                if let Some(next) = next.filter(|&next| seen.insert(next)) {
                    steps.push(Step { cell: next, from: Some((index, part)) });
                }
            }
            index += 1;
        }
    }
    (target.as_object(), String::new())
}

fn has_as_elements(cell: Value, elements: Value) -> bool {
    let indexed = cell.as_object().and_then(Object::indexed);
    indexed.is_some_and(|indexed| indexed.elements.get() == elements.as_cell())
}

fn nearest_object(steps: &[Step], index: usize) -> (Option<Object>, String) {
    let way_back = std::iter::successors(Some(&steps[index]), |step| Some(&steps[step.from?.0]));
    let way_back: Vec<&Step> = way_back.skip_while(|step| !step.cell.is_object()).collect();
    let mut path = String::new();
    for (_, part) in way_back.iter().rev().filter_map(|step| step.from) {
        match part {
            Part::Property(key, _) if path.is_empty() || path.ends_with('…') => path += &key.to_string(),
            Part::Property(..) | Part::Element(..) => path += &part.to_string(),
            _ if path.ends_with('…') => {}
            _ => path.push('…'),
        }
    }
    (way_back.first().and_then(|step| step.cell.as_object()), path)
}
