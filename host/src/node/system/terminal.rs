//! Terminals, through the handles of `native/descriptors`.

use std::sync::{Mutex, PoisonError};

use fanjet::Result;
use rustix::io::Errno;
use rustix::termios::{self, OptionalActions, OutputModes, Termios};

use super::descriptors::{Descriptor, apply, descriptor};
use crate::library::Exports;

/// The terminal that is in raw mode, with its settings from before. There is one for the whole process.
static RAW: Mutex<Option<(Descriptor, Termios)>> = Mutex::new(None);

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    exports.variadic("isTerminal", |call| descriptor(call, "ioctl").map(termios::isatty))?;
    exports.variadic("size", |call| {
        apply(call, "getWindowSize", termios::tcgetwinsize).map(|it| (it.ws_col, it.ws_row))
    })?;
    exports.variadic("setRawMode", |call| {
        let is_raw = call.argument(1)?;
        apply(call, "setRawMode", |terminal| if is_raw { enter_raw_mode(terminal) } else { leave_raw_mode() })
    })
}

fn enter_raw_mode(terminal: Descriptor) -> Result<(), Errno> {
    leave_raw_mode()?;
    let before = termios::tcgetattr(&terminal)?;
    let mut raw = before.clone();
    raw.make_raw();
    // Programs still end their lines with "\n" alone.
    raw.output_modes = before.output_modes | OutputModes::ONLCR;
    termios::tcsetattr(&terminal, OptionalActions::Drain, &raw)?;
    *RAW.lock().unwrap_or_else(PoisonError::into_inner) = Some((terminal, before));
    Ok(())
}

/// A program that ends must not leave its user's terminal without an echo.
pub(crate) fn leave_raw_mode() -> Result<(), Errno> {
    match RAW.lock().unwrap_or_else(PoisonError::into_inner).take() {
        Some((terminal, before)) => termios::tcsetattr(terminal, OptionalActions::Drain, &before),
        None => Ok(()),
    }
}
