//! The start of a reader, whose header may come in parts.

use super::{
    inner::{Source, is_stall, poll_fill},
    reading::Reading,
};
use crate::{Chunked, HEADER_LEN, Suite, keys::boxed};
use alloc::{boxed::Box, vec::Vec};
use core::task::{Poll, ready};
use std::io;

/// How far a reader has come.
pub(super) enum Stage<S: Suite> {
    Header(Box<PartialHeader<S>>),
    Chunks(Reading<S>),
}

/// The first `len` bytes of a header, and what the whole is to be checked against.
pub(super) struct PartialHeader<S: Suite> {
    cipher: Chunked<S>,
    context: Vec<u8>,
    bytes: [u8; HEADER_LEN],
    len: usize,
    /// The failure that cut it short. A source may report one only once, and then seem to have ended.
    unreported: Option<io::Error>,
}

impl<S: Suite> Stage<S> {
    /// Reads the header, and checks it.
    ///
    /// A caller who is given `Pending` or the source's error may start again, so neither follows a consumed byte.
    /// Otherwise the rest of the header would pass for a whole one, and the key would be blamed.
    pub fn poll_new(cipher: &Chunked<S>, context: &[u8], source: &mut impl Source) -> Poll<io::Result<Self>> {
        let mut bytes = [0; HEADER_LEN];
        let mut len = 0;
        let unreported = match poll_fill(source, &mut bytes, &mut len) {
            Poll::Ready(Ok(())) => return Poll::Ready(Self::after_header(cipher, context, &bytes[..len])),
            Poll::Ready(Err(error)) if len == 0 => return Poll::Ready(Err(error)),
            Poll::Pending if len == 0 => return Poll::Pending,
            Poll::Ready(Err(error)) if !is_stall(&error) => Some(error),
            _ => None,
        };
        let context = context.into();
        let header = boxed(|| Ok(PartialHeader { cipher: cipher.clone(), context, bytes, len, unreported }))?;
        Poll::Ready(Ok(Self::Header(header)))
    }

    fn after_header(cipher: &Chunked<S>, context: &[u8], header: &[u8]) -> io::Result<Self> {
        Ok(Self::Chunks(Reading::new(boxed(|| cipher.opener(context, header))?)))
    }

    /// The reader of the chunks, once the header is whole and right.
    pub fn poll_chunks(&mut self, source: &mut impl Source) -> Poll<io::Result<&mut Reading<S>>> {
        if let Self::Header(header) = self {
            if let Some(error) = header.unreported.take() {
                return Poll::Ready(Err(error));
            }
            ready!(poll_fill(source, &mut header.bytes, &mut header.len))?;
            *self = Self::after_header(&header.cipher, &header.context, &header.bytes[..header.len])?;
        }
        let Self::Chunks(reading) = self else { unreachable!("the header has just been left") };
        Poll::Ready(Ok(reading))
    }

    pub fn consume(&mut self, len: usize) {
        if let Self::Chunks(reading) = self {
            reading.consume(len);
        }
    }

    pub fn position(&self) -> u64 {
        match self {
            Self::Header(_) => 0,
            Self::Chunks(reading) => reading.position(),
        }
    }
}
