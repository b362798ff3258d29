//! Iterator helper objects (27.1.2.1): the state of a lazy operation, and the iterators that it still has open.
//!
//! An iterator stops being open when it ends or throws. When the operation ends, for whatever reason, those that are
//! still open are closed, last first.

use fanjet_runtime::{
    Args, Array, DataObject, Function, IteratorRecord, JsResult, List, Standard, Throw, Trace, Value, Vm,
};
use smallvec::SmallVec;

use super::transform;
use super::zip::Zip;
use crate::support::{receiver, step_result};

#[derive(Clone, Copy, Trace)]
pub enum Operation {
    Map(Function),
    Filter(Function),
    FlatMap(Function),
    Take(u64),
    Drop(u64),
    Chunks(u32),
    Windows {
        size: u32,
        allow_partial: bool,
        window: Array,
    },
    /// Iterables and their `Symbol.iterator` methods, in turn.
    Concat(List),
    Zip(Zip),
}

#[derive(Clone, Copy, PartialEq, Trace)]
enum State {
    Unstarted,
    Suspended,
    Running,
    Done,
}

#[derive(Trace)]
struct Slots {
    operation: Operation,
    state: State,
    sources: SmallVec<[Option<IteratorRecord>; 2]>,
    count: u64,
}

#[derive(Clone, Copy)]
pub struct Helper(DataObject<Slots>);

impl From<Helper> for Value {
    fn from(helper: Helper) -> Self {
        helper.0.into()
    }
}

impl Helper {
    pub fn new(vm: &mut Vm, operation: Operation, source: Option<IteratorRecord>) -> Self {
        let slots =
            Slots { operation, state: State::Unstarted, sources: source.map(Some).into_iter().collect(), count: 0 };
        let prototype = vm.standard(Standard::IteratorHelperPrototype);
        Self(vm.new_data_object(prototype, slots))
    }

    pub fn set_operation(self, vm: &mut Vm, operation: Operation) {
        self.0.data_mut(vm).operation = operation;
    }

    /// How many times this was called before.
    pub fn count(self, vm: &mut Vm) -> u64 {
        let count = &mut self.0.data_mut(vm).count;
        std::mem::replace(count, *count + 1)
    }

    /// How many sources there are, open or not.
    pub fn source_count(self, vm: &Vm) -> usize {
        self.0.data(vm).sources.len()
    }

    /// Makes `source` the one at `index`, which is at most the count.
    pub fn set_source(self, vm: &mut Vm, index: usize, source: IteratorRecord) {
        let sources = &mut self.0.data_mut(vm).sources;
        sources.resize(sources.len().max(index + 1), None);
        sources[index] = Some(source);
    }

    /// The next value of a source, unless it has ended.
    pub fn pull(self, vm: &mut Vm, index: usize) -> JsResult<Option<Value>> {
        self.advance(vm, index, IteratorRecord::step_value)
    }

    /// Steps a source without reading its value, and tells whether it had one.
    pub fn skip(self, vm: &mut Vm, index: usize) -> JsResult<bool> {
        Ok(self.advance(vm, index, IteratorRecord::step)?.is_some())
    }

    fn advance(
        self,
        vm: &mut Vm,
        index: usize,
        step: impl Fn(IteratorRecord, &mut Vm) -> JsResult<Option<Value>>,
    ) -> JsResult<Option<Value>> {
        let Some(&Some(source)) = self.0.data(vm).sources.get(index) else { return Ok(None) };
        let result = step(source, vm);
        if !matches!(result, Ok(Some(_))) {
            self.0.data_mut(vm).sources[index] = None;
        }
        result
    }

    /// 7.4.13 IteratorCloseAll
    pub fn close_all<T>(self, vm: &mut Vm, mut completion: JsResult<T>) -> JsResult<T> {
        while let Some(source) = self.0.data_mut(vm).sources.pop() {
            completion = match (source, completion) {
                (None, completion) => completion,
                (Some(source), Ok(value)) => source.close(vm).map(|()| value),
                (Some(source), Err(Throw)) => Err(source.close_abruptly(vm)),
            };
        }
        completion
    }

    fn set_state(self, vm: &mut Vm, state: State) {
        self.0.data_mut(vm).state = state;
    }

    /// The receiver and its state (27.5.3.2 GeneratorValidate).
    fn validate(vm: &mut Vm, args: &Args) -> JsResult<(Self, State)> {
        let helper = receiver::<Slots>(vm, args)?;
        match helper.data(vm).state {
            State::Running => Err(vm.type_error("The iterator helper is already running")),
            state => Ok((Self(helper), state)),
        }
    }

    fn finish(self, vm: &mut Vm, completion: JsResult<()>) -> JsResult<Value> {
        let completion = self.close_all(vm, completion);
        self.set_state(vm, State::Done);
        completion?;
        Ok(step_result(vm, None))
    }
}

/// 27.1.2.1.1 %IteratorHelperPrototype%.next
pub fn next(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (helper, state) = Helper::validate(vm, args)?;
    if state == State::Done {
        return Ok(step_result(vm, None));
    }
    helper.set_state(vm, State::Running);
    match transform::produce(vm, helper, helper.0.data(vm).operation, state == State::Unstarted) {
        Ok(Some(value)) => {
            helper.set_state(vm, State::Suspended);
            Ok(step_result(vm, Some(value)))
        }
        ended => helper.finish(vm, ended.map(drop)),
    }
}

/// 27.1.2.1.2 %IteratorHelperPrototype%.return
pub fn return_(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (helper, state) = Helper::validate(vm, args)?;
    helper.set_state(vm, if state == State::Suspended { State::Running } else { State::Done });
    helper.finish(vm, Ok(()))
}
