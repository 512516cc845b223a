//! All that a mode may do with a block. [`crate::real`] does it to bytes, and [`crate::symbolic`] to symbols.

use crate::{bits::Bits, masks::Mask};

/// A block that a mode cannot look into, and so cannot branch on.
pub trait Block: Clone {
    fn xor(&self, other: &Self) -> Self;

    /// The first `len` bits, and then zeros.
    fn head(&self, len: usize) -> Self;
}

/// One block of a string: `len` bits, and then zeros. Only a string's last piece may be short.
#[derive(Clone, Debug)]
pub struct Piece<B> {
    pub block: B,
    pub len: usize,
}

impl<B: Block> Piece<B> {
    /// The specification's `X ^ Y`, which is as long as the shorter.
    pub fn xor(&self, stream: &B) -> Self {
        Self { block: self.block.xor(stream).head(self.len), len: self.len }
    }
}

/// The lengths of the pieces of a string of `len` bits. An empty string has none.
pub fn piece_lens(len: usize, width: usize) -> impl Iterator<Item = usize> {
    (0..len).step_by(width).map(move |start| width.min(len - start))
}

/// What the search takes to be ideal: a random permutation, or a random function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// The block cipher E, or the permutation P.
    Forward,
    /// The inverse of either.
    Inverse,
    /// p-OMD's F, of a chaining value and a block.
    Compression,
    /// Spr under LAE1's K1, of a nonce and a counter.
    SpringCounter,
    /// Spr127, under LAE1's K2 or LAE3's K.
    Spring127,
}

impl Primitive {
    pub fn inverse(self) -> Option<Self> {
        match self {
            Self::Forward => Some(Self::Inverse),
            Self::Inverse => Some(Self::Forward),
            Self::Compression | Self::SpringCounter | Self::Spring127 => None,
        }
    }
}

/// The blocks and the primitives under one key.
pub trait World {
    type Block: Block;

    /// The bits in a block.
    fn width(&self) -> usize;

    /// A block that everyone knows.
    fn constant(&self, bits: Bits) -> Self::Block;

    /// The part of the key that a mode uses outside its primitive: K at the end of a block in OPP's family, or LAE1's K3.
    fn key(&self) -> Mask;

    /// Makes `block` the secret from which masks are computed.
    fn secret(&mut self, block: &Self::Block) -> Mask;

    /// A computed mask as a block.
    fn mask(&self, mask: Mask) -> Self::Block;

    fn call(&mut self, primitive: Primitive, inputs: &[&Self::Block]) -> Self::Block;

    fn zero(&self) -> Self::Block {
        self.constant(Bits::ZERO)
    }

    /// `E(X)`, or `P(X)`.
    fn forward(&mut self, x: &Self::Block) -> Self::Block {
        self.call(Primitive::Forward, &[x])
    }

    /// `E(X)`, or `P(X)`, as the secret from which masks are computed.
    fn derive(&mut self, x: &Self::Block) -> Mask {
        let output = self.forward(x);
        self.secret(&output)
    }

    /// `X ^ mask`.
    fn masked(&self, x: &Self::Block, mask: Mask) -> Self::Block {
        x.xor(&self.mask(mask))
    }

    /// `primitive(X ^ mask)`.
    fn xe(&mut self, primitive: Primitive, mask: Mask, x: &Self::Block) -> Self::Block {
        self.call(primitive, &[&self.masked(x, mask)])
    }

    /// `primitive(X ^ mask) ^ mask`.
    fn xex(&mut self, primitive: Primitive, mask: Mask, x: &Self::Block) -> Self::Block {
        let output = self.xe(primitive, mask, x);
        self.masked(&output, mask)
    }

    fn is_whole(&self, piece: &Piece<Self::Block>) -> bool {
        piece.len == self.width()
    }

    fn whole(&self, block: Self::Block) -> Piece<Self::Block> {
        Piece { block, len: self.width() }
    }

    /// `pad(X)`: X if it is whole, and otherwise X ‖ 1 ‖ zeros.
    fn pad(&self, x: &Piece<Self::Block>) -> Self::Block {
        if self.is_whole(x) { x.block.clone() } else { x.block.xor(&self.constant(Bits::one_at(x.len))) }
    }
}
