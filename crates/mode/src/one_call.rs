//! The limits, and the tag.

use crate::Mode;
use aead::{
    AeadInOut, Buffer, Error, Nonce, Result,
    array::{Array, ArraySize},
};
use cpu::bytes::load_short;

/// The one limit check, for both directions.
#[inline(always)]
pub fn check_lengths<M: Mode>(header_len: usize, message_len: usize) -> Result<()> {
    if header_len as u64 <= M::MAX_HEADER && message_len as u64 <= M::MAX_MESSAGE {
        Ok(())
    } else {
        Err(Error)
    }
}

/// The same for a vector of headers, of which there may be `most`.
#[inline]
pub fn check_vector<M: Mode>(headers: &[&[u8]], most: usize, message_len: usize) -> Result<()> {
    advance(0, headers.len(), most as u64)?;
    check_pieces::<M>(headers).and(check_lengths::<M>(0, message_len))
}

/// The length of all the header's pieces, unless that passes the limit.
#[inline]
pub fn check_pieces<M: Mode>(pieces: &[&[u8]]) -> Result<u64> {
    pieces.iter().try_fold(0, |total, piece| advance(total, piece.len(), M::MAX_HEADER))
}

/// `so_far + more`, unless that passes `limit`.
#[inline]
pub fn advance(so_far: u64, more: usize, limit: u64) -> Result<u64> {
    so_far.checked_add(more as u64).filter(|&total| total <= limit).ok_or(Error)
}

/// The first bytes of a full tag.
#[inline]
pub fn truncate<T: ArraySize>(full: impl AsRef<[u8]>) -> Array<u8, T> {
    // Not `default` and a copy, which a debug build makes byte by byte.
    Array::slice_as_array(&full.as_ref()[..T::USIZE]).expect("it has been cut to size").clone()
}

/// Compares `received` with the first bytes of `computed`, in constant time.
#[inline(always)]
pub fn verify(computed: impl AsRef<[u8]>, received: &[u8]) -> Result<()> {
    compare(computed.as_ref(), received)
}

/// Inlined, its length is a constant and its loop is gone. But a debug build would then leave it unoptimised, in the
/// user's crate.
#[cfg_attr(not(debug_assertions), inline(always))]
fn compare(computed: &[u8], received: &[u8]) -> Result<()> {
    let mut difference = 0;
    for (ours, theirs) in computed[..received.len()].chunks(16).zip(received.chunks(16)) {
        difference |= load_short(ours) ^ load_short(theirs);
    }
    // Folded into one register and hidden, it gives the compiler no parts to test one by one.
    let mut folded = 0;
    for shift in (0..u128::BITS).step_by(usize::BITS as usize) {
        folded |= (difference >> shift) as usize;
    }
    let is_equal = core::hint::black_box(folded) == 0;
    if cpu::declassify(is_equal.into()) == 1 { Ok(()) } else { Err(Error) }
}

/// As `aead`'s own `encrypt_in_place`, but an error changes nothing.
///
/// Making room first would be simpler, but a `Vec` that grows then frees a copy of the plaintext.
#[inline]
pub fn seal_and_append<A: AeadInOut>(
    cipher: &A,
    nonce: &Nonce<A>,
    header: &[u8],
    buffer: &mut dyn Buffer,
) -> Result<()> {
    let len = buffer.len();
    let tag = cipher.encrypt_inout_detached(nonce, header, buffer.as_mut().into())?;
    buffer.extend_from_slice(&tag).or_else(|error| {
        buffer.truncate(len);
        cipher.decrypt_inout_detached(nonce, header, buffer.as_mut().into(), &tag).and(Err(error))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_inclusive_and_never_wraps() {
        assert_eq!(advance((1 << 50) - 5, 5, 1 << 50), Ok(1 << 50));
        assert_eq!(advance((1 << 50) - 5, 6, 1 << 50), Err(Error));
        assert_eq!(advance(u64::MAX, 1, u64::MAX), Err(Error));
    }
}
