//! The x-coordinates of all points of a small kernel.

use csidh_curve::{Curve, Point, PreparedPoint};
use csidh_fp::{Field, FieldElement};

/// The x-coordinates of P, 2P, …, `half`·P over one denominator, for P of order 2 · `half` + 1 ≤ 9.
pub(super) struct Kernel<F: Field> {
    x: [FieldElement<F>; 4],
    half: usize,
    pub(super) z: FieldElement<F>,
}

impl<F: Field> Kernel<F> {
    #[inline(never)]
    pub(super) fn new(curve: &Curve<F>, generator: &Point<F>, half: usize) -> Self {
        let mut kernel = Self { x: [generator.x; _], half, z: generator.z };
        let once = PreparedPoint::new(*generator);
        let (mut before, mut multiple) = (once, curve.double(&once));
        for i in 1..half {
            if i > 1 {
                (before, multiple) = (multiple, multiple.add(&once, &before));
            }
            for x in &mut kernel.x[..i] {
                *x *= multiple.point.z;
            }
            kernel.x[i] = multiple.point.x * kernel.z;
            kernel.z *= multiple.point.z;
        }
        kernel
    }

    /// The numerators.
    pub(super) fn x(&self) -> &[FieldElement<F>] {
        &self.x[..self.half]
    }

    /// The parameter n/m of the Tate normal form that puts P at the origin.
    #[inline(never)]
    pub(super) fn tate_parameter(&self) -> [FieldElement<F>; 2] {
        let u = self.x[1] - self.x[0];
        if self.half == 2 {
            [u.square() * u * self.x[1], (self.x[0].square() - self.z.square()).square()]
        } else {
            [u, self.x[self.half - 1] - self.x[0]]
        }
    }
}
