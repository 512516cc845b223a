//! Each scheme over a keyed instance, as `mode` wants it. These string the entries together for a message in stages.

mod mro;
mod opp;
mod sponge;

pub use mro::MroKey;
pub use opp::OppKey;
pub use sponge::{MrsKey, MrsoKey};

/// The longest message or header, in bytes.
pub const MAX_LEN: u64 = 1 << 50;

/// The methods of `Whole` that concern batches.
macro_rules! batch_of {
    ($scheme:expr) => {
        #[inline]
        fn gains_from_batch(&self) -> bool {
            self.0.gains_from_batch()
        }

        #[inline]
        fn depth_of_batch(&self) -> mode::Depth {
            self.0.depth_of_batch()
        }

        #[inline]
        fn batch(&self, direction: Direction, jobs: &mut [Job<'_>], tags: &mut [Self::Tag]) {
            self.0.batch($scheme, direction, jobs, tags);
        }
    };
}
use batch_of;
