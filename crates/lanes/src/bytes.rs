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
    let (len, low) = (bytes.len(), value as u64);
    if let Some(whole) = bytes.first_chunk_mut() {
        *whole = value.to_le_bytes();
    } else if len >= 8 {
        bytes[len - 8..].copy_from_slice(&((value >> (8 * (len - 8))) as u64).to_le_bytes());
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

/// Removes the first `len` bytes from `buffer` and returns them.
#[inline(always)]
pub fn take<'i, 'o>(buffer: &mut crate::Buf<'i, 'o>, len: usize) -> crate::Buf<'i, 'o> {
    let (head, rest) = core::mem::replace(buffer, empty()).split_at(len);
    *buffer = rest;
    head
}

#[inline(always)]
fn empty<'i, 'o>() -> crate::Buf<'i, 'o> {
    crate::Buf::new(&[], &mut []).expect("both are empty")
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
