//! The scratch space of an action's isogenies, which is taken from the stack and wiped afterwards.

use csidh_fp::{Field, FieldElement};
use zeroize::Zeroize;

use crate::wipe::wiping_stack;

type Work<'a, F> = &'a mut dyn FnMut(&mut [FieldElement<F>]);

/// One size of scratch space.
///
/// Without an allocator an array's length must be a constant. So each engine is compiled with the
/// few sizes that its plans need.
#[derive(Debug)]
pub struct Scratch<F: Field> {
    len: usize,
    lend: fn(Work<'_, F>),
}

impl<F: Field> Scratch<F> {
    /// Scratch space of `LEN` field elements.
    pub const fn of<const LEN: usize>() -> Self {
        Self { len: LEN, lend: lend::<F, LEN> }
    }

    /// Runs `work` with the first of these sizes that has `len` elements or more.
    pub(crate) fn lend_at_least(sizes: &[Self], len: usize, work: Work<'_, F>) {
        let size = sizes.iter().find(|size| size.len >= len);
        (size.expect("the engine has scratch space for this plan").lend)(work);
    }
}

#[inline(never)]
fn lend<F: Field, const LEN: usize>(work: Work<'_, F>) {
    let mut scratch = [FieldElement::ZERO; LEN];
    wiping_stack::<F>(&mut || work(&mut scratch));
    scratch[..].iter_mut().zeroize();
}
