//! The system calls on paths. Each needs [`Access::Files`].

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use fanjet::system::OsStrExt;
use fanjet::{Coerced, Function, Invocation, Latin1, Result};
use rustix::fs::{self, AtFlags, CWD, Dir, Mode, OFlags, Stat, Timespec, Timestamps};
use rustix::io::Errno;

use super::descriptors::{handle_of, owner};
use super::errno::Attempt;
use super::guarded::Guarded;
use super::pipes;
use crate::Access;
use crate::library::Exports;

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    let flags = [
        ("O_RDONLY", OFlags::RDONLY),
        ("O_WRONLY", OFlags::WRONLY),
        ("O_RDWR", OFlags::RDWR),
        ("O_CREAT", OFlags::CREATE),
        ("O_EXCL", OFlags::EXCL),
        ("O_NOCTTY", OFlags::NOCTTY),
        ("O_TRUNC", OFlags::TRUNC),
        ("O_APPEND", OFlags::APPEND),
        ("O_DIRECTORY", OFlags::DIRECTORY),
        ("O_NOFOLLOW", OFlags::NOFOLLOW),
        ("O_SYNC", OFlags::SYNC),
        ("O_DSYNC", OFlags::DSYNC),
        ("O_NONBLOCK", OFlags::NONBLOCK),
    ];
    let flags = flags.map(|(name, flag)| (name, flag.bits().cast_signed()));
    exports.value("openFlags", [&flags, fanjet::system::OWN_OPEN_FLAGS].concat())?;
    exports.value("whenOpened", Function::new_async("whenOpened", pipes::when_opened))?;

    let mut files = Guarded::new(exports, Access::Files);
    files.function("isPipe", |call| Ok(fs::stat(path(call, 0)?).is_ok_and(|stat| pipes::is_pipe(&stat))))?;
    files.function("beginOpening", pipes::begin_opening)?;
    files.function("open", |call| {
        let flags = OFlags::from_bits_retain(call.argument(1)?) | OFlags::CLOEXEC;
        let mode = mode(call, 2)?;
        on_path(call, "open", |path| fs::open(path, flags, mode)).map(handle_of)
    })?;
    files.function("stat", stat)?;
    files.function("statfs", |call| {
        let it = on_path(call, "statfs", |path| fs::statfs(path))?;
        Ok((it.f_type, it.f_bsize, it.f_blocks, it.f_bfree, it.f_bavail, it.f_files, it.f_ffree))
    })?;
    files.function("exists", |call| Ok(path(call, 0)?.exists()))?;
    files.function("access", |call| {
        let access = fs::Access::from_bits_retain(call.argument(1)?);
        on_path(call, "access", |path| fs::access(path, access))
    })?;
    files.function("readdir", |call| on_path(call, "scandir", entries_of))?;
    files.function("mkdir", |call| {
        let mode = mode(call, 1)?;
        on_path(call, "mkdir", |path| fs::mkdir(path, mode))
    })?;
    files.function("mkdtemp", |call| {
        let prefix = path(call, 0)?;
        let made = make_temporary_folder(&prefix);
        let template = PathBuf::from(format!("{}XXXXXX", prefix.display()));
        Attempt::of("mkdtemp").on(&template).check(call, made).map(name_of)
    })?;
    files.function("rmdir", |call| on_path(call, "rmdir", |path| fs::rmdir(path)))?;
    files.function("unlink", |call| on_path(call, "unlink", |path| fs::unlink(path)))?;
    files.function("removeTree", |call| on_path(call, "rm", |path| std::fs::remove_dir_all(path)))?;
    files.function("readlink", |call| on_path(call, "readlink", |path| std::fs::read_link(path)).map(name_of))?;
    files.function("realpath", |call| on_path(call, "realpath", |path| std::fs::canonicalize(path)).map(name_of))?;
    files.function("rename", |call| on_paths(call, "rename", |from, to| fs::rename(from, to)))?;
    files.function("link", |call| on_paths(call, "link", |from, to| fs::link(from, to)))?;
    files.function("symlink", |call| on_paths(call, "symlink", |target, link| fs::symlink(target, link)))?;
    files.function("copyFile", |call| {
        let is_exclusive = call.argument(2)?;
        on_paths(call, "copyfile", |from, to| copy_file(from, to, is_exclusive))
    })?;
    files.function("chmod", |call| {
        let mode = mode(call, 1)?;
        on_path(call, "chmod", |path| fs::chmod(path, mode))
    })?;
    files.function("chown", |call| {
        let (user, group) = owner(call)?;
        let links = links(call, 3)?;
        on_path(call, "chown", |path| fs::chownat(CWD, path, user, group, links))
    })?;
    files.function("utimes", |call| {
        let times = timestamps(call)?;
        let links = links(call, 3)?;
        on_path(call, "utime", |path| fs::utimensat(CWD, path, &times, links))
    })
}

/// A path is a string, or the bytes of a name that need not be UTF-8.
pub(super) fn path(call: &mut Invocation<'_>, index: usize) -> Result<PathBuf> {
    match call.argument_bytes(index) {
        Some(bytes) => Ok(OsStr::from_bytes(bytes).into()),
        None => Ok(call.argument::<Coerced<String>>(index)?.0.into()),
    }
}

/// One code unit for each byte, so that a script can have the name in any encoding.
fn name_of(path: PathBuf) -> Latin1 {
    Latin1(path.into_os_string().into_encoded_bytes())
}

