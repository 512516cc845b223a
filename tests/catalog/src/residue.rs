//! What an object leaves in its memory.

#![allow(unsafe_code)]

use std::{mem::MaybeUninit, slice};
use zeroize::ZeroizeOnDrop;

/// Drops `object`, and tells whether all of its memory is then zero.
pub fn is_wiped<T: ZeroizeOnDrop>(object: T) -> bool {
    let mut slot = Box::new(MaybeUninit::new(object));
    // SAFETY: the slot is initialised and is dropped once. A wiped object has had every byte written.
    unsafe {
        slot.assume_init_drop();
        slice::from_raw_parts(std::hint::black_box(slot.as_ptr()).cast::<u8>(), size_of::<T>())
    }
    .iter()
    .all(|&byte| byte == 0)
}
