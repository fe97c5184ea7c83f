//! What the program asks of the operating system, on Unix and on Windows.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use csidh_nike::rand_core::{CryptoRng, UnwrapErr};

use crate::failure::{Failure, Result};

/// The keys that end input from a terminal.
pub(crate) const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z, Enter" } else { "Ctrl-D" };

/// Whether a path stands for a standard stream.
pub(crate) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Opens a standard stream as a file, to bypass the standard library's buffer, which is
/// never wiped.
#[cfg(unix)]
pub(crate) fn unbuffered(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// Opens a standard stream as a file, to bypass the standard library's buffer, which is
/// never wiped.
#[cfg(windows)]
pub(crate) fn unbuffered(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

static STDOUT_WAS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Makes the C runtime check, before `main`, whether standard output is closed. In `main` it is too
/// late: Rust has replaced a closed stream with `/dev/null`, where a key would vanish silently.
#[cfg(unix)]
#[used]
#[allow(unsafe_code)]
// SAFETY: these sections hold C functions to call at startup, and this one needs no arguments.
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn look() {
        STDOUT_WAS_CLOSED.store(unbuffered(io::stdout()).is_err(), Ordering::Relaxed);
    }
    look
};

/// Opens standard output unbuffered. Fails if it was closed when the program started.
pub(crate) fn stdout() -> io::Result<File> {
    if STDOUT_WAS_CLOSED.load(Ordering::Relaxed) {
        return Err(io::Error::other("is closed"));
    }
    unbuffered(io::stdout())
}

/// Whether a path leads to a pipe, a character device or an open descriptor. Writing to one of
/// these overwrites nothing.
#[cfg(unix)]
pub(crate) fn is_stream(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    let is_descriptor = path == "/dev/stderr"
        || path.parent().is_some_and(|folder| folder == "/dev/fd" || folder == "/proc/self/fd");
    let kind = path.metadata().map(|about| about.file_type());
    kind.is_ok_and(|kind| is_descriptor || kind.is_fifo() || kind.is_char_device())
}

/// Whether a path names a pipe or a device.
#[cfg(windows)]
pub(crate) fn is_stream(path: &Path) -> bool {
    use std::path::{Component, Prefix};
    let path = std::path::absolute(path).unwrap_or_default();
    matches!(path.components().next(), Some(Component::Prefix(start))
        if matches!(start.kind(), Prefix::DeviceNS(name)
            if ["pipe", "nul", "con"].iter().any(|known| name.eq_ignore_ascii_case(known))))
}

/// Creates a file that must not exist yet. On Unix, only its owner can read a `private` file.
pub(crate) fn create(path: &Path, private: bool) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if private { 0o600 } else { 0o666 });
    // On Windows a file inherits the access list of its folder.
    #[cfg(windows)]
    let _ = private;
    options.write(true).create_new(true).open(path)
}

/// Opens what [`is_stream`] accepts. On Unix it may be a file, whose contents must stay. On Windows,
/// appending would give up the right to write, which a pipe needs.
pub(crate) fn open_stream(path: &Path) -> io::Result<File> {
    File::options().write(true).append(cfg!(unix)).open(path)
}

/// Waits until a file is stored.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // There `sync_all` also flushes the drive's own cache, which a network share cannot do.
        #[cfg(target_vendor = "apple")]
        Err(error)
            if [nix::libc::ENOTSUP, nix::libc::ENOTTY, nix::libc::EINVAL]
                .map(Some)
                .contains(&error.raw_os_error()) =>
        {
            Ok(nix::unistd::fsync(file)?)
        }
        outcome => outcome,
    }
}

/// The operating system's message for an error, without the error number.
pub(crate) fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}

/// The system's random generator.
pub(crate) fn rng() -> Result<impl CryptoRng> {
    // The library needs a generator that cannot fail, so test it here and report a failure cleanly.
    // Once the system's generator has worked, it keeps working.
    getrandom::u32().map_err(|error| Failure::about("the system's random generator", error))?;
    Ok(UnwrapErr(getrandom::SysRng))
}
