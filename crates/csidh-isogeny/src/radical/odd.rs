//! Radical walks of degree 3, 5 and 7 that never leave Montgomery form.
//!
//! They use x-coordinates alone, so they hold on the floor and on the surface, and a kernel on the
//! twist walks backwards. The last step needs no root: k steps cost k − 1 exponentiations.

use csidh_curve::{Curve, OneOf, Point};
use csidh_fp::{Field, FieldElement, Power};
use csidh_plan::{Factor, Split};
use subtle::{Choice, ConditionallySelectable};

use super::Length;
use super::kernel::Kernel;
use crate::Isogeny;

/// A curve, and the kernel of the next step.
struct Link<F: Field> {
    curve: Curve<F>,
    kernel: Point<F>,
}

csidh_fp::selectable!(Link { curve, kernel });

/// Takes steps of degree 3, 5 or 7, starting from a kernel of that order.
pub fn odd_walk<F: Field>(
    curve: &Curve<F>,
    kernel: &Point<F>,
    degree: &Factor,
    length: Length,
) -> Curve<F> {
    let step = match degree.prime {
        3 => three,
        5 => five,
        7 => seven,
        _ => unreachable!("the planner makes no other walk"),
    };
    let mut link = Link { curve: *curve, kernel: *kernel };
    for done in 1..length.bound {
        link.conditional_assign(&step(&link), length.exceeds(done));
    }
    let last = velu_step(&link.curve, &link.kernel, degree, None);
    Curve::conditional_select(curve, &last, length.exceeds(0))
}

/// Takes steps of degree 3 two at a time, starting from a kernel of order 9.
pub fn nine_walk<F: Field>(
    curve: &Curve<F>,
    kernel: &Point<F>,
    three: &Factor,
    length: Length,
) -> Curve<F> {
    let mut link = Link { curve: *curve, kernel: *kernel };
    for pairs in 1..length.bound.div_ceil(2) {
        link.conditional_assign(&nine(&link), length.exceeds(2 * pairs));
    }
    let mut tripled = link.kernel;
    link.curve.remove_factor(&mut tripled, &OneOf::only(three));
    let mut last = velu_step(&link.curve, &tripled, three, Some(&mut link.kernel));
    let further = velu_step(&last, &link.kernel, three, None);
    last.conditional_assign(&further, !Choice::from((length.steps & 1) as u8));
    Curve::conditional_select(curve, &last, length.exceeds(0))
}

/// The codomain of an isogeny of degree at most 7. It also pushes the point, if there is one.
#[inline(never)]
fn velu_step<F: Field>(
    curve: &Curve<F>,
    kernel: &Point<F>,
    degree: &Factor,
    point: Option<&mut Point<F>>,
) -> Curve<F> {
    let scratch = &mut [FieldElement::ZERO; Split::velu(7).scratch()];
    let split = Split::velu(degree.prime);
    let mut isogeny = Isogeny::new(curve, kernel, OneOf::only(degree), split, scratch);
    if let Some(point) = point {
        *point = isogeny.push(point);
    }
    isogeny.codomain()
}

/// Onuki and Moriya, *Radical isogenies on Montgomery curves*. The kernel determines its curve.
#[inline(never)]
fn three<F: Field>(link: &Link<F>) -> Link<F> {
    let Point { x, z } = link.kernel;
    let (xx, zz) = (x.square(), z.square());
    let root = (x * (xx - zz)).pow(Power::CubeRoot);
    let (middle, cube) = (xx.times(3) - zz, z * zz);
    let numerator = zz.square() + xx * (zz.double() - xx.times(3)).times(9);
    Link {
        curve: Curve::from_fraction(numerator, (x * cube).times(4)),
        kernel: Point { x: ((x * root).times(3) + middle) * root + x * (middle - zz), z: cube },
    }
}

