//! Failures of system calls, as Node reports them.

use std::io;
use std::path::Path;

use fanjet::{Error, Result, Scope};
use rustix::io::Errno;
use serde::Serialize;

use crate::{Access, Node};

/// Each number with its code, and the words that programs find in Node's messages.
pub(super) const ERRORS: &[(Errno, &str, &str)] = &[
    (Errno::TOOBIG, "E2BIG", "argument list too long"),
    (Errno::ACCESS, "EACCES", "permission denied"),
    (Errno::ADDRINUSE, "EADDRINUSE", "address already in use"),
    (Errno::ADDRNOTAVAIL, "EADDRNOTAVAIL", "address not available"),
    (Errno::AFNOSUPPORT, "EAFNOSUPPORT", "address family not supported"),
    (Errno::AGAIN, "EAGAIN", "resource temporarily unavailable"),
    (Errno::ALREADY, "EALREADY", "connection already in progress"),
    (Errno::BADF, "EBADF", "bad file descriptor"),
    (Errno::BADMSG, "EBADMSG", "bad message"),
    (Errno::BUSY, "EBUSY", "resource busy or locked"),
    (Errno::CANCELED, "ECANCELED", "operation canceled"),
    (Errno::CHILD, "ECHILD", "no child processes"),
    (Errno::CONNABORTED, "ECONNABORTED", "software caused connection abort"),
    (Errno::CONNREFUSED, "ECONNREFUSED", "connection refused"),
    (Errno::CONNRESET, "ECONNRESET", "connection reset by peer"),
    (Errno::DEADLK, "EDEADLK", "resource deadlock avoided"),
    (Errno::DESTADDRREQ, "EDESTADDRREQ", "destination address required"),
    (Errno::DOM, "EDOM", "argument out of domain"),
    (Errno::DQUOT, "EDQUOT", "disk quota exceeded"),
    (Errno::EXIST, "EEXIST", "file already exists"),
    (Errno::FAULT, "EFAULT", "bad address in system call argument"),
    (Errno::FBIG, "EFBIG", "file too large"),
    (Errno::HOSTUNREACH, "EHOSTUNREACH", "host is unreachable"),
    (Errno::IDRM, "EIDRM", "identifier removed"),
    (Errno::ILSEQ, "EILSEQ", "illegal byte sequence"),
    (Errno::INPROGRESS, "EINPROGRESS", "operation in progress"),
    (Errno::INTR, "EINTR", "interrupted system call"),
    (Errno::INVAL, "EINVAL", "invalid argument"),
    (Errno::IO, "EIO", "i/o error"),
    (Errno::ISCONN, "EISCONN", "socket is already connected"),
    (Errno::ISDIR, "EISDIR", "illegal operation on a directory"),
    (Errno::LOOP, "ELOOP", "too many symbolic links encountered"),
    (Errno::MFILE, "EMFILE", "too many open files"),
    (Errno::MLINK, "EMLINK", "too many links"),
    (Errno::MSGSIZE, "EMSGSIZE", "message too long"),
    (Errno::MULTIHOP, "EMULTIHOP", "multihop attempted"),
    (Errno::NAMETOOLONG, "ENAMETOOLONG", "name too long"),
    (Errno::NETDOWN, "ENETDOWN", "network is down"),
    (Errno::NETRESET, "ENETRESET", "connection reset by network"),
    (Errno::NETUNREACH, "ENETUNREACH", "network is unreachable"),
    (Errno::NFILE, "ENFILE", "file table overflow"),
    (Errno::NOBUFS, "ENOBUFS", "no buffer space available"),
    (Errno::NODATA, "ENODATA", "no data available"),
    (Errno::NODEV, "ENODEV", "no such device"),
    (Errno::NOENT, "ENOENT", "no such file or directory"),
    (Errno::NOEXEC, "ENOEXEC", "exec format error"),
    (Errno::NOLCK, "ENOLCK", "no locks available"),
    (Errno::NOLINK, "ENOLINK", "link has been severed"),
    (Errno::NOMEM, "ENOMEM", "not enough memory"),
    (Errno::NOMSG, "ENOMSG", "no message of that type"),
    (Errno::NOPROTOOPT, "ENOPROTOOPT", "protocol not available"),
    (Errno::NOSPC, "ENOSPC", "no space left on device"),
    (Errno::NOSR, "ENOSR", "out of stream resources"),
    (Errno::NOSTR, "ENOSTR", "not a stream"),
    (Errno::NOSYS, "ENOSYS", "function not implemented"),
    (Errno::NOTCONN, "ENOTCONN", "socket is not connected"),
    (Errno::NOTDIR, "ENOTDIR", "not a directory"),
    (Errno::NOTEMPTY, "ENOTEMPTY", "directory not empty"),
    (Errno::NOTSOCK, "ENOTSOCK", "socket operation on non-socket"),
    (Errno::NOTSUP, "ENOTSUP", "operation not supported on socket"),
    (Errno::NOTTY, "ENOTTY", "inappropriate ioctl for device"),
    (Errno::NXIO, "ENXIO", "no such device or address"),
    (Errno::OVERFLOW, "EOVERFLOW", "value too large for defined data type"),
    (Errno::PERM, "EPERM", "operation not permitted"),
    (Errno::PIPE, "EPIPE", "broken pipe"),
    (Errno::PROTO, "EPROTO", "protocol error"),
    (Errno::PROTONOSUPPORT, "EPROTONOSUPPORT", "protocol not supported"),
    (Errno::PROTOTYPE, "EPROTOTYPE", "protocol wrong type for socket"),
    (Errno::RANGE, "ERANGE", "result too large"),
    (Errno::ROFS, "EROFS", "read-only file system"),
    (Errno::SPIPE, "ESPIPE", "invalid seek"),
    (Errno::SRCH, "ESRCH", "no such process"),
    (Errno::STALE, "ESTALE", "stale file handle"),
    (Errno::TIME, "ETIME", "timer expired"),
    (Errno::TIMEDOUT, "ETIMEDOUT", "connection timed out"),
    (Errno::TXTBSY, "ETXTBSY", "text file is busy"),
    (Errno::XDEV, "EXDEV", "cross-device link not permitted"),
];

