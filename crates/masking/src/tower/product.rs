//! Products and powers in a tower field (PAE paper, section 3), for checking a field.

use super::{BLOCK_BITS, Field, times_alpha, word_mask};

/// The field product. Its time depends on `right` alone.
///
/// Bit j of word i of `right` stands for α^j·x^i, so the product sums α^j·x^i·`left` over the bits that are set.
pub fn product<F: Field>(mut left: u128, right: u128) -> u128 {
    let mut product = 0;
    for bit in 0..F::WORD_BITS {
        let mut term = left;
        for place in word_places::<F>() {
            if (right >> (place + bit)) & 1 == 1 {
                product ^= term;
            }
            term = F::double(term);
        }
        left = scale_by_alpha::<F>(left);
    }
    product
}

/// `base`^`exponent`, both public.
pub fn power<F: Field>(base: u128, exponent: u128) -> u128 {
    let length = u128::BITS - exponent.leading_zeros();
    let mut power = 1;
    for bit in (0..length).rev() {
        power = product::<F>(power, power);
        if (exponent >> bit) & 1 == 1 {
            power = product::<F>(power, base);
        }
    }
    power
}

/// α·`block`, word by word.
fn scale_by_alpha<F: Field>(block: u128) -> u128 {
    let mut scaled = 0;
    for place in word_places::<F>() {
        let word = (block >> place) & word_mask::<F>();
        scaled |= times_alpha::<F>(word) << place;
    }
    scaled
}

/// The lowest bit of each word.
fn word_places<F: Field>() -> impl Iterator<Item = u32> {
    (0..BLOCK_BITS).step_by(F::WORD_BITS as usize)
}
