//! The header: how a file is sealed, and its key wrapped under the user's.

use crate::format::{
    buffer::read_up_to,
    error::{Error, LARGEST_SEGMENT, SMALLEST_SEGMENT},
    key::Key,
    prefix::{PREFIX_LEN, Prefix},
    scheme::Scheme,
};
use aead::{AeadInOut, KeyInit, Nonce, consts::U0, inout::InOutBuf};
use dae::{Daead, aes::Aes256};
use std::{io::Read, ops::Range};

pub const HEADER_LEN: usize = CHECKSUM.end;

const SEGMENT_SIZE: Range<usize> = PREFIX_LEN..14;
const WRAPPED_KEY: Range<usize> = 14..46;
const TAG: Range<usize> = 46..62;
/// It adds no security. It tells accidental damage from a wrong key, without identifying the key.
const CHECKSUM: Range<usize> = 62..66;

/// A fresh random key never repeats, so wrapping it needs no nonce.
type KeyWrap = Daead<Aes256, U0>;

/// A header that is well formed. Only [`unwrap_key`](Self::unwrap_key) verifies it.
pub(in crate::format) struct Header {
    pub scheme: Scheme,
    /// The bytes of plaintext in every segment but the last.
    pub segment_size: usize,
    bytes: [u8; HEADER_LEN],
}

impl Header {
    /// Reads what follows the prefix.
    pub fn read(prefix: Prefix, input: impl Read) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        read_up_to(prefix.to_bytes().chain(input), HEADER_LEN, &mut bytes)?;
        let bytes: [u8; HEADER_LEN] = bytes.try_into().or(Err(Error::TruncatedHeader))?;
        let segment_size = u32::from_be_bytes(bytes[SEGMENT_SIZE].try_into().expect("four bytes"));
        if !(SMALLEST_SEGMENT..=LARGEST_SEGMENT).contains(&segment_size) {
            return Err(Error::SegmentSize(segment_size));
        }
        if bytes[CHECKSUM] != crc32fast::hash(&bytes[..CHECKSUM.start]).to_be_bytes() {
            return Err(Error::DamagedHeader);
        }
        Ok(Self { scheme: prefix.scheme()?, segment_size: segment_size as usize, bytes })
    }

    pub fn unwrap_key(&self, user_key: &Key) -> Option<Key> {
        let mut file_key = Key::default();
        let key =
            InOutBuf::new(&self.bytes[WRAPPED_KEY], &mut file_key.0[..]).expect("the field holds one key");
        let fields = &self.bytes[..WRAPPED_KEY.start];
        let tag = self.bytes[TAG].try_into().expect("sixteen bytes");
        KeyWrap::new(user_key.bytes().into())
            .decrypt_inout_detached(&Nonce::<KeyWrap>::default(), fields, key, tag)
            .ok()?;
        Some(file_key)
    }
}
