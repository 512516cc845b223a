//! One large message on several threads.

use crate::{
    Buf, Chunk, Direction, Dit, InOnePass, InTwoPasses, Mode, OnePass, Secret, Seek, TwoPass,
    message::{Message, Start},
    one_call::{check_lengths, truncate},
    verdict::{self, refuse},
};
use aead::{Result, Tag, inout::InOutBuf};
use cpu::{Depth, SendBuf, without_residue};

/// The pool's threads outlive the key, and its drop cannot reach their stacks. No mode's single message goes deeper.
const DEPTH_OF_SHARE: Depth = Depth::Deep;

/// Below this, waking a thread costs about as much as the work that it would get.
const SMALLEST_SHARE: usize = 256 << 10;

/// Shares are multiples of this many chunks, so that each starts on a kernel's widest batch.
const CHUNKS_A_STEP: usize = 64;

/// The AEADs that have [`Message::par_encrypt`] and [`Message::par_decrypt`]: OPP, MRO, OCB3, GOCB, PAEAD, DAE,
/// DAEAD and LAE2, over any block cipher that is `Sync`.
pub trait Parallel: Start<Mode: Threaded> {}

impl<S: Start<Mode: Threaded>> Parallel for S {}

impl<S: Parallel> Message<'_, S> {
    /// As [`encrypt`](Self::encrypt), on the threads of the current `rayon` pool. A message under 512 KiB stays on the
    /// calling thread.
    ///
    /// # Errors
    /// The message is too long. The buffer is unchanged.
    pub fn par_encrypt(mut self, buffer: InOutBuf<'_, '_, u8>) -> Result<Tag<S>> {
        let _dit = Dit::set();
        check_lengths::<S::Mode>(0, buffer.len())?;
        let (mode, state) = &mut *self.0;
        Ok(truncate(PassesOf::<S>::seal(mode, state, buffer)))
    }

    /// As [`decrypt`](Self::decrypt), on the threads of the current `rayon` pool.
    ///
    /// # Errors
    /// The tag is wrong, or the message too long. The output then holds the ciphertext.
    pub fn par_decrypt(mut self, buffer: InOutBuf<'_, '_, u8>, tag: &Tag<S>) -> Result<()> {
        if check_lengths::<S::Mode>(0, buffer.len()).is_err() {
            return Err(refuse(buffer));
        }
        let (mode, state) = &mut *self.0;
        let mut restarted = Secret::new(state.clone());
        verdict::open_or_restore(
            buffer,
            tag,
            |buffer| PassesOf::<S>::open(mode, state, buffer, tag),
            |plaintext| PassesOf::<S>::restore(mode, &mut restarted, plaintext, tag),
        )
    }
}

type PassesOf<S> = <<S as Start>::Mode as Seek>::Passes;

pub trait Threaded: Seek<Passes: Passes<Self>> + Sync + Sized {}

impl<M: Seek<Passes: Passes<M>> + Sync> Threaded for M {}

