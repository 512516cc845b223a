//! The world of real bytes, in which the modes give the committed vectors and findings are replayed.

use crate::{
    bits::Bits,
    masks::Mask,
    modes::{self, Direction, Job},
    primitives::Primitives,
    scheme::Scheme,
    world::{Block, Piece, Primitive, World, piece_lens},
};

impl Block for Bits {
    fn xor(&self, other: &Self) -> Self {
        *self ^ *other
    }

    fn head(&self, len: usize) -> Self {
        Bits::head(*self, len)
    }
}

/// A scheme under a real key. It is for study only: nothing here is constant time.
pub struct Real {
    scheme: Scheme,
    primitives: Primitives,
    /// The primitives' inputs, if someone keeps a log. A call of the inverse is logged as the call that it undoes.
    pub(crate) log: Option<Vec<(Primitive, Vec<Bits>)>>,
}

impl Real {
    /// Sets up `key`, whose length the specification gives.
    pub fn new(scheme: Scheme, key: &[u8]) -> Self {
        Self { scheme, primitives: Primitives::new(scheme.mode, key), log: None }
    }

    /// The ciphertext and the tag.
    pub fn seal(&mut self, nonce: &[u8], aad: &[u8], message: &[u8]) -> (Vec<u8>, Vec<u8>) {
        self.run(Direction::Seal, nonce, aad, message)
    }

    /// The message, if `tag` is right.
    pub fn open(&mut self, nonce: &[u8], aad: &[u8], ciphertext: &[u8], tag: &[u8]) -> Option<Vec<u8>> {
        let (message, expected) = self.run(Direction::Open { tag: &Bits::new(tag) }, nonce, aad, ciphertext);
        (tag == expected).then_some(message)
    }

    fn run(
        &mut self,
        direction: Direction<Bits>,
        nonce: &[u8],
        aad: &[u8],
        input: &[u8],
    ) -> (Vec<u8>, Vec<u8>) {
        let job = Job { scheme: self.scheme, direction, nonce, aad: &self.cut(aad), input: &self.cut(input) };
        let output = modes::run(self, &job);
        let mut text = vec![0; input.len()];
        for (index, piece) in output.text.iter().enumerate() {
            piece.block.write(&mut text, index * self.width(), piece.len);
        }
        (text, output.tag.bytes()[..self.scheme.tag_len].to_vec())
    }

    fn cut(&self, string: &[u8]) -> Vec<Piece<Bits>> {
        let piece = |(index, len)| Piece { block: Bits::read(string, index * self.width(), len), len };
        piece_lens(8 * string.len(), self.width()).enumerate().map(piece).collect()
    }
}

impl World for Real {
    type Block = Bits;

    fn width(&self) -> usize {
        self.scheme.mode.width()
    }

    fn constant(&self, bits: Bits) -> Bits {
        bits
    }

    fn key(&self) -> Mask {
        Mask(self.primitives.key_block)
    }

    fn secret(&mut self, block: &Bits) -> Mask {
        Mask(*block)
    }

    fn mask(&self, mask: Mask) -> Bits {
        mask.0
    }

    fn call(&mut self, primitive: Primitive, inputs: &[&Bits]) -> Bits {
        let output = (self.primitives.call)(primitive, inputs);
        if let Some(log) = &mut self.log {
            log.push(match primitive {
                Primitive::Inverse => (Primitive::Forward, vec![output]),
                _ => (primitive, inputs.iter().copied().copied().collect()),
            });
        }
        output
    }
}
