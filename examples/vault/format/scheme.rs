//! The schemes that seal segments, each under the STREAM construction.

use super::key::Key;
use aead_stream::{NewStream, StreamBE32, StreamPrimitive};
use masked_aead::{
    aead::{self, AeadCore, array::typenum::Unsigned},
    gocb::Aes256Ocb3,
    opp_mro::{Mro6, Opp6},
};

/// The numbers are stored in files, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    Ocb3 = 1,
    Opp6 = 2,
    Mro6 = 3,
}

impl Scheme {
    pub const ALL: [Self; 3] = [Self::Ocb3, Self::Opp6, Self::Mro6];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ocb3 => "ocb3",
            Self::Opp6 => "opp6",
            Self::Mro6 => "mro6",
        }
    }

    pub fn tag_len(self) -> usize {
        match self {
            Self::Ocb3 => <Aes256Ocb3 as AeadCore>::TagSize::USIZE,
            Self::Opp6 => <Opp6 as AeadCore>::TagSize::USIZE,
            Self::Mro6 => <Mro6 as AeadCore>::TagSize::USIZE,
        }
    }
}

/// One file's cipher.
pub enum Stream {
    Ocb3(Box<StreamBE32<Aes256Ocb3>>),
    Opp6(Box<StreamBE32<Opp6>>),
    Mro6(Box<StreamBE32<Mro6>>),
}

impl Stream {
    /// STREAM's nonce prefix is zero, because a file key serves one file only.
    pub fn new(scheme: Scheme, file_key: &Key) -> Self {
        let key = file_key.bytes().into();
        match scheme {
            Scheme::Ocb3 => Self::Ocb3(Box::new(StreamBE32::new(key, &Default::default()))),
            Scheme::Opp6 => Self::Opp6(Box::new(StreamBE32::new(key, &Default::default()))),
            Scheme::Mro6 => Self::Mro6(Box::new(StreamBE32::new(key, &Default::default()))),
        }
    }

    /// Encrypts `segment` and appends its tag.
    pub fn seal(&self, index: u32, is_last: bool, segment: &mut Vec<u8>) -> aead::Result<()> {
        match self {
            Self::Ocb3(stream) => stream.encrypt_in_place(index, is_last, &[], segment),
            Self::Opp6(stream) => stream.encrypt_in_place(index, is_last, &[], segment),
            Self::Mro6(stream) => stream.encrypt_in_place(index, is_last, &[], segment),
        }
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
