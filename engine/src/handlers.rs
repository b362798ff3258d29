//! Functions of the script's own that the engine calls. They live in the heap, so a sealed engine rewinds them.

use fanjet_runtime::{Backup, Function, Gc, JsResult, PromiseSlots, Realm, Throw, Trace, Value as Raw, Vm};

use crate::{IntoJs, Level, Result, Scope};

#[derive(Clone, Default, Trace)]
#[trace(backup = Backup::copy)]
struct Handlers {
    uncaught: Option<Function>,
    console: Option<Function>,
}

fn handlers(vm: &mut Vm) -> Gc<Handlers> {
    vm.in_realm(Realm::FIRST, |vm| vm.realm_state(|_| Handlers::default()))
}

/// Gives the pending exception to the handler, or else lets it go on.
pub(crate) fn offer_exception(vm: &mut Vm) -> JsResult<()> {
    let handler = handlers(vm).data(vm).uncaught.ok_or(Throw)?;
    let error = vm.catch()?;
    handler.call(vm, Raw::UNDEFINED, &[error]).map(drop)
}

/// Gives the unhandled rejections to the handler. It is false if there is none.
pub(crate) fn offer_rejections(vm: &mut Vm) -> JsResult<bool> {
    let Some(handler) = handlers(vm).data(vm).uncaught else { return Ok(false) };
    for &promise in vm.take_unhandled_promises().iter() {
        if let Some(Err(reason)) = promise.as_data_object::<PromiseSlots>().and_then(|promise| promise.outcome(vm)) {
            handler.call(vm, Raw::UNDEFINED, &[reason, promise])?;
        }
    }
    Ok(true)
}

/// Gives a message of `console` to the script's own function. It is false if there is none.
pub(crate) fn offer_message(vm: &mut Vm, level: Level, message: &str) -> JsResult<bool> {
    let Some(handler) = handlers(vm).data(vm).console else { return Ok(false) };
    vm.check_string_length(message.len())?;
    let message = vm.new_string(message).into();
    let is_error = if level < Level::Warn { Raw::FALSE } else { Raw::TRUE };
    handler.call(vm, Raw::UNDEFINED, &[message, is_error])?;
    Ok(true)
}

/// Letting a script take over from the engine.
impl Scope {
    /// Has a [whole program](crate::Engine::run) call `handler` with each uncaught error, and with the reason and the
    /// promise of each unhandled rejection. The program goes on, unless `handler` throws.
    pub fn handle_uncaught(&mut self, handler: impl IntoJs) -> Result<()> {
        self.access(|vm| {
            let handler = handler.into_js(vm)?.require_function(vm)?;
            handlers(vm).data_mut(vm).uncaught = Some(handler);
            Ok(())
        })
    }

    /// Has `console` call `write` in place of the host's own function, with each message and whether it is a warning
    /// or an error.
    pub fn redirect_console(&mut self, write: impl IntoJs) -> Result<()> {
        self.access(|vm| {
            let write = write.into_js(vm)?.require_function(vm)?;
            handlers(vm).data_mut(vm).console = Some(write);
            Ok(())
        })
    }
}
