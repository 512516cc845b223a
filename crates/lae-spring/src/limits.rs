//! The limits that all three schemes share, and with them their `Mode` and `Whole`.

/// The counter has 32 bits, and each value gives 127 bits of stream.
pub const MAX_MESSAGE: u64 = 1 << 35;
/// Its length must fit the 31 bits beside the nonce.
pub const MAX_HEADER: u64 = 1 << 30;

/// Implements `Mode` and `Whole` for a scheme, from its `HeaderFirst` and `Crypt`.
///
/// SPRING takes so long that a state in memory costs nothing to speak of. So a whole message goes through the same
/// stages as one in pieces, and a batch is a plain loop.
macro_rules! impl_mode {
    ($scheme:ty, $state:ty) => {
        impl mode::Mode for $scheme {
            type State<'a> = $state;
            type Tag = [u8; 16];
            const MAX_MESSAGE: u64 = $crate::limits::MAX_MESSAGE;
            const MAX_HEADER: u64 = $crate::limits::MAX_HEADER;
        }

        impl mode::Whole for $scheme {
            fn seal_whole(&self, job: &mut mode::Job<'_>) -> [u8; 16] {
                let state = &mut mode::Secret::new(self.start_with_header(job.nonce, job.header));
                self.seal(state, job.buffer.reborrow())
            }

            fn open_whole(&self, job: &mut mode::Job<'_>) -> [u8; 16] {
                let state = &mut mode::Secret::new(self.start_with_header(job.nonce, job.header));
                self.open(state, job.buffer.reborrow(), job.received_tag)
            }
        }
    };
}

pub(crate) use impl_mode;
