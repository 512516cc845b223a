//! Cutting a message into chunks: C2SP, "Message chunking".

use super::buffer::ChunkBuffer;
use crate::{CHUNK_LEN, Error, layout::chunk_at, message_key::ChunkCipher};
use alloc::boxed::Box;
use core::ops::Range;

/// Takes plaintext, and gives sealed bytes to send. It takes more only once those have all been sent.
///
/// Sealed bytes are only ever sent again, never sealed again, so a failing sink cannot make a nonce repeat.
pub struct Writing<K: ?Sized> {
    key: Box<K>,
    /// Either plaintext that is short of a chunk, or sealed bytes.
    buffer: ChunkBuffer,
    unsent: Range<usize>,
    /// The bytes of message so far. Those past the last whole chunk are in the buffer.
    accepted: u64,
    /// Why nothing more may be sealed.
    stop: Option<Error>,
}

impl<K: ChunkCipher + ?Sized> Writing<K> {
    /// The strings of `header` are the first bytes to send.
    pub fn new(key: Box<K>, header: &[&[u8]]) -> Self {
        let header = header.concat();
        let mut buffer = ChunkBuffer::new();
        buffer[..header.len()].copy_from_slice(&header);
        Self { key, buffer, unsent: 0..header.len(), accepted: 0, stop: None }
    }

    /// The message's key.
    pub fn key(&self) -> &K {
        &self.key
    }

    /// The bytes of message so far.
    pub fn accepted(&self) -> u64 {
        self.accepted
    }

    /// Whether the last chunk has been sealed.
    pub fn is_finished(&self) -> bool {
        self.stop == Some(Error::Finished)
    }

    /// The sealed bytes that wait to be sent.
    pub fn unsent(&self) -> &[u8] {
        &self.buffer[self.unsent.clone()]
    }

    /// Removes up to `most` bytes from [`unsent`](Self::unsent), and returns them.
    pub fn take(&mut self, most: usize) -> &[u8] {
        let start = self.unsent.start;
        self.unsent.start += most.min(self.unsent.len());
        &self.buffer[start..self.unsent.start]
    }

    /// Refuses `len` more bytes at once, if the message could not take them all.
    pub fn check(&self, len: usize) -> Result<(), Error> {
        match self.stop {
            Some(error) => Err(error),
            None if len as u64 > self.key.layout().max_message_len() - self.accepted => Err(Error::TooLong),
            None => Ok(()),
        }
    }

    /// Accepts bytes up to the end of the current chunk, and returns how many.
    pub fn accept(&mut self, bytes: &[u8]) -> Result<usize, Error> {
        let room = self.room()?;
        let piece = &bytes[..bytes.len().min(room.len())];
        if piece.len() == CHUNK_LEN {
            // Sealing straight from the caller's bytes saves a copy.
            self.unsent =
                0..self.seal(CHUNK_LEN, |key, index, buffer| key.seal_into(index, piece, buffer))?;
            self.accepted += CHUNK_LEN as u64;
        } else {
            room[..piece.len()].copy_from_slice(piece);
            self.accept_from_room(piece.len())?;
        }
        Ok(piece.len())
    }

    /// Accepts all of `bytes`, and moves what there then is to send to `output`, which has [`yield_of`](Self::yield_of) bytes.
    pub fn accept_all(&mut self, mut bytes: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.check(bytes.len())?;
        let mut done = 0;
        loop {
            let unsent = self.take(usize::MAX);
            output[done..][..unsent.len()].copy_from_slice(unsent);
            done += unsent.len();
            if bytes.is_empty() {
                return Ok(());
            }
            if let (0, Some((chunk, rest))) = (self.buffered(), bytes.split_at_checked(CHUNK_LEN)) {
                done +=
                    self.seal(CHUNK_LEN, |key, index, _| key.seal_into(index, chunk, &mut output[done..]))?;
                self.accepted += CHUNK_LEN as u64;
                bytes = rest;
            } else {
                bytes = &bytes[self.accept(bytes)?..];
            }
        }
    }

    /// How much there will be to send after `len` more bytes of message.
    pub fn yield_of(&self, len: usize) -> usize {
        self.unsent.len() + (self.buffered() + len) / CHUNK_LEN * self.key.layout().sealed_chunk_len()
    }

    /// The rest of the current chunk, for a caller that reads plaintext straight into it.
    pub fn room(&mut self) -> Result<&mut [u8], Error> {
        self.check(0)?;
        assert!(self.unsent.is_empty(), "the buffer still holds sealed bytes");
        let buffered = self.buffered();
        Ok(&mut self.buffer[buffered..CHUNK_LEN])
    }

    /// Accepts the first `len` bytes of [`room`](Self::room).
    pub fn accept_from_room(&mut self, len: usize) -> Result<(), Error> {
        // Those bytes have left their source, so the message cannot go on without them.
        self.check(len).inspect_err(|&error| self.stop = Some(error))?;
        if self.buffered() + len == CHUNK_LEN {
            self.seal_buffer(CHUNK_LEN)?;
        }
        self.accepted += len as u64;
        Ok(())
    }

    /// Seals the last chunk, which is short and may be empty.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.room()?;
        self.seal_buffer(self.buffered())
    }

    fn buffered(&self) -> usize {
        (self.accepted % CHUNK_LEN as u64) as usize
    }

    fn seal_buffer(&mut self, len: usize) -> Result<(), Error> {
        let sealed_len = len + self.key.layout().tag_len;
        self.seal(len, |key, index, buffer| {
            let (chunk, tag) = buffer[..sealed_len].split_at_mut(len);
            key.encrypt(index, chunk.into(), tag)
        })?;
        self.unsent = 0..sealed_len;
        Ok(())
    }

    /// Spends the current chunk's nonce on `len` bytes, which `seal` encrypts with the key, the index and the buffer.
    fn seal<T>(
        &mut self,
        len: usize,
        seal: impl FnOnce(&K, u64, &mut [u8]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let index = chunk_at(self.accepted);
        self.key.layout().check_chunk(index, len)?;
        // It stays so if the AEAD fails or panics.
        self.stop = Some(Error::Abandoned);
        let outcome = seal(&self.key, index, &mut self.buffer)?;
        self.stop = (len < CHUNK_LEN).then_some(Error::Finished);
        Ok(outcome)
    }
}
