//! The notation that all pages share (`README.md`).

use std::ops::BitXor;

use crate::Cipher;

/// `X ^ Y` on bytes or bits, as long as the shorter.
pub fn xor<T: Copy + BitXor<Output = T>>(x: &[T], y: &[T]) -> Vec<T> {
    x.iter().zip(y).map(|(&a, &b)| a ^ b).collect()
}

/// `X ‖ Y ‖ ...`
pub fn cat<T: Copy>(parts: &[&[T]]) -> Vec<T> {
    parts.concat()
}

/// n zero bytes.
pub fn zeros(n: usize) -> Vec<u8> {
    vec![0; n]
}

/// X filled with zeros to n bytes.
pub fn fill(x: &[u8], n: usize) -> Vec<u8> {
    cat(&[x, &zeros(n - x.len())])
}

/// X when |X| = n, otherwise X ‖ 0x80 ‖ zeros up to n bytes.
pub fn pad(x: &[u8], n: usize) -> Vec<u8> {
    if x.len() == n { x.to_vec() } else { fill(&cat(&[x, &[0x80]]), n) }
}

/// v in 64 bits, little-endian.
pub fn le64(v: usize) -> [u8; 8] {
    (v as u64).to_le_bytes()
}

/// v in 128 bits, big-endian.
pub fn be128(v: usize) -> [u8; 16] {
    (v as u128).to_be_bytes()
}

/// X's whole blocks of n bytes, and its tail of 0 to n - 1 bytes.
pub fn blocks_and_tail(x: &[u8], n: usize) -> (Vec<&[u8]>, &[u8]) {
    let (whole, tail) = x.split_at(x.len() - x.len() % n);
    (whole.chunks(n).collect(), tail)
}

/// X in m ≥ 1 blocks of n, the last possibly short: an empty X is one empty block.
pub fn at_least_one_block<T>(x: &[T], n: usize) -> Vec<&[T]> {
    if x.is_empty() { vec![x] } else { x.chunks(n).collect() }
}

/// `E(X)` or `D(X)`.
pub fn apply(cipher: Cipher, x: &[u8]) -> Vec<u8> {
    cipher(x.try_into().expect("a 16-byte block")).to_vec()
}

/// Bytes as a bit string, most significant bit first.
pub fn to_bits(bytes: &[u8]) -> Vec<bool> {
    let bit = |i: usize| bytes[i / 8] & (0x80 >> (i % 8)) != 0;
    (0..8 * bytes.len()).map(bit).collect()
}

/// The inverse of [`to_bits`].
pub fn to_bytes(bits: &[bool]) -> Vec<u8> {
    assert_eq!(bits.len() % 8, 0, "not whole bytes");
    let byte = |bits: &[bool]| bits.iter().fold(0, |v, &b| (v << 1) | u8::from(b));
    bits.chunks(8).map(byte).collect()
}
