//! Open files. A script holds each as a handle, so it can reach no descriptor that it was not given, and one that it
//! forgets is closed by the collector.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::sync::Arc;

use async_io::Async;
use fanjet::{Bytes, Coerced, Error, Function, Invocation, Opaque, Result, Scope, Value};
use futures_channel::oneshot;
use futures_util::future::{Either, select};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Gid, Mode, Uid};
use rustix::io::{Errno, retry_on_intr};

use super::errno::Attempt;
use super::files::{fields_of, timestamps};
use super::guarded::Guarded;
use super::pipes;
use crate::Access;
use crate::library::Exports;

/// The least that a read of a whole file asks for at once.
const SMALLEST_READ: usize = 64 << 10;

#[derive(Clone)]
pub(super) enum Descriptor {
    /// Input, output or errors. Closing one leaves it open, since the engine's host may still need it.
    Standard(BorrowedFd<'static>),
    Owned(Arc<OwnedFd>),
}

impl AsFd for Descriptor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        match self {
            Self::Standard(fd) => *fd,
            Self::Owned(fd) => fd.as_fd(),
        }
    }
}

/// What a script holds. It is empty once it is closed.
pub(super) struct Handle(Option<Descriptor>);

pub(super) fn handle_of(fd: impl Into<OwnedFd>) -> Opaque<Handle> {
    Opaque(Handle(Some(Descriptor::Owned(Arc::new(fd.into())))))
}

fn descriptor_of(scope: &mut Scope, handle: &Value, syscall: &str) -> Result<Descriptor> {
    let descriptor = scope.instance::<Handle>(handle)?.0.clone();
    Attempt::of(syscall).check(scope, descriptor.ok_or(Errno::BADF))
}

/// The descriptor that is the first argument.
pub(super) fn descriptor(call: &mut Invocation<'_>, syscall: &str) -> Result<Descriptor> {
    let handle = call.argument(0)?;
    descriptor_of(call, &handle, syscall)
}

/// Does `operation` to the descriptor that is the first argument.
pub(super) fn apply<T>(
    call: &mut Invocation<'_>,
    syscall: &str,
    operation: impl FnOnce(Descriptor) -> Result<T, Errno>,
) -> Result<T> {
    let descriptor = descriptor(call, syscall)?;
    Attempt::of(syscall).check(call, operation(descriptor))
}

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    let redirects_output = exports.node().writes_output_to_stderr;
    Guarded::new(exports, Access::Process).function("standard", move |call| {
        let fd = match call.argument::<u8>(0)? {
            0 => rustix::stdio::stdin(),
            1 if !redirects_output => rustix::stdio::stdout(),
            _ => rustix::stdio::stderr(),
        };
        Ok(Opaque(Handle(Some(Descriptor::Standard(fd)))))
    })?;
    exports.function("closed", || Ok(Opaque(Handle(None))))?;
    exports.variadic("numberOf", |call| Ok(descriptor(call, "open")?.as_fd().as_raw_fd()))?;
    exports.function("close", |scope: &mut Scope, handle: Value| {
        descriptor_of(scope, &handle, "close")?;
        scope.instance::<Handle>(&handle)?.0 = None;
        Ok(())
    })?;

    exports.variadic("read", read)?;
    exports.variadic("readBytes", |call| read_to_end(call).map(Bytes))?;
    exports.variadic("readText", |call| {
        let bytes = read_to_end(call)?;
        Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
    })?;
    exports.variadic("write", write)?;
    exports.variadic("writeAll", write_all)?;

    exports.variadic("stat", |call| apply(call, "fstat", rustix::fs::fstat).map(|stat| fields_of(&stat)))?;
    exports.variadic("sync", |call| apply(call, "fsync", rustix::fs::fsync))?;
    exports.variadic("syncData", |call| {
        let copy = descriptor(call, "fdatasync")?.as_fd().try_clone_to_owned();
        Attempt::of("fdatasync").check(call, copy.and_then(|fd| File::from(fd).sync_data()))
    })?;
    exports.variadic("truncate", |call| {
        let length = call.argument(1)?;
        apply(call, "ftruncate", |fd| rustix::fs::ftruncate(fd, length))
    })?;
    exports.variadic("chmod", |call| {
        let mode = Mode::from_raw_mode(call.argument(1)?);
        apply(call, "fchmod", |fd| rustix::fs::fchmod(fd, mode))
    })?;
    exports.variadic("chown", |call| {
        let (user, group) = owner(call)?;
        apply(call, "fchown", |fd| rustix::fs::fchown(fd, user, group))
    })?;
    exports.variadic("utimes", |call| {
        let times = timestamps(call)?;
        apply(call, "futime", |fd| rustix::fs::futimens(fd, &times))
    })?;

    exports.variadic("isReadable", |call| Ok(is_ready_now(&descriptor(call, "read")?, PollFlags::IN)))?;
    exports.variadic("duplicate", |call| Ok(Opaque(Handle(Some(descriptor(call, "write")?)))))?;
    exports.variadic("isBlockingPipe", pipes::is_blocking_pipe)?;
    exports.variadic("writeWhatFits", pipes::write_what_fits)?;
    exports.function("newWait", || Ok(Opaque(Wait(None))))?;
    exports
        .function("cancelWait", |scope: &mut Scope, wait: Value| scope.instance::<Wait>(&wait).map(|it| it.0 = None))?;
    let when_readable = |scope: &mut Scope, handle, wait| when_ready(scope, handle, wait, PollFlags::IN);
    let when_writable = |scope: &mut Scope, handle, wait| when_ready(scope, handle, wait, PollFlags::OUT);
    exports.value("whenWritable", Function::new_async("whenWritable", when_writable))?;
    exports.value("whenReadable", Function::new_async("whenReadable", when_readable))?;
    exports.value("whenReadableInBackground", Function::new_background("whenReadable", when_readable))
}

