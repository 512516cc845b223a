//! Which stored bytes a position needs, and when a message has ended: C2SP, "Implementation notes".

use super::buffer::ChunkBuffer;
use crate::{
    CHUNK_LEN, Error,
    layout::{chunk_at, chunk_start},
    message_key::ChunkCipher,
};
use core::ops::{Deref, Range};

/// What the machine must be given before it can answer. The caller gives it, and asks again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Need {
    /// The stored bytes in this range, or any start of them: see [`Reading::receive_from`].
    Bytes(Range<u64>),
    /// How many bytes are stored: see [`Reading::set_stored_len`].
    StoredLen,
}

/// Stored bytes that a caller has fetched, and lends.
#[derive(Clone, Copy)]
pub struct Fetched<'a> {
    /// Where they start.
    pub offset: u64,
    /// The bytes.
    pub bytes: &'a [u8],
    /// Whether nothing is stored after them.
    pub is_last: bool,
}

impl<'a> Fetched<'a> {
    /// As much of the start of `range` as is here. It is empty only if the stored bytes end there.
    fn start_of(&self, range: &Range<u64>) -> Option<&'a [u8]> {
        let skipped = usize::try_from(range.start.checked_sub(self.offset)?).ok()?;
        let rest = self.bytes.get(skipped..).filter(|rest| !rest.is_empty() || self.is_last)?;
        Some(&rest[..rest.len().min(len_of(range))])
    }
}

fn len_of(range: &Range<u64>) -> usize {
    (range.end - range.start) as usize
}

/// What the buffer holds of the current chunk.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Held {
    /// The first `len` of its sealed bytes.
    Sealed { len: usize },
    /// All `len` bytes of its plaintext.
    Verified { len: usize },
    /// Nothing: it was refused. The error stays, so that reading on cannot skip the chunk.
    Refused(Error),
}

/// Gives the verified bytes at any position of one message. It holds one chunk, and has no position of its own.
pub struct Reading<K> {
    key: K,
    buffer: ChunkBuffer,
    /// The current chunk.
    index: u64,
    held: Held,
    /// The chunks up to this one must exist, since the one before it has proved to be whole.
    reached: u64,
    /// The chunk in which the stored bytes end. That is not trusted: the chunk must still prove to be the last.
    claimed_last: Option<u64>,
    /// The message's length, once the last chunk has been verified.
    message_len: Option<u64>,
}

impl<K: Deref<Target: ChunkCipher>> Reading<K> {
    /// The key is from the message's header.
    pub fn new(key: K) -> Self {
        let held = Held::Sealed { len: 0 };
        Self {
            key,
            buffer: ChunkBuffer::new(),
            index: 0,
            held,
            reached: 0,
            claimed_last: None,
            message_len: None,
        }
    }

    /// The message's key.
    pub fn key(&self) -> &K::Target {
        &self.key
    }

    /// The verified length. It is known once [`turn_to`](Self::turn_to) has reached the end, as it does for `u64::MAX`.
    pub fn message_len(&self) -> Option<u64> {
        self.message_len
    }

    /// Verifies the chunk that holds `position`, or the last if that comes first. It is done when it needs nothing.
    pub fn turn_to(&mut self, position: u64) -> Result<Option<Need>, Error> {
        let sealed_chunk_len = self.key.layout().sealed_chunk_len();
        loop {
            if self.message_len.is_some_and(|len| position >= len) {
                return Ok(None);
            }
            let Some(index) = self.first_step_to(chunk_at(position)) else {
                return Ok(Some(Need::StoredLen));
            };
            if index != self.index {
                self.begin_chunk(index);
            }
            match self.held {
                Held::Sealed { len } if len == sealed_chunk_len => self.open_in_place(len),
                Held::Sealed { .. } => return Ok(Some(self.need_of(sealed_chunk_len))),
                Held::Verified { .. } => return Ok(None),
                Held::Refused(error) => return Err(error),
            }
        }
    }

    /// After [`turn_to`](Self::turn_to), the bytes from `position` to the end of its chunk. There are none only at the end.
    #[inline]
    pub fn available(&self, position: u64) -> &[u8] {
        match self.held {
            Held::Verified { len } if chunk_at(position) == self.index => {
                &self.buffer[len.min((position % CHUNK_LEN as u64) as usize)..len]
            }
            _ => &[],
        }
    }

    /// For a read that has stopped at `position`: if the stored bytes end there, verifies that the message does.
    ///
    /// Otherwise whoever reads exactly the claimed length would never meet an empty last chunk, and so miss a cut.
    pub fn look_past(&mut self, position: u64) -> Result<Option<Need>, Error> {
        let index = chunk_at(position);
        if position != chunk_start(index) || index < self.reached || self.message_len.is_some() {
            return Ok(None);
        }
        let lookahead_len = self.key.layout().lookahead_len();
        Ok(match (self.turn_to(position)?, self.held) {
            (Some(Need::Bytes(_)), Held::Sealed { len }) if self.index == index => {
                (len < lookahead_len).then(|| self.need_of(lookahead_len))
            }
            (need, _) => need,
        })
    }

