//! Every scheme behind one interface, chosen by its name in the vectors.

use std::fmt;

use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit, consts::U16};
use serde::Deserialize;

use crate::lae::Lae;
use crate::masking::Tower;
use crate::opp_mro::{Over, Parameters};
use crate::pae::Pae;
use crate::{Sealed, Variant, gocb, opp_mro, pomd};

/// A scheme with its parameters and key.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Instance {
    /// The name, as in the vectors: `opp`, `mro`, `mrs`, `mrso`, `mro-mac`, `mrs-mac`, `ocb3`,
    /// `gocb1`, `gocb2`, `pauth`, `paead1`, `paead2`, `dae`, `daead`, `pomd-sha256`, `pomd-sha512`,
    /// `lae1`, `lae1-mac`, `lae2` or `lae3`.
    pub scheme: String,
    /// R, in the OPP family over BLAKE2b.
    pub rounds: Option<usize>,
    /// What the OPP family has in its place otherwise.
    #[serde(flatten)]
    pub over: Option<Over>,
    /// The field in the PAE family, as [`Tower::parse`] reads it; `Type0` by default.
    pub field: Option<String>,
    /// K. In the AES schemes its length picks AES-128, AES-192 or AES-256.
    #[serde(with = "hex")]
    pub key: Vec<u8>,
    /// |T|.
    pub tag_len: usize,
    /// fStr in the PAE family; zeros by default.
    #[serde(default, deserialize_with = "crate::vectors::some_hex")]
    pub fstr: Option<Vec<u8>>,
}

impl Instance {
    /// The scheme as specified, with its key set up.
    pub fn keyed(&self) -> Keyed {
        self.keyed_as(Variant::Specified)
    }

    /// The scheme as specified or as printed, with its key set up.
    pub fn keyed_as(&self, variant: Variant) -> Keyed {
        let key = self.key.clone();
        let family = match self.scheme.as_str() {
            "opp" | "mro" | "mrs" | "mrso" | "mro-mac" | "mrs-mac" => {
                let parameters = match &self.over {
                    Some(over) => Parameters::over(over, self.tag_len),
                    None => Parameters::blake2b(self.rounds.expect("a round count"), self.tag_len),
                };
                Family::OppMro { parameters, key }
            }
            "ocb3" | "gocb1" | "gocb2" => Family::Gocb(Aes::new(&key)),
            "pauth" | "paead1" | "paead2" | "dae" | "daead" => Family::Pae {
                aes: Aes::new(&key),
                field: Tower::parse(self.field.as_deref().unwrap_or("Type0")),
                fstr: self.fstr.as_deref().map_or([0; 16], |f| f.try_into().expect("16 bytes")),
            },
            "pomd-sha256" | "pomd-sha512" => Family::Pomd { key },
            scheme => Family::Lae(Lae::from_seed(scheme, &key)),
        };
        Keyed { scheme: self.scheme.clone(), tag_len: self.tag_len, variant, family }
    }
}

/// A scheme that is ready to encrypt.
pub struct Keyed {
    scheme: String,
    tag_len: usize,
    variant: Variant,
    family: Family,
}

enum Family {
    OppMro { parameters: Parameters, key: Vec<u8> },
    Gocb(Aes),
    Pae { aes: Aes, field: Tower, fstr: [u8; 16] },
    Pomd { key: Vec<u8> },
    Lae(Lae),
}

impl fmt::Debug for Keyed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keyed").field("scheme", &self.scheme).finish_non_exhaustive()
    }
}

impl Keyed {
    /// An LAE scheme under the expanded key `bytes`.
    pub fn lae_from_expanded(scheme: &str, tag_len: usize, bytes: &[u8]) -> Self {
        Self {
            scheme: scheme.to_owned(),
            tag_len,
            variant: Variant::Specified,
            family: Family::Lae(Lae::from_expanded(scheme, bytes)),
        }
    }

    /// Encrypts `msg`. MACs ignore `nonce` and `aad`, and give an empty ciphertext.
    pub fn seal(&self, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Sealed {
        let (scheme, tag_len, variant) = (self.scheme.as_str(), self.tag_len, self.variant);
        match &self.family {
            Family::OppMro { parameters, key } => {
                opp_mro::seal(variant, scheme, parameters, key, nonce, aad, msg)
            }
            Family::Gocb(aes) => gocb::seal_variant(variant, &aes.e, scheme, tag_len, nonce, aad, msg),
            Family::Pae { .. } => self.pae().seal(scheme, tag_len, nonce, aad, msg),
            Family::Pomd { key } => pomd::seal(scheme, key, tag_len, nonce, aad, msg),
            Family::Lae(lae) => lae.seal(variant, tag_len, nonce, aad, msg),
        }
    }

    /// The vector form of `paead1`, `paead2` and `daead`. For `pauth`, the vector MAC of `headers`.
    pub fn seal_with_headers(&self, nonce: &[u8], headers: &[&[u8]], msg: &[u8]) -> Sealed {
        self.pae().seal_with_headers(&self.scheme, self.tag_len, nonce, headers, msg)
    }

    /// The ciphertext of `msg` placed at the block-aligned byte `offset` of a longer message, in
    /// `opp`, `ocb3`, `gocb1` and `gocb2`. A short last block is that message's tail.
    pub fn encrypt_range(&self, nonce: &[u8], offset: u64, msg: &[u8]) -> Vec<u8> {
        match (&self.family, self.scheme.as_str()) {
            (Family::OppMro { parameters, key }, "opp") => {
                opp_mro::encrypt_range(parameters, key, nonce, offset, msg)
            }
            (Family::Gocb(aes), scheme) => {
                gocb::encrypt_range(&aes.e, scheme, self.tag_len, nonce, offset, msg)
            }
            (_, scheme) => panic!("{scheme} has no random access"),
        }
    }

    fn pae(&self) -> Pae<'_> {
        let Family::Pae { ref aes, field, fstr } = self.family else {
            panic!("{} is not in the PAE family", self.scheme);
        };
        let (e, d) = (&aes.e, &aes.d);
        Pae { e, d, field, fstr }
    }
}

type Direction = Box<dyn Fn([u8; 16]) -> [u8; 16] + Send + Sync>;

/// `E` and `D` for AES of any key size.
struct Aes {
    e: Direction,
    d: Direction,
}

impl Aes {
    fn new(key: &[u8]) -> Self {
        match key.len() {
            16 => Self::with::<aes::Aes128>(key),
            24 => Self::with::<aes::Aes192>(key),
            32 => Self::with::<aes::Aes256>(key),
            len => panic!("no AES key has {len} bytes"),
        }
    }

    fn with<C>(key: &[u8]) -> Self
    where
        C: KeyInit + BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt,
        C: Send + Sync + 'static,
    {
        let cipher = || C::new_from_slice(key).expect("the key's length");
        let (forward, backward) = (cipher(), cipher());
        Self {
            e: Box::new(move |x| {
                let mut block = x.into();
                forward.encrypt_block(&mut block);
                block.into()
            }),
            d: Box::new(move |x| {
                let mut block = x.into();
                backward.decrypt_block(&mut block);
                block.into()
            }),
        }
    }
}
