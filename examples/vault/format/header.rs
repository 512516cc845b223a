//! The header: how a file is sealed, and its key wrapped under the user's.

use super::{error::Error, key::Key, scheme::Scheme};
use masked_aead::{
    aead::{AeadInOut, KeyInit, Nonce, consts::U0, inout::InOutBuf},
    dae::{Daead, aes::Aes256},
};
use std::ops::Range;

pub const HEADER_LEN: usize = CHECKSUM.end;

const MAGIC: &[u8; 8] = b"MAEVAULT";
const CURRENT_VERSION: u8 = 1;

const VERSION: usize = 8;
const SCHEME: usize = 9;
const SEGMENT_SIZE: Range<usize> = 10..14;
const WRAPPED_KEY: Range<usize> = 14..46;
const TAG: Range<usize> = 46..62;
/// It adds no security. It tells accidental damage from a wrong key, without identifying the key.
const CHECKSUM: Range<usize> = 62..66;

/// A fresh random key never repeats, so wrapping it needs no nonce.
type KeyWrap = Daead<Aes256, U0>;

/// The bytes of plaintext in every segment but the last. It bounds the memory that a file can ask for.
#[derive(Clone, Copy, Debug)]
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

pub struct Header {
    pub scheme: Scheme,
    pub segment_size: SegmentSize,
    pub file_key: Key,
}

impl Header {
    pub fn seal(&self, user_key: &Key) -> [u8; HEADER_LEN] {
        let mut bytes = [0; HEADER_LEN];
        bytes[..MAGIC.len()].copy_from_slice(MAGIC);
        bytes[VERSION] = CURRENT_VERSION;
        bytes[SCHEME] = self.scheme as u8;
        bytes[SEGMENT_SIZE].copy_from_slice(&self.segment_size.0.to_be_bytes());

        let (fields, wrapped_key) = bytes[..WRAPPED_KEY.end].split_at_mut(WRAPPED_KEY.start);
        let key = InOutBuf::new(self.file_key.bytes(), wrapped_key).expect("the field holds one key");
        let tag = KeyWrap::new(user_key.bytes().into())
            .encrypt_inout_detached(&Nonce::<KeyWrap>::default(), fields, key)
            .expect("a header is within DAEAD's limits");
        bytes[TAG].copy_from_slice(&tag);

        let checksum = checksum(&bytes);
        bytes[CHECKSUM].copy_from_slice(&checksum);
        bytes
    }

    /// Verifies the start of a file, which may be of any length.
    pub fn open(bytes: &[u8], user_key: &Key) -> Result<Self, Error> {
        if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return Err(Error::NotAVault);
        }
        // The version comes before all else, since another version may have another layout.
        if let Some(&version) = bytes.get(VERSION).filter(|&&version| version != CURRENT_VERSION) {
            return Err(Error::UnknownVersion(version));
        }
        let bytes: &[u8; HEADER_LEN] = bytes.first_chunk().ok_or(Error::TruncatedHeader)?;
        let segment_size =
            SegmentSize::new(u32::from_be_bytes(bytes[SEGMENT_SIZE].try_into().expect("four bytes")))?;
        if bytes[CHECKSUM] != checksum(bytes) {
            return Err(Error::DamagedHeader);
        }
        let scheme = Scheme::ALL.into_iter().find(|&scheme| scheme as u8 == bytes[SCHEME]);
        let scheme = scheme.ok_or(Error::UnknownScheme(bytes[SCHEME]))?;

        let mut file_key = Key::default();
        let key = InOutBuf::new(&bytes[WRAPPED_KEY], &mut file_key.0[..]).expect("the field holds one key");
        let (fields, tag) = (&bytes[..WRAPPED_KEY.start], bytes[TAG].try_into().expect("sixteen bytes"));
        KeyWrap::new(user_key.bytes().into())
            .decrypt_inout_detached(&Nonce::<KeyWrap>::default(), fields, key, tag)
            .or(Err(Error::WrongKey))?;
        Ok(Self { scheme, segment_size, file_key })
    }
}

fn checksum(header: &[u8; HEADER_LEN]) -> [u8; 4] {
    crc32fast::hash(&header[..CHECKSUM.start]).to_be_bytes()
}
