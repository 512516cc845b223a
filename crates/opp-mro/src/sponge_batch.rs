//! MRS and MRSO on a batch of packets.
//!
//! A sponge is one chain, so only other packets can fill its lanes. Every unfinished packet takes one step, all their
//! states are permuted together, and those that remain close ranks when one ends. The last one finishes alone, in
//! the code for single messages.

use crate::{
    backend::Row,
    block::{Block, Rows},
    calls::Calls,
    counter,
    key::{Key, Phase, Tag, nonce_row, plaintext},
    permutation::{FORWARD, Permuter},
    sponge::{self, duplex_block, lengths_block, next_block},
};
use arrayvec::ArrayVec;
use cpu::bytes::array_at;
use mode::{Buf, Direction, GROUP, Job, Secret};

/// How a sponge's tag then encrypts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encryption {
    /// In MRS.
    Duplex,
    /// In MRSO.
    Counter,
}

/// The code for single messages, which may be on another back end.
pub struct Alone {
    pub absorb: fn(&Key, &mut Block, &[u8]),
    pub duplex: fn(&Key, Direction, &Block, &mut Buf<'_, '_>),
}

/// Seals or opens each of up to [`GROUP`] whole messages, and writes its tag.
#[inline(always)]
pub fn batch<L: Permuter<N>, const N: usize>(
    lanes: L,
    key: &Key,
    alone: &Alone,
    encryption: Encryption,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &mut [Tag],
) {
    let mut sponges = ArrayVec::<_, GROUP>::new();
    for job in &*jobs {
        sponges.push(key.sponge_seed(lanes, nonce_row(lanes, job.nonce), Phase::Absorbing));
    }
    lanes.permute_apart::<FORWARD>(key.p, &mut sponges);
    let mut counter_masks = ArrayVec::<_, GROUP>::new();
    if encryption == Encryption::Counter {
        for &sponge in &sponges {
            counter_masks.push(sponge::counter_mask(lanes, sponge));
        }
    }

    // Sealing needs the tag before it can encrypt, and opening the plaintext before it can absorb.
    for is_first_pass in [true, false] {
        if is_first_pass == (direction == Direction::Seal) {
            absorb_all(lanes, key, alone, direction, &mut sponges, jobs, tags);
        } else if encryption == Encryption::Counter {
            counter::whole(lanes, key.p, &mut Calls::new(), direction, &counter_masks, jobs, tags);
        } else {
            duplex_all(lanes, key, alone, direction, jobs, tags);
        }
    }
}

/// What a packet's sponge has still to absorb.
struct Absorbing<'a> {
    header: &'a [u8],
    message: &'a [u8],
    /// Taken for the last block.
    lengths: Option<[u64; 2]>,
    tag: &'a mut Tag,
}

#[inline(always)]
fn absorb_all<L: Permuter<N>, const N: usize>(
    lanes: L,
    key: &Key,
    alone: &Alone,
    direction: Direction,
    sponges: &mut ArrayVec<Rows<L::Row>, GROUP>,
    jobs: &mut [Job<'_>],
    tags: &mut [Tag],
) {
    let mut packets = ArrayVec::<_, GROUP>::new();
    for (job, tag) in jobs.iter_mut().zip(tags) {
        let lengths = Some([job.header.len() as u64, job.buffer.len() as u64]);
        packets.push(Absorbing { header: job.header, message: plaintext(job, direction), lengths, tag });
    }

    while !packets.is_empty() {
        if let [last] = &mut packets[..] {
            let mut sponge = sponges[0].store();
            (alone.absorb)(key, &mut sponge, core::mem::take(&mut last.header));
            (alone.absorb)(key, &mut sponge, core::mem::take(&mut last.message));
            sponges[0] = crate::block::Blocks::rows(lanes, &sponge);
        }
        // Backwards, so that the packet which takes a finished one's place has had its step.
        for index in (0..packets.len()).rev() {
            let packet = &mut packets[index];
            let data = if packet.header.is_empty() { &mut packet.message } else { &mut packet.header };
            if !data.is_empty() {
                sponges[index] ^= next_block(lanes, data);
            } else if let Some(lengths) = packet.lengths.take() {
                sponges[index] ^= lengths_block(lanes, lengths);
            } else {
                *packet.tag = sponges[index].head().bytes();
                packets.swap_remove(index);
                sponges.swap_remove(index);
            }
        }
        lanes.permute_apart::<FORWARD>(key.p, sponges);
    }
}

#[inline(always)]
fn duplex_all<L: Permuter<N>, const N: usize>(
    lanes: L,
    key: &Key,
    alone: &Alone,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &[Tag],
) {
    // Until its first permutation, a sponge holds the key itself.
    let mut sponges = Secret::new(ArrayVec::<_, GROUP>::new());
    let mut buffers = ArrayVec::<_, GROUP>::new();
    for (job, computed) in jobs.iter_mut().zip(tags) {
        if !job.buffer.is_empty() {
            let tag = if direction == Direction::Seal { computed } else { array_at(job.received_tag, 0) };
            sponges.push(key.sponge_seed(lanes, lanes.load(tag), Phase::Encrypting));
            buffers.push(job.buffer.reborrow());
        }
    }

    while buffers.len() > 1 {
        lanes.permute_apart::<FORWARD>(key.p, &mut sponges);
        for index in (0..buffers.len()).rev() {
            if !duplex_block(lanes, direction, &mut sponges[index], &mut buffers[index]) {
                buffers.swap_remove(index);
                sponges.swap_remove(index);
            }
        }
    }
    if let [last] = &mut buffers[..] {
        (alone.duplex)(key, direction, &Secret::new(sponges[0].store()), last);
    }
}
