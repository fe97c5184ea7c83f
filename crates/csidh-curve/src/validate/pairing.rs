//! The Tate pairing of a point on a curve with a point on its twist, from x-coordinates alone.
//!
//! Pope, Reijnders, Robert, Sferlazza and Smith, *Simpler and faster pairings from the Montgomery
//! ladder*: a ladder that computes \[n\]P + Q, when \[n\]P = O, returns to Q with its coordinates
//! scaled, and the scale is the square of the pairing up to an n-th power. Factors in F_p do not
//! matter either, as the final exponent is a multiple of p − 1.

use csidh_fp::limbs::{bit, bit_length_vartime};
use csidh_fp::{Factors, Field, FieldElement, Pairs};
use csidh_plan::Factor;

use crate::{Curve, Point, PreparedPoint};

/// x and z of a point over F_p², where i² = −1. Each is a pair of a real and an imaginary part.
type ComplexPoint<F> = Pairs<FieldElement<F>, 2>;

/// The squares of two complex numbers: (re + im)(re − im) and 2 · re · im. 4M.
fn complex_squares<F: Field>(numbers: &ComplexPoint<F>) -> ComplexPoint<F> {
    let (Pairs(parts), Pairs(mixed)) = (numbers, &numbers.sum_and_difference());
    let twice = [0, 1].map(|i| parts[i][0].loose_add(&parts[i][0]));
    Factors::each(|i| [&mixed[i][0], &twice[i]]) * Factors::each(|i| [&mixed[i][1], &parts[i][1]])
}

/// The sum and the difference of two complex numbers.
fn complex_sum_and_difference<F: Field>(Pairs([u, v]): &ComplexPoint<F>) -> ComplexPoint<F> {
    Pairs([[&u[0] + &v[0], &u[1] + &v[1]], [&u[0] - &v[0], &u[1] - &v[1]]])
}

/// x(P − Q) = (re + im · i)/z.
struct Difference<F: Field> {
    re: FieldElement<F>,
    im: FieldElement<F>,
    z: FieldElement<F>,
}

impl<F: Field> Difference<F> {
    /// The last layer of a differential addition, which multiplies crosswise by the difference. 5M.
    fn finish_sum(&self, squares: &ComplexPoint<F>) -> ComplexPoint<F> {
        let by = Pairs([[&*self.z, &*self.z], [&*self.re, &*self.im]]);
        let Pairs([x, [real, imaginary]]) = &(squares.factors() * by);
        let [re, im] = &squares.0[1];
        let mixed = &re.loose_add(im) * &self.re.loose_add(&self.im);
        Pairs([*x, [real - imaginary, mixed - real - imaginary]])
    }
}

/// τ + 1/τ, for a τ in F_p² whose order divides p + 1. It is to τ what x is to a point.
pub(super) struct Trace<F: Field>(FieldElement<F>);

impl<F: Field> Trace<F> {
    /// Whether τ = 1.
    pub(super) fn is_one_vartime(&self) -> bool {
        (self.0 - FieldElement::ONE.double()).is_zero().into()
    }

    /// The trace of τ². 1S.
    pub(super) fn square(&self) -> Self {
        Self(self.0.square() - FieldElement::ONE.double())
    }

    /// The trace of τ to the product of these primes. 1M a step of their chains.
    pub(super) fn pow(&self, factors: &[Factor]) -> Self {
        factors.iter().fold(Self(self.0), |base, Factor { chain, .. }| {
            let (mut a, mut b) = (base.0, base.square().0);
            let mut c = &a * &b - &a;
            for step in 0..chain.len {
                let (dropped, kept) =
                    if chain.steps >> step & 1 == 1 { (&b, &a) } else { (&a, &b) };
                (a, b, c) = (*kept, c, kept * &c - dropped);
            }
            Self(c)
        })
    }
}

impl<F: Field> Curve<F> {
    /// λ^(p − 1), where λ is the square of the unreduced pairing of order n of P with Q; or `None`
    /// if \[n\]P ≠ O. 1E + 1I, and about 21M + 4S a bit of n.
    ///
    /// One of the points must be on the curve and the other on its twist, neither of order 1 or 2.
    pub(super) fn pairing_vartime(
        &self,
        p: &Point<F>,
        q: &Point<F>,
        n: &[u64],
    ) -> Option<Trace<F>> {
        let difference = self.difference(p, q);
        let base = PreparedPoint::new(*p);
        let (mut low, mut high) = (PreparedPoint::new(Point::INFINITY), base);
        // This stays equal to `low` + Q.
        let mut offset = Pairs([[q.x, FieldElement::ZERO], [q.z, FieldElement::ZERO]]);
        for position in (0..bit_length_vartime(n)).rev() {
            let set = bit(n, position) == 1;
            let (doubled, other) = if set { (&mut high, &mut low) } else { (&mut low, &mut high) };
            let Pairs([x, z]) = &offset;
            let [real, imaginary] = &[0, 1].map(|part| x[part].sum_and_difference(&z[part]).0[0]);
            let cross = Pairs([[&real[1], &imaginary[1]], [&real[0], &imaginary[0]]])
                * Pairs([[doubled.plus(); 2], [doubled.minus(); 2]]);
            let squares = complex_squares(&complex_sum_and_difference(&cross));
            offset = match set {
                true => difference.finish_sum(&squares),
                false => squares.factors() * Pairs([[&*q.z; 2], [&*q.x; 2]]),
            };
            *other = other.add(doubled, &base);
            *doubled = self.double(doubled);
        }
        let [re, im] = offset.0[1].map(|part| part.square());
        let trace = || Trace((re - im).double() * (re + im).invert());
        bool::from(low.point.is_infinity()).then(trace)
    }

    /// x(P − Q) as a fraction: one of the two conjugate roots of a quadratic whose other is x(P + Q).
    fn difference(&self, p: &Point<F>, q: &Point<F>) -> Difference<F> {
        let (a, c) = self.to_fraction();
        let (xx, xz, zx, zz) = (p.x * q.x, p.x * q.z, p.z * q.x, p.z * q.z);
        let (leading, constant) = (c * (xz - zx).square(), c * (xx - zz).square());
        let middle = c * (xx + zz) * (xz + zx) + (a * xx * zz).double();
        Difference { re: middle, im: (leading * constant - middle.square()).sqrt(), z: leading }
    }
}
