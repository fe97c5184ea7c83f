//! The `csidh` program, run as its users run it.

mod act;
mod defaults;
mod exchange;
mod files;
mod held;
mod hybrid;
mod messages;
mod peers;
#[cfg(target_os = "linux")]
mod permissions;
mod plan;
mod reports;
mod several;
#[cfg(target_os = "linux")]
mod system;
#[cfg(target_os = "linux")]
mod wiping;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_csidh");

/// A scratch folder to run the program in.
struct Desk(TempDir);

/// The exit status and the output of one run of the program.
#[derive(Debug)]
struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Makes a scratch folder with the keys `alice.key`, `alice.pub`, `bob.key` and `bob.pub`.
    fn with_keys() -> Self {
        let desk = Self::new();
        desk.make_pair("alice", "csidh-512");
        desk.make_pair("bob", "csidh-512");
        desk
    }

    fn make_pair(&self, name: &str, set: &str) {
        self.run(&format!("keygen --params {set} -o {name}.key")).ok();
        self.run(&format!("pubkey {name}.key -o {name}.pub")).ok();
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Saves a file that only its owner can read.
    fn save(&self, name: &str, contents: impl AsRef<[u8]>) {
        let draft = tempfile::NamedTempFile::new_in(&self.0).unwrap();
        fs::write(&draft, contents).unwrap();
        draft.persist(self.path(name)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(PROGRAM);
        command.current_dir(&self.0).env_remove("CSIDH_BACKEND").args(arguments.split_whitespace());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, "")
    }

    fn feed(&self, arguments: &str, stdin: impl Into<Vec<u8>>) -> Run {
        Command::from_std(self.command(arguments)).write_stdin(stdin).output().unwrap().into()
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Run {
    /// Checks that the run succeeded with nothing on standard error. Returns its trimmed output.
    #[track_caller]
    fn ok(self) -> String {
        assert!(self.status == Some(0) && self.stderr.is_empty(), "{self:?}");
        self.stdout.trim_end().to_owned()
    }

    #[track_caller]
    fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Checks that the run succeeded with one line on standard error, which contains `remark`.
    /// Returns its trimmed output.
    #[track_caller]
    fn remarked(self, remark: &str) -> String {
        assert!(self.status == Some(0) && self.stderr.lines().count() == 1, "{self:?}");
        assert!(self.stderr.contains(remark), "{self:?}");
        self.stdout.trim_end().to_owned()
    }

    /// Checks for exit status 1, no result and one line that names the cause. Returns that line.
    #[track_caller]
    fn refused(self, cause: &str) -> String {
        assert!(self.status == Some(1) && self.stdout.is_empty(), "{self:?}");
        assert!(self.stderr.lines().count() == 1 && self.stderr.contains(cause), "{self:?}");
        self.stderr
    }

    #[track_caller]
    fn misused(self, cause: &str) {
        assert!(self.status == Some(2) && self.stdout.is_empty(), "{self:?}");
        assert!(self.stderr.contains(cause), "{self:?}");
    }
}

/// Reads the cases that a file in `tests/vectors` lists under `name`.
fn vectors(file: &str, name: &str) -> Vec<Value> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/vectors").join(file);
    let all: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let cases = all[name].as_array().unwrap().clone();
    assert!(!cases.is_empty());
    cases
}

fn text<'a>(case: &'a Value, key: &str) -> &'a str {
    case[key].as_str().unwrap()
}

fn unhex(hex: &str) -> Vec<u8> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}
