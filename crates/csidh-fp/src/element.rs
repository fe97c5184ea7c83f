//! Field elements and their operators.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Add, AddAssign, Deref, Mul, MulAssign, Neg, Sub, SubAssign};
use core::slice::from_mut;

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq, CtOption};
use zeroize::Zeroize;

use crate::backend::in_place;
use crate::field::Field;
use crate::limbs::{is_below, read_bytes, write_bytes};
use crate::secret::{assign_words, mask};

/// An element of a prime field, in the state [`Carried`] or [`Loose`]. Every operation takes
/// constant time.
///
/// The operators take values or references. Hot formulas use references, which saves a copy.
#[repr(transparent)]
pub struct Element<F: Field, State> {
    pub(crate) value: F::Value,
    state: PhantomData<State>,
}

/// The state of an element that can be used for anything.
#[derive(Debug)]
pub enum Carried {}

/// The state of a sum whose carry may have been skipped. It can be multiplied, but not added again.
#[derive(Debug)]
pub enum Loose {}

/// An element that can be used for anything. It dereferences to an [`Operand`].
pub type FieldElement<F> = Element<F, Carried>;

/// An element that is only good as a factor of a product.
pub type Operand<F> = Element<F, Loose>;

impl<F: Field, State> Element<F, State> {
    /// 0.
    pub const ZERO: Self = Self::new(F::ZERO);
    /// 1.
    pub const ONE: Self = Self::new(F::ONE);

    /// The element with these words, which must be within the representation's bounds.
    #[inline(always)]
    pub const fn new(value: F::Value) -> Self {
        Self { value, state: PhantomData }
    }

    /// The words of its representation.
    pub fn words(&self) -> &[u64] {
        self.value.as_ref()
    }
}

impl<F: Field> Operand<F> {
    /// x².
    #[inline(always)]
    pub fn square(&self) -> FieldElement<F> {
        in_place::square(self)
    }

    /// Propagates the carries that a loose addition left out.
    pub fn carried(&self) -> FieldElement<F> {
        FieldElement::new(F::carry(&self.value))
    }
}

impl<F: Field> FieldElement<F> {
    /// The length of an encoding.
    pub const BYTES: usize = F::BITS.div_ceil(8);

    /// An integer, reduced mod p. 1M.
    pub fn from_limbs(integer: &F::Integer) -> Self {
        Self::new(F::from_integer(integer))
    }

    /// A small integer, reduced mod p. 1M.
    pub fn from_u64(integer: u64) -> Self {
        let mut limbs = F::ZERO_INTEGER;
        limbs.as_mut()[0] = integer;
        Self::from_limbs(&limbs)
    }

    /// An element within 1/R of uniform, from twice as many random limbs as p has. 3M.
    #[inline(never)]
    pub fn random(next_limb: &mut dyn FnMut() -> u64) -> Self {
        let mut draw = || {
            let mut limbs = F::ZERO_INTEGER;
            limbs.as_mut().fill_with(&mut *next_limb);
            Self::from_limbs(&limbs)
        };
        draw() * Self::new(F::radix()) + draw()
    }

    /// Reads [`Self::BYTES`] little-endian bytes, unless they are p or more.
    pub fn from_bytes(bytes: &[u8]) -> CtOption<Self> {
        assert_eq!(bytes.len(), Self::BYTES);
        let mut limbs = F::ZERO_INTEGER;
        read_bytes(limbs.as_mut(), bytes);
        CtOption::new(Self::from_limbs(&limbs), is_below(limbs.as_ref(), F::P.as_ref()))
    }

    /// Writes [`Self::BYTES`] little-endian bytes.
    pub fn write_bytes(&self, bytes: &mut [u8]) {
        assert_eq!(bytes.len(), Self::BYTES);
        write_bytes(F::to_integer(&self.value).as_ref(), bytes);
    }

    /// x + y, for use as a factor.
    #[inline(always)]
    pub fn loose_add(&self, other: &Self) -> Operand<F> {
        in_place::loose_add(self, other)
    }

