//! Doubling in GF(2^128) built as a tower over a field of words (PAE paper, section 3).
//!
//! No function here branches on a block. A secret bit is negated into all ones or all zeros, and used as an AND mask.

mod jump;
#[cfg(any(test, feature = "hazmat"))]
pub(crate) mod product;

use crate::sealed::Sealed;

const BLOCK_BITS: u32 = u128::BITS;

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
        // The top word moves up to x^n, which μ makes equal to α plus the middle terms.
        let top = block >> (BLOCK_BITS - Self::WORD_BITS);
        let shifted = block << Self::WORD_BITS;
        shifted ^ times_alpha::<Self>(top) ^ middle_terms::<Self>(top)
    }

    /// The inverse of [`double`](Self::double).
    #[inline]
    fn halve(block: u128) -> u128 {
        // Doubling left α·top alone in word 0, so the top word can be read back from there.
        let top = over_alpha::<Self>(block & word_mask::<Self>());
        let lower_words = (block ^ middle_terms::<Self>(top)) >> Self::WORD_BITS;
        lower_words | (top << (BLOCK_BITS - Self::WORD_BITS))
    }

    /// `steps` doublings, in time logarithmic in `steps`, which is public.
    fn jump(block: u128, steps: u64) -> u128 {
        jump::jump::<Self>(block, steps)
    }
}

impl<const W: u32, const RHO: u64, const MU: u128> Sealed for Tower<W, RHO, MU> {}

impl<const W: u32, const RHO: u64, const MU: u128> Field for Tower<W, RHO, MU> {
    // Every operation uses this, so a malformed field fails to compile here.
    const WORD_BITS: u32 = {
        assert!(matches!(W, 1 | 8 | 16 | 32 | 64), "W must be 1, 8, 16, 32 or 64");
        assert!(RHO as u128 >> W == 0, "RHO must leave out the leading term");
        assert!(MU & 1 == 0 && MU >> (BLOCK_BITS / W - 1) <= 1, "MU must hold the middle terms only");
        W
    };
    const RHO: u64 = RHO;
    const MU: u128 = MU;
}

/// The bits of word 0.
#[inline(always)]
fn word_mask<F: Field>() -> u128 {
    (1 << F::WORD_BITS) - 1
}

/// α·`word`.
#[inline(always)]
fn times_alpha<F: Field>(word: u128) -> u128 {
    // With the word's top bit as the sign, an arithmetic shift copies it to every place.
    let left_aligned = (word as i64) << (i64::BITS - F::WORD_BITS);
    let overflow = (left_aligned >> (i64::BITS - 1)) as u64;
    let shifted = (word << 1) & word_mask::<F>();
    shifted ^ u128::from(overflow & F::RHO)
}

/// `word` / α. Adding ρ to an odd word makes it even, and then a shift divides it.
#[inline(always)]
fn over_alpha<F: Field>(word: u128) -> u128 {
    let odd = (word & 1).wrapping_neg();
    let rho = (1 << F::WORD_BITS) | u128::from(F::RHO);
    (word ^ (odd & rho)) >> 1
}

/// `word` at the place of each middle term of μ.
#[inline(always)]
fn middle_terms<F: Field>(word: u128) -> u128 {
    if F::WORD_BITS == 1 {
        return word.wrapping_neg() & F::MU;
    }
    let mut terms = 0;
    for place in 1..BLOCK_BITS / F::WORD_BITS {
        if (F::MU >> place) & 1 == 1 {
            terms |= word << (place * F::WORD_BITS);
        }
    }
    terms
}
