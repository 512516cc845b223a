//! What is fixed before an attack starts: the nonce and the lengths of each query.

use std::fmt;

/// The length of a string, as whole blocks and a tail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Length {
    /// The whole blocks.
    pub blocks: usize,
    /// The bits after them.
    pub tail: usize,
}

/// The lengths of one query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// The associated data, or a MAC's input.
    pub aad: Length,
    /// The message or the ciphertext.
    pub text: Length,
}

/// A sealing, or the opening of a forgery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    /// The nonce's last byte. The others are zero, so that nonces are close to each other and to the modes' constants.
    pub nonce: u8,
    /// Its lengths.
    pub shape: Shape,
}

/// The outline of an attack. The search looks for the contents.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The sealings, in order.
    pub sealings: Vec<Query>,
    /// The forgery.
    pub forgery: Query,
}

impl Plan {
    /// The sealings, as text.
    pub fn sealed(&self) -> String {
        self.sealings.iter().map(Query::to_string).collect::<Vec<_>>().join(" ")
    }

    /// The length of every short block.
    pub(crate) fn tails(&self) -> impl Iterator<Item = usize> {
        let queries = self.sealings.iter().chain([&self.forgery]);
        queries.flat_map(|query| [query.shape.aad.tail, query.shape.text.tail])
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.tail {
            0 => write!(f, "{}", self.blocks),
            tail => write!(f, "{}+{tail}b", self.blocks),
        }
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "N{}({}, {})", self.nonce, self.shape.aad, self.shape.text)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} → {}", self.sealed(), self.forgery)
    }
}
