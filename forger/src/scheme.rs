//! What is attacked: a mode, its parameters, and perhaps a fault.

use crate::masks::Field;

/// A mode of `docs/spec`, or OCB2.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the variants have the specification's names")]
pub enum Mode {
    Opp(Rounds),
    Mro(Rounds),
    Mrso(Rounds),
    Ocb2,
    Ocb3,
    Gocb1,
    Gocb2,
    Pauth(Pae),
    Paead1(Pae),
    Paead2(Pae),
    Dae(Pae),
    PomdSha256,
    PomdSha512,
    Lae1,
    Lae1Mac,
    Lae3,
}

/// R, the rounds of BLAKE2b.
#[derive(Clone, Copy, Debug)]
pub enum Rounds {
    /// The paper's fast instance.
    Four = 4,
    /// Its conservative one.
    Six = 6,
}

/// The parameters of the PAE family.
#[derive(Clone, Copy, Debug)]
pub struct Pae {
    /// The field of ψ.
    pub field: Field,
    /// The paper's public constant fStr.
    pub fstr: [u8; 16],
}

/// A departure from the specification. Each mode's text shows which it has, and what they mean there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The paper's own flaw (`docs/spec/errata.md`). The others are planted.
    AsPrinted,
    /// Two calls have one mask.
    SharedMask,
    /// A length is left out.
    MissingLength,
    /// A padded block is treated as a whole one.
    UnmarkedPadding,
    /// The tag does not depend on the nonce.
    MissingNonce,
}

/// A mode with all but its key.
#[derive(Clone, Copy, Debug)]
pub struct Scheme {
    /// The mode.
    pub mode: Mode,
    /// The bytes in a tag.
    pub tag_len: usize,
    /// `None` for the mode as specified.
    pub fault: Option<Fault>,
}

impl Scheme {
    /// `mode` as specified, with its longest tag.
    pub fn new(mode: Mode) -> Self {
        let tag_len = match mode {
            Mode::Opp(_) | Mode::Mro(_) | Mode::Mrso(_) => 32,
            _ => mode.width() / 8,
        };
        Self { mode, tag_len, fault: None }
    }

    pub(crate) fn has(&self, fault: Fault) -> bool {
        self.fault == Some(fault)
    }

    pub(crate) fn tag_bits(&self) -> usize {
        8 * self.tag_len
    }
}

impl Mode {
    /// The bits in a block.
    pub(crate) fn width(self) -> usize {
        match self {
            Self::Opp(_) | Self::Mro(_) | Self::Mrso(_) => 1024,
            Self::PomdSha512 => 512,
            Self::PomdSha256 => 256,
            Self::Ocb2 | Self::Ocb3 | Self::Gocb1 | Self::Gocb2 => 128,
            Self::Pauth(_) | Self::Paead1(_) | Self::Paead2(_) | Self::Dae(_) => 128,
            Self::Lae1 | Self::Lae1Mac | Self::Lae3 => 127,
        }
    }

    /// The bytes in the replay's keys.
    pub(crate) fn key_len(self) -> usize {
        if matches!(self, Self::PomdSha512) { 64 } else { 32 }
    }

    /// The bytes in the search's nonces.
    pub(crate) fn nonce_len(self) -> usize {
        match self {
            Self::Pauth(_) | Self::Dae(_) | Self::Lae1Mac => 0,
            Self::Ocb3 | Self::Gocb1 | Self::Gocb2 | Self::Lae1 | Self::Lae3 => 12,
            Self::PomdSha256 | Self::PomdSha512 => 12,
            Self::Opp(_) | Self::Mro(_) | Self::Mrso(_) | Self::Ocb2 | Self::Paead1(_) | Self::Paead2(_) => {
                16
            }
        }
    }

    /// Whether the mode claims to stay secure when two sealings have one nonce.
    pub(crate) fn nonces_may_repeat(self) -> bool {
        self.nonce_len() == 0 || matches!(self, Self::Mro(_) | Self::Mrso(_))
    }

    /// OCB2 has associated data too, but is only a control here.
    pub(crate) fn takes_aad(self) -> bool {
        !matches!(self, Self::Ocb2 | Self::Dae(_))
    }

    /// Whether the mode encrypts nothing. A MAC's input counts as associated data.
    pub fn is_mac(self) -> bool {
        matches!(self, Self::Pauth(_) | Self::Lae1Mac)
    }
}
