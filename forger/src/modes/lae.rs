//! LAE1 and LAE3 (`docs/spec/lae-spring.md`).

use super::{Job, Output, Text, byte_len, front_and_last};
use crate::{
    bits::Bits,
    masks::Mask,
    scheme::Fault,
    world::{
        Block,
        Primitive::{Spring127, SpringCounter},
        World,
    },
};
use masking::gray;
use std::iter::successors;

const WIDTH: usize = 127;
const ZERO_NONCE: &[u8] = &[0; 12];

/// Section "LAE1".
pub fn lae1<W: World>(world: &mut W, job: &Job<W::Block>) -> Output<W::Block> {
    let nonce = world.constant(Bits::new(job.nonce));
    let mut text = vec![];
    for (i, input) in (1..).zip(job.input) {
        let counter = world.constant(Bits::new(&(gray(i) as u32).to_be_bytes()));
        text.push(input.xor(&world.call(SpringCounter, &[&nonce, &counter])));
    }

    let mac_nonce = if job.scheme.has(Fault::MissingNonce) { ZERO_NONCE } else { job.nonce };
    let y = start(world, job, mac_nonce, job.aad);
    let (message, _) = job.plain_and_cipher(job.input, &text);
    Output { tag: cbc_mac(world, job, y, message), text }
}

/// The LAE1 MAC.
pub fn mac<W: World>(world: &mut W, job: &Job<W::Block>) -> Output<W::Block> {
    let y = start(world, job, ZERO_NONCE, &[]);
    Output { text: vec![], tag: cbc_mac(world, job, y, job.aad) }
}

fn cbc_mac<W: World>(world: &mut W, job: &Job<W::Block>, mut y: W::Block, message: &Text<W>) -> W::Block {
    let (front, last) = front_and_last(world, message);
    // The input that gave Y. With one block there is none, and the flaw changes nothing.
    let mut x = y.clone();
    for m_i in front {
        x = y.xor(&m_i.block);
        y = world.call(Spring127, &[&x]);
    }
    let chained = if job.scheme.has(Fault::AsPrinted) { x } else { y };
    let k3 = world.key();
    let mask = if world.is_whole(&last) { k3.times(2, WIDTH) } else { k3 };
    world.xe(Spring127, mask, &chained.xor(&world.pad(&last)))
}

/// Start(K, N, A), from section "Shared pieces".
fn start<W: World>(world: &mut W, job: &Job<W::Block>, nonce: &[u8], aad: &Text<W>) -> W::Block {
    let len = if job.scheme.has(Fault::MissingLength) { 0 } else { byte_len(aad) as u32 };
    // The length has 31 bits, and the last bit of these bytes lies outside the block.
    let first = world.constant(Bits::new(&[nonce, &(len << 1).to_be_bytes()].concat()));
    let mut y = world.call(Spring127, &[&first]);
    for x in aad {
        y = world.call(Spring127, &[&y.xor(&x.block)]);
    }
    y
}

/// LAE3's roles. A whole last block adds `WHOLE` to the tag's.
const FIRST_ROUND: usize = 0;
const SECOND_ROUND: usize = 1;
const ODD_TAG: usize = 2;
const EVEN_TAG: usize = 4;
const WHOLE: usize = 1;
const ROLES: usize = 6;

/// Section "LAE3".
pub fn lae3<W: World>(world: &mut W, job: &Job<W::Block>) -> Output<W::Block> {
    let (front, last) = front_and_last(world, job.input);
    let (pairs, before_last) = front.as_chunks();
    let u = pairs.len() + 1;

    let delta = start(world, job, job.nonce, job.aad);
    let doublings = successors(Some(world.secret(&delta)), |mask| Some(mask.times(2, WIDTH)));
    let powers: Vec<_> = doublings.take(ROLES * (u + 1)).collect();
    let f = |world: &mut W, i: usize, role: usize, x: &W::Block| {
        let mask = match job.scheme.fault {
            Some(Fault::AsPrinted) => printed_mask(&powers, i, role),
            Some(Fault::SharedMask) if role == SECOND_ROUND => powers[ROLES * i + FIRST_ROUND],
            _ => powers[ROLES * i + role],
        };
        world.xe(Spring127, mask, x)
    };
    // A Feistel network is its own inverse, with its rounds in the other order.
    let (early, late) =
        if job.is_sealing() { (FIRST_ROUND, SECOND_ROUND) } else { (SECOND_ROUND, FIRST_ROUND) };

    let mut text = vec![];
    let mut sum = world.zero();
    for (i, [odd_input, even_input]) in (1..).zip(pairs) {
        let odd_output = even_input.xor(&f(world, i, early, &odd_input.block));
        let even_output = odd_input.xor(&f(world, i, late, &odd_output.block));
        let (m_even, _) = job.plain_and_cipher(even_input, &even_output);
        sum = sum.xor(&m_even.block);
        text.extend([odd_output, even_output]);
    }

    let role = if let [before_last] = before_last {
        let (z, c_m);
        if job.is_sealing() {
            z = f(world, u, FIRST_ROUND, &before_last.block);
            c_m = last.xor(&z);
            text.extend([before_last.xor(&f(world, u, SECOND_ROUND, &world.pad(&c_m))), c_m.clone()]);
        } else {
            c_m = last.clone();
            let m_before_last = before_last.xor(&f(world, u, SECOND_ROUND, &world.pad(&c_m)));
            z = f(world, u, FIRST_ROUND, &m_before_last.block);
            text.extend([m_before_last, c_m.xor(&z)]);
        }
        sum = sum.xor(&z).xor(&world.pad(&c_m));
        EVEN_TAG
    } else {
        let output = last.xor(&f(world, u, FIRST_ROUND, &world.zero()));
        let (m_m, _) = job.plain_and_cipher(&last, &output);
        sum = sum.xor(&world.pad(m_m));
        text.push(output);
        ODD_TAG
    };
    let role = if world.is_whole(&last) { role + WHOLE } else { role };
    Output { text, tag: f(world, u, role, &sum) }
}

/// The masks of the paper's scheme 3, where `powers[e]` is 2^e·δ.
fn printed_mask(powers: &[Mask], i: usize, role: usize) -> Mask {
    let delta = powers[0];
    // L starts at 4δ, and doubles with each pair.
    let l = powers[i + 1];
    match role {
        FIRST_ROUND => l,
        SECOND_ROUND => l ^ delta,
        ODD_TAG => l.times(3, WIDTH),
        EVEN_TAG => (l ^ delta).times(3, WIDTH),
        _ => printed_mask(powers, i, role - WHOLE) ^ delta,
    }
}
