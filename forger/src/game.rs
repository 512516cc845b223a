//! The game of authenticity. The search plays it on symbols, and the replay plays the same text on bytes.

use crate::{
    modes::{self, Direction, Job, Output},
    plan::{Length, Plan, Query},
    scheme::Scheme,
    world::{Piece, World, piece_lens},
};
use std::{collections::HashSet, hash::Hash};

type BlockOf<A> = <<A as Attacker>::World as World>::Block;

/// A player of the game, with the world that it plays in.
pub trait Attacker {
    type World: World;

    fn world(&mut self) -> &mut Self::World;

    /// A block of `len` bits, which may depend on all that was seen so far.
    fn choose(&mut self, len: usize) -> BlockOf<Self>;

    /// Shows the attacker the first `len` bits of `block`.
    fn see(&mut self, block: &BlockOf<Self>, len: usize);

    /// Ends a sealing, and says whether two of its calls were the same.
    fn end_sealing(&mut self) -> bool;

    /// Whether the attacker's choices make the two equal. Those that are still open are settled to that end.
    fn make_equal(&mut self, a: &BlockOf<Self>, b: &BlockOf<Self>) -> bool;

    /// Whether the two are equal as things stand.
    fn are_equal(&self, a: &BlockOf<Self>, b: &BlockOf<Self>) -> bool;
}

/// The test behind [`Attacker::end_sealing`].
pub fn has_duplicates(calls: Vec<impl Eq + Hash>) -> bool {
    calls.iter().collect::<HashSet<_>>().len() < calls.len()
}

/// What the attacker achieved.
#[derive(Clone, Copy)]
pub struct Outcome {
    /// The opening accepted something that no sealing gave.
    pub forgery: bool,
    /// Two calls of one sealing were the same, which the modes' proofs rule out.
    pub collision: bool,
}

pub fn play<A: Attacker>(attacker: &mut A, scheme: Scheme, plan: &Plan) -> Outcome {
    let mut collision = false;
    let mut sealed = vec![];
    for &query in &plan.sealings {
        let aad = choose_string(attacker, query.shape.aad);
        let message = choose_string(attacker, query.shape.text);
        let nonce = &nonce(scheme, query);
        let job = Job { scheme, direction: Direction::Seal, nonce, aad: &aad, input: &message };
        let Output { text, tag } = modes::run(attacker.world(), &job);
        for piece in &text {
            attacker.see(&piece.block, piece.len);
        }
        attacker.see(&tag, scheme.tag_bits());
        collision |= attacker.end_sealing();
        sealed.push(Packet { query, aad, ciphertext: text, tag });
    }

    let query = plan.forgery;
    let aad = choose_string(attacker, query.shape.aad);
    let ciphertext = choose_string(attacker, query.shape.text);
    let tag = attacker.choose(scheme.tag_bits());
    let nonce = &nonce(scheme, query);
    let job = Job { scheme, direction: Direction::Open { tag: &tag }, nonce, aad: &aad, input: &ciphertext };
    let expected = modes::run(attacker.world(), &job).tag;
    let is_accepted = attacker.make_equal(&tag, &expected);

    let forged = Packet { query, aad, ciphertext, tag };
    let forgery = is_accepted && !sealed.iter().any(|packet| is_copy(attacker, packet, &forged));
    Outcome { forgery, collision }
}

/// All that a recipient is sent.
struct Packet<B> {
    query: Query,
    aad: Vec<Piece<B>>,
    ciphertext: Vec<Piece<B>>,
    tag: B,
}

impl<B> Packet<B> {
    fn blocks(&self) -> impl Iterator<Item = &B> {
        self.aad.iter().chain(&self.ciphertext).map(|piece| &piece.block).chain([&self.tag])
    }
}

fn is_copy<A: Attacker>(attacker: &A, a: &Packet<BlockOf<A>>, b: &Packet<BlockOf<A>>) -> bool {
    a.query == b.query && a.blocks().zip(b.blocks()).all(|(a, b)| attacker.are_equal(a, b))
}

fn choose_string<A: Attacker>(attacker: &mut A, length: Length) -> Vec<Piece<BlockOf<A>>> {
    let width = attacker.world().width();
    let lens = piece_lens(length.blocks * width + length.tail, width);
    lens.map(|len| Piece { block: attacker.choose(len), len }).collect()
}

fn nonce(scheme: Scheme, query: Query) -> Vec<u8> {
    let mut nonce = vec![0; scheme.mode.nonce_len()];
    if let Some(last) = nonce.last_mut() {
        *last = query.nonce;
    }
    nonce
}
