//! The masks of A1 and A2: `docs/spec/gocb.md`, "A1 and A2".
//!
//! A mask is one or two AES rounds on F ^ v, where the counter v = 4i + role is repeated across the block. The counter
//! is short, so the message is cut into chunks of W blocks, each with an F of its own from the cipher.

use crate::generator::{Generator, OneCallPerNonce, Part, Role, Sizes};
use aes_kernels::{
    Block, Cipher, Masks,
    linear::{Crossing, Linear, Offsets, Progression, RUN},
};

const NONCE_LEN: usize = 12;

/// The roles take the counter's low two bits.
const ROLES: u64 = 4;

/// This bit of the chunk's number keeps F's input apart from the constants 0 and 1, which give G and H.
const CHUNK_MARK: u64 = 1 << 31;

/// What comes from the key.
#[derive(Clone)]
pub struct AesRounds<const ROUNDS: usize> {
    /// G, the key between A2's two rounds.
    round_key: Block,
    /// H, by which the header's masks differ from the message's.
    header_offset: Block,
}

/// The nonce, and one chunk's F.
#[derive(Clone, Copy)]
pub struct Cursor {
    nonce: Block,
    chunk: u64,
    chunk_key: Block,
}

/// The input whose encryption is a chunk's F.
#[inline(always)]
fn chunk_block(nonce: Block, chunk: u64) -> Block {
    nonce ^ Block::from_be((CHUNK_MARK | chunk).into())
}

impl Cursor {
    /// A chunk's F, which it then remembers.
    #[inline(always)]
    fn key_of<C: Cipher>(&mut self, cipher: C, chunk: u64) -> Block {
        if chunk != self.chunk {
            self.chunk = chunk;
            self.chunk_key = cipher.encrypt(chunk_block(self.nonce, chunk));
        }
        self.chunk_key
    }
}

impl<const ROUNDS: usize> AesRounds<ROUNDS> {
    /// The counter is a byte in A1, and a 32-bit word in A2.
    const COUNTER_BITS: u32 = if ROUNDS == 1 { 8 } else { 32 };

    /// W.
    const CHUNK_BLOCKS: u64 = (1 << Self::COUNTER_BITS) / ROLES;

    const OFFSETS: &Offsets = &Offsets::spanning([
        Self::counter(1, Role::WholeBlock),
        Self::counter(2, Role::WholeBlock),
        Self::counter(4, Role::WholeBlock),
        Self::counter(8, Role::WholeBlock),
        Self::counter(16, Role::WholeBlock),
    ]);

    /// v = (4·`index` + `role`) mod 4W, repeated across a block.
    #[inline(always)]
    const fn counter(index: u64, role: Role) -> Block {
        let all_ones = (1 << Self::COUNTER_BITS) - 1;
        let v = (ROLES * index + role as u64) & all_ones;
        let half = (v * (u64::MAX / all_ones)) as u128;
        Block::from_le(half << 64 | half)
    }

    /// aes1 or aes2, from F ^ v, and then H for the header, and `addend`.
    #[inline(always)]
    fn hash<C: Cipher, const N: usize>(
        &self,
        cipher: C,
        part: Part,
        mut states: [C::Vector; N],
        addend: C::Vector,
    ) -> [C::Vector; N] {
        if ROUNDS == 2 {
            states = cipher.round(states, cipher.splat(self.round_key));
        }
        let offset = if part == Part::Header { self.header_offset } else { Block::ZERO };
        cipher.round(states, cipher.splat(offset) ^ addend)
    }
}

impl<const ROUNDS: usize> Generator for AesRounds<ROUNDS> {
    const MAX_LEN: u64 = if ROUNDS == 1 { 1 << 40 } else { 1 << 50 };
    const NONCE_LEN: Option<usize> = Some(NONCE_LEN);
    type Cursor = Cursor;

    #[inline(always)]
    fn derive<C: Cipher>(cipher: C, _: Sizes) -> Self {
        let of_zero = cipher.encrypt(Block::ZERO);
        let header_offset = if ROUNDS == 1 { of_zero } else { cipher.encrypt(Block::from_be(1)) };
        Self { round_key: of_zero, header_offset }
    }

