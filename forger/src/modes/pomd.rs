//! p-OMD (`docs/spec/pomd.md`).

use super::{Job, Output, Text};
use crate::{
    bits::Bits,
    scheme::Fault,
    world::{Block, Piece, Primitive::Compression, World},
};
use masking::gray;

/// The values of j, from the two tables of section "The chain".
const WITH_AAD: u64 = 0;
const WITHOUT_AAD: u64 = 1;
const AAD_ALONE: u64 = 2;
const LAST_OF_NOTHING: u64 = 3;
const LAST_WITH_AAD: u64 = 4;
const LAST_WITHOUT_AAD: u64 = 8;
const LAST_OF_AAD_ALONE: u64 = 12;
const J_VALUES: u64 = 16;

/// The terms of p.
const SHORT_MESSAGE: u64 = 1;
const SHORT_AAD: u64 = 2;

pub fn pomd<W: World>(world: &mut W, job: &Job<W::Block>) -> Output<W::Block> {
    let width = world.width();
    let zero = world.zero();
    let nonce = Piece { block: world.constant(Bits::new(job.nonce)), len: 8 * job.nonce.len() };
    let [start, step] = [&world.pad(&nonce), &zero].map(|h| {
        let output = world.call(Compression, &[h, &zero]);
        world.secret(&output)
    });

    let l = job.input.len();
    let (a_prime, a_star) = job.aad.split_at(job.aad.len().min(l + 1));
    let last_call = 1 + l + a_star.len().div_ceil(2);
    let last_j = last_j(world, job, a_prime, a_star);
    // H_i, from H_(i-1).
    let chain = |world: &mut W, h: &W::Block, i: usize, x: &W::Block, y: &W::Block, j: u64| {
        let j = if i == last_call { last_j } else { j };
        let delta = start ^ step.times(J_VALUES * gray(i as u64) + j, width);
        world.call(Compression, &[&world.masked(&h.xor(x), delta), y])
    };

    let tag_bits = (job.scheme.tag_bits() as u64).to_be_bytes();
    let mut y = world.constant(Bits::at(width / 8 - tag_bits.len(), &tag_bits));
    let mut h = zero.clone();
    let mut text = vec![];
    for i in 1..=l + 1 {
        let (x, j) = match a_prime.get(i - 1) {
            Some(a_i) => (world.pad(a_i), if l == 0 { AAD_ALONE } else { WITH_AAD }),
            None => (zero.clone(), WITHOUT_AAD),
        };
        h = chain(world, &h, i, &x, &y, j);
        if let Some(input) = job.input.get(i - 1) {
            let output = input.xor(&h);
            let (m_i, _) = job.plain_and_cipher(input, &output);
            y = world.pad(m_i);
            text.push(output);
        }
    }
    for (i, halves) in (l + 2..).zip(a_star.chunks(2)) {
        let second_half = match halves {
            [_, second] => world.pad(second),
            [first] if world.is_whole(first) => world.constant(Bits::one_at(0)),
            _ => zero.clone(),
        };
        h = chain(world, &h, i, &world.pad(&halves[0]), &second_half, AAD_ALONE);
    }
    Output { text, tag: h }
}

fn last_j<W: World>(world: &W, job: &Job<W::Block>, a_prime: &Text<W>, a_star: &Text<W>) -> u64 {
    let ends_short = |string: &Text<W>| string.last().is_some_and(|last| !world.is_whole(last));
    let mut p = 0;
    if ends_short(job.input) && !job.scheme.has(Fault::UnmarkedPadding) {
        p += SHORT_MESSAGE;
    }
    // A block of A* is two pieces.
    if ends_short(job.aad) || a_star.len() % 2 == 1 {
        p += SHORT_AAD;
    }

    let l = job.input.len();
    if l == 0 && job.aad.is_empty() {
        LAST_OF_NOTHING
    } else if l == 0 || !a_star.is_empty() {
        LAST_OF_AAD_ALONE + p
    } else if a_prime.len() == l + 1 {
        LAST_WITH_AAD + p
    } else {
        LAST_WITHOUT_AAD + p
    }
}
