//! Each kernel on integer limbs, in assembly or in plain Rust.
//!
//! Both compute the same limbs, so all code above them is compiled once for the two.

use core::marker::PhantomData;

#[cfg(assembly)]
use super::assembly;
use super::{Out, Wide, portable};
use crate::Backend;
use crate::modulus::{Constants, Prime};

/// Returns the given kernel, and counts a call of that backend if the feature `tally` is on.
#[inline(always)]
fn tallied<Kernel>(_backend: Backend, kernel: Kernel) -> Kernel {
    #[cfg(feature = "tally")]
    crate::tally::record(_backend, 1);
    kernel
}

/// Counts this many multiplications, squarings and additions, if the feature `count` is on.
macro_rules! count {
    ([$mul:literal M + $sqr:literal S + $add:literal a]) => {
        #[cfg(feature = "count")]
        crate::count::record($mul, $sqr, $add);
    };
}

/// Returns through the assembly kernel if it is in use, and otherwise falls through.
macro_rules! try_assembly {
    ($kernel:expr, $($argument:expr),+) => {
        #[cfg(assembly)]
        if Backend::for_integers() == Backend::Assembly {
            // SAFETY: the assembly is chosen only on a processor that can run it.
            return unsafe { $kernel($($argument),+) };
        }
    };
}

/// Defines a kernel that adds or subtracts. It is the one copy of the assembly for this prime.
macro_rules! adding {
    ($kernel:ident($($argument:ident: $type:ty),+)) => {
        #[inline(never)]
        pub(super) fn $kernel(out: &mut Out<[u64; N]>, $($argument: $type),+) {
            count!([0 M + 0 S + 1 a]);
            let p = &Constants::<P, N>::MODULUS;
            try_assembly!(assembly::$kernel, out, $($argument,)+ p);
            out.write(portable::$kernel($($argument,)+ p));
        }
    };
}

/// Defines a kernel that ends in a reduction. It is compiled for the number of limbs of p that the
/// reduction skips.
macro_rules! reducing {
    ($kernel:ident($($argument:ident: $type:ty),+) costs $cost:tt) => {
        #[inline(never)]
        pub(super) fn $kernel(out: &mut Out<[u64; N]>, $($argument: $type),+) {
            count!($cost);
            try_assembly!(tallied(Backend::Assembly, assembly::$kernel::<P, N>), out, $($argument),+);
            out.write(tallied(Backend::Portable, portable::$kernel::<P, N>)($($argument),+));
        }
    };
}

/// The kernels of one prime. The portable backend documents them.
pub(super) struct Kernels<P, const N: usize>(PhantomData<P>);

impl<P: Prime<N>, const N: usize> Kernels<P, N> {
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
