//! The limits, and the tag.

use crate::{Buf, Job, Mode};
use aead::{
    AeadInOut, Buffer, Error, Nonce, Result,
    array::{Array, ArraySize},
};
use cpu::{Dit, bytes::load_short};
use subtle::ConstantTimeEq;

/// No scheme here has a shorter one, and an empty one would always match.
const SHORTEST_TAG: usize = 8;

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

/// `encrypt_inout_detached`, around a mode's way to seal a whole message.
#[inline(always)]
pub fn seal<M: Mode, T: ArraySize>(
    nonce: &[u8],
    header: &[u8],
    buffer: Buf<'_, '_>,
    seal_whole: impl FnOnce(&mut Job<'_>) -> M::Tag,
) -> Result<Array<u8, T>> {
    check_lengths::<M>(header.len(), buffer.len())?;
    let _dit = Dit::set();
    Ok(truncate(seal_whole(&mut Job { nonce, header, buffer, received_tag: &[] })))
}

/// Compares `received` with the first bytes of `computed`, in constant time.
#[inline(always)]
pub fn verify<T: ArraySize>(computed: impl AsRef<[u8]>, received: &Array<u8, T>) -> Result<()> {
    const { assert!(T::USIZE >= SHORTEST_TAG, "a tag has at least 8 bytes") };
    let _dit = Dit::set();
    let is_equal = difference(&computed.as_ref()[..T::USIZE], received).ct_eq(&0);
    if cpu::declassify(is_equal.unwrap_u8()) == 1 { Ok(()) } else { Err(Error) }
}

/// Zero only if the two are equal. Folding it into one word leaves `subtle` one call, and not one for each byte.
///
/// Inlined, its length is a constant and its loop is gone. But a debug build would then leave it unoptimised, in the
/// user's crate.
#[cfg_attr(not(debug_assertions), inline(always))]
fn difference(computed: &[u8], received: &[u8]) -> u64 {
    let mut difference = 0;
    for (ours, theirs) in computed.chunks(16).zip(received.chunks(16)) {
        difference |= load_short(ours) ^ load_short(theirs);
    }
    difference as u64 | (difference >> u64::BITS) as u64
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

    #[test]
    fn every_bit_of_a_tag_counts_and_none_after_it() {
        let computed: [u8; 64] = core::array::from_fn(|index| index as u8);
        let received: Array<u8, aead::consts::U41> = truncate(computed);
        assert_eq!(verify(computed, &received), Ok(()));
        for bit in 0..8 * computed.len() {
            let mut other = computed;
            other[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(verify(other, &received).is_ok(), bit / 8 >= received.len());
        }
    }
}
