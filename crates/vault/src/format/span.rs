//! What to read.

/// A part of the plaintext. It may run past the end.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub offset: u64,
    pub length: u64,
}

impl Span {
    pub const ALL: Self = Self { offset: 0, length: u64::MAX };
}
