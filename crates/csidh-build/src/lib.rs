//! Reads, checks, plans and emits a CSIDH parameter set, from a build script.
//!
//! Describe the prime in a data file, as `docs/adding-a-prime.md` of `csidh-nike` explains, and
//! compile it in `build.rs`:
//!
//! ```no_run
//! csidh_build::compile("sets/mine-103.toml").unwrap();
//! ```
//!
//! Then `csidh_nike::include_set!("mine-103")` defines the type `Mine103` in your crate. Use the
//! same version of both crates.

mod arithmetic;
mod built_in;
mod cofactor;
mod data;
mod emit;
mod engines;
mod error;
mod key_space;
mod plans;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

#[doc(hidden)]
pub use crate::built_in::compile_built_in;
#[doc(hidden)]
pub use crate::data::Set;
pub use crate::error::Error;
#[doc(hidden)]
pub use crate::key_space::KeySpace;

/// Compiles the data file of a parameter set, for `csidh_nike::include_set!`.
///
/// Call it from a build script, once for each set. A relative path starts at your package. The
/// file's name without `.toml` is the set's name. Cargo runs the script again when the file changes.
///
/// # Errors
///
/// The file cannot be read, does not describe a usable set, or has the name of one that this script
/// has already compiled. The error names the line and the cause.
pub fn compile(path: impl AsRef<Path>) -> Result<(), Error> {
    let path = path.as_ref();
    println!("cargo::rerun-if-changed={}", path.display());
    let set = Set::read(path)?;
    static COMPILED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if !COMPILED.lock().unwrap_or_else(PoisonError::into_inner).insert(set.name.clone()) {
        return Err(Error::new(path, "this build script has already compiled a set of that name"));
    }
    write_output(&format!("csidh-set-{}.rs", set.name), &emit::user_set(&set)?)
}

fn write_output(name: &str, code: &str) -> Result<(), Error> {
    let folder = env::var_os("OUT_DIR")
        .ok_or_else(|| Error::new(name, "OUT_DIR is not set; call this from a build script"))?;
    let path = PathBuf::from(folder).join(name);
    fs::write(&path, code).map_err(|error| Error::new(&path, error))
}
