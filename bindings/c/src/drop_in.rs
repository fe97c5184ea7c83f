//! The symbols of highctidh, with its layouts, so that its users need only link again.
//!
//! Its own `highctidh.h` declares them. A public key is an array of 64-bit limbs in the machine's
//! byte order, and a private key is one signed byte for each degree. Most of these functions cannot
//! report a failure, so they leave an output that is useless instead: see `docs/c.md`.

#![allow(dead_code, unused_macros, reason = "a build may have none of highctidh's sets")]

use core::ffi::c_void;

use csidh_nike::__shared::HighctidhSize;
use csidh_nike::hazmat::Curve;
use csidh_nike::{AnySet, ParameterSet};

use crate::call::{compute, fill_random, run};
use crate::ctidh::sample;
use crate::failure::{Failure, Result};
use crate::pointers::{bytes, bytes_mut, copy_out};

type FillRandom = unsafe extern "C" fn(buffer: *mut c_void, len: usize, context: usize);

/// The structures of the size with this number. They are handled as bytes, so they need not be
/// aligned.
#[derive(Clone, Copy)]
struct Layout<const CURVE: usize>(u32);

/// Converts words between the machine's byte order and little-endian, in either direction.
fn swap_if_big_endian<const WORD: usize>(bytes: &mut [u8]) {
    if cfg!(target_endian = "big") {
        bytes.as_chunks_mut::<WORD>().0.iter_mut().for_each(|word| word.reverse());
    }
}

// The methods' contract is highctidh's: each pointer is valid for its structure. Null is refused.
impl<const CURVE: usize> Layout<CURVE> {
    fn size(self) -> HighctidhSize {
        HighctidhSize::new(self.0).expect("only highctidh's sizes are exported")
    }

    fn set(self) -> AnySet {
        self.size().set().expect("a size is exported only together with its set")
    }

    fn secret_len(self) -> usize {
        self.set().degrees().len()
    }

    /// Copies a curve from limbs to bytes, or from bytes to limbs.
    unsafe fn convert(self, out: *mut u8, input: *const u8) -> Result {
        // SAFETY: both are valid, and the input is copied before the output is written.
        unsafe { copy_out(out, CURVE, core::ptr::null_mut(), &self.swapped(input)?) }
    }

    unsafe fn swapped(self, input: *const u8) -> Result<[u8; CURVE]> {
        let mut copy = [0; CURVE];
        // SAFETY: the pointer is valid for a curve.
        copy.copy_from_slice(unsafe { bytes("in", input, CURVE) }?);
        swap_if_big_endian::<8>(&mut copy);
        Ok(copy)
    }

    unsafe fn read_curve(self, input: *const u8) -> Result<Curve<AnySet>> {
        // SAFETY: the pointer is valid for a curve.
        Ok(self.size().read_curve(&unsafe { self.swapped(input) }?)?)
    }

    unsafe fn act(self, out: *mut u8, input: *const u8, secret: *const u8) -> bool {
        // SAFETY: all are valid, and the output is written after the inputs' last use.
        let done = compute(self.set(), || unsafe {
            let secret = bytes("priv", secret, self.secret_len())?;
            let image = self.size().act(&self.read_curve(input)?, secret)?;
            self.convert(out, self.size().write_curve(&image)?.as_ptr())
        });
        if done.is_err()
            // SAFETY: the pointer is valid for a curve, and no input is in use.
            && let Ok(out) = unsafe { bytes_mut("out", out, CURVE) }
            // A caller that ignores the failure must not go on with a secret that others know.
            && fill_random(out).is_err()
        {
            out.fill(0xff);
        }
        done.is_ok()
    }

    unsafe fn is_valid_secret(self, secret: *const u8) -> bool {
        // SAFETY: the pointer is valid for a private key.
        let secret = || unsafe { bytes("priv", secret, self.secret_len()) };
        run(|| Ok(self.size().read_secret(secret()?).map(drop)?)).is_ok()
    }

