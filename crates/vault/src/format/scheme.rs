//! The AEADs that a file can be sealed with.

use aead::{AeadCore, array::typenum::Unsigned};
use chunked::{Aes256Daead, Aes256Ocb3, Mro6, Opp6};

/// The numbers are stored in files, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    Ocb3 = 1,
    Opp6 = 2,
    Mro6 = 3,
    Daead = 4,
}

impl Scheme {
    pub const ALL: [Self; 4] = [Self::Ocb3, Self::Opp6, Self::Mro6, Self::Daead];
    pub const OF_VERSION_1: [Self; 3] = [Self::Ocb3, Self::Opp6, Self::Mro6];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ocb3 => "ocb3",
            Self::Opp6 => "opp6",
            Self::Mro6 => "mro6",
            Self::Daead => "daead",
        }
    }

    pub fn tag_len(self) -> usize {
        match self {
            Self::Ocb3 => <Aes256Ocb3 as AeadCore>::TagSize::USIZE,
            Self::Opp6 => <Opp6 as AeadCore>::TagSize::USIZE,
            Self::Daead => <Aes256Daead as AeadCore>::TagSize::USIZE,
            Self::Mro6 => <Mro6 as AeadCore>::TagSize::USIZE,
        }
    }
}
