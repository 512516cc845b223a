//! MRS and MRSO on a batch of packets.
//!
//! A sponge is one chain, so only other packets can fill its lanes. Every unfinished packet takes one step, all their
//! states are permuted together, and those that remain close ranks when one ends.

use super::{
    calls::Calls,
    counter,
    permuter::Permuter,
    rows::{Blocks, Rows, plaintext},
    seeds::{nonce_row, sponge_seed},
    sponge::{self, duplex_block, lengths_block, next_block},
};
use crate::{
    backend::Row,
    blake2b::FORWARD,
    entries::{Encryption, Entries},
    key::{Key, Tag},
    plain::{blocks::Lengths, mrs::Phase},
};
use arrayvec::ArrayVec;
use core::hint::black_box;
use cpu::bytes::array_at;
use mode::{Direction, GROUP, Job};

/// Seals or opens each of up to [`GROUP`] whole messages, and writes its tag.
#[inline(always)]
pub fn each_job<L: Permuter<N>, const N: usize, const ROOM: usize>(
    lanes: L,
    key: &Key,
    encryption: Encryption,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &mut [Tag],
) {
    let mut sponges = ArrayVec::<_, GROUP>::new();
    for job in &*jobs {
        sponges.push(sponge_seed(lanes, key, nonce_row(lanes, job.nonce), Phase::Absorbing));
    }
    lanes.permute_apart::<FORWARD>(key.p, &mut sponges);
    // MRSO's masks, or else room for MRS's second sponges.
    let mut others = ArrayVec::<_, GROUP>::new();
    if encryption == Encryption::Counter {
        for &sponge in &sponges {
            others.push(sponge::counter_mask(lanes, sponge));
        }
    }

    // Sealing needs the tag before it can encrypt, and opening the plaintext before it can absorb.
    for is_first_pass in [true, false] {
        if is_first_pass == (direction == Direction::Seal) {
            absorb_all(lanes, key, direction, &mut sponges, jobs, tags);
        } else if encryption == Encryption::Counter {
            counter::each_job(lanes, key.p, &mut Calls::<_, ROOM>::new(), direction, &others, jobs, tags);
        } else {
            duplex_all(lanes, key, direction, &mut others, jobs, tags);
        }
    }
}

/// What a packet's sponge has still to absorb.
struct Absorbing<'a> {
    header: &'a [u8],
    message: &'a [u8],
    /// Taken for the last block.
    lengths: Option<Lengths>,
    tag: &'a mut Tag,
}

#[inline(always)]
fn absorb_all<L: Permuter<N>, const N: usize>(
    lanes: L,
    key: &Key,
    direction: Direction,
    sponges: &mut ArrayVec<Rows<L::Row>, GROUP>,
    jobs: &mut [Job<'_>],
    tags: &mut [Tag],
) {
    let mut packets = ArrayVec::<_, GROUP>::new();
    for (job, tag) in jobs.iter_mut().zip(tags) {
        // The compiler would do this loop with gathers, whose addresses the trace for constant time cannot follow.
        black_box(());
        let lengths = Some(Lengths::of(job.header, job.buffer.get_in()));
        packets.push(Absorbing { header: job.header, message: plaintext(job, direction), lengths, tag });
    }

    while !packets.is_empty() {
        // The last finishes through the entry for single messages, which knows this core's quickest way.
        if let [last] = &mut packets[..] {
            let mut sponge = sponges[0].bytes();
            key.mrs_absorb(&mut sponge, core::mem::take(&mut last.header));
            key.mrs_absorb(&mut sponge, core::mem::take(&mut last.message));
            sponges[0] = lanes.read(&sponge, 0);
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
    direction: Direction,
    sponges: &mut ArrayVec<Rows<L::Row>, GROUP>,
    jobs: &mut [Job<'_>],
    tags: &[Tag],
) {
    let mut buffers = ArrayVec::<_, GROUP>::new();
    for (job, computed) in jobs.iter_mut().zip(tags) {
        if !job.buffer.is_empty() {
            let tag = if direction == Direction::Seal { computed } else { array_at(job.received_tag, 0) };
            sponges.push(sponge_seed(lanes, key, lanes.load(tag), Phase::Encrypting));
            buffers.push(job.buffer.reborrow());
        }
    }

    while buffers.len() > 1 {
        lanes.permute_apart::<FORWARD>(key.p, sponges);
        for index in (0..buffers.len()).rev() {
            if !duplex_block(lanes, direction, &mut sponges[index], &mut buffers[index]) {
                buffers.swap_remove(index);
                sponges.swap_remove(index);
            }
        }
    }
    if let [last] = &mut buffers[..] {
        key.finish_duplex(direction, &mut sponges[0].bytes(), last);
    }
}
