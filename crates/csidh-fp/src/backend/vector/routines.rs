//! What `csidh-vector` writes for a prime, and the macro that turns its text into functions.

use crate::{Backend, Field, Format};

/// The words of an element, lowest limb first and padded with zeros.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub struct Limbs<const SLOTS: usize>(pub [u64; SLOTS]);

impl<const SLOTS: usize> AsRef<[u64]> for Limbs<SLOTS> {
    #[inline(always)]
    fn as_ref(&self) -> &[u64] {
        &self.0
    }
}

impl<const SLOTS: usize> AsMut<[u64]> for Limbs<SLOTS> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }
}

/// A table or a work area, in which no vector crosses a cache line.
#[derive(Debug)]
#[repr(C, align(64))]
pub struct Aligned<const WORDS: usize>(pub [u64; WORDS]);

/// A routine that writes its results at the first argument, from the operands at the other two.
pub type Addition<Element> = unsafe fn(*mut Element, *const Element, *const Element);

/// All routines of one backend and one prime. What a routine writes must not overlap its operands.
#[derive(Debug)]
pub struct Routines<Element, Work> {
    /// The backend that they belong to.
    pub backend: Backend,
    /// The carried sum. Its first operand may be loose.
    pub add: Addition<Element>,
    /// The carried difference.
    pub sub: Addition<Element>,
    /// The loose sum.
    pub loose_add: Addition<Element>,
    /// The loose difference.
    pub loose_sub: Addition<Element>,
    /// The loose sum, and after it the loose difference.
    pub loose_both: Addition<Element>,
    /// The routines for one element at a time.
    pub one: Multiplier<Element, Work>,
    /// Those for two, if two fit in a vector.
    pub two: Option<Multiplier<Element, Work>>,
    /// Those for four, if four fit.
    pub four: Option<Multiplier<Element, Work>>,
}

/// The routines for one number of elements side by side. They take and give those elements
/// [packed](crate::Packed). The work area starts with the columns of the unreduced sums.
#[derive(Debug)]
pub struct Multiplier<Element, Work> {
    /// How many products may be added before the columns are carried or reduced.
    pub products_per_carry: usize,
    /// A single element is packed as it is, and has none of these.
    pub packing: Option<Packing<Element>>,
    /// Sets the columns to zero.
    pub clear: unsafe fn(*mut Work),
    /// Sets the columns so that they reduce to these elements.
    pub widen: unsafe fn(*mut Work, *const Element),
    /// Adds the products of these elements to the columns.
    pub product: unsafe fn(*mut Work, *const Element, *const Element),
    /// Sets the columns to those products, ready to be reduced.
    pub multiply: unsafe fn(*mut Work, *const Element, *const Element),
    /// Sets the columns to the squares of these elements, ready to be reduced.
    pub square: unsafe fn(*mut Work, *const Element),
    /// Carries the columns.
    pub carry: unsafe fn(*mut Work),
    /// Makes the columns of a sum ready to be reduced.
    pub finish_sum: unsafe fn(*mut Work),
    /// Reduces the columns, and writes the results.
    pub reduce: unsafe fn(*mut Work, *mut Element),
    /// Exchanges two sets of elements under masks. The first two elements share one mask, and the
    /// other two the next.
    pub exchange: unsafe fn(*mut Element, *mut Element, *const u64),
}

/// The routines that only two or four elements have. Each writes at its first argument.
#[derive(Debug)]
pub struct Packing<Element> {
    /// Packs the elements whose addresses are listed.
    pub pack: unsafe fn(*mut Element, *const *const Element),
    /// Writes packed elements one after the other.
    pub unpack: unsafe fn(*mut Element, *const Element),
    /// Turns each packed pair (a, b) into (b, a).
    pub swap: unsafe fn(*mut Element, *const Element),
    /// Turns each packed pair (a, b) into the loose (a + b, a − b).
    pub loose_pairs: unsafe fn(*mut Element, *const Element),
}

/// A prime with routines for a vector unit.
///
/// # Safety
///
/// The routines must need no instruction beyond those of their backend. They must touch only their
/// table and their arguments, as their descriptions say.
pub unsafe trait VectorPrime: Sized + 'static {
    /// The same field on integer limbs.
    type Integers: Field;
    /// Some [`Limbs`].
    type Limbs: Copy + AsRef<[u64]> + AsMut<[u64]>;
    /// Some [`Aligned`].
    type Work;

    /// How an element is held.
    const FORMAT: Format;
    /// The element 0.
    const ZERO: Self::Limbs;
    /// The element 1.
    const ONE: Self::Limbs;
    /// Multiplying the limbs of an integer by this gives the element that the integer stands for.
    const FROM_INTEGER: Self::Limbs;
    /// Multiplying an element by this gives limbs that join into the integer that the element
    /// stands for.
    const TO_INTEGER: Self::Limbs;
    /// The routines.
    const ROUTINES: &'static Routines<Self::Limbs, Self::Work>;
}

/// Defines the type `Field` on a vector backend. Only `csidh-vector` writes its input.
#[macro_export]
macro_rules! vector_field {
    (
        $Unit:ident for $Prime:ty, words: $words:literal, slots: $slots:literal, work: $work:literal,
        most_terms: $terms:literal,
        format: $format:tt,
        one: $one:expr, from_integer: $from_integer:expr, to_integer: $to_integer:expr,
        $(unit_constants: $Constants:ident { $($constant:item)* },)?
        routines: { $($routines:tt)+ },
        table: $len:literal $table:expr,
        abi: $abi:tt, table_in: $table_register:tt,
        $(subroutine $subroutine:ident $shared_code:literal)*;
        $(fn $routine:ident($($argument:ident: $type:ty => $register:tt,)+) [$($called:ident)*] $code:literal)+
    ) => {
        use $crate::vector::*;
        use $crate::{Backend, Encoding, Format};

        /// The prime with its routines.
        #[derive(Debug)]
        pub struct Prime;

        /// The field on this backend.
        pub type Field = Vector<$Unit, Prime>;

        type Element = Limbs<$slots>;
        type Work = Aligned<$work>;

        const _: () = assert!($crate::MAX_TERMS <= $terms, "the proof covers shorter sums than are allowed");

        // A program holds one copy of a static array, but may hold many of an array that a constant
        // refers to.
        static TABLE: Aligned<$len> = Aligned($table);

        // Only the routines call these, and they share all registers with them.
        $(#[unsafe(naked)] unsafe extern $abi fn $subroutine() {
            ::core::arch::naked_asm!($shared_code)
        })*

        $(#[inline(never)] unsafe fn $routine($($argument: $type),+) {
            // SAFETY: the caller passes what the routine expects, on a processor that can run it.
            unsafe {
                ::core::arch::asm!(
                    $code,
                    $($called = sym $called,)*
                    $(in($register) $argument,)+
                    in($table_register) &raw const TABLE,
                    clobber_abi($abi),
                );
            }
        })+

        // SAFETY: `csidh-vector` has proved these routines for these sizes.
        unsafe impl VectorPrime for Prime {
            type Integers = $crate::Fp<$Prime, $words>;
            type Limbs = Element;
            type Work = Work;

            const FORMAT: Format = Format $format;
            const ZERO: Element = Limbs([0; $slots]);
            const ONE: Element = Limbs($one);
            const FROM_INTEGER: Element = Limbs($from_integer);
            const TO_INTEGER: Element = Limbs($to_integer);
            const ROUTINES: &'static Routines<Element, Work> =
                &Routines { backend: Backend::$Unit, $($routines)+ };
        }

        $(impl $crate::vector::$Constants for Prime {
            $($constant)*
        })?
    };
}
