//! Keeps a secret from other users when it goes to a file that the program did not create.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::path::Path;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::unistd::geteuid;
use tempfile::NamedTempFile;

use crate::signals;

/// Whether this is a regular file that every user may read.
pub(crate) fn everyone_can_read(file: &File) -> bool {
    file.metadata().is_ok_and(|about| about.is_file() && about.mode() & 0o004 != 0)
}

/// Refuses a named pipe or a link that another user has put at this path. This comes before the
/// path is opened, since opening a pipe waits for its reader.
pub(crate) fn refuse_planted(path: &Path) -> io::Result<()> {
    let (entry, target) = (path.symlink_metadata()?, path.metadata()?);
    // The links in `/dev` belong to root.
    let is_foreign_link = entry.is_symlink() && !is_ours(&entry) && entry.uid() != 0;
    if is_foreign_link || is_foreign_pipe(&target)? { Err(foreign()) } else { Ok(()) }
}

/// Refuses standard output now if it could never take a secret. A file that the shell has just
/// created or emptied becomes private at once, while one that is appended to keeps its mode until the
/// secret is ready.
pub(crate) fn prepare(file: &File) -> io::Result<()> {
    let is_appended_to =
        OFlag::from_bits_retain(fcntl(file, FcntlArg::F_GETFL)?).contains(OFlag::O_APPEND);
    let about = file.metadata()?;
    if about.is_file() && about.len() == 0 && !is_appended_to {
        make_private(file)
    } else {
        refuse_foreign(file, &about)
    }
}

/// Takes away the access of group and others to a regular file or a named pipe. Refuses another
/// user's, and one whose mode cannot be changed, unless its file system has no modes.
pub(crate) fn make_private(file: &File) -> io::Result<()> {
    let about = file.metadata()?;
    refuse_foreign(file, &about)?;
    if !is_shared(&about) || !about.is_file() && !is_named_pipe(&about)? {
        return Ok(());
    }
    // Some file systems refuse this and others ignore it, so only the outcome counts.
    let _ = file.set_permissions(owners_only(&about));
    if is_shared(&file.metadata()?)
        && !private_neighbour(file, &about).is_some_and(|new| is_shared(&new))
    {
        return Err(io::Error::other("cannot be made private; give -o a new file"));
    }
    Ok(())
}

/// Makes a named pipe private before it is opened. Opening waits for a reader, and that must not be
/// whoever comes first.
pub(crate) fn make_pipe_private(path: &Path) -> io::Result<()> {
    let about = path.metadata()?;
    if is_ours(&about) && is_shared(&about) && is_named_pipe(&about)? {
        fs::set_permissions(path, owners_only(&about))?;
    }
    Ok(())
}

fn is_shared(about: &Metadata) -> bool {
    about.mode() & 0o077 != 0
}

fn owners_only(about: &Metadata) -> Permissions {
    Permissions::from_mode(about.mode() & 0o700)
}

fn refuse_foreign(file: &File, about: &Metadata) -> io::Result<()> {
    let has_fixed_owner =
        || private_neighbour(file, about).is_some_and(|new| new.uid() == about.uid());
    let is_foreign_file = about.is_file() && !is_ours(about) && !has_fixed_owner();
    if is_foreign_file || is_foreign_pipe(about)? { Err(foreign()) } else { Ok(()) }
}

fn foreign() -> io::Error {
    io::Error::other("belongs to another user, who could read the secret; give -o a new file")
}

fn is_ours(about: &Metadata) -> bool {
    about.uid() == geteuid().as_raw()
}

fn is_foreign_pipe(about: &Metadata) -> io::Result<bool> {
    Ok(!is_ours(about) && is_named_pipe(about)?)
}

/// A pipe without a name is the caller's choice, though under `sudo` it has another owner. All such
/// pipes lie on one device.
fn is_named_pipe(about: &Metadata) -> io::Result<bool> {
    if !about.file_type().is_fifo() {
        return Ok(false);
    }
    let unnamed = File::from(OwnedFd::from(io::pipe()?.0));
    Ok(about.dev() != unnamed.metadata()?.dev())
}

/// What becomes of a private file that we make beside this one. exFAT and Android's shared storage
/// store no owners or modes, so there it gets those of every other file. This needs `/proc`.
fn private_neighbour(file: &File, about: &Metadata) -> Option<Metadata> {
    let path = fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd())).ok()?;
    let new =
        signals::delayed(|| NamedTempFile::new_in(path.parent()?).ok()?.as_file().metadata().ok())?;
    (new.dev() == about.dev()).then_some(new)
}
