//! PAuth, PAEAD and DAE (`docs/spec/pae-dae.md`), and OCB2, which encrypts as PAE1 does.

use super::{Job, Output, Text, front_and_last, two_passes};
use crate::{
    bits::Bits,
    masks::{Field, Mask},
    scheme::{Fault, Pae},
    world::{
        Block, Piece,
        Primitive::{self, Forward},
        World,
    },
};

/// Section "PAuth": the MAC.
pub fn mac<W: World>(world: &mut W, job: &Job<W::Block>, pae: Pae) -> Output<W::Block> {
    let kappa = encrypted_fstr(world, pae);
    Output { text: vec![], tag: pauth(world, job, pae.field, kappa, job.aad) }
}

/// PAuth(seed, X), given κ = E(seed).
fn pauth<W: World>(world: &mut W, job: &Job<W::Block>, field: Field, kappa: Mask, x: &Text<W>) -> W::Block {
    let (front, last) = front_and_last(world, x);
    let mut sum = world.pad(&last);
    // ψ^i(κ)
    let mut mask = kappa.psi(field);
    for x_i in front {
        sum = sum.xor(&world.xe(Forward, mask, &x_i.block));
        if !job.scheme.has(Fault::SharedMask) {
            mask = mask.psi(field);
        }
    }
    let last_mask = match (front.is_empty(), world.is_whole(&last)) {
        (true, false) => kappa.psi_inverse(field),
        (true, true) => kappa.psi_inverse(field).psi_inverse(field),
        (false, false) => mask,
        (false, true) => Mask(Bits::ZERO),
    };
    world.xe(Forward, last_mask, &sum)
}

/// Section "PAEAD1 and PAEAD2". `core` is E in the first and D in the second.
pub fn paead<W: World>(world: &mut W, job: &Job<W::Block>, pae: Pae, core: Primitive) -> Output<W::Block> {
    let psi = |mask: Mask| mask.psi(pae.field);
    let delta_0 = encrypted_fstr(world, pae);
    let delta_1 = psi(delta_0);
    let gamma_0 = world.derive(&world.masked(&world.constant(Bits::new(job.nonce)), delta_1));

    let Pass { text, sum, gamma_m } = pass(world, job, core, gamma_0, psi);
    let mut tag = world.xe(Forward, psi(gamma_m) ^ delta_1, &sum);
    if !job.aad.is_empty() {
        let kappa = world.derive(&world.mask(delta_0));
        tag = tag.xor(&pauth(world, job, pae.field, kappa, job.aad));
    }
    Output { text, tag }
}

/// Rogaway's OCB2, without associated data. It is a control, since Inoue and Minematsu broke it.
pub fn ocb2<W: World>(world: &mut W, job: &Job<W::Block>) -> Output<W::Block> {
    let width = world.width();
    let l = world.derive(&world.constant(Bits::new(job.nonce)));
    let Pass { text, sum, gamma_m } = pass(world, job, Forward, l, |mask| mask.times(2, width));
    Output { text, tag: world.xe(Forward, gamma_m.times(3, width), &sum) }
}

/// What the pass over the message leaves.
struct Pass<B> {
    text: Vec<Piece<B>>,
    /// The checksum, without its masks.
    sum: B,
    gamma_m: Mask,
}

/// Encrypts or decrypts under the masks Γ_i = `double`^i(`gamma_0`).
fn pass<W: World>(
    world: &mut W,
    job: &Job<W::Block>,
    core: Primitive,
    gamma_0: Mask,
    double: impl Fn(Mask) -> Mask,
) -> Pass<W::Block> {
    let (front, last) = front_and_last(world, job.input);
    let mut text = vec![];
    let mut sum = world.zero();
    let mut gamma = double(gamma_0);
    for input in front {
        let output = world.xex(job.oriented(core), gamma, &input.block);
        let (m_i, _) = job.plain_and_cipher(&input.block, &output);
        sum = sum.xor(m_i);
        text.push(world.whole(output));
        gamma = double(gamma);
    }

    let last_len = if job.scheme.has(Fault::MissingLength) { 0 } else { last.len };
    let stream = world.xe(Forward, gamma, &be128(world, last_len));
    let output = last.xor(&stream);
    let (_, c_m) = job.plain_and_cipher(&last, &output);
    sum = sum.xor(&c_m.block).xor(&stream);
    text.push(output);
    Pass { text, sum, gamma_m: gamma }
}

/// Section "DAE and DAEAD": the first of the two.
pub fn dae<W: World>(world: &mut W, job: &Job<W::Block>, pae: Pae) -> Output<W::Block> {
    let kappa = encrypted_fstr(world, pae);
    let mac = |world: &mut W, message: &Text<W>| pauth(world, job, pae.field, kappa, message);
    two_passes(world, job, mac, |world, tag, index| world.forward(&tag.xor(&be128(world, index + 1))))
}

fn encrypted_fstr<W: World>(world: &mut W, pae: Pae) -> Mask {
    world.derive(&world.constant(Bits::new(&pae.fstr)))
}

fn be128<W: World>(world: &W, value: usize) -> W::Block {
    world.constant(Bits::new(&(value as u128).to_be_bytes()))
}
