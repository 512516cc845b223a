//! PAEAD1 and PAEAD2, which differ in the direction of the cipher on the middle blocks.

use crate::auth::{MAX_LEN, Run, Seed};
use lanes::{
    aes::{
        Block, Cipher, Engine, Forward, Invertible, Keyed,
        kernels::masked_crypt,
        tower::{Powers, double},
    },
    bytes::take,
    with_cipher,
};
use masking::Field;
use mode::{Buf, Crypt, Direction, HeaderFirst, InOnePass, Mode, OnePass, Origin, Seek};

#[derive(Clone)]
pub struct Encryption<C, F, const SECOND: bool> {
    pub(crate) cipher: Keyed<C>,
    pub(crate) constants: Constants<F, SECOND>,
}

/// What comes from the key and fStr. Its methods do not name the cipher's type, so each is compiled once for a field.
#[derive(Clone)]
pub struct Constants<F, const SECOND: bool> {
    delta1: Block,
    /// From δ0.
    header_seed: Seed<F>,
}

#[derive(Clone)]
pub struct State {
    /// Γ_i, for the next block i.
    mask: Block,
    sum: Block,
    header: Run,
    header_tag: Block,
}

impl<F: Field, const SECOND: bool> Constants<F, SECOND> {
    pub(crate) fn new(engine: Engine<'_>, fstr: Block) -> Self {
        let delta0 = with_cipher!(engine, |cipher| cipher.encrypt(fstr));
        Self { delta1: Block::from_le(F::double(delta0.le())), header_seed: Seed::new(engine, delta0) }
    }

    /// Γ_1.
    #[inline(always)]
    fn first_mask<C: Cipher>(&self, cipher: C, nonce: &[u8]) -> Block {
        double::<F, C>(cipher, cipher.encrypt(Block::filled(&nonce[..16]) ^ self.delta1))
    }

    #[inline(always)]
    fn start(&self, engine: Engine<'_>, nonce: &[u8]) -> State {
        self.state_at(with_cipher!(engine, |cipher| self.first_mask(cipher, nonce)))
    }

    #[inline(always)]
    fn state_at(&self, mask: Block) -> State {
        State { mask, sum: Block::ZERO, header: self.header_seed.start(), header_tag: Block::ZERO }
    }

    /// The state after a vector of headers, whose number and lengths have been checked.
    #[inline(always)]
    pub(crate) fn start_with_headers(&self, engine: Engine<'_>, nonce: &[u8], headers: &[&[u8]]) -> State {
        let mut state = self.start(engine, nonce);
        if !headers.is_empty() {
            let sum = self.header_seed.sum_strings(engine, 1, headers);
            state.header_tag = with_cipher!(engine, |cipher| self.header_seed.close_vector(cipher, sum));
        }
        state
    }

    /// Whole middle blocks; or, at the end, the rest of the message, for which it returns the tag.
    #[inline(always)]
    pub(crate) fn crypt<const OPEN: bool>(
        &self,
        engine: Engine<'_>,
        origin: Origin<'_, State>,
        mut buffer: Buf<'_, '_>,
        is_end: bool,
    ) -> [u8; 16] {
        with_cipher!(engine, |cipher| {
            let mut state = match &origin {
                Origin::Nonce(nonce) => self.state_at(self.first_mask(cipher, nonce)),
                Origin::State(state) => State::clone(state),
            };
            let middle = buffer.len().saturating_sub(is_end.into()) & !15;
            if middle > 0 {
                let (masks, blocks) =
                    (&mut Powers::<F, _>::new(cipher, state.mask), take(&mut buffer, middle));
                state.sum ^= match (SECOND, OPEN) {
                    (false, false) => masked_crypt::<_, false, true>(cipher, masks, blocks),
                    (false, true) => masked_crypt::<_, true, false>(cipher, masks, blocks),
                    (true, false) => masked_crypt::<_, true, true>(cipher, masks, blocks),
                    (true, true) => masked_crypt::<_, false, false>(cipher, masks, blocks),
                };
                state.mask = masks.next_mask();
            }
            if is_end {
                return self.last_block::<_, OPEN>(cipher, &state, buffer).bytes();
            }
            if let Origin::State(stored) = origin {
                (stored.mask, stored.sum) = (state.mask, state.sum);
            }
            [0; 16]
        })
    }

