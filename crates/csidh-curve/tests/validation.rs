//! Validation on small primes, against point counting on every curve.

use csidh_curve::{Curve, Invalid, validate};
use csidh_fp::{FieldElement, Fp, Prime};
use csidh_plan::Level;
use csidh_plan::planner::OwnedGroup;

struct Small<const P: u64>;

impl<const P: u64> Prime<1> for Small<P> {
    const LIMBS: [u64; 1] = [P];
    const WINDOW: usize = 2;
}

/// Checks every coefficient on the floor of p = 2^`twos` · ∏`cofactor` · ∏`degrees` − 1. It also
/// counts the x that each ordinary curve lets pass, and holds their share to the promised bound.
fn check<const P: u64>(twos: usize, cofactor: &[u32], degrees: &[u32]) {
    assert_eq!(u64::from(cofactor.iter().chain(degrees).product::<u32>()) << twos, P + 1);
    let cofactor = [&vec![2; twos], cofactor].concat();
    let group = OwnedGroup::new(P.ilog2() + 1, Level::Floor, &cofactor, degrees);
    let group = &group.as_group();

    let p = P as usize;
    let mut roots = vec![0; p];
    (0..p).for_each(|y| roots[y * y % p] += 1);
    let (mut on_surface, mut points, mut most_passing, mut state) = (0, 0, 0, 1u64);
    for a in 0..p {
        let affine: usize = (0..p).map(|x| roots[x * (x * x + a * x + 1) % p]).sum();
        let expected = match roots[(a * a + p - 4) % p] {
            1 => Err(Invalid::Singular),
            2 if twos > 2 => Err(Invalid::Surface),
            _ if affine == p => Ok(()),
            _ => Err(Invalid::Ordinary),
        };
        on_surface += usize::from(expected == Err(Invalid::Surface) && affine == p);
        let curve = Curve::<Fp<Small<P>, 1>>::from_coefficient(FieldElement::from_u64(a as u64));
        let mut drawn = 0;
        let verdict = validate(&curve, group, &mut || {
            drawn += 1;
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            FieldElement::from_u64(state >> 16)
        });
        assert_eq!(verdict, expected, "p = {p}, A = {a}");
        points = points.max(drawn);

        if p < 500 && expected == Err(Invalid::Ordinary) {
            let passes =
                |&x: &u64| validate(&curve, group, &mut || FieldElement::from_u64(x)).is_ok();
            most_passing = most_passing.max((0..P).filter(passes).count());
        }
    }
    assert_eq!(on_surface > 0, twos > 2, "there were supersingular curves to refuse");
    let share = if p < 500 { most_passing as f64 / P as f64 } else { 4.0 / (P as f64).sqrt() };
    assert!(share > 0.0 && f64::from(points) * share.log2() <= -240.0, "p = {p}");
}

#[test]
fn the_smallest_primes() {
    check::<23>(3, &[], &[3]);
    check::<59>(2, &[], &[3, 5]);
    check::<83>(2, &[], &[3, 7]);
    check::<419>(2, &[], &[3, 5, 7]);
}

#[test]
fn small_powers_of_two() {
    check::<839>(3, &[], &[3, 5, 7]);
    check::<1319>(3, &[], &[3, 5, 11]);
    check::<239>(4, &[], &[3, 5]);
    check::<3359>(5, &[], &[3, 5, 7]);
}

#[test]
fn large_powers_of_two() {
    check::<2687>(7, &[], &[3, 7]);
    check::<5119>(10, &[], &[5]);
    check::<6143>(11, &[], &[3]);
}

#[test]
fn odd_primes_in_the_cofactor() {
    check::<359>(3, &[3], &[3, 5]);
    check::<2879>(6, &[3], &[3, 5]);
    check::<2399>(5, &[5], &[3, 5]);
    check::<3119>(4, &[13], &[3, 5]);
    check::<2039>(3, &[17], &[3, 5]);
    // Here the degrees are a small part of p + 1.
    check::<4259>(2, &[71], &[3, 5]);
}
