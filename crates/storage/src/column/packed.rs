//! Many strings in one buffer.

use std::fmt;
use zeroize::Zeroize;

/// Cells or values, end to end in one buffer, as Arrow lays strings out.
#[derive(Clone, PartialEq, Eq)]
pub struct Packed {
    bytes: Vec<u8>,
    /// Where each starts, and then where the last one ends.
    offsets: Vec<usize>,
}

impl Packed {
    pub(super) fn with_room_for(count: usize) -> Self {
        let mut offsets = vec![0];
        // The count is only an iterator's hint.
        let _ = offsets.try_reserve_exact(count);
        Self { bytes: Vec::new(), offsets }
    }

    /// Adds strings of these lengths, and returns a place for each, which is full of zeros.
    #[inline]
    pub(super) fn extend(&mut self, lens: impl ExactSizeIterator<Item = usize> + Clone) -> Vec<&mut [u8]> {
        let start = self.bytes.len();
        let mut end = start;
        self.offsets.extend(lens.clone().map(|len| {
            end += len;
            end
        }));
        if end > self.bytes.capacity() {
            self.reserve_like_the_first(end);
        }
        self.bytes.resize(end, 0);
        let mut rest = &mut self.bytes[start..];
        lens.map(|len| rest.split_off_mut(..len).expect("there is room for all")).collect()
    }

    /// The place of the string at `index`.
    pub(super) fn place(&mut self, index: usize) -> &mut [u8] {
        &mut self.bytes[self.offsets[index]..self.offsets[index + 1]]
    }

    /// Makes room for the strings to come, if they are like those so far, which end at `end`. Doubling would copy the
    /// buffer many times.
    fn reserve_like_the_first(&mut self, end: usize) {
        /// The first strings may be no guide to the rest.
        const MOST_GROWTH: usize = 32;

        let growth = self.offsets.capacity().div_ceil(self.offsets.len()).min(MOST_GROWTH);
        // If there is no such room, `resize` asks for less.
        let _ = self.bytes.try_reserve_exact(end.saturating_mul(growth) - self.bytes.len());
    }

    /// Keeps no more room than any `Vec` may.
    pub(super) fn shrink(&mut self) {
        self.bytes.shrink_to(2 * self.bytes.len());
        self.offsets.shrink_to(2 * self.offsets.len());
    }

    /// A best effort: what it holds has been verified, and the buffer may have left copies as it grew.
    pub(super) fn wipe(&mut self) {
        self.bytes[..].zeroize();
    }

    /// How many strings there are.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The string at `index`, if there is one.
    pub fn get(&self, index: usize) -> Option<&[u8]> {
        let &[start, end] = self.offsets.get(index..)?.first_chunk()?;
        Some(&self.bytes[start..end])
    }

    /// Each string in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + DoubleEndedIterator + Clone {
        self.offsets.windows(2).map(|ends| &self.bytes[ends[0]..ends[1]])
    }

    /// The buffer, and the offset in it of each string and then of its end.
    pub fn into_parts(self) -> (Vec<u8>, Vec<usize>) {
        (self.bytes, self.offsets)
    }
}

/// It shows no string, since they may be plaintext.
impl fmt::Debug for Packed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Packed").field("len", &self.len()).finish_non_exhaustive()
    }
}
