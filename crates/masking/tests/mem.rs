//! The general MEM against `opp-mro`'s, and against its definition for every LFSR.

#![cfg(feature = "hazmat")]

use core::array;
use masking::{
    hazmat::{InvertiblePermutation, Mem, MemError, NamedLfsr, Permutation, Tweak},
    *,
};

const ZERO: Tweak = Tweak { i: 0, j: 0, k: 0 };

fn pattern<const LEN: usize>(seed: u8) -> [u8; LEN] {
    array::from_fn(|place| (place as u8).wrapping_mul(37) ^ seed)
}

fn check_against_opp_mro<const ROUNDS: usize>()
where
    opp_mro::Rounds<ROUNDS>: opp_mro::RoundCount,
{
    const TAG_BITS: u64 = 256;
    let key = pattern(1);
    let nonce = pattern(2);
    let theirs = opp_mro::hazmat::Mem::<ROUNDS>::new(&key, &nonce);
    let padded = [&nonce[..], &[0; 64], &(ROUNDS as u64).to_le_bytes(), &TAG_BITS.to_le_bytes()].concat();
    let ours = Mem::<_, Lfsr1024x64>::new(opp_mro::hazmat::Blake2b::<ROUNDS>, &key, &padded).unwrap();

    for i in [0, 1, 2, 1023, 1024, (1 << 30) + 12345, 1 << 43] {
        for j in 0..=4 {
            for k in 0..=2 {
                let our_tweak = Tweak { i, j, k };
                let their_tweak = opp_mro::hazmat::Tweak { i, j, k };

                let mut block = pattern(3);
                let mut expected = block;
                let allowed = theirs.encrypt(their_tweak, &mut expected).is_ok();
                assert_eq!(ours.encrypt(our_tweak, &mut block).is_ok(), allowed, "{our_tweak:?}");
                assert_eq!(block, expected, "{our_tweak:?}");

                let mut block = pattern(4);
                let mut expected = block;
                let allowed = theirs.decrypt(their_tweak, &mut expected).is_ok();
                assert_eq!(ours.decrypt(our_tweak, &mut block).is_ok(), allowed, "{our_tweak:?}");
                assert_eq!(block, expected, "{our_tweak:?}");
            }
        }
    }
}

#[test]
fn agrees_with_opp_mro_in_both_directions_and_in_what_it_refuses() {
    check_against_opp_mro::<4>();
    check_against_opp_mro::<6>();
}

/// Running sums of the bytes: a permutation of any width that is not linear over GF(2), so masks cannot cancel.
#[derive(Clone)]
struct Sums<const LEN: usize>;

impl<const LEN: usize> Permutation for Sums<LEN> {
    type Block = [u8; LEN];

    fn permute(&self, block: &mut [u8; LEN]) {
        for place in 0..LEN {
            block[place] = block[place].wrapping_add(block[(place + LEN - 1) % LEN].rotate_left(3));
        }
    }
}

impl<const LEN: usize> InvertiblePermutation for Sums<LEN> {
    fn unpermute(&self, block: &mut [u8; LEN]) {
        for place in (0..LEN).rev() {
            block[place] = block[place].wrapping_sub(block[(place + LEN - 1) % LEN].rotate_left(3));
        }
    }
}

fn xor<const LEN: usize>(a: [u8; LEN], b: [u8; LEN]) -> [u8; LEN] {
    array::from_fn(|place| a[place] ^ b[place])
}

const MAX_J: u8 = 3;
const MAX_K: u8 = 1;

