//! What our two implementations of AES share of FIPS 197.

/// AES-256 has 14 rounds, and a key before them.
pub const MOST_KEYS: usize = 15;

/// x^8 + x^4 + x^3 + x + 1 (section 4.2).
pub const BYTE_FIELD: u16 = 0x11b;