    #[inline(always)]
    fn last_block<C: Cipher, const OPEN: bool>(
        &self,
        cipher: C,
        state: &State,
        mut last: Buf<'_, '_>,
    ) -> Block {
        let stream = cipher.encrypt(Block::from_be(8 * last.len() as u128) ^ state.mask);
        let input = Block::filled(last.get_in());
        let output = input ^ stream;
        output.write(last.get_out());
        let ciphertext = if OPEN { input } else { output.truncated(last.len()) };
        let sum = state.sum ^ double::<F, C>(cipher, state.mask) ^ self.delta1 ^ ciphertext ^ stream;
        cipher.encrypt(sum) ^ state.header_tag
    }
}

impl<C: Forward, F: Field, const SECOND: bool> Mode for Encryption<C, F, SECOND> {
    type State<'a> = State;
    type Tag = [u8; 16];
    const MAX_MESSAGE: u64 = MAX_LEN;

    #[inline(always)]
    fn start(&self, nonce: &[u8], header: &[u8]) -> State {
        let mut state = self.start_header(nonce, 0);
        self.header_end(&mut state, header);
        state
    }
}

impl<C: Forward, F: Field, const SECOND: bool> HeaderFirst for Encryption<C, F, SECOND> {
    type HeaderChunk = [u8; 16];

    #[inline(always)]
    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        self.constants.start(self.cipher.forward(), nonce)
    }

    fn header_chunks(&self, state: &mut State, chunks: &[u8]) {
        self.constants.header_seed.absorb(self.cipher.forward(), &mut state.header, chunks);
    }

    #[inline(always)]
    fn header_end(&self, state: &mut State, rest: &[u8]) {
        if !rest.is_empty() {
            state.header_tag = self.constants.header_seed.finish(self.cipher.forward(), &state.header, rest);
        }
    }
}

impl<C: Invertible, F: Field, const SECOND: bool> Crypt for Encryption<C, F, SECOND> {
    #[inline(always)]
    fn seal(&self, state: &mut State, buffer: Buf<'_, '_>) -> [u8; 16] {
        self.constants.crypt::<false>(self.cipher.both(), Origin::State(state), buffer, true)
    }

    #[inline(always)]
    fn open(&self, state: &mut State, buffer: Buf<'_, '_>, _: &[u8]) -> [u8; 16] {
        self.constants.crypt::<true>(self.cipher.both(), Origin::State(state), buffer, true)
    }

    #[inline(always)]
    fn shortcut(&self, direction: Direction, nonce: &[u8], buffer: Buf<'_, '_>) -> Option<[u8; 16]> {
        let (engine, origin) = (self.cipher.both(), Origin::Nonce(nonce));
        Some(match direction {
            Direction::Seal => self.constants.crypt::<false>(engine, origin, buffer, true),
            Direction::Open => self.constants.crypt::<true>(engine, origin, buffer, true),
        })
    }
}

impl<C: Invertible, F: Field, const SECOND: bool> OnePass for Encryption<C, F, SECOND> {
    type Chunk = [u8; 16];
    const HOLDS_LAST: bool = true;

    #[inline(always)]
    fn chunks(&self, state: &mut State, direction: Direction, chunks: Buf<'_, '_>) {
        match direction {
            Direction::Seal => {
                self.constants.crypt::<false>(self.cipher.both(), Origin::State(state), chunks, false)
            }
            Direction::Open => {
                self.constants.crypt::<true>(self.cipher.both(), Origin::State(state), chunks, false)
            }
        };
    }
}

impl<C: Invertible, F: Field, const SECOND: bool> Seek for Encryption<C, F, SECOND> {
    type Passes = InOnePass;

    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a> {
        State { mask: Block::from_le(F::jump(state.mask.le(), bytes / 16)), sum: Block::ZERO, ..*state }
    }

    fn join(&self, state: &mut State, fork: &State) {
        state.mask = fork.mask;
        state.sum ^= fork.sum;
    }
}
