//! highctidh's operations with reasons for their failures, and with each curve validated only once.

use core::ffi::c_void;

use csidh_nike::__shared::HighctidhSize;
use csidh_nike::hazmat::Curve;

use crate::call::{computing, reporting};
use crate::ctidh::{find_size, sample, set_of_size};
use crate::failure::{Failure, Result};
use crate::objects::{csidh_ctidh_curve, csidh_error};
use crate::pointers::{bytes, copy_out, get, put};

/// Writes the next `len` bytes of a stream to `buffer`, and returns whether it could.
/// It must return: an exception or a jump would leave secrets unwiped.
pub type csidh_fill =
    Option<unsafe extern "C" fn(buffer: *mut u8, len: usize, context: *mut c_void) -> bool>;

/// Validates a public key in highctidh's encoding. `size` is 511, 512, 1024 or 2048.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_ctidh_curve_from_bytes(
    curve: *mut csidh_ctidh_curve,
    size: u32,
    data: *const u8,
    data_len: usize,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        computing(error, set_of_size(size), || {
            put("curve", curve, find_size(size)?.read_peer(bytes("data", data, data_len)?)?)
        })
    }
}

/// Checks that a secret in highctidh's encoding lies within its bounds and is not all zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_ctidh_check_secret(
    size: u32,
    secret: *const u8,
    secret_len: usize,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        reporting(error, || {
            let size = find_size(size)?;
            size.read_secret(secret_bytes(size, secret, secret_len)?)?;
            Ok(())
        })
    }
}

/// Writes the secret that highctidh draws from the stream of `fill`, with the same requests.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_ctidh_sample(
    out: *mut u8,
    capacity: usize,
    len: *mut usize,
    size: u32,
    fill: csidh_fill,
    context: *mut c_void,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        reporting(error, || {
            let fill = fill.ok_or(Failure::Null("fill"))?;
            let next = |buffer: &mut [u8]| {
                fill(buffer.as_mut_ptr(), buffer.len(), context)
                    .then_some(())
                    .ok_or(Failure::Random)
            };
            copy_out(out, capacity, len, &sample(find_size(size)?, next)?)
        })
    }
}

/// Acts on a curve with a secret of highctidh. This costs one group action and no validation.
///
/// A null `curve` means the base curve, whose image is the public key. The image is written to
/// `out` in highctidh's encoding, and to `image` for further actions unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_ctidh_act(
    out: *mut u8,
    capacity: usize,
    len: *mut usize,
    image: *mut csidh_ctidh_curve,
    size: u32,
    curve: *const csidh_ctidh_curve,
    secret: *const u8,
    secret_len: usize,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        computing(error, set_of_size(size), || {
            let size = find_size(size)?;
            let curve =
                if curve.is_null() { &Curve::base(size.set()?) } else { get("curve", curve)? };
            let result = size.act(curve, secret_bytes(size, secret, secret_len)?)?;
            copy_out(out, capacity, len, &size.write_curve(&result)?)?;
            if image.is_null() { Ok(()) } else { put("image", image, result) }
        })
    }
}

unsafe fn secret_bytes<'a>(size: HighctidhSize, secret: *const u8, len: usize) -> Result<&'a [u8]> {
    let secret = unsafe { bytes("secret", secret, len) }?;
    if len == size.secret_len()? {
        Ok(secret)
    } else {
        Err(Failure::Argument("secret", "have one byte for each degree of its size"))
    }
}
