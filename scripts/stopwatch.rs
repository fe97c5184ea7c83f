//! Times single operations on request, so that a script can interleave them with another program's.
//!
//! Each line of standard input is answered with the nanoseconds that it took:
//!
//! - `validate SET CURVE`, `act SET CURVE SECRET`: in highctidh's formats, as hex. The conversions
//!   are not timed. `act` also prints the image.
//! - `mul SET WAYS`, and so `sqr`, `add` and `product`: one field operation on so many elements.
//! - `exchange SET`: a validation and an action, on fresh keys of the default key space. It prints
//!   both times.
//! - `imul`: one 64-bit multiplication in a dependent chain.
//! - `batch THREADS`: 32 exchanges on csidh-512.

use std::error::Error;
use std::hint::black_box;
use std::io::stdin;
use std::time::Instant;

use base16ct::HexDisplay;
use base16ct::lower::decode_vec;
use csidh_action::Operation;
use csidh_fp::Backend;
use csidh_nike::hazmat::{Curve, Exponents};
use csidh_nike::{AnySet, Csidh512, ParameterSet, PublicKey, SecretKey, highctidh};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed().as_nanos() as f64, result)
}

fn public_key(set: &str, hex: &str) -> Result<PublicKey<AnySet>> {
    Ok(highctidh::public_key_from_bytes(set.parse()?, &decode_vec(hex)?)?)
}

fn answer(request: &[&str]) -> Result<String> {
    let nanoseconds = match *request {
        ["validate", set, curve] => {
            let key = public_key(set, curve)?;
            timed(|| PublicKey::from_bytes_in(key.set(), key.as_bytes())).0
        }
        ["act", set, curve, secret] => {
            let key = highctidh::blinding_key_from_bytes(set.parse()?, &decode_vec(secret)?)?;
            let (curve, exponents) = (Curve::from(&public_key(set, curve)?), Exponents::from(&key));
            let (nanoseconds, image) = timed(|| curve.act_with_rng(&exponents, &mut rand::rng()));
            let image = highctidh::public_key_to_bytes(&PublicKey::try_from(&image?)?)?;
            return Ok(format!("{nanoseconds} {:x}", HexDisplay(image.as_bytes())));
        }
        ["exchange", set] => {
            let space = set.parse::<AnySet>()?.default_key_space();
            let [ours, theirs] = [(); 2].map(|()| SecretKey::generate_in(space, &mut rand::rng()));
            let (ours, theirs) = (ours?, theirs?.public_key());
            let (validation, peer) =
                timed(|| PublicKey::from_bytes_in(space.set(), theirs.as_bytes()));
            let peer = peer?;
            return Ok(format!("{validation} {}", timed(|| ours.diffie_hellman(&peer)).0));
        }
        ["imul"] => timed(|| (0..100_000).fold(black_box(3u64), |x, _| x.wrapping_mul(x))).0 / 1e5,
        ["batch", threads] => {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.parse()?).build()?;
            let key = || SecretKey::<Csidh512>::generate(&mut rand::rng());
            let (ours, peers) = (key(), [(); 32].map(|()| key().public_key()));
            timed(|| pool.install(|| ours.diffie_hellman_batch(&peers))).0
        }
        [operation, set, ways] => {
            let ways = ways.parse()?;
            let operation = match operation {
                "mul" => Operation::Mul(ways),
                "sqr" => Operation::Square(ways),
                "add" => Operation::Add,
                "product" => Operation::Product(ways),
                _ => return Err("unknown operation".into()),
            };
            let set =
                csidh_params::SETS.iter().find(|known| known.name == set).ok_or("unknown set")?;
            timed(|| set.repeat(operation, 500)).0 / 500.0
        }
        _ => return Err("unknown request".into()),
    };
    Ok(nanoseconds.to_string())
}

fn main() -> Result<()> {
    if let Ok(name) = std::env::var("CSIDH_BACKEND") {
        Backend::from_name(&name).and_then(Backend::force).map_err(|_| "unsupported backend")?;
    }
    for line in stdin().lines() {
        println!("{}", answer(&line?.split_whitespace().collect::<Vec<_>>())?);
    }
    Ok(())
}
