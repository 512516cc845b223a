//! Decryption out of sequence.

use crate::{Gocb, NonceSizes, TagSizes, entries::Entries, key::GocbKey};
use aead::{Error, Nonce, Result, Tag};
use aes_kernels::{BLOCK_LEN, Invertible};
use core::{error, fmt};
use mode::{Crypt, Direction, Mode, OnePass, Secret, one_call, staged::Start};

const MAX_RUNS: usize = 256;

/// Why a range is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RangeError {
    /// It does not start on a block boundary, or ends neither on one nor at the message's end.
    Misplaced,
    /// Some of it has come before.
    Repeated,
    /// It would make one separate run too many. Offer it again once a gap has closed.
    TooManyRuns,
}

impl fmt::Display for RangeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Misplaced => "the range is not on block boundaries within the message",
            Self::Repeated => "the range overlaps one that has already come",
            Self::TooManyRuns => "too many gaps are open",
        })
    }
}

impl error::Error for RangeError {}

/// The ranges that have come, sorted, with neighbours merged.
struct Runs {
    runs: [[u64; 2]; MAX_RUNS],
    len: usize,
}

impl Runs {
    fn insert(&mut self, mut start: u64, mut end: u64) -> core::result::Result<(), RangeError> {
        let runs = &self.runs[..self.len];
        let mut first = runs.partition_point(|run| run[1] <= start);
        let mut past = first;
        if runs.get(past).is_some_and(|next| next[0] < end) {
            return Err(RangeError::Repeated);
        }
        if first > 0 && runs[first - 1][1] == start {
            first -= 1;
            start = runs[first][0];
        }
        if runs.get(past).is_some_and(|next| next[0] == end) {
            end = runs[past][1];
            past += 1;
        }
        let len = self.len + 1 - (past - first);
        if len > MAX_RUNS {
            return Err(RangeError::TooManyRuns);
        }
        self.runs.copy_within(past..self.len, first + 1);
        self.runs[first] = [start, end];
        self.len = len;
        Ok(())
    }

    fn cover(&self, len: u64) -> bool {
        len == 0 || self.runs[..self.len] == [[0, len]]
    }
}

/// Decrypts one message's ranges in any order, as they arrive, and checks the tag once all have come.
///
/// Until [`finish`](Self::finish) succeeds the plaintext is **unverified**: do not act on it, and let nobody see it,
/// since that is enough to forge a tag. Whatever the message's length, it takes about 4 KiB, for up to
/// [`MAX_RUNS`](Self::MAX_RUNS) separate runs.
///
/// ```
/// use gocb::{AeadInOut, Aes128Ocb3, KeyInit, hazmat::Reassembler};
///
/// let (cipher, nonce) = (Aes128Ocb3::new(&[7; 16].into()), [1; 12].into());
/// let mut data = [42; 100];
/// let tag = cipher.encrypt_inout_detached(&nonce, b"header", data.as_mut_slice().into())?;
///
/// let mut message: Reassembler<Aes128Ocb3> = cipher.reassembler(&nonce, b"header", 100)?;
/// message.decrypt_unverified(64, &mut data[64..])?;
/// message.decrypt_unverified(0, &mut data[..64])?;
/// message.finish(&tag)?;
/// assert_eq!(data, [42; 100]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Reassembler<'a, S: Start>(Secret<Progress<'a, S::Mode>>);

struct Progress<'a, M: Mode> {
    key: &'a M,
    state: M::State<'a>,
    message_len: u64,
    received: Runs,
}

impl<C: Invertible, G: Entries, N: NonceSizes, T: TagSizes> Gocb<C, G, N, T> {
    /// Decrypts one message out of sequence. `message_len` excludes the tag. Behind `hazmat`.
    ///
    /// # Errors
    /// The message or the associated data is too long.
    pub fn reassembler(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        message_len: u64,
    ) -> Result<Reassembler<'_, Self>> {
        let _dit = mode::Dit::set();
        one_call::check_lengths::<GocbKey<C, G>>(associated_data.len(), 0)?;
        one_call::advance(message_len, 0, G::MAX_LEN)?;
        let state = mode::Begin::start(&*self.0, nonce, associated_data);
        let received = Runs { runs: [[0; 2]; MAX_RUNS], len: 0 };
        Ok(Reassembler(Secret::new(Progress { key: &*self.0, state, message_len, received })))
    }
}

impl<C: Invertible, G: Entries, N: NonceSizes, T: TagSizes> Reassembler<'_, Gocb<C, G, N, T>> {
    /// The most runs of received bytes that may stand apart at one time.
    pub const MAX_RUNS: usize = MAX_RUNS;

    /// Decrypts `buffer`, which is the ciphertext from byte `offset` on.
    ///
    /// # Errors
    /// See [`RangeError`]. Nothing changes, and the message can go on.
    pub fn decrypt_unverified(
        &mut self,
        offset: u64,
        buffer: &mut [u8],
    ) -> core::result::Result<(), RangeError> {
        let _dit = mode::Dit::set();
        let Progress { key, state, message_len, received } = &mut *self.0;
        mode::split_range::<GocbKey<C, G>>(offset, buffer, *message_len).or(Err(RangeError::Misplaced))?;
        if !buffer.is_empty() {
            received.insert(offset, offset + buffer.len() as u64)?;
            // The checksum is an XOR, so the order does not matter.
            state.done = offset / BLOCK_LEN as u64;
            key.chunks(state, Direction::Open, buffer.into());
        }
        Ok(())
    }

    /// Whether every byte has come.
    pub fn is_complete(&self) -> bool {
        self.0.received.cover(self.0.message_len)
    }

    /// Verifies the whole message.
    ///
    /// # Errors
    /// A range is missing, or the tag is wrong. Destroy all the plaintext.
    pub fn finish(mut self, tag: &Tag<Gocb<C, G, N, T>>) -> Result<()> {
        let _dit = mode::Dit::set();
        if !self.is_complete() {
            return Err(Error);
        }
        let Progress { key, state, message_len, .. } = &mut *self.0;
        state.done = *message_len / BLOCK_LEN as u64;
        one_call::verify(key.open(state, cpu::bytes::empty(), tag), tag)
    }
}

mode::opaque!(impl[S: Start] Reassembler<'_, S>, named "Reassembler");
