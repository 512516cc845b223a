//! Telling the `aes` crate's ciphers from any other, since our own AES may stand in for them.

use aes::{Aes128, Aes128Enc, Aes192, Aes192Enc, Aes256, Aes256Enc};

/// Whether `C` is one of them. The optimiser folds this to a constant.
#[inline(always)]
pub fn is_aes<C>() -> bool {
    let has_inverse = is::<C, Aes128>() || is::<C, Aes192>() || is::<C, Aes256>();
    has_inverse || is::<C, Aes128Enc>() || is::<C, Aes192Enc>() || is::<C, Aes256Enc>()
}

/// One of them, in every direction that it has.
#[cfg(own_software_aes)]
pub fn erase<C: crate::Forward>(cipher: &C) -> crate::portable::AnyCipher<'_> {
    use crate::portable::AnyCipher;

    let pointer = core::ptr::from_ref(cipher);
    // SAFETY: each cast is to the type that `C` is. These have no lifetimes, which `typeid` would ignore.
    unsafe {
        if is::<C, Aes128>() {
            AnyCipher::both(&*pointer.cast::<Aes128>())
        } else if is::<C, Aes192>() {
            AnyCipher::both(&*pointer.cast::<Aes192>())
        } else if is::<C, Aes256>() {
            AnyCipher::both(&*pointer.cast::<Aes256>())
        } else {
            AnyCipher::forward(cipher)
        }
    }
}

#[inline(always)]
fn is<A, B>() -> bool {
    typeid::of::<A>() == typeid::of::<B>()
}
