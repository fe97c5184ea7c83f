//! Radical walks of 2-isogenies on the surface.

use csidh_curve::Curve;
use csidh_fp::{Field, FieldElement, Power};
use subtle::{Choice, ConditionallySelectable};

use super::Length;

/// The walk of Hellenbrand's *Performance Evaluation of CSIDH on the Surface*, in projective
/// form. 1E + 2M + 1S a step.
pub fn two_walk<F: Field>(curve: &Curve<F>, backwards: Choice, length: Length) -> Curve<F> {
    in_direction(curve, backwards, &|curve| {
        for done in 0..length.bound {
            let root = (curve.a * curve.c).sqrt();
            let image = Curve { a: (root + curve.c).square(), c: (root * curve.c).times(4) };
            curve.conditional_assign(&image, length.exceeds(done));
        }
    })
}

/// Walks as [`two_walk`] does, but takes two steps with each fourth root.
/// 1E + 2M + 6S a pair of steps.
pub fn four_walk<F: Field>(curve: &Curve<F>, backwards: Choice, length: Length) -> Curve<F> {
    let select = FieldElement::conditional_select;
    in_direction(curve, backwards, &|curve| {
        for done in (0..length.bound.div_ceil(2)).map(|pairs| 2 * pairs) {
            let c_squared = curve.c.square();
            let root = (curve.a * curve.c * c_squared).pow(Power::FourthRoot);
            let signed = if F::P.as_ref()[0] % 16 == 7 { -root } else { root };

            // A last single step takes its square root from the same exponentiation.
            let both = length.exceeds(done + 1);
            let (x, z) =
                (select(&root.square(), &signed, both), select(&c_squared, &curve.c, both));
            let (a, d) = ((x + z).square(), (x - z).square());
            let (a, d) = (select(&a, &a.square(), both), select(&d, &d.square(), both));
            curve.conditional_assign(&Curve::from_edwards(a, d), length.exceeds(done));
        }
    })
}

/// Runs a forward walk, on a curve whose a and c are both squares, as the roots require.
///
/// The map (a : c) ↦ (a : a − c) keeps that, is its own inverse, and reverses every isogeny.
fn in_direction<F: Field>(
    curve: &Curve<F>,
    backwards: Choice,
    walk: &dyn Fn(&mut Curve<F>),
) -> Curve<F> {
    let reflect = |curve: &mut Curve<F>| curve.c.conditional_assign(&curve.d(), backwards);
    let mut curve = Curve { a: curve.a * curve.c, c: curve.c.square() };
    reflect(&mut curve);
    walk(&mut curve);
    reflect(&mut curve);
    curve
}
