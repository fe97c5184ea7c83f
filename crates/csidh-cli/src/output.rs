//! Writing results: to standard output, to a pipe, or to a new file that is never left half written.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use base64ct::{Base64, Encoding};
use zeroize::Zeroizing;

use crate::failure::{Failure, Result, warn};
use crate::{discreet, guard, os, signals};

/// The paths that mean standard output, whatever it is connected to.
const STDOUT_PATHS: [&str; 3] = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];

/// How secret a result is, which decides where it may be written and who may read its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Secrecy {
    Public,
    /// A secret that the user asked to see, such as a shared secret. It may go to a terminal.
    Requested,
    /// A secret key, or a secret as raw bytes. It reaches a terminal only through `-o -`.
    Key,
}

impl Secrecy {
    fn is_secret(self) -> bool {
        self != Self::Public
    }
}

/// Where a result will go.
#[derive(Debug)]
pub(crate) struct Output {
    destination: Destination,
    secrecy: Secrecy,
}

#[derive(Debug)]
enum Destination {
    Stdout,
    /// A pipe, a device or a descriptor, which exists already.
    Stream(PathBuf),
    NewFile(PathBuf),
}

impl Output {
    /// Checks the destination now, so that a mistake is reported before any slow work.
    pub(crate) fn new(path: Option<&Path>, secrecy: Secrecy) -> Result<Self> {
        let is_stdout =
            |path: &Path| os::is_dash(path) || STDOUT_PATHS.iter().any(|own| path == *own);
        let destination = match path.filter(|path| !is_stdout(path)) {
            None => {
                let stdout = os::stdout().map_err(stdout_failure)?;
                if !path.is_some_and(os::is_dash) {
                    refuse_terminal(&stdout, secrecy)?;
                }
                if secrecy.is_secret() {
                    guard::prepare(&stdout).map_err(stdout_failure)?;
                }
                Destination::Stdout
            }
            Some(path) if os::is_stream(path) => {
                if secrecy.is_secret() {
                    guard::refuse_planted(path).map_err(|error| file_failure(path, &error))?;
                }
                Destination::Stream(path.to_owned())
            }
            Some(path) if path.symlink_metadata().is_ok() => {
                return Err(file_failure(path, &ErrorKind::AlreadyExists.into()));
            }
            Some(path) => {
                // With the final dot, a file in the folder's place fails too.
                folder_of(path).join(".").metadata().map_err(|error| file_failure(path, &error))?;
                Destination::NewFile(path.to_owned())
            }
        };
        Ok(Self { destination, secrecy })
    }

    pub(crate) fn write(&self, bytes: &[u8]) -> Result {
        let private = self.secrecy.is_secret();
        let file = match &self.destination {
            Destination::Stdout => write_stdout(bytes, private).map_err(stdout_failure)?,
            Destination::Stream(path) => {
                let failure = |error| file_failure(path, &error);
                if private {
                    guard::make_pipe_private(path).map_err(failure)?;
                }
                let mut stream = os::open_stream(path).map_err(failure)?;
                refuse_terminal(&stream, self.secrecy)?;
                if private {
                    guard::make_private(&stream).map_err(failure)?;
                }
                stream.write_all(bytes).map_err(failure)?;
                stream
            }
            Destination::NewFile(path) => {
                let created = signals::delayed(|| create_whole(path, private, bytes));
                created.map_err(|error| file_failure(path, &error))?
            }
        };
        if private && guard::everyone_can_read(&file) {
            warn("every user can read the file that took this secret, as its mode cannot be set");
        }
        Ok(())
    }

    pub(crate) fn write_hex(&self, bytes: &[u8]) -> Result {
        self.write(&hex_line(bytes))
    }
}

fn refuse_terminal(file: &File, secrecy: Secrecy) -> Result {
    if secrecy == Secrecy::Key && file.is_terminal() {
        let advice = "this would show a secret; save it with -o FILE, or show it with -o -";
        return Err(Failure::Usage(advice.into()));
    }
    Ok(())
}

fn write_stdout(bytes: &[u8], private: bool) -> io::Result<File> {
    let mut stdout = os::stdout()?;
    if private {
        guard::make_private(&stdout)?;
    }
    if cfg!(windows) && stdout.is_terminal() {
        // The Windows console would interpret raw bytes in its own code page, so write through the
        // standard library, which converts them to UTF-16.
        io::stdout().write_all(bytes)?;
        io::stdout().flush()?;
    } else {
        stdout.write_all(bytes)?;
    }
    Ok(stdout)
}

/// Encodes bytes as one line of hex, in constant time.
pub(crate) fn hex_line(bytes: &[u8]) -> Zeroizing<Vec<u8>> {
    let mut line = Zeroizing::new(vec![b'\n'; 2 * bytes.len() + 1]);
    base16ct::lower::encode(bytes, &mut line).expect("the line has room");
    line
}

/// Encodes bytes as one line of padded base64, in constant time.
pub(crate) fn base64_line(bytes: &[u8]) -> Zeroizing<Vec<u8>> {
    let mut line = Zeroizing::new(vec![b'\n'; Base64::encoded_len(bytes) + 1]);
    Base64::encode(bytes, &mut line).expect("the line has room");
    line
}

/// Whether a character could break a line, control a terminal or reverse the direction of text.
pub(crate) fn is_unsafe_to_print(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes to standard output.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Result {
    Output { destination: Destination::Stdout, secrecy: Secrecy::Public }.write(text.as_ref())
}

/// Writes one line of JSON to standard output.
pub(crate) fn print_json(value: &impl serde::Serialize) -> Result {
    print(serde_json::to_string(value).map_err(Failure::refused)? + "\n")
}

pub(crate) fn stdout_failure(error: io::Error) -> Failure {
    match error.kind() {
        ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::about("standard output", os::reason(&error)),
    }
}

fn file_failure(path: &Path, error: &io::Error) -> Failure {
    let name = discreet::path(path);
    match error.kind() {
        ErrorKind::AlreadyExists => {
            Failure::about(name, "already exists, and is never overwritten")
        }
        ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::about(name, os::reason(error)),
    }
}

/// Creates a file that is never seen half written, and fails if it already exists.
///
/// This writes a temporary file, claims the real name with an empty file, and renames the first
/// over the second. That needs neither hard links nor a rename that refuses to replace, which exFAT
/// and Android's shared storage lack.
fn create_whole(path: &Path, private: bool, bytes: &[u8]) -> io::Result<File> {
    let create = |path: &Path| os::create(path, private);
    let mut draft = tempfile::Builder::new().prefix(".csidh-").make_in(folder_of(path), create)?;
    draft.as_file_mut().write_all(bytes)?;
    os::sync(draft.as_file())?;
    create(path)?;
    let file = draft.persist(path).inspect_err(|_| drop(fs::remove_file(path)))?;
    // Sync the folder, so that the new name survives a crash. Errors are ignored, because not every
    // system can open a folder and the file is complete anyway.
    let _ = File::open(folder_of(path)).and_then(|folder| os::sync(&folder));
    Ok(file)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_appears_during_the_work_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("key");
        let output = Output::new(Some(&path), Secrecy::Key).unwrap();
        fs::write(&path, "first").unwrap();
        assert!(output.write(b"second").is_err());
        assert_eq!(fs::read(&path).unwrap(), b"first");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
