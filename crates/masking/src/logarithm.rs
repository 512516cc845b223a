//! Discrete logarithms modulo small primes, by Pohlig and Hellman's method. Nothing here is constant-time.

/// A field's multiplicative group.
pub trait Group {
    type Element: Copy + Eq;
    const ONE: Self::Element;

    fn product(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;

    /// `element` to the power of the group's order over `prime`, which lies in the subgroup of that order.
    fn project(&self, element: &Self::Element, prime: u64) -> Self::Element;

    /// Some bits of an element, which stand for it in a table.
    fn fingerprint(element: &Self::Element) -> u64;
}

/// The logarithm of `element` to `base`, modulo the product of `primes`, for each of which `base` projects to
/// another element than one.
///
/// The logarithm in a prime's subgroup is the one sought, modulo that prime.
pub fn logarithm<G: Group>(
    group: &G,
    base: &G::Element,
    element: &G::Element,
    primes: &[u64],
) -> Option<u128> {
    // `logarithm` is right modulo `modulus`, the product of the primes so far.
    let mut logarithm = 0;
    let mut modulus = 1;
    for &prime in primes {
        let residue =
            subgroup_logarithm(group, &group.project(base, prime), &group.project(element, prime), prime)?;
        // The Chinese remainder theorem, by search: adding `modulus` keeps the earlier residues.
        while logarithm % u128::from(prime) != u128::from(residue) {
            logarithm += modulus;
        }
        modulus *= u128::from(prime);
    }
    Some(logarithm)
}

/// The logarithm of `element` to a `base` of the given `order`.
///
/// This takes baby steps and giant steps, with a table that fits a small stack: it tabulates the first powers of
/// `base`, then divides `element` by the next power until it lands in the table.
fn subgroup_logarithm<G: Group>(
    group: &G,
    base: &G::Element,
    element: &G::Element,
    order: u64,
) -> Option<u64> {
    const MOST_BABY_STEPS: usize = 512;

    let table = &mut [0; MOST_BABY_STEPS][..MOST_BABY_STEPS.min(order.isqrt() as usize)];
    let mut stride = G::ONE;
    for entry in &mut *table {
        *entry = G::fingerprint(&stride);
        stride = group.product(&stride, base);
    }
    let stride_back = power(group, &stride, order - 1);
    let mut rest = *element;
    for giant in (0..order).step_by(table.len()) {
        let mut babies = (0..).zip(&*table).filter(|&(_, &entry)| entry == G::fingerprint(&rest));
        if let Some((baby, _)) = babies.find(|&(baby, _)| power(group, base, baby) == rest) {
            return Some((giant + baby) % order);
        }
        rest = group.product(&rest, &stride_back);
    }
    None
}

fn power<G: Group>(group: &G, base: &G::Element, exponent: u64) -> G::Element {
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(G::ONE, |power, bit| {
        let square = group.product(&power, &power);
        if exponent >> bit & 1 == 1 { group.product(&square, base) } else { square }
    })
}
