//! Sends signals, and turns those that arrive into bytes in a pipe, for which the event loop can wait.

use std::collections::BTreeMap;
use std::io::{self, PipeReader};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use fanjet::{Invocation, Opaque, Result, Scope, Value};
use rustix::io::Errno;
use rustix::process::{self, Pid, Signal};
use signal_hook::SigId;
use signal_hook::low_level::{pipe, signal_name, unregister};

use super::descriptors::handle_of;
use super::errno::Attempt;
use super::guarded::Guarded;
use crate::Access;
use crate::library::Exports;

/// For each signal that has ever been watched: how many watch it now, and whether that is none. A handler cannot be
/// taken back, so it does what the system would have done then.
static WATCHED: Mutex<BTreeMap<i32, (usize, Arc<AtomicBool>)>> = Mutex::new(BTreeMap::new());

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    let names: Vec<_> = (1..32).filter_map(|number| Some((signal_name(number)?, number))).collect();
    exports.value("numbers", names)?;
    exports.function("stop", |scope: &mut Scope, watch: Value| {
        scope.instance::<Option<Watch>>(&watch).map(|it| *it = None)
    })?;
    let mut guarded = Guarded::new(exports, Access::Process);
    guarded.function("watch", watch)?;
    guarded.function("kill", |call| {
        let sent = send(call.argument(0)?, call.argument(1)?);
        Attempt::of("kill").check(call, sent)
    })
}

fn send(pid: i32, number: i32) -> Result<(), Errno> {
    let target = match pid {
        0 => process::getpgrp(),
        _ => pid.checked_abs().and_then(Pid::from_raw).ok_or(Errno::SRCH)?,
    };
    let signal = || Signal::from_named_raw(number).ok_or(Errno::INVAL);
    match (pid > 0, number) {
        (true, 0) => process::test_kill_process(target),
        (false, 0) => process::test_kill_process_group(target),
        (true, _) => process::kill_process(target, signal()?),
        (false, _) => process::kill_process_group(target, signal()?),
    }
}

/// Gives `{ watch, handle }`. The handle can be read once for each signal.
fn watch(call: &mut Invocation<'_>) -> Result<Value> {
    let started = Watch::start(call.argument(0)?);
    let (watch, reader) = Attempt::of("uv_signal_start").check(call, started)?;
    let result = call.object()?;
    call.define(&result, "watch", Opaque(Some(watch)))?;
    call.define(&result, "handle", handle_of(reader))?;
    Ok(result)
}

struct Watch {
    signal: i32,
    id: SigId,
}

impl Watch {
    fn start(signal: i32) -> io::Result<(Self, PipeReader)> {
        if signal_hook::consts::FORBIDDEN.contains(&signal) {
            return Err(Errno::INVAL.into());
        }
        let mut watched = WATCHED.lock().unwrap_or_else(PoisonError::into_inner);
        let is_new = !watched.contains_key(&signal);
        let (count, is_unwatched) = watched.entry(signal).or_insert_with(|| (0, Arc::new(AtomicBool::new(true))));
        // Rust programs ignore a broken pipe from their start.
        if is_new && signal != signal_hook::consts::SIGPIPE {
            signal_hook::flag::register_conditional_default(signal, Arc::clone(is_unwatched))?;
        }
        let (reader, writer) = io::pipe()?;
        let id = pipe::register(signal, writer)?;
        *count += 1;
        is_unwatched.store(false, Ordering::SeqCst);
        Ok((Self { signal, id }, reader))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some((count, is_unwatched)) =
            WATCHED.lock().unwrap_or_else(PoisonError::into_inner).get_mut(&self.signal)
        {
            *count -= 1;
            is_unwatched.store(*count == 0, Ordering::SeqCst);
        }
        unregister(self.id);
    }
}
