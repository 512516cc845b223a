//! The mode, over any mask generator.

use crate::generator::{Generator, Part, TAG, TAG_AFTER_TAIL, TAIL};
use lanes::{
    aes::{
        Block, Cipher, Engine, Forward, Invertible, Keyed,
        kernels::{masked_crypt, masked_sum},
    },
    bytes::take,
    with_cipher,
};
use mode::{Buf, Crypt, Direction, HeaderFirst, InOnePass, Mode, OnePass, Origin, Seek};

#[derive(Clone)]
pub struct OffsetCodebook<C, G> {
    cipher: Keyed<C>,
    generator: G,
}

#[derive(Clone)]
pub struct State<G: Generator> {
    cursor: G::Cursor,
    /// The whole blocks so far: of the header, and then of the message.
    done: u64,
    auth: Block,
    /// The XOR of the plaintext's blocks, its padded tail included.
    sum: Block,
    has_tail: bool,
}

impl<G: Generator> State<G> {
    #[inline(always)]
    fn new<C: Cipher>(cipher: C, generator: &G, nonce: &[u8]) -> Self {
        let cursor = generator.start(cipher, nonce);
        Self { cursor, done: 0, auth: Block::ZERO, sum: Block::ZERO, has_tail: false }
    }

    /// Whole blocks of the header, and then its tail if there is one.
    #[inline(always)]
    fn absorb<C: Cipher>(&mut self, cipher: C, generator: &G, header: &[u8]) {
        let (blocks, tail) = header.split_at(header.len() & !15);
        self.auth ^= masked_sum(
            cipher,
            &mut generator.masks(cipher, &mut self.cursor, Part::Header, self.done),
            blocks,
        );
        self.done += blocks.len() as u64 / 16;
        if !tail.is_empty() {
            let mask = generator.mask(cipher, &mut self.cursor, Part::Header, self.done, TAIL);
            self.auth ^= cipher.encrypt(Block::padded(tail) ^ mask);
        }
    }

    /// Whole blocks of the message, and then its tail if there is one.
    #[inline(always)]
    fn crypt<C: Cipher, const OPEN: bool>(&mut self, cipher: C, generator: &G, mut buffer: Buf<'_, '_>) {
        let whole = buffer.len() & !15;
        {
            let masks = &mut generator.masks(cipher, &mut self.cursor, Part::Message, self.done);
            let blocks = take(&mut buffer, whole);
            self.sum ^= match OPEN {
                false => masked_crypt::<C, false, true>(cipher, masks, blocks),
                true => masked_crypt::<C, true, false>(cipher, masks, blocks),
            };
        }
        self.done += whole as u64 / 16;
        if !buffer.is_empty() {
            let stream =
                cipher.encrypt(generator.mask(cipher, &mut self.cursor, Part::Message, self.done, TAIL));
            let input = Block::filled(buffer.get_in());
            let output = input ^ stream;
            output.write(buffer.get_out());
            self.sum ^=
                if OPEN { output.truncated(buffer.len()) } else { input } ^ Block::padding(buffer.len());
            self.has_tail = true;
        }
    }

    #[inline(always)]
    fn tag<C: Cipher>(&mut self, cipher: C, generator: &G) -> [u8; 16] {
        let role = if self.has_tail { TAG_AFTER_TAIL } else { TAG };
        let mask = generator.mask(cipher, &mut self.cursor, Part::Message, self.done, role);
        (cipher.encrypt(self.sum ^ mask) ^ self.auth).bytes()
    }
}

/// The ways into the kernels. They do not name the cipher's type, so each is compiled once for a generator.
struct Kernels<'a, G>(Engine<'a>, &'a G);

impl<G: Generator> Kernels<'_, G> {
    #[inline(always)]
    fn generator(engine: Engine<'_>, tag_len: usize) -> G {
        with_cipher!(engine, |cipher| G::new(cipher, tag_len))
    }

    #[inline(always)]
    fn start(self, nonce: &[u8]) -> State<G> {
        with_cipher!(self.0, |cipher| State::new(cipher, self.1, nonce))
    }

    #[inline(always)]
    fn absorb(self, state: &mut State<G>, header: &[u8]) {
        with_cipher!(self.0, |cipher| state.absorb(cipher, self.1, header));
    }

    /// Also returns the tag, if this is the end.
    #[inline(always)]
    fn crypt<const OPEN: bool>(
        self,
        origin: Origin<'_, State<G>>,
        buffer: Buf<'_, '_>,
        is_end: bool,
    ) -> [u8; 16] {
        with_cipher!(self.0, |cipher| {
            let mut state = match &origin {
                Origin::Nonce(nonce) => State::new(cipher, self.1, nonce),
                Origin::State(state) => State::clone(state),
            };
            state.crypt::<_, OPEN>(cipher, self.1, buffer);
            if is_end {
                return state.tag(cipher, self.1);
            }
            if let Origin::State(stored) = origin {
                *stored = state;
            }
            [0; 16]
        })
    }
}