/// The second and third arguments. -1 leaves one as it is.
pub(super) fn owner(call: &mut Invocation<'_>) -> Result<(Option<Uid>, Option<Gid>)> {
    let id = |number: i64| u32::try_from(number).ok().filter(|&id| id != u32::MAX);
    Ok((id(call.argument(1)?).map(Uid::from_raw), id(call.argument(2)?).map(Gid::from_raw)))
}

/// For `(handle, view, offset, length, position)`: gives `transfer` those bytes, and any position.
pub(super) fn with_range(
    call: &mut Invocation<'_>,
    syscall: &str,
    transfer: impl Fn(&Descriptor, &mut [u8], Option<u64>) -> Result<usize, Errno>,
) -> Result<usize> {
    let descriptor = descriptor(call, syscall)?;
    let offset: usize = call.argument(2)?;
    let length: usize = call.argument(3)?;
    let position = call.argument(4)?;
    let bytes = call.argument_bytes(1).and_then(|bytes| bytes.get_mut(offset..)?.get_mut(..length));
    let count = bytes.ok_or(Errno::FAULT).and_then(|bytes| retry_on_intr(|| transfer(&descriptor, bytes, position)));
    Attempt::of(syscall).check(call, count)
}

fn read(call: &mut Invocation<'_>) -> Result<usize> {
    with_range(call, "read", |descriptor, bytes, position| match position {
        Some(position) => rustix::io::pread(descriptor, bytes, position),
        None => patiently(descriptor, PollFlags::IN, || rustix::io::read(descriptor, &mut *bytes)),
    })
}

fn write(call: &mut Invocation<'_>) -> Result<usize> {
    with_range(call, "write", |descriptor, bytes, position| match position {
        Some(position) => rustix::io::pwrite(descriptor, bytes, position),
        None => patiently(descriptor, PollFlags::OUT, || rustix::io::write(descriptor, bytes)),
    })
}

