//! The mode, over any mask generator and on any back end: `docs/spec/gocb.md`. With OCB3's masks it is [RFC 7253],
//! whose sections are cited here.
//!
//! [RFC 7253]: https://www.rfc-editor.org/rfc/rfc7253

use crate::generator::{Generator, Part, Role};
use aes_kernels::{BLOCK_LEN, Block, Cipher, DECRYPT_AND_SUM_OUTPUTS, ENCRYPT_AND_SUM_INPUTS};
use cpu::bytes::take;
use mode::{Buf, Direction, Job};

/// Seals or opens a whole message, and returns its tag (sections 4.2 and 4.3).
#[cfg_attr(favours_speed, inline(always))]
pub fn whole<C: Cipher, G: Generator>(
    cipher: C,
    generator: &G,
    direction: Direction,
    job: &mut Job<'_>,
) -> Block {
    let mut state = State::new(generator.cursor(cipher, job.nonce));
    state.end_header(cipher, generator, job.header);
    state.crypt(cipher, generator, direction, job.buffer.reborrow());
    state.tag(cipher, generator)
}

/// A message in progress.
#[derive(Clone)]
pub struct State<G: Generator> {
    cursor: G::Cursor,
    /// The whole blocks so far: of the header, and then of the message.
    pub done: u64,
    /// The header's hash so far.
    pub auth: Block,
    /// The checksum: the XOR of the plaintext's blocks, its padded tail included.
    pub sum: Block,
    has_tail: bool,
}

impl<G: Generator> State<G> {
    #[inline(always)]
    pub fn new(cursor: G::Cursor) -> Self {
        Self { cursor, done: 0, auth: Block::ZERO, sum: Block::ZERO, has_tail: false }
    }

    /// HASH on whole blocks of the header (section 4.1): auth ^= E(A_i ^ hmask(i, 0)).
    #[inline(always)]
    pub fn absorb<C: Cipher>(&mut self, cipher: C, generator: &G, blocks: &[u8]) {
        if !blocks.is_empty() {
            let count = (blocks.len() / BLOCK_LEN) as u64;
            let masks = generator.masks(cipher, &mut self.cursor, Part::Header, self.done, count);
            self.auth ^= cipher.masked_sum(masks, blocks).0;
            self.done += count;
        }
    }

    /// HASH on the rest of the header.
    #[inline(always)]
    pub fn end_header<C: Cipher>(&mut self, cipher: C, generator: &G, rest: &[u8]) {
        if !rest.is_empty() {
            let input = self.last_header_input(cipher, generator, rest);
            self.auth ^= cipher.encrypt(input);
        }
    }

    /// The same for a rest that is not empty, but it leaves the last cipher call to its caller, and returns its input.
    /// Most headers are only that one call, so they need no loop.
    #[inline(always)]
    pub fn last_header_input<C: Cipher>(&mut self, cipher: C, generator: &G, rest: &[u8]) -> Block {
        let before_last = (rest.len() - 1) / BLOCK_LEN * BLOCK_LEN;
        self.absorb(cipher, generator, &rest[..before_last]);

        let last = &rest[before_last..];
        let input = if last.len() == BLOCK_LEN {
            Block::at(last, 0) ^ self.mask(cipher, generator, Part::Header, self.done + 1, Role::WholeBlock)
        } else {
            Block::padded(last) ^ self.mask(cipher, generator, Part::Header, self.done, Role::Tail)
        };
        // The message's blocks are counted anew.
        self.done = 0;
        input
    }

    /// Whole blocks of the message, and then its tail if there is one (sections 4.2 and 4.3).
    #[inline(always)]
    pub fn crypt<C: Cipher>(
        &mut self,
        cipher: C,
        generator: &G,
        direction: Direction,
        mut buffer: Buf<'_, '_>,
    ) {
        // C_i = E(M_i ^ mask(i, 0)) ^ mask(i, 0).
        let count = buffer.len() / BLOCK_LEN;
        let blocks = take(&mut buffer, count * BLOCK_LEN);
        let masks = generator.masks(cipher, &mut self.cursor, Part::Message, self.done, count as u64);
        self.sum ^= match direction {
            Direction::Seal => cipher.masked_crypt(ENCRYPT_AND_SUM_INPUTS, masks, blocks).0,
            Direction::Open => cipher.masked_crypt(DECRYPT_AND_SUM_OUTPUTS, masks, blocks).0,
        };
        self.done += count as u64;

        // C* = M* ^ E(mask(m, 1)).
        let tail_len = buffer.len();
        if tail_len > 0 {
            let pad = cipher.encrypt(self.mask(cipher, generator, Part::Message, self.done, Role::Tail));
            let (input, output) = pad.apply_to(buffer);
            let plaintext = if direction == Direction::Seal { input } else { output };
            self.sum ^= plaintext ^ Block::padding(tail_len);
            self.has_tail = true;
        }
    }

    /// T = E(sum ^ mask(m, role)) ^ auth.
    #[inline(always)]
    pub fn tag<C: Cipher>(&mut self, cipher: C, generator: &G) -> Block {
        cipher.encrypt(self.tag_input(cipher, generator)) ^ self.auth
    }

    /// The input of that call.
    #[inline(always)]
    pub fn tag_input<C: Cipher>(&mut self, cipher: C, generator: &G) -> Block {
        let role = if self.has_tail { Role::TagAfterTail } else { Role::Tag };
        self.sum ^ self.mask(cipher, generator, Part::Message, self.done, role)
    }

    #[inline(always)]
    fn mask<C: Cipher>(&mut self, cipher: C, generator: &G, part: Part, index: u64, role: Role) -> Block {
        generator.mask(cipher, &mut self.cursor, part, index, role)
    }
}