impl<C: Forward, G: Generator> OffsetCodebook<C, G> {
    #[inline(always)]
    pub(crate) fn new(cipher: Keyed<C>, tag_len: usize) -> Self {
        Self { generator: Kernels::generator(cipher.forward(), tag_len), cipher }
    }

    #[inline(always)]
    fn forward(&self) -> Kernels<'_, G> {
        Kernels(self.cipher.forward(), &self.generator)
    }

    /// [`Crypt::seal`], which needs only the forward direction.
    #[inline(always)]
    pub(crate) fn seal_forward(&self, state: &mut State<G>, buffer: Buf<'_, '_>) -> [u8; 16] {
        self.forward().crypt::<false>(Origin::State(state), buffer, true)
    }
}

impl<C: Invertible, G: Generator> OffsetCodebook<C, G> {
    #[inline(always)]
    fn decrypt(&self, state: &mut State<G>, buffer: Buf<'_, '_>, is_end: bool) -> [u8; 16] {
        Kernels(self.cipher.both(), &self.generator).crypt::<true>(Origin::State(state), buffer, is_end)
    }

    /// Decrypts a checked range of a message, in any order, into the checksum.
    #[cfg(feature = "hazmat")]
    pub(crate) fn open_range(&self, state: &mut State<G>, offset: u64, range: &mut [u8]) {
        state.done = offset / 16;
        self.decrypt(state, range.into(), false);
    }

    /// The tag, once each range has been decrypted exactly once.
    #[cfg(feature = "hazmat")]
    pub(crate) fn tag_of_ranges(&self, state: &mut State<G>, message_len: u64) -> [u8; 16] {
        state.done = message_len / 16;
        self.decrypt(state, (&mut [][..]).into(), true)
    }
}

impl<C: Forward, G: Generator> Mode for OffsetCodebook<C, G> {
    type State<'a> = State<G>;
    type Tag = [u8; 16];
    const MAX_MESSAGE: u64 = G::MAX_LEN;

    #[inline(always)]
    fn start(&self, nonce: &[u8], header: &[u8]) -> State<G> {
        let mut state = self.forward().start(nonce);
        self.header_end(&mut state, header);
        state
    }
}

impl<C: Forward, G: Generator> HeaderFirst for OffsetCodebook<C, G> {
    type HeaderChunk = [u8; 16];

    fn start_header<'a>(&self, nonce: &[u8], _: u64) -> Self::State<'a> {
        self.forward().start(nonce)
    }

    fn header_chunks(&self, state: &mut State<G>, chunks: &[u8]) {
        self.forward().absorb(state, chunks);
    }

    #[inline(always)]
    fn header_end(&self, state: &mut State<G>, rest: &[u8]) {
        if !rest.is_empty() {
            self.header_chunks(state, rest);
            state.done = 0;
        }
    }
}

impl<C: Invertible, G: Generator> Crypt for OffsetCodebook<C, G> {
    #[inline(always)]
    fn seal(&self, state: &mut State<G>, buffer: Buf<'_, '_>) -> [u8; 16] {
        self.seal_forward(state, buffer)
    }

    #[inline(always)]
    fn open(&self, state: &mut State<G>, buffer: Buf<'_, '_>, _: &[u8]) -> [u8; 16] {
        self.decrypt(state, buffer, true)
    }

    #[inline(always)]
    fn shortcut(&self, direction: Direction, nonce: &[u8], buffer: Buf<'_, '_>) -> Option<[u8; 16]> {
        let (kernels, origin) = (Kernels(self.cipher.both(), &self.generator), Origin::Nonce(nonce));
        Some(match direction {
            Direction::Seal => kernels.crypt::<false>(origin, buffer, true),
            Direction::Open => kernels.crypt::<true>(origin, buffer, true),
        })
    }
}

impl<C: Invertible, G: Generator> OnePass for OffsetCodebook<C, G> {
    type Chunk = [u8; 16];
    const HOLDS_LAST: bool = false;

    #[inline(always)]
    fn chunks(&self, state: &mut State<G>, direction: Direction, chunks: Buf<'_, '_>) {
        match direction {
            Direction::Seal => self.forward().crypt::<false>(Origin::State(state), chunks, false),
            Direction::Open => self.decrypt(state, chunks, false),
        };
    }
}

impl<C: Invertible, G: Generator> Seek for OffsetCodebook<C, G> {
    type Passes = InOnePass;

    #[inline(always)]
    fn fork<'a>(&self, state: &Self::State<'a>, bytes: u64) -> Self::State<'a> {
        State { done: state.done + bytes / 16, sum: Block::ZERO, ..state.clone() }
    }

    fn join(&self, state: &mut State<G>, fork: &State<G>) {
        state.done = fork.done;
        state.sum ^= fork.sum;
    }
}