/// `writeAll(handle, data)` takes a view, or a string for UTF-8. It gives the number of bytes.
fn write_all(call: &mut Invocation<'_>) -> Result<usize> {
    let descriptor = descriptor(call, "write")?;
    let write = |bytes: &[u8]| {
        let mut rest = bytes;
        while !rest.is_empty() {
            rest = &rest[patiently(&descriptor, PollFlags::OUT, || rustix::io::write(&descriptor, rest))?..];
        }
        Ok::<_, Errno>(bytes.len())
    };
    let count = match call.argument_bytes(1) {
        Some(bytes) => write(bytes),
        None => write(call.argument::<Coerced<String>>(1)?.0.as_bytes()),
    };
    Attempt::of("write").check(call, count)
}

pub(super) fn is_ready_now(descriptor: &impl AsFd, events: PollFlags) -> bool {
    is_ready(descriptor, events, Some(&Timespec { tv_sec: 0, tv_nsec: 0 }))
}

/// An error counts as ready, since the transfer then reports it.
fn is_ready(descriptor: &impl AsFd, events: PollFlags, timeout: Option<&Timespec>) -> bool {
    retry_on_intr(|| poll(&mut [PollFd::new(descriptor, events)], timeout)) != Ok(0)
}

/// Another process that shares the descriptor may have made it non-blocking.
fn patiently(
    descriptor: &Descriptor,
    events: PollFlags,
    mut transfer: impl FnMut() -> Result<usize, Errno>,
) -> Result<usize, Errno> {
    loop {
        match retry_on_intr(&mut transfer) {
            Err(Errno::AGAIN) if matches!(descriptor, Descriptor::Standard(_)) => is_ready(descriptor, events, None),
            result => return result,
        };
    }
}

/// Reads in doubling steps, and asks the heap before each, since a file such as `/dev/zero` has no end.
fn read_to_end(call: &mut Invocation<'_>) -> Result<Vec<u8>> {
    let descriptor = descriptor(call, "read")?;
    let size = rustix::fs::fstat(&descriptor).map_or(0, |stat| stat.st_size as usize);
    let file = File::from(Attempt::of("read").check(call, descriptor.as_fd().try_clone_to_owned())?);
    let mut bytes = Vec::new();
    let mut step = if size > 0 { size + 1 } else { SMALLEST_READ };
    loop {
        call.ensure_room(bytes.len().saturating_add(step))?;
        bytes.reserve_exact(step);
        match (&file).take(step as u64).read_to_end(&mut bytes) {
            Ok(count) if count < step => break,
            Ok(_) => step = bytes.len().max(SMALLEST_READ),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => _ = is_ready(&descriptor, PollFlags::IN, None),
            Err(error) => return Attempt::of("read").check(call, Err(error)),
        }
    }
    bytes.shrink_to_fit();
    Ok(bytes)
}

/// Lets a script stop waiting. Dropping the sender ends the wait.
struct Wait(Option<oneshot::Sender<()>>);

/// Gives false if the wait was cancelled.
fn when_ready(
    scope: &mut Scope,
    handle: Value,
    wait: Value,
    event: PollFlags,
) -> impl Future<Output = Result<bool>> + use<> {
    let (sender, mut cancelled) = oneshot::channel();
    let descriptor = descriptor_of(scope, &handle, "read");
    let registered = scope.instance::<Wait>(&wait).map(|wait| wait.0 = Some(sender));
    async move {
        registered?;
        let descriptor = descriptor?;
        // The reactor takes each number only once, and two reads may wait together.
        let copy = descriptor.as_fd().try_clone_to_owned().map_err(Error::new)?;
        let source = match Async::new_nonblocking(copy) {
            Ok(source) => source,
            // The reactor refuses what is always ready, such as a regular file.
            Err(_) if is_ready_now(&descriptor, event) => return Ok(true),
            Err(error) => return Err(Error::new(error)),
        };
        loop {
            let woken =
                if event == PollFlags::IN { Either::Left(source.readable()) } else { Either::Right(source.writable()) };
            match select(&mut cancelled, woken).await {
                Either::Left(_) => return Ok(false),
                // The reactor can pass on an event that was meant for an earlier wait, and the transfer would block.
                Either::Right((Ok(()), _)) if !is_ready_now(&source, event) => {}
                Either::Right(_) => return Ok(true),
            }
        }
    }
}
