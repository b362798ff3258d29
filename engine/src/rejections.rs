//! Failures that no call returns: rejected promises with no handler, and the end of work that outlasted its call.
//!
//! Each is written to the console, or else to the log, and is kept until the host takes it.

use std::collections::VecDeque;

use fanjet_runtime::{JsResult, Throw, ValueList, Vm};

use crate::host::guarded;
use crate::state::State;
use crate::{Error, Level, Report, Result, call};

/// A script can reject without end, and a host may never ask. So only this many are kept, or described for one call.
const MAX_KEPT: usize = 100;

#[derive(Default)]
pub(crate) struct Rejections {
    /// Oldest first.
    kept: VecDeque<Error>,
    /// How many of the newest belong to the latest call that ran code.
    recent: usize,
    /// How many there was no room for.
    omitted: usize,
}

impl Rejections {
    #[inline]
    pub fn begin_run(&mut self) {
        if self.recent > 0 {
            self.release_values();
        }
    }

    /// What was thrown may be large, and must not stay in the heap for as long as the host does not ask.
    #[cold]
    fn release_values(&mut self) {
        for error in self.kept.iter_mut().rev().take(std::mem::take(&mut self.recent)) {
            if let Error::Exception(report) = error {
                report.value = None;
            }
        }
    }

    fn keep(&mut self, error: Error) {
        if self.kept.len() == MAX_KEPT {
            self.omitted += 1;
            if self.recent == MAX_KEPT {
                return;
            }
            self.kept.pop_front();
        }
        self.kept.push_back(error);
        self.recent += 1;
    }

    /// Takes all that `other` has, as those of a call that is over.
    pub fn adopt(&mut self, other: &mut Self) {
        let other = std::mem::take(other);
        self.omitted += other.omitted;
        for error in other.kept {
            self.keep(error);
        }
        self.begin_run();
    }

    pub fn take_first_recent(&mut self) -> Option<Error> {
        let first = self.kept.remove(self.kept.len() - self.recent)?;
        self.recent -= 1;
        Some(first)
    }

    pub fn take_all(&mut self) -> Vec<Error> {
        let Self { kept, omitted, .. } = std::mem::take(self);
        let mut all = Vec::from(kept);
        if omitted > 0 {
            all.push(Error::new(more(omitted)));
        }
        all
    }
}

fn more(count: usize) -> String {
    format!("{count} more promises were rejected with no handler")
}

fn announce(vm: &mut Vm, message: &str) -> Result<()> {
    let written = guarded(vm, |vm| {
        match State::of(vm).given.console() {
            Some(write) => write(Level::Error, message),
            None => log::error!("{message}"),
        }
        Ok(())
    });
    written.map_err(|Throw| Error::ending(vm))
}

/// The reasons of the first unhandled rejections, and the number of the others.
fn take_unhandled(vm: &mut Vm) -> (ValueList, usize) {
    if State::of(vm).ignores_rejections {
        vm.take_unhandled_rejections(0);
        return (ValueList::new(), 0);
    }
    vm.take_unhandled_rejections(MAX_KEPT)
}

/// Fails only if the host's console panics.
pub(crate) fn report(vm: &mut Vm, error: Error) -> Result<()> {
    let message = format!("Uncaught (in promise) {error}");
    State::of(vm).rejections.keep(error);
    announce(vm, &message)
}

/// Reports the promises that the current call has left rejected. It runs no script, since the call's clock has stopped.
#[cold]
pub(crate) fn report_unhandled(vm: &mut Vm) -> Result<()> {
    if !vm.has_rejections() {
        return Ok(());
    }
    call::enter(vm, |vm| {
        let (reasons, omitted) = take_unhandled(vm);
        for &reason in reasons.iter() {
            let error = Error::Exception(Box::new(Report::without_scripts(vm, reason)));
            report(vm, error)?;
        }
        State::of(vm).rejections.omitted += omitted;
        if omitted > 0 { announce(vm, &more(omitted)) } else { Ok(()) }
    })
}

/// Throws the first rejection that has not been reported yet, and keeps the others.
pub(crate) fn throw_unreported(vm: &mut Vm) -> JsResult<()> {
    let (reasons, omitted) = take_unhandled(vm);
    let Some((&first, others)) = reasons.split_first() else { return Ok(()) };
    for &reason in others {
        let error = Error::Exception(Box::new(Report::without_scripts(vm, reason)));
        State::of(vm).rejections.keep(error);
    }
    State::of(vm).rejections.omitted += omitted;
    Err(vm.throw(first))
}
