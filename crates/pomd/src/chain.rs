//! The mode, on any back end: `docs/spec/pomd.md`, "The chain". It is one chain of calls,
//! H_i = F(H_(i-1) ^ X ^ Δ(i, j), Y).
//!
//! Call i gives block i of the message its stream, and absorbs block i - 1 as its Y. A call's j depends on whether it
//! is the last, so the call that absorbs a block waits for whatever comes next.

use crate::{
    backend::Compress,
    block::{PomdBlock, Size},
    header::Header,
    masks::Multiples,
};
use cpu::bytes::take;
use mode::{Buf, Direction, Job};

/// The values of j, which keep the kinds of call apart.
mod j {
    /// A call within the message, with a block of A' as its X.
    pub const WITH_HEADER: u8 = 0;
    /// A call within the message, after A has run out.
    pub const WITHOUT_HEADER: u8 = 1;
    /// A call that absorbs only associated data.
    pub const HEADER_ONLY: u8 = 2;

    /// The last call, when A and M are both empty.
    pub const LAST_OF_NOTHING: u8 = 3;
    /// The last call, when A ends in it and so does M.
    pub const LAST_OF_BOTH: u8 = 4;
    /// The last call, when A ended before M.
    pub const LAST_OF_MESSAGE: u8 = 8;
    /// The last call, when M ended before A or is empty.
    pub const LAST_OF_HEADER: u8 = 12;

    /// Added to those three if M's last block is short.
    pub const SHORT_MESSAGE: u8 = 1;
    /// Added if A's last block is short.
    pub const SHORT_HEADER: u8 = 2;
}

/// What comes from the key and the tag's length.
#[derive(Clone)]
pub struct Constants<S> {
    multiples: Multiples<S>,
    /// 8t, the first call's Y.
    tag_bits: PomdBlock<S>,
}

impl<S: Size> Constants<S> {
    #[inline(always)]
    pub fn new(f: impl Compress<S>, tag_len: usize) -> Self {
        let mut tag_bits = PomdBlock::<S>::ZERO;
        tag_bits.0.as_mut()[S::LEN - 2..].copy_from_slice(&(8 * tag_len as u16).to_be_bytes());
        Self { multiples: Multiples::new(call_once(f, PomdBlock::ZERO)), tag_bits }
    }
}

/// F(`chain`, zeros).
#[inline(always)]
fn call_once<S: Size>(f: impl Compress<S>, chain: PomdBlock<S>) -> PomdBlock<S> {
    PomdBlock(f.bytes(f.compress(f.chain(chain.0), S::ZERO, S::ZERO)))
}

/// C_i = M_i ^ H_i, on a whole block. Returns M_i.
#[inline(always)]
pub fn crypt_block<S: Size>(
    direction: Direction,
    stream: PomdBlock<S>,
    mut block: Buf<'_, '_>,
) -> PomdBlock<S> {
    let input = PomdBlock::padded(block.get_in());
    let output = input ^ stream;
    output.write(block.get_out());
    if direction == Direction::Seal { input } else { output }
}

/// What one call takes, besides the chain.
pub struct Call<S> {
    /// X ^ Δ(i, j).
    pub tweak: PomdBlock<S>,
    /// Y.
    pub input: PomdBlock<S>,
}

/// A message in progress.
#[derive(Clone)]
pub struct State<'a, S> {
    /// i, the calls so far.
    pub calls: u64,
    /// H_i.
    pub chain: PomdBlock<S>,
    /// Δ(i, 0).
    pub mask: PomdBlock<S>,
    /// The next call's Y, until the message has been absorbed.
    pub waiting: Option<PomdBlock<S>>,
    has_short_message: bool,
    header: Header<'a>,
}

/// Seals or opens a whole message, and returns its tag.
#[inline(always)]
pub fn whole<S: Size>(
    f: impl Compress<S>,
    constants: &Constants<S>,
    direction: Direction,
    job: &mut Job<'_>,
) -> S {
    let mut state = State::start(f, constants, job.nonce, Header::whole(job.header));
    state.crypt(f, constants, direction, job.buffer.reborrow());
    state.close(f, constants)
}

impl<'a, S: Size> State<'a, S> {
    #[inline(always)]
    pub fn start(f: impl Compress<S>, constants: &Constants<S>, nonce: &[u8], header: Header<'a>) -> Self {
        Self::new(constants, call_once(f, PomdBlock::padded(nonce)), header)
    }

    /// From Δ(0, 0) = F(pad(N), zeros).
    #[inline(always)]
    pub fn new(constants: &Constants<S>, mask: PomdBlock<S>, header: Header<'a>) -> Self {
        let waiting = Some(constants.tag_bits);
        Self { calls: 0, chain: PomdBlock::ZERO, mask, waiting, has_short_message: false, header }
    }

