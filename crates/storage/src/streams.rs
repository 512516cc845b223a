//! `chunked`'s streams for `std::io`, under any key and scheme.

use crate::{Keys, Scheme, file_key::AnyScheme};
use std::io::{self, BufRead, Read, Seek, SeekFrom};

/// Seals what is written to it. **Call `finish`**, or the file opens as truncated. See [`chunked::Writer`].
pub type Writer<W> = chunked::Writer<AnyScheme, W>;

/// Gives the sealed form of another reader. See [`chunked::SealingReader`].
pub type SealingReader<R> = chunked::SealingReader<AnyScheme, R>;

/// Files. The *context* is any bytes that say where a file belongs. It is not stored, and the file opens under no other.
impl Keys {
    /// Starts a file under the sealing key, and writes as much of its header as `inner` takes.
    ///
    /// # Errors
    /// A failure of `inner` before it has taken a byte, [`NoRandomness`](crate::Error::NoRandomness) or
    /// [`ReservedContext`](crate::Error::ReservedContext).
    #[cfg(feature = "getrandom")]
    pub fn writer<W: io::Write>(&self, scheme: Scheme, context: &[u8], inner: W) -> io::Result<Writer<W>> {
        Writer::new(self.writing(crate::form::Form::Message, scheme, context)?, inner)
    }

    /// Starts a file of all that `inner` gives, for whatever pulls its data. [`Scheme::sealed_len`] gives its length.
    ///
    /// # Errors
    /// [`NoRandomness`](crate::Error::NoRandomness) or [`ReservedContext`](crate::Error::ReservedContext).
    #[cfg(feature = "getrandom")]
    pub fn sealing_reader<R: Read>(
        &self,
        scheme: Scheme,
        context: &[u8],
        inner: R,
    ) -> io::Result<SealingReader<R>> {
        Ok(SealingReader::new(self.writing(crate::form::Form::Message, scheme, context)?, inner))
    }

    /// Reads the header of a file that Rust, Python or `vault` sealed, and finds its key and its scheme.
    ///
    /// The file runs from the current position of `inner` to its end. If `inner` stalls or fails within the header, the
    /// reader finishes it later, and a wrong key is then the error of every read.
    ///
    /// # Errors
    /// An error of `inner` before it has given a byte, [`WrongKeyOrContext`](crate::Error::WrongKeyOrContext), or another
    /// [`Error`](crate::Error) that says what is wrong with the header.
    pub fn reader<R: Read>(&self, context: &[u8], inner: R) -> io::Result<Reader<R>> {
        chunked::Reader::new(self, context, inner).map(Reader)
    }
}

/// Opens a file, and returns no byte before its chunk has been verified. It keeps the rules of [`chunked::Reader`].
pub struct Reader<R>(chunked::Reader<AnyScheme, R>);

/// The methods that the blocking reader and the async one share.
macro_rules! accessors {
    ($reader:ident) => {
        impl<R> $reader<R> {
            /// The scheme that sealed the file. It is `None` only while the inner reader has stalled within the header.
            pub fn scheme(&self) -> Option<Scheme> {
                self.0.key().map(|key| key.scheme)
            }

            /// Which of the keys the file is under, counting from 0, which is the sealing key. It is `None` when
            /// [`scheme`](Self::scheme) is.
            pub fn key_index(&self) -> Option<usize> {
                self.0.key().map(|key| key.key_index)
            }

            /// The inner reader.
            pub fn get_ref(&self) -> &R {
                self.0.get_ref()
            }

            /// Returns the inner reader, which may have been read up to a chunk ahead.
            pub fn into_inner(self) -> R {
                self.0.into_inner()
            }
        }

        impl<R> std::fmt::Debug for $reader<R> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}
#[cfg(feature = "tokio")]
pub(crate) use accessors;

accessors!(Reader);

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        self.0.read(output)
    }
}

impl<R: Read> BufRead for Reader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, len: usize) {
        self.0.consume(len);
    }
}

impl<R: Read + Seek> Seek for Reader<R> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.0.seek(target)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.0.stream_position()
    }
}
