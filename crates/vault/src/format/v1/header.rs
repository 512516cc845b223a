//! The header: how a file is sealed, and its key wrapped under the user's.

use crate::format::{
    error::Error,
    key::Key,
    prefix::{PREFIX_LEN, Prefix, Version},
    read_up_to,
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

/// The bytes of plaintext in every segment but the last. It bounds the memory that a file can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SegmentSize(u32);

impl SegmentSize {
    pub const MIN: u32 = 1 << 10;
    pub const MAX: u32 = 4 << 20;

    pub fn new(bytes: u32) -> Result<Self, Error> {
        (Self::MIN..=Self::MAX).contains(&bytes).then_some(Self(bytes)).ok_or(Error::SegmentSize(bytes))
    }

    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// A header that is well formed. Only [`unwrap_key`](Self::unwrap_key) verifies it.
pub(in crate::format) struct Header {
    pub scheme: Scheme,
    pub segment_size: SegmentSize,
    pub bytes: [u8; HEADER_LEN],
}

impl Header {
    pub fn new(scheme: Scheme, segment_size: SegmentSize, user_key: &Key, file_key: &Key) -> Self {
        let mut bytes = [0; HEADER_LEN];
        bytes[..PREFIX_LEN].copy_from_slice(&Prefix::new(Version::V1, scheme).to_bytes());
        bytes[SEGMENT_SIZE].copy_from_slice(&segment_size.0.to_be_bytes());

        let (fields, wrapped_key) = bytes[..WRAPPED_KEY.end].split_at_mut(WRAPPED_KEY.start);
        let key = InOutBuf::new(file_key.bytes(), wrapped_key).expect("the field holds one key");
        let tag = KeyWrap::new(user_key.bytes().into())
            .encrypt_inout_detached(&Nonce::<KeyWrap>::default(), fields, key)
            .expect("a header is within DAEAD's limits");
        bytes[TAG].copy_from_slice(&tag);

        let checksum = checksum(&bytes);
        bytes[CHECKSUM].copy_from_slice(&checksum);
        Self { scheme, segment_size, bytes }
    }

    /// Reads what follows the prefix.
    pub fn read(prefix: Prefix, input: impl Read) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        read_up_to(prefix.to_bytes().chain(input), HEADER_LEN, &mut bytes)?;
        let bytes: [u8; HEADER_LEN] = bytes.try_into().or(Err(Error::TruncatedHeader))?;
        let segment_size =
            SegmentSize::new(u32::from_be_bytes(bytes[SEGMENT_SIZE].try_into().expect("four bytes")))?;
        if bytes[CHECKSUM] != checksum(&bytes) {
            return Err(Error::DamagedHeader);
        }
        Ok(Self { scheme: prefix.scheme()?, segment_size, bytes })
    }

    pub fn unwrap_key(&self, user_key: &Key) -> Result<Key, Error> {
        let mut file_key = Key::default();
        let key =
            InOutBuf::new(&self.bytes[WRAPPED_KEY], &mut file_key.0[..]).expect("the field holds one key");
        let fields = &self.bytes[..WRAPPED_KEY.start];
        let tag = self.bytes[TAG].try_into().expect("sixteen bytes");
        KeyWrap::new(user_key.bytes().into())
            .decrypt_inout_detached(&Nonce::<KeyWrap>::default(), fields, key, tag)
            .or(Err(Error::WrongKey))?;
        Ok(file_key)
    }
}

fn checksum(header: &[u8; HEADER_LEN]) -> [u8; 4] {
    crc32fast::hash(&header[..CHECKSUM.start]).to_be_bytes()
}
