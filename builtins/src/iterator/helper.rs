//! The state of an iterator helper (27.1.2.1) that is written in Rust: its operation, and the iterators that it has open.
//!
//! An iterator stops being open when it ends or throws. When the operation ends, for whatever reason, those that are
//! still open are closed, last first.

use fanjet_bytecode::ResumeMode;
use fanjet_runtime::{Args, Array, Builtin, Gc, IteratorRecord, JsResult, List, Throw, Trace, Value, Vm};
use smallvec::SmallVec;

use super::transform;
use super::zip::Zip;
use crate::support::step_result;

#[derive(Clone, Copy, Trace)]
pub enum Operation {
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
pub struct Helper(Gc<Slots>);

impl Helper {
    pub fn new(vm: &mut Vm, operation: Operation, source: Option<IteratorRecord>) -> Self {
        let slots =
            Slots { operation, state: State::Unstarted, sources: source.map(Some).into_iter().collect(), count: 0 };
        Self(vm.new_gc(slots))
    }

    /// The object that scripts get. It closes its sources itself, even those that it has not read.
    pub fn into_iterator(self, vm: &mut Vm) -> Value {
        static RESUME: Builtin = Builtin::new("resume", 2, resume);
        let resume = vm.new_native_closure(&RESUME, self.0);
        vm.new_iterator_helper(Value::UNDEFINED, resume.into(), Value::UNDEFINED).into()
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

    fn finish(self, vm: &mut Vm, completion: JsResult<()>) -> JsResult<Value> {
        let completion = self.close_all(vm, completion);
        self.set_state(vm, State::Done);
        completion?;
        Ok(step_result(vm, None))
    }
}

/// Does for `next` and `return` what the body of a generator does.
fn resume(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let helper = Helper(Gc::from_value(args.captured()).expect("it is made for one helper"));
    let state = helper.0.data(vm).state;
    if state == State::Running {
        return Err(vm.type_error("Generator is already running"));
    }
    if args.get(1) == Value::int(ResumeMode::Return as i32) {
        helper.set_state(vm, if state == State::Suspended { State::Running } else { State::Done });
        return helper.finish(vm, Ok(()));
    }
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
