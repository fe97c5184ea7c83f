//! Polynomials as slices of coefficients, lowest first.

use csidh_fp::rows::{Term, add_sums, set_products};
use csidh_fp::{Field, FieldElement};

/// Multiplies polynomials of `len` coefficients each, laid end to end, by a balanced product tree.
/// The product overwrites their start. `work` needs room for one and a half products.
pub(crate) fn product_tree<'a, F: Field>(
    factors: &'a mut [FieldElement<F>],
    count: usize,
    len: usize,
    work: &mut [FieldElement<F>],
) -> &'a mut [FieldElement<F>] {
    let product_len = count * (len - 1) + 1;
    if count > 1 {
        let larger = count - count / 2;
        let (left, right) = factors.split_at_mut(larger * len);
        let left = product_tree(left, larger, len, work);
        let right = product_tree(right, count / 2, len, work);
        let (product, diagonal) = work.split_at_mut(product_len);
        multiply(product, left, right, diagonal);
        factors[..product_len].copy_from_slice(product);
    }
    &mut factors[..product_len]
}

/// Multiplies polynomials of n ≥ m coefficients. m(m + 1)/2 + m(n − m) products.
///
/// This is Karatsuba's identity on every pair of indices at once (Weimerskirch and Paar):
/// aᵢbⱼ + aⱼbᵢ = (aᵢ − aⱼ)(bⱼ − bᵢ) + aᵢbᵢ + aⱼbⱼ. At the lengths of √élu it needs about as few
/// products as the recursive form, and each coefficient is a sum with a single reduction.
#[inline(never)]
fn multiply<F: Field>(
    product: &mut [FieldElement<F>],
    a: &[FieldElement<F>],
    b: &[FieldElement<F>],
    diagonal: &mut [FieldElement<F>],
) {
    let (n, m) = (a.len(), b.len());
    set_products(&mut diagonal[..m], |i| &a[i], |i| &b[i]);
    // Each coefficient starts as the sum of the aᵢbᵢ whose index i appears in it.
    product[0] = diagonal[0];
    for k in 1..product.len() {
        product[k] = match k {
            _ if k < m => &product[k - 1] + &diagonal[k],
            _ if k < 2 * m => &product[k - 1] - &diagonal[k - m],
            _ => product[k - 1],
        };
    }

    // The indices i < k − i that both factors have, and those that only `a` has.
    let paired = |k: usize| (k + 1).saturating_sub(m)..k.div_ceil(2);
    let unpaired = |k: usize| paired(k).start.max(m)..n.min(k + 1);
    let term = |k: usize, j: usize| match paired(k).nth(j) {
        Some(i) => Term::Differences([&a[i], &a[k - i]], [&b[k - i], &b[i]]),
        None => {
            let i = unpaired(k).start + j - paired(k).len();
            Term::Product(&a[i], &b[k - i])
        }
    };
    // The lowest coefficient is complete, and so is the highest if the lengths are equal.
    let end = product.len() - usize::from(n == m);
    add_sums(
        &mut product[1..end],
        |i| paired(i + 1).len() + unpaired(i + 1).len(),
        |i, j| term(i + 1, j),
    );
}
