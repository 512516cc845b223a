//! Each scheme under the STREAM construction.

use super::header::Key;
use aead_stream::{NewStream, StreamBE32, StreamPrimitive};
use chunked::{Aes256Ocb3, Mro6, Opp6};
use cpu::{Depth, without_residue};
use storage::Scheme;

/// One file's cipher.
pub enum Stream {
    Ocb3(Box<StreamBE32<Aes256Ocb3>>),
    Opp6(Box<StreamBE32<Opp6>>),
    Mro6(Box<StreamBE32<Mro6>>),
}

impl Stream {
    /// STREAM's nonce prefix is zero, because a file key serves one file only.
    pub fn new(scheme: Scheme, file_key: &Key) -> Self {
        let key = (&***file_key).into();
        // Boxing moves a cipher, which leaves a copy on the stack.
        without_residue(Depth::Deep, || match scheme {
            Scheme::Ocb3 => Self::Ocb3(Box::new(StreamBE32::new(key, &Default::default()))),
            Scheme::Opp6 => Self::Opp6(Box::new(StreamBE32::new(key, &Default::default()))),
            Scheme::Mro6 => Self::Mro6(Box::new(StreamBE32::new(key, &Default::default()))),
            _ => unreachable!("a header of version 1 with this scheme is refused"),
        })
    }

    /// Verifies and decrypts `segment`, and removes its tag.
    pub fn open(&self, index: u32, is_last: bool, segment: &mut Vec<u8>) -> aead::Result<()> {
        match self {
            Self::Ocb3(stream) => stream.decrypt_in_place(index, is_last, &[], segment),
            Self::Opp6(stream) => stream.decrypt_in_place(index, is_last, &[], segment),
            Self::Mro6(stream) => stream.decrypt_in_place(index, is_last, &[], segment),
        }
    }
}
