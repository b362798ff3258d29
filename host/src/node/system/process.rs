//! What `process` and `os` know of the process and its machine.

use std::time::Duration;

use fanjet::system::{self, ARCHITECTURE, parent_id, report_path};
use fanjet::{Error, Level, Result, Scope, Termination, Value};
use rustix::fs::Mode;
use rustix::process;

use super::errno::{Attempt, ERRORS};
use super::files::path;
use super::guarded::Guarded;
use crate::Access;
use crate::library::Exports;

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    let node = exports.node();
    exports.value("argv", &node.argv)?;
    exports.value("version", env!("CARGO_PKG_VERSION"))?;
    exports.value("system", system::NAME)?;
    exports.value("machine", ARCHITECTURE)?;
    exports.value("hasEnvironment", node.allows(Access::Environment))?;
    exports.value("hasProcess", node.allows(Access::Process))?;
    exports.function("errors", || {
        Ok(ERRORS.iter().map(|(errno, code, words)| (errno.raw_os_error(), *code, *words)).collect::<Vec<_>>())
    })?;
    exports.function("heapBytes", |scope: &mut Scope| Ok(scope.heap_stats().bytes_in_use))?;
    exports.function("setTimeZone", |scope: &mut Scope, zone: Option<String>| scope.set_time_zone(zone.as_deref()))?;
    exports.function("redirectConsole", |scope: &mut Scope, write: Value| scope.redirect_console(write))?;
    exports.function("log", |scope: &mut Scope, fanjet::Coerced::<String>(message), is_error: bool| {
        scope.log(if is_error { Level::Error } else { Level::Info }, &message)
    })?;
    let library = exports.library().clone();
    exports.function("exit", move |scope: &mut Scope, code: u8| {
        library.set_exit_code(scope, code)?;
        Err::<(), _>(Error::Terminated(Termination::Interrupted))
    })?;

    define_environment(&mut Guarded::new(exports, Access::Environment))?;
    let mut guarded = Guarded::new(exports, Access::Process);
    guarded.function("chdir", |call| {
        let from = std::env::current_dir().unwrap_or_default();
        let to = path(call, 0)?;
        Attempt::of("chdir").on(&from).to(&to).check(call, process::chdir(&to))
    })?;
    guarded.function("umask", |call| Ok(process::umask(Mode::from_raw_mode(call.argument(0)?)).as_raw_mode()))
}

fn define_environment(guarded: &mut Guarded<'_, '_>) -> Result<()> {
    let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    guarded.function("variables", move |_| {
        Ok(std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect::<Vec<_>>())
    })?;
    guarded.function("cwd", move |call| {
        Attempt::of("uv_cwd").check(call, std::env::current_dir()).map(|it| text(it.into()))
    })?;
    guarded.function("home", move |_| Ok(std::env::home_dir().map(|home| text(home.into()))))?;
    guarded.function("pids", |_| Ok((std::process::id(), parent_id())))?;
    guarded.function("ids", |_| {
        let users = (process::getuid().as_raw(), process::geteuid().as_raw());
        Ok((users, (process::getgid().as_raw(), process::getegid().as_raw())))
    })?;
    guarded.function("groups", |call| {
        let groups = Attempt::of("getgroups").check(call, process::getgroups())?;
        Ok(groups.into_iter().map(process::Gid::as_raw).collect::<Vec<_>>())
    })?;
    guarded.function("uname", |_| {
        let it = rustix::system::uname();
        Ok([it.nodename(), it.release(), it.version()].map(|name| name.to_string_lossy().into_owned()))
    })?;
    guarded.function("cores", |_| Ok(std::thread::available_parallelism().map_or(1, usize::from)))?;
    guarded.function("pageSize", |_| Ok(rustix::param::page_size()))?;
    guarded.function("tickMicroseconds", |_| {
        Ok(Duration::from_secs(1).as_micros() as u64 / rustix::param::clock_ticks_per_second())
    })?;
    guarded.function("report", |call| {
        let path = report_path(&call.argument::<String>(0)?).ok_or("The system has no such report")?;
        Attempt::of("open").on(path.as_ref()).check(call, std::fs::read_to_string(path))
    })
}
