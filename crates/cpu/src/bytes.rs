//! Short strings to and from registers.
//!
//! Copying a tail into a zeroed block would call `memcpy`, and then stall the wide load that reads it back. These
//! use two overlapping accesses instead. They branch on the length alone.

/// Up to 16 bytes as a little-endian integer. Further bytes are ignored.
#[inline(always)]
pub fn load_short(bytes: &[u8]) -> u128 {
    let len = bytes.len();
    if let Some(whole) = bytes.first_chunk() {
        u128::from_le_bytes(*whole)
    } else if let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let high = u64::from_le_bytes(*high) >> 8 >> (8 * (15 - len));
        u128::from(u64::from_le_bytes(*low)) | u128::from(high) << 64
    } else if let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (u64::from(u32::from_le_bytes(*low)) | u64::from(u32::from_le_bytes(*high)) << (8 * (len - 4))).into()
    } else if len > 0 {
        let byte = |index: usize| u32::from(bytes[index]) << (8 * index);
        (byte(0) | byte(len / 2) | byte(len - 1)).into()
    } else {
        0
    }
}

/// The first bytes of a little-endian integer, as many as `bytes` has room for.
#[inline(always)]
pub fn store_short(value: u128, bytes: &mut [u8]) {
    let len = bytes.len();
    let low = value as u64;
    if let Some(whole) = bytes.first_chunk_mut() {
        *whole = value.to_le_bytes();
    } else if len >= 8 {
        // A shift of the whole value would take an instruction that is slow on AMD's cores.
        let last = low >> (8 * (len - 8)) | ((value >> 64) as u64) << 8 << (8 * (15 - len));
        bytes[len - 8..].copy_from_slice(&last.to_le_bytes());
        bytes[..8].copy_from_slice(&low.to_le_bytes());
    } else if len >= 4 {
        bytes[len - 4..].copy_from_slice(&((low >> (8 * (len - 4))) as u32).to_le_bytes());
        bytes[..4].copy_from_slice(&(low as u32).to_le_bytes());
    } else if len > 0 {
        bytes[len - 1] = (low >> (8 * (len - 1))) as u8;
        bytes[len / 2] = (low >> (8 * (len / 2))) as u8;
        bytes[0] = low as u8;
    }
}

/// The `N` items from `offset` on.
///
/// This and [`array_at_mut`] are how kernels reach their data. The slice methods that do the same are only `#[inline]`,
/// which a build for size ignores.
#[inline(always)]
pub fn array_at<T, const N: usize>(items: &[T], offset: usize) -> &[T; N] {
    assert!(offset <= items.len() && N <= items.len() - offset);
    // SAFETY: those items lie within the slice, and an array has its items' alignment.
    unsafe { &*items.as_ptr().wrapping_add(offset).cast() }
}

/// The `N` items from `offset` on.
#[inline(always)]
pub fn array_at_mut<T, const N: usize>(items: &mut [T], offset: usize) -> &mut [T; N] {
    assert!(offset <= items.len() && N <= items.len() - offset);
    // SAFETY: those items lie within the slice, and an array has its items' alignment.
    unsafe { &mut *items.as_mut_ptr().wrapping_add(offset).cast() }
}

/// Four bytes of a nonce, in a load that the compiler may not merge with its neighbours.
///
/// A caller has often just written a counter into part of the nonce. A load that lies within that store gets its
/// data at once. One that overlaps it waits until the store has retired, and with it all of the previous message.
#[inline(always)]
pub fn load_word(bytes: &[u8; 4]) -> u32 {
    #[cfg(all(x86_vectors, target_pointer_width = "64", not(miri), not(masked_aead_taint)))]
    {
        let word;
        // SAFETY: it reads the four bytes, and nothing else.
        unsafe {
            core::arch::asm!(
                "mov {word:e}, [{bytes}]",
                word = lateout(reg) word,
                bytes = in(reg) bytes,
                options(pure, readonly, nostack, preserves_flags),
            );
        }
        word
    }
    #[cfg(not(all(x86_vectors, target_pointer_width = "64", not(miri), not(masked_aead_taint))))]
    u32::from_le_bytes(*bytes)
}

/// Hints that the start of `bytes` will soon be read.
#[inline(always)]
pub fn prefetch(#[allow(unused_variables, reason = "only x86 has a stable hint")] bytes: &[u8]) {
    #[cfg(x86_vectors)]
    // SAFETY: SSE is part of the target, and a prefetch may have any address.
    unsafe {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(bytes.as_ptr().cast());
    }
}

/// Removes the first `len` bytes from `buffer` and returns them.
#[inline(always)]
pub fn take<'i, 'o>(buffer: &mut crate::Buf<'i, 'o>, len: usize) -> crate::Buf<'i, 'o> {
    let (head, rest) = core::mem::replace(buffer, empty()).split_at(len);
    *buffer = rest;
    head
}

/// Makes the output equal the input. `inout`'s own method links `memmove`, which is large on a small device.
#[inline]
pub fn copy_input(buffer: crate::Buf<'_, '_>) {
    let len = buffer.len();
    let (input, output) = buffer.into_raw();
    if input != output {
        // SAFETY: a `Buf`'s two pointers are valid for its length, and are equal or do not overlap.
        unsafe { output.copy_from_nonoverlapping(input, len) };
    }
}

/// A buffer of no bytes.
#[inline(always)]
pub fn empty<'i, 'o>() -> crate::Buf<'i, 'o> {
    let nothing = core::ptr::dangling_mut();
    // SAFETY: no byte is ever read or written through the pointers, which are aligned and not null.
    unsafe { crate::Buf::from_raw(nothing, nothing, 0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_strings_of_every_length() {
        let source: [u8; 17] = core::array::from_fn(|index| 0xe0 + index as u8);
        for len in 0..=17 {
            let mut padded = [0; 17];
            padded[..len.min(16)].copy_from_slice(&source[..len.min(16)]);
            assert_eq!(load_short(&source[..len]).to_le_bytes(), padded[..16]);

            let mut stored = [0; 17];
            store_short(load_short(&source), &mut stored[..len]);
            assert_eq!(stored, padded);
        }
    }
}
