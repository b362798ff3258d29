//! The work that has no frame record.

use std::sync::Arc;

use super::TallySite;
use super::tally::Size;
use crate::abi::calls::RUN_PATTERN;
use crate::abi::{Can, Effects, Operand, RuntimeCall};
use crate::interpreter::Frame;
use crate::regexp::Pattern;
use crate::{Args, FeedbackCell, FrameRecord, Function, Gc, JsResult, Value, Vm};

/// A longer pattern is cut.
const SHOWN_PATTERN: usize = 120;

/// What the engine does on behalf of the innermost frame outside it.
#[derive(Clone, Debug)]
pub enum Activity {
    /// It runs a built-in or a host's function that is written in Rust.
    Builtin(Function),
    /// It searches with this pattern.
    Pattern(Arc<str>),
    /// It is on the slow path of that frame's instruction.
    Instruction,
}

/// One step of [`Vm::profiled_stack`].
pub enum Level {
    /// Work that has no frame.
    Activity(Activity),
    /// One of [`Vm::activations`].
    Activation {
        /// Whether it is native code.
        is_native: bool,
        /// Its functions, innermost first, each with its current instruction.
        frames: Vec<(FeedbackCell, u32)>,
    },
}

fn describe(vm: &Vm, pattern: Gc<Pattern>) -> Activity {
    let text = pattern.data(vm).source.to_string();
    let more = if text.chars().nth(SHOWN_PATTERN).is_some() { "…" } else { "" };
    Activity::Pattern(format!("/{}{more}/", String::from_iter(text.chars().take(SHOWN_PATTERN))).into())
}

impl Vm {
    /// All that is running, innermost first. It is empty unless the engine is profiled.
    pub fn profiled_stack(&self) -> impl Iterator<Item = Level> {
        // SAFETY: as in `activations`.
        let previous = |&record: &*const FrameRecord| unsafe { record.as_ref() }.map(|record| record.previous);
        let records = std::iter::successors(Some(self.top_frame), previous);
        let mut running = self.profile.iter().flat_map(|profile| profile.running.iter().rev()).peekable();
        let mut activations = self.activations();
        records.flat_map(move |record| {
            let above = std::iter::from_fn(|| running.next_if(|(frame, _)| *frame == record));
            let mut levels: Vec<Level> = above.map(|(_, activity)| Level::Activity(activity.clone())).collect();
            let activation = activations.next();
            levels.extend(
                activation.map(|(is_native, frames)| Level::Activation { is_native, frames: frames.collect() }),
            );
            levels
        })
    }

    /// What native code was doing at its site when the request came, if that was a runtime call.
    pub fn take_finished_activity(&mut self) -> Option<(TallySite, Activity)> {
        self.profile.as_mut()?.finished.take()
    }

    /// Runs `run` as `activity`. A request for service that comes meanwhile is served before it ends.
    fn as_activity<T>(&mut self, activity: Activity, run: impl FnOnce(&mut Self) -> T) -> T {
        self.serve_sampler();
        self.begin_activity(activity);
        let result = run(self);
        self.serve_sampler();
        self.end_activity();
        result
    }

    #[inline]
    fn begin_activity(&mut self, activity: Activity) {
        if let Some(profile) = &mut self.profile {
            profile.running.push((self.top_frame, activity));
        }
    }

    #[inline]
    fn end_activity(&mut self) {
        if let Some(profile) = &mut self.profile {
            profile.running.pop();
        }
    }

    /// Whether a built-in is running that the top frame has called.
    fn is_in_builtin(&self) -> bool {
        let latest = self.profile.as_ref().and_then(|profile| profile.running.last());
        latest.is_some_and(|(frame, activity)| *frame == self.top_frame && matches!(activity, Activity::Builtin(_)))
    }

