//! AES in 32-bit words, two blocks at a time and with no tables, for small devices. Sections are those of FIPS 197.
//!
//! The `aes` crate's code for one block takes twice the instructions, and its code for several outgrows their flash.

mod sbox;

use crate::{
    Block,
    fips197::MOST_KEYS,
    portable::{Decrypt, Encrypt},
};

/// Two states. Plane b holds bit b of all their bytes: byte r of it is row r, with two bits for each column.
type Planes = [u32; 8];

/// The states that the planes hold.
const SIDE_BY_SIDE: usize = 2;

/// The round keys, each for both states.
#[derive(Clone, Copy)]
pub struct Schedule {
    keys: [Planes; MOST_KEYS],
    /// Nr: 10, 12 or 14.
    rounds: u8,
}

impl Schedule {
    /// From a key of 16, 24 or 32 bytes.
    #[inline(always)]
    pub fn new(key: &[u8]) -> Self {
        cpu::in_final_place(|slot| {
            let this = slot.write(Self { keys: [[0; _]; MOST_KEYS], rounds: 0 });
            this.expand(key.as_chunks().0);
            this
        })
    }

    /// KeyExpansion (section 5.2). Each word w\[i\] goes to both states, and then each round key is turned into planes.
    fn expand(&mut self, key: &[[u8; 4]]) {
        let nk = key.len();
        let rounds = nk + 6;
        self.rounds = rounds as u8;
        let keys = &mut self.keys[..=rounds];

        let (w, _) = keys.as_flattened_mut().as_chunks_mut::<SIDE_BY_SIDE>();
        for (word, &bytes) in w.iter_mut().zip(key) {
            *word = [u32::from_le_bytes(bytes); _];
        }
        let mut round_constant = 1;
        for i in nk..w.len() {
            let mut temp = w[i - 1][0];
            if i % nk == 0 {
                temp = sub_word(temp.rotate_right(u8::BITS)) ^ u32::from(round_constant);
                round_constant = sbox::product(round_constant, 2);
            } else if nk > 6 && i % nk == 4 {
                temp = sub_word(temp);
            }
            w[i] = [w[i - nk][0] ^ temp; _];
        }
        keys.iter_mut().for_each(transpose);
    }
}

impl Encrypt for Schedule {
    /// Cipher (section 5.1).
    fn encrypt(&self, blocks: &mut [Block]) {
        let rounds = self.rounds.into();
        in_pairs(blocks, &|state| {
            add_round_key(state, &self.keys[0]);
            for round in 1..=rounds {
                sbox::sub_bytes(state);
                shift_rows(state);
                if round < rounds {
                    mix_columns(state);
                }
                add_round_key(state, &self.keys[round]);
            }
        });
    }
}

impl Decrypt for Schedule {
    /// InvCipher (section 5.3).
    fn decrypt(&self, blocks: &mut [Block]) {
        let rounds: usize = self.rounds.into();
        in_pairs(blocks, &|state| {
            add_round_key(state, &self.keys[rounds]);
            for round in (0..rounds).rev() {
                inverse_shift_rows(state);
                sbox::inverse_sub_bytes(state);
                add_round_key(state, &self.keys[round]);
                if round > 0 {
                    inverse_mix_columns(state);
                }
            }
        });
    }
}

/// Runs `cipher` on the planes of each two blocks. An odd block goes beside zeros.
fn in_pairs(blocks: &mut [Block], cipher: &dyn Fn(&mut Planes)) {
    for pair in Block::as_bytes_mut(blocks).chunks_mut(SIDE_BY_SIDE) {
        let mut state = [0; _];
        for (side, block) in pair.iter().enumerate() {
            for (column, &word) in block.as_chunks().0.iter().enumerate() {
                state[SIDE_BY_SIDE * column + side] = u32::from_le_bytes(word);
            }
        }
        transpose(&mut state);
        cipher(&mut state);
        transpose(&mut state);
        for (side, block) in pair.iter_mut().enumerate() {
            for (column, word) in block.as_chunks_mut().0.iter_mut().enumerate() {
                *word = state[SIDE_BY_SIDE * column + side].to_le_bytes();
            }
        }
    }
}

/// Turns eight columns into their planes, and back. In each byte, bit b of word i changes places with bit i of word b.
#[inline(never)]
fn transpose(words: &mut [u32; 8]) {
    /// Swaps the two corners of each square of twice `SIZE` bits.
    #[cfg_attr(optimised, inline(always))]
    fn swap_corners<const SIZE: usize>(words: [u32; 8], lower_bits: u32) -> [u32; 8] {
        each(
            #[inline(always)]
            |index| {
                let change = (words[index & !SIZE] >> SIZE ^ words[index | SIZE]) & lower_bits;
                words[index] ^ if index & SIZE == 0 { change << SIZE } else { change }
            },
        )
    }

    *words = swap_corners::<1>(*words, 0x5555_5555);
    *words = swap_corners::<2>(*words, 0x3333_3333);
    *words = swap_corners::<4>(*words, 0x0f0f_0f0f);
}

