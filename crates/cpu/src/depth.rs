//! How much stack is cleared: the one table.
//!
//! The residue scan, which `scripts/back-ends` and `scripts/profiles` run, checks that the last quarter of each depth is to
//! spare. `scripts/firmware` checks the column for small devices, without that margin.

use core::mem::MaybeUninit;

const KIB: usize = 1 << 10;

/// How far below its caller a call leaves secrets on the stack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// A key that is only copied.
    Least,
    /// A few blocks at a time, or AES in registers.
    Shallow,
    /// The same, below a few copies of a key.
    Low,
    /// LAE with AVX2. It has no quarter to spare, since a small thread has no room for more.
    Spring256,
    /// A mode's state in lanes or in a window, which the registers cannot hold.
    Medium,
    /// LAE with AVX-512, which must still fit a stack of 16 KiB.
    Spring512,
    /// A whole message in the widest lanes, keys within keys, and a cipher or permutation that is not ours.
    Deep,
    /// A batch in lanes.
    Deepest,
    /// The copies of a key of tens of KiB, which only a debug build makes. It is never combined with another.
    Copies,
}

/// The bytes for this build, from a row of the table.
const fn column([release, small_device, debug]: [usize; 3]) -> usize {
    match (cfg!(small_device), cfg!(debug_assertions)) {
        (true, _) => small_device,
        // The generic shells are compiled in the user's crate, where nothing is then inlined or moved in place.
        (false, true) => debug,
        // Less is inlined at "s" and "z", so there are more frames.
        (false, false) if cfg!(optimised_for_size) => release * 3 / 2,
        (false, false) => release,
    }
}

impl Depth {
    /// Zeroes that much below the caller's frame. A constant makes this one call.
    ///
    /// Inlined into a debug build, it would be compiled in the user's crate, and store a byte at a time.
    #[cfg_attr(debug_assertions, inline(never))]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn clear(self) {
        match self {
            Self::Least => self.clear_frame::<{ column([2 * KIB, 2 * KIB, 16 * KIB]) }>(),
            Self::Shallow => self.clear_frame::<{ column([5 * KIB, 5 * KIB / 2, 16 * KIB]) }>(),
            Self::Low => self.clear_frame::<{ column([8 * KIB, 5 * KIB / 2, 44 * KIB]) }>(),
            Self::Spring256 => self.clear_frame::<{ column([8 * KIB, 0, 44 * KIB]) }>(),
            Self::Medium => self.clear_frame::<{ column([12 * KIB, 5 * KIB / 2, 44 * KIB]) }>(),
            Self::Spring512 => self.clear_frame::<{ column([27 * KIB / 2, 0, 44 * KIB]) }>(),
            Self::Deep => self.clear_frame::<{ column([16 * KIB, 14 * KIB, 44 * KIB]) }>(),
            Self::Deepest => self.clear_frame::<{ column([23 * KIB, 14 * KIB, 44 * KIB]) }>(),
            Self::Copies => self.clear_frame::<{ if cfg!(debug_assertions) { 320 * KIB } else { KIB } }>(),
        }
    }

    /// `zeroize_stack` does this with one `memset`. Past 2 KiB, glibc's takes a string instruction, whose start alone costs
    /// a Zen 3 as long as a packet does. So a short frame goes in pieces. On a Zen 4 a long one is quicker whole.
    #[inline(never)]
    fn clear_frame<const BYTES: usize>(self) {
        let piece_len = if BYTES <= 5 * KIB { 2 * KIB } else { BYTES };
        let mut frame = [MaybeUninit::<u8>::uninit(); BYTES];
        // The stack grows down, so the deepest bytes come first.
        #[cfg(feature = "headroom")]
        let frame = &mut frame[self.spared(BYTES)..];
        for piece in frame.chunks_mut(piece_len) {
            piece.fill(MaybeUninit::new(0));
            zeroize::optimization_barrier(piece);
        }
    }
}

/// For the residue scan. It is chosen at run time, so that other checks can share the scan's build.
#[cfg(feature = "headroom")]
mod headroom {
    use super::Depth;
    use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

    static SPARES: AtomicBool = AtomicBool::new(false);

    impl Depth {
        /// From now on, this process does not clear the last quarter of a depth, so a secret that lies there is found.
        pub fn spare_the_last_quarter() {
            SPARES.store(true, Relaxed);
        }

        /// How many of this depth's `bytes` are not cleared. `Spring256` has none to spare, except in a debug build.
        #[inline(always)]
        pub(super) fn spared(self, bytes: usize) -> usize {
            let has_spare = self != Self::Spring256 || cfg!(debug_assertions);
            if has_spare && SPARES.load(Relaxed) { bytes / 4 } else { 0 }
        }
    }
}
