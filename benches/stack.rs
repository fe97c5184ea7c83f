//! The stack that key generation, validation and an exchange use on each set's default key space.
//!
//! `cargo bench --bench stack --features all-sets [-- FILTER...]`, on Linux. The stack is painted
//! before each operation, and the deepest changed byte is found afterwards. Each figure is the largest
//! among this processor's backends. The run fails if a set misses its documented limit.

#[path = "common/painted_stack.rs"]
mod painted_stack;

use std::error::Error;
use std::{env, io, thread};

use csidh_fp::Backend;
use csidh_nike::{AnySet, ParameterSet, PublicKey, SecretKey};

use crate::painted_stack::{PAINT, run_on_paint};

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

const KIB: usize = 1024;
const PAINTED: usize = 2048 * KIB;

fn limit(set: AnySet) -> usize {
    match set.bits() {
        ..=513 => 64 * KIB,
        514..=1024 => 128 * KIB,
        _ => 1024 * KIB,
    }
}

/// What `work` returns, and the bytes of stack that it used.
fn measure<T>(work: impl FnOnce() -> T) -> io::Result<(T, usize)> {
    let (result, stack) = run_on_paint::<PAINTED, T>(work)?;
    Ok((result, PAINTED - stack.iter().take_while(|&&byte| byte == PAINT).count()))
}

fn on_thread<T: Send>(stack: usize, work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(stack).spawn_scoped(scope, work)?;
        thread.join().expect("the library does not panic")
    })
}

/// The depths of key generation, validation and an exchange on the backend that is in use.
fn depths(set: AnySet) -> Outcome<[usize; 3]> {
    let (secret, generation) = measure(|| SecretKey::from_seed(set.default_key_space(), &[1; 32]))?;
    let secret = secret?;
    let public = secret.public_key();
    let (peer, validation) = measure(|| PublicKey::from_bytes_in(set, public.as_bytes()))?;
    let peer = peer?;
    let (shared, exchange) = measure(|| secret.diffie_hellman(&peer))?;
    shared?;

    let depths = [generation, validation, exchange];
    if depths.iter().any(|&depth| depth > limit(set)) {
        return Err(
            format!("{set} uses {depths:?} bytes of stack, which is above its limit").into()
        );
    }
    // Check that an exchange also fits on a real thread with this much stack, part of which the
    // thread needs for itself. If it does not fit, the overflow ends the process.
    on_thread(limit(set), || Ok(secret.diffie_hellman(&peer).map(|_| depths)?))
}

fn report(set: AnySet) -> Outcome<()> {
    let mut most = [0; 3];
    for backend in Backend::supported() {
        backend.force().expect("it is supported");
        let depths = depths(set).map_err(|error| format!("{}: {error}", backend.name()))?;
        most = std::array::from_fn(|i| most[i].max(depths[i]));
    }
    let columns = most.map(|bytes| bytes.div_ceil(KIB).to_string()).join(" | ");
    let (space, limit) = (set.default_key_space().name(), limit(set) / KIB);
    println!("| `{set}` | `{space}` | {columns} | {limit} |");
    Ok(())
}

fn main() -> Outcome<()> {
    // `cargo test --all-targets` also runs this program, but the limits do not apply to its
    // profile.
    if !env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let names = env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    // Names are filters and need not match: `cargo bench -- mul` passes `mul` to every benchmark.
    let names = Vec::from_iter(names);
    let wanted =
        |set: &AnySet| names.is_empty() || names.iter().any(|name| set.name().contains(name));
    let mut sets = AnySet::all().filter(|set| !set.is_toy()).filter(wanted);
    println!("| set | key space | generation, KiB | validation | exchange | limit |");
    println!("| --- | --- | --- | --- | --- | --- |");
    on_thread(2 * PAINTED, || sets.try_for_each(report))
}
