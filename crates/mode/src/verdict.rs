//! Opening: no plaintext leaves unless the tag is right, and a refusal leaves the ciphertext in the output.

use crate::{
    Buf, Crypt, Dit, Job, Secret, Whole,
    one_call::{check_lengths, verify},
};
use aead::{
    Error, Result,
    array::{Array, ArraySize},
};
use zeroize::Zeroize;

/// `decrypt_inout_detached`, for a job whose received tag has `T` bytes.
#[inline(always)]
pub fn open_whole<M: Whole, T: ArraySize>(mode: &M, job: &mut Job<'_>) -> Result<()> {
    if check_lengths::<M>(job.header.len(), job.buffer.len()).is_err() {
        return Err(refuse(job.buffer.reborrow()));
    }
    let _dit = Dit::set();
    let unverified = WipedOnPanic(core::slice::from_mut(job));
    let job = &mut unverified.0[0];
    let computed = mode.open_whole(job);
    let verdict = judge::<M, T>(mode, job, &computed);
    unverified.keep();
    verdict
}

/// Compares the tags of a job that has been opened, and puts its ciphertext back if they differ.
#[inline(always)]
pub(crate) fn judge<M: Whole, T: ArraySize>(mode: &M, job: &mut Job<'_>, computed: &M::Tag) -> Result<()> {
    #[cold]
    fn restore<M: Whole>(mode: &M, job: &mut Job<'_>) -> Error {
        if is_in_place(&mut job.buffer) {
            mode.restore_whole(job);
        }
        refuse(job.buffer.reborrow())
    }

    let received =
        Array::<u8, T>::slice_as_array(job.received_tag).expect("the job was made from such a tag");
    match verify(computed, received) {
        Ok(()) => Ok(()),
        Err(_) => Err(restore(mode, job)),
    }
}

/// Opens the rest of a message, whose length has been checked.
#[inline]
pub fn open_rest<M: Crypt>(
    mode: &M,
    state: &mut M::State<'_>,
    buffer: Buf<'_, '_>,
    tag: &Array<u8, impl ArraySize>,
) -> Result<()> {
    let mut restarted = Secret::new(state.clone());
    open_or_restore(
        buffer,
        tag,
        |buffer| mode.open(state, buffer, tag),
        |plaintext| mode.restore(&mut restarted, plaintext, tag),
    )
}

/// Runs `open`, which returns the right tag. If `tag` differs, `restore` must turn the plaintext back in place.
#[inline]
pub fn open_or_restore<T: AsRef<[u8]>>(
    buffer: Buf<'_, '_>,
    tag: &Array<u8, impl ArraySize>,
    open: impl FnOnce(Buf<'_, '_>) -> T,
    restore: impl FnOnce(&mut [u8]),
) -> Result<()> {
    let _dit = Dit::set();
    let unverified = WipedOnPanic(&mut [Job { nonce: &[], header: &[], buffer, received_tag: tag }]);
    let buffer = &mut unverified.0[0].buffer;
    let verdict = verify(open(buffer.reborrow()), tag);
    if verdict.is_err() {
        if is_in_place(buffer) {
            restore(buffer.get_out());
        }
        refuse(buffer.reborrow());
    }
    unverified.keep();
    verdict
}

/// Refuses a decryption whose input still holds the ciphertext. A second buffer gets a copy.
#[cold]
pub fn refuse(buffer: Buf<'_, '_>) -> Error {
    cpu::bytes::copy_input(buffer);
    Error
}

/// Whether the output overwrites the input.
#[inline]
pub fn is_in_place(buffer: &mut Buf<'_, '_>) -> bool {
    buffer.get_in().as_ptr() == buffer.get_out().as_ptr()
}

/// Jobs whose outputs may hold unverified plaintext.
///
/// Our code does not panic, but a user's block cipher or hash may, and the caller may catch that. The ciphertext cannot
/// be restored without the cipher, so the outputs are zeroed.
pub(crate) struct WipedOnPanic<'s, 'a>(pub &'s mut [Job<'a>]);

impl WipedOnPanic<'_, '_> {
    /// Each output now holds verified plaintext, or its ciphertext.
    #[inline(always)]
    pub fn keep(self) {
        core::mem::forget(self);
    }
}

impl Drop for WipedOnPanic<'_, '_> {
    fn drop(&mut self) {
        for job in &mut *self.0 {
            job.buffer.get_out().zeroize();
        }
    }
}
