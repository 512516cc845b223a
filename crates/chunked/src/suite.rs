//! The choice of AEAD.

use aead::{AeadCore, AeadInOut, KeyInit, KeySizeUser, array::typenum::Unsigned};
use dae::Aes256Daead;
use gocb::{Aes128Ocb3, Aes256Ocb3};
use opp_mro::{Mro6, Opp6};

/// C2SP, "Message chunking".
const FORMAT_MAX_CHUNKS: u64 = 1 << 38;

/// A chunk is 2^10 blocks, so this keeps a message's key well under OCB3's 2^46.
const OCB3_MAX_CHUNKS: u64 = 1 << 35;

/// Attempts on different data and failed openings count toward DAEAD's limit, and two whole attempts of this length reach it.
const DAEAD_MAX_CHUNKS: u64 = 1 << 34;

// C2SP's introduction sets the least key and nonce. The greatest sizes are ours, so that buffers need no allocator.
const MIN_KEY_LEN: usize = 16;
const MIN_NONCE_LEN: usize = 12;
const MIN_TAG_LEN: usize = 8;
pub(crate) const MAX_KEY_LEN: usize = 128;
pub(crate) const MAX_NONCE_LEN: usize = 96;
pub(crate) const MAX_TAG_LEN: usize = 128;

/// It ends the suite's name in the derivation.
pub(crate) const NAME_END: u8 = 0;

/// An AEAD, and the name under which its keys are derived.
///
/// Implement it on a type of your own to bring any RustCrypto AEAD. This one is C2SP's Cobblestone-128:
///
/// ```
/// struct Aes128GcmSuite;
///
/// impl chunked::Suite for Aes128GcmSuite {
///     type Aead = aes_gcm::Aes128Gcm;
///     const NAME: &'static str = "AEAD_AES_128_GCM";
///     const MAX_CHUNKS: u64 = 1 << 35;
/// }
///
/// type Cobblestone128 = chunked::Chunked<Aes128GcmSuite>;
/// # <Cobblestone128 as chunked::KeyInit>::new(&Default::default());
/// ```
///
/// A suite that is outside the limits below does not build:
///
/// ```compile_fail,E0080
/// # use chunked::{Chunked, KeyInit, aead::consts::U8};
/// struct ShortNonce;
///
/// impl chunked::Suite for ShortNonce {
///     type Aead = gocb::Ocb3<gocb::aes::Aes128, U8>;
///     const NAME: &'static str = "EXAMPLE";
/// }
///
/// Chunked::<ShortNonce>::new(&Default::default());
/// ```
///
/// ```compile_fail,E0080
/// # use chunked::{Chunked, KeyInit, aead::consts::{U4, U12}};
/// struct ShortTag;
///
/// impl chunked::Suite for ShortTag {
///     type Aead = ccm::Ccm<gocb::aes::Aes128, U4, U12>;
///     const NAME: &'static str = "EXAMPLE";
/// }
///
/// Chunked::<ShortTag>::new(&Default::default());
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a suite",
    label = "name the AEAD here, as in `Keyring<Aes256Ocb3>` and not `Keyring<ChunkedAes256Ocb3>`"
)]
pub trait Suite {
    /// It needs a key of 16 to 128 bytes, a nonce of 12 to 96, and a tag of 8 to 128. The tag is stored after the
    /// ciphertext, whatever the AEAD's own `TAG_POSITION`.
    ///
    /// With tags of t bytes, a forged chunk passes once in 2^(8t) tries at best, and any chunk will do for a try. The
    /// commitment does not help, since it covers no chunk. Keep to 16 bytes or more.
    type Aead: AeadInOut + KeyInit;

    /// The AEAD's name in IANA's registry, or else one that no other AEAD has. It holds no zero byte.
    const NAME: &'static str;

    /// The most chunks in a message, the last included: from 1 to 2^38.
    ///
    /// **A suite over AES needs fewer than the default**, which is 2^48 blocks under one key. OCB3's suites have 2^35.
    const MAX_CHUNKS: u64 = FORMAT_MAX_CHUNKS;
}

/// A suite whose AEAD survives a repeated nonce: it then shows only which inputs were equal.
///
/// Only these seal in parts, since a task that runs twice repeats its nonces. You may add one, such as AES-GCM-SIV.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not survive a repeated nonce, so it cannot seal in parts",
    label = "use `ChunkedAes256Daead` or `ChunkedMro6`",
    note = "a task that runs twice repeats its nonces"
)]
pub trait MisuseResistant: Suite {}

impl MisuseResistant for Aes256Daead {}
impl MisuseResistant for Mro6 {}

/// Evaluated at compile time, so that a bad suite fails the build.
pub(crate) const fn assert_valid<S: Suite>() {
    let key_len = <S::Aead as KeySizeUser>::KeySize::USIZE;
    let nonce_len = <S::Aead as AeadCore>::NonceSize::USIZE;
    let tag_len = <S::Aead as AeadCore>::TagSize::USIZE;
    assert!(matches!(key_len, MIN_KEY_LEN..=MAX_KEY_LEN), "a suite's key has 16 to 128 bytes");
    assert!(matches!(nonce_len, MIN_NONCE_LEN..=MAX_NONCE_LEN), "a suite's nonce has 12 to 96 bytes");
    assert!(matches!(tag_len, MIN_TAG_LEN..=MAX_TAG_LEN), "a suite's tag has 8 to 128 bytes");
    assert!(matches!(S::MAX_CHUNKS, 1..=FORMAT_MAX_CHUNKS), "a suite's MAX_CHUNKS is from 1 to 2^38");

    let mut name = S::NAME.as_bytes();
    while let [first, rest @ ..] = name {
        assert!(*first != NAME_END, "a suite's NAME holds no zero byte");
        name = rest;
    }
}

impl Suite for Aes128Ocb3 {
    type Aead = Self;
    const NAME: &'static str = "AEAD_AES_128_OCB_TAGLEN128";
    const MAX_CHUNKS: u64 = OCB3_MAX_CHUNKS;
}

impl Suite for Aes256Ocb3 {
    type Aead = Self;
    const NAME: &'static str = "AEAD_AES_256_OCB_TAGLEN128";
    const MAX_CHUNKS: u64 = OCB3_MAX_CHUNKS;
}

impl Suite for Opp6 {
    type Aead = Self;
    const NAME: &'static str = "MASKED_AEAD_OPP6";
}

impl Suite for Mro6 {
    type Aead = Self;
    const NAME: &'static str = "MASKED_AEAD_MRO6";
}

impl Suite for Aes256Daead {
    type Aead = Self;
    const NAME: &'static str = "MASKED_AEAD_AES_256_DAEAD";
    const MAX_CHUNKS: u64 = DAEAD_MAX_CHUNKS;
}
