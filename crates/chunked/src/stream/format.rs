//! What lets one set of streams serve a typed [`Chunked`] and the keys of `masked-aead-storage` alike.

use crate::{
    Chunked, Error, HEADER_LEN, Suite,
    context::Context,
    machine::writing::Writing,
    message_key::{ChunkCipher, MessageKey},
    root_key::Salt,
};
use alloc::boxed::Box;
use std::io;

/// How a stream's header leads to the key of its chunks. Every [`Suite`] is one.
pub trait Format {
    /// What a header is checked against.
    type Keys;
    /// The key of one message.
    type Key: ChunkCipher + ?Sized;
    /// What the stream's `io::Error`s wrap.
    type Error: From<Error> + Into<io::Error>;

    /// The length of the header that starts so, as far as can be told yet.
    fn header_len(start: &[u8]) -> usize;

    /// Finds the key of a header, which is short only if the stream has ended.
    fn open_header(keys: &Self::Keys, context: &[u8], header: &[u8]) -> Result<Box<Self::Key>, Self::Error>;

    /// A copy to keep while a header is incomplete.
    fn keep(keys: &Self::Keys) -> Box<Self::Keys>;

    /// A refusal as the stream's error.
    fn io_error(error: Error) -> io::Error {
        Self::Error::from(error).into()
    }
}

impl<S: Suite> Format for S {
    type Keys = Chunked<S>;
    type Key = MessageKey<S>;
    type Error = Error;

    fn header_len(_: &[u8]) -> usize {
        HEADER_LEN
    }

    fn open_header(cipher: &Chunked<S>, context: &[u8], header: &[u8]) -> Result<Box<MessageKey<S>>, Error> {
        cipher.root.open_header(header, Context::new(context)?, Box::new)
    }

    fn keep(cipher: &Chunked<S>) -> Box<Chunked<S>> {
        Chunked::boxed(|| cipher.clone())
    }
}

impl<S: Suite> Chunked<S> {
    pub(super) fn writing(&self, context: &[u8], salt: &Salt) -> Result<Writing<MessageKey<S>>, Error> {
        let (key, header) =
            self.root.start_message(salt, Context::new(context)?, |key, header| (Box::new(key), header));
        Ok(Writing::new(key, &[&header]))
    }
}
