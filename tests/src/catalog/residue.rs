//! What an object leaves in its memory, and a call on the stack.

#![allow(unsafe_code)]

use std::{mem::MaybeUninit, slice};
use zeroize::ZeroizeOnDrop;

/// Drops `object`, and tells whether all of its memory is then zero.
pub fn is_wiped<T: ZeroizeOnDrop>(object: T) -> bool {
    // Some allocators and foreign runtimes give no more.
    assert!(align_of::<T>() <= 16, "{} is over-aligned", std::any::type_name::<T>());
    let mut slot = Box::new(MaybeUninit::new(object));
    // SAFETY: the slot is initialised and is dropped once. A wiped object has had every byte written.
    unsafe {
        slot.assume_init_drop();
        slice::from_raw_parts(std::hint::black_box(slot.as_ptr()).cast::<u8>(), size_of::<T>())
    }
    .iter()
    .all(|&byte| byte == 0)
}

/// How far below its caller `body` writes to the stack. A thread's stack cannot be made as small as 16 KiB everywhere,
/// so this paints the stack and looks at what is left of the paint.
#[inline(never)]
pub fn stack_used_by(body: &mut dyn FnMut()) -> usize {
    const DEPTH: usize = 256 << 10;
    #[inline(never)]
    fn paint() -> usize {
        std::hint::black_box(&mut [0xa5u8; DEPTH]).as_ptr().expose_provenance()
    }
    let bottom = paint();
    std::hint::black_box(body)();
    // SAFETY: not by the language's rules, but this thread's stack is mapped there, and the reads are volatile.
    let is_paint = |offset: &usize| unsafe { std::ptr::with_exposed_provenance::<u8>(bottom + offset).read_volatile() } == 0xa5;
    DEPTH - (0..DEPTH).take_while(is_paint).count()
}
