//! What `api` and `drop_in` share when they work on highctidh's bytes.

use csidh_host::without_cancellation;
use csidh_nike::__shared::HighctidhSize;
use csidh_nike::{AnySet, Bytes, highctidh};

use crate::failure::{Failure, Result};

pub(crate) fn find_size(number: u32) -> Result<HighctidhSize> {
    HighctidhSize::new(number).ok_or(Failure::Argument("size", "be 511, 512, 1024 or 2048"))
}

pub(crate) fn set_of_size(number: u32) -> Result<AnySet> {
    Ok(find_size(number)?.set()?)
}

/// Draws the secret that highctidh draws from this stream.
pub(crate) fn sample(
    size: HighctidhSize,
    mut fill: impl FnMut(&mut [u8]) -> Result,
) -> Result<Bytes> {
    let (space, mut stream) = (size.key_space()?, Ok(()));
    let key = highctidh::sample(space, |buffer| {
        // After a failure the buffer stays zero, and the sampler soon gives up.
        buffer.fill(0);
        if stream.is_ok() {
            stream = without_cancellation(|| fill(buffer));
        }
    });
    stream?;
    Ok(size.write_secret(&key?)?)
}