    pub(crate) fn profile_builtin(
        &mut self,
        args: &Args<'_>,
        run: impl FnOnce(&mut Self) -> JsResult<Value>,
    ) -> JsResult<Value> {
        let site = if self.is_in_builtin() { TallySite::NONE } else { self.calling_site() };
        let kind = args.callee.cell().builtin().map_or(0, |builtin| std::ptr::from_ref(builtin).addr());
        let counted = self.count_run(site, self.is_in_native_code(), kind);
        let measured = counted.map(|counted| (counted, Size::of(self, [args.this, args.get(0), args.get(1)])));
        let result = self.as_activity(Activity::Builtin(args.callee), run);
        crate::keep_alive(Value::from(args.callee));
        let searched = self.profile.as_mut().map_or(0, |profile| std::mem::take(&mut profile.searched_length));
        if let Some((counted, size)) = measured {
            self.note_size(
                counted,
                size.or_result(self, result.unwrap_or_default()).at_least(args.len().max(searched)),
            );
        }
        result
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn profile_search<T>(
        &mut self,
        pattern: Gc<Pattern>,
        length: usize,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let regex = Arc::clone(&pattern.data(self).regex);
        let known = self.profile.as_mut().and_then(|profile| profile.latest_pattern.take());
        let known = known.filter(|(other, _)| Arc::ptr_eq(other, &regex));
        let activity = known.map_or_else(|| describe(self, pattern), |(_, activity)| activity);
        if let Some(profile) = &mut self.profile {
            profile.latest_pattern = Some((regex, activity.clone()));
            profile.searched_length = length;
        }
        self.as_activity(activity, run)
    }

    /// Runs the slow path of the current instruction of `frame`, which is on top.
    #[cold]
    #[inline(never)]
    pub(crate) fn profile_instruction<T>(&mut self, frame: &Frame, run: impl FnOnce(&mut Self) -> T) -> T {
        let instruction = frame.code().ops[frame.pc() as usize];
        let site = match frame.cell().is_user_code() {
            true => self.calling_site(),
            false => TallySite::of_builtin(instruction),
        };
        if let Some(counted) = self.count_run(site, false, 0) {
            let mut operands = [Value::UNDEFINED; 3];
            let mut free = operands.iter_mut();
            instruction.for_each_read(|reg| {
                if let Some(operand) = free.next() {
                    *operand = frame.registers()[reg.index()];
                }
            });
            self.note_size(counted, Size::of(self, operands));
        }
        self.as_activity(Activity::Instruction, run)
    }
}

impl RuntimeCall {
    /// Runs this call for native code, which may have no record linked. So it only notes that a request has come.
    ///
    /// # Safety
    /// As for [`Self::audit`].
    #[inline(always)]
    pub(crate) unsafe fn profile<R>(&self, vm: *mut Vm, operands: &[u64], run: impl FnOnce() -> R) -> R {
        // SAFETY: the caller's promise. No borrow of the engine lasts across `run`.
        let vm = || unsafe { &mut *vm };
        let site = vm().tally_site;
        if site == TallySite::NONE || self.effects == Effects::BOOKKEEPING || !vm().is_profiled() {
            return run();
        }
        // SAFETY: the caller's promise.
        let values = || unsafe { self.first_values(operands) };
        vm().or_escape(|vm| {
            if let Some(counted) = vm.count_run(site, true, std::ptr::from_ref(self).addr()) {
                vm.note_size(counted, Size::of(vm, values()));
            }
        });
        let was_requested = vm().is_interrupted();
        // A call that can throw has its caller's record linked, and may serve a request itself.
        let polls = self.effects.can(Can::THROW);
        if polls {
            vm().begin_activity(Activity::Instruction);
        }
        let result = run();
        if polls {
            vm().end_activity();
        }
        if !was_requested && vm().is_interrupted() {
            vm().or_escape(|vm| {
                let pattern =
                    std::ptr::eq(self, &RUN_PATTERN).then(|| Gc::<Pattern>::from_value(values()[0])).flatten();
                let activity = pattern.map_or(Activity::Instruction, |pattern| describe(vm, pattern));
                if let Some(profile) = &mut vm.profile {
                    profile.finished = Some((site, activity));
                }
            });
        }
        result
    }

    /// # Safety
    /// `operands` are what native code has passed to this call.
    unsafe fn first_values(&self, operands: &[u64]) -> [Value; 3] {
        let words = self.parameters.iter().zip(operands);
        let values = words.filter(|(parameter, _)| matches!(parameter, Operand::Value(_)));
        // SAFETY: the caller's promise.
        let mut values = values.map(|(_, &bits)| unsafe { Value::from_bits(bits) });
        std::array::from_fn(|_| values.next().unwrap_or_default())
    }
}

/// Runs `run`, the slow path of the current instruction of `frame`.
#[inline(always)]
pub(crate) fn slow_path<T>(vm: &mut Vm, frame: &Frame, run: impl FnOnce(&mut Vm) -> JsResult<T>) -> JsResult<T> {
    if vm.is_profiled() { vm.profile_instruction(frame, run) } else { run(vm) }
}
