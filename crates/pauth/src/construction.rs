//! PAuth and its vector form VAuth, from any seed and on any back end: `docs/spec/pae-dae.md`.
//!
//! Both end in one cipher call. The functions named `..._input` return that call's input, so that a batch can make
//! the calls of many packets side by side.

use aes_kernels::{BLOCK_LEN, Block, Cipher};
use masking::Field;

/// The longest input, in bytes.
pub const MAX_LEN: u64 = 1 << 50;
/// The most strings in a vector.
pub const MAX_STRINGS: usize = 254;
/// The number that goes before a vector's first string. Zero goes before the sum of them all.
pub const FIRST_STRING: u8 = 1;

/// The bytes of a string that share the first block with its number.
const HEAD_LEN: usize = BLOCK_LEN - 1;

/// The masks that come from κ = E(seed).
#[derive(Clone)]
pub struct Seed {
    /// ψ(κ).
    first_mask: Block,
    /// ψ²(κ).
    second_mask: Block,
    /// ψ^-1(κ), for an input of one short block.
    short_alone: Block,
    /// ψ^-2(κ), for an input of one whole block.
    whole_alone: Block,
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
        let mask = F::jump(self.mask.le(), bytes / BLOCK_LEN as u64);
        Self { mask: Block::from_le(mask), sum: Block::ZERO, has_blocks: true }
    }

    /// Moves to where `fork` stands, and adds in its sum.
    pub fn join(&mut self, fork: &Self) {
        *self = Self { sum: self.sum ^ fork.sum, ..*fork };
    }

    /// sum ^= E(X_i ^ ψ^i(κ)) for whole blocks, none of which is the last.
    #[inline(always)]
    pub fn absorb<F: Field, C: Cipher>(&mut self, cipher: C, blocks: &[u8]) {
        if !blocks.is_empty() {
            let (sum, next_mask) = cipher.masked_sum(cipher.powers::<F>(self.mask), blocks);
            self.sum ^= sum;
            self.mask = next_mask;
            self.has_blocks = true;
        }
    }
}

impl Seed {
    /// Derives the masks.
    #[inline(always)]
    pub fn new<F: Field, C: Cipher>(cipher: C, seed: Block) -> Self {
        let kappa = cipher.encrypt(seed);
        let first_mask = cipher.double::<F>(kappa);
        let halved = F::halve(kappa.le());
        Self {
            first_mask,
            second_mask: cipher.double::<F>(first_mask),
            short_alone: Block::from_le(halved),
            whole_alone: Block::from_le(F::halve(halved)),
        }
    }

    /// An empty string.
    #[inline(always)]
    pub fn start(&self) -> Run {
        Run { mask: self.first_mask, sum: Block::ZERO, has_blocks: false }
    }