    /// If a whole chunk starts at `position`, has come, and fits `output`, opens it straight there, which saves a copy.
    pub fn open_directly(
        &mut self,
        position: u64,
        fetched: Option<Fetched<'_>>,
        output: &mut [u8],
    ) -> Result<bool, Error> {
        let Held::Sealed { len } = self.held else { return Ok(false) };
        let layout = self.key.layout();
        let chunk = layout.sealed_start(self.index)..layout.sealed_start(self.index + 1);
        let sealed = fetched.and_then(|fetched| fetched.start_of(&chunk)).unwrap_or(&self.buffer[..len]);
        if position != chunk_start(self.index) || sealed.len() < len_of(&chunk) || output.len() < CHUNK_LEN {
            return Ok(false);
        }
        let outcome = self.key.open_into(self.index, sealed, output);
        outcome.inspect_err(|&error| self.held = Held::Refused(error))?;
        self.reached = self.reached.max(self.index + 1);
        self.begin_chunk(self.index + 1);
        Ok(true)
    }

    /// Fills `output` from `position` on, and moves both past what it gives. It is done when it needs nothing: `output` is
    /// then full, or the message has ended. Either way, a read that reaches the end has verified it.
    pub fn read(
        &mut self,
        position: &mut u64,
        fetched: Fetched<'_>,
        output: &mut &mut [u8],
    ) -> Result<Option<Need>, Error> {
        loop {
            let need = if output.is_empty() { self.look_past(*position) } else { self.turn_to(*position) }?;
            let len = match need {
                Some(_) if self.open_directly(*position, Some(fetched), output)? => CHUNK_LEN,
                Some(need) if self.receive_from(&need, fetched) => continue,
                Some(need) => return Ok(Some(need)),
                None => match self.copy(*position, output) {
                    0 => return Ok(None),
                    len => len,
                },
            };
            *position += len as u64;
            *output = &mut core::mem::take(output)[len..];
        }
    }

    /// Copies as much of what is [`available`](Self::available) as fits, and returns how much.
    pub fn copy(&self, position: u64, output: &mut [u8]) -> usize {
        let available = self.available(position);
        let len = available.len().min(output.len());
        output[..len].copy_from_slice(&available[..len]);
        len
    }

    /// Drops a refusal, and what is known of the stored length, since the rest of the message may yet arrive.
    pub fn forget_refusal(&mut self) {
        if let Held::Refused(_) = self.held {
            self.begin_chunk(self.index);
            self.claimed_last = None;
        }
    }

    /// The offset of the stored bytes that follow those which it holds.
    pub(crate) fn next_offset(&self) -> u64 {
        let layout = self.key.layout();
        let held_len = match self.held {
            Held::Sealed { len } => len,
            Held::Verified { len } => len + layout.tag_len,
            Held::Refused(_) => 0,
        };
        layout.sealed_start(self.index) + held_len as u64
    }

    /// Chunk `wanted` if it should exist, or else the one that should be the last. Only the stored length can tell which.
    fn first_step_to(&self, wanted: u64) -> Option<u64> {
        if wanted <= self.reached || self.message_len.is_some() {
            return Some(wanted);
        }
        // Reading has gone further than the claim only if the stored bytes have grown since.
        Some(wanted.min(self.claimed_last?.max(self.reached)))
    }

    /// What is missing of the current chunk's first `len` sealed bytes.
    fn need_of(&self, len: usize) -> Need {
        Need::Bytes(self.next_offset()..self.key.layout().sealed_start(self.index) + len as u64)
    }

    fn begin_chunk(&mut self, index: u64) {
        self.index = index;
        self.held = Held::Sealed { len: 0 };
    }

    fn open_in_place(&mut self, sealed_len: usize) {
        let opened = self.key.open_in_place(self.index, &mut self.buffer[..sealed_len]);
        self.held = opened.map_or_else(Held::Refused, |chunk| Held::Verified { len: chunk.len() });
        match self.held {
            Held::Verified { len: CHUNK_LEN } => self.reached = self.reached.max(self.index + 1),
            Held::Verified { len } => self.message_len = Some(chunk_start(self.index) + len as u64),
            _ => {}
        }
    }
}

/// Meeting a need.
impl<K: Deref<Target: ChunkCipher>> Reading<K> {
    /// Where the bytes of a [`Need::Bytes`] go. Then call [`receive`](Self::receive).
    pub(crate) fn room(&mut self, needed: &Range<u64>) -> &mut [u8] {
        let start = (needed.start - self.key.layout().sealed_start(self.index)) as usize;
        &mut self.buffer[start..][..len_of(needed)]
    }

    /// Takes the first `received` bytes of [`room`](Self::room). Zero means that the stored bytes end here.
    pub(crate) fn receive(&mut self, received: usize) {
        let Held::Sealed { len } = self.held else { unreachable!("only a sealed chunk needs bytes") };
        match received {
            0 => self.open_in_place(len),
            _ => self.held = Held::Sealed { len: len + received },
        }
    }

    /// Takes what `fetched` has of a need, and returns whether that helped.
    pub fn receive_from(&mut self, need: &Need, fetched: Fetched<'_>) -> bool {
        let Need::Bytes(needed) = need else { return false };
        let Some(bytes) = fetched.start_of(needed) else { return false };
        self.room(needed)[..bytes.len()].copy_from_slice(bytes);
        self.receive(bytes.len());
        true
    }

    /// Answers [`Need::StoredLen`]. The header counts too.
    pub fn set_stored_len(&mut self, stored_len: u64) {
        self.claimed_last = Some(self.key.layout().last_index(stored_len));
    }
}
