//! Safe calls of a prime's routines.
//!
//! The routines that multiply take packed elements. A formula that keeps its elements separate has
//! them packed here before each product, and unpacked after it.

use core::mem::MaybeUninit as Out;
use core::ptr::null;
use core::slice::from_raw_parts;

use super::{Addition, Multiplier, Packing, RoutinesOf, Unit, Vector, VectorPrime};
use crate::field::{Field, PackedOperation, PairsOut, ways_for};

/// A place for the elements of one routine, packed.
#[repr(C, align(64))]
struct PackedScratch<P: VectorPrime>(Out<[P::Limbs; 4]>);

impl<P: VectorPrime> PackedScratch<P> {
    const EMPTY: Self = Self(Out::uninit());

    #[inline(always)]
    fn place(&mut self) -> *mut P::Limbs {
        self.0.as_mut_ptr().cast()
    }
}

/// One, two or four sums of products that are not yet reduced.
#[allow(missing_debug_implementations)]
pub struct Sums<P: VectorPrime> {
    /// The work area, whose columns are initialised.
    work: Out<P::Work>,
    ways: usize,
    /// How many more products fit before the columns must be carried.
    spare_products: usize,
}

impl<U: Unit<P>, P: VectorPrime> Vector<U, P> {
    /// The routines for one, two or four elements side by side.
    #[inline(always)]
    fn multiplier(ways: usize) -> &'static Multiplier<P::Limbs, P::Work> {
        let routines = U::routines();
        let wider = match ways {
            4 if const { Self::WAYS >= 4 } => &routines.four,
            2 if const { Self::WAYS >= 2 } => &routines.two,
            _ => return &routines.one,
        };
        wider.as_ref().expect("the field has that many ways")
    }

    /// Returns those routines for a call that multiplies, which the feature `tally` counts.
    #[inline(always)]
    fn multiplying(ways: usize) -> &'static Multiplier<P::Limbs, P::Work> {
        #[cfg(feature = "tally")]
        crate::tally::record(U::routines().backend, ways);
        Self::multiplier(ways)
    }

    #[inline(always)]
    fn packing(ways: usize) -> Option<&'static Packing<P::Limbs>> {
        if Self::WAYS > 1 && ways > 1 { Self::multiplier(ways).packing.as_ref() } else { None }
    }

    /// Runs one of the additions. Each has a function of its own, which keeps the formulas short.
    ///
    /// # Safety
    ///
    /// `results` must have room for all that this addition writes.
    #[inline(never)]
    pub(super) unsafe fn addition(
        results: *mut Out<P::Limbs>,
        a: &P::Limbs,
        b: &P::Limbs,
        which: impl FnOnce(&RoutinesOf<P>) -> Addition<P::Limbs>,
    ) {
        // SAFETY: an addition reads one element of each operand.
        unsafe { which(U::routines())(results.cast(), a, b) }
    }

    /// Does [`Field::swap_masked`].
    #[inline(always)]
    pub(super) fn exchange(a: &mut [P::Limbs], b: &mut [P::Limbs], masks: &[u64]) {
        let ways = ways_for::<Self>(a.len());
        assert!(a.len() == b.len() && masks.len() == a.len().div_ceil(2));
        for first in (0..a.len()).step_by(ways) {
            let (a, b) = (a[first..][..ways].as_mut_ptr(), b[first..][..ways].as_mut_ptr());
            // SAFETY: both sides have `ways` elements, and each of their pairs has a mask.
            unsafe { (Self::multiplier(ways).exchange)(a, b, masks[first / 2..].as_ptr()) };
        }
    }

    /// Does [`Field::on_packed`] for a field with several ways. With only two, each pair is packed
    /// on its own.
    #[inline(always)]
    pub(super) fn side_by_side<const N: usize>(
        results: &mut PairsOut<Self, N>,
        operation: PackedOperation<'_, P::Limbs, N>,
    ) {
        use PackedOperation::{Crosswise, Pack, Product, Square, SumAndDifference, Unpack};

        let ways = ways_for::<Self>(2 * N);
        let packing = Self::packing(ways).expect("a pair fits in a vector");
        for first in (0..N).step_by(ways / 2) {
            let pairs = first..first + ways / 2;
            let out = results[pairs.clone()].as_mut_ptr().cast::<P::Limbs>();
            let at = |operand: &[[P::Limbs; 2]; N]| operand[pairs.clone()].as_ptr().cast();
            // SAFETY: the results and each operand have `ways` elements from these addresses on.
            unsafe {
                match operation {
                    Pack(list) => (packing.pack)(out, list[first..].as_ptr().cast()),
                    Unpack(a) => (packing.unpack)(out, at(a)),
                    SumAndDifference(a) => (packing.loose_pairs)(out, at(a)),
                    Product(a, b) => Self::of_packed::<N>(out, at(a), at(b)),
                    Crosswise(a, b) => {
                        (packing.swap)(out, at(a));
                        Self::of_packed::<N>(out, out, at(b));
                    }
                    Square(a) => Self::of_packed::<N>(out, at(a), null()),
                }
            }
        }
    }

    /// Writes the products of `a` and `b`, or without `b` the squares of `a`.
    #[inline(always)]
    pub(super) fn products(out: &mut [Out<P::Limbs>], a: &[&P::Limbs], b: Option<&[&P::Limbs]>) {
        let mut first = 0;
        while first < out.len() {
            let ways = ways_for::<Self>(out.len() - first);
            let (out, a) = (&mut out[first..][..ways], &a[first..][..ways]);
            let (out, b) = (out.as_mut_ptr().cast(), b.map(|b| &b[first..][..ways]));
            let (a, b) = (a.as_ptr(), b.map_or(null(), <[_]>::as_ptr));
            // SAFETY: the results and each list have `ways` elements.
            unsafe {
                match ways {
                    4 if const { Self::WAYS >= 4 } => Self::of_listed::<4>(out, a, b),
                    2 if const { Self::WAYS >= 2 } => Self::of_listed::<2>(out, a, b),
                    _ => Self::of_listed::<1>(out, a, b),
                }
            }
            first += ways;
        }
    }

    /// Multiplies packed elements and reduces the products. If `b` is null, it squares `a`.
    ///
    /// # Safety
    ///
    /// Each pointer must have `ways` elements. `out` may be an operand.
    #[inline(always)]
    unsafe fn reduced(ways: usize, out: *mut P::Limbs, a: *const P::Limbs, b: *const P::Limbs) {
        let (multiplier, mut work) = (Self::multiplying(ways), Out::<P::Work>::uninit());
        // SAFETY: either routine sets the columns that the reduction reads.
        unsafe {
            match b.is_null() {
                true => (multiplier.square)(work.as_mut_ptr(), a),
                false => (multiplier.multiply)(work.as_mut_ptr(), a, b),
            }
            (multiplier.reduce)(work.as_mut_ptr(), out);
        }
    }

    /// [`Self::reduced`] on as many of `N` pairs as fit in a vector. This is a function of its own so
    /// that formulas do not each hold a work area in their frame.
    ///
    /// # Safety
    ///
    /// Each pointer but a null `b` must have that many pairs.
    #[inline(never)]
    unsafe fn of_packed<const N: usize>(
        out: *mut P::Limbs,
        a: *const P::Limbs,
        b: *const P::Limbs,
    ) {
        // SAFETY: the caller vouches for the pointers.
        unsafe { Self::reduced(ways_for::<Self>(2 * N), out, a, b) }
    }

    /// [`Self::reduced`] from lists of `WAYS` addresses to as many consecutive elements.
    ///
    /// # Safety
    ///
    /// Each pointer but a null `b` must have `WAYS` items.
    #[inline(never)]
    unsafe fn of_listed<const WAYS: usize>(
        out: *mut P::Limbs,
        a: *const &P::Limbs,
        b: *const &P::Limbs,
    ) {
        let [x, y] = &mut [PackedScratch::EMPTY; 2];
        // SAFETY: the caller vouches for the pointers.
        unsafe {
            let a = Self::gather(WAYS, from_raw_parts(a, WAYS), x);
            let b =
                if b.is_null() { null() } else { Self::gather(WAYS, from_raw_parts(b, WAYS), y) };
            Self::scatter(WAYS, out, |packed| Self::reduced(WAYS, packed, a, b));
        }
    }

    /// Lets `write` write `ways` packed elements, and leaves them one after the other at `out`.
    ///
    /// # Safety
    ///
    /// `out` must have room for that many, and `write` must write them all.
    #[inline(always)]
    unsafe fn scatter(ways: usize, out: *mut P::Limbs, write: impl FnOnce(*mut P::Limbs)) {
        let Some(packing) = Self::packing(ways) else { return write(out) };
        let scratch = &mut { PackedScratch::<P>::EMPTY };
        write(scratch.place());
        // SAFETY: the caller vouches for both places.
        unsafe { (packing.unpack)(out, scratch.place()) };
    }

    /// Returns the address of the first `ways` of these elements in packed form. That is in `scratch`,
    /// unless there is only one.
    #[inline(always)]
    fn gather(
        ways: usize,
        elements: &[&P::Limbs],
        scratch: &mut PackedScratch<P>,
    ) -> *const P::Limbs {
        let Some(packing) = Self::packing(ways) else { return elements[0] };
        // SAFETY: the list is long enough, and the scratch space holds the elements of any routine.
        unsafe { (packing.pack)(scratch.place(), elements[..ways].as_ptr().cast()) };
        scratch.place()
    }

    /// Does [`Field::sum_products`].
    #[inline(always)]
    pub(super) fn sums(sums: &mut [P::Limbs], from_zero: bool, terms: impl FnOnce(&mut Sums<P>)) {
        let ways = sums.len();
        assert!(ways == ways_for::<Self>(ways));
        let (multiplier, scratch) = (Self::multiplier(ways), &mut { PackedScratch::EMPTY });
        let spare_products = multiplier.products_per_carry;
        let mut state = Sums::<P> { work: Out::uninit(), ways, spare_products };
        if from_zero {
            // SAFETY: this only writes the work area.
            unsafe { (multiplier.clear)(state.work.as_mut_ptr()) };
        } else {
            let list = [&sums[0], &sums[1.min(ways - 1)], &sums[ways / 4 * 2], &sums[ways - 1]];
            // SAFETY: there are `ways` packed elements.
            unsafe {
                (multiplier.widen)(state.work.as_mut_ptr(), Self::gather(ways, &list, scratch))
            };
        }
        terms(&mut state);

        assert!(state.ways == ways, "these are the sums that were started");
        let work = state.work.as_mut_ptr();
        // SAFETY: the columns are initialised, and `sums` has `ways` elements.
        unsafe {
            (multiplier.finish_sum)(work);
            Self::scatter(ways, sums.as_mut_ptr(), |out| (multiplier.reduce)(work, out));
        }
    }

    /// Does [`Field::add_products`].
    #[inline(always)]
    pub(super) fn add_terms(sums: &mut Sums<P>, a: &[&P::Limbs], b: &[&P::Limbs]) {
        let [x, y] = &mut [PackedScratch::EMPTY; 2];
        let (a, b) = (Self::gather(sums.ways, a, x), Self::gather(sums.ways, b, y));
        let (multiplier, work) = (Self::multiplying(sums.ways), sums.work.as_mut_ptr());
        if sums.spare_products == 0 {
            // SAFETY: the columns are initialised.
            unsafe { (multiplier.carry)(work) };
            sums.spare_products = multiplier.products_per_carry;
        }
        // SAFETY: the columns are initialised, and both operands have as many elements as the sums.
        unsafe { (multiplier.product)(work, a, b) };
        sums.spare_products -= 1;
    }
}
