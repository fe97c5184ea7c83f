//! Runs of doublings, which take the power of 2 out of a point's order.

use csidh_fp::{Factors, Field, Pairs};
use csidh_plan::Group;

use crate::{Curve, Point, PreparedPoint};

impl<F: Field> Curve<F> {
    /// Replaces each P by \[2^`count`\]P. A doubling costs 4M + 2S. A long run first makes the
    /// curve affine, at 1I + 1M for all the points together, and then a doubling costs 3M + 2S.
    ///
    /// Addition chains need an odd order, so this comes before any of them.
    pub fn double_repeatedly(&self, points: &mut [Point<F>], count: u32) {
        if count >= Group::LONG_RUN {
            return self.double_on_affine_curve(points, count);
        }
        for point in points {
            let mut multiple = PreparedPoint::new(*point);
            (0..count).for_each(|_| multiple = self.double(&multiple));
            *point = multiple.point;
        }
    }

    /// Montgomery's doubling with the one constant (A + 2)/4.
    #[inline(never)]
    fn double_on_affine_curve(&self, points: &mut [Point<F>], count: u32) {
        let constant = self.a * self.c.invert();
        for point in points {
            for _ in 0..count {
                let Pairs([[plus, minus]]) =
                    &point.x.sum_and_difference(&point.z).factors().square();
                let four_xz = plus.loose_sub(minus);
                let sum = (&constant * &four_xz).loose_add(minus);
                Pairs([[point.x, point.z]]) =
                    Factors::<F, 1>::all(plus, &four_xz) * Factors::all(minus, &sum);
            }
        }
    }
}
