//! A batch, cut into groups that fit a fixed amount of stack.

use crate::{
    Chunk, Direction, Dit, Job, Secret, Whole,
    batch::Packet,
    one_call::{check_lengths, truncate},
    verdict::{self, WipedOnPanic, refuse},
};
use aead::{
    AeadCore, Error, Result,
    array::{Array, ArraySize},
};
use arrayvec::ArrayVec;
use cpu::Sweeper;

/// The most packets that a mode gets at once.
pub const GROUP: usize = 32;

type Group<'a> = ArrayVec<Job<'a>, GROUP>;

/// `encrypt_batch`.
pub fn encrypt<M: Whole, S: AeadCore>(mode: &M, packets: &mut [Packet<'_, S>]) -> Result<()> {
    // All are checked first, so that an error changes none.
    for packet in &*packets {
        check_lengths::<M>(packet.associated_data.len(), packet.buffer.len())?;
    }
    let jobs = packets.iter_mut().map(|Packet { nonce, associated_data, buffer, tag }| {
        (Job { nonce, header: associated_data, buffer: buffer.reborrow(), received_tag: &[] }, tag)
    });
    seal(mode, jobs)
}

/// `decrypt_batch`.
pub fn decrypt<M: Whole, S: AeadCore>(
    mode: &M,
    packets: &mut [Packet<'_, S>],
    verdicts: &mut [Result<()>],
) -> Result<()> {
    let jobs = packets.iter_mut().map(|Packet { nonce, associated_data, buffer, tag }| Job {
        nonce,
        header: associated_data,
        buffer: buffer.reborrow(),
        received_tag: tag,
    });
    open::<M, S::TagSize>(mode, jobs, verdicts)
}

/// Seals each job, and writes its tag to the place that comes with it. One that is too long stops it part way.
#[inline(always)]
pub fn seal<'a, M: Whole, T: ArraySize>(
    mode: &M,
    jobs: impl ExactSizeIterator<Item = (Job<'a>, &'a mut Array<u8, T>)>,
) -> Result<()> {
    let _dit = Dit::set();
    if suits_lanes(mode, jobs.len()) {
        return seal_in_lanes(mode, jobs);
    }
    for (mut job, place) in jobs {
        check::<M>(&job)?;
        *place = truncate(mode.seal_whole(&mut job));
    }
    Ok(())
}

/// Opens each job, whose received tag has `T` bytes, and writes its verdict.
#[inline(always)]
pub fn open<'a, M: Whole, T: ArraySize>(
    mode: &M,
    jobs: impl ExactSizeIterator<Item = Job<'a>>,
    verdicts: &mut [Result<()>],
) -> Result<()> {
    let _dit = Dit::set();
    // Until a job has passed, it counts as refused.
    verdicts.fill(Err(Error));
    if verdicts.len() != jobs.len() {
        for job in jobs {
            refuse(job.buffer);
        }
        return Err(Error);
    }
    if suits_lanes(mode, jobs.len()) {
        open_in_lanes::<M, T>(mode, jobs, verdicts);
    } else {
        for (mut job, verdict) in jobs.zip(&mut *verdicts) {
            *verdict = verdict::open_whole::<M, T>(mode, &mut job);
        }
    }
    // Counting has no early exit, so it takes many verdicts at a time.
    let refusals = verdicts.iter().filter(|verdict| verdict.is_err()).count();
    if refusals == 0 { Ok(()) } else { Err(Error) }
}

#[inline(always)]
fn check<M: Whole>(job: &Job<'_>) -> Result<()> {
    check_lengths::<M>(job.header.len(), job.buffer.len())
}

#[inline(always)]
fn suits_lanes<M: Whole>(mode: &M, count: usize) -> bool {
    !cfg!(small_device) && count >= M::FEWEST_PACKETS && mode.gains_from_batch()
}

/// Moves the next group's jobs into `group`: at least one, if there is any.
#[inline(always)]
fn gather<'a, M: Whole>(group: &mut Group<'a>, jobs: impl Iterator<Item = Job<'a>>) {
    let mut bytes = 0usize;
    for job in jobs.take(GROUP) {
        bytes = bytes.saturating_add(job.buffer.len());
        group.push(job);
        if bytes >= M::GROUP_BYTES {
            break;
        }
    }
}

/// Out of line, so that its arrays do not push a loop's calls below what a drop clears.
#[inline(never)]
fn seal_in_lanes<'a, M: Whole, T: ArraySize>(
    mode: &M,
    mut jobs: impl ExactSizeIterator<Item = (Job<'a>, &'a mut Array<u8, T>)>,
) -> Result<()> {
    let sweeper = Sweeper(mode.depth_of_batch());
    let mut tags = [M::Tag::ZERO; GROUP];
    while jobs.len() > 0 {
        let mut group = Group::new();
        let mut places = ArrayVec::<_, GROUP>::new();
        let set_place_aside = |(job, place)| {
            places.push(place);
            job
        };
        gather::<M>(&mut group, jobs.by_ref().map(set_place_aside));
        group.iter().try_for_each(check::<M>)?;
        let tags = &mut tags[..group.len()];
        sweeper.run(|| {
            if suits_lanes(mode, group.len()) {
                return mode.batch(Direction::Seal, &mut group, tags);
            }
            for (job, tag) in group.iter_mut().zip(&mut *tags) {
                *tag = mode.seal_whole(job);
            }
        });
        for (place, tag) in places.iter_mut().zip(tags) {
            **place = truncate(tag);
        }
    }
    Ok(())
}

#[inline(never)]
fn open_in_lanes<'a, M: Whole, T: ArraySize>(
    mode: &M,
    mut jobs: impl Iterator<Item = Job<'a>>,
    mut verdicts: &mut [Result<()>],
) {
    let sweeper = Sweeper(mode.depth_of_batch());
    let mut tags = Secret::new([M::Tag::ZERO; GROUP]);
    while !verdicts.is_empty() {
        let mut group = Group::new();
        gather::<M>(&mut group, jobs.by_ref());
        let tags = &mut tags[..group.len()];
        let verdicts = verdicts.split_off_mut(..group.len()).expect("there is one for each job");
        // A refusal seals its packet again, so the tags are also judged in the frames that get cleared.
        sweeper.run(|| open_group::<M, T>(mode, &mut group, tags, verdicts));
    }
}

#[inline(always)]
fn open_group<M: Whole, T: ArraySize>(
    mode: &M,
    group: &mut [Job<'_>],
    tags: &mut [M::Tag],
    verdicts: &mut [Result<()>],
) {
    if !suits_lanes(mode, group.len()) || group.iter().try_for_each(check::<M>).is_err() {
        for (job, verdict) in group.iter_mut().zip(verdicts) {
            *verdict = verdict::open_whole::<M, T>(mode, job);
        }
        return;
    }
    // A panic wipes the whole group, so no verdict leaves before the last is known.
    let mut reached = [Err(Error); GROUP];
    let unverified = WipedOnPanic(group);
    mode.batch(Direction::Open, unverified.0, tags);
    for ((job, computed), verdict) in unverified.0.iter_mut().zip(&*tags).zip(&mut reached) {
        *verdict = verdict::judge::<M, T>(mode, job, computed);
    }
    unverified.keep();
    verdicts.copy_from_slice(&reached[..verdicts.len()]);
}
