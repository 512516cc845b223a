//! PAuth and its vector form, from any seed.

use core::marker::PhantomData;
use lanes::{
    aes::{
        Block, Cipher, Engine,
        kernels::masked_sum,
        tower::{Powers, double},
    },
    bytes::load_short,
    with_cipher,
};
use masking::Field;

/// The longest input, in bytes.
pub const MAX_LEN: u64 = 1 << 50;
/// The most strings in a vector.
pub const MAX_STRINGS: usize = 254;

/// The masks that come from κ = E(seed).
#[derive(Clone)]
pub struct Seed<F> {
    /// ψ(κ) and ψ²(κ).
    first: [Block; 2],
    /// ψ^-1(κ) and ψ^-2(κ), for an input of one short or whole block.
    alone: [Block; 2],
    field: PhantomData<F>,
}

/// A string in progress.
#[derive(Clone, Copy)]
pub struct Run {
    /// The next block's.
    mask: Block,
    sum: Block,
    has_blocks: bool,
}

impl Run {
    /// The same string `bytes` further on, with nothing in its sum.
    pub fn fork<F: Field>(&self, bytes: u64) -> Self {
        Self { mask: Block::from_le(F::jump(self.mask.le(), bytes / 16)), sum: Block::ZERO, has_blocks: true }
    }

    /// Moves to where `fork` stands, and adds in its sum.
    pub fn join(&mut self, fork: &Self) {
        *self = Self { sum: self.sum ^ fork.sum, ..*fork };
    }

    /// Absorbs whole blocks, none of which is the last.
    #[inline(always)]
    fn absorb<F: Field, C: Cipher>(&mut self, cipher: C, blocks: &[u8]) {
        if !blocks.is_empty() {
            let mut masks = Powers::<F, _>::new(cipher, self.mask);
            self.sum ^= masked_sum(cipher, &mut masks, blocks);
            (self.mask, self.has_blocks) = (masks.next_mask(), true);
        }
    }
}

impl<F: Field> Seed<F> {
    /// Derives the masks.
    pub fn new(engine: Engine<'_>, seed: Block) -> Self {
        with_cipher!(engine, |cipher| {
            let kappa = cipher.encrypt(seed);
            let (first, half) = (double::<F, _>(cipher, kappa), F::halve(kappa.le()));
            let alone = [Block::from_le(half), Block::from_le(F::halve(half))];
            Self { first: [first, double::<F, _>(cipher, first)], alone, field: PhantomData }
        })
    }

    /// An empty string.
    #[inline(always)]
    pub fn start(&self) -> Run {
        Run { mask: self.first[0], sum: Block::ZERO, has_blocks: false }
    }

    /// The string byte(`prefix`) ‖ `head`, which more bytes follow.
    #[inline(always)]
    pub fn start_prefixed<C: Cipher>(&self, cipher: C, prefix: u8, head: &[u8; 15]) -> Run {
        let block = Block::from_le(load_short(head) << 8 | u128::from(prefix));
        Run { mask: self.first[1], sum: cipher.encrypt(block ^ self.first[0]), has_blocks: true }
    }

    /// Absorbs whole blocks, none of which is the last.
    #[inline(always)]
    pub fn absorb(&self, engine: Engine<'_>, run: &mut Run, blocks: &[u8]) {
        with_cipher!(engine, |cipher| run.absorb::<F, _>(cipher, blocks));
    }

    /// The block whose encryption is the PAuth of `run` followed by `rest`.
    #[inline(always)]
    pub fn close<C: Cipher>(&self, cipher: C, mut run: Run, rest: &[u8]) -> Block {
        let (blocks, last) = rest.split_at(rest.len().saturating_sub(1) & !15);
        run.absorb::<F, C>(cipher, blocks);
        let mask = match (run.has_blocks, last.len() == 16) {
            (false, is_whole) => self.alone[usize::from(is_whole)],
            (true, false) => run.mask,
            (true, true) => Block::ZERO,
        };
        run.sum ^ mask ^ Block::padded(last)
    }

    /// The PAuth of `run` followed by `rest`.
    #[inline(always)]
    pub fn finish(&self, engine: Engine<'_>, run: &Run, rest: &[u8]) -> Block {
        with_cipher!(engine, |cipher| cipher.encrypt(self.close(cipher, *run, rest)))
    }

    /// The block whose encryption is PAuth(byte(`prefix`) ‖ `string`). The string is read where it lies.
    #[inline(always)]
    pub fn close_prefixed<C: Cipher>(&self, cipher: C, prefix: u8, string: &[u8]) -> Block {
        match string.split_first_chunk() {
            Some((head, rest)) if !rest.is_empty() => {
                self.close(cipher, self.start_prefixed(cipher, prefix, head), rest)
            }
            _ => {
                let block = Block::from_le(load_short(string) << 8 | u128::from(prefix));
                block ^ Block::padding(string.len() + 1) ^ self.alone[usize::from(string.len() == 15)]
            }
        }
    }

    /// The XOR of the PAuth of each string behind its number, counting from `first`.
    #[inline(always)]
    pub fn sum_strings(&self, engine: Engine<'_>, first: usize, strings: &[&[u8]]) -> Block {
        const SIDE_BY_SIDE: usize = 4;
        with_cipher!(engine, |cipher| {
            let (mut sum, mut waiting) = (Block::ZERO, [Block::ZERO; SIDE_BY_SIDE]);
            for (index, string) in strings.iter().enumerate() {
                waiting[index % SIDE_BY_SIDE] = self.close_prefixed(cipher, (first + index) as u8, string);
                if (index + 1).is_multiple_of(SIDE_BY_SIDE) {
                    for output in cipher.encrypt_each(waiting) {
                        sum ^= output;
                    }
                }
            }
            for &block in &waiting[..strings.len() % SIDE_BY_SIDE] {
                sum ^= cipher.encrypt(block);
            }
            sum
        })
    }

    /// VAuth of one string or more, from their sum: PAuth(0x00 ‖ `sum`).
    #[inline(always)]
    pub fn close_vector<C: Cipher>(&self, cipher: C, sum: Block) -> Block {
        use lanes::aes::Vector;
        let sum = cipher.splat(sum);
        let head = cipher.encrypt(sum.shift_bytes(1).first() ^ self.first[0]);
        cipher.encrypt(head ^ sum.shift_bytes(-15).first() ^ Block::padding(1) ^ self.first[1])
    }
}
