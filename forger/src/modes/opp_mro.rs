//! OPP, MRO and MRSO over BLAKE2b (`docs/spec/opp-mro.md`).

use super::{Job, Output, Text, byte_len, two_passes, whole_and_tail};
use crate::{
    bits::Bits,
    masks::Mask,
    scheme::{Fault, Rounds},
    world::{Block, Piece, Primitive::Forward, World},
};

/// b and k, in bytes.
const BLOCK_LEN: usize = 128;
const KEY_LEN: usize = 32;

/// Section "OPP".
pub fn opp<W: World>(world: &mut W, job: &Job<W::Block>, rounds: Rounds) -> Output<W::Block> {
    let l = first_mask(world, job, rounds, &[]);

    let (blocks, tail) = whole_and_tail(world, job.aad);
    let (mut auth, delta_h) = hash(world, l, blocks);
    if let Some(tail) = tail {
        auth = auth.xor(&world.xex(Forward, delta_h.beta(), &pad1(world, tail)));
    }

    let (blocks, tail) = whole_and_tail(world, job.input);
    let mut text = vec![];
    let mut sum = world.zero();
    // δ(i, 0, 1). Only γ keeps it apart from the masks of A.
    let mut delta = if job.scheme.has(Fault::SharedMask) { l } else { l.gamma() };
    for input in blocks {
        let output = world.xex(job.oriented(Forward), delta, &input.block);
        let (m_i, _) = job.plain_and_cipher(&input.block, &output);
        sum = sum.xor(m_i);
        text.push(world.whole(output));
        delta = delta.phi();
    }
    if let Some(input) = tail {
        let output = input.xor(&world.xex(Forward, delta.beta(), &world.zero()));
        let (m_star, _) = job.plain_and_cipher(input, &output);
        sum = sum.xor(&pad1(world, m_star));
        text.push(output);
    }

    if job.scheme.has(Fault::AsPrinted) {
        // δ(h - 1, 0, 0), for the last block of A if it has one. Nothing here depends on m.
        delta = (1..job.aad.len()).fold(l, |delta, _| delta.phi());
    }
    let j = if tail.is_some() { 3 } else { 2 };
    let tag_mask = (0..j).fold(delta, |delta, _| delta.beta());
    Output { text, tag: auth.xor(&world.xex(Forward, tag_mask, &sum)) }
}

/// Section "MRO".
pub fn mro<W: World>(world: &mut W, job: &Job<W::Block>, rounds: Rounds) -> Output<W::Block> {
    let l = first_mask(world, job, rounds, &[]);
    let mac = |world: &mut W, message: &Text<W>| {
        let (aad_hash, _) = hash(world, l, job.aad);
        let (message_hash, _) = hash(world, l.beta(), message);
        let s = aad_hash.xor(&message_hash).xor(&world.constant(at_end(&lengths(job))));
        world.xex(Forward, l.beta().beta(), &s)
    };
    two_passes(world, job, mac, |world, tag, i| stream(world, &world.mask(l.gamma()), tag, i))
}

/// Section "MRSO", with the tag of section "MRS".
pub fn mrso<W: World>(world: &mut W, job: &Job<W::Block>, rounds: Rounds) -> Output<W::Block> {
    const TAG_DOMAIN: usize = 0;
    // L' = P(init(N, 0)), which is also the sponge's first call.
    let l = first_mask(world, job, rounds, &le64(TAG_DOMAIN));
    let mac = |world: &mut W, message: &Text<W>| {
        let mut s = world.mask(l);
        for x in job.aad.iter().chain(message) {
            s = world.forward(&s.xor(&x.block));
        }
        world.forward(&s.xor(&world.constant(Bits::new(&lengths(job)))))
    };
    // zeros(t) ‖ φ(L')[t..b]
    let phi_l = world.mask(l.phi());
    let delta = phi_l.xor(&phi_l.head(job.scheme.tag_bits()));
    two_passes(world, job, mac, |world, tag, i| stream(world, &delta, tag, i))
}

/// L = P(ends(N, Π ‖ `domain` ‖ K)).
fn first_mask<W: World>(world: &mut W, job: &Job<W::Block>, rounds: Rounds, domain: &[u8]) -> Mask {
    let pi = [le64(rounds as usize), le64(job.scheme.tag_bits())].concat();
    let public = Bits::new(job.nonce) ^ at_end(&[&pi, domain, &[0; KEY_LEN]].concat());
    world.derive(&world.masked(&world.constant(public), world.key()))
}

/// The XOR over i of Mem(φ^i(`first`), pad1(X_i)), and the mask that comes next.
fn hash<W: World>(world: &mut W, first: Mask, string: &Text<W>) -> (W::Block, Mask) {
    let mut delta = first;
    let mut sum = world.zero();
    for x_i in string {
        sum = sum.xor(&world.xex(Forward, delta, &pad1(world, x_i)));
        delta = delta.phi();
    }
    (sum, delta)
}

/// Mem(δ, ends(T, le64(i))).
fn stream<W: World>(world: &mut W, delta: &W::Block, tag: &W::Block, i: usize) -> W::Block {
    let counter = tag.xor(&world.constant(at_end(&le64(i))));
    world.forward(&counter.xor(delta)).xor(delta)
}

fn pad1<W: World>(world: &W, x: &Piece<W::Block>) -> W::Block {
    let padding = if world.is_whole(x) { Bits::ZERO } else { Bits::at(x.len / 8, &[0x01]) };
    x.block.xor(&world.constant(padding))
}

/// le64(|A|) ‖ le64(|M|).
fn lengths<B>(job: &Job<B>) -> Vec<u8> {
    let aad_len = if job.scheme.has(Fault::MissingLength) { 0 } else { byte_len(job.aad) };
    [le64(aad_len), le64(byte_len(job.input))].concat()
}

/// ends("", `bytes`).
fn at_end(bytes: &[u8]) -> Bits {
    Bits::at(BLOCK_LEN - bytes.len(), bytes)
}

fn le64(value: usize) -> [u8; 8] {
    (value as u64).to_le_bytes()
}