    unsafe fn sample(self, out: *mut u8, fill: impl FnMut(&mut [u8]) -> Result) {
        // SAFETY: the pointer is valid for a private key.
        let store = |key: &[u8]| unsafe { copy_out(out, key.len(), core::ptr::null_mut(), key) };
        if run(|| store(&sample(self.size(), fill)?)).is_err()
            // SAFETY: the same.
            && let Ok(out) = unsafe { bytes_mut("priv", out, self.secret_len()) }
        {
            // These exponents lie beyond every bound, so each later use of the key fails.
            out.fill(0x7f);
        }
    }
}

unsafe fn call_back(fill: Option<FillRandom>, context: usize, buffer: &mut [u8]) -> Result {
    let fill = fill.ok_or(Failure::Null("rng_callback"))?;
    // highctidh lends an array of 32-bit words, so a callback may rely on that alignment.
    let mut words = [0u32; 32];
    assert!(buffer.len() <= size_of_val(&words));
    // SAFETY: the callback gets a buffer of the length that it is told.
    unsafe { fill(words.as_mut_ptr().cast(), buffer.len(), context) };
    let bytes = words.iter().flat_map(|word| word.to_ne_bytes());
    buffer.iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte);
    Ok(())
}

/// highctidh's default callback. If the generator fails, it writes zeros, which yield no key.
#[unsafe(no_mangle)]
unsafe extern "C" fn ctidh_fillrandom_default(buffer: *mut c_void, len: usize, _context: usize) {
    // SAFETY: the pointer is valid for `len` bytes.
    if let Ok(buffer) = unsafe { bytes_mut("outbuf", buffer.cast(), len) }
        && fill_random(buffer).is_err()
    {
        buffer.fill(0);
    }
}

/// Exports the symbols of one size, given the length of its curves, which C's linker needs.
macro_rules! export {
    ($size:literal, $curve:literal) => {
        const _: () = {
            const LAYOUT: Layout<$curve> = Layout($size);

            #[unsafe(export_name = concat!("highctidh_", $size, "_base"))]
            static BASE: [u64; $curve / 8] = [0; _];

            export!($size, fn public_key_from_bytes(key: *mut u8, input: *const u8) {
                let _ = run(|| LAYOUT.convert(key, input));
            });
            export!($size, fn public_key_to_bytes(output: *mut u8, key: *const u8) {
                let _ = run(|| LAYOUT.convert(output, key));
            });
            export!($size, fn csidh_private(key: *mut u8) {
                LAYOUT.sample(key, fill_random)
            });
            export!($size, fn csidh_private_withrng(
                key: *mut u8, context: usize, fill: Option<FillRandom>
            ) {
                LAYOUT.sample(key, |buffer| {
                    call_back(fill, context, buffer).map(|()| swap_if_big_endian::<4>(buffer))
                })
            });
            export!($size, fn csidh_private_withrng_bytes(
                key: *mut u8, context: usize, fill: Option<FillRandom>
            ) {
                LAYOUT.sample(key, |buffer| call_back(fill, context, buffer))
            });
            export!($size, fn csidh_private_valid(key: *const u8) -> bool {
                LAYOUT.is_valid_secret(key)
            });
            export!($size, fn validate(input: *const u8) -> bool {
                compute(LAYOUT.set(), || LAYOUT.read_curve(input).map(drop)).is_ok()
            });
            export!($size, fn csidh(out: *mut u8, input: *const u8, key: *const u8) -> bool {
                LAYOUT.act(out, input, key)
            });
            export!($size, fn action(out: *mut u8, input: *const u8, key: *const u8) {
                LAYOUT.act(out, input, key);
            });
        };
    };
    ($size:literal, fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block) => {
        #[unsafe(export_name = concat!("highctidh_", $size, "_", stringify!($name)))]
        unsafe extern "C" fn $name($($parameters)*) $(-> $result)? {
            // SAFETY: the caller keeps highctidh's contract, which is that of `Layout`.
            unsafe { $body }
        }
    };
}

#[cfg(feature = "csidh-512")]
export!(511, 64);
#[cfg(feature = "csidh-512")]
export!(512, 64);
#[cfg(feature = "csidh-1024")]
export!(1024, 128);
#[cfg(feature = "csidh-2048")]
export!(2048, 256);
