//! The CBC chain over SPRING: Start(K, N, A), and LAE1's tag: `docs/spec/lae-spring.md`.

use crate::{
    blocks::{CHUNK_LEN, Chunk, Last, count, double, nonce_block, unpack},
    expansion::{Expanded, Source},
    limits::MAX_MESSAGE,
    spring::{ELEMENT_LEN, KEY_LEN, Key},
};
use mode::{AsMac, Authenticate, Mode, Secret};

impl Key {
    /// Y before the header's first block.
    pub(crate) fn start_chain(&self, nonce: &[u8], header_len: u64) -> u128 {
        self.evaluate(nonce_block(nonce) | u128::from(header_len) << 1)
    }

    /// Y = Spr127(Y ^ fill(X)) for each block X of `bytes`.
    pub(crate) fn chain(&self, y: &mut u128, bytes: &[u8]) {
        for chunk in bytes.chunks(CHUNK_LEN) {
            self.chain_blocks(y, &unpack(chunk)[..count(chunk.len())]);
        }
    }

    fn chain_blocks(&self, y: &mut u128, blocks: &[u128]) {
        *y = blocks.iter().fold(*y, |y, block| self.evaluate(y ^ block));
    }
}

/// K2 and K3.
#[derive(Copy)]
pub struct CbcMac {
    pub(crate) key: Key,
    last_mask: u128,
}

impl CbcMac {
    /// Reads K2 and K3.
    pub(crate) fn fill_after_k1(&mut self, source: &mut Source<'_>) {
        self.key.fill(source);
        self.last_mask = source.block() & !1;
    }
}

impl Expanded for CbcMac {
    const LABEL: &[u8; 4] = b"LAE1";
    const LEN: usize = 2 * KEY_LEN + 16;
    const BLANK: Self = Self { key: Key::BLANK, last_mask: 0 };

    /// The MAC has LAE1's expanded key, and no use for K1.
    fn fill(&mut self, source: &mut Source<'_>) {
        let mut unused = Secret::new([0; ELEMENT_LEN]);
        for _ in 0..KEY_LEN / ELEMENT_LEN {
            source.read(&mut *unused);
        }
        self.fill_after_k1(source);
    }
}

impl Mode for CbcMac {
    type State<'a> = u128;
    type Tag = [u8; 16];
    const MAX_MESSAGE: u64 = MAX_MESSAGE;
}

impl AsMac for CbcMac {
    fn start_mac(&self) -> u128 {
        self.key.start_chain(&[0; 12], 0)
    }
}

impl Authenticate for CbcMac {
    type Chunk = Chunk;

    fn absorb(&self, y: &mut u128, chunks: &[u8]) {
        self.key.chain(y, chunks);
    }

    fn tag(&self, y: &mut u128, rest: &[u8]) -> [u8; 16] {
        let (chunks, rest) = rest.split_at(Last::chunks_before(rest.len()));
        self.absorb(y, chunks);
        let mut blocks = unpack(rest);
        let last = Last::of(rest.len());
        let mask = if last.is_whole() { double(self.last_mask) } else { self.last_mask };
        blocks[last.index] = last.pad(blocks[last.index]) ^ mask;
        self.key.chain_blocks(y, &blocks[..=last.index]);
        y.to_be_bytes()
    }
}
