//! Checks the formulas for points: addition chains against the ladder, and Elligator by brute force.

use csidh_checks::same;
use csidh_curve::{Curve, OneOf, Point};
use csidh_fp::FieldElement;
use csidh_params::Marker;
use csidh_params::markers::Csidh512;
use csidh_params::toys::Toy419;

type Toy = <Toy419 as Marker>::Field;

/// This includes points of small order, which reach infinity in the middle of a long chain.
#[test]
fn a_chain_removes_its_prime_from_every_odd_order() {
    let curve = Curve::<Toy>::from_coefficient(FieldElement::ZERO);
    let order =
        |p: &Point<Toy>| (1..=105).find(|&n| same(&curve.ladder(p, &[n], 7), &Point::INFINITY));
    let candidates = &Csidh512::SET.group.degrees[..24];
    for x in 0..419 {
        let point = curve.ladder(&Point::from_x(FieldElement::from_u64(x)), &[4], 3);
        for (index, factor) in (0..).zip(candidates) {
            let expected = order(&curve.ladder(&point, &[factor.prime.into()], 7)).unwrap();
            for choice in [OneOf::only(factor), OneOf::select(candidates, index)] {
                let mut multiple = point;
                curve.remove_factor(&mut multiple, &choice);
                assert_eq!(order(&multiple), Some(expected));
            }
        }
    }
}

#[test]
fn elligator_gives_a_point_on_each_side() {
    let is_square = |n: u64| (0..419).any(|y| y * y % 419 == n % 419);
    for a in [0, 6, 158] {
        let curve = Curve::<Toy>::from_coefficient(FieldElement::from_u64(a));
        for u in 2..418 {
            let [on_curve, on_twist] = curve.elligator(&FieldElement::from_u64(u)).map(|point| {
                let mut x = [0; 2];
                point.to_x().write_bytes(&mut x);
                let x = u64::from(u16::from_le_bytes(x));
                x * (x * x + a * x + 1) % 419
            });
            assert!(
                on_curve != 0 && is_square(on_curve) && !is_square(on_twist),
                "A = {a}, u = {u}"
            );
        }
    }
}