/// SubWord (section 5.2).
fn sub_word(word: u32) -> u32 {
    let mut state = [word; _];
    transpose(&mut state);
    sbox::sub_bytes(&mut state);
    transpose(&mut state);
    state[0]
}

/// Section 5.1.4.
#[cfg_attr(optimised, inline(always))]
fn add_round_key(state: &mut Planes, key: &Planes) {
    *state = each(|bit| state[bit] ^ key[bit]);
}

/// Section 5.1.2. Two swaps make the rotations of all the rows.
#[cfg_attr(optimised, inline(always))]
fn shift_rows(state: &mut Planes) {
    *state = each(|bit| swap_neighbours(swap_opposites(state[bit])));
}

/// Section 5.3.1.
#[cfg_attr(optimised, inline(always))]
fn inverse_shift_rows(state: &mut Planes) {
    *state = each(|bit| swap_opposites(swap_neighbours(state[bit])));
}

/// Swaps columns 0 and 2 in rows 1 and 2, and columns 1 and 3 in rows 2 and 3.
#[inline(always)]
fn swap_opposites(plane: u32) -> u32 {
    swap_columns(plane, 2, [0, 0b00_11, 0b11_11, 0b11_00])
}

/// Swaps columns 0 and 1, and columns 2 and 3, in rows 1 and 3.
#[inline(always)]
fn swap_neighbours(plane: u32) -> u32 {
    swap_columns(plane, 1, [0, 0b11_00_11, 0, 0b11_00_11])
}

/// Swaps the `chosen` bits of each row with those `distance` columns on.
#[inline(always)]
fn swap_columns(plane: u32, distance: usize, chosen: [u8; 4]) -> u32 {
    let shift = SIDE_BY_SIDE * distance;
    let change = (plane ^ plane >> shift) & u32::from_le_bytes(chosen);
    plane ^ change ^ change << shift
}

/// Section 5.1.3: s'_r = 2·(s_r ^ s_(r+1)) ^ s_(r+1) ^ (s_(r+2) ^ s_(r+3)).
#[inline(never)]
fn mix_columns(state: &mut Planes) {
    let pairs = each(|bit| state[bit] ^ rows_on(state[bit], 1));
    let doubled = double(pairs);
    *state = each(|bit| doubled[bit] ^ rows_on(state[bit], 1) ^ rows_on(pairs[bit], 2));
}

/// Section 5.3.3. Its polynomial is that of MixColumns times 4x² + 5.
#[cfg_attr(optimised, inline(always))]
fn inverse_mix_columns(state: &mut Planes) {
    let quadrupled = double(double(each(|bit| state[bit] ^ rows_on(state[bit], 2))));
    *state = each(|bit| state[bit] ^ quadrupled[bit]);
    mix_columns(state);
}

/// Row r + `count` in the place of each row r.
#[inline(always)]
fn rows_on(plane: u32, count: u32) -> u32 {
    plane.rotate_right(count * u8::BITS)
}

/// xTimes (section 4.2) on each byte.
#[cfg_attr(optimised, inline(always))]
fn double([b0, b1, b2, b3, b4, b5, b6, b7]: Planes) -> Planes {
    [b7, b0 ^ b7, b1, b2 ^ b7, b3 ^ b7, b4, b5, b6]
}

/// `array::from_fn`, which a build for size would leave a loop over memory.
#[inline(always)]
fn each(word: impl Fn(usize) -> u32) -> [u32; 8] {
    [word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BLOCK_LEN;
    use aes::{Aes128, Aes192, Aes256};
    use cipher::{BlockCipherEncrypt, Key, KeyInit, consts::U16};

    /// Each key and its blocks come from the outputs before. The rounds meet every byte in every place many times.
    fn equals_the_aes_crate<C: BlockCipherEncrypt<BlockSize = U16> + KeyInit>() {
        let mut blocks = [Block::ZERO; 5];
        for turn in 0..200 {
            let key = Key::<C>::from_fn(|index| blocks[index / BLOCK_LEN].bytes()[index % BLOCK_LEN]);
            let (theirs, ours) = (C::new(&key), Schedule::new(&key));
            let inputs = blocks.map(Block::bytes);
            let count = turn % (blocks.len() + 1);

            let mut expected = inputs;
            expected[..count].iter_mut().for_each(|block| theirs.encrypt_block(block.into()));
            ours.encrypt(&mut blocks[..count]);
            assert_eq!(blocks.map(Block::bytes), expected);

            let mut opened = blocks;
            ours.decrypt(&mut opened[..count]);
            assert_eq!(opened.map(Block::bytes), inputs);
        }
    }

    #[test]
    fn every_size_of_key_and_any_number_of_blocks() {
        equals_the_aes_crate::<Aes128>();
        equals_the_aes_crate::<Aes192>();
        equals_the_aes_crate::<Aes256>();
    }
}
