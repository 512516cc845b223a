//! Instances of a user's own, over Keccak. The `keccak` crate has no inverse, so OPP's is here.

use keccak::Keccak;
use masked_aead::{
    aead::consts::{U12, U16, U24, U32},
    masking::{
        Feedback, Lfsr, Lfsr1600x64a,
        hazmat::{Checked, Tap},
    },
    opp_mro::hazmat::{Instance, InvertiblePermutation, Permutation},
};
use std::{array, sync::LazyLock};

macro_rules! keccak {
    ($name:ident, $lane:ty, $with:ident) => {
        #[derive(Default)]
        #[cfg_attr(not(feature = "thorough"), allow(dead_code))]
        pub struct $name(Keccak);

        impl Permutation for $name {
            type Block = [u8; 25 * size_of::<$lane>()];

            fn permute(&self, block: &mut Self::Block) {
                let (chunks, _) = block.as_chunks_mut();
                let mut lanes = array::from_fn(|lane| <$lane>::from_le_bytes(chunks[lane]));
                self.0.$with(|f| f(&mut lanes));
                chunks.copy_from_slice(&lanes.map(<$lane>::to_le_bytes));
            }
        }

        impl InvertiblePermutation for $name {
            fn unpermute(&self, block: &mut Self::Block) {
                let (chunks, _) = block.as_chunks_mut();
                let lanes = array::from_fn(|lane| <$lane>::from_le_bytes(chunks[lane]).into());
                let lanes = inverse::<{ <$lane>::BITS }>(lanes);
                chunks.copy_from_slice(&lanes.map(|lane| (lane as $lane).to_le_bytes()));
            }
        }
    };
}

keccak!(KeccakF1600, u64, with_f1600);
keccak!(KeccakF800, u32, with_f800);

impl Instance for KeccakF1600 {
    type Lfsr = Lfsr1600x64a;
    type KeySize = U32;
    type NonceSize = U24;
    type TagSize = U32;
    const PARAMETERS: &[u8] = &[];
}

/// 800/32 once more, as a user would define it.
pub struct OwnFeedback;

impl Feedback for OwnFeedback {
    const TAPS: &[Tap] = &[Tap::Rotl(0, 25), Tap::Word(21), Tap::Shr(21, 13)];
}

type OwnLfsr = Lfsr<u32, 25, OwnFeedback>;

pub static OWN_LFSR: LazyLock<Checked<OwnLfsr>> = LazyLock::new(|| Checked::new().unwrap());

impl Instance for KeccakF800 {
    type Lfsr = OwnLfsr;
    type KeySize = U16;
    type NonceSize = U12;
    type TagSize = U16;
    const PARAMETERS: &[u8] = b"example";
}

/// An instance runs the plain modes on every CPU.
pub fn plain_backend() -> &'static str {
    "portable"
}

/// FIPS 202, section 3.2.5.
const ROUND_CONSTANTS: [u64; 24] = {
    let mut constants = [0; 24];
    let mut register = 1u8;
    let mut bit = 0;
    while bit < 7 * constants.len() {
        constants[bit / 7] |= (register as u64 & 1) << ((1 << (bit % 7)) - 1);
        register = (register << 1) ^ ((register >> 7) * 0x71);
        bit += 1;
    }
    constants
};

/// The steps of FIPS 202, section 3.2, undone from last to first, on lanes of `W` bits.
fn inverse<const W: u32>(mut a: [u64; 25]) -> [u64; 25] {
    let ones = u64::MAX >> (u64::BITS - W);
    let rotate = |lane: u64, by: u32| (lane << (by % W) | lane >> ((W - by % W) % W)) & ones;
    for constant in ROUND_CONSTANTS[..12 + 2 * W.ilog2() as usize].iter().rev() {
        // ι.
        a[0] ^= constant & ones;
        // χ.
        let b: [u64; 25] = array::from_fn(|lane| {
            let right = |by| a[lane / 5 * 5 + (lane + by) % 5];
            right(0) ^ (!right(1) & (right(2) ^ (!right(3) & right(4))))
        });
        // π and ρ, along their one cycle.
        a[0] = b[0];
        let (mut x, mut y) = (1, 0);
        for t in 0..24 {
            let next = (y, (2 * x + 3 * y) % 5);
            a[x + 5 * y] = rotate(b[next.0 + 5 * next.1], W - (t + 1) * (t + 2) / 2 % W);
            (x, y) = next;
        }
        // θ multiplies the columns' parities by 1 + x + z/x, whose order divides 3W. Squaring that doubles its exponents.
        let after: [u64; 5] = array::from_fn(|x| (0..5).fold(0, |parity, y| parity ^ a[x + 5 * y]));
        let mut before = after;
        for power in (0..W.ilog2()).map(|bit| 1 << bit).chain([2 * W]) {
            let step = power as usize % 5;
            before = array::from_fn(|x| {
                before[x] ^ before[(x + 5 - step) % 5] ^ rotate(before[(x + step) % 5], power)
            });
        }
        a = array::from_fn(|lane| a[lane] ^ before[lane % 5] ^ after[lane % 5]);
    }
    a
}
