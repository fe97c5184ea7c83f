//! The build script of `csidh-params`, which compiles the data file of each enabled set.

use std::{env, fs};

use crate::emit::Options;
use crate::{Error, Set, emit, write_output};

/// Lists more data files to compile in, so that the program and the benchmarks can run them.
const EXTRA: &str = "CSIDH_EXTRA_SETS";

/// Compiles each set in the folder `sets` whose feature is on. This is not part of the stable
/// interface.
pub fn compile_built_in() -> Result<(), Error> {
    println!("cargo::rerun-if-changed=sets");
    let mut sets = Vec::new();
    for entry in fs::read_dir("sets").map_err(|error| Error::new("sets", error))? {
        let path = entry.map_err(|error| Error::new("sets", error))?.path();
        let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".toml"));
        if name.is_some_and(|name| is_enabled(name) || is_enabled("all-sets")) {
            // A released name stands for one prime for good, so it needs no hash.
            let set = Set::read(&path)?;
            sets.push(Set { id: set.name.clone(), ..set });
        }
    }
    add_extra_sets(&mut sets)?;
    // The floor first, then by family and size, and toys last.
    sets.sort_by_key(|set| {
        let family = set.name.split('-').next().map(str::to_owned);
        (set.toy, !set.name.starts_with("csidh-"), family, set.p.bits(), set.name.clone())
    });
    let options = Options { study: is_enabled("study"), vector_toys: is_enabled("vector-toys") };
    write_output("sets.rs", &emit::built_in_sets(&sets, options)?)
}

fn add_extra_sets(sets: &mut Vec<Set>) -> Result<(), Error> {
    println!("cargo::rerun-if-env-changed={EXTRA}");
    let paths = env::var_os(EXTRA).unwrap_or_default();
    for path in env::split_paths(&paths).filter(|path| !path.as_os_str().is_empty()) {
        if path.is_relative() {
            return Err(Error::new(path, format_args!("{EXTRA} needs absolute paths")));
        }
        println!("cargo::rerun-if-changed={}", path.display());
        let set = Set::read(&path)?;
        if sets.iter().any(|other| other.name == set.name) {
            return Err(Error::new(path, "this build already has a set of that name"));
        }
        sets.push(set);
    }
    Ok(())
}

fn is_enabled(feature: &str) -> bool {
    env::var_os(format!("CARGO_FEATURE_{}", feature.to_uppercase().replace('-', "_"))).is_some()
}