pub(super) fn mode(call: &mut Invocation<'_>, index: usize) -> Result<Mode> {
    call.argument(index).map(Mode::from_raw_mode)
}

/// The argument says whether to follow a last symbolic link.
fn links(call: &mut Invocation<'_>, index: usize) -> Result<AtFlags> {
    Ok(if call.argument(index)? { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW })
}

/// The second and third arguments, in seconds.
pub(super) fn timestamps(call: &mut Invocation<'_>) -> Result<Timestamps> {
    let time = |seconds: f64| {
        // A double holds today's times to less than a microsecond, so more digits would be noise.
        let microseconds = (seconds * 1e6).round() as i64;
        Timespec { tv_sec: microseconds.div_euclid(1_000_000), tv_nsec: microseconds.rem_euclid(1_000_000) * 1000 }
    };
    Ok(Timestamps { last_access: time(call.argument(1)?), last_modification: time(call.argument(2)?) })
}

fn on_path<T, E: Into<io::Error>>(
    call: &mut Invocation<'_>,
    syscall: &str,
    operation: impl FnOnce(&Path) -> Result<T, E>,
) -> Result<T> {
    let path = path(call, 0)?;
    Attempt::of(syscall).on(&path).check(call, operation(&path))
}

fn on_paths<E: Into<io::Error>>(
    call: &mut Invocation<'_>,
    syscall: &str,
    operation: impl FnOnce(&Path, &Path) -> Result<(), E>,
) -> Result<()> {
    let from = path(call, 0)?;
    let to = path(call, 1)?;
    Attempt::of(syscall).on(&from).to(&to).check(call, operation(&from, &to))
}

/// What `Stats` is made from, in its order. Each time is seconds and nanoseconds.
pub(super) fn fields_of(stat: &Stat) -> [i128; 16] {
    [
        stat.st_dev.into(),
        stat.st_mode.into(),
        stat.st_nlink.into(),
        stat.st_uid.into(),
        stat.st_gid.into(),
        stat.st_rdev.into(),
        stat.st_blksize.into(),
        stat.st_ino.into(),
        stat.st_size.into(),
        stat.st_blocks.into(),
        stat.st_atime.into(),
        stat.st_atime_nsec.into(),
        stat.st_mtime.into(),
        stat.st_mtime_nsec.into(),
        stat.st_ctime.into(),
        stat.st_ctime_nsec.into(),
    ]
}

/// `stat(path, followsLink, mayBeMissing)`. A missing file that may be so gives null, and costs no error.
fn stat(call: &mut Invocation<'_>) -> Result<Option<[i128; 16]>> {
    let links = links(call, 1)?;
    let may_be_missing = call.argument(2)?;
    on_path(call, if links.is_empty() { "stat" } else { "lstat" }, |path| match fs::statat(CWD, path, links) {
        Err(Errno::NOENT | Errno::NOTDIR) if may_be_missing => Ok(None),
        result => result.map(|stat| Some(fields_of(&stat))),
    })
}

/// Each name as [`name_of`] has it, with the type bits of its mode, in the order of their bytes.
fn entries_of(path: &Path) -> Result<Vec<(String, fs::RawMode)>, Errno> {
    let folder = fs::open(path, OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
    let mut entries = Vec::new();
    for entry in Dir::read_from(&folder)? {
        let entry = entry?;
        let name = entry.file_name();
        if matches!(name.to_bytes(), b"." | b"..") {
            continue;
        }
        let file_type = match entry.file_type() {
            fs::FileType::Unknown => {
                fs::FileType::from_raw_mode(fs::statat(&folder, name, AtFlags::SYMLINK_NOFOLLOW)?.st_mode)
            }
            known => known,
        };
        entries.push((name.to_bytes().iter().copied().map(char::from).collect(), file_type.as_raw_mode()));
    }
    entries.sort();
    Ok(entries)
}

fn make_temporary_folder(prefix: &Path) -> io::Result<PathBuf> {
    const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    loop {
        let mut random = [0; 6];
        getrandom::fill(&mut random).map_err(io::Error::other)?;
        let mut name = prefix.as_os_str().to_owned();
        name.push(OsStr::from_bytes(&random.map(|byte| LETTERS[usize::from(byte) % LETTERS.len()])));
        match fs::mkdir(&name, Mode::RWXU) {
            Err(Errno::EXIST) => {}
            result => return Ok(result.map(|()| name.into())?),
        }
    }
}

/// The target is emptied only once it is known not to be the source.
fn copy_file(from: &Path, to: &Path, is_exclusive: bool) -> io::Result<()> {
    let mut source = File::open(from)?;
    let original = fs::fstat(&source)?;
    if fs::FileType::from_raw_mode(original.st_mode).is_dir() {
        return Err(Errno::ISDIR.into());
    }
    let mode = Mode::from_raw_mode(original.st_mode);
    let creation = if is_exclusive { OFlags::CREATE | OFlags::EXCL } else { OFlags::CREATE };
    let mut target = File::from(fs::open(to, OFlags::WRONLY | OFlags::CLOEXEC | creation, mode)?);
    let existing = fs::fstat(&target)?;
    if (existing.st_dev, existing.st_ino) == (original.st_dev, original.st_ino) {
        return Ok(());
    }
    if fs::FileType::from_raw_mode(existing.st_mode).is_file() {
        target.set_len(0)?;
        fs::fchmod(&target, mode)?;
    }
    io::copy(&mut source, &mut target).map(drop)
}
