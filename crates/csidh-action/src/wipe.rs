//! Wipes the stack and the registers after work on secrets.

use core::hint::black_box;

use csidh_fp::{DataIndependentTiming, Field, FieldElement, Frames, registers};
use zeroize::{Zeroize, zeroize_stack};

/// The stack frames of an action, apart from its scratch space, fit in this many field elements
/// plus this many words of bookkeeping. `csidh-evidence` checks all sizes here on every set.
const FRAME_ELEMENTS: usize = if cfg!(debug_assertions) { 384 } else { 288 };
const FRAME_WORDS: usize = 1024;

/// The same sizes with a smaller margin. An optimised build uses them on a field with
/// [`Frames::Tight`].
const TIGHT_FRAME_ELEMENTS: usize = 224;
const TIGHT_FRAME_WORDS: usize = 512;

/// The most stack that a call of the library uses outside the field arithmetic, mainly for text
/// buffers and hashers. An unoptimised build needs more, because it copies them from frame to
/// frame.
const CALL_BYTES: usize = if cfg!(debug_assertions) { 48 << 10 } else { 24 << 10 };

/// The size of a stack that surely holds an action with `scratch` elements of scratch space.
///
/// It has room for twice the frames that are wiped, since they grow with less optimisation.
pub const fn stack_bytes<F: Field>(scratch: usize) -> usize {
    (scratch + 2 * FRAME_ELEMENTS) * size_of::<FieldElement<F>>() + 2 * CALL_BYTES
}

/// Runs field arithmetic, then overwrites the stack below the caller, where its frames have been.
pub(crate) fn wiping_stack<F: Field>(work: &mut dyn FnMut()) {
    #[inline(never)]
    fn overwrite<F: Field, const ELEMENTS: usize, const WORDS: usize>() {
        let mut elements = [FieldElement::<F>::ZERO; ELEMENTS];
        let mut words = [0u64; WORDS];
        elements.zeroize();
        words.zeroize();
    }

    // Aligning those elements leaves padding at the top of their frame, which nothing overwrites.
    // So the arithmetic starts below a gap that is larger than any such padding.
    let work = || {
        let gap = black_box([0u8; 128]);
        black_box(work)();
        black_box(&gap);
    };
    if const { matches!(F::FRAMES, Frames::Tight) && !cfg!(debug_assertions) } {
        followed_by(overwrite::<F, TIGHT_FRAME_ELEMENTS, TIGHT_FRAME_WORDS>, work);
    } else {
        followed_by(overwrite::<F, FRAME_ELEMENTS, FRAME_WORDS>, work);
    }
}

/// Runs a call of the library, then clears the registers and overwrites the stack that it used.
/// Field arithmetic goes deeper, and wipes its own frames.
///
/// Zeroizing on drop misses the copies that a move leaves behind and the temporaries of a hash.
#[inline(always)]
pub fn wiping<T>(work: impl FnOnce() -> T) -> T {
    wiping_frames::<CALL_BYTES, T>(work)
}

/// Does what [`wiping`] does, for work whose frames take up to `BYTES`.
#[inline(always)]
pub fn wiping_frames<const BYTES: usize, T>(work: impl FnOnce() -> T) -> T {
    #[inline(always)]
    fn overwrite<const BYTES: usize>() {
        registers::clear();
        zeroize_stack::<BYTES>();
    }

    followed_by(overwrite::<BYTES>, work)
}

#[inline(always)]
fn followed_by<T>(overwrite: fn(), work: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    /// Lets the result go straight to its caller's place, with no copy in a frame that stays.
    struct Afterwards(fn());

    impl Drop for Afterwards {
        #[inline(always)]
        fn drop(&mut self) {
            self.0();
        }
    }

    let _timing = DataIndependentTiming::enable();
    let _wipe = Afterwards(overwrite);
    in_own_frame(work)
}
