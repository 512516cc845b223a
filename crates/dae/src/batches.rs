//! A batch of packets, stage by stage.
//!
//! One DAEAD packet waits for five cipher calls in turn. Here each of those is a stage over all the packets, and the
//! single calls of different packets share vectors. So do all the calls of a short string, which would fill none alone.

use crate::{
    counter::{self, Counter},
    synthetic::{Variant, each_string, last_input, string_count},
};
use aes_kernels::{BLOCK_LEN, Block, Cipher};
use arrayvec::ArrayVec;
use cpu::{bytes::array_at_mut, unroll};
use masking::Field;
use mode::{Buf, Direction, GROUP, Job};
use pauth::{Seed, has_earlier_calls};

/// The most calls that a packet has in one stage: one for each of its three strings, or for each block of a short one.
const MOST_CALLS: usize = 3;
/// With a number before it, a short string still has only so many blocks.
const LONGEST_SHORT: usize = MOST_CALLS * BLOCK_LEN - 1;

/// The inputs of a stage, and then its outputs. All the stages use one, to keep the stack shallow.
type Calls = ArrayVec<Block, { MOST_CALLS * GROUP }>;

/// [`whole`](crate::synthetic::whole) on each of up to [`GROUP`] jobs.
#[inline(always)]
pub fn batch<F: Field, C: Cipher>(
    cipher: C,
    seed: &Seed,
    variant: Variant,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &mut [[u8; 16]],
) {
    let mut calls = Calls::new();
    if direction == Direction::Open {
        for (job, tag) in jobs.iter().zip(&mut *tags) {
            *tag = Block::at(job.received_tag, 0).bytes();
        }
        apply_counters(cipher, jobs, tags, &mut calls);
    }

    // PAuth of each string, and each packet's sum of them, which in DAE is its tag.
    last_inputs::<F, C>(cipher, seed, variant, direction, jobs, &mut calls);
    cipher.encrypt_all(&mut calls);
    let mut outputs = &calls[..];
    for (job, sum) in jobs.iter().zip(&mut *tags) {
        let (own, later) = outputs.split_at(string_count(variant, job));
        *sum = own.iter().fold(Block::ZERO, |sum, &output| sum ^ output).bytes();
        outputs = later;
    }
    if variant == Variant::Daead {
        close_vectors(cipher, seed, tags, &mut calls);
    }

    if direction == Direction::Seal {
        apply_counters(cipher, jobs, tags, &mut calls);
    }
}

/// Fills `calls` with [`last_input`] of each string.
#[inline(always)]
fn last_inputs<F: Field, C: Cipher>(
    cipher: C,
    seed: &Seed,
    variant: Variant,
    direction: Direction,
    jobs: &mut [Job<'_>],
    calls: &mut Calls,
) {
    const DEFERRED_A_STRING: usize = MOST_CALLS - 1;
    const { assert!(MOST_CALLS * GROUP <= 1 << u8::BITS, "an owner is a byte") };

    // The earlier calls of short strings, and for each the place in `calls` that its output belongs to. There is room
    // for one such string a packet. Once that is full, a string makes its own calls.
    let mut deferred = ArrayVec::<Block, { DEFERRED_A_STRING * GROUP }>::new();
    let mut owners = [0u8; DEFERRED_A_STRING * GROUP];
    calls.clear();
    for job in jobs {
        each_string(
            variant,
            direction,
            job,
            #[inline(always)]
            |number, string| {
                let is_short = has_earlier_calls(number, string) && string.len() <= LONGEST_SHORT;
                let input = if is_short && deferred.remaining_capacity() >= DEFERRED_A_STRING {
                    seed.deferring_input::<F, C>(
                        cipher,
                        number,
                        string,
                        #[inline(always)]
                        |input| {
                            owners[deferred.len()] = calls.len() as u8;
                            deferred.push(input);
                        },
                    )
                } else {
                    last_input::<F, C>(cipher, seed, number, string)
                };
                calls.push(input);
            },
        );
    }
    cipher.encrypt_all(&mut deferred);
    for (&output, &owner) in deferred.iter().zip(&owners) {
        calls[usize::from(owner)] ^= output;
    }
}

/// [`Seed::close_vector`] on each sum.
#[inline(always)]
fn close_vectors<C: Cipher>(cipher: C, seed: &Seed, sums: &mut [[u8; 16]], calls: &mut Calls) {
    calls.clear();
    for &sum in &*sums {
        calls.push(seed.vector_first_input(cipher, sum.into()));
    }
    cipher.encrypt_all(calls);
    for (call, &sum) in calls.iter_mut().zip(&*sums) {
        *call ^= seed.vector_last_block(cipher, sum.into());
    }
    cipher.encrypt_all(calls);
    for (sum, output) in sums.iter_mut().zip(&*calls) {
        *sum = output.bytes();
    }
}

/// [`counter::apply`] on each job, from its tag.
#[cfg_attr(favours_speed, inline(always))]
fn apply_counters<C: Cipher>(cipher: C, jobs: &mut [Job<'_>], tags: &[[u8; 16]], calls: &mut Calls) {
    calls.clear();
    for (job, &tag) in jobs.iter_mut().zip(tags) {
        if job.buffer.len() > LONGEST_SHORT {
            counter::apply(cipher, tag.into(), 0, job.buffer.reborrow());
            continue;
        }
        for index in 0..MOST_CALLS {
            if index * BLOCK_LEN < job.buffer.len() {
                calls.push(Counter(tag.into()).at(index as u64 + 1));
            }
        }
    }
    cipher.encrypt_all(calls);

    let mut stream = Block::as_bytes_mut(calls).as_flattened();
    for job in jobs.iter_mut().filter(|job| job.buffer.len() <= LONGEST_SHORT) {
        apply_short(stream, job.buffer.reborrow());
        stream = &stream[job.buffer.len().next_multiple_of(BLOCK_LEN)..];
    }
}

/// XORs the start of `stream` into a short buffer. Its pieces overlap, so no piece has a length of its own.
#[inline(always)]
fn apply_short(stream: &[u8], mut buffer: Buf<'_, '_>) {
    let Some(last) = buffer.len().checked_sub(BLOCK_LEN) else {
        if !buffer.is_empty() {
            Block::at(stream, 0).apply_to(buffer);
        }
        return;
    };
    let offsets: [usize; MOST_CALLS] = [0, last.min(BLOCK_LEN), last];
    // All are read before any is written, since the buffer may be in place.
    let mut outputs = [Block::ZERO; MOST_CALLS];
    unroll!(MOST_CALLS, |piece| {
        outputs[piece] = Block::at(buffer.get_in(), offsets[piece]) ^ Block::at(stream, offsets[piece]);
    });
    unroll!(MOST_CALLS, |piece| *array_at_mut(buffer.get_out(), offsets[piece]) = outputs[piece].bytes());
}
