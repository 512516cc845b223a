//! The start of a reader, whose header may come in parts.

use super::{
    fetching::Fetching,
    format::Format,
    inner::{Source, is_stall, uninterrupted},
};
use crate::context::Context;
use alloc::{boxed::Box, vec::Vec};
use core::task::{Poll, ready};
use std::io;

/// How far a reader has come.
pub(super) enum Stage<F: Format> {
    Header(PartialHeader<F>),
    Chunks(Fetching<F>),
}

/// The start of a header, and what the whole is to be checked against.
pub(super) struct PartialHeader<F: Format> {
    keys: Box<F::Keys>,
    context: Vec<u8>,
    bytes: Vec<u8>,
    /// The failure that cut it short. A source may report one only once, and then seem to have ended.
    unreported: Option<io::Error>,
}

impl<F: Format> Stage<F> {
    /// Reads the header, and checks it.
    ///
    /// A caller who is given `Pending` or the source's error may start again, so neither follows a consumed byte.
    /// Otherwise the rest of the header would pass for a whole one, and the key would be blamed.
    pub fn poll_new(keys: &F::Keys, context: &[u8], source: &mut impl Source) -> Poll<io::Result<Self>> {
        Context::new(context).map_err(F::io_error)?;
        let mut bytes = Vec::new();
        let unreported = match Self::poll_header(source, &mut bytes) {
            Poll::Ready(Ok(())) => return Poll::Ready(Self::after_header(keys, context, &bytes)),
            Poll::Ready(Err(error)) if bytes.is_empty() => return Poll::Ready(Err(error)),
            Poll::Pending if bytes.is_empty() => return Poll::Pending,
            Poll::Ready(Err(error)) if !is_stall(&error) => Some(error),
            _ => None,
        };
        let header = PartialHeader { keys: F::keep(keys), context: context.into(), bytes, unreported };
        Poll::Ready(Ok(Self::Header(header)))
    }

    /// Reads until the header is whole or the source ends. `bytes` keeps the progress across errors and `Pending`.
    fn poll_header(source: &mut impl Source, bytes: &mut Vec<u8>) -> Poll<io::Result<()>> {
        let mut room = [0; crate::HEADER_LEN];
        while let missing @ 1.. = room.len().min(F::header_len(bytes) - bytes.len()) {
            match ready!(uninterrupted(|| source.poll_read(&mut room[..missing])))? {
                0 => break,
                len => bytes.extend_from_slice(&room[..len]),
            }
        }
        Poll::Ready(Ok(()))
    }

    fn after_header(keys: &F::Keys, context: &[u8], header: &[u8]) -> io::Result<Self> {
        Ok(Self::Chunks(Fetching::new(F::open_header(keys, context, header).map_err(Into::into)?)))
    }

    /// The reader of the chunks, once the header is whole and right.
    pub fn poll_chunks(&mut self, source: &mut impl Source) -> Poll<io::Result<&mut Fetching<F>>> {
        if let Self::Header(header) = self {
            if let Some(error) = header.unreported.take() {
                return Poll::Ready(Err(error));
            }
            ready!(Self::poll_header(source, &mut header.bytes))?;
            *self = Self::after_header(&header.keys, &header.context, &header.bytes)?;
        }
        let Self::Chunks(fetching) = self else { unreachable!("the header has just been left") };
        Poll::Ready(Ok(fetching))
    }

    pub fn key(&self) -> Option<&F::Key> {
        let Self::Chunks(fetching) = self else { return None };
        Some(fetching.key())
    }

    pub fn consume(&mut self, len: usize) {
        if let Self::Chunks(fetching) = self {
            fetching.consume(len);
        }
    }

    pub fn position(&self) -> u64 {
        match self {
            Self::Header(_) => 0,
            Self::Chunks(fetching) => fetching.position(),
        }
    }
}
