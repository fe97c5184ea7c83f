//! The x-coordinates of all points of a small kernel.

use csidh_curve::{Curve, Point, PreparedPoint};
use csidh_fp::{Field, FieldElement};

/// The x-coordinates of P, 2P, …, `HALF`·P over one denominator, for P of order 2 · `HALF` + 1.
pub(super) struct Kernel<F: Field, const HALF: usize> {
    pub(super) x: [FieldElement<F>; HALF],
    pub(super) z: FieldElement<F>,
}

impl<F: Field, const HALF: usize> Kernel<F, HALF> {
    pub(super) fn new(curve: &Curve<F>, generator: &Point<F>) -> Self {
        let mut kernel = Self { x: [generator.x; HALF], z: generator.z };
        let once = PreparedPoint::new(*generator);
        let (mut before, mut multiple) = (once, curve.double(&once));
        for i in 1..HALF {
            if i > 1 {
                (before, multiple) = (multiple, multiple.add(&once, &before));
            }
            kernel.x[..i].iter_mut().for_each(|x| *x *= multiple.point.z);
            kernel.x[i] = multiple.point.x * kernel.z;
            kernel.z *= multiple.point.z;
        }
        kernel
    }

    /// The parameter n/m of the Tate normal form that puts P at the origin.
    pub(super) fn tate_parameter(&self) -> [FieldElement<F>; 2] {
        let u = self.x[1] - self.x[0];
        if HALF == 2 {
            [u.square() * u * self.x[1], (self.x[0].square() - self.z.square()).square()]
        } else {
            [u, self.x[HALF - 1] - self.x[0]]
        }
    }
}