/// [`Crypt`](crate::Crypt)'s methods, on threads.
pub trait Passes<M: Mode> {
    fn seal(mode: &M, state: &mut M::State<'_>, buffer: Buf<'_, '_>) -> M::Tag;
    fn open(mode: &M, state: &mut M::State<'_>, buffer: Buf<'_, '_>, tag: &[u8]) -> M::Tag;
    fn restore(mode: &M, state: &mut M::State<'_>, plaintext: &mut [u8], tag: &[u8]);
}

impl<M: OnePass + Seek + Sync> Passes<M> for InOnePass {
    fn seal(mode: &M, state: &mut M::State<'_>, buffer: Buf<'_, '_>) -> M::Tag {
        let rest = crypt_chunks(mode, state, Direction::Seal, buffer);
        mode.seal(state, rest)
    }

    fn open(mode: &M, state: &mut M::State<'_>, buffer: Buf<'_, '_>, tag: &[u8]) -> M::Tag {
        let rest = crypt_chunks(mode, state, Direction::Open, buffer);
        mode.open(state, rest, tag)
    }

    fn restore(mode: &M, state: &mut M::State<'_>, plaintext: &mut [u8], _: &[u8]) {
        Self::seal(mode, state, plaintext.into());
    }
}

impl<M: TwoPass + Seek + Sync> Passes<M> for InTwoPasses {
    fn seal(mode: &M, state: &mut M::State<'_>, buffer: Buf<'_, '_>) -> M::Tag {
        let tag = authenticate(mode, state, buffer.get_in());
        stream(mode, state, Direction::Seal, tag.as_ref(), buffer);
        tag
    }

    fn open(mode: &M, state: &mut M::State<'_>, mut buffer: Buf<'_, '_>, tag: &[u8]) -> M::Tag {
        stream(mode, state, Direction::Open, tag, buffer.reborrow());
        authenticate(mode, state, buffer.get_out())
    }

    fn restore(mode: &M, state: &mut M::State<'_>, plaintext: &mut [u8], tag: &[u8]) {
        stream(mode, state, Direction::Seal, tag, plaintext.into());
    }
}

/// Processes all the chunks but the last, which it returns.
fn crypt_chunks<'i, 'o, M: OnePass + Seek + Sync>(
    mode: &M,
    state: &mut M::State<'_>,
    direction: Direction,
    buffer: Buf<'i, 'o>,
) -> Buf<'i, 'o> {
    let len = all_but_last::<M::Chunk>(buffer.len());
    let (chunks, rest) = buffer.split_at(len);
    let work = |state: &mut M::State<'_>, share: SendBuf<'_, '_>| mode.chunks(state, direction, share.0);
    accumulate(mode, state, SendBuf(chunks), Shares::of::<M::Chunk>(len), &work);
    rest
}

fn authenticate<M: TwoPass + Seek + Sync>(mode: &M, state: &mut M::State<'_>, message: &[u8]) -> M::Tag {
    let message = &message[mode.align(state, message)..];
    let (chunks, rest) = message.split_at(all_but_last::<M::Chunk>(message.len()));
    accumulate(mode, state, chunks, Shares::of::<M::Chunk>(chunks.len()), &|state, share| {
        mode.absorb(state, share)
    });
    mode.tag(state, rest)
}

fn stream<M: TwoPass + Sync>(
    mode: &M,
    state: &M::State<'_>,
    direction: Direction,
    tag: &[u8],
    buffer: Buf<'_, '_>,
) {
    fn from(offset: u64, data: SendBuf<'_, '_>, shares: Shares, work: &(impl Fn(u64, Buf<'_, '_>) + Sync)) {
        // Each thread has its own bit.
        let _dit = Dit::set();
        let Some(middle) = shares.middle(data.len()) else { return work(offset, data.0) };
        let (left, right) = data.split(middle);
        rayon::join(
            || from(offset, left, shares, work),
            || from(offset + middle as u64, right, shares, work),
        );
    }
    let shares = Shares::of::<M::Chunk>(buffer.len());
    from(0, SendBuf(buffer), shares, &|offset, share| {
        without_residue(DEPTH_OF_SHARE, || mode.stream(state, direction, tag, offset, share))
    });
}

fn all_but_last<C: Chunk>(len: usize) -> usize {
    len.saturating_sub(1) / C::LEN * C::LEN
}

/// Halves `data` until each share has a state of its own, and joins the states again.
fn accumulate<'a, M: Seek + Sync, D: Data>(
    mode: &M,
    state: &mut M::State<'a>,
    data: D,
    shares: Shares,
    work: &(impl Fn(&mut M::State<'a>, D) + Sync),
) {
    // Any thread may run this, and forking and joining handle masks too.
    without_residue(DEPTH_OF_SHARE, || {
        let Some(middle) = shares.middle(data.len()) else { return work(state, data) };
        let (left, right) = data.split(middle);
        let mut fork = Secret::new(mode.fork(state, middle as u64));
        rayon::join(
            || accumulate(mode, state, left, shares, work),
            || accumulate(mode, &mut fork, right, shares, work),
        );
        mode.join(state, &fork);
    });
}

/// How finely a pass is divided.
#[derive(Clone, Copy)]
struct Shares {
    smallest: usize,
    step: usize,
}

impl Shares {
    /// Several shares for each thread, so that one slow thread does not hold up the rest.
    fn of<C: Chunk>(len: usize) -> Self {
        // Asking for the thread count starts the pool, which a small message must not do.
        let fair = if len < 2 * SMALLEST_SHARE { 0 } else { len / (8 * rayon::current_num_threads()) };
        Self { smallest: fair.max(SMALLEST_SHARE), step: CHUNKS_A_STEP * C::LEN }
    }

    fn middle(self, len: usize) -> Option<usize> {
        (len / 2 >= self.smallest).then_some(len / 2 / self.step * self.step)
    }
}

trait Data: Send + Sized {
    fn len(&self) -> usize;
    fn split(self, middle: usize) -> (Self, Self);
}

impl Data for &[u8] {
    fn len(&self) -> usize {
        <[u8]>::len(self)
    }

    fn split(self, middle: usize) -> (Self, Self) {
        self.split_at(middle)
    }
}

impl Data for SendBuf<'_, '_> {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn split(self, middle: usize) -> (Self, Self) {
        let (left, right) = self.0.split_at(middle);
        (SendBuf(left), SendBuf(right))
    }
}
