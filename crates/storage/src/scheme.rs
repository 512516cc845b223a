//! The AEADs that seal files. This is the one place where a choice at run time becomes a type.

use crate::Error;
use chunked::{
    Aes256Daead, Aes256Ocb3, HEADER_LEN, Mro6, Opp6, Suite,
    erased::{ChunkCipher, Context, Layout, RootKey, Salt},
};
use std::{fmt, str::FromStr};

/// The AEAD that seals a file. Readers find it for themselves.
///
/// It parses from its [`name`](Self::name), in either letter case.
// The numbers are stored in vault files, so they never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheme {
    /// AES-256 in OCB3, the standard of RFC 7253. Choose it unless you have a reason not to.
    #[default]
    Ocb3 = 1,
    /// OPP with six rounds, for machines without AES instructions.
    Opp6 = 2,
    /// MRO with six rounds, which survives random numbers that repeat.
    Mro6 = 3,
    /// AES-256 in DAEAD, which survives them too, and is quicker with AES instructions.
    Daead = 4,
}

/// The key of one message, under any scheme.
pub type AnyCipher = Box<dyn ChunkCipher + Send + Sync>;

/// What a scheme's type knows and does.
struct Erased {
    name: &'static str,
    layout: Layout,
    start_message: fn(&RootKey, &Salt, Context<'_>) -> (AnyCipher, [u8; HEADER_LEN]),
    open_header: fn(&RootKey, &[u8], Context<'_>) -> Result<AnyCipher, chunked::Error>,
}

impl Erased {
    fn of<S: Suite<Aead: Send + Sync> + 'static>(name: &'static str) -> Self {
        Self {
            name,
            layout: Layout::of::<S>(),
            start_message: |root, salt, context| {
                root.start_message::<S, _>(salt, context, |key, header| (Box::new(key) as AnyCipher, header))
            },
            open_header: |root, header, context| {
                root.open_header::<S, _>(header, context, |key| Box::new(key) as AnyCipher)
            },
        }
    }
}

impl Scheme {
    /// Every scheme, the default first.
    pub const ALL: &[Self] = &[Self::Ocb3, Self::Opp6, Self::Mro6, Self::Daead];

    fn erased(self) -> Erased {
        match self {
            Self::Ocb3 => Erased::of::<Aes256Ocb3>("ocb3"),
            Self::Opp6 => Erased::of::<Opp6>("opp6"),
            Self::Mro6 => Erased::of::<Mro6>("mro6"),
            Self::Daead => Erased::of::<Aes256Daead>("daead"),
        }
    }

    /// `ocb3`, `opp6`, `mro6` or `daead`.
    pub fn name(self) -> &'static str {
        self.erased().name
    }

    /// The length of what [`Keys::writer`](crate::Keys::writer) or a sealing reader makes of so many bytes.
    ///
    /// # Errors
    /// [`Error::TooLong`].
    pub fn sealed_len(self, len: u64) -> Result<u64, Error> {
        Ok(self.layout().sealed_len(len)?)
    }
}

#[doc(hidden)]
impl Scheme {
    pub fn layout(self) -> Layout {
        self.erased().layout
    }

    /// Whether its suite is `chunked::MisuseResistant`.
    pub fn survives_a_repeated_nonce(self) -> bool {
        matches!(self, Self::Mro6 | Self::Daead)
    }

    pub fn start_message(
        self,
        root: &RootKey,
        salt: &Salt,
        context: Context<'_>,
    ) -> (AnyCipher, [u8; HEADER_LEN]) {
        (self.erased().start_message)(root, salt, context)
    }

    pub fn open_header(
        self,
        root: &RootKey,
        header: &[u8],
        context: Context<'_>,
    ) -> Result<AnyCipher, chunked::Error> {
        (self.erased().open_header)(root, header, context)
    }
}

impl FromStr for Scheme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL
            .iter()
            .copied()
            .find(|scheme| scheme.name().eq_ignore_ascii_case(name))
            .ok_or(Error::NotAScheme)
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
