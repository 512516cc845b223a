//! The XOR of Mem(δ(i, ..), X_i): OPP's header, and both of MRO's inputs.

use crate::{
    backend::Lanes,
    block::{BLOCK_LEN, Block, Blocks, Stored},
    masks::Windows,
    permutation::{FORWARD, permute_slices, permute_some},
};

/// The byte that ends a short block.
pub const PAD: u8 = 1;

#[derive(Clone, Default)]
pub struct Hash {
    /// The next block's mask.
    pub mask: Stored,
    pub sum: Stored,
    /// A masked block whose permutation the sum still lacks. It waits to run beside a later call.
    pub pending: Option<Stored>,
}

impl Hash {
    /// Adds Mem(`mask`, pad1(`tail`)), but leaves the permutation pending.
    #[inline(always)]
    pub fn defer<L: Lanes<N>, const N: usize>(&mut self, lanes: L, mask: Block<L::Row>, tail: &[u8]) {
        self.sum = (lanes.block(&self.sum.0) ^ mask).store();
        self.pending = Some((lanes.read_padded(tail, PAD) ^ mask).store());
    }

    /// Adds the blocks of `data`, the last padded if it is short, and whatever is pending.
    #[inline(always)]
    pub fn absorb<L: Lanes<N>, const N: usize>(&mut self, lanes: L, rounds: u64, data: &[u8]) {
        let (batches, rest) = data.split_at(data.len() - data.len() % (N * BLOCK_LEN));
        if !batches.is_empty() {
            let this = &mut *self;
            lanes::enter!(lanes, this.absorb_batches(lanes, rounds, batches));
        }
        if rest.is_empty() && self.pending.is_none() {
            return;
        }
        let (mut mask, mut sum) = (lanes.block(&self.mask.0), lanes.block(&self.sum.0));
        let (mut calls, mut count) = ([lanes.zero(); N], 0);
        for block in rest.chunks(BLOCK_LEN) {
            calls[count] = lanes.read_padded(block, PAD) ^ mask;
            (sum, mask, count) = (sum ^ mask, mask.phi(1), count + 1);
        }
        while count > 0 || self.pending.is_some() {
            if let Some(pending) = self.pending.as_ref().filter(|_| count < N) {
                calls[count] = lanes.block(&pending.0);
                (self.pending, count) = (None, count + 1);
            }
            permute_some::<L, N, FORWARD>(lanes, rounds, &mut calls[..count]);
            for &call in &calls[..core::mem::take(&mut count)] {
                sum ^= call;
            }
        }
        (self.mask, self.sum) = (mask.store(), sum.store());
    }

    /// The sum stays sliced until the end, so each batch is transposed only once.
    #[inline(always)]
    fn absorb_batches<L: Lanes<N>, const N: usize>(&mut self, lanes: L, rounds: u64, batches: &[u8]) {
        let mut masks = Windows::new(&self.mask);
        let mut sums = [lanes.slice([0; N]); 16];
        for batch in batches.chunks_exact(N * BLOCK_LEN) {
            let mut slices = lanes.read_slices(batch);
            for word in 0..16 {
                slices[word] = slices[word] ^ masks.slice(lanes, word);
            }
            masks.extend::<N>();
            permute_slices::<_, FORWARD>(rounds, &mut slices);
            for word in 0..16 {
                sums[word] = sums[word] ^ slices[word] ^ masks.slice(lanes, word);
            }
            masks.advance::<N>();
        }
        self.mask = masks.first();
        self.sum ^= &lanes.fold(&sums).store();
    }
}