#[inline(never)]
fn five<F: Field>(link: &Link<F>) -> Link<F> {
    let kernel = Kernel::new(&link.curve, &link.kernel, 2);
    let [n, m] = kernel.tate_parameter();
    let mm = m.square();
    let scale = n * m * mm;
    let coefficients = [
        -scale.double(),
        (n.double() - m) * mm,
        (n + m.double()) * m,
        n - m.times(3),
        FieldElement::ONE.times(5),
    ];
    next_link(&link.curve, &kernel, scale, (scale * m).pow(Power::FifthRoot), &coefficients)
}

#[inline(never)]
fn seven<F: Field>(link: &Link<F>) -> Link<F> {
    let kernel = Kernel::new(&link.curve, &link.kernel, 3);
    let [n, m] = kernel.tate_parameter();
    let (nn, nm, mm) = (n.square(), n * m, m.square());
    let nnmm = nm.square();
    let scale = nnmm * nn * (n - m);
    let coefficients = [
        (mm - nn).double() * nnmm * n,
        (nn.times(3) - (nm + mm).double()) * nnmm,
        (nn - nm.times(3) + mm.times(4)) * nm * n,
        (nn.double() - nm.times(6) + mm) * nm,
        (nn.double() + nm + mm) * m,
        nn - (nm + mm).times(3),
        m.times(7),
    ];
    next_link(&link.curve, &kernel, scale, scale.pow(Power::SeventhRoot), &coefficients)
}

#[inline(never)]
fn nine<F: Field>(link: &Link<F>) -> Link<F> {
    let kernel = Kernel::new(&link.curve, &link.kernel, 4);
    let [n, m] = kernel.tate_parameter();
    let (nn, mm) = (n.square(), m.square());
    let (nnn, nnm, nmm, mmm) = (nn * n, nn * m, n * mm, mm * m);
    let h = (nn - n * m + mm) * mm;
    let g = n * h;
    let (gg, span) = (g.square(), n * (n - m));
    let (scale, mmgg, cubic) = (gg * g * span, mm * gg, nnn - nnm.times(3));
    let coefficients = [
        -(nnn + nmm + mmm).double() * span * mmgg,
        (cubic + nnn.times(3) - mmm.double()) * mmgg,
        (cubic + mmm.times(4)) * gg,
        (n - m.double()).times(3) * gg,
        (cubic.double() + nmm.times(9) - mmm) * m * g,
        (cubic.double() - mmm) * h,
        (n + m).times(3) * h,
        cubic - mmm.times(5),
        m.times(9),
    ];
    next_link(&link.curve, &kernel, scale, (scale * m).pow(Power::NinthRoot), &coefficients)
}

/// Vélu's image curve, and on it the next kernel. On the Tate form that kernel's x is a polynomial
/// in the root, divided by `scale`; this carries it back to Montgomery form.
#[inline(never)]
fn next_link<F: Field>(
    curve: &Curve<F>,
    kernel: &Kernel<F>,
    scale: FieldElement<F>,
    root: FieldElement<F>,
    coefficients: &[FieldElement<F>],
) -> Link<F> {
    let (x, z) = (kernel.x(), &kernel.z);
    let mut value = coefficients[2 * x.len()];
    for k in (0..2 * x.len()).rev() {
        value = value * root + coefficients[k];
    }

    // ∏x, Σx, and Σ(∏x / x).
    let (mut product, mut sum, mut cofactors) = (x[0] * x[1], x[0] + x[1], x[0] + x[1]);
    for x in &x[2..] {
        (product, sum, cofactors) = (product * x, sum + x, cofactors * x + product);
    }
    let zz = z.square();
    let trace = product * sum - cofactors * zz;
    let mut z_power = *z;
    for _ in x {
        z_power *= zz;
    }

    let (a, c) = curve.to_fraction();
    let next_x = product * (x[0] * scale + (x[1] - x[0]) * value) + (trace * scale).double();
    Link {
        curve: Curve::from_fraction(
            product * (product * a * z - (trace * c).times(6)),
            c * z_power,
        ),
        kernel: Point { x: product * next_x, z: scale * z_power },
    }
}