/// Checks one LFSR against the definition, which needs nothing but `phi`: one step on bytes.
fn check_row<L: NamedLfsr<Block = [u8; LEN]>, const LEN: usize>(
    // By reference, since rustc 1.95 miscompiles two calls of a closure that take the same array by value.
    phi: impl Fn(&[u8; LEN]) -> [u8; LEN],
) {
    let mut first_mask = pattern::<LEN>(5);
    let (nonce, key) = first_mask.split_at(LEN - 16);
    let mem = Mem::<_, L>::new(Sums, key, nonce).unwrap();
    Sums.permute(&mut first_mask);

    let definition = |Tweak { i, j, k }, block| {
        let mask = (0..i).fold(first_mask, |mask, _| phi(&mask));
        let mask = (0..j).fold(mask, |mask, _| xor(phi(&mask), mask));
        let mask = (0..k).fold(mask, |mask, _| xor(xor(phi(&phi(&mask)), phi(&mask)), mask));
        let mut state = xor(block, mask);
        Sums.permute(&mut state);
        xor(state, mask)
    };

    let plain = [pattern(6), pattern(7), pattern(8)];
    for i in [0, 1, 2000] {
        for j in 0..=MAX_J {
            for k in 0..=MAX_K {
                let first = Tweak { i, j, k };
                let mut blocks = plain;
                mem.encrypt_blocks(first, &mut blocks).unwrap();
                let expected = array::from_fn(|n| definition(Tweak { i: i + n as u64, j, k }, plain[n]));
                assert_eq!(blocks, expected, "{first:?}");

                if first == ZERO {
                    assert_eq!(mem.decrypt_blocks(first, &mut blocks), Err(MemError::ZeroTweak));
                    assert_eq!(mem.decrypt(first, &mut blocks[0]), Err(MemError::ZeroTweak));
                    assert_eq!(blocks, expected);
                } else {
                    mem.decrypt_blocks(first, &mut blocks).unwrap();
                    assert_eq!(blocks, plain, "{first:?}");
                }
            }
        }
    }

    // A run may end at the last index, and may not wrap round to the zero tweak.
    let mut blocks = plain;
    mem.encrypt_blocks(Tweak { i: u64::MAX - 2, ..ZERO }, &mut blocks).unwrap();
    mem.decrypt(Tweak { i: u64::MAX, ..ZERO }, &mut blocks[2]).unwrap();
    assert_eq!(blocks[2], plain[2]);

    let outside =
        [Tweak { i: u64::MAX - 1, ..ZERO }, Tweak { j: MAX_J + 1, ..ZERO }, Tweak { k: MAX_K + 1, ..ZERO }];
    for first in outside {
        let mut blocks = plain;
        assert_eq!(mem.encrypt_blocks(first, &mut blocks), Err(MemError::TweakOutOfRange));
        assert_eq!(mem.decrypt_blocks(first, &mut blocks), Err(MemError::TweakOutOfRange));
        assert_eq!(blocks, plain);
    }
    assert_eq!(mem.encrypt_blocks(Tweak { i: u64::MAX, ..ZERO }, &mut []), Ok(()));
}

#[test]
fn every_lfsr_follows_the_definition_within_the_tweak_space() {
    macro_rules! check {
        ($($lfsr:ident, $word:ty, $len:literal bytes;)*) => {$(
            check_row::<$lfsr, $len>(|bytes| {
                let mut bytes = *bytes;
                let (chunks, _) = bytes.as_chunks_mut();
                let mask = $lfsr::from_words(array::from_fn(|word| <$word>::from_le_bytes(chunks[word])));
                chunks.copy_from_slice(&mask.step().words().map(<$word>::to_le_bytes));
                bytes
            });
        )*};
    }
    check! {
        Lfsr128x8, u8, 16 bytes;
        Lfsr128x32a, u32, 16 bytes;
        Lfsr128x32b, u32, 16 bytes;
        Lfsr128x64, u64, 16 bytes;
        Lfsr256x32, u32, 32 bytes;
        Lfsr256x64, u64, 32 bytes;
        Lfsr512x32, u32, 64 bytes;
        Lfsr512x64, u64, 64 bytes;
        Lfsr800x32, u32, 100 bytes;
        Lfsr1024x8, u8, 128 bytes;
        Lfsr1024x64, u64, 128 bytes;
        Lfsr1600x32, u32, 200 bytes;
        Lfsr1600x64a, u64, 200 bytes;
        Lfsr1600x64b, u64, 200 bytes;
    }
}

#[test]
fn the_key_is_long_enough_and_fills_the_block_with_the_nonce() {
    let new = |key_len, nonce_len| Mem::<_, Lfsr256x64>::new(Sums, &vec![1; key_len], &vec![2; nonce_len]);
    assert_eq!(format!("{:?}", new(16, 16).unwrap()), "Mem { .. }");
    assert!(new(32, 0).is_ok());
    assert_eq!(new(0, 32).err(), Some(MemError::ShortKey));
    assert_eq!(new(15, 17).err(), Some(MemError::ShortKey));
    assert_eq!(new(16, 15).err(), Some(MemError::WrongLength));
    assert_eq!(new(16, 17).err(), Some(MemError::WrongLength));
    assert_eq!(new(33, 0).err(), Some(MemError::WrongLength));
}
