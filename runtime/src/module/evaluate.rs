//! Evaluates a graph of modules, with cycles and top-level `await` (16.2.1.6.1.3).

use super::{Body, Module, Status, abandon, hosted, registry};
use crate::{Args, Builtin, CallId, JsResult, Promise, PromiseSlots, RootedVec, Trace, Value, Vm};

/// The fields of a Cyclic Module Record that evaluation uses.
#[derive(Clone, Default, Trace)]
pub(super) struct Progress {
    error: Option<Value>,
    ancestor_index: usize,
    cycle_root: Option<Module>,
    /// Its place among the modules that evaluate asynchronously, until it has ended.
    async_order: Option<u32>,
    promise: Option<Promise>,
    pub(super) async_parents: Vec<Module>,
    pending_dependencies: usize,
    /// The call that runs its body, once it waits for no other module.
    call: Option<CallId>,
}

impl Progress {
    pub(super) fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    /// Whether `call` has begun to evaluate the module asynchronously, and has not finished.
    pub(super) fn depends_on(&self, call: CallId) -> bool {
        self.async_order.is_some() && self.call == Some(call)
    }
}

static FULFILLED: Builtin = Builtin::new("", 0, |vm, args| with_module(vm, args, async_fulfilled));
static REJECTED: Builtin =
    Builtin::new("", 0, |vm, args| with_module(vm, args, |vm, module| async_rejected(vm, module, args.get(0))));

fn with_module(vm: &mut Vm, args: &Args<'_>, run: impl FnOnce(&mut Vm, Module) -> JsResult<()>) -> JsResult<Value> {
    if let Some(module) = Module::from_value(args.captured()) {
        vm.keep_during_job(module.into());
        run(vm, module)?;
    }
    Ok(Value::UNDEFINED)
}

impl Module {
    fn progress(self, vm: &mut Vm) -> &mut Progress {
        &mut self.data_mut(vm).evaluation
    }

    pub(super) fn root(self, vm: &Vm) -> Self {
        self.data(vm).evaluation.cycle_root.unwrap_or(self)
    }

    /// Throws what its evaluation failed with, if it has failed.
    fn check_error(self, vm: &mut Vm) -> JsResult<()> {
        match self.data(vm).evaluation.error {
            Some(error) => Err(vm.throw(error)),
            None => Ok(()),
        }
    }

    fn awaits(self, vm: &Vm) -> bool {
        matches!(&self.data(vm).body, Body::Source(code) if code.body.flavor.is_async())
    }

    /// ExecuteModule. If the module awaits, the result is a promise.
    fn execute(self, vm: &mut Vm) -> JsResult<Value> {
        match self.data(vm).function {
            Some(body) => body.call(vm, Value::UNDEFINED, &[Value::FALSE]),
            None => hosted::evaluate(vm, self).map(|()| Value::UNDEFINED),
        }
    }

    fn finish(self, vm: &mut Vm, error: Option<Value>) -> JsResult<()> {
        let record = self.data_mut(vm);
        if record.status == Status::EvaluatingAsync {
            // Another call may have settled what it was waiting for.
            record.is_abandoned = false;
        }
        record.status = Status::Evaluated;
        record.evaluation.error = error;
        record.evaluation.async_order = None;
        let Some(promise) = record.evaluation.promise else { return Ok(()) };
        promise.settle(vm, error.map_or(Ok(Value::UNDEFINED), Err))
    }
}

/// Evaluate
pub(super) fn evaluate(vm: &mut Vm, module: Module) -> JsResult<Promise> {
    if module.data(vm).status == Status::Evaluating {
        return Err(vm.type_error(format!("{} is required while it is being evaluated", module.data(vm).name)));
    }
    let module = module.root(vm);
    if let Some(promise) = module.progress(vm).promise {
        return Ok(promise);
    }
    let promise = vm.new_promise();
    let mut stack = RootedVec::empty(vm);
    let result = vm.attempt(|vm| evaluate_inner(vm, module, &mut stack));
    let result = result.inspect_err(|_| abandon::with_unstarted_imports(vm, stack.to_vec()))?;
    for failed in stack.iter() {
        failed.finish(vm, result.err())?;
    }
    module.progress(vm).promise = Some(promise);
    if result.is_err() || module.data(vm).status == Status::Evaluated {
        promise.settle(vm, result.map(|()| Value::UNDEFINED))?;
    }
    Ok(promise)
}

