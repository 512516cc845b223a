//! Two lists that share one array, so that a frame need not have room for both at their longest.

use core::{mem::MaybeUninit, slice};

/// The front list grows up from the start of the array, and the back list down from its end.
///
/// The lengths come first, where no slot's index can reach them, so that a push need not load them again.
#[repr(C)]
pub struct Queue<T, const CAPACITY: usize> {
    front_len: usize,
    back_len: usize,
    slots: [MaybeUninit<T>; CAPACITY],
}

impl<T: Copy, const CAPACITY: usize> Queue<T, CAPACITY> {
    #[inline]
    pub fn new() -> Self {
        Self { slots: [const { MaybeUninit::uninit() }; CAPACITY], front_len: 0, back_len: 0 }
    }

    #[inline(always)]
    pub fn push_front(&mut self, item: T) {
        assert!(self.front_len + self.back_len < CAPACITY);
        self.slots[self.front_len].write(item);
        self.front_len += 1;
    }

    #[inline(always)]
    pub fn push_back(&mut self, item: T) {
        assert!(self.front_len + self.back_len < CAPACITY);
        self.back_len += 1;
        self.slots[CAPACITY - self.back_len].write(item);
    }

    /// Empties both lists, and lends out what they held: the front one oldest first, and the back one oldest last.
    #[inline(always)]
    pub fn drain(&mut self) -> [&mut [T]; 2] {
        let front_len = core::mem::take(&mut self.front_len);
        let back_len = core::mem::take(&mut self.back_len);
        let start = self.slots.as_mut_ptr().cast::<T>();
        // SAFETY: the pushes have written these slots, and have kept the two lengths within the array together.
        unsafe {
            [
                slice::from_raw_parts_mut(start, front_len),
                slice::from_raw_parts_mut(start.add(CAPACITY - back_len), back_len),
            ]
        }
    }
}
