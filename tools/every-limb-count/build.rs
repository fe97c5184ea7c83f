//! Writes three moduli for each limb count, their fields on the vector backends, and a test of each.
//!
//! `LIMBS=1-64` chooses the limb counts. Without it there are only two, so that linting the
//! workspace stays cheap.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use csidh_vector::{fma, ifma, target_has_vector_unit};
use num_bigint::BigUint;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=LIMBS");
    let range = env::var("LIMBS").unwrap_or("1-2".to_owned());
    let (first, last) = range.split_once('-').unwrap_or((&range, &range));
    let (first, last): (usize, usize) = (first.parse()?, last.parse()?);
    if first == 0 || first > last || last > 64 {
        return Err("LIMBS must be a number or a range within 1-64".into());
    }
    let mut code = String::new();
    for limbs in first..=last {
        for (kind, p) in moduli(limbs) {
            let mut vector_fields = String::new();
            for (name, module) in [("fma", fma::module(&p)), ("ifma", ifma::module(&p))] {
                let module = module.map_err(|flaw| format!("{limbs} limbs, {kind}: {flaw}"))?;
                if target_has_vector_unit() {
                    write!(
                        vector_fields,
                        "{} #[test] fn {name}() {{ check::<{name}::Field>() }}",
                        module.source(name)
                    )?;
                }
            }
            writeln!(
                code,
                "mod limbs_{limbs:02}_{kind} {{
                    use crate::{{check, csidh_fp}};
                    pub struct P;
                    impl csidh_fp::Prime<{limbs}> for P {{
                        const LIMBS: [u64; {limbs}] = {words:?};
                        const WINDOW: usize = 1;
                    }}
                    #[test] fn integers() {{ check::<csidh_fp::Fp<P, {limbs}>>() }}
                    {vector_fields}
                }}",
                words = p.to_u64_digits(),
            )?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("fields.rs"), code)?)
}

/// Moduli that are 3 mod 4. The field routines do not need them to be prime.
fn moduli(limbs: usize) -> [(&'static str, BigUint); 3] {
    let full = (BigUint::from(1u8) << (64 * limbs - 1)) - 5u8;
    // A power of 3 has no pattern in its bits. This one ends in the lower half of the top limb.
    let power = BigUint::from(3u8).pow(41 * limbs as u32);
    let mixed = &power >> (power.bits() - (64 * limbs as u64 - 40)) | BigUint::from(3u8);
    // With two fifths of its bits set at the low end, a reduction takes the shape of p + 1.
    let friendly = &mixed | ((BigUint::from(1u8) << (mixed.bits() * 2 / 5)) - 1u8);
    [("full", full), ("mixed", mixed), ("friendly", friendly)]
}
