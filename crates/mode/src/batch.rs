//! Many packets under one key, in one call.
//!
//! A single short packet leaves most of the CPU idle, since each of its steps waits for the last. A batch gives those
//! gaps, and the lanes of the vector registers, to other packets. Each packet still gets exactly the bytes that
//! `encrypt_inout_detached` would give it, with the same sizes and the same rule for nonces: **each needs its own**.
//!
//! Nothing allocates. However many packets there are, a call takes under 32 KiB of stack at `opt-level = 3`. On
//! 32-bit targets, and wherever lanes gain nothing, it is a plain loop.
//!
//! ```
//! use gocb::aead::{Generate, Key, KeyInit};
//! use gocb::{Aes128Ocb3, batch::{Batch, Packet}};
//!
//! let cipher = Aes128Ocb3::new(&Key::<Aes128Ocb3>::generate());
//! let mut messages = [b"first".to_vec(), b"and second".to_vec()];
//!
//! let mut packets = Vec::new();
//! for (number, message) in (0u64..).zip(&mut messages) {
//!     let mut nonce = [0; 12];
//!     nonce[4..].copy_from_slice(&number.to_be_bytes());
//!     packets.push(Packet {
//!         nonce: nonce.into(),
//!         associated_data: b"header",
//!         buffer: message.as_mut_slice().into(),
//!         tag: Default::default(),
//!     });
//! }
//! cipher.encrypt_batch(&mut packets)?;
//!
//! packets[0].tag[0] ^= 1;
//! let mut verdicts = [Ok(()); 2];
//! assert!(cipher.decrypt_batch(&mut packets, &mut verdicts).is_err());
//! assert_eq!(verdicts, [Err(gocb::Error), Ok(())]);
//! assert_eq!(messages[1], b"and second");
//! # Ok::<(), gocb::Error>(())
//! ```

use crate::Job;
use aead::{AeadCore, AeadInOut, Nonce, Result, Tag, inout::InOutBuf};
use core::fmt;

/// One message of a batch. The [module's page](self) has an example.
pub struct Packet<'a, S: AeadCore> {
    /// Its nonce, under the scheme's usual rule.
    pub nonce: Nonce<S>,
    /// What is authenticated but not encrypted, such as its header.
    pub associated_data: &'a [u8],
    /// Its plaintext or ciphertext, without the tag, in place or with a second buffer for the output.
    pub buffer: InOutBuf<'a, 'a, u8>,
    /// Written by [`encrypt_batch`](Batch::encrypt_batch), and read by [`decrypt_batch`](Batch::decrypt_batch).
    pub tag: Tag<S>,
}

/// Shows only what is public.
impl<S: AeadCore> fmt::Debug for Packet<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Packet")
            .field("nonce", &self.nonce)
            .field("len", &self.buffer.len())
            .finish_non_exhaustive()
    }
}

/// Every AEAD here: any number of packets, of any mix of lengths. Sealed. The [module's page](self) has an example.
pub trait Batch: AeadInOut + Sized + crate::Sealed {
    /// Encrypts each packet, and writes its tag.
    ///
    /// # Errors
    /// A packet's message or associated data is too long. No packet has changed.
    fn encrypt_batch(&self, packets: &mut [Packet<'_, Self>]) -> Result<()>;

    /// Decrypts and verifies each packet alone, and writes its verdict. A refused packet's output holds its
    /// ciphertext, and the others are not affected.
    ///
    /// # Errors
    /// Some packet was refused, so ignoring `verdicts` fails safe. If `verdicts` has another length than `packets`,
    /// every packet is refused and every verdict is an error.
    fn decrypt_batch(&self, packets: &mut [Packet<'_, Self>], verdicts: &mut [Result<()>]) -> Result<()>;

    /// [`groups::seal`](crate::groups::seal), for `storage`, whose nonces and tags lie in its cells.
    #[doc(hidden)]
    fn seal_jobs<'a>(&self, jobs: impl ExactSizeIterator<Item = (Job<'a>, &'a mut Tag<Self>)>) -> Result<()>;

    /// [`groups::open`](crate::groups::open), likewise.
    #[doc(hidden)]
    fn open_jobs<'a>(
        &self,
        jobs: impl ExactSizeIterator<Item = Job<'a>>,
        verdicts: &mut [Result<()>],
    ) -> Result<()>;
}
