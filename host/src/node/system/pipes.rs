//! Opening and writing pipes without holding up the event loop.

use std::os::fd::OwnedFd;

use fanjet::{Invocation, Opaque, Result, Scope, Value};
use futures_channel::oneshot;
use rustix::event::PollFlags;
use rustix::fs::{FileType, OFlags, Stat};
use rustix::io::retry_on_intr;
use rustix::pipe::PIPE_BUF;

use super::descriptors::{Handle, apply, handle_of, is_ready_now, with_range};
use super::files::{mode, path};

pub(super) fn is_pipe(stat: &Stat) -> bool {
    matches!(FileType::from_raw_mode(stat.st_mode), FileType::Fifo | FileType::Socket)
}

/// `isBlockingPipe(handle, isWritten)`. A transfer in the wrong direction fails at once, and so does not block.
pub(super) fn is_blocking_pipe(call: &mut Invocation<'_>) -> Result<bool> {
    let wrong_direction = if call.argument(1)? { OFlags::RDONLY } else { OFlags::WRONLY };
    apply(call, "fstat", |fd| {
        if !is_pipe(&rustix::fs::fstat(&fd)?) {
            return Ok(false);
        }
        let flags = rustix::fs::fcntl_getfl(&fd)?;
        Ok(!flags.contains(OFlags::NONBLOCK) && flags & OFlags::RWMODE != wrong_direction)
    })
}

/// A named pipe that is being opened, until something waits for that.
pub(super) struct Opening(Option<oneshot::Receiver<OwnedFd>>);

/// `beginOpening(path, flags, mode)`. An `open` returns only once the other end is open too, so it gets a thread.
pub(super) fn begin_opening(call: &mut Invocation<'_>) -> Result<Opaque<Opening>> {
    let path = path(call, 0)?;
    let flags = OFlags::from_bits_retain(call.argument(1)?) | OFlags::CLOEXEC;
    let mode = mode(call, 2)?;
    let (sender, receiver) = oneshot::channel();
    std::thread::Builder::new().spawn(move || {
        if let Ok(fd) = retry_on_intr(|| rustix::fs::open(&path, flags, mode)) {
            _ = sender.send(fd);
        }
    })?;
    Ok(Opaque(Opening(Some(receiver))))
}

pub(super) fn when_opened(scope: &mut Scope, opening: Value) -> impl Future<Output = Result<Opaque<Handle>>> + use<> {
    let receiver = scope.instance::<Opening>(&opening).map(|opening| opening.0.take());
    async move {
        let receiver = receiver?.ok_or("The pipe is already waited for")?;
        receiver.await.map(handle_of).map_err(|_| "The pipe cannot be opened".into())
    }
}

/// Takes the arguments of `write`. A pipe that is ready has room for [`PIPE_BUF`] bytes, and a longer write could block.
pub(super) fn write_what_fits(call: &mut Invocation<'_>) -> Result<usize> {
    with_range(call, "write", |descriptor, bytes, _| {
        let mut count = 0;
        while count < bytes.len() && is_ready_now(descriptor, PollFlags::OUT) {
            let piece = &bytes[count..bytes.len().min(count + PIPE_BUF)];
            count += retry_on_intr(|| rustix::io::write(descriptor, piece))?;
        }
        Ok(count)
    })
}