/// What was being done, as the properties of an error.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    syscall: &'a str,
    path: Option<&'a Path>,
    dest: Option<&'a Path>,
}

#[derive(Serialize)]
struct Properties<'a> {
    errno: i32,
    code: &'a str,
    syscall: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dest: Option<String>,
}

impl<'a> Attempt<'a> {
    pub fn of(syscall: &'a str) -> Self {
        Self { syscall, path: None, dest: None }
    }

    pub fn on(self, path: &'a Path) -> Self {
        Self { path: Some(path), ..self }
    }

    pub fn to(self, dest: &'a Path) -> Self {
        Self { dest: Some(dest), ..self }
    }

    pub fn check<T>(self, scope: &mut Scope, result: Result<T, impl Into<io::Error>>) -> Result<T> {
        result.map_err(|error| self.failure(scope, &error.into()))
    }

    fn failure(self, scope: &mut Scope, error: &io::Error) -> Error {
        let errno = Errno::from_io_error(error).unwrap_or(Errno::INVAL);
        let known = ERRORS.iter().find(|(number, ..)| *number == errno);
        let (code, words) = known.map_or(("UNKNOWN", error.to_string()), |&(_, code, words)| (code, words.into()));
        let path = self.path.map(|path| path.display().to_string());
        let dest = self.dest.map(|dest| dest.display().to_string());
        let mut message = format!("{code}: {words}, {}", self.syscall);
        if let Some(path) = &path {
            message += &format!(" '{path}'");
        }
        if let Some(dest) = &dest {
            message += &format!(" -> '{dest}'");
        }
        let properties = Properties { errno: -errno.raw_os_error(), code, syscall: self.syscall, path, dest };
        scope.error_with(Error::new(message), properties)
    }
}

/// Fails unless the embedder has allowed `access`.
pub(super) fn require(scope: &mut Scope, node: &Node, access: Access) -> Result<()> {
    if node.allows(access) {
        return Ok(());
    }
    let error = Error::new(format!("The host has not allowed Access::{access:?}"));
    Err(scope.error_with(error, serde_json::json!({ "code": "ERR_ACCESS_DENIED" })))
}
