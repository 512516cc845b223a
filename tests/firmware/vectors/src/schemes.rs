//! The vectors of the AEADs and the MACs.

use crate::{ASSOCIATED_START, MESSAGE_START, Verdict, ensure, is_pattern, take_pattern};
use masked_aead::{
    aead::{AeadInOut, Error, KeyInit},
    batch::{Batch, Packet},
    pae::Mac,
    pomd::sha2::{Digest, Sha256},
};

/// One message, and what it seals to. A MAC has no nonce, associated data or ciphertext.
pub struct Known {
    pub key: &'static [u8],
    pub nonce: &'static [u8],
    pub associated_len: usize,
    pub message_len: usize,
    pub ciphertext_sha256: [u8; 32],
    pub tag: &'static [u8],
}

/// The hash of a sealed message of each length up to `longest`.
pub struct Sweep {
    pub key: &'static [u8],
    pub nonce: &'static [u8],
    pub longest: usize,
    pub sha256: [u8; 32],
}

/// An AEAD with its sizes erased, so that the checks are compiled once and not for every type.
pub trait Cipher {
    /// Returns the part of `tag` that it has filled.
    fn seal<'a>(
        &self,
        nonce: &[u8],
        associated: &[u8],
        message: &mut [u8],
        tag: &'a mut [u8],
    ) -> &'a mut [u8];
    fn opens(&self, nonce: &[u8], associated: &[u8], message: &mut [u8], tag: &[u8]) -> bool;
}

const LONGEST_TAG: usize = 64;

impl<A: AeadInOut> Cipher for A {
    fn seal<'a>(
        &self,
        nonce: &[u8],
        associated: &[u8],
        message: &mut [u8],
        tag: &'a mut [u8],
    ) -> &'a mut [u8] {
        let made =
            self.encrypt_inout_detached(nonce.try_into().unwrap(), associated, message.into()).unwrap();
        let tag = &mut tag[..made.len()];
        tag.copy_from_slice(&made);
        tag
    }

    fn opens(&self, nonce: &[u8], associated: &[u8], message: &mut [u8], tag: &[u8]) -> bool {
        let (nonce, tag) = (nonce.try_into().unwrap(), tag.try_into().unwrap());
        self.decrypt_inout_detached(nonce, associated, message.into(), tag).is_ok()
    }
}

/// Sets up a key, and lends it to a check.
pub type WithKey = fn(key: &[u8], check: &mut dyn FnMut(&dyn Cipher) -> Verdict) -> Verdict;

pub fn with_key<A: AeadInOut + KeyInit>(
    key: &[u8],
    check: &mut dyn FnMut(&dyn Cipher) -> Verdict,
) -> Verdict {
    check(&A::new_from_slice(key).unwrap())
}

impl Known {
    fn is_ciphertext(&self, bytes: &[u8]) -> bool {
        Sha256::digest(bytes) == self.ciphertext_sha256
    }

    /// Seals, refuses a forged tag, and opens.
    fn check(&self, cipher: &dyn Cipher, mut scratch: &mut [u8]) -> Verdict {
        let associated = take_pattern(&mut scratch, self.associated_len, ASSOCIATED_START);
        let message = take_pattern(&mut scratch, self.message_len, MESSAGE_START);
        let mut room = [0; LONGEST_TAG];

        let tag = cipher.seal(self.nonce, associated, message, &mut room);
        ensure(self.is_ciphertext(message), "wrong ciphertext")?;
        ensure(tag == self.tag, "wrong tag")?;

        tag[tag.len() - 1] ^= 1;
        ensure(!cipher.opens(self.nonce, associated, message, tag), "a forged tag is accepted")?;
        ensure(self.is_ciphertext(message), "a refusal does not leave the ciphertext")?;

        ensure(cipher.opens(self.nonce, associated, message, self.tag), "the right tag is refused")?;
        ensure(is_pattern(message, MESSAGE_START), "wrong plaintext")
    }
}

impl Sweep {
    /// Of the associated data and the message.
    pub fn lengths(&self) -> impl Iterator<Item = (usize, usize)> {
        const STRIDE: usize = 37;
        const MODULUS: usize = 601;
        (0..=self.longest).map(|len| (STRIDE * len % MODULUS, len))
    }

    pub fn check(&self, cipher: &dyn Cipher, scratch: &mut [u8]) -> Verdict {
        let mut hash = Sha256::new();
        for (associated_len, message_len) in self.lengths() {
            let scratch = &mut &mut *scratch;
            let associated = take_pattern(scratch, associated_len, ASSOCIATED_START);
            let message = take_pattern(scratch, message_len, MESSAGE_START);
            let mut room = [0; LONGEST_TAG];

            let tag = cipher.seal(self.nonce, associated, message, &mut room);
            hash.update(&message);
            hash.update(&tag);
            ensure(cipher.opens(self.nonce, associated, message, tag), "the right tag is refused")?;
            ensure(is_pattern(message, MESSAGE_START), "wrong plaintext")?;
        }
        ensure(hash.finalize() == self.sha256, "wrong hash of the sweep")
    }
}

pub fn check_mac<M: Mac + KeyInit>(known: &Known, mut scratch: &mut [u8]) -> Verdict {
    let message = take_pattern(&mut scratch, known.message_len, MESSAGE_START);
    let mac = M::new_from_slice(known.key).unwrap().chain_update(message);
    ensure(mac.finalize().into_bytes()[..] == *known.tag, "wrong tag")
}

pub fn check_aead<A: AeadInOut + KeyInit>(known: &Known, scratch: &mut [u8]) -> Verdict {
    with_key::<A>(known.key, &mut |cipher| known.check(cipher, scratch))
}

/// Enough for a back end with lanes to use them, and to have one packet left over.
pub const PACKETS: usize = 5;

/// Also seals a batch of copies of the message, and opens it with the first tag forged.
pub fn check_aead_and_batch<A: Batch + KeyInit>(known: &Known, mut scratch: &mut [u8]) -> Verdict {
    check_aead::<A>(known, scratch)?;

    let cipher = A::new_from_slice(known.key).unwrap();
    let associated_data = &*take_pattern(&mut scratch, known.associated_len, ASSOCIATED_START);
    let mut packets: [Packet<'_, A>; PACKETS] = core::array::from_fn(|_| Packet {
        nonce: known.nonce.try_into().unwrap(),
        associated_data,
        buffer: take_pattern(&mut scratch, known.message_len, MESSAGE_START).into(),
        tag: Default::default(),
    });

    cipher.encrypt_batch(&mut packets).or(Err("a batch is not sealed"))?;
    for packet in &packets {
        ensure(known.is_ciphertext(packet.buffer.get_in()), "wrong ciphertext in a batch")?;
        ensure(packet.tag[..] == *known.tag, "wrong tag in a batch")?;
    }

    packets[0].tag[0] ^= 1;
    let mut verdicts = [Err(Error); PACKETS];
    let overall = cipher.decrypt_batch(&mut packets, &mut verdicts);
    ensure(overall.is_err() && verdicts[0].is_err(), "a forged tag is accepted in a batch")?;
    for (packet, verdict) in packets.iter().zip(verdicts).skip(1) {
        ensure(verdict.is_ok(), "the right tag is refused in a batch")?;
        ensure(is_pattern(packet.buffer.get_in(), MESSAGE_START), "wrong plaintext in a batch")?;
    }
    Ok(())
}
