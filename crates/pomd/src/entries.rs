//! The entries: every way from the generic public type into compiled code.
//!
//! For SHA-256 and SHA-512 these functions are not generic. They are compiled here, once, with this crate's
//! optimisation level and not the user's. Each picks the back end, and runs `chain.rs` or `batches.rs` in it.

use crate::{
    backend::{Sha256Key, Sha512Key},
    batches,
    block::Size,
    chain::{self, Constants, State},
    header::Header,
};
use mode::{Buf, Direction, Job};

/// A keyed compression function's entries.
pub trait Entries: Clone + Send + Sync {
    /// A block's bytes.
    type Bytes: Size;

    fn constants(&self, tag_len: usize) -> Constants<Self::Bytes>;
    fn whole(
        &self,
        constants: &Constants<Self::Bytes>,
        direction: Direction,
        job: &mut Job<'_>,
    ) -> Self::Bytes;

    // A message in stages.
    fn start<'a>(
        &self,
        constants: &Constants<Self::Bytes>,
        nonce: &[u8],
        header: Header<'a>,
    ) -> State<'a, Self::Bytes>;
    fn crypt(
        &self,
        constants: &Constants<Self::Bytes>,
        state: &mut State<'_, Self::Bytes>,
        direction: Direction,
        buffer: &mut Buf<'_, '_>,
    );
    fn close(&self, constants: &Constants<Self::Bytes>, state: &mut State<'_, Self::Bytes>) -> Self::Bytes;

    /// Whether `batch` may be called.
    fn gains_from_batch(&self) -> bool {
        false
    }

    fn batch(&self, _: &Constants<Self::Bytes>, _: Direction, _: &mut [Job<'_>], _tags: &mut [Self::Bytes]) {
        unreachable!("this function has no lanes");
    }
}

/// The bodies of the entries, given the macro that picks a function's back end. Default methods would be shorter, but those are compiled
/// only where they are used.
macro_rules! function_entries {
    ($with_function:ident) => {
        #[inline(never)]
        fn constants(&self, tag_len: usize) -> Constants<Self::Bytes> {
            $with_function!(self, |f| Constants::new(f, tag_len))
        }

        #[inline(never)]
        fn whole(
            &self,
            constants: &Constants<Self::Bytes>,
            direction: Direction,
            job: &mut Job<'_>,
        ) -> Self::Bytes {
            $with_function!(self, |f| chain::whole(f, constants, direction, job))
        }

        #[inline(never)]
        fn start<'a>(
            &self,
            constants: &Constants<Self::Bytes>,
            nonce: &[u8],
            header: Header<'a>,
        ) -> State<'a, Self::Bytes> {
            $with_function!(self, |f| State::start(f, constants, nonce, header))
        }

        #[inline(never)]
        fn crypt(
            &self,
            constants: &Constants<Self::Bytes>,
            state: &mut State<'_, Self::Bytes>,
            direction: Direction,
            buffer: &mut Buf<'_, '_>,
        ) {
            $with_function!(self, |f| state.crypt(f, constants, direction, buffer.reborrow()))
        }

        #[inline(never)]
        fn close(
            &self,
            constants: &Constants<Self::Bytes>,
            state: &mut State<'_, Self::Bytes>,
        ) -> Self::Bytes {
            $with_function!(self, |f| state.close(f, constants))
        }
    };
    ($with_function:ident, with batches) => {
        function_entries!($with_function);

        #[inline]
        fn gains_from_batch(&self) -> bool {
            self.has_several_chains()
        }

        #[inline(never)]
        fn batch(
            &self,
            constants: &Constants<Self::Bytes>,
            direction: Direction,
            jobs: &mut [Job<'_>],
            tags: &mut [Self::Bytes],
        ) {
            batches::batch(
                constants,
                direction,
                jobs,
                tags,
                |chains, inputs, count| self.compress_all(chains, inputs, count),
                |state, buffer| {
                    self.crypt(constants, state, direction, buffer);
                    self.close(constants, state)
                },
            );
        }
    };
}

#[cfg(feature = "hazmat")]
pub(crate) use function_entries;

impl Entries for Sha256Key {
    type Bytes = [u8; 32];
    function_entries!(with_sha256, with batches);
}

impl Entries for Sha512Key {
    type Bytes = [u8; 64];
    function_entries!(with_sha512, with batches);
}
