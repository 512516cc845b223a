//! What MEM refuses ("MEM over any permutation" in the specification).

use super::MIN_KEY_LEN;
use core::{error, fmt};

/// Why [`Mem`](super::Mem) refuses a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemError {
    /// The key has fewer than 16 bytes.
    ShortKey,
    /// The nonce and the key together are not as long as a block.
    WrongLength,
    /// A tweak is outside the LFSR's tweak space, so its mask could be another tweak's too.
    TweakOutOfRange,
    /// Decryption under the tweak (0, 0, 0), which would give away the key.
    ZeroTweak,
}

impl fmt::Display for MemError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ShortKey => write!(f, "the key has fewer than {MIN_KEY_LEN} bytes"),
            Self::WrongLength => f.write_str("the nonce and the key together must fill one block exactly"),
            Self::TweakOutOfRange => f.write_str("a tweak is outside this LFSR's tweak space"),
            Self::ZeroTweak => f.write_str("decrypting under the tweak (0, 0, 0) would give away the key"),
        }
    }
}

impl error::Error for MemError {}
