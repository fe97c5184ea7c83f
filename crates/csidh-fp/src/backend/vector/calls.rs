//! Safe calls of a prime's kernels.
//!
//! The kernels that multiply take packed elements. A formula that keeps its elements separate has
//! them packed here before each product, and unpacked after it.

use core::mem::MaybeUninit as Out;
use core::ptr::{from_mut, from_ref, null};
use core::slice::from_raw_parts;

use super::{Kernel, Lanes, Packing, Unit, Vector, VectorPrime};
use crate::field::{Field, PackedOperation, PairsOut, lanes_for};

/// A place for the elements of one kernel, packed.
#[repr(C, align(64))]
struct PackedScratch<P: VectorPrime>(Out<[P::Limbs; 4]>);

impl<P: VectorPrime> PackedScratch<P> {
    const EMPTY: Self = Self(Out::uninit());
}

/// Sums of products that are not yet reduced, one in each lane.
#[allow(missing_debug_implementations)]
pub struct Sums<P: VectorPrime> {
    /// The work area, whose columns are initialised.
    work: Out<P::Work>,
    ways: usize,
    /// How many more products fit before the columns must be carried.
    spare_products: usize,
}

impl<U: Unit<P>, P: VectorPrime> Vector<U, P> {
    /// The kernels for 1, 2 or 4 elements at once.
    #[inline(always)]
    fn lanes(ways: usize) -> &'static Lanes {
        &U::kernels().lanes[ways / 2]
    }

    /// Returns those kernels for a call that multiplies, which the feature `tally` counts.
    #[inline(always)]
    fn multiplying(ways: usize) -> &'static Lanes {
        #[cfg(feature = "tally")]
        crate::tally::record(U::kernels().backend, ways);
        Self::lanes(ways)
    }

    /// The further kernels for this many elements. A single element is packed as it is, and has none.
    #[inline(always)]
    fn packing(ways: usize) -> Option<&'static Packing> {
        if Self::LANES > 1 && ways > 1 { Some(&U::kernels().packings[ways / 4]) } else { None }
    }

    /// Calls a kernel.
    ///
    /// # Safety
    ///
    /// The kernel must come from [`Unit::kernels`], and the arguments must be those that its
    /// description names.
    #[inline(always)]
    unsafe fn call<A, B, C>(kernel: Kernel, rdi: *const A, rsi: *const B, rdx: *const C) {
        // SAFETY: the caller vouches for the arguments, and `VectorPrime` for the table.
        unsafe { kernel(rdi.cast(), rsi.cast(), rdx.cast(), P::TABLE.as_ptr()) }
    }

    /// Runs the addition kernel of this index, which has `K` results.
    #[inline(never)]
    pub(super) fn addition<const INDEX: usize, const K: usize>(
        results: &mut [Out<P::Limbs>; K],
        a: &P::Limbs,
        b: &P::Limbs,
    ) {
        assert!(K == if INDEX == 4 { 2 } else { 1 });
        // SAFETY: the kernel reads two elements and writes `K`.
        unsafe {
            Self::call(U::kernels().additions[INDEX], from_ref(a), from_mut(results), from_ref(b))
        }
    }

    /// Does [`Field::swap_masked`].
    #[inline(always)]
    pub(super) fn exchange(a: &mut [P::Limbs], b: &mut [P::Limbs], masks: &[u64]) {
        let ways = lanes_for::<Self>(a.len());
        assert!(a.len() == b.len() && masks.len() == a.len().div_ceil(2));
        for first in (0..a.len()).step_by(ways) {
            let (a, b) = (a[first..][..ways].as_mut_ptr(), b[first..][..ways].as_mut_ptr());
            // SAFETY: both sides have `ways` elements, and each of their pairs has a mask.
            unsafe { Self::call(Self::lanes(ways).exchange, a, b, masks[first / 2..].as_ptr()) };
        }
    }

    /// Does [`Field::on_packed`] for a field with several lanes. With only two, each pair is packed
    /// on its own.
    #[inline(always)]
    pub(super) fn in_lanes<const N: usize>(
        results: &mut PairsOut<Self, N>,
        operation: PackedOperation<'_, P::Limbs, N>,
    ) {
        use PackedOperation::{Crosswise, Pack, Product, Square, SumAndDifference, Unpack};

        let ways = lanes_for::<Self>(2 * N);
        let packing = Self::packing(ways).expect("a pair fits the lanes");
        for first in (0..N).step_by(ways / 2) {
            let pairs = first..first + ways / 2;
            let out = results[pairs.clone()].as_mut_ptr().cast::<P::Limbs>();
            let at = |operand: &[[P::Limbs; 2]; N]| operand[pairs.clone()].as_ptr().cast();
            let nothing = null::<P::Limbs>();
            // SAFETY: the results and each operand have `ways` elements from these addresses on.
            unsafe {
                match operation {
                    Pack(list) => Self::call(packing.pack, list[first..].as_ptr(), out, nothing),
                    Unpack(a) => Self::call(packing.unpack, at(a), out, nothing),
                    SumAndDifference(a) => Self::call(packing.loose_pairs, at(a), out, nothing),
                    Product(a, b) => Self::of_packed::<N>(out, at(a), at(b)),
                    Crosswise(a, b) => {
                        Self::call(packing.swap, at(a), out, nothing);
                        Self::of_packed::<N>(out, out, at(b));
                    }
                    Square(a) => Self::of_packed::<N>(out, at(a), nothing),
                }
            }
        }
    }

    /// Writes the products of `a` and `b`, or without `b` the squares of `a`.
    #[inline(always)]
    pub(super) fn products(out: &mut [Out<P::Limbs>], a: &[&P::Limbs], b: Option<&[&P::Limbs]>) {
        let mut first = 0;
        while first < out.len() {
            let ways = lanes_for::<Self>(out.len() - first);
            let (out, a) = (&mut out[first..][..ways], &a[first..][..ways]);
            let (out, b) = (out.as_mut_ptr().cast(), b.map(|b| &b[first..][..ways]));
            let (a, b) = (a.as_ptr(), b.map_or(null(), <[_]>::as_ptr));
            // SAFETY: the results and each list have `ways` elements.
            unsafe {
                match ways {
                    4 if const { Self::LANES >= 4 } => Self::of_listed::<4>(out, a, b),
                    2 if const { Self::LANES >= 2 } => Self::of_listed::<2>(out, a, b),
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
        let (lanes, mut work) = (Self::multiplying(ways), Out::<P::Work>::uninit());
        // SAFETY: either kernel sets the columns that the reduction reads.
        unsafe {
            match b.is_null() {
                true => Self::call(lanes.square, work.as_mut_ptr(), a, b),
                false => Self::call(lanes.multiply, work.as_mut_ptr(), a, b),
            }
            Self::call(lanes.reduce, work.as_mut_ptr(), out, null::<()>());
        }
    }

    /// [`Self::reduced`] on as many of `N` pairs as fit the lanes. This is a function of its own so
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
        unsafe { Self::reduced(lanes_for::<Self>(2 * N), out, a, b) }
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
        let PackedScratch(packed) = &mut { PackedScratch::<P>::EMPTY };
        write(packed.as_mut_ptr().cast());
        // SAFETY: the caller vouches for both places.
        unsafe { Self::call(packing.unpack, packed.as_ptr(), out, null::<()>()) };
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
        let scratch = scratch.0.as_mut_ptr();
        // SAFETY: the list is long enough, and the scratch space holds the elements of any kernel.
        unsafe { Self::call(packing.pack, elements[..ways].as_ptr(), scratch, null::<()>()) };
        scratch.cast()
    }

    /// Does [`Field::sum_products`].
    #[inline(always)]
    pub(super) fn sums(sums: &mut [P::Limbs], from_zero: bool, terms: impl FnOnce(&mut Sums<P>)) {
        let ways = sums.len();
        assert!(ways == lanes_for::<Self>(ways));
        let (lanes, scratch) = (Self::lanes(ways), &mut { PackedScratch::EMPTY });
        let spare_products = lanes.products_per_carry;
        let mut state = Sums::<P> { work: Out::uninit(), ways, spare_products };
        let (start, first) = if from_zero {
            (lanes.clear, null())
        } else {
            let list = [&sums[0], &sums[1.min(ways - 1)], &sums[ways / 4 * 2], &sums[ways - 1]];
            (lanes.widen, Self::gather(ways, &list, scratch))
        };
        // SAFETY: `first` has `ways` elements if the kernel reads any.
        unsafe { Self::call(start, state.work.as_mut_ptr(), first, null::<()>()) };
        terms(&mut state);

        assert!(state.ways == ways, "these are the sums that were started");
        let work = state.work.as_mut_ptr();
        // SAFETY: the columns are initialised, and `sums` has `ways` elements.
        unsafe {
            if let Some(finish) = lanes.finish_sum {
                Self::call(finish, work, null::<()>(), null::<()>());
            }
            Self::scatter(ways, sums.as_mut_ptr(), |out| {
                Self::call(lanes.reduce, work, out, null::<()>())
            });
        }
    }

    /// Does [`Field::add_products`].
    #[inline(always)]
    pub(super) fn add_terms(sums: &mut Sums<P>, a: &[&P::Limbs], b: &[&P::Limbs]) {
        let [x, y] = &mut [PackedScratch::EMPTY; 2];
        let (a, b) = (Self::gather(sums.ways, a, x), Self::gather(sums.ways, b, y));
        let (lanes, work) = (Self::multiplying(sums.ways), sums.work.as_mut_ptr());
        if sums.spare_products == 0 {
            // SAFETY: the columns are initialised.
            unsafe { Self::call(lanes.carry, work, null::<()>(), null::<()>()) };
            sums.spare_products = lanes.products_per_carry;
        }
        // SAFETY: the columns are initialised, and both operands have as many elements as the sums.
        unsafe { Self::call(lanes.product, work, a, b) };
        sums.spare_products -= 1;
    }
}
