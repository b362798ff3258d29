//! Loads, stores, barriers and proofs whose object is virtual, or a choice of objects.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Edit;
use super::choices::Case;
use super::standings::{Standing, State, contents};
use super::walk::{MAX_FIELDS, Walk};
use crate::{Field, FieldFlags, IntOp, NodeId, Op};

/// An index that is not constant selects among at most this many elements.
const MAX_ELEMENTS: u32 = 8;
/// Likewise in a loop that the object is made before, where one allocation is cheaper than selecting in each turn.
const MAX_ELEMENTS_IN_LOOP: u32 = 3;

/// A field of a virtual object, which an access is of if `flag` is true.
struct Target {
    flag: NodeId,
    object: NodeId,
    position: usize,
}

type Targets = SmallVec<[Target; 2]>;

impl Walk<'_, '_> {
    /// Does what `node` does to its first operand, which is tracked. Returns whether the node goes.
    pub fn access(&mut self, state: &mut State, node: NodeId, operands: &mut [NodeId]) -> bool {
        let op = *self.builder.graph.op(node);
        match op {
            Op::Proof(_) if !self.cases_in(state, operands[0]).0.is_empty() => {
                // There is no object to test again, so any load that is left stays where it is.
                let stays = self.builder.boolean(false);
                self.edits.push(Edit::Replace(node, stays));
                true
            }
            Op::Barrier if self.is_only_virtual(state, operands[0]) => {
                operands[0] = operands[2];
                let goes = self.is_only_virtual(state, operands[2]);
                self.edits.push(if goes { Edit::Remove(node) } else { Edit::SetInput(node, 0, operands[2]) });
                goes
            }
            Op::Barrier if operands[0] == operands[2] && !self.is_tracked(operands[1]) => {
                let (virtuals, Some(real)) = self.cases_in(state, operands[0]) else { return false };
                if !virtuals.is_empty() {
                    self.do_if(real.flag, op, &[real.value, operands[1], real.value], node);
                    self.edits.push(Edit::Remove(node));
                }
                !virtuals.is_empty()
            }
            // Its owner has to exist.
            Op::Load(field) if field.flags.contains(FieldFlags::BORROWED) => false,
            Op::Load(field) => self.load(state, node, field, operands[0], None).is_some(),
            Op::LoadElement(field) => self.load(state, node, field, operands[0], Some(operands[1])).is_some(),
            Op::Store(field) => self.store(state, node, field, operands[0], None, operands[1]).is_some(),
            Op::StoreElement(field) => {
                self.store(state, node, field, operands[0], Some(operands[1]), operands[2]).is_some()
            }
            _ => false,
        }
    }

    /// Whether `value` is a virtual object wherever it is accessed.
    fn is_only_virtual(&mut self, state: &State, value: NodeId) -> bool {
        let (virtuals, other) = self.cases_in(state, value);
        !virtuals.is_empty() && other.is_none_or(|other| self.is_primitive(other.value))
    }

    /// The fields that `access` can be of, if there are any and all are known.
    fn targets(&mut self, access: NodeId, field: Field, objects: &[Case], index: Option<NodeId>) -> Option<Targets> {
        let mut targets = Targets::new();
        for &Case { flag, value: object } in objects {
            let layout = self.builder.graph.shared_layout(self.objects[&object].layout);
            // What lies past the end of an object is not accessed, whatever its flag seems to allow.
            let room = layout.size.saturating_sub(field.offset).div_ceil(field.stride());
            let varying = index.filter(|&index| self.builder.graph.constant(index).is_none());
            let Some(index) = varying else {
                let constant = index.and_then(|index| self.builder.graph.constant(index)).unwrap_or(0);
                let place = u32::try_from(constant).ok().filter(|&place| place < MAX_FIELDS as u32)?;
                match layout.position(&field.at(place)) {
                    Some(position) => targets.push(Target { flag, object, position }),
                    None if place >= room => {}
                    None => return None,
                }
                continue;
            };
            if !self.limits.allows_choices || room > self.most_elements(access, object) {
                return None;
            }
            for place in 0..room {
                let is_place = self.builder.is(index, place.into());
                let flag = self.builder.int(IntOp::And, flag, is_place);
                targets.push(Target { flag, object, position: layout.position(&field.at(place))? });
            }
        }
        (!targets.is_empty()).then_some(targets)
    }

    fn most_elements(&self, access: NodeId, object: NodeId) -> u32 {
        let depth = |node: NodeId| self.cfg.block_of(node).map(|block| self.cfg[block].loop_depth);
        if depth(access) > depth(self.objects[&object].sources[0]) { MAX_ELEMENTS_IN_LOOP } else { MAX_ELEMENTS }
    }

    fn load(&mut self, state: &State, node: NodeId, field: Field, object: NodeId, index: Option<NodeId>) -> Option<()> {
        let (virtuals, other) = self.cases_in(state, object);
        let mut cases = SmallVec::<[Case; 4]>::new();
        for Target { flag, object, position } in self.targets(node, field, &virtuals, index)? {
            cases.push(Case { flag, value: self.builder.as_stored(field.storage, contents(state, object)?[position]) });
        }
        let value = match other {
            Some(real) if !self.is_primitive(real.value) => {
                let op = *self.builder.graph.op(node);
                let inputs: SmallVec<[NodeId; 2]> = std::iter::once(real.value).chain(index).collect();
                let origin = self.builder.graph.origin(node);
                let loaded = self.insert(op, field.storage.rep(), &inputs, node, origin);
                let held = self.choose(&cases);
                if self.is_tracked(held) {
                    let value = self.only_if(real.flag, loaded, None, node);
                    cases.push(Case { value, ..real });
                    self.choose(&cases)
                } else {
                    self.only_if(real.flag, loaded, Some(held), node)
                }
            }
            _ if cases.len() == 1 => cases[0].value,
            _ => self.choose(&cases),
        };
        self.replace(node, value);
        Some(())
    }

    fn store(
        &mut self,
        state: &mut State,
        node: NodeId,
        field: Field,
        object: NodeId,
        index: Option<NodeId>,
        value: NodeId,
    ) -> Option<()> {
        let (virtuals, other) = self.cases_in(state, object);
        let real = other.filter(|other| !self.is_primitive(other.value));
        if real.is_some() && self.is_tracked(value) {
            return None;
        }
        let targets = self.targets(node, field, &virtuals, index)?;
        if let Some(real) = real {
            let inputs: SmallVec<[NodeId; 3]> = std::iter::once(real.value).chain(index).chain([value]).collect();
            self.do_if(real.flag, *self.builder.graph.op(node), &inputs, node);
        }
        for &Target { flag, object, position } in &targets {
            let Some(Standing::Virtual(contents)) = state.get_mut(&object) else { continue };
            let held = &mut Rc::make_mut(contents)[position];
            *held = if targets.len() == 1 && real.is_none() {
                value
            } else {
                let is_elsewhere = self.builder.not(flag);
                self.choose(&[Case { flag: is_elsewhere, value: *held }, Case { flag, value }])
            };
        }
        self.edits.push(Edit::Remove(node));
        Some(())
    }
}
