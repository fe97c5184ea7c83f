//! Lets the routines read elements where they are, and write results where the caller wants them.
//!
//! An element is a transparent wrapper of its field's value, packed pairs start with their values, and
//! each routine of the sealed trait [`Field`] writes all of its outputs. Every cast here rests on these
//! three facts.

use core::mem::MaybeUninit as Out;
use core::ptr::{from_mut, from_ref};

use crate::element::{Element, FieldElement, Operand};
use crate::field::{Field, PackedOperation, PairsOut};
use crate::packed::Packed;

type Value<F> = <F as Field>::Value;

#[inline(always)]
pub(crate) fn as_operand<F: Field>(element: &FieldElement<F>) -> &Operand<F> {
    // SAFETY: both types wrap the same value.
    unsafe { &*from_ref(element).cast() }
}

#[inline(always)]
pub(crate) fn as_operands_mut<F: Field>(elements: &mut [FieldElement<F>]) -> &mut [Operand<F>] {
    // SAFETY: both types wrap the same value.
    unsafe { &mut *(from_mut(elements) as *mut [Operand<F>]) }
}

#[inline(always)]
pub(crate) fn values<'a, 'b, F: Field>(operands: &'a [&'b Operand<F>]) -> &'a [&'b Value<F>] {
    // SAFETY: a reference to the wrapper is a reference to its value.
    unsafe { &*(from_ref(operands) as *const [&Value<F>]) }
}

#[inline(always)]
pub(crate) fn values_mut<F: Field, S>(elements: &mut [Element<F, S>]) -> &mut [Value<F>] {
    // SAFETY: the wrapper has the layout of its value.
    unsafe { &mut *(from_mut(elements) as *mut [Value<F>]) }
}

/// Overwrites elements with products.
#[inline(always)]
pub(crate) fn mul_into<F: Field, S>(
    out: &mut [Element<F, S>],
    a: &[&Operand<F>],
    b: &[&Operand<F>],
) {
    // SAFETY: the routine writes only initialised values.
    F::mul(unsafe { &mut *(from_mut(out) as *mut [Out<Value<F>>]) }, values(a), values(b));
}

/// Overwrites elements with squares.
#[inline(always)]
pub(crate) fn square_into<F: Field, S>(out: &mut [Element<F, S>], a: &[&Operand<F>]) {
    // SAFETY: the routine writes only initialised values.
    F::square(unsafe { &mut *(from_mut(out) as *mut [Out<Value<F>>]) }, values(a));
}

/// Writes a − b to `out`, and returns it there.
#[inline(always)]
pub(crate) fn loose_sub_into<'a, F: Field>(
    out: &'a mut Out<Operand<F>>,
    a: &FieldElement<F>,
    b: &FieldElement<F>,
) -> &'a Operand<F> {
    // SAFETY: the routine writes the whole value.
    unsafe {
        F::loose_sub(&mut *from_mut(out).cast(), &a.value, &b.value);
        out.assume_init_ref()
    }
}

/// Runs `$routine`, which writes to `$out`, and evaluates to that memory as a value of type `$Out`.
macro_rules! written {
    ($out:ident: $Out:ty => $routine:expr) => {{
        let mut result = Out::uninit();
        // SAFETY: each use names a type that covers the result but for its padding, and a routine that fills it.
        let $out: &mut $Out = unsafe { &mut *from_mut(&mut result).cast() };
        $routine;
        // SAFETY: as above.
        unsafe { result.assume_init() }
    }};
}

/// Defines a function that returns the one result of an addition routine.
macro_rules! addition {
    ($($routine:ident -> $Result:ident),+) => {$(
        #[inline(always)]
        pub(crate) fn $routine<F: Field>(a: &FieldElement<F>, b: &FieldElement<F>) -> $Result<F> {
            written!(out: Out<Value<F>> => F::$routine(out, &a.value, &b.value))
        }
    )+};
}

addition!(add -> FieldElement, sub -> FieldElement, loose_add -> Operand, loose_sub -> Operand);

#[inline(always)]
pub(crate) fn mul<F: Field>(a: &Operand<F>, b: &Operand<F>) -> FieldElement<F> {
    written!(out: [Out<Value<F>>; 1] => F::mul(out, &[&a.value], &[&b.value]))
}

#[inline(always)]
pub(crate) fn square<F: Field>(a: &Operand<F>) -> FieldElement<F> {
    written!(out: [Out<Value<F>>; 1] => F::square(out, &[&a.value]))
}

/// Runs `write` as one call. The compiler lets a call write a result straight to its final place only
/// if that call writes all of it, and otherwise copies the result there.
#[inline(never)]
fn in_one_call<T>(out: &mut T, write: impl FnOnce(&mut T)) {
    write(out);
}

#[inline(always)]
pub(crate) fn loose_add_sub<F: Field, const N: usize>(
    pairs: [[&FieldElement<F>; 2]; N],
) -> [[Operand<F>; 2]; N] {
    written!(out: PairsOut<F, N> => in_one_call(out, move |out| {
        (0..N).for_each(|i| F::loose_add_sub(&mut out[i], &pairs[i][0].value, &pairs[i][1].value));
    }))
}

#[inline(always)]
pub(crate) fn mul_pairs<F: Field, const N: usize>(
    a: &[[&Operand<F>; 2]; N],
    b: &[[&Operand<F>; 2]; N],
) -> [[FieldElement<F>; 2]; N] {
    written!(out: PairsOut<F, N> => in_one_call(out, move |out| {
        F::mul(out.as_flattened_mut(), values(a.as_flattened()), values(b.as_flattened()));
    }))
}

#[inline(always)]
pub(crate) fn square_pairs<F: Field, const N: usize>(
    a: &[[&Operand<F>; 2]; N],
) -> [[FieldElement<F>; 2]; N] {
    written!(out: PairsOut<F, N> => in_one_call(out, move |out| {
        F::square(out.as_flattened_mut(), values(a.as_flattened()));
    }))
}

/// Returns the results of an operation. It is passed as a closure, so that each kind is compiled
/// separately and no `match` on the kind is left.
#[inline(always)]
pub(crate) fn packed<'a, F: Field, S, const N: usize>(
    operation: impl FnOnce() -> PackedOperation<'a, Value<F>, N>,
) -> Packed<F, S, N> {
    written!(out: PairsOut<F, N> => in_one_call(out, move |out| F::on_packed(out, operation())))
}

#[inline(always)]
pub(crate) fn unpacked<F: Field, S, const N: usize>(
    packed: &Packed<F, S, N>,
) -> [[Element<F, S>; 2]; N] {
    written!(out: PairsOut<F, N> => in_one_call(out, move |out| {
        F::on_packed(out, PackedOperation::Unpack(&packed.values));
    }))
}

/// Overwrites packed pairs with the results of an operation.
#[inline(always)]
pub(crate) fn packed_into<F: Field, S, const N: usize>(
    out: &mut Packed<F, S, N>,
    operation: PackedOperation<'_, Value<F>, N>,
) {
    // SAFETY: the routine writes only initialised values.
    F::on_packed(unsafe { &mut *from_mut(&mut out.values).cast() }, operation);
}
