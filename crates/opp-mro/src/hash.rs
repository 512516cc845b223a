//! The XOR of Mem(δ(i, ..), X_i): OPP's header, and both of MRO's inputs.

use crate::{
    backend::Lanes,
    block::{BLOCK_LEN, Blocks, Stored},
    key::Key,
    masks::Windows,
    permutation::{FORWARD, permute_some},
};

/// The byte that ends a short block.
pub const PAD: u8 = 1;

#[derive(Clone, Default)]
pub struct Hash {
    /// The next block's mask.
    pub mask: Stored,
    pub sum: Stored,
}

impl Hash {
    #[inline(always)]
    pub fn new(mask: Stored) -> Self {
        Self { mask, sum: Stored::default() }
    }

    /// Adds the blocks of `data`, the last padded if it is short.
    pub fn absorb(&mut self, key: &Key, data: &[u8]) {
        if data.len() > BLOCK_LEN {
            dispatch!(key, |lanes| self.absorb_on(lanes, key.rounds, data));
        } else if !data.is_empty() {
            dispatch_chain!(key, |lanes| {
                let mask = lanes.block(&self.mask.0);
                let sum =
                    lanes.block(&self.sum.0) ^ lanes.mem(key.rounds, mask, lanes.read_padded(data, PAD));
                (self.mask, self.sum) = (mask.phi().store(), sum.store());
            });
        }
    }

    #[inline(always)]
    fn absorb_on<L: Lanes<N>, const N: usize>(&mut self, lanes: L, rounds: u64, data: &[u8]) {
        let (batches, rest) = data.split_at(data.len() - data.len() % (N * BLOCK_LEN));
        if !batches.is_empty() {
            let this = &mut *self;
            lanes::enter!(lanes, this.absorb_batches(lanes, rounds, batches));
        }
        if rest.is_empty() {
            return;
        }
        let (mut mask, mut sum) = (lanes.block(&self.mask.0), lanes.block(&self.sum.0));
        let (mut calls, mut count) = ([lanes.zero(); N], 0);
        for block in rest.chunks(BLOCK_LEN) {
            calls[count] = lanes.read_padded(block, PAD) ^ mask;
            (sum, mask, count) = (sum ^ mask, mask.phi(), count + 1);
        }
        permute_some::<L, N, FORWARD>(lanes, rounds, &mut calls[..count]);
        for &call in &calls[..count] {
            sum ^= call;
        }
        (self.mask, self.sum) = (mask.store(), sum.store());
    }

    /// The sum stays sliced until the end, so each batch is transposed only once.
    #[inline(always)]
    fn absorb_batches<L: Lanes<N>, const N: usize>(&mut self, lanes: L, rounds: u64, batches: &[u8]) {
        let mut masks = Windows::new(&self.mask);
        let mut sums = [lanes.slice([0; N]); 16];
        for batch in batches.chunks_exact(N * BLOCK_LEN) {
            let halves = masks.permute::<L, N, FORWARD>(lanes, rounds, batch);
            lanes::unrolled!(half in 0..2 {
                for (word, output) in masks.apply(lanes, halves[half], half).into_iter().enumerate() {
                    sums[8 * half + word] = sums[8 * half + word] ^ output;
                }
            });
            masks.advance::<N>();
        }
        self.mask = masks.first();
        self.sum ^= &lanes.fold(&sums).store();
    }
}
