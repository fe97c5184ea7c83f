//! The IFMA routines in plain Rust, with the same limbs in every result once it is unpacked.
//!
//! Valgrind cannot run AVX-512. With the twin behind the same calls, it can trace all the code above
//! the routines. The twin also states what each routine must compute. It packs elements in its own way,
//! so a test may switch to it or from it only between calls of the library.

mod columns;

use core::marker::PhantomData;
use core::ptr::slice_from_raw_parts_mut;

use super::IfmaPrime;
use crate::Backend;
use crate::secret::swap_words;
use crate::vector::{Multiplier, Packing, Routines};

pub(super) struct Twin<P>(PhantomData<P>);

impl<P: IfmaPrime> Twin<P> {
    const LIMBS: usize = P::FORMAT.limbs;
    /// The columns that Montgomery's steps divide away.
    const DIVIDED: usize = P::FORMAT.scale / P::WIDTH;

    pub(super) const ROUTINES: &'static Routines<P::Limbs, P::Work> = &Routines {
        backend: Backend::IfmaTwin,
        add: Self::add::<false, true>,
        sub: Self::add::<true, true>,
        loose_add: Self::add::<false, false>,
        loose_sub: Self::add::<true, false>,
        loose_both: Self::add_and_subtract,
        one: Self::twin_of::<1>(Some(&P::ROUTINES.one)).expect("there is one"),
        two: Self::twin_of::<2>(P::ROUTINES.two.as_ref()),
        four: Self::twin_of::<4>(P::ROUTINES.four.as_ref()),
    };

    const fn twin_of<const WAYS: usize>(
        real: Option<&Multiplier<P::Limbs, P::Work>>,
    ) -> Option<Multiplier<P::Limbs, P::Work>> {
        let Some(real) = real else { return None };
        let packing = Packing {
            pack: Self::pack::<WAYS>,
            unpack: Self::unpack::<WAYS>,
            swap: Self::swap::<WAYS>,
            loose_pairs: Self::loose_pairs::<WAYS>,
        };
        Some(Multiplier {
            products_per_carry: real.products_per_carry,
            packing: if WAYS > 1 { Some(packing) } else { None },
            clear: Self::clear::<WAYS>,
            widen: Self::widen::<WAYS>,
            product: Self::product::<WAYS>,
            multiply: Self::multiply::<WAYS>,
            square: Self::square::<WAYS>,
            carry: Self::carry::<WAYS>,
            finish_sum: Self::finish_sum::<WAYS>,
            reduce: Self::reduce::<WAYS>,
            exchange: Self::exchange::<WAYS>,
        })
    }
}

/// Makes each function unsafe. Its safety condition is to get the arguments that [`Routines`],
/// [`Multiplier`] or [`Packing`] names for it.
macro_rules! routines {
    ($(fn $name:ident$(<$($constant:ident: $type:ty),+>)?($($arguments:tt)+) $body:block)+) => {$(
        unsafe fn $name$(<$(const $constant: $type),+>)?($($arguments)+) {
            // SAFETY: the body uses its arguments only as the routine of that name does.
            unsafe { $body }
        }
    )+};
}

/// The twin interleaves nothing: packed elements lie one after the other, and so do their columns in
/// the work area.
impl<P: IfmaPrime> Twin<P> {
    fn columns(work: *mut P::Work, way: usize) -> *mut [u64] {
        let len = 2 * Self::LIMBS;
        slice_from_raw_parts_mut(work.cast::<u64>().wrapping_add(way * len), len)
    }

    routines! {
        fn add<MINUS: bool, CARRIED: bool>(out: *mut P::Limbs, a: *const P::Limbs, b: *const P::Limbs) {
            let mut sum = *a;
            for ((limb, other), bias) in sum.as_mut().iter_mut().zip((*b).as_ref()).zip(P::DIFFERENCE_BIAS) {
                *limb = limb.wrapping_add(if MINUS { bias.wrapping_sub(*other) } else { *other });
            }
            out.write(if CARRIED { Self::carried(sum) } else { sum });
        }

        fn add_and_subtract(out: *mut P::Limbs, a: *const P::Limbs, b: *const P::Limbs) {
            Self::add::<false, false>(out, a, b);
            Self::add::<true, false>(out.add(1), a, b);
        }

        fn clear<WAYS: usize>(work: *mut P::Work) {
            work.cast::<u64>().write_bytes(0, WAYS * 2 * Self::LIMBS);
        }

        fn widen<WAYS: usize>(work: *mut P::Work, a: *const P::Limbs) {
            Self::clear::<WAYS>(work);
            for way in 0..WAYS {
                let (columns, limbs) = (&mut *Self::columns(work, way), (*a.add(way)).as_ref());
                columns[Self::DIVIDED..][..Self::LIMBS].copy_from_slice(&limbs[..Self::LIMBS]);
            }
        }

        fn product<WAYS: usize>(work: *mut P::Work, a: *const P::Limbs, b: *const P::Limbs) {
            for way in 0..WAYS {
                Self::add_product(&mut *Self::columns(work, way), [*a.add(way), *b.add(way)]);
            }
        }

        fn multiply<WAYS: usize>(work: *mut P::Work, a: *const P::Limbs, b: *const P::Limbs) {
            Self::clear::<WAYS>(work);
            Self::product::<WAYS>(work, a, b);
            Self::finish_sum::<WAYS>(work);
        }

        fn square<WAYS: usize>(work: *mut P::Work, a: *const P::Limbs) {
            Self::clear::<WAYS>(work);
            (0..WAYS).for_each(|way| Self::add_square(&mut *Self::columns(work, way), &*a.add(way)));
            Self::finish_sum::<WAYS>(work);
        }

        fn carry<WAYS: usize>(work: *mut P::Work) {
            (0..WAYS).for_each(|way| Self::carry_range(&mut *Self::columns(work, way), 0..2 * Self::LIMBS - 1));
        }

        fn finish_sum<WAYS: usize>(work: *mut P::Work) {
            (0..WAYS).for_each(|way| Self::prepare(&mut *Self::columns(work, way)));
        }

        fn reduce<WAYS: usize>(work: *mut P::Work, out: *mut P::Limbs) {
            (0..WAYS).for_each(|way| out.add(way).write(Self::reduced(&mut *Self::columns(work, way))));
        }

        fn exchange<WAYS: usize>(a: *mut P::Limbs, b: *mut P::Limbs, masks: *const u64) {
            for way in 0..WAYS {
                swap_words((*a.add(way)).as_mut(), (*b.add(way)).as_mut(), *masks.add(way / 2));
            }
        }

        fn pack<WAYS: usize>(out: *mut P::Limbs, list: *const *const P::Limbs) {
            (0..WAYS).for_each(|way| out.add(way).write(**list.add(way)));
        }

        fn unpack<WAYS: usize>(out: *mut P::Limbs, a: *const P::Limbs) {
            out.copy_from(a, WAYS);
        }

        fn swap<WAYS: usize>(out: *mut P::Limbs, a: *const P::Limbs) {
            (0..WAYS).for_each(|way| out.add(way).write(*a.add(way ^ 1)));
        }

        fn loose_pairs<WAYS: usize>(out: *mut P::Limbs, pairs: *const P::Limbs) {
            for way in (0..WAYS).step_by(2) {
                Self::add_and_subtract(out.add(way), pairs.add(way), pairs.add(way + 1));
            }
        }
    }
}