    #[inline(always)]
    fn cursor<C: Cipher>(&self, cipher: C, nonce: &[u8]) -> Cursor {
        self.cursor_from(cipher, nonce, cipher.encrypt(self.nonce_block(cipher, nonce)))
    }

    #[inline(always)]
    fn masks<'a, C: Cipher>(
        &'a self,
        cipher: C,
        cursor: &'a mut Cursor,
        part: Part,
        done: u64,
        count: u64,
    ) -> impl Masks<C> {
        // The loop gets a copy. A reference would keep the whole of the caller's state out of registers.
        let masks = Linear::new(
            cipher,
            Counting { key: self, cursor: *cursor, chunk_key: Block::ZERO, end: done + count, part },
            done,
        );
        // The F of what follows is asked for now, so that its cipher call overlaps the loop.
        cursor.key_of(cipher, (done + count) / Self::CHUNK_BLOCKS);
        masks
    }

    #[inline(always)]
    fn mask<C: Cipher>(&self, cipher: C, cursor: &mut Cursor, part: Part, index: u64, role: Role) -> Block {
        // Block W still belongs to the first chunk, but what follows it does not: see `docs/spec/errata.md`.
        let blocks_before = if role == Role::WholeBlock { index - 1 } else { index };
        let input = cursor.key_of(cipher, blocks_before / Self::CHUNK_BLOCKS) ^ Self::counter(index, role);
        cipher.first(self.hash(cipher, part, [cipher.splat(input)], cipher.splat(Block::ZERO))[0])
    }
}

impl<const ROUNDS: usize> OneCallPerNonce for AesRounds<ROUNDS> {
    #[inline(always)]
    fn nonce_block<C: Cipher>(&self, _: C, nonce: &[u8]) -> Block {
        chunk_block(Block::from_nonce(&nonce[..NONCE_LEN]), 0)
    }

    #[inline(always)]
    fn cursor_from<C: Cipher>(&self, _: C, nonce: &[u8], chunk_key: Block) -> Cursor {
        Cursor { nonce: Block::from_nonce(&nonce[..NONCE_LEN]), chunk: 0, chunk_key }
    }
}

/// The hashes of F ^ v for each whole block in turn.
struct Counting<'a, const ROUNDS: usize> {
    key: &'a AesRounds<ROUNDS>,
    /// From the first crossing on it is a run ahead, so that the loop need not wait for a chunk's F.
    cursor: Cursor,
    /// This run's F.
    chunk_key: Block,
    /// The number of the last block that will be asked for.
    end: u64,
    part: Part,
}

impl<const ROUNDS: usize> Progression for Counting<'_, ROUNDS> {
    #[inline(always)]
    fn offsets(&self) -> &Offsets {
        AesRounds::<ROUNDS>::OFFSETS
    }

    #[inline(always)]
    fn base<C: Cipher>(&mut self, cipher: C, done: u64) -> Block {
        self.chunk_key = self.cursor.key_of(cipher, done / AesRounds::<ROUNDS>::CHUNK_BLOCKS);
        self.chunk_key ^ AesRounds::<ROUNDS>::counter(done, Role::WholeBlock)
    }

    #[inline(always)]
    fn cross<C: Cipher>(&mut self, cipher: C, done: u64) -> Crossing {
        // A chunk's last block still has that chunk's F.
        let to_last = AesRounds::<ROUNDS>::counter(done ^ (done - RUN as u64), Role::WholeBlock);
        let old_key = self.chunk_key;
        self.chunk_key = self.cursor.key_of(cipher, done / AesRounds::<ROUNDS>::CHUNK_BLOCKS);
        self.cursor.key_of(cipher, self.end.min(done + RUN as u64) / AesRounds::<ROUNDS>::CHUNK_BLOCKS);
        Crossing { to_last, to_next: to_last ^ old_key ^ self.chunk_key }
    }

    const HASHES: bool = true;

    #[inline(always)]
    fn hash<C: Cipher, const N: usize>(
        &self,
        cipher: C,
        values: [C::Vector; N],
        addend: C::Vector,
    ) -> [C::Vector; N] {
        self.key.hash(cipher, self.part, values, addend)
    }
}
