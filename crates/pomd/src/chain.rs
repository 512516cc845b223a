//! The mode: one chain of calls, H_i = F(H_(i-1) ^ X ^ Δ(i, j), Y).
//!
//! A call's j depends on whether it is the last, so the call that absorbs a block waits for whatever comes next.

use crate::{
    function::{Block, Compress, Function, Kernel},
    header::Header,
};
use lanes::bytes::take;
use masking::{Double, Gray};
use mode::{Buf, Chunk, Crypt, Direction, Mode, OnePass};

#[derive(Clone)]
pub struct Chain<F: Function> {
    function: F,
    masks: Masks<F::Block>,
    /// The first call's Y.
    tag_bits: F::Block,
}

/// Multiples of L = F(0, 0).
#[derive(Clone)]
struct Masks<B: Block> {
    l: B,
    /// gray(i)·16·L.
    steps: Gray<B>,
}

#[derive(Clone)]
pub struct State<'a, B> {
    /// The calls so far, i. Each gave one block of the message its stream.
    calls: u64,
    /// H_i.
    chain: B,
    /// Δ(i, 0).
    mask: B,
    /// The next call's Y.
    waiting: B,
    header: Header<'a>,
}

impl<F: Function> Chain<F> {
    pub(crate) fn new(function: F, tag_len: usize) -> Self {
        let l = function.call(F::Block::default(), F::Block::default());
        let mut tag_bits = <F::Block as Block>::Bytes::ZERO;
        tag_bits.as_mut()[F::Block::LEN - 2..].copy_from_slice(&(8 * tag_len as u16).to_be_bytes());
        Self { function, masks: Masks { l, steps: Gray::new(l.times(16)) }, tag_bits: Block::new(tag_bits) }
    }

    pub(crate) fn start_with<'a>(&self, nonce: &[u8], header: Header<'a>) -> State<'a, F::Block> {
        let zero = F::Block::default();
        State {
            calls: 0,
            chain: zero,
            mask: self.function.call(Block::padded(nonce), zero),
            waiting: self.tag_bits,
            header,
        }
    }

    fn finish(
        &self,
        state: &mut State<'_, F::Block>,
        direction: Direction,
        mut buffer: Buf<'_, '_>,
    ) -> F::Block {
        let (whole, mut tail) =
            (buffer.len() - buffer.len() % F::Block::LEN, <F::Block as Block>::Bytes::ZERO);
        if whole > 0 {
            self.chunks(state, direction, take(&mut buffer, whole));
        }
        let len = buffer.len();
        if len > 0 {
            tail.as_mut()[..len].copy_from_slice(buffer.get_in());
            self.chunks(state, direction, tail.as_mut().into());
            buffer.get_out().copy_from_slice(&tail.as_ref()[..len]);
            state.waiting = Block::padded(&state.waiting.to_bytes().as_ref()[..len]);
        }
        self.function.run(LastCalls { masks: &self.masks, state, has_tail: len > 0 });
        state.chain
    }
}

/// The calls that give whole blocks their stream.
struct Blocks<'a, 'h, 'i, 'o, B: Block, const OPEN: bool> {
    masks: &'a Masks<B>,
    state: &'a mut State<'h, B>,
    buffer: Buf<'i, 'o>,
}

impl<B: Block, const OPEN: bool> Kernel<B> for Blocks<'_, '_, '_, '_, B, OPEN> {
    #[inline(always)]
    fn run(self, f: impl Compress<B>, key: &B) {
        let Self { masks, state, mut buffer } = self;
        let (mut chain, mut mask, mut waiting) = (f.chain(state.chain), state.mask, state.waiting);
        while buffer.len() >= B::LEN {
            state.calls += 1;
            mask = mask ^ *masks.steps.difference(state.calls);
            // j is 0 with a block of the header, and 1 without.
            let tweak = mask ^ if state.header.is_empty() { masks.l } else { state.header.next_block() };
            chain = f.compress(key, chain, tweak, waiting);

            let mut block = take(&mut buffer, B::LEN);
            let input = B::padded(block.get_in());
            let output = input ^ f.block(chain);
            block.get_out().copy_from_slice(output.to_bytes().as_ref());
            waiting = if OPEN { output } else { input };
        }
        (state.chain, state.mask, state.waiting) = (f.block(chain), mask, waiting);
    }
}

/// Call ℓ + 1, and one for each block of A*.
struct LastCalls<'a, 'h, B: Block> {
    masks: &'a Masks<B>,
    state: &'a mut State<'h, B>,
    has_tail: bool,
}

impl<B: Block> Kernel<B> for LastCalls<'_, '_, B> {
    #[inline(always)]
    fn run(self, f: impl Compress<B>, key: &B) {
        let Self { masks, state: State { calls, chain: tag, mask, waiting, header }, has_tail } = self;
        let (has_message, has_header) = (*calls > 0, !header.is_empty());
        let mut x = if has_header { header.next_block() } else { B::default() };
        let case = match (has_message, has_header) {
            (false, false) => 3,
            (true, false) => 8,
            (true, true) if header.is_empty() => 4,
            _ => 12,
        };
        let twice_l = masks.l.double();
        let mut inner = if has_message { B::default() } else { twice_l };
        let (mut chain, mut y) = (f.chain(*tag), *waiting);
        loop {
            *calls += 1;
            *mask = *mask ^ *masks.steps.difference(*calls);
            let is_last = header.is_empty();
            if is_last {
                inner = masks.l.times(case + u64::from(has_tail) + 2 * u64::from(header.was_short));
            }
            chain = f.compress(key, chain, x ^ *mask ^ inner, y);
            if is_last {
                break;
            }
            // Only the first short half of a block of A* gets the padding.
            (x, inner) = (header.next_block(), twice_l);
            y = if header.was_short { B::default() } else { header.next_block() };
        }
        *tag = f.block(chain);
    }
}

impl<F: Function> Mode for Chain<F> {
    type State<'a> = State<'a, F::Block>;
    type Tag = <F::Block as Block>::Bytes;
    const MAX_MESSAGE: u64 = 1 << 50;

    fn start<'a>(&self, nonce: &[u8], header: &'a [u8]) -> Self::State<'a> {
        self.start_with(nonce, Header::whole(header))
    }
}

impl<F: Function> Crypt for Chain<F> {
    fn seal(&self, state: &mut Self::State<'_>, buffer: Buf<'_, '_>) -> Self::Tag {
        self.finish(state, Direction::Seal, buffer).to_bytes()
    }

    fn open(&self, state: &mut Self::State<'_>, buffer: Buf<'_, '_>, _: &[u8]) -> Self::Tag {
        self.finish(state, Direction::Open, buffer).to_bytes()
    }
}

impl<F: Function> OnePass for Chain<F> {
    type Chunk = <F::Block as Block>::Bytes;
    const HOLDS_LAST: bool = false;

    fn chunks(&self, state: &mut Self::State<'_>, direction: Direction, buffer: Buf<'_, '_>) {
        let masks = &self.masks;
        match direction {
            Direction::Seal => self.function.run(Blocks::<_, false> { masks, state, buffer }),
            Direction::Open => self.function.run(Blocks::<_, true> { masks, state, buffer }),
        }
    }
}