/// InnerModuleEvaluation. A module's place on the stack serves as its depth-first index.
fn evaluate_inner(vm: &mut Vm, module: Module, stack: &mut RootedVec<Module>) -> JsResult<()> {
    vm.check_stack()?;
    if module.is_abandoned(vm) {
        return Err(vm.type_error(format!("The evaluation of {} was ended", module.data(vm).name)));
    }
    if module.data(vm).status != Status::Linked {
        return module.check_error(vm);
    }
    let index = stack.len();
    module.plain_data_mut(vm).status = Status::Evaluating;
    module.progress(vm).ancestor_index = index;
    stack.push(vm, module);
    let requested = module.data(vm).requested.clone();
    for mut required in RootedVec::new(vm, requested).iter().copied() {
        evaluate_inner(vm, required, stack)?;
        if required.data(vm).status == Status::Evaluating {
            // Under `require`, it may be on the stack of an evaluation further out.
            let ancestor = if stack.contains(&required) { required.progress(vm).ancestor_index } else { index };
            let own = &mut module.progress(vm).ancestor_index;
            *own = ancestor.min(*own);
        } else {
            required = required.root(vm);
            required.check_error(vm)?;
        }
        if required.progress(vm).async_order.is_some() {
            module.progress(vm).pending_dependencies += 1;
            required.progress(vm).async_parents.push(module);
        }
    }
    let is_waiting = module.progress(vm).pending_dependencies > 0;
    if is_waiting || module.awaits(vm) {
        let count = &mut registry(vm).plain_data_mut(vm).async_count;
        *count += 1;
        module.progress(vm).async_order = Some(*count);
    }
    if !is_waiting {
        module.progress(vm).call = Some(vm.current_call());
        start(vm, module)?;
    }
    if module.progress(vm).ancestor_index == index {
        for member in stack.get_mut(vm).split_off(index) {
            let record = member.data_mut(vm);
            record.status =
                if record.evaluation.async_order.is_some() { Status::EvaluatingAsync } else { Status::Evaluated };
            record.evaluation.cycle_root = Some(module);
        }
    }
    Ok(())
}

/// ExecuteModule, or ExecuteAsyncModule for one that awaits.
fn start(vm: &mut Vm, module: Module) -> JsResult<()> {
    if let Some(promise) = module.execute(vm)?.as_data_object::<PromiseSlots>() {
        let fulfilled = vm.new_native_closure(&FULFILLED, module).into();
        let rejected = vm.new_native_closure(&REJECTED, module).into();
        promise.then(vm, fulfilled, rejected, None);
    }
    Ok(())
}

/// AsyncModuleExecutionFulfilled
fn async_fulfilled(vm: &mut Vm, module: Module) -> JsResult<()> {
    if module.data(vm).status == Status::Evaluated {
        return Ok(());
    }
    module.finish(vm, None)?;
    let ancestors = available_ancestors(vm, module);
    for &ready in RootedVec::new(vm, ancestors).iter() {
        if ready.data(vm).status == Status::Evaluated {
            continue;
        }
        match vm.attempt(|vm| start(vm, ready))? {
            Err(error) => async_rejected(vm, ready, error)?,
            Ok(()) if ready.awaits(vm) => {}
            Ok(()) => ready.finish(vm, None)?,
        }
    }
    Ok(())
}

/// GatherAvailableAncestors, in the order in which they are to run.
fn available_ancestors(vm: &mut Vm, module: Module) -> Vec<Module> {
    let mut ready = Vec::new();
    let mut finished = vec![module];
    while let Some(module) = finished.pop() {
        for parent in module.progress(vm).async_parents.clone() {
            let was_cut_short = parent.data(vm).status == Status::Evaluating && parent.is_abandoned(vm);
            if was_cut_short || parent.root(vm).progress(vm).error.is_some() {
                continue;
            }
            parent.progress(vm).pending_dependencies -= 1;
            if parent.progress(vm).pending_dependencies == 0 {
                parent.progress(vm).call = Some(vm.current_call());
                ready.push(parent);
                if !parent.awaits(vm) {
                    finished.push(parent);
                }
            }
        }
    }
    ready.sort_by_key(|module| module.data(vm).evaluation.async_order);
    ready
}

/// AsyncModuleExecutionRejected
fn async_rejected(vm: &mut Vm, module: Module, error: Value) -> JsResult<()> {
    let mut pending = RootedVec::new(vm, vec![module]);
    while let Some(module) = pending.pop(vm) {
        if module.data(vm).status != Status::Evaluated {
            module.finish(vm, Some(error))?;
            let parents = module.progress(vm).async_parents.clone();
            pending.get_mut(vm).extend(parents.into_iter().rev());
        }
    }
    Ok(())
}
