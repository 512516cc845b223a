//! What says where a message belongs: `docs/spec/chunked.md`, "Rings".

use crate::Error;
use aead::consts::U24;
use mode::one_call::verify;

/// It goes before the context of a wrapped key, and before no other.
const WRAPPED_KEY_PREFIX: &[u8; 24] = b"masked-aead wrapped key\0";

/// A context, which is a prefix of ours and then the caller's bytes.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub(crate) prefix: &'a [u8],
    pub(crate) bytes: &'a [u8],
}

impl<'a> Context<'a> {
    /// The caller's own. It cannot be a wrapped key's, so no message passes for a key, nor a key for a message.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        // A context may be secret, so the comparison shows only its verdict.
        if bytes
            .first_chunk::<24>()
            .is_some_and(|start| verify::<U24>(WRAPPED_KEY_PREFIX, start.into()).is_ok())
        {
            return Err(Error::ReservedContext);
        }
        Ok(Self { prefix: &[], bytes })
    }

    /// That of the wrapped key for an object with this context.
    #[cfg(feature = "alloc")]
    pub fn of_wrapped_key(bytes: &'a [u8]) -> Self {
        Self { prefix: WRAPPED_KEY_PREFIX, bytes }
    }

    /// The same bytes after another prefix.
    #[cfg(feature = "std")]
    pub fn after(self, prefix: &'a [u8]) -> Self {
        Self { prefix, ..self }
    }
}
