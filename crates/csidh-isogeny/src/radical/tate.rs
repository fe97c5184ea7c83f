//! Radical walks of degree 5 and 7 on Tate normal form, as in Heo, Kim and Hong, *Practical Usage of
//! Radical Isogenies for CSIDH*.
//!
//! A step is cheaper than on Montgomery form, but the way back costs 3E.

use csidh_curve::{Curve, Point};
use csidh_fp::{Field, FieldElement, Power};
use subtle::ConditionallySelectable;

use super::kernel::Kernel;

/// The walk from a curve of the floor, starting with a kernel of order 5 or 7 on the curve itself.
/// It needs 3 | p + 1.
pub fn tate_walk_vartime<F: Field>(
    curve: &Curve<F>,
    kernel: &Point<F>,
    degree: u32,
    steps: u32,
) -> Curve<F> {
    if degree == 5 {
        let start = Kernel::new(curve, kernel, 2).tate_parameter();
        let [n, m] = (0..steps).fold(start, |parameter, _| five(parameter));
        let a2 = -(n * m);
        to_montgomery(m - n, a2, a2 * m)
    } else {
        let start = Kernel::new(curve, kernel, 3).tate_parameter();
        let [n, m] = (0..steps).fold(start, |parameter, _| seven(parameter));
        let (nn, mm) = (n.square(), m.square());
        let a2 = nn * m * (m - n);
        to_montgomery(mm + n * m - nn, a2, a2 * mm)
    }
}

/// 1E + 7M + 4S.
fn five<F: Field>([n, m]: [FieldElement<F>; 2]) -> [FieldElement<F>; 2] {
    let mm = m.square();
    let mmmm = mm.square();
    let w = (n * mmmm).pow(Power::FifthRoot);
    let (ww, wm) = (w.square(), w * m);
    let (wwwm, wmmm) = (ww * wm, wm * mm);
    let even = ww.square() + (ww * mm).times(4) + mmmm;
    [w * (even + wwwm.times(3) + wmmm.double()), m * (even - wwwm.double() - wmmm.times(3))]
}

/// 1E + 10M + 3S.
fn seven<F: Field>([n, m]: [FieldElement<F>; 2]) -> [FieldElement<F>; 2] {
    let nm = n * m;
    let t = n.square() * nm;
    let w = (t * nm * (n - m)).pow(Power::SeventhRoot);
    let (ww, mw) = (w.square(), m * w);
    let wwww = ww.square();
    [
        wwww * (ww + n * w) + t * (ww.double() - mw + nm),
        wwww * (nm - ww) + t * (ww - mw.double() + nm),
    ]
}

/// The Montgomery form of y² + a₁xy + a₃y = x³ + a₂x², by Cardano's formula for its one rational
/// point of order 2. On the surface there are three, and the formula would leave the field.
fn to_montgomery<F: Field>(
    a1: FieldElement<F>,
    a2: FieldElement<F>,
    a3: FieldElement<F>,
) -> Curve<F> {
    let (b, c) = (a1.square() + a2.times(4), (a1 * a3).times(8));
    let bb = b.square();
    // Cardano's Δ₀ and Δ₁, scaled so that nothing needs halving. The cube root comes out four
    // times as large, which cancels at the end because 4 is a square.
    let d0 = (bb - c.times(3)).times(16);
    let d1 = (b * (bb.double() - c.times(9)) + a3.square().times(432)).times(32);
    let radicand = d1 + (d1.square() - d0.square() * d0).sqrt();
    // At j = 0 that sum vanishes for one of the two twists.
    let k = FieldElement::conditional_select(&radicand, &d1.double(), d0.is_zero())
        .pow(Power::CubeRoot);
    let kk = k.square();
    let v = -(k * (kk + d0));
    let scale = (v.square() - d0 * kk.square()).times(3).pow(Power::InverseSquareRoot);
    Curve::from_coefficient(v.times(3) * scale)
}
