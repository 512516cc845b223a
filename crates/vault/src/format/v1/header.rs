//! The header: how a file is sealed, and its key wrapped under the user's.

use crate::format::error::{Error, LARGEST_SEGMENT, SMALLEST_SEGMENT};
use aead::{AeadInOut, KeyInit, Nonce, consts::U0, inout::InOutBuf};
use dae::{Daead, aes::Aes256};
use std::ops::Range;
use storage::{
    Scheme,
    fronts::{KEY_LEN, PREFIX_LEN},
};
use zeroize::Zeroizing;

pub const HEADER_LEN: usize = CHECKSUM.end;

/// The schemes that this version had.
pub const SCHEMES: [Scheme; 3] = [Scheme::Ocb3, Scheme::Opp6, Scheme::Mro6];

const SCHEME: usize = PREFIX_LEN - 1;
const SEGMENT_SIZE: Range<usize> = PREFIX_LEN..14;
const WRAPPED_KEY: Range<usize> = 14..46;
const TAG: Range<usize> = 46..62;
/// It adds no security. It tells accidental damage from a wrong key, without identifying the key.
const CHECKSUM: Range<usize> = 62..66;

/// A fresh random key never repeats, so wrapping it needs no nonce.
type KeyWrap = Daead<Aes256, U0>;

/// A file's own key. It is wiped on drop, and lives on the heap so that moving it leaves no copy.
pub type Key = Box<Zeroizing<[u8; KEY_LEN]>>;

/// A header that is well formed. Only [`unwrap_key`](Self::unwrap_key) verifies it.
pub(in crate::format) struct Header {
    pub scheme: Scheme,
    /// The bytes of plaintext in every segment but the last.
    pub segment_size: usize,
    bytes: [u8; HEADER_LEN],
}

impl Header {
    pub fn parse(start: &[u8]) -> Result<Self, Error> {
        let bytes: [u8; HEADER_LEN] = *start.first_chunk().ok_or(storage::Error::TruncatedHeader)?;
        let segment_size = u32::from_be_bytes(bytes[SEGMENT_SIZE].try_into().expect("four bytes"));
        if !(SMALLEST_SEGMENT..=LARGEST_SEGMENT).contains(&segment_size) {
            return Err(Error::SegmentSize(segment_size));
        }
        if bytes[CHECKSUM] != crc32fast::hash(&bytes[..CHECKSUM.start]).to_be_bytes() {
            return Err(Error::DamagedHeader);
        }
        let scheme = SCHEMES.into_iter().find(|&scheme| scheme as u8 == bytes[SCHEME]);
        let scheme = scheme.ok_or(storage::Error::UnknownScheme(bytes[SCHEME]))?;
        Ok(Self { scheme, segment_size: segment_size as usize, bytes })
    }

    pub fn unwrap_key(&self, user_key: &[u8; KEY_LEN]) -> Option<Key> {
        let mut file_key = Key::default();
        let key =
            InOutBuf::new(&self.bytes[WRAPPED_KEY], &mut file_key[..]).expect("the field holds one key");
        let fields = &self.bytes[..WRAPPED_KEY.start];
        let tag = self.bytes[TAG].try_into().expect("sixteen bytes");
        KeyWrap::new(user_key.into())
            .decrypt_inout_detached(&Nonce::<KeyWrap>::default(), fields, key, tag)
            .ok()?;
        Some(file_key)
    }
}
