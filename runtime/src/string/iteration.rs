//! Iterating over the code points of a string (22.1.5).

use super::JsString;
use crate::{JsResult, Protector, ShapeId, Standard, Trace, Value, Vm};

impl Vm {
    /// The shape of a string iterator. Its two slots are private properties, for a self-hosted `next`: the string, and
    /// the index that comes next.
    pub fn string_iterator_shape(&mut self) -> ShapeId {
        #[derive(Trace)]
        struct IteratorShape(ShapeId);
        let shape = self.realm_state(|vm| {
            let prototype = vm.standard(Standard::StringIteratorPrototype);
            let root = vm.empty_shape(Some(prototype));
            IteratorShape(vm.extended_shape(root, &[vm.symbols.iterated_string, vm.symbols.next_index]))
        });
        shape.data(self).0
    }

    /// `value`, if it is a string and no script could observe an iteration over it.
    #[inline]
    pub(crate) fn plainly_iterated_string(&self, value: Value) -> Option<JsString> {
        if self.holds(Protector::StringIteration) { value.as_string() } else { None }
    }
}

impl JsString {
    /// Visits the string of each code point.
    pub(crate) fn for_each_character(
        self,
        vm: &mut Vm,
        mut visit: impl FnMut(&mut Vm, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        let mut index = 0;
        while index < self.len() {
            let (code_point, length) = self.chars(vm).code_point_at(index);
            let character = vm.character_atom(code_point);
            visit(vm, character.into())?;
            vm.poll()?;
            index += length;
        }
        Ok(())
    }
}
