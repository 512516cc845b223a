//! Doubling in GF(2^128) built as a tower over a field of words.

use crate::sealed::Sealed;

/// The field GF(2^`W`)\[x\]/μ(x) over the word field GF(2)\[α\]/ρ(α).
///
/// `W` is 1, 8, 16, 32 or 64. `RHO` is ρ without its leading term, so 1 for `W` = 1. μ is x^(128/`W`) + α, plus x^i
/// for each bit i set in `MU`.
#[derive(Clone, Copy, Debug)]
pub struct Tower<const W: u32, const RHO: u64, const MU: u128>;

/// x^128 + x^7 + x^2 + x + 1 over bits: the doubling of XTS.
pub type Type0 = Tower<1, 1, { 1 << 7 | 1 << 2 | 1 << 1 }>;
/// x^16 + x^7 + x + α over 8-bit words.
pub type Type1 = Tower<8, { 1 << 7 | 1 << 3 | 1 << 2 | 1 }, { 1 << 7 | 1 << 1 }>;
/// x^8 + x^3 + x + α over 16-bit words.
pub type Type2 = Tower<16, { 1 << 10 | 1 << 9 | 1 << 6 | 1 }, { 1 << 3 | 1 << 1 }>;
/// x^4 + x^3 + x + α over 32-bit words.
pub type Type3 = Tower<32, { 1 << 27 | 1 << 25 | 1 << 5 | 1 }, { 1 << 3 | 1 << 1 }>;
/// x^2 + x + α over 64-bit words.
pub type Type4 = Tower<64, { 1 << 63 | 1 << 29 | 1 << 2 | 1 }, { 1 << 1 }>;

/// One of [`Type0`] to [`Type4`], which need no check.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of the fields `Type0` to `Type4`",
    note = "a field of your own needs `Checked::new()` and the constructor `with_field`"
)]
pub trait NamedField: Field {}

impl NamedField for Type0 {}
impl NamedField for Type1 {}
impl NamedField for Type2 {}
impl NamedField for Type3 {}
impl NamedField for Type4 {}

/// A tower field. A block is a little-endian integer whose word i is the coefficient of x^i.
pub trait Field: Sealed + Copy + Send + Sync + 'static {
    /// The bits in a word.
    const WORD_BITS: u32;
    /// The word field's polynomial ρ without its leading term.
    const RHO: u64;
    /// Bit i is set for each middle term x^i of the block field's polynomial μ.
    const MU: u128;

    /// ψ: the product with x.
    #[inline(always)]
    fn double(block: u128) -> u128 {
        let top = block >> (128 - Self::WORD_BITS);
        block << Self::WORD_BITS ^ times_alpha::<Self>(top) ^ middle_terms::<Self>(top)
    }

    /// The inverse of [`double`](Self::double).
    #[inline]
    fn halve(block: u128) -> u128 {
        let word = block & word_mask::<Self>();
        let odd = (word & 1).wrapping_neg();
        let top = (word ^ odd & Self::RHO as u128) >> 1 | odd & 1 << (Self::WORD_BITS - 1);
        (block ^ middle_terms::<Self>(top)) >> Self::WORD_BITS | top << (128 - Self::WORD_BITS)
    }

    /// `steps` doublings, in time logarithmic in `steps`, which is public.
    fn jump(block: u128, steps: u64) -> u128 {
        product::<Self>(block, power::<Self>(Self::double(1), steps.into()))
    }
}

impl<const W: u32, const RHO: u64, const MU: u128> Sealed for Tower<W, RHO, MU> {}

impl<const W: u32, const RHO: u64, const MU: u128> Field for Tower<W, RHO, MU> {
    const WORD_BITS: u32 = {
        assert!(matches!(W, 1 | 8 | 16 | 32 | 64), "W must be 1, 8, 16, 32 or 64");
        assert!(RHO as u128 >> W == 0, "RHO must leave out the leading term");
        assert!(MU & 1 == 0 && MU >> (128 / W - 1) <= 1, "MU must hold the middle terms only");
        W
    };
    const RHO: u64 = RHO;
    const MU: u128 = MU;
}

#[inline(always)]
fn word_mask<F: Field>() -> u128 {
    (1 << F::WORD_BITS) - 1
}

/// α·`word`.
#[inline(always)]
fn times_alpha<F: Field>(word: u128) -> u128 {
    let overflow = ((word as i64) << (64 - F::WORD_BITS) >> 63) as u64;
    word << 1 & word_mask::<F>() ^ u128::from(overflow & F::RHO)
}

/// `word` at the place of each middle term of μ.
#[inline(always)]
fn middle_terms<F: Field>(word: u128) -> u128 {
    if F::WORD_BITS == 1 {
        return word.wrapping_neg() & F::MU;
    }
    let mut terms = 0;
    for place in 1..128 / F::WORD_BITS {
        if F::MU >> place & 1 == 1 {
            terms |= word << (place * F::WORD_BITS);
        }
    }
    terms
}

/// The field product. Its time depends on `public` alone.
pub(crate) fn product<F: Field>(mut secret: u128, public: u128) -> u128 {
    let places = (0..128).step_by(F::WORD_BITS as usize);
    let mut product = 0;
    for bit in 0..F::WORD_BITS {
        let (mut term, mut scaled) = (secret, 0);
        for place in places.clone() {
            if public >> (place + bit) & 1 == 1 {
                product ^= term;
            }
            term = F::double(term);
            scaled |= times_alpha::<F>(secret >> place & word_mask::<F>()) << place;
        }
        secret = scaled;
    }
    product
}

/// `base`^`exponent`, both public.
pub(crate) fn power<F: Field>(base: u128, exponent: u128) -> u128 {
    (0..128 - exponent.leading_zeros()).rev().fold(1, |power, bit| {
        let square = product::<F>(power, power);
        if exponent >> bit & 1 == 1 { product::<F>(square, base) } else { square }
    })
}