    /// The string byte(`number`) ‖ `string`, after its first block. `string` has at least 16 bytes, and the rest of it
    /// is returned.
    #[inline(always)]
    pub fn start_numbered<'s, C: Cipher>(&self, cipher: C, number: u8, string: &'s [u8]) -> (Run, &'s [u8]) {
        let sum = cipher.encrypt(numbered(cipher, number, Block::at(string, 0)) ^ self.first_mask);
        (Run { mask: self.second_mask, sum, has_blocks: true }, &string[HEAD_LEN..])
    }

    /// The input of the last call of PAuth, on `run` followed by `rest`.
    #[inline(always)]
    pub fn last_input<F: Field, C: Cipher>(&self, cipher: C, mut run: Run, rest: &[u8]) -> Block {
        let before_last = rest.len().saturating_sub(1) / BLOCK_LEN * BLOCK_LEN;
        run.absorb::<F, C>(cipher, &rest[..before_last]);
        let last = &rest[before_last..];
        self.last_block(run, Block::filled(last), last.len())
    }

    /// The same, when the rest is only the `last` block, which has `len` bytes and then zeros.
    #[inline(always)]
    fn last_block(&self, run: Run, last: Block, len: usize) -> Block {
        let is_whole = len == BLOCK_LEN;
        let mask = if !run.has_blocks {
            self.alone(is_whole)
        } else if is_whole {
            Block::ZERO
        } else {
            run.mask
        };
        run.sum ^ mask ^ last ^ Block::padding(len)
    }

    /// The same for PAuth(byte(`number`) ‖ `string`). The string is read where it lies.
    #[inline(always)]
    pub fn numbered_input<F: Field, C: Cipher>(&self, cipher: C, number: u8, string: &[u8]) -> Block {
        if string.len() > HEAD_LEN {
            let (run, rest) = self.start_numbered(cipher, number, string);
            return self.last_input::<F, C>(cipher, run, rest);
        }
        let padded = numbered(cipher, number, Block::padded(string));
        padded ^ self.alone(string.len() == HEAD_LEN)
    }

    /// The last input for a string that [`has_earlier_calls`], less the outputs of those.
    /// Their inputs go to `defer`, one for each block but the last, and the caller adds their outputs in.
    #[inline(always)]
    pub fn deferring_input<F: Field, C: Cipher>(
        &self,
        cipher: C,
        number: Option<u8>,
        string: &[u8],
        mut defer: impl FnMut(Block),
    ) -> Block {
        debug_assert!(has_earlier_calls(number, string));
        let (first, mut rest) = match number {
            Some(number) => (numbered(cipher, number, Block::at(string, 0)), &string[HEAD_LEN..]),
            None => (Block::at(string, 0), &string[BLOCK_LEN..]),
        };
        defer(first ^ self.first_mask);
        let mut mask = self.second_mask;
        while rest.len() > BLOCK_LEN {
            defer(Block::at(rest, 0) ^ mask);
            mask = cipher.double::<F>(mask);
            rest = &rest[BLOCK_LEN..];
        }
        // The string is long enough for one load to end where it does.
        let last = cipher
            .shift_bytes(Block::at(string, string.len() - BLOCK_LEN), rest.len() as i32 - BLOCK_LEN as i32);
        self.last_block(Run { mask, sum: Block::ZERO, has_blocks: true }, last, rest.len())
    }

    /// The XOR of PAuth(byte(i) ‖ X_i) over the strings X_i, counting from `first`.
    #[inline(always)]
    pub fn sum_strings<F: Field, C: Cipher>(&self, cipher: C, first: u8, strings: &[&[u8]]) -> Block {
        let mut sum = Block::ZERO;
        for index in 0..strings.len() {
            sum ^= cipher.encrypt(self.numbered_input::<F, C>(cipher, first + index as u8, strings[index]));
        }
        sum
    }

    /// VAuth of one string or more, from their sum: PAuth(0x00 ‖ `sum`), which has two blocks.
    #[inline(always)]
    pub fn close_vector<C: Cipher>(&self, cipher: C, sum: Block) -> Block {
        let first_output = cipher.encrypt(self.vector_first_input(cipher, sum));
        cipher.encrypt(first_output ^ self.vector_last_block(cipher, sum))
    }

    /// The input of its first call.
    #[inline(always)]
    pub fn vector_first_input<C: Cipher>(&self, cipher: C, sum: Block) -> Block {
        numbered(cipher, 0, sum) ^ self.first_mask
    }

    /// What its second call adds to the output of the first: the sum's last byte, padded and masked.
    #[inline(always)]
    pub fn vector_last_block<C: Cipher>(&self, cipher: C, sum: Block) -> Block {
        cipher.shift_bytes(sum, -(HEAD_LEN as i32)) ^ Block::padding(1) ^ self.second_mask
    }

    /// The mask of an input that is a single block.
    #[inline(always)]
    fn alone(&self, is_whole: bool) -> Block {
        if is_whole { self.whole_alone } else { self.short_alone }
    }
}

/// Whether `string` is longer than a block, with the `number` before it if there is one.
#[inline(always)]
pub fn has_earlier_calls(number: Option<u8>, string: &[u8]) -> bool {
    usize::from(number.is_some()) + string.len() > BLOCK_LEN
}

/// byte(`number`), and the first 15 bytes of `block`.
#[inline(always)]
fn numbered<C: Cipher>(cipher: C, number: u8, block: Block) -> Block {
    cipher.shift_bytes(block, 1) ^ Block::from_le(number.into())
}
