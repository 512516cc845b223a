//! GOCB and its three generators of masks (`docs/spec/gocb.md`).

use super::{Job, Output, whole_and_tail};
use crate::{
    bits::Bits,
    masks::Mask,
    scheme::Fault,
    world::{Block, Primitive::Forward, World},
};
use masking::gray;

/// The paper's λ1 to λ4. Associated data has the first two.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Whole = 0,
    Tail = 1,
    Tag = 2,
    TagAfterTail = 3,
}

const ROLES: u64 = 4;

/// The mode, over the generators `mask` and `hmask`.
fn gocb<W: World>(
    world: &mut W,
    job: &Job<W::Block>,
    mask: impl Fn(u64, Role) -> Mask,
    hmask: impl Fn(u64, Role) -> Mask,
) -> Output<W::Block> {
    let (blocks, tail) = whole_and_tail(world, job.aad);
    let h = blocks.len() as u64;
    let mut auth = world.zero();
    for (i, a_i) in (1..).zip(blocks) {
        let i = if job.scheme.has(Fault::SharedMask) { 1 } else { i };
        auth = auth.xor(&world.xe(Forward, hmask(i, Role::Whole), &a_i.block));
    }
    if let Some(tail) = tail {
        auth = auth.xor(&world.xe(Forward, hmask(h, Role::Tail), &world.pad(tail)));
    }

    let (blocks, tail) = whole_and_tail(world, job.input);
    let m = blocks.len() as u64;
    let mut text = vec![];
    let mut sum = world.zero();
    for (i, input) in (1..).zip(blocks) {
        let output = world.xex(job.oriented(Forward), mask(i, Role::Whole), &input.block);
        let (m_i, _) = job.plain_and_cipher(&input.block, &output);
        sum = sum.xor(m_i);
        text.push(world.whole(output));
    }
    if let Some(input) = tail {
        let output = input.xor(&world.xe(Forward, mask(m, Role::Tail), &world.zero()));
        let (m_star, _) = job.plain_and_cipher(input, &output);
        sum = sum.xor(&world.pad(m_star));
        text.push(output);
    }

    let tag_mask = match tail {
        None => mask(m, Role::Tag),
        // OCB3's `hmask` is its `mask` without the nonce.
        Some(_) if job.scheme.has(Fault::MissingNonce) => hmask(m, Role::TagAfterTail),
        Some(_) => mask(m, Role::TagAfterTail),
    };
    Output { text, tag: world.xe(Forward, tag_mask, &sum).xor(&auth) }
}

/// Section "OCB3: RFC 7253".
pub fn ocb3<W: World>(world: &mut W, job: &Job<W::Block>) -> Output<W::Block> {
    const BOTTOM_BITS: u128 = 0b11_1111;
    let width = world.width();

    let marked_nonce = job.nonce.iter().fold(1, |value, &byte| value << 8 | u128::from(byte));
    let v = (job.scheme.tag_bits() as u128 % 128) << 121 | marked_nonce;
    let top = derive(world, v & !BOTTOM_BITS).0;
    let extension = top ^ Bits::new(&top.bytes()[1..]);
    let stretch = [&top.bytes()[..16], &extension.bytes()[..8]].concat();
    let start = Mask(Bits::read(&stretch, (v & BOTTOM_BITS) as usize, width));

    let l = derive(world, 0);
    let hmask = |i, role| l.times(ROLES * gray(i) + role as u64, width);
    gocb(world, job, |i, role| start ^ hmask(i, role), hmask)
}

/// Section "A1 and A2", the table's first column.
pub fn a1<W: World>(world: &mut W, job: &Job<W::Block>) -> Output<W::Block> {
    const CHUNK_BLOCKS: u64 = 1 << 6;
    let header_offset = derive(world, 0);
    let aes1 = |f: Mask, v: u32| round(f ^ Mask::new(&[v as u8; 16]));
    in_chunks(world, job, CHUNK_BLOCKS, aes1, header_offset)
}

/// Its second column.
pub fn a2<W: World>(world: &mut W, job: &Job<W::Block>) -> Output<W::Block> {
    const CHUNK_BLOCKS: u64 = 1 << 30;
    let g = derive(world, 0);
    let header_offset = derive(world, 1);
    let aes2 = |f: Mask, v: u32| round(g ^ round(f ^ Mask::new([v.to_le_bytes(); 4].as_flattened())));
    in_chunks(world, job, CHUNK_BLOCKS, aes2, header_offset)
}

/// The mode under masks that `hash` makes from one secret for each chunk.
fn in_chunks<W: World>(
    world: &mut W,
    job: &Job<W::Block>,
    chunk_blocks: u64,
    hash: impl Fn(Mask, u32) -> Mask,
    header_offset: Mask,
) -> Output<W::Block> {
    const CHUNK_MARK: u32 = 1 << 31;
    let last_chunk = job.aad.len().max(job.input.len()) as u64 / chunk_blocks;
    let nonce_block = |chunk| [job.nonce, &(CHUNK_MARK + chunk as u32).to_be_bytes()].concat();
    let secrets: Vec<_> =
        (0..=last_chunk).map(|chunk| world.derive(&world.constant(Bits::new(&nonce_block(chunk))))).collect();

    let mask = |i: u64, role: Role| {
        let chunk = match role {
            // The paper allows one whole chunk, and takes all of its masks from one secret.
            _ if job.scheme.has(Fault::AsPrinted) => 0,
            Role::Whole => (i - 1) / chunk_blocks,
            _ => i / chunk_blocks,
        };
        let v = (ROLES * i + role as u64) % (ROLES * chunk_blocks);
        hash(secrets[chunk as usize], v as u32)
    };
    gocb(world, job, mask, |i, role| mask(i, role) ^ header_offset)
}

/// E(be128(`value`)).
fn derive<W: World>(world: &mut W, value: u128) -> Mask {
    world.derive(&world.constant(Bits::new(&value.to_be_bytes())))
}

/// SubBytes, ShiftRows and MixColumns, with no key.
fn round(x: Mask) -> Mask {
    let mut block = x.0.array().into();
    aes::hazmat::cipher_round(&mut block, &aes::Block::default());
    Mask::new(&block)
}