    /// Blocks of the message, of which only its last may be short.
    #[inline(always)]
    pub fn crypt(
        &mut self,
        f: impl Compress<S>,
        constants: &Constants<S>,
        direction: Direction,
        mut buffer: Buf<'_, '_>,
    ) {
        let mut chain = f.chain(self.chain.0);
        while !buffer.is_empty() {
            let Call { tweak, input } = self.stream_call(constants);
            chain = f.compress(chain, tweak.0, input.0);
            self.apply_stream(direction, PomdBlock(f.bytes(chain)), &mut buffer);
        }
        self.chain = PomdBlock(f.bytes(chain));
    }

    /// The calls that follow the message. Returns the tag.
    #[inline(always)]
    pub fn close(&mut self, f: impl Compress<S>, constants: &Constants<S>) -> S {
        let mut chain = f.chain(self.chain.0);
        while !self.is_closed() {
            let Call { tweak, input } = self.closing_call(constants);
            chain = f.compress(chain, tweak.0, input.0);
        }
        f.bytes(chain)
    }

    /// Calls 1 to ℓ, each of which gives the next block of the message its stream.
    #[inline(always)]
    pub fn stream_call(&mut self, constants: &Constants<S>) -> Call<S> {
        let with_j = if self.header.is_empty() {
            constants.multiples.times(j::WITHOUT_HEADER)
        } else {
            self.header.next_block() ^ constants.multiples.times(j::WITH_HEADER)
        };
        Call {
            tweak: self.next_mask(constants) ^ with_j,
            input: self.waiting.expect("the message has not ended"),
        }
    }

    /// C_i = M_i ^ H_i, on the first block of `buffer`, which it removes.
    #[inline(always)]
    pub fn apply_stream(&mut self, direction: Direction, stream: PomdBlock<S>, buffer: &mut Buf<'_, '_>) {
        if buffer.len() >= S::LEN {
            self.waiting = Some(crypt_block(direction, stream, take(buffer, S::LEN)));
        } else {
            let mut tail = take(buffer, buffer.len());
            let input = PomdBlock::padded(tail.get_in());
            (input ^ stream).write(tail.get_out());
            self.waiting =
                Some(if direction == Direction::Seal { input } else { PomdBlock::padded(tail.get_out()) });
            self.has_short_message = true;
        }
    }

    /// How many of its next calls are *plain*: with j = 1, and a whole block of the `len` bytes that remain.
    #[inline(always)]
    pub fn plain_calls_ahead(&self, len: usize) -> usize {
        if self.header.is_empty() { len / S::LEN } else { 0 }
    }

    /// A stand-in that has made as many calls, s, but whose Δ(s, 0) is zero.
    ///
    /// From call s on, Δ(i, 1) ^ Δ(s, 0) is a multiple of L with no nonce in it. So the stand-in's tweaks serve every
    /// message that has come this far, each of which adds its own Δ(s, 0).
    #[inline(always)]
    pub fn pacer(&self) -> State<'static, S> {
        State {
            calls: self.calls,
            chain: PomdBlock::ZERO,
            mask: PomdBlock::ZERO,
            waiting: Some(PomdBlock::ZERO),
            has_short_message: false,
            header: Header::whole(&[]),
        }
    }

    /// Counts the calls that `pacer` has made as its own, and moves the mask on from Δ(s, 0).
    #[inline(always)]
    pub fn catch_up(&mut self, pacer: &State<'_, S>) {
        self.calls = pacer.calls;
        self.mask = self.mask ^ pacer.mask;
    }

    /// Whether the last call has been made.
    #[inline(always)]
    pub fn is_closed(&self) -> bool {
        self.waiting.is_none() && self.header.is_empty()
    }

    /// Call ℓ + 1, which absorbs the message's last block, and then one for each block of A*.
    #[inline(always)]
    pub fn closing_call(&mut self, constants: &Constants<S>) -> Call<S> {
        let has_header = !self.header.is_empty();
        let x = if has_header { self.header.next_block() } else { PomdBlock::ZERO };
        let ends_message = self.waiting.is_some() && self.calls > 0;
        let input = match self.waiting.take() {
            Some(waiting) => waiting,
            // A block of A* has two halves, and only the first that is short gets the padding.
            None if self.header.was_short => PomdBlock::ZERO,
            None => self.header.next_block(),
        };

        let j = if self.header.is_empty() {
            let case = match (ends_message, has_header) {
                (false, false) => j::LAST_OF_NOTHING,
                (true, true) => j::LAST_OF_BOTH,
                (true, false) => j::LAST_OF_MESSAGE,
                (false, true) => j::LAST_OF_HEADER,
            };
            case + j::SHORT_MESSAGE * u8::from(self.has_short_message)
                + j::SHORT_HEADER * u8::from(self.header.was_short)
        } else if ends_message {
            j::WITH_HEADER
        } else {
            j::HEADER_ONLY
        };
        Call { tweak: x ^ self.next_mask(constants) ^ constants.multiples.times(j), input }
    }

    /// Counts a call, and returns its Δ(i, 0).
    #[inline(always)]
    fn next_mask(&mut self, constants: &Constants<S>) -> PomdBlock<S> {
        self.calls += 1;
        self.mask = self.mask ^ constants.multiples.step(self.calls);
        self.mask
    }
}
