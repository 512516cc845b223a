//! PAEAD1 and PAEAD2, on any back end: `docs/spec/pae-dae.md`. They differ only in [`Core`].

use aes_kernels::{
    BLOCK_LEN, Block, Cipher, DECRYPT_AND_SUM_INPUTS, DECRYPT_AND_SUM_OUTPUTS, ENCRYPT_AND_SUM_INPUTS,
    ENCRYPT_AND_SUM_OUTPUTS,
};
use cpu::bytes::take;
use masking::Field;
use mode::{Buf, Direction, Job};
use pauth::Seed;

const NONCE_LEN: usize = 16;

/// The direction of the cipher that seals the middle blocks. The other one opens them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Core {
    /// E, in PAEAD1.
    Forward,
    /// D, in PAEAD2.
    Inverse,
}

/// What comes from the key and fStr.
#[derive(Clone)]
pub struct Constants {
    /// δ1 = ψ(δ0), where δ0 = E(fStr).
    delta1: Block,
    /// PAuth's masks, from the seed δ0.
    pub header_seed: Seed,
    pub core: Core,
}

/// A message in progress.
#[derive(Clone, Copy)]
pub struct State {
    /// Γ_i, for the next block i.
    pub mask: Block,
    /// The XOR of the middle blocks of plaintext so far.
    pub sum: Block,
}

impl Constants {
    #[inline(always)]
    pub fn new<F: Field, C: Cipher>(cipher: C, core: Core, fstr: Block) -> Self {
        let delta0 = cipher.encrypt(fstr);
        Self { delta1: cipher.double::<F>(delta0), header_seed: Seed::new::<F, C>(cipher, delta0), core }
    }

    /// Seals or opens a whole message, and returns its tag.
    #[cfg_attr(favours_speed, inline(always))]
    pub fn whole<F: Field, C: Cipher>(&self, cipher: C, direction: Direction, job: &mut Job<'_>) -> Block {
        let state = self.start::<F, C>(cipher, job.nonce);
        let header_tag = if job.header.is_empty() {
            Block::ZERO
        } else {
            cipher.encrypt(self.header_input::<F, C>(cipher, job.header))
        };
        cipher.encrypt(self.tag_input::<F, C>(cipher, state, direction, job.buffer.reborrow())) ^ header_tag
    }

    #[inline(always)]
    pub fn start<F: Field, C: Cipher>(&self, cipher: C, nonce: &[u8]) -> State {
        State::new::<F, C>(cipher, cipher.encrypt(self.nonce_input(nonce)))
    }

    /// N ^ δ1, whose encryption is Γ_0.
    #[inline(always)]
    pub fn nonce_input(&self, nonce: &[u8]) -> Block {
        Block::from_nonce(&nonce[..NONCE_LEN]) ^ self.delta1
    }

    /// The block whose encryption is PAuth(δ0, A).
    #[inline(always)]
    pub fn header_input<F: Field, C: Cipher>(&self, cipher: C, header: &[u8]) -> Block {
        self.header_seed.last_input::<F, C>(cipher, self.header_seed.start(), header)
    }

    /// C_i = Core(M_i ^ Γ_i) ^ Γ_i, for whole blocks that are not the last.
    #[inline(always)]
    pub fn middle_blocks<F: Field, C: Cipher>(
        &self,
        cipher: C,
        state: &mut State,
        direction: Direction,
        blocks: Buf<'_, '_>,
    ) {
        if blocks.is_empty() {
            return;
        }
        let masks = cipher.powers::<F>(state.mask);
        let (sum, next_mask) = match (self.core, direction) {
            (Core::Forward, Direction::Seal) => cipher.masked_crypt(ENCRYPT_AND_SUM_INPUTS, masks, blocks),
            (Core::Forward, Direction::Open) => cipher.masked_crypt(DECRYPT_AND_SUM_OUTPUTS, masks, blocks),
            (Core::Inverse, Direction::Seal) => cipher.masked_crypt(DECRYPT_AND_SUM_INPUTS, masks, blocks),
            (Core::Inverse, Direction::Open) => cipher.masked_crypt(ENCRYPT_AND_SUM_OUTPUTS, masks, blocks),
        };
        state.sum ^= sum;
        state.mask = next_mask;
    }

    /// Seals or opens the rest of the message, and returns the sum whose encryption is its share of the tag.
    #[inline(always)]
    pub fn tag_input<F: Field, C: Cipher>(
        &self,
        cipher: C,
        mut state: State,
        direction: Direction,
        mut rest: Buf<'_, '_>,
    ) -> Block {
        // The last block has 1 to 16 bytes, or none if the message is empty.
        let before_last = rest.len().saturating_sub(1) / BLOCK_LEN * BLOCK_LEN;
        self.middle_blocks::<F, C>(cipher, &mut state, direction, take(&mut rest, before_last));

        // stream = E(be128(8r) ^ Γ_m), and C_m = M_m ^ stream.
        let last_bits = 8 * rest.len() as u8;
        let stream = cipher.encrypt(Block::from_be(last_bits.into()) ^ state.mask);
        let (input, output) = stream.apply_to(rest);
        let ciphertext = if direction == Direction::Seal { output } else { input };

        state.sum ^ cipher.double::<F>(state.mask) ^ self.delta1 ^ ciphertext ^ stream
    }
}

impl State {
    /// Before the first block, from Γ_0.
    #[inline(always)]
    pub fn new<F: Field, C: Cipher>(cipher: C, gamma_0: Block) -> Self {
        Self { mask: cipher.double::<F>(gamma_0), sum: Block::ZERO }
    }
}
