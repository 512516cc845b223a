//! Sealing and opening in one call: the limits, the tag and the verdict.

use crate::{Buf, Crypt, Direction, Mode, Secret};
use aead::{
    AeadInOut, Buffer, Error, Nonce, Result,
    array::{Array, ArraySize},
};
use lanes::bytes::load_short;
use subtle::ConstantTimeEq;

/// The one limit check, for both directions.
#[inline]
pub fn check_lengths<M: Mode>(header_len: usize, message_len: usize) -> Result<()> {
    advance(0, header_len, M::MAX_HEADER).and(advance(0, message_len, M::MAX_MESSAGE)).map(drop)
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
    let mut tag = Array::<u8, T>::default();
    tag.copy_from_slice(&full.as_ref()[..T::USIZE]);
    tag
}

/// Compares `received` with the first bytes of `computed`, in constant time.
#[inline]
pub fn verify(computed: impl AsRef<[u8]>, received: &[u8]) -> Result<()> {
    let pairs = computed.as_ref()[..received.len()].chunks(16).zip(received.chunks(16));
    let difference = pairs.fold(0, |sum, (ours, theirs)| sum | load_short(ours) ^ load_short(theirs));
    let equal = (difference as u64 | (difference >> 64) as u64).ct_eq(&0);
    if lanes::declassify(equal.unwrap_u8()) == 1 { Ok(()) } else { Err(Error) }
}

/// Refuses a decryption before it starts. Like any failure, that leaves the ciphertext in the output.
#[cold]
pub fn refuse(buffer: Buf<'_, '_>) -> Error {
    let _ = buffer.into_out_with_copied_in();
    Error
}

/// `encrypt_inout_detached`.
#[inline(always)]
pub fn encrypt<M: Crypt, T: ArraySize>(
    mode: &M,
    nonce: &[u8],
    header: &[u8],
    mut buffer: Buf<'_, '_>,
) -> Result<Array<u8, T>> {
    check_lengths::<M>(header.len(), buffer.len())?;
    if header.is_empty()
        && let Some(tag) = mode.shortcut(Direction::Seal, nonce, buffer.reborrow())
    {
        return Ok(truncate(tag));
    }
    Ok(seal(mode, mode.start(nonce, header), buffer))
}

/// `decrypt_inout_detached`.
#[inline(always)]
pub fn decrypt<M: Crypt>(
    mode: &M,
    nonce: &[u8],
    header: &[u8],
    mut buffer: Buf<'_, '_>,
    tag: &[u8],
) -> Result<()> {
    if check_lengths::<M>(header.len(), buffer.len()).is_err() {
        return Err(refuse(buffer));
    }
    let start = || mode.start(nonce, header);
    if header.is_empty()
        && let Some(computed) = mode.shortcut(Direction::Open, nonce, buffer.reborrow())
    {
        return verify(computed, tag).inspect_err(|_| restore(mode, start, buffer, tag));
    }
    open(mode, start, buffer, tag)
}

#[cold]
fn restore<'a, M: Crypt>(mode: &M, start: impl Fn() -> M::State<'a>, buffer: Buf<'_, '_>, tag: &[u8]) {
    mode.restore(&mut Secret::new(start()), buffer.into_out(), tag);
}

/// Encrypts a message whose length has been checked.
#[inline]
pub fn seal<M: Crypt, T: ArraySize>(mode: &M, state: M::State<'_>, buffer: Buf<'_, '_>) -> Array<u8, T> {
    truncate(mode.seal(&mut Secret::new(state), buffer))
}

/// Decrypts a message whose length has been checked, and puts the ciphertext back if the tag is wrong.
#[inline]
pub fn open<'a, M: Crypt>(
    mode: &M,
    start: impl Fn() -> M::State<'a>,
    mut buffer: Buf<'_, '_>,
    tag: &[u8],
) -> Result<()> {
    verify(mode.open(&mut Secret::new(start()), buffer.reborrow(), tag), tag)
        .inspect_err(|_| restore(mode, start, buffer, tag))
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
