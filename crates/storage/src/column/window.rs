//! Taking a long column a window at a time, and ordering a window so that the CPU can guess its branches.

use super::Packed;

/// Enough for many values of each length to stand together, and few enough to stay in the nearer caches.
pub const WINDOW: usize = 512;

/// A window ends once it has so many bytes, since the iterator may have made them for us to hold.
const MOST_BYTES: usize = 64 << 10;

/// A value or a cell, and its row.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub row: &'a [u8],
    pub bytes: &'a [u8],
}

/// Calls `work` on each window of `pairs`, for it to add their results to the output.
pub fn in_windows<E>(
    pairs: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>,
    mut work: impl FnMut(&[Entry<'_>], &mut Packed) -> Result<(), E>,
) -> Result<Packed, E> {
    let mut pairs = pairs.into_iter().fuse();
    let mut output = Packed::with_room_for(pairs.size_hint().0);
    let mut held = Vec::with_capacity(WINDOW);
    loop {
        let mut len = 0;
        for pair in pairs.by_ref().take(WINDOW) {
            let (row, bytes) = (pair.0.as_ref(), pair.1.as_ref());
            // The values will be read out of order, which the CPU's own prefetcher does not follow.
            cpu::bytes::prefetch(bytes);
            len += row.len() + bytes.len();
            held.push(pair);
            if len >= MOST_BYTES {
                break;
            }
        }
        if held.is_empty() {
            output.shrink();
            return Ok(output);
        }
        let window = Vec::from_iter(
            held.iter().map(|(row, bytes)| Entry { row: row.as_ref(), bytes: bytes.as_ref() }),
        );
        work(&window, &mut output).inspect_err(|_| output.wipe())?;
        held.clear();
    }
}

/// The window's indices, by length. Every step of a short value branches on its length, which is public, and in their own
/// order the CPU would guess about half of those wrong.
pub fn by_length(window: &[Entry<'_>]) -> Vec<u16> {
    const CLASSES: usize = 128;
    let class = |entry: &Entry<'_>| entry.bytes.len().min(CLASSES - 1);

    // A counting sort, which has no branch of its own to guess.
    let mut counts = [0u16; CLASSES];
    window.iter().for_each(|entry| counts[class(entry)] += 1);
    let mut total = 0;
    for count in &mut counts {
        (*count, total) = (total, total + *count);
    }
    let mut order = vec![0; window.len()];
    for (index, entry) in (0..).zip(window) {
        order[usize::from(counts[class(entry)])] = index;
        counts[class(entry)] += 1;
    }
    order
}
