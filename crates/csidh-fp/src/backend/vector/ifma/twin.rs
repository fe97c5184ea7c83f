//! The IFMA kernels in plain Rust, with the same limbs in every result.
//!
//! Valgrind cannot run AVX-512. With the twin behind the same calls, it can trace all the code above
//! the kernels. The twin also states what each kernel must compute.

use core::marker::PhantomData;
use core::ops::Range;
use core::slice::from_raw_parts_mut;

use super::{IfmaPrime, MASK, WIDTH};
use crate::Backend;
use crate::secret::swap_words;
use crate::vector::{Kernels, Lanes, Packing};

/// Adds `multiplier` times `row` to the columns, as the low and the high 52 bits of each term.
fn add_row(columns: &mut [u64], row: &[u64], multiplier: u64) {
    let mut high_below = 0;
    for (column, &limb) in columns.iter_mut().zip(row) {
        let term = u128::from(limb) * u128::from(multiplier);
        *column += (term as u64 & ((1 << 52) - 1)) + high_below;
        high_below = ((term >> 52) as u64) << (52 - WIDTH);
    }
    columns[row.len()] += high_below;
}

/// Cuts each column of the range to 50 bits, and adds what it cut to the next, all at once.
fn carry(columns: &mut [u64], range: Range<usize>) {
    let mut cut = 0;
    for column in &mut columns[range.clone()] {
        (*column, cut) = ((*column & MASK) + cut, *column >> WIDTH);
    }
    columns[range.end] += cut;
}

pub(super) struct Twin<P>(PhantomData<P>);

impl<P: IfmaPrime> Twin<P> {
    const LIMBS: usize = P::FORMAT.limbs;
    /// The columns that Montgomery's steps divide away.
    const DIVIDED: usize = P::FORMAT.scale / WIDTH as usize;

    pub(super) const KERNELS: &'static Kernels = &Kernels {
        backend: Backend::IfmaTwin,
        additions: [
            Self::add::<false, true>,
            Self::add::<true, true>,
            Self::add::<false, false>,
            Self::add::<true, false>,
            Self::add_and_subtract,
        ],
        lanes: &[Self::lanes::<1>(), Self::lanes::<2>(), Self::lanes::<4>()],
        packings: &[Self::packing::<2>(), Self::packing::<4>()],
    };

    /// The field never calls the kernels for more elements than its own kernels take.
    const fn lanes<const WAYS: usize>() -> Lanes {
        let lanes = P::KERNELS.lanes;
        Lanes {
            products_per_carry: lanes[if WAYS / 2 < lanes.len() { WAYS / 2 } else { 0 }]
                .products_per_carry,
            clear: Self::clear::<WAYS>,
            widen: Self::widen::<WAYS>,
            product: Self::product::<WAYS>,
            multiply: Self::multiply::<WAYS>,
            square: Self::square::<WAYS>,
            carry: Self::carry::<WAYS>,
            reduce: Self::reduce::<WAYS>,
            exchange: Self::exchange::<WAYS>,
        }
    }

    const fn packing<const WAYS: usize>() -> Packing {
        Packing {
            pack: Self::pack::<WAYS>,
            unpack: Self::unpack::<WAYS>,
            swap: Self::swap::<WAYS>,
            loose_pairs: Self::loose_pairs::<WAYS>,
        }
    }

    /// The element whose limbs below the top are `low`, plus the rows of the multipliers, carried.
    fn fold(low: &[u64], multipliers: &[u64]) -> P::Limbs {
        let (mut result, top) = (P::ZERO, Self::LIMBS - 1);
        result.as_mut()[..top].copy_from_slice(low);
        for (row, &multiplier) in P::ROWS.chunks_exact(top).zip(multipliers) {
            add_row(result.as_mut(), row, multiplier);
        }
        carry(result.as_mut(), 0..top);
        result
    }

    fn reduced(columns: &mut [u64]) -> P::Limbs {
        let mut first = 0;
        while first < Self::DIVIDED {
            let step = first..Self::DIVIDED.min(first + P::STEP);
            carry(columns, step.clone());
            for index in step {
                let quotient = columns[index];
                add_row(&mut columns[index + P::STEP..], P::FACTOR, quotient);
            }
            first += P::STEP;
        }
        let top = Self::DIVIDED + Self::LIMBS - 1;
        carry(columns, top..columns.len() - 1);
        Self::fold(&columns[Self::DIVIDED..top], &columns[top..])
    }
}

/// An argument of a kernel.
type Address = *const ();
type Table = *const u64;

/// These take the arguments that [`Kernels`], [`Lanes`] and [`Packing`] name, which is their safety
/// condition. The twin interleaves nothing: packed elements lie one after the other, and so do their
/// columns in the work area.
#[allow(clippy::undocumented_unsafe_blocks)]
impl<P: IfmaPrime> Twin<P> {
    unsafe fn columns<'a>(work: Address, way: usize) -> &'a mut [u64] {
        let len = 2 * Self::LIMBS;
        unsafe { from_raw_parts_mut(work.cast::<u64>().cast_mut().add(way * len), len) }
    }

    fn element(first: Address, way: usize) -> *mut P::Limbs {
        first.cast::<P::Limbs>().cast_mut().wrapping_add(way)
    }

