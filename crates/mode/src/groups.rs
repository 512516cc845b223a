//! A batch, cut into groups that fit a fixed amount of stack.

use crate::{
    Chunk, Direction, Dit, Job, Whole,
    batch::Packet,
    one_call::{check_lengths, truncate},
    verdict::{self, WipedOnPanic, refuse},
    without_residue,
};
use aead::{AeadCore, Error, Result};
use arrayvec::ArrayVec;

/// The most packets that a mode gets at once.
pub const GROUP: usize = 32;

/// `encrypt_batch`.
pub fn encrypt<M: Whole, S: AeadCore>(mode: &M, mut packets: &mut [Packet<'_, S>]) -> Result<()> {
    let _dit = Dit::set();
    packets.iter().try_for_each(check::<M, S>)?;
    while !packets.is_empty() {
        let group = packets.split_off_mut(..group_len::<M, S>(packets)).expect("it is part of them");
        if suits_lanes(mode, group) {
            seal_in_lanes(mode, group);
        } else {
            for packet in group {
                packet.tag = truncate(mode.seal_whole(&mut job(packet, Direction::Seal)));
            }
        }
    }
    Ok(())
}

/// `decrypt_batch`.
pub fn decrypt<M: Whole, S: AeadCore>(
    mode: &M,
    mut packets: &mut [Packet<'_, S>],
    verdicts: &mut [Result<()>],
) -> Result<()> {
    let _dit = Dit::set();
    // Until a packet has passed, it counts as refused.
    verdicts.fill(Err(Error));
    if verdicts.len() != packets.len() {
        for packet in packets {
            refuse(packet.buffer.reborrow());
        }
        return Err(Error);
    }
    let mut unjudged = &mut *verdicts;
    while !packets.is_empty() {
        let len = group_len::<M, S>(packets);
        let group = packets.split_off_mut(..len).expect("it is part of them");
        let verdicts = unjudged.split_off_mut(..len).expect("there is one for each packet");
        if suits_lanes(mode, group) && group.iter().try_for_each(check::<M, S>).is_ok() {
            open_in_lanes(mode, group, verdicts);
        } else {
            for (packet, verdict) in group.iter_mut().zip(verdicts) {
                *verdict = verdict::open_whole::<M, S::TagSize>(mode, &mut job(packet, Direction::Open));
            }
        }
    }
    verdicts.iter().copied().collect()
}

#[inline(always)]
fn check<M: Whole, S: AeadCore>(packet: &Packet<'_, S>) -> Result<()> {
    check_lengths::<M>(packet.associated_data.len(), packet.buffer.len())
}

/// How many of the packets form the next group: at least one, if there is any.
#[inline(always)]
fn group_len<M: Whole, S: AeadCore>(packets: &[Packet<'_, S>]) -> usize {
    let most = packets.len().min(GROUP);
    if M::GROUP_BYTES == usize::MAX {
        return most;
    }
    let mut bytes = 0usize;
    let is_full = |packet: &Packet<'_, S>| {
        bytes = bytes.saturating_add(packet.buffer.len());
        bytes >= M::GROUP_BYTES
    };
    packets[..most].iter().position(is_full).map_or(most, |last| last + 1)
}

#[inline(always)]
fn suits_lanes<M: Whole, S: AeadCore>(mode: &M, group: &[Packet<'_, S>]) -> bool {
    !cfg!(small_device) && group.len() >= M::FEWEST_PACKETS && mode.gains_from_batch()
}

#[inline(always)]
fn job<'a, S: AeadCore>(packet: &'a mut Packet<'_, S>, direction: Direction) -> Job<'a> {
    Job {
        nonce: &packet.nonce,
        header: packet.associated_data,
        buffer: packet.buffer.reborrow(),
        received_tag: if direction == Direction::Open { &packet.tag } else { &[] },
    }
}

/// Out of line, so that its arrays do not push a loop's calls below what a drop clears.
#[inline(never)]
fn seal_in_lanes<M: Whole, S: AeadCore>(mode: &M, group: &mut [Packet<'_, S>]) {
    let mut tags = [M::Tag::ZERO; GROUP];
    let tags = &mut tags[..group.len()];
    let mut jobs = ArrayVec::<_, GROUP>::new();
    for packet in &mut *group {
        jobs.push(job(packet, Direction::Seal));
    }
    without_residue(mode.depth_of_batch(), || mode.batch(Direction::Seal, &mut jobs, tags));
    drop(jobs);
    for (packet, tag) in group.iter_mut().zip(tags) {
        packet.tag = truncate(tag);
    }
}

#[inline(never)]
fn open_in_lanes<M: Whole, S: AeadCore>(mode: &M, group: &mut [Packet<'_, S>], verdicts: &mut [Result<()>]) {
    let mut tags = crate::Secret::new([M::Tag::ZERO; GROUP]);
    let tags = &mut tags[..group.len()];
    let mut jobs = ArrayVec::<_, GROUP>::new();
    for packet in &mut *group {
        jobs.push(job(packet, Direction::Open));
    }
    // A panic wipes the whole group, so no verdict leaves before the last is known.
    let mut reached = [Err(Error); GROUP];
    let unverified = WipedOnPanic(&mut jobs);
    // A refusal seals its packet again, so the verdicts too come before the stack is cleared.
    without_residue(mode.depth_of_batch(), || {
        mode.batch(Direction::Open, unverified.0, tags);
        for ((job, computed), verdict) in unverified.0.iter_mut().zip(&*tags).zip(&mut reached) {
            *verdict = verdict::judge::<M, S::TagSize>(mode, job, computed);
        }
    });
    unverified.keep();
    verdicts.copy_from_slice(&reached[..verdicts.len()]);
}
