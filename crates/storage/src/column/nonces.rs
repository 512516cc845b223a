//! Random nonces. No generator's state outlives a call, so a `fork` repeats nothing.

use crate::Error;
use chunked::{
    Aes256Ocb3, KeyInit,
    aead::{AeadInOut, Nonce},
};
use mode::{Depth, without_residue};

const NONCE_LEN: usize = 12;

/// Bytes from the system.
pub fn random<const LEN: usize>() -> Result<[u8; LEN], Error> {
    let mut bytes = [0; LEN];
    getrandom::fill(&mut bytes).or(Err(Error::NoRandomness))?;
    Ok(bytes)
}

/// One draw from the system, expanded. The system itself would take longer over each nonce than the cipher over its value.
pub struct Nonces {
    /// Under a random key, its ciphertexts look like random bytes.
    cipher: Box<Aes256Ocb3>,
    calls: u64,
    bytes: Vec<u8>,
}

impl Nonces {
    pub fn new() -> Result<Self, Error> {
        let cipher =
            without_residue(Depth::Medium, || random().map(|key| Box::new(Aes256Ocb3::new(&key.into()))))?;
        Ok(Self { cipher, calls: 0, bytes: Vec::new() })
    }

    /// The next `count` nonces, end to end.
    pub fn next(&mut self, count: usize) -> &[u8] {
        let mut counter = Nonce::<Aes256Ocb3>::default();
        counter[..size_of::<u64>()].copy_from_slice(&self.calls.to_be_bytes());
        self.calls += 1;
        self.bytes.clear();
        self.bytes.resize(count * NONCE_LEN, 0);
        self.cipher
            .encrypt_inout_detached(&counter, &[], self.bytes.as_mut_slice().into())
            .expect("a window is short");
        &self.bytes
    }
}