    unsafe fn limbs<'a>(first: Address, way: usize) -> &'a [u64] {
        unsafe { &(*Self::element(first, way)).as_ref()[..Self::LIMBS] }
    }

    unsafe extern "sysv64" fn add<const MINUS: bool, const CARRIED: bool>(
        a: Address,
        out: Address,
        b: Address,
        _: Table,
    ) {
        let (mut sum, b) = unsafe { (*Self::element(a, 0), Self::limbs(b, 0)) };
        for ((limb, other), offset) in sum.as_mut().iter_mut().zip(b).zip(P::OFFSET) {
            *limb += if MINUS { offset - other } else { *other };
        }
        let (low, top) = sum.as_ref()[..Self::LIMBS].split_at(Self::LIMBS - 1);
        let result = if CARRIED { Self::fold(low, top) } else { sum };
        unsafe { Self::element(out, 0).write(result) };
    }

    unsafe extern "sysv64" fn add_and_subtract(a: Address, out: Address, b: Address, table: Table) {
        unsafe {
            Self::add::<false, false>(a, out, b, table);
            Self::add::<true, false>(a, Self::element(out, 1).cast(), b, table);
        }
    }

    unsafe extern "sysv64" fn clear<const WAYS: usize>(
        work: Address,
        _: Address,
        _: Address,
        _: Table,
    ) {
        unsafe { work.cast::<u64>().cast_mut().write_bytes(0, WAYS * 2 * Self::LIMBS) };
    }

    unsafe extern "sysv64" fn widen<const WAYS: usize>(
        work: Address,
        a: Address,
        b: Address,
        table: Table,
    ) {
        unsafe { Self::clear::<WAYS>(work, a, b, table) };
        for way in 0..WAYS {
            let (columns, limbs) = unsafe { (Self::columns(work, way), Self::limbs(a, way)) };
            columns[Self::DIVIDED..][..Self::LIMBS].copy_from_slice(limbs);
        }
    }

    unsafe extern "sysv64" fn product<const WAYS: usize>(
        work: Address,
        a: Address,
        b: Address,
        _: Table,
    ) {
        for way in 0..WAYS {
            let (columns, a, b) =
                unsafe { (Self::columns(work, way), Self::limbs(a, way), Self::limbs(b, way)) };
            b.iter().enumerate().for_each(|(index, &limb)| add_row(&mut columns[index..], a, limb));
        }
    }

    unsafe extern "sysv64" fn multiply<const WAYS: usize>(
        work: Address,
        a: Address,
        b: Address,
        table: Table,
    ) {
        unsafe {
            Self::clear::<WAYS>(work, a, b, table);
            Self::product::<WAYS>(work, a, b, table);
        }
    }

    unsafe extern "sysv64" fn square<const WAYS: usize>(
        work: Address,
        a: Address,
        _: Address,
        table: Table,
    ) {
        unsafe { Self::multiply::<WAYS>(work, a, a, table) };
    }

    unsafe extern "sysv64" fn carry<const WAYS: usize>(
        work: Address,
        _: Address,
        _: Address,
        _: Table,
    ) {
        (0..WAYS)
            .for_each(|way| carry(unsafe { Self::columns(work, way) }, 0..2 * Self::LIMBS - 1));
    }

    unsafe extern "sysv64" fn reduce<const WAYS: usize>(
        work: Address,
        out: Address,
        _: Address,
        _: Table,
    ) {
        for way in 0..WAYS {
            unsafe { Self::element(out, way).write(Self::reduced(Self::columns(work, way))) };
        }
    }

    unsafe extern "sysv64" fn exchange<const WAYS: usize>(
        a: Address,
        b: Address,
        masks: Address,
        _: Table,
    ) {
        for way in 0..WAYS {
            let mask = unsafe { *masks.cast::<u64>().add(way / 2) };
            let (a, b) = unsafe { (&mut *Self::element(a, way), &mut *Self::element(b, way)) };
            swap_words(a.as_mut(), b.as_mut(), mask);
        }
    }

    unsafe extern "sysv64" fn pack<const WAYS: usize>(
        list: Address,
        out: Address,
        _: Address,
        _: Table,
    ) {
        for way in 0..WAYS {
            unsafe { Self::element(out, way).write(**list.cast::<&P::Limbs>().add(way)) };
        }
    }

    unsafe extern "sysv64" fn unpack<const WAYS: usize>(
        a: Address,
        out: Address,
        _: Address,
        _: Table,
    ) {
        unsafe { Self::element(out, 0).copy_from(Self::element(a, 0), WAYS) };
    }

    unsafe extern "sysv64" fn swap<const WAYS: usize>(
        a: Address,
        out: Address,
        _: Address,
        _: Table,
    ) {
        (0..WAYS)
            .for_each(|way| unsafe { Self::element(out, way).write(*Self::element(a, way ^ 1)) });
    }

    unsafe extern "sysv64" fn loose_pairs<const WAYS: usize>(
        pairs: Address,
        out: Address,
        _: Address,
        table: Table,
    ) {
        for way in (0..WAYS).step_by(2) {
            let [a, b] = [way, way + 1].map(|way| Self::element(pairs, way).cast());
            unsafe { Self::add_and_subtract(a, Self::element(out, way).cast(), b, table) };
        }
    }
}
