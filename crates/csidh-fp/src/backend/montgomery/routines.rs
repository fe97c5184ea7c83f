//! Each routine on integer limbs, in assembly or in plain Rust.
//!
//! Both compute the same limbs, so all code above them is compiled once for the two.

use core::marker::PhantomData;

#[cfg(assembly)]
use super::assembly;
use super::{Out, Wide, portable};
use crate::Backend;
use crate::modulus::{Constants, Prime};

/// Returns the given routine, and counts a call of that backend if the feature `tally` is on.
#[inline(always)]
fn tallied<Routine>(_backend: Backend, routine: Routine) -> Routine {
    #[cfg(feature = "tally")]
    crate::tally::record(_backend, 1);
    routine
}

/// Counts this many multiplications, squarings and additions, if the feature `count` is on.
macro_rules! count {
    ([$mul:literal M + $sqr:literal S + $add:literal a]) => {
        #[cfg(feature = "count")]
        crate::count::record($mul, $sqr, $add);
    };
}

/// Returns through the assembly routine if it is in use, and otherwise falls through.
macro_rules! try_assembly {
    ($routine:expr, $($argument:expr),+) => {
        #[cfg(assembly)]
        if Backend::for_integers() == Backend::Assembly {
            // SAFETY: the assembly is chosen only on a processor that can run it.
            return unsafe { $routine($($argument),+) };
        }
    };
}

/// Defines a routine that adds or subtracts. It is the one copy of the assembly for this prime.
macro_rules! adding {
    ($routine:ident($($argument:ident: $type:ty),+)) => {
        #[inline(never)]
        pub(super) fn $routine(out: &mut Out<[u64; N]>, $($argument: $type),+) {
            count!([0 M + 0 S + 1 a]);
            let p = &Constants::<P, N>::MODULUS;
            try_assembly!(assembly::$routine, out, $($argument,)+ p);
            out.write(portable::$routine($($argument,)+ p));
        }
    };
}

/// Defines a routine that ends in a reduction. It is compiled for the number of limbs of p that the
/// reduction skips.
macro_rules! reducing {
    ($routine:ident($($argument:ident: $type:ty),+) costs $cost:tt) => {
        #[inline(never)]
        pub(super) fn $routine(out: &mut Out<[u64; N]>, $($argument: $type),+) {
            count!($cost);
            try_assembly!(tallied(Backend::Assembly, assembly::$routine::<P, N>), out, $($argument),+);
            out.write(tallied(Backend::Portable, portable::$routine::<P, N>)($($argument),+));
        }
    };
}

/// The routines of one prime. The portable backend documents them.
pub(super) struct Routines<P, const N: usize>(PhantomData<P>);

impl<P: Prime<N>, const N: usize> Routines<P, N> {
    adding!(add(a: &[u64; N], b: &[u64; N]));
    adding!(sub(a: &[u64; N], b: &[u64; N]));
    reducing!(mul(a: &[u64; N], b: &[u64; N]) costs [1 M + 0 S + 0 a]);
    reducing!(square(a: &[u64; N]) costs [0 M + 1 S + 0 a]);
    reducing!(reduce(wide: &mut Wide<N>) costs [0 M + 0 S + 0 a]);

    #[inline(never)]
    pub(super) fn mul_add_wide(sum: &mut Wide<N>, a: &[u64; N], b: &[u64; N]) {
        count!([1 M + 0 S + 1 a]);
        try_assembly!(assembly::mul_add_wide, sum, a, b);
        portable::mul_add_wide(sum, a, b);
    }

    #[inline(never)]
    pub(super) fn reduce_once(a: &mut [u64; N]) {
        let p = &Constants::<P, N>::MODULUS;
        try_assembly!(assembly::reduce_once, a, p);
        portable::reduce_once(a, p);
    }
}