    /// x − y, for use as a factor.
    #[inline(always)]
    pub fn loose_sub(&self, other: &Self) -> Operand<F> {
        in_place::loose_sub(self, other)
    }

    /// 2x.
    #[inline(never)]
    pub fn double(&self) -> Self {
        self + self
    }

    /// x times a small public positive integer, by additions.
    #[inline(never)]
    pub fn times(&self, factor: u32) -> Self {
        let mut product = *self;
        for position in (0..factor.ilog2()).rev() {
            product = product.double();
            if factor >> position & 1 == 1 {
                product += self;
            }
        }
        product
    }

    /// Whether x = 0.
    pub fn is_zero(&self) -> Choice {
        F::is_zero(&self.value)
    }

    /// Views scratch elements as operands, so that they can hold a table of factors. They must be
    /// overwritten before they are read as elements again.
    pub fn lend_as_operands(scratch: &mut [Self]) -> &mut [Operand<F>] {
        in_place::as_operands_mut(scratch)
    }
}

impl<F: Field> Deref for FieldElement<F> {
    type Target = Operand<F>;

    #[inline(always)]
    fn deref(&self) -> &Operand<F> {
        in_place::as_operand(self)
    }
}

impl<F: Field, State> Clone for Element<F, State> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F: Field, State> Copy for Element<F, State> {}

impl<F: Field, State> Default for Element<F, State> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<F: Field, State> fmt::Debug for Element<F, State> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Element(..)")
    }
}

impl<F: Field, State> Zeroize for Element<F, State> {
    fn zeroize(&mut self) {
        self.value.as_mut().iter_mut().zeroize();
    }
}

impl<F: Field> ConstantTimeEq for FieldElement<F> {
    fn ct_eq(&self, other: &Self) -> Choice {
        (self - other).is_zero()
    }
}

impl<F: Field, State> ConditionallySelectable for Element<F, State> {
    #[inline]
    fn conditional_select(a: &Self, b: &Self, choice: Choice) -> Self {
        let mut chosen = *a;
        chosen.conditional_assign(b, choice);
        chosen
    }

    #[inline]
    fn conditional_assign(&mut self, other: &Self, choice: Choice) {
        assign_words(&mut self.value, &other.value, choice);
    }

    #[inline]
    fn conditional_swap(a: &mut Self, b: &mut Self, choice: Choice) {
        let masks = [mask(choice.unwrap_u8().into())];
        F::swap_masked(from_mut(&mut a.value), from_mut(&mut b.value), &masks);
    }
}

/// Implements an operator for every mix of values and references, and its assigning form.
///
/// Hot formulas pass a reference on the left. The others are long, so their operators are not inlined.
macro_rules! operator {
    ($Trait:ident $method:ident, $Assign:ident $assign:ident, $($Right:ty),+) => {$(
        operator!($Trait $method: FieldElement<F>, $Right, never);
        operator!($Trait $method: &FieldElement<F>, $Right, always);

        impl<F: Field> $Assign<$Right> for FieldElement<F> {
            #[inline(always)]
            fn $assign(&mut self, right: $Right) {
                *self = in_place::$method::<F>(self, &right);
            }
        }
    )+};
    ($Trait:ident $method:ident: $Left:ty, $Right:ty, $inline:ident) => {
        impl<F: Field> $Trait<$Right> for $Left {
            type Output = FieldElement<F>;

            #[inline($inline)]
            fn $method(self, right: $Right) -> FieldElement<F> {
                in_place::$method::<F>(&self, &right)
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, FieldElement<F>, &FieldElement<F>);
operator!(Sub sub, SubAssign sub_assign, FieldElement<F>, &FieldElement<F>);
operator!(Mul mul, MulAssign mul_assign, FieldElement<F>, &FieldElement<F>, &Operand<F>);
operator!(Mul mul: &Operand<F>, &Operand<F>, always);

impl<F: Field> Neg for FieldElement<F> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}
